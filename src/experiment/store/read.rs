//! Reads the manifest and the CSV files, plain or gzipped.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use csv::{ErrorKind, StringRecord};
use flate2::read::MultiGzDecoder;
use serde::Deserialize;

use super::manifest::FORMAT;
use super::{
    BOARDS, INCUMBENTS, Incumbent, KnownBoard, MANIFEST, Manifest, RUNS, Results, Row, StoreError, Task,
    spreadsheet_safe,
};
use crate::experiment::MAX_RUNS;
use crate::formats::read_verbatim;

pub(super) fn manifest(folder: &Path) -> Result<Manifest, StoreError> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let path = folder.join(MANIFEST);
    if !path.is_file() {
        let problem =
            format!("{} has no {MANIFEST}; name a folder that `slidelab run` wrote", folder.display());
        return Err(StoreError::Unusable(problem));
    }
    let text = read_verbatim(&path).map_err(|error| StoreError::Unusable(error.to_string()))?;
    let Version { format } = serde_json::from_str(&text).map_err(StoreError::reading(&path))?;
    if format > FORMAT {
        return Err(StoreError::reading(&path)(format!(
            "it is in format {format}, which needs a newer slidelab"
        )));
    }
    let manifest: Manifest = serde_json::from_str(&text).map_err(StoreError::reading(&path))?;
    let sound = manifest.configurations.iter().all(|c| c.set < manifest.sets.len() && c.repeats > 0)
        && manifest.sets.iter().all(|set| set.count as usize <= MAX_RUNS)
        && manifest.configurations.iter().all(|c| manifest.runs_of(c) <= MAX_RUNS);
    if sound {
        Ok(manifest)
    } else {
        Err(StoreError::reading(&path)("its sets and configurations do not agree"))
    }
}

/// The file of this name, or else its gzipped copy.
pub(super) fn locate(folder: &Path, name: &str) -> Option<PathBuf> {
    [name.to_owned(), format!("{name}.gz")]
        .into_iter()
        .map(|name| folder.join(name))
        .find(|path| path.is_file())
}

/// A CSV file being read row by row.
pub(super) struct Rows {
    path: PathBuf,
    reader: csv::Reader<Box<dyn Read>>,
    pub columns: StringRecord,
    pub current: StringRecord,
}

impl Rows {
    pub fn open(folder: &Path, name: &str) -> Result<Rows, StoreError> {
        let path = locate(folder, name).unwrap_or_else(|| folder.join(name));
        let file = File::open(&path).map_err(StoreError::reading(&path))?;
        let zipped = path.extension().is_some_and(|extension| extension == "gz");
        let source: Box<dyn Read> = if zipped { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
        let mut reader = csv::Reader::from_reader(source);
        let columns = reader.headers().map_err(StoreError::reading(&path))?.clone();
        Ok(Rows { path, reader, columns, current: StringRecord::new() })
    }

    pub fn advance(&mut self) -> Result<bool, StoreError> {
        self.reader.read_record(&mut self.current).map_err(|error| self.unreadable(&error))
    }

    fn complaint(&self, problem: &str) -> StoreError {
        let line = self.current.position().map_or(1, csv::Position::line);
        let remedy = match self.path.with_file_name("journal").is_dir() && !self.path.ends_with(BOARDS) {
            true => "delete it, and it is made again from the journal",
            false => "restore the original",
        };
        let file = self.path.display();
        StoreError::Unusable(format!(
            "{file}, line {line}: {problem}, so the file is not as slidelab wrote it; {remedy}"
        ))
    }

    fn unreadable(&self, error: &csv::Error) -> StoreError {
        match error.kind() {
            ErrorKind::UnequalLengths { len, expected_len, .. } => {
                self.complaint(&format!("there are {len} cells for {expected_len} columns"))
            }
            ErrorKind::Deserialize { err, .. } => {
                match err.field().and_then(|field| self.columns.get(field as usize)) {
                    Some(column) => self.complaint(&format!("`{column}` has a wrong value")),
                    None => self.complaint(&err.to_string()),
                }
            }
            _ => StoreError::reading(&self.path)(error),
        }
    }

    pub fn column(&self, name: &str) -> Result<usize, StoreError> {
        let place = self.columns.iter().position(|column| column == name);
        place.ok_or_else(|| self.complaint(&format!("there is no column `{name}`")))
    }

    fn parsed<'r, T: Deserialize<'r>>(&'r self) -> Result<T, StoreError> {
        self.current.deserialize(Some(&self.columns)).map_err(|error| self.unreadable(&error))
    }

    /// Visits each row of `runs.csv` or `incumbents.csv` with the run that it belongs to. The rows of
    /// a run must stand together.
    pub fn each_task(
        mut self,
        manifest: &Manifest,
        mut visit: impl FnMut(Task, &Rows) -> Result<(), StoreError>,
    ) -> Result<(), StoreError> {
        let (id, board, repeat) =
            (self.column("configuration")?, self.column("board")?, self.column("repeat")?);
        let places = manifest.places();
        let mut seen: Vec<_> =
            manifest.configurations.iter().map(|c| vec![false; manifest.runs_of(c)]).collect();
        let mut previous = None;
        while self.advance()? {
            let task = places.get(&self.current[id]).and_then(|&place| {
                let configuration = &manifest.configurations[place];
                let number = |column: usize, most: u32| {
                    self.current[column].parse().ok().filter(|n| (1..=most).contains(n))
                };
                let board = number(board, manifest.sets[configuration.set].count)?;
                Some(Task {
                    configuration: place as u32,
                    board,
                    repeat: number(repeat, configuration.repeats)?,
                })
            });
            let task = task.ok_or_else(|| self.complaint(&format!("{MANIFEST} has no such run")))?;
            let repeats = manifest.configurations[task.configuration as usize].repeats;
            let number = (task.board - 1) * repeats + task.repeat - 1;
            let is_new = !std::mem::replace(&mut seen[task.configuration as usize][number as usize], true);
            if previous.replace(task) != Some(task) && !is_new {
                return Err(self.complaint("this run has come before"));
            }
            visit(task, &self)?;
        }
        Ok(())
    }
}

impl Results {
    /// Passes on each run with the place of its configuration, and its error, which is mostly empty.
    pub fn each_run(&self, mut take: impl FnMut(usize, Row, &str)) -> Result<(), StoreError> {
        let rows = Rows::open(&self.path, RUNS)?;
        let error = rows.column("error")?;
        let mut previous = None;
        rows.each_task(&self.manifest, |task, rows| {
            let row: Row = rows.parsed()?;
            if previous.replace(task) == Some(task) {
                return Err(rows.complaint("this run has come before"));
            }
            if !row.is_sound() {
                return Err(rows.complaint("no run can have these values"));
            }
            take(task.configuration as usize, row, &rows.current[error]);
            Ok(())
        })
    }

    pub fn each_incumbent(&self, mut take: impl FnMut(Task, Incumbent)) -> Result<(), StoreError> {
        #[derive(Deserialize)]
        struct Columns {
            seconds: f64,
            expanded: u64,
            cost: Option<u32>,
            lower_bound: u32,
        }
        Rows::open(&self.path, INCUMBENTS)?.each_task(&self.manifest, |task, rows| {
            let Columns { seconds, expanded, cost, lower_bound } = rows.parsed()?;
            take(task, (seconds, expanded, cost, lower_bound));
            Ok(())
        })
    }

    pub fn each_board(&self, mut take: impl FnMut(KnownBoard)) -> Result<(), StoreError> {
        #[derive(Deserialize)]
        struct Columns<'r> {
            set: &'r str,
            board: u32,
            start: String,
            optimum: Option<u64>,
        }
        let (sets, mut rows) = (&self.manifest.sets, Rows::open(&self.path, BOARDS)?);
        while rows.advance()? {
            let Columns { set: name, board, start, optimum } = rows.parsed()?;
            let set = sets
                .iter()
                .position(|set| spreadsheet_safe(&set.name) == name && (1..=set.count).contains(&board));
            let set = set.ok_or_else(|| rows.complaint(&format!("{MANIFEST} has no such board")))?;
            take(KnownBoard { set, board, start, optimum });
        }
        Ok(())
    }
}
