//! Finds the types of different tools that would be the same code.

use std::collections::HashMap;

use toolcast_compile::classes;
use toolcast_core::schema::{Budget, Graph, IdMap, Node, NodeId, positions};
use toolcast_core::slim::{Collect, PushAll};

use crate::compile::CompiledTool;
use crate::shape::links::reach;
use crate::shape::types::{Form, TypeId, Union};

/// One tool's type: the tool's index, and the type's.
pub(crate) type Use = (usize, TypeId);

/// For each definition that several tools have alike, all its uses, in the order of the tools.
pub(super) fn alike_definitions(tools: &[CompiledTool], graph: &Graph) -> Vec<Vec<Use>> {
    let candidates = candidates(tools);
    let named = |&(tool, id): &Use| &tools[tool].shapes.types[id];
    let mut asked = Vec::new();
    for it in &candidates {
        asked.append(&mut named(it).asked_nodes());
    }
    let node_classes = node_classes(graph, &asked);
    let label = |&(tool, id): &Use| {
        let (named, members) = (named(&(tool, id)), &tools[tool].type_names[&id].members);
        // `Args` also says which tool it is for.
        let owner = (id == tools[tool].shapes.input).then_some(tool);
        let nodes = named.asked_nodes().iter().map(|id| node_classes[id]).collect_vec();
        (owner, named.origin.identity(), named.checked, nodes, members, skeleton(&named.form))
    };
    let index: HashMap<Use, usize> = candidates.iter().copied().zip(0..).collect_map();
    let links = |it: &Use| named(it).uses().into_iter().map(|id| index[&(it.0, id)]).collect_vec();
    let links = candidates.iter().map(links).collect_vec();
    let mut groups = vec![Vec::new(); candidates.len()];
    let labels = candidates.iter().map(label).collect_vec();
    for (it, class) in candidates.iter().zip(classes(labels, &links, Budget::new(usize::MAX))) {
        groups[class].extend(named(it).origin.identity().map(|_| *it));
    }
    groups.retain(|uses| uses.iter().any(|it| it.0 != uses[0].0));
    groups
}

/// The types whose name or title another tool has too, and all that they use.
fn candidates(tools: &[CompiledTool]) -> Vec<Use> {
    // The last tool that has each identity, and whether an earlier one has it too.
    let mut users: HashMap<&str, (usize, bool)> = HashMap::new();
    for (at, tool) in tools.iter().enumerate() {
        for identity in
            tool.shapes.order.iter().filter_map(|&id| tool.shapes.types[id].origin.identity())
        {
            let is_common =
                users.get(identity).is_some_and(|&(last, is_common)| is_common || last != at);
            users.insert(identity, (at, is_common));
        }
    }
    let mut found = Vec::new();
    for (at, tool) in tools.iter().enumerate() {
        let types = &tool.shapes.types;
        let is_common = |&id: &TypeId| types[id].origin.identity().is_some_and(|it| users[it].1);
        let roots = tool.shapes.order.iter().copied().filter(is_common).collect_vec();
        found.push_all(reach(types, &roots).into_iter().map(|id| (at, id)));
    }
    found
}

fn node_classes(graph: &Graph, roots: &[NodeId]) -> IdMap<NodeId, NodeId> {
    let nodes = graph.reach(roots, Node::subschemas);
    let mut index = positions(&nodes);
    let links = |node: &Node| node.subschemas().iter().map(|id| index[id] as usize).collect_vec();
    let links = graph.each(&nodes).map(links).collect_vec();
    let classes = classes(
        graph.each(&nodes).map(Node::without_links).collect_vec(),
        &links,
        Budget::new(usize::MAX),
    );
    for place in index.values_mut() {
        *place = classes[*place as usize] as NodeId;
    }
    index
}

/// All that a form says but for its descriptions, and which types and nodes it refers to.
fn skeleton(form: &Form) -> String {
    let mut form = form.clone();
    form.members_mut().into_iter().for_each(|ty| ty.renumber(&|_| 0));
    if let Form::Union(union) = &mut form {
        union.tries.iter_mut().for_each(|one| one.nodes.fill(0));
    }
    match &mut form {
        Form::Struct(record) => record.fields.iter_mut().for_each(|it| it.description = None),
        Form::StringEnum(variants) | Form::Union(Union { variants, .. }) => {
            variants.iter_mut().for_each(|it| it.description = None);
        }
        Form::Newtype(_) => {}
    }
    format!("{form:?}")
}
