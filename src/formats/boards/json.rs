//! JSON with objects in it, as one document or one to a line. Bare lists are left to `lists`.

use serde_json::{Map, Value};

use super::{BoardEntry, ReadOptions, goal_for, names, read_one, read_plain};
use crate::formats::ReadError;
use crate::formats::text::{numbered_lines, without_comment, without_comment_lines};
use crate::puzzle::Shape;

pub(in crate::formats) fn has_objects(text: &str) -> bool {
    let signs = numbered_lines(text).flat_map(|(_, line)| without_comment(line).chars());
    signs.filter(|sign| !sign.is_whitespace()).skip_while(|&sign| sign == '[').take(2).eq(['{', '"'])
}

pub(super) fn read(text: &str, options: ReadOptions) -> Result<Vec<BoardEntry>, ReadError> {
    let text = &without_comment_lines(text);
    let mut reader = Reader { unread: text, line: 1, entries: Vec::new() };
    for value in serde_json::Deserializer::from_str(text).into_iter::<Value>() {
        let invalid =
            |error: serde_json::Error| ReadError::at(error.line(), format!("invalid JSON: {error}"));
        reader.walk(&value.map_err(invalid)?, options)?;
    }
    if reader.entries.is_empty() {
        return Err(ReadError::at(1, "the JSON holds no board; put one under the key \"board\""));
    }
    Ok(reader.entries)
}

struct Reader<'t> {
    unread: &'t str,
    line: usize,
    entries: Vec<BoardEntry>,
}

impl Reader<'_> {
    /// The parser limits nesting, and so the depth of this recursion.
    fn walk(&mut self, value: &Value, options: ReadOptions) -> Result<(), ReadError> {
        match value {
            Value::Array(values) => values.iter().try_for_each(|value| self.walk(value, options)),
            Value::Object(object) => {
                let options = ReadOptions { size: size(object).or(options.size), ..options };
                self.object(object, options).map_err(|error| error.on_line(self.line))
            }
            _ => Ok(()),
        }
    }

    fn object(&mut self, object: &Map<String, Value>, options: ReadOptions) -> Result<(), ReadError> {
        let first = self.entries.len();
        let named = |is_it: fn(&str) -> bool| {
            object.iter().filter(move |(key, _)| is_it(key)).map(|(_, value)| value)
        };
        let members: Vec<(&str, &Value)> = object.iter().map(|(key, value)| (key.as_str(), value)).collect();
        let place =
            |keys: Vec<&str>| names::board_places(&keys).into_iter().find(|&at| holds_tiles(members[at].1));
        if let Some(at) = place(members.iter().map(|&(key, _)| key).collect()) {
            self.advance_to(members[at].0);
            let entry = BoardEntry::new(read_one(&text_of(members[at].1), options)?, self.line);
            self.entries
                .push(BoardEntry { optimum: named(names::is_optimum).find_map(Value::as_u64), ..entry });
        } else if let Some(at) = place(members.iter().map(|(key, _)| key.trim_end_matches('s')).collect()) {
            self.advance_to(members[at].0);
            let entries = read_plain(&text_of(members[at].1), options)?;
            self.entries.extend(entries.into_iter().map(|entry| BoardEntry { line: self.line, ..entry }));
        } else {
            let mut others = members.iter().filter(|(key, _)| !names::is_goal(key));
            others.try_for_each(|(_, value)| self.walk(value, options))?;
        }
        if let Some(goal) = named(names::is_goal).find_map(goal_text) {
            for entry in self.entries[first..].iter_mut().filter(|entry| entry.goal.is_none()) {
                entry.goal = Some(goal_for(&entry.board, &goal, options)?);
            }
        }
        Ok(())
    }

    /// Moves to the next use of a key, as parsed values do not know their lines.
    fn advance_to(&mut self, key: &str) {
        let (passed, unread) = self.unread.split_once(&format!("\"{key}\"")).unwrap_or_default();
        self.line += passed.matches('\n').count();
        self.unread = unread;
    }
}

fn holds_tiles(value: &Value) -> bool {
    match value {
        Value::Array(values) => values.first().is_some_and(|first| !first.is_object()),
        _ => value.is_string(),
    }
}

/// The text of a goal, if the value can be meant as one: `"final": true` and `"target": 30` are not.
fn goal_text(value: &Value) -> Option<String> {
    match value {
        Value::Object(object) => {
            let keys: Vec<&str> = object.keys().map(String::as_str).collect();
            names::board_places(&keys).into_iter().find_map(|at| goal_text(&object[keys[at]]))
        }
        Value::Number(digits) => Some(digits.to_string()).filter(|digits| digits.len() > 5),
        _ => holds_tiles(value).then(|| text_of(value)),
    }
}

fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn size(object: &Map<String, Value>) -> Option<Shape> {
    let side = |keys: &[&str]| keys.iter().find_map(|&key| usize::try_from(object.get(key)?.as_u64()?).ok());
    let written = object.get("size").and_then(|size| size.as_str()?.parse().ok());
    written.or_else(|| Shape::new(side(&["rows", "height"])?, side(&["columns", "cols", "width"])?).ok())
}
