//! What a reader has to say of a text that it accepts.

use std::fmt::Display;

use super::{ReadError, quoted};

/// A note lists this many names, so that it stays a line that can be read.
const MOST_NAMES: usize = 30;

/// A kind of thing that a file holds and the reader does not use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topic {
    Title,
    Remark,
    Column,
    Key,
    Comment,
    Figure,
}

impl Topic {
    /// The words before the names, and those after.
    fn wording(self) -> (&'static str, &'static str) {
        match self {
            Topic::Title => ("left out as a title or a caption", ""),
            Topic::Remark => ("text beside an instance that is not used", ""),
            Topic::Column => ("columns that are not used", ""),
            Topic::Key => ("keys that are not used", ""),
            Topic::Comment => ("left out as a comment", "; remove the # to have it read"),
            Topic::Figure => ("not taken for an optimum, as it is not a proven one under these rules", ""),
        }
    }
}

#[derive(Debug)]
struct Mention {
    topic: Topic,
    first_line: usize,
    names: Vec<String>,
    has_more: bool,
}

/// The notes on one text. However long that is, they are a few lines: each topic has one.
#[derive(Debug, Default)]
pub(crate) struct Notes {
    mentions: Vec<Mention>,
    sentences: Vec<(usize, String)>,
}

impl Notes {
    /// Names a part of the text.
    pub(crate) fn name(&mut self, topic: Topic, line: usize, text: &str) {
        let name = quoted(text);
        match self.mentions.iter_mut().find(|mention| mention.topic == topic) {
            None => {
                self.mentions.push(Mention { topic, first_line: line, names: vec![name], has_more: false })
            }
            Some(mention) if mention.has_more || mention.names.contains(&name) => {}
            Some(mention) if mention.names.len() == MOST_NAMES => mention.has_more = true,
            Some(mention) => mention.names.push(name),
        }
    }

    /// Adds a note of its own, unless it has been made already.
    pub(crate) fn say(&mut self, line: usize, sentence: impl Display) {
        let sentence = sentence.to_string();
        if self.sentences.len() < MOST_NAMES && self.sentences.iter().all(|(_, said)| *said != sentence) {
            self.sentences.push((line, sentence));
        }
    }

    /// Each note as `FILE, line N: text`, in the order of the text. With no `file` there is no place.
    pub(crate) fn in_file(self, file: &str) -> Vec<String> {
        let worded = |mention: Mention| {
            let (opening, remedy) = mention.topic.wording();
            let more = if mention.has_more { " and more" } else { "" };
            (mention.first_line, format!("{opening}: {}{more}{remedy}", mention.names.join(", ")))
        };
        let mut notes: Vec<_> = self.mentions.into_iter().map(worded).chain(self.sentences).collect();
        notes.sort_by_key(|&(line, _)| line);
        let placed = |(line, note)| match file {
            "" => ReadError::new(note),
            _ => ReadError::at(line, note).in_file(file),
        };
        notes.into_iter().map(|note| placed(note).to_string()).collect()
    }
}
