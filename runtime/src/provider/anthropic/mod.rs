//! Anthropic Messages.

pub(super) mod response;
mod stream;

use serde_json::{Value, json};

use super::rewrite::{Obstacle, Quirks, Rewritten, Schema};
use super::wire::{
    Answer, Api, Block, Choice, Form, Images, Members, Offer, Reception, Refusal, SentCall, Stream,
    Strict, WireError,
};
use crate::decode::Part;
use crate::json::Json;
use crate::json::write::{list, object, quote};
use crate::tool::ToolChoice;

pub(super) struct Anthropic;

impl Api for Anthropic {
    fn rewrite(&self, schema: &Schema, description: &str) -> Result<Rewritten, Obstacle> {
        schema.whole(description, Quirks { restricts_keys: true, ..Quirks::default() })
    }

    fn strict_mode(&self) -> Option<Strict> {
        Some(Strict::Claude)
    }

    fn optional_members(&self) -> &'static [&'static str] {
        &[
            "cache_control",
            "defer_loading",
            "input_examples",
            "eager_input_streaming",
            "allowed_callers",
        ]
    }

    fn why_not_strict(&self, members: &Members) -> Option<&'static str> {
        is_for_programs(members).then_some("code execution may call it")
    }

    fn can_be_named(&self, members: &Members) -> bool {
        callers(members).is_none_or(|callers| callers.contains(&"direct".into()))
    }

    fn define(&self, tool: Offer<'_>) -> Result<Json, String> {
        if is_for_programs(&tool.members) && Schema::new(tool.input.clone()).is_recursive() {
            return Err("code execution cannot call a tool whose schema is recursive: \
                        take it out of `allowed_callers`"
                .into());
        }
        let head = tool.head("input_schema");
        tool.finish(head)
    }

    fn list(&self, mut tools: Vec<Json>) -> Result<Json, String> {
        move_deferred_breakpoints(&mut tools);
        match tools.iter().filter(|tool| tool.get("cache_control").is_some()).count() {
            ..=4 => Ok(Json::Array(tools)),
            count => Err(format!("at most 4 tools with `cache_control`, and {count} have it")),
        }
    }

    fn choose(&self, choice: Choice<'_>) -> Result<Value, Refusal> {
        Ok(match choice {
            Choice::All(ToolChoice::Forbidden) => json!({"type": "none"}),
            Choice::All(ToolChoice::Allowed) => json!({"type": "auto"}),
            Choice::All(ToolChoice::Forced) => json!({"type": "any"}),
            Choice::Named(name) => json!({"type": "tool", "name": name}),
            Choice::Among { .. } => return Err("tool choice for a subset; offer only those tools"),
        })
    }

    fn form(&self) -> Form {
        Form::new("id", "input")
    }

    fn read(&self, response: Part<'_>, into: &mut Reception) -> Result<(), WireError> {
        response::read(response, into)
    }

    fn response(&self, messages: &str) -> Option<String> {
        Some(messages.into())
    }

    fn stream(&self) -> Option<Box<dyn Stream>> {
        Some(Box::<stream::Events>::default())
    }

    fn images(&self) -> Images {
        // Just under 5 MiB of base64, which is also Bedrock's limit.
        Images { max_bytes: 3_750_000, max_side: 8000, ..Images::COMMON }
    }

    fn result(&self, call: &SentCall, answer: &Answer<'_>) -> String {
        let answer = answer.plain_if_error();
        let content = if answer.has_images() {
            list(answer.blocks().map(block))
        } else {
            quote(&answer.reply.to_text())
        };
        object()
            .text("type", "tool_result")
            .optional_text("tool_use_id", call.id())
            .json("content", content)
            .optional("is_error", answer.is_error().then_some("true"))
            .members_of(call.carried.as_deref())
            .end()
    }

    fn results_member(&self) -> Option<&'static str> {
        Some("content")
    }
}

fn callers(members: &Members) -> Option<&[Json]> {
    members.iter().find(|(key, _)| key == "allowed_callers")?.1.as_array()
}

fn is_for_programs(members: &Members) -> bool {
    let is_program =
        |caller: &Json| caller.as_str().is_some_and(|it| it.starts_with("code_execution"));
    callers(members).is_some_and(|callers| callers.iter().any(is_program))
}

/// A deferred tool is not in the prompt, and is refused as a cache breakpoint. The last tool before
/// it that is in the prompt ends the same prefix.
fn move_deferred_breakpoints(tools: &mut [Json]) {
    let mut breakpoint = None;
    for tool in tools.iter_mut().rev() {
        let is_deferred = tool.get("defer_loading") == Some(&Json::Bool(true));
        let Json::Object(members) = tool else { continue };
        let own = members.iter().position(|(key, _)| key == "cache_control");
        if is_deferred {
            breakpoint = own.map(|place| members.remove(place)).or(breakpoint);
        } else {
            members.extend(breakpoint.take().filter(|_| own.is_none()));
        }
    }
}

fn block(block: Block<'_>) -> String {
    let text = |text: &str| object().text("type", "text").text("text", text).end();
    match block {
        Block::Text(content) => text(&content),
        Block::Json(json) => text(json),
        Block::Image { media_type, base64 } => {
            let source = object()
                .text("type", "base64")
                .text("media_type", media_type)
                .text("data", &base64);
            object().text("type", "image").json("source", source.end()).end()
        }
    }
}
