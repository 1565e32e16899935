//! The blocks, items or steps of a streamed response. One event starts each, and later ones extend it.

use std::collections::BTreeMap;

use super::{Channel, ObjectBuilder, StreamState, Target, WireError, WireResult};
use crate::decode::Part;

/// The most blocks in one response.
const MAX_BLOCKS: usize = 16_384;

/// Events name a block by its index, which stands for the newer block if it is used again. A
/// block's place is its position here, and never changes.
#[derive(Debug, Default)]
pub(crate) struct Blocks {
    pub all: Vec<Block>,
    /// The place of each index, unless it is the index itself, as nearly all are.
    places: BTreeMap<u64, usize>,
}

#[derive(Debug, Default)]
pub(crate) struct Block {
    pub index: u64,
    pub members: ObjectBuilder,
    /// Its streamed text, for a provider that may also send that whole.
    pub deltas: Option<Box<ObjectBuilder>>,
    /// What it is, for a provider whose blocks do not say so themselves.
    pub kind: &'static str,
    pub call: Option<usize>,
    pub has_stopped: bool,
    /// The provider has said that it is no part of the message.
    pub is_withdrawn: bool,
}

impl Blocks {
    pub fn find(&self, index: u64) -> Option<usize> {
        let own = || {
            usize::try_from(index)
                .ok()
                .filter(|&it| self.all.get(it).is_some_and(|it| it.index == index))
        };
        self.places.get(&index).copied().or_else(own)
    }

    /// The place of the block that a delta is for.
    pub fn started(&self, index: u64) -> WireResult<usize> {
        self.find(index)
            .ok_or_else(|| WireError::malformed("a delta came for a block that never started"))
    }

    /// Adds an empty block, and gives its place.
    pub fn add(&mut self, index: u64) -> WireResult<usize> {
        if self.all.len() == MAX_BLOCKS {
            return Err(WireError::past_limit("it", MAX_BLOCKS, "blocks"));
        }
        match index == self.all.len() as u64 {
            true => self.places.remove(&index),
            false => self.places.insert(index, self.all.len()),
        };
        self.all.push(Block { index, ..Block::default() });
        Ok(self.all.len() - 1)
    }

    /// Starts the block `sent`, whose id is its member `id_key`, and says whether it is new. One that
    /// starts again keeps what it has. A different one at the same index is new.
    pub fn start(
        &mut self,
        index: u64,
        sent: Part<'_>,
        id_key: &str,
        state: &mut StreamState,
    ) -> WireResult<(&mut Block, bool)> {
        if let Some(place) = self.find(index) {
            let block = &self.all[place];
            let agrees = |key| block.members.get(key) == sent.get(key).non_empty().map(Part::json);
            let is_anonymous = sent.get(id_key).is_empty();
            if ["type", id_key, "name"].into_iter().all(agrees)
                && !(is_anonymous && block.has_stopped)
                && !block.is_withdrawn
            {
                return Ok((&mut self.all[place], false));
            }
            if let Some(call) = block.call.filter(|_| !block.has_stopped) {
                state.change(call).may_have_lost_fragments = true;
            }
        }
        let place = self.add(index)?;
        self.all[place].members.update(sent, &[]);
        Ok((&mut self.all[place], true))
    }

    /// Appends to a block's `text`, which is part of the answer.
    pub fn push_text(&mut self, place: usize, text: Part<'_>, state: &mut StreamState) -> Target {
        self.all[place].members.append("text", text.json());
        state.text.push(text);
        Target::Text { place, key: "text", channel: Channel::Text }
    }

    pub fn stop(&mut self, index: u64, state: &mut StreamState) -> Option<&mut Block> {
        let block = self.find(index).map(|place| &mut self.all[place])?;
        block.has_stopped = true;
        block.call.inspect(|&call| state.change(call).has_ended = true);
        Some(block)
    }

    /// Fails if any block has come. What follows a second start is another attempt, and nothing
    /// says that the first was finished.
    pub fn refuse_restart(&self) -> WireResult {
        if self.all.is_empty() { Ok(()) } else { Err(WireError::restarted()) }
    }

    pub fn in_order(mut self) -> Vec<Block> {
        self.all.sort_by_key(|block| block.index);
        self.all
    }
}

impl Block {
    /// Makes it the call `sent`. Any arguments that this already has are most often a placeholder.
    pub fn open_call(
        &mut self,
        sent: Part<'_>,
        [id, arguments]: [&str; 2],
        state: &mut StreamState,
    ) -> WireResult<usize> {
        let call = *self.call.insert(state.open(sent.get(id).word(), sent.get("name").word())?);
        state.text.end_paragraph();
        if let Some(arguments) = sent.get(arguments).non_empty() {
            state.change(call).arguments.push(arguments);
        }
        Ok(call)
    }

    /// Whether it is a call for the provider itself to run, which the cut has left with no result.
    pub fn is_unfinished_server_call(&self, state: &StreamState) -> bool {
        let is_server = self.members.get("type").is_some_and(|kind| kind.ends_with("_tool_use\""));
        is_server && state.is_cut() && !self.has_stopped
    }

    /// Its members, with a call's arguments under `key`.
    pub fn end(mut self, key: &str, state: &StreamState) -> ObjectBuilder {
        if let Some(call) = self.call {
            let arguments = &state.calls[call].arguments;
            // Empty text tells `ResponseBuilder` that the arguments never began.
            let takes_none = arguments.is_blank() && (self.has_stopped || !state.is_cut());
            self.members.take(key);
            self.members.set(key, if takes_none { "{}".into() } else { arguments.as_value() });
        }
        self.members
    }
}
