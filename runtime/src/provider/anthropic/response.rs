//! A message and its blocks.

use crate::decode::Part;
use crate::json::write::object;
use crate::provider::wire::{Doubt, Ending, Reception, WireError};

pub(super) fn read(response: Part<'_>, into: &mut Reception) -> Result<(), WireError> {
    let content = response.get("content").present();
    let content = content.ok_or_else(|| WireError::lacking("content", response))?;
    // Before a fallback, the blocks are those of a model that then declined.
    let fallback = content.items().filter(|block| block.get("type").word() == "fallback").last();
    let declined = fallback.map_or(0, |block| block.span().start);
    let has_blocks =
        into.retain(content.items(), |into, block| match block.get("type").word() {
            "text" => Ok(read_text(block.get("text"), into)),
            "tool_use" if block.span().start < declined => Ok(false),
            "tool_use" => read_call(block, into),
            _ => {
                // A block that has only begun says nothing of the one before it.
                if ["thinking", "data", "content", "input"]
                    .iter()
                    .any(|key| !block.get(key).is_empty())
                {
                    into.moves_on();
                }
                Ok(true)
            }
        })?;
    // A message with no content would be refused in the next request.
    if has_blocks {
        into.echo(r#"{"role":"assistant","content":"#, content, "}");
    }
    end(response.get("stop_reason").word(), into);
    Ok(())
}

/// Says whether the block stays: blank text is refused in the next request.
pub(in crate::provider) fn read_text(text: Part<'_>, into: &mut Reception) -> bool {
    into.say(text);
    let is_blank = !text.is_string() || text.as_str().is_some_and(|text| text.trim().is_empty());
    if !is_blank {
        into.moves_on();
    }
    !is_blank
}

fn read_call(block: Part<'_>, into: &mut Reception) -> Result<bool, WireError> {
    let Some(call) = into.call(block.into())? else { return Ok(false) };
    if let Some(toolset) = block.get("toolset_name").non_empty() {
        call.name = format!("{}.{}", toolset.word(), call.name()).as_str().into();
        call.doubt = Some(Doubt::Foreign);
        call.carried = Some(object().json("toolset_name", toolset.json()).end());
    }
    Ok(true)
}

/// Bedrock has these reasons too.
pub(in crate::provider) fn ending(reason: &str) -> Ending {
    match reason {
        "" | "tool_use" | "end_turn" | "stop_sequence" => Ending::Complete,
        "max_tokens" | "model_context_window_exceeded" => Ending::CutOff,
        "pause_turn" | "compaction" => Ending::Paused,
        _ => Ending::Blocked,
    }
}

pub(in crate::provider) fn end(reason: &str, into: &mut Reception) {
    let ending = match reason {
        // The sequence may have come in the middle of the call's arguments.
        "stop_sequence" if into.ends_in_call() => Ending::CutOff,
        "tool_use" if !into.has_calls() => Ending::Blocked,
        _ => ending(reason),
    };
    into.end(ending, reason);
}
