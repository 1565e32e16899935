//! `unevaluatedProperties` and `unevaluatedItems`.

use super::evaluate::Evaluator;
use super::frame::Goal;
use crate::json::{Instance, Limit};
use crate::schema::{Child, Mode, Node, NodeId};

/// The node for the content of `container` that `node` leaves unevaluated.
pub(crate) fn unevaluated_node(node: &Node, container: Instance<'_>) -> Option<NodeId> {
    if container.is_array() { node.unevaluated_items } else { node.unevaluated_properties }
}

impl Evaluator<'_> {
    pub(super) fn unevaluated_match(
        &mut self,
        id: NodeId,
        container: Instance<'_>,
        mode: Mode,
    ) -> Result<bool, Limit> {
        let Some(rest) = unevaluated_node(self.node(id), container) else { return Ok(true) };
        for value in self.unevaluated(id, container, mode, &[])? {
            if !self.matches(rest, value, mode)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The items or members' values, in order, that node `id` and its in-place applicators leave
    /// unevaluated. Branches in `assumed` count as matching.
    pub fn unevaluated<'t>(
        &mut self,
        id: NodeId,
        container: Instance<'t>,
        mode: Mode,
        assumed: &[NodeId],
    ) -> Result<Vec<Instance<'t>>, Limit> {
        let mut left = Vec::new();
        let Some(sources) = self.annotators((id, mode), container, assumed)? else {
            return Ok(left);
        };
        let set = self.memory.applied.len();
        self.spend(container.len().saturating_mul(sources.len()) / 4)?;
        for (key, value) in container.members() {
            let mut evaluated = false;
            for &(source, _) in &sources {
                evaluated = evaluated || self.step(source, Child::Member(key.text()), set)?;
            }
            self.memory.applied.truncate(set);
            left.extend((!evaluated).then_some(value));
        }
        for (position, item) in container.items().enumerate() {
            let mut evaluated = false;
            for &(source, _) in &sources {
                let node = self.node(source);
                evaluated = evaluated || self.graph.item(source, position).is_some();
                if let Some(wanted) = node.contains {
                    evaluated = evaluated || self.matches(wanted, item, Mode::Plain)?;
                }
            }
            left.extend((!evaluated).then_some(item));
        }
        Ok(left)
    }

    /// The nodes whose annotations reach `root`, or `None` if one of them evaluates everything.
    fn annotators(
        &mut self,
        root: Goal,
        value: Instance<'_>,
        assumed: &[NodeId],
    ) -> Result<Option<Vec<Goal>>, Limit> {
        let mut found = vec![root];
        let mut next = 0;
        while let Some(&(id, mode)) = found.get(next) {
            let node = self.node(id);
            if next > 0 && unevaluated_node(node, value).is_some() {
                return Ok(None);
            }
            next += 1;
            let parts = node.all_of.len()
                + node.any_of.len()
                + node.one_of.len()
                + node.dependent_schemas.len();
            self.spend(
                parts.saturating_mul(1 + (parts + found.len() + assumed.len() + value.len()) / 256),
            )?;
            let mut add = |goal| {
                if !found.contains(&goal) {
                    found.push(goal);
                }
            };
            unconditional(node, value).for_each(|part| add((part, mode)));
            for &branch in node.any_of.iter().chain(&node.one_of) {
                if assumed.contains(&branch) || self.matches(branch, value, mode)? {
                    add((branch, mode));
                }
            }
            if let Some(condition) = node.condition {
                let holds = self.matches(condition, value, Mode::Plain)?;
                if holds {
                    add((condition, Mode::Plain));
                }
                if let Some(taken) = if holds { node.then } else { node.otherwise } {
                    add((taken, mode));
                }
            }
        }
        Ok(Some(found))
    }
}

/// The in-place subschemas of `node` that apply to `value` whatever else matches.
pub(crate) fn unconditional(node: &Node, value: Instance<'_>) -> impl Iterator<Item = NodeId> {
    let triggered = node.dependent_schemas.iter().filter(move |(key, _)| value.has(key));
    node.all_of.iter().copied().chain(triggered.map(|&(_, schema)| schema))
}
