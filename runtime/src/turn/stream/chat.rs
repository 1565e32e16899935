//! Chunks of OpenAI Chat Completions. Only the first choice is assembled.

use std::collections::BTreeMap;

use super::Format;
use super::draft::Draft;
use crate::turn::raw::{Object, list};
use crate::turn::{TurnError, wire};

#[derive(Debug, Default)]
pub(super) struct Stream {
    response: Draft,
    choice: Draft,
    message: Draft,
    /// The calls at each index. Some servers number every call 0, and tell them apart by id.
    calls: BTreeMap<u64, Vec<Call>>,
}

#[derive(Debug, Default)]
struct Call {
    outer: Draft,
    function: Draft,
    custom: Draft,
}

impl Format for Stream {
    fn push<'a>(&mut self, chunk: &Object<'a>, said: &mut Vec<&'a str>) -> Result<(), TurnError> {
        self.response.update(chunk, &["choices", "obfuscation"]);
        for choice in chunk.objects("choices")? {
            if choice.index("index").unwrap_or(0) != 0 {
                continue;
            }
            wire::refuse_error(&choice)?;
            self.choice.update(&choice, &["delta", "logprobs", "finish_reason"]);
            if let Some(reason) = choice.json("finish_reason").filter(|json| *json != "\"\"") {
                self.choice.set("finish_reason", reason);
            }
            let delta = choice.object("delta")?;
            said.extend(["content", "refusal"].iter().filter_map(|key| delta.json(key)));
            self.message.absorb(&delta, &["role", "tool_calls"]);
            for call in delta.objects("tool_calls")? {
                self.push_call(&call)?;
            }
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Option<String> {
        self.choice.get("finish_reason")?;
        self.message.set("role", "\"assistant\"");
        if !self.calls.is_empty() {
            self.message.set("tool_calls", list(self.calls.into_values().flatten().map(Call::end)));
        }
        self.choice.set("message", self.message.end());
        self.response.set("object", "\"chat.completion\"");
        self.response.set("choices", list([self.choice.end()]));
        Some(self.response.end())
    }
}

impl Stream {
    fn push_call(&mut self, delta: &Object<'_>) -> Result<(), TurnError> {
        let function = delta.object("function")?;
        let [id, name] = [delta.json("id"), function.json("name")]
            .map(|json| json.filter(|json| *json != "\"\""));
        let calls = self.calls.entry(delta.index("index").unwrap_or(0)).or_default();
        let is_another = |call: &Call| {
            name.is_some() && id.zip(call.outer.get("id")).is_some_and(|(new, old)| new != old)
        };
        let mut call = calls.pop_if(|call| !is_another(call)).unwrap_or_default();
        call.outer.update(delta, &["index", "id", "function", "custom"]);
        if let (Some(id), None) = (id, call.outer.get("id")) {
            call.outer.set("id", id);
        }
        // Some servers repeat the whole name in every chunk.
        if let Some(name) = name.filter(|name| call.function.get("name") != Some(name)) {
            call.function.append("name", name);
        }
        call.function.absorb(&function, &["name"]);
        call.custom.absorb(&delta.object("custom")?, &[]);
        calls.push(call);
        Ok(())
    }
}

impl Call {
    fn end(mut self) -> String {
        if self.custom.is_empty() {
            if self.function.get("arguments").is_none() {
                self.function.set("arguments", "\"\"");
            }
            self.outer.set("type", "\"function\"");
            self.outer.set("function", self.function.end());
        } else {
            self.outer.set("custom", self.custom.end());
        }
        self.outer.end()
    }
}
