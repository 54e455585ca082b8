//! How much other programs slow this one.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

/// The machine counts as idle for this much work, so that one early wait does not make it look busy.
const PRIOR_NANOSECONDS: f64 = 2e7;

/// The wall time and the CPU time of the searches so far. By the wall clock alone, a busy machine would look like hard
/// instances, and get tables that it is just as slow to build.
#[derive(Default)]
pub(crate) struct Contention {
    wall_nanoseconds: AtomicU64,
    cpu_nanoseconds: AtomicU64,
}

impl Contention {
    /// Does some work that needs no other thread.
    pub(crate) fn measure<T>(&self, work: impl FnOnce() -> T) -> T {
        let (started, cpu_clock) = (Instant::now(), ThreadTime::try_now());
        let done = work();
        if let Ok(cpu) = cpu_clock.and_then(|clock| clock.try_elapsed()) {
            self.add(started.elapsed(), cpu);
        }
        done
    }

    pub(crate) fn add(&self, wall: Duration, cpu: Duration) {
        self.wall_nanoseconds.fetch_add(wall.as_nanos() as u64, Relaxed);
        self.cpu_nanoseconds.fetch_add(cpu.as_nanos() as u64, Relaxed);
    }

    /// How many times as long work takes as it would on an idle machine.
    pub(crate) fn slowdown(&self) -> f64 {
        let [wall, cpu] = [&self.wall_nanoseconds, &self.cpu_nanoseconds]
            .map(|nanoseconds| nanoseconds.load(Relaxed) as f64 + PRIOR_NANOSECONDS);
        (wall / cpu).max(1.0)
    }
}
