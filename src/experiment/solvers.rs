//! The solvers for some runs of a plan, and the record that comes of one run.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use hashbrown::HashMap;

use super::store::Moves;
use super::{Budget, Plan, Record, Row, StoreError, Task};
use crate::catalog::{Instance, Method, Outcome, Solver, Status, StopReason};
use crate::search::{Limits, Run};
use crate::tables::{TableCache, TableError};

/// A configuration, and the board if that has a goal of its own.
type Key = (u32, Option<u32>);

pub(super) struct Solvers<'p> {
    plan: &'p Plan,
    /// `None` where the tables do not fit in memory.
    prepared: HashMap<Key, Option<Solver>>,
    /// The limit of a run that has none of its own, which must still stop before the system kills the sweep.
    spare_bytes: Option<u64>,
}

impl<'p> Solvers<'p> {
    /// Builds or loads the shared tables of these runs, outside every clock.
    pub fn prepare(
        plan: &'p Plan,
        tasks: impl IntoIterator<Item = Task>,
        tables: &TableCache,
        spare_bytes: Option<u64>,
    ) -> Result<Solvers<'p>, StoreError> {
        let mut prepared = HashMap::new();
        for (key, method) in tasks.into_iter().map(|task| method_of(plan, task)) {
            if !prepared.contains_key(&key) {
                let solver = match method.prepare(tables) {
                    Ok(solver) => Some(solver),
                    Err(TableError::OutOfMemory(_)) => None,
                    Err(TableError::Interrupted) => return Err(StoreError::Interrupted),
                    Err(cause) => return Err(StoreError::Failed(cause.to_string())),
                };
                prepared.insert(key, solver);
            }
        }
        Ok(Solvers { plan, prepared, spare_bytes })
    }

    pub fn have_their_tables(&self) -> bool {
        self.prepared.values().all(Option::is_some)
    }

    /// Makes one of the runs that were prepared for. Whatever stops it, there is a record.
    pub fn make(&self, task: Task, interrupt: &Arc<AtomicBool>) -> Record {
        let place = task.configuration as usize;
        let limits = self.plan.manifest.configurations[place].limits;
        let spare_bytes = self.spare_bytes.map(|bytes| bytes as f64);
        let Some(solver) = &self.prepared[&method_of(self.plan, task).0] else {
            let (status, stop_reason) = (Status::MemoryLimit, StopReason::MemoryLimit);
            let row = Row { status, stop_reason, ..Row::failed(task) };
            return Record { implied_limit: spare_bytes, ..Record::plain(place, row) };
        };
        let record = self.search(
            solver,
            task,
            Budget { bytes: limits.bytes.or(self.spare_bytes), ..limits },
            interrupt,
        );
        let met_the_spare = limits.bytes.is_none() && record.row.stop_reason == StopReason::MemoryLimit;
        Record { implied_limit: spare_bytes.filter(|_| met_the_spare), ..record }
    }

    fn search(&self, solver: &Solver, task: Task, budget: Budget, interrupt: &Arc<AtomicBool>) -> Record {
        let (place, instance) = (task.configuration as usize, self.plan.instance(task));
        let memory = budget.bytes.map(|bytes| usize::try_from(bytes).unwrap_or(usize::MAX));
        let limits =
            Limits { time: budget.seconds.map(Duration::from_secs_f64), memory, nodes: budget.nodes };

        let cpu_clock = ThreadTime::try_now();
        let started = Instant::now();
        let solve =
            || solver.solve_instance(instance, Run::new(limits).interrupted_by(Arc::clone(interrupt)));
        let outcome = panic::catch_unwind(AssertUnwindSafe(solve));
        let cpu_time = cpu_clock.and_then(|clock| clock.try_elapsed()).ok();

        let row = Row {
            cpu_seconds: cpu_time.map(|time| time.as_secs_f64()),
            table_seconds: solver.table_seconds(),
            table_bytes: solver.table_bytes() as u64,
            ..Row::failed(task)
        };
        match outcome {
            Ok(outcome) => {
                let kept = outcome.solution.as_ref().filter(|_| self.plan.manifest.paths);
                let moves = kept.map(|solution| Moves::of(solution, instance.amount(solution.cost)));
                Record { moves, ..recorded(place, row, instance, outcome) }
            }
            Err(cause) => Record {
                error: Some(format!("panic: {}", message(&*cause))),
                ..Record::plain(place, Row { seconds: started.elapsed().as_secs_f64(), ..row })
            },
        }
    }
}

fn method_of(plan: &Plan, Task { configuration, board, .. }: Task) -> (Key, &Method) {
    match plan.own_methods.get(&(configuration, board)) {
        Some(method) => ((configuration, Some(board)), method),
        None => ((configuration, None), &plan.methods[configuration as usize]),
    }
}

fn recorded(configuration: usize, row: Row, instance: &Instance, outcome: Outcome) -> Record {
    let row = Row {
        status: outcome.status,
        stop_reason: outcome.stop_reason,
        length: outcome.solution.as_ref().map(|solution| solution.length as u32),
        cost: outcome.solution.as_ref().map(|solution| instance.amount(solution.cost)),
        optimal: outcome.optimal,
        lower_bound: instance.amount(outcome.lower_bound),
        expanded: outcome.expanded,
        generated: outcome.generated,
        seconds: outcome.seconds,
        peak_bytes: outcome.peak_bytes as u64,
        ..row
    };
    // JSON has no NaN, and the whole record would be unreadable for it.
    let counters = outcome.counters.into_iter().filter(|(_, value)| value.is_finite());
    Record {
        configuration,
        row,
        error: outcome.error,
        counters: counters.map(|(name, value)| (name.into(), value)).collect(),
        incumbents: outcome
            .improvements
            .iter()
            .map(|step| {
                (
                    step.seconds,
                    step.expanded,
                    step.cost.map(|cost| instance.amount(cost)),
                    instance.amount(step.lower_bound),
                )
            })
            .collect(),
        moves: None,
        implied_limit: None,
    }
}

fn message(cause: &(dyn Any + Send)) -> &str {
    cause
        .downcast_ref::<&str>()
        .copied()
        .or(cause.downcast_ref::<String>().map(String::as_str))
        .unwrap_or("no message")
}
