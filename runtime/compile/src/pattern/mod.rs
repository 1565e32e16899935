//! Compiles a pattern: source to tree, tree to program, and program to DFA.

mod class;
pub(crate) mod combine;
mod dfa;
#[cfg(test)]
mod oracle;
mod parse;
mod portable;
mod program;
pub mod set;
#[cfg(test)]
mod tests;
pub(crate) mod tree;
mod unicode;

use std::borrow::Cow;
use std::sync::Arc;

use self::tree::Tree;
use crate::schema::pattern::Matcher;
use crate::schema::{Pattern, Regex};

/// Compiles `source` on first use.
pub const fn lazy(source: &'static str) -> Regex {
    Regex::lazy(Cow::Borrowed(source), "", matcher)
}

/// Its structure, unless [`compile`] would refuse it.
pub(crate) fn tree(regex: &Regex) -> Option<Tree> {
    parse::parse(regex.source()).ok()
}

/// Compiles `source` on first use.
pub fn owned(source: String) -> Pattern {
    Pattern::Shared(Arc::new(Regex::lazy(Cow::Owned(source), "", matcher)))
}

/// Checks `source` now, and tells about how many bytes that took and its matches will take.
/// The error is a sentence for the schema's author.
pub(crate) fn compile(source: &str) -> (Result<Pattern, String>, usize) {
    // The matcher is made from the respelt source, so that is the one to check.
    let tree = parse::parse(source)
        .and_then(|tree| if tree.source == source { Ok(tree) } else { parse::parse(&tree.source) });
    match tree.and_then(|tree| Ok((program::compile(&tree)?, tree))) {
        Ok((program, tree)) => {
            let mut cost = tree.work + 32 * program.instructions.len() + 300 * program.sets.len();
            if program.is_regular {
                cost += dfa_bytes(&tree.source) / 8 + 32 * tree.root.ranges();
            }
            (Ok(owned(tree.source)), cost)
        }
        Err(why) => (Err(why), (source.len() << 12).min(parse::MAX_WORK)),
    }
}

/// The same pattern in syntax that every provider's engine takes, if there is such a form.
pub fn portable(source: &str) -> Option<String> {
    portable::write(&parse::parse(source).ok()?.root)
}

fn matcher(regex: &Regex) -> Option<Matcher> {
    let program = program::compile(&tree(regex)?).ok()?;
    let dfa = dfa::build(&program, dfa_bytes(regex.source()));
    Some(dfa.map_or_else(|| Matcher::program(program), Matcher::Dfa))
}

/// About the most that the DFA of `source` may take.
fn dfa_bytes(source: &str) -> usize {
    ((32 + source.len()) << 10).min(512 << 10)
}
