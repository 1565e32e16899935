//! Guesses which new branch each old one has become. A wrong guess costs clarity, never a verdict.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use toolcast_core::json::{Json, Kinds};
use toolcast_core::schema::{Graph, NodeId};

use super::super::pair::{Pair, target};

/// The most pairs of changed branches that are compared, and the keys of each.
const MAX_PAIRS: usize = 4096;
const MAX_KEYS: usize = 32;

#[derive(Default)]
pub struct Branches {
    pub kept: Vec<(NodeId, NodeId)>,
    pub removed: Vec<NodeId>,
    pub added: Vec<NodeId>,
}

impl Branches {
    pub fn of(pair: &Pair, old: &[NodeId], new: &[NodeId]) -> Self {
        let mut by_class: HashMap<NodeId, Vec<NodeId>> = HashMap::new();
        for &id in new.iter().rev() {
            by_class.entry(pair.canonical[id as usize]).or_default().push(id);
        }
        let mut branches = Self::default();
        for &id in old {
            match by_class.get_mut(&pair.canonical[id as usize]).and_then(Vec::pop) {
                Some(same) => branches.kept.push((id, same)),
                None => branches.removed.push(id),
            }
        }
        let left: HashSet<NodeId> = by_class.into_values().flatten().collect();
        branches.added = new.iter().copied().filter(|id| left.contains(id)).collect();
        if branches.removed.len() * branches.added.len() <= MAX_PAIRS {
            branches.pair_by_similarity(&pair.graph);
        }
        branches
    }

    fn pair_by_similarity(&mut self, graph: &Graph) {
        let mut pairs = Vec::new();
        for &old in &self.removed {
            let rate = |&new: &NodeId| Some((Reverse(similarity(graph, old, new)?), old, new));
            pairs.extend(self.added.iter().filter_map(rate));
        }
        pairs.sort_unstable();
        for (_, old, new) in pairs {
            if self.removed.contains(&old) && self.added.contains(&new) {
                self.removed.retain(|&id| id != old);
                self.added.retain(|&id| id != new);
                self.kept.push((old, new));
            }
        }
    }
}

/// `None` for branches of different types, constants or tags.
fn similarity(graph: &Graph, old: NodeId, new: NodeId) -> Option<usize> {
    let (old, new) = (target(graph, old), target(graph, new));
    let kinds = graph.passing_kinds(&[old, new]);
    if kinds == Kinds::NONE || graph.values(&[old, new]).is_some_and(|values| values.is_empty()) {
        return None;
    }
    let mut similarity = 0;
    for (key, _) in graph[old].properties.iter().take(MAX_KEYS) {
        if let Some((before, after)) = graph.tag_values(old, key).zip(graph.tag_values(new, key)) {
            let is_kept = |value: &&Json| after.iter().any(|other| other.same_value(value));
            before.iter().find(|value| is_kept(value))?;
        }
        similarity += usize::from(graph.property(new, key).is_some());
    }
    Some(similarity)
}

/// The first member that a branch fixes to one value.
pub fn tag(graph: &Graph, id: NodeId) -> Option<(&str, &Json)> {
    let id = target(graph, id);
    graph[id].properties.iter().take(MAX_KEYS).find_map(|(key, _)| {
        if let [only] = graph.tag_values(id, key)?[..] { Some((key.as_str(), only)) } else { None }
    })
}
