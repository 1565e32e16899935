//! A plain node's properties, laid out for finding the members of a call.
//!
//! Which key comes next cannot be predicted, and each key's own text lies in another cache line.
//! So all keys are first compared at once by a byte each, and a short one is kept in its entry.

use super::{Node, NodeId};
use crate::json::Text;
use crate::json::simd::positions_of;
use crate::slim::{PushAll, SmallSet};

/// The longest key that an entry holds.
const KEY_BYTES: usize = 18;
const TAGS: usize = 16;

#[derive(Debug, Clone, Copy)]
pub struct Property {
    pub node: NodeId,
    pub is_required: bool,
    /// It is 0 for a key that does not fit.
    length: u8,
    key: [u8; KEY_BYTES],
}

#[derive(Debug, Clone, Default)]
pub struct Properties {
    /// In the node's order.
    pub list: Box<[Property]>,
    /// How many of them are required.
    pub required: u32,
    /// The [`tag`] of each of the first keys.
    tags: [u8; TAGS],
}

impl Properties {
    pub(super) fn of(node: &Node) -> Self {
        let required = SmallSet::of(node.required.iter().map(Text::as_str));
        let (mut list, mut tags) = (Vec::with_capacity(node.properties.len()), [0; TAGS]);
        list.push_all(node.properties.iter().map(|&(ref name, node)| {
            let (mut key, length) =
                ([0; KEY_BYTES], if name.len() > KEY_BYTES { 0 } else { name.len() });
            key[..length].copy_from_slice(&name.as_bytes()[..length]);
            Property {
                node,
                is_required: required.contains(&name.as_str()),
                length: length as u8,
                key,
            }
        }));
        for (slot, (name, _)) in tags.iter_mut().zip(&node.properties) {
            *slot = tag(name.as_bytes());
        }
        let required = list.iter().filter(|property| property.is_required).count() as u32;
        Self { list: list.into(), required, tags }
    }

    /// The position of `key`, if it is short and among the first. `None` decides nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn guess(&self, key: &str) -> Option<usize> {
        let position = positions_of(tag(key.as_bytes()), &self.tags).trailing_zeros() as usize;
        let property = self.list.get(position).filter(|property| property.length > 0)?;
        (property.key.get(..property.length.into()) == Some(key.as_bytes())).then_some(position)
    }
}

#[inline]
fn tag(key: &[u8]) -> u8 {
    let byte = |at: usize| key.get(at).map_or(0, |&byte| u32::from(byte));
    let length = key.len();
    let mixed = (length as u32) << 24
        | byte(0) << 16
        | byte(length / 2) << 8
        | byte(length.wrapping_sub(1));
    (mixed.wrapping_mul(0x9e37_79b9) >> 24) as u8
}

#[cfg(test)]
mod tests {
    use super::super::{Graph, Notes};
    use super::*;

    #[test]
    fn every_key_is_found_and_no_other() {
        let alike = (0..40).map(|length| "k".repeat(length));
        // These have one tag.
        let keys: Vec<String> =
            ["axaaa", "ayaaa"].map(String::from).into_iter().chain(alike).collect();
        for count in [0, 1, 2, 3, 16, 17, 30, 42] {
            let properties = keys[..count].iter().map(|key| (Text::new(key), 0)).collect();
            let mut graph = Graph::default();
            let id = graph.add(Node { properties, ..Node::default() }, Notes::default());
            for (position, key) in keys.iter().enumerate() {
                let found = graph.plain_property(id, key).map(|(position, _)| position);
                assert_eq!(found, (position < count).then_some(position), "{key} of {count}");
                assert!(graph.plain_property(id, &format!("{key}\0")).is_none());
            }
        }
    }
}
