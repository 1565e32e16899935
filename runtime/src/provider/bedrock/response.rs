//! A response of Converse.

use crate::decode::Part;
use crate::provider::anthropic::response::{end, read_text, server_goes_on};
use crate::provider::wire::{Keep, ResponseBuilder, ServerResults, WireError, WireResult};

pub(super) fn read(response: Part<'_>, into: &mut ResponseBuilder) -> WireResult {
    let message = response.get("output").get("message");
    if !message.is_object() {
        return Err(WireError::missing("output", response));
    }
    let (content, reason) = (message.get("content"), response.get("stopReason").word());
    let (mut results, mut goes_on) = (ServerResults::default(), None);
    let has_blocks = into.retain(content.items(), |into, block| {
        for part in block.get("citationsContent").get("content").items() {
            read_text(part.get("text"), into);
        }
        if let Some(call) = block.get("toolUse").present() {
            into.text.end_paragraph();
            if !is_server_call(call) {
                return Ok(into.call(call, call)?.is_some().into());
            }
            let is_own =
                |it: Part<'_>| it.get("toolUse").present().is_some_and(|it| !is_server_call(it));
            let has_calls = || content.items().any(is_own);
            let goes_on = *goes_on.get_or_insert_with(|| server_goes_on(reason, has_calls()));
            let id = call.get("toolUseId");
            return Ok((goes_on || results.exist_for(block, id, content, server_call_of)).into());
        }
        if let Some(text) = block.get("text").present() {
            return Ok(read_text(text, into).into());
        }
        if let Some(reasoning) = block.get("reasoningContent").present() {
            into.push_thinking(reasoning.get("reasoningText").get("text"));
            return Ok(Keep::IfFollowed);
        }
        let media = ["image", "audio", "video", "document"];
        into.has_media |= media.iter().any(|key| block.get(key).is_present());
        Ok(Keep::Yes)
    })?;
    // A message with no content would be refused in the next request.
    if has_blocks {
        into.echo("", message, "");
    }
    end(reason, into);
    Ok(())
}

pub(super) fn is_server_call(call: Part<'_>) -> bool {
    call.get("type").word() == "server_tool_use"
}

fn server_call_of(block: Part<'_>) -> Option<Part<'_>> {
    block.get("toolResult").get("toolUseId").present()
}
