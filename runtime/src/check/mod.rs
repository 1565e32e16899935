//! The checker.

use crate::pattern::Steps;
use crate::rules::{NodeId, Rules};

pub const MAX_DEPTH: usize = 127;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    pub bytes: usize,
    pub values: usize,
}

impl Limits {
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
    Bytes,
    Depth,
    Values,
    SignedInteger,
    UnsignedInteger,
    Float,
    PatternSteps,
}

/// Checks sub-values of one text, remembering its work so that nested checks stay linear.
#[derive(Debug)]
pub struct Checker<'a> {
    text: &'a str,
    limits: Limits,
}

impl<'a> Checker<'a> {
    pub fn new(text: &'a str, limits: Limits) -> Self {
        Self { text, limits }
    }

    /// Whether the value that starts at byte `offset` passes all of `nodes`, closing included.
    /// Malformed text is `Ok(false)`. One checker only ever sees one `Rules`.
    pub fn accepts(
        &mut self,
        _rules: &Rules,
        _nodes: &[NodeId],
        _offset: usize,
        _steps: &mut Steps,
    ) -> Result<bool, Limit> {
        unimplemented!("{} {:?}", self.text, self.limits)
    }
}
