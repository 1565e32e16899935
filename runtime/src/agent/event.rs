//! What a program is told while an agent runs.

use std::time::Duration;

use super::answer::Schema;
use super::{AgentError, AnswerForm, Conversation};
use crate::provider::wire::Usage;
use crate::tool::Toolset;
use crate::turn::{CallOutcome, Event, LiveCall, Pipeline, Round};

/// Something that has happened in a run.
///
/// A response that is not streamed gives the same events, each text and call in one piece, but no `Thinking`.
/// A call's number counts from 0 in each response.
#[derive(Debug)]
#[non_exhaustive]
pub enum AgentEvent<'a, T: Toolset> {
    /// More of what the model says. A typed answer that comes in the form that was asked for is not part of it.
    Text(&'a str),
    /// More of its thinking.
    Thinking(&'a str),
    /// A call has begun.
    CallStarted(usize, &'a LiveCall<T>),
    /// More of a call's arguments can be seen.
    CallGrew(usize, &'a LiveCall<T>),
    /// No valid call can come of it. If it is still being written, the stream is stopped.
    CallRefused(usize, &'a LiveCall<T>),
    /// The model has written all of a call.
    CallEnded(usize, &'a LiveCall<T>),
    /// More of the typed answer can be seen. It is not yet known to be valid.
    AnswerGrew(&'a LiveCall<T>),
    /// The typed answer is not taken, and will be asked for again. This is what the model is told.
    AnswerRefused(&'a str),
    /// A response is over.
    #[non_exhaustive]
    Responded {
        /// The provider's id for it.
        id: Option<&'a str>,
        /// Its own tokens.
        usage: Usage,
    },
    /// The request has failed, and will be sent again. Whatever its response gave so far is void.
    #[non_exhaustive]
    Retrying {
        /// Why.
        error: &'a AgentError,
        /// How long the agent waits first.
        wait: Duration,
    },
    /// A call's result has gone into the conversation.
    CallFinished(&'a CallOutcome),
    /// A response and all its results are in the conversation, which can be saved now.
    StepEnded(&'a Conversation),
}

/// Makes events of one response.
pub(super) struct Reporter<'a, T: Toolset, F> {
    listener: Option<&'a mut F>,
    schema: Option<&'a Schema<T>>,
    /// An answer that comes as text, once it has begun.
    answer: Option<LiveCall<T>>,
    /// The text so far ends in the middle of a line.
    is_in_line: bool,
}

impl<'a, T: Toolset, F: FnMut(AgentEvent<'_, T>)> Reporter<'a, T, F> {
    pub fn new(listener: Option<&'a mut F>, schema: Option<&'a Schema<T>>) -> Self {
        Self { listener, schema, answer: None, is_in_line: false }
    }

    /// Reports what a stream has done. `calls` are those of its watch.
    pub fn report(&mut self, event: &Event, calls: &[LiveCall<T>]) {
        let is_answer =
            |call: &usize| self.schema.is_some_and(|it| it.is_called(calls[*call].name()));
        let event = match event {
            Event::Text(text) => return self.report_text(text),
            Event::Thinking(text) => AgentEvent::Thinking(text),
            Event::ArgumentsGrew { call } if is_answer(call) => {
                AgentEvent::AnswerGrew(&calls[*call])
            }
            Event::ArgumentsGrew { call } => AgentEvent::CallGrew(*call, &calls[*call]),
            Event::CallStarted { call, .. }
            | Event::CallRefused { call, .. }
            | Event::CallEnded { call }
                if is_answer(call) =>
            {
                return;
            }
            Event::CallStarted { call, .. } => AgentEvent::CallStarted(*call, &calls[*call]),
            Event::CallRefused { call, .. } => AgentEvent::CallRefused(*call, &calls[*call]),
            Event::CallEnded { call } => AgentEvent::CallEnded(*call, &calls[*call]),
        };
        if let Some(listener) = &mut self.listener {
            listener(event);
        }
    }

    /// Reports a response that came whole.
    pub fn report_whole(&mut self, round: &Round, pipeline: &Pipeline<T>) {
        if self.listener.is_none() {
            return;
        }
        self.report_text(round.text());
        let mut calls = Vec::with_capacity(round.calls().len());
        for (call, sent) in round.calls().iter().map(|call| &call.sent).enumerate() {
            calls.push(LiveCall::new(pipeline, sent.name()));
            self.report(&Event::CallStarted { call, id: None, name: String::new() }, &calls);
            calls[call].push(&sent.arguments);
            self.report(&Event::ArgumentsGrew { call }, &calls);
            if let Some(error) = calls[call].refusal().cloned() {
                self.report(&Event::CallRefused { call, error }, &calls);
            }
            self.report(&Event::CallEnded { call }, &calls);
        }
    }

    /// An answer in the provider's own form begins at the first line that opens an object. Before that, the
    /// model may comment on its work.
    fn report_text(&mut self, text: &str) {
        let Some(listener) = &mut self.listener else { return };
        let native = self.schema.filter(|schema| schema.form == AnswerForm::Native);
        let opens = |(_, character): &(usize, char)| {
            let opens = *character == '{' && !self.is_in_line;
            self.is_in_line = *character != '\n' && (self.is_in_line || !character.is_whitespace());
            opens
        };
        let start = match (&self.answer, native) {
            (Some(_), _) => 0,
            (None, Some(_)) => text.char_indices().find(opens).map_or(text.len(), |(at, _)| at),
            (None, None) => text.len(),
        };
        let (said, json) = text.split_at(start);
        if !said.is_empty() {
            listener(AgentEvent::Text(said));
        }
        if let Some(schema) = native.filter(|_| !json.is_empty()) {
            let answer = self.answer.get_or_insert_with(|| schema.live());
            if answer.refusal().is_none() {
                answer.push(json);
                listener(AgentEvent::AnswerGrew(answer));
            }
        }
    }
}
