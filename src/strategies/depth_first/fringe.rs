//! Iterations of IDA* that start from the nodes that an earlier one cut off, not from the root.
//!
//! That saves repeating the earlier iterations. It saves far more in the last, because the nodes nearest to the
//! goal can go first, as in A*. When the cut nodes become too many to keep, the fringe stays where it is for all
//! later iterations. Threads can then share it, and the nodes that led nearest to the goal last time go first.
//!
//! Sen and Bagchi 1989; Powley and Korf 1991; Björnsson, Enzenberger, Holte and Schaeffer 2005.

use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

use super::batched::{MOST_ROOTS, Node, Stack};
use super::idastar::{Iteration, Scale};
use crate::parallel;
use crate::search::*;

/// The roots that a thread takes at a time.
const SHARE: usize = 8;
const LONG_TRAIL: usize = 1 << 14;

pub(super) struct Fringe<'p, D: Domain, H: Heuristic<D>> {
    problem: Problem<'p, D, H>,
    scale: Scale,
    stack: Stack<'p, D, H>,
    /// Every path that is still of interest goes through one of these.
    roots: Roots<D, H>,
    /// The most nodes that may be kept; 0 once there have been more.
    room: usize,
    reserved: usize,
}

impl<'p, D: Domain, H: Heuristic<D>> Fringe<'p, D, H> {
    /// A fringe of the start alone, which will take at most `bytes`, and a quarter of the memory limit.
    pub(super) fn new(
        problem: &Problem<'p, D, H>,
        memo: H::Memo,
        scale: Scale,
        bytes: usize,
        run: &Run,
    ) -> Self {
        let root = Node::root(problem, memo);
        let bytes = bytes.min(run.limits().memory.map_or(usize::MAX, |limit| limit / 4));
        let (stack, room) = (
            Stack::new(problem, scale, Vec::new(), &root),
            (bytes / Node::<D, H>::bytes(problem.domain)).min(MOST_ROOTS / 2),
        );
        let mut roots = Roots::new();
        roots.extend(&[root], problem.heuristic);
        Fringe { problem: *problem, scale, stack, roots, room, reserved: 0 }
    }

    /// Whether it may still move outwards.
    pub(super) fn has_room(&self) -> bool {
        self.room > 0
    }

    pub(super) fn iterate(&mut self, bound: u64, threads: usize, run: &mut Run) -> Result<Iteration, Stop> {
        if self.has_room()
            && let Some(iteration) = self.advance(bound, run)?
        {
            return Ok(iteration);
        }
        self.search_below(bound, threads, run)
    }

    /// The roots within the bound, the most promising first; and the others, with their least f.
    fn split(&self, bound: u64) -> (Vec<u32>, Vec<usize>, u64) {
        let f = |number: usize| self.scale.f(self.roots.labels[number].g, self.roots.labels[number].h);
        let beyond: Vec<_> = (0..self.roots.nodes.len()).filter(|&number| f(number) > bound).collect();
        let least = beyond.iter().map(|&number| f(number)).min().unwrap_or(u64::MAX);
        (self.roots.nearest_first(|number| f(number) <= bound), beyond, least)
    }

    /// Moves the fringe out to the bound. If the room runs out first, it stays where it got to, and gives `None`.
    fn advance(&mut self, bound: u64, run: &mut Run) -> Result<Option<Iteration>, Stop> {
        let (due, beyond, least_beyond) = self.split(bound);
        let (stack, mut next, heuristic) = (&mut self.stack, Roots::new(), self.problem.heuristic);
        stack.least_cut = least_beyond;
        beyond.into_iter().for_each(|number| next.extend(&self.roots.nodes[number..=number], heuristic));
        let mut roots = in_order(&self.roots.nodes, &due);
        while self.room > 0 && stack.top_up(&mut roots) {
            if stack.expand_batch(bound, run)? {
                return Ok(Some(Iteration::Solved));
            }
            next.extend(stack.cut(), heuristic);
            // The old roots may have to be kept twice, and a step takes about a quarter of a node.
            let kept = 2 * self.roots.nodes.len() + next.nodes.len() + stack.trail.len() / 4;
            run.reserve(kept.saturating_sub(self.reserved) * Node::<D, H>::bytes(self.problem.domain))?;
            self.reserved = self.reserved.max(kept);
            self.room = if kept < self.room { self.room } else { 0 };
        }
        next.extend(stack.waiting(), heuristic);
        roots.for_each(|(_, root)| next.extend(std::slice::from_ref(root), heuristic));
        self.roots = next;
        Ok((self.room > 0).then_some(Iteration::CutAt(stack.least_cut)))
    }

    /// Searches below a fringe that stays where it is, and notes how near to the goal each root has led.
    fn search_below(&mut self, bound: u64, threads: usize, run: &mut Run) -> Result<Iteration, Stop> {
        let (due, _, least_beyond) = self.split(bound);
        let (problem, scale, roots, trail) = (self.problem, self.scale, &self.roots.nodes, &self.stack.trail);
        let (taken, nearest) =
            (AtomicUsize::new(0), roots.iter().map(|_| AtomicU32::new(Cost::MAX)).collect::<Vec<_>>());
        let work = |run: &mut Run| {
            let shares = std::iter::from_fn(|| due.chunks(SHARE).nth(taken.fetch_add(1, Relaxed)));
            let mut own_roots = shares.flat_map(|share| in_order(roots, share));
            let Some(filler) = roots.first() else { return Ok(Iteration::CutAt(u64::MAX)) };
            let mut stack = Stack::new(&problem, scale, trail.clone(), filler);
            // A stack that is always topped up never backs up, so now and then it must run dry to shed its trail.
            let must_drain = |stack: &Stack<D, H>| {
                stack.trail.len() > trail.len() + LONG_TRAIL && !stack.waiting().is_empty()
            };
            while must_drain(&stack) || stack.top_up(&mut own_roots) {
                if stack.expand_batch(bound, run)? {
                    return Ok(Iteration::Solved);
                }
                stack.shorten_trail(trail.len());
                for node in stack.cut() {
                    let (h, known) = (problem.heuristic.value(&node.memo), &nearest[node.root_number()]);
                    if h < known.load(Relaxed) {
                        known.store(h, Relaxed);
                    }
                }
            }
            run.release(stack.reserved_bytes());
            Ok(Iteration::CutAt(stack.least_cut))
        };
        let iteration = if threads > 1 { on_threads(threads, run, work) } else { work(run) }?;
        for number in due.iter().map(|&number| number as usize) {
            self.roots.labels[number].extra = nearest[number].load(Relaxed);
        }
        Ok(iteration.and(Iteration::CutAt(least_beyond)))
    }
}

/// The first thread to find the goal thereby proves it optimal, which stops the others.
fn on_threads(
    threads: usize,
    run: &mut Run,
    work: impl Fn(&mut Run) -> Result<Iteration, Stop> + Sync,
) -> Result<Iteration, Stop> {
    let mut workers: Vec<_> =
        (0..threads).map(|_| (Some(run.fork()), Ok(Iteration::CutAt(u64::MAX)))).collect();
    parallel::for_each(threads, workers.iter_mut(), |(slot, ended)| {
        // On this thread's own stack, its counts share no cache line with another's.
        if let Some(mut fork) = slot.take() {
            (*ended, *slot) = (work(&mut fork), Some(fork));
        }
    });
    workers.iter_mut().filter_map(|worker| worker.0.take()).for_each(|fork| run.join(fork));
    if run.is_settled() {
        return Ok(Iteration::Solved);
    }
    workers.into_iter().try_fold(Iteration::CutAt(u64::MAX), |all, worker| Ok(all.and(worker.1?)))
}

/// Nodes, with their labels apart so that sorting need not visit them. A label's `extra` is the least h
/// that the node has led to.
struct Roots<D: Domain, H: Heuristic<D>> {
    nodes: Vec<Node<D, H>>,
    labels: Vec<Label>,
}

impl<D: Domain, H: Heuristic<D>> Roots<D, H> {
    fn new() -> Self {
        Roots { nodes: Vec::new(), labels: Vec::new() }
    }

    fn extend(&mut self, nodes: &[Node<D, H>], heuristic: &H) {
        self.labels.extend(nodes.iter().map(|node| Label {
            g: node.g,
            h: heuristic.value(&node.memo),
            extra: heuristic.value(&node.memo),
        }));
        self.nodes.extend_from_slice(nodes);
    }

    /// The numbers of the nodes that are due, the most promising first: a counting sort.
    fn nearest_first(&self, is_due: impl Fn(usize) -> bool) -> Vec<u32> {
        let h = |number: usize| self.labels[number].extra.min(u16::MAX.into()) as usize;
        let due = || (0..self.labels.len()).filter(|&number| is_due(number));
        let mut starts = vec![0; (0..self.labels.len()).map(h).max().unwrap_or(0) + 2];
        due().for_each(|number| starts[h(number) + 1] += 1);
        (1..starts.len()).for_each(|h| starts[h] += starts[h - 1]);
        let mut sorted = vec![0; starts[starts.len() - 1]];
        for number in due() {
            sorted[starts[h(number)]] = number as u32;
            starts[h(number)] += 1;
        }
        sorted
    }
}

/// The nodes with these numbers, each fetched a little before it is needed.
fn in_order<'n, N>(nodes: &'n [N], numbers: &'n [u32]) -> impl Iterator<Item = (u32, &'n N)> {
    const AHEAD: usize = 16;
    numbers.iter().enumerate().map(move |(place, &number)| {
        if let Some(&later) = numbers.get(place + AHEAD) {
            let later = std::ptr::from_ref(&nodes[later as usize]);
            memory::prefetch(later);
            memory::prefetch(later.wrapping_add(1).wrapping_byte_sub(1));
        }
        (number, &nodes[number as usize])
    })
}
