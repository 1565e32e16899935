//! The rules of each module: the nodes that its code asks for.
//!
//! A tool that shares no type has its nodes to itself. The others' lie in one table, with those of
//! the shared types.

use std::sync::Arc;

use toolcast_core::schema::{Graph, IdMap, NodeId, Pattern, Rules};
use toolcast_core::slim::{self, Collect, PushAll};

use crate::compile::CompiledTool;
use crate::shape::types::TypeId;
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
}

/// The table of each tool, and last that of the shared types.
pub(crate) fn tables(tools: &[CompiledTool], shared: &Shared, graph: &Graph) -> Vec<Table> {
    let (mut of_tools, mut common) = (Vec::new(), Vec::new());
    for uses in &shared.types {
        let (at, id) = uses[0];
        add_nodes(&mut common, &tools[at], id);
    }
    for (tool, shared_names) in tools.iter().zip(&shared.names) {
        // Faults are found from the roots as they were lowered, as a `Validator` finds them.
        let mut own = vec![tool.roots.input];
        own.extend(tool.roots.output);
        for &id in tool.shapes.order.iter().filter(|id| !shared_names.contains_key(id)) {
            add_nodes(&mut own, tool, id);
        }
        if shared_names.is_empty() {
            of_tools.push(Some(Table::new(graph, &own)));
        } else {
            common.append(&mut own);
            of_tools.push(None);
        }
    }
    let common = Table::new(graph, &common);
    of_tools.push(None);
    of_tools.into_iter().map(|own| own.unwrap_or_else(|| common.clone())).collect_vec()
}

/// Adds the nodes that the code of type `id` asks for.
fn add_nodes(roots: &mut Vec<NodeId>, tool: &CompiledTool, id: TypeId) {
    let named = &tool.shapes.types[id];
    roots.extend_from_slice(&named.nodes);
    for one in named.tries().iter().filter(|one| one.asks_checker) {
        roots.extend_from_slice(&one.nodes);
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
        Self { nodes: Rules::write(&part).into(), patterns: patterns.into(), ids: Arc::new(ids) }
    }
}
