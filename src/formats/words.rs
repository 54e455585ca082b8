//! The words and numbers of a line, whatever stands between them.

/// Whether a sign only parts or wraps words.
pub(crate) fn is_separator(sign: char) -> bool {
    sign.is_whitespace() || matches!(sign, ',' | ';' | '|' | '"' | '\'' | '[' | ']' | '(' | ')' | '{' | '}')
}

pub(crate) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// A whole number, also as a spreadsheet or NumPy writes it: `7.0`, `7.`, `7.00e+00`.
pub(crate) fn number(word: &str) -> Option<u64> {
    if word.contains("e+") || word.contains("E+") {
        let value: f64 = word.parse().ok()?;
        return (value.fract() == 0.0 && value >= 0.0).then_some(value as u64);
    }
    let (whole, fraction) = word.split_once('.').unwrap_or((word, ""));
    fraction.bytes().all(|digit| digit == b'0').then(|| whole.parse().ok())?
}

/// The number in a text that holds nothing else.
pub(crate) fn sole_number(text: &str) -> Option<u64> {
    let mut words = words(text);
    number(words.next()?).filter(|_| words.next().is_none())
}

/// The words of one list. A text in which different signs stand between them, such as `7, 2 0 1`, is several things.
pub(crate) fn flat_list(text: &str) -> Option<Vec<&str>> {
    let words: Vec<&str> = words(text).collect();
    let mut gaps = words.array_windows().map(|&[left, right]| between(text, left, right));
    let first = gaps.next().unwrap_or_default();
    let has_second_list =
        text.split_once([']', ')', '}']).is_some_and(|(_, rest)| rest.contains(['[', '(', '{']));
    let is_flat = !has_second_list && gaps.all(|gap| is_same_gap(gap, first));
    is_flat.then_some(words)
}

/// Where a part of a text starts in it.
pub(crate) fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// What stands between two words of a text.
pub(crate) fn between<'t>(text: &'t str, left: &str, right: &str) -> &'t str {
    &text[offset(text, left) + left.len()..offset(text, right)]
}

/// Whether two gaps between words have the same signs, apart from spaces and line breaks.
pub(crate) fn is_same_gap(one: &str, other: &str) -> bool {
    let signs = |gap| str::bytes(gap).filter(|sign| !matches!(sign, b' ' | b'\n' | b'\r'));
    signs(one).eq(signs(other))
}

/// Whether a line is more words than numbers, as a title is. A mistyped state must not pass for one.
pub(crate) fn is_prose(text: &str) -> bool {
    let runs = || text.split(|sign: char| !sign.is_alphanumeric()).filter(|run| !run.is_empty());
    let letters = |run: &str| run.chars().filter(|sign| sign.is_alphabetic()).count();
    let is_packed = |run: &str| run.len() > 8 && run.len() - letters(run) > 6;
    let in_words: usize = runs().map(letters).filter(|&letters| letters > 1).sum();
    let mut in_a_row = 0;
    let has_list = words(text).any(|word| {
        let is_number = word.split('/').all(|part| part.len() < 4 && number(part).is_some());
        in_a_row = if is_number || number(word).is_some() { in_a_row + 1 } else { 0 };
        in_a_row == 3
    });
    in_words > runs().filter(|run| letters(run) < 2).count() && !has_list && !runs().any(is_packed)
}
