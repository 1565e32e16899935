//! Why a response or an event is of no use. Whatever it quotes is short and escaped.

use std::fmt::Display;

use crate::decode::{Envelope, Part};
use crate::json::JsonError;
use crate::json::quote::Escaped;

#[derive(Debug, Clone)]
pub(crate) enum WireError {
    Malformed(String),
    /// The provider sent this in place of a response.
    Provider(String),
}

impl WireError {
    #[cold]
    pub fn malformed(problem: impl Display) -> Self {
        Self::Malformed(problem.to_string())
    }

    #[cold]
    pub fn provider(error: &str) -> Self {
        Self::Provider(Escaped(error, 1000).to_string())
    }

    #[cold]
    pub fn restarted() -> Self {
        Self::malformed("a second response starts in the stream")
    }

    /// For a `body` that has no member `key`: the error that it holds instead, if it does.
    #[cold]
    pub fn lacking(key: &str, body: Part<'_>) -> Self {
        Self::held_by(body).unwrap_or_else(|| {
            Self::malformed(format_args!("no `{key}` in {}", Escaped(body.json(), 200)))
        })
    }

    /// The error in a `body` that has none of its format's members. Servers have many forms.
    pub fn held_by(body: Part<'_>) -> Option<Self> {
        let tells = |member: Part<'_>| match &*member.key() {
            "message" | "Message" | "msg" | "error_msg" | "errorMessage" => member.is_string(),
            "detail" | "errors" => !member.is_empty(),
            "object" | "type" | "event_type" => member.as_str() == Some("error"),
            _ => false,
        };
        (body.is_object() && body.members().any(tells)).then(|| Self::provider(body.json()))
    }

    /// Fails if a value of `envelope` was not what its format has there.
    #[inline]
    pub fn check(envelope: &Envelope<'_>) -> Result<(), Self> {
        envelope.misfit().map_or(Ok(()), |misfit| Err(Self::Malformed(misfit)))
    }
}

/// Fails if `body` has an `error`. Some servers write an empty one on success.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn refuse_error(body: Part<'_>) -> Result<(), WireError> {
    match body.get("error") {
        error if error.is_empty() || error.json() == "false" => Ok(()),
        error => Err(WireError::provider(error.json())),
    }
}

#[inline]
pub(crate) fn scan(text: &str) -> Result<Envelope<'_>, WireError> {
    Envelope::scan(text).map_err(|error| {
        let (problem, at) = match error {
            JsonError::Limit(_) => {
                return WireError::malformed("it is past the limit of 4 million values");
            }
            JsonError::Truncated => ("its JSON stops early", text.len()),
            JsonError::Syntax(_, at) | JsonError::DuplicateKey(at) => ("it is not JSON", at),
        };
        let start = (0..=at.saturating_sub(40)).rfind(|&it| text.is_char_boundary(it));
        let near = Escaped(&text[start.unwrap_or(0)..], 160);
        WireError::malformed(format_args!("{problem} at byte {at}, in `{near}`"))
    })
}
