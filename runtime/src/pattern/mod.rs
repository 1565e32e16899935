//! ECMA-262 patterns.

use std::borrow::Cow;

/// A pattern that compiles on first use. `Clone`, `PartialEq` and `Debug` go by its source.
#[derive(Debug, Clone, PartialEq)]
pub struct Pattern {
    source: Cow<'static, str>,
}

/// A match ran out of steps, so there is no verdict.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OutOfSteps;

/// The backtracking steps that one call has left, shared by all its matches.
#[derive(Debug, Default)]
pub struct Steps {}

impl Steps {
    /// Free to create, since every call makes one.
    pub const fn new() -> Self {
        Self {}
    }
}

impl Pattern {
    /// For a `static`; `source` has passed [`Pattern::compile`].
    pub const fn new(source: &'static str) -> Self {
        Self { source: Cow::Borrowed(source) }
    }

    /// Like [`Pattern::new`], for text read at run time.
    pub fn owned(source: String) -> Self {
        Self { source: Cow::Owned(source) }
    }

    /// Checks `source` now. The error is a sentence for the schema's author.
    pub fn compile(source: &str) -> Result<Self, String> {
        Ok(Self::owned(source.to_owned()))
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn is_match(&self, _text: &str, _steps: &mut Steps) -> Result<bool, OutOfSteps> {
        unimplemented!()
    }
}
