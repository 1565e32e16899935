//! A JSON object that grows as events arrive. Strings are joined while still escaped, so a
//! fragment may end between the halves of a surrogate pair.

use std::collections::BTreeMap;

use crate::turn::raw::{self, Object};
use crate::turn::wire::UNPARSED;

/// The members' values are JSON text.
#[derive(Debug, Default)]
pub(super) struct Draft(BTreeMap<String, String>);

impl Draft {
    pub fn from_object(object: &Object<'_>) -> Self {
        Self(object.members().map(|(key, json)| (key.into(), json.into())).collect())
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str).filter(|json| *json != "null")
    }

    pub fn take(&mut self, key: &str) -> Option<String> {
        self.0.remove(key)
    }

    /// Replaces a member, but never with `null`.
    pub fn set(&mut self, key: &str, json: impl AsRef<str> + Into<String>) {
        if json.as_ref() != "null" || !self.0.contains_key(key) {
            self.0.insert(key.into(), json.into());
        }
    }

    /// Sets the members of `object`, other than `except`.
    pub fn update(&mut self, object: &Object<'_>, except: &[&str]) {
        for (key, json) in object.members().filter(|(key, _)| !except.contains(key)) {
            self.set(key, json);
        }
    }

    /// Joins a string to a string, or an array to an array. Any other value is set.
    pub fn append(&mut self, key: &str, json: &str) {
        match self.0.get_mut(key) {
            Some(text) if text.starts_with('"') && json.starts_with('"') => {
                text.pop();
                text.push_str(&json[1..]);
            }
            Some(items) if items.starts_with('[') && json.starts_with('[') && !is_empty(items) => {
                if !is_empty(json) {
                    items.pop();
                    items.extend([",", &json[1..]]);
                }
            }
            _ => self.set(key, json),
        }
    }

    /// Appends the members of `object`, other than `except`.
    pub fn absorb(&mut self, object: &Object<'_>, except: &[&str]) {
        for (key, json) in object.members().filter(|(key, _)| !except.contains(key)) {
            self.append(key, json);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn end(self) -> String {
        self.0.iter().fold(raw::object(), |object, (key, json)| object.json(key, json)).end()
    }
}

fn is_empty(array: &str) -> bool {
    array[1..].trim_start().starts_with(']')
}

/// Streamed arguments that are not a JSON object, by call id. The assistant's message gets `{}` in
/// their place, or the provider would refuse it, and the turn judges the text as it was sent.
#[derive(Debug, Default)]
pub(super) struct Unparsed(Draft);

impl Unparsed {
    /// Sets the `input` of `call` from `fragments`, a JSON string, unless that is empty.
    pub fn settle(&mut self, call: &mut Draft, id_key: &str, fragments: Option<String>) {
        let Some(fragments) = fragments.filter(|json| !matches!(&**json, "\"\"" | "null")) else {
            return;
        };
        let is_object = |text: &str| {
            text.trim_start().starts_with('{')
                && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
        };
        match (raw::unquote(&fragments), call.get(id_key)) {
            (Ok(text), _) if is_object(&text) => call.set("input", text.trim()),
            (_, Some(id)) if id.starts_with('"') => {
                self.0.set(&raw::unquote_lossy(id), &*fragments);
                call.set("input", "{}");
            }
            _ => call.set("input", &*fragments),
        }
    }

    pub fn attach(self, response: &mut Draft) {
        if !self.0.is_empty() {
            response.set(UNPARSED, self.0.end());
        }
    }
}
