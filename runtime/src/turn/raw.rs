//! Reads and writes the envelopes around calls as JSON text, so that whatever passes through
//! keeps its bytes, and arguments are judged by the decoder alone.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::TurnError;

/// A JSON object whose members are still text. A `null` member counts as absent.
#[derive(Debug, Default)]
pub(super) struct Object<'a> {
    json: &'a str,
    members: BTreeMap<String, &'a str>,
}

impl<'a> Object<'a> {
    pub fn parse(json: &'a str) -> Result<Self, TurnError> {
        let Members(members) = serde_json::from_str(json).map_err(TurnError::malformed)?;
        Ok(Self { json: json.trim(), members })
    }

    pub fn parse_list(json: &'a str) -> Result<Vec<Self>, TurnError> {
        let items: Vec<&RawValue> = serde_json::from_str(json).map_err(TurnError::malformed)?;
        items.into_iter().map(|item| Self::parse(item.get())).collect()
    }

    /// The whole object, as it was sent.
    pub fn as_json(&self) -> &'a str {
        self.json
    }

    /// Every member, those that are `null` included.
    pub fn members(&self) -> impl Iterator<Item = (&str, &'a str)> {
        self.members.iter().map(|(key, json)| (key.as_str(), *json))
    }

    pub fn json(&self, key: &str) -> Option<&'a str> {
        self.members.get(key).copied().filter(|json| *json != "null")
    }

    pub fn require(&self, key: &str) -> Result<&'a str, TurnError> {
        self.json(key).ok_or_else(|| {
            let start: String = self.json.chars().take(200).collect();
            TurnError::malformed(format!("no `{key}` in {start}"))
        })
    }

    /// A string member; empty if there is none.
    pub fn text(&self, key: &str) -> Cow<'a, str> {
        self.json(key).map(unquote_lossy).unwrap_or_default()
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.json(key) == Some("true")
    }

    pub fn index(&self, key: &str) -> Option<u64> {
        self.json(key)?.parse().ok()
    }

    /// An object member; empty if there is none.
    pub fn object(&self, key: &str) -> Result<Self, TurnError> {
        self.json(key).map_or_else(|| Ok(Self::default()), Self::parse)
    }

    /// A member that lists objects; empty if there is none.
    pub fn objects(&self, key: &str) -> Result<Vec<Self>, TurnError> {
        self.json(key).map_or_else(|| Ok(Vec::new()), Self::parse_list)
    }
}

struct Members<'a>(BTreeMap<String, &'a str>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(BTreeMap::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a JSON object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry::<String, &RawValue>()? {
            if self.0.contains_key(&key) {
                return Err(de::Error::custom(format_args!("the key `{key:.80}` appears twice")));
            }
            self.0.insert(key, value.get());
        }
        Ok(self)
    }
}

/// The content of a JSON string. It fails on a lone surrogate, and on any other value.
pub(super) fn unquote(json: &str) -> serde_json::Result<Cow<'_, str>> {
    match json.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(content) if !content.contains('\\') => Ok(Cow::Borrowed(content)),
        _ => serde_json::from_str(json).map(Cow::Owned),
    }
}

/// For text that is only shown: a lone surrogate is replaced, and any other value is empty.
pub(super) fn unquote_lossy(json: &str) -> Cow<'_, str> {
    struct Lossy;

    impl Visitor<'_> for Lossy {
        type Value = String;

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("a string")
        }

        fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
            Ok(String::from_utf8_lossy(bytes).into_owned())
        }
    }

    unquote(json).unwrap_or_else(|_| {
        let mut deserializer = serde_json::Deserializer::from_str(json);
        deserializer.deserialize_bytes(Lossy).unwrap_or_default().into()
    })
}

pub(super) fn quote(text: &str) -> String {
    serde_json::to_string(text).expect("a string always has a JSON form")
}

/// A JSON array of values that are already JSON.
pub(super) fn list(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut json = String::from("[");
    for item in items {
        if json.len() > 1 {
            json.push(',');
        }
        json.push_str(item.as_ref());
    }
    json + "]"
}

/// Writes a JSON object, member by member.
#[derive(Debug)]
#[must_use]
pub(super) struct Writer(String);

pub(super) fn object() -> Writer {
    Writer("{".into())
}

impl Writer {
    pub fn json(mut self, key: &str, json: impl AsRef<str>) -> Self {
        if self.0.len() > 1 {
            self.0.push(',');
        }
        self.0.extend([&quote(key), ":", json.as_ref()]);
        self
    }

    pub fn text(self, key: &str, text: &str) -> Self {
        self.json(key, quote(text))
    }

    pub fn optional(self, key: &str, json: Option<impl AsRef<str>>) -> Self {
        match json {
            Some(json) => self.json(key, json),
            None => self,
        }
    }

    pub fn end(self) -> String {
        self.0 + "}"
    }
}
