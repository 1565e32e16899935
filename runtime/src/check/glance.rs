//! A quick look that clears most of a refused call, so that the search for faults can skip it.
//!
//! It only ever proves a value valid, and only under plain nodes. Whatever it doubts is left to the evaluator.

use super::keywords::within;
use super::tape::{Instance, Tag};
use crate::json::Numeral;
use crate::rules::{Digest, Kinds, Node, NodeId, Rules};

#[derive(Clone, Copy)]
pub(crate) struct Glance<'r> {
    rules: &'r Rules,
    nodes: &'r [Node],
    digests: &'r [Digest],
    /// The token at which the last look stopped. Looking again at what holds it would stop there again.
    doubted: u32,
}

impl<'r> Glance<'r> {
    pub fn new(rules: &'r Rules) -> Self {
        Self { rules, nodes: rules.nodes(), digests: rules.digests(), doubted: 0 }
    }

    pub fn is_plain(&self, id: NodeId) -> bool {
        self.digests.get(id as usize).is_some_and(|digest| digest.plain.is_some())
    }

    /// Whether `value` surely passes when node `id` alone applies to it, closing included.
    pub fn clears(&mut self, id: NodeId, value: Instance<'_>) -> bool {
        !(value.index..value.end()).contains(&self.doubted) && self.look(id, value).is_some()
    }

    fn look(&mut self, id: NodeId, value: Instance<'_>) -> Option<()> {
        self.doubted = value.index;
        let (node, plain) =
            (self.nodes.get(id as usize)?, self.digests.get(id as usize)?.plain.as_ref()?);
        let takes = |kinds| plain.kinds.overlaps(kinds);
        let unlisted = node.values.is_none();
        let passes = match value.tag() {
            Tag::Null => takes(Kinds::NULL) && unlisted,
            Tag::False | Tag::True => takes(Kinds::BOOLEAN) && unlisted,
            Tag::Number => {
                let number = Numeral(value.text());
                let typed =
                    takes(Kinds::INTEGER) && (takes(Kinds::FRACTION) || number.is_integer());
                typed && unlisted && (plain.safe.0..=plain.safe.1).contains(&number.to_f64())
            }
            Tag::Plain | Tag::Escaped => {
                let fits = |count| within(count, node.min_length, node.max_length);
                takes(Kinds::STRING)
                    // A character takes one to four bytes.
                    && (fits(value.len()) && fits(value.len().div_ceil(4)) || fits(value.text().chars().count()))
                    && (unlisted || self.rules.lists(id, value.text()))
                    && node.format.is_none_or(|format| format.matches(value.text()))
            }
            Tag::Array
                if takes(Kinds::ARRAY)
                    && unlisted
                    && within(value.len(), node.min_items, node.max_items) =>
            {
                return node
                    .items
                    .map_or(Some(()), |id| value.items().try_for_each(|item| self.look(id, item)));
            }
            Tag::Object
                if takes(Kinds::OBJECT)
                    && unlisted
                    && within(value.len(), node.min_properties, node.max_properties) =>
            {
                self.members(node, value)? & plain.required == plain.required
            }
            Tag::Array | Tag::Object => false,
        };
        passes.then_some(())
    }

    /// A bit for each property that is present, if every member passes.
    fn members(&mut self, node: &Node, object: Instance<'_>) -> Option<u64> {
        let (mut present, mut expected) = (0, 0);
        for (key, value) in object.members() {
            self.doubted = key.index;
            let is_key = |(name, _): &(String, NodeId)| name.as_bytes() == key.bytes();
            let in_order = node.properties.get(expected).is_some_and(is_key).then_some(expected);
            match (
                in_order.or_else(|| node.properties.iter().position(is_key)),
                node.additional_properties,
            ) {
                (Some(position), _) => {
                    (present, expected) = (present | 1 << position, position + 1);
                    self.look(node.properties[position].1, value)?;
                }
                (None, Some(rest)) => self.look(rest, value)?,
                (None, None) if node.closes => return None,
                (None, None) => {}
            }
        }
        Some(present)
    }
}
