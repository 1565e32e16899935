//! One provider's stream, which becomes the response that would have come whole.
//! Later events add, and never erase.

use std::fmt::Debug;

use super::{Channel, ObjectBuilder, StreamState, WireResult};
use crate::decode::Part;

pub(crate) type Pushed<'e> = WireResult<Option<Repeat<'e>>>;

pub(crate) trait Stream: Debug + Send + Sync {
    fn push<'e>(&mut self, event: Part<'e>, state: &mut StreamState) -> Pushed<'e>;

    /// The object that a [`Target::Text`] names.
    fn block(&mut self, _place: usize) -> Option<&mut ObjectBuilder> {
        None
    }

    /// Writes the [`Repeat`] that is likely to come next, for a provider whose own server always spells it
    /// alike. Its last value is its fragment, which is empty.
    fn write_expected(&self, _event: &mut String) -> Option<Target> {
        None
    }

    /// Takes the [`Repeat::latest`] of an event that was not read in full.
    fn set_latest(&mut self, _json: &str) {}

    /// A large member that later events may hold again, for [`Envelope::scan_past`](crate::decode::Envelope::scan_past).
    fn known_member(&self) -> &str {
        ""
    }

    /// The whole response, or `None` if the provider never said why it stopped.
    fn finish(self: Box<Self>, state: &StreamState) -> Option<String>;
}

/// An event that only appended its `fragment`, as would the same event with another fragment.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Repeat<'e> {
    pub fragment: Part<'e>,
    /// Strings and numbers that differ in each event, and mean nothing.
    pub padding: [Option<Part<'e>>; 2],
    /// A value that replaces the one before it: a string, or one whose numbers differ in each event.
    pub latest: Option<Part<'e>>,
    pub target: Target,
}

impl<'e> Repeat<'e> {
    #[inline]
    pub fn new(fragment: Part<'e>, target: Target) -> Self {
        Self { fragment, padding: [None; 2], latest: None, target }
    }

    #[inline]
    pub fn padded(self, padding: Part<'e>) -> Self {
        Self { padding: [Some(padding), self.padding[0]], ..self }
    }
}

/// What a fragment is appended to.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Target {
    Arguments { call: usize },
    Text { place: usize, key: &'static str, channel: Channel },
}
