//! Which references a schema has, and which of them lead back to themselves.

use crate::schema::{Graph, NodeId, NodeSet, reach};
use crate::slim::Collect;

pub(crate) struct References {
    /// The nodes that some reference leads to.
    targets: NodeSet,
    /// The nodes that lie on a cycle.
    pub recursive: NodeSet,
}

impl References {
    #[inline]
    pub fn of(graph: &Graph) -> Self {
        let referred = |id: NodeId| graph[id].all_of.iter().take(graph.notes(id).references);
        let targets = NodeSet::of(&graph.ids().flat_map(referred).copied().collect_vec());
        let recursive = if targets.is_empty() { NodeSet::default() } else { cycles(graph) };
        Self { targets, recursive }
    }

    /// The targets that apply whenever `nodes` do.
    #[inline]
    pub fn followed(&self, graph: &Graph, nodes: &[NodeId]) -> Vec<NodeId> {
        let all = if self.targets.is_empty() { Vec::new() } else { graph.conjuncts(nodes) };
        all.into_iter().filter(|id| self.targets.contains(id)).collect_vec()
    }
}

/// By Kosaraju's two passes.
#[inline]
fn cycles(graph: &Graph) -> NodeSet {
    let count = graph.ids().len();
    let (mut users, mut seen) = (vec![Vec::new(); count], vec![false; count]);
    let (mut finished, mut pending) = (Vec::new(), graph.ids().map(|id| (id, false)).collect_vec());
    while let Some((id, is_done)) = pending.pop() {
        if is_done {
            finished.push(id);
        } else if !std::mem::replace(&mut seen[id as usize], true) {
            pending.push((id, true));
            for inner in graph[id].subschemas() {
                users[inner as usize].push(id);
                pending.push((inner, false));
            }
        }
    }
    let (mut is_left, mut found) = (vec![true; count], NodeSet::default());
    for first in finished.into_iter().rev() {
        // `first` leads to each of its users that is left, so they lie on a cycle with it.
        let left = |id: NodeId| {
            users[id as usize].iter().copied().filter(|&it| is_left[it as usize]).collect_vec()
        };
        let cycle = reach(&left(first), &left);
        cycle.iter().chain([&first]).for_each(|&id| is_left[id as usize] = false);
        found.add_all(&cycle);
    }
    found
}
