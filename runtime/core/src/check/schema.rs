//! What a text is checked against.

use std::fmt;

use super::{CallError, Checker};
use crate::json::Limits;
use crate::schema::{Graph, NodeId, Steps};

/// The schema that explains a refusal.
#[derive(Clone, Copy)]
pub struct Schema<'a> {
    /// `None` for a value that is not a call.
    pub tool: Option<&'a str>,
    pub rules: &'a Graph,
    pub nodes: &'a [NodeId],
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
