//! A\* for a domain that [stores its nodes by rank](Domain::STORES_BY_RANK).
//!
//! It makes the same expansions in the same order as the common loop with its default ties. On a map, hardly two nodes
//! share their g and h, so [`Buckets`] are quicker than an [`OpenList`], which orders groups of equal nodes.

use super::buckets::{Buckets, Item};
use crate::search::*;

/// What is kept of a node besides its g, which is read far more often and so has an array to itself.
#[derive(Clone, Copy, Default)]
struct Node {
    action: Move,
    is_closed: bool,
}

#[inline(never)]
pub(super) fn find_path<D: Domain, H: Heuristic<D>>(
    problem: &Problem<D, H>,
    bound: &mut RisingBound,
    run: &mut Run,
) -> Result<Option<Vec<Move>>, Stop> {
    let domain = problem.domain;
    let heuristic = problem.heuristic;
    let count = domain.rank_count().ok_or(Stop::Error("the domain stores by rank, but has no ranks"))?;
    run.counter("reopened");
    run.reserve(count * (size_of::<Cost>() + size_of::<Node>()))?;
    let mut costs = vec![Cost::MAX; count];
    let mut nodes = vec![Node::default(); count];
    let mut open = Buckets::new(domain.cheapest_move());
    let mut cheaper = [Move(0); 256];
    run.generate(1);
    costs[domain.rank(problem.start)] = 0;
    open.push(Label::new(0, problem.estimate(problem.start)), domain.key(problem.start), run)?;

    while let Some(&Item { f, g, ref key, .. }) =
        open.pop(|item| costs[domain.rank(&domain.state(&item.key))] == item.g)
    {
        let state = domain.state(key);
        bound.raise(f, run);
        if state == *problem.goal {
            let last_move = |state: &D::State| {
                let rank = domain.rank(state);
                (*costs.get(rank)? < Cost::MAX).then(|| nodes[rank].action)
            };
            return trace_back(domain, [problem.start, problem.goal], count, &last_move).map(Some);
        }
        run.expand()?;
        nodes[domain.rank(&state)].is_closed = true;
        let steps_back = usize::from(g > 0);

        // Which children are cheaper cannot be predicted, so they are picked out without a branch.
        let mut children = 0;
        let mut kept = 0;
        for action in domain.moves(&state) {
            let (child, change) = domain.successor(&state, action);
            cheaper[kept] = action;
            kept += usize::from(g.saturating_add(domain.cost(change)) < costs[domain.rank(&child)]);
            children += 1;
        }
        run.generate(children - steps_back);

        let memo = heuristic.evaluate(&state);
        for &action in &cheaper[..kept] {
            let (child, change) = domain.successor(&state, action);
            let g = g + domain.cost(change);
            let rank = domain.rank(&child);
            // Two moves may lead to one state.
            if g < costs[rank] {
                if nodes[rank].is_closed {
                    *run.counter("reopened") += 1.0;
                }
                costs[rank] = g;
                nodes[rank] = Node { action, is_closed: false };
                let h = heuristic.value(&heuristic.update(&memo, &child, change));
                open.push(Label::new(g, h), domain.key(&child), run)?;
            }
        }
    }
    note_overflow(domain, open.all().map(|item| (domain.state(&item.key), item.g)), run)?;
    Ok(None)
}

/// Looks for a move that took g past the limit, and so opened no node. Only a search that fails needs to know.
#[cold]
fn note_overflow<D: Domain>(
    domain: &D,
    nodes: impl Iterator<Item = (D::State, Cost)>,
    run: &mut Run,
) -> Result<(), Stop> {
    for (state, g) in nodes {
        for action in domain.moves(&state) {
            run.note_label(Label::new(g.saturating_add(domain.cost(domain.successor(&state, action).1)), 0));
        }
        run.work(1)?;
    }
    Ok(())
}
