//! A seeded property test. It writes instances of every domain in the known layouts, saves them as editors, Windows and
//! spreadsheets do, and accepts only the right reading or a refusal that names the cause.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use slidelab::catalog::{Instance, LabDomain};
use slidelab::domains::{hanoi::Hanoi, pancake::Pancakes, tiles::Puzzle};
use slidelab::formats::read_text;

use super::files::options;
use super::*;

/// Each domain with the size of its instances. On a grid, an instance's own line has its goal.
const DOMAINS: [(&str, &str); 7] = [
    ("slide", "size=3x3"),
    ("slide", "size=2x4"),
    ("torus", "size=3x3"),
    ("pancake", "size=7"),
    ("hanoi", "size=7"),
    ("hanoi", "size=5,pegs=3"),
    ("grid", "size=12"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Layout {
    Lines,
    Counted,
    Labelled,
    Table(char),
    JsonLines,
    JsonList,
    JsonColumns,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Saved {
    Plain,
    Windows,
    Utf16,
    OldMac,
    /// With quotes, a padding column, an empty row and a line for the separator, if it is a table.
    Spreadsheet,
}

/// Names and their values.
type Row = [(&'static str, String)];

/// A file, as the choices that make it.
#[derive(Clone, Debug)]
struct File {
    domain: (&'static str, &'static str),
    seed: u64,
    count: usize,
    layout: Layout,
    saved: Saved,
    /// What a start and a goal are called. With no word for the goal, the file has none.
    labels: (&'static str, Option<&'static str>),
    has_ids: bool,
    has_title: bool,
    /// The start in which a sign is mistyped.
    slip: Option<usize>,
}

fn files() -> impl Strategy<Value = File> {
    let plain = [Layout::Lines, Layout::Counted, Layout::Labelled];
    let json = [Layout::JsonLines, Layout::JsonList, Layout::JsonColumns];
    let layout = select([plain, [',', ';', '\t'].map(Layout::Table), json].concat());
    let saved = select(&[Saved::Plain, Saved::Windows, Saved::Utf16, Saved::OldMac, Saved::Spreadsheet][..]);
    let starts = select(&["start", "Initial state", "board", "source", "startState"][..]);
    let goals = proptest::option::of(select(&["goal", "Goal state", "end", "TARGET", "destination"][..]));
    let slip = proptest::option::weighted(0.15, 0..5_usize);
    (select(&DOMAINS[..]), 0..1000_u64, 1..6_usize, layout, saved, (starts, goals), any::<[bool; 2]>(), slip)
        .prop_map(move |(domain, seed, count, layout, saved, (start, goal), [has_ids, has_title], slip)| {
            let takes_goals = domain.0 != "grid" && !plain[..2].contains(&layout);
            let (labels, slip) = ((start, goal.filter(|_| takes_goals)), slip.map(|place| place % count));
            File { domain, seed, count, layout, saved, labels, has_ids, has_title, slip }
        })
}

fn goal_of(instance: &Instance) -> Option<String> {
    fn of<P: LabDomain>(instance: &Instance) -> Option<String> {
        instance.of::<P>().map(|(puzzle, _)| puzzle.show(puzzle.goal()))
    }
    of::<Puzzle>(instance).or_else(|| of::<Pancakes>(instance)).or_else(|| of::<Hanoi>(instance))
}

impl File {
    /// Each start with its goal. Those of the file's own choosing are other starts.
    fn tasks(&self) -> Vec<(String, Option<String>)> {
        let mut made = options(self.domain.0, self.domain.1).generate(self.seed).unwrap();
        let mut task = || {
            let (start, other) = (made.next().unwrap(), made.next().unwrap());
            (
                start.to_string(),
                if self.labels.1.is_some() { Some(other.to_string()) } else { goal_of(&start) },
            )
        };
        (0..self.count).map(|_| task()).collect()
    }

    /// For each task, its id, its start and its goal, as far as the file has them, each with its name.
    fn rows(&self) -> Vec<Vec<(&'static str, String)>> {
        let row = |(place, (mut start, goal)): (usize, (String, Option<String>))| {
            if self.slip == Some(place) {
                let last = start.rfind(|sign: char| sign.is_ascii_digit()).unwrap();
                start.insert(last, '?');
            }
            let id = self.has_ids.then(|| ("id", (place + 11).to_string()));
            [id, Some((self.labels.0, start)), self.labels.1.zip(goal)].into_iter().flatten().collect()
        };
        self.tasks().into_iter().enumerate().map(row).collect()
    }

    fn text(&self) -> String {
        let rows = self.rows();
        let each = |write: &dyn Fn(&Row) -> String| rows.iter().map(|row| write(row)).collect::<Vec<_>>();
        let lines =
            || each(&|row| row.iter().map(|(_, text)| &**text).collect::<Vec<_>>().join(" ") + "\n").concat();
        let objects = each(&|row| {
            let members: Vec<_> = row.iter().map(|(name, text)| format!("\"{name}\": \"{text}\"")).collect();
            format!("{{{}}}", members.join(", "))
        });
        let title = if self.has_title { "Made for the paper\n" } else { "" };
        match self.layout {
            Layout::Lines => title.to_owned() + &lines(),
            Layout::Counted => format!("{title}{}\n{}", self.count, lines()),
            Layout::Labelled => {
                let labelled = |row: &Row| {
                    row.iter()
                        .filter(|(name, _)| *name != "id")
                        .map(|(name, text)| format!("{name}: {text}\n"))
                        .collect()
                };
                title.to_owned() + &each(&labelled).join("\n")
            }
            Layout::Table(delimiter) => {
                let is_sheet = self.saved == Saved::Spreadsheet;
                let line = |cells: Vec<&str>| {
                    let mut cells: Vec<_> = cells
                        .iter()
                        .map(|it| if is_sheet { format!("\"{it}\"") } else { it.to_string() })
                        .collect();
                    cells.extend(is_sheet.then(String::new));
                    cells.join(&delimiter.to_string()) + "\n"
                };
                let above = if is_sheet {
                    format!("sep={delimiter}\n{title}{delimiter}{delimiter}\n")
                } else {
                    title.into()
                };
                let header = line(rows[0].iter().map(|&(name, _)| name).collect());
                above + &header + &each(&|row| line(row.iter().map(|(_, text)| &**text).collect())).concat()
            }
            Layout::JsonLines => objects.join("\n"),
            Layout::JsonList => format!("[\n{}\n]", objects.join(",\n")),
            Layout::JsonColumns => {
                let column = |at: usize| {
                    let cells: Vec<_> = rows
                        .iter()
                        .enumerate()
                        .map(|(index, row)| format!("\"{index}\": \"{}\"", row[at].1))
                        .collect();
                    format!("\"{}\": {{{}}}", rows[0][at].0, cells.join(", "))
                };
                format!("{{{}}}", (0..rows[0].len()).map(column).collect::<Vec<_>>().join(", "))
            }
        }
    }

    fn bytes(&self) -> Vec<u8> {
        let windows = format!("\u{FEFF}{}", self.text().replace('\n', "\r\n"));
        match self.saved {
            Saved::Plain => self.text().into_bytes(),
            Saved::Windows | Saved::Spreadsheet => windows.into_bytes(),
            Saved::Utf16 => windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Saved::OldMac => self.text().replace('\n', "\r").into_bytes(),
        }
    }

    /// Says whether the file was read.
    fn check(&self, folder: &Folder) -> Result<bool, TestCaseError> {
        fs::write(folder.path("file"), self.bytes()).unwrap();
        let text = read_text(&folder.path("file")).unwrap();
        match options(self.domain.0, "").read(&text, "file") {
            Ok(read) => {
                let tasks: Vec<_> = read.instances.iter().map(|it| (it.to_string(), goal_of(it))).collect();
                prop_assert!(self.slip.is_none() && tasks == self.tasks(), "{text}\n{tasks:?}");
                Ok(true)
            }
            Err(error) => {
                // A bare id may pass for part of a state, and two bare states for a start and a goal.
                let is_bare = matches!(self.layout, Layout::Lines | Layout::Counted);
                let is_open = is_bare && (self.has_ids || error.problem().contains("--no-pairs"));
                prop_assert!(self.slip.is_some() || (is_open && self.count < 3), "{text}\n{error}");
                Ok(false)
            }
        }
    }
}

#[test]
fn a_file_of_any_domain_is_read_rightly_or_refused() {
    const CASES: u32 = 3000;
    let config =
        Config { cases: CASES, rng_seed: RngSeed::Fixed(23), failure_persistence: None, ..Config::default() };
    let (folder, read) = (Folder::new(), std::cell::Cell::new(0));
    let check = |file: File| file.check(&folder).map(|is_read| read.set(read.get() + u32::from(is_read)));
    TestRunner::new(config).run(&files(), check).unwrap_or_else(|failure| panic!("{failure}"));
    assert!(read.get() > CASES * 4 / 5, "{read:?}");
}
