//! Keeps the typed view of a call up to date. Generated code names, for each member, how it is
//! filled: `List<Object>` is a list of structs that each fill in member by member.
//!
//! A change that does not fit the view, as one that waits for a repair may not, is left out.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::marker::PhantomData;

use super::{Decode, DecodeVia, Reader};
use crate::check::Options;
use crate::json::cursor::{Cursor, Event, Level};
use crate::json::{Limits, unescape_with};
use crate::live::{Watcher, append};
use crate::schema::Steps;

/// A map's entry is looked up for every fragment, so one with a longer key is left out.
const MAX_KEY: usize = 1024;

/// A generated `Partial` enum.
pub trait View {
    fn update(&mut self, change: &mut Change<'_>);
}

impl View for Infallible {
    fn update(&mut self, _: &mut Change<'_>) {}
}

/// The generated copy of a struct, in which every member is optional.
pub trait PartialType: Default {
    fn update(&mut self, key: &str, change: &mut Change<'_>);
}

/// A view, and what is left of the call's limits for it.
#[derive(Debug)]
pub(crate) struct Viewer<V> {
    pub view: Option<V>,
    remaining: Remaining,
    /// A member's `null` may mean that it is absent, so it is not shown.
    hides_nulls: bool,
}

#[derive(Debug)]
struct Remaining {
    heap: usize,
    steps: Steps,
}

impl<V> Viewer<V> {
    pub fn new(view: Option<V>, options: &Options) -> Self {
        let remaining = Remaining { heap: options.limits.heap, steps: Steps::new() };
        Self { view, remaining, hides_nulls: options.drops_valid_nulls() }
    }
}

impl<V: View> Watcher for Viewer<V> {
    #[inline]
    fn see(&mut self, text: &str, cursor: &Cursor, event: Event) {
        if let Some(view) = &mut self.view {
            let (path, remaining) = (cursor.path(), &mut self.remaining);
            let mut change = Change { text, cursor, event, path, remaining };
            let is_member = || path.last().is_some_and(|level| level.is_object);
            if !(self.hides_nulls && is_member() && change.ended() == Some("null")) {
                view.update(&mut change);
            }
        }
    }
}

/// One event, on its way down to the value that it concerns.
pub struct Change<'a> {
    text: &'a str,
    cursor: &'a Cursor,
    event: Event,
    /// The steps that are left.
    path: &'a [Level],
    remaining: &'a mut Remaining,
}

impl<'a> Change<'a> {
    /// Applies the change to a member, or to the arguments as a whole.
    #[inline]
    pub fn member<F: Fill<T>, T>(&mut self, slot: &mut Option<T>) {
        match slot {
            Some(value) => F::update(value, self),
            None => *slot = self.start::<F, T>(0),
        }
    }

    /// Applies the change to the entry `key` of a map.
    pub fn entry<F: Fill<T>, T>(&mut self, map: &mut BTreeMap<String, T>, key: &str) {
        if key.len() > MAX_KEY {
            return;
        }
        if let Some(value) = map.get_mut(key) {
            F::update(value, self);
        } else if let Some(value) = self.start::<F, T>(size_of::<(String, T)>()) {
            map.insert(key.to_owned(), value);
        }
    }

    /// Applies the change to the arguments as a whole, where they are a struct.
    #[inline]
    pub fn root(&mut self, partial: &mut impl PartialType) {
        Object::update(partial, self);
    }

    /// The value that the change starts right here, if there is room for its `size` on the heap.
    #[inline]
    fn start<F: Fill<T>, T>(&mut self, size: usize) -> Option<T> {
        let value = if self.path.is_empty() { F::start(self)? } else { return None };
        self.remaining.heap = self.remaining.heap.checked_sub(size)?;
        Some(value)
    }

    /// Takes the next step, if it is into an object or an array as `is_object` says.
    #[inline]
    fn descend(&mut self, is_object: bool) -> Option<&'a Level> {
        self.path.split_off_first().filter(|level| level.is_object == is_object)
    }

    /// The text of the value that has ended.
    #[inline]
    fn ended(&self) -> Option<&'a str> {
        (self.event == Event::End).then(|| &self.text[self.cursor.start..self.cursor.at])
    }
}

/// A way to fill a `T`.
pub trait Fill<T> {
    /// The value as it first appears, if `change` is what makes it appear.
    fn start(change: &mut Change<'_>) -> Option<T>;

    /// A value that appears whole never changes.
    fn update(_: &mut T, _: &mut Change<'_>) {}
}

/// Appears once it has ended, through the type's own decoder.
pub struct Whole;
/// The same for a user's own type, through the wrapper `C`.
pub struct Via<C>(PhantomData<C>);
/// A string that grows.
pub struct Text;
pub struct Object;
pub struct List<F>(PhantomData<F>);
pub struct Map<F>(PhantomData<F>);
pub struct Nullable<F>(PhantomData<F>);
pub struct Boxed<F>(PhantomData<F>);

impl<T: Decode> Fill<T> for Whole {
    fn start(change: &mut Change<'_>) -> Option<T> {
        let limits = Limits { heap: change.remaining.heap, ..Limits::NONE };
        let mut reader = Reader::new(change.ended()?, limits);
        std::mem::swap(&mut reader.steps, &mut change.remaining.steps);
        let value = T::decode(&mut reader).ok().filter(|_| reader.is_finished());
        std::mem::swap(&mut reader.steps, &mut change.remaining.steps);
        change.remaining.heap = limits.heap.saturating_sub(reader.heap);
        value
    }
}

impl<C: DecodeVia> Fill<C::Output> for Via<C> {
    fn start(change: &mut Change<'_>) -> Option<C::Output> {
        <Whole as Fill<C>>::start(change).map(C::into_output)
    }
}

impl Fill<String> for Text {
    #[inline]
    fn start(change: &mut Change<'_>) -> Option<String> {
        (change.event == Event::Begin(b'"')).then(String::new)
    }

    #[inline]
    fn update(value: &mut String, change: &mut Change<'_>) {
        let Event::Text { is_plain } = change.event else { return };
        let raw = &change.text[change.cursor.piece..change.cursor.at];
        if is_plain { append(value, raw) } else { unescape_with(raw, |piece| append(value, piece)) }
    }
}

impl<T: PartialType> Fill<T> for Object {
    fn start(change: &mut Change<'_>) -> Option<T> {
        (change.event == Event::Begin(b'{')).then(T::default)
    }

    #[inline]
    fn update(partial: &mut T, change: &mut Change<'_>) {
        if let Some(level) = change.descend(true) {
            partial.update(level.key(change.text), change);
        }
    }
}

impl<T, F: Fill<T>> Fill<Vec<T>> for List<F> {
    fn start(change: &mut Change<'_>) -> Option<Vec<T>> {
        (change.event == Event::Begin(b'[')).then(Vec::new)
    }

    #[inline]
    fn update(items: &mut Vec<T>, change: &mut Change<'_>) {
        let Some(level) = change.descend(false) else { return };
        // After an item that was left out no other appears, so positions are always right.
        if level.count == items.len() + 1 {
            items.extend(change.start::<F, T>(size_of::<T>()));
        } else if let Some(item) = items.get_mut(level.count.wrapping_sub(1)) {
            F::update(item, change);
        }
    }
}

impl<T, F: Fill<T>> Fill<BTreeMap<String, T>> for Map<F> {
    fn start(change: &mut Change<'_>) -> Option<BTreeMap<String, T>> {
        (change.event == Event::Begin(b'{')).then(BTreeMap::new)
    }

    fn update(map: &mut BTreeMap<String, T>, change: &mut Change<'_>) {
        if let Some(level) = change.descend(true) {
            change.entry::<F, T>(map, level.key(change.text));
        }
    }
}

impl<T, F: Fill<T>> Fill<Option<T>> for Nullable<F> {
    fn start(change: &mut Change<'_>) -> Option<Option<T>> {
        if change.ended() == Some("null") { Some(None) } else { F::start(change).map(Some) }
    }

    fn update(value: &mut Option<T>, change: &mut Change<'_>) {
        if let Some(value) = value {
            F::update(value, change);
        }
    }
}

impl<T, F: Fill<T>> Fill<Box<T>> for Boxed<F> {
    fn start(change: &mut Change<'_>) -> Option<Box<T>> {
        change.start::<F, T>(size_of::<T>()).map(Box::new)
    }

    fn update(value: &mut Box<T>, change: &mut Change<'_>) {
        F::update(value, change);
    }
}
