//! What can be told of a node without matching it: the grounds for guessing which branch was meant.

use super::evaluate::Mode;
use super::keywords::own_kinds;
use super::tape::{Instance, View};
use crate::rules::{Kinds, Node, NodeId, Rules};

/// The nodes that one question may visit, and how deep. Past these the answer is "it could".
const VISITS: usize = 2048;
const DEPTH: usize = 40;

impl Rules {
    pub(crate) fn get(&self, id: NodeId) -> Option<&Node> {
        self.nodes().get(id as usize)
    }

    pub(crate) fn each(&self, nodes: &[NodeId]) -> impl Iterator<Item = &Node> + Clone {
        nodes.iter().filter_map(|&id| self.get(id))
    }

    /// Whether some choice among the unions of node `id` leaves only nodes that pass `test`.
    pub(crate) fn could(&self, id: NodeId, test: &dyn Fn(NodeId, &Node) -> bool) -> bool {
        self.could_within(id, test, DEPTH, &mut { VISITS })
    }

    fn could_within(
        &self,
        id: NodeId,
        test: &dyn Fn(NodeId, &Node) -> bool,
        depth: usize,
        visits: &mut usize,
    ) -> bool {
        let Some(node) = self.get(id).filter(|_| depth > 0 && *visits > 0) else { return true };
        *visits -= 1;
        let mut could = |part: &NodeId| self.could_within(*part, test, depth - 1, visits);
        test(id, node)
            && node.all_of.iter().all(&mut could)
            && (node.any_of.is_empty() || node.any_of.iter().any(&mut could))
            && (node.one_of.is_empty() || node.one_of.iter().any(&mut could))
    }

    /// [`Rules::could`], with `test` put to the nodes that `properties` gives to `key`.
    pub(crate) fn member_could(
        &self,
        id: NodeId,
        key: &str,
        test: &dyn Fn(NodeId, &Node) -> bool,
    ) -> bool {
        self.could(id, &|id, _| self.property(id, key).is_none_or(|child| self.could(child, test)))
    }

    pub(crate) fn could_be(&self, id: NodeId, kinds: Kinds) -> bool {
        self.could(id, &|_, node| own_kinds(node, Mode::Strict).overlaps(kinds))
    }

    /// Whether node `id` has no `enum`, or one with `value` in it.
    pub(crate) fn enum_allows(&self, id: NodeId, value: Instance<'_>) -> bool {
        match (self.get(id).and_then(|node| node.values.as_ref()), value.view()) {
            (None, _) => true,
            (Some(_), View::String(text)) => self.lists(id, text),
            (Some(values), _) => values.iter().any(|listed| value.equals_json(listed)),
        }
    }

    /// Whether `key` is in the `properties` or `required` of one of `nodes`.
    pub(crate) fn declares(&self, nodes: &[NodeId], key: &str) -> bool {
        nodes.iter().any(|&id| {
            self.property(id, key).is_some()
                || self.get(id).is_some_and(|node| node.required.iter().any(|name| name == key))
        })
    }

    /// The keys in the `properties` and `required` of `nodes`, perhaps more than once.
    pub(crate) fn declared(&self, nodes: &[NodeId]) -> impl Iterator<Item = &str> + Clone {
        nodes.iter().filter_map(|&id| Some((id, self.get(id)?))).flat_map(move |(id, node)| {
            let only_required =
                node.required.iter().filter(move |key| self.property(id, key).is_none());
            node.properties.iter().map(|(key, _)| key).chain(only_required).map(String::as_str)
        })
    }

    /// The strings in the `enum`s of `nodes`.
    pub(crate) fn listed_strings(&self, nodes: &[NodeId]) -> impl Iterator<Item = &str> {
        let values = self.each(nodes).filter_map(|node| node.values.as_ref()).flatten();
        values.filter_map(|value| value.as_str())
    }

    /// `nodes`, and all that may apply to the same value through them.
    pub(crate) fn beneath(&self, nodes: &[NodeId]) -> Vec<NodeId> {
        let mut found = nodes.to_vec();
        let mut next = 0;
        while let Some(node) = found.get(next).and_then(|&id| self.get(id)) {
            next += 1;
            let branches = node.all_of.iter().chain(&node.any_of).chain(&node.one_of);
            let dependent = node.dependent_schemas.iter().map(|(_, schema)| schema);
            for part in branches.chain(&node.then).chain(&node.otherwise).chain(dependent) {
                if !found.contains(part) {
                    found.push(*part);
                }
            }
        }
        found
    }
}
