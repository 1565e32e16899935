//! Writes JSON around values that are already JSON text, which keep their bytes.

pub use super::simd::push_quoted;

/// Appends `text` as the inside of a JSON string.
pub fn push_escaped(out: &mut String, text: &str) {
    let start = out.len();
    push_quoted(out, text);
    out.pop();
    out.remove(start);
}

pub fn quote(text: &str) -> String {
    let mut json = String::with_capacity(text.len() + text.len() / 4 + 40);
    push_quoted(&mut json, text);
    json
}

/// An array of values that are already JSON.
pub fn list(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    list_after(String::with_capacity(128), items, |mut json, item| {
        json.reserve(item.as_ref().len() + 1);
        json + item.as_ref()
    })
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

    #[test]
    fn an_escape_is_written_at_every_offset_of_every_length() {
        for (before, after) in (0..135 * 135).map(|n| (n / 135, n % 135)) {
            for piece in ["", "é", "\"", "\u{1}", "\\\n\u{1f}", &"\0".repeat(40)] {
                let text =
                    format!("{}{piece}{}", &"abcdefg".repeat(20)[..before], "z".repeat(after));
                let (expected, mut out) = (serde_json::to_string(&text).unwrap(), "é".to_owned());
                out.reserve(after % 2 * 200);
                push_quoted(&mut out, &text);
                push_escaped(&mut out, &text);
                assert_eq!(out, format!("é{expected}{}", &expected[1..expected.len() - 1]));
            }
        }
    }
}
