mod accounting;
mod generated;

use super::*;

fn options(size: &str, kind: PuzzleKind) -> ReadOptions {
    ReadOptions { size: size.parse().ok(), kind, ..ReadOptions::default() }
}

fn entries(text: &str) -> Vec<BoardEntry> {
    read_boards(text, "f", ReadOptions::default()).unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

fn refusal(text: &str) -> String {
    read_boards(text, "f", ReadOptions::default()).expect_err(text).to_string()
}

fn boards(text: &str) -> Vec<String> {
    entries(text).iter().map(|entry| entry.board.to_string()).collect()
}

#[test]
fn every_spelling_of_a_small_board() {
    for text in [
        "1 2 3/4 0 6/7 5 8",
        "1,2,3/4,_,6/7,5,8",
        "123/4.6/758",
        "123406758",
        "123 406 758",
        "123406758.0",
        "r1c1,r1c2,r1c3,r2c1,r2c2,r2c3,r3c1,r3c2,r3c3\n1,2,3,4,0,6,7,5,8",
        "a,b,c,d,e,f,g,h,i\n1,2,3,4,0,6,7,5,8",
        "# Final\n# goal: find the fewest moves\n123406758",
        "N = 8\n1 2 3\n4 0 6\n7 5 8",
        "1.23406758E+08",
        "1 2 3 4 x 6 7 5 8",
        "1-2-3-4-X-6-7-5-8",
        "1.0,2.0,3.0,4.0,0.0,6.0,7.0,5.0,8.0",
        "1E+00,2,3,4,0,6,7,5,8",
        "12 1 2 3 4 0 6 7 5 8",
        "easy1,1,2,3,4,0,6,7,5,8",
        "board: 1 2 3/4 0 6/7 5 8",
        "1 2 3\n4 0 6\n7 5 8",
        "1 2 3\r\r\n\r\n4 0 6\r\n\r\n7 5 8  ",
        "123\r406\r758\r",
        "\u{FEFF}# solvable\n3 # size\n 1 2 3\n 4 0 6\n 7 5 8\n\n",
        "3 3\n1\t2\t3\n4\t0\t6\n7\t5\t8",
        "3x3\n1 2 3 4 0 6 7 5 8",
        "3,,\n1,2,3\n4,0,6\n7,5,8\n,,",
        "My boards (2024)\nExported: 2024-01-02\n\n1;2;3\n4;0;6\n7;5;8",
        "boards\n1 2 3/4 0 6/7 5 8",
        "1\n1 2 3/4 0 6/7 5 8",
        "+---+\n| 1 | 2 | 3 |\n+---+\n| 4 | . | 6 |\n+---+\n| 7 | 5 | 8 |",
        "1\n2\n3\n4\n0\n6\n7\n5\n8\n",
        "[1, 2, 3, 4, 0, 6, 7, 5, 8]",
        "start = ((1, 2, 3), (4, None, 6), (7, 5, 8))",
        "[[1 2 3]\n [4 0 6]\n [7 5 8]]",
        "[1, 2, 3]\n[4, 0, 6]\n[7, 5, 8]",
        "[1 2 3; 4 0 6; 7 5 8]",
        "[\n [\n  1,\n  2,\n  3\n ],\n [4, 0, 6], [7, 5, 8]\n]",
        "[['1', '2', '3'], ['4', 'x', '6'], ['7', '5', '8']]",
        "[\"123406758\"]",
        "{\"name\": \"a\", \"board\": [[1, 2, 3], [4, 0, 6], [7, 5, 8]]}",
        "{\"puzzles\": [\"1 2 3/4 0 6/7 5 8\"]}",
        "{\"set\": [{\"tiles\": [1, 2, 3, 4, 0, 6, 7, 5, 8]}]}",
        "t0,t1,t2,t3,t4,t5,t6,t7,t8\n1,2,3,4,0,6,7,5,8",
        ",0,1,2,3,4,5,6,7,8\n0,1,2,3,4,0,6,7,5,8",
        "board number,1,2,3,4,5,6,7,8,9\n12,1,2,3,4,0,6,7,5,8",
        "Exported: 01/02/2024 10:30:15\n1 2 3/4 0 6/7 5 8",
        "board,note\n1 2 3/4 0 6/7 5 8,\"two \"\"long\"\"\nlines\"",
        "id,board\n1,\"1 2 3\n4 0 6\n7 5 8\"",
        "puzzle\tboard\nslide\t1 2 3/4 0 6/7 5 8",
        "3 3\nstarting positions for each tile:\n4\n0\n1\n2\n3\n7\n5\n6\n8\n",
    ] {
        assert_eq!(boards(text), ["1 2 3/4 0 6/7 5 8"], "{text:?}");
    }
}

#[test]
fn every_spelling_of_a_contest_board() {
    for text in [
        "123456789A0BDEFC",
        "0x123456789a0bdefc\r\n",
        "0001 123456789A0BDEFC BC",
        "1\n123456789A0BDEFC \n",
        "\"123456789A0BDEFC\",",
        "1234\n5678\n9A0B\nDEFC",
        "1 2 3 4 5 6 7 8 9 A 0 B D E F C",
        "16 1 2 3 4 5 6 7 8 9 10 0 11 13 14 15 12",
        "7 1 2 3 4 5 6 7 8 9 10 0 11 13 14 15 12 2 2 5",
        "1 - 2 - 3 - 4\n5 - 6 - 7 - 8\n9 - 10- X -11\n13-14- 15-12",
    ] {
        assert_eq!(boards(text), ["1 2 3 4/5 6 7 8/9 10 0 11/13 14 15 12"], "{text:?}");
    }
}

#[test]
fn boards_are_told_apart() {
    for (text, expected) in [
        ("1 2 3 0\n4 5 6 7", &["1 2 3 0/4 5 6 7"][..]),
        ("1 2 3 0\n1 2 0 3", &["1 2/3 0", "1 2/0 3"]),
        ("0 1 2\n3 4 5\n6 7 8", &["0 1 2/3 4 5/6 7 8"]),
        ("1 2\n3 0\n1 2\n0 3", &["1 2/3 0", "1 2/0 3"]),
        ("3 2\n1 0\n4 5", &["3 2/1 0/4 5"]),
        ("3 2\n3 2\n1 0\n4 5", &["3 2/1 0/4 5"]),
        ("12\n30", &["1 2/3 0"]),
        ("FIN/AL.\nGOAL./", &["FIN/AL.", "GOAL."]),
        ("easy 123406758\nhard 867254301", &["1 2 3/4 0 6/7 5 8", "8 6 7/2 5 4/3 0 1"]),
        ("1 123406758 2\n2 867254301 31", &["1 2 3/4 0 6/7 5 8", "8 6 7/2 5 4/3 0 1"]),
        ("1) 123406758\n2) 867254301", &["1 2 3/4 0 6/7 5 8", "8 6 7/2 5 4/3 0 1"]),
        ("0001 123406758 58\n0002 123456708 8", &["1 2 3/4 0 6/7 5 8", "1 2 3/4 5 6/7 0 8"]),
        ("Puzzle 999\n1 2\n3 0\nPuzzle 1000\n1 2\n0 3", &["1 2/3 0", "1 2/0 3"]),
        ("2/0/1", &["2/0/1"]),
        ("2/0/1/3", &["2 0/1 3"]),
        ("2/0/1/3/", &["2/0/1/3"]),
        ("Puzzle 1\n1 2\n3 0\nPuzzle 2\n1 2 3\n4 5 0", &["1 2/3 0", "1 2 3/4 5 0"]),
        ("[[1,2,3,0],[1,2,0,3]]", &["1 2/3 0", "1 2/0 3"]),
        ("[[[1,2],[3,0]],[[4,5],[1,2],[0,3]]]", &["1 2/3 0", "4 5/1 2/0 3"]),
        ("1 2 3 0\n1 2/0 3\n1 2 3 4 5 6 7 8 0", &["1 2/3 0", "1 2/0 3", "1 2 3/4 5 6/7 8 0"]),
        ("1 2 3 0 1\n2 1 3 0 2\n3 0 3 2 1", &["2 3/0 1", "1 3/0 2", "0 3/2 1"]),
        (".RB\nRRB\n\nRRB\nB.R", &[".RB/RRB", "RRB/B.R"]),
        (".RBB/RRBB/RRBB/RRBB", &[".RBB/RRBB/RRBB/RRBB"]),
    ] {
        let apart =
            read_boards(text, "f", ReadOptions { pairs: Some(false), ..ReadOptions::default() }).unwrap();
        assert_eq!(
            apart.iter().map(|entry| entry.board.to_string()).collect::<Vec<_>>(),
            expected,
            "{text:?}"
        );
    }
}

#[test]
fn lines_optima_and_goals_come_with_the_boards() {
    for text in [
        "# a\n1 2 0 3 7",
        "\n1\t1 2/0 3\t7",
        "state,optimal_len\n\"[1, 2, 0, 3]\",7",
        "\n\"[1, 2, 0, 3]\",7",
        "id;board;manhattan;optimum\n1;1 2/0 3;5;7",
        "[\n{\"board\": \"1 2/0 3\", \"optimum\": 7}]",
    ] {
        let entry = &entries(text)[0];
        assert_eq!(
            (entry.board.to_string().as_str(), entry.line, entry.optimum),
            ("1 2/0 3", 2, Some(7)),
            "{text:?}"
        );
    }
    for text in [
        "Start:\n1 2\n0 3\nGoal:\n0 1\n2 3",
        "Start:,\n1,2\n0,3\n\"Goal:\",\n0,1\n2,3",
        "2\n1 2\n0 3\nGoal 1:\n2\n0 1\n2 3",
        "Goal: blank-first\nMy boards\n1 2/0 3",
        "1 2/0 3\nGoal:\nblank-first",
        "Start,1 2/0 3\nGoal,0 1/2 3",
        "Goal;Blank first\nStart;1 2/0 3",
        "Goal\t0 1/2 3\nStart\t1 2/0 3",
        "1 2/0 3\ngoal 0 1/2 3",
        "#;board;goal\n1;1 2 0 3;blank-first",
        "# board,goal\n1 2/0 3,0 1/2 3",
        "input,goal\n1 2/0 3,blank-first",
        "{\"start\": {\"tiles\": [1, 2, 0, 3]}, \"goal\": {\"tiles\": [0, 1, 2, 3]}}",
        "goal = [0, 1, 2, 3]\nstart = [1, 2, 0, 3]",
        "board,goal\n1 2/0 3,blank-first",
        "t1,t2,t3,t4,goal\n1,2,0,3,blank-first",
        "{'board': [1, 2, 0, 3], 'goal': [0, 1, 2, 3]}",
        "1 2/0 3 -> 0 1/2 3",
        "1 2/0 3 (goal 0 1/2 3)",
        "start 1 2/0 3 goal 0 1/2 3",
        "[1, 2, 0, 3] goal 0 1/2 3",
        "# Small boards (goal: 0 1/2 3)\n1 2/0 3",
        "id,type,board\n1,start,1 2/0 3\n1,goal,0 1/2 3",
        "{\"meta\": {\"goal\": \"blank-first\"}, \"instances\": [{\"board\": \"12/03\"}]}",
        "{\"config\": {\"goal\": \"01/23\"}, \"boards\": [\"12/03\"]}",
        "1\n1 2/0 3\n0 1/2 3",
        "# goal: blank-first\n1 2/0 3",
        "1 2/0 3\n# Goal = 0 1/2 3",
        "Start: [1, 2, 0, 3]  Goal: [0, 1, 2, 3]",
        "# mine\n```json\n{\"name\": \"#1\", \"board\": \"12/03\", \"goal\": \"blank-first\"}\n```",
        "{\"goal\": [0, 1, 2, 3], \"boards\": [[1, 2, 0, 3]]}",
        "2 2\nstarting positions for each tile:\n2\n0\n1\n3\ngoal positions:\n0\n1\n2\n3",
    ] {
        let [entry] = &entries(text)[..] else { panic!("{text:?}") };
        assert_eq!(entry.board.to_string(), "1 2/0 3");
        assert_eq!(entry.goal.as_ref().map(Board::to_string).as_deref(), Some("0 1/2 3"), "{text:?}");
    }
}

#[test]
fn a_goal_may_be_a_json_number_and_a_seed_is_no_optimum() {
    let goal = entries("{\"board\": \"123840765\", \"goal\": 123804765, \"final\": true}").remove(0).goal;
    assert_eq!(goal.unwrap().to_string(), "1 2 3/8 0 4/7 6 5");
    assert_eq!(entries("board_hex,seed\n123456789A0BDEFC,7")[0].optimum, None);
    assert_eq!(entries("board,optimal_nodes\n123406758,35")[0].optimum, None);
    assert_eq!(entries("board_hex,length\n123456789A0BDEFC,2")[0].optimum, Some(2));
}

#[test]
fn an_optimum_under_other_rules_is_only_a_column() {
    for column in ["multi_tile_optimum", "torus_optimum"] {
        assert_eq!(boards(&format!("board\t{column}\n123456078\t1")), ["1 2 3/4 5 6/0 7 8"]);
    }
}

#[test]
fn options_settle_the_size_and_the_kind() {
    for (text, size, kind, expected) in [
        ("2 3 1 0", "1x4", PuzzleKind::Slide, "2 3 1 0"),
        ("1 2 3 4 5 0", "3x2", PuzzleKind::Slide, "1 2/3 4/5 0"),
        ("1 2 3 4 5 6 7 8 0 9", "3x3", PuzzleKind::Slide, "1 2 3/4 5 6/7 8 0"),
        ("2 1/3 4", "", PuzzleKind::Torus, "2 1/3 4"),
        ("1 0\n2 3", "", PuzzleKind::Torus, "1 0/2 3"),
        ("Loopover\nCAB\nDEF", "", PuzzleKind::Torus, "CAB/DEF"),
    ] {
        assert_eq!(read_boards(text, "f", options(size, kind)).unwrap()[0].board.to_string(), expected);
    }
}

#[test]
fn faults_name_their_line_and_cause() {
    for (text, expected) in [
        ("", "f: it is empty"),
        ("Hello there", "line 1: `Hello there` is not a board"),
        ("123456789A0BDEFC\n123456789A0BDEFF", "line 2: tile 15 appears twice and tile 12 is missing"),
        ("123456789A0BDEFG\n123456789A0BDEFC", "line 1: `G` is not a tile"),
        ("123456789A0BDEF\n123456789A0BDEFC", "line 1: found 15 tiles"),
        ("123456789A0BDEFC\n123456789A0BDEFCC", "line 2: found 17 tiles"),
        ("123456789A0BDEFC\n123456789A0BDEFC1", "line 2: found 17 tiles"),
        ("123456789A0BDEFC\nOops, sorry", "line 2: `Oops, sorry` is not a board"),
        ("123456789A0BDEFC\nhello\n123456789A0BDEFC", "line 2: "),
        ("1 2 3\n4 5\n7 8 0", "line 2: row 2 has 2 tiles but row 1 has 3"),
        ("easy: 12340675\nmedium: 123450786", "line 1: these 8 tiles"),
        ("easy 12340675\nmedium 123450786", "line 1: these 8 tiles"),
        ("easy,12340675\nmedium,123450786", "line 1: these 8 tiles"),
        ("1 1/0 3", "tile 1 appears twice"),
        ("1 2 3/4 5 6/7 8 0 9", "row 3 has 4 tiles"),
        ("1 2 3\n4 5 6\n7 1 0", "line 3: tile 1 appears twice and tile 8 is missing"),
        ("1 2 3\n4 5 6\n7 9 0", "line 3: tile 9 is out of range"),
        ("1 2 3/4 5 6/7 8 9", "--puzzle torus"),
        ("1,2,3,4,0,6,7,5,8\n#REF!,2,3,4,0,6,7,5,8", "line 2: `#REF!` is not a tile"),
        ("NaN,2,3\n4,0,6\n7,5,8", "`NaN,2,3` was taken for a title"),
        ("4\n1 2 3\n4 5 6\n7 8 0", "4 is neither the size of the next board"),
        ("1 2 3 4 5 0", "could be 2x3 or 3x2 or 1x6"),
        ("1 2 3 4 5 6 7 8 0 9", "or 3x3 with an index or a length"),
        ("1 2 3 4 5 6 7 8 0 1", "either after an id or before a length"),
        ("Goal: snial\n1 2/3 0\n1 2/0 3", "line 1: `snial` is not a goal"),
        ("Goal: Solve them all\n1 2/3 0\n1 2/0 3", "line 1: `Solve them all` is not a goal"),
        ("First puzzle: 1 2 3/4 0 6/7 5 5\nSecond puzzle: 1 2/3 0", "line 1: tile 5 appears twice"),
        ("Initial state: 123/406/755\nInitial state: 123/406/758", "line 1: tile 5 appears twice"),
        ("id,board,goal\n1,12345678,blank-first\n2,123406758,blank-first", "line 2: "),
        ("id,board\n1,\n2,123406758", "line 2: column 2 holds no board"),
        ("1 2/3 0\t1 2/0 3", "--no-pairs"),
        ("\n[[1, 2], [3, 0]", "line 2: a bracket is never closed"),
        ("{\"board\": [1, 2,\n", "invalid JSON"),
        ("id,board\n1,1 2/3 0\n2,1 2/3 3", "line 3: tile 3 appears twice"),
    ] {
        let message = refusal(text);
        assert!(message.contains(expected), "{text:?}: {message}");
    }
}

#[test]
fn goals_are_names_or_boards() {
    let goal = |text| parse_goal(text, ReadOptions::default());
    assert_eq!(goal("Blank_First"), Ok(Goal::BlankFirst));
    assert_eq!(goal("1 2/0 3").unwrap().to_string(), "1 2/0 3");
    assert!(goal("snial").unwrap_err().to_string().contains("blank-last, blank-first, snail"));
    assert!(goal("1 2/2 0").unwrap_err().to_string().contains("in the goal, tile 2 appears twice"));
}
