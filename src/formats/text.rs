//! Bytes to text, however an editor saved them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::ReadError;

/// Fifteen million contest boards.
const MAX_FILE_BYTES: u64 = 256 << 20;

/// Reads a file in UTF-8, UTF-16 or Latin-1, with or without a byte-order mark. A binary file is refused.
pub fn read_text(path: &Path) -> Result<String, ReadError> {
    read_verbatim(path).map(in_plain_type)
}

/// Like [`read_text`], but quotes, dashes and spaces stay as they are.
pub(crate) fn read_verbatim(path: &Path) -> Result<String, ReadError> {
    let name = path.display().to_string();
    if path.is_dir() {
        return Err(ReadError::new("this is a folder; name a file in it").in_file(name));
    }
    match File::open(path) {
        Ok(file) => verbatim_from(file, &name),
        Err(cause) => Err(ReadError::new(format!("cannot be read: {cause}")).in_file(name)),
    }
}

/// Like [`read_text`], for a stream that messages call `name`.
pub(crate) fn read_text_from(stream: impl Read, name: &str) -> Result<String, ReadError> {
    verbatim_from(stream, name).map(in_plain_type)
}

fn verbatim_from(stream: impl Read, name: &str) -> Result<String, ReadError> {
    let mut bytes = Vec::with_capacity(1 << 15);
    let text = match stream.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes) {
        Err(cause) => Err(format!("cannot be read: {cause}")),
        Ok(size) if size as u64 > MAX_FILE_BYTES => {
            Err(format!("the file is larger than {} MB; split it", MAX_FILE_BYTES >> 20))
        }
        Ok(_) => decode(bytes).ok_or("this is a binary file; save it as plain text or CSV".to_owned()),
    };
    text.map_err(|problem| ReadError::new(problem).in_file(name))
}

fn decode(bytes: Vec<u8>) -> Option<String> {
    let mut text = match bytes[..] {
        [0xFF, 0xFE, ..] | [1..=127, 0, 1..=127, 0, ..] => utf16(&bytes, u16::from_le_bytes)?,
        [0xFE, 0xFF, ..] | [0, 1..=127, 0, 1..=127, ..] => utf16(&bytes, u16::from_be_bytes)?,
        // Tiles are ASCII, so a wrong guess at a legacy code page can only garble a title.
        _ => String::from_utf8(bytes)
            .unwrap_or_else(|error| error.as_bytes().iter().map(|&byte| char::from(byte)).collect()),
    };
    text.drain(..text.len() - text.trim_start_matches('\u{FEFF}').len());
    // DOS tools end a file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\x1A').len());
    text.bytes().all(|byte| byte >= b' ' || byte.is_ascii_whitespace()).then_some(text)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<String> {
    let (pairs, []) = bytes.as_chunks() else { return None };
    char::decode_utf16(pairs.iter().map(|&pair| unit(pair))).map(Result::ok).collect()
}

/// Drops marks that cannot be seen, and undoes a word processor's spaces, dashes and quotes, and full-width type.
pub(crate) fn in_plain_type(text: String) -> String {
    if text.is_ascii() { text } else { text.chars().filter_map(plain).collect() }
}

fn plain(c: char) -> Option<char> {
    match c {
        '\u{FEFF}' | '\u{200B}' => None,
        '\u{A0}' | '\u{2009}' | '\u{202F}' => Some(' '),
        '–' | '—' => Some('-'),
        '“' | '”' => Some('"'),
        '‘' | '’' => Some('\''),
        '！'..='～' => char::from_u32(u32::from(c) - u32::from('！') + u32::from('!')),
        _ => Some(c),
    }
}

/// The lines of a text with their numbers, from 1. They may end in LF, CRLF or CR.
pub(crate) fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r')))
}

/// The text without the lines that are all comment, for JSON, whose strings may hold a `#`.
pub(super) fn without_comment_lines(text: &str) -> String {
    let kept = |(_, line)| [if without_comment(line).is_empty() { "" } else { line }, "\n"];
    numbered_lines(text).flat_map(kept).collect()
}

/// A line without its `#` or `//` comment and its outer spaces. A Markdown fence is a comment too.
pub(crate) fn without_comment(line: &str) -> &str {
    // A spreadsheet's failed cell must not hide its row.
    const FAILED_CELLS: [&str; 6] = ["N/A", "REF!", "DIV/0!", "VALUE!", "NAME?", "NUM!"];
    let line = match line.split_once('#') {
        Some((before, after)) if !FAILED_CELLS.iter().any(|cell| after.starts_with(cell)) => before.trim(),
        _ => line.trim(),
    };
    if line.starts_with("//") || line.starts_with("```") { "" } else { line }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn encodings_give_the_same_text() {
        let wide = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
        for bytes in [
            b"\xEF\xBB\xBF1 2/3 0".to_vec(),
            b"1\xA02/3 0\x1A".to_vec(),
            wide("\u{FEFF}1 2/3 0", u16::to_le_bytes),
            wide("\u{FEFF}1 2/3 0", u16::to_be_bytes),
            wide("1 2/3 0", u16::to_le_bytes),
        ] {
            assert_eq!(decode(bytes).map(in_plain_type).as_deref(), Some("1 2/3 0"));
        }
    }

    #[test]
    fn binary_files_are_refused() {
        assert_eq!(decode(b"PK\x03\x04\x14\0".to_vec()), None);
        assert_eq!(decode(b"\xFF\xFE1".to_vec()), None);
    }

    #[test]
    fn every_line_ending_counts_once() {
        let lines: Vec<_> = numbered_lines("a\r\nb\rc\n\nd").collect();
        assert_eq!(lines, [(1, "a"), (2, "b"), (3, "c"), (4, ""), (5, "d")]);
    }
}
