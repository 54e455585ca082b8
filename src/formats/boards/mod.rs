//! The one reader of board text.
//!
//! `scan` cuts the text into rows of words, `assemble` groups the rows into grids and flat lists,
//! `tiles` turns words into a board, and `goals` gives each its goal. Files that name their parts (`table`,
//! `json`, `positions`) are taken apart first.

mod assemble;
mod fields;
mod flat;
mod goals;
mod json;
mod lists;
mod names;
mod positions;
mod scan;
mod table;
#[cfg(test)]
mod tests;
mod tiles;

pub(super) use json::has_objects;

use super::ReadError;
use super::error::quoted;
use super::text::numbered_lines;
use crate::puzzle::{Board, BoardError, CostModel, Goal, Puzzle, PuzzleKind, Shape};

/// What the reader cannot tell from the text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The size of every board. Only flat lists that are not square need it.
    pub size: Option<Shape>,
    /// A torus has no blank, so its tiles are read otherwise.
    pub kind: PuzzleKind,
}

/// A board, and what its file says of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BoardEntry {
    /// The board.
    pub board: Board,
    /// The line on which it starts, from 1.
    pub line: usize,
    /// The optimal length or cost written beside it.
    pub optimum: Option<u64>,
    /// The goal that the file gives for it.
    pub goal: Option<Board>,
}

impl BoardEntry {
    fn new(board: Board, line: usize) -> BoardEntry {
        BoardEntry { board, line, optimum: None, goal: None }
    }

    /// The puzzle of this board. Its goal is `goal` if given, else the file's, else the usual one.
    pub fn puzzle(
        &self,
        kind: PuzzleKind,
        goal: Option<&Goal>,
        cost: CostModel,
    ) -> Result<Puzzle, BoardError> {
        let in_file = self.goal.clone().map(Goal::Board);
        Puzzle::for_board(&self.board, kind, goal.or(in_file.as_ref()), cost)
    }
}

/// Reads one or more boards in any of the formats of `docs/formats.md`. Errors call the text `file`.
///
/// ```
/// use slidelab::formats::{ReadOptions, read_boards};
///
/// let entries = read_boards("123456789A0BDEFC\n[[1, 2], [0, 3]]", "mine.txt", ReadOptions::default())?;
/// assert_eq!(entries[1].board.to_string(), "1 2/0 3");
/// # Ok::<(), slidelab::formats::ReadError>(())
/// ```
pub fn read_boards(text: &str, file: &str, options: ReadOptions) -> Result<Vec<BoardEntry>, ReadError> {
    read_any(text.trim_start_matches('\u{FEFF}'), options).map_err(|error| error.in_file(file))
}

fn read_any(text: &str, options: ReadOptions) -> Result<Vec<BoardEntry>, ReadError> {
    let entries = if has_objects(text) {
        json::read(text, options)?
    } else if positions::is_announced(text) {
        positions::read(text, options)?
    } else if let Some(table) = table::Table::find(text) {
        table.read(text, options)?
    } else {
        read_plain(text, options)?
    };
    if entries.is_empty() {
        return Err(no_board(text));
    }
    for entry in &entries {
        if let Some(size) = options.size.filter(|&size| size != entry.board.shape()) {
            let shape = entry.board.shape();
            let problem = format!("the board is {shape} but the size given is {size}; leave out --size");
            return Err(ReadError::at(entry.line, problem));
        }
    }
    Ok(entries)
}

fn read_plain(text: &str, options: ReadOptions) -> Result<Vec<BoardEntry>, ReadError> {
    assemble::boards(scan::items(&scan::clean(text), options)?, options)
}

/// Reads a text that must hold exactly one board, such as a cell of a table.
fn read_one(text: &str, options: ReadOptions) -> Result<Board, ReadError> {
    let mut entries = read_plain(text, options)?;
    match (entries.pop(), entries.len()) {
        (Some(entry), 0) => Ok(entry.board),
        (Some(_), others) => Err(ReadError::new(format!("{} boards stand where one belongs", others + 1))),
        (None, _) => Err(no_board(text)),
    }
}

fn no_board(text: &str) -> ReadError {
    const REMEDY: &str = "write a board like `1 2 3/4 0 6/7 5 8` or `123456789A0BDEFC`";
    match numbered_lines(text).find(|(_, line)| !line.trim().is_empty()) {
        Some((number, line)) => {
            ReadError::at(number, format!("{} is not a board; {REMEDY}", quoted(line.trim())))
        }
        None => ReadError::new(format!("it is empty; {REMEDY}")),
    }
}

/// Reads `blank-last`, `blank-first`, `snail` or a board.
pub fn parse_goal(text: &str, options: ReadOptions) -> Result<Goal, ReadError> {
    if let Some(goal) = names::standard_goal(text) {
        return Ok(goal);
    }
    read_one(text, options).map(Goal::Board).map_err(|error| {
        if text.contains(|c: char| c.is_ascii_digit() || c == '/') {
            return ReadError::new(format!("in the goal, {}", error.problem()));
        }
        ReadError::new(format!(
            "{} is not a goal; write blank-last, blank-first, snail or a board",
            quoted(text)
        ))
    })
}

/// The goal that a file writes beside `board`.
fn goal_for(board: &Board, text: &str, options: ReadOptions) -> Result<Board, ReadError> {
    let goal = parse_goal(text, ReadOptions { size: Some(board.shape()), ..options })?;
    goal.board(board.shape()).map_err(ReadError::new)
}
