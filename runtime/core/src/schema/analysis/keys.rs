//! Finds which of many nodes constrain a member, without asking each.

use std::collections::HashMap;

use crate::schema::{Graph, NodeId};
use crate::slim;

/// Up to this many nodes are simply all asked.
const FEW: usize = 8;

/// Some nodes, by the keys that they declare.
#[derive(Debug, Clone, Default)]
pub struct KeyIndex {
    nodes: Vec<NodeId>,
    /// Positions in `nodes`, so that two lists can be merged in order.
    declaring: HashMap<String, Vec<NodeId>>,
    /// Those that are asked about every key.
    open: Vec<NodeId>,
}

impl KeyIndex {
    pub fn of(graph: &Graph, nodes: &[NodeId]) -> Self {
        let mut index = Self { nodes: nodes.to_vec(), ..Self::default() };
        for (position, &id) in (0..).zip(nodes) {
            if nodes.len() <= FEW || graph[id].opens() {
                index.open.push(position);
                continue;
            }
            for key in graph.declared(&[id]) {
                index.declaring.entry(key.to_owned()).or_default().push(position);
            }
        }
        index
    }

    /// In their order, the nodes that may constrain `key`, or with `None` on an undeclared key.
    pub fn nodes_for(&self, key: Option<&str>) -> Vec<NodeId> {
        let mut found = self.open.clone();
        found.extend_from_slice(
            key.and_then(|key| self.declaring.get(key)).map_or(&[], Vec::as_slice),
        );
        slim::sort(&mut found);
        found.dedup();
        for place in &mut found {
            *place = self.nodes[*place as usize];
        }
        found
    }
}
