//! Schemas as generated code holds them: a graph's text, which is read on first use.

use std::ops::Deref;
use std::sync::OnceLock;

use super::{Graph, Node, NodeId, Regex, stored};

const DAMAGED: &str = "the rules in the generated code are damaged; generate it again";

/// The part of a toolset's graph that some modules need. Their code asks for nodes by id.
#[derive(Debug)]
pub struct Rules {
    text: &'static str,
    patterns: &'static [Regex],
    graph: OnceLock<Graph>,
}

impl Rules {
    /// `text` is what [`Rules::write`] gave.
    pub const fn new(text: &'static str) -> Self {
        Self { text, patterns: &[], graph: OnceLock::new() }
    }

    /// Gives the nodes their patterns, which are sorted by source.
    pub const fn with_patterns(mut self, patterns: &'static [Regex]) -> Self {
        self.patterns = patterns;
        self
    }

    /// A compact JSON array with one object a node.
    pub fn write(graph: &Graph) -> String {
        stored::write(graph)
    }

    /// A graph of its own for `root`, in the order of [`Graph::extract`].
    pub(super) fn part(&self, root: NodeId) -> Graph {
        if root != 0 || self.graph.get().is_some() {
            return self.extract(&[root]).0;
        }
        // The text is often just that graph, and is then read without a copy.
        let graph = stored::read(self.text, self.patterns).expect(DAMAGED);
        if graph.reach(&[root], Node::subschemas).into_iter().eq(graph.ids()) {
            return graph;
        }
        self.graph.get_or_init(|| graph).extract(&[root]).0
    }
}

impl Deref for Rules {
    type Target = Graph;

    /// # Panics
    /// The text is not what this version's generator wrote.
    fn deref(&self) -> &Graph {
        self.graph.get_or_init(|| stored::read(self.text, self.patterns).expect(DAMAGED))
    }
}
