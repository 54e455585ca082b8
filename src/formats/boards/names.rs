//! The names that files give to their columns, keys and labels.

use crate::puzzle::Goal;

/// Names of a board, the likeliest first.
const BOARD: [&str; 16] = [
    "board",
    "initialstate",
    "startstate",
    "initialboard",
    "startboard",
    "start",
    "initial",
    "state",
    "scramble",
    "grid",
    "tiles",
    "puzzle",
    "configuration",
    "position",
    "instance",
    "problem",
];

/// A name without case, spaces or punctuation.
fn bare(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

/// The places of those among `names` that may hold a board, the likeliest first.
pub(super) fn board_places(names: &[&str]) -> Vec<usize> {
    let names: Vec<String> = names.iter().map(|name| bare(name)).collect();
    BOARD.iter().filter_map(|known| names.iter().position(|name| name == known)).collect()
}

pub(super) fn is_goal(name: &str) -> bool {
    let name = bare(name);
    let role = name.strip_suffix("state").or(name.strip_suffix("board")).unwrap_or(&name);
    ["goal", "target", "final"].contains(&role)
}

/// What a spreadsheet puts around a lone cell.
pub(super) fn is_padding(c: char) -> bool {
    c.is_whitespace() || ",;\"'".contains(c)
}

/// What follows `Goal:`, `Goal 2:`, `target =`, `"Goal",` or the like at the start of a line.
pub(super) fn after_goal_label(line: &str) -> Option<&str> {
    let is_label = |&(label, _): &(&str, &str)| is_goal(label) && !label.contains('/');
    let numbered = line.split_once(':').map(|(label, rest)| (label.trim_end_matches(char::is_numeric), rest));
    let spaced =
        line.split_once(' ').filter(|(_, rest)| rest.len() > 5 && rest.starts_with(char::is_numeric));
    let cuts = [numbered, line.split_once(['=', ',', ';', '\t']), Some((line, "")), spaced];
    cuts.into_iter().flatten().find(is_label).map(|(_, rest)| rest.trim_matches(is_padding))
}

pub(super) fn standard_goal(name: &str) -> Option<Goal> {
    let name = name.trim().to_lowercase().replace(['_', ' '], "-");
    Goal::STANDARD.into_iter().find(|goal| goal.to_string() == name)
}

pub(super) fn is_optimum(name: &str) -> bool {
    let name = bare(name);
    name.starts_with("optim")
        || ["length", "len", "moves", "depth", "solutionlength"].contains(&name.as_str())
}

/// Whether a line such as `Puzzle 2` or `Start:` only announces the next board.
pub(super) fn is_caption(line: &str) -> bool {
    let name = bare(line);
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit());
    line.trim_end_matches(is_padding).ends_with(':')
        || BOARD.contains(&name)
        || ["case", "test"].contains(&name)
}
