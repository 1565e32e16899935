//! What is settled about a value in one case of the search.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use toolcast_core::json::{Json, Kinds};
use toolcast_core::schema::Span;

use super::claim::{Claim, Key, Term};

/// Claims that cannot be taken apart, sorted for those who build a value from them.
#[derive(Clone, Default)]
pub struct Facts {
    pub size: Span,
    /// Those about a string or a number itself.
    pub scalar: Vec<(Claim, Rc<Term>)>,

    pub items: BTreeMap<usize, Vec<Claim>>,
    /// What every item from a position on satisfies.
    pub item_rules: Vec<(usize, Claim)>,
    pub counters: Vec<Counter>,
    pub is_unique: Option<bool>,

    pub members: BTreeMap<Key, MemberFacts>,
    /// Every member with such a key has such a value.
    pub member_rules: Vec<(Claim, Claim)>,
    /// Some member has such a key and such a value.
    pub some_members: Vec<(Claim, Claim)>,
}

#[derive(Clone, Default)]
pub struct MemberFacts {
    pub is_required: bool,
    pub value: Vec<Claim>,
}

/// A [`Term::Count`] that must hold, or must not.
#[derive(Clone, Copy)]
pub struct Counter {
    pub from: usize,
    pub item: Claim,
    pub least: u64,
    pub is_reached: bool,
}

impl Facts {
    /// `term` is that of `claim`.
    pub fn add(&mut self, claim: Claim, term: Rc<Term>) {
        match (&*term, claim.is_positive()) {
            (&Term::Size(size), true) => self.size.min = self.size.min.max(size),
            (&Term::Size(size), false) => self.size = self.size.at_most(size - 1),
            (&Term::Item(position, item), holds) => {
                self.items.entry(position).or_default().push(item.signed(holds));
                if !holds {
                    self.size.min = self.size.min.max(position as u64 + 1);
                }
            }
            (&Term::Count { from, item, least: 1 }, false) => self.item_rules.push((from, !item)),
            (&Term::Count { from, item, least }, is_reached) => {
                self.counters.push(Counter { from, item, least, is_reached });
            }
            (Term::Unique, holds) => self.is_unique = Some(holds),
            (&Term::Member(key, value), true) => {
                self.members.entry(key).or_default().value.push(value);
            }
            (&Term::Member(key, value), false) => self.require(key, !value),
            (&Term::Members { keys, values }, true) => self.member_rules.push((keys, values)),
            (&Term::Members { keys, values }, false) => self.some_members.push((keys, !values)),
            (Term::Opaque(_), _) => {}
            _ => self.scalar.push((claim, term)),
        }
    }

    /// The term of each scalar fact, and whether it holds.
    pub fn scalar_terms(&self) -> impl Iterator<Item = (&Term, bool)> {
        self.scalar.iter().map(|(claim, term)| (&**term, claim.is_positive()))
    }

    pub fn require(&mut self, key: Key, value: Claim) {
        let member = self.members.entry(key).or_default();
        member.is_required = true;
        member.value.push(value);
    }

    pub fn requires(&self, key: Key) -> bool {
        self.members.get(&key).is_some_and(|member| member.is_required)
    }

    pub fn required(&self) -> impl Iterator<Item = Key> {
        self.members.iter().filter(|(_, member)| member.is_required).map(|(&key, _)| key)
    }

    pub fn has_room_for(&self, size: u64) -> bool {
        self.size.max.is_none_or(|max| size <= max)
    }

    /// What the item at `position` satisfies, counters aside.
    pub fn item(&self, position: usize) -> Vec<Claim> {
        let rules = self.item_rules.iter().filter(|(from, _)| *from <= position);
        let own = self.items.get(&position).into_iter().flatten();
        own.chain(rules.map(|(_, item)| item)).copied().collect()
    }
}

/// The facts so far, and the claims that are still to become facts.
#[derive(Clone, Default)]
pub struct Case {
    /// One of [`Kinds::EACH`].
    pub kind: Kinds,
    /// The value itself, if it is given.
    pub value: Option<Json>,
    pub facts: Facts,
    /// Whether each positive claim has been assumed to hold, or not to.
    pub assumed: HashMap<Claim, bool>,
    /// What has been found to follow, and with `None` not to follow yet.
    pub derived: HashMap<Claim, Option<bool>>,
    /// Assumed, and not yet taken apart.
    pub pending: Vec<Claim>,
    /// One of each list holds.
    pub choices: Vec<Vec<Claim>>,
    /// Claims whose meaning depends on which branches match.
    pub waiting: Vec<Claim>,
}
