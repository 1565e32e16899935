//! Whether two alternatives can match one value, and what follows when they can.

use std::collections::{HashMap, HashSet};

use toolcast_core::json::{Identity, Json, Kinds};
use toolcast_core::schema::{Node, NodeId, Summary, reach};
use toolcast_core::slim::{self, Collect};

use super::{Alternative, Schemas};

/// Alternatives grouped by the value of one required member.
#[derive(Debug)]
pub(crate) struct Tagged {
    pub key: String,
    /// The tag's values, and the alternatives that have them.
    pub groups: Vec<(Vec<Json>, Vec<Alternative>)>,
}

impl Schemas {
    /// Whether it is proved that no value of `kind` matches two alternatives.
    pub fn all_disjoint(&self, alternatives: &[Alternative], kind: Kinds) -> bool {
        if kind == Kinds::OBJECT
            && let Some(tagged) = self.tag(alternatives, Kinds::ALL)
        {
            return tagged.groups.iter().all(|(_, group)| self.all_disjoint(group, kind));
        }
        alternatives.iter().enumerate().all(|(at, one)| {
            alternatives[..at].iter().all(|earlier| self.disjoint(&earlier.nodes, &one.nodes, kind))
        })
    }

    /// The required member, of one of `kinds`, that splits the objects into the most groups.
    pub fn tag(&self, alternatives: &[Alternative], kinds: Kinds) -> Option<Tagged> {
        let [first, _, ..] = alternatives else { return None };
        let keys = self.required(&first.nodes).into_iter().rev();
        let tags = keys.filter_map(|key| self.group_by(key.to_string(), alternatives, kinds));
        tags.filter(|tagged| tagged.groups.len() > 1).max_by_key(|tagged| tagged.groups.len())
    }

    /// `None` unless each alternative lists values of `kinds` for `key`, and no two lists overlap in part.
    fn group_by(&self, key: String, alternatives: &[Alternative], kinds: Kinds) -> Option<Tagged> {
        let listed = |one: &Alternative| {
            let mut values = self.values(&self.member_nodes(&self.conjuncts(&one.nodes), &key))?;
            slim::sort_by(&mut values, |a, b| Identity::of(a).cmp(&Identity::of(b)));
            values.dedup();
            let fits = !values.is_empty() && values.iter().all(|it| Kinds::of(it).overlaps(kinds));
            (fits && self.required(&one.nodes).iter().any(|it| *it == key)).then_some(values)
        };
        let lists = alternatives.iter().map(listed).try_collect_vec()?;
        let mut groups: Vec<(Vec<Json>, Vec<Alternative>)> = Vec::new();
        let mut by_value: HashMap<Identity<'_>, usize> = HashMap::new();
        for (values, one) in lists.iter().zip(alternatives) {
            match values.iter().find_map(|value| by_value.get(&Identity::of(value))) {
                Some(&at) if groups[at].0 == *values => groups[at].1.push(one.clone()),
                Some(_) => return None,
                None => {
                    for value in values {
                        by_value.insert(Identity::of(value), groups.len());
                    }
                    groups.push((values.clone(), vec![one.clone()]));
                }
            }
        }
        Some(Tagged { key, groups })
    }

    /// Whether a value can match `nodes` and still need another branch to allow some of its keys or items.
    pub fn needs_other_branches(&self, nodes: &[NodeId]) -> bool {
        self.closes_here(nodes)
            || self.closes_beneath(nodes)
            || self.applying(nodes).any(Node::has_unevaluated)
    }

    /// Whether `other`, when it matches too, may close an object that `nodes` alone leaves free-form.
    pub fn may_close(&self, other: &[NodeId], nodes: &[NodeId]) -> bool {
        (!self.covers_keys(nodes) && self.closes_here(other))
            || (self.closes_beneath(other) && !self.is_fully_described(nodes))
    }

    fn closes_here(&self, nodes: &[NodeId]) -> bool {
        !self.each(&self.conjuncts(nodes)).any(Node::opens)
            && self.applying(nodes).any(|node| node.closes)
    }

    fn closes_beneath(&self, nodes: &[NodeId]) -> bool {
        let beneath = self.reach(&self.children(nodes), Node::describers);
        self.each(&beneath).any(|node| node.closes && !node.opens())
    }

    /// Whether no object or array at or beneath the nodes is free-form.
    fn is_fully_described(&self, nodes: &[NodeId]) -> bool {
        let containers = |nodes: &[NodeId]| {
            let mut children = self.children(nodes);
            children.retain(|&id| self.passing_kinds(&[id]).overlaps(Kinds::OBJECT | Kinds::ARRAY));
            children
        };
        let beneath = || reach(&containers(nodes), &|id| containers(&[id])).into_iter();
        self.describes_all_children(nodes) && beneath().all(|id| self.describes_all_children(&[id]))
    }

    /// Whether every member and item of a value that passes has a schema.
    fn describes_all_children(&self, nodes: &[NodeId]) -> bool {
        let summary = Summary::of(self, nodes);
        let declared: HashSet<&str> = summary.keys().into_iter().collect_set();
        let is_plain = |node: &Node| {
            node.pattern_properties.is_empty()
                && node.unevaluated_properties.is_none()
                && node.required.iter().all(|key| declared.contains(key.as_str()))
        };
        let members = !summary.kinds.overlaps(Kinds::OBJECT)
            || (self.covers_keys(nodes) && self.applying(nodes).all(is_plain));
        members && !(summary.kinds.overlaps(Kinds::ARRAY) && summary.arrays.rest.is_empty())
    }

    /// The nodes that may describe members and items.
    fn children(&self, nodes: &[NodeId]) -> Vec<NodeId> {
        self.applying(nodes).flat_map(Node::children).collect_vec()
    }
}
