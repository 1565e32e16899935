//! A toolset as tools for [`rig_core`].

use std::sync::Arc;

pub use rig_core;
use rig_core::message::{ImageMediaType, MimeType, ToolName, ToolResultContent};
use rig_core::tool::{DynamicTool, ToolErrorKind, ToolExecutionError, ToolOutput};
use serde::de::Error;
use serde_json::Value;

use crate::decode::rounding::first_long;
use crate::provider::api;
use crate::provider::wire::{Content, Images, ToolResult};
use crate::provider::{Definition, Provider};
use crate::tool::{Context, DispatchAsync, ToolError};
use crate::turn::{AsyncTurn, SingleCall};

/// One rig tool for each of the turn's definitions, with that turn's hooks, limits and timeout.
///
/// Make the definitions for the provider that rig will talk to, without strict mode: rig sends
/// their names and schemas, but no strict flag. Every call gets `context`.
///
/// rig has parsed the arguments, so a float of 2<sup>53</sup> or more is refused: it may be a longer
/// number, rounded. JSON in a reply goes as text if rig would round a number in it.
///
/// Bad arguments are an `InvalidArgs` error, and a timeout is a `Timeout`. A fatal error is hidden and marked
/// not retryable, but rig decides whether to go on. An image becomes a note where the provider would not take
/// it, and always for Ollama.
///
/// # Errors
/// A schema is nested more deeply than serde_json reads.
pub fn tools<T, H>(
    turn: AsyncTurn<T>,
    handler: H,
    context: Context,
) -> serde_json::Result<Vec<DynamicTool>>
where
    T: DispatchAsync<H>,
    H: Send + Sync + 'static,
{
    let definitions = turn.definitions().clone();
    let images = match definitions.provider() {
        // Ollama takes an image in a result, but rig cannot send it one.
        Provider::Ollama => Images::NONE,
        provider => api(provider).images,
    };
    let shared = Arc::new((turn, handler, context));
    let tool = |definition: &Definition| {
        let (shared, name) = (Arc::clone(&shared), definition.wire_name().to_owned());
        let (description, schema) = definition.declaration();
        let schema = serde_json::from_str(&schema.to_string())?;
        let known_as = ToolName::new(&name).map_err(serde_json::Error::custom)?;
        Ok(DynamicTool::new(known_as, description, schema, move |arguments: Value| {
            let (shared, name) = (Arc::clone(&shared), name.clone());
            Box::pin(async move {
                let (turn, handler, context) = &*shared;
                let arguments =
                    if arguments.is_null() { Value::Object(Default::default()) } else { arguments };
                let call = SingleCall::parsed(name, &arguments);
                let (outcome, result) = *turn.run_single(call, handler, context).await;
                // A model reads it, even under MCP's definitions.
                let reply = result.reply.for_model();
                output(outcome.result().err(), &ToolResult { images, reply, ..result })
            })
        }))
    };
    definitions.tools().iter().map(tool).collect()
}

fn output(
    error: Option<&ToolError>,
    result: &ToolResult<'_>,
) -> Result<ToolOutput, ToolExecutionError> {
    let Some(error) = error else { return content(result) };
    let kind = match error.call_error() {
        Some(_) => ToolErrorKind::InvalidArgs,
        None if error.is_timeout() => ToolErrorKind::Timeout,
        None => ToolErrorKind::Other,
    };
    let failure = ToolExecutionError::new(kind, error.to_string())
        .with_model_feedback(result.reply.to_text());
    Err(if error.is_fatal() { failure.with_retryable(false) } else { failure })
}

fn content(result: &ToolResult<'_>) -> Result<ToolOutput, ToolExecutionError> {
    let block = |block| match block {
        Content::Text(text) => ToolResultContent::text(text),
        Content::Json(json) => match serde_json::from_str(json) {
            Ok(value) if first_long(json).is_none() => ToolResultContent::Json { value },
            _ => ToolResultContent::text(json),
        },
        Content::Image { media_type, base64 } => ToolResultContent::image_base64(
            base64,
            ImageMediaType::from_mime_type(media_type),
            None,
        ),
    };
    let blocks: Vec<_> = result.contents().map(block).collect();
    if blocks.is_empty() { Ok(ToolOutput::text("")) } else { ToolOutput::content(blocks) }
}
