//! The plain form, `{"tool": ..., "args": ...}`, alone or in an array, which every turn reads.

use super::wire::{
    Api, CallFormat, Images, ResponseBuilder, SentCall, ToolResult, WireError, WireResult,
    refuse_error, required, text_message,
};
use crate::decode::Part;
use crate::json::quote::Name;
use crate::json::write::{Object, object};
use crate::tool::ReplyPart;

pub(super) static API: Api = Api {
    request: None,
    choose: |_| Err("tool choice"),
    user_message: text_message,
    call_format: CallFormat {
        name: "tool",
        arguments: "args",
        is_echoed: false,
        ..CallFormat::COMMON
    },
    read,
    wrapper: Some(["", ""]),
    rejected_call: None,
    stream: None,
    images: Images::NONE,
    result,
    results_member: None,
};

#[inline]
pub(super) fn is_plain(response: Part<'_>) -> bool {
    response.is_array() && !response.is_empty()
        || response.is_object() && response.get("tool").is_present()
}

fn read(calls: Part<'_>, into: &mut ResponseBuilder) -> WireResult {
    if calls.is_array() {
        calls.items().try_for_each(|call| read_call(call, into))?;
    } else {
        read_call(calls, into)?;
    }
    into.echo("", calls, "");
    Ok(())
}

fn read_call(sent: Part<'_>, into: &mut ResponseBuilder) -> WireResult {
    // Google's servers may put their error in an array.
    refuse_error(sent)?;
    required(sent, "tool")?;
    // Arguments under another key must not turn into a call with none.
    if let Some(other) = sent.members().find(|it| !matches!(&*it.key(), "id" | "tool" | "args")) {
        return Err(WireError::malformed(format_args!(
            "a plain call has only `tool`, `args` and `id`, but this one has {}",
            Name(&other.key())
        )));
    }
    if let Some(call) = into.call(sent, sent)? {
        call.result_members =
            sent.get("id").present().map(|id| object().json("id", id.json()).end());
    }
    Ok(())
}

fn result(start: Object, call: &SentCall, result: &ToolResult<'_>) -> Object {
    let message = start.members_of(call.result_members.as_deref()).text("tool", call.name());
    let key = if result.is_error() { "error" } else { "result" };
    match result.reply.parts() {
        [ReplyPart::Json { json, .. }] => message.json(key, json),
        _ => message.text(key, &result.reply.to_text()),
    }
}
