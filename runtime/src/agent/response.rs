//! Reads an HTTP response, whole or streamed, into a round. Nothing here runs a call or changes a conversation.

use http::StatusCode;
use http::header::CONTENT_TYPE;
use http::response::Parts;
use memchr::memchr;

use super::connection::Body;
use super::event::Reporter;
use super::{AgentError, AgentEvent};
use crate::decode::Part;
use crate::json::quote::Escaped;
use crate::provider::failure::describe_html;
use crate::provider::wire::{
    AnswerText, RejectedCall, RequestFormat, Summary, WireError, WireResult, scan,
};
use crate::provider::{MAX_RESPONSE, Provider, first_frame};
use crate::tool::Toolset;
use crate::turn::{Event, Pipeline, Round, Watch};

/// The most that is read of an error. One may hold a whole call.
const MAX_ERROR: usize = 1 << 20;

pub(super) struct Reader<'a, T: Toolset, F> {
    pub pipeline: &'a Pipeline<T>,
    pub format: &'static RequestFormat,
    pub is_streamed: bool,
    pub has_typed_answer: bool,
    pub reporter: Reporter<'a, T, F>,
}

pub(super) struct Received {
    pub round: Round,
    pub summary: Summary,
    pub answer_text: AnswerText,
}

impl<T: Toolset, F: FnMut(AgentEvent<'_, T>)> Reader<'_, T, F> {
    pub async fn read(mut self, head: &Parts, mut body: Body<'_>) -> Result<Received, AgentError> {
        let mut received = match head.status.is_success() {
            true => self.success(head, body).await?,
            false => {
                // The status says enough if the rest is lost.
                _ = body.fill_past(MAX_ERROR).await;
                let text = String::from_utf8_lossy(body.bytes());
                let is_rejection =
                    head.status == StatusCode::BAD_REQUEST && holds_rejected_call(&text);
                let rejected = is_rejection.then(|| self.whole(&text).ok()).flatten();
                rejected.ok_or_else(|| AgentError::status_of(head, &text))?
            }
        };
        let amazons = || Some(head.headers.get("x-amzn-requestid")?.to_str().ok()?.to_owned());
        received.summary.id = received.summary.id.or_else(amazons);
        Ok(received)
    }

    async fn success(&mut self, head: &Parts, mut body: Body<'_>) -> Result<Received, AgentError> {
        body.fill_past(0).await?;
        if self.is_stream(head, body.bytes().trim_ascii_start()) {
            return self.stream(body).await;
        }
        let limit = self.pipeline.max_response();
        body.fill_past(limit).await?;
        let text = match body.bytes() {
            bytes if bytes.len() > limit => Err(WireError::past_limit("it", limit >> 20, "MiB")),
            bytes => text_of(bytes),
        };
        text.and_then(|text| self.whole(text)).map_err(AgentError::wire)
    }

    /// A server may answer a request for a stream with a whole response, or the reverse, and may label
    /// either wrongly. `start` is as much of the body as has come.
    fn is_stream(&self, head: &Parts, start: &[u8]) -> bool {
        let kind = head.headers.get(CONTENT_TYPE).and_then(|it| it.to_str().ok());
        match (start.first(), kind.and_then(|it| it.split(';').next()).unwrap_or_default().trim()) {
            (Some(b'<'), _) => false,
            (
                _,
                "text/event-stream" | "application/x-ndjson" | "application/vnd.amazon.eventstream",
            ) => true,
            // These start `data:`, `event:` and a comment.
            (Some(b'd' | b'e' | b':'), _) => self.is_streamed,
            // A whole response of Ollama's is also a stream of one line.
            (_, "application/json") if self.pipeline.definitions.provider() != Provider::Ollama => {
                false
            }
            _ => self.is_streamed,
        }
    }

    fn whole(&mut self, text: &str) -> WireResult<Received> {
        if let Some(page) = describe_html(text) {
            let page = Escaped(&page, 200);
            return Err(WireError::malformed(format_args!(
                "it is {page}: check the base URL, and any proxy"
            )));
        }
        let received = self.receive(|inspect| self.pipeline.read_with(text, inspect))?;
        self.reporter.report_whole(&received.round, self.pipeline);
        Ok(received)
    }

    /// `read` makes the round, and shows the response's JSON to the function that it is given.
    fn receive(
        &self,
        read: impl FnOnce(&mut dyn FnMut(Part<'_>)) -> WireResult<Round>,
    ) -> WireResult<Received> {
        let (mut summary, mut answer_text) = (Summary::default(), Ok(None));
        let round = read(&mut |response| {
            summary = (self.format.summary)(response);
            answer_text = (self.format.answer_text)(response, self.has_typed_answer);
            // The text has U+FFFD there, which the model did not send.
            if self.has_typed_answer && response.has_lone_surrogate() && answer_text.is_ok() {
                answer_text = Ok(Some(String::new()));
            }
        })?;
        // A turn takes that form too, but its messages could not go back to the provider.
        match round.is_plain() {
            true => Err(WireError::malformed(format_args!(
                "it is not in the format of {}",
                round.provider()
            ))),
            false => Ok(Received { round, summary, answer_text }),
        }
    }

    async fn stream(&mut self, mut body: Body<'_>) -> Result<Received, AgentError> {
        let (mut watch, mut searched) = (Watch::new(self.pipeline.clone()), 0);
        let received = loop {
            let pushed = self.push(&mut watch, body.bytes(), searched, body.has_ended());
            let Some(taken) = pushed.map_err(AgentError::wire)? else {
                break self.receive(|inspect| watch.stop_with(inspect));
            };
            body.consume(taken);
            searched = body.bytes().len();
            // A server may hold the connection open after its last event, or break it.
            if body.has_ended() || watch.is_done() {
                body.close().await;
                break watch.response().and_then(|whole| {
                    self.receive(|inspect| self.pipeline.read_with(&whole, inspect))
                });
            }
            body.fill().await?;
        };
        received.map_err(AgentError::wire)
    }

    /// Gives `watch` each whole line or frame of `bytes`, whose first `searched` hold no line break. Says how
    /// many bytes it took, or `None` if the stream is to be stopped.
    fn push(
        &mut self,
        watch: &mut Watch<T>,
        bytes: &[u8],
        mut searched: usize,
        is_last: bool,
    ) -> WireResult<Option<usize>> {
        let (is_framed, mut rest) =
            (self.pipeline.definitions.provider() == Provider::Bedrock, bytes);
        while !rest.is_empty() {
            let (events, length) = if is_framed {
                let Some((event, length)) = first_frame(rest)? else { break };
                (watch.read(&event)?, length)
            } else {
                match memchr(b'\n', &rest[searched..]).map(|at| searched + at) {
                    Some(end) => (watch.read(text_of(&rest[..end])?)?, end + 1),
                    None if is_last => {
                        (watch.read(text_of(rest)?).map_err(WireError::after_cut)?, rest.len())
                    }
                    None => break,
                }
            };
            (rest, searched) = (&rest[length..], 0);
            events.iter().for_each(|event| self.reporter.report(event, watch.calls()));
            if is_wasted(&events) {
                return Ok(None);
            }
        }
        match rest.len() {
            1.. if is_last => Err(WireError::cut("the stream broke off inside an event")),
            length if length > MAX_RESPONSE => {
                Err(WireError::past_limit("an event", MAX_RESPONSE >> 20, "MiB"))
            }
            length => Ok(Some(bytes.len() - length)),
        }
    }
}

/// Whether a call that is still being written has been refused. After one that has ended, good calls may follow.
fn is_wasted(events: &[Event]) -> bool {
    events.iter().any(|event| {
        matches!(event, Event::CallRefused { call, .. } if !events.contains(&Event::CallEnded { call: *call }))
    })
}

/// Whether an error holds a call that the server has refused, and that the model can try again.
fn holds_rejected_call(error: &str) -> bool {
    scan(error).is_ok_and(|envelope| RejectedCall::of(envelope.root()).is_some())
}

fn text_of(bytes: &[u8]) -> WireResult<&str> {
    str::from_utf8(bytes).map_err(|error| match error.error_len() {
        None => WireError::cut("it stops inside a character"),
        Some(_) => WireError::malformed("it is not UTF-8 text; it may be compressed"),
    })
}
