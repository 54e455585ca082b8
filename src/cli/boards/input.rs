//! From an INPUT argument and its options to boards with their puzzles.

use std::io::{self, IsTerminal};
use std::path::Path;

use crate::cli::bad_input;
use crate::formats::{self, BoardEntry, ReadError, ReadOptions};
use crate::puzzle::{Board, CostModel, Goal, Puzzle, PuzzleKind, Shape};

/// The options that say what puzzle the boards belong to.
#[derive(clap::Args, Clone, Debug, Default)]
pub(in crate::cli) struct PuzzleArgs {
    /// The arrangement to reach: blank-last (the default), blank-first, snail, a board, or a file with one
    #[arg(long)]
    pub(in crate::cli) goal: Option<String>,
    /// Rows x columns, for flat lists that are not square
    #[arg(long, value_name = "RxC")]
    pub(in crate::cli) size: Option<Shape>,
    /// What a move costs
    #[arg(long, value_enum, default_value_t)]
    pub(in crate::cli) cost: CostModel,
    /// How tiles move
    #[arg(long, value_enum, default_value_t)]
    pub(in crate::cli) puzzle: PuzzleKind,
}

/// The options of a command that is given a puzzle but no boards.
#[derive(clap::Args, Clone, Debug)]
pub(super) struct SpaceArgs {
    /// Rows x columns
    #[arg(long, value_name = "RxC")]
    size: Option<Shape>,
    /// The arrangement to reach: blank-last (the default), blank-first, snail, a board, or a file with one
    #[arg(long)]
    goal: Option<String>,
    /// How tiles move
    #[arg(long, value_enum, default_value_t)]
    puzzle: PuzzleKind,
}

impl SpaceArgs {
    /// The same options, for reading boards.
    pub(super) fn for_boards(&self) -> PuzzleArgs {
        PuzzleArgs { goal: self.goal.clone(), size: self.size, cost: CostModel::Unit, puzzle: self.puzzle }
    }

    /// The puzzle. Its size is `--size`, else the goal's, else `usual`.
    pub(super) fn puzzle(&self, usual: Option<Shape>) -> anyhow::Result<Puzzle> {
        let goal = self.for_boards().goal(self.size)?;
        let of_goal = if let Some(Goal::Board(board)) = &goal { Some(board.shape()) } else { None };
        let shape = self.size.or(of_goal).or(usual);
        let shape = shape.ok_or_else(|| bad_input("the size is missing; give one, such as --size 3x3"))?;
        Puzzle::new(self.puzzle, shape, goal.as_ref(), CostModel::Unit).map_err(bad_input)
    }

    /// The files that these options may name, which no output may replace.
    pub(super) fn files(&self) -> Vec<&Path> {
        self.goal.iter().map(Path::new).collect()
    }
}

/// The boards of one INPUT: at least one.
#[derive(Debug)]
pub(in crate::cli) struct Input {
    /// What messages call it.
    pub(in crate::cli) name: String,
    pub(in crate::cli) tasks: Vec<Task>,
}

/// A board that belongs to its puzzle, though it may be unsolvable.
#[derive(Clone, Debug)]
pub(in crate::cli) struct Task {
    pub(in crate::cli) board: Board,
    pub(in crate::cli) puzzle: Puzzle,
    pub(in crate::cli) line: usize,
}

const TYPED: &str = "the board";

impl Input {
    /// Where a board stands, for the start of a message.
    pub(in crate::cli) fn place(&self, task: &Task) -> String {
        if self.name == TYPED { TYPED.to_owned() } else { format!("{}, line {}", self.name, task.line) }
    }
}

impl PuzzleArgs {
    /// Reads a file, `-` for standard input, or a board typed in place. Every error is bad input.
    pub(in crate::cli) fn read(&self, input: &str) -> anyhow::Result<Input> {
        if input == "-" || Path::new(input).exists() {
            let (name, text) = read_file(input)?;
            return self.read_text(&text, &name);
        }
        match formats::read_boards(input, "", self.read_options(self.size)) {
            Ok(entries) => self.with_puzzles(entries, TYPED),
            Err(_) if looks_like_path(input) => Err(bad_input(format!(
                "{input}: no such file; name a file, - for standard input, or a board like \"1 2 3/4 0 6/7 5 8\""
            ))),
            Err(error) => Err(bad_input(error.problem())),
        }
    }

    /// Reads boards that are already in memory, such as a bundled set.
    pub(in crate::cli) fn read_text(&self, text: &str, name: &str) -> anyhow::Result<Input> {
        let entries = formats::read_boards(text, name, self.read_options(self.size)).map_err(bad_input)?;
        self.with_puzzles(entries, name)
    }

    pub(super) fn read_options(&self, size: Option<Shape>) -> ReadOptions {
        ReadOptions { size, kind: self.puzzle }
    }

    /// The `--goal`. If it is a flat list, it takes the `shape` of the boards.
    pub(in crate::cli) fn goal(&self, shape: Option<Shape>) -> anyhow::Result<Option<Goal>> {
        let Some(text) = &self.goal else { return Ok(None) };
        let parse = |text: &str| {
            formats::parse_goal(text, self.read_options(shape))
                .or_else(|error| formats::parse_goal(text, self.read_options(None)).map_err(|_| error))
        };
        let goal = match parse(text) {
            Err(_) if Path::new(text).is_file() => {
                parse(&read_file(text)?.1).map_err(|error| error.in_file(text))
            }
            Err(_) if text.contains(['/', '.', '\\']) && looks_like_path(text) => {
                Err(ReadError::new("no such file; give --goal a file, a name or a board").in_file(text))
            }
            parsed => parsed,
        };
        goal.map(Some).map_err(bad_input)
    }

    fn with_puzzles(&self, entries: Vec<BoardEntry>, name: &str) -> anyhow::Result<Input> {
        let goal = self.goal(entries.first().map(|entry| entry.board.shape()))?;
        let mut overruled = false;
        let mut tasks = Vec::with_capacity(entries.len());
        for entry in entries {
            let puzzle = entry.puzzle(self.puzzle, goal.as_ref(), self.cost).map_err(|error| match name {
                TYPED => bad_input(error),
                _ => bad_input(ReadError::at(entry.line, error).in_file(name)),
            })?;
            overruled |= entry.goal.is_some_and(|own| own != *puzzle.goal());
            tasks.push(Task { board: entry.board, puzzle, line: entry.line });
        }
        if overruled {
            note!("note: --goal replaces the goal that {name} gives");
        }
        Ok(Input { name: name.to_owned(), tasks })
    }
}

/// The name and the text of a file, or of standard input for `-`.
pub(super) fn read_file(path: &str) -> anyhow::Result<(String, String)> {
    if path != "-" {
        return Ok((path.to_owned(), formats::read_text(Path::new(path)).map_err(bad_input)?));
    }
    let name = "standard input";
    if io::stdin().is_terminal() {
        note!("Reading {name}; end it with Ctrl-D.");
    }
    Ok((name.to_owned(), formats::read_text_from(io::stdin().lock(), name).map_err(bad_input)?))
}

/// Whether text that is neither a file nor a board was more likely meant as a file.
fn looks_like_path(text: &str) -> bool {
    let lower_case = text.chars().filter(|c| c.is_lowercase() && *c != 'x').count();
    let has_extension =
        text.rsplit_once('.').is_some_and(|(_, end)| ["txt", "csv", "tsv", "json"].contains(&end));
    has_extension || 2 * lower_case > text.chars().filter(|c| c.is_alphanumeric()).count()
}
