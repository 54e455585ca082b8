//! The winner's answers in the folder of a contest.

use std::fs;
use std::path::Path;

use super::pick::{Purpose, Ranking};
use super::study::Study;
use crate::experiment::{ANSWERS, StoreError, back_up};
use crate::formats::Ledger;

/// What a report does about the file.
pub(super) enum Answers<'s> {
    /// The finals have just been run.
    New(&'s str),
    /// The stored finals still have the winner.
    Standing,
    /// There is no winner, or none that has been through the finals.
    None,
}

impl Answers<'_> {
    pub fn of(study: &Study) -> Answers<'_> {
        let first = study.sets.first().filter(|_| study.manifest.presentation.contest);
        let finals =
            first.and_then(|set| Ranking::new(set, Purpose::default()).current(study.finals.as_ref()));
        match finals.and_then(|finals| finals.winner()) {
            Some(winner) if winner.answers.is_empty() => Answers::Standing,
            Some(winner) => Answers::New(&winner.answers),
            None => Answers::None,
        }
    }

    /// Keeps a copy of the earlier answers if these would lose any of them, and returns what to tell the user.
    pub fn spare_the_earlier(&self, ledger: &Ledger, out: &Path) -> Result<Option<String>, StoreError> {
        let path = out.join(ledger.free_name(ANSWERS));
        let earlier = fs::read_to_string(&path).unwrap_or_default();
        match self {
            Answers::Standing => Ok(None),
            Answers::New(answers) if are_as_good(answers, &earlier) => Ok(None),
            _ => back_up(&path),
        }
    }
}

/// Whether `answers` has each board of `earlier` in the same row, with no more moves.
fn are_as_good(answers: &str, earlier: &str) -> bool {
    let mut rows = answers.lines();
    earlier.lines().all(|old| {
        rows.next()
            .is_some_and(|new| new.len() <= old.len() && new.split(' ').nth(1) == old.split(' ').nth(1))
    })
}
