//! The keywords that look at a value itself, and those that hand its content to other nodes.

use std::cell::RefCell;
use std::cmp::Ordering;

use super::FaultKind;
use super::evaluate::Evaluator;
use crate::json::{Hashes, Instance, Json, Kinds, Limit, Number, Text, View};
use crate::schema::{Child, Graph, Mode, Node, NodeId, Pattern, RareKeywords, Steps};

/// Whether a value is of one of `kinds`. A number's digits are read only if they matter.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn takes(kinds: Kinds, view: View<'_>) -> bool {
    kinds.overlaps(match view {
        View::Null => Kinds::NULL,
        View::Bool(_) => Kinds::BOOLEAN,
        View::Number(_) if kinds & Kinds::NUMBER == Kinds::NUMBER => Kinds::NUMBER,
        View::Number(number) if number.is_integer() => Kinds::INTEGER,
        View::Number(_) => Kinds::FRACTION,
        View::String(_) => Kinds::STRING,
        View::Array => Kinds::ARRAY,
        View::Object => Kinds::OBJECT,
    })
}

/// The least and the most characters, items or members that `node` allows in a value of `kind`.
#[inline]
pub fn size_bounds(node: &Node, kind: Kinds) -> (Option<u64>, Option<u64>) {
    match kind {
        Kinds::STRING => (node.min_length, node.max_length),
        Kinds::ARRAY => (node.min_items, node.max_items),
        _ => (node.min_properties, node.max_properties),
    }
}

/// Whether `count` items are enough for `contains`, and not too many.
pub(crate) fn contains_enough(node: &Node, count: usize) -> bool {
    within(count, node.min_contains.or(Some(1)), node.max_contains)
}

pub fn within(count: usize, min: Option<u64>, max: Option<u64>) -> bool {
    (min.unwrap_or(0)..=max.unwrap_or(u64::MAX)).contains(&(count as u64))
}

/// [`Evaluator::keyword_fault`] without `type` and `enum`. `count` is a container's length.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn bound_fault(
    graph: &Graph,
    id: NodeId,
    view: View<'_>,
    count: usize,
    finds: impl FnOnce(&Pattern, &str) -> Result<bool, Limit>,
) -> Result<Option<FaultKind>, Limit> {
    let Node {
        // In `keyword_fault`.
        kinds: _,
        implies_object: _,
        values: _,
        // In `items_match`.
        items: _,
        // In `members_match`.
        properties: _,
        required: _,
        additional_properties: _,
        // In `Frame::advance`.
        all_of: _,
        any_of: _,
        // In `closes`.
        closes: _,
        rare: _,
    } = &graph[id];
    let RareKeywords {
        minimum,
        maximum,
        exclusive_minimum,
        exclusive_maximum,
        multiple_of,
        min_length,
        max_length,
        pattern,
        format,
        min_items,
        max_items,
        min_properties,
        max_properties,
        // In `items_match`.
        prefix_items: _,
        unique_items: _,
        contains: _,
        min_contains: _,
        max_contains: _,
        // In `members_match`.
        pattern_properties: _,
        property_names: _,
        dependent_required: _,
        // In `unevaluated_match`.
        unevaluated_items: _,
        unevaluated_properties: _,
        // In `Frame::advance`.
        one_of: _,
        not: _,
        condition: _,
        then: _,
        otherwise: _,
        dependent_schemas: _,
    } = &*graph[id];
    let size = |min, max| (!within(count, min, max)).then_some(FaultKind::WrongLength);
    Ok(match view {
        View::Null | View::Bool(_) => None,
        View::Array => size(*min_items, *max_items),
        View::Object => size(*min_properties, *max_properties),
        View::Number(number) => {
            let info = graph.info(id);
            let is = |bound: &Option<Number>, outside: fn(Ordering) -> bool| {
                bound.as_ref().is_some_and(|bound| outside(number.compare(bound.numeral())))
            };
            // Comparing digits is exact, but most numbers are far enough from the bounds for floats.
            if info.free.overlaps(Kinds::NUMBER)
                || (info.safe.0..=info.safe.1).contains(&number.to_f64())
            {
                None
            } else if is(minimum, Ordering::is_lt)
                || is(maximum, Ordering::is_gt)
                || is(exclusive_minimum, Ordering::is_le)
                || is(exclusive_maximum, Ordering::is_ge)
            {
                Some(FaultKind::OutOfRange)
            } else {
                let step = multiple_of.as_ref();
                step.filter(|it| !number.is_multiple_of(it.numeral()))
                    .map(|_| FaultKind::NotMultiple)
            }
        }
        View::String(text) => {
            let fits = |count| within(count, *min_length, *max_length);
            // A character takes one to four bytes.
            if !(fits(text.len()) && fits(text.len().div_ceil(4)) || fits(text.chars().count())) {
                Some(FaultKind::WrongLength)
            } else if let Some(pattern) = pattern
                && !finds(pattern, text)?
            {
                Some(FaultKind::Pattern)
            } else {
                format.filter(|format| !format.matches(text)).map(|_| FaultKind::Format)
            }
        }
    })
}

/// Whether a string or a number that an `enum` lists breaks a bound, a pattern or a format of `nodes`.
/// Neither a fault nor a definition offers such a value.
pub fn breaks_bounds(graph: &Graph, nodes: &[NodeId], listed: &Json, steps: &mut Steps) -> bool {
    let view = match listed {
        Json::String(text) => View::String(text),
        Json::Number(number) => View::Number(number.numeral()),
        _ => return false,
    };
    let mut finds =
        |it: &Pattern, text: &str| it.is_match(text, steps).map_err(|_| Limit::PatternSteps);
    nodes.iter().any(|&id| matches!(bound_fault(graph, id, view, 0, &mut finds), Ok(Some(_))))
}

impl Evaluator<'_> {
    /// The first keyword of node `id` that `value` breaks by its type, size or scalar value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn keyword_fault(
        &mut self,
        id: NodeId,
        value: Instance<'_>,
        mode: Mode,
    ) -> Result<Option<FaultKind>, Limit> {
        let (node, view) = (self.node(id), value.view());
        // The caller has the info in the cache, and a wrong type then needs nothing of the node.
        let kinds =
            if mode == Mode::Strict { self.graph.info(id).kinds } else { node.own_kinds(mode) };
        if !takes(kinds, view) {
            return Ok(Some(FaultKind::WrongType));
        }
        if let Some(values) = &node.values {
            let is_hashed = matches!(view, View::String(_) | View::Number(_));
            self.spend(if is_hashed { 1 } else { values.len().saturating_mul(value.size()) / 8 })?;
            if !self.graph.enum_allows(id, value) {
                return Ok(Some(FaultKind::NotInEnum));
            }
        }
        let count = if matches!(view, View::Array | View::Object) { value.len() } else { 0 };
        bound_fault(self.graph, id, view, count, |pattern, text| self.finds(pattern, text))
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
        self.spend(value.len())?;
        let passed = if value.is_array() {
            self.items_match(id, value, mode)?
        } else {
            self.members_match(id, value, mode)?
        };
        Ok(passed && self.unevaluated_match(id, value, mode)?)
    }

    fn items_match(&mut self, id: NodeId, array: Instance<'_>, mode: Mode) -> Result<bool, Limit> {
        let node = self.node(id);
        for (position, item) in array.items().enumerate() {
            let Some(child) = self.graph.item(id, position) else { break };
            if !self.matches(child, item, mode)? {
                return Ok(false);
            }
        }
        if let Some(wanted) = node.contains
            && !contains_enough(node, self.count_matches(wanted, array)?)
        {
            return Ok(false);
        }
        Ok(!node.unique_items || self.repeated_item(array)?.is_none())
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
    pub fn repeated_item(&mut self, array: Instance<'_>) -> Result<Option<(usize, usize)>, Limit> {
        self.spend(array.size() / 2)?;
        Ok(Hashes::repeated_item(&mut self.scratch.hashes, array))
    }

    fn members_match(
        &mut self,
        id: NodeId,
        object: Instance<'_>,
        mode: Mode,
    ) -> Result<bool, Limit> {
        let node = self.node(id);
        self.spend_on_required(node, object)?;
        if !missing_keys(node, object).is_empty() {
            return Ok(false);
        }
        let set = self.scratch.applied.len();
        for (key, value) in object.members() {
            let mut passed = match node.property_names {
                Some(names) => self.matches(names, key, mode)?,
                None => true,
            };
            self.step(id, Child::Member(key.text()), set)?;
            for position in set..self.scratch.applied.len() {
                passed = passed && self.matches(self.scratch.applied[position], value, mode)?;
            }
            self.scratch.applied.truncate(set);
            if !passed {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Counts the work of `missing_keys`.
    pub fn spend_on_required(&mut self, node: &Node, object: Instance<'_>) -> Result<(), Limit> {
        let dependent: usize = node.dependent_required.iter().map(|(_, keys)| 1 + keys.len()).sum();
        let keys = node.required.len() + dependent;
        self.spend(if keys == 0 { 0 } else { keys + object.len() })
    }

    /// Adds to the set `applied[set..]` what node `id` asks of `child`, `unevaluated*` aside, and
    /// says whether it asks anything.
    pub fn step(&mut self, id: NodeId, child: Child<'_>, set: usize) -> Result<bool, Limit> {
        let (graph, this) = (self.graph, RefCell::new(self));
        let finds = |pattern: &_, key: &str| this.borrow_mut().finds(pattern, key);
        let found =
            graph.step(id, child, finds, |inner| this.borrow_mut().apply(Some(inner), set))?;
        this.into_inner().spend(1).map(|()| found)
    }

    /// Adds a node to the set `applied[set..]`.
    pub fn apply(&mut self, id: Option<NodeId>, set: usize) {
        let applied = &self.scratch.applied[set..];
        let (searched, id) = (applied.len(), id.filter(|id| !applied.contains(id)));
        // Past the budget the set is left short, and whoever asks about it next is refused.
        if searched < 32 || self.spend(searched / 32).is_ok() {
            self.scratch.applied.extend(id);
        }
    }
}

/// The keys that `node` requires and `object` lacks, each with the key that calls for it, if one does.
pub(crate) fn missing_keys<'n>(
    node: &'n Node,
    object: Instance<'_>,
) -> Vec<(&'n str, Option<&'n str>)> {
    let is_short = node.dependent_required.is_empty() && node.required.len() <= 8;
    let (members, mut missing) = ((!is_short).then(|| object.index_members()), Vec::new());
    let has = |key: &str| members.as_ref().map_or_else(|| object.has(key), |it| it.has(key));
    let mut add = |keys: &'n [Text], cause| {
        for key in keys {
            if !has(key) {
                missing.push((key.as_str(), cause));
            }
        }
    };
    add(&node.required, None);
    for (cause, keys) in &node.dependent_required {
        if has(cause) {
            add(keys, Some(cause.as_str()));
        }
    }
    missing
}
