//! The table as generated code holds it: text that is read on first use.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use super::{Node, NodeId, stored};

/// Lists up to this long are scanned, and longer ones are hashed.
const SCANNED: usize = 24;

/// The nodes of one tool.
#[derive(Debug)]
pub struct Rules {
    text: &'static str,
    nodes: OnceLock<Vec<Node>>,
    indexes: OnceLock<Vec<OnceLock<Box<Index>>>>,
}

/// The names in a node that has many.
#[derive(Debug)]
struct Index {
    properties: HashMap<String, NodeId>,
    strings: HashSet<String>,
}

impl Rules {
    /// `text` is what [`Rules::write`] gave.
    pub const fn new(text: &'static str) -> Self {
        Self { text, nodes: OnceLock::new(), indexes: OnceLock::new() }
    }

    /// A table that is already in memory.
    pub fn from_nodes(nodes: Vec<Node>) -> Self {
        Self { text: "", nodes: nodes.into(), indexes: OnceLock::new() }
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
            return self.index(id).properties.get(key).copied();
        }
        properties.iter().find(|(name, _)| name == key).map(|&(_, child)| child)
    }

    /// Whether the `enum` of node `id` has the string `text`.
    pub(crate) fn lists(&self, id: NodeId, text: &str) -> bool {
        match self.nodes().get(id as usize).and_then(|node| node.values.as_ref()) {
            Some(values) if values.len() > SCANNED => self.index(id).strings.contains(text),
            Some(values) => values.iter().any(|value| value.as_str() == Some(text)),
            None => false,
        }
    }

    fn index(&self, id: NodeId) -> &Index {
        let nodes = self.nodes();
        let indexes = self.indexes.get_or_init(|| nodes.iter().map(|_| OnceLock::new()).collect());
        indexes[id as usize].get_or_init(|| {
            let node = &nodes[id as usize];
            let strings = node.values.iter().flatten().filter_map(|value| value.as_str());
            Box::new(Index {
                properties: node.properties.iter().cloned().collect(),
                strings: strings.map(str::to_owned).collect(),
            })
        })
    }
}
