//! The lowered schemas of one tool: the runtime's nodes, beside what only the generator needs.

use std::collections::HashMap;
use std::ops::Index;

use toolcast_runtime::__private::serde::{Serialize, Serializer};
use toolcast_runtime::__private::{
    Checker, Decode, Decoded, Json, Limits, Node, NodeId, Reader, Rules, Steps, Stop, validate,
};

use crate::load::Place;

/// What a node's source says besides its constraints.
#[derive(Debug, Clone)]
pub(crate) struct Notes {
    pub place: Place,
    /// The name that references call it by.
    pub name: Option<String>,
    /// `description`, `default` and every other annotation, in the author's order.
    pub annotations: Vec<(String, Json)>,
    /// How many of the first entries of `all_of` were written as references.
    pub references: usize,
}

impl Notes {
    pub fn at(place: Place) -> Self {
        Self { place, name: None, annotations: Vec::new(), references: 0 }
    }

    pub fn get(&self, keyword: &str) -> Option<&Json> {
        self.annotations.iter().find(|(name, _)| name == keyword).map(|(_, value)| value)
    }

    pub fn text(&self, keyword: &str) -> Option<&str> {
        self.get(keyword)?.as_str().filter(|text| !text.trim().is_empty())
    }
}

#[derive(Debug, Default)]
pub(crate) struct Graph {
    pub(super) nodes: Vec<Node>,
    pub(super) notes: Vec<Notes>,
}

impl Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }
}

impl Graph {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn notes(&self, id: NodeId) -> &Notes {
        &self.notes[id as usize]
    }

    pub fn add(&mut self, node: Node, notes: Notes) -> NodeId {
        self.nodes.push(node);
        self.notes.push(notes);
        (self.nodes.len() - 1) as NodeId
    }

    /// `roots` and all that `edges` leads to from them, depth first and once each.
    pub fn reach(&self, roots: &[NodeId], edges: impl Fn(&Node) -> Vec<NodeId>) -> Vec<NodeId> {
        crate::walk::reach(roots, |id| edges(&self[id]))
    }

    /// A table of only what `roots` need, and where each of its nodes went.
    pub fn extract(&self, roots: &[NodeId]) -> (Vec<Node>, HashMap<NodeId, NodeId>) {
        let kept = self.reach(roots, subschemas);
        let moved: HashMap<NodeId, NodeId> = kept.iter().copied().zip(0..).collect();
        let renumber = |&id: &NodeId| {
            let mut node = self[id].clone();
            links(&mut node).for_each(|link| *link = moved[link]);
            node
        };
        (kept.iter().map(renumber).collect(), moved)
    }

    /// Judges values at build time with the checker that judges calls.
    pub fn judge(&self, nodes: &[NodeId]) -> impl Fn(&Json) -> bool + use<> {
        let (table, moved) = self.extract(nodes);
        let roots: Vec<NodeId> = nodes.iter().map(|id| moved[id]).collect();
        let rules = Rules::from_nodes(table);
        move |value| {
            let text = value.to_string();
            Checker::new(&text, Limits::DEFAULT).accepts(&rules, &roots, 0, &mut Steps::new())
                == Ok(true)
        }
    }

    /// Why `value` does not pass, as a call would be told.
    pub fn first_fault(&self, nodes: &[NodeId], value: &Json) -> Option<String> {
        let (table, moved) = self.extract(nodes);
        let roots: Vec<NodeId> = nodes.iter().map(|id| moved[id]).collect();
        let error = validate(&Refused(value), &Rules::from_nodes(table), &roots).err()?;
        let fault = error.faults().first()?;
        let place = if fault.pointer().is_empty() {
            String::new()
        } else {
            format!("at {:?}, ", fault.pointer())
        };
        Some(format!("{place}expected {}", fault.expected()?))
    }
}

/// A value whose decoder refuses everything, so that the runtime explains it.
struct Refused<'v>(&'v Json);

impl Serialize for Refused<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl Decode for Refused<'_> {
    fn decode(_: &mut Reader<'_>) -> Decoded<Self> {
        Err(Stop)
    }
}

/// The subschemas that apply to a value whenever `node` does.
pub(crate) fn conjuncts(node: &Node) -> Vec<NodeId> {
    node.all_of.clone()
}

/// The subschemas that may apply to the same value as `node`, and then count towards closing.
pub(crate) fn appliers(node: &Node) -> Vec<NodeId> {
    let dependent = node.dependent_schemas.iter().map(|(_, id)| id);
    let lists = node.all_of.iter().chain(&node.any_of).chain(&node.one_of);
    lists.chain(&node.then).chain(&node.otherwise).chain(dependent).copied().collect()
}

/// The subschemas whose members and items may count as evaluated by `node`.
pub(crate) fn evaluators(node: &Node) -> Vec<NodeId> {
    let mut all = appliers(node);
    all.extend(node.condition);
    all
}

/// Every subschema that is evaluated on the same value as `node`.
pub(crate) fn in_place(node: &Node) -> Vec<NodeId> {
    let mut all = evaluators(node);
    all.extend(node.not);
    all
}

/// The subschemas that apply to members and items.
pub(crate) fn children(node: &Node) -> Vec<NodeId> {
    let named = node.properties.iter().map(|(_, id)| id);
    let patterned = node.pattern_properties.iter().map(|(_, id)| id);
    let rest = [
        &node.additional_properties,
        &node.unevaluated_properties,
        &node.items,
        &node.unevaluated_items,
    ];
    named
        .chain(patterned)
        .chain(&node.prefix_items)
        .chain(rest.into_iter().flatten())
        .copied()
        .collect()
}

pub(crate) fn subschemas(node: &Node) -> Vec<NodeId> {
    let mut all = children(node);
    all.extend(in_place(node));
    all.extend(node.contains.iter().chain(&node.property_names));
    all
}

fn links(node: &mut Node) -> impl Iterator<Item = &mut NodeId> {
    let lists = [&mut node.prefix_items, &mut node.all_of, &mut node.any_of, &mut node.one_of];
    let single = [
        &mut node.items,
        &mut node.contains,
        &mut node.unevaluated_items,
        &mut node.additional_properties,
        &mut node.property_names,
        &mut node.unevaluated_properties,
        &mut node.not,
        &mut node.condition,
        &mut node.then,
        &mut node.otherwise,
    ];
    let named = node.properties.iter_mut().chain(&mut node.dependent_schemas).map(|(_, id)| id);
    let patterned = node.pattern_properties.iter_mut().map(|(_, id)| id);
    lists.into_iter().flatten().chain(single.into_iter().flatten()).chain(named).chain(patterned)
}
