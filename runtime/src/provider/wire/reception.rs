//! Collects what a response holds. A call runs only on arguments that are known to be whole and its
//! own, and it goes back with an id of its own, a legal name and an object for arguments.

use std::hash::{BuildHasher, RandomState};

use super::echo::Edits;
use super::namesakes::Namesakes;
use super::text::{Prose, Text, after_thinking};
use super::{Doubt, Ending, SentCall, Site, WireError, is_no_arguments};
use crate::decode::Part;
use crate::definitions::Names;
use crate::json::SmallString;
use crate::json::write::quote;

/// The most calls in one response.
pub(crate) const MAX_CALLS: usize = 1024;

/// How a provider's messages hold a call.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Form {
    pub id: &'static str,
    pub name: &'static str,
    pub arguments: &'static str,
    pub needs_id: bool,
    pub needs_arguments: bool,
    /// Arguments are a string that holds the object.
    pub quotes_arguments: bool,
    /// The message goes back to the provider, and so is mended.
    pub is_echoed: bool,
}

impl Form {
    pub const fn new(id: &'static str, arguments: &'static str) -> Self {
        Self {
            id,
            name: "name",
            arguments,
            needs_id: true,
            needs_arguments: true,
            quotes_arguments: false,
            is_echoed: true,
        }
    }
}

/// The object with a call's id, and the one with its name and arguments, which is often the same.
#[derive(Debug, Clone, Copy)]
pub(crate) struct CallParts<'e> {
    pub outer: Part<'e>,
    pub inner: Part<'e>,
}

impl<'e> From<Part<'e>> for CallParts<'e> {
    fn from(call: Part<'e>) -> Self {
        Self { outer: call, inner: call }
    }
}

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
#[derive(Debug)]
pub(crate) struct Received {
    /// The assistant's own messages, as JSON.
    pub messages: Vec<String>,
    pub calls: Vec<SentCall>,
    pub text: String,
    pub thought: String,
    /// Why the server itself has refused the calls.
    pub rejection: Option<String>,
    pub ending: Ending,
    pub stop_reason: SmallString,
}

#[derive(Debug)]
pub(crate) struct Reception {
    pub edits: Edits,
    form: Form,
    names: Names,
    received: Received,
    text: Prose,
    /// `Some` once there is any thinking, even if it cannot be read.
    thought: Option<Text>,
    /// The assistant has made something other than text for the user, such as an image.
    has_media: bool,
    /// How many calls are in messages that have been written.
    placed: usize,
    /// The calls that came with no arguments at all.
    bare: Vec<usize>,
    namesakes: Namesakes,
    /// Nothing has followed the last call, so a cut may have fallen in it.
    ends_in_call: bool,
}

impl Reception {
    #[inline]
    pub fn new(form: Form, names: Names) -> Self {
        let received = Received {
            messages: Vec::with_capacity(2),
            calls: Vec::new(),
            text: String::new(),
            thought: String::new(),
            rejection: None,
            ending: Ending::Complete,
            stop_reason: SmallString::EMPTY,
        };
        let (edits, text) = (Edits::default(), Prose::default());
        Self {
            edits,
            form,
            names,
            received,
            text,
            thought: None,
            has_media: false,
            placed: 0,
            bare: Vec::new(),
            namesakes: Namesakes::default(),
            ends_in_call: false,
        }
    }

    #[inline]
    pub fn finish(&mut self) -> &mut Received {
        let received = &mut self.received;
        received.text = std::mem::take(&mut self.text).finish();
        if received.ending == Ending::Complete && received.calls.is_empty() && !self.has_media {
            let answer = after_thinking(&received.text);
            if answer.unwrap_or(&received.text).trim().is_empty()
                && (answer.is_some() || self.thought.is_some())
            {
                received.ending = Ending::NoAnswer;
            }
        }
        if let Some(thought) = self.thought.take() {
            received.thought = thought.finish();
        }
        received
    }

    /// Adds a string to what the assistant said.
    #[inline]
    pub fn say(&mut self, text: Part<'_>) {
        if text.is_string() {
            self.text.push(text);
        }
    }

    /// Notes that what is said next is no part of the same sentence.
    #[inline]
    pub fn pause(&mut self) {
        self.text.pause();
    }

    /// Notes that the assistant has thought, and adds `text` to that if it is a string.
    #[inline]
    pub fn think(&mut self, text: Part<'_>) {
        let thought = self.thought.get_or_insert_default();
        if text.is_string() {
            thought.push(text);
        }
    }

    pub fn note_media(&mut self) {
        self.has_media = true;
    }

    pub fn reject(&mut self, reason: String) {
        self.received.rejection = Some(reason);
    }

    /// Notes content that shows the call before it to be whole.
    pub fn moves_on(&mut self) {
        self.ends_in_call = false;
    }

    pub fn ends_in_call(&self) -> bool {
        self.ends_in_call
    }

    pub fn has_calls(&self) -> bool {
        !self.received.calls.is_empty()
    }

    /// Takes a call. `None` is for one that has already come, which must leave the message.
    pub fn call(&mut self, parts: CallParts<'_>) -> Result<Option<&mut SentCall>, WireError> {
        let (form, CallParts { outer, inner }) = (self.form, parts);
        if !inner.is_object() {
            return Err(WireError::lacking(form.name, outer));
        }
        if self.received.calls.len() == MAX_CALLS {
            return Err(WireError::malformed(format_args!(
                "it is past the limit of {MAX_CALLS} calls"
            )));
        }
        let (name, sent) = (inner.get(form.name).word(), inner.get(form.arguments));
        let text = if sent.is_string() { sent.as_str() } else { Some(sent.json()) };
        let text = text.filter(|_| !sent.has_lone_surrogate());
        let is_bare = !sent.is_present() || text.is_some_and(is_no_arguments);
        let arguments = if is_bare { "{}" } else { text.unwrap_or(sent.json()) };
        let is_empty = arguments == "{}" || sent.is_empty();
        let doubt = match text {
            None => Some(Doubt::LoneSurrogate),
            Some(_) => (is_empty && holds_other_arguments(parts, sent)).then_some(Doubt::Misplaced),
        };

        let written = outer.get(form.id);
        let mut id = written.as_str().filter(|id| !id.is_empty()).map(SmallString::from);
        if form.is_echoed {
            let calls = &mut self.received.calls;
            let first =
                id.as_ref().and_then(|id| calls.iter().position(|it| it.id() == Some(id.as_str())));
            if first.is_some_and(|first| self.namesakes.is_repeat(calls, first, name, arguments)) {
                return Ok(None);
            }
            if first.is_some() || id.is_none() && (form.needs_id || !written.is_empty()) {
                let fresh = fresh_id();
                self.edits.set(outer, form.id, &quote(&fresh));
                id = Some(fresh.as_str().into());
            }
            if let Some(legal) = self.names.made_legal(name) {
                self.edits.set(inner, form.name, &quote(&legal));
            }
        } else if id.is_none() {
            id = written.non_empty().map(|number| number.json().into());
        }

        let site = self.site(inner, sent, is_bare || text.is_none());
        // Where arguments are text, `{}` may only be holding their place.
        let may_be_lost = is_bare || is_empty && form.quotes_arguments;
        if may_be_lost {
            self.bare.push(self.received.calls.len());
        }
        self.ends_in_call = true;
        if self.received.calls.is_empty() {
            self.received.calls = Vec::with_capacity(4);
        }
        let call = SentCall { id, doubt, site, ..SentCall::alone(name, arguments.to_owned()) };
        self.received.calls.push(call);
        Ok(self.received.calls.last_mut())
    }

    #[inline]
    fn site(&mut self, call: Part<'_>, sent: Part<'_>, is_void: bool) -> Option<Site> {
        let form = self.form;
        let wants_string = form.quotes_arguments;
        if !form.is_echoed || sent.is_object() && !wants_string && !is_void {
            return None;
        }
        if is_void {
            if form.needs_arguments || sent.is_present() {
                self.edits.set(call, form.arguments, if wants_string { "\"{}\"" } else { "{}" });
            }
            return None;
        }
        let (span, is_verbatim) = (sent.span(), wants_string && sent.is_string());
        Some(Site { message: 0, start: span.start, end: span.len(), wants_string, is_verbatim })
    }

    /// Visits the items of `list`, and takes out of the message those that are not to be kept.
    /// Says whether any is left. If none is, the list is as it was, for the caller to leave out.
    #[inline]
    pub fn retain<'e, K: Into<Keep>>(
        &mut self,
        list: impl Iterator<Item = Part<'e>>,
        mut keeps: impl FnMut(&mut Self, Part<'e>) -> Result<K, WireError>,
    ) -> Result<bool, WireError> {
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
        mut keeps: impl FnMut(&mut Self, Part<'e>) -> Result<Keep, WireError>,
    ) -> Result<(), WireError> {
        let mut kept = 0;
        for item in list {
            self.pause();
            let keep = keeps(self, item)?;
            if keep != Keep::No {
                self.echo("", item, "");
            }
            if keep == Keep::Yes {
                kept = self.received.messages.len();
            }
        }
        self.received.messages.truncate(kept);
        Ok(())
    }

    /// Takes back the last `count` messages, which hold no call.
    pub fn retract(&mut self, count: usize) {
        let messages = &mut self.received.messages;
        messages.truncate(messages.len().saturating_sub(count));
    }

    pub fn has_media(&self) -> bool {
        self.has_media
    }

    /// Makes a message of `part`, which holds every call and change since the last message.
    #[inline]
    pub fn echo(&mut self, before: &str, part: Part<'_>, after: &str) {
        let Received { messages, calls, .. } = &mut self.received;
        let mut message = String::with_capacity(before.len() + part.span().len() + after.len());
        message.push_str(before);
        let calls = &mut calls[self.placed..];
        let sites = calls.iter_mut().filter_map(|call| call.site.as_mut());
        self.edits.write(part, &mut message, sites.map(|site| &mut site.start));
        for site in calls.iter_mut().filter_map(|call| call.site.as_mut()) {
            // Until now its end was its length.
            (site.message, site.end) = (messages.len(), site.start + site.end);
        }
        self.placed += calls.len();
        messages.push(message + after);
    }

    /// Records how the response ended. A cut falls in its last item, so a call that anything
    /// follows is whole. Arguments that never began cannot be told from none, and count as cut.
    #[inline]
    pub fn end(&mut self, ending: Ending, reason: &str) {
        let Received { calls, .. } = &mut self.received;
        if matches!(ending, Ending::CutOff | Ending::Paused) {
            let last = calls
                .len()
                .checked_sub(1)
                .filter(|_| self.ends_in_call && ending == Ending::CutOff);
            let bare = self.bare.iter().copied().filter(|_| self.form.needs_arguments);
            bare.chain(last)
                .for_each(|index| _ = calls[index].doubt.get_or_insert(Doubt::Incomplete));
        }
        (self.received.ending, self.received.stop_reason) = (ending, reason.into());
    }
}

/// Whether a member that is not the call's `own` has a name and a value such as arguments have.
#[cold]
fn holds_other_arguments(parts: CallParts<'_>, own: Part<'_>) -> bool {
    let is_container = |member: Part<'_>| member.span() == parts.inner.span();
    parts.outer.members().chain(parts.inner.members()).any(|member| {
        let key = member.key().to_ascii_lowercase();
        let is_named = ["arg", "param", "input", "json"].iter().any(|stem| key.contains(stem));
        let has_content = !member.is_empty() && member.as_str() != Some("{}");
        let could_hold = member.is_object() || member.is_array() || member.is_string();
        is_named
            && key != "inputresponses"
            && has_content
            && could_hold
            && !is_container(member)
            && member.span() != own.span()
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
