//! Changes to defaults, descriptions and other annotations.

use std::collections::{HashMap, HashSet};
use std::iter;

use toolcast_core::json::quote::Name;
use toolcast_core::json::{Json, Text};
use toolcast_core::schema::{Graph, NodeId};

use super::super::change::{Change, Subject};
use super::super::pair::target;
use super::super::phrases::describe_change;
use super::walk::{Site, Walk};

impl Walk<'_> {
    /// A place has the annotations of all that it refers to, and of `branches`: those that stand for
    /// it, where only one side is a union. Each of a definition's counts at the first place that has it.
    pub(super) fn notes(&mut self, site: &Site, node_pair: usize, branches: Option<[NodeId; 2]>) {
        let graph = self.graph;
        let entries = |id: &NodeId| &graph.notes(*id).annotations;
        let mut sides = [site.old, site.new].map(|id| way_to_target(graph, id));
        let referring = sides.iter().flat_map(|way| way.iter().rev().skip(1));
        let mut keys: HashSet<&str> = referring.flat_map(entries).map(|(key, _)| &**key).collect();
        for (way, branch) in sides.iter_mut().zip(branches.into_iter().flatten()) {
            way.extend(way_to_target(graph, branch));
        }
        for (key, _) in sides.iter().flatten().flat_map(entries) {
            if !keys.contains(&**key) && self.noted.insert((node_pair, key)) {
                keys.insert(key);
            }
        }
        let [old, new] = sides.map(|way| {
            let all = way.iter().flat_map(entries);
            Vec::from_iter(all.filter(|(key, _)| keys.contains(&**key)).cloned())
        });
        annotations(&old, &new).into_iter().for_each(|change| self.record(site, change));
    }
}

/// `id`, each node that it only refers to, and last its target.
fn way_to_target(graph: &Graph, id: NodeId) -> Vec<NodeId> {
    let end = target(graph, id);
    let next = |&id: &NodeId| match graph[id].all_of[..] {
        _ if id == end => None,
        [only] => Some(only),
        _ => Some(end),
    };
    iter::successors(Some(id), next).collect()
}

/// How some annotations changed. Of two with one name, the first counts.
pub fn annotations(old: &[(Text, Json)], new: &[(Text, Json)]) -> Vec<Change> {
    let [before, after] = [old, new]
        .map(|entries| entries.iter().rev().map(|(key, it)| (key, it)).collect::<HashMap<_, _>>());
    let mut seen = HashSet::new();
    let keys = old.iter().chain(new).map(|(key, _)| key).filter(|key| seen.insert(*key));
    keys.filter_map(|key| {
        let (subject, what) = match key.as_str() {
            "default" => (Subject::Default, "the default".to_owned()),
            "description" => (Subject::Description, "the description".to_owned()),
            _ => (Subject::Annotation, Name(key).to_string()),
        };
        let message = describe_change(what, before.get(key).copied(), after.get(key).copied())?;
        Some(Change::harmless(subject, message))
    })
    .collect()
}
