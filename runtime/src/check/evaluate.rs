//! Whether a value matches a node, closing aside.
//!
//! In-place applicators run on an explicit stack, so the thread's stack grows with the depth of
//! the value alone.

use super::memory::Memory;
use super::tape::Instance;
use super::{Limit, MAX_DEPTH};
use crate::pattern::{Pattern, Steps};
use crate::rules::{Node, NodeId, Rules};

/// Reached only by a table whose in-place applicators loop.
const MAX_FRAMES: usize = 1 << 16;
/// Reached only where `unevaluated*` keywords nest several times at every level of a deep value.
const MAX_RECURSION: usize = 4 * MAX_DEPTH;

/// Whether strict rule 1 ([`Node::implies_object`]) is on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Mode {
    Strict,
    Plain,
}

pub(super) type Goal = (NodeId, Mode);

pub(crate) struct Evaluator<'e> {
    pub rules: &'e Rules,
    pub memory: &'e mut Memory,
    nodes: &'e [Node],
    steps: &'e mut Steps,
    recursion: usize,
}

/// A node whose in-place applicators are under way.
#[derive(Debug, Clone, Copy)]
pub(super) struct Frame {
    goal: Goal,
    stage: Stage,
    /// How many subschemas of this stage have been asked about.
    asked: usize,
    /// The `oneOf` branch that has matched.
    matched: Option<NodeId>,
    since: u64,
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

enum Step {
    Ask(Goal),
    Done(bool),
}

impl<'e> Evaluator<'e> {
    pub fn new(rules: &'e Rules, memory: &'e mut Memory, steps: &'e mut Steps) -> Self {
        // A limit may have left these half used.
        memory.frames.clear();
        memory.applied.clear();
        Self { rules, memory, nodes: rules.nodes(), steps, recursion: 0 }
    }

    pub fn node(&self, id: NodeId) -> Result<&'e Node, Limit> {
        self.nodes.get(id as usize).ok_or(Limit::Rules)
    }

    pub fn finds(&mut self, pattern: &Pattern, text: &str) -> Result<bool, Limit> {
        self.memory.work += 4 + text.len() as u64 / 4;
        pattern.is_match(text, self.steps).map_err(|_| Limit::PatternSteps)
    }

    pub fn matches(&mut self, id: NodeId, value: Instance<'_>, mode: Mode) -> Result<bool, Limit> {
        if self.recursion == MAX_RECURSION {
            return Err(Limit::Rules);
        }
        self.recursion += 1;
        let floor = self.memory.frames.len();
        let mut answer = self.begin((id, mode), value)?;
        while let Some(mut frame) = self.memory.frames[floor..].last().copied() {
            let top = self.memory.frames.len() - 1;
            let (id, mode) = frame.goal;
            match frame.advance(self.node(id)?, value, answer) {
                Step::Ask(goal) => {
                    self.memory.frames[top] = frame;
                    answer = self.begin(goal, value)?;
                }
                Step::Done(passed) => {
                    self.memory.frames.pop();
                    let passed = passed && self.content_matches(id, value, mode)?;
                    self.memory.keep_match(frame.goal, value, frame.since, passed);
                    answer = Some(passed);
                }
            }
        }
        self.recursion -= 1;
        Ok(answer == Some(true))
    }

    /// Answers `goal`, or pushes a frame that will.
    fn begin(&mut self, goal: Goal, value: Instance<'_>) -> Result<Option<bool>, Limit> {
        let (id, mode) = goal;
        let since = self.memory.work;
        self.memory.work += 1;
        if let Some(known) = self.memory.matched(goal, value) {
            return Ok(Some(known));
        }
        let mut passed = self.broken_keyword(id, value, mode)?.is_none();
        if passed && applies_in_place(self.node(id)?) {
            if self.memory.frames.len() == MAX_FRAMES {
                return Err(Limit::Rules);
            }
            let frame = Frame { goal, stage: Stage::AllOf, asked: 0, matched: None, since };
            self.memory.frames.push(frame);
            return Ok(None);
        }
        passed = passed && self.content_matches(id, value, mode)?;
        self.memory.keep_match(goal, value, since, passed);
        Ok(Some(passed))
    }
}

fn applies_in_place(node: &Node) -> bool {
    !(node.all_of.is_empty()
        && node.any_of.is_empty()
        && node.one_of.is_empty()
        && node.dependent_schemas.is_empty()
        && node.not.is_none()
        && node.condition.is_none())
}

impl Frame {
    /// Takes the answer to the last question, if one was asked, and finds the next.
    fn advance(&mut self, node: &Node, value: Instance<'_>, mut answer: Option<bool>) -> Step {
        let mode = self.goal.1;
        loop {
            let position = self.asked;
            self.asked += 1;
            let next = match (self.stage, answer.take()) {
                (Stage::AllOf | Stage::Dependent | Stage::TheOne, Some(false))
                | (Stage::Not, Some(true)) => return Step::Done(false),
                (Stage::AllOf, _) => match node.all_of.get(position) {
                    Some(&part) => return Step::Ask((part, mode)),
                    None => Stage::Dependent,
                },
                (Stage::Dependent, _) => match node.dependent_schemas.get(position) {
                    Some((key, schema)) if value.has(key) => return Step::Ask((*schema, mode)),
                    Some(_) => continue,
                    None => Stage::AnyOf,
                },
                (Stage::AnyOf, Some(true)) => Stage::OneOf,
                (Stage::AnyOf, _) => match node.any_of.get(position) {
                    Some(&branch) => return Step::Ask((branch, mode)),
                    None if position > 0 => return Step::Done(false),
                    None => Stage::OneOf,
                },
                (Stage::OneOf, answer) => {
                    if answer == Some(true)
                        && self.matched.replace(node.one_of[position - 1]).is_some()
                    {
                        return Step::Done(false);
                    }
                    match node.one_of.get(position) {
                        Some(&branch) => return Step::Ask((branch, Mode::Plain)),
                        None if position > 0 && self.matched.is_none() => return Step::Done(false),
                        None => Stage::TheOne,
                    }
                }
                (Stage::TheOne, answer) => match self.matched {
                    Some(branch) if answer.is_none() && mode == Mode::Strict => {
                        return Step::Ask((branch, mode));
                    }
                    _ => Stage::Not,
                },
                (Stage::Not, answer) => match node.not {
                    Some(negated) if answer.is_none() => return Step::Ask((negated, Mode::Plain)),
                    _ => Stage::Condition,
                },
                (Stage::Condition, Some(true)) => Stage::Consequence(node.then),
                (Stage::Condition, Some(false)) => Stage::Consequence(node.otherwise),
                (Stage::Condition, None) => {
                    return node
                        .condition
                        .map_or(Step::Done(true), |id| Step::Ask((id, Mode::Plain)));
                }
                (Stage::Consequence(Some(taken)), None) => return Step::Ask((taken, mode)),
                (Stage::Consequence(_), answer) => return Step::Done(answer != Some(false)),
            };
            (self.stage, self.asked) = (next, 0);
        }
    }
}
