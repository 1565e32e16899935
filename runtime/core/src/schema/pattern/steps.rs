//! The work that one call may cause.

use crate::schema::Budget;

/// A match ran out of steps, so there is no verdict.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OutOfSteps;

/// The budgets of one call, for all its matches and checks.
#[derive(Debug)]
pub struct Steps {
    /// Each match has an allowance of its own, in proportion to its text, and draws on this only
    /// past that. So a call's work is linear, and a cheap match always gets its verdict.
    pub reserve: Budget,
    /// The evaluator sets its limit by the length of the call.
    pub(crate) checks: Budget,
}

impl Steps {
    pub const fn new() -> Self {
        Self { reserve: Budget::new(2_000_000), checks: Budget::new(0) }
    }
}

impl Default for Steps {
    fn default() -> Self {
        Self::new()
    }
}
