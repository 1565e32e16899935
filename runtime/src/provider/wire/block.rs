//! A block that one event starts and later ones extend, as several providers stream them.

use super::{Blocks, Draft, Transcript, WireError};
use crate::decode::Part;

#[derive(Debug, Default)]
pub(crate) struct OpenBlock {
    pub members: Draft,
    /// What it is, for a provider whose blocks do not say so themselves.
    pub kind: &'static str,
    pub call: Option<usize>,
    has_stopped: bool,
    /// The provider has said that it is no part of the message.
    pub is_withdrawn: bool,
}

impl Blocks<OpenBlock> {
    /// Starts the block `sent`, whose id is its member `id_key`, and gives its place. One that
    /// starts again keeps what it has. Another at the same index is a new block.
    pub fn start(
        &mut self,
        index: u64,
        sent: Part<'_>,
        id_key: &str,
        out: &mut Transcript,
    ) -> Result<(usize, bool), WireError> {
        if let Some(place) = self.find(index) {
            let block = self.get(place);
            let agrees = |key| block.members.get(key) == sent.get(key).non_empty().map(Part::json);
            let is_anonymous = sent.get(id_key).is_empty();
            if ["type", id_key, "name"].into_iter().all(agrees)
                && !(is_anonymous && block.has_stopped)
                && !block.is_withdrawn
            {
                return Ok((place, false));
            }
            if let Some(call) = block.call.filter(|_| !block.has_stopped) {
                out.change(call).is_robbed = true;
            }
        }
        let place =
            self.add(index, OpenBlock { members: Draft::of(sent, &[]), ..OpenBlock::default() })?;
        Ok((place, true))
    }

    /// The place of the block that a delta is for.
    pub fn started(&self, index: u64) -> Result<usize, WireError> {
        self.find(index)
            .ok_or_else(|| WireError::malformed("a delta came for a block that never started"))
    }

    pub fn stop(&mut self, index: u64, out: &mut Transcript) -> Option<&mut OpenBlock> {
        let block = self.get(self.find(index)?);
        block.has_stopped = true;
        block.call.inspect(|&call| out.change(call).has_ended = true);
        Some(block)
    }
}

impl OpenBlock {
    /// Makes it a call. `given` is what the first event has for arguments, most often a placeholder.
    pub fn open_call(
        &mut self,
        id: &str,
        name: &str,
        given: Part<'_>,
        out: &mut Transcript,
    ) -> Result<usize, WireError> {
        let call = *self.call.insert(out.open(id, name)?);
        out.said.pause();
        if !given.is_empty() {
            out.change(call).arguments.push(given);
        }
        Ok(call)
    }

    /// Adds the fragment that is the member `key` of a call's `delta`, and gives it. Content under
    /// any other key but `labels` would be lost.
    pub fn push<'e>(
        call: usize,
        delta: Part<'e>,
        key: &str,
        labels: &[&str],
        out: &mut Transcript,
    ) -> Result<Part<'e>, WireError> {
        let fragment = delta.get(key);
        if fragment.is_empty()
            && delta.members().any(|it| !it.is_empty() && !labels.contains(&&*it.key()))
        {
            return Err(WireError::lacking(key, delta));
        }
        out.change(call).arguments.push(fragment);
        Ok(fragment)
    }

    /// Whether it is a call for the provider itself to run, which the cut has left with no result.
    pub fn is_unfinished_server_call(&self, is_cut: bool) -> bool {
        let is_server = self.members.get("type").is_some_and(|kind| kind.ends_with("_tool_use\""));
        is_server && is_cut && !self.has_stopped
    }

    /// The block, with a call's arguments under `key`.
    pub fn end(mut self, key: &str, transcript: &Transcript, is_cut: bool) -> Draft {
        if let Some(call) = self.call {
            let arguments = &transcript.calls()[call].arguments;
            // Empty text tells the reader that the arguments never began.
            let takes_none = arguments.is_blank() && (self.has_stopped || !is_cut);
            self.members.take(key);
            self.members.set(key, if takes_none { "{}".into() } else { arguments.as_value() });
        }
        self.members
    }
}
