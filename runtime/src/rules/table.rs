//! The table as generated code holds it: text that is read on first use.

use std::sync::OnceLock;

use super::Node;

/// The nodes of one tool.
#[derive(Debug)]
pub struct Rules {
    text: &'static str,
    nodes: OnceLock<Vec<Node>>,
}

impl Rules {
    /// `text` is what [`Rules::write`] gave.
    pub const fn new(text: &'static str) -> Self {
        Self { text, nodes: OnceLock::new() }
    }

    pub fn from_nodes(nodes: Vec<Node>) -> Self {
        Self { text: "", nodes: nodes.into() }
    }

    /// A compact JSON array with one object a node.
    pub fn write(_nodes: &[Node]) -> String {
        unimplemented!()
    }

    pub fn nodes(&self) -> &[Node] {
        self.nodes.get_or_init(|| unimplemented!("{}", self.text))
    }
}
