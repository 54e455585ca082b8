//! The node store: each state once, with the cheapest known way to it.

use super::index::{Index, address_of, hash};
use super::node::{Node, Nodes, Status};
use super::run::{Alarm, Expansion, Watch};
use super::trace_back::{UNTRACEABLE, step_back, trace_back};
use super::{Cost, Domain, Heuristic, Label, Move, NodeId, Problem, Reached, Run, Stop, Stored, memory};

/// An index of up to this size stays in the cache, so there is nothing to gain from prefetching far ahead.
const CACHED_BYTES: usize = 1 << 20;

/// Where the index of a tree has a state.
#[inline(always)]
fn address<D: Domain>(domain: &D, state: &D::State, key: &D::Key) -> u64 {
    if D::STORES_BY_RANK { address_of(domain.rank(state)) } else { hash(key) }
}

/// A successor of an expanded node, not yet in the tree.
#[non_exhaustive]
pub struct Child<D: Domain> {
    /// The state reached.
    pub state: D::State,
    /// The move from the parent.
    pub action: Move,
    /// What that move did.
    pub change: D::Change,
    /// Its g and h. A strategy may set `extra` before it adds the child to a frontier.
    pub label: Label,
    stored: Stored,
    pub(super) hash: u64,
}

impl<D: Domain> Child<D> {
    #[inline(always)]
    pub(super) fn node(&self) -> Node {
        Node { g: self.label.g, stored: self.stored, action: self.action, status: Status::Open }
    }
}

/// The nodes of one search direction, rooted at the problem's start.
///
/// A method that is stopped by a limit leaves the tree whole, so a strategy may go on to use it.
pub struct Tree<'p, D: Domain, H> {
    pub(super) problem: Problem<'p, D, H>,
    goal: D::Key,
    pub(super) nodes: Nodes<D::Key>,
    /// In a traced run, the number in the trace of each expanded node.
    traced: Vec<u64>,
    watch: Option<Watch>,
    alarm: Alarm,
}

impl<'p, D: Domain, H: Heuristic<D>> Tree<'p, D, H> {
    /// A tree of the start state alone.
    #[inline(never)]
    pub fn new(problem: &Problem<'p, D, H>, run: &mut Run) -> Result<Self, Stop> {
        let mut tree = Tree {
            problem: *problem,
            goal: problem.domain.key(problem.goal),
            nodes: Nodes::new(problem.domain.key_heap_bytes()),
            traced: Vec::new(),
            watch: run.watch_from(problem.domain, problem.start),
            alarm: run.alarm(),
        };
        if D::STORES_BY_RANK {
            let count = problem.domain.rank_count();
            let count = count.ok_or(Stop::Error("the domain stores by rank, but has no ranks"))?;
            tree.nodes.index = Index::for_ranks(count, run)?;
        }
        tree.restart(problem.start, &problem.evaluate(problem.start), run)?;
        Ok(tree)
    }

    /// Forgets every node, keeps the memory, and starts again from `root`.
    pub fn restart(&mut self, root: &D::State, memo: &H::Memo, run: &mut Run) -> Result<(), Stop> {
        if D::STORES_BY_RANK {
            // An agent's small searches must not pay for the whole array.
            run.note_work(self.size());
            for id in (0..self.size()).map(NodeId::at) {
                let rank = self.problem.domain.rank(&self.state(id));
                self.nodes.index.vacate(rank);
            }
            self.nodes.entries.clear();
        } else {
            run.note_work(self.nodes.index.bytes() / memory::CACHE_LINE);
            self.nodes.clear();
        }
        run.generate(1);
        let key = self.problem.domain.key(root);
        let stored = self.problem.heuristic.store(memo);
        self.nodes.reach(
            address(self.problem.domain, root, &key),
            key,
            Node { g: 0, stored, action: Move(0), status: Status::Open },
            run,
        )?;
        Ok(())
    }

    /// Closes a node and replaces `children` by its successors, all but its parent. A heuristic that
    /// [takes batches](Heuristic::takes_batches) gets them together.
    #[inline(always)]
    pub fn expand(&mut self, id: NodeId, children: &mut Vec<Child<D>>, run: &mut Run) -> Result<(), Stop> {
        children.clear();
        self.expand_onto(id, children, run)
    }

    /// The same, but the successors go after the `children` that there are.
    #[inline(never)]
    pub fn expand_onto(
        &mut self,
        id: NodeId,
        children: &mut Vec<Child<D>>,
        run: &mut Run,
    ) -> Result<(), Stop> {
        run.expand()?;
        if run.is_traced() {
            self.trace(id, run)?;
        }
        let Problem { domain, heuristic, .. } = self.problem;
        let (key, node) = &mut self.nodes.entries[id.index()];
        node.status = Status::Closed;
        let parent = domain.state(key);
        let g = node.g;
        let back = (id != NodeId::ROOT).then(|| domain.reverse(node.action));
        let earlier = children.len();
        if heuristic.takes_batches() {
            return self.generate_as_batch(&parent, g, back, children, run);
        }
        let memo = heuristic.restore(&parent, node.stored);
        let h = heuristic.value(&memo);
        for action in domain.moves(&parent) {
            if Some(action) == back {
                continue;
            }
            let (state, change) = domain.successor(&parent, action);
            let hash = address(domain, &state, &domain.key(&state));
            self.nodes.index.prefetch(hash);
            let memo = heuristic.update(&memo, &state, change);
            let label = Label::new(g.saturating_add(domain.cost(change)), heuristic.value(&memo));
            run.note_label(label);
            if label.h < h {
                // It is likely to be expanded next.
                self.prefetch_successors(&state, domain.reverse(action));
            }
            children.push(Child { state, action, change, label, stored: heuristic.store(&memo), hash });
        }
        run.generate(children.len() - earlier);
        Ok(())
    }

    #[inline(never)]
    fn generate_as_batch(
        &self,
        parent: &D::State,
        g: Cost,
        back: Option<Move>,
        children: &mut Vec<Child<D>>,
        run: &mut Run,
    ) -> Result<(), Stop> {
        let Problem { domain, heuristic, .. } = self.problem;
        let mut states = Vec::new();
        for action in domain.moves(parent) {
            if Some(action) == back {
                continue;
            }
            let (state, change) = domain.successor(parent, action);
            let hash = address(domain, &state, &domain.key(&state));
            let label = Label::new(g.saturating_add(domain.cost(change)), 0);
            states.push(state.clone());
            children.push(Child { state, action, change, label, stored: Stored::default(), hash });
        }
        run.generate(states.len());
        let memos = self.problem.evaluate_batch(&states, run)?;
        for (child, memo) in children.iter_mut().rev().zip(memos.iter().rev()) {
            child.label.h = heuristic.value(memo);
            child.stored = heuristic.store(memo);
            run.note_label(child.label);
        }
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn trace(&mut self, id: NodeId, run: &mut Run) -> Result<(), Stop> {
        if let Some(watch) = &self.watch {
            self.show(id, watch, run);
            return Ok(());
        }
        while self.traced.len() <= id.index() {
            run.push(&mut self.traced, 0)?;
        }
        let parent = match self.parent(id) {
            Some(parent) if parent.index() < self.traced.len() => self.traced[parent.index()],
            _ => 0,
        };
        let state = self.problem.domain.numbers(&self.state(id));
        self.traced[id.index()] = run.trace((state, parent, self.g(id)))?;
        Ok(())
    }

    /// Shows a watcher the node that is being expanded. It reserves nothing, so that the search goes as it would have.
    fn show(&self, id: NodeId, watch: &Watch, run: &mut Run) {
        let mut watcher = watch.watcher();
        let growth = run.growth(watch.side, self.size());
        if watcher.wants_open_size(growth) {
            watcher.open_size(growth, self.nodes.count_open_with(id));
            run.note_work(self.size());
        }
        let Label { g, h, .. } = self.label(id);
        let state =
            if watcher.wants_states() { self.problem.domain.numbers(&self.state(id)) } else { Vec::new() };
        watcher.expansion(Expansion {
            number: run.expanded(),
            side: watch.side,
            g,
            h: Some(h),
            state: &state,
        });
    }

    /// Adds a child, or lowers the g of its node.
    #[inline(always)]
    pub fn reach(&mut self, child: &Child<D>, run: &mut Run) -> Result<Reached, Stop> {
        self.nodes.reach(child.hash, self.problem.domain.key(&child.state), child.node(), run)
    }

    /// The node of a state.
    #[inline(never)]
    pub fn find(&self, state: &D::State) -> Option<NodeId> {
        let key = self.problem.domain.key(state);
        self.nodes.number_of(address(self.problem.domain, state, &key), &key).map(NodeId::at)
    }

    /// The node with the state of a child, which may come from another tree.
    #[inline(always)]
    pub fn find_child(&self, child: &Child<D>) -> Option<NodeId> {
        self.nodes.number_of(child.hash, &self.problem.domain.key(&child.state)).map(NodeId::at)
    }

    /// Hints that [`find_child`](Self::find_child) will follow.
    #[inline(always)]
    pub fn prefetch_child(&self, child: &Child<D>) {
        self.nodes.index.prefetch(child.hash);
    }

    /// The second half of that hint, for when the first has had its time: it fetches the node that the state may have.
    #[inline(always)]
    pub fn prefetch_twin(&self, child: &Child<D>) {
        if let Some(number) = self.nodes.index.guess(child.hash) {
            self.prefetch_node(NodeId::at(number));
        }
    }

    #[inline(always)]
    fn is_worth_prefetching(&self) -> bool {
        self.problem.domain.has_cheap_successors() && self.nodes.index.bytes() > CACHED_BYTES
    }

    /// Hints that the successors of a state will be looked up, all but the one that `skipped` leads to.
    #[inline(always)]
    fn prefetch_successors(&self, state: &D::State, skipped: Move) {
        let domain = self.problem.domain;
        if self.is_worth_prefetching() {
            for action in domain.moves(state) {
                if action != skipped {
                    let (next, _) = domain.successor(state, action);
                    self.nodes.index.prefetch(address(domain, &next, &domain.key(&next)));
                }
            }
        }
    }

    /// Hints that a node will be expanded, and its children looked up in `tree`.
    #[inline(always)]
    pub(super) fn prefetch_children(&self, id: NodeId, tree: &Self) {
        if tree.is_worth_prefetching() {
            let back = self.problem.domain.reverse(self.nodes.node(id).action);
            tree.prefetch_successors(&self.state(id), back);
        }
    }

    #[inline(always)]
    pub(super) fn prefetch_node(&self, id: NodeId) {
        memory::prefetch(self.nodes.entry(id.index()));
    }

    /// The problem whose start is the root.
    #[inline(always)]
    pub fn problem(&self) -> &Problem<'p, D, H> {
        &self.problem
    }

    /// The number of nodes.
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    /// A node's state.
    #[inline]
    pub fn state(&self, id: NodeId) -> D::State {
        self.problem.domain.state(self.nodes.key(id))
    }

    /// The cost of the cheapest known path to a node.
    #[inline(always)]
    pub fn g(&self, id: NodeId) -> Cost {
        self.nodes.node(id).g
    }

    /// The heuristic's memo for a node.
    #[inline(never)]
    pub fn memo(&self, id: NodeId) -> H::Memo {
        self.problem.heuristic.restore(&self.state(id), self.nodes.node(id).stored)
    }

    /// A node's g and h.
    pub fn label(&self, id: NodeId) -> Label {
        Label::new(self.g(id), self.problem.heuristic.value(&self.memo(id)))
    }

    /// Whether a node is the problem's goal.
    #[inline(always)]
    pub fn is_goal(&self, id: NodeId) -> bool {
        *self.nodes.key(id) == self.goal
    }

    /// Whether a node has been expanded, and not reopened since.
    #[inline(always)]
    pub fn is_closed(&self, id: NodeId) -> bool {
        matches!(self.nodes.node(id).status, Status::Closed | Status::Incons)
    }

    /// The last move on the path to a node. The root has none.
    pub fn last_move(&self, id: NodeId) -> Option<Move> {
        if id == NodeId::ROOT { None } else { Some(self.nodes.node(id).action) }
    }

    /// The node before this one on its path.
    #[inline(never)]
    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        let action = self.last_move(id)?;
        let parent =
            step_back(self.problem.domain, &self.state(id), action).and_then(|state| self.find(&state));
        if parent.is_none() {
            self.alarm.raise(UNTRACEABLE);
        }
        parent
    }

    /// The moves from the root to a node. They cost its g, or less if an ancestor has since been improved.
    ///
    /// If the domain's `reverse` does not lead back there, the path is empty. The run then takes no more solutions, and
    /// stops with [`Stop::BrokenContract`].
    #[inline(never)]
    pub fn path(&self, id: NodeId) -> Vec<Move> {
        let ends = [&self.state(NodeId::ROOT), &self.state(id)];
        let last_move = |state: &D::State| self.last_move(self.find(state)?);
        let Ok(path) = trace_back(self.problem.domain, ends, self.size(), &last_move) else {
            self.alarm.raise(UNTRACEABLE);
            return Vec::new();
        };
        if let Some(watch) = &self.watch {
            watch.watcher().half_path(watch.side, path.len(), self.g(id));
        }
        path
    }

    /// Offers the path through a state that is `node` here and `twin` in the tree of the reversed problem, and sets
    /// the counter `meeting_depth`.
    #[cold]
    pub fn offer_meeting(&self, node: NodeId, backward: &Self, twin: NodeId, run: &mut Run) {
        *run.counter("meeting_depth") = self.g(node).into();
        self.problem.offer(self.problem.join(self.path(node), &backward.path(twin)), run);
    }

    /// Drops the tree and returns its memory to the budget.
    pub fn release(self, run: &mut Run) {
        run.release(self.nodes.bytes() + self.traced.capacity() * size_of::<u64>());
    }
}
