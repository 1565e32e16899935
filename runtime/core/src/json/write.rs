//! Writes JSON around values that are already JSON text, which keep their bytes.

use std::fmt::Write;

use super::simd::{Specials, find_special_soon};

/// Appends `text` as a JSON string.
#[inline]
pub fn push_quoted(out: &mut String, text: &str) {
    out.reserve(text.len() + 2);
    out.push('"');
    push_escaped(out, text);
    out.push('"');
}

/// Appends `text` as the inside of a JSON string.
pub fn push_escaped(out: &mut String, text: &str) {
    // Most strings, and nearly all keys, are short and plain.
    if text.len() < 64 && find_special_soon(text.as_bytes(), 0) == text.len() {
        return out.push_str(text);
    }
    let (mut specials, mut at) = (Specials::new(text.as_bytes()), 0);
    loop {
        let special = specials.find(at);
        out.push_str(&text[at..special]);
        match text.as_bytes().get(special) {
            None => return,
            Some(b'"') => out.push_str("\\\""),
            Some(b'\\') => out.push_str("\\\\"),
            Some(b'\n') => out.push_str("\\n"),
            Some(b'\r') => out.push_str("\\r"),
            Some(b'\t') => out.push_str("\\t"),
            Some(0x08) => out.push_str("\\b"),
            Some(0x0c) => out.push_str("\\f"),
            // Writing to a `String` cannot fail.
            Some(control) => _ = write!(out, "\\u{control:04x}"),
        }
        at = special + 1;
    }
}

pub fn quote(text: &str) -> String {
    let mut json = String::with_capacity(text.len() + text.len() / 4 + 2);
    push_quoted(&mut json, text);
    json
}

/// An array of values that are already JSON.
pub fn list(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    list_after(String::with_capacity(128), items, |json, item| json + item.as_ref())
}

/// Appends an array to `json`. `write` appends each item.
#[inline]
pub fn list_after<T>(
    mut json: String,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(String, T) -> String,
) -> String {
    json.push('[');
    for item in items {
        if !json.ends_with('[') {
            json.push(',');
        }
        json = write(json, item);
    }
    json.push(']');
    json
}

/// An object that is being written, member by member.
#[derive(Debug)]
#[must_use]
pub struct Object(String);

#[inline]
pub fn object() -> Object {
    Object::after(String::with_capacity(128))
}

impl Object {
    /// Starts an object at the end of `json`, which [`end`](Self::end) gives back.
    #[inline]
    pub fn after(mut json: String) -> Self {
        json.push('{');
        Self(json)
    }

    /// Goes on with the object that `json` ends in, which lacks only its closing brace.
    #[inline]
    pub fn unclosed(json: String) -> Self {
        Self(json)
    }

    #[inline]
    fn separate(&mut self) {
        if !self.0.ends_with('{') {
            self.0.push(',');
        }
    }

    /// The keys that are written here need no escapes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn key(&mut self, key: &'static str, value_bytes: usize) {
        self.0.reserve(key.len() + value_bytes + 8);
        self.separate();
        self.0.push('"');
        self.0.push_str(key);
        self.0.push_str("\":");
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn json(mut self, key: &'static str, json: impl AsRef<str>) -> Self {
        self.key(key, json.as_ref().len());
        self.0.push_str(json.as_ref());
        self
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn text(mut self, key: &'static str, text: &str) -> Self {
        self.key(key, text.len());
        push_quoted(&mut self.0, text);
        self
    }

    /// Adds a member whose value `write` appends to the text that it is given.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn with(mut self, key: &'static str, write: impl FnOnce(String) -> String) -> Self {
        self.key(key, 0);
        Self(write(self.0))
    }

    #[inline]
    pub fn optional(self, key: &'static str, json: Option<impl AsRef<str>>) -> Self {
        match json {
            Some(json) => self.json(key, json),
            None => self,
        }
    }

    #[inline]
    pub fn optional_text(self, key: &'static str, text: Option<&str>) -> Self {
        match text {
            Some(text) => self.text(key, text),
            None => self,
        }
    }

    /// Adds the members of the JSON object `other`.
    #[inline]
    pub fn members_of(mut self, other: Option<&str>) -> Self {
        let inside = other.and_then(|it| it.trim().strip_prefix('{')?.strip_suffix('}'));
        if let Some(members) = inside.filter(|members| !members.trim().is_empty()) {
            self.separate();
            self.0.push_str(members);
        }
        self
    }

    #[inline]
    pub fn end(mut self) -> String {
        self.0.push('}');
        self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_character_comes_back() {
        let text: String = ('\0'..='\u{2100}').chain(['🌊']).collect();
        assert_eq!(serde_json::from_str::<String>(&quote(&text)).unwrap(), text);
        assert_eq!(quote(&text), serde_json::to_string(&text).unwrap());
    }
}
