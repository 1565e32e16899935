//! What the validator knows about a container that is open.

use std::collections::HashSet;
use std::hash::BuildHasher;

use super::nodes::Nodes;
use crate::check::{size_bounds, within};
use crate::json::Kinds;
use crate::schema::{Graph, NodeId};

#[derive(Debug)]
pub(super) struct Container {
    pub nodes: Nodes,
    pub is_object: bool,
    /// Its members or items so far, and the most that it may have.
    pub count: usize,
    pub most: usize,
    /// A repair might change something in it, so it cannot be checked as a whole.
    pub may_change: bool,
    /// The plain node whose properties `declared` stands for.
    plain: Option<NodeId>,
    /// A bit for each of the first 64 properties that has come.
    declared: u64,
    /// The hashes of the other keys. A collision can only raise an error that is then dropped.
    others: Option<HashSet<u64>>,
    required: usize,
}

impl Container {
    /// `nodes` are resolved.
    pub fn new(graph: &Graph, nodes: Nodes, kind: Kinds) -> Self {
        Self {
            most: nodes.most(graph, kind),
            plain: if let Nodes::One(id) = nodes { Some(id) } else { None },
            nodes,
            is_object: kind == Kinds::OBJECT,
            count: 0,
            may_change: false,
            declared: 0,
            others: None,
            required: 0,
        }
    }

    /// Where `key` stands among the properties of the plain node.
    #[inline]
    pub fn position(&self, graph: &Graph, key: &str) -> Option<usize> {
        Some(graph.plain_property(self.plain?, key)?.0)
    }

    /// Counts `key`, which has this [`position`](Self::position), and says whether it is new.
    #[inline]
    pub fn add_key(&mut self, graph: &Graph, key: &str, position: Option<usize>) -> bool {
        self.count += 1;
        if let Some((id, position)) = self.plain.zip(position) {
            self.required += usize::from(graph.info(id).properties.list[position].is_required);
        }
        match bit(position) {
            Some(bit) => {
                let is_new = self.declared & bit == 0;
                self.declared |= bit;
                is_new
            }
            None => {
                let others = self.others.get_or_insert_default();
                others.insert(others.hasher().hash_one(key))
            }
        }
    }

    pub fn has(&self, graph: &Graph, key: &str) -> bool {
        match bit(self.position(graph, key)) {
            Some(bit) => self.declared & bit != 0,
            None => self.others.as_ref().is_some_and(|it| it.contains(&it.hasher().hash_one(key))),
        }
    }

    /// Whether the container, which has ended, has all that the plain node `id` asks for.
    pub fn is_complete(&self, graph: &Graph, id: NodeId) -> bool {
        let (node, kind) = (&graph[id], if self.is_object { Kinds::OBJECT } else { Kinds::ARRAY });
        within(self.count, size_bounds(node, kind).0, None)
            && (!self.is_object || self.required == node.required.len())
    }
}

fn bit(position: Option<usize>) -> Option<u64> {
    position.filter(|&position| position < 64).map(|position| 1 << position)
}
