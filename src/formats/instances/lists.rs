//! Bracketed lists, as JSON, Python, NumPy, MATLAB and C write them.

use std::borrow::Cow;

use super::names;
use crate::formats::words::{number, words};

const OPENING: [char; 3] = ['[', '(', '{'];
const CLOSING: [char; 3] = [']', ')', '}'];

/// So much of a line shows whether it has a list.
const ENOUGH_BYTES: usize = 4096;

/// Where a list starts on this line. The brackets of `Korf (1985)`, `int goal[3][3]` and `array([` start none.
pub(super) fn start(line: &str) -> Option<usize> {
    let head = &line[..line.floor_char_boundary(ENOUGH_BYTES)];
    let starts_list = |&at: &usize| {
        let inside = head[at + 1..].trim_start();
        if head[..at].ends_with(char::is_alphanumeric) && inside.starts_with(OPENING) {
            return false;
        }
        let (list, is_closed) = inside.split_once(CLOSING).map_or((inside, false), |(list, _)| (list, true));
        let is_first = names::trimmed(&head[..at]).is_none();
        let is_value = |word: &str| !word.contains(char::is_alphabetic) || word.len() == 1 || word == "None";
        let has_values = words(list).count() > 1 && words(list).all(is_value);
        let is_assigned = is_first || head[..at].trim_end().ends_with(['=', ':', '(']);
        has_values
            || (is_assigned && (inside.starts_with(OPENING) || inside.starts_with(['"', '\''])))
            || (!is_closed && words(list).all(is_value))
            || (is_first && head[at..].starts_with('['))
    };
    head.match_indices(OPENING).map(|(at, _)| at).find(starts_list)
}

/// The length of the list that opens `text`. `None` if it is never closed.
pub(super) fn length(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    for (at, sign) in text.char_indices() {
        depth = (depth + usize::from(OPENING.contains(&sign)))
            .checked_sub(usize::from(CLOSING.contains(&sign)))?;
        if depth == 0 {
            return Some(at + 1);
        }
    }
    None
}

/// The elements of a list, if they could be states or rows of one: lists, strings or long numbers.
pub(super) fn elements(list: &str) -> Option<Vec<&str>> {
    const LONGEST_VALUE: usize = 4;
    let inside = &list[1..list.len() - 1];
    let (mut depth, mut quote) = (0, None);
    let is_cut = |sign: char| {
        match quote {
            Some(open) => quote = Some(open).filter(|&open| open != sign),
            None if matches!(sign, '"' | '\'') => quote = Some(sign),
            None => depth += i64::from(OPENING.contains(&sign)) - i64::from(CLOSING.contains(&sign)),
        }
        matches!(sign, ',' | '\n') && depth == 0 && quote.is_none()
    };
    let elements: Vec<&str> = inside.split(is_cut).map(str::trim).filter(|it| !it.is_empty()).collect();
    let holds_several = |element: &&str| {
        let is_long =
            |word: &str| word.len() > LONGEST_VALUE && (number(word).is_none() || !word.contains('.'));
        let is_wrapped = element.contains(OPENING) || element.starts_with(['"', '\'']);
        let is_string = element.starts_with(['"', '\'']) && element.len() > LONGEST_VALUE;
        is_string || (is_wrapped && words(element).nth(1).is_some()) || words(element).all(is_long)
    };
    let is_empty = |element: &&str| words(element).next().is_none();
    (!elements.is_empty() && elements.iter().all(|it| holds_several(it) && !is_empty(it))).then_some(elements)
}

/// The insides of the innermost lists of a text. `None` if it has none, or has words outside them.
pub(crate) fn innermost(text: &str) -> Option<Vec<&str>> {
    let mut insides = Vec::new();
    let mut pieces = text.split(OPENING);
    let is_bare = |outside: &str| !outside.contains(char::is_alphanumeric);
    pieces.next().filter(|before| is_bare(before))?;
    for piece in pieces {
        let (inside, outside) =
            piece.split_once(CLOSING).map_or((None, piece), |(it, rest)| (Some(it), rest));
        insides.extend(is_bare(outside).then_some(inside)?);
    }
    (!insides.is_empty()).then_some(insides)
}

/// A text with `7` in place of NumPy's `np.int64(7)`.
pub(super) fn without_scalar_types(text: &str) -> Cow<'_, str> {
    if !text.contains("np.") {
        return text.into();
    }
    let mut parts = text.split("np.");
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let scalar = part.split_once('(').and_then(|(kind, rest)| Some((kind, rest.split_once(')')?)));
        match scalar {
            Some((kind, (value, rest)))
                if kind.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
                    && !value.contains(OPENING)
                    && words(value).count() == 1 =>
            {
                plain.extend([value, rest]);
            }
            _ => plain.extend(["np.", part]),
        }
    }
    plain.into()
}
