use crate::{Desk, assert_has};

/// Two 3x3 boards, in each family of formats.
const FILES: [&str; 7] = [
    "123406758\n867254301\n",
    "1 2 3/4 0 6/7 5 8\n8 6 7/2 5 4/3 0 1\n",
    "# two\n3\n1 2 3\n4 0 6\n7 5 8\n\n3\n8 6 7\n2 5 4\n3 0 1\n",
    "1,1,2,3,4,0,6,7,5,8\n2,8,6,7,2,5,4,3,0,1\n",
    "[[1, 2, 3], [4, 0, 6], [7, 5, 8]]\n[[8, 6, 7], [2, 5, 4], [3, 0, 1]]\n",
    "board,optimum\n1 2 3 4 0 6 7 5 8,2\n8 6 7 2 5 4 3 0 1,31\n",
    "{\"board\": \"123406758\"}\n{\"board\": \"867254301\"}\n",
];

fn as_editors_save(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    let wide =
        [u16::to_le_bytes, u16::to_be_bytes].map(|unit| windows.encode_utf16().flat_map(unit).collect());
    let narrow = [text.trim_end().into(), text.replace('\n', "  \n\n"), text.replace('\n', "\r"), windows];
    narrow.map(String::into_bytes).into_iter().chain(wide).collect()
}

fn as_spreadsheets_save(text: &str) -> Vec<String> {
    let quoted = |line: &str| format!("\"{}\"\n", line.replace(',', "\",\""));
    let mut files = [";", "\t", ", "].map(|separator| text.replace(',', separator)).to_vec();
    files.extend([
        text.lines().map(quoted).collect(),
        text.replace('\n', ",,\n,,\n"),
        format!("My boards,,\n\n{text}"),
    ]);
    files.push(format!("sep=;\n{}", text.replace(',', ";")));
    files
}

#[test]
fn saving_a_file_again_changes_no_board() {
    let desk = Desk::new();
    let tables = [FILES[3], FILES[5], "2\n1,2,3\n4,0,6\n7,5,8\n\n8,6,7\n2,5,4\n3,0,1\n"];
    let tables = tables.into_iter().flat_map(as_spreadsheets_save).map(String::into_bytes);
    for bytes in FILES.into_iter().flat_map(as_editors_save).chain(tables) {
        let read = desk.write("boards.txt", &bytes).json(&["check", "boards.txt"]);
        let boards: Vec<_> = read.iter().map(|verdict| &verdict["board"]).collect();
        assert_eq!(boards, ["1 2 3/4 0 6/7 5 8", "8 6 7/2 5 4/3 0 1"], "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn bad_input_gets_one_line_and_exit_code_2() {
    let desk = Desk::new();
    let (too_long, too_many) = ("1 ".repeat(1 << 20), format!("{}/", "1 ".repeat(20_000)));
    for (content, goal, expected) in [
        ("12/30\n1 2 3/4 4 0", "blank-last", "in.txt, line 2: tile 4 appears twice and tile 5 is missing; "),
        ("1 2 3\n4 5\n6 7 0", "blank-last", "in.txt, line 2: row 2 has 2 tiles but row 1 has 3; "),
        (".RB/RRB", ".RB/RBB", "in.txt, line 1: the board has 2 of tile B but the goal has 3; "),
        (".RB/RRB", "blank-last", "give the goal as a board"),
        ("12/30", "123/450", "the board is 2x2 but the goal is 2x3; "),
        ("\n", "snail", "in.txt: it is empty; "),
        ("PK\x03\x04\0", "snail", "in.txt: this is a binary file; "),
        (&too_long, "snail", "in.txt, line 1: the line is longer than 1 MB; "),
        (&too_many, "snail", "2 to 16384 cells"),
    ] {
        for command in ["solve", "check", "paths", "play"] {
            let printed = desk.write("in.txt", content).expect(2, &[command, "in.txt", "--goal", goal]);
            assert_has(&printed, expected);
            assert_eq!(printed.lines().count(), 1, "{printed}");
        }
    }
}

#[test]
fn generated_boards_of_every_kind_are_read_back_as_solvable() {
    let desk = Desk::new();
    for options in ["--size 4x4", "--size 1x5", "--size 5x1", "--size 3x5 --puzzle torus", "--goal .RB/GRB"] {
        let options: Vec<_> = options.split(' ').collect();
        desk.expect(0, &[&["generate", "--count", "30", "-o", "out.txt"], &options[..]].concat());
        let verdicts = desk.json(&[&["check", "out.txt"], &options[..]].concat());
        assert_eq!(verdicts.iter().filter(|verdict| verdict["solvable"] == true).count(), 30);
    }
}
