//! An old and a new schema in one graph, in which the nodes that mean the same are known.

use std::collections::HashMap;

use toolcast_codegen::ranges::Ranges;
use toolcast_compile::classes;
use toolcast_core::schema::{Budget, Graph, Node, NodeId, Notes};

/// The links that may be followed to find equivalent nodes.
const EQUIVALENCE_STEPS: usize = 2_000_000;

pub struct Pair {
    pub graph: Graph,
    pub old: NodeId,
    pub new: NodeId,
    /// For each node, the first that is written the same way, references and order aside.
    pub canonical: Vec<NodeId>,
    /// For each root that has been [shaped](Self::shape), and has some.
    pub ranges: HashMap<NodeId, Ranges>,
}

impl Pair {
    pub fn new(old: (&Graph, NodeId), new: (&Graph, NodeId)) -> Self {
        // An extract starts with its root.
        let (mut graph, later) = (old.0.extract(&[old.1]).0, new.0.extract(&[new.1]).0);
        let start = graph.ids().end;
        let is_unchanged =
            graph.ids() == later.ids() && graph.ids().all(|id| graph[id] == later[id]);
        for id in later.ids() {
            let mut node = later[id].clone();
            node.links_mut().for_each(|link| *link += start);
            graph.add(node, later.notes(id).clone());
        }
        let canonical = if is_unchanged {
            (0..start).chain(0..start).collect()
        } else {
            canonical_nodes(&graph)
        };
        let mut pair = Self { graph, old: 0, new: start, canonical, ranges: HashMap::new() };
        if !pair.are_equivalent(0, start) {
            pair.shape(0);
            pair.shape(start);
        }
        pair
    }

    /// Works out the types that would be generated for `root`.
    pub fn shape(&mut self, root: NodeId) {
        self.ranges.extend(Ranges::of(&mut self.graph, root).map(|ranges| (root, ranges)));
        self.canonical.extend(self.graph.ids().skip(self.canonical.len()));
    }

    pub fn are_equivalent(&self, one: NodeId, other: NodeId) -> bool {
        self.canonical[one as usize] == self.canonical[other as usize]
    }

    /// Adds a node that is equivalent to no other.
    pub fn add(&mut self, node: Node) {
        self.canonical.push(self.graph.add(node, Notes::default()));
    }
}

/// The node that `id` only refers to, or else itself.
pub fn target(graph: &Graph, id: NodeId) -> NodeId {
    graph.only_part(id).unwrap_or(id)
}

fn canonical_nodes(graph: &Graph) -> Vec<NodeId> {
    let targets = Vec::from_iter(graph.ids().map(|id| target(graph, id) as usize));
    let keywords_and_links = |id: NodeId| {
        let mut node = graph[id].clone();
        node.properties.sort();
        node.required.sort();
        node.values.iter_mut().for_each(|values| values.sort_by_cached_key(ToString::to_string));
        let links = Vec::from_iter(node.links_mut().map(|link| targets[*link as usize]));
        (node.without_links(), links)
    };
    let (keywords, links): (_, Vec<_>) = graph.ids().map(keywords_and_links).unzip();
    let classes = classes(keywords, &links, Budget::new(EQUIVALENCE_STEPS));
    targets.iter().map(|&id| classes[id] as NodeId).collect()
}
