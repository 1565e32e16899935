//! Strict rule 2: a pass from the top down, which takes to each value the set of all the nodes
//! that apply to it. A set is a range of [`Memory::applied`](super::Memory::applied).

use std::ops::Range;

use super::Limit;
use super::evaluate::{Evaluator, Mode};
use super::keywords::item_node;
use super::tape::Instance;
use super::unevaluated::{unconditional, unevaluated_node};
use crate::rules::{Node, NodeId};

/// An `unevaluated*` node, with the values that are left to it.
pub(crate) type Leftovers<'t> = Vec<(NodeId, Vec<Instance<'t>>)>;

/// Whether `node` says itself what becomes of undeclared keys.
pub(crate) fn rules_other_keys(node: &Node) -> bool {
    node.additional_properties.or(node.unevaluated_properties).is_some()
        || !node.pattern_properties.is_empty()
}

impl Evaluator<'_> {
    /// Whether `value` passes all of `nodes`, closing included.
    pub fn accepts(&mut self, nodes: &[NodeId], value: Instance<'_>) -> Result<bool, Limit> {
        for &id in nodes {
            if !self.matches(id, value, Mode::Strict)? {
                return Ok(false);
            }
        }
        let set = self.memory.applied.len();
        nodes.iter().for_each(|&id| self.apply(Some(id), set));
        self.closes(set, value)
    }

    /// Whether every closed object in `value` has only declared keys. Pops the set `applied[set..]`.
    fn closes(&mut self, set: usize, value: Instance<'_>) -> Result<bool, Limit> {
        let given = self.memory.applied.len();
        let passed = if given == set || !value.is_container() || value.len() == 0 {
            true
        } else if let Some(known) = self.memory.closed(set, value) {
            known
        } else {
            let since = self.memory.work;
            self.memory.work += value.len() as u64;
            let passed = self.content_closes(set, value)?;
            self.memory.applied.truncate(given);
            self.memory.keep_closing(set, value, since, passed);
            passed
        };
        self.memory.applied.truncate(set);
        Ok(passed)
    }

    fn content_closes(&mut self, start: usize, container: Instance<'_>) -> Result<bool, Limit> {
        let mut end = start;
        while end < self.memory.applied.len() {
            self.apply_in_place(self.memory.applied[end], container, start)?;
            end += 1;
        }
        let closed = self.is_closed(&self.memory.applied[start..end])?;
        let leftovers = self.leftovers(start..end, container, &[])?;
        for (key, value) in container.members() {
            if closed && !self.rules.declares(&self.memory.applied[start..end], key.text()) {
                return Ok(false);
            }
            if value.is_container() {
                self.push_member_set(start..end, key.text(), value, &leftovers)?;
                if !self.closes(end, value)? {
                    return Ok(false);
                }
            }
        }
        for (position, item) in container.items().enumerate() {
            if item.is_container() {
                self.push_item_set(start..end, position, item, &leftovers)?;
                if !self.closes(end, item)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Adds to the set `applied[set..]` the subschemas of node `id` that apply to `value` itself.
    pub fn apply_in_place(
        &mut self,
        id: NodeId,
        value: Instance<'_>,
        set: usize,
    ) -> Result<(), Limit> {
        let node = self.node(id)?;
        unconditional(node, value).for_each(|part| self.apply(Some(part), set));
        for &branch in node.any_of.iter().chain(&node.one_of) {
            if self.matches(branch, value, Mode::Strict)? {
                self.apply(Some(branch), set);
            }
        }
        if let Some(condition) = node.condition {
            let holds = self.matches(condition, value, Mode::Plain)?;
            self.apply(if holds { node.then } else { node.otherwise }, set);
        }
        Ok(())
    }

    /// Whether an object that exactly `nodes` apply to is closed.
    pub fn is_closed(&self, nodes: &[NodeId]) -> Result<bool, Limit> {
        let mut closed = false;
        for &id in nodes {
            let node = self.node(id)?;
            if rules_other_keys(node) {
                return Ok(false);
            }
            closed |= node.closes;
        }
        Ok(closed)
    }

    /// What the nodes of `set` leave to their `unevaluated*`. Branches in `assumed` count as matching.
    pub fn leftovers<'t>(
        &mut self,
        set: Range<usize>,
        container: Instance<'t>,
        assumed: &[NodeId],
    ) -> Result<Leftovers<'t>, Limit> {
        let mut leftovers = Vec::new();
        for position in set {
            let id = self.memory.applied[position];
            if let Some(rest) = unevaluated_node(self.node(id)?, container) {
                leftovers.push((rest, self.unevaluated(id, container, Mode::Strict, assumed)?));
            }
        }
        Ok(leftovers)
    }

    /// Pushes the set for one member of the object whose set, `outer`, is on top.
    pub fn push_member_set(
        &mut self,
        outer: Range<usize>,
        key: &str,
        value: Instance<'_>,
        leftovers: &Leftovers<'_>,
    ) -> Result<(), Limit> {
        for position in outer.clone() {
            self.apply_to_member(self.memory.applied[position], key, outer.end)?;
        }
        self.apply_leftovers(leftovers, value, outer.end);
        Ok(())
    }

    /// Pushes the set for one item of the array whose set, `outer`, is on top.
    pub fn push_item_set(
        &mut self,
        outer: Range<usize>,
        position: usize,
        item: Instance<'_>,
        leftovers: &Leftovers<'_>,
    ) -> Result<(), Limit> {
        for index in outer.clone() {
            self.apply(item_node(self.node(self.memory.applied[index])?, position), outer.end);
        }
        self.apply_leftovers(leftovers, item, outer.end);
        Ok(())
    }

    fn apply_leftovers(&mut self, leftovers: &Leftovers<'_>, value: Instance<'_>, set: usize) {
        for (rest, values) in leftovers {
            if values.binary_search_by_key(&value.index, |left| left.index).is_ok() {
                self.apply(Some(*rest), set);
            }
        }
    }
}
