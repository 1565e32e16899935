//! Chunks of `streamGenerateContent`. Calls arrive whole, or from Vertex in pieces. Only the first
//! candidate is assembled.

use super::pieces::Pieces;
use super::response::{block_reason, call_of, ending, finish_reason, server_call_of};
use crate::decode::Part;
use crate::json::write::{list, object, quote};
use crate::provider::wire::{
    Audience, Close, Draft, Ending, Pushed, Stop, Stream, Transcript, WireError,
};

const PIECES: [&str; 5] = ["args", "partialArgs", "partial_args", "willContinue", "will_continue"];

#[derive(Debug, Default)]
pub(super) struct Chunks {
    response: Draft,
    candidate: Draft,
    parts: Vec<Held>,
    /// The latest run of parts that hold only text. A part with a signature is never merged.
    text: Draft,
    /// The calls that are coming in pieces: each one's number, and its place in `parts`.
    open: Vec<(usize, usize, Pieces)>,
    stop: Stop,
}

#[derive(Debug)]
enum Held {
    Whole(String),
    InPieces { part: Draft, members: Draft, call: usize, is_whole: bool },
}

impl Stream for Chunks {
    fn push<'e>(&mut self, chunk: Part<'e>, out: &mut Transcript) -> Pushed<'e> {
        if !chunk.get("candidates").is_present() {
            WireError::held_by(chunk).map_or(Ok(()), Err)?;
        }
        let id = chunk.either("responseId", "response_id").non_empty();
        let known = self.response.get("responseId").or(self.response.get("response_id"));
        if known.zip(id).is_some_and(|(old, new)| old != new.json()) && !out.calls().is_empty() {
            return Err(WireError::restarted());
        }
        self.response.update(chunk, &["candidates"]);
        block_reason(chunk).inspect(|reason| self.stop.note(reason, Ending::Blocked, out));
        for candidate in chunk.get("candidates").items() {
            if candidate.get("index").index().unwrap_or(0) == 0 {
                self.candidate.update(candidate, &["content", "finishReason", "finish_reason"]);
                for part in candidate.get("content").get("parts").items() {
                    self.push_part(part, out)?;
                }
                let reason = finish_reason(candidate);
                self.stop.note(reason, ending(reason), out);
            }
        }
        Ok(None)
    }

    fn finish(mut self: Box<Self>, transcript: &Transcript, close: Close) -> Option<String> {
        self.end_text();
        let Self { mut response, mut candidate, parts, stop, .. } = *self;
        candidate.set("finishReason", quote(stop.reason(close, "MAX_TOKENS")?));
        let parts = list(parts.into_iter().map(|part| part.end(transcript)));
        candidate.set("content", object().text("role", "model").json("parts", parts).end());
        response.set("candidates", list([candidate.end()]));
        Some(response.end())
    }
}

impl Chunks {
    fn push_part(&mut self, part: Part<'_>, out: &mut Transcript) -> Result<(), WireError> {
        let (text, is_thought) = (part.get("text"), part.get("thought").is_true());
        (if is_thought { Audience::Thought } else { Audience::Said }).hear(text, out);
        if let Some(call) = call_of(part) {
            out.said.pause();
            return self.push_call(part, call, out);
        }
        if text.is_string() && part.members().filter(|member| member.is_present()).count() == 1 {
            self.text.append("text", text.json());
        } else {
            server_call_of(part).inspect(|_| out.said.pause());
            self.end_text();
            self.parts.push(Held::Whole(part.json().into()));
        }
        Ok(())
    }

    fn push_call(
        &mut self,
        part: Part<'_>,
        sent: Part<'_>,
        out: &mut Transcript,
    ) -> Result<(), WireError> {
        let (id, name) = (sent.get("id").word(), sent.get("name").word());
        let (pieces, goes_on) = (
            sent.either("partialArgs", "partial_args"),
            sent.either("willContinue", "will_continue"),
        );
        let is_piece = sent.get("args").is_empty();
        let is_meant = |(call, ..): &(usize, usize, Pieces)| match &out.calls()[*call] {
            call if !id.is_empty() => call.id == id,
            call => name.is_empty() || call.name == name && is_piece,
        };
        if self.open.iter().filter(|open| is_meant(open)).count() > 1 {
            return Err(WireError::malformed("a piece of arguments could belong to two calls"));
        }
        let (place, mut writer) =
            match self.open.iter().position(is_meant).map(|it| self.open.remove(it)) {
                Some((_, place, writer)) => (place, writer),
                // An empty call closes one in pieces, and may come twice.
                None if sent.members().all(Part::is_empty) => return Ok(()),
                None => {
                    self.end_text();
                    let call = out.open(id, name)?;
                    if pieces.is_empty() && !goes_on.is_true() {
                        let streamed = out.change(call);
                        streamed.has_ended = true;
                        streamed.arguments.push(sent.get("args"));
                        streamed.arguments.extend(if streamed.arguments.is_blank() {
                            "{}"
                        } else {
                            ""
                        });
                        self.parts.push(Held::Whole(part.json().into()));
                        return Ok(());
                    }
                    let (part, members) = (Draft::default(), Draft::default());
                    self.parts.push(Held::InPieces { part, members, call, is_whole: false });
                    (self.parts.len() - 1, Pieces::default())
                }
            };
        let Held::InPieces { part: outer, members, call, is_whole } = &mut self.parts[place] else {
            return Ok(());
        };
        outer.fill(part, &["functionCall", "function_call"]);
        members.fill(sent, &PIECES);
        let (streamed, mut added) = (out.change(*call), String::new());
        pieces.items().try_for_each(|piece| writer.push(piece, &mut added))?;
        if goes_on.is_true() {
            self.open.push((*call, place, writer));
        } else {
            writer.end(&mut added)?;
            (streamed.has_ended, *is_whole) = (true, true);
        }
        streamed.arguments.extend(&added);
        if sent.get("args").is_empty() {
            Ok(())
        } else {
            streamed.arguments.confirm(sent.get("args"))
        }
    }

    fn end_text(&mut self) {
        if !self.text.is_empty() {
            self.parts.push(Held::Whole(std::mem::take(&mut self.text).end()));
        }
    }
}

impl Held {
    fn end(self, transcript: &Transcript) -> String {
        match self {
            Self::Whole(json) => json,
            Self::InPieces { mut part, mut members, call, is_whole } => {
                let arguments = &transcript.calls()[call].arguments;
                members.set(
                    "args",
                    if arguments.is_blank() { "{}".into() } else { arguments.as_value() },
                );
                if !is_whole {
                    members.set("willContinue", "true");
                }
                part.set("functionCall", members.end());
                part.end()
            }
        }
    }
}
