//! JSON that knows its place: read from a file, or put together as a converted schema.

use std::collections::HashMap;

use toolcast_core::json::{Json, Text};

use super::SchemaSource;
use crate::diagnostic::{Place, Problem};

#[derive(Debug, Clone)]
pub(super) struct Value<'a> {
    pub json: &'a Json,
    pub place: Place,
}

#[derive(Debug, Clone)]
pub(super) struct Member<'a> {
    pub key: &'a str,
    pub value: Value<'a>,
}

impl<'a> Value<'a> {
    /// A member that is there and is not null.
    pub fn get(&self, key: &str) -> Option<Self> {
        let json = self.json.get(key).filter(|json| **json != Json::Null)?;
        Some(Self { json, place: self.place.child(key) })
    }

    /// A member that is a string.
    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.json.get(key)?.as_str()
    }

    /// An object's members; none for any other value.
    pub fn members(&self) -> impl Iterator<Item = Member<'a>> {
        let members = self.json.as_object().unwrap_or_default().iter();
        members
            .map(|(key, json)| Member { key, value: Self { json, place: self.place.child(key) } })
    }

    /// An array's items; none for any other value.
    pub fn items(&self) -> impl Iterator<Item = Self> {
        let items = self.json.as_array().unwrap_or_default().iter().enumerate();
        items.map(|(index, json)| Self { json, place: self.place.child(&index.to_string()) })
    }

    pub fn is_null(&self) -> bool {
        *self.json == Json::Null
    }

    /// Whether it is null, or a string, array or object with nothing in it.
    pub fn is_empty(&self) -> bool {
        match self.json {
            Json::Null => true,
            Json::String(text) => text.is_empty(),
            Json::Array(items) => items.is_empty(),
            Json::Object(members) => members.is_empty(),
            Json::Bool(_) | Json::Number(_) => false,
        }
    }

    pub fn to_source(&self) -> SchemaSource {
        self.converted(self.json.clone())
    }

    /// `json`, said to stand where this value does.
    pub fn converted(&self, json: Json) -> SchemaSource {
        SchemaSource { json, place: self.place.clone() }
    }

    /// The error "`subject` must be `expected`", with what was found.
    pub fn mismatch(&self, subject: &str, expected: &str) -> Problem {
        let found = match self.json {
            Json::Null => "null",
            Json::Bool(_) => "a boolean",
            Json::Number(_) => "a number",
            Json::String(_) => "a string",
            Json::Array(_) => "an array",
            Json::Object(_) => "an object",
        };
        Problem::error(&self.place, format!("{subject} must be {expected}, not {found}"))
    }
}

impl Member<'_> {
    pub fn mismatch(&self, expected: &str) -> Problem {
        self.value.mismatch(&format!("`{}`", self.key), expected)
    }

    /// An error at the key.
    pub fn error(&self, message: impl Into<String>) -> Problem {
        Problem::error(&self.value.place, message).at_key()
    }
}

/// Spells a name so that `ElemInfo`, `elemInfo` and `elem_info` are one.
pub(super) fn fold(name: &str) -> String {
    name.replace('_', "").to_ascii_lowercase()
}

/// An object of a converted schema, each of whose members remembers where it came from.
#[derive(Default)]
pub(super) struct Converted {
    members: Vec<(Text, Json)>,
    origins: HashMap<String, Place>,
}

impl Converted {
    pub fn insert(&mut self, key: &str, value: SchemaSource) {
        self.members.push((Text::new(key), value.json));
        self.origins.insert(key.to_owned(), value.place);
    }

    pub fn origin(&self, key: &str) -> Option<&Place> {
        self.origins.get(key)
    }

    /// Adds `properties`, and `required` unless it is empty. Both are said to stand at `list`.
    pub fn insert_properties(&mut self, properties: Self, required: Vec<Json>, list: &Value<'_>) {
        self.insert("properties", properties.finish(&list.place));
        if !required.is_empty() {
            self.insert("required", list.converted(Json::Array(required)));
        }
    }

    pub fn finish(self, place: &Place) -> SchemaSource {
        SchemaSource { json: Json::Object(self.members), place: place.with_origins(self.origins) }
    }
}
