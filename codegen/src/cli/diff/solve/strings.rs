//! Finds a short string that has some patterns and formats, and lacks others.

use toolcast_compile::texts::{self, Approximation, MAX_LENGTH, Test, implies};
use toolcast_core::schema::Format;

use super::answer::NoValue::{Empty, Unknown};
use super::answer::{Answer, first_of};
use super::claim::{Claim, Term};
use super::facts::Facts;
use super::solver::Solver;

/// How many texts are tried of a set that holds more than is wanted.
const TRIES: usize = 24;

impl Solver<'_> {
    pub(super) fn string(&mut self, facts: &Facts) -> Answer {
        let (mut tests, mut had, mut lacked, mut ruled_out) = (vec![], vec![], vec![], 0);
        for (term, holds) in facts.scalar_terms() {
            match term {
                Term::Pattern(pattern) => tests.push((Test::Pattern(pattern), holds)),
                &Term::Format(format) => {
                    let formats = if holds { &mut had } else { &mut lacked };
                    formats.push(format);
                    tests.push((Test::Format(format), holds));
                }
                Term::Among(values) => {
                    ruled_out += values.len();
                    tests.push((Test::Among(values), holds));
                }
                _ => {}
            }
        }
        if had.iter().any(|&one| lacked.iter().any(|&other| implies(one, other))) {
            return Err(Empty);
        }
        let mut claims = vec![self.claims.size(facts.size)];
        claims.extend(facts.scalar.iter().map(|it| it.0));
        let find = |approximation, most, this: &mut Self| {
            texts::find(&tests, facts.size, approximation, most, &mut this.budget)
        };
        let found =
            self.try_texts(guesses(facts.size.min, &had, ruled_out), &claims).or_else(|_| {
                let sure = find(Approximation::Under, 1, self).unwrap_or_default();
                self.try_texts(sure, &claims)
            });
        found.or_else(|_| match find(Approximation::Over, TRIES, self).ok_or(Unknown)? {
            texts if texts.is_empty() => Err(Empty),
            texts => self.try_texts(texts, &claims).or(Err(Unknown)),
        })
    }

    fn try_texts(&mut self, texts: Vec<String>, claims: &[Claim]) -> Answer {
        // Some engines let `$` match before a last line break, so such a witness would not convince.
        let with_an_end =
            |text: String| [text.ends_with('\n').then(|| format!("{text}a")), Some(text)];
        let texts = texts.into_iter().flat_map(with_an_end).flatten();
        first_of(texts, |text| self.try_value(claims, text.into()))
    }
}

/// What usually does, and spares building an automaton.
fn guesses(least: u64, formats: &[Format], ruled_out: usize) -> Vec<String> {
    let mut guesses: Vec<String> = formats.iter().map(|it| it.example().to_owned()).collect();
    if formats.is_empty() && least <= MAX_LENGTH {
        let least = least as usize;
        guesses.push("a".repeat(least));
        if least <= 64 {
            guesses.extend(["a", "b", "c"].map(|letter| letter.repeat(least.max(1))));
            guesses.push(format!("{:a>least$}", format!("a{ruled_out}")));
        }
    }
    guesses
}
