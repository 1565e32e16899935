//! A call as the model sent it, apart from its provider's JSON.

use serde::{Deserialize, Serialize};

use crate::json::SmallString;

/// The most calls in one response.
pub(crate) const MAX_CALLS: usize = 1024;

/// How a provider's messages hold a call.
#[derive(Debug, Clone, Copy)]
pub(crate) struct CallFormat {
    pub id: &'static str,
    pub name: &'static str,
    pub arguments: &'static str,
    pub needs_id: bool,
    pub needs_arguments: bool,
    /// Arguments are a string that holds the object.
    pub quotes_arguments: bool,
    /// The message goes back to the provider, which must accept it.
    pub is_echoed: bool,
}

impl CallFormat {
    pub const COMMON: Self = Self {
        id: "id",
        name: "name",
        arguments: "arguments",
        needs_id: true,
        needs_arguments: true,
        quotes_arguments: false,
        is_echoed: true,
    };
}

#[derive(Debug, Clone)]
pub(crate) struct SentCall {
    pub id: Option<SmallString>,
    pub name: SmallString,
    /// The text for the decoder.
    pub arguments: String,
    pub fault: Option<WireFault>,
    /// Its result may hold no image, whatever the provider takes in others.
    pub takes_only_text: bool,
    pub span: Option<ArgumentsSpan>,
    /// A JSON object with what else its provider needs in order to write the result.
    pub result_members: Option<String>,
}

/// Why a call must not run, whatever its arguments say.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename = "Doubt", rename_all = "snake_case")]
pub(crate) enum WireFault {
    /// The model may not have finished writing it.
    Incomplete,
    /// It has no arguments where they belong, but something like them elsewhere.
    Misplaced,
    /// It has no arguments, and a later call with its id and name has some.
    Superseded,
    /// The text around it holds an argument that it lacks.
    Leaked,
    LoneSurrogate,
    /// It is for one of the provider's own sets of tools.
    Foreign,
}

/// Where the assistant's message holds arguments that may not be an object. The decoder finds out,
/// so that valid arguments are read only once.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename = "Site", deny_unknown_fields)]
pub(crate) struct ArgumentsSpan {
    pub message: usize,
    pub start: usize,
    pub end: usize,
    /// The provider wants a string that holds the object.
    pub wants_string: bool,
    /// It is right as it stands, if the call's arguments are an object.
    pub is_verbatim: bool,
}

impl SentCall {
    /// A call that comes in no message.
    #[inline]
    pub fn alone(name: &str, arguments: String) -> Self {
        Self {
            id: None,
            name: name.into(),
            arguments,
            fault: None,
            takes_only_text: false,
            span: None,
            result_members: None,
        }
    }

    pub fn id(&self) -> Option<&str> {
        self.id.as_ref().map(SmallString::as_str)
    }

    pub fn name(&self) -> &str {
        self.name.as_str()
    }
}

/// Whether `text` is how a server says that a call has no arguments.
#[inline]
pub(crate) fn is_no_arguments(text: &str) -> bool {
    matches!(text.trim_ascii(), "" | "null")
}
