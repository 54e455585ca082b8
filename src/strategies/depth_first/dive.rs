//! One iteration of IDA*, one node at a time, as Korf counts them.

use super::MAX_DEPTH;
use super::idastar::{Iteration, Scale};
use crate::search::*;

pub(super) struct Dive<'a, D: Domain, H> {
    problem: Problem<'a, D, H>,
    run: &'a mut Run,
    scale: Scale,
    bound: u64,
    least_cut: u64,
    /// Filled on the way back from the goal.
    reversed_path: Vec<Move>,
}

impl<'a, D: Domain, H: Heuristic<D>> Dive<'a, D, H> {
    pub(super) fn iterate(
        problem: &Problem<'a, D, H>,
        memo: &H::Memo,
        scale: Scale,
        bound: u64,
        run: &'a mut Run,
    ) -> Result<Iteration, Stop> {
        let mut dive =
            Dive { problem: *problem, run, scale, bound, least_cut: u64::MAX, reversed_path: Vec::new() };
        if !dive.reaches_goal(problem.start, memo, problem.domain.history(problem.start), 0, 0)? {
            return Ok(Iteration::CutAt(dive.least_cut));
        }
        problem.offer(dive.reversed_path.into_iter().rev().collect(), dive.run);
        Ok(Iteration::Solved)
    }

    fn reaches_goal(
        &mut self,
        state: &D::State,
        memo: &H::Memo,
        history: History,
        g: Cost,
        depth: usize,
    ) -> Result<bool, Stop> {
        let Problem { domain, heuristic, goal, .. } = self.problem;
        if depth == MAX_DEPTH {
            return self.reaches_goal_without_recursion(state.clone(), *memo, history, g);
        }
        self.run.expand()?;
        for action in (0..domain.move_count()).map(|number| Move(number as u8)) {
            let Some(history) = domain.follow(state, history, action) else { continue };
            self.run.generate(1);
            let (child, change) = domain.successor(state, action);
            let memo = heuristic.update(memo, &child, change);
            let (g, h) = (g + domain.cost(change), heuristic.value(&memo));
            if self.scale.f(g, h) > self.bound {
                self.least_cut = self.least_cut.min(self.scale.f(g, h));
            } else if h == 0 && child == *goal || self.reaches_goal(&child, &memo, history, g, depth + 1)? {
                self.reversed_path.push(action);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The same search, for the very long paths that high weights lead to.
    #[cold]
    #[inline(never)]
    fn reaches_goal_without_recursion(
        &mut self,
        state: D::State,
        memo: H::Memo,
        history: History,
        g: Cost,
    ) -> Result<bool, Stop> {
        let Problem { domain, heuristic, goal, .. } = self.problem;
        let node_bytes = size_of::<(D::State, H::Memo, History, Cost, usize)>() + domain.key_heap_bytes();
        self.run.expand()?;
        // Each node of the path, with the number of moves that have been tried from it.
        let mut path = vec![(state, memo, history, g, 0)];
        while let Some((state, memo, history, g, tried)) = path.last_mut() {
            if *tried == domain.move_count() {
                path.pop();
                self.run.release(if path.is_empty() { 0 } else { node_bytes });
                continue;
            }
            let action = Move(*tried as u8);
            *tried += 1;
            let Some(history) = domain.follow(state, *history, action) else { continue };
            self.run.generate(1);
            let (child, change) = domain.successor(state, action);
            let memo = heuristic.update(memo, &child, change);
            let (g, h) = (*g + domain.cost(change), heuristic.value(&memo));
            if self.scale.f(g, h) > self.bound {
                self.least_cut = self.least_cut.min(self.scale.f(g, h));
            } else if child == *goal {
                self.reversed_path.extend(path.iter().rev().map(|&(.., tried)| Move((tried - 1) as u8)));
                return Ok(true);
            } else {
                self.run.expand()?;
                self.run.reserve(node_bytes)?;
                path.push((child, memo, history, g, 0));
            }
        }
        Ok(false)
    }
}
