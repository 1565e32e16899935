//! Chunks of a chat completion. Of alternative choices, only the first is assembled.

use super::calls::Calls;
use super::choices::LaterChoice;
use super::reason::ending;
use super::restart::Restart;
use crate::decode::Part;
use crate::json::write::{list, object};
use crate::provider::wire::{
    Channel, ObjectBuilder, Pushed, Repeat, Stream, StreamEnd, StreamState, Target, WireError,
    WireResult, refuse_bare_error, refuse_error, scan,
};

/// The members of a delta whose strings are joined.
const TEXTS: [(&str, Channel); 6] = [
    ("content", Channel::Text),
    ("refusal", Channel::Text),
    ("reasoning_content", Channel::Thinking),
    ("reasoning", Channel::Thinking),
    ("reasoning_text", Channel::Thinking),
    ("thinking", Channel::Thinking),
];
/// Lists of signed reasoning, whose blocks come in pieces.
const REASONING: [&str; 2] = ["reasoning_details", "thinking_blocks"];
/// What describes a chunk and not the message. Some servers refuse to take these back.
const LABELS: [&str; 6] = ["role", "channel", "index", "token_id", "token_ids", "obfuscation"];

#[derive(Debug, Default)]
pub(super) struct Chunks {
    response: ObjectBuilder,
    /// The text before `choices` in the last chunk, which seldom changes.
    head: String,
    choice: ObjectBuilder,
    message: ObjectBuilder,
    /// The content so far, once any of it has come as a list. Text after that is in `message`.
    parts: Vec<String>,
    reasoning: [Vec<ObjectBuilder>; REASONING.len()],
    calls: Calls,

    restart: Restart,
    later: LaterChoice,
}

/// What a chunk has done so far.
enum Effect<'e> {
    Nothing,
    Appended(Part<'e>, Target),
    More,
}

impl<'e> Effect<'e> {
    fn add(&mut self, appended: Option<(Part<'e>, Target)>) {
        *self = match (&self, appended) {
            (Self::Nothing, Some((fragment, target))) => Self::Appended(fragment, target),
            _ => Self::More,
        };
    }
}

impl Stream for Chunks {
    fn push<'e>(&mut self, chunk: Part<'e>, state: &mut StreamState) -> Pushed<'e> {
        let choices = chunk.get("choices");
        if !choices.is_present() {
            refuse_bare_error(chunk)?;
        }
        self.restart.check(chunk, state)?;
        self.note_head(chunk, choices);
        let mut effect = Effect::Nothing;
        for choice in choices.items() {
            match choice.get("index").index().unwrap_or(0) {
                0 => self.push_choice(choice, &mut effect, state)?,
                index => {
                    effect.add(None);
                    self.later.push(index, choice)?;
                }
            }
        }
        for piece in self.later.take() {
            let envelope = scan(&piece)?;
            self.push_choice(envelope.root(), &mut Effect::More, state)?;
            WireError::check(&envelope)?;
        }
        let Effect::Appended(fragment, target) = effect else { return Ok(None) };
        Ok(Some(
            Repeat::new(fragment, target).padded(chunk.get("obfuscation")).padded(chunk.get("p")),
        ))
    }

    fn block(&mut self, _: usize) -> Option<&mut ObjectBuilder> {
        Some(&mut self.message)
    }

    fn finish(mut self: Box<Self>, state: &StreamState) -> Option<String> {
        // Some servers never give a reason.
        let reason = state.stop_reason("length");
        let is_silent = self.message.is_empty() && self.parts.is_empty() && state.calls.is_empty();
        let is_done = state.end == StreamEnd::Done && !is_silent;
        let reason = reason.or(is_done.then(|| "null".into()))?;
        if !self.parts.is_empty() {
            self.end_text();
            self.message.set("content", list(&self.parts));
        }
        let Self { mut response, mut choice, mut message, reasoning, calls, .. } = *self;
        for (key, blocks) in REASONING.into_iter().zip(reasoning).filter(|(_, it)| !it.is_empty()) {
            message.set(key, list(blocks.into_iter().map(ObjectBuilder::end)));
        }
        message.set("role", "\"assistant\"");
        if let Some(calls) = calls.end(state) {
            message.set("tool_calls", calls);
        }
        choice.set("index", "0");
        choice.set_with("message", |json| message.end_after(json));
        choice.set("finish_reason", reason);
        response.set("object", "\"chat.completion\"");
        response.set_with("choices", |json| choice.end_after(json + "[") + "]");
        Some(response.end())
    }
}

impl Chunks {
    #[inline]
    fn push_choice<'e>(
        &mut self,
        choice: Part<'e>,
        effect: &mut Effect<'e>,
        state: &mut StreamState,
    ) -> WireResult {
        refuse_error(choice)?;
        self.choice.update(choice, &["index", "delta", "message", "logprobs", "finish_reason"]);
        match (choice.get("delta").non_empty(), choice.get("message").non_empty()) {
            (None, Some(message)) => {
                effect.add(None);
                self.confirm(message, state)?;
            }
            (delta, _) => {
                let mut members = delta.into_iter().flat_map(Part::members);
                members.try_for_each(|member| self.push_member(member, effect, state))?;
            }
        }
        let reason = choice.get("finish_reason").word();
        if !reason.is_empty() {
            state.stop(reason, ending(reason));
            self.later.is_awaited |= reason == "tool_calls" && state.calls.is_empty();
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
    fn confirm(&mut self, message: Part<'_>, state: &mut StreamState) -> WireResult {
        for member in message.members() {
            let key = member.key();
            let has_blocks = |(name, blocks): (&&str, &Vec<_>)| *name == key && !blocks.is_empty();
            let has_come = self.message.get(&key).is_some()
                || key == "content" && !self.parts.is_empty()
                || REASONING.iter().zip(&self.reasoning).any(has_blocks);
            if key == "tool_calls" {
                self.calls.confirm(member, state)?;
            } else if !has_come {
                self.push_member(member, &mut Effect::More, state)?;
            }
        }
        Ok(())
    }

    fn push_member<'e>(
        &mut self,
        member: Part<'e>,
        effect: &mut Effect<'e>,
        state: &mut StreamState,
    ) -> WireResult {
        let key = member.key();
        let text = TEXTS.iter().find(|(name, _)| *name == key);
        if key == "tool_calls" {
            for delta in member.items() {
                let call = self.calls.push(delta, state)?;
                let fragment = delta.get("function").get("arguments");
                effect.add(call.map(|call| (fragment, Target::Arguments { call })));
            }
        } else if LABELS.contains(&&*key) || !member.is_present() {
        } else if let Some(&(key, channel)) = text.filter(|_| member.is_string()) {
            self.message.append(key, member.json());
            if !member.is_empty() {
                // Some servers send their thinking under two names.
                let is_copy = matches!(*effect, Effect::Appended(other, Target::Text { channel: Channel::Thinking, .. })
                    if channel == Channel::Thinking && other.json() == member.json());
                if !is_copy {
                    state.push_text(channel, member);
                }
                effect.add(Some((member, Target::Text { place: 0, key, channel })));
            }
        } else {
            effect.add(None);
            match REASONING.iter().position(|name| *name == key) {
                Some(list) => {
                    member.items().for_each(|it| push_reasoning(&mut self.reasoning[list], it))
                }
                None if key == "content" => {
                    member.items().for_each(|part| self.push_part(part, state))
                }
                // A string that comes again unchanged is a label.
                None if self.message.get(&key) == Some(member.json()) && member.is_string() => {}
                None => self.message.append_member(member),
            }
        }
        Ok(())
    }

    fn push_part(&mut self, part: Part<'_>, state: &mut StreamState) {
        state.text.push(part.get("text"));
        match part.get("thinking") {
            thinking if thinking.is_array() => {
                thinking.items().for_each(|inner| state.thinking.push(inner.get("text")));
            }
            thinking => state.thinking.push(thinking),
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
fn push_reasoning(blocks: &mut Vec<ObjectBuilder>, piece: Part<'_>) {
    const JOINED: [&str; 3] = ["text", "summary", "thinking"];
    let goes_on = |block: &mut ObjectBuilder| {
        let adds_text = JOINED.iter().any(|key| !piece.get(key).is_empty());
        ["type", "index", "id", "signature", "data"].into_iter().all(|key| block.agrees(piece, key))
            && !(adds_text && block.get("signature").is_some())
    };
    let mut block = blocks.pop_if(goes_on).unwrap_or_default();
    block.update(piece, &JOINED);
    for key in JOINED.into_iter().filter(|key| piece.get(key).is_present()) {
        block.append(key, piece.get(key).json());
    }
    blocks.push(block);
}
