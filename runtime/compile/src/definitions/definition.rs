//! One tool, as it was written for a provider.

use super::rewrite::Output;
use super::rules::Strict;
use crate::json::{Json, Text};

/// How one tool is offered.
#[derive(Debug, Clone, Eq)]
pub struct Definition {
    pub(super) name: Text,
    pub(super) alias: Option<String>,
    pub(super) strict: Option<Strict>,
    pub(super) why_not_strict: Option<String>,
    pub(super) can_be_named: bool,
    /// The description that is sent.
    pub(super) description: Text,
    pub(super) output: Option<Output>,
    pub(super) entry: Entry,
}

/// A tool's entry in the request.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub(super) struct Entry {
    pub json: Json,
    /// The keys that lead to its schema.
    pub path: &'static [&'static str],
    /// The schema without MCP's headers, if it has any.
    pub headless: Option<Json>,
}

/// The entries' other members do not count.
impl PartialEq for Definition {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.alias, self.strict, &self.why_not_strict, self.can_be_named)
            == (&other.name, &other.alias, other.strict, &other.why_not_strict, other.can_be_named)
            && (self.declaration(), &self.output) == (other.declaration(), &other.output)
    }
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
        let Entry { json, path, headless } = &self.entry;
        let sent = || path.iter().try_fold(json, |json, key| json.get(key));
        headless.as_ref().or_else(sent).unwrap_or(&Json::Null)
    }

    /// Its entry in the request's `tools`.
    #[inline]
    #[doc(hidden)]
    pub fn entry(&self) -> &Json {
        &self.entry.json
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
        (&self.description, self.schema())
    }
}
