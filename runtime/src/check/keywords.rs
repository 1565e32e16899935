//! The keywords that look at a value itself, and those that hand its content to other nodes.

use std::cmp::Ordering;

use super::Limit;
use super::equal::Hashes;
use super::evaluate::{Evaluator, Mode};
use super::tape::{Instance, View};
use crate::json::{Number, Numeral};
use crate::rules::{Kinds, Node, NodeId};

/// What a value breaks, among the keywords that need no other node.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Broken {
    Type,
    Enum,
    Range,
    Multiple,
    Length,
    Pattern,
    Format,
}

/// The types that `node` itself lets through.
pub(crate) fn own_kinds(node: &Node, mode: Mode) -> Kinds {
    if node.implies_object && mode == Mode::Strict {
        node.kinds & Kinds::OBJECT
    } else {
        node.kinds
    }
}

/// Whether `count` items are enough for `contains`, and not too many.
pub(crate) fn contains_enough(node: &Node, count: usize) -> bool {
    within(count, node.min_contains.or(Some(1)), node.max_contains)
}

/// The node for the item at `position`, `unevaluatedItems` aside.
pub(crate) fn item_node(node: &Node, position: usize) -> Option<NodeId> {
    node.prefix_items.get(position).copied().or(node.items)
}

pub(super) fn within(count: usize, min: Option<u64>, max: Option<u64>) -> bool {
    (min.unwrap_or(0)..=max.unwrap_or(u64::MAX)).contains(&(count as u64))
}

fn broken_by_number(node: &Node, number: Numeral<'_>) -> Option<Broken> {
    let is = |bound: &Option<Number>, outside: fn(Ordering) -> bool| {
        bound.as_ref().is_some_and(|bound| outside(number.compare(bound.numeral())))
    };
    if is(&node.minimum, Ordering::is_lt)
        || is(&node.maximum, Ordering::is_gt)
        || is(&node.exclusive_minimum, Ordering::is_le)
        || is(&node.exclusive_maximum, Ordering::is_ge)
    {
        return Some(Broken::Range);
    }
    let step = node.multiple_of.as_ref()?;
    (!number.is_multiple_of(step.numeral())).then_some(Broken::Multiple)
}

impl Evaluator<'_> {
    /// The first keyword of node `id` that `value` breaks by its type, size or scalar value.
    pub fn broken_keyword(
        &mut self,
        id: NodeId,
        value: Instance<'_>,
        mode: Mode,
    ) -> Result<Option<Broken>, Limit> {
        let node = self.node(id)?;
        let view = value.view();
        self.memory.work += value.len() as u64 / 32;
        let kinds = own_kinds(node, mode);
        if kinds != Kinds::ALL && !kinds.overlaps(value.kind()) {
            return Ok(Some(Broken::Type));
        }
        if node.values.is_some() && !self.rules.enum_allows(id, value) {
            return Ok(Some(Broken::Enum));
        }
        let size = |min, max| (!within(value.len(), min, max)).then_some(Broken::Length);
        Ok(match view {
            View::Null | View::Bool(_) => None,
            View::Number(number) => broken_by_number(node, number),
            View::String(text) => self.broken_by_string(node, text)?,
            View::Array => size(node.min_items, node.max_items),
            View::Object => size(node.min_properties, node.max_properties),
        })
    }

    fn broken_by_string(&mut self, node: &Node, text: &str) -> Result<Option<Broken>, Limit> {
        if node.min_length.or(node.max_length).is_some()
            && !within(text.chars().count(), node.min_length, node.max_length)
        {
            return Ok(Some(Broken::Length));
        }
        if let Some(pattern) = &node.pattern
            && !self.finds(pattern, text)?
        {
            return Ok(Some(Broken::Pattern));
        }
        Ok(node.format.is_some_and(|format| !format.matches(text)).then_some(Broken::Format))
    }

    /// Whether the items or members of `value` pass node `id`.
    pub(super) fn content_matches(
        &mut self,
        id: NodeId,
        value: Instance<'_>,
        mode: Mode,
    ) -> Result<bool, Limit> {
        if !value.is_container() {
            return Ok(true);
        }
        self.memory.work += value.len() as u64;
        let passed = if value.is_array() {
            self.items_match(self.node(id)?, value, mode)?
        } else {
            self.members_match(id, value, mode)?
        };
        Ok(passed && self.unevaluated_match(id, value, mode)?)
    }

    fn items_match(&mut self, node: &Node, array: Instance<'_>, mode: Mode) -> Result<bool, Limit> {
        for (position, item) in array.items().enumerate() {
            let Some(child) = item_node(node, position) else { break };
            if !self.matches(child, item, mode)? {
                return Ok(false);
            }
        }
        if let Some(wanted) = node.contains
            && !contains_enough(node, self.count_matches(wanted, array)?)
        {
            return Ok(false);
        }
        Ok(!node.unique_items || self.repeated_item(array).is_none())
    }

    /// How many items of `array` count towards `contains`.
    pub fn count_matches(&mut self, wanted: NodeId, array: Instance<'_>) -> Result<usize, Limit> {
        let mut count = 0;
        for item in array.items() {
            count += usize::from(self.matches(wanted, item, Mode::Plain)?);
        }
        Ok(count)
    }

    /// The positions of the first two items that are equal.
    pub fn repeated_item(&mut self, array: Instance<'_>) -> Option<(usize, usize)> {
        self.memory.work += u64::from(array.end() - array.index);
        Hashes::repeated_item(&mut self.memory.hashes, array)
    }

    fn members_match(
        &mut self,
        id: NodeId,
        object: Instance<'_>,
        mode: Mode,
    ) -> Result<bool, Limit> {
        let node = self.node(id)?;
        if !required_keys(node, object).all(|(key, _)| object.has(key)) {
            return Ok(false);
        }
        let set = self.memory.applied.len();
        for (key, value) in object.members() {
            let mut passed = match node.property_names {
                Some(names) => self.matches(names, key, mode)?,
                None => true,
            };
            self.apply_to_member(id, key.text(), set)?;
            for position in set..self.memory.applied.len() {
                passed = passed && self.matches(self.memory.applied[position], value, mode)?;
            }
            self.memory.applied.truncate(set);
            if !passed {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Adds to the set `applied[set..]` what node `id` asks of the member `key`,
    /// `unevaluatedProperties` aside, and says whether it asks anything.
    pub fn apply_to_member(&mut self, id: NodeId, key: &str, set: usize) -> Result<bool, Limit> {
        let node = self.node(id)?;
        let declared = self.rules.property(id, key);
        let mut found = declared.is_some();
        self.apply(declared, set);
        for (pattern, child) in &node.pattern_properties {
            if self.finds(pattern, key)? {
                found = true;
                self.apply(Some(*child), set);
            }
        }
        if !found {
            self.apply(node.additional_properties, set);
        }
        Ok(found || node.additional_properties.is_some())
    }

    /// Adds a node to the set `applied[set..]`.
    pub fn apply(&mut self, id: Option<NodeId>, set: usize) {
        if let Some(id) = id.filter(|id| !self.memory.applied[set..].contains(id)) {
            self.memory.applied.push(id);
        }
    }
}

/// The keys that `node` requires of `object`, each with the key that calls for it, if one does.
pub(crate) fn required_keys<'n>(
    node: &'n Node,
    object: Instance<'_>,
) -> impl Iterator<Item = (&'n str, Option<&'n str>)> {
    let triggered = node.dependent_required.iter().filter(move |(cause, _)| object.has(cause));
    let dependent = triggered
        .flat_map(|(cause, keys)| keys.iter().map(move |key| (key.as_str(), Some(cause.as_str()))));
    node.required.iter().map(|key| (key.as_str(), None)).chain(dependent)
}
