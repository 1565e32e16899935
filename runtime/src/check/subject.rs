//! What a text is checked against.

use super::CallError;
use crate::json::{Limit, Limits};
use crate::schema::{Graph, NodeId};

/// The schema that explains a refusal.
#[derive(Clone, Copy)]
pub(crate) struct Schema<'a> {
    pub tool: Option<&'a str>,
    pub rules: &'a Graph,
    pub nodes: &'a [NodeId],
}

impl Schema<'_> {
    #[cold]
    #[inline(never)]
    pub fn explain(self, text: &str, limits: Limits, limit: Option<(Limit, usize)>) -> CallError {
        CallError::explain(self.tool, self.rules, self.nodes, text, limits, limit)
    }
}
