//! What can be proved about lowered schemas, for choosing types and for printing them.
//!
//! Most questions are about a conjunction: a list of nodes that all apply to one value. Every
//! answer errs on the side that keeps verdicts right, and "not proved" only ever costs speed or
//! precision of a type.

mod alternatives;
mod bounds;
mod emptiness;
mod identity;
mod members;
mod overlap;
mod summary;

use std::collections::HashMap;
use std::ops::Deref;

use toolcast_runtime::__private::{Kinds, Node, NodeId};

pub(crate) use self::alternatives::{Alternative, Split};
pub(crate) use self::bounds::Span;
pub(crate) use self::emptiness::Contradiction;
pub(crate) use self::identity::Identity;
pub(crate) use self::members::{Flat, Position};
pub(crate) use self::overlap::{Tagged, has_opener};
use self::summary::Summary;
use crate::lower::graph::{Graph, Notes, conjuncts};

/// JSON's types, in the order of a union's variants.
pub(crate) const JSON_TYPES: [Kinds; 6] =
    [Kinds::STRING, Kinds::NUMBER, Kinds::BOOLEAN, Kinds::ARRAY, Kinds::OBJECT, Kinds::NULL];

/// A tool's graph with what has been worked out about it. Analysis may add nodes, and changes none.
#[derive(Debug)]
pub(crate) struct Schemas {
    graph: Graph,
    summaries: Vec<Option<Summary>>,
    splits: HashMap<NodeId, Option<Split>>,
    combined: HashMap<(Vec<NodeId>, Vec<NodeId>), NodeId>,
    contradictions: HashMap<(Vec<NodeId>, Kinds), Option<Contradiction>>,
}

impl Deref for Schemas {
    type Target = Graph;

    fn deref(&self) -> &Graph {
        &self.graph
    }
}

impl Schemas {
    pub fn new(graph: Graph) -> Self {
        let mut schemas = Self {
            summaries: vec![None; graph.len()],
            graph,
            splits: HashMap::new(),
            combined: HashMap::new(),
            contradictions: HashMap::new(),
        };
        (0..schemas.len() as NodeId).for_each(|id| schemas.summarise(id));
        schemas
    }

    fn add(&mut self, node: Node, like: NodeId) -> NodeId {
        let id = self.graph.add(node, Notes::at(self.notes(like).place.clone()));
        self.summaries.push(None);
        self.summarise(id);
        id
    }

    /// One node for all of `nodes`, which is not empty.
    pub fn all_of(&mut self, nodes: &[NodeId]) -> NodeId {
        self.combine(nodes, &[])
    }

    /// One node for any of `nodes`, which is not empty.
    pub fn any_of(&mut self, nodes: &[NodeId]) -> NodeId {
        let mut distinct: Vec<NodeId> = Vec::new();
        for &id in nodes {
            if distinct.iter().all(|&kept| self[kept] != self[id]) {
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
        let like = all_of.iter().chain(any_of).copied().next().unwrap_or_default();
        let id = self
            .add(Node { all_of: key.0.clone(), any_of: key.1.clone(), ..Node::default() }, like);
        self.combined.insert(key, id);
        id
    }

    /// The conjunction with everything that it brings in through `$ref` and `allOf`.
    pub fn atoms(&self, nodes: &[NodeId]) -> Vec<NodeId> {
        self.reach(nodes, conjuncts)
    }

    /// The same conjunction without wrappers that add nothing, so that two references to one
    /// definition are seen to be the same.
    pub fn unwrapped(&self, nodes: &[NodeId]) -> Vec<NodeId> {
        let mut kept = Vec::new();
        let mut seen = std::collections::HashSet::new();
        let mut pending: Vec<NodeId> = nodes.iter().rev().copied().collect();
        while let Some(id) = pending.pop() {
            if !seen.insert(id) {
                continue;
            }
            let node = &self[id];
            let is_wrapper = node.properties.is_empty()
                && self.kinds(&node.all_of).without(node.kinds) == Kinds::NONE
                && *node
                    == Node { kinds: node.kinds, all_of: node.all_of.clone(), ..Node::default() };
            if is_wrapper && (node.all_of.len() < 2 || self.notes(id).name.is_none()) {
                pending.extend(node.all_of.iter().rev());
            } else {
                kept.push(id);
            }
        }
        kept
    }
}
