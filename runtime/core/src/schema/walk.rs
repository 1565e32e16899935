//! Walks a graph that may have cycles, without recursion.

use std::collections::HashSet;
use std::hash::Hash;

/// `roots` and all that `edges` leads to from them, depth first and once each.
pub fn reach<Id: Copy + Eq + Hash>(roots: &[Id], edges: &dyn Fn(Id) -> Vec<Id>) -> Vec<Id> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    let mut pending: Vec<Id> = roots.iter().rev().copied().collect();
    while let Some(id) = pending.pop() {
        if seen.insert(id) {
            found.push(id);
            pending.extend(edges(id).into_iter().rev());
        }
    }
    found
}
