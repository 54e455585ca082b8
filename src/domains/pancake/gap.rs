//! The gap heuristic (Helmert 2010), and its weakened forms (Holte, Felner, Sharon and Sturtevant 2016).
//!
//! A gap lies between two neighbours that are not neighbours in the target. The plate counts as a pancake. A flip
//! changes one pair of neighbours, so it closes one gap at most.

use super::{Flips, MOST_PANCAKES, Pancakes, Pile};
use crate::catalog::{HeuristicEntry, HeuristicFactory, Parameter, Purpose};
use crate::search::{Cost, Heuristic, Quality, Run, Stop, Stored};
use crate::tables::{TableCache, TableError};

pub(super) fn entries() -> Vec<HeuristicEntry> {
    let entry = |name, summary, gaps: Gaps| {
        HeuristicEntry::named(name, Quality::Consistent, summary)
            .unchecked()
            .compiled::<Flips<u64>, _>(gaps)
            .compiled::<Flips<[u8; MOST_PANCAKES]>, _>(gaps)
    };
    let ignored = "the gaps beside the top k pancakes of the target are ignored";
    vec![
        entry("zero", "No estimate at all", Gaps::Ignored),
        entry("gap", "Neighbours that are not neighbours in the target", Gaps::Counted)
            .with([Parameter::integer("k", 0, 0..=MOST_PANCAKES, ignored)])
            .citing("Helmert 2010; Holte, Felner, Sharon and Sturtevant 2016")
            .dominating(["zero"]),
    ]
}

/// Makes a [`Gap`]. It serves `zero` too, so that the strategies are compiled once.
#[derive(Clone, Copy)]
pub(super) enum Gaps {
    Ignored,
    Counted,
}

impl<P: Pile> HeuristicFactory<Flips<P>> for Gaps {
    /// The parameter `k`, unless every gap is ignored.
    type Tables = Option<usize>;
    type Aimed<'t> = Gap;

    fn prepare(&self, purpose: &Purpose<Pancakes>, _cache: &TableCache) -> Result<Option<usize>, TableError> {
        Ok(matches!(self, Gaps::Counted).then(|| purpose.arguments.integer("k")))
    }

    fn aim(&self, k: &Option<usize>, target: &Vec<u8>, _run: &mut Run) -> Result<Gap, Stop> {
        let size = target.len();
        let mut gap = Gap { size, strangers: [0; MOST_PANCAKES + 1] };
        let Some(k) = *k else { return Ok(gap) };
        for (depth, &pancake) in target.iter().enumerate() {
            // The plate's gap counts whatever k is.
            gap.strangers[size] |= u64::from(depth + 1 < size) << pancake;
            for (other_depth, &other) in target.iter().enumerate() {
                let counts = depth.abs_diff(other_depth) > 1 && depth.min(other_depth) >= k;
                gap.strangers[usize::from(other)] |= u64::from(counts) << pancake;
            }
        }
        Ok(gap)
    }
}

pub(super) struct Gap {
    size: usize,
    /// For each pancake and then the plate, a bit for each pancake that makes a gap by lying on it.
    strangers: [u64; MOST_PANCAKES + 1],
}

impl Gap {
    /// The pancakes that would make a gap as the lowest of the top `count`.
    #[inline(always)]
    fn strangers_under(&self, pile: &impl Pile, count: usize) -> u64 {
        self.strangers[if count < self.size { pile.at(count) } else { self.size }]
    }
}

impl<P: Pile> Heuristic<Flips<P>> for Gap {
    type Memo = Cost;
    type Probe = Cost;

    fn quality(&self) -> Quality {
        Quality::Consistent
    }

    fn evaluate(&self, pile: &P) -> Cost {
        (0..self.size)
            .map(|depth| (self.strangers_under(pile, depth + 1) >> pile.at(depth) & 1) as Cost)
            .sum()
    }

    #[inline(always)]
    fn value(&self, memo: &Cost) -> Cost {
        *memo
    }

    /// The pancake that lay on the spatula is now the top one.
    #[inline(always)]
    fn probe(&self, parent: &Cost, child: &P, count: u8) -> Cost {
        let count = usize::from(count);
        let strangers = self.strangers_under(child, count);
        let gap = |depth| (strangers >> child.at(depth) & 1) as Cost;
        parent + gap(count - 1) - gap(0)
    }

    #[inline(always)]
    fn read(&self, _parent: &Cost, probe: Cost) -> Cost {
        probe
    }

    #[inline(always)]
    fn store(&self, memo: &Cost) -> Stored {
        Stored(*memo as u16)
    }

    #[inline(always)]
    fn restore(&self, _pile: &P, stored: Stored) -> Cost {
        stored.0.into()
    }
}
