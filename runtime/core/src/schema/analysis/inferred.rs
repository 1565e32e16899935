//! What a node says about a value once the subschemas on that same value are taken into account.
//! Each answer is worked out on first use, and shared with the nodes that only pass it on.

use std::collections::HashSet;
use std::sync::Arc;

use crate::json::{Identity, Json, Kinds, Text};
use crate::schema::node_info::Inferred;
use crate::schema::{Graph, Mode, Node, NodeId};
use crate::slim::{Collect, PushAll};

impl Graph {
    /// The types that can match under the standard reading.
    pub fn kinds(&self, nodes: &[NodeId]) -> Kinds {
        nodes.iter().fold(Kinds::ALL, |all, &id| all & self.inferred(id).kinds)
    }

    /// The types that can pass.
    pub fn passing_kinds(&self, nodes: &[NodeId]) -> Kinds {
        nodes.iter().fold(Kinds::ALL, |all, &id| all & self.inferred(id).passing)
    }

    /// Whether some schema that surely applies constrains every key.
    pub fn covers_keys(&self, nodes: &[NodeId]) -> bool {
        nodes.iter().any(|&id| self.inferred(id).covers_keys)
    }

    /// A finite list that holds every value that passes, and perhaps more.
    pub fn values(&self, nodes: &[NodeId]) -> Option<Vec<Json>> {
        if let [only] = *nodes
            && !self[only].applies_in_place()
        {
            return self[only].values.clone();
        }
        common(self.lists_of(nodes)).map(|values| values.to_vec())
    }

    /// The keys that every object that passes has.
    pub fn required(&self, nodes: &[NodeId]) -> Vec<Text> {
        if let [only] = *nodes
            && !self[only].applies_in_place()
        {
            return self[only].required.clone();
        }
        joined(self.required_by_each(nodes)).to_vec()
    }

    fn inferred(&self, id: NodeId) -> Inferred {
        *self.info(id).inferred.get_or_init(|| self.infer(&self[id]))
    }

    fn infer(&self, node: &Node) -> Inferred {
        let mut kinds = node.kinds;
        if let Some(values) = &node.values {
            kinds = kinds & values.iter().fold(Kinds::NONE, |all, value| all | Kinds::of(value));
        }
        let only_a_type = |not: &&Node| **not == Node { kinds: not.kinds, ..Node::default() };
        if let Some(not) = node.not.map(|not| &self[not]).filter(only_a_type) {
            kinds = kinds.without(not.kinds);
        }
        let mut inferred = Inferred {
            kinds: kinds & self.kinds(&node.all_of),
            passing: kinds & node.own_kinds(Mode::Strict) & self.passing_kinds(&node.all_of),
            covers_keys: node.closes
                || node.additional_properties.or(node.unevaluated_properties).is_some()
                || self.covers_keys(&node.all_of),
        };
        for branches in choices(node) {
            let each = || branches.iter().map(|&branch| self.inferred(branch));
            inferred.kinds = inferred.kinds & each().fold(Kinds::NONE, |all, one| all | one.kinds);
            inferred.passing =
                inferred.passing & each().fold(Kinds::NONE, |all, one| all | one.passing);
            inferred.covers_keys |=
                each().all(|one| one.covers_keys || !one.kinds.overlaps(Kinds::OBJECT));
        }
        inferred
    }

    fn lists_of(&self, nodes: &[NodeId]) -> Vec<Arc<[Json]>> {
        nodes.iter().filter_map(|&id| self.values_of(id)).collect_vec()
    }

    fn required_by_each(&self, nodes: &[NodeId]) -> Vec<Arc<[Text]>> {
        nodes.iter().map(|&id| self.required_of(id)).collect_vec()
    }

    fn values_of(&self, id: NodeId) -> Option<Arc<[Json]>> {
        let node = &self[id];
        let either = |branches: Vec<NodeId>| {
            let lists = branches.iter().map(|&id| self.values_of(id)).try_collect_vec()?;
            let (mut values, mut seen) = (Vec::new(), HashSet::new());
            for list in &lists {
                values.push_all(list.iter().filter(|it| seen.insert(Identity::of(it))).cloned());
            }
            Some(values.into())
        };
        let find = || {
            let mut lists = self.lists_of(&node.all_of);
            if let Some(own) = node.values.as_deref() {
                lists.insert(0, own.into());
            }
            lists.push_all(choices(node).filter_map(either));
            common(lists)
        };
        self.info(id).cache().values.get_or_init(find).clone()
    }

    pub(super) fn required_of(&self, id: NodeId) -> Arc<[Text]> {
        let node = &self[id];
        let either = |branches: Vec<NodeId>| {
            let objects = branches.iter().filter(|&&id| self.kinds(&[id]).overlaps(Kinds::OBJECT));
            let shared = objects.map(|&id| self.required_of(id)).reduce(|all, one| {
                let one: HashSet<&str> = one.iter().map(Text::as_str).collect_set();
                all.iter().filter(|key| one.contains(key.as_str())).cloned().collect_vec().into()
            });
            shared.unwrap_or_default()
        };
        let find = || {
            let mut lists = self.required_by_each(&node.all_of);
            lists.insert(0, node.required.as_slice().into());
            lists.push_all(choices(node).map(either));
            joined(lists)
        };
        Arc::clone(self.info(id).cache().required.get_or_init(find))
    }
}

/// The lists of subschemas of which at least one must match.
fn choices(node: &Node) -> impl Iterator<Item = Vec<NodeId>> {
    let outcomes = node.then.zip(node.otherwise).map(|(a, b)| vec![a, b]).unwrap_or_default();
    [node.any_of.clone(), node.one_of.clone(), outcomes].into_iter().filter(|list| !list.is_empty())
}

fn common(lists: Vec<Arc<[Json]>>) -> Option<Arc<[Json]>> {
    lists.into_iter().reduce(|all, one| {
        let one: HashSet<Identity<'_>> = one.iter().map(Identity::of).collect_set();
        all.iter().filter(|value| one.contains(&Identity::of(value))).cloned().collect_vec().into()
    })
}

fn joined(mut lists: Vec<Arc<[Text]>>) -> Arc<[Text]> {
    lists.retain(|list| !list.is_empty());
    if lists.len() < 2 {
        return lists.pop().unwrap_or_default();
    }
    let (mut keys, mut seen) = (Vec::new(), HashSet::new());
    for list in &lists {
        keys.push_all(list.iter().filter(|key| seen.insert(key.as_str())).cloned());
    }
    keys.into()
}
