//! The table as generated code holds it: text that is read on first use.

use std::sync::OnceLock;

use super::digest::{Digest, Names};
use super::{Node, NodeId, stored};

/// Lists up to this long are scanned, and longer ones are hashed.
const SCANNED: usize = 24;

/// The nodes of one tool.
#[derive(Debug)]
pub struct Rules {
    text: &'static str,
    nodes: OnceLock<Vec<Node>>,
    digests: OnceLock<Vec<Digest>>,
}

impl Rules {
    /// `text` is what [`Rules::write`] gave.
    pub const fn new(text: &'static str) -> Self {
        Self { text, nodes: OnceLock::new(), digests: OnceLock::new() }
    }

    /// A table that is already in memory.
    pub fn from_nodes(nodes: Vec<Node>) -> Self {
        Self { text: "", nodes: nodes.into(), digests: OnceLock::new() }
    }

    /// A compact JSON array with one object a node.
    pub fn write(nodes: &[Node]) -> String {
        stored::write(nodes)
    }

    /// An unreadable table has no nodes, and the checker refuses whatever names one.
    pub fn nodes(&self) -> &[Node] {
        self.nodes.get_or_init(|| stored::read(self.text).unwrap_or_default())
    }

    /// The node that `properties` of node `id` gives to `key`.
    pub(crate) fn property(&self, id: NodeId, key: &str) -> Option<NodeId> {
        let properties = &self.nodes().get(id as usize)?.properties;
        if properties.len() > SCANNED {
            return self.names(id).properties.get(key).copied();
        }
        properties.iter().find(|(name, _)| name == key).map(|&(_, child)| child)
    }

    /// Whether the `enum` of node `id` has the string `text`.
    pub(crate) fn lists(&self, id: NodeId, text: &str) -> bool {
        match self.nodes().get(id as usize).and_then(|node| node.values.as_ref()) {
            Some(values) if values.len() > SCANNED => self.names(id).strings.contains(text),
            Some(values) => values.iter().any(|value| value.as_str() == Some(text)),
            None => false,
        }
    }

    /// One for each node.
    pub(crate) fn digests(&self) -> &[Digest] {
        self.digests.get_or_init(|| self.nodes().iter().map(Digest::of).collect())
    }

    fn names(&self, id: NodeId) -> &Names {
        self.digests()[id as usize]
            .names
            .get_or_init(|| Box::new(Names::of(&self.nodes()[id as usize])))
    }
}
