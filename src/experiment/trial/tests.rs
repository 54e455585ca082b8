//! Sweeps of a strategy whose behaviour the test changes from one launch to the next.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::catalog::{Catalog, Family, StrategyEntry};
use crate::experiment::{Config, RunRow};
use crate::search::{Domain, End, Guarantee, Heuristic, Policy, Problem, Random, Run, Stop, Strategy};
use crate::strategies::{Ties, WeightedAStar};
use crate::tables::TableCache;

/// Weighted A*, after some idle expansions.
#[derive(Clone)]
struct Edited {
    weight: f64,
    idle: Arc<dyn Fn() -> u64 + Send + Sync>,
    /// Whether it goes on until a limit stops it.
    is_endless: bool,
}

impl Edited {
    fn weighted(weight: f64) -> Edited {
        Edited { weight, idle: Arc::new(|| 0), is_endless: false }
    }

    /// With idle expansions that differ from run to run.
    fn noisy(least: u64, seed: u64) -> Edited {
        let calls = AtomicU64::new(seed << 32);
        let idle = move || least + Random::new(calls.fetch_add(1, Relaxed)).below(100) as u64;
        Edited { idle: Arc::new(idle), ..Edited::weighted(3.0) }
    }

    fn sweep(self, limits: &str, out: &Path) -> Vec<RunRow> {
        let entry = StrategyEntry::new("edited", Family::Bounded, "", move |_| self.clone());
        let config =
            format!("boards = {{ size = '3x3', count = 12 }}\n[[sweep]]\nstrategy = 'edited'\n{limits}");
        let catalog = Catalog::standard().with_strategy(entry);
        Config::from_toml("test", &config).run(&catalog, &TableCache::in_memory(), out).unwrap()
    }
}

impl Strategy for Edited {
    fn search<D: Domain, H: Heuristic<D>>(
        &self,
        problem: &Problem<D, H>,
        run: &mut Run,
    ) -> Result<End, Stop> {
        (0..(self.idle)()).try_for_each(|_| run.expand())?;
        let policy = Policy { reopen: true, oldest_first: false };
        let end = WeightedAStar { weight: self.weight, ties: Ties::HighG, policy }.search(problem, run)?;
        if self.is_endless {
            loop {
                std::thread::sleep(Duration::from_micros(200));
                run.expand()?;
                run.check()?;
            }
        }
        Ok(end)
    }

    fn guarantee(&self) -> Guarantee {
        Guarantee::Complete
    }
}

fn expansions(rows: &[RunRow]) -> Vec<u64> {
    rows.iter().map(|row| row.expanded).collect()
}

#[test]
fn changed_code_gets_new_rows_and_the_old_ones_come_back_with_the_old_code() {
    let [out, fresh] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let first = Edited::weighted(2.0).sweep("", out.path());
    assert_eq!(Edited::weighted(2.0).sweep("", out.path()), first);

    let second = Edited::weighted(3.0).sweep("", out.path());
    assert_eq!(expansions(&second), expansions(&Edited::weighted(3.0).sweep("", fresh.path())));
    assert_ne!(expansions(&second), expansions(&first));

    let third = Edited::weighted(5.0).sweep("", out.path());
    for (weight, rows) in [(2.0, &first), (5.0, &third), (3.0, &second), (2.0, &first)] {
        assert_eq!(Edited::weighted(weight).sweep("", out.path()), *rows, "{weight}");
    }
}

#[test]
fn runs_that_a_clock_stopped_are_compared_as_far_as_they_went() {
    let out = tempfile::tempdir().unwrap();
    let endless = |weight| {
        Edited { is_endless: true, ..Edited::weighted(weight) }.sweep("limits.time = '30ms'", out.path())
    };
    let first = endless(3.0);
    assert_eq!(endless(3.0), first);
    let second = endless(9.0);
    assert!(first.iter().zip(&second).all(|(old, new)| old.seconds != new.seconds));
}

#[test]
fn counts_that_vary_are_kept_until_they_shift() {
    let out = tempfile::tempdir().unwrap();
    let first = Edited::noisy(0, 1).sweep("", out.path());
    assert_eq!(Edited::noisy(0, 2).sweep("", out.path()), first);
    let shifted = Edited::noisy(1000, 3).sweep("", out.path());
    assert!(first.iter().zip(&shifted).all(|(old, new)| new.expanded > old.expanded + 900));
}
