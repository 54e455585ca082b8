//! A heuristic that takes batches gets its states together, and changes nothing else.

use std::sync::Mutex;

use super::algorithms;
use crate::conformance::graphs::Case;
use crate::search::*;
use crate::strategies::*;

/// Notes the size of each call: 0 for a single state.
struct Batched<'e> {
    estimates: &'e Estimates,
    calls: &'e Mutex<Vec<usize>>,
}

impl Heuristic<Graph> for Batched<'_> {
    type Memo = Cost;
    type Probe = Cost;

    fn quality(&self) -> Quality {
        Heuristic::<Graph>::quality(self.estimates)
    }

    fn evaluate(&self, state: &u8) -> Cost {
        self.calls.lock().unwrap().push(0);
        Heuristic::<Graph>::evaluate(self.estimates, state)
    }

    fn value(&self, memo: &Cost) -> Cost {
        *memo
    }

    fn probe(&self, _parent: &Cost, child: &u8, _change: Cost) -> Cost {
        self.evaluate(child)
    }

    fn read(&self, _parent: &Cost, probe: Cost) -> Cost {
        probe
    }

    fn takes_batches(&self) -> bool {
        true
    }

    fn evaluate_batch(&self, states: &[u8], memos: &mut Vec<Cost>) {
        self.calls.lock().unwrap().push(states.len());
        Heuristic::<Graph>::evaluate_batch(self.estimates, states, memos);
    }
}

/// Without the checks of `solve`, which call the heuristic too.
fn search_alone<D: Domain, H: Heuristic<D>>(algorithm: &BuiltIn, problem: &Problem<D, H>) -> Record {
    let mut run = Run::new(Limits::default());
    algorithm.search(problem, &mut run).unwrap();
    run.finish()
}

/// The sizes of the calls that an algorithm makes, once it is seen to search as it does without batches.
fn calls_of(algorithm: &BuiltIn, case: &Case) -> Vec<usize> {
    let (graph, estimates) = case.parts().unwrap();
    let goal = case.goal();
    let calls = Mutex::default();
    let batched = Both::from_fn(|side| Batched { estimates: &estimates[side], calls: &calls });
    let singly = Problem::new(&graph, &0, &goal, &estimates.forward).with_backward(&estimates.backward);
    let together = Problem::new(&graph, &0, &goal, &batched.forward).with_backward(&batched.backward);
    let essence = |record: Record| (record.expanded, record.generated, record.lower_bound, record.path);
    assert_eq!(
        essence(search_alone(algorithm, &together)),
        essence(singly.solve(algorithm, Limits::default()).unwrap().record),
        "{algorithm:?} on {case:?}"
    );
    calls.into_inner().unwrap()
}

#[test]
fn batches_change_no_count_and_no_path() {
    for algorithm in algorithms() {
        for seed in 0..20 {
            let most_cost = if algorithm.needs().unit_costs { 1 } else { 5 };
            calls_of(&algorithm, &Case::random(seed, 20, 1..=most_cost, Quality::Consistent));
        }
    }
}

#[test]
fn only_roots_are_estimated_alone() {
    let mut case = Case::random(3, 30, 1..=1, Quality::Consistent);
    case.estimates = [vec![0; 30], vec![0; 30]];
    let most_edges =
        (0..30).map(|v| case.edges.iter().filter(|edge| edge.0 == v || edge.1 == v).count()).max();
    // The calls for roots, and whether a call holds the children of several nodes.
    let expected: [(BuiltIn, usize, bool); 6] = [
        (AStar::new().into(), 2, false),
        (AraStar::new(3.0, 1.0).into(), 2, false),
        (Bae::new().into(), 6, false),
        (BatchWeightedAStar::new(2.0, 100).into(), 1, true),
        (Beam::new(100).into(), 2, true),
        (IdaStar::new().into(), 1, true),
    ];
    for (algorithm, for_roots, spans_nodes) in expected {
        let calls = calls_of(&algorithm, &case);
        assert_eq!(calls.iter().filter(|&&size| size == 0).count(), for_roots, "{algorithm:?}");
        assert_eq!(calls.iter().copied().max() > most_edges, spans_nodes, "{algorithm:?}: {calls:?}");
    }
}

/// Binary numbers, in which a move changes one of 14 bits.
struct Cube;

impl Domain for Cube {
    type State = u16;
    type Key = u16;
    type Change = ();

    fn key(&self, state: &u16) -> u16 {
        *state
    }

    fn state(&self, key: &u16) -> u16 {
        *key
    }

    fn move_count(&self) -> usize {
        14
    }

    fn allows(&self, _state: &u16, _action: Move) -> bool {
        true
    }

    fn apply(&self, state: &mut u16, action: Move) {
        *state ^= 1 << action.0;
    }

    fn reverse(&self, action: Move) -> Move {
        action
    }

    fn cost(&self, _change: ()) -> Cost {
        1
    }
}

/// Counts the bits that are set, and notes the size of each batch.
#[derive(Default)]
struct Bits(Mutex<Vec<usize>>);

impl Heuristic<Cube> for Bits {
    type Memo = Cost;
    type Probe = ();

    fn quality(&self) -> Quality {
        Quality::Consistent
    }

    fn evaluate(&self, state: &u16) -> Cost {
        state.count_ones()
    }

    fn value(&self, memo: &Cost) -> Cost {
        *memo
    }

    fn probe(&self, _parent: &Cost, _child: &u16, _change: ()) {}

    fn read(&self, _parent: &Cost, _probe: ()) -> Cost {
        panic!("a child was estimated alone")
    }

    fn takes_batches(&self) -> bool {
        true
    }

    fn evaluate_batch(&self, states: &[u16], memos: &mut Vec<Cost>) {
        self.0.lock().unwrap().push(states.len());
        memos.extend(states.iter().map(|state| state.count_ones()));
    }
}

#[test]
fn a_round_or_a_layer_is_one_call() {
    let algorithms: [BuiltIn; 3] =
        [BatchWeightedAStar::new(2.0, 300).into(), Beam::new(300).into(), Cabs::new(300).into()];
    for algorithm in algorithms {
        let bits = Bits::default();
        let answer = search_alone(&algorithm, &Problem::new(&Cube, &0x3fff, &0, &bits));
        assert_eq!(answer.cost, Some(14));
        // The depths have 1, 14, 91 and 364 states, and each but the root has 13 children.
        let calls = bits.0.into_inner().unwrap();
        assert_eq!(calls[..5], [14, 14 * 13, 91 * 13, 300 * 13, 300 * 13], "{algorithm:?}");
        assert_eq!(calls.iter().sum::<usize>() as u64, answer.generated - 1, "{algorithm:?}");
    }
}
