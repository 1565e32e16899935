//! A call as the model sent it, apart from its provider's JSON.

use serde::{Deserialize, Serialize};

use crate::json::SmallString;

#[derive(Debug, Clone)]
pub(crate) struct SentCall {
    pub id: Option<SmallString>,
    pub name: SmallString,
    /// The text for the decoder.
    pub arguments: String,
    pub doubt: Option<Doubt>,
    /// Its result may hold no image, whatever the provider takes in others.
    pub takes_only_text: bool,
    pub site: Option<Site>,
    /// A JSON object with what else its provider needs in order to write the result.
    pub carried: Option<String>,
}

/// Why a call must not run, whatever its arguments say.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Doubt {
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
#[serde(deny_unknown_fields)]
pub(crate) struct Site {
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
        let (name, takes_only_text) = (name.into(), false);
        Self { id: None, name, arguments, doubt: None, takes_only_text, site: None, carried: None }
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
