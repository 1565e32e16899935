//! What can be told of a node without matching it: the grounds for guessing which branch was meant.

use crate::json::{Kinds, Text};
use crate::schema::{Budget, Graph, Mode, Node, NodeId, NodeSet, Route};
use crate::slim::PushAll;

/// The nodes that one question may visit. Past these the answer is "it could".
const VISITS: usize = 2048;

impl Graph {
    /// Whether some choice among the unions of node `id` leaves only nodes that pass `test`.
    pub fn could(&self, id: NodeId, test: &dyn Fn(NodeId, &Node) -> bool) -> bool {
        self.could_within(id, test, &mut Budget::new(VISITS))
    }

    fn could_within(
        &self,
        id: NodeId,
        test: &dyn Fn(NodeId, &Node) -> bool,
        budget: &mut Budget,
    ) -> bool {
        let node = &self[id];
        if node.all_of.len() >= budget.left() {
            return true;
        }
        budget.charge(1);
        let mut could = |part: &NodeId| self.could_within(*part, test, budget);
        test(id, node)
            && node.all_of.iter().all(&mut could)
            && (node.any_of.is_empty() || node.any_of.iter().any(&mut could))
            && (node.one_of.is_empty() || node.one_of.iter().any(&mut could))
    }

    /// [`Graph::could`], with `test` put to the nodes that `properties` gives to `key`.
    pub fn member_could(
        &self,
        id: NodeId,
        key: &str,
        test: &dyn Fn(NodeId, &Node) -> bool,
    ) -> bool {
        self.could(id, &|id, _| self.property(id, key).is_none_or(|child| self.could(child, test)))
    }

    /// Whether the `type` keywords of node `id` allow one of `kinds`.
    #[inline]
    pub fn could_be(&self, id: NodeId, kinds: Kinds) -> bool {
        if self.info(id).route == Route::Plain {
            return self.info(id).kinds.overlaps(kinds);
        }
        self.could(id, &|_, node| node.own_kinds(Mode::Strict).overlaps(kinds))
    }

    /// The keys in the `properties` and `required` of `nodes`, perhaps more than once.
    pub fn declared(&self, mut nodes: &[NodeId]) -> impl Iterator<Item = &str> + Clone {
        // A `flat_map` over a `chain` would be compiled again for each of its many users.
        let (mut id, mut properties, mut required) = (0, &[][..], &[][..]);
        std::iter::from_fn(move || {
            loop {
                if let Some((key, _)) = properties.split_off_first() {
                    return Some(Text::as_str(key));
                }
                match required.split_off_first().map(Text::as_str) {
                    Some(key) if self.property(id, key).is_none() => return Some(key),
                    Some(_) => {}
                    None => {
                        id = *nodes.split_off_first()?;
                        properties = &self[id].properties;
                        // A plain node requires only its own properties.
                        if self.info(id).route != Route::Plain {
                            required = &self[id].required;
                        }
                    }
                }
            }
        })
    }

    /// The strings in the `enum`s of `nodes`.
    pub fn listed_strings(&self, nodes: &[NodeId]) -> impl Iterator<Item = &str> {
        let values = self.each(nodes).filter_map(|node| node.values.as_ref()).flatten();
        values.filter_map(|value| value.as_str())
    }

    /// `nodes`, and then all that may apply to the same value through them, nearest first.
    pub fn beneath(&self, nodes: &[NodeId]) -> Vec<NodeId> {
        let mut found = nodes.to_vec();
        if !self.each(nodes).any(Node::applies_in_place) {
            return found;
        }
        let mut seen = NodeSet::of(nodes);
        let mut next = 0;
        while let Some(&id) = found.get(next) {
            next += 1;
            found.push_all(self[id].appliers().into_iter().filter(|&part| seen.insert(part)));
        }
        found
    }
}
