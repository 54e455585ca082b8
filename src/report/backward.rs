//! Which tables the searches towards the start used, as that can decide a comparison.

use std::collections::BTreeSet;

use super::entrant::Entrant;
use super::set::SetResults;
use super::statistics::mean;
use super::text::{self, listed};

const MOST_NAMED: usize = 6;

/// A sentence for the set's shared tables, and one for each heuristic that built tables for each start.
pub(super) fn sentences(results: &SetResults) -> Vec<String> {
    let seeds = results.entrants.iter().flat_map(Entrant::seeds);
    let backward: Vec<&Entrant> = seeds.filter(|seed| seed.configuration.searches_backward).collect();
    let heuristics: BTreeSet<&str> = backward.iter().map(|seed| &*seed.configuration.heuristic).collect();
    let mut shared = Vec::new();
    let mut sentences = Vec::new();
    let name = &results.set.name;
    for heuristic in heuristics {
        let users = || backward.iter().filter(|seed| seed.configuration.heuristic == heuristic);
        let builds: Vec<f64> =
            users().flat_map(|seed| seed.runs.own_table_seconds.values().copied()).collect();
        match mean(&builds) {
            Some(seconds) => sentences.push(format!(
                "{name}: under {heuristic}, a search towards the start builds tables for that start. They took a mean of \
                 {}, which the times include.",
                text::seconds(seconds)
            )),
            None if users().any(|seed| seed.table_bytes > 0) => shared.push(heuristic.to_owned()),
            None => {}
        }
    }
    if !shared.is_empty() {
        let heuristics = listed(shared.into_iter(), MOST_NAMED);
        sentences.push(format!(
            "{name}: under {heuristics}, a search towards the start uses tables that all starts share."
        ));
    }
    sentences
}
