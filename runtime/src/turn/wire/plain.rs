//! The plain form, `{"tool": ..., "args": ...}`, alone or in an array.

use super::{Answer, Received, WireCall};
use crate::ReplyPart;
use crate::turn::TurnError;
use crate::turn::raw::{Object, object};

pub(super) fn read<'a>(json: &str, calls: &[Object<'a>]) -> Result<Received<'a>, TurnError> {
    let calls = calls.iter().map(call).collect::<Result<_, _>>()?;
    Ok(Received { echo: vec![json.trim().into()], calls, ..Received::default() })
}

fn call<'a>(call: &Object<'a>) -> Result<WireCall<'a>, TurnError> {
    call.require("tool")?;
    // Arguments under another key must not turn into a call with none.
    match call.members().find(|(key, _)| !matches!(*key, "id" | "tool" | "args")) {
        Some((key, _)) => Err(TurnError::malformed(format!(
            "a plain call has only `tool`, `args` and `id`, but this one has `{key:.80}`"
        ))),
        None => Ok(WireCall::new(call.json("id"), call.text("tool"), call.json("args"))),
    }
}

pub(super) fn write(answers: &[(&WireCall<'_>, Answer<'_>)]) -> Vec<String> {
    let message = |(call, answer): &(&WireCall<'_>, Answer<'_>)| {
        let message = object().optional("id", call.id).text("tool", &call.name);
        let key = if answer.is_error() { "error" } else { "result" };
        match answer.reply.parts() {
            [ReplyPart::Json { json }] => message.json(key, json).end(),
            _ => message.text(key, &answer.reply.to_text()).end(),
        }
    };
    answers.iter().map(message).collect()
}
