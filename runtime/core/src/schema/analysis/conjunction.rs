//! The parts of a conjunction, and whether two conjunctions can match one value.

use std::convert::Infallible;

use crate::json::Kinds;
use crate::schema::{Budget, Child, Graph, Node, NodeId, Pattern, Steps, reach};
use crate::slim::Collect;

/// How deep to look for a member that tells two objects apart.
const MAX_DEPTH: usize = 3;
/// The steps for one comparison of two conjunctions, beside one for each key that it reads.
const COMPARISON: usize = 16;

impl Node {
    /// The branches of its `anyOf` or `oneOf`, if it says nothing else.
    pub fn only_union(&self) -> Option<&[NodeId]> {
        let (([], branches @ [_, ..]) | (branches @ [_, ..], [])) =
            (&self.any_of[..], &self.one_of[..])
        else {
            return None;
        };
        let mut bare = Self { any_of: self.any_of.clone(), ..Self::default() };
        bare.copy_keyword(self, "oneOf");
        (*self == bare).then_some(branches)
    }
}

impl Graph {
    /// The conjunction with everything that it brings in through `$ref` and `allOf`.
    pub fn conjuncts(&self, nodes: &[NodeId]) -> Vec<NodeId> {
        match *nodes {
            [only] if self[only].all_of.is_empty() => vec![only],
            _ => self.reach(nodes, Node::conjuncts),
        }
    }

    /// The same conjunction without wrappers that add nothing, so that two references to one
    /// definition are seen to be the same.
    pub fn unwrapped(&self, nodes: &[NodeId]) -> Vec<NodeId> {
        let is_wrapper = |id: NodeId| {
            let node = &self[id];
            node.properties.is_empty()
                && node.any_of.is_empty()
                && (node.all_of.len() < 2 || self.notes(id).name.is_none())
                && self.kinds(&node.all_of).without(node.kinds) == Kinds::NONE
                && *node
                    == Node { kinds: node.kinds, all_of: node.all_of.clone(), ..Node::default() }
        };
        let wrapped = |id| if is_wrapper(id) { self[id].conjuncts() } else { Vec::new() };
        let mut inner = reach(nodes, &wrapped);
        inner.retain(|&id| !is_wrapper(id));
        inner
    }

    /// The one node that `id` is, or wraps.
    pub fn only_part(&self, id: NodeId) -> Option<NodeId> {
        if let [only] = self.unwrapped(&[id])[..] { Some(only) } else { None }
    }

    /// The nodes that the nodes' own keywords put on the member `key`.
    pub fn member_nodes(&self, conjuncts: &[NodeId], key: &str) -> Vec<NodeId> {
        self.member_by(conjuncts, key, &|pattern, key| {
            pattern.is_match(key, &mut Steps::new()) == Ok(true)
        })
    }

    /// The same, where `finds` tells whether a pattern matches the key.
    pub fn member_by(
        &self,
        conjuncts: &[NodeId],
        key: &str,
        finds: &dyn Fn(&Pattern, &str) -> bool,
    ) -> Vec<NodeId> {
        let finds = |pattern: &Pattern, key: &str| Ok::<_, Infallible>(finds(pattern, key));
        let mut found = Vec::with_capacity(conjuncts.len().min(1));
        for &id in conjuncts {
            let Ok(_) = self.step(id, Child::Member(key), finds, |inner| found.push(inner));
        }
        found
    }

    /// Whether it is proved that no value of `kinds` matches both, under the standard reading.
    pub fn disjoint(&self, a: &[NodeId], b: &[NodeId], kinds: Kinds) -> bool {
        self.disjoint_within(a, b, kinds, &mut Budget::new(1 << 20))
    }

    /// The same, as far as `budget` goes.
    pub(crate) fn disjoint_within(
        &self,
        a: &[NodeId],
        b: &[NodeId],
        kinds: Kinds,
        budget: &mut Budget,
    ) -> bool {
        self.compare(a, b, kinds, MAX_DEPTH, budget)
    }

    /// Whether it is proved, within `budget`, that no value of `kinds` matches two of `branches`.
    pub fn all_disjoint_within(
        &self,
        branches: &[NodeId],
        kinds: Kinds,
        budget: &mut Budget,
    ) -> bool {
        Kinds::EACH.into_iter().filter(|kind| kind.overlaps(kinds)).all(|kind| {
            let rivals = branches
                .iter()
                .copied()
                .filter(|&id| self.kinds(&[id]).overlaps(kind))
                .collect_vec();
            let is_apart = |at: usize| {
                rivals[..at]
                    .iter()
                    .all(|&it| self.disjoint_within(&[it], &[rivals[at]], kind, budget))
            };
            kind == Kinds::OBJECT && self.are_tagged_apart(&rivals)
                || (1..rivals.len()).all(is_apart)
        })
    }

    fn compare(
        &self,
        a: &[NodeId],
        b: &[NodeId],
        kinds: Kinds,
        depth: usize,
        budget: &mut Budget,
    ) -> bool {
        if budget.spend(COMPARISON).is_none() {
            return false;
        }
        let both = [a, b].concat();
        let common = self.kinds(&both) & kinds;
        if common == Kinds::NONE || self.values(&both).is_some_and(|values| values.is_empty()) {
            return true;
        }
        if common != Kinds::OBJECT || depth == 0 {
            return false;
        }
        let (a, b, keys) = (self.conjuncts(a), self.conjuncts(b), self.required(&both));
        budget.charge(keys.len());
        keys.iter().any(|key| {
            let (a, b) = (self.member_nodes(&a, key), self.member_nodes(&b, key));
            self.compare(&a, &b, Kinds::ALL, depth - 1, budget)
        })
    }
}
