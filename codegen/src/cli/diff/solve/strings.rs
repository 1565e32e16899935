//! Finds a short string that has some patterns and formats, and lacks others.

use toolcast_core::json::Json;
use toolcast_core::schema::Format;
use toolcast_core::schema::texts::{self, Approximation, MAX_LENGTH, Test, implies};

use super::answer::NoValue::{Empty, Unknown};
use super::answer::{Answer, first_of};
use super::claim::{Claim, Term};
use super::facts::Facts;
use super::solver::Solver;

/// How many texts are tried of a set that holds more than is wanted.
const TRIES: usize = 24;

impl Solver<'_> {
    pub(super) fn string(&mut self, facts: &Facts) -> Answer {
        let formats = |holds: bool| -> Vec<Format> {
            let claims = facts.scalar.iter().filter(|claim| claim.is_positive() == holds);
            let format = |&claim: &Claim| match *self.claims.term(claim) {
                Term::Format(format) => Some(format),
                _ => None,
            };
            claims.filter_map(format).collect()
        };
        let (had, lacked) = (formats(true), formats(false));
        if had.iter().any(|&one| lacked.iter().any(|&other| implies(one, other))) {
            return Err(Empty);
        }
        let lengths = self.claims.size(facts.size);
        let claims = [&[lengths], &facts.scalar[..]].concat();
        let guesses = self.guesses(facts, &had);
        let found = self.try_texts(guesses, &claims).or_else(|_| {
            let sure = self.texts(facts, Approximation::Under, 1).unwrap_or_default();
            self.try_texts(sure, &claims)
        });
        found.or_else(|_| match self.texts(facts, Approximation::Over, TRIES).ok_or(Unknown)? {
            texts if texts.is_empty() => Err(Empty),
            texts => self.try_texts(texts, &claims).or(Err(Unknown)),
        })
    }

    /// What usually does, and spares building an automaton.
    fn guesses(&self, facts: &Facts, formats: &[Format]) -> Vec<String> {
        let ruled_out = facts.scalar.iter().map(|&claim| match &*self.claims.term(claim) {
            Term::Among(values) => values.len(),
            _ => 0,
        });
        let numbered = format!("a{}", ruled_out.sum::<usize>());
        let mut guesses: Vec<String> = formats.iter().map(|it| it.example().to_owned()).collect();
        if formats.is_empty() && facts.size.min <= MAX_LENGTH {
            let least = facts.size.min as usize;
            guesses.push("a".repeat(least));
            if least <= 64 {
                guesses.extend(["a", "b", "c"].map(|letter| letter.repeat(least.max(1))));
                guesses.push(format!("{numbered:a>least$}"));
            }
        }
        guesses
    }

    fn try_texts(&mut self, texts: Vec<String>, claims: &[Claim]) -> Answer {
        // Some engines let `$` match before a last line break, so such a witness would not convince.
        let with_an_end =
            |text: String| [text.ends_with('\n').then(|| format!("{text}a")), Some(text)];
        let texts = texts.into_iter().flat_map(with_an_end).flatten();
        first_of(texts, |text| self.try_value(claims, Json::String(text)))
    }

    fn texts(
        &mut self,
        facts: &Facts,
        approximation: Approximation,
        most: usize,
    ) -> Option<Vec<String>> {
        let terms = Vec::from_iter(facts.scalar.iter().map(|&claim| self.claims.term(claim)));
        let tests = terms.iter().zip(&facts.scalar).filter_map(|(term, claim)| {
            let test = match &**term {
                &Term::Pattern(index) => Test::Pattern(&self.claims.patterns[index]),
                &Term::Format(format) => Test::Format(format),
                Term::Among(values) => {
                    Test::Among(values.iter().filter_map(Json::as_str).collect())
                }
                _ => return None,
            };
            Some((test, claim.is_positive()))
        });
        texts::find(&Vec::from_iter(tests), facts.size, approximation, most, &mut self.budget)
    }
}
