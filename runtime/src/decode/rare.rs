//! The part of a reader's state that few calls need. It is allocated on first use.

use std::any::TypeId;
use std::collections::{HashMap, HashSet};

use super::type_error::TypeError;
use crate::check::Checker;
use crate::schema::Budget;

#[derive(Default)]
pub(super) struct RareState<'a> {
    /// A checker serves one graph, which is known here by its address.
    pub checker: Option<(usize, Checker<'a>)>,
    /// Where large containers end, by where they start.
    pub ends: HashMap<usize, usize>,
    /// Trial parses that failed with others inside them. Repeating those would take time that
    /// doubles with each level.
    pub failures: HashSet<(usize, TypeId)>,
    /// The offsets of the values that a user's type may have buffered.
    pub buffered: Vec<usize>,
    /// The bytes that users' types may read and write again, to show that they lost nothing.
    pub reread: Budget,
    /// About the last value that a type did not take. A later branch may have taken it.
    pub type_error: Option<TypeError>,
}

impl RareState<'_> {
    #[inline(never)]
    pub fn has_failed(&self, at: usize, target: TypeId) -> bool {
        self.failures.contains(&(at, target))
    }
}

pub(super) struct Rare<'a>(pub Option<Box<RareState<'a>>>);

impl<'a> Rare<'a> {
    pub fn get(&self) -> Option<&RareState<'a>> {
        self.0.as_deref()
    }

    pub fn get_mut(&mut self) -> &mut RareState<'a> {
        self.0.get_or_insert_default()
    }
}

impl Drop for Rare<'_> {
    /// Keeps the code that frees the state out of every call's way.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn drop(&mut self) {
        #[cold]
        #[inline(never)]
        fn free(_: Box<RareState<'_>>) {}

        if let Some(state) = self.0.take() {
            free(state);
        }
    }
}
