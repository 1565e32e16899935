//! Groups entries by key, in an order that does not depend on hashing.

use std::collections::HashMap;
use std::hash::Hash;

/// The values of each key, in the order in which the keys first come.
pub(super) fn grouped<K: Copy + Eq + Hash, V>(entries: Vec<(K, V)>) -> Vec<(K, Vec<V>)> {
    let (mut groups, mut positions) = (Vec::new(), HashMap::new());
    for (key, value) in entries {
        let position = *positions.entry(key).or_insert_with(|| {
            groups.push((key, Vec::new()));
            groups.len() - 1
        });
        groups[position].1.push(value);
    }
    groups
}
