//! The choice of tables for `contest` and `solve`: methods that search ever faster and cost ever more to prepare.

use super::heuristic::Kind;
use super::solver::automaton_name;
use super::{Catalog, HeuristicChoice, Method, Refusal, StrategyChoice};
use crate::heuristics::pdb::{MAX_CELLS, Request};
use crate::puzzle::{BLANK, Board, CostModel, Puzzle, Shape};
use crate::search::{Guarantee, Pruning};
use crate::tables::TableCache;

/// The most tiles in a group, the depth of the automaton, and the seconds that one thread then takes for a
/// 15-puzzle whose Manhattan distance is the mean. No tiles means linear conflict.
const STEPS: [(usize, usize, f64); 5] =
    [(0, 4, 0.5), (5, 6, 0.05), (6, 8, 0.018), (7, 10, 0.0014), (8, 10, 0.0008)];
const MEAN_MANHATTAN: f64 = 37.0;
/// The factor on that time for each further move of Manhattan distance.
const GROWTH: f64 = 1.2;

// Only the proportions of these speeds matter, and those only roughly.
const BYTES_BUILT_A_SECOND: f64 = 7e7;
const HEAVY_BYTES_BUILT_A_SECOND: f64 = 1e7;
const BYTES_LOADED_A_SECOND: f64 = 5e9;
/// Learning an automaton takes this long for each cell at depth 10, and twice as long for each move more.
const AUTOMATON_SECONDS: f64 = 0.0006;

/// Larger tables are built only if they are asked for.
const MOST_BYTES: usize = 400 << 20;
/// A strategy that cannot change its tables on the way gets the usual ones for this many boards or more.
const MANY_BOARDS: usize = 20;

pub(super) struct Rung {
    pub(super) method: Method,
    board_seconds: f64,
}

/// At least one method. All give answers of the same quality.
pub(crate) struct Ladder {
    pub(super) rungs: Vec<Rung>,
}

impl Ladder {
    /// Without a `heuristic`, or with bare `pdb`, the choice is ours.
    pub(crate) fn new(
        strategy: &StrategyChoice,
        heuristic: Option<&HeuristicChoice>,
        puzzle: &Puzzle,
        boards: usize,
    ) -> Result<Ladder, Refusal> {
        let shape = puzzle.shape();
        let only = |method| Ladder { rungs: vec![Rung { method, board_seconds: 0.0 }] };
        let catalog = Catalog::standard();
        let method = |spec: &str| {
            Method::new(strategy, &catalog.heuristic(spec).map_err(|error| Refusal(error.0))?, puzzle)
        };
        let with_groups_of = |tiles: usize| match tiles {
            0 => method("linear-conflict").ok(),
            _ => method(&format!("pdb(partition={})", Request::up_to(tiles, shape)?)).ok(),
        };
        let plain = match heuristic {
            Some(heuristic) if is_bare_pdb(heuristic) => Method::new(strategy, heuristic, puzzle)?,
            Some(heuristic) => return Method::new(strategy, heuristic, puzzle).map(only),
            None if !puzzle.is_numbered_slide() => {
                return method("walking-distance").or_else(|_| method("manhattan")).map(only);
            }
            None if shape.cells() > MAX_CELLS => return method("linear-conflict").map(only),
            None => method("pdb").or_else(|_| method("linear-conflict"))?,
        };

        // IDA* can go on from its last bound with other tables. Other strategies would start again.
        if strategy.needs().pruning == Pruning::Parent || strategy.guarantee() != Guarantee::Optimal {
            let smaller = match (shape.cells(), puzzle.cost()) {
                (10..=16, CostModel::Unit) => (boards < MANY_BOARDS).then_some(6),
                (10.., _) => heuristic.is_none().then_some(0),
                _ => None,
            };
            return Ok(only(smaller.and_then(with_groups_of).unwrap_or(plain)));
        }
        let mut rungs: Vec<Rung> = Vec::new();
        for (tiles, depth, board_seconds) in STEPS {
            let Some(mut method) = with_groups_of(tiles) else { continue };
            if strategy.needs().pruning == Pruning::Best {
                let has_most_tiles = shape.cells() > 16 && tiles > 0;
                method.automaton_depth =
                    method.automaton_depth.map(|usual| if has_most_tiles { usual } else { depth });
            }
            let rung = Rung { method, board_seconds };
            if rung.bytes() <= MOST_BYTES && rungs.last().is_none_or(|last| last.bytes() < rung.bytes()) {
                rungs.push(rung);
            }
        }
        Ok(if rungs.is_empty() { only(plain) } else { Ladder { rungs } })
    }

    /// The methods, from the cheapest to prepare to the fastest.
    pub(crate) fn methods(&self) -> impl DoubleEndedIterator<Item = &Method> {
        self.rungs.iter().map(|rung| &rung.method)
    }

    /// The rung that is likely to be done with these boards first. Only for the 15-puzzle is there a guess.
    pub(super) fn best_start<'b>(
        &self,
        boards: impl Iterator<Item = &'b Board>,
        threads: usize,
        cache: &TableCache,
    ) -> usize {
        let puzzle = &self.rungs[0].method.puzzle;
        if self.rungs.len() == 1 || puzzle.shape() != Shape::FIFTEEN || puzzle.cost() != CostModel::Unit {
            return 0;
        }
        let homes = puzzle.goal().cell_of_each_tile();
        let manhattan = |board: &Board| {
            let tiles = board.tiles().iter().enumerate().filter(|(_, tile)| **tile != BLANK);
            tiles.map(|(cell, &tile)| Shape::FIFTEEN.distance(cell, homes[usize::from(tile)])).sum::<usize>()
        };
        let work: f64 = boards.map(|board| GROWTH.powf(manhattan(board) as f64 - MEAN_MANHATTAN)).sum();
        let seconds =
            |rung: &Rung| rung.seconds_to_prepare(cache) + work * rung.board_seconds / threads as f64;
        let times = self.rungs.iter().map(seconds).enumerate();
        times.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |best| best.0)
    }
}

fn is_bare_pdb(heuristic: &HeuristicChoice) -> bool {
    matches!(&heuristic.parts[..], [part] if matches!(part.entry.kind, Kind::Pdb) && part.arguments.word("partition") == "auto")
}

impl Rung {
    fn bytes(&self) -> usize {
        let Method { recipe, puzzle, .. } = &self.method;
        recipe.partitions.iter().map(|(_, partition)| partition.bytes(puzzle.cost())).sum()
    }

    /// The size of the tables that the cache lacks. Building them takes about as much again for a while.
    pub(super) fn bytes_to_build(&self, cache: &TableCache) -> usize {
        self.tables().filter(|(name, _)| !cache.has(name)).map(|(_, bytes)| bytes).sum()
    }

    fn tables(&self) -> impl Iterator<Item = (String, usize)> {
        let Method { recipe, puzzle, .. } = &self.method;
        recipe.partitions.iter().flat_map(|(_, partition)| partition.tables(puzzle.goal(), puzzle.cost()))
    }

    /// A guess, from the sizes of the tables and from what the cache holds.
    pub(super) fn seconds_to_prepare(&self, cache: &TableCache) -> f64 {
        let Method { puzzle, automaton_depth, .. } = &self.method;
        let building = match puzzle.cost() {
            CostModel::Unit => BYTES_BUILT_A_SECOND * cache.threads().min(8) as f64,
            _ => HEAVY_BYTES_BUILT_A_SECOND,
        };
        let tables = self.tables().map(|(name, bytes)| {
            bytes as f64 / if cache.has(&name) { BYTES_LOADED_A_SECOND } else { building }
        });
        let unlearned = automaton_depth.filter(|&depth| !cache.has(&automaton_name(puzzle.shape(), depth)));
        let learning =
            |depth: usize| AUTOMATON_SECONDS * puzzle.shape().cells() as f64 * 2f64.powi(depth as i32 - 10);
        tables.sum::<f64>() + unlearned.map_or(0.0, learning)
    }
}
