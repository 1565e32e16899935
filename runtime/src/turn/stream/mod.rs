//! Assembles a stream's events into the response that the provider would have sent whole, so that
//! one turn serves both.

mod anthropic;
mod bedrock;
mod chat;
mod draft;
mod gemini;
mod ollama;
mod responses;
#[cfg(test)]
mod tests;

use std::fmt::Debug;

use super::raw::{Object, unquote_lossy};
use super::{TurnError, wire};
use crate::Provider;

/// Collects a streamed response. Give it each event, then give what it assembled to a turn.
///
/// ```
/// use toolcast_runtime::{Assembler, Provider};
///
/// let mut assembler = Assembler::new(Provider::OpenAiChat);
/// for line in [
///     r#"data: {"choices":[{"index":0,"delta":{"content":"High "}}]}"#,
///     r#"data: {"choices":[{"index":0,"delta":{"content":"tide"},"finish_reason":"stop"}]}"#,
///     "data: [DONE]",
/// ] {
///     print!("{}", assembler.push(line)?);
/// }
/// assert!(assembler.finish()?.contains(r#""content":"High tide""#));
/// # Ok::<(), toolcast_runtime::TurnError>(())
/// ```
#[derive(Debug)]
pub struct Assembler {
    /// `None` for a provider that does not stream.
    format: Option<Box<dyn Format>>,
    /// An event was refused, so a call may have a hole in it.
    broken: bool,
}

trait Format: Debug + Send + Sync {
    /// Takes one event, and adds to `said` the JSON strings of any text that it holds for the user.
    fn push<'a>(&mut self, event: &Object<'a>, said: &mut Vec<&'a str>) -> Result<(), TurnError>;

    /// The whole response, or `None` if its last event never came.
    fn finish(self: Box<Self>) -> Option<String>;
}

impl Assembler {
    /// An assembler for one response.
    pub fn new(provider: Provider) -> Self {
        let format: Option<Box<dyn Format>> = match provider {
            Provider::OpenAiChat => Some(Box::<chat::Stream>::default()),
            Provider::OpenAiResponses => Some(Box::<responses::Stream>::default()),
            Provider::Anthropic => Some(Box::<anthropic::Stream>::default()),
            Provider::Gemini => Some(Box::<gemini::Stream>::default()),
            Provider::Bedrock => Some(Box::<bedrock::Stream>::default()),
            Provider::Ollama => Some(Box::<ollama::Stream>::default()),
            Provider::Mcp => None,
        };
        Self { format, broken: false }
    }

    /// Takes one event's JSON, or one line of a server-sent event stream. Returns the text that it
    /// adds to the assistant's answer, for showing as it comes.
    ///
    /// # Errors
    /// The event is the provider's error, or is not in its format. The stream is then unusable.
    pub fn push(&mut self, event: &str) -> Result<String, TurnError> {
        let said = self.read(event);
        self.broken |= said.is_err();
        said
    }

    /// The whole response, as JSON.
    ///
    /// # Errors
    /// An event was refused, or the stream broke off before the provider said why it stopped.
    pub fn finish(self) -> Result<String, TurnError> {
        if self.broken {
            return Err(TurnError::malformed("an event of the stream was refused"));
        }
        let response = self.format.ok_or_else(no_stream)?.finish();
        response.ok_or_else(|| TurnError::malformed("the stream broke off before its last event"))
    }

    fn read(&mut self, line: &str) -> Result<String, TurnError> {
        let format = self.format.as_mut().ok_or_else(no_stream)?;
        let line = line.trim();
        let data = line.strip_prefix("data:").map_or(line, str::trim_start);
        let is_framing = [":", "event:", "id:", "retry:"].iter().any(|name| line.starts_with(name));
        if matches!(data, "" | "[DONE]") || (is_framing && !line.contains('\n')) {
            return Ok(String::new());
        }
        let event = Object::parse(data)?;
        wire::refuse_error(&event)?;
        let mut said = Vec::new();
        format.push(&event, &mut said)?;
        Ok(said.into_iter().map(unquote_lossy).collect())
    }
}

fn no_stream() -> TurnError {
    TurnError::malformed("MCP does not stream calls")
}

/// The index that says which block or item an event belongs to.
fn position(event: &Object<'_>, key: &str) -> Result<u64, TurnError> {
    event.require(key)?.parse().map_err(|_| TurnError::malformed(format!("`{key}` is no index")))
}
