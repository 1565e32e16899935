//! ECMA-262 patterns, with Unicode semantics.
//!
//! A pattern is parsed to a tree, which `regex-automata` runs where it can, and a backtracker under a
//! budget where it cannot. Threads share a compiled pattern, and no match depends on an earlier call.

mod automaton;
mod backtrack;
mod class;
mod engine;
#[cfg(test)]
mod oracle;
mod parse;
mod portable;
mod program;
mod set;
mod steps;
#[cfg(test)]
mod tests;
pub mod tree;

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, OnceLock};

use engine::Engine;
pub use steps::{OutOfSteps, Steps};

/// A pattern that compiles on first use. `Clone`, `PartialEq` and `Debug` go by its source.
#[derive(Clone)]
pub struct Pattern {
    source: Cow<'static, str>,
    engine: OnceLock<Option<Arc<Engine>>>,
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
        Self::compile_at_a_cost(source).0
    }

    /// [`Pattern::compile`], and about how many bytes that took and its matches will take.
    pub(crate) fn compile_at_a_cost(source: &str) -> (Result<Self, String>, usize) {
        // Generated code compiles the respelt source, so that is the one to check.
        let tree = parse::parse(source).and_then(|tree| {
            if tree.source == source { Ok(tree) } else { parse::parse(&tree.source) }
        });
        match tree.and_then(|tree| Ok((Engine::new(&tree, &tree.source)?, tree))) {
            Ok((engine, tree)) => {
                let (cost, engine) = (tree.work + engine.cost(), Some(Arc::new(engine)).into());
                (Ok(Self { source: tree.source.into(), engine }), cost)
            }
            Err(why) => (Err(why), (source.len() << 12).min(parse::MAX_WORK)),
        }
    }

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

    /// The same pattern in syntax that every provider's engine takes, if there is such a form.
    pub fn portable(source: &str) -> Option<String> {
        portable::write(&parse::parse(source).ok()?.root)
    }

    /// Its structure, unless [`Pattern::compile`] would refuse it.
    pub(super) fn tree(&self) -> Option<tree::Tree> {
        parse::parse(&self.source).ok()
    }

    /// The pattern as its author wrote it, but with ECMA-262's syntax in place of Python's.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Whether the pattern matches anywhere in `text`. A source that [`Pattern::compile`] would
    /// refuse never gives a verdict.
    pub fn is_match(&self, text: &str, steps: &mut Steps) -> Result<bool, OutOfSteps> {
        let compile = || Engine::new(&parse::parse(&self.source).ok()?, &self.source).ok();
        let engine = self.engine.get_or_init(|| compile().map(Arc::new));
        engine.as_deref().ok_or(OutOfSteps)?.is_match(text, steps)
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
