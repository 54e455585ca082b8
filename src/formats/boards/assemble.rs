//! Items to boards: which rows form a grid, which lines give a size, and which are only titles.

use std::collections::{BTreeMap, HashSet};

use super::fields::{Tiles, sole_number};
use super::scan::{Content, Gap, Item};
use super::tiles::{self, Symbol};
use super::{BoardEntry, ReadOptions, flat, goals, names};
use crate::formats::ReadError;
use crate::formats::error::quoted;
use crate::puzzle::{PuzzleKind, Shape};

pub(super) fn boards(mut items: Vec<Item>, options: ReadOptions) -> Result<Vec<BoardEntry>, ReadError> {
    let (titles, body) = items.split_at(count_titles(&items));
    if let Some(entry) = one_tile_a_line(body, options) {
        return goals::assign(vec![(titles.len(), entry)], &items);
    }
    // Each board is kept with the place of its first item, as flat lists are read out of turn.
    let mut found: Vec<(usize, BoardEntry)> = Vec::with_capacity(body.len());
    let mut flat_lists: BTreeMap<_, (Vec<usize>, Vec<flat::List>)> = BTreeMap::new();
    let (mut at, mut declared, mut sized_goals) = (0, None, Vec::new());
    while let Some(item) = body.get(at) {
        let mut taken = 1;
        match &item.content {
            Content::Goal(_) => {}
            Content::Prose if names::is_caption(item.text) || titles.iter().any(|t| t.text == item.text) => {}
            Content::Prose => {
                let problem = format!("{} is not a board; remove it, or start it with #", quoted(item.text));
                return Err(ReadError::at(item.line, problem));
            }
            Content::Tiles(Tiles::Board(board)) => {
                found.push((
                    at,
                    BoardEntry { optimum: item.optimum, ..BoardEntry::new(board.clone(), item.line) },
                ));
            }
            Content::Tiles(Tiles::List(words)) => {
                if let Some(size) = size_line(&body[at..], options.kind) {
                    (at, declared) = (at + 1, Some(size));
                    sized_goals.extend(item.is_goal.then_some(titles.len() + at));
                    continue;
                }
                taken = grid_height(&body[at..], options.kind);
                if taken > 1 {
                    let entry = grid(&body[at..at + taken], declared, options.kind);
                    let title = titles.last().filter(|title| at == 0 && title.line + 1 == item.line);
                    found.push((at, entry.map_err(|error| doubting(title, error))?));
                } else {
                    let (places, lists) =
                        flat_lists.entry((words.len(), declared.or(options.size))).or_default();
                    places.push(at);
                    lists.push(flat::List { line: item.line, words });
                }
            }
        }
        // One size line serves all the flat lists below it.
        declared = declared.filter(|_| taken == 1);
        at += taken;
    }
    let mut faults = Vec::new();
    for ((_, size), (places, lists)) in flat_lists {
        match flat::read(&lists, ReadOptions { size, ..options }) {
            Ok(entries) => found.extend(places.into_iter().zip(entries)),
            Err(fault) => faults.push(fault),
        }
    }
    if let Some(first) = faults.into_iter().min_by_key(ReadError::line) {
        return Err(first);
    }
    found.sort_by_key(|&(at, _)| at);
    let ends_in_length = ends_in_length(titles.last(), body.first())?;
    for (at, entry) in &mut found {
        entry.optimum = entry.optimum.or(body[*at].optimum).filter(|_| ends_in_length);
        *at += titles.len();
    }
    // The label went to the goal's size line.
    sized_goals.into_iter().for_each(|at| items[at].is_goal = true);
    goals::assign(found, &items)
}

/// A grid's first row may be so mistyped that it passed for a title.
fn doubting(title: Option<&Item>, error: ReadError) -> ReadError {
    let Some((title, line)) = title.filter(|title| has_numbers(&tiles::words(title.text))).zip(error.line())
    else {
        return error;
    };
    ReadError::at(line, format!("{} ({} was taken for a title)", error.problem(), quoted(title.text)))
}

fn words<'a>(item: &'a Item) -> Option<&'a [&'a str]> {
    match &item.content {
        Content::Tiles(Tiles::List(words)) => Some(words),
        _ => None,
    }
}

fn symbols<'a>(words: &'a [&str]) -> impl Iterator<Item = Symbol> + 'a {
    words.iter().filter_map(|word| Symbol::of(word))
}

fn has_numbers(words: &[&str]) -> bool {
    symbols(words).any(|symbol| matches!(symbol, Symbol::Number(1..)))
}

/// How many items come before the first board: titles, a header, a count of the boards.
fn count_titles(items: &[Item]) -> usize {
    let is_numbered = |item: &Item| match &item.content {
        Content::Tiles(Tiles::Board(board)) => !board.is_lettered(),
        _ => words(item).is_some_and(|words| words.len() > 1 && has_numbers(words)),
    };
    let numbered = items.iter().any(is_numbered);
    // Above numbered boards a plain word is a title, unless it could be a row of hex digits.
    let is_word = |words: &[&str]| {
        let beyond_hex = |symbol| matches!(symbol, Symbol::Letter(6..));
        symbols(words).filter(|&symbol| beyond_hex(symbol)).count() > 1
            && words.len() > 2 * count_digits(words)
    };
    let is_title = |item: &&Item| {
        !matches!(item.content, Content::Tiles(_)) || (numbered && words(item).is_some_and(is_word))
    };
    let titles = items.iter().take_while(is_title).count();
    let Some((first, below)) = items[titles..].split_first() else { return titles };
    let is_whole = |item: &Item| matches!(item.content, Content::Tiles(Tiles::Board(_)));
    let is_count = sole_number(first.text) == Some(below.len() as u64) && below.iter().all(is_whole);
    titles + usize::from(is_count || numbers_the_columns(first, below))
}

/// Whether an item is the header that pandas writes: `,0,1,2`, above rows that start with an index.
fn numbers_the_columns(first: &Item, below: &[Item]) -> bool {
    words(first).zip(below.first().and_then(words)).is_some_and(|(header, row)| {
        let is_indexed =
            row.len() == header.len() + 1 && (first.text.starts_with([',', ';']) || row[0] == "0");
        is_indexed && header.len() > 3 && tiles::count_up(header)
    })
}

fn count_digits(words: &[&str]) -> usize {
    symbols(words).filter(|symbol| matches!(symbol, Symbol::Number(_))).count()
}

/// A file that is one board, written as a single column.
fn one_tile_a_line(items: &[Item], options: ReadOptions) -> Option<BoardEntry> {
    let tile = |item: &'_ Item<'_>| item.text.len() < 6 && Symbol::of(item.text).is_some();
    if !items.iter().all(tile) {
        return None;
    }
    let words: Vec<&str> = items.iter().map(|item| item.text).collect();
    flat::read(&[flat::List { line: items.first()?.line, words: &words }], options).ok()?.pop()
}

/// The size that the first item announces: `4`, `3 4` or `3x4`.
fn size_line(items: &[Item], kind: PuzzleKind) -> Option<Shape> {
    let below = items.get(1).filter(|below| below.gap != Gap::NewBoard || items[0].gap != Gap::NewBoard)?;
    let width = words(below).map_or(0, <[_]>::len);
    let side = |word: &str| usize::try_from(tiles::number(word)?).ok();
    match tiles::words(items[0].text)[..] {
        // `12` above `30` is the first row of a 2x2 board.
        [word] if word.len() == width && tiles::words(below.text).len() == 1 => None,
        [word] => side(word).map_or_else(|| word.parse().ok(), |side| Shape::new(side, side).ok()),
        [rows, "x", columns] if width != 3 || rows == columns => Shape::new(side(rows)?, side(columns)?).ok(),
        [rows, columns] => {
            let size = Shape::new(side(rows)?, side(columns)?).ok()?;
            let fills_grid = || {
                let height = size.cells() / 2;
                items.get(1..=height).is_some_and(|rows| height > 1 && grid(rows, None, kind).is_ok())
            };
            let fits = [size.rows(), size.columns(), size.cells()].contains(&width);
            (fits && (width != 2 || fills_grid())).then_some(size)
        }
        _ => None,
    }
}

/// How many of the items, from the first, are rows of one board. The rows of a grid share no tiles, while
/// two boards share nearly all; a row that shares a few belongs to the grid, and is reported as mistyped.
fn grid_height(items: &[Item], kind: PuzzleKind) -> usize {
    let first = words(&items[0]).unwrap_or_default();
    let rows = items[1..].iter().map_while(|item| words(item).filter(|_| item.gap != Gap::NewBoard));
    if kind == PuzzleKind::Slide && !has_numbers(first) && !rows.clone().take(1).any(has_numbers) {
        return lettered_height(std::iter::once(first).chain(rows).take(Shape::MAX_CELLS), items);
    }
    let mut seen: HashSet<Symbol> = symbols(first).collect();
    let mut height = 1;
    for row in rows {
        let shared = symbols(row).filter(|symbol| seen.contains(symbol)).count();
        let is_complete = || height > 1 && grid(&items[..height], None, kind).is_ok();
        if 2 * shared > row.len().min(first.len())
            || (shared > 0 && is_complete())
            || seen.len() > Shape::MAX_CELLS
        {
            break;
        }
        seen.extend(symbols(row));
        height += 1;
    }
    height
}

/// Colours repeat, so only a second blank shows a second board. It starts after the last empty line.
fn lettered_height<'a>(rows: impl Iterator<Item = &'a [&'a str]> + Clone, items: &[Item]) -> usize {
    let mut blanks = rows.clone().enumerate().filter(|(_, row)| symbols(row).any(Symbol::is_blank));
    match (blanks.next(), blanks.next()) {
        (Some((first, _)), Some((second, _))) => {
            (first + 1..=second).rfind(|&at| items[at].gap != Gap::None).unwrap_or(second)
        }
        _ => rows.count(),
    }
}

fn grid(items: &[Item], declared: Option<Shape>, kind: PuzzleKind) -> Result<BoardEntry, ReadError> {
    let rows: Vec<&[&str]> = items.iter().map(|item| words(item).unwrap_or_default()).collect();
    let (line, height, width) = (items[0].line, rows.len(), rows[0].len());
    let agrees = |size: &Shape| [(height, width), (width, height)].contains(&(size.rows(), size.columns()));
    if let Some(size) = declared.filter(|size| !agrees(size) && rows.iter().all(|row| row.len() == width)) {
        let problem =
            format!("the size line says {size} but the grid is {height}x{width}; correct one of them");
        return Err(ReadError::at(line, problem));
    }
    match tiles::grid(&rows, kind) {
        Ok(board) => Ok(BoardEntry { optimum: items[height - 1].optimum, ..BoardEntry::new(board, line) }),
        Err(fault) => {
            let row = fault.word.and_then(|word| items.get(word.checked_div(width)?));
            Err(ReadError::at(row.map_or(line, |row| row.line), fault.problem))
        }
    }
}

/// Whether a number after a board is its length. It is, unless the last title is a header that says otherwise.
fn ends_in_length(title: Option<&Item>, first_row: Option<&Item>) -> Result<bool, ReadError> {
    let Some((title, row)) = title.zip(first_row) else { return Ok(true) };
    let cells = |text| str::split(text, [',', ';', '\t']).filter(|cell| !cell.trim().is_empty());
    let mut names: Vec<&str> = cells(title.text).collect();
    if names.len() < 2 || names.len() != cells(row.text).count() {
        names = Some(tiles::words(title.text)).filter(|words| words.len() > 9).unwrap_or_default();
    } else if names.iter().any(|name| names::is_goal(name)) {
        let problem =
            "a column of goals needs one of whole boards beside it; make one, or remove it and give --goal";
        return Err(ReadError::at(title.line, problem));
    }
    Ok(names.is_empty() || names.iter().rev().take(2).any(|name| names::is_optimum(name)))
}
