//! `play` on a real terminal, whose screen is read back.

use std::io::{Read, Write};
use std::process::Child;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use pty_process::Size;
use pty_process::blocking::{Command, Pty, open};
use vt100::{Color, Parser, Screen};

use crate::Desk;

const ROWS: u16 = 30;
const COLUMNS: u16 = 100;
const LEFT: &str = "\x1b[D";
const DOWN: &str = "\x1b[B";

/// Only a hung program waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

struct Terminal {
    child: Child,
    pty: Arc<Pty>,
    output: mpsc::Receiver<Vec<u8>>,
    parser: Parser,
}

impl Terminal {
    fn start(desk: &Desk, arguments: &[&str], no_color: &str) -> Terminal {
        let (pty, far_end) = open().unwrap();
        pty.resize(Size::new(ROWS, COLUMNS)).unwrap();
        let child = Command::new(env!("CARGO_BIN_EXE_slidelab"))
            .args(arguments)
            .current_dir(desk.path(""))
            .env("SLIDELAB_CACHE", desk.path("cache"))
            .env("NO_COLOR", no_color)
            .spawn(far_end)
            .unwrap();
        let (pty, (sender, output)) = (Arc::new(pty), mpsc::channel());
        let (reader, mut bytes) = (Arc::clone(&pty), [0; 4096]);
        std::thread::spawn(move || {
            while let Ok(count @ 1..) = (&*reader).read(&mut bytes) {
                let _ = sender.send(bytes[..count].to_vec());
            }
        });
        let parser = Parser::new(ROWS.try_into().unwrap(), COLUMNS.try_into().unwrap(), 0);
        Terminal { child, pty, output, parser }
    }

    #[track_caller]
    fn wait_until(&mut self, is_there: impl Fn(&Screen) -> bool) {
        let deadline = std::time::Instant::now() + PATIENCE;
        while !is_there(self.parser.screen()) {
            match self.output.recv_timeout(PATIENCE) {
                Ok(bytes) if std::time::Instant::now() < deadline => self.parser.process(&bytes),
                _ => panic!("the screen stays at:\n{}", self.parser.screen().contents()),
            }
        }
    }

    /// Types the keys, and waits for the text to show.
    #[track_caller]
    fn press(&mut self, keys: &str, text: &str) {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
        self.wait_until(|screen| screen.contents().contains(text));
    }

    /// The exit code, once the terminal has been given back.
    #[track_caller]
    fn leave_by(mut self, key: &str) -> Option<i32> {
        assert!(self.parser.screen().alternate_screen());
        self.press(key, "");
        self.wait_until(|screen| !screen.alternate_screen() && !screen.hide_cursor());
        self.child.wait().unwrap().code()
    }

    fn has_colour(&self) -> bool {
        let cells = (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| (row, column)));
        cells
            .filter_map(|(row, column)| self.parser.screen().cell(row, column))
            .any(|cell| (cell.fgcolor(), cell.bgcolor()) != (Color::Default, Color::Default))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

#[test]
fn a_game_is_hinted_played_undone_and_solved() {
    let desk = Desk::new();
    let mut terminal = Terminal::start(&desk, &["play", "1 2 3/0 5 6/4 7 8"], "");
    terminal.press("", "Moves 0");
    terminal.press("h", "Hint: slide 4 up (3 moves to go)");
    terminal.press(DOWN, "Moves 1");
    terminal.press("h", "Hint: slide 1 up (4 moves to go)");
    terminal.press("u", "Moves 0");
    terminal.press("w", "Moves 1");
    terminal.press(LEFT, "Moves 2");
    terminal.press("\r", "Solved");
    terminal.press("", "Moves 3");
    assert_eq!(terminal.leave_by("q"), Some(0));
}

#[test]
fn no_color_is_honoured_and_ctrl_c_gives_the_terminal_back() {
    let desk = Desk::new();
    for (no_color, has_colour) in [("", true), ("1", false)] {
        let mut terminal = Terminal::start(&desk, &["play", "--seed", "1"], no_color);
        terminal.press("", "q quit");
        assert_eq!(terminal.has_colour(), has_colour);
        assert_eq!(terminal.leave_by("\x03"), Some(130));
    }
}
