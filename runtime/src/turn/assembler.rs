//! Assembles a stream's events into the response that the provider would have sent whole, so that
//! one turn serves both.

use super::TurnError;
use crate::provider::{Provider, StreamReader};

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
pub struct Assembler(StreamReader);

impl Assembler {
    /// An assembler for one response.
    pub fn new(provider: Provider) -> Self {
        Self(StreamReader::new(provider))
    }

    /// Takes one event's JSON, or whole lines of a server-sent event stream. Returns the text that
    /// they add to the assistant's answer, for showing as it comes.
    ///
    /// # Errors
    /// The event is the provider's error, is not in its format, or is past a limit. The stream is
    /// then unusable.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn push(&mut self, event: &str) -> Result<String, TurnError> {
        self.0.push(event).map_err(TurnError::wire)?;
        let state = &mut self.0.state;
        state.changed.clear();
        state.thinking.content.clear();
        Ok(if state.text.is_empty() { String::new() } else { state.text.take() })
    }

    /// The whole response, as JSON.
    ///
    /// Later events add and never erase, and the gravest stop reason counts. A call is known by its id first
    /// and its index second. Where its fragments do not parse as joined, a leading `{}` is dropped, and so
    /// are fragments that only repeat the start of what follows. Vertex's `partialArgs` are read.
    ///
    /// # Errors
    /// An event was refused, the stream broke off, or it leaves unclear which call has which arguments:
    /// a fragment could belong to two calls or to none, a closing event contradicts the fragments, or a
    /// call's arguments never began and no stop reason followed. A second response is an error too, which
    /// Chat Completions and Gemini show only by a new id, and Ollama by a call after its end.
    pub fn finish(self) -> Result<String, TurnError> {
        self.0.finish().map(|(response, _)| response).map_err(TurnError::wire)
    }
}
