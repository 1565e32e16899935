//! Resolves clashes so that no edit to a schema hands an identifier from one thing to another.
//!
//! Each thing has a list of candidate names that depends on it alone. Nobody keeps a name that another has
//! also asked for, so a newcomer can take a name away, which fails to compile, but never takes it over.

use std::collections::HashMap;

use toolcast_core::slim::Collect;

use crate::ident::Case;

/// The names that one thing asks for, the best first.
pub(super) struct Candidates<'l> {
    /// Those that have been made and not yet asked for, the best last.
    made: Vec<String>,
    others: Option<Box<dyn FnOnce() -> Vec<String> + 'l>>,
}

/// Few names clash, so the `others` are made on demand.
pub(super) fn candidates<'l>(
    best: String,
    others: impl FnOnce() -> Vec<String> + 'l,
) -> Candidates<'l> {
    Candidates { made: vec![best], others: Some(Box::new(others)) }
}

impl Candidates<'_> {
    fn pop(&mut self) -> Option<String> {
        if self.made.is_empty() {
            let others = self.others.take()?;
            self.made = others();
            self.made.reverse();
        }
        self.made.pop()
    }
}

/// One name from each list of candidates, none of them `reserved`.
pub(super) fn assign_names(mut lists: Vec<Candidates<'_>>, reserved: &[&str]) -> Vec<String> {
    // Who has a name, or `None` once it is lost to all.
    let mut holders: HashMap<String, Option<usize>> =
        reserved.iter().map(|&name| (name.to_owned(), None)).collect_map();
    let mut names = vec![String::new(); lists.len()];
    let mut waiting = (0..lists.len()).collect_vec();
    while let Some(asker) = waiting.pop() {
        let Some(name) = lists[asker].pop() else { continue };
        let holder = holders.entry(name.clone()).or_insert(Some(asker));
        if *holder != Some(asker) {
            waiting.extend(holder.take());
            waiting.push(asker);
        }
        names[asker] = name;
    }
    // Things that nothing tells apart are numbered.
    let mut numbers: HashMap<String, usize> = HashMap::new();
    for name in &mut names {
        if holders[name].is_none() {
            let (last, number) = (name.clone(), numbers.entry(name.clone()).or_default());
            while holders.contains_key(name) {
                *number += 1;
                *name = format!("{last}n{number}");
            }
            holders.insert(name.clone(), None);
        }
    }
    names
}

/// The plain name, and then its [`respellings`].
pub(super) fn spellings(text: &str, case: Case) -> Candidates<'_> {
    candidates(case.apply(text, false), move || respellings(text, case, text))
}

/// A name that says how `text` is written, then one with a hash of `identity`.
pub(super) fn respellings(text: &str, case: Case, identity: &str) -> Vec<String> {
    let (plain, spelt) = (case.apply(text, false), case.apply(text, true));
    let with = |word: &str| case.apply(&format!("{text} {word}"), false);
    let told_apart = if spelt == plain { with(style(text)) } else { spelt };
    vec![told_apart, with(&hash_suffix(identity))]
}

fn style(text: &str) -> &'static str {
    let mut letters = text.chars().filter(|letter| letter.is_alphabetic());
    let starts_upper = letters.next().is_some_and(char::is_uppercase);
    let (has_upper, has_lower) =
        (letters.any(char::is_uppercase), text.contains(char::is_lowercase));
    match () {
        () if text.contains('-') => "kebab",
        () if text.contains(' ') => "spaced",
        () if starts_upper && !has_lower => "upper",
        () if text.contains('_') => "snake",
        () if starts_upper => "title",
        () if has_upper => "camel",
        () => "lower",
    }
}

/// A short word that is the same in every version and on every machine.
pub(super) fn hash_suffix(identity: &str) -> String {
    let hash = hash(identity);
    format!("x{:04x}", (hash >> 16) ^ (hash & 0xffff))
}

/// FNV-1a.
pub(super) fn hash(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(texts: &[&str], case: Case) -> Vec<String> {
        assign_names(texts.iter().map(|text| spellings(text, case)).collect(), &[])
    }

    #[test]
    fn nobody_keeps_a_name_that_two_ask_for() {
        let field = Case::Snake("field");
        assert_eq!(names(&["userId", "user_id"], field), ["user_id_camel", "user_id_snake"]);
        assert_eq!(names(&["_id", "id"], field), ["underscore_id", "id_lower"]);
        assert_eq!(names(&["1m", "1M", "1h"], Case::Pascal), ["V1mLower", "V1mUpper", "V1h"]);
        assert_eq!(names(&["-date", "date"], Case::Pascal), ["MinusDate", "Date"]);
    }

    #[test]
    fn no_addition_or_reordering_hands_a_name_over() {
        let texts = ["a_b", "aB", "a-b", "a.b", "a_b_snake", "aBCamel", "a_dot_b", "A_B", "á_b"];
        let subset = |bits: u32| -> Vec<&str> {
            (0..texts.len()).filter(|at| bits >> at & 1 == 1).map(|at| texts[at]).collect()
        };
        let meanings = |texts: Vec<&'static str>| -> HashMap<String, &str> {
            let count = texts.len();
            let meanings: HashMap<_, _> =
                names(&texts, Case::Pascal).into_iter().zip(texts).collect();
            assert_eq!(meanings.len(), count);
            meanings
        };
        for bits in 0..1 << texts.len() {
            let before = meanings(subset(bits));
            for added in 0..texts.len() {
                let after = meanings(subset(bits | 1 << added).into_iter().rev().collect());
                for (name, text) in &before {
                    assert!(after.get(name).is_none_or(|now| now == text), "{name}: {after:?}");
                }
            }
        }
    }

    #[test]
    fn twins_still_get_a_name_each() {
        let twins = names(&["a", "a"], Case::Pascal);
        assert!(twins.len() == 2 && twins[0] != twins[1]);
    }
}
