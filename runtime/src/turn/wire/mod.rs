//! Each provider's format: how calls are found in a response, and how results are written.

pub(super) mod answer;
mod anthropic;
mod bedrock;
mod chat;
pub(super) mod gemini;
pub(super) mod mcp;
mod ollama;
mod plain;
mod responses;

use std::borrow::Cow;

pub(super) use answer::{Answer, Verdict};

use super::raw::{self, Object};
use super::{Ending, TurnError};
use crate::{CallError, Provider};

/// The member of an assembled response that holds, by call id, streamed arguments that are not a
/// JSON object, for providers whose messages can hold nothing else.
pub(super) const UNPARSED: &str = "toolcast_unparsed_arguments";

/// Writes the messages that answer a response's calls, of which there is at least one.
pub(super) type Write = fn(&[(&WireCall<'_>, Answer<'_>)]) -> Vec<String>;

/// What a response holds.
#[derive(Default)]
pub(super) struct Received<'a> {
    /// The assistant's own messages, as JSON.
    pub echo: Vec<String>,
    pub calls: Vec<WireCall<'a>>,
    pub text: String,
    pub ending: Ending,
    pub stop_reason: String,
}

/// A call as it was sent. The id and the arguments are still JSON text.
pub(super) struct WireCall<'a> {
    pub id: Option<&'a str>,
    pub name: Cow<'a, str>,
    pub arguments: Option<&'a str>,
    /// The model may not have finished writing it.
    pub incomplete: bool,
}

pub(super) fn read(provider: Provider, response: &str) -> Result<(Received<'_>, Write), TurnError> {
    if response.trim_start().starts_with('[') {
        let calls = Object::parse_list(response)?;
        // Google's servers may put their error in an array.
        calls.iter().try_for_each(refuse_error)?;
        return Ok((plain::read(response, &calls)?, plain::write));
    }
    let object = Object::parse(response)?;
    if object.json("tool").is_some() {
        return Ok((plain::read(response, &[object])?, plain::write));
    }
    refuse_error(&object)?;
    let (mut received, write): (_, Write) = match provider {
        Provider::OpenAiChat => (chat::read(&object)?, chat::write),
        Provider::OpenAiResponses => (responses::read(&object)?, responses::write),
        Provider::Anthropic => (anthropic::read(&object)?, anthropic::write),
        Provider::Gemini => (gemini::read(&object)?, gemini::write),
        Provider::Bedrock => (bedrock::read(&object)?, bedrock::write),
        Provider::Ollama => (ollama::read(&object)?, ollama::write),
        Provider::Mcp => (mcp::read(&object)?, mcp::write),
    };
    let unparsed = object.object(UNPARSED)?;
    for call in &mut received.calls {
        call.arguments = call.id().and_then(|id| unparsed.json(&id)).or(call.arguments);
    }
    Ok((received, write))
}

/// Fails if `object` is a provider's error.
pub(super) fn refuse_error(object: &Object<'_>) -> Result<(), TurnError> {
    object.json("error").map_or(Ok(()), |error| Err(TurnError::provider(error)))
}

impl Received<'_> {
    /// Records how the response ended. A cut falls in its last item, so a call that anything
    /// follows is whole. Arguments that never began cannot be told from none, and count as cut.
    fn ended(mut self, ending: Ending, reason: &str, ends_in_call: bool) -> Self {
        if ending == Ending::CutOff {
            let last = self.calls.len().wrapping_sub(1);
            for (index, call) in self.calls.iter_mut().enumerate() {
                call.incomplete |=
                    (ends_in_call && index == last) || call.arguments == Some("\"\"");
            }
        }
        Self { ending, stop_reason: reason.into(), ..self }
    }
}

impl<'a> WireCall<'a> {
    pub fn new(id: Option<&'a str>, name: Cow<'a, str>, arguments: Option<&'a str>) -> Self {
        Self { id, name, arguments, incomplete: false }
    }

    /// The id as text. JSON-RPC's may be a number.
    pub fn id(&self) -> Option<Cow<'a, str>> {
        self.id.map(|id| if id.starts_with('"') { raw::unquote_lossy(id) } else { id.into() })
    }

    /// The text for the decoder. A call with no arguments may come with `""`, `null` or nothing.
    pub fn arguments(&self, tool: &str) -> Result<Cow<'a, str>, CallError> {
        match self.arguments {
            None | Some("\"\"") => Ok("{}".into()),
            Some(json) if json.starts_with('"') => raw::unquote(json)
                .map_err(|_| CallError::other(Some(tool), "the arguments hold a lone surrogate")),
            Some(json) => Ok(json.into()),
        }
    }
}
