//! What every form of IDA* measures its bound in, and how one of its iterations ends.

use crate::search::Cost;

/// The deepest recursion that any thread's stack can be trusted to hold.
pub(super) const MAX_DEPTH: usize = 2048;

/// g + w h in millionths, so that equal priorities are exactly equal. With w up to 1000, that fits 64 bits.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    weight: u64,
}

impl Scale {
    const ONE: u64 = 1_000_000;
    /// No node below this priority has a g + h that is too high to count.
    pub(super) const COST_LIMIT: u64 = Self::ONE * Cost::MAX as u64;
    /// Far above the error of a weight in binary, in millionths, so that 1.2009 does not become 1.200899.
    const SLACK: f64 = 1e-4;

    /// Rounds a weight down to six decimals, which keeps its guarantee.
    pub(super) fn new(weight: f64) -> Scale {
        Scale { weight: (weight * Self::ONE as f64 + Self::SLACK) as u64 }
    }

    pub(super) fn weight(self) -> f64 {
        self.weight as f64 / Self::ONE as f64
    }

    #[inline(always)]
    pub(super) fn f(self, g: Cost, h: Cost) -> u64 {
        #[cfg(test)]
        crate::search::meter::count(1);
        Self::ONE * u64::from(g) + self.weight * u64::from(h)
    }

    /// The least that a solution can cost, if every path to the goal has a node with at least this priority.
    pub(super) fn lower_bound(self, f: u64) -> Cost {
        f.div_ceil(self.weight).try_into().unwrap_or(Cost::MAX)
    }
}

/// How an iteration ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Iteration {
    Solved,
    /// The least priority beyond the bound, or `u64::MAX`.
    CutAt(u64),
}

impl Iteration {
    /// How it ended, if this and `other` were its two parts.
    pub(super) fn and(self, other: Iteration) -> Iteration {
        match (self, other) {
            (Iteration::CutAt(a), Iteration::CutAt(b)) => Iteration::CutAt(a.min(b)),
            _ => Iteration::Solved,
        }
    }
}
