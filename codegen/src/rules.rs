//! The rules of each module: the nodes that its code asks for, and the names that it asks by.
//!
//! A tool that shares no type has its nodes to itself. The others' lie in one table, with those of
//! the shared types.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use proc_macro2::Ident;
use toolcast_core::json::write::list;
use toolcast_core::schema::{Graph, NodeId, Pattern, Rules};
use toolcast_core::slim::Collect;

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
    let of_tool = |(at, tool): (usize, &CompiledTool)| -> Entries {
        // Faults are found from the roots as they were lowered, as a `Validator` finds them.
        let roots =
            [(Rules::ARGUMENTS, Some(tool.roots.input)), (Rules::OUTPUT, tool.roots.output)];
        let roots = roots.into_iter().filter_map(|(name, id)| Some((name.to_owned(), vec![id?])));
        let own = tool.shapes.order.iter().filter(|id| !shared.names[at].contains_key(id));
        roots.chain(own.flat_map(|&id| entries(tool, &tool.type_names, id))).collect_vec()
    };
    let of_tools: Vec<Entries> = tools.iter().enumerate().map(of_tool).collect_vec();
    let firsts = shared.types.iter().map(|uses| uses[0]);
    let of_shared: Entries =
        firsts.flat_map(|(at, id)| entries(&tools[at], &shared.names[at], id)).collect_vec();
    let shares = |at: &usize| !shared.names[*at].is_empty();
    let sharers = (0..tools.len()).filter(shares).flat_map(|at| &of_tools[at]);
    let common = Nodes::new(graph, of_shared.iter().chain(sharers));
    let table = |(at, entries): (usize, &Entries)| {
        if shares(&at) { common.table(entries) } else { Nodes::new(graph, entries).table(entries) }
    };
    of_tools.iter().enumerate().map(table).chain([common.table(&of_shared)]).collect_vec()
}

fn entries(tool: &CompiledTool, names: &TypeNames, id: TypeId) -> Entries {
    let (named, name) = (&tool.shapes.types[id], &names[&id]);
    let asked = named.tries().iter().filter(|one| one.asks_checker);
    let asked =
        asked.map(|one| (variant_rule(&name.ident, &name.members[one.variant]), one.nodes.clone()));
    [(name.ident.to_string(), named.nodes.clone())].into_iter().chain(asked).collect_vec()
}

/// A part of the graph as text.
struct Nodes {
    text: Arc<str>,
    patterns: Arc<[Pattern]>,
    /// Where each node stands in it.
    moved: HashMap<NodeId, NodeId>,
}

impl Nodes {
    fn new<'e>(
        graph: &Graph,
        entries: impl IntoIterator<Item = &'e (String, Vec<NodeId>)>,
    ) -> Self {
        let roots: Vec<NodeId> =
            entries.into_iter().flat_map(|(_, nodes)| nodes).copied().collect_vec();
        let (part, moved) = graph.extract(&roots);
        let of_keys = part.ids().flat_map(|id| &part[id].pattern_properties).map(|(it, _)| it);
        let of_values = part.ids().flat_map(|id| &part[id].pattern);
        let patterns: BTreeMap<_, _> =
            of_keys.chain(of_values).map(|it| (it.source(), it.clone())).collect();
        Self { text: Rules::write(&part).into(), patterns: patterns.into_values().collect(), moved }
    }

    fn table(&self, entries: &Entries) -> Table {
        let entry = |(name, nodes): &(String, Vec<NodeId>)| {
            format!("\"{name}\":{}", list(nodes.iter().map(|id| self.moved[id].to_string())))
        };
        // A quote sorts before all that a name may hold, so these are in the order of their names.
        let entries: BTreeSet<String> = entries.iter().map(entry).collect();
        let names = format!("{{{}}}", entries.collect_vec().join(","));
        Table { names, nodes: self.text.clone(), patterns: self.patterns.clone() }
    }
}
