//! Finds the strings that pass some patterns and formats and fail others, or proves that none does.

mod automaton;
mod formats;
mod shortest;

use self::automaton::Automaton;
pub use self::formats::{Approximation, implies};
pub use self::shortest::MAX_LENGTH;
use self::shortest::Texts;
use crate::json::Json;
use crate::schema::{Budget, Format, Pattern, Span};
use crate::slim::Collect;

pub enum Test<'a> {
    Pattern(&'a Pattern),
    Format(Format),
    Among(&'a [Json]),
}

/// Up to `most` short texts for which each test has the outcome beside it, or nearly so, as `approximation`
/// says. The list is empty only if there is none, and `None` past the budget.
pub fn find(
    tests: &[(Test<'_>, bool)],
    lengths: Span,
    approximation: Approximation,
    most: usize,
    budget: &mut Budget,
) -> Option<Vec<String>> {
    let (mut automaton, mut parts) = (Automaton::new(budget), Vec::new());
    for (test, passes) in tests {
        let approximation = approximation.negated_unless(*passes);
        let state = match test {
            Test::Pattern(pattern) => automaton.search(pattern, approximation)?,
            Test::Format(format) => {
                automaton.search(&formats::as_pattern(*format, approximation), approximation)?
            }
            Test::Among(values) => {
                let words =
                    values.iter().filter_map(Json::as_str).map(|word| automaton.exactly(word));
                let words = words.try_collect_vec()?;
                automaton.any(words)
            }
        };
        parts.push(automaton.negated_unless(state, *passes));
    }
    let start = automaton.every(parts);
    Texts::shortest(&mut automaton, start, lengths, most)
}
