//! What every attempt at an exact schema needs to know of its nodes.

use crate::schema::{Condition, Edge, Graph, IdMap, Node, NodeId, NodeSet, positions};
use crate::slim::PushAll;

pub(super) struct Outline {
    /// The nodes that a value is tested against, which are printed as definitions.
    pub asked: Vec<NodeId>,
    /// The nodes that lead to one that closes, and those that lead to one with any say on closing.
    pub closers: NodeSet,
    pub relevant: NodeSet,
    pub recursive: NodeSet,
    /// Each node's place in the schema. Its id depends on what else its graph holds.
    pub order: IdMap<NodeId, NodeId>,
    /// The count of nodes and required keys.
    pub size: usize,
}

impl Outline {
    pub fn new(graph: &Graph, root: NodeId) -> Self {
        let nodes = graph.reach(&[root], Node::subschemas);
        let is_asked = |it: &Edge<'_>| {
            matches!(it.condition, Condition::AnyOf | Condition::OneOf | Condition::If)
        };
        let mut asked = Vec::new();
        for node in graph.each(&nodes) {
            asked.push_all(node.edges().filter(is_asked).map(|it| it.target));
            asked.extend(node.contains);
        }
        let has_a_say = |id: NodeId| {
            let node = &graph[id];
            node.closes
                || !node.required.is_empty()
                || !node.children().is_empty()
                || node.contains.is_some()
        };
        Self {
            asked,
            closers: graph.leading_to(&nodes, Node::describers, &|id| graph[id].closes),
            relevant: graph.leading_to(&nodes, Node::evaluators, &has_a_say),
            recursive: graph.leading_to_cycles(&nodes, Node::describers),
            order: positions(&nodes),
            size: graph.each(&nodes).map(|node| 1 + node.required.len()).sum(),
        }
    }
}
