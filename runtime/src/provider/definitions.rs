//! The tools of a request, as they were written for one provider.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::definitions::{Definition, Output, Provider, Request, group_key};
use crate::json::{Json, Portable};
use crate::lookup::Fingerprint;

/// The tools of a request, written as one provider accepts them.
///
/// Build it once and keep it: clones share the text. It serialises as the request's `tools` array.
/// Tools are sorted by name, so the same tools always give the same bytes and prompt caches hit.
#[derive(Debug, Clone)]
pub struct Definitions(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    /// The provider, and how the tools were written for it.
    settings: Request,
    tools: Vec<Definition>,
    /// The hash of each wire name and its place in `tools`, sorted.
    by_wire_name: Vec<(usize, usize)>,
    has_outputs: bool,
    text: String,
}

impl Definitions {
    pub(super) fn new(settings: Request, tools: Vec<Definition>) -> Self {
        let mut by_wire_name: Vec<_> =
            tools.iter().map(|it| hash(it.wire_name())).zip(0..).collect();
        by_wire_name.sort_unstable();
        let has_outputs = tools.iter().any(|tool| tool.output().is_some());
        let text = write(settings.provider, &tools);
        Self(Arc::new(Shared { settings, tools, by_wire_name, has_outputs, text }))
    }

    /// The provider that these are written for.
    pub fn provider(&self) -> Provider {
        self.0.settings.provider
    }

    pub(super) fn settings(&self) -> &Request {
        &self.0.settings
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

    /// The request's `tools`, as a tree.
    pub(crate) fn to_tree(&self) -> Json {
        let entries = Json::Array(self.tools().iter().map(|tool| tool.entry().clone()).collect());
        match group_key(self.provider(), self.tools()) {
            Some(key) => Json::Array(vec![Json::object([(key, entries)])]),
            None => entries,
        }
    }

    #[inline]
    pub(crate) fn output_of(&self, name: &str) -> Option<&Output> {
        self.0.has_outputs.then(|| self.get(name)?.output())?
    }

    /// As [`get`](Self::get), where the tool is most likely at `place` among the tools.
    #[inline]
    pub(crate) fn get_at(&self, place: usize, name: &str) -> Option<&Definition> {
        self.tools().get(place).filter(|tool| tool.name() == name).or_else(|| self.get(name))
    }

    /// The offered tool that the model means by `wire_name`.
    pub(crate) fn resolve(&self, wire_name: &str) -> Option<&Definition> {
        self.place_of(wire_name).map(|place| &self.tools()[place])
    }

    /// Where that tool is among the tools.
    #[inline]
    pub(crate) fn place_of(&self, wire_name: &str) -> Option<usize> {
        let (Shared { tools, by_wire_name, .. }, wanted) = (&*self.0, hash(wire_name));
        let first = by_wire_name.partition_point(|&(hash, _)| hash < wanted);
        let alike = by_wire_name[first..].iter().take_while(|&&(hash, _)| hash == wanted);
        alike.map(|&(_, place)| place).find(|&place| tools[place].wire_name() == wire_name)
    }
}

/// The request's `tools`.
fn write(provider: Provider, tools: &[Definition]) -> String {
    let group = group_key(provider, tools);
    let mut text = group.map_or_else(|| "[".to_owned(), |key| format!(r#"[{{"{key}":["#));
    for (at, tool) in tools.iter().enumerate() {
        text.push_str(if at > 0 { "," } else { "" });
        tool.entry().write(&mut text);
    }
    text + if group.is_some() { "]}]" } else { "]" }
}

#[inline]
fn hash(name: &str) -> usize {
    Fingerprint::of(name).hash(0)
}

impl fmt::Display for Definitions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if formatter.alternate() {
            return self.to_tree().fmt(formatter);
        }
        formatter.write_str(self.as_json())
    }
}

impl Serialize for Definitions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let entries: Vec<_> = self.tools().iter().map(|tool| Portable(tool.entry())).collect();
        match group_key(self.provider(), self.tools()) {
            Some(key) => serializer.collect_seq([BTreeMap::from([(key, entries)])]),
            None => entries.serialize(serializer),
        }
    }
}
