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
    let mut json = String::new();
    for item in items {
        json.reserve(item.as_ref().len() + 2);
        json.push(if json.is_empty() { '[' } else { ',' });
        json.push_str(item.as_ref());
    }
    json.push_str(if json.is_empty() { "[]" } else { "]" });
    json
}

/// Whether `text` has a line break, a tab or another control. It works on whole blocks, the last
/// of which overlaps the one before.
#[inline]
pub fn has_controls(text: &str) -> bool {
    let Some(last) = text.as_bytes().last_chunk::<16>() else {
        return text.bytes().any(|byte| byte < b' ');
    };
    let lower =
        |least: [u8; 16], block: &[u8; 16]| std::array::from_fn(|at| least[at].min(block[at]));
    text.as_bytes()
        .as_chunks()
        .0
        .iter()
        .fold(*last, lower)
        .iter()
        .fold(false, |any, &byte| any | (byte < b' '))
}

/// `json` on one line. A line break can only be space between tokens.
#[inline]
pub fn one_line(json: String) -> String {
    if has_controls(&json) { joined_lines(&json) } else { json }
}

fn joined_lines(json: &str) -> String {
    json.split(['\n', '\r']).map(|line| line.trim_matches([' ', '\t'])).collect()
}

/// An object that is being written, member by member.
#[derive(Debug)]
#[must_use]
pub struct Object(String);

#[inline]
pub fn object() -> Object {
    let mut json = String::with_capacity(128);
    json.push('{');
    Object(json)
}

impl Object {
    /// The keys that are written here need no escapes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn key(&mut self, key: &'static str, value_bytes: usize) {
        self.0.reserve(key.len() + value_bytes + 8);
        self.0.push_str(if self.0.len() > 1 { ",\"" } else { "\"" });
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
    pub fn members_of(mut self, other: Option<&str>) -> Self {
        let inside = other.and_then(|it| it.trim().strip_prefix('{')?.strip_suffix('}'));
        if let Some(members) = inside.filter(|members| !members.trim().is_empty()) {
            self.0.extend([if self.0.len() > 1 { "," } else { "" }, members]);
        }
        self
    }

    #[inline]
    pub fn end(self) -> String {
        self.0 + "}"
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

    #[test]
    fn only_space_between_tokens_is_lost_on_one_line() {
        assert_eq!(one_line("{\r\n\t\"a\": \" b\\n \" \n}".into()), r#"{"a": " b\n "}"#);
    }
}
