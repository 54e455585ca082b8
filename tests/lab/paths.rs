//! `paths = true`, and `replay` of a folder.

use std::fs;

use crate::{Desk, assert_has};

const WITHOUT: &str = "boards = { puzzle = 'pancake', size = 6, count = 4 }
[[sweep]]
strategy = ['astar', 'wastar(w=5)']
[[sweep]]
strategy = 'bfs'
limits.nodes = 1
";

fn with_paths() -> String {
    format!("paths = true\n{WITHOUT}")
}

/// Flips each stack by its moves, and holds them against `runs.csv`. The runs of `bfs` have none.
#[track_caller]
fn assert_paths_sort(desk: &Desk, folder: &str) {
    let [boards, runs, paths] =
        ["boards", "runs", "paths"].map(|name| desk.rows(&format!("{folder}/{name}.csv")));
    assert_eq!((runs.len(), paths.len()), (12, 8));
    for path in paths {
        let start = &boards[path["board"].parse::<usize>().unwrap() - 1]["start"];
        let mut stack: Vec<&str> = start.split(' ').collect();
        path["moves"].split(' ').for_each(|count| stack[..count.parse().unwrap()].reverse());
        assert!(stack.is_sorted(), "{path:?}");
        let is_own = |run: &&crate::Row| ["configuration", "board"].iter().all(|&key| run[key] == path[key]);
        assert_eq!(runs.iter().find(is_own).unwrap()["length"], path["moves"].split(' ').count().to_string());
    }
}

#[test]
fn turning_paths_on_makes_the_solved_runs_again_and_turning_them_off_loses_none() {
    let desk = Desk::with(WITHOUT);
    desk.expect(0, "run sweep.toml --no-report");
    assert!(!desk.path("out/sweep/paths.csv").exists());
    assert_has(&desk.expect(2, "replay out/sweep"), "put `paths = true`");

    desk.write("sweep.toml", with_paths());
    assert_has(&desk.expect(0, "run sweep.toml --no-report --shard 1/2"), "for `paths = true`: 4 runs");
    assert_has(&desk.expect(0, "run sweep.toml --no-report"), "; 4 to make");
    assert_paths_sort(&desk, "out/sweep");

    for config in [WITHOUT.to_owned(), with_paths()] {
        desk.write("sweep.toml", config);
        assert_has(&desk.expect(0, "run sweep.toml --no-report"), "; 0 to make");
        assert_paths_sort(&desk, "out/sweep");
    }
}

#[test]
fn either_copy_of_a_path_is_enough() {
    let desk = Desk::with(&with_paths());
    desk.expect(0, "run sweep.toml --no-report");
    let whole = desk.read("out/sweep/paths.csv");
    fs::remove_file(desk.path("out/sweep/paths.csv")).unwrap();
    desk.expect(0, "replay out/sweep");
    assert_eq!(desk.read("out/sweep/paths.csv"), whole);

    fs::remove_dir_all(desk.path("out/sweep/journal")).unwrap();
    assert_has(&desk.expect(0, "run sweep.toml --no-report"), "; 0 to make");
    assert_eq!(desk.read("out/sweep/paths.csv"), whole);

    fs::remove_dir_all(desk.path("out/sweep/journal")).unwrap();
    desk.write("out/sweep/paths.csv", &whole[..whole.len() - 20]);
    assert_has(&desk.expect(0, "run sweep.toml --no-report"), "; 1 to make");
    assert_paths_sort(&desk, "out/sweep");
}

#[test]
fn a_merge_has_the_paths_of_its_runs_and_loses_no_earlier_ones() {
    let desk = Desk::with(&with_paths());
    desk.expect(0, "run sweep.toml --no-report --shard 1/2 --out odd");
    desk.expect(0, "run sweep.toml --no-report --shard 2/2 --out even");
    desk.expect(0, "report odd even --out both");
    assert_paths_sort(&desk, "both");

    desk.write("sweep.toml", WITHOUT);
    desk.expect(0, "run sweep.toml --no-report --out plain");
    desk.expect(0, "report plain plain --out both");
    assert!(!desk.path("both/paths.csv").exists());
    assert_paths_sort(&desk, "both/earlier-1");
}

#[test]
fn replay_checks_the_run_that_is_asked_for() {
    let desk = Desk::with(&with_paths());
    desk.expect(0, "run sweep.toml --no-report");
    let path = &desk.rows("out/sweep/paths.csv")[6];
    let printed = desk.expect(0, "replay out/sweep --strategy wastar --row 3");
    assert!(printed.starts_with("wastar(w=5) / gap on stack 3 of"), "{printed}");
    assert_has(&printed, &format!("Moves:  {}\n  Solved after {} moves", path["moves"], path["length"]));
    assert_has(&desk.expect(0, "replay out/sweep"), "8 runs match");
    assert_has(&desk.expect(2, "replay out/sweep --strategy bfs"), "found no solution");
    assert_has(&desk.expect(2, "replay out/sweep --strategy astra"), "did you mean `astar`");
    desk.expect(0, "replay out/sweep -o run.svg");
    assert_has(&desk.read("run.svg"), "flip");

    let whole = desk.read("out/sweep/paths.csv");
    for column in ["moves", "move_numbers"] {
        let cell = &path[column];
        desk.write("out/sweep/paths.csv", whole.replace(&format!(",{cell},"), &format!(",2 {cell},")));
        assert_has(&desk.expect(2, "replay out/sweep --strategy wastar --row 3"), "its path is wrong");
    }
}

#[test]
fn replay_knows_the_rules_of_every_set() {
    let desk = Desk::with("");
    desk.write("pairs.txt", "1 2/b 3\nb 2/1 3\n2 3/1 b\n2 b/1 3\n");
    desk.write("three-pegs.txt", "[[3, 2, 1], [], []]\n");
    desk.write("row.txt", "1 0 2 3/\n");
    for boards in [
        "size = '2x3'\ngoal = 'snail'\ncost = 'inverse'\ncount = 2",
        "size = '2x3'\npuzzle = 'torus'\ncount = 2",
        "file = 'pairs.txt'\npairs = true\nblank = 'b'",
        "file = 'row.txt'",
        "size = '2x2'\nwalk = 0\ncount = 1",
        "puzzle = 'hanoi'\ngoal = '012'\ncount = 2",
        "puzzle = 'hanoi'\npegs = 3\nsize = 3\ncount = 2",
        "puzzle = 'hanoi'\nfile = 'three-pegs.txt'",
        "puzzle = 'pancake'\ngoal = '2 0 3 1'\ncount = 2",
        "size = '3x1'\nwalk = 1\ncount = 1",
        "puzzle = 'grid'\nsize = 8\ndiagonal = 1.5\ncount = 2",
    ] {
        desk.write("sweep.toml", format!("paths = true\n[boards]\n{boards}\n[[sweep]]\nstrategy = 'astar'"));
        desk.expect(0, "run sweep.toml --no-report");
        for run in desk.rows("out/sweep/runs.csv") {
            let printed = desk.expect(0, &format!("replay out/sweep --row {}", run["board"]));
            assert_has(&printed, &format!("Solved after {} move", run["length"]));
        }
    }
}

#[test]
fn instances_with_goals_of_their_own_are_stored_and_recalled_with_them() {
    // One flip of the top two, or one move of the smallest disk, and then one more.
    for (puzzle, instances) in [
        ("pancake", "start,goal\n2 0 1 3,0 2 1 3\n3 0 1 2,2 1 3 0\n1 2 3 0,2 1 3 0\n"),
        ("hanoi", "start,goal\n012,312\n000,120\n321,021\n"),
    ] {
        let config = |file| {
            format!(
                "paths = true\nboards = {{ puzzle = '{puzzle}', file = '{file}' }}\nsweep = [{{ strategy = 'bae' }}]"
            )
        };
        let desk = Desk::with(&config("own.csv"));
        desk.write("own.csv", instances);
        desk.expect(0, "run sweep.toml --no-report");
        assert_has(&desk.expect(0, "run sweep.toml --no-report"), "3 runs of 1 configuration; 0 to make");
        for (row, moves) in [(1, 1), (2, 2), (3, 1)] {
            let printed = desk.expect(0, &format!("replay out/sweep --row {row}"));
            assert_has(&printed, &format!("Solved after {moves} move"));
        }
        // The folder's own list of them is the same set, and another goal makes another.
        fs::copy(desk.path("out/sweep/boards.csv"), desk.path("stored.csv")).unwrap();
        desk.write("sweep.toml", config("stored.csv"));
        assert_has(&desk.expect(0, "run sweep.toml --no-report"), "; 0 to make");
        desk.write("stored.csv", instances.replace(",0 2 1 3", ",1 0 2 3").replace(",312", ",112"));
        assert_has(&desk.expect(0, "run sweep.toml --no-report"), "; 3 to make");
    }
}
