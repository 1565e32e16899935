//! Bounds on a number or a size, and the tighter of two.

use std::cmp::Ordering;

use crate::json::Number;

/// How many characters, items or members are allowed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Span {
    pub min: u64,
    pub max: Option<u64>,
}

impl Span {
    pub fn at_most(self, limit: u64) -> Self {
        self.within(None, Some(limit))
    }

    pub fn is_empty(self) -> bool {
        self.max.is_some_and(|max| self.min > max)
    }

    pub(super) fn within(self, min: Option<u64>, max: Option<u64>) -> Self {
        let max = match (self.max, max) {
            (Some(old), Some(new)) => Some(old.min(new)),
            (old, new) => old.or(new),
        };
        Self { min: self.min.max(min.unwrap_or(0)), max }
    }
}

/// One end of a range of numbers.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bound<'g> {
    pub value: &'g Number,
    pub exclusive: bool,
}

impl<'g> Bound<'g> {
    pub(super) fn highest(known: Option<Self>, more: [&'g Option<Number>; 2]) -> Option<Self> {
        Self::tightest(known, more, |new, old| {
            new.compare(old).then(new.exclusive.cmp(&old.exclusive)).is_ge()
        })
    }

    pub(super) fn lowest(known: Option<Self>, more: [&'g Option<Number>; 2]) -> Option<Self> {
        Self::tightest(known, more, |new, old| {
            new.compare(old).then(old.exclusive.cmp(&new.exclusive)).is_lt()
        })
    }

    /// `more` is an inclusive bound and an exclusive one.
    fn tightest(
        mut known: Option<Self>,
        more: [&'g Option<Number>; 2],
        replaces: fn(Self, Self) -> bool,
    ) -> Option<Self> {
        for (value, exclusive) in [(more[0], false), (more[1], true)] {
            let new = value.as_ref().map(|value| Self { value, exclusive });
            known = new.filter(|&new| known.is_none_or(|old| replaces(new, old))).or(known);
        }
        known
    }

    /// Compares the values alone.
    pub fn compare(self, other: Self) -> Ordering {
        self.value.numeral().compare(other.value.numeral())
    }

    /// The first whole number inside the bound, going up with a `step` of 1 and down with -1.
    pub(super) fn first_integer(self, step: i128) -> i128 {
        let numeral = self.value.numeral();
        let round = if (step > 0) == self.exclusive { f64::floor } else { f64::ceil };
        let whole = numeral.to_integer().unwrap_or_else(|| round(numeral.to_f64()) as i128);
        whole.saturating_add(if self.exclusive { step } else { 0 })
    }
}
