//! What a stream has sent so far, in the terms that all providers share.

use super::fragments::Fragments;
use super::text::{Paragraphs, Text};
use super::{Ending, MAX_CALLS, WireError, WireResult};
use crate::decode::Part;
use crate::json::SmallString;
use crate::json::write::quote;

#[derive(Debug, Default)]
pub(crate) struct StreamState {
    /// The answer and the thinking that have not been handed out yet.
    pub text: Paragraphs,
    pub thinking: Text,
    /// In the order in which they started.
    pub calls: Vec<StreamedCall>,
    /// The calls that have changed since this was last cleared.
    pub changed: Vec<usize>,
    pub end: StreamEnd,
    /// The worst reason to stop that has come.
    stop: Option<(Ending, SmallString)>,
}

#[derive(Debug, Default)]
pub(crate) struct StreamedCall {
    pub id: String,
    pub name: String,
    pub arguments: Fragments,
    /// The stream has said that it is over.
    pub has_ended: bool,
    /// Fragments that went to another call may have been its own.
    pub may_have_lost_fragments: bool,
    /// It is not one of the program's tools, whatever its name.
    pub is_foreign: bool,
    /// The provider has said that it is no part of the message.
    pub is_withdrawn: bool,
    /// A reason to stop has come since it started.
    pub precedes_stop: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Channel {
    Text,
    Thinking,
}

/// How the events came to an end.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum StreamEnd {
    #[default]
    NoMoreEvents,
    /// With the line `[DONE]`, or with the provider's last event.
    Done,
    /// The program stopped listening, which counts as a cut.
    Abandoned,
}

impl StreamState {
    /// Passes on `text`, if it is a string.
    pub fn push_text(&mut self, channel: Channel, text: Part<'_>) {
        match channel {
            Channel::Text => self.text.push(text),
            Channel::Thinking => self.thinking.push(text),
        }
    }

    /// Whether there is any text to hand out, or a call has changed.
    #[inline]
    pub fn has_news(&self) -> bool {
        !(self.changed.is_empty() && self.text.is_empty() && self.thinking.content.is_empty())
    }

    /// Starts a call, and gives its number.
    pub fn open(&mut self, id: &str, name: &str) -> WireResult<usize> {
        if self.calls.len() == MAX_CALLS {
            return Err(WireError::past_limit("it", MAX_CALLS, "calls"));
        }
        let (id, name, arguments) = (id.into(), name.into(), Fragments::preallocated());
        self.calls.push(StreamedCall { id, name, arguments, ..Default::default() });
        self.changed.push(self.calls.len() - 1);
        Ok(self.calls.len() - 1)
    }

    /// Adds a call that has come in one piece.
    pub fn add_whole(&mut self, id: &str, name: &str, arguments: Part<'_>) -> WireResult {
        let number = self.open(id, name)?;
        let call = &mut self.calls[number];
        call.has_ended = true;
        call.arguments.push(arguments);
        if call.arguments.is_blank() {
            call.arguments.extend("{}");
        }
        Ok(())
    }

    /// Adds the member `key` of `delta` to a call's arguments, and gives it. Content under another
    /// key would be lost, and is refused.
    pub fn push_delta<'e>(
        &mut self,
        call: usize,
        delta: Part<'e>,
        key: &str,
    ) -> WireResult<Part<'e>> {
        let fragment = delta.get(key);
        if fragment.is_empty() && delta.members().any(|it| !it.is_empty() && it.key() != "type") {
            return Err(WireError::missing(key, delta));
        }
        self.change(call).arguments.push(fragment);
        Ok(fragment)
    }

    /// Gives a call to be changed, and marks it as such.
    #[inline]
    pub fn change(&mut self, call: usize) -> &mut StreamedCall {
        if self.changed.last() != Some(&call) {
            self.changed.push(call);
        }
        &mut self.calls[call]
    }

    /// Takes the provider's reason to stop, unless it is empty.
    pub fn stop(&mut self, reason: &str, ending: Ending) {
        if reason.is_empty() {
            return;
        }
        let first = self.calls.partition_point(|call| call.precedes_stop);
        for call in &mut self.calls[first..] {
            (call.precedes_stop, call.has_ended) = (true, true);
        }
        self.changed.extend(first..self.calls.len());
        if self.stop.as_ref().is_none_or(|(worst, _)| ending.severity() > worst.severity()) {
            self.stop = Some((ending, reason.into()));
        }
    }

    /// Notes the event that nothing follows. It counts only after a reason to stop.
    pub fn close(&mut self) {
        if self.stop.is_some() {
            self.end = StreamEnd::Done;
        }
    }

    /// How the response ended, once a reason to stop has come.
    pub fn ending(&self) -> Option<Ending> {
        self.stop.as_ref().map(|(ending, _)| *ending)
    }

    /// Whether the model may not have finished.
    pub fn is_cut(&self) -> bool {
        self.ending() != Some(Ending::Complete)
    }

    /// The reason to stop, as JSON. `cut` is the provider's word for a response that was cut off.
    pub fn stop_reason(&self, cut: &str) -> Option<String> {
        let given = self.stop.as_ref().map(|(_, reason)| reason.as_str());
        given.or((self.end == StreamEnd::Abandoned).then_some(cut)).map(quote)
    }

    /// Whether some arguments belong to no named call, and so may be any call's.
    pub fn has_unnamed_arguments(&self) -> bool {
        self.calls.iter().any(|call| call.name.is_empty() && !call.arguments.is_blank())
    }

    /// Fails if a call might run with none of the arguments that were meant for it.
    pub fn check(&self) -> WireResult {
        for call in self.calls.iter().filter(|call| !call.is_foreign) {
            let problem = match (call.name.is_empty(), call.arguments.is_blank()) {
                (true, false) => "the stream has arguments that belong to no named call",
                (false, true) if !call.precedes_stop => {
                    "the stream ended before a call's arguments began"
                }
                (false, _) if call.may_have_lost_fragments && call.arguments.is_void() => {
                    "a call has no arguments, and another may have got them"
                }
                _ => continue,
            };
            return Err(WireError::malformed(problem));
        }
        Ok(())
    }
}
