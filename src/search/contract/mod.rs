//! Holding a domain and a heuristic to what their traits ask.
//!
//! A search trusts both, and its proofs are only as good as they are. Checking each node would slow it down, so two
//! samples are checked with the clock stopped: the states nearest to the goal, and those along and beside the answer.

mod sample;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::{HashMap, HashSet};

use self::sample::{Fault, SAME_RANK, Sample, WRONG_FOLLOW};
use super::domain::is_legal;
use super::{Cost, Domain, End, Heuristic, Move, Needs, Problem, Run, Stop, memory};

/// The moves that are checked around a root, and beside the answer of even the smallest search.
const LEAST_MOVES: usize = 512;
/// Beside an answer, one more move is checked for this many nodes that the search generated.
const NODES_A_MOVE: usize = 32;
/// The most pairs of a state and a history that the check of pruning goes through.
const MOST_HISTORIES: usize = 4 * LEAST_MOVES;
/// An answer is checked in stretches of this many moves, which bounds the sample's memory.
const STRETCH: usize = 64;

impl<D: Domain, H: Heuristic<D>> Problem<'_, D, H> {
    /// Checks what does not depend on the start. Call it before a search, which a breach may send anywhere.
    pub(crate) fn check_near_goal(&self, needs: Needs, run: &mut Run) -> Result<(), Stop> {
        if !self.is_checked {
            return Ok(());
        }
        run.off_the_clock(|run| blame(check_nearest(self.sample_from_goal(needs, run)), run))
    }

    /// How a search has truly ended. If its results cannot be trusted, they are taken out of the run.
    #[inline(never)]
    pub(crate) fn check_result(
        &self,
        ended: Result<End, Stop>,
        needs: Needs,
        run: &mut Run,
    ) -> Result<End, Stop> {
        let checked = run.off_the_clock(|run| match (run.best_path(), run.check_alarm().and(ended)) {
            (_, Err(fault @ Stop::BrokenContract(_))) => Err(fault),
            (Some(path), _) => self.check_answer(&path, needs, run),
            (None, Ok(_)) if self.is_checked => blame(check_nearest(self.sample_from_start(needs, run)), run),
            (None, _) => Ok(()),
        });
        if let Err(fault) = checked {
            run.retract();
            return Err(fault);
        }
        let is_unsolved = run.best_cost() == Cost::MAX;
        match ended {
            Ok(end) if is_unsolved && run.may_have_passed_cost_limit(end, needs.backward) => {
                Err(Stop::CostLimit)
            }
            ended => ended,
        }
    }

    /// A path that is illegal or misses the goal is left to the replay, unless the domain is seen to be the cause.
    fn check_answer(&self, path: &[Move], needs: Needs, run: &Run) -> Result<(), Stop> {
        let (end, cost) = self.play_legal_moves(path);
        if self.is_checked {
            self.check_path(path, end.as_ref() == Some(self.goal), needs, run)?;
        }
        // A strategy that adds up costs by itself may have let them wrap.
        if cost == Cost::MAX { Err(Stop::CostLimit) } else { Ok(()) }
    }

    /// Checks a path from each of its ends, with the heuristic that is aimed there.
    fn check_path(&self, path: &[Move], is_solution: bool, needs: Needs, run: &Run) -> Result<(), Stop> {
        let generated = usize::try_from(run.generated()).unwrap_or(usize::MAX);
        let along = path.len().min(affordable(self.domain, generated.saturating_add(LEAST_MOVES)));
        let beside = affordable(self.domain, LEAST_MOVES + generated / NODES_A_MOVE);

        let beside_forward = if needs.backward || !is_solution { beside } else { 0 };
        blame(check_along(self.sample_from_start(needs, run), &path[..along], beside_forward), run)?;
        if is_solution {
            let way_back = self.join(Vec::new(), &path[path.len() - along..]);
            blame(check_along(self.sample_from_goal(needs, run), &way_back, beside), run)?;
        }
        Ok(())
    }

    fn sample_from_goal(&self, needs: Needs, run: &Run) -> Result<Sample<'_, D, H>, Fault> {
        let heuristic = Some(self.heuristic).filter(|_| relies_on_estimates(needs, run));
        Sample::new(self.domain, self.goal, heuristic, needs)
    }

    fn sample_from_start(&self, needs: Needs, run: &Run) -> Result<Sample<'_, D, H>, Fault> {
        let reversed = self.reversed().ok().filter(|_| needs.backward && relies_on_estimates(needs, run));
        Sample::new(self.domain, self.start, reversed.map(|reversed| reversed.heuristic), needs)
    }
}

fn relies_on_estimates(needs: Needs, run: &Run) -> bool {
    !needs.no_heuristic && run.trusts_bounds() && !run.is_interrupted()
}

/// A heuristic that is interrupted may give any value, so what is found then proves nothing.
fn blame(found: Result<(), Fault>, run: &Run) -> Result<(), Stop> {
    if run.is_interrupted() { Ok(()) } else { found.map_err(Stop::BrokenContract) }
}

/// How many moves take as long as these many would on small states. A check copies each state that it makes.
fn affordable(domain: &impl Domain, moves: usize) -> usize {
    moves.div_ceil(1 + domain.key_heap_bytes() / memory::CACHE_LINE)
}

/// Checks the states that are nearest to the root of a sample, which Dijkstra's algorithm gives their true distances.
#[inline(never)]
fn check_nearest<D: Domain, H: Heuristic<D>>(sample: Result<Sample<D, H>, Fault>) -> Result<(), Fault> {
    let mut sample = sample?;
    let domain = sample.domain;
    let mut open = BinaryHeap::from([Reverse((0, 0))]);
    let mut closed = HashMap::new();
    let mut ranked = HashMap::new();
    while sample.len() <= affordable(domain, LEAST_MOVES)
        && let Some(Reverse((distance, node))) = open.pop()
        && distance < Cost::MAX
    {
        if closed.try_insert(domain.key(sample.state(node)), distance).is_err() {
            continue;
        }
        if sample.rank(sample.state(node))?.is_some_and(|rank| ranked.insert(rank, node).is_some()) {
            return Err(SAME_RANK);
        }
        let first = sample.len();
        sample.add_children(node, None)?;
        open.extend((first..sample.len()).map(|child| Reverse((sample.distance(child), child))));
    }
    check_pruning(domain, sample.state(0), &closed)?;
    sample.check_estimates()
}

/// Checks that [`Domain::follow`] leaves a cheapest path to each of the states nearest to a root.
#[inline(never)]
fn check_pruning<D: Domain>(
    domain: &D,
    root: &D::State,
    distances: &HashMap<D::Key, Cost>,
) -> Result<(), Fault> {
    let mut stack = vec![(root.clone(), domain.history(root), 0)];
    let mut seen = HashSet::new();
    let mut reached: HashSet<_> = HashSet::from([domain.key(root)]);
    while let Some((state, history, g)) = stack.pop() {
        for action in (0..domain.move_count()).map(|number| Move(number as u8)) {
            let Some(history) = domain.follow(&state, history, action) else { continue };
            if !is_legal(domain, &state, action) {
                return Err(WRONG_FOLLOW);
            }
            let (child, change) = domain.successor(&state, action);
            let (key, g) = (domain.key(&child), domain.cost(change).saturating_add(g));
            if distances.get(&key) == Some(&g) && seen.insert((key.clone(), history.0)) {
                reached.insert(key);
                stack.push((child, history, g));
            }
        }
        // A history that tells all paths apart could make this take for ever.
        if seen.len() > MOST_HISTORIES {
            return Ok(());
        }
    }
    if reached.len() == distances.len() { Ok(()) } else { Err(WRONG_FOLLOW) }
}

/// Checks a path from the root of a sample, and about `beside` of the other moves from its states.
#[inline(never)]
fn check_along<D: Domain, H: Heuristic<D>>(
    sample: Result<Sample<D, H>, Fault>,
    path: &[Move],
    mut beside: usize,
) -> Result<(), Fault> {
    let mut sample = sample?;
    for stretch in path.chunks(STRETCH) {
        let mut node = 0;
        for &action in stretch {
            if !is_legal(sample.domain, sample.state(node), action) {
                return sample.add_children(node, None).map(drop);
            }
            if beside > 0 {
                beside = beside.saturating_sub(sample.add_children(node, Some(action))?);
            }
            node = sample.add_child(node, action)?;
        }
        sample.check_estimates()?;
        sample.keep_only(node);
    }
    if beside > 0 {
        sample.add_children(0, None)?;
    }
    sample.check_estimates()?;
    sample.check_updates(0)
}
