//! Sets and maps of ids.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use super::NodeId;

pub type IdMap<K, V> = HashMap<K, V, BuildHasherDefault<IdHasher>>;

/// The place of each of `ids`, which are distinct.
pub fn positions(ids: &[NodeId]) -> IdMap<NodeId, NodeId> {
    let mut places = IdMap::with_capacity_and_hasher(ids.len(), Default::default());
    for &id in ids {
        places.insert(id, places.len() as NodeId);
    }
    places
}

/// Most graphs are small, and their sets allocate nothing.
#[derive(Debug, Clone, Default)]
pub struct NodeSet {
    /// A bit for each of the first ids.
    first: u128,
    /// A map, since that type is compiled anyway.
    others: IdMap<NodeId, NodeId>,
}

impl NodeSet {
    pub fn of(ids: &[NodeId]) -> Self {
        let mut set = Self::default();
        set.add_all(ids);
        set
    }

    /// Returns whether it is new.
    pub fn insert(&mut self, id: NodeId) -> bool {
        let Some(bit) = 1_u128.checked_shl(id) else { return self.others.insert(id, 0).is_none() };
        let is_new = self.first & bit == 0;
        self.first |= bit;
        is_new
    }

    pub fn add_all(&mut self, ids: &[NodeId]) {
        for &id in ids {
            self.insert(id);
        }
    }

    #[inline]
    pub fn contains(&self, id: &NodeId) -> bool {
        match 1_u128.checked_shl(*id) {
            Some(bit) => self.first & bit != 0,
            None => self.others.contains_key(id),
        }
    }

    pub fn len(&self) -> usize {
        self.first.count_ones() as usize + self.others.len()
    }

    pub fn is_empty(&self) -> bool {
        self.first == 0 && self.others.is_empty()
    }
}

/// Ids and addresses are never chosen by input, so they need no keyed hash.
#[derive(Default)]
pub struct IdHasher(u64);

impl Hasher for IdHasher {
    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.write_u64(byte.into());
        }
    }

    #[inline]
    fn write_u32(&mut self, id: u32) {
        self.write_u64(id.into());
    }

    #[inline]
    fn write_usize(&mut self, id: usize) {
        self.write_u64(id as u64);
    }

    #[inline]
    fn write_u64(&mut self, id: u64) {
        self.0 = (self.0 ^ id).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0 ^ (self.0 >> 32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_holds_ids_on_both_sides_of_the_bits() {
        for id in [0, 127, 128, 256, NodeId::MAX] {
            let mut set = NodeSet::default();
            assert!(set.is_empty() && set.insert(id) && !set.insert(id) && !set.is_empty());
            assert!(set.contains(&id) && !set.contains(&(id ^ 128)));
        }
    }
}
