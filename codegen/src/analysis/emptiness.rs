//! Finds conjunctions that no value satisfies, and says why.

use toolcast_runtime::__private::{Kinds, Location, Node, NodeId, misspelt};

use super::schemas::{Contradiction, JSON_TYPES, Schemas};

/// How far to follow required members.
const MAX_DEPTH: usize = 64;

const SWAP: &str = "swap or widen the bounds";

impl Schemas {
    /// Why no value at all passes, where that can be seen.
    pub fn contradiction(&mut self, nodes: &[NodeId]) -> Option<Contradiction> {
        self.contradiction_within(nodes, MAX_DEPTH)
    }

    /// Why no value of one JSON type passes, though `type` allows it.
    pub fn contradiction_for(&mut self, nodes: &[NodeId], kind: Kinds) -> Option<Contradiction> {
        self.contradiction_of_kind(nodes, kind, MAX_DEPTH)
    }

    fn contradiction_within(&mut self, nodes: &[NodeId], depth: usize) -> Option<Contradiction> {
        let location = self.notes(*nodes.first()?).location.clone();
        let kinds = self.passing_kinds(nodes);
        let atoms = self.atoms(nodes);
        let declared =
            || atoms.iter().map(|&id| self[id].kinds).filter(|kinds| *kinds != Kinds::ALL);
        let typed = declared().fold(Kinds::ALL, |all, kinds| all & kinds);
        if let Some(values) = self
            .values(nodes)
            .filter(|values| !values.iter().any(|value| self.accepts(nodes, value)))
        {
            let cause = "none of its `enum` or `const` values passes its other keywords".to_owned();
            let listed = values.iter().fold(Kinds::NONE, |all, value| all | Kinds::of(value));
            let help = if values.is_empty() || typed == Kinds::NONE || typed.overlaps(listed) {
                "compare the values with the keywords beside them".to_owned()
            } else if typed.overlaps(Kinds::ARRAY) {
                "an `enum` for an array's items belongs under `items`".to_owned()
            } else {
                format!("`type` is {}, but the list has {}", in_words(typed), values[0])
            };
            return Some(Contradiction { location, cause, help });
        }
        if kinds == Kinds::NONE {
            let mut pairs = declared().flat_map(|a| declared().map(move |b| (a, b)));
            let cause = match pairs
                .find(|&(a, b)| a != Kinds::NONE && b != Kinds::NONE && !a.overlaps(b))
            {
                Some((a, b)) => format!("it has to be both {} and {}", in_words(a), in_words(b)),
                None => "it allows no type of value".to_owned(),
            };
            let help =
                "check `type` and `not`, here and in each schema that this one is combined with";
            return Some(Contradiction { location, cause, help: help.to_owned() });
        }
        let each = JSON_TYPES.into_iter().filter(|kind| kinds.overlaps(*kind));
        let causes: Option<Vec<_>> =
            each.map(|kind| self.contradiction_of_kind(nodes, kind, depth)).collect();
        causes?.into_iter().next()
    }

    fn contradiction_of_kind(
        &mut self,
        nodes: &[NodeId],
        kind: Kinds,
        depth: usize,
    ) -> Option<Contradiction> {
        let location = self.notes(*nodes.first()?).location.clone();
        let key = (nodes.to_vec(), kind);
        if let Some(known) = self.contradictions.get(&key) {
            return known.clone();
        }
        // A recursive schema meets itself here, and is given the benefit of the doubt.
        self.contradictions.insert(key.clone(), None);
        let atoms = self.atoms(nodes);
        let crossed = |noun: &str, of: fn(&Node) -> (Option<u64>, Option<u64>)| {
            let span = self.span(&atoms, of);
            let max = span.max.filter(|max| span.min > *max)?;
            let cause = format!("min{noun} {} exceeds max{noun} {max}", span.min);
            Some(Contradiction {
                location: location.child(&format!("min{noun}")),
                cause,
                help: SWAP.to_owned(),
            })
        };
        let found = match kind {
            Kinds::STRING => crossed("Length", |node| (node.min_length, node.max_length)),
            Kinds::ARRAY => crossed("Items", |node| (node.min_items, node.max_items)),
            Kinds::NUMBER => self.crossed_numbers(&atoms, &location),
            Kinds::OBJECT => {
                crossed("Properties", |node| (node.min_properties, node.max_properties)).or_else(
                    || self.impossible_member(nodes, &atoms, &location, depth.checked_sub(1)?),
                )
            }
            _ => None,
        };
        self.contradictions.insert(key, found.clone());
        found
    }

    fn crossed_numbers(&self, atoms: &[NodeId], location: &Location) -> Option<Contradiction> {
        let (low, high) = (self.lower_bound(atoms)?, self.upper_bound(atoms)?);
        let low_keyword = if low.exclusive { "exclusiveMinimum" } else { "minimum" };
        let high_keyword = if high.exclusive { "exclusiveMaximum" } else { "maximum" };
        let from = format!("{low_keyword} {}", low.value.as_str());
        let to = format!("{high_keyword} {}", high.value.as_str());
        let order = low.value.numeral().compare(high.value.numeral());
        let cause = if order.is_gt() {
            format!("{from} exceeds {to}")
        } else if order.is_eq() && (low.exclusive || high.exclusive) {
            format!("no number lies between {from} and {to}")
        } else if !self.passing_kinds(atoms).overlaps(Kinds::FRACTION)
            && self.whole_range(atoms).is_empty()
        {
            format!("no integer lies between {from} and {to}")
        } else {
            return None;
        };
        Some(Contradiction { location: location.child(low_keyword), cause, help: SWAP.to_owned() })
    }

    fn impossible_member(
        &mut self,
        nodes: &[NodeId],
        atoms: &[NodeId],
        location: &Location,
        depth: usize,
    ) -> Option<Contradiction> {
        self.required(nodes).iter().find_map(|key| {
            let member = self.sure_member(atoms, key);
            let forbids = |id: &NodeId| self[*id].kinds == Kinds::NONE;
            if member.iter().any(forbids) {
                return Some(self.required_but_forbidden(atoms, key, location));
            }
            self.contradiction_within(&member, depth)
        })
    }

    fn required_but_forbidden(
        &self,
        atoms: &[NodeId],
        key: &str,
        location: &Location,
    ) -> Contradiction {
        let holder = atoms.iter().find(|&&id| self[id].required.iter().any(|name| name == key));
        let declared =
            atoms.iter().flat_map(|&id| &self[id].properties).map(|(name, _)| name.as_str());
        let help = match misspelt(key, declared).filter(|meant| *meant != key) {
            Some(meant) => format!("did you mean {meant:?}?"),
            None => "declare it in the `properties` beside each `additionalProperties: false`, or take it out of `required`".to_owned(),
        };
        Contradiction {
            location: holder.map_or(location, |&id| &self.notes(id).location).child("required"),
            cause: format!("{key:?} is required, but not allowed"),
            help,
        }
    }
}

fn in_words(kinds: Kinds) -> String {
    kinds.names().collect::<Vec<_>>().join(" or ")
}
