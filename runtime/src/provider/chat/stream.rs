//! Chunks of a chat completion. Of alternative choices, only the first is assembled.

use super::calls::Calls;
use super::choices::LaterChoice;
use super::reason::ending;
use super::restart::Restart;
use crate::decode::Part;
use crate::json::write::{list, object, quote};
use crate::provider::wire::{
    Audience, Close, Draft, Pushed, Repeat, Route, Stop, Stream, Transcript, WireError,
    refuse_error, scan,
};

/// The members of a delta whose strings are joined.
const TEXTS: [(&str, Audience); 6] = [
    ("content", Audience::Said),
    ("refusal", Audience::Said),
    ("reasoning_content", Audience::Thought),
    ("reasoning", Audience::Thought),
    ("reasoning_text", Audience::Thought),
    ("thinking", Audience::Thought),
];
/// Lists of signed reasoning, whose blocks come in pieces.
const REASONING: [&str; 2] = ["reasoning_details", "thinking_blocks"];
/// What describes a chunk and not the message. Some servers refuse to take these back.
const LABELS: [&str; 6] = ["role", "channel", "index", "token_id", "token_ids", "obfuscation"];

#[derive(Debug, Default)]
pub(super) struct Chunks {
    response: Draft,
    /// The text before `choices` in the last chunk, which seldom changes.
    head: String,
    choice: Draft,
    message: Draft,
    /// The content so far, once any of it has come as a list. Text after that is in `message`.
    parts: Vec<String>,
    reasoning: [Vec<Draft>; REASONING.len()],
    calls: Calls,
    stop: Stop,
    restart: Restart,
    later: LaterChoice,
}

/// What a chunk has done so far.
enum Effect<'e> {
    Nothing,
    Appended(Part<'e>, Route),
    More,
}

impl<'e> Effect<'e> {
    fn add(&mut self, appended: Option<(Part<'e>, Route)>) {
        *self = match (&self, appended) {
            (Self::Nothing, Some((fragment, route))) => Self::Appended(fragment, route),
            _ => Self::More,
        };
    }
}

impl Stream for Chunks {
    fn push<'e>(&mut self, chunk: Part<'e>, out: &mut Transcript) -> Pushed<'e> {
        let choices = chunk.get("choices");
        if !choices.is_present() {
            WireError::held_by(chunk).map_or(Ok(()), Err)?;
        }
        self.restart.check(chunk, self.stop.has_come(), out)?;
        self.note_head(chunk, choices);
        let mut effect = Effect::Nothing;
        for choice in choices.items() {
            match choice.get("index").index().unwrap_or(0) {
                0 => self.push_choice(choice, &mut effect, out)?,
                index => {
                    effect.add(None);
                    self.later.push(index, choice)?;
                }
            }
        }
        for piece in self.later.take() {
            let envelope = scan(&piece)?;
            self.push_choice(envelope.root(), &mut Effect::More, out)?;
            WireError::check(&envelope)?;
        }
        let Effect::Appended(fragment, route) = effect else { return Ok(None) };
        Ok(Some(Repeat { fragment, route, noise: [chunk.get("obfuscation"), chunk.get("p")] }))
    }

    fn draft(&mut self, _: usize) -> Option<&mut Draft> {
        Some(&mut self.message)
    }

    fn finish(mut self: Box<Self>, transcript: &Transcript, close: Close) -> Option<String> {
        // Some servers never give a reason.
        let reason = self.stop.reason(close, "length").map(quote);
        let is_silent =
            self.message.is_empty() && self.parts.is_empty() && transcript.calls().is_empty();
        let reason = reason.or((close == Close::Done && !is_silent).then(|| "null".into()))?;
        if !self.parts.is_empty() {
            self.end_text();
            self.message.set("content", list(&self.parts));
        }
        let Self { mut response, mut choice, mut message, reasoning, calls, .. } = *self;
        for (key, blocks) in REASONING.into_iter().zip(reasoning).filter(|(_, it)| !it.is_empty()) {
            message.set(key, list(blocks.into_iter().map(Draft::end)));
        }
        message.set("role", "\"assistant\"");
        if let Some(calls) = calls.end(transcript) {
            message.set("tool_calls", calls);
        }
        choice.set("index", "0");
        choice.set("message", message.end());
        choice.set("finish_reason", reason);
        response.set("object", "\"chat.completion\"");
        response.set("choices", list([choice.end()]));
        Some(response.end())
    }
}

impl Chunks {
    #[inline]
    fn push_choice<'e>(
        &mut self,
        choice: Part<'e>,
        effect: &mut Effect<'e>,
        out: &mut Transcript,
    ) -> Result<(), WireError> {
        refuse_error(choice)?;
        self.choice.update(choice, &["index", "delta", "message", "logprobs", "finish_reason"]);
        match (choice.get("delta").non_empty(), choice.get("message").non_empty()) {
            (None, Some(message)) => {
                effect.add(None);
                self.confirm(message, out)?;
            }
            (delta, _) => {
                let mut members = delta.into_iter().flat_map(Part::members);
                members.try_for_each(|member| self.push_member(member, effect, out))?;
            }
        }
        let reason = choice.get("finish_reason").word();
        if !reason.is_empty() {
            self.stop.note(reason, ending(reason), out);
            self.later.is_awaited |= reason == "tool_calls" && out.calls().is_empty();
            effect.add(None);
        }
        Ok(())
    }

    fn note_head(&mut self, chunk: Part<'_>, choices: Part<'_>) {
        const OTHERS: [&str; 4] = ["choices", "obfuscation", "object", "p"];
        let head = &chunk.json()[..choices.span().start.saturating_sub(chunk.span().start)];
        let mut tail = chunk.members().skip_while(|it| it.span().start < choices.span().start);
        if head != self.head || tail.any(|it| it.is_present() && !OTHERS.contains(&&*it.key())) {
            self.response.update(chunk, &OTHERS);
            head.clone_into(&mut self.head);
        }
    }

    /// A server may send its whole message in a chunk, in place of deltas or after them.
    fn confirm(&mut self, message: Part<'_>, out: &mut Transcript) -> Result<(), WireError> {
        for member in message.members() {
            match &*member.key() {
                "tool_calls" => self.calls.confirm(member, out)?,
                key if self.message.get(key).is_some() => {}
                "content" if !self.parts.is_empty() => {}
                key if REASONING
                    .iter()
                    .zip(&self.reasoning)
                    .any(|(name, it)| *name == key && !it.is_empty()) => {}
                _ => self.push_member(member, &mut Effect::More, out)?,
            }
        }
        Ok(())
    }

    fn push_member<'e>(
        &mut self,
        member: Part<'e>,
        effect: &mut Effect<'e>,
        out: &mut Transcript,
    ) -> Result<(), WireError> {
        let key = member.key();
        let text = TEXTS.iter().find(|(name, _)| *name == key);
        if key == "tool_calls" {
            for delta in member.items() {
                let call = self.calls.push(delta, out)?;
                let fragment = delta.get("function").get("arguments");
                effect.add(call.map(|call| (fragment, Route::Arguments { call })));
            }
        } else if LABELS.contains(&&*key) || !member.is_present() {
        } else if let Some(&(key, audience)) = text.filter(|_| member.is_string()) {
            self.message.append(key, member.json());
            if !member.is_empty() {
                // Some servers send their thinking under two names.
                let is_copy = matches!(*effect, Effect::Appended(other, Route::Text { audience: Audience::Thought, .. })
                    if audience == Audience::Thought && other.json() == member.json());
                if !is_copy {
                    audience.hear(member, out);
                }
                effect.add(Some((member, Route::Text { block: 0, key, audience })));
            }
        } else {
            effect.add(None);
            match REASONING.iter().position(|name| *name == key) {
                Some(list) => {
                    member.items().for_each(|it| push_reasoning(&mut self.reasoning[list], it))
                }
                None if key == "content" => {
                    member.items().for_each(|part| self.push_part(part, out))
                }
                // A string that comes again unchanged is a label.
                None if self.message.get(&key) == Some(member.json()) && member.is_string() => {}
                None => self.message.append_member(member),
            }
        }
        Ok(())
    }

    fn push_part(&mut self, part: Part<'_>, out: &mut Transcript) {
        Audience::Said.hear(part.get("text"), out);
        match part.get("thinking") {
            thinking if thinking.is_array() => {
                thinking.items().for_each(|inner| Audience::Thought.hear(inner.get("text"), out));
            }
            thinking => Audience::Thought.hear(thinking, out),
        }
        if part.get("type").word() == "text"
            && part.members().count() == 2
            && part.get("text").is_string()
        {
            self.message.append("content", part.get("text").json());
        } else {
            self.end_text();
            self.parts.push(part.json().into());
        }
    }

    fn end_text(&mut self) {
        let text = self.message.take("content");
        self.parts.extend(text.map(|text| object().text("type", "text").json("text", text).end()));
    }
}

/// The pieces of one block share a type, an index and an id, and its signature comes last.
fn push_reasoning(blocks: &mut Vec<Draft>, piece: Part<'_>) {
    const JOINED: [&str; 3] = ["text", "summary", "thinking"];
    let goes_on = |block: &mut Draft| {
        let agrees = |key| {
            block
                .get(key)
                .zip(piece.get(key).non_empty())
                .is_none_or(|(old, new)| old == new.json())
        };
        let adds_text = JOINED.iter().any(|key| !piece.get(key).is_empty());
        ["type", "index", "id", "signature", "data"].into_iter().all(agrees)
            && !(adds_text && block.get("signature").is_some())
    };
    let mut block = blocks.pop_if(goes_on).unwrap_or_default();
    block.update(piece, &JOINED);
    for key in JOINED.into_iter().filter(|key| piece.get(key).is_present()) {
        block.append(key, piece.get(key).json());
    }
    blocks.push(block);
}
