//! Tool definitions for each provider.
//!
//! A definition never promises a call that the decoder refuses, except through a constraint that
//! the provider cannot take and that its description states instead.

mod alias;
mod builder;
mod choice;
mod envelope;
mod error;
mod provider;
mod rewrite;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

pub use builder::DefinitionsBuilder;
pub use error::{DefinitionProblem, DefinitionsError};
pub use provider::{ParseProviderError, Provider};
pub(crate) use rewrite::normalised;

use crate::Toolset;
use crate::json::Json;

/// The tools of a request, written as one provider accepts them.
///
/// Build it once and keep it: clones share the text. It serialises as the request's `tools` array.
/// Tools are sorted by name, so the same tools always give the same bytes and prompt caches hit.
#[derive(Debug, Clone)]
pub struct Definitions(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    provider: Provider,
    tools: Vec<Definition>,
    /// Indices into `tools`, sorted by wire name.
    by_wire_name: Vec<usize>,
    tree: Json,
    text: String,
}

impl Definitions {
    /// Every tool of the generated toolset `T`, without strict mode.
    ///
    /// # Errors
    /// As [`DefinitionsBuilder::build`].
    pub fn of<T: Toolset>(provider: Provider) -> Result<Self, DefinitionsError> {
        Self::builder(provider).tools(T::ALL).build()
    }

    /// Starts with no tools and without strict mode.
    pub fn builder(provider: Provider) -> DefinitionsBuilder {
        DefinitionsBuilder::new(provider)
    }

    fn new(provider: Provider, tools: Vec<Definition>, tree: Json) -> Self {
        let mut by_wire_name: Vec<_> = (0..tools.len()).collect();
        by_wire_name.sort_by_key(|&index| tools[index].wire_name());
        Self(Arc::new(Shared { provider, tools, by_wire_name, text: tree.to_string(), tree }))
    }

    /// The provider that these are written for.
    pub fn provider(&self) -> Provider {
        self.0.provider
    }

    /// The request's `tools` array as compact JSON. `{:#}` displays it indented.
    pub fn as_json(&self) -> &str {
        &self.0.text
    }

    /// How each tool is offered, sorted by name.
    pub fn tools(&self) -> &[Definition] {
        &self.0.tools
    }

    /// How the tool of that name is offered, if it is. The name is the tool's own, not an alias.
    pub fn get(&self, name: &str) -> Option<&Definition> {
        let index = self.tools().binary_search_by_key(&name, Definition::name).ok()?;
        Some(&self.tools()[index])
    }

    /// The offered tool that the model means by `wire_name`.
    pub(crate) fn resolve(&self, wire_name: &str) -> Option<Offered<'_>> {
        let Shared { provider, tools, by_wire_name, .. } = &*self.0;
        let found = by_wire_name.binary_search_by_key(&wire_name, |&at| tools[at].wire_name());
        let tool = &tools[by_wire_name[found.ok()?]];
        Some(Offered { name: &tool.name, null_is_absent: provider.is_openai() && tool.is_strict() })
    }

    /// The names that the model knows the tools by.
    pub(crate) fn wire_names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.tools().iter().map(Definition::wire_name)
    }
}

impl fmt::Display for Definitions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.tree.fmt(formatter)
    }
}

impl Serialize for Definitions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        envelope::Portable(&self.0.tree).serialize(serializer)
    }
}

/// How one tool is offered.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Definition {
    name: String,
    alias: Option<String>,
    mode: Mode,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Mode {
    Plain,
    Strict,
    /// Strict mode was asked for, and this is why the tool does without.
    Fallback(String),
}

impl Definition {
    /// The tool's own name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name sent instead, if the provider refuses the tool's own. A turn maps it back.
    pub fn alias(&self) -> Option<&str> {
        self.alias.as_deref()
    }

    /// The name that the model sees and calls.
    pub fn wire_name(&self) -> &str {
        self.alias().unwrap_or(&self.name)
    }

    /// Whether the tool is sent in the provider's strict mode.
    pub fn is_strict(&self) -> bool {
        self.mode == Mode::Strict
    }

    /// Why the tool is not strict although strict mode was asked for. The wording may change.
    pub fn why_not_strict(&self) -> Option<&str> {
        if let Mode::Fallback(reason) = &self.mode { Some(reason) } else { None }
    }
}

/// What a turn needs to know about a tool that the model called.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Offered<'a> {
    /// The tool's own name.
    pub(crate) name: &'a str,
    /// The definition forces `null` on optional members, which must be read as absent.
    pub(crate) null_is_absent: bool,
}
