//! Promises checked on more boards than the conformance check has time for.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use slidelab::catalog::{Family, Outcome, Solver};
use slidelab::puzzle::{Direction, Replay};
use slidelab::search::{Guarantee, Limits, Run};

use super::*;

/// The cost of every board, from the rules alone.
fn exhaustive(puzzle: &Puzzle) -> HashMap<Board, u32> {
    let (mut costs, mut waiting) = (HashMap::new(), BTreeMap::from([(0, vec![puzzle.goal().clone()])]));
    while let Some((cost, boards)) = waiting.pop_first() {
        for board in boards {
            if costs.contains_key(&board) {
                continue;
            }
            for way in Direction::ALL {
                let mut replay = Replay::new(puzzle, &board);
                if replay.slide(way).is_ok() {
                    waiting.entry(cost + replay.cost() as u32).or_default().push(replay.board().clone());
                }
            }
            costs.insert(board, cost);
        }
    }
    costs
}

fn solve(solver: &Solver, board: &Board) -> (u32, Outcome) {
    let outcome = solver.solve(board, Run::new(Limits::default().with_nodes(100_000_000)));
    (outcome.solution.as_ref().unwrap_or_else(|| panic!("{board}: {outcome:?}")).cost, outcome)
}

#[test]
fn optimal_strategies_agree_with_exhaustive_search() {
    for (size, count) in [("2x4", 40), ("3x3", 25)] {
        let puzzle = puzzle(size, Goal::BlankLast, CostModel::Unit);
        let boards = seeded(&puzzle, count);
        let costs = exhaustive(&puzzle);
        let optima: Vec<_> = boards.iter().map(|board| (costs[board], true)).collect();
        for name in strategies(|choice| choice.guarantee() == Guarantee::Optimal) {
            let solver = solver(name, "linear-conflict", &puzzle).unwrap();
            let found = boards
                .iter()
                .map(|board| solve(&solver, board))
                .map(|(cost, outcome)| (cost, outcome.optimal));
            assert_eq!(found.collect::<Vec<_>>(), optima, "{name}");
        }
    }
}

/// Each board is solved by each strategy, at one of the weights or at all.
fn assert_bounds_hold(size: &str, cost: CostModel, heuristic: &str, seeded_count: Option<usize>) {
    const WEIGHTS: [f64; 6] = [1.05, 1.1, 1.3, 1.5, 2.0, 5.0];
    let puzzle = puzzle(size, Goal::BlankLast, cost);
    let optima = exhaustive(&puzzle);
    let boards =
        seeded_count.map_or_else(|| optima.keys().cloned().collect(), |count| seeded(&puzzle, count));
    for name in strategies(|choice| choice.parameters().iter().any(|parameter| parameter.0 == "w")) {
        for (turn, w) in WEIGHTS.into_iter().enumerate() {
            let spec = format!("{name}(w={w})");
            let factor = Catalog::standard().strategy(&spec).unwrap().guarantee().factor().unwrap();
            assert!(factor == w || factor == 1.0);
            let solver = solver(&spec, heuristic, &puzzle).unwrap();
            let (first, stride) = if seeded_count.is_some() { (turn, WEIGHTS.len()) } else { (0, 1) };
            for board in boards.iter().skip(first).step_by(stride) {
                let ((cost, outcome), optimum) = (solve(&solver, board), optima[board]);
                let holds =
                    f64::from(cost) <= factor * f64::from(optimum) + 1e-6 && outcome.lower_bound <= optimum;
                assert!(holds, "{spec} on {board}: {cost}, at least {}, for {optimum}", outcome.lower_bound);
            }
        }
    }
}

#[test]
fn bounds_hold_on_all_of_2x3() {
    assert_bounds_hold("2x3", CostModel::Unit, "manhattan", None);
    assert_bounds_hold("2x3", CostModel::Heavy, "manhattan", None);
}

#[test]
fn bounds_hold_on_thousands_of_2x4_boards() {
    assert_bounds_hold("2x4", CostModel::Unit, "manhattan", Some(1000));
    assert_bounds_hold("2x4", CostModel::Heavy, "linear-conflict", Some(1000));
}

#[test]
fn bounds_hold_on_thousands_of_3x3_boards() {
    assert_bounds_hold("3x3", CostModel::Unit, "manhattan", Some(1000));
    assert_bounds_hold("3x3", CostModel::Heavy, "manhattan", Some(1000));
}

#[test]
fn agents_arrive_from_every_2x3_board_with_bounded_work() {
    for cost in [CostModel::Unit, CostModel::Heavy] {
        let puzzle = puzzle("2x3", Goal::BlankLast, cost);
        let optima = exhaustive(&puzzle);
        for name in strategies(|choice| choice.family() == Family::RealTime) {
            for lookahead in 1..=6 {
                let solver = solver(&format!("{name}({lookahead})"), "manhattan", &puzzle).unwrap();
                // A minimin tree has three branches at its root and at most two at any other node.
                let most = if ["rtastar", "lrtastar"].contains(&name) {
                    3 * (1 << (lookahead - 1)) - 2
                } else {
                    lookahead
                };
                for board in optima.keys() {
                    let outcome = solve(&solver, board).1;
                    assert!(
                        outcome.counter("work_per_move_max").unwrap() <= f64::from(most),
                        "{name}({lookahead})"
                    );
                    assert_eq!(
                        outcome.counter("moves_made").unwrap() as usize,
                        outcome.solution.unwrap().length
                    );
                }
            }
        }
    }
}

#[test]
fn learning_agents_converge_to_the_optimum() {
    let puzzle = puzzle("2x3", Goal::BlankLast, CostModel::Unit);
    let optima = exhaustive(&puzzle);
    for spec in ["lrtastar(1", "lrtastar(3", "lss-lrtastar(4", "rtaastar(4"] {
        let solver = solver(&format!("{spec}, trials=100000)"), "manhattan", &puzzle).unwrap();
        for (board, &optimum) in &optima {
            assert_eq!(
                solve(&solver, board).1.counter("last_trial_cost"),
                Some(optimum.into()),
                "{spec}) on {board}"
            );
        }
    }
}

/// Korf's (1985) board 12, with his count of nodes.
#[test]
fn idastar_with_parent_pruning_counts_as_korf_did() {
    let puzzle = puzzle("4x4", Goal::BlankFirst, CostModel::Unit);
    let board = Board::new(puzzle.shape(), [14, 1, 9, 6, 4, 8, 12, 5, 7, 2, 3, 0, 10, 11, 13, 15]).unwrap();
    let (length, outcome) = solve(&solver("idastar(pruning=parent)", "manhattan", &puzzle).unwrap(), &board);
    assert_eq!((length, outcome.generated), (45, 546_344));
}

#[test]
fn threads_and_a_full_fringe_change_no_length() {
    let puzzle = puzzle("3x4", Goal::BlankLast, CostModel::Unit);
    let [astar, idastar] =
        ["astar", "idastar(fringe=1)"].map(|name| solver(name, "manhattan", &puzzle).unwrap());
    for board in seeded(&puzzle, 30) {
        for threads in [1, 3] {
            let outcome = idastar.solve(&board, Run::new(Limits::default()).with_threads(threads));
            assert_eq!((outcome.optimal, outcome.lower_bound), (true, solve(&astar, &board).0), "{board}");
        }
    }
}

#[test]
fn pattern_databases_serve_other_shapes_and_goals() {
    let cases = [
        ("3x4", Goal::Snail),
        ("2x8", Goal::BlankLast),
        ("5x3", Goal::BlankFirst),
        ("4x4", Goal::Snail),
        ("3x6", Goal::Snail),
    ];
    for (size, goal) in cases {
        let puzzle = puzzle(size, goal, CostModel::Unit);
        let partition = match size {
            "3x4" => "pdb(5-6)",
            "5x3" => "pdb(4-5-5)",
            "3x6" => "pdb(4-4-4-5)",
            _ => "pdb(5-5-5)",
        };
        let plain = solver("astar", "linear-conflict", &puzzle).unwrap();
        let solvers = ["idastar", "bae"].map(|name| solver(name, partition, &puzzle).unwrap());
        for board in Generator::new(&puzzle, Scramble::Walk(120), 9).take(20) {
            assert_eq!(
                solvers.each_ref().map(|solver| solve(solver, &board).0),
                [solve(&plain, &board).0; 2],
                "{board}"
            );
        }
    }
}

#[test]
fn a_backward_search_is_hardly_larger_than_a_forward_one_wherever_the_blank_starts() {
    let puzzle = puzzle("4x4", Goal::BlankLast, CostModel::Unit);
    let solvers =
        ["astar", "reverse-astar"].map(|name| solver(name, "pdb(partition=5-5-5)", &puzzle).unwrap());
    // For a corner, an edge and the centre, the logarithm of each board's ratio of expansions.
    let mut ratios: [Vec<f64>; 3] = Default::default();
    // The blank ends on a cell of one colour after an even walk, and of the other after an odd one.
    let walks = [150, 151].map(|steps| Generator::new(&puzzle, Scramble::Walk(steps), 5).take(100));
    for board in walks.into_iter().flatten() {
        let [forward, backward] = solvers.each_ref().map(|solver| solve(solver, &board));
        assert_eq!(forward.0, backward.0, "{board}");
        let (row, column) = board.shape().position(board.blank());
        let inner_lines = [row, column].iter().filter(|line| (1..3).contains(*line)).count();
        ratios[inner_lines].push((backward.1.expanded as f64 / forward.1.expanded as f64).ln());
    }
    let means = ratios.map(|ratios| (ratios.iter().sum::<f64>() / ratios.len() as f64).exp());
    assert!(means.iter().all(|mean| *mean <= 1.2), "{means:?}");
}

#[test]
fn a_path_that_is_too_dear_for_a_grid_names_the_limit_in_natural_units() {
    // One corridor winds through 401 rows of 801 cells, which takes 401 * 800 + 800 straight moves.
    let row = |y: usize| match y % 4 {
        1 => "@".repeat(800) + ".\n",
        3 => format!(".{}\n", "@".repeat(800)),
        _ => ".".repeat(801) + "\n",
    };
    let folder = Folder::new();
    let rows: String = (0..801).map(row).collect();
    folder.write("winding.map", &format!("type octile\nheight 801\nwidth 801\nmap\n{rows}"));
    let instance = ["winding.map 0 0 800 800", "--puzzle=grid"];
    for strategy in ["astar", "greedy", "bae", "beam", "rtastar"] {
        let result = &folder.solve(1, &[&instance[..], &["--strategy", strategy]].concat())[0];
        let error = result["error"].as_str().unwrap();
        assert!(error.contains("cost limit") && error.contains("309882"), "{strategy}: {error}");
    }
    assert_eq!(folder.solve(0, &[&instance[..], &["--diagonal=1.414"]].concat())[0]["cost"], 321_600);
}
