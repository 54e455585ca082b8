//! The nodes of one label, in the order in which they came.

use std::collections::VecDeque;
use std::mem::take;

use super::nodes::{Span, can_join};

pub(super) struct Queue {
    /// Oldest first. None is empty.
    spans: VecDeque<Span>,
    /// How many of the last spans have not been looked up.
    waiting: usize,
    oldest_first: bool,
}

impl Queue {
    pub fn new(oldest_first: bool) -> Queue {
        Queue { spans: VecDeque::new(), waiting: 0, oldest_first }
    }

    pub fn has_waiting(&self) -> bool {
        self.waiting > 0
    }

    pub fn push_waiting(&mut self, span: Span) {
        match self.spans.back_mut() {
            Some(last) if self.waiting > 0 && can_join(last, &span) => last.end = span.end,
            _ => {
                self.spans.push_back(span);
                self.waiting += 1;
            }
        }
    }

    /// The spans that were waiting, oldest first. They now count as looked up.
    pub fn call_up(&mut self) -> impl Iterator<Item = Span> {
        self.spans.range(self.spans.len() - take(&mut self.waiting)..).cloned()
    }

    /// The node whose turn is next.
    #[inline]
    pub fn peek(&self) -> Option<u32> {
        Some(if self.oldest_first { self.spans.front()?.start } else { self.spans.back()?.end - 1 })
    }

    /// Takes from 1 to `most` of the nodes whose turn is next.
    #[inline]
    pub fn take(&mut self, most: usize) -> Option<Span> {
        let span = if self.oldest_first { self.spans.front_mut() } else { self.spans.back_mut() }?;
        if span.len() <= most {
            if self.oldest_first { self.spans.pop_front() } else { self.spans.pop_back() }
        } else if self.oldest_first {
            span.start += most as u32;
            Some(span.start - most as u32..span.start)
        } else {
            span.end -= most as u32;
            Some(span.end..span.end + most as u32)
        }
    }
}
