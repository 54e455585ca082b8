//! An experiment's TOML file, read and checked as far as can be done without the catalog.

mod boards;
mod cluster;
mod presentation;
mod range;
mod section;

pub(super) use boards::{BoardsSpec, Origin};
pub(crate) use cluster::Cluster;
pub(super) use cluster::seconds_of;
pub(super) use presentation::References;
pub(crate) use presentation::{AxisSpec, Measure, PlotKind, PlotSpec, Presentation, ScaleKind};
use section::Section;
pub(super) use section::{Entry, Located, Mistake, suggestion};

use super::Budget;
use crate::formats::{parse_bytes, parse_duration};

pub(super) struct Config {
    /// Orders the runs.
    pub seed: u64,
    /// Whether each run's moves are kept.
    pub paths: bool,
    pub boards: Vec<BoardsSpec>,
    pub sweeps: Vec<Sweep>,
    pub presentation: Presentation,
    pub references: References,
    pub cluster: Cluster,
}

/// A `[[sweep]]` section: every list in it is an axis of a grid.
pub(super) struct Sweep {
    pub offset: usize,
    pub strategies: Vec<Located<String>>,
    pub parameters: Vec<Entry<String>>,
    pub heuristics: Vec<Located<String>>,
    /// In place of those of the board sets.
    pub costs: Vec<Located<String>>,
    pub allow_inadmissible: bool,
    /// The sets to run on, if not all.
    pub boards: Vec<Located<String>>,
    pub limits: Grid,
    pub repeats: u32,
    /// The bytes that one run needs. Where it cannot have them, the sweep is not run.
    pub needs_memory: Option<u64>,
    /// Why it is not run anywhere.
    pub skip: Option<String>,
    /// The keys that are not parameters.
    pub keys: Vec<&'static str>,
}

/// A `limits` table.
#[derive(Clone, Default)]
pub(super) struct Grid {
    seconds: Vec<f64>,
    bytes: Vec<u64>,
    nodes: Vec<u64>,
}

impl Config {
    /// The version of the config language. A config that names none is of version 1.
    const FORMAT: u64 = 1;
    const MAX_BYTES: usize = 1 << 20;

    pub fn parse(text: &str) -> Result<Config, Mistake> {
        if text.len() > Self::MAX_BYTES {
            return Err(Mistake { offset: None, cause: "a config may be at most 1 MiB long".into() });
        }
        let (mut root, mut references) = (Section::root(text)?, References::default());
        if let Some(format) = root.one::<u64>("format")?.filter(|format| format.value != Self::FORMAT) {
            return Err(
                format.mistake(format!("this slidelab reads configs of format {} only", Self::FORMAT))
            );
        }
        let (limits, repeats) =
            (Grid::read(root.section("limits")?, &Grid::default())?, repeats(&mut root, 1)?);
        let sweeps = root.sections("sweep")?.into_iter().map(|sweep| Sweep::read(sweep, &limits, repeats));
        let config = Config {
            sweeps: sweeps.collect::<Result<_, _>>()?,
            seed: root.value("seed")?.unwrap_or(0),
            paths: root.value("paths")?.unwrap_or(false),
            boards: root.sections("boards")?.into_iter().map(BoardsSpec::read).collect::<Result<_, _>>()?,
            presentation: Presentation::read(&mut root, &mut references)?,
            references,
            cluster: Cluster::read(root.section("slurm")?)?,
        };
        root.finish()?;
        if config.sweeps.is_empty() {
            let cause = "there is no [[sweep]] section; `slidelab init` writes a config to start from";
            return Err(Mistake { offset: None, cause: cause.into() });
        }
        Ok(config)
    }
}

fn in_words(reason: String) -> String {
    if reason == "true" { "the config skips it".to_owned() } else { reason }
}

fn repeats(section: &mut Section, default: u32) -> Result<u32, Mistake> {
    Ok(section.within("repeats", 1..=1_000_000_u64)?.map_or(default, |repeats| repeats as u32))
}

impl Sweep {
    fn read(mut sweep: Section, limits: &Grid, default_repeats: u32) -> Result<Sweep, Mistake> {
        let needs_memory = sweep.one::<String>("needs_memory")?;
        let sweep = Sweep {
            offset: sweep.offset,
            strategies: sweep.list("strategy")?,
            heuristics: sweep.list("heuristic")?,
            costs: sweep.list("cost")?,
            allow_inadmissible: sweep.value("allow_inadmissible")?.unwrap_or(false),
            boards: sweep.list("boards")?,
            limits: Grid::read(sweep.section("limits")?, limits)?,
            repeats: repeats(&mut sweep, default_repeats)?,
            needs_memory: needs_memory
                .map(|text| text.convert(|text| bytes(text)))
                .transpose()?
                .map(|it| it.value),
            // `false` is read as text too.
            skip: sweep.value("skip")?.filter(|reason| reason != "false").map(in_words),
            keys: sweep.asked.clone(),
            parameters: sweep.rest()?,
        };
        if !sweep.strategies.is_empty() {
            return Ok(sweep);
        }
        Err(
            match sweep
                .parameters
                .iter()
                .find(|(key, _)| strsim::damerau_levenshtein(&key.value, "strategy") <= 3)
            {
                Some((key, _)) => {
                    key.mistake(format!("unknown key `{}`; did you mean `strategy`?", key.value))
                }
                None => sweep.mistake("this sweep needs a strategy, such as `strategy = \"astar\"`"),
            },
        )
    }

    pub fn mistake(&self, cause: impl ToString) -> Mistake {
        Mistake { offset: Some(self.offset), cause: cause.to_string() }
    }
}

impl Grid {
    fn read(mut limits: Section, defaults: &Grid) -> Result<Grid, Mistake> {
        fn or_default<T: Clone, U>(
            values: Vec<Located<U>>,
            default: &[T],
            convert: impl Fn(&U) -> Result<T, String>,
        ) -> Result<Vec<T>, Mistake> {
            let converted = values.iter().map(|value| Ok(value.convert(&convert)?.value));
            if values.is_empty() { Ok(default.to_vec()) } else { converted.collect() }
        }
        let seconds = |text: &String| parse_duration(text).map(|time| time.as_secs_f64());
        let nodes =
            |&nodes: &u64| if nodes > 0 { Ok(nodes) } else { Err("`nodes` must be at least 1".into()) };
        let grid = Grid {
            seconds: or_default(limits.list("time")?, &defaults.seconds, seconds)?,
            bytes: or_default(limits.list::<String>("memory")?, &defaults.bytes, |text| bytes(text))?,
            nodes: or_default(limits.list("nodes")?, &defaults.nodes, nodes)?,
        };
        limits.finish().map(|()| grid)
    }

    pub fn size(&self) -> usize {
        [self.seconds.len(), self.bytes.len(), self.nodes.len()]
            .into_iter()
            .fold(1, |size, axis| axis.max(1).saturating_mul(size))
    }

    pub fn budgets(&self) -> impl Iterator<Item = Budget> {
        or_none(&self.seconds).flat_map(move |seconds| {
            or_none(&self.bytes).flat_map(move |bytes| {
                or_none(&self.nodes).map(move |nodes| Budget { seconds, bytes, nodes })
            })
        })
    }
}

/// The values of an axis. One that was left out has the single value `None`.
pub(super) fn or_none<T: Clone>(axis: &[T]) -> impl Iterator<Item = Option<T>> {
    axis.iter().cloned().map(Some).chain(axis.is_empty().then_some(None))
}

fn bytes(text: &str) -> Result<u64, String> {
    parse_bytes(text).map(|bytes| bytes as u64)
}
