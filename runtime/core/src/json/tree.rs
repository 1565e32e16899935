//! The ordered JSON tree, and its text.

use std::fmt;

use serde::ser::{Error as _, Serialize, Serializer};
use serde_json::value::RawValue;

use super::Number;
use crate::slim::Collect;

/// A JSON value. `==` compares spelling and order; [`Json::same_value`] compares as JSON Schema does.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Default)]
pub enum Json {
    #[default]
    Null,
    Bool(bool),
    Number(Number),
    String(String),
    Array(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    pub fn object<K: Into<String>>(members: impl IntoIterator<Item = (K, Json)>) -> Self {
        Self::Object(members.into_iter().map(|(key, value)| (key.into(), value)).collect_vec())
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        let member = self.as_object()?.iter().find(|(name, _)| name == key)?;
        Some(&member.1)
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = self { Some(*value) } else { None }
    }

    pub fn as_number(&self) -> Option<&Number> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    pub fn as_array(&self) -> Option<&[Self]> {
        if let Self::Array(items) = self { Some(items) } else { None }
    }

    pub fn as_object(&self) -> Option<&[(String, Self)]> {
        if let Self::Object(members) = self { Some(members) } else { None }
    }

    /// About how many bytes its text has.
    pub fn size(&self) -> usize {
        match self {
            Self::Null | Self::Bool(_) => 4,
            Self::Number(number) => number.as_str().len() + 1,
            Self::String(text) => text.len() + 3,
            Self::Array(items) => 2 + items.iter().map(Self::size).sum::<usize>(),
            Self::Object(members) => {
                2 + members.iter().map(|(key, value)| key.len() + 3 + value.size()).sum::<usize>()
            }
        }
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Self {
        Self::String(text.to_owned())
    }
}

impl From<bool> for Json {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

/// Compact text, or indented with `{:#}`.
impl fmt::Display for Json {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let write = if formatter.alternate() {
            serde_json::to_string_pretty
        } else {
            serde_json::to_string
        };
        formatter.write_str(&write(self).map_err(|_| fmt::Error)?)
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Number(number) => serde_json::from_str::<&RawValue>(number.as_str())
                .map_err(S::Error::custom)?
                .serialize(serializer),
            Self::String(text) => serializer.serialize_str(text),
            Self::Array(items) => serializer.collect_seq(items),
            Self::Object(members) => {
                serializer.collect_map(members.iter().map(|(key, value)| (key, value)))
            }
        }
    }
}

/// Serialises numbers as numbers, where `Json` itself uses raw text that only serde_json reads.
pub struct Portable<'a>(pub &'a Json);

impl Serialize for Portable<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Json::Number(number) => match (number.as_str().parse(), number.as_str().parse()) {
                (Ok(unsigned), _) => serializer.serialize_u64(unsigned),
                (_, Ok(signed)) => serializer.serialize_i64(signed),
                _ => serializer.serialize_f64(number.numeral().to_f64().clamp(f64::MIN, f64::MAX)),
            },
            Json::Array(items) => serializer.collect_seq(items.iter().map(Portable)),
            Json::Object(members) => {
                serializer.collect_map(members.iter().map(|(key, value)| (key, Portable(value))))
            }
            scalar => scalar.serialize(serializer),
        }
    }
}
