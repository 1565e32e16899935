//! Walks a graph that may have cycles, without recursion.

use super::{NodeId, NodeSet};

/// `roots` and all that `edges` leads to from them, depth first and once each.
pub fn reach<Id: Copy + TryInto<NodeId>>(roots: &[Id], edges: &dyn Fn(Id) -> Vec<Id>) -> Vec<Id> {
    let (mut found, mut seen, mut pending) =
        (Vec::with_capacity(16), NodeSet::default(), Vec::new());
    for &root in roots {
        let mut next = Some(root);
        while let Some(id) = next {
            if seen.insert(id.try_into().ok().expect("ids count things in memory")) {
                found.push(id);
                let mut onward = edges(id);
                if !onward.is_empty() {
                    onward.reverse();
                    if pending.is_empty() { pending = onward } else { pending.append(&mut onward) }
                }
            }
            next = pending.pop();
        }
    }
    found
}
