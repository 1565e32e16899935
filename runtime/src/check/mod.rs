//! The checker: one table-driven evaluator over a tape of the text. It gives the verdict on values
//! whose keywords no type can express, and faults and repairs are found with it.

mod close;
mod equal;
mod evaluate;
#[cfg(test)]
pub(crate) mod fixture;
mod glance;
mod keywords;
mod memory;
mod outline;
mod scan;
mod tape;
#[cfg(test)]
mod tests;
mod unevaluated;

pub(crate) use close::{Leftovers, rules_other_keys};
pub(crate) use evaluate::{Evaluator, Mode};
pub(crate) use glance::Glance;
pub(crate) use keywords::{Broken, contains_enough, item_node, own_kinds, required_keys};
pub(crate) use memory::Memory;
pub(crate) use scan::{Flaw, Slips, Syntax, skip_space};
pub(crate) use tape::{Instance, Tape, View, push_key, push_position};
pub(crate) use unevaluated::{unconditional, unevaluated_node};

use crate::pattern::Steps;
use crate::rules::{NodeId, Rules};

/// How many arrays and objects may be open at once.
pub const MAX_DEPTH: usize = 127;

/// The limits that a caller can change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// The longest text.
    pub bytes: usize,
    /// The most values, counting containers but not keys.
    pub values: usize,
}

impl Limits {
    /// 16 MiB and a million values.
    pub const DEFAULT: Self = Self { bytes: 16 << 20, values: 1_000_000 };
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// What aborts a call without a verdict.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    /// The text is too long.
    Bytes,
    /// It nests deeper than [`MAX_DEPTH`].
    Depth,
    /// It has too many values.
    Values,
    /// An integer is outside `i64`.
    SignedInteger,
    /// An integer is outside `u64`.
    UnsignedInteger,
    /// A number is outside `f64`.
    Float,
    /// Patterns used up their steps.
    PatternSteps,
    /// The table is unreadable, or nests deeper on this value than the stack allows.
    Rules,
}

/// Checks sub-values of one text, remembering its work so that nested checks stay linear.
#[derive(Debug)]
pub struct Checker<'a> {
    text: &'a str,
    limits: Limits,
    /// Made on first use, since most calls never need it.
    state: Option<Box<State<'a>>>,
}

#[derive(Debug)]
struct State<'a> {
    /// The last value that was not inside the one before it.
    tape: Tape<'a>,
    memory: Memory,
    /// A flaw anywhere dooms the whole text, so nothing is scanned after one.
    flaw: Option<Flaw>,
}

impl<'a> Checker<'a> {
    /// Free to create, since every call makes one.
    #[inline]
    pub fn new(text: &'a str, limits: Limits) -> Self {
        Self { text, limits, state: None }
    }

    /// Whether the value that starts at byte `offset` passes all of `nodes`, closing included.
    /// Malformed text is `Ok(false)`. One checker only ever sees one `Rules`.
    pub fn accepts(
        &mut self,
        rules: &Rules,
        nodes: &[NodeId],
        offset: usize,
        steps: &mut Steps,
    ) -> Result<bool, Limit> {
        let State { tape, memory, flaw } = &mut **self.state.get_or_insert_with(|| {
            Box::new(State { tape: Tape::new(self.text), memory: Memory::default(), flaw: None })
        });
        let offset = skip_space(self.text, offset);
        if flaw.is_none() && tape.find(offset).is_none() {
            memory.forget();
            *flaw = tape.scan(offset, self.limits, &mut Slips::default()).err();
        }
        match (*flaw, tape.find(offset)) {
            (None, Some(value)) => Evaluator::new(rules, memory, steps).accepts(nodes, value),
            (Some(Flaw::Limit(limit)), _) => Err(limit),
            _ => Ok(false),
        }
    }
}
