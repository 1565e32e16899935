//! Events of Anthropic Messages.

use std::collections::BTreeMap;

use super::draft::{Draft, Unparsed};
use super::{Format, position};
use crate::turn::TurnError;
use crate::turn::raw::{Object, list};

#[derive(Debug, Default)]
pub(super) struct Stream {
    message: Draft,
    usage: Draft,
    blocks: BTreeMap<u64, Draft>,
}

impl Format for Stream {
    fn push<'a>(&mut self, event: &Object<'a>, said: &mut Vec<&'a str>) -> Result<(), TurnError> {
        match &*event.text("type") {
            "message_start" => {
                let message = event.object("message")?;
                self.usage.update(&message.object("usage")?, &[]);
                self.message.update(&message, &["content", "usage"]);
                let blocks = message.objects("content")?;
                self.blocks.extend((0..).zip(blocks.iter().map(Draft::from_object)));
            }
            "content_block_start" => {
                let block = Object::parse(event.require("content_block")?)?;
                said.extend(block.json("text"));
                self.blocks.insert(position(event, "index")?, Draft::from_object(&block));
            }
            "content_block_delta" => {
                let block = self.blocks.get_mut(&position(event, "index")?).ok_or_else(|| {
                    TurnError::malformed("a delta came for a block that never started")
                })?;
                let delta = event.object("delta")?;
                said.extend(delta.json("text"));
                // Each delta names the member that it extends, but for these two.
                block.absorb(&delta, &["type", "citation", "signature"]);
                if let Some(citation) = delta.json("citation") {
                    block.append("citations", &list([citation]));
                }
                if let Some(signature) = delta.json("signature") {
                    block.set("signature", signature);
                }
            }
            "message_delta" => {
                self.message.update(&event.object("delta")?, &[]);
                self.usage.update(&event.object("usage")?, &[]);
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Option<String> {
        self.message.get("stop_reason")?;
        let mut unparsed = Unparsed::default();
        let content = list(self.blocks.into_values().map(|mut block| {
            let fragments = block.take("partial_json");
            unparsed.settle(&mut block, "id", fragments);
            block.end()
        }));
        self.message.set("content", content);
        self.message.set("usage", self.usage.end());
        unparsed.attach(&mut self.message);
        Some(self.message.end())
    }
}
