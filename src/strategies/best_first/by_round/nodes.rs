//! Every child that was generated, and which of them is the cheapest way to its state.

use std::hash::{BuildHasher, Hash};
use std::mem::replace;
use std::ops::Range;

use foldhash::fast::FixedState;

use super::table::Table;
use crate::search::{Cost, Move, Run, Slab, Stop, memory};

/// A chunk of 15-puzzles fills a huge page.
const CHUNK: usize = 1 << 17;
/// The look-ups that are under way at a time.
const AT_ONCE: usize = 1024;
/// The processor drops some prefetches when many are pending, so each is repeated this many look-ups before its turn.
const AHEAD: usize = 24;

/// The numbers of nodes that lie side by side, in one chunk.
pub(super) type Span = Range<u32>;

/// Whether two spans make one.
pub(super) fn can_join(first: &Span, second: &Span) -> bool {
    first.end == second.start && !(second.start as usize).is_multiple_of(CHUNK)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Open,
    Closed,
    /// Not looked up yet, or mere room for a child.
    Waiting,
    /// Another node has its state, and is cheaper or came first.
    Beaten,
}

#[derive(Clone)]
pub(super) struct Node<K> {
    pub key: K,
    pub g: Cost,
    /// The last move on its path.
    pub action: Move,
    pub status: Status,
}

/// The hash of a node's key, and its number.
type Lookup = (u64, u32);

pub(super) struct Nodes<K> {
    chunks: Vec<Slab<Node<K>>>,
    len: usize,
    /// What a node has until its child comes.
    any_key: K,
    /// It has the open and the closed nodes.
    table: Table,
    in_table: usize,
}

#[inline(always)]
fn hash(key: &impl Hash) -> u64 {
    FixedState::default().hash_one(key)
}

#[inline(always)]
fn part<'c, K>(chunks: &'c mut [Slab<Node<K>>], span: &Span) -> &'c mut [Node<K>] {
    &mut chunks[span.start as usize / CHUNK][span.start as usize % CHUNK..][..span.len()]
}

impl<K: Clone + Hash + Eq> Nodes<K> {
    pub fn new(any_key: K) -> Result<Self, Stop> {
        Ok(Nodes { chunks: Vec::new(), len: 0, any_key, table: Table::new()?, in_table: 0 })
    }

    /// Makes room for at least one node and at most `count`, all waiting and with this g.
    pub fn allot(&mut self, count: usize, g: Cost, run: &mut Run) -> Result<Span, Stop> {
        let start = self.len;
        let count = count.min(CHUNK - start % CHUNK);
        let end = u32::try_from(start + count).map_err(|_| Stop::MemoryLimit)?;
        run.reserve(count * size_of::<Node<K>>())?;
        if start.is_multiple_of(CHUNK) {
            self.chunks.push(Slab::with_capacity(CHUNK)?);
        }
        let blank = Node { key: self.any_key.clone(), g, action: Move(0), status: Status::Waiting };
        self.len += self.chunks[start / CHUNK].append_copies(&blank, count);
        Ok(start as u32..end)
    }

    /// Puts children in the nodes with these numbers.
    #[inline(never)]
    pub fn fill(&mut self, numbers: &[u32], children: impl Iterator<Item = (K, Move)>) {
        for (&number, child) in numbers.iter().zip(children) {
            let node = self.node_mut(number);
            (node.key, node.action) = child;
        }
    }

    #[inline(always)]
    pub fn node(&self, number: usize) -> &Node<K> {
        &self.chunks[number / CHUNK][number % CHUNK]
    }

    #[inline(always)]
    fn node_mut(&mut self, number: u32) -> &mut Node<K> {
        &mut self.chunks[number as usize / CHUNK][number as usize % CHUNK]
    }

    #[inline(always)]
    pub fn span(&mut self, span: &Span) -> &mut [Node<K>] {
        part(&mut self.chunks, span)
    }

    /// The open or closed node of a state.
    pub fn find(&self, key: &K) -> Option<&Node<K>> {
        let place = self.table.find(hash(key), |number| self.node(number).key == *key)?;
        Some(self.node(place.number))
    }

    /// Looks waiting nodes up, in order. Each opens if its state is new, or if it is a cheaper way there.
    #[inline(never)]
    pub fn admit(&mut self, spans: &[Span], run: &mut Run) -> Result<(), Stop> {
        self.make_room(spans.iter().map(Span::len).sum(), run)?;
        let mut lookups = [(0, 0); AT_ONCE];
        let mut count = 0;
        for mut span in spans.iter().cloned() {
            while !span.is_empty() {
                let nodes = part(&mut self.chunks, &span);
                for ((lookup, node), number) in lookups[count..].iter_mut().zip(nodes).zip(&mut span) {
                    node.status = Status::Open;
                    *lookup = (hash(&node.key), number);
                    self.table.prefetch(lookup.0);
                    count += 1;
                }
                if count == AT_ONCE {
                    self.look_up(&mut lookups, run)?;
                    count = 0;
                }
            }
        }
        self.look_up(&mut lookups[..count], run)
    }

    /// Each step is a loop of its own, so that its misses of the cache overlap.
    #[inline(never)]
    fn look_up(&mut self, lookups: &mut [Lookup], run: &mut Run) -> Result<(), Stop> {
        let mut doubtful = 0;
        for place in 0..lookups.len() {
            if let Some(&(later, _)) = lookups.get(place + AHEAD) {
                self.table.prefetch(later);
            }
            let (hash, number) = lookups[place];
            if !self.table.add_if_surely_new(hash, number) {
                lookups[doubtful] = (hash, number);
                doubtful += 1;
            }
        }
        self.in_table += lookups.len() - doubtful;
        for &(hash, _) in &lookups[..doubtful] {
            let twin = self.table.guess(hash);
            if let Some(chunk) = self.chunks.get(twin / CHUNK) {
                memory::prefetch(chunk.as_ptr().wrapping_add(twin % CHUNK));
            }
        }
        let reopened =
            lookups[..doubtful].iter().filter(|&&lookup| self.compete(lookup) == Some(Status::Closed));
        let reopened = reopened.count();
        if reopened > 0 {
            *run.counter("reopened") += reopened as f64;
        }
        run.work(lookups.len())
    }

    /// Sets a node against the one that has its state, if any does, and gives the status that the loser had.
    #[inline(always)]
    fn compete(&mut self, (hash, number): Lookup) -> Option<Status> {
        let node = self.node(number as usize);
        let Some(twin) = self.table.find(hash, |twin| self.node(twin).key == node.key) else {
            self.table.add(hash, number);
            self.in_table += 1;
            return None;
        };
        let mut loser = number;
        if node.g < self.node(twin.number).g {
            loser = twin.number as u32;
            self.table.replace(twin, hash, number);
        }
        Some(replace(&mut self.node_mut(loser).status, Status::Beaten))
    }

    /// Makes sure that the table can take `more` nodes.
    #[inline(never)]
    fn make_room(&mut self, more: usize, run: &mut Run) -> Result<(), Stop> {
        if self.table.holds(self.in_table + more, self.len) {
            return Ok(());
        }
        self.table.start_again(self.in_table + more, self.len, run)?;
        let mut lookups = [(0, 0); AT_ONCE];
        let mut number = 0;
        for nodes in self.chunks.iter().flat_map(|chunk| chunk.chunks(AT_ONCE)) {
            let mut count = 0;
            for node in nodes {
                lookups[count] = (hash(&node.key), number);
                self.table.prefetch(lookups[count].0);
                count += usize::from(matches!(node.status, Status::Open | Status::Closed));
                number += 1;
            }
            for (place, &(hash, number)) in lookups[..count].iter().enumerate() {
                self.table.prefetch(lookups[(place + AHEAD) % AT_ONCE].0);
                self.table.add(hash, number);
            }
            run.work(nodes.len())?;
        }
        Ok(())
    }
}
