//! Chunks of `streamGenerateContent`. Calls arrive whole, or from Vertex in pieces. Only the first
//! candidate is assembled.

use super::partial_args::PartialArgs;
use super::response::{block_reason, call_of, ending, finish_reason, only_text, server_call_of};
use crate::decode::Part;
use crate::json::write::{Object, list_after};
use crate::provider::wire::{
    Channel, Ending, ObjectBuilder, Pushed, Repeat, Stream, StreamState, Target, WireError,
    WireResult, refuse_bare_error,
};

const USAGE: &str = "usageMetadata";
const PIECES: [&str; 5] = ["args", "partialArgs", "partial_args", "willContinue", "will_continue"];

#[derive(Debug, Default)]
pub(super) struct Chunks {
    response: ObjectBuilder,
    candidate: ObjectBuilder,
    /// As JSON. The place of a call that is still coming is empty.
    parts: Vec<String>,
    /// The latest run of parts that hold only text. A part with a signature is never merged.
    text: ObjectBuilder,
    /// The calls that are still coming in pieces.
    open: Vec<OpenCall>,
}

#[derive(Debug, Default)]
struct OpenCall {
    call: usize,
    /// Its place in `parts`.
    place: usize,
    part: ObjectBuilder,
    function: ObjectBuilder,
    arguments: PartialArgs,
}

impl Stream for Chunks {
    fn push<'e>(&mut self, chunk: Part<'e>, state: &mut StreamState) -> Pushed<'e> {
        let candidates = chunk.get("candidates");
        if !candidates.is_present() {
            refuse_bare_error(chunk)?;
        }
        let id = chunk.either("responseId", "response_id").non_empty();
        let known = || self.response.get("responseId").or(self.response.get("response_id"));
        if !state.calls.is_empty() && known().zip(id).is_some_and(|(old, new)| old != new.json()) {
            return Err(WireError::restarted());
        }
        self.response.update(chunk, &["candidates"]);
        let blocked = block_reason(chunk).inspect(|reason| state.stop(reason, Ending::Blocked));
        let mut text = None;
        for candidate in candidates.items() {
            if candidate.get("index").index().unwrap_or(0) == 0 {
                self.candidate.update(candidate, &["content", "finishReason", "finish_reason"]);
                let parts = candidate.get("content").get("parts");
                for part in parts.items() {
                    text = self.push_part(part, state)?;
                }
                let reason = finish_reason(candidate);
                state.stop(reason, ending(reason));
                text = text.filter(|_| reason.is_empty() && parts.items().count() == 1);
            }
        }
        let text = text.filter(|_| blocked.is_none() && candidates.items().count() == 1);
        let target = Target::Text { place: 0, key: "text", channel: Channel::Text };
        Ok(text.map(|text| Repeat { latest: chunk.sole(USAGE), ..Repeat::new(text, target) }))
    }

    fn block(&mut self, _: usize) -> Option<&mut ObjectBuilder> {
        Some(&mut self.text)
    }

    fn set_latest(&mut self, json: &str) {
        self.response.set(USAGE, json);
    }

    fn finish(mut self: Box<Self>, state: &StreamState) -> Option<String> {
        self.end_text();
        let Self { response, mut candidate, mut parts, open, .. } = *self;
        candidate.set("finishReason", state.stop_reason("MAX_TOKENS")?);
        open.into_iter().for_each(|call| call.write(&mut parts, false, state));
        let content = |json| {
            let parts = |json| list_after(json, &parts, |json, part| json + part);
            Object::after(json).json("role", "\"model\"").with("parts", parts).end()
        };
        let room = String::with_capacity(parts.iter().map(String::len).sum::<usize>() + 512);
        let candidates =
            |json| candidate.open_after(json + "[").with("content", content).end() + "]";
        Some(response.open_after(room).with("candidates", candidates).end())
    }
}

impl Chunks {
    /// Gives the text of a part that has nothing else.
    fn push_part<'e>(
        &mut self,
        part: Part<'e>,
        state: &mut StreamState,
    ) -> WireResult<Option<Part<'e>>> {
        if let Some(text) = only_text(part) {
            state.text.push(text);
            self.text.append("text", text.json());
            return Ok(Some(text));
        }
        let (text, is_thought) = (part.get("text"), part.get("thought").is_true());
        state.push_text(if is_thought { Channel::Thinking } else { Channel::Text }, text);
        if let Some(call) = call_of(part) {
            state.text.end_paragraph();
            return self.push_call(part, call, state).map(|()| None);
        }
        if text.is_string() && part.members().filter(|member| member.is_present()).count() == 1 {
            self.text.append("text", text.json());
            return Ok(Some(text));
        }
        server_call_of(part).inspect(|_| state.text.end_paragraph());
        self.end_text();
        self.parts.push(part.json().into());
        Ok(None)
    }

    fn push_call(&mut self, part: Part<'_>, sent: Part<'_>, state: &mut StreamState) -> WireResult {
        let (id, name) = (sent.get("id").word(), sent.get("name").word());
        let pieces = sent.either("partialArgs", "partial_args");
        let goes_on = sent.either("willContinue", "will_continue").is_true();
        let whole = sent.get("args");
        let is_meant = |open: &OpenCall| match &state.calls[open.call] {
            call if !id.is_empty() => call.id == id,
            call => name.is_empty() || call.name == name && whole.is_empty(),
        };
        if self.open.iter().filter(|open| is_meant(open)).count() > 1 {
            return Err(WireError::malformed("a piece of arguments could belong to two calls"));
        }
        let mut open = match self.open.iter().position(is_meant) {
            Some(position) => self.open.remove(position),
            // An empty call closes one in pieces, and may come twice.
            None if sent.members().all(Part::is_empty) => return Ok(()),
            None if pieces.is_empty() && !goes_on => {
                self.end_text();
                self.parts.push(part.json().into());
                return state.add_whole(id, name, whole);
            }
            None => {
                self.end_text();
                self.parts.push(String::new());
                let (call, place) = (state.open(id, name)?, self.parts.len() - 1);
                OpenCall { call, place, ..OpenCall::default() }
            }
        };
        open.part.set_missing(part, &["functionCall", "function_call"]);
        open.function.set_missing(sent, &PIECES);
        let (streamed, mut added) = (state.change(open.call), String::new());
        pieces.items().try_for_each(|piece| open.arguments.push(piece, &mut added))?;
        if !goes_on {
            open.arguments.end(&mut added)?;
            streamed.has_ended = true;
        }
        streamed.arguments.extend(&added);
        if !whole.is_empty() {
            streamed.arguments.confirm(whole)?;
        }
        match goes_on {
            true => self.open.push(open),
            false => open.write(&mut self.parts, true, state),
        }
        Ok(())
    }

    fn end_text(&mut self) {
        if !self.text.is_empty() {
            self.parts.push(std::mem::take(&mut self.text).end());
        }
    }
}

impl OpenCall {
    fn write(mut self, parts: &mut [String], is_whole: bool, state: &StreamState) {
        let sent = &state.calls[self.call].arguments;
        self.function.set("args", if sent.is_blank() { "{}".into() } else { sent.as_value() });
        if !is_whole {
            self.function.set("willContinue", "true");
        }
        self.part.set("functionCall", self.function.end());
        parts[self.place] = self.part.end();
    }
}
