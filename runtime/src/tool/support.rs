//! What generated code shares, so that it does not repeat it for every type.

use serde::Serialize;

use crate::check::CallError;
use crate::decode::Described;
use crate::decode::entry::decode_described;
use crate::json::quote::Name;
use crate::tool::{Reply, ReplyPart, ToolError, ToolSpec};

/// The reply for an output whose type holds it to its schema.
pub fn json_reply<T: Serialize>(output: Result<T, ToolError>) -> Result<Reply, ToolError> {
    Reply::json(&output?)
}

/// The reply for an output whose public fields can break its schema.
pub fn checked_reply<T: Serialize>(
    output: Result<T, ToolError>,
    validate: fn(&T) -> Result<(), CallError>,
) -> Result<Reply, ToolError> {
    let output = output?;
    validate(&output).map_err(ToolError::broken_output)?;
    Reply::json(&output)
}

/// The output that a handler's `fallback` has given as a reply.
pub fn output_of<T: Described>(reply: Result<Reply, ToolError>) -> Result<T, ToolError> {
    let reply = reply?;
    let output = match reply.parts() {
        [part @ (ReplyPart::Json { .. } | ReplyPart::Text { .. })] => {
            decode_described(&part.to_text())
        }
        _ => Err(CallError::other(None, "a tool with an output schema gives one part, of JSON")),
    };
    output.map_err(ToolError::broken_output)
}

/// The error for dispatching a call of what the generator was told is an answer.
#[cold]
pub fn not_a_tool(answer: &ToolSpec) -> ToolError {
    ToolError::new(format!("{} is an answer, and no tool that can be run", Name(answer.name)))
}

/// Runs `work` in a frame of its own. A `match` has one frame for all its arms, so small calls
/// would pay for a large tool's values.
#[inline(never)]
pub fn apart<R>(work: impl FnOnce() -> R) -> R {
    work()
}
