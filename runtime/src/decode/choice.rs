//! What a type alone cannot decide: trial parses, patterns and calls to the checker.

use std::any::TypeId;

use super::{Decode, Decoded, Described, Reader, Stop, require};
use crate::check::Checker;
use crate::json::Limit;
use crate::schema::{Graph, NodeId, Regex};

/// The state to go back to if a trial parse fails.
struct Trial {
    at: usize,
    depth: usize,
    heap: usize,
    number: usize,
    target: TypeId,
}

impl Reader<'_> {
    /// Reads a `T` if the next value is one; otherwise consumes nothing. A limit still stops.
    #[cfg_attr(not(debug_assertions), inline(always))]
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
        self.attempts = self.attempts.wrapping_add(1);
        let has_failed = self.rare.get().is_some_and(|rare| rare.has_failed(self.at, target));
        (!has_failed).then_some(Trial {
            at: self.at,
            depth: self.depth,
            heap: self.heap,
            number: self.attempts,
            target,
        })
    }

    fn undo(&mut self, trial: &Trial) -> Decoded<()> {
        require(self.limit.is_none())?;
        if self.attempts != trial.number {
            self.rare.get_mut().failures.insert((trial.at, trial.target));
        }
        (self.at, self.depth, self.heap) = (trial.at, trial.depth, trial.heap);
        Ok(())
    }

    /// Stops unless the next value passes the schema of `T`. Consumes nothing.
    #[inline]
    pub fn check<T: Described>(&mut self) -> Decoded<()> {
        let (rules, nodes) = T::nodes();
        require(self.fits(rules, nodes)?)
    }

    /// Whether the next value passes all of `nodes`. Consumes nothing.
    pub fn fits(&mut self, rules: &Graph, nodes: &[NodeId]) -> Decoded<bool> {
        let table = std::ptr::from_ref(rules).addr();
        let checker = match &mut self.rare.get_mut().checker {
            Some((served, checker)) if *served == table => checker,
            other => &mut other.insert((table, Checker::new(self.input.0, self.limits))).1,
        };
        let verdict = checker.accepts(rules, nodes, self.at, &mut self.steps);
        verdict.map_err(|limit| self.hit(limit, self.at))
    }

    /// Whether `text`, which was just read, matches `pattern`.
    pub fn matches(&mut self, pattern: &Regex, text: &str) -> Decoded<bool> {
        let verdict = pattern.is_match(text, &mut self.steps);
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
