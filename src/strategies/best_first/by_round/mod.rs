//! Batch weighted A\* for [unit costs](Domain::has_unit_costs) and a heuristic that takes batches.
//!
//! It makes the same expansions in the same order as the common loop. A slow heuristic empties the processor's nearer
//! caches in every round, so this loop goes through memory in order where it can, and makes fewer look-ups.

mod frontier;
mod nodes;
mod queue;
mod round;
mod table;

use super::BatchWeightedAStar;
use super::batch::is_below;
use super::engine::Priority;
use crate::search::*;
use crate::strategies::weights::implied_bound;
use frontier::LazyFrontier;
use nodes::{Nodes, Status};
use round::{AT_ONCE, Round};

/// Replaces a list by the h of some states.
type Estimate<'e, State> = dyn Fn(&[State], &mut Vec<Cost>, &mut Run) -> Result<(), Stop> + 'e;

/// Whether this loop can stand in for the common one. It keeps duplicates, so a key must be small.
pub(super) fn serves<D: Domain>(problem: &Problem<D, Zero>, run: &Run) -> bool {
    problem.domain.has_unit_costs() && problem.domain.key_heap_bytes() == 0 && problem.allows_shortcuts(run)
}

#[inline(never)]
pub(super) fn search<D: Domain>(
    settings: &BatchWeightedAStar,
    problem: &Problem<D, Zero>,
    estimate: &Estimate<D::State>,
    run: &mut Run,
) -> Result<End, Stop> {
    let &BatchWeightedAStar { weight, batch, stops_at_first, ties, oldest_first } = settings;
    let domain = problem.domain;
    let goal = domain.key(problem.goal);
    let priority = Priority::Weighted(weight);
    let mut frontier = LazyFrontier::new(domain.key(problem.start), oldest_first, run)?;
    let (order, by_f) = priority.orders(ties, &mut frontier.open);
    let mut round = Round::new(domain, oldest_first);
    let mut estimates = Vec::new();
    let mut highest_taken = 0.0;
    loop {
        frontier.settle(|label| priority.of(label) < highest_taken, run)?;
        let least = frontier.best(by_f, run)?;
        run.prove(least.map_or(Cost::MAX, |turn| turn.label.f()));
        'filling: while round.expanded < batch
            && let Some(turn) = frontier.best(order, run)?
            && is_below(priority.of(turn.label), run.best_cost())
        {
            highest_taken = priority.of(turn.label).max(highest_taken);
            // The goal ends a round, so a node that may be the goal comes alone.
            let most = if turn.label.h == 0 { 1 } else { AT_ONCE };
            while round.expanded < batch
                && let Some(nodes) = frontier.take(turn, most.min(batch - round.expanded))
            {
                if nodes[0].key == goal && nodes[0].status == Status::Open {
                    problem.offer(path_to_goal(problem, &frontier.nodes)?, run);
                    if stops_at_first {
                        return Ok(End::Finished);
                    }
                    break 'filling;
                }
                round.expand(nodes, run)?;
            }
        }
        if round.expanded == 0 {
            run.prove(implied_bound(run.best_cost(), weight));
            return Ok(End::Finished);
        }
        estimate(&round.children, &mut estimates, run)?;
        round.hand_over(&estimates, &goal, &mut frontier, run)?;
    }
}

fn path_to_goal<D: Domain>(problem: &Problem<D, Zero>, nodes: &Nodes<D::Key>) -> Result<Vec<Move>, Stop> {
    let Problem { domain, start, goal, .. } = *problem;
    let node = |state: &D::State| nodes.find(&domain.key(state));
    // Every move costs 1, so the path has no more moves than the goal's g.
    let most_moves = node(goal).map_or(0, |goal| goal.g as usize);
    trace_back(domain, [start, goal], most_moves, &|state| Some(node(state)?.action))
}
