//! One tool, as it was written for a provider.

use super::rewrite::{Output, Rewritten};
use super::rules::Strict;
use crate::json::Json;

/// How one tool is offered.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Definition {
    pub(super) name: String,
    pub(super) alias: Option<String>,
    pub(super) strict: Option<Strict>,
    pub(super) why_not_strict: Option<String>,
    pub(super) can_be_named: bool,
    /// The schema and the description that are sent.
    pub(super) rewritten: Rewritten,
    pub(super) output: Option<Output>,
}

impl Definition {
    /// The tool's own name.
    #[inline]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name sent instead, if the provider refuses the tool's own. A turn maps it back.
    #[inline]
    pub fn alias(&self) -> Option<&str> {
        self.alias.as_deref()
    }

    /// The name that the model sees and calls.
    #[inline]
    pub fn wire_name(&self) -> &str {
        self.alias().unwrap_or(&self.name)
    }

    /// Whether the tool is sent in the provider's strict mode.
    #[inline]
    pub fn is_strict(&self) -> bool {
        self.strict.is_some()
    }

    /// Why the tool is not strict although strict mode was asked for. The wording may change.
    #[inline]
    pub fn why_not_strict(&self) -> Option<&str> {
        self.why_not_strict.as_deref()
    }

    /// Whether the definition forces `null` on optional members, which must be read as absent.
    #[inline]
    #[doc(hidden)]
    pub fn reads_null_as_absent(&self) -> bool {
        self.strict == Some(Strict::OpenAi)
    }

    /// Whether a tool choice can name it.
    #[inline]
    #[doc(hidden)]
    pub fn can_be_named(&self) -> bool {
        self.can_be_named
    }

    /// The schema that is sent.
    #[inline]
    #[doc(hidden)]
    pub fn schema(&self) -> &Json {
        &self.rewritten.schema
    }

    #[inline]
    #[doc(hidden)]
    pub fn output(&self) -> Option<&Output> {
        self.output.as_ref()
    }

    /// The description and the schema, for a library that writes the request itself.
    #[inline]
    #[doc(hidden)]
    pub fn declaration(&self) -> (&str, &Json) {
        (&self.rewritten.description, &self.rewritten.schema)
    }
}
