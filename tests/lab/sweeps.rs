//! Nothing finished is lost or repeated, however a sweep is stopped or split.

use std::fs;
use std::process::{Child, Stdio};
use std::time::Duration;

use crate::{Desk, assert_has};

const SMALL: &str = r#"
boards = { size = "3x3", count = 12, seed = 3 }
limits = { nodes = 300 }
[[sweep]]
strategy = ["astar", "wastar"]
w = [1.5, 3]
"#;

const LONG: &str = r#"
boards = { size = "4x4", count = 400, seed = 3, walk = 200 }
limits = { nodes = 1500 }
sweep = [{ strategy = ["astar", "bae", "arastar", "wastar"], w = 2 }]
"#;

const RUN: &str = "run sweep.toml --no-report";

impl Desk {
    fn journal(&self) -> Vec<Vec<u8>> {
        let entries = fs::read_dir(self.path("out/sweep/journal")).into_iter().flatten();
        let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        files.retain(|file| file.extension().is_some_and(|extension| extension == "log"));
        files.sort();
        files.iter().map(|file| fs::read(file).unwrap()).collect()
    }

    /// Whole lines, less each file's header.
    fn records(&self) -> usize {
        self.journal()
            .iter()
            .map(|file| file.iter().filter(|&&byte| byte == b'\n').count().saturating_sub(1))
            .sum()
    }

    /// Starts the sweep, and returns once it has stored this many more runs.
    fn start(&self, options: &str, runs: usize) -> Child {
        let wanted = self.records() + runs;
        let mut child = self.command(&format!("{RUN}{options}")).stderr(Stdio::null()).spawn().unwrap();
        while self.records() < wanted && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(1));
        }
        child
    }

    #[cfg(unix)]
    pub fn signal(&self, child: &Child, name: &str) {
        let kill = format!("kill -s {name} {}", child.id());
        assert!(self.program("sh").args(["-c", &kill]).status().unwrap().success());
    }

    #[track_caller]
    fn assert_same_as_unbroken(&self) {
        self.expect(0, &format!("{RUN} --out unbroken"));
        for file in ["runs.csv", "incumbents.csv"] {
            let [ours, unbroken] =
                ["out/sweep", "unbroken"].map(|folder| self.rows_without_times(&format!("{folder}/{file}")));
            assert!(!ours.is_empty() && ours == unbroken, "{file} differs");
        }
    }
}

#[test]
fn a_sweep_killed_twenty_times_ends_with_the_rows_of_an_unbroken_one() {
    let desk = Desk::with(LONG);
    for kill in 0..20 {
        let mut child = desk.start(if kill % 3 == 0 { " --jobs 2" } else { "" }, kill * 37 % 29);
        std::thread::sleep(Duration::from_micros(kill as u64 * 7919 % 3000));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    assert!(desk.records() > 0);
    desk.expect(0, RUN);
    assert_eq!(desk.records(), 1600, "some run was made twice");
    desk.assert_same_as_unbroken();
    for folder in ["out/sweep", "out/sweep/journal"] {
        for entry in fs::read_dir(desk.path(folder)).unwrap().map(Result::unwrap) {
            assert!(!entry.file_name().to_string_lossy().starts_with('.'), "{entry:?} was left behind");
        }
    }
}

#[test]
fn a_run_that_never_ends_does_not_hold_up_the_others() {
    let desk = Desk::with(
        r#"boards = { size = "5x5", count = 1 }
        sweep = [{ strategy = "idastar", repeats = 2 }, { strategy = "astar", limits.nodes = 10, repeats = 40 }]"#,
    );
    // The third launch passes both runs of IDA*. A busy machine may need more, if one is killed too soon.
    for _ in (0..30).take_while(|_| desk.records() < 40) {
        let mut child = desk.start("", 0);
        std::thread::sleep(Duration::from_millis(500));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    assert_eq!(desk.records(), 40);
}

#[test]
fn every_run_has_one_row_wherever_a_limit_falls_in_the_building_of_its_own_tables() {
    let desk = Desk::with(
        r#"boards = { puzzle = "hanoi", size = 10, count = 2 }
        [[sweep]]
        strategy = ["bae", "reverse-astar"]
        limits.time = { from = 0.00001, to = 0.03, factor = 2.1 }
        [[sweep]]
        strategy = "bae"
        limits.memory = ["1K", "20K", "400K"]"#,
    );
    desk.expect(0, &format!("{RUN} --jobs 2"));
    let rows = desk.rows("out/sweep/runs.csv");
    assert_eq!(rows.len(), 2 * (2 * 11 + 3));
    assert!(rows.iter().all(|row| ["solved", "time-limit", "memory-limit"].contains(&&*row["status"])));
    // The tables alone exceed these.
    for row in rows.iter().filter(|row| row["time_limit"] == "0.00001" || row["memory_limit"] == "1024") {
        assert!(row["status"].ends_with("-limit") && row["expanded"] == "0", "{row:?}");
    }
}

#[test]
fn a_bound_that_rises_with_every_expansion_leaves_few_incumbents() {
    let desk = Desk::with(
        "boards = { puzzle = 'grid', size = 200, walls = 35, count = 6 }\nsweep = [{ strategy = ['astar', 'bae'] }]",
    );
    desk.expect(0, RUN);
    let incumbents = desk.rows("out/sweep/incumbents.csv");
    for run in desk.rows("out/sweep/runs.csv") {
        let is_own =
            |step: &&crate::Row| ["configuration", "board"].iter().all(|key| step[*key] == run[*key]);
        let own: Vec<_> = incumbents.iter().filter(is_own).collect();
        let bounds = own.iter().map(|step| step["lower_bound"].parse::<f64>().unwrap());
        let (first, optimum) = (bounds.fold(f64::MAX, f64::min), run["cost"].parse::<f64>().unwrap());
        let solutions = own.chunk_by(|a, b| a["cost"] == b["cost"]).count();
        assert!(own.len() as f64 <= 100.0 * (1.0 - first / optimum) + solutions as f64 + 3.0, "{own:?}");
        assert_eq!([&own[own.len() - 1]["cost"], &own[own.len() - 1]["lower_bound"]], [&run["cost"]; 2]);
    }
}

#[cfg(unix)]
#[test]
fn a_second_run_is_kept_out_and_an_interrupted_run_leaves_no_row() {
    // IDA* does not end on this board, and the other runs end at once.
    let desk = Desk::with(
        r#"boards = { size = "5x5", count = 1 }
        sweep = [{ strategy = "idastar" }, { strategy = "astar", limits.nodes = 10, repeats = 50 }]"#,
    );
    let mut child = desk.start("", 1);
    let refusals =
        [RUN, &format!("{RUN} --shard 1/2")].map(|command| desk.command(command).output().unwrap());
    desk.signal(&child, "TERM");
    assert_eq!(child.wait().unwrap().code(), Some(130));
    for refusal in refusals {
        assert_has(&String::from_utf8_lossy(&refusal.stderr), "another run is using");
    }
    let rows = desk.rows("out/sweep/runs.csv");
    assert!(!rows.is_empty() && rows.iter().all(|row| row["status"] == "node-limit"));
}

#[cfg(unix)]
#[test]
fn a_signal_that_was_ignored_at_the_start_stays_ignored() {
    for signal in ["HUP", "INT", "TERM"] {
        let desk = Desk::with(&LONG.replace("count = 400", "count = 40"));
        let script = format!("trap '' {signal}; exec \"$0\" {RUN}");
        let mut shell = desk.program("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_slidelab")]).stderr(Stdio::null());
        let mut child = shell.spawn().unwrap();
        while child.try_wait().unwrap().is_none() {
            // By its first record, the sweep has set its handlers.
            if desk.records() > 0 {
                desk.signal(&child, signal);
            }
        }
        assert_eq!((child.wait().unwrap().code(), desk.records()), (Some(0), 160), "{signal}");
    }
}

#[cfg(unix)]
#[test]
fn a_signal_ends_the_writing_of_a_report() {
    let desk = Desk::with(SMALL);
    // The report waits at this pipe, after its first plot, until someone opens it.
    fs::create_dir_all(desk.path("out/sweep")).unwrap();
    assert!(desk.program("mkfifo").arg("out/sweep/tradeoff.csv").status().unwrap().success());
    let mut child = desk.command("run sweep.toml").stderr(Stdio::null()).spawn().unwrap();
    while !desk.path("out/sweep/tradeoff.svg").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    desk.signal(&child, "TERM");
    let _pipe = fs::File::options().read(true).write(true).open(desk.path("out/sweep/tradeoff.csv")).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(!desk.path("out/sweep/report.html").exists());
    assert_eq!(desk.rows("out/sweep/runs.csv").len(), 36);
}

#[cfg(unix)]
#[test]
fn a_full_disk_stops_the_sweep_and_loses_nothing() {
    let desk = Desk::with(&SMALL.replace("count = 12", "count = 60"));
    let script = format!("trap '' XFSZ; ulimit -f 40; exec \"$0\" {RUN}");
    let output = desk.program("sh").args(["-c", &script, env!("CARGO_BIN_EXE_slidelab")]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_has(&String::from_utf8_lossy(&output.stderr), "the same command goes on");
    let kept = desk.records();
    assert!((1..180).contains(&kept));
    assert_has(&String::from_utf8_lossy(&output.stderr), &format!("; {kept} of 180 runs made"));
    assert_has(&desk.expect(0, RUN), &format!("; {} to make", 180 - kept));
    desk.assert_same_as_unbroken();
}

#[test]
fn torn_and_damaged_records_are_made_again() {
    let desk = Desk::with(SMALL);
    desk.expect(0, RUN);
    let journal =
        String::from_utf8(desk.journal().remove(0)).unwrap().replacen("\"expanded\":", "\"expanded\":9", 1);
    desk.write("out/sweep/journal/000001.log", &journal[..journal.len() - 9]);
    // Or the two runs would be taken from there.
    fs::remove_file(desk.path("out/sweep/runs.csv")).unwrap();
    assert_has(&desk.expect(0, RUN), "; 2 to make");
    desk.assert_same_as_unbroken();
}

#[test]
fn only_what_is_new_or_asked_for_is_run() {
    let desk = Desk::with(SMALL);
    let timed = |strategy: &str| {
        desk.rows("out/sweep/runs.csv")
            .into_iter()
            .filter(|row| row["strategy"].starts_with(strategy))
            .collect::<Vec<_>>()
    };
    assert_has(&desk.expect(0, RUN), "; 36 to make");
    let (baseline, weighted) = (timed("astar"), timed("wastar"));
    assert_has(&desk.expect(0, RUN), "; 0 to make");

    desk.write("sweep.toml", SMALL.replace("[1.5, 3]", "[3.0, 2, 1.50]"));
    assert_has(&desk.expect(0, RUN), "; 12 to make");
    desk.write("sweep.toml", SMALL);
    assert_has(&desk.expect(0, &format!("{RUN} --rerun wastar")), "; 24 to make");
    assert_eq!(timed("astar"), baseline);
    assert!(timed("wastar").len() == 24 && timed("wastar") != weighted);

    for (old, new) in [("nodes = 300", "nodes = 301"), ("seed = 3", "seed = 4")] {
        desk.write("sweep.toml", SMALL.replace(old, new));
        assert_has(&desk.expect(0, RUN), "; 36 to make");
    }
    desk.write("sweep.toml", SMALL);
    assert_has(&desk.expect(0, RUN), "; 0 to make");
    assert_eq!(timed("astar"), baseline);
}

#[test]
fn shards_share_a_folder_or_merge_and_the_report_lists_what_is_missing() {
    let desk = Desk::with(SMALL);
    let shard =
        |number| desk.command(&format!("{RUN} --shard {number}/3")).stderr(Stdio::null()).spawn().unwrap();
    for mut child in [1, 3].map(shard) {
        assert!(child.wait().unwrap().success());
    }
    let printed = desk.expect(0, "report out/sweep");
    assert_has(&printed, "12 of 36 runs are missing, in shards 2/3");
    assert_has(&printed, "boards 2, 5, 8, 11, for every configuration");

    desk.expect(0, &format!("{RUN} --shard 2/3 --out elsewhere"));
    assert!(!desk.expect(0, "report out/sweep elsewhere").contains("missing"));
    desk.expect(0, RUN);
    desk.assert_same_as_unbroken();
    let [mut merged, mut whole] =
        ["out/merged/runs.csv", "unbroken/runs.csv"].map(|file| desk.rows_without_times(file));
    merged.sort();
    whole.sort();
    assert_eq!(merged, whole);
}

#[test]
fn each_limit_has_its_own_status() {
    let desk = Desk::with(
        r#"boards = { size = "5x5", count = 1 }
        [[sweep]]
        strategy = "idastar"
        limits.time = "1ms"
        [[sweep]]
        strategy = "astar"
        limits.memory = "1M"
        [[sweep]]
        strategy = "bae"
        limits.nodes = 77"#,
    );
    assert_has(&desk.expect(0, "run sweep.toml"), "No board was solved");
    let rows = desk.rows("out/sweep/runs.csv");
    assert_eq!(
        rows.iter().map(|row| &row["status"]).collect::<Vec<_>>(),
        ["time-limit", "memory-limit", "node-limit"]
    );
    assert!(rows.iter().all(|row| row["length"].is_empty()));
    assert_eq!(rows[2]["expanded"], "77");
    desk.expect(4, "pick out/sweep");
}

#[cfg(target_os = "linux")]
#[test]
fn jobs_times_the_memory_limit_must_fit_the_machine() {
    let desk = Desk::with(SMALL);
    assert_has(&desk.expect(2, &format!("{RUN} --jobs 60000 --memory-limit 1G")), "lower --jobs");
    assert!(!desk.path("out").exists());
}

#[test]
fn the_tables_for_a_goal_that_one_instance_has_count_against_its_run() {
    let desk = Desk::with(
        "boards = { puzzle = 'hanoi', file = 'towers.csv' }\nsweep = [{ strategy = 'astar', limits.memory = ['50K', '50M'] }]",
    );
    // A table for 8 disks has 4^8 bytes. The first two towers share theirs.
    desk.write(
        "towers.csv",
        "start,goal\n10000000,00000000\n20000000,00000000\n01111111,11111111\n02222222,22222222\n",
    );
    desk.expect(0, RUN);
    let rows = desk.rows("out/sweep/runs.csv");
    assert!(rows[2..4].iter().all(|row| row["status"] == "memory-limit" && row["expanded"] == "0"));
    let tables: Vec<_> =
        rows[4..].iter().map(|row| (&*row["table_bytes"], row["own_table_seconds"].is_empty())).collect();
    assert_eq!(tables, [("65536", true), ("65536", true), ("0", false), ("0", false)]);
    assert!(rows[4..].iter().all(|row| row["length"] == "1"));
}
