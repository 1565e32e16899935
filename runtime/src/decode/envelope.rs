//! The JSON around calls, such as a response or an event, scanned once for where its values lie.
//!
//! Only its grammar is checked. Depth, repeated keys and lone surrogates inside a call's arguments
//! are for the decoder to refuse, so that they fail that call alone.
//!
//! Reading a value as what it is not gives nothing, and leaves a mismatch on the envelope, which its
//! reader must ask for at the end.

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::Range;

use crate::json::quote::{Escaped, Name};
use crate::json::simd::unlikely;
use crate::json::{Entry, JsonError, Tape};

#[derive(Debug)]
pub(crate) struct Envelope<'a> {
    tape: Tape<'a>,
    /// The first value that was read as something that it is not, and what is wrong with it.
    mismatch: Cell<Option<(usize, &'static str)>>,
}

/// A value in an [`Envelope`]. A member that is missing or `null` is absent, and has absent members.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Part<'e> {
    envelope: &'e Envelope<'e>,
    entry: &'e Entry,
}

impl<'a> Envelope<'a> {
    #[inline]
    pub fn scan(text: &'a str) -> Result<Self, JsonError> {
        let mut envelope = Self::new(text);
        envelope.scan_past("").map(|()| envelope)
    }

    /// One that is not yet scanned. Scanning it where it stays saves moving it.
    #[inline]
    pub fn new(text: &'a str) -> Self {
        Self { tape: Tape::new(text), mismatch: Cell::new(None) }
    }

    /// Scans a [`new`](Self::new) envelope. A child of the root may have the member `known`, which is the
    /// [`outer_json`](Part::outer_json) of an array. That is then skipped, and shows no items.
    #[inline]
    pub fn scan_past(&mut self, known: &str) -> Result<(), JsonError> {
        self.tape.scan_leniently(known)
    }

    /// Whether `text` is one JSON object.
    pub fn is_object(text: &str) -> bool {
        text.trim_start().starts_with('{') && Envelope::new(text).scan_past("").is_ok()
    }

    /// Whether exactly these bytes are one of its values.
    pub fn has_value_at(&self, span: Range<usize>) -> bool {
        let found = self.tape.entries().binary_search_by_key(&span.start, |it| it.start as usize);
        found.is_ok_and(|index| self.part(index).span() == span)
    }

    #[inline]
    pub fn root(&self) -> Part<'_> {
        Part { envelope: self, entry: self.tape.entry(0) }
    }

    fn part(&self, index: usize) -> Part<'_> {
        Part { envelope: self, entry: self.tape.entries().get(index).unwrap_or(&Entry::ABSENT) }
    }

    /// What was wrong with the first value that was read as what it is not.
    #[inline]
    pub fn mismatch(&self) -> Option<String> {
        self.mismatch.get().map(|(index, problem)| self.part(index).describe(problem))
    }
}

impl<'e> Part<'e> {
    #[inline]
    fn place(self) -> usize {
        self.envelope.tape.index_of(self.entry)
    }

    #[cold]
    fn describe(self, problem: &str) -> String {
        match self.entry.key_start {
            0 => format!("{} {problem}", Escaped(self.json(), 80)),
            _ => format!("{} {problem}", Name(&self.key())),
        }
    }

    /// The first byte, or 0 if there is no such value.
    #[inline]
    fn first(self) -> u8 {
        self.entry.first
    }

    #[cold]
    pub fn note_mismatch(self, problem: &'static str) {
        let mismatch = &self.envelope.mismatch;
        mismatch.set(mismatch.get().or(Some((self.place(), problem))));
    }

    #[inline]
    pub fn is_present(self) -> bool {
        !matches!(self.first(), 0 | b'n')
    }

    #[inline]
    pub fn present(self) -> Option<Self> {
        self.is_present().then_some(self)
    }

    /// Whether it is in the text at all, if only as `null`.
    pub fn is_written(self) -> bool {
        self.first() != 0
    }

    #[inline]
    pub fn is_string(self) -> bool {
        self.first() == b'"'
    }

    #[inline]
    pub fn is_object(self) -> bool {
        self.first() == b'{'
    }

    #[inline]
    pub fn is_array(self) -> bool {
        self.first() == b'['
    }

    #[inline]
    pub fn is_number(self) -> bool {
        matches!(self.first(), b'-' | b'0'..=b'9')
    }

    pub fn is_true(self) -> bool {
        self.first() == b't'
    }

    /// Whether it is absent, `""`, `[]` or `{}`.
    #[inline]
    pub fn is_empty(self) -> bool {
        match self.first() {
            0 | b'n' => true,
            b'"' => self.span().len() == 2,
            b'[' | b'{' => self.entry.next as usize == self.place() + 1,
            _ => false,
        }
    }

    #[inline]
    pub fn non_empty(self) -> Option<Self> {
        (!self.is_empty()).then_some(self)
    }

    /// The value as it was sent.
    #[inline]
    pub fn json(self) -> &'e str {
        &self.envelope.tape.text[self.span()]
    }

    #[inline]
    pub fn span(self) -> Range<usize> {
        self.entry.span()
    }

    /// Where it starts in its container, with its key if it has one.
    pub fn outer_start(self) -> usize {
        (self.entry.key_start as usize).checked_sub(1).unwrap_or(self.span().start)
    }

    /// The value as it was sent, with its key if it has one.
    pub fn outer_json(self) -> &'e str {
        &self.envelope.tape.text[self.outer_start()..self.span().end]
    }

    /// The content of a string. `None` for any other value, and for a lone surrogate.
    #[inline]
    pub fn as_str(self) -> Option<&'e str> {
        if self.is_string() { self.envelope.tape.string(self.entry) } else { None }
    }

    /// A word of the format, such as a type or a reason; empty if it is absent.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn word(self) -> &'e str {
        self.as_str().unwrap_or_else(|| {
            self.present().inspect(|it| it.note_mismatch("is not text"));
            ""
        })
    }

    /// An index, which some servers send as a string.
    #[inline]
    pub fn index(self) -> Option<u64> {
        match self.first() {
            digit @ b'0'..=b'9' if self.span().len() == 1 => Some((digit - b'0').into()),
            _ => self.any_index(),
        }
    }

    fn any_index(self) -> Option<u64> {
        let index = self.present()?.as_str().unwrap_or(self.json()).parse();
        index.inspect_err(|_| self.note_mismatch("is no index")).ok()
    }

    /// It is borrowed only where it is as it was written.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn key(self) -> Cow<'e, str> {
        let key = self.envelope.tape.key(self.entry);
        // An escape is longer than what it stands for.
        if key.len() == self.entry.key_len as usize { key.into() } else { key.to_owned().into() }
    }

    /// Whether some string value in it has a lone surrogate.
    #[inline]
    pub fn has_lone_surrogate(self) -> bool {
        self.envelope.tape.has_lone_surrogate(self.entry)
    }

    /// The member `key`. One that appears twice is a mismatch.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get(self, key: &str) -> Self {
        self.find(key).unwrap_or_else(|| self.get_slowly(key))
    }

    /// The member `key`, if it surely appears just once. Unlike [`get`](Self::get), it leaves no mismatch.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn sole(self, key: &str) -> Option<Self> {
        self.find(key).filter(|it| it.is_written())
    }

    /// The member `key`, unless this is no object, the key appears twice or any key has escapes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn find(self, key: &str) -> Option<Self> {
        let (tape, mut found) = (&self.envelope.tape, None);
        if !self.is_object() && self.is_present() || tape.has_escaped_keys() {
            return None;
        }
        for (_, entry) in tape.children(self.place(), self.entry.next) {
            if entry.key_len as usize == key.len() {
                unlikely();
                let start = entry.key_start as usize;
                if tape.text.as_bytes().get(start..start + key.len()) == Some(key.as_bytes())
                    && found.replace(entry).is_some()
                {
                    return None;
                }
            }
        }
        Some(Self { entry: found.unwrap_or(&Entry::ABSENT), ..self })
    }

    #[cold]
    #[inline(never)]
    fn get_slowly(self, key: &str) -> Self {
        let mut found = self.members().filter(|member| member.key() == key);
        let first = found.next().unwrap_or(Self { entry: &Entry::ABSENT, ..self });
        found.next().inspect(|again| again.note_mismatch("appears twice"));
        first
    }

    /// The member that has either key.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn either(self, key: &str, other: &str) -> Self {
        self.get(key).present().unwrap_or_else(|| self.get(other))
    }

    /// An object's members, those that are `null` included.
    #[inline]
    pub fn members(self) -> impl Iterator<Item = Self> + Clone {
        self.children(b'{', "is not an object")
    }

    #[inline]
    pub fn items(self) -> impl Iterator<Item = Self> + Clone {
        self.children(b'[', "is not an array")
    }

    /// Itself and the values in it, at any depth.
    #[inline]
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let inside = self.envelope.tape.entries().get(self.place()..self.entry.next as usize);
        inside.unwrap_or_default().iter().map(move |entry| Self { entry, ..self })
    }

    #[inline]
    fn children(self, bracket: u8, problem: &'static str) -> impl Iterator<Item = Self> + Clone {
        let end = if self.first() == bracket { self.entry.next } else { 0 };
        if end == 0 && self.is_present() {
            self.note_mismatch(problem);
        }
        self.envelope.tape.children(self.place(), end).map(move |(_, entry)| Self { entry, ..self })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde::de::IgnoredAny;

    use super::*;

    const TOKENS: &[&str] = &[
        "{", "}", "[", "]", ",", ":", "\"a\":", "\"", "\"b\"", "\\", "\\u00e9", "\\ud800", "é",
        " ", "\n", "0", "12", "-", ".5", "e1", "true", "false", "null", "nul", "\0", "{}", "[1]",
    ];

    proptest! {
        #![proptest_config(ProptestConfig { cases: 20_000, ..ProptestConfig::default() })]

        #[test]
        fn the_grammar_is_serde_jsons(tokens in prop::collection::vec(prop::sample::select(TOKENS), 0..7)) {
            for text in [tokens.concat(), format!("[{{\"k\":{}}},2]", tokens.concat()), format!("{{{}:1,\"room for a whole block\":2}}", tokens.concat())] {
                let expected = serde_json::from_str::<IgnoredAny>(&text).is_ok();
                prop_assert_eq!(Envelope::scan(&text).is_ok(), expected, "{}", text);
            }
        }
    }

    #[test]
    fn nothing_of_the_last_envelope_shows() {
        drop(Envelope::scan(r#"{"a":"\n","b":"\ud800","c":[1,2,3]}"#));
        let envelope = Envelope::scan(r#"{"a":"x","b":"\t"}"#).unwrap();
        let texts = ["a", "b", "c"].map(|key| envelope.root().get(key).as_str());
        assert_eq!(texts, [Some("x"), Some("\t"), None]);
        assert!(!envelope.has_value_at(28..29));
    }

    #[test]
    fn only_get_minds_a_repeated_key() {
        let envelope = Envelope::scan(r#"{"a":1,"b":2,"a":3}"#).unwrap();
        let found = ["a", "b", "c"].map(|key| envelope.root().sole(key).map(Part::json));
        assert_eq!((found, envelope.mismatch()), ([None, Some("2"), None], None));
        assert!(envelope.root().get("a").json() == "1" && envelope.mismatch().is_some());
    }

    #[test]
    fn too_many_values_are_refused() {
        let error = Envelope::scan(&"[".repeat(5_000_000)).unwrap_err();
        assert_eq!(error, JsonError::Limit(crate::json::Limit::Values));
    }
}
