//! The node store: each state once, with the cheapest known way to it.

use super::index::{Index, hash};
use super::{Arena, Cost, Domain, Heuristic, Label, Move, Problem, Run, Stop, Stored, memory};

/// A node of a [`Tree`]. Nodes are numbered from 0 in the order in which they were added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

impl NodeId {
    /// The node of the start state.
    pub const ROOT: NodeId = NodeId(0);

    /// Its number, for keeping more data beside the tree.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub(crate) fn at(index: usize) -> NodeId {
        NodeId(index as u32)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Open,
    Closed,
    /// Closed, and then reached more cheaply, but not reopened.
    Parked,
    /// Taken off the open list without being expanded.
    Dropped,
    /// Closed in an earlier round, so it may open again.
    Released,
}

/// Sixteen bytes with a 64-bit key. There is no parent pointer: undoing `action` gives the parent's key.
pub(super) struct Node<K> {
    key: K,
    pub(super) g: Cost,
    stored: Stored,
    action: Move,
    pub(super) status: Status,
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
    hash: u64,
}

/// What a tree made of a child.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reached {
    /// Its state is new.
    New(NodeId),
    /// Its state was known at this higher g. The node now has the child's g and parent.
    Cheaper(NodeId, Cost),
    /// Its state was known at no higher g.
    Known(NodeId),
}

/// The nodes of one search direction, rooted at the problem's start.
pub struct Tree<'p, D: Domain, H> {
    problem: Problem<'p, D, H>,
    goal: D::Key,
    pub(super) nodes: Arena<Node<D::Key>>,
    index: Index,
    /// In a traced run, the number in the trace of each expanded node.
    traced: Vec<u64>,
}

impl<'p, D: Domain, H: Heuristic<D>> Tree<'p, D, H> {
    /// A tree of the start state alone.
    pub fn new(problem: &Problem<'p, D, H>, run: &mut Run) -> Result<Self, Stop> {
        let (goal, nodes) = (problem.domain.key(problem.goal), Arena::new(problem.domain.key_heap_bytes()));
        let mut tree = Tree { problem: *problem, goal, nodes, index: Index::default(), traced: Vec::new() };
        tree.restart(problem.start, &problem.heuristic.evaluate(problem.start), run)?;
        Ok(tree)
    }

    /// Forgets every node, keeps the memory, and starts again from `root`.
    pub fn restart(&mut self, root: &D::State, memo: &H::Memo, run: &mut Run) -> Result<(), Stop> {
        self.nodes.clear();
        self.index.clear();
        run.generate(1);
        let (key, stored) = (self.problem.domain.key(root), self.problem.heuristic.store(memo));
        self.insert(hash(&key), Node { key, g: 0, stored, action: Move(0), status: Status::Open }, run)
            .map(drop)
    }

    /// Closes a node and replaces `children` by its successors, all but its parent.
    #[inline]
    pub fn expand(&mut self, id: NodeId, children: &mut Vec<Child<D>>, run: &mut Run) -> Result<(), Stop> {
        run.expand()?;
        if run.is_traced() {
            self.trace(id, run)?;
        }
        let Problem { domain, heuristic, .. } = self.problem;
        let node = &mut self.nodes[id.index()];
        node.status = Status::Closed;
        let (parent, g) = (domain.state(&node.key), node.g);
        let memo = heuristic.restore(&parent, node.stored);
        let h = heuristic.value(&memo);
        let back = (id != NodeId::ROOT).then(|| domain.reverse(node.action));
        children.clear();
        for action in domain.moves(&parent).filter(|&action| Some(action) != back) {
            let (state, change) = domain.successor(&parent, action);
            let hash = hash(&domain.key(&state));
            self.index.prefetch(hash);
            let memo = heuristic.update(&memo, &state, change);
            let label = Label::new(g + domain.cost(change), heuristic.value(&memo));
            if label.h < h {
                // It is likely to be expanded next.
                self.prefetch_successors(&state, domain.reverse(action));
            }
            children.push(Child { state, action, change, label, stored: heuristic.store(&memo), hash });
        }
        run.generate(children.len());
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn trace(&mut self, id: NodeId, run: &mut Run) -> Result<(), Stop> {
        while self.traced.len() <= id.index() {
            run.push(&mut self.traced, 0)?;
        }
        let parent = self.parent(id).and_then(|parent| self.traced.get(parent.index())).copied();
        let state = self.problem.domain.numbers(&self.state(id));
        self.traced[id.index()] = run.trace((state, parent.unwrap_or(0), self.g(id)))?;
        Ok(())
    }

    /// Adds a child, or lowers the g of its node.
    #[inline(always)]
    pub fn reach(&mut self, child: &Child<D>, run: &mut Run) -> Result<Reached, Stop> {
        let Child { action, stored, label: Label { g, .. }, .. } = *child;
        let key = self.problem.domain.key(&child.state);
        self.insert(child.hash, Node { key, g, stored, action, status: Status::Open }, run)
    }

    #[inline(always)]
    fn insert(&mut self, key_hash: u64, new: Node<D::Key>, run: &mut Run) -> Result<Reached, Stop> {
        let count = self.nodes.len();
        if count == self.index.capacity() {
            self.index.grow(count, |number| hash(&self.nodes[number].key), run)?;
        }
        match self.index.find(key_hash, |number| self.nodes[number].key == new.key) {
            Ok(number) => {
                let node = &mut self.nodes[number];
                if node.g <= new.g {
                    return Ok(Reached::Known(NodeId::at(number)));
                }
                node.action = new.action;
                Ok(Reached::Cheaper(NodeId::at(number), std::mem::replace(&mut node.g, new.g)))
            }
            Err(vacancy) => {
                self.nodes.push(new, run)?;
                self.index.fill(vacancy, key_hash, count);
                Ok(Reached::New(NodeId::at(count)))
            }
        }
    }

    /// The node of a state.
    pub fn find(&self, state: &D::State) -> Option<NodeId> {
        let key = self.problem.domain.key(state);
        self.index.find(hash(&key), |number| self.nodes[number].key == key).ok().map(NodeId::at)
    }

    /// The node with the state of a child, which may come from another tree.
    #[inline(always)]
    pub fn find_child(&self, child: &Child<D>) -> Option<NodeId> {
        let key = self.problem.domain.key(&child.state);
        self.index.find(child.hash, |number| self.nodes[number].key == key).ok().map(NodeId::at)
    }

    /// Hints that [`find_child`](Self::find_child) will follow.
    #[inline(always)]
    pub fn prefetch_child(&self, child: &Child<D>) {
        self.index.prefetch(child.hash);
    }

    /// Whether the index has outgrown the cache, and successors are cheap enough to be made twice.
    #[inline(always)]
    fn is_worth_prefetching(&self) -> bool {
        size_of::<D::State>() <= 32
            && !std::mem::needs_drop::<D::State>()
            && self.problem.domain.move_count() <= 4
            && self.index.bytes() > 1 << 20
    }

    /// Hints that the successors of a state will be looked up, all but the one that `skipped` leads to.
    #[inline(always)]
    fn prefetch_successors(&self, state: &D::State, skipped: Move) {
        let domain = self.problem.domain;
        if self.is_worth_prefetching() {
            for action in domain.moves(state).filter(|&action| action != skipped) {
                self.index.prefetch(hash(&domain.key(&domain.successor(state, action).0)));
            }
        }
    }

    /// Hints that a node will be expanded, and its children looked up in `tree`.
    #[inline(always)]
    pub(crate) fn prefetch_children(&self, id: NodeId, tree: &Self) {
        if tree.is_worth_prefetching() {
            tree.prefetch_successors(
                &self.state(id),
                self.problem.domain.reverse(self.nodes[id.index()].action),
            );
        }
    }

    #[inline(always)]
    pub(crate) fn prefetch_node(&self, id: NodeId) {
        memory::prefetch(&self.nodes[id.index()]);
    }

    /// The number of nodes.
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    /// A node's state.
    #[inline]
    pub fn state(&self, id: NodeId) -> D::State {
        self.problem.domain.state(&self.nodes[id.index()].key)
    }

    /// The cost of the cheapest known path to a node.
    #[inline(always)]
    pub fn g(&self, id: NodeId) -> Cost {
        self.nodes[id.index()].g
    }

    /// The heuristic's memo for a node.
    pub fn memo(&self, id: NodeId) -> H::Memo {
        self.problem.heuristic.restore(&self.state(id), self.nodes[id.index()].stored)
    }

    /// A node's g and h.
    pub fn label(&self, id: NodeId) -> Label {
        Label::new(self.g(id), self.problem.heuristic.value(&self.memo(id)))
    }

    /// Whether a node is the problem's goal.
    #[inline(always)]
    pub fn is_goal(&self, id: NodeId) -> bool {
        self.nodes[id.index()].key == self.goal
    }

    /// Whether a node has been expanded, and not reopened since.
    #[inline(always)]
    pub fn is_closed(&self, id: NodeId) -> bool {
        matches!(self.nodes[id.index()].status, Status::Closed | Status::Parked)
    }

    /// The last move on the path to a node. The root has none.
    pub fn last_move(&self, id: NodeId) -> Option<Move> {
        (id != NodeId::ROOT).then(|| self.nodes[id.index()].action)
    }

    /// The node before this one on its path.
    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        let action = self.last_move(id)?;
        let mut state = self.state(id);
        self.problem.domain.undo(&mut state, action);
        self.find(&state)
    }

    /// The moves from the root to a node. They cost its g, or less if an ancestor has since been improved.
    pub fn path(&self, id: NodeId) -> Vec<Move> {
        let ancestors = std::iter::successors(Some(id), |&node| self.parent(node));
        let mut path: Vec<Move> = ancestors.filter_map(|node| self.last_move(node)).collect();
        path.reverse();
        path
    }

    /// Drops the tree and returns its memory to the budget.
    pub fn release(self, run: &mut Run) {
        run.release(self.nodes.bytes() + self.index.bytes() + self.traced.capacity() * size_of::<u64>());
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_node_with_a_packed_key_takes_sixteen_bytes() {
        assert_eq!(size_of::<super::Node<u64>>(), 16);
    }
}
