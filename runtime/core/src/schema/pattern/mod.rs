//! ECMA-262 patterns, with Unicode semantics.
//!
//! These files only match. `toolcast-compile` makes a DFA of a pattern where it can, and else a program
//! for the backtracker, and generated code holds the result as text. No match depends on an earlier one.

pub mod assertion;
pub mod backtrack;
pub mod dfa;
pub mod nfa;
pub mod program;
mod regex;
mod steps;
pub mod stored;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

pub use assertion::{Assertion, CharKind};
pub use regex::{Matcher, Regex};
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
        let mut source = String::new();
        for letter in text.chars() {
            if r"\^$.*+?()[]{}|".contains(letter) {
                source.push('\\');
            }
            source.push(letter);
        }
        source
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
