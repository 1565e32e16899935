//! The rules of each module: the nodes that its code asks for, and the names that it asks by.
//!
//! A tool that shares no type has its nodes to itself. The others' lie in one table, with those of
//! the shared types.

use std::collections::HashMap;
use std::sync::Arc;

use proc_macro2::Ident;
use toolcast_core::json::write::list;
use toolcast_core::schema::{Graph, NodeId, Pattern, Rules};
use toolcast_core::slim::{self, Collect, PushAll};

use crate::compile::CompiledTool;
use crate::name::TypeNames;
use crate::shape::types::TypeId;
use crate::share::Shared;

/// What the runtime's `Rules` is made from.
#[derive(Debug, Clone)]
pub struct Table {
    /// The nodes of each name, as JSON.
    pub names: String,
    /// The nodes, as JSON.
    pub nodes: Arc<str>,
    /// The nodes' patterns, sorted by source.
    pub patterns: Arc<[Pattern]>,
}

type Entries = Vec<(String, Vec<NodeId>)>;

/// What the decoder of `union` calls the nodes of one variant.
pub(crate) fn variant_rule(union: &Ident, variant: &Ident) -> String {
    format!("{union}::{variant}")
}

/// The table of each tool, and last that of the shared types.
pub(crate) fn tables(tools: &[CompiledTool], shared: &Shared, graph: &Graph) -> Vec<Table> {
    let (mut of_tools, mut of_shared) = (Vec::new(), Entries::new());
    for uses in &shared.types {
        let (at, id) = uses[0];
        of_shared.append(&mut entries(&tools[at], &shared.names[at], id));
    }
    let mut common = of_shared.clone();
    for (tool, shared_names) in tools.iter().zip(&shared.names) {
        // Faults are found from the roots as they were lowered, as a `Validator` finds them.
        let mut own = vec![(Rules::ARGUMENTS.to_owned(), vec![tool.roots.input])];
        own.push_all(tool.roots.output.map(|id| (Rules::OUTPUT.to_owned(), vec![id])));
        for &id in tool.shapes.order.iter().filter(|id| !shared_names.contains_key(id)) {
            own.append(&mut entries(tool, &tool.type_names, id));
        }
        if !shared_names.is_empty() {
            common.extend_from_slice(&own);
        }
        of_tools.push((own, !shared_names.is_empty()));
    }
    let common = Nodes::new(graph, &common);
    of_tools.push((of_shared, true));
    let table = |(entries, shares): &(Entries, bool)| {
        if *shares { common.table(entries) } else { Nodes::new(graph, entries).table(entries) }
    };
    of_tools.iter().map(table).collect_vec()
}

fn entries(tool: &CompiledTool, names: &TypeNames, id: TypeId) -> Entries {
    let (named, name) = (&tool.shapes.types[id], &names[&id]);
    let mut entries = vec![(name.ident.to_string(), named.nodes.clone())];
    for one in named.tries().iter().filter(|one| one.asks_checker) {
        entries.push((variant_rule(&name.ident, &name.members[one.variant]), one.nodes.clone()));
    }
    entries
}

/// A part of the graph as text.
struct Nodes {
    text: Arc<str>,
    patterns: Arc<[Pattern]>,
    /// Where each node stands in it.
    moved: HashMap<NodeId, NodeId>,
}

impl Nodes {
    fn new(graph: &Graph, entries: &Entries) -> Self {
        let (mut roots, mut patterns) = (Vec::new(), Vec::new());
        entries.iter().for_each(|(_, nodes)| roots.extend_from_slice(nodes));
        let (part, moved) = graph.extract(&roots);
        for id in part.ids() {
            patterns.push_all(part[id].pattern_properties.iter().map(|(it, _)| it.clone()));
            patterns.push_all(part[id].pattern.clone());
        }
        slim::sort_by(&mut patterns, |a, b| a.source().cmp(b.source()));
        patterns.dedup();
        Self { text: Rules::write(&part).into(), patterns: patterns.into(), moved }
    }

    fn table(&self, entries: &Entries) -> Table {
        let entry = |(name, nodes): &(String, Vec<NodeId>)| {
            format!("\"{name}\":{}", list(nodes.iter().map(|id| self.moved[id].to_string())))
        };
        // A quote sorts before all that a name may hold, so these are in the order of their names.
        let mut entries = entries.iter().map(entry).collect_vec();
        slim::sort(&mut entries);
        entries.dedup();
        let names = format!("{{{}}}", entries.join(","));
        Table { names, nodes: self.text.clone(), patterns: self.patterns.clone() }
    }
}
