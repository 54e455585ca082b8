//! Configurations that differ in their seed alone are one entrant.

use hashbrown::HashMap;

use super::attempt::{self, Attempt};
use super::entrant::{self, Entrant, Runs};
use super::text::counted;
use crate::catalog::Spec;
use crate::experiment::Configuration;

pub(super) const SEED: &str = "seed";

/// A canonical spec without the arguments of these names, at any depth.
pub(super) fn without(spec: &str, names: &[&str]) -> String {
    let Ok(Spec { name, arguments }) = Spec::parse(spec) else { return spec.to_owned() };
    let is_kept =
        |argument: &&str| argument.split_once('=').is_none_or(|(key, _)| !names.contains(&key.trim()));
    let kept: Vec<String> = arguments.into_iter().filter(is_kept).map(|part| without(part, names)).collect();
    if kept.is_empty() { name.to_owned() } else { format!("{name}({})", kept.join(", ")) }
}

/// The entrants of a set, with each group of seeds as one in the place of its first.
pub(super) fn joined(entrants: Vec<Entrant>) -> Vec<Entrant> {
    let mut groups: Vec<Vec<Entrant>> = Vec::new();
    let mut places: HashMap<String, usize> = HashMap::new();
    for entrant in entrants {
        // An id says all that tells one configuration of a set from another.
        let place = *places.entry(seedless(&entrant.configuration).fresh_id("")).or_insert(groups.len());
        match groups.get_mut(place) {
            Some(group) => group.push(entrant),
            None => groups.push(vec![entrant]),
        }
    }
    let mut entrants: Vec<Entrant> = groups.into_iter().map(as_one).collect();
    let labels = entrant::labels(&entrants.iter().map(|entrant| &entrant.configuration).collect::<Vec<_>>());
    for (entrant, label) in entrants.iter_mut().zip(labels) {
        entrant.label = match entrant.seeds().len() {
            1 => label,
            seeds => format!("{label}, {}", counted(seeds, SEED)),
        };
    }
    entrants
}

fn seedless(configuration: &Configuration) -> Configuration {
    let mut seedless = configuration.clone();
    seedless.parameters.remove(SEED);
    seedless.strategy = without(&configuration.strategy, &[SEED]);
    seedless
}

/// It has an attempt on the instances that every seed was run on.
fn as_one(mut seeds: Vec<Entrant>) -> Entrant {
    if seeds.len() == 1 {
        return seeds.remove(0);
    }
    let first = &seeds[0];
    let attempt = |instance: usize| {
        let runs: Vec<_> = seeds.iter().map(|seed| seed.runs_on(instance)).collect();
        let is_whole = runs.iter().all(|repeats| !repeats.is_empty());
        is_whole.then(|| Attempt::of(&runs, attempt::promise(&first.configuration)))
    };
    let mut one = Entrant {
        attempts: (0..first.attempts.len()).map(attempt).collect(),
        ..Entrant::new(first.place, &seedless(&first.configuration), String::new(), 0, Runs::default())
    };
    for seed in &seeds {
        one.missing_runs += seed.missing_runs;
        one.was_limited |= seed.was_limited;
        one.peak_bytes = one.peak_bytes.max(seed.peak_bytes);
        one.table_bytes = one.table_bytes.max(seed.table_bytes);
        one.table_seconds = one.table_seconds.max(seed.table_seconds);
        one.origin.absorb(&seed.origin);
    }
    Entrant { seeds, ..one }
}

#[test]
fn an_argument_is_left_out_wherever_it_stands() {
    assert_eq!(without("wastar(w=2, seed=3)", &["seed"]), "wastar(w=2)");
    assert_eq!(without("max(gap(k=1), pdb(partition=1 2/3))", &["k"]), "max(gap, pdb(partition=1 2/3))");
}
