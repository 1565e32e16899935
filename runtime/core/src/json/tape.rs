//! A JSON value as a flat list of tokens in text order, which borrows the text.

use std::collections::HashMap;
use std::fmt::Write;
use std::ops::Range;

use super::{Kinds, MAX_DEPTH, Numeral};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tag {
    Null,
    False,
    True,
    Number,
    /// A string whose content is a range of the text.
    Plain,
    /// A string whose content is a range of [`Tape::unescaped`].
    Escaped,
    Array,
    Object,
}

/// A value or a key. A container is followed by its content, and a key by its value.
#[derive(Debug, Clone, Copy)]
pub struct Token {
    pub tag: Tag,
    /// Where it starts in the text.
    pub offset: u32,
    /// A scalar's length in bytes, or a container's in items or members.
    pub len: u32,
    /// Where a scalar's content starts, or the index of the first token after a container.
    pub link: u32,
}

#[derive(Debug)]
pub struct Tape<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token>,
    pub unescaped: String,
    /// How many arrays and objects may be open at once.
    pub(crate) max_depth: usize,
}

impl<'a> Tape<'a> {
    pub fn new(text: &'a str) -> Self {
        Self::with_depth(text, MAX_DEPTH)
    }

    pub fn with_depth(text: &'a str, max_depth: usize) -> Self {
        Self { text, tokens: Vec::new(), unescaped: String::new(), max_depth }
    }

    /// The value that was scanned.
    pub fn root(&self) -> Instance<'_> {
        Instance { tape: self, index: 0 }
    }

    /// The value that starts at byte `offset`, if it was scanned.
    pub fn find(&self, offset: usize) -> Option<Instance<'_>> {
        let index = self.tokens.binary_search_by_key(&offset, |token| token.offset as usize);
        Some(Instance { tape: self, index: index.ok()? as u32 })
    }
}

/// A value or a key on a tape.
#[derive(Debug, Clone, Copy)]
pub struct Instance<'t> {
    pub(crate) tape: &'t Tape<'t>,
    pub index: u32,
}

#[derive(Debug, Clone, Copy)]
pub enum View<'t> {
    Null,
    Bool(bool),
    Number(Numeral<'t>),
    String(&'t str),
    Array,
    Object,
}

impl<'t> Instance<'t> {
    fn token(self) -> Token {
        self.tape.tokens[self.index as usize]
    }

    fn at(self, index: u32) -> Self {
        Self { tape: self.tape, index }
    }

    pub fn tag(self) -> Tag {
        self.token().tag
    }

    #[inline]
    pub fn view(self) -> View<'t> {
        match self.token().tag {
            Tag::Null => View::Null,
            Tag::False => View::Bool(false),
            Tag::True => View::Bool(true),
            Tag::Number => View::Number(Numeral(self.text())),
            Tag::Plain | Tag::Escaped => View::String(self.text()),
            Tag::Array => View::Array,
            Tag::Object => View::Object,
        }
    }

    /// A string's content or another scalar's spelling. A container has none.
    #[inline]
    pub fn text(self) -> &'t str {
        let (source, range) = self.content();
        &source[range]
    }

    /// [`Instance::text`], without looking for the boundaries of characters.
    #[inline]
    pub fn bytes(self) -> &'t [u8] {
        let (source, range) = self.content();
        &source.as_bytes()[range]
    }

    #[inline]
    fn content(self) -> (&'t str, Range<usize>) {
        let Token { tag, len, link, .. } = self.token();
        let range = link as usize..link as usize + len as usize;
        match tag {
            Tag::Array | Tag::Object => ("", 0..0),
            Tag::Escaped => (&self.tape.unescaped, range),
            _ => (self.tape.text, range),
        }
    }

    pub fn kind(self) -> Kinds {
        match self.token().tag {
            Tag::Null => Kinds::NULL,
            Tag::False | Tag::True => Kinds::BOOLEAN,
            Tag::Number if Numeral(self.text()).is_integer() => Kinds::INTEGER,
            Tag::Number => Kinds::FRACTION,
            Tag::Plain | Tag::Escaped => Kinds::STRING,
            Tag::Array => Kinds::ARRAY,
            Tag::Object => Kinds::OBJECT,
        }
    }

    pub fn is_null(self) -> bool {
        self.token().tag == Tag::Null
    }

    pub fn is_array(self) -> bool {
        self.token().tag == Tag::Array
    }

    pub fn is_object(self) -> bool {
        self.token().tag == Tag::Object
    }

    pub fn is_container(self) -> bool {
        matches!(self.token().tag, Tag::Array | Tag::Object)
    }

    pub fn offset(self) -> usize {
        self.token().offset as usize
    }

    /// How many items or members a container has, or how many bytes a scalar has.
    pub fn len(self) -> usize {
        self.token().len as usize
    }

    /// The index of the first token after this value.
    pub fn end(self) -> u32 {
        if self.is_container() { self.token().link } else { self.index + 1 }
    }

    /// An array's items. Any other value has none.
    pub fn items(self) -> impl Iterator<Item = Self> + Clone {
        let mut next = self.index + 1;
        (0..if self.is_array() { self.len() } else { 0 }).map(move |_| {
            let item = self.at(next);
            next = item.end();
            item
        })
    }

    /// An object's keys and values. Any other value has none.
    pub fn members(self) -> impl Iterator<Item = (Self, Self)> + Clone {
        let mut next = self.index + 1;
        (0..if self.is_object() { self.len() } else { 0 }).map(move |_| {
            let (key, value) = (self.at(next), self.at(next + 1));
            next = value.end();
            (key, value)
        })
    }

    pub fn get(self, name: &str) -> Option<Self> {
        let found = self
            .members()
            .find(|(key, _)| key.len() == name.len() && key.bytes() == name.as_bytes());
        found.map(|(_, value)| value)
    }

    pub fn has(self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// For looking up many keys in time that is linear in their number.
    pub fn index_members(self) -> MemberIndex<'t> {
        let is_wide = self.is_object() && self.len() > 16;
        let hashed = || self.members().map(|(key, value)| (key.text(), value)).collect();
        MemberIndex { object: self, hashed: is_wide.then(hashed) }
    }

    /// Appends the JSON pointer from the tape's root to this value, or to this key's value.
    pub fn write_pointer(self, pointer: &mut String) {
        let mut outer = self.tape.root();
        while outer.index < self.index {
            let holds = |inner: Self| self.index < inner.end();
            if let Some((key, value)) = outer.members().find(|(_, value)| holds(*value)) {
                push_key(pointer, key.text());
                outer = value;
            } else if let Some((position, item)) =
                outer.items().enumerate().find(|(_, item)| holds(*item))
            {
                push_position(pointer, position);
                outer = item;
            } else {
                return;
            }
        }
    }
}

/// An object's members by key.
pub struct MemberIndex<'t> {
    object: Instance<'t>,
    hashed: Option<HashMap<&'t str, Instance<'t>>>,
}

impl<'t> MemberIndex<'t> {
    pub fn get(&self, key: &str) -> Option<Instance<'t>> {
        self.hashed.as_ref().map_or_else(|| self.object.get(key), |all| all.get(key).copied())
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }
}

/// The keys or positions that a JSON pointer names, if it is one.
pub(crate) fn pointer_steps(pointer: &str) -> Option<Vec<String>> {
    let steps = pointer.strip_prefix('/')?.split('/');
    Some(steps.map(|step| step.replace("~1", "/").replace("~0", "~")).collect())
}

/// Extends a JSON pointer to a member.
pub fn push_key(pointer: &mut String, key: &str) {
    pointer.push('/');
    if !key.bytes().any(|byte| byte == b'~' || byte == b'/') {
        return pointer.push_str(key);
    }
    for character in key.chars() {
        match character {
            '~' => pointer.push_str("~0"),
            '/' => pointer.push_str("~1"),
            _ => pointer.push(character),
        }
    }
}

/// Extends a JSON pointer to an item.
pub(crate) fn push_position(pointer: &mut String, position: usize) {
    // Writing to a `String` cannot fail.
    let _ = write!(pointer, "/{position}");
}
