//! The work that one call may cause.

/// A match ran out of steps, so there is no verdict.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OutOfSteps;

/// The steps that one call has taken, in all its matches and checks.
///
/// Each match has an allowance of its own, in proportion to its text, and draws on a reserve only
/// past that. So a call's work is linear, and a cheap match always gets its verdict.
#[derive(Debug, Default)]
pub struct Steps {
    pub drawn: usize,
    /// The checker's own steps.
    pub checked: u64,
}

impl Steps {
    pub(super) const RESERVE: usize = 2_000_000;

    /// Free to create, since every call makes one.
    pub const fn new() -> Self {
        Self { drawn: 0, checked: 0 }
    }
}
