//! What a node says about a value once the subschemas on that same value are taken into account.

use std::collections::HashSet;

use toolcast_runtime::__private::{Json, Kinds, Node, NodeId};

use super::{Identity, Schemas};
use crate::lower::graph::in_place;

#[derive(Debug, Clone)]
pub(super) struct Summary {
    /// The types that can match under the standard reading, which is how `oneOf` counts.
    kinds: Kinds,
    /// The types that can pass, with `properties` implying an object.
    passing: Kinds,
    /// Every value that passes is among these.
    values: Option<Vec<Json>>,
    /// Keys that every object that passes has.
    required: Vec<String>,
    /// Some schema that surely applies has a say on every key: it closes, or describes the rest.
    covers_keys: bool,
}

impl Schemas {
    pub(super) fn summarise(&mut self, id: NodeId) {
        if self.summaries[id as usize].is_none() {
            in_place(&self[id]).into_iter().for_each(|inner| self.summarise(inner));
            self.summaries[id as usize] = Some(self.summary_of(&self[id]));
        }
    }

    fn summaries<'s>(&'s self, nodes: &'s [NodeId]) -> impl Iterator<Item = &'s Summary> + Clone {
        nodes.iter().filter_map(|&id| self.summaries[id as usize].as_ref())
    }

    fn summary_of(&self, node: &Node) -> Summary {
        let mut kinds = node.kinds;
        if let Some(values) = &node.values {
            kinds = kinds & values.iter().fold(Kinds::NONE, |all, value| all | Kinds::of(value));
        }
        let only_a_type = |not: &&Node| **not == Node { kinds: not.kinds, ..Node::default() };
        if let Some(not) = node.not.map(|not| &self[not]).filter(only_a_type) {
            kinds = kinds.without(not.kinds);
        }
        let mut summary = Summary {
            kinds,
            passing: if node.implies_object { kinds & Kinds::OBJECT } else { kinds },
            values: node.values.clone(),
            required: node.required.clone(),
            covers_keys: node.closes
                || node.additional_properties.is_some()
                || node.unevaluated_properties.is_some(),
        };
        self.summaries(&node.all_of).for_each(|conjunct| summary.and(conjunct));
        let outcomes: Vec<NodeId> =
            node.then.zip(node.otherwise).map(|(a, b)| vec![a, b]).unwrap_or_default();
        for branches in
            [&node.any_of, &node.one_of, &outcomes].into_iter().filter(|list| !list.is_empty())
        {
            summary.and(&Summary::either(self.summaries(branches)));
        }
        summary
    }

    /// The types that can match under the standard reading.
    pub fn kinds(&self, nodes: &[NodeId]) -> Kinds {
        self.summaries(nodes).fold(Kinds::ALL, |all, summary| all & summary.kinds)
    }

    /// The types that can pass.
    pub fn passing_kinds(&self, nodes: &[NodeId]) -> Kinds {
        self.summaries(nodes).fold(Kinds::ALL, |all, summary| all & summary.passing)
    }

    /// A finite list that holds every value that passes, and perhaps more.
    pub fn values(&self, nodes: &[NodeId]) -> Option<Vec<Json>> {
        let mut values = None;
        self.summaries(nodes).for_each(|summary| narrow(&mut values, summary.values.as_deref()));
        values
    }

    pub fn required(&self, nodes: &[NodeId]) -> Vec<String> {
        let mut required = Vec::new();
        self.summaries(nodes).for_each(|summary| add_new(&mut required, &summary.required));
        required
    }

    pub fn covers_keys(&self, nodes: &[NodeId]) -> bool {
        self.summaries(nodes).any(|summary| summary.covers_keys)
    }
}

impl Summary {
    fn and(&mut self, other: &Self) {
        self.kinds = self.kinds & other.kinds;
        self.passing = self.passing & other.passing;
        self.covers_keys |= other.covers_keys;
        narrow(&mut self.values, other.values.as_deref());
        add_new(&mut self.required, &other.required);
    }

    fn either<'s>(branches: impl Iterator<Item = &'s Self> + Clone) -> Self {
        let mut objects = branches.clone().filter(|branch| branch.kinds.overlaps(Kinds::OBJECT));
        let covers_keys = objects.clone().all(|branch| branch.covers_keys);
        let mut required = objects.next().map(|first| first.required.clone()).unwrap_or_default();
        objects.for_each(|branch| required.retain(|key| branch.required.contains(key)));
        let lists: Option<Vec<&[Json]>> =
            branches.clone().map(|branch| branch.values.as_deref()).collect();
        let mut seen = HashSet::new();
        let values = lists.map(|lists| {
            lists
                .into_iter()
                .flatten()
                .filter(|value| seen.insert(Identity::of(value)))
                .cloned()
                .collect()
        });
        Self {
            kinds: branches.clone().fold(Kinds::NONE, |all, branch| all | branch.kinds),
            passing: branches.fold(Kinds::NONE, |all, branch| all | branch.passing),
            values,
            required,
            covers_keys,
        }
    }
}

fn narrow(values: &mut Option<Vec<Json>>, allowed: Option<&[Json]>) {
    match (values.as_mut(), allowed) {
        (Some(values), Some(allowed)) => {
            let allowed: HashSet<Identity<'_>> = allowed.iter().map(Identity::of).collect();
            values.retain(|value| allowed.contains(&Identity::of(value)));
        }
        (None, _) => *values = allowed.map(<[Json]>::to_vec),
        (Some(_), None) => {}
    }
}

fn add_new(list: &mut Vec<String>, more: &[String]) {
    let known = list.len();
    for item in more {
        if !list[..known].contains(item) {
            list.push(item.clone());
        }
    }
}
