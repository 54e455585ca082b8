//! Each strategy against its paper's rule: worked through on small graphs, and followed naively on random ones.

mod agents;
mod bidirectional;
mod counters;
mod forward;
mod model;

use crate::catalog::Catalog;
use crate::conformance::graphs::Case;
use crate::search::{Cost, Graph, Quality, Record};

/// The vertices that a strategy expands, in order, and what it finds.
fn observe(spec: &str, case: &Case) -> (Vec<u8>, Record) {
    Graph::take_expansions();
    let record = case.search(&Catalog::standard().strategy(spec).unwrap()).unwrap().unwrap();
    (Graph::take_expansions(), record)
}

fn case(edges: &[(u8, u8, Cost)], estimates: &[Cost]) -> Case {
    Case { edges: edges.to_vec(), estimates: [estimates.to_vec(), vec![0; estimates.len()]] }
}

/// Costs so varied that ties, which the papers leave open, hardly occur.
fn random_cases(quality: Quality) -> impl Iterator<Item = Case> {
    (0..150).map(move |seed| Case::random(seed, 12 + (seed % 20) as u8, 200..=4000, quality))
}

#[track_caller]
fn assert_follows(spec: &str, quality: Quality, rule: impl Fn(&Case) -> Vec<u8>) {
    for case in random_cases(quality) {
        assert_eq!(observe(spec, &case).0, rule(&case), "{spec} on {case:?}");
    }
}
