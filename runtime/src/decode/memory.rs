//! What a reader remembers besides its position.

use std::any::TypeId;
use std::collections::{HashMap, HashSet};

use super::objection::Objection;
use crate::check::Checker;
use crate::schema::Steps;

/// What the reader keeps across one call. It is free to create.
pub(super) struct Memory<'a> {
    pub(super) steps: Steps,
    /// How many trial parses have begun.
    pub(super) attempts: usize,
    pub(super) notes: Option<Box<Notes<'a>>>,
}

/// The part of the memory that few calls need.
#[derive(Default)]
pub(super) struct Notes<'a> {
    /// A checker serves one table, which is known here by its address.
    pub(super) checker: Option<(usize, Checker<'a>)>,
    /// Where large containers end, by where they start.
    pub(super) ends: HashMap<usize, usize>,
    /// Trial parses that failed with others inside them. Repeating those would take time that
    /// doubles with each level.
    pub(super) failures: HashSet<(usize, TypeId)>,
    /// The offsets of the values that a user's type may have buffered.
    pub(super) buffered: Vec<usize>,
    /// How many bytes users' types have read and written again, to show that they lost nothing.
    pub(super) reread: usize,
    /// The last value that a type did not take, by its offset. A later branch may have taken it.
    pub(super) objection: Option<(Objection, usize)>,
}

impl Notes<'_> {
    #[inline(never)]
    pub(super) fn has_failed(&self, at: usize, target: TypeId) -> bool {
        self.failures.contains(&(at, target))
    }
}

impl<'a> Memory<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new() -> Self {
        Self { steps: Steps::new(), attempts: 0, notes: None }
    }

    pub(super) fn notes(&self) -> Option<&Notes<'a>> {
        self.notes.as_deref()
    }

    pub(super) fn notes_mut(&mut self) -> &mut Notes<'a> {
        self.notes.get_or_insert_default()
    }
}

impl Drop for Memory<'_> {
    /// Keeps the code that frees the notes out of every call's way.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn drop(&mut self) {
        #[cold]
        #[inline(never)]
        fn free(_: Box<Notes<'_>>) {}

        if let Some(notes) = self.notes.take() {
            free(notes);
        }
    }
}
