//! Configs as people write and save them.

use crate::{Desk, assert_has};

const CONFIG: &str = r#"[boards]
size = "3x3"
count = 5

[limits]
time = "2s"

[[sweep]]
strategy = "wastar"
heuristic = ["manhattan", "linear-conflict"]
w = [
    1.5,
    2,
]
"#;

#[test]
fn a_mistake_is_refused_with_its_line_before_anything_runs() {
    let desk = Desk::with("");
    for (old, new, line, hint) in [
        ("count", "cuont", 3, "did you mean `count`?"),
        ("\"3x3\"", "\"3y3\"", 2, "not a size"),
        ("count", "\"co\\nunt\"", 3, "`co\\nunt`"),
        ("[limits]", "[limit]", 5, "did you mean `limits`?"),
        ("\"2s\"", "\"2 weeks\"", 6, "not a time"),
        ("\"2s\"", "2s", 6, "quote"),
        ("strategy", "stratgy", 9, "did you mean `strategy`?"),
        ("\"wastar\"", "\"wastra\"", 9, "did you mean `wastar`?"),
        ("heuristic", "heuristics", 10, "did you mean `heuristic`?"),
        ("\"manhattan\"", "\"manhatan\"", 10, "did you mean `manhattan`?"),
        ("w = [", "time = [", 11, "write `limits.time`"),
        ("w = [", "partition = [", 11, "the heuristic `pdb` has one"),
        ("    2,", "    0.5,", 13, "0.5"),
        ("count = 5", "count = 5\n[[plot]]\nseries = [\"wastr\"]", 5, "did you mean `wastar`?"),
    ] {
        desk.write("sweep.toml", CONFIG.replacen(old, new, 1));
        let printed = desk.expect(2, "run sweep.toml");
        assert_has(&printed, &format!("sweep.toml, line {line}: "));
        assert_has(&printed, hint);
    }
    assert!(!desk.path("out").exists());
}

#[test]
fn a_grid_that_is_too_large_is_refused() {
    let desk = Desk::with(&format!("repeats = 1000000\n{}", CONFIG.replace("count = 5", "count = 6")));
    assert_has(&desk.expect(2, "run sweep.toml"), "this makes 24000000 runs, and the most is 20000000");
    let axis: Vec<usize> = (1..=3000).collect();
    desk.write("sweep.toml", CONFIG.replace("time = \"2s\"", &format!("time = {axis:?}\nnodes = {axis:?}")));
    assert_has(&desk.expect(2, "run sweep.toml"), "more than 10000 configurations");
}

#[test]
fn the_plan_is_the_same_however_the_config_was_saved() {
    let desk = Desk::with(CONFIG);
    let plan = desk.expect(0, "run sweep.toml --dry-run --jobs 2");
    assert_has(&plan, "20 runs of 4 configurations");
    assert_has(&plan, "At worst 20 s with 2 jobs");

    let windows = format!("\u{feff}{}", CONFIG.trim_end().replace('\n', " \r\n"));
    let wide = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin = [b"# caf\xe9\r", CONFIG.replace('\n', "\r").as_bytes()].concat();
    for bytes in [windows.into_bytes(), wide, latin, CONFIG.replace("\"3x3\"", "“3x3”").into_bytes()] {
        desk.write("sweep.toml", bytes);
        assert_eq!(desk.expect(0, "run sweep.toml --dry-run --jobs 2"), plan);
    }
    assert!(!desk.path("out").exists());
}

#[test]
fn shipped_experiments_and_the_starter_run_by_name() {
    let desk = Desk::with("");
    for name in [
        "contest",
        "families",
        "bidirectional",
        "anytime",
        "real-time",
        "growth",
        "domains",
        "large",
        "torus",
    ] {
        assert_has(&desk.expect(0, &format!("run {name} --dry-run --memory-limit 1G")), "At worst");
    }
    assert_has(&desk.expect(2, "run contset"), "did you mean `contest`?");
    desk.expect(0, "init");
    desk.expect(0, "run experiment.toml --count 1 --no-report");
    assert_eq!(desk.rows("out/experiment/runs.csv").len(), 13);
    assert_has(&desk.expect(2, "init"), "exists already");

    // What the starter leaves commented out must work too.
    let starter = desk.read("experiment.toml");
    let (_, extras) = starter.split_once("# [[plot]]").unwrap();
    let extras = extras.replace("\n# For", "\n#For").replace("\n# ", "\n");
    desk.write("sweep.toml", format!("{starter}\n[[plot]]{extras}"));
    desk.expect(0, "run sweep.toml --dry-run");
}

/// Korf's boards 12 and 79, with the optima that he published.
const KORF: &str =
    "12 14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15 45\n79 0 1 9 7 11 13 5 3 14 12 4 2 8 6 10 15 42\n";

#[test]
fn the_bidirectional_experiment_takes_korfs_boards() {
    let desk = Desk::with("");
    desk.write("korf.txt", KORF);
    desk.expect(0, "run bidirectional --boards korf.txt --node-limit 100000 --memory-limit 1G --no-report");
    let rows = desk.rows("out/bidirectional-korf/runs.csv");
    let lengths =
        rows.iter().filter(|row| row["strategy"].starts_with("bae") && row["heuristic"] == "manhattan");
    assert_eq!(lengths.map(|row| &row["length"]).collect::<Vec<_>>(), ["45", "42"]);
    assert_has(&desk.expect(2, "run contest --boards korf.txt"), "with --goal");
}

#[test]
fn a_file_with_two_readings_names_the_keys_that_settle_it() {
    let desk = Desk::with("");
    desk.write("two.txt", "102/345/678\n012/345/678");
    let config = |key: &str| format!("[boards]\nfile = \"two.txt\"\n{key}\n[[sweep]]\nstrategy = \"bfs\"");
    desk.write("two.toml", config(""));
    assert_has(
        &desk.expect(2, "run two.toml --dry-run"),
        "`pairs = true` for starts and goals, or `pairs = false`",
    );
    desk.write("two.toml", config("pairs = true"));
    assert_has(&desk.expect(0, "run two.toml --dry-run"), "1 run ");
    desk.write("two.toml", config("pairs = false"));
    assert_has(&desk.expect(0, "run two.toml --dry-run"), "2 runs ");
}

#[test]
fn goals_costs_and_files_are_taken_from_the_config() {
    let desk = Desk::with(
        r#"[boards]
        file = "boards.txt"
        goal = "blank-first"
        cost = ["unit", "heavy"]
        [[sweep]]
        strategy = ["astar", "idastar"]"#,
    );
    // Tiles 5, 2 and 1 are each one step from home.
    desk.write("boards.txt", "1 2 5/3 4 0\n");
    desk.expect(0, "run sweep.toml --no-report");
    let rows = desk.rows("out/sweep/runs.csv");
    assert_eq!(rows.iter().map(|row| &row["cost"]).collect::<Vec<_>>(), ["3", "3", "8", "8"]);
}

#[test]
fn torus_and_coloured_boards_can_be_swept() {
    let desk = Desk::with(
        r#"[[boards]]
        puzzle = "torus"
        file = "torus.txt"
        [[boards]]
        file = "coloured.txt"
        goal = "RB/B."
        [[boards]]
        puzzle = "torus"
        size = "2x3"
        count = 10
        [[sweep]]
        strategy = ["bfs", "idastar", "bae"]"#,
    );
    // One shift of the top row, and one slide.
    desk.write("torus.txt", "3 1 2/4 5 6/7 8 9\n");
    desk.write("coloured.txt", "R./BB\n");
    assert_has(&desk.expect(0, "run sweep.toml --no-report"), "36 runs");
    let rows = desk.rows("out/sweep/runs.csv");
    assert!(rows.iter().all(|row| row["optimal"] == "true"));
    assert!(rows[..6].iter().all(|row| row["length"] == "1"));
    // Optimal strategies that disagreed would make this fail.
    assert_has(&desk.expect(0, "pick out/sweep"), "solve boards.txt --puzzle torus");
}

#[test]
fn curly_quotes_are_kept_where_they_are_meant_and_a_backslash_is_explained() {
    let desk =
        Desk::with("title = \"A “quoted” study\"\nboards.file = 'Bob’s.txt'\nsweep = [{ strategy = 'bfs' }]");
    desk.write("Bob’s.txt", "1 2/0 3");
    desk.expect(0, "run sweep.toml");
    assert_has(&desk.read("out/sweep/summary.md"), "A “quoted” study");

    desk.write("sweep.toml", "boards.file = \"data\\new.txt\"\nsweep = [{ strategy = 'bfs' }]");
    assert_has(&desk.expect(2, "run sweep.toml"), "a backslash is an escape");
}

#[test]
fn a_files_optima_hold_only_for_its_own_goal() {
    let desk = Desk::with("boards.file = 'boards.csv'\nsweep = [{ strategy = 'bfs' }]");
    desk.write("boards.csv", "board,goal,optimum\n1 2 3/4 0 6/7 5 8,blank-last,2");
    for (options, optimum) in [("", "2"), (" --goal blank-first", "")] {
        desk.expect(0, &format!("run sweep.toml --no-report{options}"));
        assert_eq!(desk.rows("out/sweep/boards.csv")[0]["optimum"], optimum);
    }
}

#[test]
fn a_set_that_two_sections_give_is_named_and_keeps_the_optima_of_both() {
    let desk =
        Desk::with("boards = [{ file = 'p.txt' }, { file = 'q.csv' }]\nsweep = [{ strategy = 'greedy' }]");
    desk.write("p.txt", "8 6 7/2 5 4/3 0 1");
    desk.write("q.csv", "board,length\n8 6 7/2 5 4/3 0 1,31");
    assert_has(&desk.expect(0, "run sweep.toml --no-report"), "the set `q` is the same as `p`");
    assert_eq!(desk.rows("out/sweep/boards.csv")[0]["optimum"], "31");
}

#[test]
fn the_boards_of_a_folder_are_read_back_with_their_goal() {
    let desk = Desk::with(
        "boards = { size = '2x3', count = 3, goal = 'blank-first' }\nsweep = [{ strategy = 'astar' }]",
    );
    desk.expect(0, "run sweep.toml --no-report");
    desk.expect(0, "run sweep.toml --no-report --goal blank-last --out usual");
    assert!(desk.rows("out/sweep/boards.csv").iter().all(|board| board["goal"] == "0 1 2/3 4 5"));
    assert!(!desk.rows("usual/boards.csv")[0].contains_key("goal"));

    desk.write("again.toml", "boards.file = 'out/sweep/boards.csv'\nsweep = [{ strategy = 'astar' }]");
    desk.expect(0, "run again.toml --no-report");
    let costs = |file| desk.rows(file).into_iter().map(|run| run["cost"].clone()).collect::<Vec<_>>();
    assert_eq!(costs("out/again/runs.csv"), costs("out/sweep/runs.csv"));
}
