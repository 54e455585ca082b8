//! `solve`, for a host.

use std::num::NonZeroUsize;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;

use super::function::catalog_with;
use super::{Error, Function, bad_input};
use crate::catalog::{Batch, Catalog, Instance, Ladder, Outcome, SomePuzzle, Workload};
use crate::cli::search::{OPEN_ENDED_TIME, OwnGoals, optimum, threads_of};
use crate::domains::tiles::PuzzleKind;
use crate::formats::{parse_bytes, parse_duration};
use crate::machine;
use crate::search::{Limits, Move, Run};
use crate::tables::TableCache;

/// The options of `slidelab solve`, with the same defaults.
#[allow(missing_docs)]
pub struct Request {
    pub strategy: Option<String>,
    pub heuristic: Option<String>,
    /// The heuristics of the host that `heuristic` may name.
    pub functions: Vec<Function>,
    pub allow_inadmissible: bool,
    pub time_limit: Option<String>,
    pub memory_limit: Option<String>,
    pub node_limit: Option<u64>,
    pub threads: Option<NonZeroUsize>,
    /// Whether letters give the way of the blank, and not that of the tile.
    pub moves_of_blank: bool,
}

/// What came of one instance.
pub struct Answer {
    /// Its line of `slidelab solve --json`.
    pub json: String,
    /// The solution, if there is one.
    pub path: Option<Vec<Move>>,
}

impl Request {
    /// Solves instances of any puzzles, and gives their answers in the same order. Those that `interrupt` stops get
    /// theirs too.
    pub fn solve(&self, instances: &[Instance], interrupt: &Arc<AtomicBool>) -> Result<Vec<Answer>, Error> {
        let catalog = catalog_with(&self.functions, interrupt);
        let mut groups: HashMap<&SomePuzzle, Vec<usize>> = HashMap::new();
        for (place, instance) in instances.iter().enumerate() {
            groups.entry(&instance.puzzle).or_default().push(place);
        }
        let mut groups: Vec<Vec<usize>> = groups.into_values().collect();
        groups.sort_unstable();
        // Every refusal comes before any search.
        let mut own_goals = OwnGoals::default();
        let plans = groups.iter().map(|places| {
            let (first, count) = (&instances[places[0]], places.len());
            let plan = self.plan(first, count, &catalog)?;
            Ok::<_, Error>(Plan { ladder: own_goals.mark(plan.ladder, first, count), ..plan })
        });
        let plans: Vec<Plan> = plans.collect::<Result<_, _>>()?;

        let threads = threads_of(self.threads);
        let cache = TableCache::standard().with_threads(threads).interrupted_by(Arc::clone(interrupt));
        let outcomes: Vec<OnceLock<Outcome>> = instances.iter().map(|_| OnceLock::new()).collect();
        for (Plan { ladder, limits }, places) in plans.iter().zip(&groups) {
            let start = |_, limits| Run::new(limits).interrupted_by(Arc::clone(interrupt));
            let finish = |number: usize, outcome| _ = outcomes[places[number]].set(outcome);
            let batch =
                Batch { ladder, cache: &cache, limits: *limits, threads, start: &start, finish: &finish };
            batch.solve_all(&places.iter().map(|&place| &instances[place]).collect::<Vec<_>>());
        }
        let answer = |(instance, outcome): (&Instance, OnceLock<Outcome>)| {
            let outcome = optimum::checked(instance, outcome.into_inner().unwrap_or_else(Outcome::not_begun));
            let path = outcome.solution.as_ref().map(|solution| solution.path.clone());
            let json = outcome.into_json(instance, self.moves_of_blank).map_err(bad_input)?;
            Ok(Answer { json, path })
        };
        instances.iter().zip(outcomes).map(answer).collect()
    }

    /// The plan for some instances of the puzzle of `first`.
    fn plan(&self, first: &Instance, instances: usize, catalog: &Catalog) -> Result<Plan, Error> {
        let name = first.puzzle.facts().name;
        if self.moves_of_blank && name != PuzzleKind::Slide.name() {
            return Err(bad_input("this puzzle has no blank; leave out --notation"));
        }
        let domain = catalog.puzzle(name).map_err(bad_input)?.domain;
        let spec = self.strategy.as_deref().unwrap_or(domain.default_strategy);
        let strategy = catalog.strategy_for(domain.name, spec).map_err(bad_input)?;
        let strategy = if self.allow_inadmissible { strategy.allowing_inadmissible() } else { strategy };
        let heuristic = self.heuristic.as_deref().map(|spec| catalog.heuristic_for(domain.name, spec));
        let heuristic = heuristic.transpose().map_err(bad_input)?;
        let workload = Workload { catalog, strategy: &strategy, heuristic: heuristic.as_ref(), instances };

        let time = self.time_limit.as_deref().map(parse_duration).transpose().map_err(bad_input)?;
        let memory = self.memory_limit.as_deref().map(parse_bytes).transpose().map_err(bad_input)?;
        let is_open_ended = strategy.capabilities().open_ended && self.node_limit.is_none();
        let limits = Limits {
            time: time.or(is_open_ended.then_some(OPEN_ENDED_TIME)),
            memory: Some(memory.unwrap_or_else(machine::safe_memory_limit)),
            nodes: self.node_limit,
        };
        Ok(Plan { ladder: first.puzzle.ladder(&workload).map_err(bad_input)?, limits })
    }
}

struct Plan {
    ladder: Ladder,
    limits: Limits,
}
