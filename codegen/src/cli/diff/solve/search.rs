//! Splits a goal into cases, by type and then by each choice in it, until only facts are left.

use std::mem::take;

use toolcast_core::json::{Identity, Json, Kinds, MAX_DEPTH};
use toolcast_core::schema::Steps;

use super::answer::NoValue::{Empty, Unknown};
use super::answer::{Answer, Sample, first_of};
use super::claim::{Claim, Term};
use super::facts::Case;
use super::solver::Solver;

/// The types that make the plainest witnesses come first.
const KINDS: [Kinds; 7] = [
    Kinds::STRING,
    Kinds::INTEGER,
    Kinds::FRACTION,
    Kinds::BOOLEAN,
    Kinds::NULL,
    Kinds::ARRAY,
    Kinds::OBJECT,
];

impl Solver<'_> {
    /// A value that satisfies all of `claims`.
    ///
    /// A goal that comes up again inside itself is taken to be empty there: if it has a value, its
    /// smallest one does not hold another. Proofs that relied on that are dropped if it has one.
    pub(super) fn solve(&mut self, claims: &[Claim]) -> Answer {
        let mut claims = claims.to_vec();
        claims.sort_unstable();
        self.budget.charge(1 + claims.len() / 2);
        let goal = self.claims.all(claims);
        if goal == Claim::FALSE {
            return Err(Empty);
        }
        if let Some(known) = self.answers.get(&goal) {
            return known.clone();
        }
        if let Some(is_met_again) = self.open.get_mut(&goal) {
            *is_met_again = true;
            return Err(Empty);
        }
        if self.open.len() > MAX_DEPTH {
            return Err(Unknown);
        }
        self.open.insert(goal, false);
        let earlier = self.proofs.len();
        let answer = first_of(KINDS, |kind| {
            self.search(goal, Case { kind, pending: vec![goal], ..Case::default() })
        });
        let was_met_again = self.open.remove(&goal) == Some(true);
        if answer == Err(Empty) {
            self.proofs.push(goal);
        } else if was_met_again {
            self.proofs.drain(earlier..).for_each(|goal| _ = self.answers.remove(&goal));
        }
        self.answers.insert(goal, answer.clone());
        answer
    }

    /// Whether it is proved that no value satisfies `claims` and `more`.
    pub(super) fn excludes(&mut self, claims: &[Claim], more: Claim) -> bool {
        self.solve(&[claims, &[more]].concat()) == Err(Empty)
    }

    fn search(&mut self, goal: Claim, mut case: Case) -> Answer {
        let mut undecided = None;
        while !case.pending.is_empty() {
            self.budget.spend(1).ok_or(Unknown)?;
            if !self.decompose(&mut case) {
                return Err(Empty);
            }
            if let Some(values) = self.few_values(&case) {
                return first_of(values, |value| self.try_value(&[goal], value));
            }
            undecided = self.expand_waiting(&mut case);
            if case.pending.is_empty() && !self.narrow_choices(&mut case) {
                return Err(Empty);
            }
        }
        let built = self.build(&case);
        match self.next_choice(&mut case).or(undecided.map(|claim| vec![claim, !claim])) {
            Some(options) if built != Err(Empty) => first_of(options, |option| {
                self.budget
                    .spend(1 + (case.assumed.len() + case.derived.len()) / 4)
                    .ok_or(Unknown)?;
                self.search(goal, Case { pending: vec![option], ..case.clone() })
            }),
            _ => built,
        }
    }

    /// Turns the pending claims into facts and choices. `false` if they contradict each other.
    fn decompose(&mut self, case: &mut Case) -> bool {
        self.budget.charge(case.derived.len() / 16);
        case.derived.retain(|_, follows| follows.is_some());
        while let Some(claim) = case.pending.pop() {
            self.budget.charge(1);
            let holds = claim.is_positive();
            match case.assumed.insert(claim.positive(), holds) {
                Some(before) if before == holds => continue,
                Some(_) => return false,
                None => {}
            }
            let term = self.claims.term(claim);
            match &*term {
                Term::All(parts) if holds => case.pending.extend(parts.iter().rev()),
                Term::All(parts) if parts.is_empty() => return false,
                Term::All(parts) => case.choices.push(parts.iter().map(|&part| !part).collect()),
                Term::Is(kinds) if kinds.overlaps(case.kind) != holds => return false,
                Term::Is(_) => {}
                Term::Matches(..) | Term::Fits(..) => {
                    let meaning = self.expand(claim, case).ok();
                    case.pending.extend(meaning);
                }
                Term::Closes(_) | Term::Unevaluated(..) => case.waiting.push(claim),
                _ => case.facts.add(claim, term),
            }
        }
        true
    }

    /// Gives a claim that must be settled before more of them can be expanded.
    fn expand_waiting(&mut self, case: &mut Case) -> Option<Claim> {
        let mut undecided = None;
        for claim in take(&mut case.waiting) {
            match self.expand(claim, case) {
                Ok(meaning) => case.pending.push(meaning),
                Err(condition) => {
                    case.waiting.push(claim);
                    undecided.get_or_insert(condition);
                }
            }
        }
        undecided
    }

    /// What a claim about nodes means in `case`. An `Err` is a claim that the case must settle first.
    fn expand(&mut self, claim: Claim, case: &mut Case) -> Result<Claim, Claim> {
        let meaning = match &*self.claims.term(claim) {
            Term::Closes(nodes) => self.closing(nodes, case)?,
            &Term::Unevaluated(id, mode) => self.unevaluated_match(id, mode, case)?,
            &Term::Matches(id, mode) => self.meaning(id, mode, case.kind),
            &Term::Fits(root, id) => self.fits_type(root, id),
            _ => claim.positive(),
        };
        Ok(meaning.signed(claim.is_positive()))
    }

    /// Drops the choices that are met and the options that cannot be. `false` if a choice has none left.
    fn narrow_choices(&mut self, case: &mut Case) -> bool {
        'choices: for options in take(&mut case.choices) {
            let mut left = Vec::new();
            for option in options {
                match self.follows(option, case) {
                    Some(true) => continue 'choices,
                    Some(false) => {}
                    None => left.push(option),
                }
            }
            match left[..] {
                [] => return false,
                [only] => case.pending.push(only),
                _ => case.choices.push(left),
            }
        }
        true
    }

    /// Which branch matches says much, and settles most of the ways in which other branches fail.
    fn next_choice(&self, case: &mut Case) -> Option<Vec<Claim>> {
        let says_much = |&option: &Claim| {
            option.is_positive()
                && matches!(*self.claims.term(option), Term::All(_) | Term::Matches(..))
        };
        let rank = |options: &[Claim]| (!options.iter().all(says_much), options.len());
        let best = (0..case.choices.len()).min_by_key(|&at| rank(&case.choices[at]))?;
        Some(case.choices.remove(best))
    }

    /// Whether `claim` holds in `case`, if that can be told without splitting it further.
    pub(super) fn follows(&mut self, claim: Claim, case: &mut Case) -> Option<bool> {
        self.budget.spend(1)?;
        let key = claim.positive();
        let known = case.assumed.get(&key).map(|&holds| Some(holds));
        let holds = known.or_else(|| case.derived.get(&key).copied()).unwrap_or_else(|| {
            let holds = self.derive(key, case);
            case.derived.insert(key, holds);
            holds
        });
        Some(holds? == claim.is_positive())
    }

    fn all_follow(&mut self, claims: &[Claim], case: &mut Case) -> Option<bool> {
        let mut all = Some(true);
        for &claim in claims {
            match self.follows(claim, case) {
                Some(true) => {}
                Some(false) => return Some(false),
                None => all = None,
            }
        }
        all
    }

    fn derive(&mut self, claim: Claim, case: &mut Case) -> Option<bool> {
        let term = self.claims.term(claim);
        match (&*term, &case.value) {
            (Term::All(parts), _) => self.all_follow(parts, case),
            (Term::Is(kinds), _) => Some(kinds.overlaps(case.kind)),
            (Term::Matches(..) | Term::Fits(..) | Term::Closes(_) | Term::Unevaluated(..), _) => {
                let meaning = self.expand(claim, case).ok()?;
                self.follows(meaning, case)
            }
            (term, Some(value)) => self.is_true_of(term, value),
            (Term::Among(_), _) => {
                case.kind.overlaps(Kinds::ARRAY | Kinds::OBJECT).then_some(false)
            }
            (&Term::Size(size), _) if case.facts.size.min >= size => Some(true),
            (&Term::Size(size), _) if !case.facts.has_room_for(size) => Some(false),
            (&Term::Item(position, item), _) => self.item_follows(position, item, &case.facts),
            (&Term::Member(key, value), _) => self.member_follows(key, value, &case.facts),
            (&Term::Members { keys, values }, _) => self.rule_follows(keys, values, &case.facts),
            _ => None,
        }
    }

    fn is_true_of(&mut self, term: &Term, value: &Json) -> Option<bool> {
        self.budget.charge(value.as_str().map_or(0, str::len) / 64);
        Some(match (term, value) {
            (Term::Among(values), _) => {
                values.binary_search_by_key(&Identity::of(value), Identity::of).is_ok()
            }
            (&Term::Size(size), Json::String(text)) => text.chars().count() as u64 >= size,
            (Term::Pattern(pattern), Json::String(text)) => {
                let verdict = pattern.is_match(text, &mut Steps::new());
                // A pattern that has run out of steps once is likely to do so again.
                verdict.inspect_err(|_| self.budget.charge(self.budget.left() / 2)).ok()?
            }
            (Term::Format(format), Json::String(text)) => format.matches(text),
            (Term::Above { bound, or_equal }, Json::Number(number)) => {
                let order = number.numeral().compare(bound.numeral());
                order.is_gt() || (order.is_eq() && *or_equal)
            }
            (Term::Multiple(step), Json::Number(number)) => {
                number.numeral().is_multiple_of(step.numeral())
            }
            (Term::Float, Json::Number(number)) => number.numeral().held_as_f64().is_ok(),
            _ => return None,
        })
    }

    /// Whether `value`, which has no parts, satisfies `claims`.
    pub(super) fn try_value(&mut self, claims: &[Claim], value: Json) -> Answer {
        let mut case = Case { kind: Kinds::of(&value), value: Some(value), ..Case::default() };
        let holds = self.all_follow(claims, &mut case).ok_or(Unknown)?;
        case.value.filter(|_| holds).map(Sample::scalar).ok_or(Empty)
    }

    /// A list that holds every value of the case, which can then be tried one by one.
    fn few_values(&mut self, case: &Case) -> Option<Vec<Json>> {
        match case.kind {
            Kinds::NULL => return Some(vec![Json::Null]),
            Kinds::BOOLEAN => return Some(vec![false.into(), true.into()]),
            _ => {}
        }
        let lists = case.facts.scalar_terms().filter_map(|fact| match fact {
            (Term::Among(values), true) => Some(values),
            _ => None,
        });
        let shortest = lists.min_by_key(|values| values.len())?;
        self.budget.charge(shortest.len() / 8);
        Some(shortest.iter().filter(|value| Kinds::of(value) == case.kind).cloned().collect())
    }

    fn build(&mut self, Case { kind, facts, .. }: &Case) -> Answer {
        match *kind {
            _ if !facts.has_room_for(facts.size.min) => Err(Empty),
            Kinds::STRING => self.string(facts),
            Kinds::ARRAY => self.array(facts),
            Kinds::OBJECT => self.object(facts.clone()),
            _ => self.number(*kind, facts),
        }
    }
}
