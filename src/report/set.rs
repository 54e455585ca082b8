//! The results on one set of instances.

use super::attempt::Attempt;
use super::entrant::Entrant;
use super::terms::Terms;
use super::text::grouped;
use crate::experiment::BoardSet;

pub(crate) struct SetResults {
    pub set: BoardSet,
    pub terms: Terms,
    pub(super) instances: Vec<Knowledge>,
    pub(super) entrants: Vec<Entrant>,
}

/// What the instance file and all runs together say of an instance.
#[derive(Clone, Copy, Default)]
pub(super) struct Knowledge {
    /// The least cost known.
    pub best: Option<f64>,
    /// The moves of the cheapest solution found.
    pub moves: Option<u32>,
    pub proven: bool,
    pub unsolvable: bool,
}

impl SetResults {
    /// The places of the instances that pass `keep`.
    pub(super) fn instances_where(&self, keep: impl Fn(usize) -> bool) -> Vec<usize> {
        (0..self.instances.len()).filter(|&instance| keep(instance)).collect()
    }

    /// The instances on which the attempts of both pass `keep`.
    pub(super) fn shared(&self, pair: [&Entrant; 2], keep: fn(&Attempt) -> bool) -> Vec<usize> {
        self.instances_where(|instance| pair.iter().all(|e| e.attempts[instance].as_ref().is_some_and(keep)))
    }

    /// The limits of every entrant, if all have the same.
    pub(super) fn shared_limits(&self) -> Option<&str> {
        let first = self.entrants.first()?;
        let is_same = |other: &Entrant| other.configuration.limits == first.configuration.limits;
        self.entrants.iter().all(is_same).then_some(&first.limits)
    }

    /// Says which instances these are. `reason` follows "that".
    pub(super) fn selection(&self, chosen: &[usize], reason: &str) -> String {
        self.terms.selection(chosen, self.instances.len(), reason)
    }

    /// `38 of 40 boards`.
    pub(super) fn share(&self, chosen: &[usize]) -> String {
        format!("{} of {}", grouped(chosen.len()), self.terms.count(self.instances.len()))
    }

    /// What the least known costs of these instances are.
    pub(super) fn reference_name(&self, instances: &[usize]) -> &'static str {
        if instances.iter().all(|&instance| self.instances[instance].proven) {
            "optimum"
        } else {
            "best known"
        }
    }

    /// For each of these instances that the entrant answered, by what share its cost exceeds the least known.
    pub(super) fn excesses(&self, entrant: &Entrant, instances: &[usize]) -> Vec<f64> {
        let excess = |&instance: &usize| {
            let answer = entrant.attempts[instance].filter(Attempt::has_answer)?;
            Some(self.instances[instance].ratio(answer.cost) - 1.0)
        };
        instances.iter().filter_map(excess).collect()
    }
}

impl Knowledge {
    /// `cost` as a multiple of the least known.
    pub fn ratio(&self, cost: f64) -> f64 {
        self.best.filter(|&best| best > 0.0).map_or(1.0, |best| cost / best)
    }

    /// The least known cost as a share of `cost`.
    pub fn quality(&self, cost: f64) -> f64 {
        self.best.filter(|_| cost > 0.0).map_or(1.0, |best| best / cost)
    }
}
