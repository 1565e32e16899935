//! The step from a value to its child: which nodes apply there. Verdicts, faults, repairs and the
//! generator's types all take it here.

use super::node_info::Names;
use super::{Graph, NodeId, Pattern, Property};
use crate::json::{Instance, View};

/// Lists up to this long are scanned, and longer ones are hashed.
const SCANNED: usize = 24;

/// A member by its key, or an item by its position.
#[derive(Debug, Clone, Copy)]
pub enum Child<'k> {
    Member(&'k str),
    Item(usize),
}

impl Graph {
    /// Gives `apply` each node that node `id` puts on `child`, `unevaluated*` aside, and says
    /// whether there was one. `finds` tells whether a pattern matches a key.
    #[inline]
    pub fn step<E>(
        &self,
        id: NodeId,
        child: Child<'_>,
        mut finds: impl FnMut(&Pattern, &str) -> Result<bool, E>,
        mut apply: impl FnMut(NodeId),
    ) -> Result<bool, E> {
        let key = match child {
            Child::Member(key) => key,
            Child::Item(position) => return Ok(self.item(id, position).map(apply).is_some()),
        };
        let mut found = self.property(id, key).map(&mut apply).is_some();
        for (pattern, inner) in &self[id].pattern_properties {
            if finds(pattern, key)? {
                found = true;
                apply(*inner);
            }
        }
        Ok(found || self[id].additional_properties.map(apply).is_some())
    }

    /// The node that `prefixItems` or `items` of node `id` gives to the item at `position`.
    #[inline]
    pub fn item(&self, id: NodeId, position: usize) -> Option<NodeId> {
        self[id].prefix_items.get(position).copied().or(self[id].items)
    }

    /// The node that `properties` of node `id` gives to `key`.
    pub fn property(&self, id: NodeId, key: &str) -> Option<NodeId> {
        self.position(id, key).map(|position| self[id].properties[position].1)
    }

    /// Where `key` stands in the `properties` of node `id`.
    pub fn position(&self, id: NodeId, key: &str) -> Option<usize> {
        let properties = &self[id].properties;
        if properties.len() > SCANNED {
            return self.names(id).properties.get(key).copied();
        }
        properties.iter().position(|(name, _)| name == key)
    }

    /// The position of `key` and its property, if node `id` is plain and has it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn plain_property(&self, id: NodeId, key: &str) -> Option<(usize, Property)> {
        let properties = &self.info(id).properties;
        let position = properties.guess(key).or_else(|| self.position(id, key))?;
        Some((position, *properties.list.get(position)?))
    }

    /// Whether `key` is in the `required` of node `id`.
    pub fn requires(&self, id: NodeId, key: &str) -> bool {
        let required = &self[id].required;
        if required.len() > SCANNED {
            return self.names(id).required.contains(key);
        }
        required.iter().any(|name| name == key)
    }

    /// Whether `key` is in the `properties` or `required` of one of `nodes`.
    pub fn declares(&self, nodes: &[NodeId], key: &str) -> bool {
        nodes.iter().any(|&id| self.position(id, key).is_some() || self.requires(id, key))
    }

    /// Whether an object that exactly `nodes` apply to takes only the keys that they declare.
    pub fn is_closed(&self, nodes: &[NodeId]) -> bool {
        self.each(nodes).any(|node| node.closes) && !self.each(nodes).any(|node| node.opens())
    }

    /// Whether the `enum` of node `id` has the string `text`.
    pub fn lists(&self, id: NodeId, text: &str) -> bool {
        match &self[id].values {
            Some(values) if values.len() > SCANNED => self.names(id).strings.contains(text),
            Some(values) => values.iter().any(|value| value.as_str() == Some(text)),
            None => false,
        }
    }

    /// Whether node `id` has no `enum`, or one with `value` in it.
    pub fn enum_allows(&self, id: NodeId, value: Instance<'_>) -> bool {
        match (&self[id].values, value.view()) {
            (None, _) => true,
            (Some(_), View::String(text)) => self.lists(id, text),
            (Some(values), View::Number(number)) if values.len() > SCANNED => {
                self.names(id).numbers.contains(&number.hash_key())
            }
            (Some(values), _) => values.iter().any(|listed| value.equals_json(listed)),
        }
    }

    fn names(&self, id: NodeId) -> &Names {
        self.info(id).cache().names.get_or_init(|| Box::new(Names::of(&self[id])))
    }
}
