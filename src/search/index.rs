//! A hash table of entry numbers, four bytes a slot.
//!
//! It is our own because a look-up must be prefetched, which general tables do not offer, and because it can
//! be rebuilt from the entries: the old table is freed before the new one exists.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use foldhash::quality::FixedState;

use super::{Run, Stop, memory};

const EMPTY: u32 = 0;
const FIRST_SIZE: usize = 128;
/// Tables below this many slots (1 MB) grow fourfold, as rebuilding them is dearer than the memory.
const SMALL: usize = 1 << 18;
/// While a table is rebuilt, this many slots are on their way from memory.
const AHEAD: usize = 32;

#[inline(always)]
pub(super) fn hash(key: &impl Hash) -> u64 {
    FixedState::default().hash_one(key)
}

/// What stands for the hash in an index [for ranks](Index::for_ranks).
#[inline(always)]
pub(super) fn address_of(rank: usize) -> u64 {
    (rank as u64) << 32
}

/// Linear probing slows down sharply above seven tenths full.
fn capacity_of(size: usize) -> usize {
    size / 10 * 7
}

/// Open addressing with linear probing. A slot holds an entry's number plus 1 in its low bits and part of the
/// hash in the bits left over, so that few probes have to visit an entry.
pub(super) struct Index {
    slots: Vec<u32>,
    /// Selects the number in a slot, and wraps positions.
    mask: u32,
    capacity: usize,
    /// The slots that the run has been charged for.
    size: usize,
    /// The entries that have no slot yet, because a stop came in the middle of [`grow`](Self::grow).
    missing: Range<usize>,
}

/// The free slot at which a probe ended.
pub(super) struct Vacancy(usize);

impl Default for Index {
    fn default() -> Index {
        Index { slots: vec![EMPTY], mask: 0, capacity: 0, size: 0, missing: 0..0 }
    }
}

impl Index {
    /// An index with a slot for each rank. It is a plain array: no probe passes its first slot, and it never grows.
    pub(super) fn for_ranks(count: usize, run: &mut Run) -> Result<Index, Stop> {
        let size = (count + 1).next_power_of_two();
        let mask = u32::try_from(size - 1).map_err(|_| Stop::MemoryLimit)?;
        run.reserve(size * size_of::<u32>())?;
        let slots = bytemuck::allocation::try_zeroed_vec(size).map_err(|()| Stop::MemoryLimit)?;
        Ok(Index { slots, mask, capacity: usize::MAX, size, missing: 0..0 })
    }

    /// Empties one slot of an index [for ranks](Self::for_ranks).
    pub(super) fn vacate(&mut self, rank: usize) {
        self.slots[rank] = EMPTY;
    }

    /// How many entries fit before [`grow`](Self::grow) is due.
    #[inline(always)]
    pub(super) fn capacity(&self) -> usize {
        self.capacity
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        ((hash >> 32) as u32 & self.mask) as usize
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, hash: u64) {
        memory::prefetch(self.slots.as_ptr().wrapping_add(self.home(hash)));
    }

    /// The entry in a hash's first slot, if its part of the hash fits.
    #[inline(always)]
    pub(super) fn guess(&self, hash: u64) -> Option<usize> {
        let slot = self.slots[self.home(hash)];
        (slot != EMPTY && (slot ^ hash as u32) & !self.mask == 0).then(|| (slot & self.mask) as usize - 1)
    }

    /// The number of the wanted entry.
    #[inline(always)]
    pub(super) fn find(&self, hash: u64, is_wanted: impl Fn(usize) -> bool) -> Option<usize> {
        match self.probe(hash, &is_wanted) {
            Ok(number) => Some(number),
            Err(_) if self.missing.is_empty() => None,
            Err(_) => self.find_missing(&is_wanted),
        }
    }

    #[cold]
    fn find_missing(&self, is_wanted: &dyn Fn(usize) -> bool) -> Option<usize> {
        self.missing.clone().find(|&number| is_wanted(number))
    }

    /// The number of the wanted entry, or the slot for it. The table must be below its capacity.
    #[inline(always)]
    pub(super) fn probe(&self, hash: u64, is_wanted: impl Fn(usize) -> bool) -> Result<usize, Vacancy> {
        let mut at = self.home(hash);
        loop {
            let slot = self.slots[at];
            if slot == EMPTY {
                return Err(Vacancy(at));
            }
            let number = (slot & self.mask) as usize - 1;
            if (slot ^ hash as u32) & !self.mask == 0 && is_wanted(number) {
                return Ok(number);
            }
            at = (at + 1) & self.mask as usize;
        }
    }

    #[inline(always)]
    pub(super) fn fill(&mut self, vacancy: Vacancy, hash: u64, number: usize) {
        self.slots[vacancy.0] = hash as u32 & !self.mask | (number as u32 + 1);
    }

    /// Replaces the table by one with room for more than `entries`, and gives each of those a slot. After an error
    /// [`find`](Self::find) still finds every entry, and growing is still due.
    #[cold]
    pub(super) fn grow(
        &mut self,
        entries: usize,
        hash_of: impl Fn(usize) -> u64,
        run: &mut Run,
    ) -> Result<(), Stop> {
        self.replace_table(entries, run)?;
        let mut hashes = [0; AHEAD];
        for next in 0..entries + AHEAD {
            let hash = &mut hashes[next % AHEAD];
            if let Some(number) = next.checked_sub(AHEAD)
                && let Err(vacancy) = self.probe(*hash, |_| false)
            {
                self.fill(vacancy, *hash, number);
            }
            if next < entries {
                *hash = hash_of(next);
                self.prefetch(*hash);
            }
            if next % AHEAD == 0 {
                self.missing.start = next.saturating_sub(AHEAD);
                run.work(AHEAD)?;
            }
        }
        self.missing = 0..0;
        self.capacity = capacity_of(self.size);
        Ok(())
    }

    fn replace_table(&mut self, entries: usize, run: &mut Run) -> Result<(), Stop> {
        let mut size = self.size.max(FIRST_SIZE);
        while capacity_of(size) <= entries {
            size *= if size < SMALL { 4 } else { 2 };
        }
        let mask = u32::try_from(size - 1).map_err(|_| Stop::MemoryLimit)?;
        run.reserve((size - self.size) * size_of::<u32>())?;
        *self = Index { capacity: entries, size, missing: 0..entries, ..Index::default() };
        self.slots = bytemuck::allocation::try_zeroed_vec(size).map_err(|()| Stop::MemoryLimit)?;
        self.mask = mask;
        memory::prefer_huge_pages(&mut self.slots);
        Ok(())
    }

    pub(super) fn clear(&mut self) {
        self.slots.fill(EMPTY);
        self.missing = 0..0;
        self.capacity = capacity_of(self.slots.len());
    }

    #[inline(always)]
    pub(super) fn bytes(&self) -> usize {
        self.size * size_of::<u32>()
    }
}
