//! The plain form, `{"tool": ..., "args": ...}`, alone or in an array, which every turn reads.

use super::wire::{Answer, Form, Reception, SentCall, WireError, refuse_error};
use crate::decode::Part;
use crate::json::quote::Name;
use crate::json::write::object;
use crate::tool::ReplyPart;

pub(super) const FORM: Form = Form { name: "tool", is_echoed: false, ..Form::new("id", "args") };

#[inline]
pub(super) fn is_plain(response: Part<'_>) -> bool {
    response.is_array() && !response.is_empty()
        || response.is_object() && response.get("tool").is_present()
}

pub(super) fn read(calls: Part<'_>, into: &mut Reception) -> Result<(), WireError> {
    if calls.is_array() {
        calls.items().try_for_each(|call| read_call(call, into))?;
    } else {
        read_call(calls, into)?;
    }
    into.echo("", calls, "");
    Ok(())
}

fn read_call(sent: Part<'_>, into: &mut Reception) -> Result<(), WireError> {
    // Google's servers may put their error in an array.
    refuse_error(sent)?;
    if !sent.get("tool").is_present() {
        return Err(WireError::lacking("tool", sent));
    }
    // Arguments under another key must not turn into a call with none.
    if let Some(other) = sent.members().find(|it| !matches!(&*it.key(), "id" | "tool" | "args")) {
        return Err(WireError::malformed(format_args!(
            "a plain call has only `tool`, `args` and `id`, but this one has {}",
            Name(&other.key())
        )));
    }
    if let Some(call) = into.call(sent.into())? {
        call.carried = sent.get("id").present().map(|id| object().json("id", id.json()).end());
    }
    Ok(())
}

pub(super) fn result(call: &SentCall, answer: &Answer<'_>) -> String {
    let message = object().members_of(call.carried.as_deref()).text("tool", call.name());
    let key = if answer.is_error() { "error" } else { "result" };
    match answer.reply.parts() {
        [ReplyPart::Json { json, .. }] => message.json(key, json).end(),
        _ => message.text(key, &answer.reply.to_text()).end(),
    }
}
