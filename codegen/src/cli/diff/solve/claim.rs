//! Statements about one value. Equal statements are stored once, so a claim meets its own negation.

use std::collections::{BTreeMap, HashSet};
use std::ops::Not;
use std::rc::Rc;

use toolcast_compile::Interner;
use toolcast_core::json::{Identity, Json, Kinds, Number, Text};
use toolcast_core::schema::{Format, Mode, NodeId, Pattern, Span};

/// A term or its negation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Claim(usize);

impl Claim {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    pub fn positive(self) -> Self {
        Self(self.0 & !1)
    }

    /// Itself, or its negation unless `holds`.
    pub fn signed(self, holds: bool) -> Self {
        if holds { self } else { !self }
    }
}

impl Not for Claim {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// An index into [`Claims::keys`].
pub type Key = usize;

/// Those from `Size` on are said only of a value whose type they suit.
#[derive(PartialEq, Eq, Hash)]
pub enum Term {
    All(Vec<Claim>),
    Is(Kinds),
    /// It matches the node, closing aside.
    Matches(NodeId, Mode),
    /// With these nodes on it, no closed object in it has an undeclared key.
    Closes(Vec<NodeId>),
    /// What the node leaves unevaluated matches its `unevaluated*`.
    Unevaluated(NodeId, Mode),
    /// One of the types that are generated for this root holds it.
    Fits(NodeId, usize),
    /// It is one of these values without parts, which are sorted by [`Identity`].
    Among(Vec<Json>),
    /// It has at least this many characters, items or members.
    Size(u64),
    Above {
        bound: Number,
        or_equal: bool,
    },
    Multiple(Number),
    /// An `f64` gives its digits back.
    Float,
    Pattern(Pattern),
    Format(Format),
    /// The item, if there is one, satisfies the claim.
    Item(usize, Claim),
    /// At least `least` of the items from position `from` on satisfy `item`.
    Count {
        from: usize,
        item: Claim,
        least: u64,
    },
    Unique,
    /// The member, if there is one, satisfies the claim.
    Member(Key, Claim),
    /// Each member whose key satisfies `keys` satisfies `values`.
    Members {
        keys: Claim,
        values: Claim,
    },
    /// A closing that is too complex to expand.
    Opaque(Vec<NodeId>),
}

pub struct Claims {
    terms: Interner<Term>,
    pub keys: Interner<String>,
}

impl Claims {
    pub fn new() -> Self {
        let mut terms = Interner::default();
        terms.add(Term::All(Vec::new()));
        Self { terms, keys: Interner::default() }
    }

    pub fn add(&mut self, term: Term) -> Claim {
        Claim(self.terms.add(term) << 1)
    }

    pub fn term(&self, claim: Claim) -> Rc<Term> {
        Rc::clone(&self.terms[claim.0 >> 1])
    }

    pub fn all(&mut self, parts: impl IntoIterator<Item = Claim>) -> Claim {
        let (mut kept, mut seen) = (Vec::new(), HashSet::new());
        for part in parts {
            if part == Claim::FALSE || seen.contains(&!part) {
                return Claim::FALSE;
            }
            if part != Claim::TRUE && seen.insert(part) {
                kept.push(part);
            }
        }
        if let [only] = kept[..] { only } else { self.add(Term::All(kept)) }
    }

    pub fn any(&mut self, parts: impl IntoIterator<Item = Claim>) -> Claim {
        !self.all(parts.into_iter().map(Claim::not))
    }

    pub fn either(&mut self, condition: Claim, then: Claim, otherwise: Claim) -> Claim {
        if then == otherwise {
            return then;
        }
        let cases = [self.all([condition, then]), self.all([!condition, otherwise])];
        self.any(cases)
    }

    pub fn at_least(&mut self, size: u64) -> Claim {
        if size == 0 { Claim::TRUE } else { self.add(Term::Size(size)) }
    }

    pub fn size(&mut self, Span { min, max }: Span) -> Claim {
        let min = self.at_least(min);
        let max = max.map(|max| !self.at_least(max.saturating_add(1)));
        self.all([min].into_iter().chain(max))
    }

    pub fn above(&mut self, bound: &Number, or_equal: bool) -> Claim {
        self.add(Term::Above { bound: bound.clone(), or_equal })
    }

    pub fn pattern(&mut self, pattern: &Pattern) -> Claim {
        self.add(Term::Pattern(pattern.clone()))
    }

    pub fn item(&mut self, position: usize, item: Claim) -> Claim {
        if item == Claim::TRUE { item } else { self.add(Term::Item(position, item)) }
    }

    pub fn count(&mut self, from: usize, item: Claim, least: u64) -> Claim {
        match (item, least) {
            (_, 0) => Claim::TRUE,
            (Claim::FALSE, _) => Claim::FALSE,
            _ => self.add(Term::Count { from, item, least }),
        }
    }

    pub fn items_from(&mut self, from: usize, item: Claim) -> Claim {
        !self.count(from, !item, 1)
    }

    pub fn member(&mut self, key: &str, value: Claim) -> Claim {
        let key = self.keys.add(key.to_owned());
        if value == Claim::TRUE { value } else { self.add(Term::Member(key, value)) }
    }

    pub fn has(&mut self, key: &str) -> Claim {
        !self.member(key, Claim::FALSE)
    }

    pub fn has_all(&mut self, keys: &[Text]) -> Claim {
        let each = Vec::from_iter(keys.iter().map(|key| self.has(key)));
        self.all(each)
    }

    pub fn members(&mut self, keys: Claim, values: Claim) -> Claim {
        if keys == Claim::FALSE || values == Claim::TRUE {
            return Claim::TRUE;
        }
        self.add(Term::Members { keys, values })
    }

    pub fn named<'k>(&mut self, keys: impl IntoIterator<Item = &'k str>) -> Claim {
        self.listed(&Vec::from_iter(keys.into_iter().map(Json::from)))
    }

    /// It equals one of `values`.
    pub fn listed<'v>(&mut self, values: impl IntoIterator<Item = &'v Json>) -> Claim {
        let is_container = |value: &&Json| Kinds::of(value).overlaps(Kinds::ARRAY | Kinds::OBJECT);
        let (containers, scalars): (Vec<_>, Vec<_>) = values.into_iter().partition(is_container);
        let mut options = Vec::from_iter(containers.iter().map(|it| self.has_the_parts_of(it)));
        let scalars = BTreeMap::from_iter(scalars.into_iter().map(|it| (Identity::of(it), it)));
        if !scalars.is_empty() {
            options.insert(0, self.add(Term::Among(scalars.into_values().cloned().collect())));
        }
        self.any(options)
    }

    fn has_the_parts_of(&mut self, container: &Json) -> Claim {
        let items = container.as_array().unwrap_or_default();
        let members = container.as_object().unwrap_or_default();
        let size = (items.len() + members.len()) as u64;
        let mut parts = vec![self.add(Term::Is(Kinds::of(container)))];
        for (position, item) in items.iter().enumerate() {
            let item = self.listed([item]);
            parts.push(self.item(position, item));
        }
        for (key, value) in members {
            let value = self.listed([value]);
            parts.push(!self.member(key, !value));
        }
        parts.push(self.size(Span { min: size, max: Some(size) }));
        self.all(parts)
    }
}
