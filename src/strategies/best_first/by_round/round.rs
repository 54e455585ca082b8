//! The children of one round, in plain arrays that each step goes through once.

use super::frontier::LazyFrontier;
use super::nodes::{Node, Status};
use crate::search::*;

/// The most nodes that are expanded together, so that a byte can number them.
pub(super) const AT_ONCE: usize = 256;

/// The way to a child, in one word so that one instruction writes it.
#[derive(Clone, Copy, Default)]
struct Edge(u16);

impl Edge {
    /// The parent is known by its place among the nodes that were expanded together.
    #[inline(always)]
    fn new(parent: usize, action: Move) -> Edge {
        Edge((parent as u16) << 8 | u16::from(action.0))
    }

    #[inline(always)]
    fn parent(&self) -> usize {
        usize::from(self.0 >> 8)
    }

    #[inline(always)]
    fn action(&self) -> Move {
        Move(self.0 as u8)
    }
}

pub(super) struct Round<'d, D: Domain> {
    domain: &'d D,
    oldest_first: bool,
    pub expanded: usize,
    pub children: Vec<D::State>,
    /// One for each child, and then spare ones.
    edges: Vec<Edge>,
    /// For each set of nodes that were expanded together, the g of their children and where those end.
    litters: Vec<(Cost, usize)>,
    parents: Vec<D::State>,
}

impl<'d, D: Domain> Round<'d, D> {
    pub fn new(domain: &'d D, oldest_first: bool) -> Self {
        let (children, edges, litters, parents) = Default::default();
        Round { domain, oldest_first, expanded: 0, children, edges, litters, parents }
    }

    /// Expands the open ones of up to [`AT_ONCE`] nodes that share a g, given oldest first.
    ///
    /// Which nodes are open and which moves are legal is hard to predict. So each is written down, and then either
    /// counted or overwritten, with no branch.
    #[inline(never)]
    pub fn expand(&mut self, nodes: &mut [Node<D::Key>], run: &mut Run) -> Result<(), Stop> {
        let mut places = [0; AT_ONCE];
        let mut open = 0;
        for (place, node) in nodes.iter().enumerate() {
            places[open % AT_ONCE] = place as u8;
            open += usize::from(node.status == Status::Open);
        }
        if !self.oldest_first {
            places[..open].reverse();
        }
        let mut left = &places[..open];
        while !left.is_empty() {
            let (allowed, rest) = left.split_at(run.expand_up_to(left.len())?);
            self.make_room(allowed.len() * self.domain.move_count(), run)?;
            run.generate(self.generate(self.domain, nodes, allowed));
            left = rest;
        }
        run.work(nodes.len())
    }

    fn make_room(&mut self, more: usize, run: &mut Run) -> Result<(), Stop> {
        let wanted = self.children.len() + more;
        if wanted > self.edges.len() {
            // The heuristic gives each child a `Cost`.
            run.reserve((wanted - self.edges.len()) * size_of::<(Edge, D::State, Cost)>())?;
            self.edges.resize(wanted, Edge::default());
        }
        run.grow(&mut self.litters, 0)
    }

    /// Closes the nodes at some places, adds their successors but for their parents, and says how many those are.
    #[inline(never)]
    fn generate(&mut self, domain: &D, nodes: &mut [Node<D::Key>], places: &[u8]) -> usize {
        let g = nodes[0].g;
        self.parents.clear();
        self.parents.extend(places.iter().map(|&place| domain.state(&nodes[usize::from(place)].key)));
        let edges = &mut self.edges[self.children.len()..];
        let mut count = 0;
        for (parent, (state, &place)) in self.parents.iter().zip(places).enumerate() {
            let node = &mut nodes[usize::from(place)];
            node.status = Status::Closed;
            let back = if g > 0 { usize::from(domain.reverse(node.action).0) } else { usize::MAX };
            for number in 0..domain.move_count() {
                let action = Move(number as u8);
                let is_wanted = domain.allows(state, action) & (number != back);
                edges[count] = Edge::new(parent, action);
                count += usize::from(is_wanted);
            }
        }
        let parents = &self.parents[..];
        let child = |edge: &Edge| domain.successor(&parents[edge.parent()], edge.action()).0;
        self.children.extend(edges[..count].iter().map(child));
        self.litters.push((g + 1, self.children.len()));
        self.expanded += places.len();
        count
    }

    /// Gives the children to a frontier, each with its estimate, and starts the next round.
    #[inline(never)]
    pub fn hand_over(
        &mut self,
        estimates: &[Cost],
        goal: &D::Key,
        frontier: &mut LazyFrontier<D::Key>,
        run: &mut Run,
    ) -> Result<(), Stop> {
        let mut start = 0;
        for (g, end) in self.litters.drain(..) {
            let keys = self.children[start..end].iter().map(|child| self.domain.key(child));
            // A learned heuristic seldom gives the goal exactly 0.
            let h =
                keys.clone().zip(&estimates[start..end]).map(|(key, &h)| if key == *goal { 0 } else { h });
            frontier.add(g, h, keys.zip(self.edges[start..end].iter().map(Edge::action)), run)?;
            start = end;
        }
        self.children.clear();
        self.expanded = 0;
        Ok(())
    }
}
