//! The tables that all the searches of a puzzle share, whether they go towards its goal or towards a start.

use super::frame::{Orientation, look_ups};
use super::{Masks, Partition, PatternSet, Pdb};
use crate::domains::tiles::Board;
use crate::tables::{TableCache, TableError};

pub(crate) struct SharedSets {
    sets: Vec<PatternSet>,
    /// For each cell in which a target's blank may be: the set and the orientation of both look-ups.
    look_ups: Vec<Option<[(usize, Orientation); 2]>>,
}

impl SharedSets {
    /// The tables for targets with their blank in any of these cells. The partition is that of the goal.
    pub(crate) fn new(
        partition: &Partition,
        goal: &Board,
        blanks: &[usize],
        cache: &TableCache,
    ) -> Result<SharedSets, TableError> {
        let mut partitions: Vec<Partition> = Vec::new();
        let mut by_blank = vec![None; goal.shape().cells()];
        for &blank in blanks {
            by_blank[blank] = Some(look_ups(goal.shape(), goal.blank(), blank).map(|orientation| {
                let cell = usize::from(orientation[blank]);
                let set = partitions.iter().position(|known| known.blank == cell).unwrap_or_else(|| {
                    partitions.push(partition.with_blank_in(cell));
                    partitions.len() - 1
                });
                (set, orientation)
            }));
        }
        Ok(SharedSets { sets: PatternSet::all(partitions, cache)?, look_ups: by_blank })
    }

    /// The heuristic towards a target, if its blank is in one of those cells.
    pub(crate) fn aim<M: Masks>(&self, target: &Board) -> Option<Pdb<'_, M>> {
        let look_ups = self.look_ups.get(target.blank())?.as_ref()?;
        Some(Pdb::of_views(look_ups.each_ref().map(|(set, orientation)| {
            let set = &self.sets[*set];
            (set, set.partition.view(target, orientation))
        })))
    }
}
