//! What a file says of its own puzzle, in a line such as `pegs: 3`, a comment, a column or a key. It is used or refused.

use std::borrow::Cow;

use super::names::{self, LONGEST_LABEL, Role, bare};
use super::{Notation, Reader, is_state, lines};
use crate::formats::words::{is_prose, number, words};
use crate::formats::{ReadError, before_comment, numbered_lines, quoted};

/// Keys and values that name rules which no puzzle here has.
const OTHER_RULES: [(&str, &str); 4] = [
    ("metric", "mtm multitile"),
    ("neighbours neighbors connectivity", "4 four"),
    ("cutcorners cornercutting", "true yes"),
    ("burnt burned", "true yes"),
];

/// A title stands no further down than this.
const TITLE_LINES: usize = 20;

struct Statement {
    line: usize,
    key: String,
    value: String,
}

/// The key that a name stands for.
fn key_of(name: &str) -> String {
    let key = bare(name);
    let counted = ["numberof", "num", "n"].into_iter().filter_map(|prefix| key.strip_prefix(prefix));
    let same = |key: &str| match key {
        "shape" | "disks" | "discs" | "pancakes" => Some("size"),
        "pegs" | "rods" => Some("pegs"),
        "height" | "rows" => Some("rows"),
        "width" | "cols" => Some("columns"),
        "domain" | "variant" | "kind" | "type" | "puzzletype" => Some("puzzle"),
        "costs" | "costmodel" => Some("cost"),
        _ => None,
    };
    counted.chain([&*key]).find_map(same).map_or_else(|| key.clone(), str::to_owned)
}

impl<N: Notation> Reader<'_, N> {
    /// The notation under one statement, or `None` if this is none.
    pub(super) fn told(&self, notation: &N, name: &str, value: &str) -> Result<Option<N>, String> {
        if name.len() > LONGEST_LABEL || value.len() > 4 * LONGEST_LABEL {
            return Ok(None);
        }
        let (key, word) = (key_of(name), bare(value));
        let is_among = |word: &str, list: &str| list.split(' ').any(|known| known == word);
        if OTHER_RULES.iter().any(|(keys, values)| is_among(&key, keys) && is_among(&word, values)) {
            return Err(format!(
                "the file says that {} is {}, and slidelab has no such rule",
                key,
                quoted(value)
            ));
        }
        if key != "puzzle" {
            return notation.told(&key, value);
        }
        let words = names::words(value);
        let is_named = |puzzle: &&&str| {
            words.iter().any(|word| word.strip_suffix('s').unwrap_or(word) == puzzle.trim_end_matches('s'))
        };
        let own = self.settings.puzzle;
        match self.settings.puzzles.iter().find(is_named) {
            _ if is_named(&&own) || value == own => Ok(Some(notation.clone())),
            Some(other) => {
                Err(format!("the file says {other}, but this is read as {own}; give --puzzle {other}"))
            }
            None => Ok(None),
        }
    }

    /// Gives the text without the lines that are statements and with every line ending in LF, and the notation under
    /// all statements, those in comments and titles too.
    pub(super) fn take_statements<'t>(
        &mut self,
        text: &'t str,
        notation: &N,
    ) -> Result<(Cow<'t, str>, N), ReadError> {
        let mut said: Vec<Statement> = Vec::new();
        let mut taken = Vec::new();
        let is_json = super::has_objects(text);
        for (line, whole) in numbered_lines(text) {
            let on_line = |problem| ReadError::at(line, problem);
            let whole = lines::without_number_sign(whole);
            let content = before_comment(&whole).trim_matches(names::is_padding);
            if is_json && !content.is_empty() {
                continue;
            }
            if is_short(content) && (line <= TITLE_LINES || is_wordy(content)) && !is_state(notation, content)
            {
                let stated = self.stated(content, line, notation).map_err(on_line)?;
                taken.extend(stated.is_some().then_some(line));
                said.extend(stated);
                said.extend(self.mentioned(content, line, notation).map_err(on_line)?);
            }
            let comment = whole[before_comment(&whole).len()..]
                .trim_matches(|c| "#/".contains(c) || names::is_padding(c));
            // The comments that slidelab writes are read by their own commands.
            if !comment.is_empty() && !comment.starts_with("slidelab ") {
                self.remarks.push((line, comment.to_owned()));
                if is_short(comment) {
                    said.extend(self.stated(comment, line, notation).map_err(on_line)?);
                    said.extend(self.mentioned(comment, line, notation).map_err(on_line)?);
                }
            }
        }
        let notation = self.under_all(said, notation)?;
        if taken.is_empty() && !text.contains('\r') {
            return Ok((text.into(), notation));
        }
        let kept = |(number, line)| [if taken.binary_search(&number).is_ok() { "" } else { line }, "\n"];
        Ok((numbered_lines(text).flat_map(kept).collect(), notation))
    }

    /// Each statement holds for the whole file. Only a size may differ from part to part, and the states show it then.
    fn under_all(&mut self, mut said: Vec<Statement>, notation: &N) -> Result<N, ReadError> {
        let mut notation = notation.clone();
        said.sort_by(|a, b| a.key.cmp(&b.key));
        for namesakes in said.chunk_by(|a, b| a.key == b.key) {
            let Statement { line, key, value } = &namesakes[0];
            match namesakes.iter().find(|other| bare(&other.value) != bare(value)) {
                Some(_) if key == "size" => {}
                Some(other) => {
                    return Err(ReadError::at(
                        other.line,
                        format!("`{key}` is not what line {line} says; split the file"),
                    ));
                }
                None if key == "pairs" => _ = self.settings.pairs.get_or_insert(value == "true"),
                None => {
                    let told =
                        self.told(&notation, key, value).map_err(|problem| ReadError::at(*line, problem))?;
                    notation = told.unwrap_or(notation);
                }
            }
        }
        Ok(notation)
    }

    /// The statement that a text is: `pegs: 3`, `pegs = 3` or `pegs 3`.
    fn stated(&self, text: &str, line: usize, notation: &N) -> Result<Option<Statement>, String> {
        let two_words = || match words(text).collect::<Vec<_>>()[..] {
            // `puzzle,grid` is a header.
            [name, value] if number(value).is_some() || !text.contains([',', ';', '\t', '|']) => {
                Some((name, value))
            }
            _ => None,
        };
        let Some((name, value)) = text.split_once([':', '=']).or_else(two_words) else { return Ok(None) };
        let value = value.trim_matches(names::is_padding);
        let key = if bare(name) == "n" { "size".to_owned() } else { key_of(name) };
        let is_pairs = key == "pairs" && ["true", "false"].contains(&value);
        let is_statement = is_pairs || self.told(notation, &key, value)?.is_some();
        Ok(is_statement.then(|| Statement { line, key, value: value.to_owned() }))
    }

    /// The statement within a title or a comment, such as `Torus boards` or `Towers on 3 pegs`.
    fn mentioned(&self, text: &str, line: usize, notation: &N) -> Result<Option<Statement>, String> {
        let words: Vec<&str> = words(text).filter(|_| is_prose(text)).collect();
        // `grid` may only mean a board.
        let mut telling = words.iter().filter(|word| Role::of(word.trim_end_matches('s')) != Role::Start);
        if let (Some(name), None) = (telling.next(), telling.next()) {
            self.told(notation, "puzzle", name)?;
        }
        let counted =
            words.array_windows().find(|[count, name]| number(count).is_some() && key_of(name) == "pegs");
        counted.map_or(Ok(None), |[count, name]| self.stated(&format!("{name}: {count}"), line, notation))
    }
}

fn is_short(text: &str) -> bool {
    (1..=4 * LONGEST_LABEL).contains(&text.len())
}

fn is_wordy(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && text.contains(|c: char| !c.is_alphanumeric())
}
