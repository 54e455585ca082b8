//! A run without a memory limit has its share of the machine, and is made again when that was too little and is now more.

use std::fs;

use crate::{Desk, Row, assert_has};

/// Breadth-first search holds most of the 8-puzzle's states, which is over a megabyte. Greedy search holds few.
const CONFIG: &str =
    "boards = { size = '3x3', count = 3, seed = 1 }\nsweep = [{ strategy = ['bfs', 'greedy'] }]";

impl Desk {
    /// Runs the sweep with so many megabytes, as Slurm would say.
    fn run_within(&self, megabytes: u32, options: &str) -> (String, Vec<Row>) {
        let mut command = self.command(&format!("run sweep.toml --no-report{options}"));
        let output = command.env("SLURM_MEM_PER_NODE", megabytes.to_string()).output().unwrap();
        assert!(output.status.success());
        (String::from_utf8(output.stderr).unwrap(), self.rows("out/sweep/runs.csv"))
    }
}

#[test]
fn runs_that_the_machine_stopped_are_made_again_with_more_room_and_only_then() {
    let desk = Desk::with(CONFIG);
    let (_, small) = desk.run_within(2, " --jobs 2");
    for row in &small[..3] {
        assert_eq!(["status", "implied_limit"].map(|key| &*row[key]), ["memory-limit", "786432"]);
    }
    assert!(small[3..].iter().all(|row| row["status"] == "solved" && row["implied_limit"].is_empty()));
    assert_has(&desk.read("out/sweep/manifest.json"), "\"bytes\": 786432");
    assert_has(&desk.run_within(1, "").0, "; 0 to make");

    // The limit is known from either copy of a run.
    fs::remove_dir_all(desk.path("out/sweep/journal")).unwrap();
    assert_has(&desk.run_within(1, "").0, "; 0 to make");

    let (printed, large) = desk.run_within(200, "");
    assert_has(&printed, "made again with more: 3 runs");
    assert!(large.iter().all(|row| row["status"] == "solved" && row["implied_limit"].is_empty()));
    assert_eq!(large[3]["seconds"], small[3]["seconds"]);
    assert!(!desk.read("out/sweep/manifest.json").contains("limits_met"));
}

#[test]
fn a_limit_of_the_config_is_final() {
    let desk = Desk::with(CONFIG);
    assert_eq!(desk.run_within(2, " --memory-limit 500K").1[0]["status"], "memory-limit");
    assert_has(&desk.run_within(200, " --memory-limit 500K").0, "; 0 to make");
}
