//! The ordered JSON tree, and its text.

use std::fmt;

use serde::ser::{Serialize, Serializer};

use super::write::push_quoted;
use super::{Number, Text};
use crate::slim::Collect;

/// A JSON value. `==` compares spelling and order; [`Json::same_value`] compares as JSON Schema does.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Default)]
pub enum Json {
    #[default]
    Null,
    Bool(bool),
    Number(Number),
    String(Text),
    Array(Vec<Json>),
    Object(Vec<(Text, Json)>),
}

impl Json {
    pub fn object<K: Into<Text>>(members: impl IntoIterator<Item = (K, Json)>) -> Self {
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

    pub fn as_object(&self) -> Option<&[(Text, Self)]> {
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

    /// Appends its compact text.
    pub fn write(&self, out: &mut String) {
        self.write_indented(out, None);
    }

    /// With a `depth`, each item and member gets a line of its own.
    fn write_indented(&self, out: &mut String, depth: Option<usize>) {
        let inner = depth.map(|depth| depth + 1);
        let (count, closer) = match self {
            Self::Null => return out.push_str("null"),
            Self::Bool(value) => return out.push_str(if *value { "true" } else { "false" }),
            Self::Number(number) => return out.push_str(number.as_str()),
            Self::String(text) => return push_quoted(out, text),
            Self::Array(items) => {
                out.push('[');
                for item in items {
                    new_line(out, inner);
                    item.write_indented(out, inner);
                    out.push(',');
                }
                (items.len(), ']')
            }
            Self::Object(members) => {
                out.push('{');
                for (key, value) in members {
                    new_line(out, inner);
                    push_quoted(out, key);
                    out.push(':');
                    if depth.is_some() {
                        out.push(' ');
                    }
                    value.write_indented(out, inner);
                    out.push(',');
                }
                (members.len(), '}')
            }
        };
        if count > 0 {
            // The last comma.
            out.pop();
            new_line(out, depth);
        }
        out.push(closer);
    }
}

#[inline]
fn new_line(out: &mut String, depth: Option<usize>) {
    if let Some(depth) = depth {
        indent(out, depth);
    }
}

#[cold]
fn indent(out: &mut String, depth: usize) {
    out.push('\n');
    (0..depth).for_each(|_| out.push_str("  "));
}

impl From<Text> for Json {
    #[inline]
    fn from(text: Text) -> Self {
        Self::String(text)
    }
}

impl From<String> for Json {
    fn from(text: String) -> Self {
        Self::String(text.into())
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Self {
        Self::String(Text::new(text))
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
        let mut text = String::with_capacity(self.size());
        self.write_indented(&mut text, formatter.alternate().then_some(0));
        formatter.write_str(&text)
    }
}

/// A tree for any serde format. Its numbers lose their spelling.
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
            Json::Object(members) => serializer
                .collect_map(members.iter().map(|(key, value)| (key.as_str(), Portable(value)))),
            Json::Null => serializer.serialize_unit(),
            Json::Bool(value) => serializer.serialize_bool(*value),
            Json::String(text) => serializer.serialize_str(text),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_written_as_serde_json_writes_it() {
        let value =
            serde_json::json!({"a": [1, [], {}, {"b\n": null}], "c": "\"\u{1}é", "d": true});
        let json = Json::parse(&value.to_string()).unwrap();
        assert_eq!(format!("{json} {json:#}"), format!("{value} {value:#}"));
        assert_eq!(serde_json::to_value(Portable(&json)).unwrap(), value);
    }
}
