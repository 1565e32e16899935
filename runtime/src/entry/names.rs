//! Finding a tool by name, in a hash table that is built at compile time.

use crate::read::Fingerprint;

/// A value for each of some names. `SLOTS` is a power of two, at least twice their number.
#[derive(Debug)]
pub struct NameIndex<T, const SLOTS: usize> {
    seed: u64,
    slots: [Slot<T>; SLOTS],
}

// The value is in the slot, since each load on the way to it delays the jump to a decoder.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
struct Slot<T> {
    fingerprint: Fingerprint,
    name: &'static str,
    value: Option<T>,
}

/// About how many insertions may be spent on looking for a seed with fewer collisions.
const EFFORT: usize = 1 << 14;

/// A seed that spreads `names` well over `slots`. The generator looks for it, since the compiler
/// evaluates constants far too slowly. Any seed gives right answers.
pub fn best_seed(names: &[&str], slots: usize) -> u64 {
    let fingerprints: Vec<Fingerprint> = names.iter().map(|name| Fingerprint::of(name)).collect();
    let collisions = |&seed: &u64| {
        let mut taken = vec![false; slots];
        fingerprints
            .iter()
            .filter(|name| std::mem::replace(&mut taken[name.hash(seed) % slots], true))
            .count()
    };
    let seeds = 0..(EFFORT / names.len().max(64)) as u64;
    seeds.min_by_key(collisions).unwrap_or(0)
}

impl<T: Copy, const SLOTS: usize> NameIndex<T, SLOTS> {
    /// Pairs `names`, which are distinct, with `values`.
    pub const fn new(seed: u64, names: &[&'static str], values: &[T]) -> Self {
        assert!(SLOTS.is_power_of_two() && SLOTS >= 2 && SLOTS >= 2 * names.len());
        let mut slots = [Slot { fingerprint: Fingerprint::of(""), name: "", value: None }; SLOTS];
        let mut position = 0;
        while position < names.len() {
            let name = names[position];
            let fingerprint = Fingerprint::of(name);
            let mut at = fingerprint.hash(seed) % SLOTS;
            while slots[at].value.is_some() {
                at = (at + 1) % SLOTS;
            }
            slots[at] = Slot { fingerprint, name, value: Some(values[position]) };
            position += 1;
        }
        Self { seed, slots }
    }

    #[inline]
    pub fn find(&self, name: &str) -> Option<T> {
        let fingerprint = Fingerprint::of(name);
        let mut at = fingerprint.hash(self.seed);
        loop {
            let slot = &self.slots[at % SLOTS];
            let value = slot.value?;
            if slot.fingerprint == fingerprint
                && (name.len() <= Fingerprint::EXACT || slot.name == name)
            {
                return Some(value);
            }
            at = at % SLOTS + 1;
        }
    }
}
