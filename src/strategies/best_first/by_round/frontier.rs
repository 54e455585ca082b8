//! A frontier that looks a child up among the known states only when that can make a difference.
//!
//! Nearly half of the children of a weighted search never get their turn. So each waits with the others of its label
//! until that label is the first in an order. Its cheaper twins have the same h, and so have come first. The group is
//! then admitted as a whole, oldest first, which leaves the nodes and the order that a [`Frontier`] would have had.

use std::hash::Hash;
use std::iter::once;
use std::mem::{replace, take};

use foldhash::fast::FixedState;
use hashbrown::HashMap;

use super::nodes::{Node, Nodes, Span, Status};
use super::queue::Queue;
use crate::search::*;

/// More than the labels that the children of a round usually have.
const CURSORS: usize = 256;
/// A group's room for nodes doubles from the one to the other.
const FIRST_ROOM: usize = 16;
const LARGEST_ROOM: usize = 512;
/// A group with its first spans and its share of the map, all of which grow by doubling.
const GROUP_BYTES: usize = 256;

/// The nodes that share a label.
struct Peers {
    label: Label,
    /// Those that have not been taken.
    queue: Queue,
    /// Where its next children go.
    room: Span,
    next_room: usize,
    /// Whether the open list has this group.
    is_listed: bool,
}

/// A short cut to the room of a group that is getting children.
#[derive(Clone, Default)]
struct Cursor {
    g: Cost,
    h: Cost,
    room: Span,
    group: Option<usize>,
}

/// A group whose turn has come.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub label: Label,
    group: usize,
}

pub(super) struct LazyFrontier<K> {
    pub nodes: Nodes<K>,
    /// In place of nodes, it has the number of each group that may have some.
    pub open: OpenList,
    groups: Vec<Peers>,
    by_label: HashMap<Label, usize, FixedState>,
    cursors: [Cursor; CURSORS],
    cursors_in_use: Vec<usize>,
    /// The numbers of the children that are being added.
    seats: Vec<u32>,
    /// The groups whose first waiting children have come since the last [`settle`](Self::settle).
    touched: Vec<usize>,
    /// The spans that are about to be admitted.
    due: Vec<Span>,
    oldest_first: bool,
}

impl<K: Clone + Hash + Eq> LazyFrontier<K> {
    /// A frontier with the root added, at an h of 0.
    pub fn new(root: K, oldest_first: bool, run: &mut Run) -> Result<Self, Stop> {
        let mut frontier = LazyFrontier {
            nodes: Nodes::new(root.clone())?,
            open: OpenList::default(),
            groups: Vec::new(),
            by_label: HashMap::default(),
            cursors: std::array::from_fn(|_| Cursor::default()),
            cursors_in_use: Vec::new(),
            seats: Vec::new(),
            touched: Vec::new(),
            due: Vec::new(),
            oldest_first,
        };
        run.counter("reopened");
        run.generate(1);
        frontier.add(0, once(0), once((root, Move(0))), run)?;
        Ok(frontier)
    }

    /// Adds children that share a g, each with its h and its move. They count from the next [`settle`](Self::settle).
    #[inline(always)]
    pub fn add(
        &mut self,
        g: Cost,
        estimates: impl ExactSizeIterator<Item = Cost>,
        children: impl Iterator<Item = (K, Move)>,
        run: &mut Run,
    ) -> Result<(), Stop> {
        // In one loop, each child would wait until the one before it had been written.
        let mut seats = take(&mut self.seats);
        seats.resize(estimates.len(), 0);
        for (seat, h) in seats.iter_mut().zip(estimates) {
            *seat = self.seat(g, h, run)?;
        }
        self.nodes.fill(&seats, children);
        self.seats = seats;
        run.work(self.seats.len())
    }

    /// The number of the next node of a label.
    #[inline(always)]
    fn seat(&mut self, g: Cost, h: Cost, run: &mut Run) -> Result<u32, Stop> {
        let slot = h.wrapping_add(g.wrapping_mul(17)) as usize % CURSORS;
        let cursor = &self.cursors[slot];
        let mut number = cursor.room.start;
        if (cursor.g, cursor.h) != (g, h) || number == cursor.room.end {
            number = self.aim(slot, Label::new(g, h), run)?;
        }
        self.cursors[slot].room.start = number + 1;
        Ok(number)
    }

    /// Points a cursor at free room of a label's group, and gives the first number there.
    #[cold]
    #[inline(never)]
    fn aim(&mut self, slot: usize, label: Label, run: &mut Run) -> Result<u32, Stop> {
        if self.cursors[slot].group.is_none() {
            self.cursors_in_use.push(slot);
        }
        self.lift(slot);
        let group = *self.by_label.entry(label).or_insert(self.groups.len());
        if group == self.groups.len() {
            run.reserve(GROUP_BYTES)?;
            let queue = Queue::new(self.oldest_first);
            self.groups.push(Peers { label, queue, room: 0..0, next_room: FIRST_ROOM, is_listed: false });
        }
        let peers = &mut self.groups[group];
        if peers.room.is_empty() {
            peers.room = self.nodes.allot(peers.next_room, label.g, run)?;
            peers.next_room = LARGEST_ROOM.min(2 * peers.next_room);
        }
        self.cursors[slot] = Cursor { g: label.g, h: label.h, room: peers.room.clone(), group: Some(group) };
        Ok(peers.room.start)
    }

    /// Tells a cursor's group of the children that it has written.
    fn lift(&mut self, slot: usize) {
        let Cursor { room, group: Some(group), .. } = take(&mut self.cursors[slot]) else { return };
        let peers = &mut self.groups[group];
        if !peers.queue.has_waiting() {
            self.touched.push(group);
        }
        peers.queue.push_waiting(peers.room.start..room.start);
        peers.room = room;
    }

    /// Puts the added children in the orders. It admits those whose label `has_been_passed`, as they may be cheaper ways
    /// to closed nodes, and so change a path.
    #[inline(never)]
    pub fn settle(&mut self, has_been_passed: impl Fn(Label) -> bool, run: &mut Run) -> Result<(), Stop> {
        while let Some(slot) = self.cursors_in_use.pop() {
            self.lift(slot);
        }
        while let Some(group) = self.touched.pop() {
            let peers = &mut self.groups[group];
            if !replace(&mut peers.is_listed, true) {
                self.open.push(peers.label, NodeId::at(group), run)?;
            }
            if has_been_passed(peers.label) {
                self.due.extend(peers.queue.call_up());
            }
            run.work(1)?;
        }
        self.admit_due(run)
    }

    fn admit_due(&mut self, run: &mut Run) -> Result<(), Stop> {
        if !self.due.is_empty() {
            self.nodes.admit(&self.due, run)?;
            self.due.clear();
        }
        Ok(())
    }

    /// The first group in an order that has an open node. It is admitted on the way.
    #[inline(never)]
    pub fn best(&mut self, order: Order, run: &mut Run) -> Result<Option<Turn>, Stop> {
        while let Some(first) = self.open.best(order)
            && let Some(group) = self.open.upcoming(first, true, 0).map(NodeId::index)
        {
            self.due.extend(self.groups[group].queue.call_up());
            self.admit_due(run)?;
            if self.has_open_node(group, run)? {
                return Ok(Some(Turn { label: first.label, group }));
            }
            self.open.pop(first, true, |_| true, run);
            self.groups[group].is_listed = false;
        }
        Ok(None)
    }

    /// Drops the beaten nodes that would be taken first, and says whether any node is left.
    fn has_open_node(&mut self, group: usize, run: &mut Run) -> Result<bool, Stop> {
        let queue = &mut self.groups[group].queue;
        while let Some(next) = queue.peek() {
            if self.nodes.node(next as usize).status == Status::Open {
                return Ok(true);
            }
            queue.take(1);
            run.work(1)?;
        }
        Ok(false)
    }

    /// Takes from 1 to `most` of a group's next nodes, and gives them oldest first. Any of them may be beaten.
    #[inline(always)]
    pub fn take(&mut self, turn: Turn, most: usize) -> Option<&mut [Node<K>]> {
        let span = self.groups[turn.group].queue.take(most)?;
        Some(self.nodes.span(&span))
    }
}
