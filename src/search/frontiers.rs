//! The two frontiers of a bidirectional search, and the solutions that are found where they meet.

mod census;

use self::census::Census;
use super::node::Status;
use super::{
    Both, Child, Cost, Domain, Frontier, Group, Heuristic, Label, NodeId, OpenList, Order, Policy, Problem,
    Rank, Run, Side, Stop,
};

/// A [`Frontier`] from the start and one from the goal. Every state that both have reached is offered as a solution,
/// if it is a cheaper one. This is all of bidirectional A*, with the sides taking turns:
///
/// ```
/// use slidelab::search::*;
///
/// fn biastar<D: Domain, H: Heuristic<D>>(problem: &Problem<D, H>, run: &mut Run) -> Result<End, Stop> {
///     let mut frontiers = Frontiers::new(problem, Policy::default(), run)?;
///     let by_f = frontiers.open().order_by(|label| Rank::deepest(label.f(), label));
///     let mut side = Side::Forward;
///     while let Some(best) = frontiers.open().best(by_f, run) {
///         run.prove(best.forward.label.f().max(best.backward.label.f()));
///         if run.is_settled() {
///             break;
///         }
///         frontiers.expand_from(side, best[side], run.best_cost(), run)?;
///         side = side.opposite();
///     }
///     Ok(End::Finished)
/// }
///
/// let graph = Graph::new(&[(0, 1, 2), (1, 2, 2), (0, 2, 5)]).unwrap();
/// let mut run = Run::new(Limits::default());
/// biastar(&Problem::new(&graph, &0, &2, &Zero).with_backward(&Zero), &mut run).unwrap();
/// assert_eq!(run.finish().cost, Some(4));
/// ```
pub struct Frontiers<'p, D: Domain, H> {
    /// Each side's tree and open list.
    pub sides: Both<Frontier<'p, D, H>>,
    children: Vec<Child<D>>,
    /// Whether [`expand`](Self::expand) drops a child that the other side has closed.
    pub(crate) nips_children: bool,
    /// Kept only after [`count_by`](Self::count_by).
    census: Both<Option<Census>>,
}

impl<'p, D: Domain, H: Heuristic<D>> Frontiers<'p, D, H> {
    /// Frontiers with the start and the goal open. If those are the same, it offers the empty path.
    #[inline(never)]
    pub fn new(problem: &Problem<'p, D, H>, policy: Policy, run: &mut Run) -> Result<Self, Stop> {
        for side in Side::BOTH {
            side.expansions(run);
        }
        let reversed = problem.reversed()?;
        let forward = Frontier::new(problem, policy, run)?;
        let backward = Frontier::new(&reversed, policy, run)?;
        problem.offer_if_solved(run);
        // A bound may add the cheapest move before any has been made.
        run.note_label(Label::new(0, problem.domain.cheapest_move().min(Cost::MAX - 1)));
        let sides = Both { forward, backward };
        Ok(Frontiers { sides, children: Vec::new(), nips_children: false, census: Both::default() })
    }

    /// The two open lists, which are all that most rules need to choose a node.
    #[inline(always)]
    pub fn open(&mut self) -> Both<&mut OpenList> {
        Both { forward: &mut self.sides.forward.open, backward: &mut self.sides.backward.open }
    }

    /// Takes a node of a group off a side's open list, and [expands](Self::expand) it.
    #[inline(always)]
    pub fn expand_from(&mut self, side: Side, group: Group, cutoff: Cost, run: &mut Run) -> Result<(), Stop> {
        match self.pop(side, group, run) {
            Some(node) => self.expand(side, node, cutoff, run),
            None => Ok(()),
        }
    }

    /// Expands a node, and adds those of its children whose f is below `cutoff`.
    #[inline(never)]
    pub fn expand(&mut self, side: Side, node: NodeId, cutoff: Cost, run: &mut Run) -> Result<(), Stop> {
        let mut children = std::mem::take(&mut self.children);
        self.generate(side, node, &mut children, run)?;
        for child in &children {
            if child.label.f() < cutoff
                && let Some(added) = self.add(side, child, run)?
                && self.nips_children
                && self.has_closed(side.opposite(), &child.state)
            {
                self.discard(side, added);
            }
        }
        self.children = children;
        Ok(())
    }

    /// The first half of an expansion, for strategies that look at the children before they add them. It closes a
    /// node, and replaces `children` by its successors.
    #[inline(always)]
    pub fn generate(
        &mut self,
        side: Side,
        node: NodeId,
        children: &mut Vec<Child<D>>,
        run: &mut Run,
    ) -> Result<(), Stop> {
        if let Some(next) = self.sides[side].upcoming {
            self.sides[side].tree.prefetch_children(next, &self.sides[side.opposite()].tree);
        }
        self.sides[side].tree.expand(node, children, run)?;
        for child in children {
            self.sides[side.opposite()].tree.prefetch_child(child);
        }
        *side.expansions(run) += 1.0;
        Ok(())
    }

    /// Looks for a child that `side` has just added as `node` on the other side, and offers the path through it if
    /// that is cheaper than the best so far.
    #[inline(always)]
    pub fn meet(&self, side: Side, node: NodeId, child: &Child<D>, run: &mut Run) {
        let own = &self.sides[side].tree;
        let other = &self.sides[side.opposite()].tree;
        if let Some(twin) = other.find_child(child)
            && child.label.g.saturating_add(other.g(twin)) < run.best_cost()
        {
            match side {
                Side::Forward => own.offer_meeting(node, other, twin, run),
                Side::Backward => other.offer_meeting(twin, own, node, run),
            }
        }
    }
}

/// What the built-in strategies use in place of a side's own methods, so that the counts by key stay true.
impl<D: Domain, H: Heuristic<D>> Frontiers<'_, D, H> {
    #[inline(always)]
    pub(crate) fn pop(&mut self, side: Side, group: Group, run: &mut Run) -> Option<NodeId> {
        let node = self.sides[side].pop(group, run)?;
        if let Some(census) = &mut self.census[side] {
            census.remove(group.label);
        }
        Some(node)
    }

    /// Adds a child, and looks for it on the other side if it is new or cheaper.
    #[inline(always)]
    pub(crate) fn add(
        &mut self,
        side: Side,
        child: &Child<D>,
        run: &mut Run,
    ) -> Result<Option<NodeId>, Stop> {
        let replaced = if self.census[side].is_some() { self.open_g(side, child) } else { None };
        let Some(node) = self.sides[side].add(child, run)? else { return Ok(None) };
        if let Some(census) = &mut self.census[side] {
            if let Some(g) = replaced {
                census.remove(Label { g, ..child.label });
            }
            if !self.sides[side].tree.is_closed(node) {
                census.add(child.label, 1, run)?;
            }
        }
        self.meet(side, node, child, run);
        Ok(Some(node))
    }

    /// The g with which a child's state is open, if it is.
    #[inline(never)]
    fn open_g(&self, side: Side, child: &Child<D>) -> Option<Cost> {
        let tree = &self.sides[side].tree;
        let node = tree.nodes.node(tree.find(&child.state)?);
        (node.status == Status::Open).then_some(node.g)
    }

    #[inline(never)]
    pub(crate) fn discard(&mut self, side: Side, node: NodeId) {
        let frontier = &mut self.sides[side];
        if let Some(census) = &mut self.census[side]
            && frontier.tree.nodes.node(node).status == Status::Open
        {
            census.remove(frontier.tree.label(node));
        }
        frontier.discard(node);
    }

    pub(crate) fn has_closed(&self, side: Side, state: &D::State) -> bool {
        let tree = &self.sides[side].tree;
        tree.find(state).is_some_and(|node| tree.is_closed(node))
    }

    /// Counts a side's open nodes by a key, afresh and from now on.
    pub(crate) fn count_by(
        &mut self,
        side: Side,
        key: Box<dyn Fn(Label) -> f64 + Send>,
        run: &mut Run,
    ) -> Result<(), Stop> {
        if let Some(old) = self.census[side].take() {
            run.release(old.bytes());
        }
        self.census[side] = Some(Census::of(&self.sides[side].open, key, run)?);
        Ok(())
    }

    /// How many of a side's open nodes have the key of this label, after [`count_by`](Self::count_by).
    pub(crate) fn level_with(&self, side: Side, label: Label) -> usize {
        self.census[side].as_ref().map_or(0, |census| census.level_with(label))
    }

    /// Hints at the node that a side will expand after the next, for a strategy that keeps an open list of its own.
    #[inline(always)]
    pub(crate) fn foresee(&mut self, side: Side, upcoming: Option<NodeId>) {
        let frontier = &mut self.sides[side];
        frontier.upcoming = upcoming;
        if let Some(node) = upcoming {
            frontier.tree.prefetch_children(node, &frontier.tree);
        }
    }
}

impl Both<&mut OpenList> {
    /// Adds the same order to both open lists.
    pub fn order_by(&mut self, rank: impl Fn(Label) -> Rank + Copy + Send + 'static) -> Both<Order> {
        Both { forward: self.forward.order_by(rank), backward: self.backward.order_by(rank) }
    }

    /// The first nodes of each side. A side that has none has tried every way, so then it tells the run that no
    /// cheaper solution exists.
    #[inline(always)]
    pub fn best(&mut self, orders: Both<Order>, run: &mut Run) -> Option<Both<Group>> {
        match (self.forward.best(orders.forward), self.backward.best(orders.backward)) {
            (Some(forward), Some(backward)) => Some(Both { forward, backward }),
            _ => {
                run.prove(Cost::MAX);
                None
            }
        }
    }
}
