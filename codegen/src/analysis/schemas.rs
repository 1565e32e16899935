//! A toolset's graph, with what has been worked out about it.

use std::collections::HashMap;
use std::ops::Deref;

use toolcast_compile::lower::MAX_NODES;
use toolcast_compile::{Contradiction, Emptiness};
use toolcast_core::check::{Checker, Schema};
use toolcast_core::json::{Json, Kinds, Limits};
use toolcast_core::schema::{Graph, Node, NodeId, NodeSet, Notes, Problem, Steps};

#[derive(Debug, Clone, Default)]
pub(crate) struct Alternative {
    pub nodes: Vec<NodeId>,
    /// The branches that were chosen, outermost first.
    pub branches: Vec<NodeId>,
}

impl Alternative {
    /// The innermost branch as it was written, which may be a reference.
    pub fn source(&self) -> &[NodeId] {
        &self.branches[self.branches.len().saturating_sub(1)..]
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Split {
    pub alternatives: Vec<Alternative>,
    /// A `oneOf` was split, so matching two alternatives may be a fault.
    pub exclusive: bool,
    /// An `anyOf` was split, so a valid object may take its keys from two alternatives.
    pub inclusive: bool,
}

/// Analysis may add nodes, and changes none.
#[derive(Debug)]
pub(crate) struct Schemas {
    graph: Graph,
    /// How many nodes there were when the current tool was begun.
    before: usize,
    pub(super) splits: HashMap<NodeId, Option<Split>>,
    combined: HashMap<(Vec<NodeId>, Vec<NodeId>), NodeId>,
    emptiness: Emptiness,
}

impl Deref for Schemas {
    type Target = Graph;

    fn deref(&self) -> &Graph {
        &self.graph
    }
}

impl Schemas {
    pub fn new(graph: Graph) -> Self {
        let (splits, combined, emptiness) = Default::default();
        Self { before: graph.ids().len(), graph, splits, combined, emptiness }
    }

    /// Forgets what depends on where a search began, so that no tool changes another's types.
    pub fn begin_tool(&mut self) {
        self.before = self.ids().len();
        self.emptiness = Emptiness::default();
    }

    #[cfg(feature = "cli")]
    pub fn into_graph(self) -> Graph {
        self.graph
    }

    /// The error for a strict root that no call passes, where that can be seen.
    pub fn no_call_passes(&mut self, root: NodeId) -> Option<Problem> {
        self.emptiness.of_arguments(&self.graph, root)
    }

    /// Why no value at all passes, where that can be seen.
    pub fn contradiction(&mut self, nodes: &[NodeId]) -> Option<Contradiction> {
        self.emptiness.of(&self.graph, nodes)
    }

    /// Why no value of one JSON type passes, though `type` allows it.
    pub fn contradiction_for(&mut self, nodes: &[NodeId], kind: Kinds) -> Option<Contradiction> {
        self.emptiness.of_kind(&self.graph, nodes, kind)
    }

    /// Whether analysis has added too many nodes for the current tool.
    pub fn is_too_large(&self) -> bool {
        self.ids().len() - self.before > MAX_NODES
    }

    pub(super) fn add(&mut self, node: Node, like: NodeId) -> NodeId {
        self.graph.add(node, Notes::at(&self.notes(like).location))
    }

    /// `nodes`, and all that may apply to the same value through them.
    pub fn applying(&self, nodes: &[NodeId]) -> impl Iterator<Item = &Node> + use<'_> {
        self.reach(nodes, Node::appliers).into_iter().map(|id| &self[id])
    }

    /// Checks a value at build time, as a call would be checked.
    pub fn accepts(&self, nodes: &[NodeId], value: &Json) -> bool {
        let text = value.to_string();
        Checker::new(&text, Limits::DEFAULT).accepts(self, nodes, 0, &mut Steps::new()) == Ok(true)
    }

    /// Why `value` does not pass, as a call would be told.
    pub fn first_fault(&self, nodes: &[NodeId], value: &Json) -> Option<String> {
        let error = Schema { tool: None, rules: self, nodes }.explain(
            &value.to_string(),
            Limits::DEFAULT,
            None,
        );
        let fault = error.faults().first()?;
        let place =
            Some(fault.pointer()).filter(|it| !it.is_empty()).map(|it| format!("at {it:?}, "));
        Some(format!("{}expected {}", place.unwrap_or_default(), fault.expected()?))
    }

    /// One node for all of `nodes`, which is not empty.
    pub fn all_of(&mut self, nodes: &[NodeId]) -> NodeId {
        self.combine(nodes, &[])
    }

    /// One node for any of `nodes`, which is not empty.
    pub fn any_of(&mut self, nodes: &[NodeId]) -> NodeId {
        let mut seen = NodeSet::default();
        let mut distinct: Vec<NodeId> = Vec::new();
        for &id in nodes.iter().filter(|&&id| seen.insert(id)) {
            // Equal nodes come in short runs, and comparing all pairs would be quadratic.
            if distinct.iter().take(64).all(|&kept| self[kept] != self[id]) {
                distinct.push(id);
            }
        }
        self.combine(&[], &distinct)
    }

    fn combine(&mut self, all_of: &[NodeId], any_of: &[NodeId]) -> NodeId {
        if let ([only], []) | ([], [only]) = (all_of, any_of) {
            return *only;
        }
        let key = (all_of.to_vec(), any_of.to_vec());
        if let Some(&known) = self.combined.get(&key) {
            return known;
        }
        let like = all_of.first().or(any_of.first()).copied().unwrap_or_default();
        let id = self
            .add(Node { all_of: key.0.clone(), any_of: key.1.clone(), ..Node::default() }, like);
        self.combined.insert(key, id);
        id
    }
}
