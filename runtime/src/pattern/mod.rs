//! ECMA-262 patterns, with Unicode semantics.
//!
//! A pattern is parsed to a tree and compiled to a program, which the fastest engine that can
//! runs: a table, the automaton behind that table, or a backtracker. A compiled pattern never
//! changes, so threads share it without locks, and no match depends on an earlier call.

mod automaton;
mod backtrack;
mod class;
#[cfg(test)]
mod oracle;
mod parse;
mod program;
mod set;
mod table;
#[cfg(test)]
mod tests;
mod tree;

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, OnceLock};

use program::{Program, Target};
use table::Table;
use tree::Tree;

/// A pattern that compiles on first use. `Clone`, `PartialEq` and `Debug` go by its source.
#[derive(Clone)]
pub struct Pattern {
    source: Cow<'static, str>,
    engine: OnceLock<Option<Arc<Engine>>>,
}

/// A match ran out of steps, so there is no verdict.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OutOfSteps;

/// The backtracking steps that one call has left, shared by all its matches.
///
/// Each match has an allowance of its own, in proportion to its text, and draws on this reserve
/// only past that. So a call's work is linear, and a cheap match always gets its verdict.
#[derive(Debug, Default)]
pub struct Steps {
    drawn: u64,
}

impl Steps {
    const RESERVE: u64 = 2_000_000;

    /// Free to create, since every call makes one.
    pub const fn new() -> Self {
        Self { drawn: 0 }
    }
}

impl Pattern {
    /// For a `static`; `source` has passed [`Pattern::compile`].
    pub const fn new(source: &'static str) -> Self {
        Self { source: Cow::Borrowed(source), engine: OnceLock::new() }
    }

    /// Like [`Pattern::new`], for text read at run time.
    pub fn owned(source: String) -> Self {
        Self { source: Cow::Owned(source), engine: OnceLock::new() }
    }

    /// Checks `source` now. The error is a sentence for the schema's author.
    pub fn compile(source: &str) -> Result<Self, String> {
        program_for(&parse::parse(source)?)?;
        Ok(Self::owned(source.to_owned()))
    }

    /// The pattern as its author wrote it.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Whether the pattern matches anywhere in `text`. A source that [`Pattern::compile`] would
    /// refuse never gives a verdict.
    pub fn is_match(&self, text: &str, steps: &mut Steps) -> Result<bool, OutOfSteps> {
        let engine = self.engine.get_or_init(|| Engine::new(&self.source).map(Arc::new));
        match engine.as_deref().ok_or(OutOfSteps)? {
            Engine::Table(table) => Ok(table.is_match(text)),
            Engine::Automaton { program, shortcut } => {
                let mut no_reserve = Steps { drawn: Steps::RESERVE };
                let verdict = shortcut
                    .as_ref()
                    .and_then(|shortcut| backtrack::is_match(shortcut, text, &mut no_reserve).ok());
                Ok(verdict.unwrap_or_else(|| automaton::is_match(program, text)))
            }
            Engine::Backtracker(program) => backtrack::is_match(program, text, steps),
        }
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl Eq for Pattern {}

impl fmt::Debug for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Pattern").field(&self.source).finish()
    }
}

enum Engine {
    Table(Table),
    /// For a pattern whose table would be too large. Backtracking is usually the quicker way, so
    /// it is tried first, within the match's own allowance.
    Automaton {
        program: Program,
        shortcut: Option<Program>,
    },
    Backtracker(Program),
}

impl Engine {
    fn new(source: &str) -> Option<Self> {
        let tree = parse::parse(source).ok()?;
        let program = program_for(&tree).ok()?;
        Some(if program.target == Target::Backtracker {
            Self::Backtracker(program)
        } else if let Some(table) = Table::new(&program) {
            Self::Table(table)
        } else {
            Self::Automaton { program, shortcut: Program::new(&tree, Target::Backtracker) }
        })
    }
}

fn program_for(tree: &Tree) -> Result<Program, String> {
    Program::new(tree, Target::Automaton)
        .or_else(|| Program::new(tree, Target::Backtracker))
        .ok_or_else(|| {
            "the pattern is too large once its repetitions are multiplied out; \
             use fewer, and limit the length with `maxLength`"
                .to_owned()
        })
}
