//! Which experiment's report a folder holds, and whether another may take its place.

use std::fs;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use super::files::{self, JOURNAL};
use super::{Results, StoreError, plans, unlisted};
use crate::formats::Ledger;

/// The source of a report that lies with its own runs.
const HERE: &str = "here";

pub(super) fn is_same_folder(a: &Path, b: &Path) -> bool {
    same_file::is_same_file(a, b).unwrap_or(false)
}

/// The files of the report that a folder holds, of whichever experiment and release.
pub(super) fn ledger(folder: &Path) -> Result<Ledger, StoreError> {
    let mut ledger =
        Ledger::open(folder, "report").map_err(|cause| StoreError::Unusable(cause.to_string()))?;
    if !ledger.exists() {
        unlisted::files(folder)?.iter().for_each(|name| ledger.adopt(name));
    }
    Ok(ledger)
}

/// The same, if the report is of one of `sources` or there is none.
pub(super) fn ledger_of(folder: &Path, sources: &[&Results]) -> Result<Ledger, StoreError> {
    let ledger = ledger(folder)?;
    let is_source = |source: &&Results| match ledger.exists() {
        true => source.marks(folder).iter().any(|mark| ledger.sources.contains(mark)),
        false => is_same_folder(&source.path, folder) || unlisted::is_of(folder, &source.manifest),
    };
    if sources.iter().any(is_source) || ledger.files().next().is_none() {
        return Ok(ledger);
    }
    Err(StoreError::Unusable(format!(
        "{} holds the report of another experiment; choose another --out, or remove that report",
        folder.display()
    )))
}

/// Makes it the report of the runs in its own folder.
pub(super) fn hand_over(ledger: &mut Ledger) -> Result<(), StoreError> {
    ledger.sources = vec![HERE.into()];
    if ledger.exists() || ledger.files().next().is_some() {
        ledger.save()?;
    }
    Ok(())
}

impl Results {
    /// What a report in `out` knows these results by: their place, which stays as they grow, and their manifest, which
    /// stays as they move. Both are hashed, as the folder may be published.
    fn marks(&self, out: &Path) -> [String; 2] {
        let hashed = |bytes: &[u8]| format!("{:016x}", xxh3_64(bytes));
        let place = match is_same_folder(&self.path, out) {
            true => HERE.into(),
            false => hashed(fs::canonicalize(&self.path).unwrap_or_default().as_os_str().as_encoded_bytes()),
        };
        [place, hashed(&serde_json::to_vec(&self.manifest).unwrap_or_default())]
    }

    /// Whether `folder` is the one that these runs lie in.
    pub fn lie_in(&self, folder: &Path) -> bool {
        is_same_folder(&self.path, folder)
    }

    /// The list through which a report on these results is written to `out`, unless that belongs to another experiment.
    pub fn report_ledger(&self, out: &Path) -> Result<Ledger, StoreError> {
        if !self.lie_in(out) && (plans::latest(out)?.manifest.is_some() || has_journal(out)?) {
            return Err(holds_runs(out));
        }
        let mut ledger = ledger_of(out, &[self])?;
        ledger.sources = self.marks(out).into();
        Ok(ledger)
    }
}

/// A paper's folder may have a `journal` too.
fn has_journal(folder: &Path) -> Result<bool, StoreError> {
    let journal = folder.join(JOURNAL);
    Ok(files::ending_in(&journal, ".log")?.iter().any(|log| files::number(log).is_some()))
}

pub(super) fn holds_runs(folder: &Path) -> StoreError {
    StoreError::Unusable(format!("{} holds runs of its own; choose another --out", folder.display()))
}
