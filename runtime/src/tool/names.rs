//! Finding one of many tools by its name: generated code matches on the name's slot.

use crate::decode::Fingerprint;

/// About how many insertions may be spent on looking for a seed with fewer collisions.
const EFFORT: usize = 1 << 12;

/// A number below `slots`, which is a power of two. It is the same on every machine.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn name_slot(name: &str, seed: u64, slots: usize) -> usize {
    Fingerprint::of(name).hash(seed) % slots
}

/// A seed that spreads `names` well over `slots`. Any seed gives right answers.
pub fn best_seed(names: &[&str], slots: usize) -> u64 {
    let collisions = |&seed: &u64| {
        let mut taken = vec![false; slots];
        let takes =
            |name: &&&str| std::mem::replace(&mut taken[name_slot(name, seed, slots)], true);
        names.iter().filter(takes).count()
    };
    let seeds = 0..(EFFORT / names.len().max(16)) as u64;
    seeds.min_by_key(collisions).unwrap_or(0)
}
