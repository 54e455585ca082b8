//! Every instance gets exactly one result, whatever stops it.

use std::time::Duration;

use slidelab::search::Random;

use super::*;

/// A puzzle with the options that make and read its instances, and strategies for it. Each has its own way to spend time
/// before it searches: shared tables, tables for each start, a change of tables on the way, or arrays for a map.
struct Setting {
    generate: &'static str,
    read: &'static str,
    strategies: &'static [&'static str],
}

const SETTINGS: [Setting; 6] = [
    Setting { generate: "--size 4x4", read: "", strategies: &["idastar", "auto", "astar", "bae", "anastar"] },
    Setting {
        generate: "--size 3x3",
        read: "--cost heavy --heuristic pdb(partition=4-4)",
        strategies: &["mm", "bae", "idastar"],
    },
    Setting { generate: "--size 5x5", read: "", strategies: &["auto", "idastar", "cabs"] },
    Setting {
        generate: "--puzzle hanoi --size 10",
        read: "--puzzle hanoi",
        strategies: &["bae", "nbs", "astar"],
    },
    Setting {
        generate: "--puzzle pancake --size 30",
        read: "--puzzle pancake",
        strategies: &["idastar", "bae"],
    },
    Setting {
        generate: "--puzzle grid --size 200",
        read: "--puzzle grid",
        strategies: &["astar", "mm", "lrtastar"],
    },
];

fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

/// A number below 2 to the power of `bits`, as likely to have any number of digits as any other.
fn any_size(random: &mut Random, bits: usize) -> usize {
    let least = 1 << random.below(bits);
    least + random.below(least)
}

struct Case {
    setting: &'static Setting,
    strategy: &'static str,
    threads: usize,
    microseconds: usize,
    nodes: Option<usize>,
    kilobytes: Option<usize>,
    interrupt_after: Option<Duration>,
}

impl Case {
    /// Writes its instances to `in.txt`.
    fn new(seed: u64, folder: &Folder, random: &mut Random) -> Case {
        let setting = &SETTINGS[seed as usize % SETTINGS.len()];
        let count = 1 + random.below(6);
        folder.run(
            0,
            &words(&format!("generate -o in.txt --seed {seed} --count {count} {}", setting.generate)),
        );
        let mut perhaps = |bits| (random.below(3) == 0).then(|| any_size(random, bits));
        let (nodes, kilobytes, interrupt_after) = (perhaps(16), perhaps(14), perhaps(15));
        Case {
            setting,
            strategy: setting.strategies[random.below(setting.strategies.len())],
            threads: 1 + random.below(4),
            microseconds: 8 * any_size(random, 13),
            nodes,
            kilobytes,
            interrupt_after: interrupt_after.map(|microseconds| Duration::from_micros(microseconds as u64)),
        }
    }

    fn time(&self) -> String {
        format!("{}ms", self.microseconds as f64 / 1e3)
    }
}

/// Each answer is for its own instance, and has a solution just if it says so.
#[track_caller]
fn check(answers: &[Value], instances: &[String], what: &str) {
    let boards: Vec<_> = answers.iter().map(|answer| answer["board"].as_str().unwrap()).collect();
    let in_hex = |board: &str| {
        board
            .split([' ', '/'])
            .map(|tile| format!("{:X}", tile.parse::<u8>().unwrap_or_default()))
            .collect::<String>()
    };
    assert_eq!(boards.len(), instances.len(), "{what}");
    for (board, instance) in boards.into_iter().zip(instances) {
        assert!(board == instance || in_hex(board) == *instance, "{what}: {board} is not {instance}");
    }
    for answer in answers {
        assert_eq!(answer["status"] == "solved", answer["length"].is_number(), "{what}: {answer}");
        assert!(answer["error"].is_null(), "{what}: {answer}");
    }
}

#[cfg(target_os = "linux")]
fn catches_signals(process: u32) -> bool {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let caught =
        status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigCgt:\t")?, 16).ok());
    caught.unwrap() >> (libc::SIGTERM - 1) & 1 == 1
}

/// Runs a command, and sends it SIGTERM this many times a while after its searches have begun.
#[cfg(target_os = "linux")]
fn interrupted(folder: &Folder, arguments: &str, after: Option<Duration>, times: usize) -> (i32, Printed) {
    let mut command = folder.command(&words(arguments));
    let (out, notes) = (folder.path("out"), folder.path("notes"));
    command.stdout(fs::File::create(out).unwrap()).stderr(fs::File::create(notes).unwrap());
    let mut child = command.spawn().unwrap();
    if let Some(after) = after {
        while !catches_signals(child.id()) && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_micros(200));
        }
        std::thread::sleep(after);
        if child.try_wait().unwrap().is_none() {
            let kill = format!("kill -TERM {};", child.id()).repeat(times);
            assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        }
    }
    (child.wait().unwrap().code().unwrap(), Printed { out: folder.read("out"), notes: folder.read("notes") })
}

#[cfg(target_os = "linux")]
#[test]
fn the_commands_answer_every_instance_wherever_a_limit_or_a_signal_falls() {
    let mut stops = std::collections::BTreeSet::new();
    for seed in 0..72 {
        let (folder, mut random) = (Folder::new(), Random::new(seed));
        let case = Case::new(seed, &folder, &mut random);
        let Case { setting, strategy, threads, .. } = case;
        let clock = ["--time-limit", "--time-limit", "--total-time"][random.below(3)];
        let mut options =
            format!("{} --strategy {strategy} --threads {threads} {clock} {}", setting.read, case.time());
        options.extend(case.nodes.map(|nodes| format!(" --node-limit {nodes}")));
        options.extend(case.kilobytes.map(|kilobytes| format!(" --memory-limit {kilobytes}K")));
        let instances: Vec<_> = folder.read("in.txt").lines().map(str::to_owned).collect();

        let is_contest = setting.generate == "--size 4x4" && random.below(2) == 0;
        let command = format!("{} in.txt {options}", if is_contest { "contest" } else { "solve --json" });
        let (code, printed) = interrupted(&folder, &command, case.interrupt_after, 1);
        let what = format!("seed {seed}, {command}: {}", printed.notes);
        assert!([0, 4, 130].contains(&code), "{what}");
        if is_contest {
            let answers = folder.read("answers.txt");
            assert_eq!(answers.lines().map(|row| words(row)[1]).collect::<Vec<_>>(), instances, "{what}");
            assert!(code != 0 || answers.lines().all(|row| words(row).len() == 3), "{what}");
            continue;
        }
        let answers = printed.json();
        check(&answers, &instances, &what);
        assert!(code != 0 || answers.iter().all(|answer| answer["status"] == "solved"), "{what}");
        stops.extend(answers.iter().map(|answer| answer["stop_reason"].to_string()));
    }
    assert!(stops.len() >= 4, "the limits fell too evenly: {stops:?}");
}

#[test]
fn a_limit_within_the_tables_for_one_start_is_a_result_and_counts_in_its_time() {
    let folder = Folder::new();
    folder.write("in.txt", "022033123113\n122033123113\n");
    let options = "in.txt --puzzle hanoi --strategy bae --heuristic pdb(partition=10-2) --threads 1";
    let stopped = folder.solve(4, &words(&format!("{options} --time-limit 1ms")));
    assert_eq!(stopped.iter().map(|answer| &answer["status"]).collect::<Vec<_>>(), ["time-limit"; 2]);
    assert!(stopped.iter().all(|answer| answer["seconds"].as_f64().unwrap() >= 1e-3));
    for answer in folder.solve(4, &words(&format!("{options} --node-limit 1"))) {
        let tables = answer["counters"]["own_table_seconds"].as_f64().unwrap();
        assert!(tables > 0.0 && answer["seconds"].as_f64().unwrap() >= tables, "{answer}");
    }
}

#[test]
fn so_do_the_tables_for_a_goal_that_only_one_instance_has() {
    let folder = Folder::new();
    folder.write("in.txt", "start,goal\n022033123113,022033123113\n022031123113,022031123113\n");
    let options = "in.txt --puzzle hanoi --strategy astar --heuristic pdb(partition=10-2) --time-limit 1ms";
    let second = folder.solve(4, &words(options)).remove(1);
    assert!(second["status"] == "time-limit" && second["seconds"].as_f64().unwrap() >= 1e-3, "{second}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_that_comes_twice_at_once_is_one_request() {
    let folder = Folder::new();
    folder.write("in.txt", &"0C9DFBAE37254861\n".repeat(5000));
    let command = "solve in.txt --json --strategy idastar --heuristic misplaced";
    let (code, printed) = interrupted(&folder, command, Some(Duration::ZERO), 20);
    assert_eq!((code, printed.json().len()), (130, 5000));
}

#[cfg(target_os = "linux")]
#[test]
fn tables_that_cannot_be_built_are_a_result_too() {
    let folder = Folder::new();
    folder.write("in.txt", "123456789A0BDEFC\n123456789ABCDFE0\n123456789ABCDE0F\n");
    let arguments = words("solve in.txt --json --heuristic pdb(partition=7-8) --threads 1");
    let printed = Printed::of(1, faults::limited(&folder, "-v 300000", &arguments));
    let answers = printed.notes("not enough memory").json();
    assert_eq!(
        answers.iter().map(|answer| &answer["status"]).collect::<Vec<_>>(),
        ["error", "unsolvable", "error"]
    );
}

#[test]
fn a_stated_optimum_is_checked_in_every_domain() {
    let folder = Folder::new();
    folder.write("m.map", "type octile\nheight 1\nwidth 4\nmap\n..@.\n");
    for (file, puzzle, code, note) in [
        ("version 1\n0\tm.map\t4\t1\t0\t0\t1\t0\t1\n", "grid", 0, ""),
        ("version 1\n0\tm.map\t4\t1\t0\t0\t3\t0\t3\n", "grid", 1, "no path leads to the goal"),
        ("board,optimum\n1 2 3/4 0 6/7 5 8,2\n", "slide", 0, ""),
        ("board,optimum\n1 2 3/4 0 6/7 5 8,4\n", "slide", 1, "a path costs 2"),
        ("board,length\n1 2 3/4 0 6/7 5 8,1\n", "slide", 1, "no path costs less than 2"),
    ] {
        folder.write("in.txt", file);
        let answers = folder.run(code, &["solve", "in.txt", "--json", "--puzzle", puzzle]).notes(note).json();
        assert_eq!((answers.len(), answers[0]["error"].is_string()), (1, code == 1), "{file}");
    }
    folder.solve(0, &["in.txt", "--cost", "heavy"]);
}
