//! A JSON object that grows as events arrive. Strings are joined while still escaped, so a
//! fragment may end between the halves of a surrogate pair.

use std::borrow::Cow;
use std::ops::Range;

use crate::decode::Part;
use crate::json::write::{push_escaped, push_quoted, quote};

/// Far more than any provider sends, and few enough to search one by one.
const MAX_MEMBERS: usize = 256;

/// Room for a whole object of the usual size.
const FIRST_BYTES: usize = 512;

/// The members' values are JSON text, and their keys are escaped.
#[derive(Debug, Default)]
pub(crate) struct ObjectBuilder {
    /// Each member as it first came, in an object that lacks only its closing brace. Most members
    /// never change, and so need no allocation of their own.
    first: String,
    members: Vec<Member>,
    /// A member has been changed or taken.
    is_revised: bool,
}

#[derive(Debug)]
struct Member {
    /// Where its key and its first value are in `first`.
    key: Range<usize>,
    value: Range<usize>,
    revised: Option<String>,
}

impl ObjectBuilder {
    /// The members of `object`, other than `except`.
    pub fn of(object: Part<'_>, except: &[&str]) -> Self {
        let mut builder = Self::default();
        builder.update(object, except);
        builder
    }

    #[inline]
    fn find(&self, key: &str) -> Option<usize> {
        let has_key = |member: &Member| {
            member.key.len() == key.len()
                && self.first.as_bytes()[member.key.clone()] == *key.as_bytes()
        };
        self.members.iter().position(has_key)
    }

    #[inline]
    fn value(&self, place: usize) -> &str {
        let Member { value, revised, .. } = &self.members[place];
        revised.as_deref().unwrap_or_else(|| &self.first[value.clone()])
    }

    #[inline]
    fn revise(&mut self, place: usize) -> &mut String {
        self.is_revised = true;
        let Member { value, revised, .. } = &mut self.members[place];
        revised.get_or_insert_with(|| self.first[value.clone()].into())
    }

    /// Adds a member that it lacks, whose value takes about `bytes`.
    #[inline]
    fn add(&mut self, key: &str, bytes: usize, write: impl FnOnce(&mut String)) {
        let is_first = self.first.is_empty();
        if is_first {
            self.first = String::with_capacity(key.len() + bytes + FIRST_BYTES);
            self.members = Vec::with_capacity(8);
        }
        self.first.reserve(key.len() + bytes + 8);
        self.first.push_str(if is_first { "{\"" } else { ",\"" });
        let span = self.first.len()..self.first.len() + key.len();
        self.first.push_str(key);
        self.first.push_str("\":");
        write(&mut self.first);
        self.members.push(Member {
            value: span.end + 2..self.first.len(),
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
        let json = std::mem::take(self.revise(place));
        self.members.remove(place);
        Some(json).filter(|json| !is_void(json))
    }

    /// Replaces a member, but never with `null` or with something empty.
    pub fn set(&mut self, key: &str, json: impl AsRef<str> + Into<String>) {
        let new = json.as_ref();
        let Some(place) = self.find(key) else {
            return self.add(key, new.len(), |out| out.push_str(new));
        };
        let old = self.value(place);
        if old != new && (old == "null" || !is_void(new)) {
            (self.members[place].revised, self.is_revised) = (Some(json.into()), true);
        }
    }

    /// As [`set`](Self::set), for the string that holds `text`.
    pub fn set_text(&mut self, key: &str, text: &str) {
        match self.find(key) {
            Some(_) => self.set(key, quote(text)),
            None => self.add(key, text.len(), |out| push_quoted(out, text)),
        }
    }

    /// Joins a string to a string, or an array to an array. Any other value is set.
    pub fn append(&mut self, key: &str, json: &str) {
        match self.find(key).map(|place| (place, self.value(place))) {
            Some((place, old)) if old.starts_with('"') && json.starts_with('"') => {
                let text = self.revise(place);
                text.pop();
                text.push_str(&json[1..]);
            }
            Some((place, old))
                if old.starts_with('[') && json.starts_with('[') && !is_void(old) =>
            {
                if !is_void(json) {
                    let items = self.revise(place);
                    items.pop();
                    items.extend([",", &json[1..]]);
                }
            }
            _ => self.set(key, json),
        }
    }

    /// Sets the members of `object`, other than `except`.
    #[inline]
    pub fn update(&mut self, object: Part<'_>, except: &[&str]) {
        self.each(object, except, |builder, key, json| builder.set(key, json));
    }

    /// Sets those members of `object` that have no value yet, other than `except`.
    pub fn set_missing(&mut self, object: Part<'_>, except: &[&str]) {
        self.each(object, except, |builder, key, json| {
            if builder.get(key).is_none() {
                builder.set(key, json);
            }
        });
    }

    /// Appends the members of `object`, other than `except`.
    #[inline]
    pub fn append_all(&mut self, object: Part<'_>, except: &[&str]) {
        self.each(object, except, Self::append);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn each(&mut self, object: Part<'_>, except: &[&str], add: impl Fn(&mut Self, &str, &str)) {
        for member in object.members() {
            if self.members.len() > MAX_MEMBERS {
                return object.note_mismatch("is past the limit of 256 members");
            }
            match member.key() {
                key if except.contains(&&*key) => {}
                Cow::Borrowed(key) => add(self, key, member.json()),
                Cow::Owned(key) => add(self, &escaped(&key), member.json()),
            }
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
        if !self.is_revised && !self.is_empty() {
            return self.first + "}";
        }
        let members = self.members.iter().enumerate();
        let members = members.map(|(place, it)| (&self.first[it.key.clone()], self.value(place)));
        let size: usize = members.clone().map(|(key, json)| key.len() + json.len() + 4).sum();
        let mut out = String::with_capacity(size + 2);
        out.push('{');
        for (key, json) in members {
            out.extend([if out.len() > 1 { ",\"" } else { "\"" }, key, "\":", json]);
        }
        out + "}"
    }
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
