//! A pattern's source, with the matcher that is made for it on first use.

use std::borrow::Cow;
use std::fmt;
use std::sync::OnceLock;

use super::dfa::Dfa;
use super::program::Program;
use super::steps::{OutOfSteps, Steps};
use super::{backtrack, nfa, stored};

pub struct Regex {
    source: Cow<'static, str>,
    stored: &'static str,
    /// Each constructor gives its own, so a binary links only the engines that it names.
    prepare: fn(&Self) -> Option<Matcher>,
    matcher: OnceLock<Option<Matcher>>,
}

pub enum Matcher {
    Dfa(Dfa),
    /// With `run`, as a pointer so that only [`Matcher::program`] links it.
    Program(Program, fn(&Program, &str, &mut Steps) -> Result<bool, OutOfSteps>),
}

impl Matcher {
    pub fn program(program: Program) -> Self {
        Self::Program(program, run)
    }
}

impl Regex {
    /// From the text that [`Regex::to_stored`] gave.
    pub const fn dfa(source: &'static str, stored: &'static str) -> Self {
        Self::lazy(Cow::Borrowed(source), stored, |it| {
            stored::read_dfa(it.stored).map(Matcher::Dfa)
        })
    }

    /// From the text that [`Regex::to_stored`] gave.
    pub const fn backtracking(source: &'static str, stored: &'static str) -> Self {
        let prepare = |it: &Self| stored::read_program(it.stored).map(Matcher::program);
        Self::lazy(Cow::Borrowed(source), stored, prepare)
    }

    pub const fn lazy(
        source: Cow<'static, str>,
        stored: &'static str,
        prepare: fn(&Self) -> Option<Matcher>,
    ) -> Self {
        Self { source, stored, prepare, matcher: OnceLock::new() }
    }

    /// The name of the constructor that makes it again, and the text for that.
    pub fn to_stored(&self) -> Option<(&'static str, String)> {
        Some(match self.matcher()? {
            Matcher::Dfa(dfa) => ("dfa", stored::write_dfa(dfa)),
            Matcher::Program(program, _) => ("backtracking", stored::write_program(program)),
        })
    }

    /// The pattern as its author wrote it, but with ECMA-262's syntax in place of Python's.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Whether the pattern matches anywhere in `text`. One that does not compile gives no verdict.
    pub fn is_match(&self, text: &str, steps: &mut Steps) -> Result<bool, OutOfSteps> {
        match self.matcher().ok_or(OutOfSteps)? {
            Matcher::Dfa(dfa) => Ok(dfa.is_match(text)),
            Matcher::Program(program, run) => run(program, text, steps),
        }
    }

    fn matcher(&self) -> Option<&Matcher> {
        self.matcher.get_or_init(|| (self.prepare)(self)).as_ref()
    }
}

fn run(program: &Program, text: &str, steps: &mut Steps) -> Result<bool, OutOfSteps> {
    if !program.is_regular {
        return backtrack::is_match(program, text, steps);
    }
    // Backtracking is usually the quicker way, so it is tried within the match's own allowance.
    let mut no_reserve = Steps::new();
    no_reserve.reserve.limit = 0;
    backtrack::is_match(program, text, &mut no_reserve)
        .or_else(|_| Ok(nfa::is_match(program, text)))
}

impl fmt::Debug for Regex {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Pattern").field(&self.source).finish()
    }
}
