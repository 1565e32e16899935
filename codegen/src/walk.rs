//! Walks a graph that may have cycles, without recursion.

use std::collections::BTreeSet;

/// `roots` and all that `edges` leads to from them, depth first and once each.
pub(crate) fn reach<Id: Copy + Ord>(roots: &[Id], edges: impl Fn(Id) -> Vec<Id>) -> Vec<Id> {
    let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
    let mut pending: Vec<Id> = roots.iter().rev().copied().collect();
    while let Some(id) = pending.pop() {
        if seen.insert(id) {
            found.push(id);
            pending.extend(edges(id).into_iter().rev());
        }
    }
    found
}
