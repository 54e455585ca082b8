//! The pancake puzzle: a move turns over the top of a stack, which is to be sorted with the smallest pancake on top.

mod flips;
mod gap;
mod lab;
mod notation;

use std::sync::Arc;

pub use flips::{Flips, Pile};
pub use lab::Pancakes;

use crate::catalog::Engines;
use crate::search::Strategy;
use gap::Gaps;

/// The most pancakes in a stack.
const MOST_PANCAKES: usize = 64;

/// Compiles a strategy for pancakes.
pub(super) fn compile<S: Strategy + 'static>(engines: Engines, strategy: &Arc<S>) -> Engines {
    engines.with::<Flips<u64>, Gaps>(strategy.clone()).with::<Flips<[u8; 64]>, Gaps>(strategy.clone())
}
