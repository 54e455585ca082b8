//! A folder for files that are not meant to stay.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use tempfile::TempDir;

use super::{StoreError, files};

const PREFIX: &str = ".slidelab-";
const RANDOM_LETTERS: usize = 6;
const LOCK: &str = "draft.lock";

/// It is removed when it is dropped. If its process is killed, the system frees its lock, and the next one removes it.
pub(crate) struct Draft {
    // Closed before the folder goes, as some systems remove no open file.
    _lock: File,
    folder: TempDir,
}

impl Draft {
    /// In the system's folder for temporary files.
    pub fn temporary() -> Result<Draft, StoreError> {
        let folder = std::env::temp_dir();
        Draft::remove_abandoned(&folder);
        Draft::within(&folder)
    }

    pub(super) fn within(parent: &Path) -> Result<Draft, StoreError> {
        loop {
            let mut builder = tempfile::Builder::new();
            let folder = builder.prefix(PREFIX).rand_bytes(RANDOM_LETTERS).tempdir_in(parent);
            let folder = folder.map_err(StoreError::writing(parent))?;
            let path = folder.path().join(LOCK);
            // Until it is locked, another process may take it for abandoned.
            match files::lock_file(&path) {
                // Where there are no locks, nothing is removed either.
                Ok(lock) if lock.lock().is_err() || path.exists() => {
                    return Ok(Draft { _lock: lock, folder });
                }
                Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                    return Err(StoreError::writing(parent)(cause));
                }
                _ => {}
            }
        }
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Removes the drafts in `parent` that no living process holds.
    pub(super) fn remove_abandoned(parent: &Path) {
        for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
            let name = entry.file_name();
            let letters = name.to_str().and_then(|name| name.strip_prefix(PREFIX));
            if letters.is_some_and(|letters| letters.len() == RANDOM_LETTERS)
                && entry.file_type().is_ok_and(|kind| kind.is_dir())
                && is_draft(&entry.path())
                && let Ok(lock) = files::lock_file(&entry.path().join(LOCK))
                && lock.try_lock().is_ok()
            {
                // What cannot be removed does no harm.
                let _ = fs::remove_dir_all(entry.path());
            }
        }
    }
}

/// One without a lock was killed at its very start, or is a release's. A user's folder could have such a name too.
fn is_draft(folder: &Path) -> bool {
    let is_ours = |entry: fs::DirEntry| {
        let name = entry.file_name();
        files::PUBLISHED.iter().any(|own| name == *own) || name.to_string_lossy().starts_with(PREFIX)
    };
    folder.join(LOCK).exists() || fs::read_dir(folder).is_ok_and(|entries| entries.flatten().all(is_ours))
}

#[test]
fn only_drafts_that_nobody_holds_are_removed() {
    let parent = tempfile::tempdir().unwrap();
    let held = Draft::within(parent.path()).unwrap();
    let files = [".slidelab-killed/draft.lock", ".slidelab-older1/boards.csv", ".slidelab-backup/thesis.tex"];
    let files = files.map(|file| parent.path().join(file));
    for file in &files {
        fs::create_dir(file.parent().unwrap()).unwrap();
        fs::write(file, "").unwrap();
    }
    Draft::remove_abandoned(parent.path());
    assert!(held.path().exists());
    assert_eq!(files.map(|file| file.parent().unwrap().exists()), [false, false, true]);
}
