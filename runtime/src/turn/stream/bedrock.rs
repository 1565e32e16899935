//! Events of Bedrock's ConverseStream, each as an object with one member that names its type.

use std::collections::BTreeMap;

use super::draft::{Draft, Unparsed};
use super::{Format, position};
use crate::turn::TurnError;
use crate::turn::raw::{Object, list, object};

#[derive(Debug, Default)]
pub(super) struct Stream {
    response: Draft,
    blocks: BTreeMap<u64, Block>,
}

/// A block's kind shows only in which of these its events fill.
#[derive(Debug, Default)]
struct Block {
    text: Draft,
    citations: Vec<String>,
    reasoning: Draft,
    call: Draft,
    tool_result: Draft,
}

impl Format for Stream {
    fn push<'a>(&mut self, event: &Object<'a>, said: &mut Vec<&'a str>) -> Result<(), TurnError> {
        for (kind, body) in event.members() {
            match kind {
                "contentBlockStart" | "contentBlockDelta" => {
                    let body = Object::parse(body)?;
                    let is_start = kind == "contentBlockStart";
                    let change = body.object(if is_start { "start" } else { "delta" })?;
                    said.extend(change.json("text"));
                    let index = position(&body, "contentBlockIndex")?;
                    self.blocks.entry(index).or_default().push(&change)?;
                }
                "messageStop" | "metadata" => self.response.update(&Object::parse(body)?, &["p"]),
                _ if kind.ends_with("Exception") => {
                    return Err(TurnError::provider(event.as_json()));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Option<String> {
        self.response.get("stopReason")?;
        let mut unparsed = Unparsed::default();
        let content = list(self.blocks.into_values().filter_map(|block| block.end(&mut unparsed)));
        let message = object().text("role", "assistant").json("content", content);
        self.response.set("output", object().json("message", message.end()).end());
        unparsed.attach(&mut self.response);
        Some(self.response.end())
    }
}

impl Block {
    fn push(&mut self, change: &Object<'_>) -> Result<(), TurnError> {
        for (kind, json) in change.members() {
            match kind {
                "text" => self.text.append("text", json),
                "citation" => self.citations.push(json.into()),
                "reasoningContent" => self.reasoning.absorb(&Object::parse(json)?, &[]),
                "toolUse" => self.call.absorb(&Object::parse(json)?, &[]),
                "toolResult" if json.starts_with('[') => self.tool_result.append("content", json),
                "toolResult" => self.tool_result.update(&Object::parse(json)?, &[]),
                // Skipping it would change the assistant's message.
                _ => {
                    let problem = format!("streamed `{kind:.80}` blocks are not supported");
                    return Err(TurnError::malformed(problem));
                }
            }
        }
        Ok(())
    }

    fn end(mut self, unparsed: &mut Unparsed) -> Option<String> {
        let block = if !self.call.is_empty() {
            let fragments = self.call.take("input");
            self.call.set("input", "{}");
            unparsed.settle(&mut self.call, "toolUseId", fragments);
            object().json("toolUse", self.call.end())
        } else if !self.tool_result.is_empty() {
            object().json("toolResult", self.tool_result.end())
        } else if self.reasoning.get("redactedContent").is_some() {
            object().json("reasoningContent", self.reasoning.end())
        } else if !self.reasoning.is_empty() {
            self.reasoning.append("text", "\"\"");
            let reasoning = object().json("reasoningText", self.reasoning.end());
            object().json("reasoningContent", reasoning.end())
        } else if !self.citations.is_empty() {
            let cited = object()
                .json("content", list([self.text.end()]))
                .json("citations", list(self.citations));
            object().json("citationsContent", cited.end())
        } else {
            // Blank text would be refused in the next request.
            object().json("text", self.text.get("text").filter(|json| *json != "\"\"")?)
        };
        Some(block.end())
    }
}
