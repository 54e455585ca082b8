use crate::{Desk, assert_has};

const BOARDS: &str = "123456789A0BDEFC\n123456789ABCDEF0\n123456789ABC0DEF\n";

#[test]
fn answers_count_the_same_however_they_are_written() {
    let desk = Desk::new();
    for answers in [
        "0001 123456789A0BDEFC BC\n0002 123456789ABCDEF0\n0003 123456789ABC0DEF DEF\n",
        "\u{FEFF}My entry\r\n1 123456789a0bdefc bc\r\n2 123456789abcdef0 \r\n\r\n3 123456789abc0def def\r\nTime: 12.5 s",
        "n;board;moves;length\n3;123456789ABC0DEF;DEF;3\n1;123456789A0BDEFC;BC;2\n2;123456789ABCDEF0;;0\n",
        "123456789A0BDEFC B C\n123456789ABCDEF0\n\"0x123456789ABC0DEF\",\"D E F\"\n",
        "123456789ABC0DEF D E F 3\n123456789ABCDEF0,,0.1\n123456789A0BDEFC B C (2 moves)\n",
    ] {
        let score =
            desk.write("in.txt", BOARDS).write("out.txt", answers).json(&["score", "in.txt", "out.txt"]);
        assert_eq!(["score", "valid", "invalid"].map(|key| score[0][key].clone()), [5, 3, 0], "{answers}");
    }
}

#[test]
fn a_wrong_answer_costs_fifteen_and_is_explained() {
    let desk = Desk::new();
    desk.write("in.txt", BOARDS);
    for (row, reason) in [
        ("0001 123456789A0BDEFC BD", "Row 0001 (line 3): move 2: tile 13 (D) is not beside the blank"),
        ("0001 123456789A0BDEFC B", "move 1: the moves end at 123456789AB0DEFC"),
        ("0001 123456789A0BDEFC LU", "move 1: `L` is not a tile"),
        ("0001 123456789A0BDEFC", "the row has no moves"),
        ("0001 123456789AB0DEFC C", "but the input has 123456789A0BDEFC"),
        ("0001 123456789A0BDEFC BC\n0001 123456789A0BDEFC BBBC", "line 4 gives another answer"),
        ("", "Row 0001: there is no answer"),
    ] {
        desk.write("out.txt", format!("0002 123456789ABCDEF0\n0003 123456789ABC0DEF DEF\n{row}"));
        let printed = desk.expect(0, &["score", "in.txt", "out.txt"]);
        assert_has(&printed, reason);
        assert_has(&printed, "Score: 18");
    }
}

#[test]
fn the_contests_own_example_is_wrong_twice_over() {
    let desk = Desk::new();
    desk.write("out.txt", "0001 1234567890ABCDEF BA682A35C7EF675437683E");
    let printed = desk.expect(0, &["score", "1234567890ABCDEF", "out.txt"]);
    assert_has(&printed, "the board is unsolvable; move 1: tile 11 (B) is not beside the blank");
}

#[test]
fn rows_without_numbers_go_by_their_boards() {
    let desk = Desk::new();
    desk.write("in.txt", BOARDS.repeat(2));
    desk.write(
        "out.txt",
        "123456789ABC0DEF DEF\n123456789ABC0DEF DEF\n123456789A0BDEFC BC\n123456789A0BDEFF BC\n",
    );
    let score = desk.json(&["score", "in.txt", "out.txt"]).remove(0);
    let wrong: Vec<_> = score["wrong"].as_array().unwrap().iter().map(|wrong| &wrong["row"]).collect();
    assert_eq!(wrong, [2, 4, 5]);
    assert_eq!(score["score"], 3 + 3 + 2 + 3 * 15);
}
