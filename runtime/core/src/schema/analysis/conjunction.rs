//! The parts of a conjunction, and whether two conjunctions can match one value.

use std::collections::HashSet;
use std::convert::Infallible;

use crate::json::Kinds;
use crate::schema::{Child, Graph, Node, NodeId, Pattern, Steps};

/// How deep to look for a member that tells two objects apart.
const MAX_DEPTH: usize = 3;

impl Node {
    /// The branches of its `anyOf` or `oneOf`, if it says nothing else.
    pub fn only_union(&self) -> Option<&[NodeId]> {
        let (([], branches @ [_, ..]) | (branches @ [_, ..], [])) =
            (&self.any_of[..], &self.one_of[..])
        else {
            return None;
        };
        let (any_of, one_of) = (self.any_of.clone(), self.one_of.clone());
        (*self == Self { any_of, one_of, ..Self::default() }).then_some(branches)
    }
}

impl Graph {
    /// The conjunction with everything that it brings in through `$ref` and `allOf`.
    pub fn conjuncts(&self, nodes: &[NodeId]) -> Vec<NodeId> {
        self.reach(nodes, Node::conjuncts)
    }

    /// The same conjunction without wrappers that add nothing, so that two references to one
    /// definition are seen to be the same.
    pub fn unwrapped(&self, nodes: &[NodeId]) -> Vec<NodeId> {
        let (mut kept, mut seen) = (Vec::new(), HashSet::new());
        let mut pending: Vec<NodeId> = nodes.iter().rev().copied().collect();
        while let Some(id) = pending.pop() {
            if !seen.insert(id) {
                continue;
            }
            let node = &self[id];
            let is_wrapper = node.properties.is_empty()
                && self.kinds(&node.all_of).without(node.kinds) == Kinds::NONE
                && *node
                    == Node { kinds: node.kinds, all_of: node.all_of.clone(), ..Node::default() };
            if is_wrapper && (node.all_of.len() < 2 || self.notes(id).name.is_none()) {
                pending.extend(node.all_of.iter().rev());
            } else {
                kept.push(id);
            }
        }
        kept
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
        let mut found = Vec::new();
        for &id in conjuncts {
            let Ok(_) = self.step(id, Child::Member(key), finds, |inner| found.push(inner));
        }
        found
    }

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
        let (a, b) = (self.conjuncts(a), self.conjuncts(b));
        let tells_apart = |key: &String| {
            let (a, b) = (self.member_nodes(&a, key), self.member_nodes(&b, key));
            self.disjoint_within(&a, &b, Kinds::ALL, depth - 1)
        };
        self.required(&both).iter().any(tells_apart)
    }
}
