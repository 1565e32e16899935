//! Events of OpenAI Responses. The last one holds the whole response, but some servers leave its
//! output empty, so the items are collected as well.

use std::collections::BTreeMap;

use super::draft::Draft;
use super::{Format, position};
use crate::turn::raw::{Object, list};
use crate::turn::{TurnError, wire};

#[derive(Debug, Default)]
pub(super) struct Stream {
    items: BTreeMap<u64, Draft>,
    response: Option<Draft>,
}

impl Format for Stream {
    fn push<'a>(&mut self, event: &Object<'a>, said: &mut Vec<&'a str>) -> Result<(), TurnError> {
        match &*event.text("type") {
            "error" => return Err(TurnError::provider(event.as_json())),
            "response.output_text.delta" | "response.refusal.delta" => {
                said.extend(event.json("delta"));
            }
            "response.output_item.added" | "response.output_item.done" => {
                let item = Draft::from_object(&Object::parse(event.require("item")?)?);
                self.items.insert(position(event, "output_index")?, item);
            }
            "response.function_call_arguments.delta" => {
                self.item(event)?.append("arguments", event.require("delta")?);
            }
            "response.function_call_arguments.done" => {
                let item = self.item(event)?;
                item.set("arguments", event.require("arguments")?);
                item.set("status", "\"completed\"");
            }
            "response.completed" | "response.incomplete" | "response.failed" => {
                let whole = Object::parse(event.require("response")?)?;
                wire::refuse_error(&whole)?;
                let mut response = Draft::from_object(&whole);
                if whole.objects("output")?.is_empty() {
                    let items = std::mem::take(&mut self.items);
                    response.set("output", list(items.into_values().map(Draft::end)));
                }
                self.response = Some(response);
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> Option<String> {
        self.response.map(Draft::end)
    }
}

impl Stream {
    fn item(&mut self, event: &Object<'_>) -> Result<&mut Draft, TurnError> {
        let item = self.items.get_mut(&position(event, "output_index")?);
        item.ok_or_else(|| TurnError::malformed("arguments came for an item that was never added"))
    }
}
