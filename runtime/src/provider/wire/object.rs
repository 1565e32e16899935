//! A JSON object that grows as events arrive. Strings are joined while still escaped, so a
//! fragment may end between the halves of a surrogate pair.

use std::borrow::Cow;
use std::ops::Range;

use crate::decode::Part;
use crate::json::write::{Object, push_escaped, push_quoted};

/// Far more than any provider sends, and few enough to search one by one.
const MAX_MEMBERS: usize = 256;

/// Room for a whole object of the usual size.
const FIRST_BYTES: usize = 768;

/// Room for a member to grow, which it would otherwise do through every small size.
const REVISED_BYTES: usize = 128;

/// The members' values are JSON text, and their keys are escaped.
#[derive(Debug, Default)]
pub(crate) struct ObjectBuilder {
    /// The object without its closing brace. Most members never change, or do so only while they
    /// are the last, and so need no allocation of their own.
    text: String,
    members: Vec<Member>,
}

#[derive(Debug)]
struct Member {
    tag: u32,
    /// Where its key and its value are in `text`.
    key: Range<usize>,
    value: Range<usize>,
    /// What stands in place of that value.
    revised: Option<String>,
}

/// What becomes of the member at a place when another value comes for it.
type Change = fn(&mut ObjectBuilder, usize, &str);

impl ObjectBuilder {
    /// The members of `object`, other than `except`.
    pub fn of(object: Part<'_>, except: &[&str]) -> Self {
        let mut builder = Self::default();
        builder.update(object, except);
        builder
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn find(&self, key: &str) -> Option<usize> {
        let (tag, text) = (tag(key), self.text.as_bytes());
        self.members.iter().position(|it| it.tag == tag && text[it.key.clone()] == *key.as_bytes())
    }

    #[inline]
    fn value(&self, place: usize) -> &str {
        let Member { value, revised, .. } = &self.members[place];
        revised.as_deref().unwrap_or_else(|| &self.text[value.clone()])
    }

    /// Keeps the first `kept` bytes of a member's value, and appends `rest`.
    #[inline]
    fn revise(&mut self, place: usize, kept: usize, rest: &[&str]) {
        let Member { value, revised, .. } = &mut self.members[place];
        let is_last = revised.is_none() && value.end == self.text.len();
        let (text, start) = if is_last {
            (&mut self.text, value.start)
        } else {
            let copy =
                || String::with_capacity(kept + REVISED_BYTES) + &self.text[value.start..][..kept];
            (revised.get_or_insert_with(copy), 0)
        };
        text.truncate(start + kept);
        rest.iter().for_each(|piece| text.push_str(piece));
        if is_last {
            value.end = self.text.len();
        }
    }

    /// Adds a member that it lacks. `write` appends its value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add(&mut self, key: &str, write: impl FnOnce(&mut String)) {
        if self.members.capacity() == 0 {
            (self.text, self.members) = (String::with_capacity(FIRST_BYTES), Vec::with_capacity(8));
        }
        self.text.push_str(if self.text.is_empty() { "{\"" } else { ",\"" });
        let span = self.text.len()..self.text.len() + key.len();
        self.text.push_str(key);
        self.text.push_str("\":");
        write(&mut self.text);
        self.members.push(Member {
            value: span.end + 2..self.text.len(),
            tag: tag(key),
            key: span,
            revised: None,
        });
    }

    /// A member that is neither `null` nor empty.
    pub fn get(&self, key: &str) -> Option<&str> {
        Some(self.value(self.find(key)?)).filter(|json| !is_void(json))
    }

    /// Whether it and `other` do not give the member `key` two different values.
    #[inline]
    pub fn agrees(&self, other: Part<'_>, key: &str) -> bool {
        self.get(key).zip(other.get(key).non_empty()).is_none_or(|(old, new)| old == new.json())
    }

    pub fn take(&mut self, key: &str) -> Option<String> {
        let place = self.find(key)?;
        let json = Some(self.value(place)).filter(|json| !is_void(json)).map(String::from);
        let Member { key, value, .. } = self.members.remove(place);
        // The brace or comma before it stays for the next member, if there is one.
        let cut = if value.end == self.text.len() {
            key.start - 2..value.end
        } else {
            key.start - 1..value.end + 1
        };
        self.text.drain(cut.clone());
        for span in self.members[place..].iter_mut().flat_map(|it| [&mut it.key, &mut it.value]) {
            *span = span.start - cut.len()..span.end - cut.len();
        }
        json
    }

    /// Replaces a member, but never with `null` or with something empty.
    #[inline]
    pub fn set(&mut self, key: &str, json: impl AsRef<str>) {
        self.merge(key, json.as_ref(), Self::replace);
    }

    fn replace(&mut self, place: usize, json: &str) {
        let old = self.value(place);
        if old != json && (old == "null" || !is_void(json)) {
            self.revise(place, 0, &[json]);
        }
    }

    /// As [`set`](Self::set), for the value that `write` appends to the text that it is given.
    #[inline]
    pub fn set_with(&mut self, key: &str, write: impl FnOnce(String) -> String) {
        match self.find(key) {
            Some(place) => self.replace(place, &write(String::new())),
            None => self.add(key, |out| *out = write(std::mem::take(out))),
        }
    }

    /// As [`set`](Self::set), for the string that holds `text`.
    pub fn set_text(&mut self, key: &str, text: &str) {
        self.set_with(key, |mut json| {
            push_quoted(&mut json, text);
            json
        });
    }

    /// Joins a string to a string, or an array to an array. Any other value is set.
    #[inline]
    pub fn append(&mut self, key: &str, json: &str) {
        self.merge(key, json, Self::join);
    }

    fn join(&mut self, place: usize, json: &str) {
        let old = self.value(place);
        if old.starts_with('"') && json.starts_with('"') {
            self.revise(place, old.len() - 1, &[&json[1..]]);
        } else if !(old.starts_with('[') && json.starts_with('[')) || is_void(old) {
            self.replace(place, json);
        } else if !is_void(json) {
            self.revise(place, old.len() - 1, &[",", &json[1..]]);
        }
    }

    /// Sets the members of `object`, other than `except`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn update(&mut self, object: Part<'_>, except: &[&str]) {
        self.each(object, except, Self::replace);
    }

    /// Sets those members of `object` that have no value yet, other than `except`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn set_missing(&mut self, object: Part<'_>, except: &[&str]) {
        self.each(object, except, |builder, place, json| {
            if is_void(builder.value(place)) {
                builder.replace(place, json);
            }
        });
    }

    /// Appends the members of `object`, other than `except`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn append_all(&mut self, object: Part<'_>, except: &[&str]) {
        self.each(object, except, Self::join);
    }

    /// It is inlined so that `except` is compared as constants.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn each(&mut self, object: Part<'_>, except: &[&str], change: Change) {
        for member in object.members() {
            if self.members.len() > MAX_MEMBERS {
                return object.note_mismatch("is past the limit of 256 members");
            }
            match member.key() {
                key if except.iter().any(|it| **it == *key) => {}
                Cow::Borrowed(key) => self.merge(key, member.json(), change),
                Cow::Owned(key) => self.merge(&escaped(&key), member.json(), change),
            }
        }
    }

    /// Adds a member, or else has `change` take its new value.
    fn merge(&mut self, key: &str, json: &str, change: Change) {
        match self.find(key) {
            Some(place) => change(self, place, json),
            None => self.add(key, |out| {
                // With the closing brace, which would otherwise move a large value again.
                out.reserve(json.len() + 1);
                out.push_str(json);
            }),
        }
    }

    /// As [`append`](Self::append), for a `member` of any name.
    pub fn append_member(&mut self, member: Part<'_>) {
        if self.members.len() > MAX_MEMBERS {
            return member.note_mismatch("is past the limit of 256 members");
        }
        self.append(&escaped(&member.key()), member.json());
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub fn end(self) -> String {
        if !self.is_empty() && self.members.iter().all(|member| member.revised.is_none()) {
            return self.text + "}";
        }
        self.end_after(String::new())
    }

    /// Appends the object to `out`.
    #[inline]
    pub fn end_after(&self, out: String) -> String {
        self.open_after(out).end()
    }

    /// Appends the object to `out`, where it can be given members that it surely lacks.
    pub fn open_after(&self, mut out: String) -> Object {
        let revised = self.members.iter().filter_map(|it| Some((&it.value, it.revised.as_ref()?)));
        out.reserve(
            self.text.len() + revised.clone().map(|(_, json)| json.len()).sum::<usize>() + 2,
        );
        out.push('{');
        let mut at = usize::from(!self.is_empty());
        for (old, json) in revised {
            out.push_str(&self.text[at..old.start]);
            out.push_str(json);
            at = old.end;
        }
        Object::unclosed(out + &self.text[at..])
    }
}

/// A hash that tells nearly all keys apart, so that few are compared.
#[inline]
fn tag(key: &str) -> u32 {
    (key.len() as u32) << 8 | u32::from(key.bytes().next().unwrap_or(0))
}

fn escaped(key: &str) -> String {
    let mut escaped = String::new();
    push_escaped(&mut escaped, key);
    escaped
}

fn is_void(json: &str) -> bool {
    let is_closed_at_once = || json[1..].trim_ascii_start().len() == 1;
    matches!(json, "null" | "\"\"") || json.starts_with(['[', '{']) && is_closed_at_once()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_member_can_grow_and_be_taken() {
        for (taken, rest) in [
            ("a", r#"{"b":[1,2],"c":"yz","a":0}"#),
            ("b", r#"{"a":"wx","c":"yz","b":0}"#),
            ("c", r#"{"a":"wx","b":[1,2],"c":0}"#),
        ] {
            let mut object = ObjectBuilder::default();
            let pieces = [
                ("a", "\"w\""),
                ("b", "[1]"),
                ("c", "\"y\""),
                ("c", "\"z\""),
                ("a", "\"x\""),
                ("b", "[2]"),
            ];
            pieces.into_iter().for_each(|(key, json)| object.append(key, json));
            let value = object.get(taken).map(String::from);
            assert_eq!(object.take(taken), value);
            object.set(taken, "0");
            assert_eq!(object.end_after(String::new()), rest);
            ["a", "b", "c"].into_iter().for_each(|key| _ = object.take(key));
            assert_eq!(object.end(), "{}");
        }
    }
}
