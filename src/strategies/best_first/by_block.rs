//! A\* for a domain whose moves mostly lead to [near ranks](Domain::HAS_NEAR_RANKS).
//!
//! It makes the same expansions in the same order as the common loop with its default ties. Nodes lie in blocks of
//! neighbouring ranks, so most children are in their parent's block, and are found with no hashing and no wait for memory.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::search::*;

/// The nodes of a block, with one bit each in a `u64`.
const BLOCK: usize = 64;
/// A stack's share of the map.
const STACK_BYTES: usize = 64;

struct Block {
    costs: [Cost; BLOCK],
    actions: [Move; BLOCK],
    closed: u64,
}

/// The blocks that have a node, numbered in the order in which they got one.
struct Blocks {
    numbers: StateMap<usize, u32>,
    blocks: Arena<Block>,
}

impl Blocks {
    /// The number of the block with this rank, which is added if need be.
    #[inline(always)]
    fn number_of(&mut self, rank: usize, run: &mut Run) -> Result<u32, Stop> {
        let next = self.blocks.len() as u32;
        if let Some(&mut known) = self.numbers.add(rank / BLOCK, next, run)? {
            return Ok(known);
        }
        self.blocks.push(Block { costs: [Cost::MAX; BLOCK], actions: [Move(0); BLOCK], closed: 0 }, run)?;
        Ok(next)
    }

    fn last_move(&self, rank: usize) -> Option<Move> {
        let block = &self.blocks[*self.numbers.get(&(rank / BLOCK))? as usize];
        (block.costs[rank % BLOCK] < Cost::MAX).then(|| block.actions[rank % BLOCK])
    }
}

/// For each f and g, the keys of the open nodes with the numbers of their blocks. A node whose g has since fallen is
/// stale there.
struct Open<K>(BTreeMap<(Cost, Reverse<Cost>), Stack<K>>);
type Stack<K> = Vec<(K, u32)>;

impl<K> Open<K> {
    #[inline(always)]
    fn push(&mut self, label: Label, entry: (K, u32), run: &mut Run) -> Result<(), Stop> {
        let stack = self.0.entry((label.f(), Reverse(label.g))).or_default();
        if stack.capacity() == 0 {
            run.reserve(STACK_BYTES)?;
        }
        run.push(stack, entry)
    }

    /// The newest entry of least f and greatest g, after that f and g.
    #[inline(always)]
    fn pop(&mut self, run: &mut Run) -> Option<(Cost, Cost, (K, u32))> {
        loop {
            let mut first = self.0.first_entry()?;
            let (f, Reverse(g)) = *first.key();
            match first.get_mut().pop() {
                Some(entry) => return Some((f, g, entry)),
                None => run.release(STACK_BYTES + first.remove().capacity() * size_of::<(K, u32)>()),
            }
        }
    }
}

#[inline(never)]
pub(super) fn find_path<D: Domain, H: Heuristic<D>>(
    problem: &Problem<D, H>,
    bound: &mut RisingBound,
    run: &mut Run,
) -> Result<Option<Vec<Move>>, Stop> {
    let domain = problem.domain;
    let heuristic = problem.heuristic;
    let mut store = Blocks { numbers: StateMap::new(0), blocks: Arena::new(0) };
    let mut open = Open(BTreeMap::new());
    run.counter("reopened");
    run.generate(1);
    let root = domain.rank(problem.start);
    let number = store.number_of(root, run)?;
    store.blocks[number as usize].costs[root % BLOCK] = 0;
    open.push(Label::new(0, problem.estimate(problem.start)), (domain.key(problem.start), number), run)?;

    while let Some((f, g, (key, own_number))) = open.pop(run) {
        let state = domain.state(&key);
        let own_rank = domain.rank(&state);
        let own_block = &mut store.blocks[own_number as usize];
        if own_block.costs[own_rank % BLOCK] != g {
            run.work(1)?;
            continue;
        }
        bound.raise(f, run);
        if state == *problem.goal {
            let last_move = |state: &D::State| store.last_move(domain.rank(state));
            let nodes = store.blocks.len() * BLOCK;
            return trace_back(domain, [problem.start, problem.goal], nodes, &last_move).map(Some);
        }
        run.expand()?;
        own_block.closed |= 1 << (own_rank % BLOCK);

        let memo = heuristic.evaluate(&state);
        let mut children = 0;
        for action in domain.moves(&state) {
            children += 1;
            let (child, change) = domain.successor(&state, action);
            let g = g.saturating_add(domain.cost(change));
            run.note_label(Label::new(g, 0));
            let rank = domain.rank(&child);
            let number =
                if rank / BLOCK == own_rank / BLOCK { own_number } else { store.number_of(rank, run)? };
            let block = &mut store.blocks[number as usize];
            let place = rank % BLOCK;
            if g < block.costs[place] {
                if block.closed >> place & 1 == 1 {
                    block.closed ^= 1 << place;
                    *run.counter("reopened") += 1.0;
                }
                block.costs[place] = g;
                block.actions[place] = action;
                let h = heuristic.value(&heuristic.update(&memo, &child, change));
                open.push(Label::new(g, h), (domain.key(&child), number), run)?;
            }
        }
        // The step back to the parent is not counted.
        run.generate(children - usize::from(g > 0));
    }
    Ok(None)
}
