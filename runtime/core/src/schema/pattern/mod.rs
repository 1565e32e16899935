//! ECMA-262 patterns, with Unicode semantics.
//!
//! `compile` turns a pattern into a DFA where it can, and else into a program for the backtracker.
//! It alone needs `regex-syntax`. The other files only match: generated code holds what was compiled
//! as text, and so links no compiler. No match depends on an earlier one.

mod assertion;
mod backtrack;
#[cfg(feature = "compile")]
pub(super) mod compile;
mod dfa;
mod nfa;
#[cfg(test)]
mod oracle;
mod program;
mod regex;
mod steps;
mod stored;
#[cfg(test)]
mod tests;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

pub(super) use assertion::{Assertion, CharKind};
pub use regex::Regex;
pub use steps::{OutOfSteps, Steps};

/// A node's handle on a [`Regex`]. Its clones share one matcher.
#[derive(Clone)]
pub enum Pattern {
    Static(&'static Regex),
    Shared(Arc<Regex>),
}

impl Pattern {
    /// Whether `source` is one of the usual ways to match any text that has no line break.
    pub fn takes_every_line(source: &str) -> bool {
        ["", ".*", "^.*", ".*$", "^.*$", "(.*)", "^(.*)$"].contains(&source)
    }

    /// A pattern's source that matches `text` itself.
    pub fn escape(text: &str) -> String {
        let escaped =
            |it: char| r"\^$.*+?()[]{}|".contains(it).then_some('\\').into_iter().chain([it]);
        text.chars().flat_map(escaped).collect()
    }
}

impl Deref for Pattern {
    type Target = Regex;

    #[inline]
    fn deref(&self) -> &Regex {
        match self {
            Self::Static(regex) => regex,
            Self::Shared(regex) => regex,
        }
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.source() == other.source()
    }
}

impl Eq for Pattern {}

impl Hash for Pattern {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.source().hash(state);
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        Regex::fmt(self, formatter)
    }
}
