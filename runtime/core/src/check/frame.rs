//! The order in which the subschemas on one value are asked.

use crate::json::Instance;
use crate::schema::{Graph, Mode, NodeId};

pub(super) type Goal = (NodeId, Mode);

/// A node whose in-place applicators are under way.
#[derive(Debug, Clone, Copy)]
pub(super) struct Frame {
    pub goal: Goal,
    stage: Stage,
    /// How many subschemas of this stage have been asked about.
    asked: usize,
    /// The `oneOf` branch that has matched.
    matched: Option<NodeId>,
    /// The work that had been done when it began.
    pub since: u64,
}

#[derive(Debug, Clone, Copy)]
enum Stage {
    AllOf,
    Dependent,
    AnyOf,
    OneOf,
    TheOne,
    Not,
    Condition,
    Consequence(Option<NodeId>),
}

pub(super) enum Next {
    Ask(Goal),
    Done(bool),
}

impl Frame {
    pub fn new(goal: Goal, since: u64) -> Self {
        Self { goal, stage: Stage::AllOf, asked: 0, matched: None, since }
    }

    /// Takes the answer to the last question, if one was asked, and finds the next.
    pub fn advance(
        &mut self,
        graph: &Graph,
        value: Instance<'_>,
        mut answer: Option<bool>,
    ) -> Next {
        let (id, mode) = self.goal;
        let node = &graph[id];
        loop {
            let position = self.asked;
            self.asked += 1;
            let next = match (self.stage, answer.take()) {
                (Stage::AllOf | Stage::Dependent | Stage::TheOne, Some(false))
                | (Stage::Not, Some(true)) => return Next::Done(false),
                (Stage::AllOf, _) => match node.all_of.get(position) {
                    Some(&part) => return Next::Ask((part, mode)),
                    None => Stage::Dependent,
                },
                (Stage::Dependent, _) => match node.dependent_schemas.get(position) {
                    Some((key, schema)) if value.has(key) => return Next::Ask((*schema, mode)),
                    Some(_) => continue,
                    None => Stage::AnyOf,
                },
                (Stage::AnyOf, Some(true)) => Stage::OneOf,
                (Stage::AnyOf, _) => {
                    match graph.candidates(id, &node.any_of, value).get(position) {
                        Some(&branch) => return Next::Ask((branch, mode)),
                        None if !node.any_of.is_empty() => return Next::Done(false),
                        None => Stage::OneOf,
                    }
                }
                (Stage::OneOf, answer) => {
                    let branches = graph.candidates(id, &node.one_of, value);
                    if answer == Some(true)
                        && self.matched.replace(branches[position - 1]).is_some()
                    {
                        return Next::Done(false);
                    }
                    match branches.get(position) {
                        Some(&branch) => return Next::Ask((branch, Mode::Plain)),
                        None if !node.one_of.is_empty() && self.matched.is_none() => {
                            return Next::Done(false);
                        }
                        None => Stage::TheOne,
                    }
                }
                (Stage::TheOne, answer) => match self.matched {
                    Some(branch) if answer.is_none() && mode == Mode::Strict => {
                        return Next::Ask((branch, mode));
                    }
                    _ => Stage::Not,
                },
                (Stage::Not, answer) => match node.not {
                    Some(negated) if answer.is_none() => return Next::Ask((negated, Mode::Plain)),
                    _ => Stage::Condition,
                },
                (Stage::Condition, Some(true)) => Stage::Consequence(node.then),
                (Stage::Condition, Some(false)) => Stage::Consequence(node.otherwise),
                (Stage::Condition, None) => {
                    return node
                        .condition
                        .map_or(Next::Done(true), |id| Next::Ask((id, Mode::Plain)));
                }
                (Stage::Consequence(Some(taken)), None) => return Next::Ask((taken, mode)),
                (Stage::Consequence(_), answer) => return Next::Done(answer != Some(false)),
            };
            (self.stage, self.asked) = (next, 0);
        }
    }
}
