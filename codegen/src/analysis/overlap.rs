//! Whether two alternatives can match one value, and what follows when they can.

use std::collections::{HashMap, HashSet};

use toolcast_core::json::{Json, Kinds};
use toolcast_core::schema::{Node, NodeId};

use super::{Alternative, Schemas};

/// Alternatives grouped by the value of one required member.
#[derive(Debug)]
pub(crate) struct Tagged {
    pub key: String,
    /// The tag's values, and the alternatives that have them.
    pub groups: Vec<(Vec<String>, Vec<Alternative>)>,
}

impl Schemas {
    /// The required string member that splits the objects into the most groups.
    pub fn tag(&self, alternatives: &[Alternative]) -> Option<Tagged> {
        let keys = self.required(&alternatives.first()?.nodes);
        let candidates = keys.into_iter().rev().filter_map(|key| self.group_by(key, alternatives));
        candidates.filter(|tagged| tagged.groups.len() > 1).max_by_key(|tagged| tagged.groups.len())
    }

    fn group_by(&self, key: String, alternatives: &[Alternative]) -> Option<Tagged> {
        let mut groups: Vec<(Vec<String>, Vec<Alternative>)> = Vec::new();
        let mut by_word: HashMap<String, usize> = HashMap::new();
        for alternative in alternatives {
            let values = self.values(&self.sure_member(&self.atoms(&alternative.nodes), &key))?;
            let words: Option<Vec<&str>> = values.iter().map(Json::as_str).collect();
            let mut words: Vec<String> = words?.into_iter().map(str::to_owned).collect();
            words.sort_unstable();
            words.dedup();
            if words.is_empty() || !self.required(&alternative.nodes).contains(&key) {
                return None;
            }
            match words.iter().find_map(|word| by_word.get(word).copied()) {
                Some(at) if groups[at].0 == words => groups[at].1.push(alternative.clone()),
                Some(_) => return None,
                None => {
                    by_word.extend(words.iter().map(|word| (word.clone(), groups.len())));
                    groups.push((words, vec![alternative.clone()]));
                }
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
            || self.reach(nodes, Node::appliers).into_iter().any(has_unevaluated)
    }

    /// Whether `other`, when it matches too, may close an object that `nodes` alone leaves free-form.
    pub fn may_close(&self, other: &[NodeId], nodes: &[NodeId]) -> bool {
        let applying = self.reach(nodes, Node::appliers);
        let beneath: Vec<NodeId> = applying.iter().flat_map(|&id| self[id].children()).collect();
        let airtight_beneath = || {
            let mut seen = HashSet::new();
            self.describes_all_children(nodes)
                && beneath.iter().all(|&id| self.is_airtight(id, &mut seen))
        };
        (!self.covers_keys(nodes) && self.closes_here(other))
            || (self.closes_beneath(other) && !airtight_beneath())
    }

    fn closes_here(&self, nodes: &[NodeId]) -> bool {
        !self.atoms(nodes).into_iter().any(|id| self[id].opens())
            && self.reach(nodes, Node::appliers).into_iter().any(|id| self[id].closes)
    }

    fn closes_beneath(&self, nodes: &[NodeId]) -> bool {
        let beneath: Vec<NodeId> = self
            .reach(nodes, Node::appliers)
            .into_iter()
            .flat_map(|id| self[id].children())
            .collect();
        let all = self.reach(&beneath, |node| [node.appliers(), node.children()].concat());
        all.into_iter().any(|id| self[id].closes && !self[id].opens())
    }

    /// Whether no object at or beneath the node is free-form. Meeting a node again proves nothing against it.
    fn is_airtight(&self, id: NodeId, seen: &mut HashSet<NodeId>) -> bool {
        if !seen.insert(id) || !self.passing_kinds(&[id]).overlaps(Kinds::OBJECT | Kinds::ARRAY) {
            return true;
        }
        let beneath: Vec<NodeId> = self
            .reach(&[id], Node::appliers)
            .into_iter()
            .flat_map(|id| self[id].children())
            .collect();
        self.describes_all_children(&[id])
            && beneath.into_iter().all(|child| self.is_airtight(child, seen))
    }

    /// Whether every member and item of a value that passes has a schema.
    fn describes_all_children(&self, nodes: &[NodeId]) -> bool {
        let kinds = self.passing_kinds(nodes);
        let applying = self.reach(nodes, Node::appliers);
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
