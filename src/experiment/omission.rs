//! Sweeps that stay in a config but are not run: because it says so, or because they need more memory than there is.

use hashbrown::{HashMap, HashSet};

use super::config::{Cluster, Sweep};
use super::store::NotRun;
use super::{Budget, Plan};
use crate::machine;

/// Where runs are made.
#[derive(Clone, Copy)]
pub(crate) struct Host {
    /// Runs made at once.
    pub jobs: usize,
    pub is_slurm: bool,
}

impl Default for Host {
    fn default() -> Host {
        Host { jobs: 1, is_slurm: false }
    }
}

impl Host {
    /// Why a sweep is not run here under these limits, if it is not.
    pub(super) fn reason_to_omit(self, sweep: &Sweep, limits: Budget, cluster: &Cluster) -> Option<String> {
        if sweep.skip.is_some() {
            return sweep.skip.clone();
        }
        let needed = sweep.needs_memory?;
        let (host, memory) = if self.is_slurm {
            ("a Slurm job", cluster.job_memory(self.jobs))
        } else {
            ("the machine", machine::memory())
        };
        let share = |memory| machine::share_of_a_run(memory, self.jobs);
        let obstacle = match (limits.bytes, memory) {
            (Some(limit), _) if limit < needed => format!("the limit is {}", in_units(limit)),
            (_, Some(memory)) if memory < needed => format!("{host} has {}", in_units(memory)),
            (None, Some(memory)) if share(memory) < needed => {
                format!("a run without a memory limit gets {}", in_units(share(memory)))
            }
            _ => return None,
        };
        Some(format!("needs {} of memory, and {obstacle}", in_units(needed)))
    }
}

/// As a config writes it.
pub(super) fn in_units(bytes: u64) -> String {
    let power = (bytes.max(1).ilog2() / 10).min(4);
    let tenths = (bytes as f64 / 1024_f64.powi(power as i32) * 10.0).round();
    format!("{}{}", tenths / 10.0, ["B", "K", "M", "G", "T"][power as usize])
}

impl Plan {
    /// Moves the configurations that have a reason to be omitted to the manifest's `not_run`. Those that the folder
    /// has `begun` stay, so that a small machine can go on with the results of a large one.
    pub(super) fn omit(&mut self, begun: &HashSet<String>) {
        let planned = std::mem::take(&mut self.manifest.configurations);
        let methods = std::mem::take(&mut self.methods);
        let reasons = std::mem::take(&mut self.reasons_to_omit);
        let needs = std::mem::take(&mut self.needed_bytes);
        let mut new_places = HashMap::new();
        for (place, ((configuration, method), reason)) in
            (0..).zip(planned.into_iter().zip(methods).zip(reasons))
        {
            match reason {
                Some(reason) if !begun.contains(&configuration.id) => {
                    let set = self.manifest.sets[configuration.set].name.clone();
                    self.manifest.not_run.push(NotRun { set, configuration, reason });
                }
                _ => {
                    new_places.insert(place, self.methods.len() as u32);
                    self.manifest.configurations.push(configuration);
                    self.methods.push(method);
                    self.reasons_to_omit.push(reason);
                    self.needed_bytes.push(needs[place as usize]);
                }
            }
        }
        let own_methods = std::mem::take(&mut self.own_methods).into_iter();
        self.own_methods = own_methods
            .filter_map(|((place, board), method)| Some(((*new_places.get(&place)?, board), method)))
            .collect();
        self.drop_unused_sets();
    }

    fn drop_unused_sets(&mut self) {
        let configurations = &mut self.manifest.configurations;
        let used: HashSet<usize> = configurations.iter().map(|configuration| configuration.set).collect();
        for unused in (0..self.sets.len()).rev().filter(|set| !used.contains(set)) {
            self.sets.remove(unused);
            self.manifest.sets.remove(unused);
            configurations.iter_mut().filter(|c| c.set > unused).for_each(|c| c.set -= 1);
        }
    }
}
