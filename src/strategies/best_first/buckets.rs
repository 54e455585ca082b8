//! An open list for searches in which hardly two nodes share their g and h.
//!
//! It gives nodes by f, then by the larger g, then the newer first. Each waits unsorted in a bucket for a narrow range
//! of f, and a bucket is sorted when its turn comes, as in a calendar queue (Brown 1988).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::search::{Cost, Label, Run, Stop};

const BUCKETS: usize = 1024;
/// The buckets span at least this many of the cheapest moves. On a map, a move raises f by twice its cost at most.
const SPAN: usize = 4;
const WORD: usize = u64::BITS as usize;
const NONE: u32 = u32::MAX;

/// One number that sorts as the list does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry(u128);

impl Entry {
    #[inline(always)]
    fn new(f: Cost, g: Cost, place: u32) -> Entry {
        Entry(u128::from(f) << 96 | u128::from(!g) << 64 | u128::from(!place))
    }

    #[inline(always)]
    fn f(self) -> Cost {
        (self.0 >> 96) as Cost
    }

    #[inline(always)]
    fn place(self) -> usize {
        !(self.0 as u32) as usize
    }
}

pub(super) struct Item<K> {
    pub f: Cost,
    pub g: Cost,
    pub key: K,
    /// The place of the item that came into its bucket before it.
    earlier: u32,
}

pub(super) struct Buckets<K> {
    /// All that were ever pushed.
    items: Vec<Item<K>>,
    /// The bucket of an f is what is left of it without this many low bits.
    width_bits: u32,
    current: usize,
    /// The entries up to the current bucket, the best last.
    due: Vec<Entry>,
    /// A ring of the next buckets. Each has the place of its latest item.
    latest: [u32; BUCKETS],
    /// A bit for each bucket of the ring that has items.
    filled: [u64; BUCKETS / WORD],
    /// The entries that came when their buckets were beyond the ring.
    far: BinaryHeap<Reverse<Entry>>,
}

impl<K> Buckets<K> {
    pub fn new(cheapest_move: Cost) -> Buckets<K> {
        Buckets {
            items: Vec::new(),
            width_bits: (SPAN * cheapest_move as usize).div_ceil(BUCKETS).next_power_of_two().ilog2(),
            current: 0,
            due: Vec::new(),
            latest: [NONE; BUCKETS],
            filled: [0; BUCKETS / WORD],
            far: BinaryHeap::new(),
        }
    }

    #[inline(always)]
    fn bucket_of(&self, f: Cost) -> usize {
        (f >> self.width_bits) as usize
    }

    #[inline(always)]
    pub fn push(&mut self, label: Label, key: K, run: &mut Run) -> Result<(), Stop> {
        let place =
            u32::try_from(self.items.len()).ok().filter(|&place| place != NONE).ok_or(Stop::MemoryLimit)?;
        run.grow(&mut self.items, size_of::<Entry>())?;
        let mut item = Item { f: label.f(), g: label.g, key, earlier: NONE };
        let entry = Entry::new(item.f, item.g, place);
        let bucket = self.bucket_of(item.f);
        if bucket <= self.current {
            let better = self.due.iter().rev().take_while(|&&other| other < entry).count();
            self.due.insert(self.due.len() - better, entry);
        } else if bucket - self.current < BUCKETS {
            let slot = bucket % BUCKETS;
            item.earlier = std::mem::replace(&mut self.latest[slot], place);
            self.filled[slot / WORD] |= 1 << (slot % WORD);
        } else {
            self.far.push(Reverse(entry));
        }
        self.items.push(item);
        Ok(())
    }

    /// Every item that was ever pushed.
    pub fn all(&self) -> impl Iterator<Item = &Item<K>> {
        self.items.iter()
    }

    /// Takes the best item that `is_live`, and drops those before it.
    #[inline(always)]
    pub fn pop(&mut self, is_live: impl Fn(&Item<K>) -> bool) -> Option<&Item<K>> {
        loop {
            match self.due.pop() {
                Some(entry) if is_live(&self.items[entry.place()]) => {
                    return Some(&self.items[entry.place()]);
                }
                Some(_) => {}
                None => self.open_next_bucket(&is_live)?,
            }
        }
    }

    #[inline(always)]
    fn open_next_bucket(&mut self, is_live: impl Fn(&Item<K>) -> bool) -> Option<()> {
        let far = self.far.peek().map(|entry| self.bucket_of(entry.0.f()));
        self.current = self.next_in_ring().into_iter().chain(far).min()?;
        let slot = self.current % BUCKETS;
        self.filled[slot / WORD] &= !(1 << (slot % WORD));
        let mut place = std::mem::replace(&mut self.latest[slot], NONE);
        while let Some(item) = self.items.get(place as usize) {
            if is_live(item) {
                self.due.push(Entry::new(item.f, item.g, place));
            }
            place = item.earlier;
        }
        while self.far.peek().is_some_and(|entry| self.bucket_of(entry.0.f()) == self.current) {
            self.due.extend(self.far.pop().map(|entry| entry.0));
        }
        self.due.sort_unstable_by_key(|&entry| Reverse(entry));
        Some(())
    }

    #[inline(always)]
    fn next_in_ring(&self) -> Option<usize> {
        let mut bucket = self.current;
        while bucket < self.current + BUCKETS {
            let rest_of_word = self.filled[bucket % BUCKETS / WORD] >> (bucket % WORD);
            if rest_of_word != 0 {
                return Some(bucket + rest_of_word.trailing_zeros() as usize);
            }
            bucket += WORD - bucket % WORD;
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{Limits, Random};

    #[test]
    fn it_gives_the_order_of_a_heap_whatever_the_steps_in_f() {
        let mut run = Run::new(Limits::default());
        let mut random = Random::new(1);
        for (cheapest_move, longest_step) in [(1, 3), (1, 5000), (13_860, 40_000), (13_860, 900_000)] {
            let mut buckets = Buckets::new(cheapest_move);
            let mut heap = BinaryHeap::new();
            let mut f: Cost = 100;
            for number in 0..4000 {
                if number < 3000 && random.below(5) < 3 {
                    let label = Label::new(
                        random.below(3) as Cost,
                        f.saturating_sub(3) + random.below(longest_step) as Cost,
                    );
                    buckets.push(label, number, &mut run).unwrap();
                    heap.push((Reverse(label.f()), label.g, number));
                } else {
                    let popped = buckets.pop(|_| true).map(|item| (Reverse(item.f), item.g, item.key));
                    assert_eq!(popped, heap.pop());
                    f = popped.map_or(f, |(Reverse(f), ..)| f);
                }
            }
        }
    }
}
