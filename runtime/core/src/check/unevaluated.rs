//! `unevaluatedProperties` and `unevaluatedItems`.

use super::evaluate::Evaluator;
use super::frame::Goal;
use crate::json::{Instance, Limit};
use crate::schema::{Child, Condition, Mode, Node, NodeId};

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
        let set = self.scratch.applied.len();
        self.spend(container.len().saturating_mul(sources.len()) / 4)?;
        for (child, value) in children(container) {
            let mut evaluated = false;
            for &(source, _) in &sources {
                evaluated = evaluated || self.step(source, child, set)?;
                if let Some(wanted) = self.node(source).contains.filter(|_| container.is_array()) {
                    evaluated = evaluated || self.matches(wanted, value, Mode::Plain)?;
                }
            }
            self.scratch.applied.truncate(set);
            left.extend((!evaluated).then_some(value));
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
            let (parts, mut tested) = (node.edges().count(), None);
            self.spend(
                parts.saturating_mul(1 + (parts + found.len() + assumed.len() + value.len()) / 256),
            )?;
            for edge in node.edges() {
                let is_branch = matches!(edge.condition, Condition::AnyOf | Condition::OneOf);
                let goal =
                    (edge.target, if edge.condition == Condition::If { Mode::Plain } else { mode });
                if !found.contains(&goal)
                    && (is_branch && assumed.contains(&edge.target)
                        || self.applies(edge, value, mode, &mut tested)?)
                {
                    found.push(goal);
                }
            }
        }
        Ok(Some(found))
    }
}

/// The members or items of `container`, each with its value.
pub fn children(container: Instance<'_>) -> impl Iterator<Item = (Child<'_>, Instance<'_>)> {
    let members = container.members().map(|(key, value)| (Child::Member(key.text()), value));
    members.chain(container.items().enumerate().map(|(at, item)| (Child::Item(at), item)))
}
