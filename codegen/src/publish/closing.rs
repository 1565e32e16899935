//! Decides where a printed schema can say, in standard keywords, that an object is closed.
//!
//! Closing is decided over all the schemas on a value, so a schema that shares its value with
//! others must not be closed on its own. Where no keyword fits, the object is printed as it was written.

use std::collections::HashSet;

use toolcast_runtime::__private::{Kinds, Node, NodeId};

use crate::analysis::{Schemas, has_opener};
use crate::lower::graph::{appliers, children, subschemas};

pub(super) struct Closing<'s> {
    schemas: &'s Schemas,
    /// Nodes that somewhere share their value with another that speaks of keys.
    shared: HashSet<NodeId>,
}

#[derive(PartialEq)]
enum Role {
    /// It alone speaks of the value's keys.
    Alone,
    /// It leaves the keys to exactly one subschema at a time.
    Forwards,
    Combines,
}

impl<'s> Closing<'s> {
    pub fn new(schemas: &'s Schemas, nodes: &[NodeId]) -> Self {
        let mut closing = Self { schemas, shared: HashSet::new() };
        let (mut combined, mut entangled) = (Vec::new(), Vec::new());
        for &id in nodes {
            let node = &schemas[id];
            entangled.extend([node.not, node.condition, node.contains].into_iter().flatten());
            if closing.role(id) == Role::Combines {
                combined.extend(appliers(node));
            }
            entangled.extend(closing.clashing_children(id));
        }
        closing.shared.extend(schemas.reach(&combined, appliers));
        closing.shared.extend(schemas.reach(&entangled, subschemas));
        closing
    }

    /// The keyword to set to `false` on a node, and the required keys that then need a property.
    pub fn keyword(&self, id: NodeId) -> Option<(&'static str, Vec<String>)> {
        let schemas = self.schemas;
        let applying = schemas.reach(&[id], appliers);
        let closes = schemas.covers_keys(&[id]) && applying.iter().any(|&id| schemas[id].closes);
        if self.shared.contains(&id)
            || !closes
            || applying.iter().any(|&id| has_opener(&schemas[id]))
        {
            return None;
        }
        let keyword = match self.role(id) {
            Role::Alone => "additionalProperties",
            Role::Forwards
                if !appliers(&schemas[id]).iter().any(|inner| self.shared.contains(inner)) =>
            {
                return None;
            }
            Role::Forwards | Role::Combines => "unevaluatedProperties",
        };
        let mut undeclared = Vec::new();
        for owner in applying {
            let required = schemas[owner].required.iter();
            undeclared.extend(required.filter(|key| !self.declare(&[id, owner], key)).cloned());
        }
        undeclared.sort_unstable();
        undeclared.dedup();
        Some((keyword, undeclared))
    }

    /// Whether `key` is a property whenever `nodes` apply: their own, or of each branch of a union.
    fn declare(&self, nodes: &[NodeId], key: &str) -> bool {
        let schemas = self.schemas;
        let has_key = |nodes: &[NodeId]| {
            schemas
                .atoms(nodes)
                .into_iter()
                .any(|id| schemas[id].properties.iter().any(|(name, _)| name == key))
        };
        let in_each = |branches: &[NodeId]| {
            !branches.is_empty() && branches.iter().all(|&branch| has_key(&[branch]))
        };
        has_key(nodes)
            || schemas
                .atoms(nodes)
                .into_iter()
                .any(|id| in_each(&schemas[id].any_of) || in_each(&schemas[id].one_of))
    }

    fn role(&self, id: NodeId) -> Role {
        let (schemas, node) = (self.schemas, &self.schemas[id]);
        let describes = |id: &NodeId| {
            schemas.reach(&[*id], appliers).into_iter().any(|id| !children(&schemas[id]).is_empty())
        };
        let inner: Vec<NodeId> = appliers(node).into_iter().filter(describes).collect();
        if inner.is_empty() {
            return Role::Alone;
        }
        let one_at_a_time = |branches: &[NodeId]| {
            let apart = |at: usize| {
                branches[..at].iter().all(|&earlier| {
                    [Kinds::OBJECT, Kinds::ARRAY]
                        .into_iter()
                        .all(|kind| schemas.disjoint(&[earlier], &[branches[at]], kind))
                })
            };
            appliers(node).len() == branches.len() && (0..branches.len()).all(apart)
        };
        let silent = !speaks_of_keys(node) && children(node).is_empty();
        let forwards = (node.all_of.len() == 1 && appliers(node).len() == 1)
            || one_at_a_time(&node.any_of)
            || one_at_a_time(&node.one_of);
        if silent && forwards { Role::Forwards } else { Role::Combines }
    }

    /// The subschemas of members and items that can meet another on one value.
    fn clashing_children(&self, id: NodeId) -> Vec<NodeId> {
        let schemas = self.schemas;
        if appliers(&schemas[id]).is_empty() && schemas[id].pattern_properties.is_empty() {
            return Vec::new();
        }
        let has_keys = |child: NodeId| {
            schemas.reach(&[child], subschemas).into_iter().any(|id| speaks_of_keys(&schemas[id]))
        };
        let mut seen: Vec<(NodeId, Option<&str>, NodeId)> = Vec::new();
        let mut clashing = Vec::new();
        for owner in schemas.reach(&[id], appliers) {
            let node = &schemas[owner];
            for child in children(node).into_iter().filter(|&child| has_keys(child)) {
                let key = node
                    .properties
                    .iter()
                    .find(|(_, id)| *id == child)
                    .map(|(key, _)| key.as_str());
                for &(other_owner, other_key, other) in &seen {
                    let same_place = key.is_none() || other_key.is_none() || key == other_key;
                    let together = || {
                        if owner == other_owner {
                            !node.pattern_properties.is_empty()
                        } else {
                            !schemas.disjoint(&[owner], &[other_owner], Kinds::ALL)
                        }
                    };
                    if same_place
                        && together()
                        && schemas.unwrapped(&[child]) != schemas.unwrapped(&[other])
                    {
                        clashing.extend([child, other]);
                    }
                }
                seen.push((owner, key, child));
            }
        }
        clashing
    }
}

fn speaks_of_keys(node: &Node) -> bool {
    node.closes || !node.properties.is_empty() || !node.required.is_empty() || has_opener(node)
}
