//! Some proxies put a response's text in the first choice, which ends for calls and has none, and
//! its calls in later ones. Choices that could be alternatives are left apart.

use super::reason::ending;
use crate::decode::Part;
use crate::provider::wire::{ObjectBuilder, WireError, WireResult};

/// Joins such choices into one. `None` if they could be alternatives.
#[cold]
pub(super) fn rejoined<'e>(
    first: Part<'e>,
    later: impl Iterator<Item = Part<'e>>,
) -> Option<String> {
    let has = |choice: &Part<'_>, key| !choice.get("message").get(key).is_empty();
    let reason = |choice: &Part<'e>| choice.get("finish_reason").word();
    if reason(&first) != "tool_calls" || has(&first, "tool_calls") {
        return None;
    }
    let rest: Vec<_> = later.filter(|it| has(it, "tool_calls") && !has(it, "content")).collect();
    let worst = rest.iter().max_by_key(|choice| ending(reason(choice)).severity())?;
    let index = worst.get("index").json();
    if rest.iter().any(|choice| choice.get("index").json() != index) {
        return None;
    }
    let (mut choice, mut message) =
        (ObjectBuilder::of(first, &[]), ObjectBuilder::of(first.get("message"), &[]));
    for later in &rest {
        message.append("tool_calls", later.get("message").get("tool_calls").json());
        message.set_missing(later.get("message"), &[]);
    }
    choice.update(*worst, &["index", "message"]);
    choice.set("message", message.end());
    Some(choice.end())
}

/// The same in a stream: holds the pieces of a later choice until both have ended.
#[derive(Debug, Default)]
pub(super) struct LaterChoice {
    /// The first choice has ended for calls, and has none.
    pub is_awaited: bool,
    index: Option<u64>,
    pieces: Vec<String>,
    has_ended: bool,
    is_alternative: bool,
    is_taken: bool,
}

impl LaterChoice {
    #[cold]
    pub fn push(&mut self, index: u64, choice: Part<'_>) -> WireResult {
        let has = |key| !choice.get("delta").get(key).is_empty();
        let is_own = if has("tool_calls") {
            *self.index.get_or_insert(index) == index
        } else {
            self.index == Some(index)
        };
        self.is_alternative |= has("content") || has("tool_calls") && !is_own;
        if self.is_alternative && self.is_taken {
            return Err(WireError::malformed("its calls could belong to either of two choices"));
        }
        if is_own && !self.is_alternative {
            self.has_ended |= !choice.get("finish_reason").is_empty();
            self.pieces.push(choice.json().into());
        }
        Ok(())
    }

    /// The pieces that are now known to be the first choice's.
    #[inline]
    pub fn take(&mut self) -> Vec<String> {
        self.is_taken |= self.is_awaited && self.has_ended && !self.is_alternative;
        if self.is_taken { std::mem::take(&mut self.pieces) } else { Vec::new() }
    }
}
