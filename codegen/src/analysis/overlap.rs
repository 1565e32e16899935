//! Whether two alternatives can match one value, and what follows when they can.

use std::collections::HashSet;

use toolcast_runtime::__private::{Json, Kinds, Node, NodeId};

use super::{Alternative, Schemas};
use crate::lower::graph::{appliers, children, subschemas};

/// How deep to look for a member that tells two objects apart.
const MAX_DEPTH: usize = 3;

/// Alternatives grouped by the value of one required member.
#[derive(Debug)]
pub(crate) struct Tagged {
    pub key: String,
    /// The tag's values, and the alternatives that have them.
    pub groups: Vec<(Vec<String>, Vec<Alternative>)>,
}

/// Whether the node says itself what undeclared members may be, which turns closing off.
pub(crate) fn has_opener(node: &Node) -> bool {
    node.additional_properties.is_some()
        || node.unevaluated_properties.is_some()
        || !node.pattern_properties.is_empty()
}

impl Schemas {
    /// Whether it is proved that no value of `kinds` matches both, under the standard reading.
    pub fn disjoint(&self, a: &[NodeId], b: &[NodeId], kinds: Kinds) -> bool {
        self.disjoint_within(a, b, kinds, MAX_DEPTH)
    }

    fn disjoint_within(&self, a: &[NodeId], b: &[NodeId], kinds: Kinds, depth: usize) -> bool {
        let both = [a, b].concat();
        let common = self.kinds(&both) & kinds;
        if common == Kinds::NONE || self.values(&both).is_some_and(|values| values.is_empty()) {
            return true;
        }
        if common != Kinds::OBJECT || depth == 0 {
            return false;
        }
        let (a, b) = (self.atoms(a), self.atoms(b));
        let tells_apart = |key: &String| {
            self.disjoint_within(
                &self.sure_member(&a, key),
                &self.sure_member(&b, key),
                Kinds::ALL,
                depth - 1,
            )
        };
        self.required(&both).iter().any(tells_apart)
    }

    /// The required string member that splits the objects into the most groups.
    pub fn tag(&self, alternatives: &[Alternative]) -> Option<Tagged> {
        let keys = self.required(&alternatives.first()?.nodes);
        let candidates = keys.into_iter().rev().filter_map(|key| self.group_by(key, alternatives));
        candidates.filter(|tagged| tagged.groups.len() > 1).max_by_key(|tagged| tagged.groups.len())
    }

    fn group_by(&self, key: String, alternatives: &[Alternative]) -> Option<Tagged> {
        let mut groups: Vec<(Vec<String>, Vec<Alternative>)> = Vec::new();
        for alternative in alternatives {
            let values = self.values(&self.sure_member(&self.atoms(&alternative.nodes), &key))?;
            let words: Option<Vec<&str>> = values.iter().map(Json::as_str).collect();
            let mut words: Vec<String> = words?.into_iter().map(str::to_owned).collect();
            words.sort_unstable();
            words.dedup();
            if words.is_empty() || !self.required(&alternative.nodes).contains(&key) {
                return None;
            }
            match groups.iter_mut().find(|(known, _)| known.iter().any(|word| words.contains(word)))
            {
                Some((known, members)) if *known == words => members.push(alternative.clone()),
                Some(_) => return None,
                None => groups.push((words, vec![alternative.clone()])),
            }
        }
        Some(Tagged { key, groups })
    }

    /// Whether a value can match `nodes` and still need another branch to allow some of its keys or items.
    pub fn leans_on_others(&self, nodes: &[NodeId]) -> bool {
        let has_unevaluated = |id: NodeId| {
            self[id].unevaluated_properties.is_some() || self[id].unevaluated_items.is_some()
        };
        self.closes_here(nodes)
            || self.closes_beneath(nodes)
            || self.reach(nodes, appliers).into_iter().any(has_unevaluated)
    }

    /// Whether `other`, when it matches too, may close an object that `nodes` alone leaves free-form.
    pub fn may_close(&self, other: &[NodeId], nodes: &[NodeId]) -> bool {
        let applying = self.reach(nodes, appliers);
        let beneath: Vec<NodeId> = applying.iter().flat_map(|&id| children(&self[id])).collect();
        let airtight_beneath = || {
            let mut seen = HashSet::new();
            self.describes_all_children(nodes)
                && beneath.iter().all(|&id| self.is_airtight(id, &mut seen))
        };
        (!self.covers_keys(nodes) && self.closes_here(other))
            || (self.closes_beneath(other) && !airtight_beneath())
    }

    /// The properties at or beneath `nodes` that may have a default.
    pub fn defaulted_keys(&self, nodes: &[NodeId]) -> HashSet<String> {
        let has_default = |id: NodeId| {
            self.reach(&[id], appliers)
                .into_iter()
                .any(|id| self.notes(id).get("default").is_some())
        };
        let properties =
            self.reach(nodes, subschemas).into_iter().flat_map(|id| &self[id].properties);
        properties.filter(|(_, id)| has_default(*id)).map(|(key, _)| key.clone()).collect()
    }

    /// Whether a value that fails `nodes` may pass once some of `keys` are added to objects within it.
    pub fn may_pass_once_added(&self, nodes: &[NodeId], keys: &HashSet<String>) -> bool {
        let is_container = |value: &Json| Kinds::of(value).overlaps(Kinds::OBJECT | Kinds::ARRAY);
        self.reach(nodes, subschemas).into_iter().map(|id| &self[id]).any(|node| {
            let dependent = node.dependent_required.iter().flat_map(|(_, needed)| needed);
            node.required.iter().chain(dependent).any(|key| keys.contains(key))
                || node.values.iter().flatten().any(is_container)
                || node.min_properties.is_some()
                || node.not.or(node.condition).or(node.contains).is_some()
                || !node.one_of.is_empty()
                || !node.dependent_schemas.is_empty()
        })
    }

    fn closes_here(&self, nodes: &[NodeId]) -> bool {
        !self.atoms(nodes).into_iter().any(|id| has_opener(&self[id]))
            && self.reach(nodes, appliers).into_iter().any(|id| self[id].closes)
    }

    fn closes_beneath(&self, nodes: &[NodeId]) -> bool {
        let beneath: Vec<NodeId> =
            self.reach(nodes, appliers).into_iter().flat_map(|id| children(&self[id])).collect();
        let all = self.reach(&beneath, |node| [appliers(node), children(node)].concat());
        all.into_iter().any(|id| self[id].closes && !has_opener(&self[id]))
    }

    /// Whether no object at or beneath the node is free-form. Meeting a node again proves nothing against it.
    fn is_airtight(&self, id: NodeId, seen: &mut HashSet<NodeId>) -> bool {
        if !seen.insert(id) || !self.passing_kinds(&[id]).overlaps(Kinds::OBJECT | Kinds::ARRAY) {
            return true;
        }
        let beneath: Vec<NodeId> =
            self.reach(&[id], appliers).into_iter().flat_map(|id| children(&self[id])).collect();
        self.describes_all_children(&[id])
            && beneath.into_iter().all(|child| self.is_airtight(child, seen))
    }

    /// Whether every member and item of a value that passes has a schema.
    fn describes_all_children(&self, nodes: &[NodeId]) -> bool {
        let kinds = self.passing_kinds(nodes);
        let applying = self.reach(nodes, appliers);
        let declared = |key: &String| {
            self.atoms(nodes)
                .iter()
                .any(|&id| self[id].properties.iter().any(|(name, _)| name == key))
        };
        let plain = |node: &Node| {
            node.pattern_properties.is_empty()
                && node.unevaluated_properties.is_none()
                && node.required.iter().all(declared)
        };
        let members = !kinds.overlaps(Kinds::OBJECT)
            || (self.covers_keys(nodes) && applying.iter().all(|&id| plain(&self[id])));
        let items = !kinds.overlaps(Kinds::ARRAY)
            || self.atoms(nodes).iter().any(|&id| self[id].items.is_some());
        members && items
    }
}
