//! Text that comes as JSON strings, which may end between the halves of a surrogate pair.

use crate::decode::Part;
use crate::json::simd::escape;

#[derive(Debug, Default)]
pub(crate) struct Text {
    pub content: String,
    /// The first half of a pair, which the last string ended with.
    high: Option<u16>,

    has_lone_surrogate: bool,
}

impl Text {
    pub fn with_capacity(bytes: usize) -> Self {
        Self { content: String::with_capacity(bytes), ..Self::default() }
    }

    /// Any value but a string adds nothing.
    #[inline]
    pub fn push(&mut self, string: Part<'_>) {
        match string.as_str() {
            Some(text) => self.push_str(text),
            None if string.is_string() => self.push_json(string.json()),
            None => {}
        }
    }

    #[inline]
    pub fn push_str(&mut self, text: &str) {
        if !text.is_empty() {
            self.end_pair();
            self.content.push_str(text);
        }
    }

    /// `json` is a well-formed JSON string.
    #[inline]
    pub fn push_json(&mut self, json: &str) {
        let mut rest = &json[1..json.len() - 1];
        while let Some(at) = rest.bytes().position(|byte| byte == b'\\') {
            self.push_str(&rest[..at]);
            if let Some((character, length)) = escape(rest.as_bytes(), at) {
                self.end_pair();
                self.content.push(character);
                rest = &rest[at + length..];
            } else {
                self.push_half(u16::from_str_radix(&rest[at + 2..at + 6], 16).unwrap_or(0xdc00));
                rest = &rest[at + 6..];
            }
        }
        self.push_str(rest);
    }

    /// Adds a surrogate whose other half is not in the same string.
    #[cold]
    fn push_half(&mut self, unit: u16) {
        if unit < 0xdc00 {
            self.end_pair();
            self.high = Some(unit);
        } else if let Some(high) = self.high.take() {
            self.content.extend(char::decode_utf16([high, unit]).flatten());
        } else {
            self.replace_surrogate();
        }
    }

    #[inline]
    fn end_pair(&mut self) {
        if self.high.is_some() {
            self.high = None;
            self.replace_surrogate();
        }
    }

    #[cold]
    fn replace_surrogate(&mut self) {
        self.has_lone_surrogate = true;
        self.content.push(char::REPLACEMENT_CHARACTER);
    }

    /// Whether half a pair stands alone, if nothing more comes.
    pub fn is_ill_formed(&self) -> bool {
        self.has_lone_surrogate || self.high.is_some()
    }

    pub fn finish(mut self) -> String {
        self.end_pair();
        self.content
    }
}

/// The assistant's answer. Two texts that came apart are kept apart by a blank line.
#[derive(Debug, Default)]
pub(crate) struct Paragraphs {
    text: Text,
    /// The next text starts a paragraph.
    has_ended: bool,
    /// The text that has been taken ends in something other than space.
    ends_in_word: bool,
}

impl Paragraphs {
    /// Notes that a call or the end of a message comes before any more text.
    #[inline]
    pub fn end_paragraph(&mut self) {
        self.has_ended = true;
    }

    #[inline]
    pub fn push(&mut self, string: Part<'_>) {
        if string.is_string() {
            self.add(|text| text.push(string));
        }
    }

    /// `json` is a well-formed JSON string.
    #[inline]
    pub fn push_json(&mut self, json: &str) {
        self.add(|text| text.push_json(json));
    }

    #[inline]
    fn add(&mut self, push: impl FnOnce(&mut Text)) {
        let start = self.text.content.len();
        push(&mut self.text);
        if self.has_ended && self.text.content.len() > start {
            self.has_ended = false;
            let (before, after) = self.text.content.split_at(start);
            if self.ends_in_word(before) && !after.starts_with(char::is_whitespace) {
                self.text.content.insert_str(start, "\n\n");
            }
        }
    }

    #[inline]
    fn ends_in_word(&self, held: &str) -> bool {
        held.chars().next_back().map_or(self.ends_in_word, |last| !last.is_whitespace())
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.text.content.is_empty()
    }

    /// What has come since this was last called.
    #[inline]
    pub fn take(&mut self) -> String {
        self.ends_in_word = self.ends_in_word(&self.text.content);
        std::mem::take(&mut self.text.content)
    }

    pub fn finish(self) -> String {
        self.text.finish()
    }
}

/// What follows the thinking that a server has left at the start of `text`, if it has.
pub(crate) fn after_thinking(text: &str) -> Option<&str> {
    let tags =
        [("<think>", "</think>", "\n</think>"), ("<thinking>", "</thinking>", "\n</thinking>")];
    tags.into_iter().find_map(|(open, close, line)| match text.trim_start().strip_prefix(open) {
        Some(rest) => Some(rest.split_once(close).map_or("", |(_, after)| after)),
        // Some templates open it in the prompt.
        None => text.trim_end().ends_with(line).then_some(""),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pair_is_joined_and_half_of_one_is_replaced() {
        let mut text = Text::default();
        [r#""a\n\"\ud83c""#, r#""""#, r#""\udf0a\u00e9""#].iter().for_each(|it| text.push_json(it));
        assert_eq!((text.content.as_str(), text.is_ill_formed()), ("a\n\"🌊é", false));
        text.push_json(r#""\udf0a\ud83cb\ud83c""#);
        assert!(text.is_ill_formed());
        assert_eq!(text.finish(), "a\n\"🌊é\u{fffd}\u{fffd}b\u{fffd}");
    }
}
