//! Stacks as text.

use std::sync::Arc;

use super::{MOST_PANCAKES, Pancakes};
use crate::catalog::{Instance, InstanceFile, PuzzleOptions, Syntax};
use crate::formats::words::{flat_list, number};
use crate::formats::{ReadError, quoted};

/// What the numbers of a stack are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Numbers {
    /// They count the pancakes, from 0 or from 1.
    Ranks,
    Diameters,
}

/// Numbers are diameters only if the file cannot be read otherwise, as an id before a stack would pass for one.
pub(super) fn read(text: &str, file: &str, options: &PuzzleOptions) -> Result<InstanceFile, ReadError> {
    let read = |kind| Syntax::new(&|line, options| instance(line, options, kind)).read(text, file, options);
    let read = read(Numbers::Ranks).or_else(|error| match read(Numbers::Diameters) {
        // Beside a stack that counts its pancakes, one that does not is mistyped.
        Ok(read) if stacks(&read).any(|(_, stack)| is_counted(&stack)) && options.given("size").is_none() => {
            Err(error)
        }
        Ok(read) => Ok(read),
        Err(other) => {
            let says_more = other.line() > error.line() || other.problem().contains("--");
            Err(if says_more && !error.problem().contains("--") { other } else { error })
        }
    })?;
    if options.given("size").is_none() {
        refuse_counts(&read).map_err(|error| error.in_file(file))?;
    }
    Ok(read)
}

/// Each stack as it is written, with its line.
fn stacks(read: &InstanceFile) -> impl Iterator<Item = (usize, Vec<u64>)> {
    read.instances.iter().filter_map(|instance| Some((instance.line, numbers(&instance.to_string()).ok()?)))
}

fn is_counted(stack: &[u64]) -> bool {
    stack.iter().all(|&pancake| pancake <= stack.len() as u64)
}

/// Online judges put the size before each stack, or a 0 after it. Either passes for one more pancake.
fn refuse_counts(read: &InstanceFile) -> Result<(), ReadError> {
    const TOO_UNLIKELY: f64 = 1e-3;
    let Some((line, first)) = stacks(read).next() else { return Ok(()) };
    let all = |holds: fn(&[u64]) -> bool| stacks(read).all(|(_, stack)| holds(&stack));
    if !all(|stack| stack[0] + 1 == stack.len() as u64) && !all(|stack| stack.ends_with(&[0])) {
        return Ok(());
    }
    let chance: f64 = stacks(read).map(|(_, stack)| 1.0 / stack.len() as f64).product();
    if chance > TOO_UNLIKELY
        && stacks(read).all(|(_, stack)| stack.len() == first.len() && is_counted(&stack))
    {
        return Ok(());
    }
    let (with, without) = (first.len(), first.len() - 1);
    let problem = format!(
        "each line starts with its size or ends in 0; remove those numbers or give --size {without} \
         if they are no pancakes, and give --size {with} if they are"
    );
    Err(ReadError::at(line, problem))
}

pub(super) fn instance(line: &str, options: &PuzzleOptions, kind: Numbers) -> Result<Instance, String> {
    let written = numbers(line)?;
    let size = written.len();
    if let Some(given) = options.given("size").filter(|_| options.integer("size") != size) {
        return Err(format!("the stack has {size} pancakes, but the size is given as {given}"));
    }
    let mut labels = written.clone();
    labels.sort_unstable();
    let (smallest, largest) = (u64::from(labels[0] > 0), u64::from(labels[0] > 0) + size as u64 - 1);
    if let Some([twice, _]) = labels.array_windows().find(|[a, b]| a == b) {
        return Err(format!("pancake {twice} is there twice; give each of {smallest} to {largest} once"));
    }
    let strays = labels.iter().filter(|&&label| label > largest).count();
    // One number that is too high is more likely a slip or an id than a diameter.
    let are_diameters = kind == Numbers::Diameters
        && smallest > 0
        && ((strays > 1 && size > 2) || options.given("size").is_some());
    if strays > 0 && !are_diameters {
        let other = if strays == 1 && smallest > 0 {
            format!(", or give --size {size} if these are diameters")
        } else {
            String::new()
        };
        return Err(format!(
            "there is no pancake {}; give each of {smallest} to {largest} once{other}",
            labels[size - 1]
        ));
    }
    let puzzle = Pancakes::new(labels, options.given("goal"))?;
    let stack = puzzle.ranks(&written).unwrap_or_default();
    Ok(Instance::new(Arc::new(puzzle), stack))
}

/// The numbers of a stack, top first.
pub(super) fn numbers(text: &str) -> Result<Vec<u64>, String> {
    const FORM: &str = "write numbers, top first, as in 2 0 3 1";
    let words = flat_list(text).ok_or_else(|| format!("{} is more than one list; {FORM}", quoted(text)))?;
    let wrong = |word: &str| match word.strip_prefix('-').and_then(number) {
        Some(_) => format!("{} has a burnt side, and these pancakes have none; {FORM}", quoted(word)),
        None => format!("{} is no pancake; {FORM}", quoted(word)),
    };
    let numbers: Vec<u64> =
        words.iter().map(|word| number(word).ok_or_else(|| wrong(word))).collect::<Result<_, _>>()?;
    match numbers.len() {
        2..=MOST_PANCAKES => Ok(numbers),
        size => {
            Err(format!("a stack has 2 to {MOST_PANCAKES} pancakes with spaces between, and this has {size}"))
        }
    }
}
