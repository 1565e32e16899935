//! Strict rule 2: a pass from the top down, which takes to each value the set of all the nodes
//! that apply to it. A set is a range of [`Workspace::applied`](super::Workspace::applied).

use std::ops::Range;

use super::evaluate::Evaluator;
use super::unevaluated::{children, unevaluated_node};
use crate::json::{Instance, Limit};
use crate::schema::{Child, Condition, Mode, NodeId};

/// An `unevaluated*` node, with the values that are left to it.
pub(crate) type Leftovers<'t> = Vec<(NodeId, Vec<Instance<'t>>)>;

/// The nodes of `leftovers` that `value` is left to.
pub(crate) fn left_to(
    leftovers: &Leftovers<'_>,
    value: Instance<'_>,
) -> impl Iterator<Item = NodeId> {
    let has_it =
        move |left: &[Instance<'_>]| left.binary_search_by_key(&value.index, |it| it.index).is_ok();
    leftovers.iter().filter(move |(_, left)| has_it(left)).map(|(rest, _)| *rest)
}

impl Evaluator<'_> {
    /// Whether `value` passes all of `nodes`, closing included.
    #[inline]
    pub fn accepts(&mut self, nodes: &[NodeId], value: Instance<'_>) -> Result<bool, Limit> {
        match *nodes {
            [only] if self.graph.info(only).takes_freely(value) => self.spend(1).map(|()| true),
            _ => self.matches_and_closes(nodes, value),
        }
    }

    fn matches_and_closes(&mut self, nodes: &[NodeId], value: Instance<'_>) -> Result<bool, Limit> {
        for &id in nodes {
            if !self.matches(id, value, Mode::Strict)? {
                return Ok(false);
            }
        }
        // Only objects are closed.
        if !value.is_container() || value.is_array() && value.size() == 1 + value.len() {
            return self.spend(0).map(|()| true);
        }
        let set = self.scratch.applied.len();
        nodes.iter().for_each(|&id| self.apply(Some(id), set));
        let passed = self.closes(set, value)?;
        self.spend(0).map(|()| passed)
    }

    /// Whether every closed object in `value` has only declared keys. Pops the set `applied[set..]`.
    fn closes(&mut self, set: usize, value: Instance<'_>) -> Result<bool, Limit> {
        let given = self.scratch.applied.len();
        let passed = if given == set || !value.is_container() || value.len() == 0 {
            true
        } else if let Some(known) = self.scratch.closed(set, value) {
            known
        } else {
            let since = self.scratch.work;
            self.spend(value.len())?;
            let passed = self.content_closes(set, value)?;
            self.scratch.applied.truncate(given);
            self.scratch.keep_closing(set, value, since, passed);
            passed
        };
        self.scratch.applied.truncate(set);
        Ok(passed)
    }

    fn content_closes(&mut self, start: usize, container: Instance<'_>) -> Result<bool, Limit> {
        let end = self.apply_all_in_place(start, container)?;
        let closed = self.graph.is_closed(&self.scratch.applied[start..end]);
        let leftovers = self.leftovers(start..end, container, &[])?;
        for (child, value) in children(container) {
            if let Child::Member(key) = child
                && closed
                && !self.graph.declares(&self.scratch.applied[start..end], key)
            {
                return Ok(false);
            }
            if value.is_container() {
                self.push_set(start..end, child, value, &leftovers)?;
                if !self.closes(end, value)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Completes the set `applied[start..]` with all that applies to `container` itself, and gives its end.
    pub fn apply_all_in_place(
        &mut self,
        start: usize,
        container: Instance<'_>,
    ) -> Result<usize, Limit> {
        let mut end = start;
        while let Some(&id) = self.scratch.applied.get(end) {
            end += 1;
            let (node, mut tested) = (self.node(id), None);
            if !node.applies_in_place() {
                continue;
            }
            self.spend_on_look_ups(node.dependent_schemas.len(), container)?;
            let [any_of, one_of] =
                [&node.any_of, &node.one_of].map(|it| self.graph.candidates(id, it, container));
            node.edges_among(any_of, one_of).try_for_each(|edge| {
                let applies = edge.condition != Condition::If
                    && self.applies(edge, container, Mode::Strict, &mut tested)?;
                self.apply(applies.then_some(edge.target), start);
                Ok(())
            })?;
        }
        self.spend(container.len().saturating_mul(end - start) / 4).map(|()| end)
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
            let id = self.scratch.applied[position];
            if let Some(rest) = unevaluated_node(self.node(id), container) {
                leftovers.push((rest, self.unevaluated(id, container, Mode::Strict, assumed)?));
            }
        }
        Ok(leftovers)
    }

    /// The one step from a value to its child: pushes the set for `child`, whose value is `value`,
    /// of the container whose set, `outer`, is on top.
    pub fn push_set(
        &mut self,
        outer: Range<usize>,
        child: Child<'_>,
        value: Instance<'_>,
        leftovers: &Leftovers<'_>,
    ) -> Result<(), Limit> {
        for position in outer.clone() {
            self.step(self.scratch.applied[position], child, outer.end)?;
        }
        left_to(leftovers, value).for_each(|rest| self.apply(Some(rest), outer.end));
        Ok(())
    }
}
