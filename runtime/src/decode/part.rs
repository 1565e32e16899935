//! A value in an [`Envelope`]. A member that is missing or `null` is absent, and has absent members.
//!
//! Reading a value as what it is not gives nothing, and leaves a misfit on the envelope, which its
//! reader must ask for at the end.

use std::borrow::Cow;
use std::ops::Range;

use super::envelope::{Entry, Envelope, ILL_FORMED};
use crate::json::quote::{Escaped, Name};
use crate::json::simd::unlikely;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Part<'e> {
    envelope: &'e Envelope<'e>,
    entry: &'e Entry,
}

impl Envelope<'_> {
    #[inline]
    pub fn root(&self) -> Part<'_> {
        self.part(1)
    }

    #[inline]
    fn part(&self, index: usize) -> Part<'_> {
        Part { envelope: self, entry: &self.entries[index] }
    }

    /// What was wrong with the first value that was read as what it is not.
    #[inline]
    pub fn misfit(&self) -> Option<String> {
        self.misfit.get().map(|(index, problem)| self.part(index as usize).describe(problem))
    }
}

impl<'e> Part<'e> {
    /// The place of its entry in the envelope.
    #[inline]
    fn place(self) -> usize {
        let offset = std::ptr::from_ref(self.entry).addr() - self.envelope.entries.as_ptr().addr();
        offset / size_of::<Entry>()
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
    pub fn note_misfit(self, problem: &'static str) {
        let misfit = &self.envelope.misfit;
        misfit.set(misfit.get().or(Some((self.place() as u32, problem))));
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
        &self.envelope.text[self.span()]
    }

    #[inline]
    pub fn span(self) -> Range<usize> {
        self.entry.span()
    }

    /// Where it starts in its container, with its key if it has one.
    pub fn outer_start(self) -> usize {
        (self.entry.key_start as usize).checked_sub(1).unwrap_or(self.span().start)
    }

    /// The content of a string. `None` for any other value, and for a lone surrogate.
    #[inline]
    pub fn as_str(self) -> Option<&'e str> {
        let &Entry { start, end, content_start, content_end, .. } = self.entry;
        match content_end {
            _ if !self.is_string() => None,
            0 => Some(&self.envelope.text[start as usize + 1..end as usize - 1]),
            ILL_FORMED => None,
            _ => Some(&self.envelope.unescaped[content_start as usize..content_end as usize]),
        }
    }

    /// A word of the format, such as a type or a reason; empty if it is absent.
    #[inline]
    pub fn word(self) -> &'e str {
        self.as_str().unwrap_or_else(|| {
            self.present().inspect(|it| it.note_misfit("is not text"));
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
        index.inspect_err(|_| self.note_misfit("is no index")).ok()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn key(self) -> Cow<'e, str> {
        let &Entry { key_start, key_len, .. } = self.entry;
        let (text, start) = (self.envelope.text, key_start as usize);
        let written = &text[start..start + key_len as usize];
        if self.envelope.has_escaped_keys {
            Self::unescape_key(&text[start - 1..=start + written.len()])
        } else {
            written.into()
        }
    }

    #[cold]
    fn unescape_key(quoted: &str) -> Cow<'_, str> {
        let written = &quoted[1..quoted.len() - 1];
        if written.contains('\\') {
            serde_json::from_str(quoted).map_or(written.into(), Cow::Owned)
        } else {
            written.into()
        }
    }

    /// Whether some string value in it has a lone surrogate.
    #[inline]
    pub fn has_lone_surrogate(self) -> bool {
        let inside = || &self.envelope.entries[self.place()..self.entry.next as usize];
        self.envelope.has_lone_surrogates && inside().iter().any(|it| it.content_end == ILL_FORMED)
    }

    /// The member `key`. One that appears twice is a misfit.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get(self, key: &str) -> Self {
        let Envelope { text, entries, has_escaped_keys, .. } = self.envelope;
        if !self.is_object() || *has_escaped_keys {
            return self.get_slowly(key);
        }
        let (mut place, mut found) = (self.place() + 1, None);
        let entries = &entries[..self.entry.next as usize];
        while let Some(entry) = entries.get(place) {
            if entry.key_len as usize == key.len() {
                unlikely();
                let start = entry.key_start as usize;
                if text.as_bytes().get(start..start + key.len()) == Some(key.as_bytes())
                    && found.replace(entry).is_some()
                {
                    return self.get_slowly(key);
                }
            }
            place = entry.next as usize;
        }
        found.map_or_else(|| self.envelope.part(0), |entry| Self { entry, ..self })
    }

    #[inline(never)]
    fn get_slowly(self, key: &str) -> Self {
        let mut found = self.members().filter(|member| member.key() == key);
        let first = found.next().unwrap_or(self.envelope.part(0));
        found.next().inspect(|again| again.note_misfit("appears twice"));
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

    #[inline]
    fn children(self, bracket: u8, problem: &'static str) -> impl Iterator<Item = Self> + Clone {
        let end = if self.first() == bracket { self.entry.next } else { 0 };
        if end == 0 && self.is_present() {
            self.note_misfit(problem);
        }
        let (entries, mut place) = (&self.envelope.entries[..end as usize], self.place() + 1);
        std::iter::from_fn(move || {
            let entry = entries.get(place)?;
            place = entry.next as usize;
            Some(Self { entry, ..self })
        })
    }
}
