//! Walks a graph that may have cycles, without recursion.

use std::collections::HashSet;
use std::hash::{BuildHasherDefault, Hash, Hasher};

use crate::slim::Collect;

/// `roots` and all that `edges` leads to from them, depth first and once each.
pub fn reach<Id: Copy + Eq + Hash>(roots: &[Id], edges: &dyn Fn(Id) -> Vec<Id>) -> Vec<Id> {
    let (mut found, mut seen) =
        (Vec::new(), HashSet::<Id, BuildHasherDefault<IdHasher>>::default());
    let mut pending = roots.iter().rev().copied().collect_vec();
    while let Some(id) = pending.pop() {
        if seen.insert(id) {
            found.push(id);
            pending.extend(edges(id).into_iter().rev());
        }
    }
    found
}

/// Ids are handed out in order and never chosen by input, so they need no keyed hash.
#[derive(Default)]
struct IdHasher(u64);

impl Hasher for IdHasher {
    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
    }

    fn finish(&self) -> u64 {
        self.0 ^ (self.0 >> 32)
    }
}
