//! Sharing: a definition that several tools use becomes one type, and so does each type within it.
//!
//! Tools are shaped and named alone, and then compared. So a tool's module has the same names
//! whatever the other tools are, and only types that would have been the same code are merged.

mod likeness;

use std::collections::HashMap;

use toolcast_core::schema::Graph;
use toolcast_core::slim::{self, Collect, PushAll};

use self::likeness::alike_definitions;
use crate::compile::CompiledTool;
use crate::name::{TypeName, TypeNames, name_shared};

pub(crate) use self::likeness::Use;

#[derive(Debug)]
pub(crate) struct Shared {
    /// The uses of each shared type. It is declared as the first of them would have been.
    pub types: Vec<Vec<Use>>,
    /// For each tool, what the shared module calls those of its types that are shared.
    pub names: Vec<TypeNames>,
}

pub(crate) fn share(tools: &mut [CompiledTool], graph: &Graph) -> Shared {
    let types = merge(tools, &alike_definitions(tools, graph));
    // One tool that needs the stack counted is enough, and the others lose nothing by it.
    for uses in &types {
        let frame = uses.iter().find_map(|&(tool, id)| tools[tool].shapes.types[id].frame);
        uses.iter().for_each(|&(tool, id)| tools[tool].shapes.types[id].frame = frame);
    }
    let firsts = types.iter().map(|uses| {
        let (tool, id) = (&tools[uses[0].0], uses[0].1);
        (tool.spec.name.as_str(), &tool.shapes, &tool.type_names, id)
    });
    let mut names = tools.iter().map(|_| TypeNames::new()).collect_vec();
    for (uses, ident) in types.iter().zip(name_shared(firsts)) {
        for &(tool, id) in uses {
            let members = tools[tool].type_names[&id].members.clone();
            names[tool].insert(id, TypeName { ident: ident.clone(), members });
        }
    }
    Shared { types, names }
}

/// Joins the uses of each definition, and then the types that stand at the same place within them.
fn merge(tools: &[CompiledTool], definitions: &[Vec<Use>]) -> Vec<Vec<Use>> {
    let (mut pending, mut groups) = (Vec::new(), Groups::default());
    for uses in definitions {
        pending.push_all(uses.iter().map(|&other| (uses[0], other)));
    }
    while let Some((one, other)) = pending.pop() {
        if groups.join(one, other) {
            let within = |(tool, id): Use| {
                tools[tool].shapes.types[id].uses().into_iter().map(move |id| (tool, id))
            };
            pending.push_all(within(one).zip(within(other)));
        }
    }
    let mut members = groups.0.keys().copied().collect_vec();
    // In this order, each finds its first in one step.
    slim::sort(&mut members);
    let mut members = members.into_iter().map(|it| (groups.first(it), it)).collect_vec();
    slim::sort(&mut members);
    members
        .chunk_by(|a, b| a.0 == b.0)
        .map(|uses| uses.iter().map(|it| it.1).collect_vec())
        .collect_vec()
}

/// Disjoint sets. Each use points to an earlier one in its set, and the first to itself.
#[derive(Default)]
struct Groups(HashMap<Use, Use>);

impl Groups {
    fn first(&mut self, member: Use) -> Use {
        let earlier = *self.0.entry(member).or_insert(member);
        let first = if earlier == member { member } else { self.first(earlier) };
        self.0.insert(member, first);
        first
    }

    /// Whether they were apart.
    fn join(&mut self, one: Use, other: Use) -> bool {
        let (one, other) = (self.first(one), self.first(other));
        self.0.insert(one.max(other), one.min(other));
        one != other
    }
}
