//! `--total-time`. How well it keeps the clock is a matter for measurement, so the budgets here are ample or hopeless.

use super::*;

fn numbers(answers: &[Value], field: &str) -> Vec<f64> {
    answers.iter().map(|answer| answer[field].as_f64().unwrap()).collect()
}

fn generated(folder: &Folder, options: &[&str]) {
    folder.run(0, &[&["generate", "--seed", "3", "-o", "in.txt"], options].concat());
}

#[test]
fn an_ample_budget_gives_the_optima_in_every_domain() {
    for (puzzle, size) in
        [("slide", "3x3"), ("torus", "2x3"), ("pancake", "8"), ("hanoi", "5"), ("grid", "16")]
    {
        let folder = Folder::new();
        generated(&folder, &["--count", "12", "--puzzle", puzzle, "--size", size]);
        let blind =
            folder.solve(0, &["in.txt", "--puzzle", puzzle, "--strategy", "astar", "--heuristic", "zero"]);
        let shared = folder.solve(0, &["in.txt", "--puzzle", puzzle, "--total-time", "1h"]);
        assert_eq!(numbers(&shared, "cost"), numbers(&blind, "cost"), "{puzzle}");
        for answer in &shared {
            assert_eq!((&answer["optimal"], &answer["stop_reason"]), (&true.into(), &"finished".into()));
            let incumbents = answer["incumbents"].as_array().unwrap();
            assert_eq!(incumbents.last().unwrap()["cost"], answer["cost"]);
            assert!(
                numbers(incumbents, "lower_bound").is_sorted() && numbers(incumbents, "seconds").is_sorted()
            );
        }
    }
}

#[test]
fn every_board_has_an_answer_even_if_the_strategy_finds_none() {
    let folder = Folder::new();
    generated(&folder, &["--count", "6", "--size", "6x6"]);
    let constructed = numbers(&folder.solve(0, &["in.txt", "--strategy", "reduce"]), "cost");
    for budget in ["1ms", "300ms"] {
        let answers = folder
            .solve(0, &["in.txt", "--strategy", "astar", "--heuristic", "manhattan", "--total-time", budget]);
        assert_eq!(numbers(&answers, "cost"), constructed);
        assert!(
            answers.iter().all(|answer| answer["stop_reason"] == "time-limit" && answer["optimal"] == false)
        );
    }
}

#[test]
fn the_limits_for_each_board_still_hold() {
    let folder = Folder::new();
    generated(&folder, &["--count", "4", "--size", "5x5"]);
    let constructed = numbers(&folder.solve(0, &["in.txt", "--strategy", "reduce"]), "cost");
    let beams = ["in.txt", "--heuristic", "manhattan", "--strategy", "cabs", "--node-limit", "200000"];
    let alone = numbers(&folder.solve(0, &beams), "cost");
    let answers = folder.solve(0, &[&beams[..], &["--total-time", "1h"]].concat());
    assert!(answers.iter().all(|answer| answer["stop_reason"] == "node-limit"));
    let better: Vec<f64> = alone.iter().zip(&constructed).map(|(a, b)| a.min(*b)).collect();
    assert!(better != alone && better != constructed);
    assert_eq!(numbers(&answers, "cost"), better);

    let answers = folder
        .solve(0, &["in.txt", "--heuristic", "manhattan", "--time-limit", "20ms", "--total-time", "1h"]);
    assert!(answers.iter().all(|answer| answer["stop_reason"] == "time-limit"));
}

#[test]
fn a_contest_answers_every_solvable_board() {
    let folder = Folder::new();
    folder.write("in.txt", "123456789A0BDEFC\n123456789ABCDFE0\n123456789ABCDE0F\n");
    let printed = folder
        .run(3, &["contest", "in.txt", "--total-time", "1h"])
        .notes("Solved 2 of 3 boards, 2 proven optimal");
    assert!(printed.out.starts_with("Total moves: 3\n"));
    assert!(folder.read("answers.txt").starts_with("0001 123456789A0BDEFC BC"));
    folder.run(2, &["solve", "in.txt", "--total-time", "1s", "--trace", "traces"]).notes("--total-time");
}

#[test]
fn tables_that_shorten_no_answer_get_little_of_the_budget() {
    let folder = Folder::new();
    generated(&folder, &["--count", "4", "--size", "5x5"]);
    // Eight threads are priced at a sixth of a second for the 6-6-6-6 tables.
    let printed = folder.run(0, &["solve", "in.txt", "--total-time", "1s", "--threads", "8"]);
    assert!(!printed.notes.contains("Building"), "{}", printed.notes);
}

#[test]
fn no_search_is_set_up_once_the_time_is_spent() {
    let folder = Folder::new();
    generated(&folder, &["--count", "300", "--puzzle", "grid", "--size", "256"]);
    let answers = folder.solve(4, &["in.txt", "--puzzle", "grid", "--total-time", "1ms"]);
    assert_eq!(numbers(&answers, "peak_bytes"), [0.0; 300]);
    assert!(answers.iter().all(|answer| answer["status"] == "time-limit"));
}

#[test]
fn a_strategy_that_cannot_change_tables_does_without_those_that_there_is_no_time_for() {
    let folder = Folder::new();
    generated(&folder, &["--count", "20", "--size", "4x4"]);
    let options = ["solve", "in.txt", "--strategy", "greedy", "--threads", "1", "--total-time"];
    assert!(!folder.run(0, &[&options[..], &["500ms"]].concat()).notes.contains("Building"));
    folder.run(0, &[&options[..], &["1h"]].concat()).notes("Building");
}
