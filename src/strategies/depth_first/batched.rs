//! Depth-first search under a bound, which takes many nodes off its stack at a time.
//!
//! All the children of a batch start their table look-ups before any is read, so the waits for memory overlap;
//! and the loops have no branch that depends on a node. A search that fails visits the same nodes as one that
//! goes node by node.

use std::hint::select_unpredictable;

use super::idastar::Scale;
use crate::search::*;

const BATCH: usize = 16;

/// A step has 24 bits for the number of a root.
pub(super) const MOST_ROOTS: usize = 1 << 24;

/// A move, and the place in a trail of the one before it.
#[derive(Clone, Copy)]
pub(super) struct Step {
    before: u32,
    /// The move is in the low byte, and the number of the root that it descends from in the others.
    tag: u32,
}

impl Step {
    /// The step of the start state.
    const NONE: Step = Step { before: u32::MAX, tag: 0 };
}

pub(super) struct Node<D: Domain, H: Heuristic<D>> {
    state: D::State,
    pub(super) memo: H::Memo,
    history: History,
    pub(super) g: Cost,
    step: Step,
}

impl<D: Domain, H: Heuristic<D>> Node<D, H> {
    pub(super) fn root(problem: &Problem<D, H>, memo: H::Memo) -> Self {
        let (state, history) = (problem.start.clone(), problem.domain.history(problem.start));
        Node { state, memo, history, g: 0, step: Step::NONE }
    }

    pub(super) fn root_number(&self) -> usize {
        (self.step.tag >> 8) as usize
    }

    /// With its step in a trail, and its label and number in a fringe.
    pub(super) fn bytes(domain: &D) -> usize {
        size_of::<Self>() + domain.key_heap_bytes() + size_of::<(Step, Label, u32)>()
    }
}

impl<D: Domain, H: Heuristic<D>> Clone for Node<D, H> {
    #[inline(always)]
    fn clone(&self) -> Self {
        Node { state: self.state.clone(), ..*self }
    }
}

/// A move that is about to be made from one of the batch's nodes.
#[derive(Clone, Copy, Default)]
struct Branch {
    history: History,
    parent: u8,
    action: Move,
}

pub(super) struct Stack<'p, D: Domain, H: Heuristic<D>> {
    problem: Problem<'p, D, H>,
    scale: Scale,
    /// Only the first `height` nodes are waiting; the rest is room for children.
    nodes: Vec<Node<D, H>>,
    height: usize,
    /// The steps of expanded nodes. Higher in the stack means later in the trail.
    pub(super) trail: Vec<Step>,
    batch: Vec<Node<D, H>>,
    branches: Vec<Branch>,
    probes: Vec<(D::State, Cost, H::Probe)>,
    /// The first `cut_count` are the last batch's children beyond the bound.
    cut: Vec<Node<D, H>>,
    cut_count: usize,
    /// The least f beyond the bound so far.
    pub(super) least_cut: u64,
}

impl<'p, D: Domain, H: Heuristic<D>> Stack<'p, D, H> {
    /// An empty stack. `filler` takes up the room that is not in use.
    pub(super) fn new(
        problem: &Problem<'p, D, H>,
        scale: Scale,
        trail: Vec<Step>,
        filler: &Node<D, H>,
    ) -> Self {
        let most_children = BATCH * problem.domain.move_count();
        Stack {
            problem: *problem,
            scale,
            nodes: vec![filler.clone(); BATCH],
            height: 0,
            trail,
            batch: Vec::with_capacity(BATCH),
            branches: vec![Branch::default(); most_children],
            probes: Vec::with_capacity(most_children),
            cut: vec![filler.clone(); most_children + 1],
            cut_count: 0,
            least_cut: u64::MAX,
        }
    }

    /// Fills a batch from `roots` if the stack is too low for one, and says whether there is anything to expand.
    #[inline]
    pub(super) fn top_up<'n>(&mut self, roots: &mut impl Iterator<Item = (u32, &'n Node<D, H>)>) -> bool
    where
        Node<D, H>: 'n,
    {
        while self.height < BATCH
            && let Some((number, root)) = roots.next()
        {
            self.nodes[self.height].clone_from(root);
            self.nodes[self.height].step.tag = number << 8 | root.step.tag & 0xFF;
            self.height += 1;
        }
        self.height > 0
    }

    /// Drops the steps after the first `kept` that no waiting node leads back to.
    #[inline]
    pub(super) fn shorten_trail(&mut self, kept: usize) {
        let needed = self.nodes[..self.height].last().map_or(0, |top| top.step.before.wrapping_add(1));
        self.trail.truncate(kept.max(needed as usize));
    }

    pub(super) fn waiting(&self) -> &[Node<D, H>] {
        &self.nodes[..self.height]
    }

    /// The children of the last batch that were beyond the bound.
    pub(super) fn cut(&self) -> &[Node<D, H>] {
        &self.cut[..self.cut_count]
    }

    /// Replaces the top of the stack by its children within the bound. If one of the top nodes is the goal, it
    /// offers the path instead, and says so.
    #[inline(never)]
    #[allow(unsafe_code)]
    pub(super) fn expand_batch(&mut self, bound: u64, run: &mut Run) -> Result<bool, Stop> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("popcnt")
        {
            // SAFETY: the processor has just said that it has these instructions.
            return unsafe { self.expand_with_bit_instructions(bound, run) };
        }
        self.expand_portably(bound, run)
    }

    /// The same code, compiled for processors that count and shift bits in one step.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "bmi1,bmi2,popcnt")]
    fn expand_with_bit_instructions(&mut self, bound: u64, run: &mut Run) -> Result<bool, Stop> {
        self.expand_portably(bound, run)
    }

    #[inline(always)]
    fn expand_portably(&mut self, bound: u64, run: &mut Run) -> Result<bool, Stop> {
        let (Problem { domain, heuristic, goal, .. }, scale) = (self.problem, self.scale);
        let top = &self.nodes[self.height.saturating_sub(BATCH)..self.height];
        if let Some(node) = top.iter().find(|node| node.state == *goal) {
            self.problem.offer(self.path(node.step), run);
            return Ok(true);
        }
        let count = run.expand_up_to(top.len())?;
        self.make_room(run)?;
        let (first_step, mut height) = (self.trail.len() as u32, self.height - count);
        self.batch.clear();
        self.batch.extend_from_slice(&self.nodes[height..self.height]);
        self.trail.extend(self.batch.iter().map(|node| node.step));
        let (batch, branches) = (&self.batch[..], &mut self.branches[..]);

        let mut children = 0;
        for (parent, node) in (0..).zip(batch) {
            for action in (0..domain.move_count()).map(|number| Move(number as u8)) {
                let history = domain.follow(&node.state, node.history, action);
                branches[children] = Branch { history: history.unwrap_or_default(), parent, action };
                children += usize::from(history.is_some());
            }
        }
        run.generate(children);

        self.probes.clear();
        for branch in &branches[..children] {
            let parent = &batch[usize::from(branch.parent)];
            let (state, change) = domain.successor(&parent.state, branch.action);
            let probe = heuristic.probe(&parent.memo, &state, change);
            self.probes.push((state, parent.g + domain.cost(change), probe));
        }

        let (stack, cut) = (&mut self.nodes[..], &mut self.cut[..]);
        let (mut cut_count, mut least_cut) = (0, self.least_cut);
        for (branch, (state, g, probe)) in branches.iter().zip(self.probes.drain(..)) {
            let parent = &batch[usize::from(branch.parent)];
            let memo = heuristic.read(&parent.memo, probe);
            let tag = parent.step.tag & !0xFF | u32::from(branch.action.0);
            let step = Step { before: first_step + u32::from(branch.parent), tag };
            let f = scale.f(g, heuristic.value(&memo));
            let is_within = f <= bound;
            let place = select_unpredictable(is_within, &mut stack[height], &mut cut[cut_count]);
            *place = Node { state, memo, history: branch.history, g, step };
            height += usize::from(is_within);
            cut_count += usize::from(!is_within);
            least_cut = least_cut.min(select_unpredictable(is_within, u64::MAX, f));
        }
        (self.height, self.cut_count, self.least_cut) = (height, cut_count, least_cut);
        Ok(false)
    }

    #[inline]
    fn make_room(&mut self, run: &mut Run) -> Result<(), Stop> {
        let needed = self.height + self.branches.len() + 1;
        if self.nodes.len() < needed {
            run.reserve((2 * needed - self.nodes.len()) * Node::<D, H>::bytes(self.problem.domain))?;
            self.nodes.resize(2 * needed, self.cut[0].clone());
        }
        Ok(())
    }

    /// The memory that it has asked its run for.
    pub(super) fn reserved_bytes(&self) -> usize {
        (self.nodes.len() - BATCH) * Node::<D, H>::bytes(self.problem.domain)
    }

    fn path(&self, last: Step) -> Vec<Move> {
        let steps = std::iter::successors(Some(last), |step| self.trail.get(step.before as usize).copied());
        let mut path: Vec<Move> = steps.map(|step| Move(step.tag as u8)).collect();
        path.pop();
        path.reverse();
        path
    }
}
