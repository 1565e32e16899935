//! Builds an object with as few members as its facts allow.

use toolcast_core::json::{Json, Kinds};

use super::answer::NoValue::{Empty, Unknown};
use super::answer::{Answer, Sample, first_of};
use super::claim::{Claim, Key, Term};
use super::facts::Facts;
use super::solver::Solver;

/// The keys that a member could have. `None` stands for those that could not be worked out.
type Candidates = Vec<Option<Key>>;

impl Solver<'_> {
    pub(super) fn object(&mut self, mut facts: Facts) -> Answer {
        self.budget.spend(1 + facts.members.len() / 2).ok_or(Unknown)?;
        let mut count = facts.required().count() as u64;
        if !facts.has_room_for(count) {
            return Err(Empty);
        }
        if let Some((keys, value)) = facts.some_members.pop() {
            return first_of(self.candidates(keys, value, &facts), |key| {
                let mut facts = facts.clone();
                facts.require(key.ok_or(Unknown)?, value);
                self.object(facts)
            });
        }
        while count < facts.size.min {
            let is_new = !self.is_one_of(facts.required());
            let candidates = self.candidates(is_new, Claim::TRUE, &facts);
            let keys: Vec<Key> = candidates.iter().flatten().copied().collect();
            if keys.is_empty() || self.budget.spend(1).is_none() {
                return Err(if candidates.is_empty() { Empty } else { Unknown });
            }
            for key in keys.into_iter().take((facts.size.min - count) as usize) {
                facts.require(key, Claim::TRUE);
                count += 1;
            }
        }
        let (mut keys, mut values) = (Vec::new(), Vec::new());
        for key in facts.required() {
            self.budget.spend(1).ok_or(Unknown)?;
            let goal = self.member_goal(key, &facts);
            keys.push(self.claims.keys[key].to_string());
            values.push(self.solve(&goal));
        }
        Sample::container(values, &mut self.budget, |it| Json::object(keys.into_iter().zip(it)))
    }

    /// Whether [`Term::Member`] follows from `facts`.
    pub(super) fn member_follows(&mut self, key: Key, value: Claim, facts: &Facts) -> Option<bool> {
        let goal = self.member_goal(key, facts);
        if facts.requires(key) && self.excludes(&goal, value) {
            return Some(false);
        }
        self.excludes(&goal, !value).then_some(true)
    }

    /// Whether [`Term::Members`] follows from `facts`.
    pub(super) fn rule_follows(
        &mut self,
        keys: Claim,
        values: Claim,
        facts: &Facts,
    ) -> Option<bool> {
        for key in facts.required() {
            if self.key_is(keys, key) == Some(true) {
                let goal = self.member_goal(key, facts);
                if self.excludes(&goal, values) {
                    return Some(false);
                }
            }
        }
        self.candidates(keys, !values, facts).is_empty().then_some(true)
    }

    /// What the member `key` satisfies if it is there.
    fn member_goal(&mut self, key: Key, facts: &Facts) -> Vec<Claim> {
        let mut goal =
            facts.members.get(&key).map(|member| member.value.clone()).unwrap_or_default();
        let rules = facts.member_rules.iter();
        goal.extend(rules.filter(|(keys, _)| self.key_is(*keys, key) == Some(true)).map(|it| it.1));
        goal
    }

    fn key_is(&mut self, claim: Claim, key: Key) -> Option<bool> {
        self.budget.charge(1);
        self.key_tests.get(&(claim, key)).copied().unwrap_or_else(|| {
            let answer = self.try_value(&[claim], self.claims.keys[key].as_str().into());
            let holds = (answer != Err(Unknown)).then_some(answer.is_ok());
            self.key_tests.insert((claim, key), holds);
            holds
        })
    }

    fn is_one_of(&mut self, keys: impl Iterator<Item = Key>) -> Claim {
        let names: Vec<Json> = keys.map(|key| self.claims.keys[key].as_str().into()).collect();
        self.budget.charge(names.len());
        self.claims.listed(&names)
    }

    /// The keys that satisfy `keys` and whose member could satisfy `value`: each that the facts
    /// name, and of the others one for each way in which the facts can tell them apart.
    fn candidates(&mut self, keys: Claim, value: Claim, facts: &Facts) -> Candidates {
        let mut found = Vec::new();
        for &key in facts.members.keys() {
            if self.budget.spend(1).is_none() {
                return vec![None];
            }
            let fits = self.key_is(keys, key);
            if fits != Some(false) {
                let goal = self.member_goal(key, facts);
                found.extend((!self.excludes(&goal, value)).then_some(fits.map(|_| key)));
            }
        }
        found.sort_by_key(|key| !key.is_some_and(|key| facts.requires(key)));
        let is_string = self.claims.add(Term::Is(Kinds::STRING));
        let key = [is_string, keys, !self.is_one_of(facts.members.keys().copied())];
        let some_members = facts.some_members.iter().map(|&(keys, _)| (keys, Claim::TRUE));
        let tests: Vec<_> = facts.member_rules.iter().copied().chain(some_members).collect();
        self.unnamed_keys(&key, &[value], &tests, &mut found);
        found
    }

    /// Adds a key for each outcome of `tests`, which are rules about members.
    fn unnamed_keys(
        &mut self,
        key: &[Claim],
        value: &[Claim],
        tests: &[(Claim, Claim)],
        found: &mut Candidates,
    ) {
        if self.budget.spend(1).is_none() {
            return found.push(None);
        }
        if self.solve(value) == Err(Empty) || self.solve(key) == Err(Empty) {
            return;
        }
        if let Some((&(keys, values), rest)) = tests.split_first() {
            self.unnamed_keys(&[key, &[!keys]].concat(), value, rest, found);
            self.unnamed_keys(&[key, &[keys]].concat(), &[value, &[values]].concat(), rest, found);
            return;
        }
        // The empty key makes a puzzling witness, so it comes last.
        let lengths = [self.claims.at_least(1), Claim::TRUE];
        let answer = first_of(lengths, |length| self.solve(&[key, &[length]].concat()));
        let name = answer.as_ref().ok().and_then(|sample| sample.json.as_str());
        found.push(name.map(|name| self.claims.keys.add(name.to_owned())));
    }
}
