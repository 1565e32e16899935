//! What a type alone cannot decide: trial parses, patterns and calls to the checker.

use std::any::TypeId;
use std::collections::{HashMap, HashSet};

use super::{Decode, Decoded, Reader, Stop, require};
use crate::check::{Checker, Limit};
use crate::pattern::{Pattern, Steps};
use crate::rules::{NodeId, Rules};

/// What the reader keeps across one call. It is free to create.
pub(super) struct Memory<'a> {
    steps: Steps,
    /// How many trial parses have begun.
    attempts: usize,
    notes: Option<Box<Notes<'a>>>,
}

/// The part of the memory that few calls need.
#[derive(Default)]
pub(super) struct Notes<'a> {
    /// A checker serves one table, which is known here by its address.
    checker: Option<(usize, Checker<'a>)>,
    /// Where large containers end, by where they start.
    pub(super) ends: HashMap<usize, usize>,
    /// Trial parses that failed with others inside them. Repeating those would take time that
    /// doubles with each level.
    failures: HashSet<(usize, TypeId)>,
}

impl Notes<'_> {
    #[inline(never)]
    fn has_failed(&self, at: usize, target: TypeId) -> bool {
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

/// The state to go back to if a trial parse fails.
struct Trial {
    at: usize,
    depth: usize,
    number: usize,
    target: TypeId,
}

impl Reader<'_> {
    /// Reads a `T` if the next value is one; otherwise consumes nothing. A limit still stops.
    #[inline]
    pub fn attempt<T: Decode + 'static>(&mut self) -> Decoded<Option<T>> {
        let Some(trial) = self.begin_trial(TypeId::of::<T>()) else { return Ok(None) };
        match T::decode(self) {
            Ok(value) => Ok(Some(value)),
            Err(Stop) => self.undo(&trial).map(|()| None),
        }
    }

    /// `None` if the trial is known to fail.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin_trial(&mut self, target: TypeId) -> Option<Trial> {
        self.memory.attempts = self.memory.attempts.wrapping_add(1);
        let has_failed = self.memory.notes().is_some_and(|notes| notes.has_failed(self.at, target));
        (!has_failed).then_some(Trial {
            at: self.at,
            depth: self.depth,
            number: self.memory.attempts,
            target,
        })
    }

    fn undo(&mut self, trial: &Trial) -> Decoded<()> {
        require(self.limit.is_none())?;
        if self.memory.attempts != trial.number {
            self.memory.notes_mut().failures.insert((trial.at, trial.target));
        }
        (self.at, self.depth) = (trial.at, trial.depth);
        Ok(())
    }

    /// Stops unless the next value passes all of `nodes`. Consumes nothing.
    pub fn check(&mut self, rules: &Rules, nodes: &[NodeId]) -> Decoded<()> {
        require(self.fits(rules, nodes)?)
    }

    /// Whether the next value passes all of `nodes`. Consumes nothing.
    pub fn fits(&mut self, rules: &Rules, nodes: &[NodeId]) -> Decoded<bool> {
        let table = std::ptr::from_ref(rules).addr();
        let checker = match &mut self.memory.notes.get_or_insert_default().checker {
            Some((served, checker)) if *served == table => checker,
            other => &mut other.insert((table, Checker::new(self.input.0, self.limits))).1,
        };
        let verdict = checker.accepts(rules, nodes, self.at, &mut self.memory.steps);
        verdict.map_err(|limit| self.hit(limit, self.at))
    }

    /// Whether `text`, which was just read, matches `pattern`.
    pub fn matches(&mut self, pattern: &Pattern, text: &str) -> Decoded<bool> {
        let verdict = pattern.is_match(text, &mut self.memory.steps);
        verdict.map_err(|_| self.hit(Limit::PatternSteps, self.last_string_start()))
    }

    /// The offset of the string that ends at the reader's position, or else that position.
    #[cold]
    fn last_string_start(&self) -> usize {
        let Some([before @ .., b'"']) = self.input.bytes().get(..self.at) else { return self.at };
        // Inside a string every quote follows a backslash, and the opening one never does.
        let opens = |&at: &usize| before[at] == b'"' && !before[..at].ends_with(b"\\");
        (0..before.len()).rfind(opens).unwrap_or(self.at)
    }
}
