//! What `solve` and `contest` share: their options, and the way from instances to outcomes in input order.

pub(super) mod optimum;
mod reserve;
mod shares;
mod tally;
mod total_time;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use hashbrown::{HashMap, HashSet};

pub(super) use self::reserve::Printed;
use super::boards::input::Task;
use super::input::Given;
use super::{Context, Exit, bad_input};
use crate::catalog::{
    Batch, Instance, Ladder, Outcome, Solvability, SomePuzzle, Status, StopReason, StrategyChoice, Workload,
};
use crate::domains::tiles::Puzzle;
use crate::formats::{parse_bytes, parse_duration};
use crate::parallel::Contention;
use crate::report::text;
use crate::search::{Limits, Run, memory};
use crate::{machine, parallel};

/// The time that an open-ended strategy, such as `auto`, takes for an instance, unless there is a limit on time or nodes.
pub(super) const OPEN_ENDED_TIME: Duration = Duration::from_secs(5);

/// A total time that is passed by less than this was kept as well as a system's scheduler allows.
const UNNOTICED: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub(super) struct SearchArgs {
    /// Such as manhattan, pdb or "max(pdb, walking-distance)" [default: chosen from the work in hand]
    #[arg(long, value_name = "SPEC")]
    heuristic: Option<String>,
    /// Run even if the heuristic is too poor for the strategy's guarantee, and then claim no bound
    #[arg(long)]
    allow_inadmissible: bool,
    /// For each board, such as 2s or 50ms [default: 5s for auto, else none]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// For nodes and queues, such as 512M [default: most of the free memory]
    #[arg(long, value_name = "BYTES", value_parser = parse_bytes)]
    memory_limit: Option<usize>,
    /// The most expansions for each board
    #[arg(long, value_name = "N")]
    node_limit: Option<u64>,
    /// How many threads search and build tables [default: all]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

#[derive(clap::Args)]
pub(super) struct TotalArgs {
    /// For the whole file, with tables and output. Every board gets an answer first, and then shorter ones
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub(super) total_time: Option<Duration>,
}

/// The number of threads that an option asks for. Many more than there are cores would only use up memory.
pub(super) fn threads_of(option: Option<NonZeroUsize>) -> usize {
    let cores = parallel::available_threads();
    option.map_or(cores, |threads| threads.get().min(cores.max(64)))
}

/// Tells the ladders of instances with a goal each that their tables are their own. The first puzzle of each size is
/// spared, as it also builds what all of them share. So are tiles, whose tables serve many goals.
#[derive(Default)]
pub(super) struct OwnGoals(HashSet<(&'static str, String)>);

impl OwnGoals {
    /// Takes the puzzles in order, each with its first instance and the number of them.
    pub(super) fn mark(&mut self, mut ladder: Ladder, first: &Instance, instances: usize) -> Ladder {
        let facts = first.puzzle.facts();
        let is_first_of_size = self.0.insert((facts.name, facts.size));
        ladder.has_own_tables = instances == 1 && !is_first_of_size && first.of::<Puzzle>().is_none();
        ladder
    }
}

/// A search whose options have been checked against its boards.
pub(super) struct Search<'a> {
    pub(super) strategy: StrategyChoice,
    input: &'a Given,
    groups: Vec<Group>,
    limits: Limits,
    total_time: Option<(Duration, Printed)>,
    contention: Arc<Contention>,
    pub(super) threads: usize,
}

/// The instances of one puzzle.
struct Group {
    ladder: Ladder,
    /// What gives the first answers under a total time.
    quick: Option<Ladder>,
    places: Vec<usize>,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        strategy: &str,
        options: &SearchArgs,
        input: &'a Given,
        context: &Context,
    ) -> anyhow::Result<Self> {
        Search::by(
            context.catalog.strategy_for(input.domain, strategy).map_err(bad_input)?,
            options,
            input,
            context,
        )
    }

    pub(super) fn by(
        strategy: StrategyChoice,
        options: &SearchArgs,
        input: &'a Given,
        context: &Context,
    ) -> anyhow::Result<Self> {
        let strategy = if options.allow_inadmissible { strategy.allowing_inadmissible() } else { strategy };
        let heuristic =
            options.heuristic.as_deref().map(|spec| context.catalog.heuristic_for(input.domain, spec));
        let heuristic = heuristic.transpose().map_err(bad_input)?;

        let mut places: HashMap<&SomePuzzle, Vec<usize>> = HashMap::new();
        for (place, instance) in input.instances.iter().enumerate() {
            places.entry(&instance.puzzle).or_default().push(place);
        }
        let mut places: Vec<_> = places.into_iter().collect();
        places.sort_by_key(|(_, places)| places[0]);
        let mut own_goals = OwnGoals::default();
        let group = |(puzzle, places): (&SomePuzzle, Vec<usize>)| {
            let (catalog, heuristic) = (&context.catalog, heuristic.as_ref());
            let workload = Workload { catalog, strategy: &strategy, heuristic, instances: places.len() };
            puzzle.ladder(&workload).map(|ladder| {
                let ladder = own_goals.mark(ladder, &input.instances[places[0]], places.len());
                Group { ladder, quick: None, places }
            })
        };
        let groups = places.into_iter().map(group).collect::<Result<_, _>>().map_err(bad_input)?;

        let is_open_ended = strategy.capabilities().open_ended && options.node_limit.is_none();
        let bytes = options.memory_limit.unwrap_or_else(machine::safe_memory_limit);
        memory::hoard_within(bytes as u64);
        let limits = Limits {
            time: options.time_limit.or(is_open_ended.then_some(OPEN_ENDED_TIME)),
            memory: Some(bytes),
            nodes: options.node_limit,
        };
        Ok(Search {
            strategy,
            input,
            groups,
            limits,
            total_time: None,
            contention: Arc::default(),
            threads: threads_of(options.threads),
        })
    }

    /// The same search within a time for all the instances together, if one is given.
    pub(super) fn within(
        mut self,
        total: &TotalArgs,
        printed: Printed,
        options: &SearchArgs,
        context: &Context,
    ) -> anyhow::Result<Self> {
        self.total_time = total.total_time.map(|time| (time, printed));
        if self.total_time.is_none() {
            return Ok(self);
        }
        self.limits.time = options.time_limit;
        let catalog = &context.catalog;
        let quickest = catalog
            .domains()
            .find(|domain| domain.name == self.input.domain)
            .map(|domain| domain.quickest_strategy);
        let strategy =
            catalog.strategy_for(self.input.domain, quickest.unwrap_or("greedy"))?.allowing_inadmissible();
        for Group { ladder, quick, places } in &mut self.groups {
            let workload =
                Workload { catalog, strategy: &strategy, heuristic: None, instances: places.len() };
            *quick = self.input.instances[places[0]].puzzle.ladder(&workload).ok();
            quick.iter_mut().chain([ladder]).for_each(|ladder| ladder.share_total_time(&self.contention));
        }
        Ok(self)
    }

    /// Solves every instance. `watch` may add to an instance's run, and `take` gets each place and its outcome in input
    /// order. If that fails, the search stops.
    pub(super) fn run(
        &self,
        context: &Context,
        watch: impl Fn(usize, Run) -> Run + Sync,
        take: impl FnMut(usize, Outcome) -> anyhow::Result<()> + Send,
    ) -> anyhow::Result<Exit> {
        let (instances, interrupt) = (&self.input.instances, context.interrupt());
        for instance in instances.iter().filter(|it| it.solvability() == Ok(Solvability::Unsolvable)) {
            let advice = Task::of(instance).map(|task| super::boards::check::advice(&task));
            let advice = advice
                .or_else(|| Some(format!("That is because {}.", instance.reason()?)))
                .unwrap_or_default();
            note!("{}", format!("{} is unsolvable. {advice}", self.input.place(instance)).trim_end());
        }
        let mut queue =
            InOrder { take, next: 0, early: BTreeMap::new(), last_error: None, ended: Ok(Exit::Success) };
        if let Some((total, printed)) = self.total_time {
            for (place, outcome) in total_time::solve(self, total, printed, context).into_iter().enumerate() {
                queue.add(self.input, place, outcome);
            }
            let taken = context.started.elapsed();
            if taken.saturating_sub(total) > (total / 10).max(UNNOTICED) {
                let taken = text::seconds(taken.as_secs_f64());
                note!(
                    "note: --total-time was too short for reading, first answers and output; the run took {taken}"
                );
            }
            return queue.ended;
        }
        let cache = context.tables_on(self.threads);
        let queue = Mutex::new(queue);
        for Group { ladder, places, .. } in &self.groups {
            let start = |number: usize, limits| {
                watch(places[number], Run::new(limits).interrupted_by(interrupt.clone()))
            };
            let finish = |number: usize, outcome| {
                let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
                queue.add(self.input, places[number], outcome);
                if queue.ended.is_err() {
                    interrupt.store(true, Relaxed);
                }
            };
            let batch = Batch {
                ladder,
                cache: &cache,
                limits: self.limits,
                threads: self.threads,
                start: &start,
                finish: &finish,
            };
            batch.solve_all(&places.iter().map(|&place| &instances[place]).collect::<Vec<_>>());
        }
        queue.into_inner().unwrap_or_else(PoisonError::into_inner).ended
    }
}

/// Holds outcomes back until those before them have come.
struct InOrder<F> {
    take: F,
    next: usize,
    early: BTreeMap<usize, Outcome>,
    /// Tables that cannot be built fail every instance alike, and that is said once.
    last_error: Option<String>,
    ended: anyhow::Result<Exit>,
}

impl<F: FnMut(usize, Outcome) -> anyhow::Result<()>> InOrder<F> {
    fn add(&mut self, input: &Given, place: usize, outcome: Outcome) {
        self.early.insert(place, outcome);
        while let Ok(worst) = self.ended
            && let Some(outcome) = self.early.remove(&self.next)
        {
            let instance = &input.instances[self.next];
            let outcome = optimum::checked(instance, outcome);
            if let Some(error) = outcome.error.as_ref().filter(|_| outcome.error != self.last_error) {
                note!("error: {}: {error}", input.place(instance));
            }
            self.last_error = outcome.error.clone().filter(|_| outcome.status == Status::Error);
            let exit = exit_of(&outcome);
            self.ended = (self.take)(self.next, outcome).map(|()| worst.max(exit));
            self.next += 1;
        }
    }
}

fn exit_of(outcome: &Outcome) -> Exit {
    match (outcome.status, outcome.stop_reason) {
        (_, StopReason::Interrupted) => Exit::Interrupted,
        _ if outcome.error.is_some() => Exit::Error,
        (Status::Solved, _) => Exit::Success,
        (Status::Unsolvable, _) => Exit::Unsolvable,
        _ => Exit::NoSolution,
    }
}
