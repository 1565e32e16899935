//! Schemas as generated code holds them: a graph's text, which is read on first use.

use std::ops::Deref;
use std::sync::OnceLock;

use super::{Graph, Node, NodeId, Regex, stored};

const DAMAGED: &str = "the rules in the generated code are damaged; generate it again";

/// The part of a toolset's graph that one module needs, and the names that its code asks for nodes by.
#[derive(Debug)]
pub struct Rules {
    names_text: Option<&'static str>,
    names: OnceLock<Vec<(String, Vec<NodeId>)>>,
    source: Source,
    patterns: &'static [Regex],
    graph: OnceLock<Graph>,
}

#[derive(Debug)]
enum Source {
    Text(&'static str),
    Borrowed(&'static Rules),
}

impl Rules {
    /// The name of the root of a tool's arguments.
    pub const ARGUMENTS: &str = "arguments";
    /// The name of the root of its output.
    pub const OUTPUT: &str = "output";

    /// One schema, which every name means: the first of `nodes`, as [`Rules::write`] gave them.
    pub const fn new(nodes: &'static str) -> Self {
        Self::of(None, Source::Text(nodes))
    }

    /// `names` is a JSON object with a list of nodes for each name, sorted by name.
    pub const fn named(names: &'static str, nodes: &'static str) -> Self {
        Self::of(Some(names), Source::Text(nodes))
    }

    /// Like [`Rules::named`], for nodes that another module holds.
    pub const fn within(shared: &'static Self, names: &'static str) -> Self {
        Self::of(Some(names), Source::Borrowed(shared))
    }

    /// Gives the nodes their patterns, which are sorted by source.
    pub const fn with_patterns(mut self, patterns: &'static [Regex]) -> Self {
        self.patterns = patterns;
        self
    }

    const fn of(names_text: Option<&'static str>, source: Source) -> Self {
        Self { names_text, names: OnceLock::new(), source, patterns: &[], graph: OnceLock::new() }
    }

    /// A compact JSON array with one object a node.
    pub fn write(graph: &Graph) -> String {
        stored::write(graph)
    }

    /// The nodes that the generator gave this name.
    ///
    /// # Panics
    /// It gave none, so the text is not what it wrote.
    pub fn nodes(&self, name: &str) -> &[NodeId] {
        let Some(text) = self.names_text else { return &[0] };
        let names = self.names.get_or_init(|| stored::read_names(text).expect(DAMAGED));
        &names[names.binary_search_by_key(&name, |(name, _)| name).expect(DAMAGED)].1
    }

    /// A graph of its own for the first node under `name`, in the order of [`Graph::extract`].
    pub(super) fn part(&self, name: &str) -> Graph {
        let root = self.nodes(name)[0];
        let Source::Text(text) = self.source else { return self.extract(&[root]).0 };
        // The text is often just that graph, and is then read without a copy.
        let graph = stored::read(text, self.patterns).expect(DAMAGED);
        let is_whole = graph.reach(&[root], Node::subschemas).into_iter().eq(graph.ids());
        if is_whole { graph } else { graph.extract(&[root]).0 }
    }
}

impl Deref for Rules {
    type Target = Graph;

    /// # Panics
    /// The text is not what this version's generator wrote.
    fn deref(&self) -> &Graph {
        match self.source {
            Source::Text(text) => {
                self.graph.get_or_init(|| stored::read(text, self.patterns).expect(DAMAGED))
            }
            Source::Borrowed(shared) => shared,
        }
    }
}
