//! Refuses a text whose instances would not fit in memory, before any is read.

use crate::formats::ReadError;
use crate::machine;

/// Ten times the text of the largest board.
pub(crate) const MAX_LINE_BYTES: usize = 1 << 20;

/// A shorter text fits anywhere, and is not worth asking the system about.
const ALWAYS_FITS: usize = 4 << 20;

/// What a line or a list takes until its state has a puzzle, with the slack of growing vectors.
const BYTES_PER_PIECE: u64 = 650;

/// What a byte of text takes: a word is held as 16 bytes, and has at least one more byte beside it.
const BYTES_PER_BYTE: u64 = 12;

pub(crate) fn too_long(line: usize) -> ReadError {
    ReadError::at(line, "the line is longer than 1 MB; give each instance a line")
}

/// Whether this process can have so many more bytes.
pub(crate) fn has_room_for(needed: u64) -> bool {
    // Reserving touches no page, and shows a limit on the address space.
    let can_reserve = usize::try_from(needed).is_ok_and(|bytes| {
        let mut trial = Vec::<u8>::new();
        let is_granted = trial.try_reserve_exact(bytes).is_ok();
        std::hint::black_box(&trial);
        is_granted
    });
    can_reserve && machine::memory().is_none_or(|bytes| needed < bytes)
}

pub(super) fn check(text: &str) -> Result<(), ReadError> {
    if text.len() < ALWAYS_FITS {
        return Ok(());
    }
    let needed = BYTES_PER_PIECE * pieces(text)? + BYTES_PER_BYTE * text.len() as u64;
    if has_room_for(needed) {
        return Ok(());
    }
    Err(ReadError::new(format!(
        "the file is too large: reading it may take {:.1} GB of memory, which is more than this process may have; \
         split it",
        needed as f64 / 1e9
    )))
}

/// At least the number of states and rows: the lines outside brackets, and the lists and strings inside them.
/// A list that runs on past the limit of a line is refused on the way.
fn pieces(text: &str) -> Result<u64, ReadError> {
    let (mut depth, mut pieces, mut quotes) = (0_u64, 0, 0);
    let mut before = b'\n';
    let mut piece_start = 0;
    for (at, byte) in text.bytes().enumerate() {
        if matches!(byte, b'[' | b'(' | b'{' | b'"' | b'\'' | b'\n' | b'\r') {
            piece_start = at;
        } else if depth > 0 && at - piece_start > MAX_LINE_BYTES {
            return Err(too_long(1 + text[..piece_start].matches('\n').count()));
        }
        match byte {
            b'[' | b'(' | b'{' => {
                depth += 1;
                pieces += 1;
            }
            b']' | b')' | b'}' => depth = depth.saturating_sub(1),
            b'"' | b'\'' if depth > 0 && before.is_ascii_digit() => quotes += 1,
            b'\n' | b'\r' if depth == 0 && !matches!(before, b'\n' | b'\r') => pieces += 1,
            _ => {}
        }
        before = byte;
    }
    Ok(pieces.max(quotes))
}
