//! Collects what a response holds. A call runs only on arguments that are known to be whole and its
//! own, and it goes back with an id of its own, a legal name and an object for arguments.

use std::hash::{BuildHasher, RandomState};

use super::duplicates::DuplicateIds;
use super::edits::Edits;
use super::text::{Paragraphs, Text, after_thinking};
use super::{
    ArgumentsSpan, CallFormat, Ending, MAX_CALLS, SentCall, WireError, WireFault, WireResult,
    is_no_arguments,
};
use crate::decode::Part;
use crate::definitions::Names;
use crate::json::SmallString;
use crate::json::write::quote;

/// Whether an item goes back to the provider.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keep {
    Yes,
    No,
    /// Only before one that does. Thinking is refused without what it led to.
    IfFollowed,
}

impl From<bool> for Keep {
    #[inline]
    fn from(is_kept: bool) -> Self {
        if is_kept { Self::Yes } else { Self::No }
    }
}

/// What a response holds.
#[derive(Debug, Default)]
pub(crate) struct Response {
    /// The assistant's own messages, as JSON.
    pub messages: Vec<String>,
    pub calls: Vec<SentCall>,
    pub text: String,
    pub thinking: String,
    /// Why the server itself has refused the calls.
    pub rejection: Option<String>,
    pub ending: Ending,
    pub stop_reason: Option<SmallString>,
}

#[derive(Debug)]
pub(crate) struct ResponseBuilder {
    pub response: Response,
    pub edits: Edits,
    pub text: Paragraphs,
    /// The assistant has made something other than text for the user, such as an image.
    pub has_media: bool,
    /// Nothing has followed the last call, so a cut may have fallen in it.
    pub ends_in_call: bool,
    format: &'static CallFormat,
    names: Names,
    /// `Some` once there is any thinking, even if it cannot be read.
    thinking: Option<Text>,
    /// How many calls are in messages that have been written.
    written_calls: usize,
    /// The calls that came with no arguments at all.
    bare_calls: Vec<usize>,
    duplicates: DuplicateIds,
}

impl ResponseBuilder {
    #[inline]
    pub fn new(format: &'static CallFormat, names: Names) -> Self {
        Self {
            response: Response { messages: Vec::with_capacity(2), ..Response::default() },
            edits: Edits::default(),
            text: Paragraphs::default(),
            has_media: false,
            ends_in_call: false,
            format,
            names,
            thinking: None,
            written_calls: 0,
            bare_calls: Vec::new(),
            duplicates: DuplicateIds::default(),
        }
    }

    #[inline]
    pub fn finish(&mut self) -> &mut Response {
        let response = &mut self.response;
        response.text = std::mem::take(&mut self.text).finish();
        if response.ending == Ending::Complete && response.calls.is_empty() && !self.has_media {
            let answer = after_thinking(&response.text);
            if answer.unwrap_or(&response.text).trim().is_empty()
                && (answer.is_some() || self.thinking.is_some())
            {
                response.ending = Ending::NoAnswer;
            }
        }
        if let Some(thinking) = self.thinking.take() {
            response.thinking = thinking.finish();
        }
        response
    }

    /// Adds to the answer, which shows the call before it to be whole.
    #[inline]
    pub fn push_text(&mut self, text: Part<'_>) {
        self.text.push(text);
        self.ends_in_call = false;
    }

    /// Notes that the assistant has thought, and adds `text` to that if it is a string.
    #[inline]
    pub fn push_thinking(&mut self, text: Part<'_>) {
        self.thinking.get_or_insert_default().push(text);
    }

    pub fn has_calls(&self) -> bool {
        !self.response.calls.is_empty()
    }

    /// Takes a call. `outer` has its id, and `inner`, which is often the same, its name and arguments.
    /// `None` is for a call that has already come, which must leave the message.
    pub fn call(&mut self, outer: Part<'_>, inner: Part<'_>) -> WireResult<Option<&mut SentCall>> {
        let format = self.format;
        if !inner.is_object() {
            return Err(WireError::missing(format.name, outer));
        }
        if self.response.calls.len() == MAX_CALLS {
            return Err(WireError::past_limit("it", MAX_CALLS, "calls"));
        }
        let (name, sent) = (inner.get(format.name).word(), inner.get(format.arguments));
        let text = if sent.is_string() { sent.as_str() } else { Some(sent.json()) };
        let text = text.filter(|_| !sent.has_lone_surrogate());
        let is_bare = !sent.is_present() || text.is_some_and(is_no_arguments);
        let arguments = if is_bare { "{}" } else { text.unwrap_or(sent.json()) };
        let is_empty = arguments == "{}" || sent.is_empty();
        let fault = match text {
            None => Some(WireFault::LoneSurrogate),
            Some(_) => (is_empty && holds_other_arguments(outer, inner, sent))
                .then_some(WireFault::Misplaced),
        };

        let written = outer.get(format.id);
        let mut id = written.as_str().filter(|id| !id.is_empty()).map(SmallString::from);
        if format.is_echoed {
            let calls = &mut self.response.calls;
            let first =
                id.as_ref().and_then(|id| calls.iter().position(|it| it.id() == Some(id.as_str())));
            if first.is_some_and(|first| self.duplicates.is_repeat(calls, first, name, arguments)) {
                return Ok(None);
            }
            if first.is_some() || id.is_none() && (format.needs_id || !written.is_empty()) {
                let fresh = fresh_id();
                self.edits.set(outer, format.id, &quote(&fresh));
                id = Some(fresh.as_str().into());
            }
            if let Some(legal) = self.names.made_legal(name) {
                self.edits.set(inner, format.name, &quote(&legal));
            }
        } else if id.is_none() {
            id = written.non_empty().map(|number| number.json().into());
        }

        let span = self.arguments_span(inner, sent, is_bare || text.is_none());
        // Where arguments are text, `{}` may only be holding their place.
        let may_be_lost = is_bare || is_empty && format.quotes_arguments;
        if may_be_lost {
            self.bare_calls.push(self.response.calls.len());
        }
        self.ends_in_call = true;
        let call = SentCall { id, fault, span, ..SentCall::alone(name, arguments.to_owned()) };
        self.response.calls.push(call);
        Ok(self.response.calls.last_mut())
    }

    /// Where the arguments are, if they may have to be replaced. Those that are missing are added now.
    #[inline]
    fn arguments_span(
        &mut self,
        call: Part<'_>,
        sent: Part<'_>,
        is_void: bool,
    ) -> Option<ArgumentsSpan> {
        let format = self.format;
        let wants_string = format.quotes_arguments;
        if !format.is_echoed || sent.is_object() && !wants_string && !is_void {
            return None;
        }
        if is_void {
            if format.needs_arguments || sent.is_present() {
                self.edits.set(call, format.arguments, if wants_string { "\"{}\"" } else { "{}" });
            }
            return None;
        }
        let (span, is_verbatim) = (sent.span(), wants_string && sent.is_string());
        Some(ArgumentsSpan {
            message: 0,
            start: span.start,
            end: span.len(),
            wants_string,
            is_verbatim,
        })
    }

    /// Visits the items of `list`, and takes out of the message those that are not to be kept.
    /// Says whether any is left. If none is, the list is as it was, for the caller to leave out.
    #[inline]
    pub fn retain<'e, K: Into<Keep>>(
        &mut self,
        list: impl Iterator<Item = Part<'e>>,
        mut keeps: impl FnMut(&mut Self, Part<'e>) -> WireResult<K>,
    ) -> WireResult<bool> {
        let mut list = list.peekable();
        let Some(first) = list.peek().copied() else { return Ok(false) };
        let (mut last, mut has_kept, mut kept_end) = (first, false, None);
        while let Some(item) = list.next() {
            match keeps(self, item)?.into() {
                Keep::No => {
                    let before = has_kept.then_some(last.span().end);
                    self.edits.remove(item, before, list.peek().copied());
                }
                Keep::Yes => (has_kept, kept_end) = (true, Some(item.span().end)),
                Keep::IfFollowed => has_kept = true,
            }
            last = item;
        }
        match kept_end {
            None => self.edits.forget(first.outer_start()..last.span().end),
            Some(end) if end < last.span().end => self.edits.cut(end..last.span().end),
            Some(_) => {}
        }
        Ok(kept_end.is_some())
    }

    /// Like [`retain`](Self::retain), where each item that is kept becomes a message of its own.
    #[inline]
    pub fn echo_each<'e>(
        &mut self,
        list: impl Iterator<Item = Part<'e>>,
        mut keeps: impl FnMut(&mut Self, Part<'e>) -> WireResult<Keep>,
    ) -> WireResult {
        let mut kept = 0;
        for item in list {
            self.text.end_paragraph();
            let keep = keeps(self, item)?;
            if keep != Keep::No {
                self.echo("", item, "");
            }
            if keep == Keep::Yes {
                kept = self.response.messages.len();
            }
        }
        self.response.messages.truncate(kept);
        Ok(())
    }

    /// Takes back the last `count` messages, which hold no call.
    pub fn retract(&mut self, count: usize) {
        let messages = &mut self.response.messages;
        messages.truncate(messages.len().saturating_sub(count));
    }

    /// Makes a message of `part`, which holds every call and change since the last message.
    #[inline]
    pub fn echo(&mut self, before: &str, part: Part<'_>, after: &str) {
        let Response { messages, calls, .. } = &mut self.response;
        let mut message = String::with_capacity(before.len() + part.span().len() + after.len());
        message.push_str(before);
        let calls = &mut calls[self.written_calls..];
        let spans = calls.iter_mut().filter_map(|call| call.span.as_mut());
        self.edits.write(part, &mut message, spans.map(|span| &mut span.start));
        for span in calls.iter_mut().filter_map(|call| call.span.as_mut()) {
            // Until now its end was its length.
            (span.message, span.end) = (messages.len(), span.start + span.end);
        }
        self.written_calls += calls.len();
        messages.push(message + after);
    }

    /// Records how the response ended. A cut falls in its last item, so a call that anything
    /// follows is whole. Arguments that never began cannot be told from none, and count as cut.
    #[inline]
    pub fn end(&mut self, ending: Ending, reason: &str) {
        let calls = &mut self.response.calls;
        if matches!(ending, Ending::CutOff | Ending::Paused) {
            let is_last_cut = self.ends_in_call && ending == Ending::CutOff;
            let last = calls.len().checked_sub(1).filter(|_| is_last_cut);
            let bare = self.bare_calls.iter().copied().filter(|_| self.format.needs_arguments);
            for index in bare.chain(last) {
                calls[index].fault.get_or_insert(WireFault::Incomplete);
            }
        }
        self.response.ending = ending;
        self.response.stop_reason = (!reason.is_empty()).then(|| reason.into());
    }
}

/// Whether a member that is not the call's `own` has a name and a value such as arguments have.
#[cold]
fn holds_other_arguments(outer: Part<'_>, inner: Part<'_>, own: Part<'_>) -> bool {
    outer.members().chain(inner.members()).any(|member| {
        let key = member.key().to_ascii_lowercase();
        let is_named = ["arg", "param", "input", "json"].iter().any(|stem| key.contains(stem));
        let has_content = !member.is_empty() && member.as_str() != Some("{}");
        let could_hold = member.is_object() || member.is_array() || member.is_string();
        is_named
            && key != "inputresponses"
            && has_content
            && could_hold
            && ![inner.span(), own.span()].contains(&member.span())
    })
}

/// Nine letters and digits, which is all that Mistral takes. It is random, since some providers
/// want no id twice in a whole conversation.
#[cold]
fn fresh_id() -> String {
    const DIGITS: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    let random = RandomState::new().hash_one(0_u8);
    (0..9).map(|place| char::from(DIGITS[(random / 62_u64.pow(place) % 62) as usize])).collect()
}
