//! Notices a second response in a stream. Only a new id shows one, and some servers change the id
//! within a response, so it counts only where the ids are otherwise steady.

use crate::decode::Part;
use crate::provider::wire::{StreamState, WireError, WireResult};

#[derive(Debug, Default)]
pub(super) struct Restart {
    id: String,
    has_begun: bool,
    /// A chunk has gone on with the message under the id of the one before it.
    is_steady: bool,
    /// A message has started under a new id, after another had begun.
    is_suspected: bool,
}

impl Restart {
    #[inline]
    pub fn check(&mut self, chunk: Part<'_>, state: &StreamState) -> WireResult {
        let id = chunk.get("id").as_str().unwrap_or_default();
        let is_same = id.is_empty() || id == self.id;
        if is_same && self.is_steady && !self.is_suspected {
            return Ok(());
        }
        let Some(choice) = chunk.get("choices").items().next() else { return Ok(()) };
        let delta = choice.get("delta");
        let has_role = !delta.get("role").is_empty();
        let has_text = delta.get("content").as_str().is_some_and(|text| !text.trim().is_empty());
        let has_content = has_text || !delta.get("tool_calls").is_empty();
        let mut abandons_call = false;
        if is_same {
            self.is_steady |= !id.is_empty() && has_content && !has_role;
        } else {
            let is_second = self.has_begun && !self.id.is_empty();
            let is_open =
                state.calls.last().is_some_and(|it| it.arguments.is_void() && !it.precedes_stop);
            self.is_suspected |= is_second && has_role;
            abandons_call = is_second && has_text && is_open;
            id.clone_into(&mut self.id);
        }
        self.has_begun |= has_content;
        // After the end, a chunk may hold only the usage.
        let has_restarted =
            self.is_suspected && self.is_steady && (has_content || state.ending().is_none());
        if has_restarted || abandons_call { Err(WireError::restarted()) } else { Ok(()) }
    }
}
