//! No output takes the place of an input, of another program's file or of better answers.

use super::*;

const BOARDS: &str = "123456789A0BDEFC\n123456789ABCDE0F\n";
const MAP: &str = "type octile\nheight 3\nwidth 4\nmap\n....\n.@@.\n....\n";

fn named(folder: &Folder, start: &str) -> Vec<String> {
    let names =
        fs::read_dir(&folder.0).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = names.filter(|name| name.starts_with(start)).collect();
    names.sort();
    names
}

#[test]
fn better_answers_are_kept_beside_worse_ones_once() {
    let folder = Folder::new();
    folder.run(0, &["generate", "--count", "3", "--walk", "30", "-o", "in.txt"]);
    let contest =
        |code, options: &[&str]| folder.run(code, &[&["contest", "in.txt", "-o", "a.txt"], options].concat());
    contest(0, &["--strategy", "reduce"]);
    contest(0, &[]);
    contest(0, &[]);
    assert_eq!(named(&folder, "a."), ["a.txt"]);
    let best = folder.read("a.txt");
    contest(0, &["--strategy", "reduce"]).notes("kept in a.earlier-1.txt");
    for _ in 0..2 {
        contest(4, &["--node-limit", "1"]);
        assert_ne!(folder.read("a.txt"), best);
    }
    assert_eq!(named(&folder, "a."), ["a.earlier-1.txt", "a.txt"]);
    assert_eq!(folder.read("a.earlier-1.txt"), best);
}

#[test]
fn answers_for_other_boards_or_another_goal_are_kept() {
    let folder = Folder::new();
    let (other_board, other_goal) =
        (["123456789ABCDE0F"], ["123456789A0BDEFC", "--goal", "123456789AB0DEFC"]);
    for _ in 0..3 {
        for arguments in [&["123456789A0BDEFC"][..], &other_goal, &other_board] {
            folder.run(0, &[&["contest"], arguments].concat());
        }
    }
    let texts: Vec<_> = named(&folder, "answers.earlier").iter().map(|name| folder.read(name)).collect();
    assert_eq!(
        texts,
        ["0001 123456789A0BDEFC BC\n", "0001 123456789A0BDEFC B\n", "0001 123456789ABCDE0F F\n"]
    );
}

#[test]
fn a_file_that_only_has_the_name_of_the_answers_stays() {
    let folder = Folder::new();
    folder.write("answers.txt", "Question 1: yes\n");
    for _ in 0..2 {
        folder.run(0, &["contest", "123456789A0BDEFC"]).notes("Answers: answers.slidelab-1.txt");
    }
    assert_eq!(folder.read("answers.txt"), "Question 1: yes\n");
    assert_eq!(named(&folder, "answers"), ["answers.slidelab-1.txt", "answers.txt"]);
}

#[cfg(unix)]
#[test]
fn files_that_are_read_indirectly_are_inputs_too() {
    let folder = Folder::new();
    folder.write("m.map", MAP);
    folder.write("s.scen", "version 1\n0\tm.map\t4\t3\t0\t0\t3\t2\t5\n");
    folder.write("in.txt", BOARDS);
    folder.run(0, &["train", "3x3", "--linear", "--steps", "1", "-o", "w"]);
    std::os::unix::fs::symlink("m.map", folder.path("link.svg")).unwrap();
    let before = ["m.map", "w"].map(|name| fs::read(folder.path(name)).unwrap());
    for arguments in [
        &["watch", "m.map 0 0 3 2", "--puzzle", "grid", "-o", "m.map"][..],
        &["watch", "s.scen", "--puzzle", "grid", "-o", "link.svg"],
        &["solve", "s.scen", "--puzzle", "grid", "--picture", "link.svg"],
        &["contest", "in.txt", "--strategy", "auto(weights=w)", "-o", "w"],
        &["contest", "in.txt", "--strategy", "greedy", "--heuristic", "learned(weights=w)", "-o", "w"],
        &["train", "3x3", "--linear", "--steps", "1", "--from", "w", "-o", "w"],
    ] {
        folder.run(1, arguments).notes("also the input");
        assert!(["m.map", "w"].map(|name| fs::read(folder.path(name)).unwrap()) == before, "{arguments:?}");
    }
}

#[test]
fn numbered_pictures_replace_only_pictures() {
    let folder = Folder::new();
    folder.write("m.map", MAP);
    folder.write("in.txt", "m.map 0 0 3 2\nm.map 0 0 3 0\n");
    let draw = |code| folder.run(code, &["solve", "in.txt", "--puzzle", "grid", "--picture", "fig.svg"]);
    draw(0);
    draw(0);
    let mine = r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="4"/></svg>"#;
    folder.write("fig-2.svg", mine);
    assert_eq!(draw(1).notes("fig-2.svg").out, "");
    assert_eq!(folder.read("fig-2.svg"), mine);
}

#[test]
fn the_picture_of_a_large_map_is_small() {
    let folder = Folder::new();
    folder.run(0, &["generate", "--puzzle", "grid", "--size", "2048", "-o", "in.txt"]);
    folder.run(0, &["solve", "in.txt", "--puzzle", "grid", "--picture", "map.svg"]);
    let picture = folder.read("map.svg");
    assert!(
        picture.contains(r#"width="1024" height="1024""#) && picture.len() < 5 << 20,
        "{}",
        picture.len()
    );
}

#[test]
fn a_trace_replaces_only_a_trace_of_ours() {
    let folder = Folder::new();
    let trace =
        |code, strategy| folder.run(code, &["solve", "123/405/786", "--strategy", strategy, "--trace", "."]);
    trace(0, "bfs");
    trace(0, "idastar");
    assert!(!folder.path("Nodes.txt").exists() && folder.path("nodePath.txt").exists());
    folder.write("Nodes.txt", "1 4 7 2 0 8 3 5 6\n");
    for strategy in ["bfs", "idastar"] {
        trace(1, strategy).notes("Nodes.txt is not known to be slidelab's");
        assert_eq!(folder.read("Nodes.txt"), "1 4 7 2 0 8 3 5 6\n");
    }
}
