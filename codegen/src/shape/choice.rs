//! Tells apart the alternatives of a union that are all objects or all arrays.
//!
//! A variant's decoder reads its alternative alone. That is the whole truth where alternatives
//! exclude one another. Where they overlap, a value that one accepts alone may still be invalid, and
//! the union is then checked; and a valid value may fit none alone, and then goes to a merged variant.

use std::collections::HashMap;

use toolcast_core::json::{Json, Kinds};
use toolcast_core::slim::Collect;

use super::parts::Part;
use super::shaper::Shaper;
use super::types::{Choice, Try, TypeId, Union};
use crate::analysis::{Alternative, FlatPosition, Position, Split, Tagged};

pub(super) struct Chooser<'c, 's> {
    pub shaper: &'c mut Shaper<'s>,
    pub union: &'c mut Union,
    pub id: TypeId,
    pub position: &'c Position,
    pub split: &'c Split,
    pub part: &'c Part,
    /// The variant for values that fit no alternative alone, once there is one.
    pub merged: Option<usize>,
}

/// Which of some alternatives could have a key, so that not every pair has to be compared.
#[derive(Default)]
struct Keys {
    flats: Vec<FlatPosition>,
    declaring: HashMap<String, Vec<usize>>,
    /// Those that may have keys which they do not declare.
    open: Vec<usize>,
}

impl Keys {
    fn may_have(&self, key: &str) -> impl Iterator<Item = usize> {
        self.declaring.get(key).map_or(&[][..], Vec::as_slice).iter().chain(&self.open).copied()
    }
}

impl Chooser<'_, '_> {
    pub fn choose(mut self) -> Choice {
        if self.part.has_overlap {
            self.check_the_union();
        }
        self.among(&self.part.unlisted, "")
    }

    /// `tags` names the tag values that led here.
    fn among(&mut self, alternatives: &[Alternative], tags: &str) -> Choice {
        if let [only] = alternatives {
            let label = (!tags.is_empty()).then(|| tags.to_owned());
            let label = label.unwrap_or_else(|| self.labels(alternatives, "").remove(0));
            return Choice::Variant(self.variant(only, label));
        }
        let tagged = self.shaper.schemas.tag(alternatives, Kinds::STRING);
        let tagged = tagged.filter(|_| self.part.kind == Kinds::OBJECT);
        let Some(Tagged { key, groups }) = tagged else { return self.untagged(alternatives, tags) };
        let case = |(values, group): (Vec<Json>, Vec<Alternative>)| {
            let words = values.iter().filter_map(Json::as_str).map(str::to_owned).collect_vec();
            let title = self.shaper.branch_name(&group[0]).filter(|_| words.len() > 1);
            let word = title.unwrap_or_else(|| words[..words.len().min(3)].join(" or "));
            let label = if tags.is_empty() { word } else { format!("{tags} {word}") };
            // An empty tag still has to name its variant.
            let choice = self.among(&group, if label.is_empty() { "empty" } else { &label });
            (words, choice)
        };
        Choice::Tag { key, cases: groups.into_iter().map(case).collect_vec() }
    }

    fn untagged(&mut self, alternatives: &[Alternative], tags: &str) -> Choice {
        let keys = self.index_keys(alternatives);
        let disjoint = self.shaper.schemas.all_disjoint(alternatives, self.part.kind);
        if !disjoint && !self.alone_is_enough(alternatives, &keys) {
            self.check_the_union();
        }
        let is_total = |one: &Alternative| self.shaper.leaves_free(&one.nodes, self.part.kind);
        let total = alternatives.iter().position(is_total);
        let is_partial = |one: &Alternative| self.shaper.schemas.needs_other_branches(&one.nodes);
        let needs_merged = !disjoint
            && total.is_none()
            && self.split.inclusive
            && alternatives.iter().any(is_partial);
        let own_keys = if needs_merged { None } else { self.own_keys(alternatives, &keys) };
        let mut tries: Vec<Try> = Vec::new();
        for (one, label) in alternatives.iter().zip(self.labels(alternatives, tags)) {
            let variant = self.variant(one, label);
            tries.push(Try { variant, nodes: one.nodes.clone(), asks_checker: false });
        }
        if let Some(keys) = own_keys {
            return Choice::Keys(
                keys.into_iter().zip(tries.iter().map(|it| it.variant)).collect_vec(),
            );
        }
        let last = match total {
            Some(total) => tries.remove(total).variant,
            // At a loose position the checker cannot pick a variant, so a value that fits none needs its own.
            None if needs_merged || self.position.is_loose() => self.merged(),
            None => tries.remove(tries.len() - 1).variant,
        };
        let start = self.union.tries.len();
        self.union.tries.extend(tries);
        Choice::Trial { tries: start..self.union.tries.len(), last }
    }

    fn index_keys(&mut self, alternatives: &[Alternative]) -> Keys {
        let (mut keys, is_object) = (Keys::default(), self.part.kind == Kinds::OBJECT);
        for (at, one) in alternatives.iter().enumerate() {
            let flat = self.shaper.schemas.flatten(&self.alone(one));
            let nodes = [&flat.always[..], &flat.sometimes, &flat.tests].concat();
            let schemas = &mut *self.shaper.schemas;
            let has_patterns = schemas.each(&nodes).any(|node| !node.pattern_properties.is_empty());
            if !is_object || has_patterns || schemas.member(&flat, None).is_some() {
                keys.open.push(at);
            }
            for key in schemas.declared(&nodes) {
                keys.declaring.entry(key.to_owned()).or_default().push(at);
            }
            keys.flats.push(flat);
        }
        keys
    }

    /// The keys that a value of the alternative surely has.
    fn required(&self, one: &Alternative) -> Vec<String> {
        if self.part.kind == Kinds::OBJECT {
            self.shaper.schemas.required(&one.nodes).iter().map(|key| key.to_string()).collect_vec()
        } else {
            Vec::new()
        }
    }

    /// Whether a value that one alternative accepts alone is valid, whatever the others make of it.
    fn alone_is_enough(&mut self, alternatives: &[Alternative], keys: &Keys) -> bool {
        alternatives.iter().enumerate().all(|(other_at, other)| {
            let required = self.required(other);
            let rarest = required.iter().min_by_key(|&key| keys.declaring.get(key).map(Vec::len));
            let every = || (0..alternatives.len()).collect_vec();
            let rivals = rarest.map_or_else(every, |key| keys.may_have(key).collect_vec());
            rivals.into_iter().filter(|&at| at != other_at).all(|at| {
                let (schemas, nodes) = (&mut *self.shaper.schemas, &alternatives[at].nodes);
                required.iter().any(|key| schemas.member(&keys.flats[at], Some(key)).is_none())
                    || schemas.disjoint(nodes, &other.nodes, self.part.kind)
                    || (!self.split.exclusive && !schemas.may_close(&other.nodes, nodes))
            })
        })
    }

    /// For each alternative, a required key that no other can hold.
    fn own_keys(&mut self, alternatives: &[Alternative], keys: &Keys) -> Option<Vec<String>> {
        let own_key = |(at, one): (usize, &Alternative)| {
            self.required(one).into_iter().find(|key| {
                let mut others = keys.may_have(key).filter(|&other| other != at);
                others.all(|other| {
                    self.shaper.schemas.member(&keys.flats[other], Some(key)).is_none()
                })
            })
        };
        alternatives.iter().enumerate().map(own_key).try_collect_vec()
    }

    fn check_the_union(&mut self) {
        if !self.position.is_loose() {
            self.shaper.types[self.id].checked =
                Some(if self.split.exclusive { "overlapping oneOf" } else { "overlapping anyOf" });
        }
    }

    fn alone(&self, alternative: &Alternative) -> Position {
        let (must, may) = (alternative.nodes.clone(), self.position.may.clone());
        self.shaper.schemas.normalise(&Position { must, may, approximate: false })
    }

    fn variant(&mut self, alternative: &Alternative, label: String) -> usize {
        let description =
            alternative.branches.last().and_then(|&branch| self.shaper.description(&[branch]));
        let mut origin = self.shaper.variant_origin(self.id, &label, description.clone());
        self.shaper.adopt_definition(&alternative.nodes, &mut origin);
        let ty = self.shaper.container(self.alone(alternative), self.part.kind, &origin);
        let ty = self.shaper.mapped(&self.shaper.branch_definitions(alternative), ty);
        self.union.hold(label, description, ty)
    }

    fn merged(&mut self) -> usize {
        if let Some(known) = self.merged {
            return known;
        }
        let description =
            Some("A value that draws on more than one of the other variants.".to_owned());
        let label = if self.part.kind == Kinds::OBJECT { "mixed" } else { "mixed list" };
        let origin = self.shaper.variant_origin(self.id, label, description.clone());
        let ty = self.shaper.container(self.position.clone(), self.part.kind, &origin);
        *self.merged.insert(self.union.hold(label.to_owned(), description, ty))
    }

    fn labels(&self, alternatives: &[Alternative], tags: &str) -> Vec<String> {
        let labels = self.shaper.labels(alternatives, self.part.kind).into_iter();
        labels.map(|label| format!("{tags} {label}").trim().to_owned()).collect_vec()
    }
}
