//! A hash table of node numbers that takes most of them with no branch that is hard to predict.

use crate::search::{Run, Slab, Stop, memory};

const WAYS: usize = 8;
const EMPTY: u32 = 0;
/// With more numbers than this in the average bucket, too many buckets are full.
const MOST_PER_BUCKET: usize = 5;
/// The first numbers of buckets, which later double. Rebuilding a table is dearer than these 32 KB, 2 MB and 16 MB.
const LEAPS: [usize; 3] = [1 << 10, 1 << 16, 1 << 19];
/// A leap may take one part in this many of a memory limit.
const LEAP_SHARE: usize = 16;
/// The buckets that are emptied between two looks at the limits.
const EMPTIED_AT_ONCE: usize = 1024;

/// A slot has a node's number plus 1 in its low bits, and part of the hash in the rest. The empty slots come last.
#[derive(Clone)]
#[repr(align(32))]
struct Bucket([u32; WAYS]);

impl Bucket {
    #[inline(always)]
    fn is_full(&self) -> bool {
        self.0[WAYS - 1] != EMPTY
    }

    #[inline(always)]
    fn push(&mut self, slot: u32) {
        self.0.copy_within(..WAYS - 1, 1);
        self.0[0] = slot;
    }
}

/// Where a table has a number.
pub(super) struct Place {
    pub number: usize,
    bucket: usize,
    way: usize,
}

/// A number whose bucket is full goes to the next.
pub(super) struct Table {
    buckets: Slab<Bucket>,
    /// Selects the number in a slot.
    mask: u32,
}

impl Table {
    /// A table with no room yet.
    pub fn new() -> Result<Table, Stop> {
        Ok(Table { buckets: Slab::with_capacity(0)?, mask: 0 })
    }

    /// Whether it has room for `count` numbers in all, each below `end`.
    pub fn holds(&self, count: usize, end: usize) -> bool {
        count <= self.buckets.len() * MOST_PER_BUCKET && end <= self.mask as usize
    }

    /// Empties the table, and makes it one that [holds](Self::holds) so much.
    pub fn start_again(&mut self, count: usize, end: usize, run: &mut Run) -> Result<(), Stop> {
        let least = count.div_ceil(MOST_PER_BUCKET).max(self.buckets.len());
        let spare = run.limits().memory.unwrap_or(usize::MAX) / LEAP_SHARE / size_of::<Bucket>();
        let leap = LEAPS.into_iter().find(|size| (least..=spare).contains(size));
        let size = leap.unwrap_or(least.next_power_of_two());
        run.reserve((size - self.buckets.len()) * size_of::<Bucket>())?;
        // The old table goes before the new one comes.
        *self = Table::new()?;
        self.buckets = Slab::with_capacity(size)?;
        while self.buckets.append_copies(&Bucket([EMPTY; WAYS]), EMPTIED_AT_ONCE) > 0 {
            run.work(EMPTIED_AT_ONCE)?;
        }
        let numbers = (2 * end.max(size * WAYS)).next_power_of_two();
        self.mask = u32::try_from(numbers - 1).unwrap_or(u32::MAX);
        Ok(())
    }

    #[inline(always)]
    fn wrapped(&self, bucket: usize) -> usize {
        bucket & (self.buckets.len() - 1)
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        self.wrapped((hash >> 32) as usize)
    }

    #[inline(always)]
    fn slot(&self, hash: u64, number: u32) -> u32 {
        hash as u32 & !self.mask | (number + 1)
    }

    #[inline(always)]
    fn fits(&self, slot: u32, hash: u64) -> bool {
        (slot ^ hash as u32) & !self.mask == 0
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        memory::prefetch(self.buckets.as_ptr().wrapping_add(self.home(hash)));
    }

    /// Adds a number if one glance shows that its state is new, and says whether it did.
    #[inline(always)]
    pub fn add_if_surely_new(&mut self, hash: u64, number: u32) -> bool {
        let (home, slot) = (self.home(hash), self.slot(hash, number));
        let bucket = &self.buckets[home];
        let is_doubtful = bucket.0.iter().fold(bucket.is_full(), |any, &slot| any | self.fits(slot, hash));
        if !is_doubtful {
            self.buckets[home].push(slot);
        }
        !is_doubtful
    }

    /// Adds the number of a state that is not in the table.
    #[inline(always)]
    pub fn add(&mut self, hash: u64, number: u32) {
        let (mut bucket, slot) = (self.home(hash), self.slot(hash, number));
        while self.buckets[bucket].is_full() {
            bucket = self.wrapped(bucket + 1);
        }
        self.buckets[bucket].push(slot);
    }

    /// The number that a hash's state probably has, or else any number.
    #[inline(always)]
    pub fn guess(&self, hash: u64) -> usize {
        let fitting = |&slot: &u32| if self.fits(slot, hash) { slot & self.mask } else { 0 };
        self.buckets[self.home(hash)].0.iter().map(fitting).fold(0, |a, b| a | b).wrapping_sub(1) as usize
    }

    #[inline(always)]
    pub fn find(&self, hash: u64, is_wanted: impl Fn(usize) -> bool) -> Option<Place> {
        let mut bucket = self.home(hash);
        loop {
            let slots = &self.buckets[bucket].0;
            let mut fitting: u32 = (0..WAYS).map(|way| u32::from(self.fits(slots[way], hash)) << way).sum();
            while fitting != 0 {
                let way = fitting.trailing_zeros() as usize;
                if let Some(number) = ((slots[way] & self.mask) as usize).checked_sub(1)
                    && is_wanted(number)
                {
                    return Some(Place { number, bucket, way });
                }
                fitting &= fitting - 1;
            }
            if !self.buckets[bucket].is_full() {
                return None;
            }
            bucket = self.wrapped(bucket + 1);
        }
    }

    /// Gives the state at a place another number.
    #[inline(always)]
    pub fn replace(&mut self, place: Place, hash: u64, number: u32) {
        self.buckets[place.bucket].0[place.way] = self.slot(hash, number);
    }
}
