//! The runs of another build stand if this one gives the same counts, and are made again if it does not.

use std::fs;

use crate::{Desk, Row, assert_has};

const CONFIG: &str = "
boards = { size = '3x3', count = 4, seed = 3 }
sweep = [{ strategy = ['astar', 'greedy'] }]
slurm.shards = 2
";
const RUN: &str = "run sweep.toml --no-report";

impl Desk {
    /// Leaves the rows that another build would have, and gives them.
    fn by_another_build(&self, edit: impl Fn(&mut Row)) -> Vec<Row> {
        self.expect(0, RUN);
        let mut rows = self.rows("out/sweep/runs.csv");
        let mut sheet = csv::Writer::from_path(self.path("out/sweep/runs.csv")).unwrap();
        sheet.write_record(rows[0].keys()).unwrap();
        for row in &mut rows {
            row.insert("build".into(), "0.0.9+other".into());
            edit(row);
            sheet.write_record(row.values()).unwrap();
        }
        fs::remove_dir_all(self.path("out/sweep/journal")).unwrap();
        rows
    }

    /// Whether each row is still the other build's.
    fn kept(&self) -> Vec<bool> {
        self.rows("out/sweep/runs.csv").iter().map(|row| row["build"] == "0.0.9+other").collect()
    }
}

/// A build whose greedy search differed on one board alone.
fn with_other_counts(row: &mut Row) {
    if (&*row["strategy"], &*row["board"]) == ("greedy", "3") {
        row.insert("expanded".into(), "987654".into());
    }
}

const ONLY_A_STAR: [bool; 8] = [true, true, true, true, false, false, false, false];

#[test]
fn an_upgrade_alone_makes_nothing_again_and_is_tried_once() {
    let desk = Desk::with(CONFIG);
    desk.by_another_build(|_| {});
    assert_has(&desk.expect(0, "run sweep.toml --dry-run"), "They are not tried yet");
    let printed = desk.expect(0, RUN);
    assert_has(&printed, "; 0 to make");
    assert_has(&printed, "Another build (0.0.9+other) made 8 runs");
    assert!(!desk.expect(0, RUN).contains("Trying"));
    assert_eq!(desk.kept(), [true; 8]);
}

#[test]
fn other_counts_make_their_configuration_again_and_the_journal_keeps_the_old_runs() {
    let desk = Desk::with(CONFIG);
    desk.by_another_build(with_other_counts);
    let printed = desk.expect(0, RUN);
    assert_has(&printed, "the code has changed. Made again: greedy / manhattan.");
    assert_has(&printed, "The journal keeps 4 runs");
    assert_eq!(desk.kept(), ONLY_A_STAR);
    assert_has(&desk.read("out/sweep/journal/000001.log"), "987654");

    // The revision is found again from the ids alone.
    for lost in ["manifest.json", "journal/000001.plan.json", "journal/000002.plan.json"] {
        fs::remove_file(desk.path("out/sweep").join(lost)).unwrap();
    }
    assert_has(&desk.expect(0, RUN), "; 0 to make");
    assert_eq!(desk.kept(), ONLY_A_STAR);
}

#[test]
fn one_shard_is_enough_to_take_the_old_runs_out_of_a_report() {
    let desk = Desk::with(CONFIG);
    desk.by_another_build(with_other_counts);
    // Board 3 is the other shard's.
    desk.expect(0, &format!("{RUN} --shard 2/2"));
    assert_has(&desk.expect(0, "report out/sweep"), "2 of 8 runs are missing");
    assert!(!desk.expect(0, &format!("{RUN} --shard 1/2")).contains("Trying"));
    desk.expect(0, "report out/sweep");
    assert_eq!(desk.kept(), ONLY_A_STAR);
}

#[test]
fn under_slurm_the_first_job_holds_the_trial() {
    let desk = Desk::submitting(CONFIG);
    desk.by_another_build(with_other_counts);
    let printed = desk.submit(0).0;
    assert!(!printed.contains("Trying") && printed.contains("(2 shards)"), "{printed}");
    assert_eq!(desk.run_jobs(2).matches("Trying").count(), 1);
    assert_eq!(desk.kept(), ONLY_A_STAR);
    assert!(!desk.submit(0).0.contains("Submitted"));
}
