//! How a heuristic comes into being: it is checked, prepared once, and then aimed at each target.

use std::sync::Arc;

use super::{Arguments, Encoding, Packed, Settings, StateOf};
use crate::search::{Heuristic, Run, Stop};
use crate::tables::{TableCache, TableError};

/// What a heuristic is wanted for.
#[non_exhaustive]
pub struct Purpose<'a, P> {
    /// The puzzle, with its goal.
    pub puzzle: &'a Arc<P>,
    /// The values of the heuristic's parameters.
    pub arguments: &'a Arguments,
    /// Whether it will be aimed at each instance's start too, and not only at the goal.
    pub backward: bool,
}

/// Makes a heuristic for the encoding `D`. Add it to a [`HeuristicEntry`](super::HeuristicEntry);
/// `examples/table_heuristic.rs` is a whole one.
pub trait HeuristicFactory<D: Encoding>: Send + Sync + 'static {
    /// All that the searches of one puzzle share.
    type Tables: Send + Sync + 'static;
    /// The heuristic itself, which may borrow the tables.
    type Aimed<'t>: Heuristic<D, Memo: Packed> + 't;

    /// Whether it is meant for this puzzle at all. If not, the entry's next factory is asked.
    fn serves(&self, _puzzle: &D::Puzzle) -> bool {
        true
    }

    /// Whether it is meant for these values of the parameters. If not, the entry's next factory is asked.
    fn takes(&self, _arguments: &Arguments) -> bool {
        true
    }

    /// What it settles for this purpose, or why it cannot serve it and what would. This must be quick, as it is
    /// called before any run is made.
    fn check(&self, _purpose: &Purpose<D::Puzzle>) -> Result<Settings, String> {
        Ok(Settings::new())
    }

    /// Builds or loads its tables, outside every run's clock.
    fn prepare(&self, purpose: &Purpose<D::Puzzle>, cache: &TableCache) -> Result<Self::Tables, TableError>;

    /// The heuristic towards one target: the goal or, for a backward search, the start. This counts against the run's
    /// limits. Build any tables for it with [`TableCache::for_one_run`], which records their time.
    fn aim<'t>(
        &'t self,
        tables: &'t Self::Tables,
        target: &StateOf<D>,
        run: &mut Run,
    ) -> Result<Self::Aimed<'t>, Stop>;

    /// The same for a search that sets out from `origin`. A heuristic that fits itself to each instance overrides it.
    fn aim_from<'t>(
        &'t self,
        tables: &'t Self::Tables,
        _origin: &StateOf<D>,
        target: &StateOf<D>,
        run: &mut Run,
    ) -> Result<Self::Aimed<'t>, Stop> {
        self.aim(tables, target, run)
    }

    /// The size of any tables that did not come from the cache. Those that did are counted already.
    fn bytes(&self, _tables: &Self::Tables) -> usize {
        0
    }
}
