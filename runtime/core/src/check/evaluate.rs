//! Whether a value matches a node, closing aside.
//!
//! In-place applicators run on an explicit stack, so the thread's stack grows with the depth of
//! the value alone.

use super::frame::{Frame, Goal, Next};
use super::workspace::Workspace;
use crate::json::{Instance, Limit, MAX_DEPTH};
use crate::schema::{Condition, Edge, Graph, Mode, Node, NodeId, Pattern, Steps};

/// Reached only where `unevaluated*` keywords nest several times at every level of a deep value.
const MAX_RECURSION: usize = 4 * MAX_DEPTH;
/// The steps that any call may take, and those for each of its bytes. A step is about one node on one value.
const STEPS: (usize, usize) = (1 << 23, 128);

pub struct Evaluator<'e> {
    pub graph: &'e Graph,
    pub scratch: &'e mut Workspace,
    steps: &'e mut Steps,
    recursion: usize,
}

impl<'e> Evaluator<'e> {
    /// `bytes` is the length of the whole call.
    #[inline]
    pub fn new(
        graph: &'e Graph,
        scratch: &'e mut Workspace,
        steps: &'e mut Steps,
        bytes: usize,
    ) -> Self {
        // A limit may have left these half used.
        scratch.frames.clear();
        scratch.applied.clear();
        steps.checks.limit = bytes.saturating_mul(STEPS.1).saturating_add(STEPS.0);
        Self { graph, scratch, steps, recursion: 0 }
    }

    #[inline]
    pub fn node(&self, id: NodeId) -> &'e Node {
        &self.graph[id]
    }

    /// Counts work, which keeps the check of a call linear in its size whatever the schema.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), Limit> {
        self.scratch.work += steps as u64;
        self.steps.checks.spend(steps).ok_or(Limit::Work)
    }

    pub fn finds(&mut self, pattern: &Pattern, text: &str) -> Result<bool, Limit> {
        self.spend(4 + text.len() / 4)?;
        pattern.is_match(text, self.steps).map_err(|_| Limit::PatternSteps)
    }

    pub fn matches(&mut self, id: NodeId, value: Instance<'_>, mode: Mode) -> Result<bool, Limit> {
        if self.recursion == MAX_RECURSION {
            return Err(Limit::Work);
        }
        if self.graph.info(id).takes_freely(value) {
            return self.spend(1 + value.len() / 32).map(|()| true);
        }
        // Most other values are scalars whose verdict needs no other node, and is not worth keeping.
        let node = self.node(id);
        if !value.is_container()
            && node.pattern.is_none()
            && node.format.is_none()
            && !node.applies_in_place()
        {
            self.spend(1 + value.len() / 32)?;
            return Ok(self.keyword_fault(id, value, mode)?.is_none());
        }
        self.recursion += 1;
        let floor = self.scratch.frames.len();
        let mut answer = self.begin((id, mode), value)?;
        while let Some(mut frame) = self.scratch.frames[floor..].last().copied() {
            let top = self.scratch.frames.len() - 1;
            let (id, mode) = frame.goal;
            match frame.advance(self.graph, value, answer) {
                Next::Ask(goal) => {
                    self.scratch.frames[top] = frame;
                    answer = self.begin(goal, value)?;
                }
                Next::Done(passed) => {
                    self.scratch.frames.pop();
                    let passed = passed && self.content_matches(id, value, mode)?;
                    self.scratch.keep_match(frame.goal, value, frame.since, passed);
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
        let since = self.scratch.work;
        self.spend(1 + value.len() / 32)?;
        if let Some(known) = self.scratch.matched(goal, value) {
            return Ok(Some(known));
        }
        let mut passed = self.keyword_fault(id, value, mode)?.is_none();
        if passed && self.node(id).applies_in_place() {
            self.spend_on_look_ups(self.node(id).dependent_schemas.len(), value)?;
            self.scratch.frames.push(Frame::new(goal, since));
            return Ok(None);
        }
        passed = passed && self.content_matches(id, value, mode)?;
        self.scratch.keep_match(goal, value, since, passed);
        Ok(Some(passed))
    }

    /// Whether the target of `edge` applies to `value`, or is an `if` that holds. `tested` keeps the
    /// outcome of that `if` for the other edges of its node.
    #[inline]
    pub fn applies(
        &mut self,
        edge: Edge<'_>,
        value: Instance<'_>,
        mode: Mode,
        tested: &mut Option<bool>,
    ) -> Result<bool, Limit> {
        let (test, wanted) = match edge.condition {
            Condition::Always => return Ok(true),
            Condition::Not => return Ok(false),
            Condition::Has(key) => return Ok(value.has(key)),
            Condition::AnyOf | Condition::OneOf => return self.matches(edge.target, value, mode),
            Condition::If => (edge.target, true),
            Condition::Then(test) => (test, true),
            Condition::Else(test) => (test, false),
        };
        if tested.is_none() {
            *tested = Some(self.matches(test, value, Mode::Plain)?);
        }
        Ok(*tested == Some(wanted))
    }

    /// Counts `keys` searches through the members of `object`.
    pub fn spend_on_look_ups(&mut self, keys: usize, object: Instance<'_>) -> Result<(), Limit> {
        self.spend(keys.saturating_mul(1 + object.len() / 8))
    }
}
