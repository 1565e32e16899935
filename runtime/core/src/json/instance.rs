//! A value or a key on a tape, as the checker reads it.

use std::collections::HashMap;

use super::pointer::{push_key, push_position};
use super::tape::{Entry, Tape};
use super::{Kinds, Numeral};

impl Tape<'_> {
    /// The value that was scanned.
    pub fn root(&self) -> Instance<'_> {
        Instance { tape: self, index: 0 }
    }

    /// The value or key that starts at byte `offset`, if it was scanned.
    pub fn find(&self, offset: usize) -> Option<Instance<'_>> {
        let entry = self.entries().partition_point(|entry| (entry.start as usize) < offset);
        let is_key = self.entries().get(entry)?.key_start as usize == offset + 1;
        let found = Instance { tape: self, index: 2 * entry as u32 - u32::from(is_key) };
        (found.offset() == offset).then_some(found)
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Instance<'t> {
    pub tape: &'t Tape<'t>,
    /// Grows in text order: twice the index of a value's entry, and one less for its key.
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
    #[inline]
    fn entry(self) -> &'t Entry {
        self.tape.entry((self.index as usize).div_ceil(2))
    }

    #[inline]
    fn is_key(self) -> bool {
        self.index % 2 == 1
    }

    #[inline]
    fn first(self) -> u8 {
        if self.is_key() { b'"' } else { self.entry().first }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn view(self) -> View<'t> {
        match self.first() {
            b'"' => View::String(self.text()),
            b'{' => View::Object,
            b'[' => View::Array,
            b'n' => View::Null,
            first @ (b't' | b'f') => View::Bool(first == b't'),
            _ => View::Number(Numeral(self.text())),
        }
    }

    /// A string's content or another scalar's spelling. A container has none.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn text(self) -> &'t str {
        let entry = self.entry();
        match entry.first {
            _ if self.is_key() => self.tape.key(entry),
            b'"' => self.tape.string(entry).unwrap_or_default(),
            b'[' | b'{' => "",
            _ => &self.tape.text[entry.span()],
        }
    }

    /// Its type, where a number may be whole or not.
    #[inline]
    pub fn possible_kinds(self) -> Kinds {
        Kinds::starting_with(self.first())
    }

    #[inline]
    pub fn kind(self) -> Kinds {
        match self.possible_kinds() {
            Kinds::NUMBER if Numeral(self.text()).is_integer() => Kinds::INTEGER,
            Kinds::NUMBER => Kinds::FRACTION,
            kind => kind,
        }
    }

    #[inline]
    pub fn is_null(self) -> bool {
        self.first() == b'n'
    }

    #[inline]
    pub fn is_array(self) -> bool {
        self.first() == b'['
    }

    #[inline]
    pub fn is_object(self) -> bool {
        self.first() == b'{'
    }

    #[inline]
    pub fn is_container(self) -> bool {
        matches!(self.first(), b'[' | b'{')
    }

    /// Where it starts in the text.
    #[inline]
    pub fn offset(self) -> usize {
        (if self.is_key() { self.entry().key_start - 1 } else { self.entry().start }) as usize
    }

    /// Where the value ends in the text.
    #[inline]
    pub fn end_offset(self) -> usize {
        self.entry().end as usize
    }

    /// How many items or members a container has, or how many bytes a scalar has.
    #[expect(clippy::len_without_is_empty, reason = "it is a count only for a container")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn len(self) -> usize {
        match self.entry() {
            entry if self.is_key() => self.tape.key(entry).len(),
            entry if entry.len > 0 || self.is_container() => entry.len as usize,
            entry => entry.span().len() - 2 * usize::from(entry.first == b'"'),
        }
    }

    /// An index past those of this value and all in it, and not past that of what follows.
    pub fn end(self) -> u32 {
        if self.is_container() { 2 * self.entry().next - 1 } else { self.index + 1 }
    }

    /// How many values it holds at any depth, itself included.
    pub fn size(self) -> usize {
        (self.end() - self.index).div_ceil(2) as usize
    }

    #[inline]
    fn children(self, bracket: u8) -> impl Iterator<Item = Self> + Clone {
        let end = if self.first() == bracket { self.entry().next } else { 0 };
        self.tape
            .children(self.index as usize / 2, end)
            .map(move |(entry, _)| Self { index: 2 * entry as u32, ..self })
    }

    /// An array's items. Any other value has none.
    #[inline]
    pub fn items(self) -> impl Iterator<Item = Self> + Clone {
        self.children(b'[')
    }

    /// An object's keys and values. Any other value has none.
    #[inline]
    pub fn members(self) -> impl Iterator<Item = (Self, Self)> + Clone {
        self.children(b'{').map(|value| (Self { index: value.index - 1, ..value }, value))
    }

    pub fn get(self, name: &str) -> Option<Self> {
        let may_be =
            |entry: &Entry| entry.key_len as usize == name.len() || self.tape.has_escaped_keys();
        self.children(b'{').find(|it| may_be(it.entry()) && self.tape.key(it.entry()) == name)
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
        let (target, mut outer) = ((self.index as usize).div_ceil(2), 0);
        while outer < target {
            let mut children = self.tape.children(outer, self.tape.entry(outer).next).enumerate();
            let found = children.find(|(_, (_, child))| target < child.next as usize);
            let Some((position, (index, child))) = found else { return };
            match child.key_start {
                0 => push_position(pointer, position),
                _ => push_key(pointer, self.tape.key(child)),
            }
            outer = index;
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
