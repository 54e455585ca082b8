//! A tree and its open list, kept in step.

use super::tree::Status;
use super::{
    Child, Cost, Domain, Group, Heuristic, Label, NodeId, OpenList, Problem, Reached, Run, Stop, Tree,
};

/// The choices about open and closed nodes that papers vary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Policy {
    /// Whether a closed node that is reached more cheaply opens again. If not, it is parked. Default: yes.
    pub reopen: bool,
    /// Whether the oldest node of a group goes first, not the newest. Default: no.
    pub oldest_first: bool,
}

impl Default for Policy {
    fn default() -> Policy {
        Policy { reopen: true, oldest_first: false }
    }
}

/// One direction of a best-first search. This is all of A*:
///
/// ```
/// use slidelab::search::*;
///
/// fn astar<D: Domain, H: Heuristic<D>>(problem: &Problem<D, H>, run: &mut Run) -> Result<End, Stop> {
///     let mut frontier = Frontier::new(problem, Policy::default(), run)?;
///     let by_f = frontier.open.order_by_f();
///     let mut children = Vec::new();
///     while let Some((node, label)) = frontier.pop_best(by_f, run) {
///         run.prove(label.f());
///         if frontier.tree.is_goal(node) {
///             problem.offer(frontier.tree.path(node), run);
///             break;
///         }
///         frontier.tree.expand(node, &mut children, run)?;
///         for child in &children {
///             frontier.add(child, run)?;
///         }
///     }
///     Ok(End::Finished)
/// }
///
/// let graph = Graph::new(&[(0, 1, 2), (1, 2, 2), (0, 2, 5)]).unwrap();
/// let mut run = Run::new(Limits::default());
/// astar(&Problem::new(&graph, &0, &2, &graph.estimates(2, &[3, 2, 0])), &mut run).unwrap();
/// assert_eq!(run.finish().cost, Some(4));
/// ```
pub struct Frontier<'p, D: Domain, H> {
    /// Every node reached. Expand nodes here, and hand their children to [`add`](Self::add).
    pub tree: Tree<'p, D, H>,
    /// The nodes waiting to be expanded.
    pub open: OpenList,
    /// The node that follows the last one taken in its group.
    pub(crate) upcoming: Option<NodeId>,
    policy: Policy,
    parked: Vec<(NodeId, Label)>,
    least_parked_f: Cost,
    expanded_before_round: u64,
}

impl<'p, D: Domain, H: Heuristic<D>> Frontier<'p, D, H> {
    /// A frontier with the start state open.
    pub fn new(problem: &Problem<'p, D, H>, policy: Policy, run: &mut Run) -> Result<Self, Stop> {
        run.counter("reopened");
        let (tree, mut open) = (Tree::new(problem, run)?, OpenList::default());
        open.push(tree.label(NodeId::ROOT), NodeId::ROOT, run)?;
        Ok(Frontier {
            tree,
            open,
            upcoming: None,
            policy,
            parked: Vec::new(),
            least_parked_f: Cost::MAX,
            expanded_before_round: 0,
        })
    }

    /// Takes a node of a group off the open list.
    #[inline]
    pub fn pop(&mut self, group: Group, run: &mut Run) -> Option<NodeId> {
        let nodes = &mut self.tree.nodes;
        let is_live =
            |id: NodeId| nodes[id.index()].status == Status::Open && nodes[id.index()].g == group.label.g;
        let id = self.open.pop(group, self.policy.oldest_first, is_live, run)?;
        nodes[id.index()].status = Status::Dropped;
        let upcoming = |skipped| self.open.upcoming(group, self.policy.oldest_first, skipped);
        upcoming(3).inspect(|&later| self.tree.prefetch_node(later));
        self.upcoming = upcoming(0).inspect(|&next| self.tree.prefetch_children(next, &self.tree));
        Some(id)
    }

    /// Takes the first node in an order off the open list.
    #[inline]
    pub fn pop_best(&mut self, order: super::Order, run: &mut Run) -> Option<(NodeId, Label)> {
        let group = self.open.best(order)?;
        Some((self.pop(group, run)?, group.label))
    }

    /// Opens a child if its state is new or it is a cheaper way there, and then returns its node.
    #[inline(always)]
    pub fn add(&mut self, child: &Child<D>, run: &mut Run) -> Result<Option<NodeId>, Stop> {
        self.add_replacing(child, |_| child.label.extra, run)
    }

    /// [`add`](Self::add), for labels whose `extra` depends on the path: `old_extra` is a known node's.
    #[inline(always)]
    pub(crate) fn add_replacing(
        &mut self,
        child: &Child<D>,
        old_extra: impl Fn(NodeId) -> Cost,
        run: &mut Run,
    ) -> Result<Option<NodeId>, Stop> {
        match self.tree.reach(child, run)? {
            Reached::Known(_) => Ok(None),
            Reached::New(id) => self.open.push(child.label, id, run).map(|()| Some(id)),
            Reached::Cheaper(id, g) => {
                let old = Label { g, extra: old_extra(id), ..child.label };
                self.improve(id, old, child.label, run).map(|()| Some(id))
            }
        }
    }

    fn improve(&mut self, id: NodeId, old: Label, label: Label, run: &mut Run) -> Result<(), Stop> {
        match self.tree.nodes[id.index()].status {
            Status::Open => self.open.forget(old),
            Status::Dropped | Status::Released => {}
            Status::Closed | Status::Parked if self.policy.reopen => {}
            Status::Closed | Status::Parked => return self.park(id, label, run),
        }
        self.enqueue(id, label, run)
    }

    fn enqueue(&mut self, id: NodeId, label: Label, run: &mut Run) -> Result<(), Stop> {
        let before = std::mem::replace(&mut self.tree.nodes[id.index()].status, Status::Open);
        if !matches!(before, Status::Open | Status::Dropped) {
            *run.counter("reopened") += 1.0;
        }
        self.open.push(label, id, run)
    }

    fn park(&mut self, id: NodeId, label: Label, run: &mut Run) -> Result<(), Stop> {
        run.push(&mut self.parked, (id, label))?;
        self.tree.nodes[id.index()].status = Status::Parked;
        self.least_parked_f = self.least_parked_f.min(label.f());
        Ok(())
    }

    /// The least f of the open and the parked nodes, or `Cost::MAX`: a lower bound on any solution not yet
    /// found. `by_f` must be an order by f.
    #[inline]
    pub fn least_f(&mut self, by_f: super::Order) -> Cost {
        self.open.best(by_f).map_or(Cost::MAX, |group| group.label.f()).min(self.least_parked_f)
    }

    /// Opens the parked nodes, and lets every closed node open again once: a new round of ARA*.
    pub(crate) fn new_round(&mut self, run: &mut Run) -> Result<(), Stop> {
        for at in 0..self.parked.len() {
            let (id, label) = self.parked[at];
            // A node that was parked several times has one current entry.
            if self.tree.g(id) == label.g {
                self.enqueue(id, label, run)?;
            }
        }
        self.parked.clear();
        self.least_parked_f = Cost::MAX;
        // With a small step between weights, most rounds close nothing.
        if std::mem::replace(&mut self.expanded_before_round, run.expanded()) == run.expanded() {
            return Ok(());
        }
        self.mark_all(|status| if status == Status::Closed { Status::Released } else { status }, run)
    }

    /// Opens the root alone and keeps every g: a restart of RWA*. See [`revive`](Self::revive).
    pub(crate) fn restart(&mut self, run: &mut Run) -> Result<(), Stop> {
        self.open.clear();
        let mark = |status| match status {
            Status::Open | Status::Dropped => Status::Dropped,
            _ => Status::Released,
        };
        self.mark_all(mark, run)?;
        self.enqueue(NodeId::ROOT, self.tree.label(NodeId::ROOT), run)
    }

    /// Like [`add`](Self::add), but a node from before the last restart opens even if the child is no
    /// cheaper, with the g it had.
    pub(crate) fn revive(&mut self, child: &Child<D>, run: &mut Run) -> Result<(), Stop> {
        match self.tree.reach(child, run)? {
            Reached::New(id) => self.open.push(child.label, id, run),
            Reached::Cheaper(id, g) => self.improve(id, Label { g, ..child.label }, child.label, run),
            Reached::Known(id)
                if matches!(self.tree.nodes[id.index()].status, Status::Dropped | Status::Released) =>
            {
                self.enqueue(id, Label { g: self.tree.g(id), ..child.label }, run)
            }
            Reached::Known(_) => Ok(()),
        }
    }

    fn mark_all(&mut self, mark: impl Fn(Status) -> Status, run: &mut Run) -> Result<(), Stop> {
        for index in 0..self.tree.size() {
            let node = &mut self.tree.nodes[index];
            node.status = mark(node.status);
            if index % (1 << 20) == 0 {
                run.check()?;
            }
        }
        Ok(())
    }

    /// Takes a node whose label has nothing extra off the open list, if it is on it.
    pub(crate) fn discard(&mut self, id: NodeId) {
        if self.tree.nodes[id.index()].status == Status::Open {
            self.tree.nodes[id.index()].status = Status::Dropped;
            self.open.forget(self.tree.label(id));
        }
    }

    /// Takes every node with an f of `bound` or more off the open list.
    pub fn trim(&mut self, bound: Cost, run: &mut Run) -> Result<(), Stop> {
        for group in self.open.groups().filter(|group| group.label.f() >= bound).collect::<Vec<_>>() {
            while self.pop(group, run).is_some() {}
            run.check()?;
        }
        Ok(())
    }
}
