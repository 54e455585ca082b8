//! An experiment's folder.
//!
//! Runs go to the journal as they finish. `runs.csv` and `incumbents.csv` are collected from it, and
//! reports read only those and the manifest, so a folder can be published without its journal.

mod index;
mod journal;
mod manifest;
mod merge;
mod read;
mod record;
mod write;

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub(crate) use index::{Index, Task};
pub(crate) use journal::Journal;
pub(crate) use manifest::{BoardSet, Budget, Configuration, Manifest};
pub(crate) use record::{Incumbent, Record, Row};
pub(crate) use write::{KnownBoard, spreadsheet_safe};

use super::{Launch, Shard};
use crate::formats::OutputFile;

const MANIFEST: &str = "manifest.json";
const BOARDS: &str = "boards.csv";
const RUNS: &str = "runs.csv";
const INCUMBENTS: &str = "incumbents.csv";
pub(crate) const ANSWERS: &str = "answers.txt";

/// Holds the size that the journal had when the CSV files were last made from it.
const COLLECTED: &str = "collected";

#[derive(Debug, thiserror::Error)]
pub(crate) enum StoreError {
    /// The user named the wrong folder, or its files are not as they were written.
    #[error("{0}")]
    Unusable(String),
    #[error("{0}")]
    Failed(String),
}

impl StoreError {
    fn reading<E: ToString>(path: &Path) -> impl Fn(E) -> StoreError {
        move |cause| StoreError::Unusable(format!("cannot read {}: {}", path.display(), cause.to_string()))
    }

    pub fn writing(path: &Path) -> impl Fn(io::Error) -> StoreError {
        move |cause| StoreError::Failed(format!("cannot write {}: {cause}", path.display()))
    }
}

/// The errors of an [`OutputFile`] name it already.
impl From<io::Error> for StoreError {
    fn from(cause: io::Error) -> StoreError {
        StoreError::Failed(cause.to_string())
    }
}

impl From<csv::Error> for StoreError {
    fn from(cause: csv::Error) -> StoreError {
        StoreError::Failed(cause.to_string())
    }
}

/// Replaces a file, whole or not at all.
pub(crate) fn write_file(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut file = OutputFile::create(path, &[])?;
    file.write_all(content)?;
    file.commit()
}

/// Whether a file is among those that a run or a report writes in `folder`.
pub(crate) fn is_output(file: &Path, folder: &Path) -> bool {
    const OTHERS: [&str; 9] = [
        "journal",
        "slurm",
        "plots",
        "tables",
        "tradeoff.csv",
        "summary.md",
        "report.html",
        "finals.json",
        ANSWERS,
    ];
    let mut outputs = [MANIFEST, BOARDS, RUNS, INCUMBENTS].into_iter().chain(OTHERS);
    let is_at =
        |file: &Path, name| fs::canonicalize(folder.join(name)).is_ok_and(|own| file.starts_with(own));
    fs::canonicalize(file).is_ok_and(|file| outputs.any(|name| is_at(&file, name)))
}

/// A folder that this process may add runs to. The system frees its locks however the process ends.
pub(crate) struct Folder {
    path: PathBuf,
    _locks: [File; 2],
}

impl Folder {
    /// Makes the folder if need be. Different shards may hold it at once; other runs may not.
    pub fn claim(path: &Path, shard: Shard) -> Result<Folder, StoreError> {
        let (journal, shown) = (path.join("journal"), path.display());
        if let Some(name) =
            [MANIFEST, BOARDS, RUNS].into_iter().find(|name| path.join(name).exists() && !journal.exists())
        {
            let problem =
                format!("{shown} holds a {name} but no journal to go on from; choose another --out");
            return Err(StoreError::Unusable(problem));
        }
        let unusable = |cause| StoreError::Unusable(format!("cannot write to {shown}: {cause}"));
        fs::create_dir_all(&journal).map_err(unusable)?;
        let lock = |name: &str, shared: bool| {
            let file = lock_file(&journal.join(name)).map_err(unusable)?;
            match if shared { file.try_lock_shared() } else { file.try_lock() } {
                Err(TryLockError::WouldBlock) => Err(StoreError::Unusable(format!(
                    "another run is using {shown}; wait for it, or choose another --out"
                ))),
                // Some cluster file systems have no locks. Work may then be repeated, but none is harmed.
                Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
            }
        };
        let own = format!("shard-{}-of-{}.lock", shard.number, shard.count);
        Ok(Folder {
            path: path.to_owned(),
            _locks: [lock("run.lock", shard != Shard::WHOLE)?, lock(&own, false)?],
        })
    }

    /// Makes this the plan that the folder reports on, and finds what the journal holds of it.
    pub fn adopt<'m>(
        &self,
        manifest: &'m Manifest,
        boards: impl Iterator<Item = KnownBoard>,
    ) -> Result<Index<'m>, StoreError> {
        let journal = self.path.join("journal");
        let turn = wait_for_turn(&journal);
        if self.path.join(MANIFEST).exists() {
            read::manifest(&self.path)?;
        }
        write_file(&journal.join(COLLECTED), b"")?;
        write::boards(&self.path, manifest, boards)?;
        write::manifest(&self.path, manifest)?;
        drop(turn);
        Index::read(&journal, manifest)
    }

    pub fn start_journal(&self, index: &Index, launch: Launch) -> Result<Journal, StoreError> {
        Journal::create(&self.path.join("journal"), index.manifest, &index.reruns, launch)
    }
}

fn lock_file(path: &Path) -> io::Result<File> {
    File::options().read(true).append(true).create(true).open(path)
}

/// Keeps other processes from the manifest and the CSV files, where the folder allows a lock.
fn wait_for_turn(journal: &Path) -> Option<File> {
    lock_file(&journal.join("files.lock")).ok().filter(|file| file.lock().is_ok())
}

/// A folder whose CSV files are up to date, and stay as they are while this lives.
pub(crate) struct Results {
    pub path: PathBuf,
    pub manifest: Manifest,
    _turn: Option<File>,
}

impl Results {
    /// The files that hold the results themselves.
    pub fn files(&self) -> Vec<PathBuf> {
        [MANIFEST, BOARDS, RUNS, INCUMBENTS]
            .iter()
            .filter_map(|name| read::locate(&self.path, name))
            .collect()
    }

    pub fn open(path: &Path) -> Result<Results, StoreError> {
        let journal = path.join("journal");
        let turn = wait_for_turn(&journal);
        let mut manifest = read::manifest(path)?;
        if journal.is_dir() {
            let sizes =
                journal::files(&journal)?.into_iter().filter_map(|file| Some(fs::metadata(file).ok()?.len()));
            let size = sizes.sum::<u64>().to_string();
            let current =
                fs::read_to_string(journal.join(COLLECTED)).is_ok_and(|collected| collected == size);
            if !current || [RUNS, INCUMBENTS].iter().any(|name| read::locate(path, name).is_none()) {
                let index = Index::read(&journal, &manifest)?;
                write::runs(path, &index)?;
                (manifest.launches, manifest.earlier_runs) = (index.launches(), index.earlier_runs);
                write::manifest(path, &manifest)?;
                write_file(&journal.join(COLLECTED), size.as_bytes())?;
            }
        }
        Ok(Results { path: path.to_owned(), manifest, _turn: turn })
    }
}
