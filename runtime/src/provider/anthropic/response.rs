//! A message and its blocks.

use crate::decode::Part;
use crate::json::write::object;
use crate::provider::wire::{
    Ending, Keep, ResponseBuilder, ServerResults, WireFault, WireResult, required,
};

pub(super) fn read(response: Part<'_>, into: &mut ResponseBuilder) -> WireResult {
    let content = required(response, "content")?;
    let reason = response.get("stop_reason").word();
    // Before a fallback, the blocks are those of a model that then declined.
    let last = |kind| content.items().filter(move |block| block.get("type").word() == kind).last();
    let declined = last("fallback").map_or(0, |block| block.span().start);
    let (mut results, mut goes_on) = (ServerResults::default(), None);
    let has_blocks = into.retain(content.items(), |into, block| {
        let (kind, is_declined) = (block.get("type").word(), block.span().start < declined);
        match kind {
            "text" => return Ok(read_text(block.get("text"), into).into()),
            "tool_use" | "thinking" | "redacted_thinking" | "connector_text" if is_declined => {
                return Ok(Keep::No);
            }
            "tool_use" => return read_call(block, into).map(Keep::from),
            _ => {}
        }
        // A block that has only begun says nothing of the one before it.
        if ["thinking", "data", "content", "input"].iter().any(|key| !block.get(key).is_empty()) {
            into.ends_in_call = false;
        }
        Ok(match kind {
            "thinking" | "redacted_thinking" => {
                into.push_thinking(block.get("thinking"));
                Keep::IfFollowed
            }
            "fallback" => Keep::IfFollowed,
            _ if kind.ends_with("_tool_use") => {
                into.text.end_paragraph();
                let has_calls = || last("tool_use").is_some_and(|it| it.span().start > declined);
                let goes_on = *goes_on.get_or_insert_with(|| server_goes_on(reason, has_calls()));
                let answers = |block| server_call_of(block, declined);
                let is_pending = goes_on && !is_declined;
                (is_pending || results.exist_for(block, block.get("id"), content, answers)).into()
            }
            _ => Keep::Yes,
        })
    })?;
    // A message with no content would be refused in the next request.
    if has_blocks {
        into.echo(r#"{"role":"assistant","content":"#, content, "}");
    }
    if response.get("incomplete_content").is_empty() {
        end(reason, into);
    } else {
        // The cut fell in a block that has been left out.
        into.ends_in_call = false;
        let ending = ending(reason);
        into.end(if ending == Ending::Complete { Ending::CutOff } else { ending }, reason);
    }
    Ok(())
}

/// Whether the next request resumes this turn, so that the server can still run a call of its own.
pub(in crate::provider) fn server_goes_on(reason: &str, has_calls: bool) -> bool {
    ending(reason) == Ending::Paused || ending(reason) == Ending::Complete && has_calls
}

/// The id of the server's call that `block` is the result of, or that made it.
fn server_call_of(block: Part<'_>, declined: usize) -> Option<Part<'_>> {
    let caller = block.get("caller").get("tool_id").present();
    block.get("tool_use_id").present().or(caller.filter(|_| block.span().start > declined))
}

/// Says whether the block stays: blank text is refused in the next request.
pub(in crate::provider) fn read_text(text: Part<'_>, into: &mut ResponseBuilder) -> bool {
    into.text.push(text);
    let is_blank = !text.is_string() || text.as_str().is_some_and(|text| text.trim().is_empty());
    into.ends_in_call &= is_blank;
    !is_blank
}

fn read_call(block: Part<'_>, into: &mut ResponseBuilder) -> WireResult<bool> {
    into.text.end_paragraph();
    let Some(call) = into.call(block, block)? else { return Ok(false) };
    let caller = Some(block.get("caller")).filter(|it| it.is_object()).map(|it| it.get("type"));
    call.takes_only_text = caller.is_some_and(|kind| kind.json().starts_with("\"code_execution"));
    if let Some(toolset) = block.get("toolset_name").non_empty() {
        call.name = format!("{}.{}", toolset.word(), call.name()).as_str().into();
        call.fault = Some(WireFault::Foreign);
        call.result_members = Some(object().json("toolset_name", toolset.json()).end());
    }
    Ok(true)
}

/// Bedrock has these reasons too.
pub(in crate::provider) fn ending(reason: &str) -> Ending {
    match reason {
        "" | "tool_use" | "end_turn" | "stop_sequence" => Ending::Complete,
        "max_tokens" | "model_context_window_exceeded" | "server_timeout" => Ending::CutOff,
        "pause_turn" | "compaction" => Ending::Paused,
        _ => Ending::Blocked,
    }
}

pub(in crate::provider) fn end(reason: &str, into: &mut ResponseBuilder) {
    let ending = match reason {
        // The sequence may have come in the middle of the call's arguments.
        "stop_sequence" if into.ends_in_call => Ending::CutOff,
        "tool_use" if !into.has_calls() => Ending::Blocked,
        _ => ending(reason),
    };
    into.end(ending, reason);
}
