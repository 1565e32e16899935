//! What a text is checked against, and the way from there to its faults.

use std::fmt;

use super::walk::Walk;
use super::{CallError, malformed};
use crate::check::{Checker, Evaluator, Workspace};
use crate::json::{Limit, Limits, Tape, Tolerated};
use crate::schema::{Graph, NodeId, Steps};

/// The schema that explains a refusal.
#[derive(Clone, Copy)]
pub struct Schema<'a> {
    /// `None` for a value that is not a call.
    pub tool: Option<&'a str>,
    pub rules: &'a Graph,
    pub nodes: &'a [NodeId],
}

impl Schema<'_> {
    /// Lists the faults of `text`. `limit` is one that was hit, with the offset of the value.
    pub fn explain(self, text: &str, limits: Limits, limit: Option<(Limit, usize)>) -> CallError {
        self.explain_stop(text, limits, limit, 0)
    }

    /// The same, where this schema's decoder has accepted each value that ends before byte `stop`.
    pub fn explain_stop(
        self,
        text: &str,
        limits: Limits,
        limit: Option<(Limit, usize)>,
        stop: usize,
    ) -> CallError {
        let Self { tool, rules: graph, nodes } = self;
        let mut tape = Tape::new(text);
        if let Err(json_error) = tape.scan_all(limits, &mut Tolerated::default()) {
            return CallError::new(
                tool,
                vec![malformed::fault(&tape, text, json_error, limits)],
                false,
            );
        }
        let (mut scratch, mut steps) = (Workspace::default(), Steps::new());
        let mut walk =
            Walk::new(Evaluator::new(graph, &mut scratch, &mut steps, text.len()), limits);
        // What has used up its steps once would only do so again.
        if !matches!(limit, Some((Limit::PatternSteps | Limit::Work, _))) {
            walk.run(nodes, tape.root(), stop);
        }
        if walk.is_deferred {
            return CallError::unexplained();
        }
        if let Some((limit, offset)) = limit {
            let value = tape.find(crate::json::skip_space(text, offset));
            walk.add_limit(limit, value.unwrap_or(tape.root()));
        }
        if walk.faults.is_empty() {
            return CallError::other(tool, "this does not fit the schema");
        }
        let is_beyond_repair =
            limits.defers_repairable && !walk.more && walk.beyond_repair == walk.faults.len();
        CallError::new(tool, walk.faults, walk.more).beyond_repair(is_beyond_repair)
    }
}

impl fmt::Debug for Schema<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Schema").field("tool", &self.tool).finish_non_exhaustive()
    }
}

/// Checks one JSON value against node `root` with the checker alone, which suits a single use.
pub fn check(graph: &Graph, root: NodeId, text: &str) -> Result<(), CallError> {
    let (limits, nodes) = (Limits::DEFAULT, &[root]);
    let limit = match Checker::new(text, limits).accepts(graph, nodes, 0, &mut Steps::new()) {
        Ok(true) => return Ok(()),
        verdict => verdict.err().map(|limit| (limit, 0)),
    };
    Err(Schema { tool: None, rules: graph, nodes }.explain(text, limits, limit))
}
