//! What all real-time strategies share: the walk, the learned values, the trials and their statistics.

use std::time::Instant;

use crate::search::*;

/// The part that differs between strategies.
pub(super) trait Planner<D: Domain, H: Heuristic<D>> {
    /// Looks ahead from where the agent stands, teaches it, and makes its next moves. Making none says that no
    /// way leads to the goal.
    fn plan(&mut self, agent: &mut Agent<D, H>, run: &mut Run) -> Result<(), Stop>;
}

pub(super) struct Agent<'p, D: Domain, H: Heuristic<D>> {
    pub(super) problem: Problem<'p, D, H>,
    pub(super) state: D::State,
    pub(super) memo: H::Memo,
    pub(super) learned: StateMap<D::Key, Cost>,
    path: Vec<Move>,
    cost: Cost,
    has_learned: bool,
}

impl<D: Domain, H: Heuristic<D>> Agent<'_, D, H> {
    #[inline]
    pub(super) fn make(&mut self, action: Move, run: &mut Run) -> Result<(), Stop> {
        let change = self.problem.domain.apply(&mut self.state, action);
        self.memo = self.problem.heuristic.update(&self.memo, &self.state, change);
        // A walk whose cost cannot be counted is far too long to keep.
        self.cost = self.cost.checked_add(self.problem.domain.cost(change)).ok_or(Stop::MemoryLimit)?;
        run.push(&mut self.path, action)
    }

    #[inline]
    pub(super) fn learn(&mut self, key: D::Key, value: Cost, run: &mut Run) -> Result<(), Stop> {
        let old = self.learned.add(key, value, run)?.map(|known| std::mem::replace(known, value));
        self.has_learned |= old != Some(value);
        Ok(())
    }
}

/// Of the plans that were completed.
#[derive(Default)]
struct Effort {
    moves: usize,
    work: u64,
    most_work: u64,
    seconds: f64,
    most_seconds: f64,
}

/// Walks from the start to the goal up to `trials` times, keeping what was learned. It ends early after a trial
/// that taught nothing, since every later one would be the same.
pub(super) fn run_trials<D: Domain, H: Heuristic<D>>(
    problem: &Problem<D, H>,
    planner: &mut impl Planner<D, H>,
    trials: usize,
    run: &mut Run,
) -> Result<End, Stop> {
    let memo = problem.heuristic.evaluate(problem.start);
    let (state, learned) = (problem.start.clone(), StateMap::new(problem.domain.key_heap_bytes()));
    let mut agent =
        Agent { problem: *problem, state, memo, learned, path: Vec::new(), cost: 0, has_learned: true };
    let mut effort = Effort::default();
    run.prove(problem.heuristic.value(&memo));
    let mut all_trials = || {
        for trial in 1..=trials {
            if !std::mem::take(&mut agent.has_learned) || !walk(&mut agent, planner, &mut effort, run)? {
                break;
            }
            *run.counter("trials") = trial as f64;
            *run.counter("last_trial_cost") = agent.cost.into();
            if trial == 1 {
                *run.counter("first_trial_cost") = agent.cost.into();
            }
            run.offer(agent.path.clone(), agent.cost);
            agent.path.clear();
            (agent.state, agent.memo, agent.cost) = (problem.start.clone(), memo, 0);
        }
        Ok(End::Finished)
    };
    let ended = all_trials();

    let moves = effort.moves.max(1) as f64;
    *run.counter("moves_made") = effort.moves as f64;
    *run.counter("work_per_move_mean") = effort.work as f64 / moves;
    *run.counter("work_per_move_max") = effort.most_work as f64;
    *run.counter("latency_mean") = effort.seconds / moves;
    *run.counter("latency_max") = effort.most_seconds;
    *run.counter("learned_states") = agent.learned.len() as f64;
    ended
}

/// One trial. Says whether it reached the goal.
fn walk<D: Domain, H: Heuristic<D>>(
    agent: &mut Agent<D, H>,
    planner: &mut impl Planner<D, H>,
    effort: &mut Effort,
    run: &mut Run,
) -> Result<bool, Stop> {
    let mut began = Instant::now();
    while agent.state != *agent.problem.goal {
        let (moves, work) = (agent.path.len(), run.expanded());
        planner.plan(agent, run)?;
        if agent.path.len() == moves {
            return Ok(false);
        }
        let now = Instant::now();
        let seconds = (now - std::mem::replace(&mut began, now)).as_secs_f64();
        effort.moves += agent.path.len() - moves;
        effort.work += run.expanded() - work;
        effort.most_work = effort.most_work.max(run.expanded() - work);
        effort.seconds += seconds;
        effort.most_seconds = effort.most_seconds.max(seconds);
    }
    Ok(true)
}
