//! Text to items: whole boards, lists of words, and prose.

use std::borrow::Cow;

use super::fields::{self, Tiles};
use super::tiles::{self, Symbol};
use super::{ReadOptions, lists, names};
use crate::formats::ReadError;
use crate::formats::error::quoted;
use crate::formats::text::{numbered_lines, without_comment};
use crate::puzzle::{Board, Goal, PuzzleKind, Shape};

/// Ten times the text of the largest board.
const MAX_LINE_BYTES: usize = 1 << 20;

/// What stands between an item and the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    None,
    EmptyLine,
    /// A bracket or a caption, which no grid runs across.
    NewBoard,
}

#[derive(Debug)]
pub(super) enum Content<'t> {
    Tiles(Tiles<'t>),
    /// A title, a header or a caption.
    Prose,
    /// A goal that is given by its name.
    Goal(Goal),
}

#[derive(Debug)]
pub(super) struct Item<'t> {
    pub(super) line: usize,
    pub(super) text: &'t str,
    pub(super) content: Content<'t>,
    pub(super) gap: Gap,
    pub(super) optimum: Option<u64>,
    /// Whether it is labelled as the goal.
    pub(super) is_goal: bool,
}

/// The text without comments, every line ending in LF.
pub(super) fn clean(text: &str) -> Cow<'_, str> {
    if !text.contains(['#', '\r', '`']) && !text.contains("//") {
        return Cow::Borrowed(text);
    }
    Cow::Owned(numbered_lines(text).flat_map(|(_, line)| [without_comment(line), "\n"]).collect())
}

/// The items of a [`clean`] text.
pub(super) fn items(text: &str, options: ReadOptions) -> Result<Vec<Item<'_>>, ReadError> {
    let mut scanner = Scanner { options, items: Vec::new(), line: 1, gap: Gap::None, goal_is_next: false };
    let mut rest = text;
    while !rest.is_empty() {
        let (line, below) = rest.split_once('\n').unwrap_or((rest, ""));
        rest = if let Some(board) = contest_board(line, options) {
            scanner.push(line, Content::Tiles(Tiles::Board(board)), None);
            below
        } else if let Some(at) = lists::start(line) {
            scanner.goal_is_next |= names::is_goal(&line[..at]);
            scanner.lists(&rest[at..])?
        } else {
            scanner.plain(line.trim())?;
            below
        };
        scanner.line += 1;
    }
    Ok(scanner.items)
}

/// The short way for the contest's lines, whose reading is timed.
fn contest_board(line: &str, options: ReadOptions) -> Option<Board> {
    let fifteen =
        options.size.unwrap_or(Shape::FIFTEEN) == Shape::FIFTEEN && options.kind == PuzzleKind::Slide;
    let line = line.trim();
    if line.len() != 16 || !fifteen {
        return None;
    }
    let mut tiles = [0; 16];
    for (tile, digit) in tiles.iter_mut().zip(line.chars()) {
        *tile = digit.to_digit(16)? as u16;
    }
    Board::new(Shape::FIFTEEN, tiles).ok()
}

struct Scanner<'t> {
    options: ReadOptions,
    items: Vec<Item<'t>>,
    line: usize,
    gap: Gap,
    goal_is_next: bool,
}

impl<'t> Scanner<'t> {
    fn push(&mut self, text: &'t str, content: Content<'t>, optimum: Option<u64>) {
        let is_goal = !matches!(content, Content::Prose) && std::mem::take(&mut self.goal_is_next);
        let gap = std::mem::replace(&mut self.gap, Gap::None);
        let gap = if is_goal { Gap::NewBoard } else { gap };
        self.items.push(Item { line: self.line, text, content, gap, optimum, is_goal });
    }

    fn plain(&mut self, text: &'t str) -> Result<(), ReadError> {
        if text.len() > MAX_LINE_BYTES {
            return Err(ReadError::at(self.line, "the line is longer than 1 MB; give each board a line"));
        }
        // Rules such as `+---+` and a spreadsheet's `,,,` are as good as empty.
        if text.chars().all(|c| c.is_whitespace() || ",;-|\"'=+".contains(c)) {
            self.gap = self.gap.max(Gap::EmptyLine);
            return Ok(());
        }
        let labelled = names::after_goal_label(text);
        self.goal_is_next |= labelled.is_some();
        let text = labelled.unwrap_or(text);
        match self.goal_is_next.then(|| names::standard_goal(text.trim_matches(names::is_padding))).flatten()
        {
            Some(goal) => self.push(text, Content::Goal(goal), None),
            // A misspelt name would pass for a row of coloured tiles.
            None if labelled.is_some() && text.len() > 3 && text.chars().all(|c| c.is_ascii_lowercase()) => {}
            None => self.tiles_or_prose(text)?,
        }
        // Otherwise the next board would silently become the goal.
        if self.goal_is_next && labelled.is_some_and(|text| !text.is_empty()) {
            let remedy = "write blank-last, blank-first, snail or a board, or start the line with #";
            return Err(ReadError::at(self.line, format!("{} is not a goal; {remedy}", quoted(text))));
        }
        Ok(())
    }

    fn tiles_or_prose(&mut self, text: &'t str) -> Result<(), ReadError> {
        match fields::read(text, self.options) {
            _ if text.is_empty() => {}
            Ok((tiles, optimum)) if !is_prose(text) || tiles.is_board(self.options) => {
                self.push(text, Content::Tiles(tiles), optimum);
            }
            Err(fault) if !is_prose(text) => return Err(ReadError::at(self.line, fault.problem)),
            _ => self.push(text, Content::Prose, None),
        }
        Ok(())
    }

    /// Takes the lists that open `text`, and returns the text below the line on which they end.
    fn lists(&mut self, mut text: &'t str) -> Result<&'t str, ReadError> {
        let mut line_end = text.find('\n').unwrap_or(text.len());
        loop {
            let first_line = self.line;
            let unclosed = || ReadError::at(first_line, "a bracket is never closed; close it");
            let (innermost, length) = lists::innermost(text).ok_or_else(unclosed)?;
            if text[..length].contains('{') && text[..length].contains(':') {
                let problem = "keys are read only in a file that is all JSON; use double quotes, and remove other lines";
                return Err(ReadError::at(first_line, problem));
            }
            for list in innermost {
                self.line = first_line + list.lines_down;
                self.gap = if list.is_first { Gap::NewBoard } else { self.gap };
                self.list(&list)?;
            }
            self.line = first_line + text[..length].matches('\n').count();
            text = &text[length..];
            line_end = line_end.checked_sub(length).unwrap_or_else(|| text.find('\n').unwrap_or(text.len()));
            let Some(next) = lists::start(&text[..line_end]) else { break };
            self.goal_is_next |= names::is_goal(&text[..next]);
            (text, line_end) = (&text[next..], line_end - next);
        }
        if let Some(last) = self.items.last_mut() {
            last.optimum = fields::sole_number(&text[..line_end]);
        }
        Ok(text.get(line_end + 1..).unwrap_or_default())
    }

    fn list(&mut self, list: &lists::Innermost<'t>) -> Result<(), ReadError> {
        if let Some(strings) = list.strings() {
            return strings.into_iter().try_for_each(|string| self.plain(string));
        }
        if list.text.contains([';', '/']) {
            return self.plain(list.text);
        }
        self.push(list.text, Content::Tiles(Tiles::List(tiles::words(list.text))), None);
        Ok(())
    }
}

/// Whether a line is more words than tiles. A mistyped board must not pass for a title.
fn is_prose(text: &str) -> bool {
    let words: Vec<&str> = text.split('/').flat_map(tiles::words).collect();
    let digits = |word: &str| word.bytes().filter(u8::is_ascii_digit).count();
    let is_packed = |word: &&str| tiles::characters(word).is_some();
    if words.iter().any(|word| word.len() > 8 && digits(word) > 6)
        || has_labelled_tiles(text, &words)
        || (text.split('/').all(|row| tiles::words(row).len() == 1) && words.iter().all(is_packed))
    {
        return false;
    }
    let (tiles, others): (Vec<&str>, Vec<&str>) = words.iter().partition(|word| Symbol::of(word).is_some());
    others.iter().map(|word| word.len() - digits(word)).sum::<usize>() > tiles.len()
}

/// Whether tiles follow a label, however long that is. A date and time has too few numbers in a row.
fn has_labelled_tiles(text: &str, words: &[&str]) -> bool {
    let tile = |word: &&str| {
        Symbol::of(word).filter(|symbol| matches!(symbol, Symbol::Blank | Symbol::Number(..1000)))
    };
    let mut runs = words.split(|word| tile(word).is_none());
    let value = text.split_once([':', '=']).map_or("", |(_, value)| value);
    let widths: Vec<usize> = value.split('/').map(|row| tiles::split(row).len()).collect();
    let has_rows = widths.len() > 1 && widths.iter().all(|&width| width > 2 && width == widths[0]);
    (has_rows && !value.contains(char::is_lowercase))
        || runs.any(|run| run.len() > 7 && !tiles::count_up(run))
}
