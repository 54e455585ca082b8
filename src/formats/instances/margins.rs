//! Lines that hold more than a state: an id before it, a length or a remark after it, or a second state.
//!
//! Lines with equally many fields are taken to be laid out alike, so one line can settle what another leaves open.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::candidates::Candidate;
use super::{Margins, Notation, is_state, names};
use crate::formats::ReadError;
use crate::formats::words::{between, is_same_gap, number, offset};

/// Korf's own table has an index before each board and three figures after it.
const MOST_NUMBERS: Cut = Cut { before: 2, after: 4 };
/// A name or a remark may have this many words.
const MOST_WORDS: usize = 8;

/// How many fields stand before and after the state.
#[derive(Clone, Copy, PartialEq)]
struct Cut {
    before: usize,
    after: usize,
}

const ID: Cut = Cut { before: 1, after: 0 };

/// A line in its fields.
struct Fields<'l> {
    text: &'l str,
    fields: Vec<&'l str>,
}

fn fields(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || ",;|\"".contains(c)).filter(|field| !field.is_empty())
}

fn is_word(field: &str) -> bool {
    field.len() > 1 && field.contains(char::is_alphabetic)
}

impl<'l> Fields<'l> {
    fn of(text: &'l str) -> Fields<'l> {
        Fields { text, fields: fields(text).collect() }
    }

    /// The text before the state, the state, and the text after it.
    fn cut(&self, cut: Cut) -> [&'l str; 3] {
        let (first, last) = (self.fields[cut.before], self.fields[self.fields.len() - 1 - cut.after]);
        let (start, end) = (offset(self.text, first), offset(self.text, last) + last.len());
        [&self.text[..start], &self.text[start..end], &self.text[end..]]
    }

    /// The cuts that leave enough for a state. One with fewer fields than its margins must be a long word.
    fn cuts(&self) -> Vec<Cut> {
        let count = self.fields.len();
        let leading = self.fields.iter().take(MOST_WORDS).take_while(|field| is_word(field)).count();
        let trailing = self.fields.iter().rev().take(MOST_WORDS).take_while(|field| is_word(field)).count();
        let befores = 0..=MOST_NUMBERS.before + leading;
        let cuts = befores
            .flat_map(|before| (0..=MOST_NUMBERS.after + trailing).map(move |after| Cut { before, after }));
        let leaves_enough = |cut: &Cut| {
            let margins = [&self.fields[..cut.before], &self.fields[count - cut.after..]].concat();
            let inside = count - margins.len();
            // A spare letter or mark among single ones is a slip.
            let is_plain = |field: &&str| inside == 1 || is_word(field) || field.contains(char::is_numeric);
            let numbers = margins.iter().filter(|field| !is_word(field)).count();
            margins.iter().all(is_plain) && (inside > numbers + 1 || self.cut(*cut)[1].len() > 2 * inside)
        };
        cuts.filter(|cut| (1..count).contains(&(cut.before + cut.after))).filter(leaves_enough).collect()
    }

    /// Whether the line itself shows the cut: by a word, or by other signs than those within the state.
    fn shows(&self, cut: Cut) -> bool {
        let (first, end) = (cut.before, self.fields.len() - cut.after);
        let gap = |right: usize| between(self.text, self.fields[right - 1], self.fields[right]);
        let is_packed = end - first == 1 && self.fields[first].matches(char::is_alphanumeric).count() > 3;
        let stands_out = |margin: usize, right: usize| {
            is_packed
                || is_word(self.fields[margin])
                || (end - first > 1 && !is_same_gap(gap(right), gap(first + 1)))
        };
        (cut.before == 0 || stands_out(first - 1, first)) && (cut.after == 0 || stands_out(end, end))
    }
}

/// Whether the lines start with numbers that rise by 1.
fn count_up<'l>(lines: impl Iterator<Item = &'l str>) -> bool {
    let mut numbers = lines.map(|line| number(fields(line).next()?));
    let Some(Some(mut last)) = numbers.next() else { return false };
    let mut is_several = false;
    numbers.all(|next| {
        (last, is_several) = (last.saturating_add(1), true);
        next == Some(last)
    }) && is_several
}

/// Makes two states of each line that is no state, but whose halves are.
pub(super) fn split_pairs<'l, N: Notation>(candidates: Vec<Candidate<'l, N>>) -> Vec<Candidate<'l, N>> {
    if candidates.iter().all(|candidate| candidate.state.is_ok()) {
        return candidates;
    }
    let mut split = Vec::with_capacity(candidates.len());
    for mut candidate in candidates {
        let second = (candidate.state.is_err() && has_margins(&candidate)).then(|| halve(&mut candidate));
        split.push(candidate);
        split.extend(second.flatten());
    }
    split
}

fn halve<'l, N: Notation>(candidate: &mut Candidate<'l, N>) -> Option<Candidate<'l, N>> {
    let line = Fields::of(candidate.line.text);
    let count = line.fields.len();
    let halves = [(0, 0), (1, 0), (0, 1), (1, 1)].into_iter().find_map(|(before, after)| {
        let half = count.checked_sub(before + after).filter(|&inside| inside > 0 && inside % 2 == 0)? / 2;
        let [name, first, _] = line.cut(Cut { before, after: after + half });
        let [_, second, rest] = line.cut(Cut { before: before + half, after });
        let (start, goal) = (candidate.notation.state(first).ok()?, candidate.notation.state(second).ok()?);
        // With a margin to spare, a line of single numbers has halves by chance.
        let is_evident = before + after == 0
            || half == 1
            || line.shows(Cut { before, after: after + half })
            || candidate.notation.margins(first) == Margins::BySize;
        let is_pair = is_evident && first.len() > 2 && candidate.notation.with_goal(&start, &goal).is_ok();
        is_pair.then(|| (name, first, start, candidate.second(second, goal, rest)))
    });
    let (name, text, start, second) = halves?;
    candidate.label = candidate.label.or(names::trimmed(name));
    (candidate.text, candidate.state) = (text.into(), Ok(start));
    Some(second)
}

fn has_margins<N: Notation>(candidate: &Candidate<N>) -> bool {
    let is_whole_line =
        !candidate.layout.has_several_lines && candidate.text.len() == candidate.line.text.len();
    is_whole_line && !candidate.text.trim_start().starts_with(['[', '{'])
}

/// Reads the lines without their margins, if they have any.
pub(super) fn find<'c, 'l: 'c, N: Notation + 'c>(
    candidates: impl Iterator<Item = &'c mut Candidate<'l, N>>,
    noun: &str,
) -> Result<(), ReadError> {
    let mut alike: BTreeMap<usize, Vec<&mut Candidate<N>>> = BTreeMap::new();
    for candidate in candidates.filter(|candidate| has_margins(candidate)) {
        alike.entry(fields(candidate.line.text).count()).or_default().push(candidate);
    }
    for (count, mut group) in alike.into_iter().filter(|&(count, _)| count > 1) {
        if group.iter().any(|candidate| candidate.state.is_err()) {
            settle(&mut group, noun);
        } else if may_hide_ids(&group) {
            let problem = format!(
                "the first numbers count up, so they may be ids or part of each {noun}; \
                 give --size {} if they are ids, and --size {count} if not",
                count - 1
            );
            return Err(ReadError::at(group[0].line.number, problem));
        }
    }
    Ok(())
}

fn may_hide_ids<N: Notation>(group: &[&mut Candidate<N>]) -> bool {
    let is_open = |it: &Candidate<N>| {
        it.label.is_none()
            && it.notation.margins(it.line.text) == Margins::ByLayout
            && is_state(&it.notation, Fields::of(it.line.text).cut(ID)[1])
    };
    count_up(group.iter().map(|it| it.line.text)) && group.iter().all(|it| is_open(it))
}

/// Takes the cut under which the most lines are states, if there is evidence for it.
fn settle<N: Notation>(group: &mut [&mut Candidate<N>], noun: &str) {
    let margins = |it: &Candidate<N>| it.notation.margins(it.line.text);
    let Some(model) = group.iter().rfind(|it| margins(it) != Margins::None) else { return };
    let (model, by_size) = (Fields::of(model.line.text), margins(model) == Margins::BySize);
    let read = |it: &Candidate<N>, cut| it.notation.state(Fields::of(it.line.text).cut(cut)[1]);
    let whole_failures = group.iter().filter(|it| it.state.is_err()).count();

    let mut cuts = model.cuts();
    cuts.sort_by_key(|&cut| Reverse(model.cut(cut)[1].len()));
    let mut fewest = whole_failures;
    let mut best: Vec<Cut> = Vec::new();
    for &cut in &cuts {
        let failures = group.iter().filter(|it| read(it, cut).is_err()).take(fewest + 1).count();
        let is_as_long = |other: &Cut| model.cut(*other)[1].len() == model.cut(cut)[1].len();
        if failures < fewest {
            (fewest, best) = (failures, vec![cut]);
        } else if failures == fewest && best.first().is_some_and(is_as_long) {
            best.push(cut);
        }
    }
    let Some(&first) = best.first() else {
        // The part that looks most like a state makes for the most useful message.
        let is_state_like =
            |cut: &&Cut| model.shows(**cut) && 2 * model.cut(**cut)[1].len() > model.text.len();
        let cut = cuts.iter().filter(is_state_like).min_by_key(|&&cut| model.cut(cut)[1].len());
        if let Some(&cut) = cut.filter(|_| whole_failures == group.len()) {
            group
                .iter_mut()
                .for_each(|it| it.state = read(it, cut).map_err(|error| error.on_line(it.line.number)));
        }
        return;
    };
    let fitting = || group.iter().filter(|it| read(it, first).is_ok()).map(|it| it.line.text);
    let has_ids = count_up(fitting());
    if has_ids && best.iter().any(|cut| cut.before == 1) {
        best.retain(|cut| cut.before == 1);
    }
    let cut = best[0];
    let is_evident = by_size
        || fitting().all(|line| Fields::of(line).shows(cut))
        || (has_ids && cut.before == 1 && (cut.after == 0 || (cut.after == 1 && fitting().nth(2).is_some())))
        || (fewest == 0
            && whole_failures > 1
            && 2 * whole_failures >= group.len()
            && cut.before + cut.after == 1);
    for it in group {
        let [before, text, after] = Fields::of(it.line.text).cut(cut);
        let line = it.line.number;
        if !is_evident {
            let size = fields(text).count();
            let remedy =
                format!(" (if {} is an id or a length, give --size {size})", [before, after].concat().trim());
            it.state = it.state.clone().map_err(|error| error.followed_by(&remedy));
        } else if best.len() > 1 {
            let problem = format!(
                "this is {} either after an id or before a length; put a colon after an id, or remove the extra number",
                super::with_article(noun)
            );
            it.state = Err(ReadError::at(line, problem));
        } else {
            it.state = it.notation.state(text).map_err(|error| error.on_line(line));
            it.label = it.label.or(names::trimmed(before));
            (it.text, it.after) = (text.into(), after);
        }
    }
}
