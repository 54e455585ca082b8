//! Turns a `[boards]` section into boards. This is the one place where an experiment's puzzles are made.

use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

use super::BoardSet;
use super::config::{BoardsSpec, Mistake, Origin, or_none};
use crate::formats::{ReadOptions, parse_goal, read_boards, read_text};
use crate::puzzle::{Board, CostModel, Generator, Goal, Puzzle, PuzzleKind, Scramble, Shape};

const DEFAULT_COUNT: usize = 100;

/// Generated boards are held in memory: this is half a gigabyte of them.
const MAX_TILES: usize = 250_000_000;

/// Boards of one size with one goal.
pub(super) struct Batch {
    pub name: String,
    /// The name of its section, which may have given other batches too.
    pub section: String,
    pub file: Option<PathBuf>,
    kind: PuzzleKind,
    goal: Option<Goal>,
    pub boards: Vec<Board>,
    optima: Vec<Option<u64>>,
    /// The cost models of its section. Known optima are for the first.
    pub costs: Vec<CostModel>,
}

impl Batch {
    /// No batch gets more than `most` boards.
    pub fn load(spec: &BoardsSpec, folder: &Path, most: Option<usize>) -> Result<Vec<Batch>, Mistake> {
        let read_file = |path: &Path, size| {
            let text = read_text(path).map_err(|error| spec.mistake(error))?;
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let mut batches = Batch::read(spec, size, &stem, &path.to_string_lossy(), &text)?;
            batches.iter_mut().for_each(|batch| batch.file = Some(path.to_owned()));
            Ok::<_, Mistake>(batches)
        };
        let size = spec.sizes.first().copied();
        let mut batches = match &spec.origin {
            Origin::Generated { seed, walks } => Batch::generate(spec, *seed, walks)?,
            Origin::Bundled { name, text } => Batch::read(spec, size, name, name, text)?,
            Origin::File(file) => read_file(&folder.join(file.replace('\\', "/")), size)?,
            Origin::Given(path) => {
                read_file(path, None).or_else(|mistake| read_file(path, size).map_err(|_| mistake))?
            }
        };
        batches.iter_mut().for_each(|batch| batch.boards.truncate(most.unwrap_or(usize::MAX)));
        if let [only] = &mut batches[..] {
            only.name = spec.name.clone().unwrap_or_else(|| only.name.clone());
        }
        Ok(batches)
    }

    fn new(spec: &BoardsSpec, section: &str, detail: &str, goal: Option<Goal>) -> Batch {
        let section = spec.name.as_deref().unwrap_or(section);
        Batch {
            name: format!("{section} {detail}").trim_end().to_owned(),
            section: section.to_owned(),
            file: None,
            kind: spec.kind,
            goal,
            boards: Vec::new(),
            optima: Vec::new(),
            costs: or_none(&spec.costs).map(Option::unwrap_or_default).collect(),
        }
    }

    fn generate(spec: &BoardsSpec, seed: u64, walks: &[u64]) -> Result<Vec<Batch>, Mistake> {
        let count = spec.count.unwrap_or(DEFAULT_COUNT);
        let work = or_none(walks).map(|walk| {
            spec.sizes.iter().map(|size| size.cells() + walk.unwrap_or(0) as usize).sum::<usize>()
        });
        if work.sum::<usize>().saturating_mul(count) > MAX_TILES {
            return Err(spec.mistake("that is too many boards to generate; lower `count`"));
        }
        let mut batches = Vec::new();
        for (&size, walk) in spec.sizes.iter().flat_map(|size| or_none(walks).map(move |walk| (size, walk))) {
            let (section, detail, scramble) = match walk {
                None => ("uniform", size.to_string(), Scramble::Uniform),
                Some(steps) => ("walks", format!("{size}, {steps} steps"), Scramble::Walk(steps as usize)),
            };
            let section = if spec.kind == PuzzleKind::Slide {
                section.into()
            } else {
                format!("{} {section}", spec.kind)
            };
            let mut batch = Batch::new(spec, &section, &detail, goal(spec, size)?);
            let puzzle = Puzzle::new(spec.kind, size, batch.goal.as_ref(), CostModel::Unit);
            batch.boards = Generator::new(&puzzle.map_err(|error| spec.mistake(error))?, scramble, seed)
                .take(count)
                .collect();
            batches.push(batch);
        }
        Ok(batches)
    }

    /// A file may hold boards of several sizes or goals; each kind becomes a batch.
    fn read(
        spec: &BoardsSpec,
        size: Option<Shape>,
        stem: &str,
        file: &str,
        text: &str,
    ) -> Result<Vec<Batch>, Mistake> {
        let entries = read_boards(text, file, options(spec, size)).map_err(|error| spec.mistake(error))?;
        if let Some(count) = spec.count.filter(|&count| count > entries.len()) {
            return Err(
                spec.mistake(format!("`count` is {count}, but {file} has only {} boards", entries.len()))
            );
        }
        let mut batches: Vec<(Puzzle, Batch)> = Vec::new();
        for entry in entries.into_iter().take(spec.count.unwrap_or(usize::MAX)) {
            let shape = entry.board.shape();
            let puzzle = entry.puzzle(spec.kind, goal(spec, shape)?.as_ref(), CostModel::Unit);
            let puzzle =
                puzzle.map_err(|error| spec.mistake(format!("{file}, line {}: {error}", entry.line)))?;
            // An optimum is for the goal that stands beside it.
            let optimum =
                entry.optimum.filter(|_| entry.goal.as_ref().is_none_or(|own| own == puzzle.goal()));
            let place = batches.iter().position(|(known, _)| *known == puzzle).unwrap_or_else(|| {
                let detail = match batches.iter().filter(|(known, _)| known.shape() == shape).count() {
                    0 => shape.to_string(),
                    others => format!("{shape}, goal {}", others + 1),
                };
                let batch = Batch::new(spec, stem, &detail, Some(Goal::Board(puzzle.goal().clone())));
                batches.push((puzzle, batch));
                batches.len() - 1
            });
            batches[place].1.boards.push(entry.board);
            batches[place].1.optima.push(optimum);
        }
        if let [(_, only)] = &mut batches[..] {
            only.name = only.section.clone();
        }
        Ok(batches.into_iter().map(|(_, batch)| batch).collect())
    }

    /// The optimum that the file gave for the board at this place, if it holds under `cost`.
    pub fn optimum(&self, place: usize, cost: CostModel) -> Option<u64> {
        *self.optima.get(place).filter(|_| self.costs.first() == Some(&cost))?
    }

    /// The batch under one cost model.
    pub fn set(&self, cost: CostModel) -> Result<(Puzzle, BoardSet), String> {
        let first = self.boards.first().ok_or("there are no boards")?;
        let puzzle = Puzzle::for_board(first, self.kind, self.goal.as_ref(), cost)
            .map_err(|error| error.to_string())?;
        let (size, goal) = (puzzle.shape().to_string(), puzzle.goal().to_string());
        let mut hash = Xxh3::new();
        hash.update(format!("{} {size} {goal} {cost}", self.kind).as_bytes());
        for board in &self.boards {
            hash.update(&board.tiles().iter().flat_map(|tile| tile.to_le_bytes()).collect::<Vec<_>>());
        }
        let set = BoardSet {
            name: if cost == CostModel::Unit { self.name.clone() } else { format!("{}, {cost}", self.name) },
            hash: format!("{:016x}", hash.digest()),
            count: self.boards.len() as u32,
            puzzle: self.kind.to_string(),
            size,
            goal,
            cost,
        };
        Ok((puzzle, set))
    }
}

fn options(spec: &BoardsSpec, size: Option<Shape>) -> ReadOptions {
    ReadOptions { size, kind: spec.kind }
}

fn goal(spec: &BoardsSpec, size: Shape) -> Result<Option<Goal>, Mistake> {
    let goal =
        spec.goal.as_ref().map(|goal| goal.convert(|text| parse_goal(text, options(spec, Some(size)))));
    Ok(goal.transpose()?.map(|located| located.value))
}
