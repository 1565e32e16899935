//! A toolset as tools for [`rig_core`].

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub use rig_core;
use rig_core::message::{ImageMediaType, MimeType, ToolResultContent};
use rig_core::tool::{PortableDynamicTool, ToolErrorKind, ToolExecutionError, ToolOutput};
use serde_json::Value;

use super::wire::answer::Block;
use super::wire::{Answer, Verdict, WireCall};
use super::{CallOutcome, plan};
use crate::{AsyncTurn, Context, Definitions, DispatchAsync};

/// One rig tool for each of the turn's definitions, with that turn's hooks, limits and timeout.
///
/// Make the definitions for the provider that rig will talk to, without strict mode: rig sends
/// their names and schemas, but no strict flag. Every call gets `context`.
///
/// # Errors
/// A schema is nested more deeply than serde_json reads.
pub fn tools<T, H>(
    turn: AsyncTurn<T>,
    handler: H,
    context: Context,
) -> serde_json::Result<Vec<PortableDynamicTool>>
where
    T: DispatchAsync<H>,
    H: Send + Sync + 'static,
{
    let declarations = declarations(turn.definitions())?;
    let shared = Arc::new((turn, handler, context));
    let tool = |(name, description, schema): (String, String, Value)| {
        let shared = Arc::clone(&shared);
        PortableDynamicTool::new(name.clone(), description, schema, move |arguments| {
            let (shared, name) = (Arc::clone(&shared), name.clone());
            Box::pin(async move {
                let (turn, handler, context) = &*shared;
                let json =
                    Some(arguments).filter(|json| !json.is_null()).map(|json| json.to_string());
                let call = WireCall::new(None, name.into(), json.as_deref());
                let outcome = turn.call(&call, handler, context, &AtomicBool::new(false)).await;
                output(&outcome, turn.plan.max_result_bytes)
            })
        })
    };
    Ok(declarations.into_iter().map(tool).collect())
}

/// The name, description and schema of each tool, out of whichever envelope its provider wants.
fn declarations(definitions: &Definitions) -> serde_json::Result<Vec<(String, String, Value)>> {
    const SCHEMAS: [&str; 5] = [
        "/parameters",
        "/input_schema",
        "/parametersJsonSchema",
        "/inputSchema/json",
        "/inputSchema",
    ];
    let all: Value = serde_json::from_str(definitions.as_json())?;
    let entries = all.pointer("/0/functionDeclarations").unwrap_or(&all).as_array();
    let declaration = |entry: &Value| {
        let tool = entry.get("function").or(entry.get("toolSpec")).unwrap_or(entry);
        let text = |key: &str| tool[key].as_str().unwrap_or_default().to_owned();
        let schema = SCHEMAS.iter().find_map(|pointer| tool.pointer(pointer)).cloned();
        (text("name"), text("description"), schema.unwrap_or_default())
    };
    Ok(entries.into_iter().flatten().map(declaration).collect())
}

fn output(outcome: &CallOutcome, max_bytes: usize) -> Result<ToolOutput, ToolExecutionError> {
    let answer = plan::answer(outcome, max_bytes);
    let Err(error) = outcome.result() else { return content(&answer) };
    let kind = if error.call_error().is_some() {
        ToolErrorKind::InvalidArgs
    } else {
        ToolErrorKind::Other
    };
    let error = ToolExecutionError::new(kind, error.to_string())
        .with_model_feedback(answer.reply.to_text());
    Err(if answer.verdict == Verdict::Fatal { error.with_retryable(false) } else { error })
}

fn content(answer: &Answer<'_>) -> Result<ToolOutput, ToolExecutionError> {
    let block = |block| match block {
        Block::Text(text) => ToolResultContent::text(text),
        Block::Json(json) => match serde_json::from_str(json) {
            Ok(value) => ToolResultContent::Json { value },
            Err(_) => ToolResultContent::text(json),
        },
        Block::Image { media_type, base64 } => ToolResultContent::image_base64(
            base64,
            ImageMediaType::from_mime_type(media_type),
            None,
        ),
    };
    let blocks: Vec<_> = answer.blocks().map(block).collect();
    if blocks.is_empty() { Ok(ToolOutput::text("")) } else { ToolOutput::content(blocks) }
}
