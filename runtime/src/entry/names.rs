//! Finding a tool by name, in a hash table that is built at compile time.

use crate::read::Fingerprint;

/// The positions of some names. `SLOTS` is a power of two, at least twice their number.
#[derive(Debug)]
pub struct NameIndex<const SLOTS: usize> {
    names: &'static [&'static str],
    seed: u64,
    slots: [Slot; SLOTS],
}

#[derive(Debug, Clone, Copy)]
struct Slot {
    fingerprint: Fingerprint,
    position: usize,
}

const VACANT: usize = usize::MAX;
/// About how many insertions may be spent on looking for a seed with fewer collisions.
const EFFORT: usize = 4096;

impl<const SLOTS: usize> NameIndex<SLOTS> {
    /// Indexes `names`, which are distinct.
    pub const fn new(names: &'static [&'static str]) -> Self {
        assert!(SLOTS.is_power_of_two() && SLOTS >= 2 && SLOTS >= 2 * names.len());
        let (mut best, mut fewest) = Self::with_seed(names, 0);
        let mut seed = 1;
        while fewest > 0 && seed * names.len() < EFFORT {
            let (index, collisions) = Self::with_seed(names, seed as u64);
            if collisions < fewest {
                (best, fewest) = (index, collisions);
            }
            seed += 1;
        }
        best
    }

    const fn with_seed(names: &'static [&'static str], seed: u64) -> (Self, usize) {
        let mut slots = [Slot { fingerprint: Fingerprint::of(""), position: VACANT }; SLOTS];
        let (mut position, mut collisions) = (0, 0);
        while position < names.len() {
            let fingerprint = Fingerprint::of(names[position]);
            let mut at = fingerprint.hash(seed) % SLOTS;
            while slots[at].position != VACANT {
                at = (at + 1) % SLOTS;
                collisions += 1;
            }
            slots[at] = Slot { fingerprint, position };
            position += 1;
        }
        (Self { names, seed, slots }, collisions)
    }

    /// The position of `name` in the list that the index was made from.
    #[inline]
    pub fn find(&self, name: &str) -> Option<usize> {
        let fingerprint = Fingerprint::of(name);
        let mut at = fingerprint.hash(self.seed);
        loop {
            let slot = &self.slots[at % SLOTS];
            let candidate = self.names.get(slot.position)?;
            if slot.fingerprint == fingerprint
                && (name.len() <= Fingerprint::EXACT || *candidate == name)
            {
                return Some(slot.position);
            }
            at = at % SLOTS + 1;
        }
    }
}
