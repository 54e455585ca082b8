//! CSV and TSV files whose header names a column of boards.

use std::borrow::Cow;

use super::fields::sole_number;
use super::{BoardEntry, ReadOptions, names, read_one, tiles};
use crate::formats::ReadError;
use crate::formats::text::{numbered_lines, without_comment};

/// How far down a header is looked for.
const MAX_TITLE_LINES: usize = 20;

/// How far across boards are looked for, if no column is named for them.
const MAX_UNNAMED_COLUMNS: usize = 20;

/// A quoted cell may run over this many lines. A quote that is open for longer is a stray one.
const MAX_CELL_LINES: usize = 200;

/// Where a table keeps what.
#[derive(Clone, Copy)]
pub(super) struct Table {
    header_line: usize,
    delimiter: u8,
    board: usize,
    goal: Option<usize>,
    optimum: Option<usize>,
}

impl Table {
    /// The table in a text, if a header names a column and a row below it has several tiles there.
    pub(super) fn find(text: &str) -> Option<Table> {
        let lines: Vec<_> = rows(text).filter(|(_, row)| !is_remark(row)).take(MAX_TITLE_LINES).collect();
        let under = |(line, header): &(usize, Cow<str>)| {
            let delimiters =
                [b'\t', b';', b','].into_iter().filter(|&sign| header.contains(char::from(sign)));
            delimiters.flat_map(|delimiter| Table::readings(*line, header, delimiter)).collect()
        };
        let readings: Vec<Vec<Table>> = lines.iter().map(under).collect();
        // The first row may be mistyped, so later ones are tried next.
        let mut pairs = (1..lines.len()).flat_map(|down| lines.iter().zip(&readings).zip(&lines[down..]));
        pairs.find_map(|(((_, header), readings), (_, row))| {
            let fits = |table: &Table| {
                (!is_comment(header) || row.contains(char::from(table.delimiter)))
                    && !is_comment(row)
                    && cells(row, table.delimiter).get(table.board).is_some_and(holds_tiles)
            };
            readings.iter().copied().find(fits)
        })
    }

    /// The tables that a line may be the header of, the likeliest first.
    fn readings(header_line: usize, header: &str, delimiter: u8) -> Vec<Table> {
        let header = cells(header, delimiter);
        let header: Vec<&str> = header.iter().collect();
        let goal = header.iter().position(|name| names::is_goal(name));
        let optimum = header.iter().position(|name| names::is_optimum(name));
        // Beside a column of goals, the boards' column may have any name. `Goal,1 2/3 0` is no header, though.
        let is_all_names = goal.is_some()
            && !header.iter().any(|name| holds_tiles(name) || names::standard_goal(name).is_some());
        let others = (0..header.len().min(MAX_UNNAMED_COLUMNS))
            .filter(|&column| is_all_names && Some(column) != goal && !header[column].is_empty());
        let columns = names::board_places(&header).into_iter().chain(others);
        columns.map(|board| Table { header_line, delimiter, board, goal, optimum }).collect()
    }

    pub(super) fn read(&self, text: &str, options: ReadOptions) -> Result<Vec<BoardEntry>, ReadError> {
        let header = rows(text).find(|&(line, _)| line == self.header_line).map(|(_, header)| header);
        rows(text)
            .filter(|(line, row)| {
                *line > self.header_line && Some(row) != header.as_ref() && !is_comment(row)
            })
            .map(|(line, row)| self.entry(line, &row, options).map_err(|error| error.on_line(line)))
            .collect()
    }

    fn entry(&self, line: usize, row: &str, options: ReadOptions) -> Result<BoardEntry, ReadError> {
        let cells = cells(row, self.delimiter);
        let cell = |column: Option<usize>| cells.get(column?).filter(|cell| !cell.is_empty());
        let missing = || {
            ReadError::new(format!("column {} holds no board; fill it, or remove the row", self.board + 1))
        };
        let board = read_one(cell(Some(self.board)).ok_or_else(missing)?, options)?;
        let goal = cell(self.goal).map(|goal| super::goal_for(&board, goal, options)).transpose()?;
        Ok(BoardEntry { board, line, optimum: cell(self.optimum).and_then(sole_number), goal })
    }
}

fn holds_tiles(cell: &str) -> bool {
    cell.contains('/') || tiles::words(cell).len() > 3 || read_one(cell, ReadOptions::default()).is_ok()
}

fn is_comment(row: &str) -> bool {
    without_comment(row).is_empty()
}

/// A comment that is not a header too, as `#;board` and NumPy's `# board,goal` are.
fn is_remark(row: &str) -> bool {
    let names_goal = || row.split([',', ';', '\t']).skip(1).any(names::is_goal);
    is_comment(row) && !["#,", "#;", "#\t"].iter().any(|start| row.starts_with(start)) && !names_goal()
}

/// The rows that are not empty, each with the number of its first line.
fn rows(text: &str) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
    let mut lines = numbered_lines(text);
    let rows = std::iter::from_fn(move || {
        let (number, first) = lines.next()?;
        if !is_comment(first) && ends_in_quotes(first, false) {
            let mut below = lines.clone().take(MAX_CELL_LINES);
            if let Some(last) = below.position(|(_, line)| !ends_in_quotes(line, true)) {
                let rest = lines.by_ref().take(last + 1).flat_map(|(_, line)| ["\n", line]);
                return Some((number, std::iter::once(first).chain(rest).collect()));
            }
        }
        Some((number, Cow::Borrowed(first)))
    });
    rows.filter(|(_, row)| row.contains(char::is_alphanumeric))
}

/// Whether a quoted cell is open at the end of a line. Only a quote at the start of a cell opens one.
fn ends_in_quotes(line: &str, mut is_open: bool) -> bool {
    let mut may_open = true;
    for sign in line.bytes().filter(|&sign| sign != b' ') {
        let was_open = is_open;
        is_open ^= sign == b'"' && (is_open || may_open);
        // A doubled quote closes the cell and opens it again.
        may_open = b",;\t".contains(&sign) || was_open;
    }
    is_open
}

fn cells(row: &str, delimiter: u8) -> csv::StringRecord {
    if !row.contains('"') {
        return row.split(char::from(delimiter)).map(str::trim).collect();
    }
    // A space before an opening quote would make the quote part of the cell.
    let row = row
        .trim_start_matches(' ')
        .replace(&format!("{} \"", char::from(delimiter)), &format!("{}\"", char::from(delimiter)));
    let mut reader = csv::ReaderBuilder::new();
    let reader =
        reader.has_headers(false).delimiter(delimiter).trim(csv::Trim::All).from_reader(row.as_bytes());
    reader.into_records().next().and_then(Result::ok).unwrap_or_default()
}
