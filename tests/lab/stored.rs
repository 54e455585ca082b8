//! What users stored with a released version still opens, whole, and is not run again.
//!
//! A run is known by all its parameters, defaults included. So this fails if a released strategy gains a parameter
//! and nothing maps the old identities to the new.

use std::fs;
use std::path::Path;

use crate::{Desk, assert_has};

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy_folder(&from, &to) } else { _ = fs::copy(from, to).unwrap() }
    }
}

#[test]
fn a_folder_of_format_1_opens_and_goes_on() {
    let desk = Desk::with("");
    copy_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/lab/stored/format-1"), &desk.path(""));
    let files = ["results/runs.csv", "results/incumbents.csv", "results/boards.csv"];
    let stored = files.map(|file| desk.rows(file));
    desk.expect(0, "pick results");

    // One more run makes it write the rows again, from the old journal.
    desk.write("sweep.toml", desk.read("sweep.toml") + "\n[[sweep]]\nstrategy = 'wastar(w=7)'\n");
    assert_has(&desk.expect(0, "run sweep.toml --out results --no-report"), "43 configurations; 1 to make");
    for (file, stored) in files.into_iter().zip(stored) {
        let rows = desk.rows(file);
        for old in stored {
            let is_kept = rows.iter().any(|row| old.iter().all(|(column, value)| row[column] == *value));
            assert!(is_kept, "{file} has lost {old:?}");
        }
    }
}
