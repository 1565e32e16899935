//! A response of Converse.

use crate::decode::Part;
use crate::provider::anthropic::response::{end, read_text};
use crate::provider::wire::{Reception, WireError};

pub(super) fn read(response: Part<'_>, into: &mut Reception) -> Result<(), WireError> {
    let message = response.get("output").get("message");
    if !message.is_object() {
        return Err(WireError::lacking("output", response));
    }
    let has_blocks = into.retain(message.get("content").items(), |into, block| {
        for part in block.get("citationsContent").get("content").items() {
            read_text(part.get("text"), into);
        }
        match (block.get("text").present(), block.get("toolUse").present()) {
            (_, Some(call)) if call.get("type").word() == "server_tool_use" => Ok(true),
            (_, Some(call)) => Ok(into.call(call.into())?.is_some()),
            (Some(text), None) => Ok(read_text(text, into)),
            (None, None) => Ok(true),
        }
    })?;
    // A message with no content would be refused in the next request.
    if has_blocks {
        into.echo("", message, "");
    }
    end(response.get("stopReason").word(), into);
    Ok(())
}
