//! The rules of each module: the nodes that its code asks for.
//!
//! A tool that shares no type has its nodes to itself. The others' lie in one table, with those of
//! the shared types. Where decoders ask the checker about a small part of a table, that part is
//! written again by itself, so that a valid call does not read the rest.

use std::sync::Arc;

use toolcast_core::schema::{Graph, IdMap, NodeId, Pattern, Rules};
use toolcast_core::slim::{self, Collect, PushAll};

use crate::compile::CompiledTool;
use crate::shape::types::Named;
use crate::share::Shared;

/// What the runtime's `Rules` is made from.
#[derive(Debug, Clone)]
pub struct Table {
    /// The nodes, as JSON.
    pub nodes: Arc<str>,
    /// The nodes' patterns, sorted by source.
    pub patterns: Arc<[Pattern]>,
    /// The id here of each node of the toolset's graph.
    pub ids: Arc<IdMap<NodeId, NodeId>>,
    /// The part that decoders ask about, if it stands alone.
    pub(crate) asked: Option<Arc<Self>>,
}

/// The nodes that some modules' code names.
#[derive(Default)]
struct Roots {
    all: Vec<NodeId>,
    /// Those that a decoder hands to the checker.
    asked: Vec<NodeId>,
}

/// The table of each tool, and last that of the shared types.
pub(crate) fn tables(tools: &[CompiledTool], shared: &Shared, graph: &Graph) -> Vec<Table> {
    let (mut of_tools, mut common) = (Vec::new(), Roots::default());
    for uses in &shared.types {
        let (at, id) = uses[0];
        common.add(&tools[at].shapes.types[id]);
    }
    for (tool, shared_names) in tools.iter().zip(&shared.names) {
        let mut own = Roots::default();
        let roots = if shared_names.is_empty() { &mut own } else { &mut common };
        // Faults are found from the roots as they were lowered, as a `Validator` finds them.
        roots.all.push(tool.roots.input);
        roots.all.extend(tool.roots.output);
        for &id in tool.shapes.order.iter().filter(|id| !shared_names.contains_key(id)) {
            roots.add(&tool.shapes.types[id]);
        }
        of_tools.push(shared_names.is_empty().then(|| own.table(graph)));
    }
    let common = common.table(graph);
    of_tools.push(None);
    of_tools.into_iter().map(|own| own.unwrap_or_else(|| common.clone())).collect_vec()
}

impl Roots {
    fn add(&mut self, named: &Named) {
        let mut asked = named.asked_nodes();
        self.all.extend_from_slice(&named.nodes);
        self.all.extend_from_slice(&asked);
        self.asked.append(&mut asked);
    }

    /// The asked nodes stay together, since a reader keeps its checker only while the table is the same.
    fn table(&self, graph: &Graph) -> Table {
        let (mut table, asked) = (Table::new(graph, &self.all), Table::new(graph, &self.asked));
        // A larger part would cost more in bytes than it saves in time.
        if !self.asked.is_empty() && asked.nodes.len() * 2 <= table.nodes.len() {
            table.asked = Some(Arc::new(asked));
        }
        table
    }
}

impl Table {
    fn new(graph: &Graph, roots: &[NodeId]) -> Self {
        let ((part, ids), mut patterns) = (graph.extract(roots), Vec::new());
        for id in part.ids() {
            patterns.push_all(part[id].pattern_properties.iter().map(|(it, _)| it.clone()));
            patterns.push_all(part[id].pattern.clone());
        }
        slim::sort_by(&mut patterns, |a, b| a.source().cmp(b.source()));
        patterns.dedup();
        let nodes = Rules::write(&part).into();
        Self { nodes, patterns: patterns.into(), ids: Arc::new(ids), asked: None }
    }
}
