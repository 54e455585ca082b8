//! Jobs that each get exactly one result.
//!
//! No job ever leaves this file. Passes only borrow them, a job is removed only by handing over its result, and the
//! step that takes whatever is left has to return one.

use crate::parallel;

/// The jobs that have no result yet, in their order and with their numbers.
pub(super) struct Pending<'f, J, R> {
    jobs: Vec<(usize, Option<J>)>,
    finish: &'f (dyn Fn(usize, R) + Sync),
}

/// Calls `finish` once for each job, with its number. `passes` may settle any of them, and what it returns is lent to
/// `last`, which settles the others one by one.
pub(super) fn settle_all<J: Send, R, S>(
    jobs: impl Iterator<Item = J>,
    finish: &(dyn Fn(usize, R) + Sync),
    passes: impl FnOnce(&mut Pending<J, R>) -> S,
    last: impl Fn(&S, &mut J) -> R,
) {
    let mut pending = Pending { jobs: jobs.map(Some).enumerate().collect(), finish };
    let left_with = passes(&mut pending);
    for (number, job) in pending.jobs {
        job.into_iter().for_each(|mut job| finish(number, last(&left_with, &mut job)));
    }
}

impl<J: Send, R> Pending<'_, J, R> {
    pub(super) fn len(&self) -> usize {
        self.jobs.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.jobs.is_empty()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &J> {
        self.jobs.iter().filter_map(|(_, job)| job.as_ref())
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut J> {
        self.jobs.iter_mut().filter_map(|(_, job)| job.as_mut())
    }

    /// Shows `step` each job, and how many came before it in this pass. A job for which it has no result stays.
    pub(super) fn pass(&mut self, workers: usize, step: impl Fn(usize, &mut J) -> Option<R> + Sync) {
        let finish = self.finish;
        parallel::for_each(workers, self.jobs.iter_mut().enumerate(), |(place, (number, job))| {
            if let Some(result) = job.as_mut().and_then(|job| step(place, job)) {
                *job = None;
                finish(*number, result);
            }
        });
        self.jobs.retain(|(_, job)| job.is_some());
    }
}
