//! A method with its tables, ready for boards.

use std::sync::Arc;

use super::dispatch::Task;
use super::heuristic::Kind;
use super::method::Recipe;
use super::{BoardHeuristic, Method, Outcome, PrepareError};
use crate::heuristics::pdb::{Masks, Partition, PatternSet, Pdb, WeightedPdb};
use crate::heuristics::{
    Crossings, Distance, LinearConflict, Mixed, TileSum, TileTerm, TorusDistance, TorusWalks, WalkingTables,
};
use crate::puzzle::{
    Automaton, Board, Cells, CostModel, Position, PuzzleKind, Shape, Slide, TileShortcuts, Torus, TorusCells,
    TorusShortcuts,
};
use crate::search::{Domain, End, Heuristic, Problem, Pruning, Run, Stop};
use crate::tables::{Buffer, TableCache};

/// Solves boards of one puzzle by one [`Method`]. Threads can share it.
pub struct Solver {
    pub(super) method: Method,
    automaton: Arc<Automaton>,
    /// For each partition, the tables for every place of a target's blank that may occur.
    patterns: Vec<Vec<PatternSet>>,
    /// Under heavy costs, each partition's tables towards the goal.
    weighted: Vec<Arc<WeightedPdb>>,
    walking: Option<WalkingTables>,
    torus_walks: Option<[TorusWalks; 2]>,
    table_seconds: f64,
}

/// The name in the cache of a pruning automaton.
pub(super) fn automaton_name(shape: Shape, depth: usize) -> String {
    format!("automaton-{shape}-depth{depth}")
}

impl Solver {
    pub(super) fn new(method: &Method, cache: &TableCache) -> Result<Solver, PrepareError> {
        let Method { puzzle, recipe, .. } = method;
        let (shape, goal) = (puzzle.shape(), puzzle.goal());
        let mut table_seconds = 0.0;
        let automaton = match method.automaton_depth {
            None => Automaton::parent_only(shape),
            Some(depth) => {
                let learn = || Buffer::copy_of(Automaton::learn(shape, depth).as_bytes());
                let table = cache.get(&automaton_name(shape, depth), 0, learn)?;
                table_seconds += table.build_seconds;
                Automaton::from_bytes(table.bytes())
            }
        };

        let blanks =
            if method.strategy.needs().backward { (0..shape.cells()).collect() } else { vec![goal.blank()] };
        let (mut patterns, mut weighted) = (Vec::new(), Vec::new());
        for (_, partition) in &recipe.partitions {
            if puzzle.cost() == CostModel::Unit {
                let sets =
                    partition.for_blanks(shape, &blanks).into_iter().map(|one| PatternSet::new(one, cache));
                patterns.push(sets.collect::<Result<Vec<_>, _>>()?);
            } else {
                weighted.push(Arc::new(WeightedPdb::new(partition, goal, puzzle.cost(), cache)?));
            }
        }
        table_seconds += patterns.iter().flatten().map(PatternSet::build_seconds).sum::<f64>();
        table_seconds += weighted.iter().map(|tables| tables.build_seconds()).sum::<f64>();

        let started = std::time::Instant::now();
        let is_torus = puzzle.kind() == PuzzleKind::Torus;
        let walking = (recipe.walking && !is_torus).then(|| WalkingTables::new(shape, &blanks));
        let torus_walks = (recipe.walking && is_torus).then(|| TorusWalks::both(shape));
        if recipe.walking {
            table_seconds += started.elapsed().as_secs_f64();
        }
        if recipe.conflicts {
            LinearConflict::prepare();
        }
        let (method, automaton) = (method.clone(), Arc::new(automaton));
        Ok(Solver { method, automaton, patterns, weighted, walking, torus_walks, table_seconds })
    }

    /// How long its shared tables took to build, now or when they were cached.
    pub fn table_seconds(&self) -> f64 {
        self.table_seconds
    }

    /// The size of its shared pattern databases and automaton.
    pub fn table_bytes(&self) -> usize {
        let patterns = self.patterns.iter().flatten().map(PatternSet::bytes);
        patterns.chain(self.weighted.iter().map(|tables| tables.bytes())).sum::<usize>()
            + self.automaton.as_bytes().len()
    }

    /// Searches within the limits of `run`, whose clock covers the set-up for this board. The solution is then
    /// replayed, off the clock.
    pub fn solve(&self, board: &Board, mut run: Run) -> Outcome {
        if let Some(verdict) = self.method.turn_away(board) {
            return verdict;
        }
        let ended = self.search(board, &mut run);
        self.method.judge(board, ended, run)
    }

    /// Searches from a board that is known to be solvable.
    pub(super) fn search(&self, board: &Board, run: &mut Run) -> Result<End, Stop> {
        let Method { puzzle, recipe, strategy, .. } = &self.method;
        let shortcuts = TileShortcuts { puzzle, board, has_tables: !recipe.partitions.is_empty() };
        macro_rules! perform {
            ($task:ident, $aim:expr) => {
                perform!($task from self.set_up(board, run, $aim)?, shortcuts)
            };
            ($task:ident) => {
                perform!($task from self.set_up_torus(board), TorusShortcuts { puzzle, board })
            };
            ($task:ident from $setup:expr, $shortcuts:expr) => {
                strategy.strategy.perform(Task::$task($setup.problem().with_shortcuts(&$shortcuts)), run)
            };
        }
        let (cost, is_native, has_tables) =
            (puzzle.cost(), self.method.is_native(), !self.patterns.is_empty());
        let mixed = |target: &Board, run: &mut Run| self.mixed(target, run);
        match puzzle.shape().cells() {
            ..=16 if puzzle.kind() == PuzzleKind::Torus => perform!(Torus16),
            _ if puzzle.kind() == PuzzleKind::Torus => perform!(TorusAny),
            // A letter takes five bits.
            ..=25 if puzzle.goal().is_coloured() => perform!(Mixed25, mixed),
            ..=16 if is_native && has_tables => perform!(Pdb16, |target, _| self.pdb(0, target)),
            ..=16 if is_native && recipe.conflicts => {
                perform!(Conflicts16, |target, _| Ok(LinearConflict::new(target, cost)))
            }
            ..=16 if is_native => perform!(Sum16, |target, _| Ok(TileSum::new(recipe.term, target, cost))),
            ..=16 => perform!(Mixed16, mixed),
            17..=25 if is_native => perform!(Pdb25, |target, _| self.pdb(0, target)),
            17..=25 => perform!(Mixed25, mixed),
            26..=64 => perform!(Mixed64, mixed),
            _ => perform!(MixedAny, mixed),
        }
    }

    fn set_up<C: Cells, H>(
        &self,
        board: &Board,
        run: &mut Run,
        aim: impl Fn(&Board, &mut Run) -> Result<H, Stop>,
    ) -> Result<Setup<Slide<C>, H>, Stop> {
        let puzzle = &self.method.puzzle;
        Ok(Setup {
            domain: Slide::new(puzzle, Arc::clone(&self.automaton)),
            ends: [board, puzzle.goal()].map(Position::of),
            forward: aim(puzzle.goal(), run)?,
            backward: self.method.strategy.needs().backward.then(|| aim(board, run)).transpose()?,
        })
    }

    fn set_up_torus<C: TorusCells>(&self, board: &Board) -> Setup<Torus<C>, TorusDistance<'_>> {
        let Method { puzzle, recipe, strategy, .. } = &self.method;
        let aim = |target| TorusDistance::new(recipe.term, self.torus_walks.as_ref(), target);
        Setup {
            domain: Torus::new(puzzle, strategy.needs().pruning != Pruning::Parent),
            ends: [board, puzzle.goal()].map(|end| C::pack(end.tiles())),
            forward: aim(puzzle.goal()),
            backward: strategy.needs().backward.then(|| aim(board)),
        }
    }

    fn pdb<M: Masks>(&self, partition: usize, target: &Board) -> Result<Pdb<'_, M>, Stop> {
        let set = self.patterns[partition].iter().find(|set| set.serves(target));
        Ok(Pdb::new(set.ok_or(Stop::Error("no tables serve this target"))?, target))
    }

    fn mixed(&self, target: &Board, run: &mut Run) -> Result<Mixed<'_>, Stop> {
        let (Recipe { term, conflicts, partitions, custom, quality, .. }, puzzle) =
            (&self.method.recipe, &self.method.puzzle);
        let cost = puzzle.cost();
        let mut whole: Vec<Arc<dyn BoardHeuristic>> = Vec::new();
        whole.extend(self.walking.iter().map(|tables| tables.aim(target)));
        if *term == TileTerm::Manhattan && target.is_coloured() {
            whole.push(Arc::new(Crossings::new(target)));
        }
        for part in custom {
            if let Kind::Custom(aim) = &part.entry.kind {
                whole.push(aim(&part.arguments, target, cost));
            }
        }
        for (forward, (_, partition)) in self.weighted.iter().zip(partitions) {
            whole.push(if target == puzzle.goal() {
                forward.clone()
            } else {
                Arc::new(tables_for_one_run(partition, target, cost, run)?)
            });
        }
        for partition in 1..self.patterns.len() {
            whole.push(Arc::new(self.pdb::<u128>(partition, target)?));
        }
        Ok(Mixed {
            distance: match conflicts {
                true => Distance::Conflicts(LinearConflict::new(target, cost)),
                false => Distance::Sum(TileSum::new(*term, target, cost)),
            },
            pdb: (!self.patterns.is_empty()).then(|| self.pdb(0, target)).transpose()?,
            whole,
            cells: target.shape().cells(),
            quality: *quality,
        })
    }
}

/// No other board can use these, so they count against the run's limits.
fn tables_for_one_run(
    partition: &Partition,
    target: &Board,
    cost: CostModel,
    run: &mut Run,
) -> Result<WeightedPdb, Stop> {
    run.reserve(partition.bytes(cost))?;
    let (interrupt, deadline) = run.stop_signals();
    let cache = TableCache::in_memory().interrupted_by(interrupt);
    cache.set_deadline(deadline);
    WeightedPdb::new(partition, target, cost, &cache)
        .map_err(|_| run.check().err().unwrap_or(Stop::MemoryLimit))
}

/// What a [`Problem`] borrows.
struct Setup<D: Domain, H> {
    domain: D,
    ends: [D::State; 2],
    forward: H,
    backward: Option<H>,
}

impl<D: Domain, H: Heuristic<D>> Setup<D, H> {
    fn problem(&self) -> Problem<'_, D, H> {
        let problem = Problem::new(&self.domain, &self.ends[0], &self.ends[1], &self.forward);
        self.backward.iter().fold(problem, Problem::with_backward)
    }
}
