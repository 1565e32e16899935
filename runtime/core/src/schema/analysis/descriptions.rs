//! A pattern says little to a model, so its fault quotes a description. Generated code carries
//! these descriptions and no others.

use std::collections::HashMap;

use crate::json::quote::clip;
use crate::schema::{Graph, Node, NodeId};
use crate::slim::Collect;

/// The bytes of a description that are kept.
const KEPT: usize = 300;

impl Graph {
    /// The start of each description, at or beneath `roots`, of a value that may have a pattern or
    /// of a list of such values.
    pub(crate) fn pattern_descriptions(&self, roots: &[NodeId]) -> HashMap<NodeId, String> {
        let edges =
            |node: &Node| [&node.appliers(), &node.prefix_items, node.items.as_slice()].concat();
        let nodes = self.reach(roots, edges);
        let patterned = self.leading_to(&nodes, edges, &|id| self[id].pattern.is_some());
        let patterned = nodes.into_iter().filter(|id| patterned.contains(id)).collect_vec();
        // A description may stand in an `allOf`, beside the part that has the pattern.
        let beside = patterned.iter().flat_map(|&id| &self[id].all_of);
        let describe = |&id: &NodeId| {
            let words = self.notes(id).text("description")?.split_whitespace();
            let mut text = words.take(KEPT).collect_vec().join(" ");
            clip(&mut text, KEPT);
            Some((id, text))
        };
        patterned.iter().chain(beside).filter_map(describe).collect_map()
    }
}
