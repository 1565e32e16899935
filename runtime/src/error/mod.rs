//! Why a call was refused.

use crate::check::{Limit, Limits};
use crate::rules::{NodeId, Rules};

/// A refused call. One pointer wide.
#[derive(Debug, Clone)]
pub struct CallError(Box<String>);

impl std::fmt::Display for CallError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for CallError {}

impl CallError {
    /// Lists the faults of `text`, which the decoder refused. `limit` is the limit that it hit,
    /// if any, with the byte offset of the value. `tool` is `None` for a value that is not a call.
    pub(crate) fn explain(
        tool: Option<&str>,
        _rules: &Rules,
        _nodes: &[NodeId],
        _text: &str,
        _limits: Limits,
        _limit: Option<(Limit, usize)>,
    ) -> Self {
        Self(Box::new(format!("{tool:?}")))
    }

    pub(crate) fn unknown_tool(name: &str, _known: &[&str]) -> Self {
        Self(Box::new(name.into()))
    }

    /// A call that its provider reported as cut off.
    pub(crate) fn truncated(tool: &str) -> Self {
        Self(Box::new(tool.into()))
    }

    /// One fault at the root with free text, such as serde's message or a float that is not finite.
    pub(crate) fn other(_tool: Option<&str>, message: &str) -> Self {
        Self(Box::new(message.into()))
    }
}
