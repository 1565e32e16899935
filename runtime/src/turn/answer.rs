//! The last step: from a round whose calls are over to the messages to send next.

use super::error::Reason;
use super::pipeline::Pipeline;
use super::round::{INTERRUPTED, Stage};
use super::{CallOutcome, Outcome, Round, RoundCall, TurnError};
use crate::decode::Envelope;
use crate::json::write::quote;
use crate::provider::wire::ToolResult;
use crate::provider::{Message, Provider};
use crate::tool::{ToolError, Toolset};

impl<T: Toolset> Pipeline<T> {
    #[inline]
    pub fn answer(&self, mut round: Round) -> Result<Outcome, TurnError> {
        if round.calls.is_empty() && round.ending.is_broken() {
            return Err(round.into_unfinished());
        }
        let fatal = round.calls.iter().position(RoundCall::is_fatal);
        if !round.is_finished() {
            let reason = match (fatal, round.was_cancelled) {
                (Some(_), _) => "not run: another call ended the turn",
                (None, true) => "not run: the turn was cancelled",
                (None, false) => return Err(TurnError::new(Reason::Deferred(round))),
            };
            for call in round.unfinished().filter(|call| !call.is_fatal()) {
                let has_run = call.stage == Stage::Started;
                call.finish(Err(ToolError::new(if has_run { INTERRUPTED } else { reason })));
            }
        }
        let Round { format, mut messages, calls, text, ending, stop_reason, was_cancelled } = round;
        // From the last, so that the spans before each stay where they are.
        calls.iter().rev().for_each(|call| replace_arguments(call, &mut messages));
        let mut messages: Vec<_> = messages.into_iter().map(Message::new).collect();
        format.write(
            calls.iter().map(|call| (&call.sent, self.result_for_model(call))),
            &mut messages,
        );

        let calls = calls.into_iter().map(CallOutcome).collect();
        let outcome = Outcome { messages, calls, text, ending, stop_reason };
        Err(TurnError::new(match fatal {
            Some(call) => Reason::Fatal { call, outcome },
            None if was_cancelled && !outcome.is_done() => Reason::Cancelled(outcome),
            None => return Ok(outcome),
        }))
    }

    /// What the model is to see of a call's result.
    #[inline]
    pub fn result_for_model<'c>(&self, call: &'c RoundCall) -> ToolResult<'c> {
        let output = self.definitions.output_of(call.name());
        let is_for_model = self.definitions.provider() != Provider::Mcp;
        let result =
            ToolResult::new(call.result.as_ref(), call.is_known, self.result_limit, is_for_model);
        ToolResult { output_is_object: output.map(|output| output.is_object), ..result }
    }
}

impl Round {
    /// The error for a round that has neither a call nor an answer.
    #[cold]
    pub(crate) fn into_unfinished(self) -> TurnError {
        let Self { messages, text, ending, stop_reason, .. } = self;
        let messages = messages.into_iter().map(Message::new).collect();
        TurnError::new(Reason::Unfinished(Outcome {
            messages,
            calls: Vec::new(),
            text,
            ending,
            stop_reason,
        }))
    }
}

/// Providers refuse a conversation with arguments in it that are not an object.
#[inline]
fn replace_arguments(call: &RoundCall, messages: &mut [String]) {
    let Some(span) = call.sent.span else { return };
    let sent = call.sent.arguments.as_str();
    let is_object = call.is_object || Envelope::is_object(sent);
    let object = match &call.substitute {
        _ if is_object && span.is_verbatim => return,
        _ if is_object => sent,
        Some(json) if Envelope::is_object(json) => json,
        _ => "{}",
    };
    let json = if span.wants_string { quote(object) } else { object.trim().into() };
    messages[span.message].replace_range(span.start..span.end, &json);
}
