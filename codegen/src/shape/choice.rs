//! Tells apart the alternatives of a union that are all objects or all arrays.
//!
//! A variant's decoder reads its alternative alone. That is the whole truth where alternatives
//! exclude one another. Where they overlap, a value that one accepts alone may still be invalid, and
//! the union is then checked; and a valid value may fit none alone, and then goes to a merged variant.

use toolcast_core::json::Kinds;

use super::parts::Part;
use super::shaper::Shaper;
use super::types::{Choice, Content, Try, TypeId, Union, Variant};
use crate::analysis::{Alternative, Flat, Position, Split, Tagged};

pub(super) struct Chooser<'c, 's> {
    shaper: &'c mut Shaper<'s>,
    union: &'c mut Union,
    id: TypeId,
    position: &'c Position,
    split: &'c Split,
    part: &'c Part,
    merged: Option<usize>,
}

impl Shaper<'_> {
    pub(super) fn all_disjoint(&self, alternatives: &[Alternative], kind: Kinds) -> bool {
        let before =
            |at: usize| alternatives[..at].iter().map(move |earlier| (earlier, &alternatives[at]));
        (0..alternatives.len())
            .flat_map(before)
            .all(|(a, b)| self.schemas.disjoint(&a.nodes, &b.nodes, kind))
    }
}

impl<'c, 's> Chooser<'c, 's> {
    pub fn new(
        shaper: &'c mut Shaper<'s>,
        union: &'c mut Union,
        id: TypeId,
        position: &'c Position,
        split: &'c Split,
        part: &'c Part,
    ) -> Self {
        Self { shaper, union, id, position, split, part, merged: None }
    }

    pub fn choose(mut self) -> Choice {
        if self.part.contested {
            self.check_the_union();
        }
        self.among(&self.part.holders, "")
    }

    /// `tags` names the tag values that led here.
    fn among(&mut self, alternatives: &[Alternative], tags: &str) -> Choice {
        if let [only] = alternatives {
            let label =
                if tags.is_empty() { self.label(only, alternatives, "") } else { tags.to_owned() };
            return Choice::Variant(self.variant(only, label));
        }
        let tagged =
            self.shaper.schemas.tag(alternatives).filter(|_| self.part.kind == Kinds::OBJECT);
        let Some(Tagged { key, groups }) = tagged else { return self.untagged(alternatives, tags) };
        let case = |(words, group): (Vec<String>, Vec<Alternative>)| {
            let title = self.shaper.branch_name(&group[0]).filter(|_| words.len() > 1);
            let word = title.unwrap_or_else(|| words[..words.len().min(3)].join(" or "));
            let label = if tags.is_empty() { word } else { format!("{tags} {word}") };
            // An empty tag still has to name its variant.
            let choice = self.among(&group, if label.is_empty() { "empty" } else { &label });
            (words, choice)
        };
        Choice::Tag { key, cases: groups.into_iter().map(case).collect() }
    }

    fn untagged(&mut self, alternatives: &[Alternative], tags: &str) -> Choice {
        let flats: Vec<Flat> =
            alternatives.iter().map(|one| self.shaper.schemas.flatten(&self.alone(one))).collect();
        let disjoint = self.shaper.all_disjoint(alternatives, self.part.kind);
        if !disjoint && !self.alone_is_enough(alternatives, &flats) {
            self.check_the_union();
        }
        let is_total = |one: &Alternative| self.shaper.leaves_free(&one.nodes, self.part.kind);
        let total = alternatives.iter().position(is_total);
        let leaning =
            alternatives.iter().any(|one| self.shaper.schemas.leans_on_others(&one.nodes));
        let needs_merged = !disjoint && total.is_none() && self.split.inclusive && leaning;
        let keys = if needs_merged { None } else { self.own_keys(alternatives, &flats) };
        let mut tries: Vec<Try> = Vec::new();
        for one in alternatives {
            let variant = self.variant(one, self.label(one, alternatives, tags));
            tries.push(Try { variant, nodes: one.nodes.clone(), asks_checker: false });
        }
        if let Some(keys) = keys {
            return Choice::Keys(
                keys.into_iter().zip(tries).map(|(key, one)| (key, one.variant)).collect(),
            );
        }
        let last = match total {
            Some(total) => tries.remove(total).variant,
            // The checker cannot vouch for a variant at a loose position, so there a miss needs somewhere to go.
            None if needs_merged || self.position.is_loose() => self.merged(),
            None => tries.remove(tries.len() - 1).variant,
        };
        Choice::Trial { tries, last }
    }

    /// Whether a value that one alternative accepts alone is valid, whatever the others make of it.
    fn alone_is_enough(&mut self, alternatives: &[Alternative], flats: &[Flat]) -> bool {
        let (kind, exclusive) = (self.part.kind, self.split.exclusive);
        let schemas = &mut *self.shaper.schemas;
        alternatives.iter().zip(flats).enumerate().all(|(at, (one, flat))| {
            let mut others = alternatives
                .iter()
                .enumerate()
                .filter(|(other, _)| *other != at)
                .map(|(_, other)| &other.nodes);
            others.all(|other| {
                let lacks_a_key = kind == Kinds::OBJECT
                    && schemas
                        .required(other)
                        .iter()
                        .any(|key| schemas.member(flat, Some(key)).is_none());
                lacks_a_key
                    || schemas.disjoint(&one.nodes, other, kind)
                    || (!exclusive && !schemas.may_close(other, &one.nodes))
            })
        })
    }

    /// For each alternative, a required key that no other can hold.
    fn own_keys(&mut self, alternatives: &[Alternative], flats: &[Flat]) -> Option<Vec<String>> {
        let schemas = &mut *self.shaper.schemas;
        let own_key = |(at, one): (usize, &Alternative)| {
            schemas.required(&one.nodes).into_iter().find(|key| {
                flats
                    .iter()
                    .enumerate()
                    .all(|(other, flat)| other == at || schemas.member(flat, Some(key)).is_none())
            })
        };
        (self.part.kind == Kinds::OBJECT)
            .then(|| alternatives.iter().enumerate().map(own_key).collect())?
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
        let ty = self.shaper.by_branch(alternative, ty);
        self.union.push(Variant { label, description, content: Content::Holds(ty) })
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
        *self.merged.insert(self.union.push(Variant {
            label: label.to_owned(),
            description,
            content: Content::Holds(ty),
        }))
    }

    /// A title, or else what sets the alternative apart from its siblings.
    fn label(&self, one: &Alternative, siblings: &[Alternative], tags: &str) -> String {
        let is_shared = |name: &String| {
            siblings
                .iter()
                .filter(|other| self.shaper.branch_name(other).as_ref() == Some(name))
                .count()
                > 1
        };
        let name = self.shaper.branch_name(one).filter(|name| !is_shared(name));
        let name = name.unwrap_or_else(|| {
            if self.part.kind == Kinds::OBJECT {
                self.object_label(one, siblings)
            } else {
                self.array_label(one)
            }
        });
        format!("{tags} {name}").trim().to_owned()
    }

    fn object_label(&self, one: &Alternative, siblings: &[Alternative]) -> String {
        let schemas = &*self.shaper.schemas;
        let declared = |one: &Alternative| -> Vec<String> {
            let atoms = schemas.atoms(&one.nodes);
            atoms
                .iter()
                .flat_map(|&id| schemas[id].properties.iter().map(|(name, _)| name.clone()))
                .collect()
        };
        let apart = |keys: &dyn Fn(&Alternative) -> Vec<String>| {
            let all: Vec<Vec<String>> = siblings.iter().map(keys).collect();
            let holders = |key: &String| all.iter().filter(|keys| keys.contains(key)).count();
            let own = keys(one).into_iter().find(|key| holders(key) == 1);
            let rare: Vec<String> =
                keys(one).into_iter().filter(|key| holders(key) < all.len()).take(2).collect();
            own.or((!rare.is_empty()).then(|| rare.join(" and ")))
        };
        let fallback = || if declared(one).is_empty() { "map" } else { "object" }.to_owned();
        // A number or a boolean can tag an object too.
        let constants = |one: &Alternative| -> Vec<String> {
            let atoms = schemas.atoms(&one.nodes);
            let constant = |key: String| match schemas
                .values(&schemas.sure_member(&atoms, &key))?
                .as_slice()
            {
                [only] => Some(format!(
                    "{key} {}",
                    only.as_str().map_or_else(|| only.to_string(), str::to_owned)
                )),
                _ => None,
            };
            schemas.required(&one.nodes).into_iter().filter_map(constant).collect()
        };
        apart(&|one| schemas.required(&one.nodes))
            .or_else(|| apart(&constants))
            .or_else(|| apart(&declared))
            .unwrap_or_else(fallback)
    }

    fn array_label(&self, one: &Alternative) -> String {
        let schemas = &*self.shaper.schemas;
        let atoms = schemas.atoms(&one.nodes);
        if atoms.iter().any(|&id| !schemas[id].prefix_items.is_empty()) {
            return "tuple".to_owned();
        }
        let items: Vec<_> = atoms.iter().filter_map(|&id| schemas[id].items).collect();
        let named =
            schemas.unwrapped(&items).first().and_then(|&id| schemas.notes(id).name.clone());
        let kinds: Vec<&str> = schemas.passing_kinds(&items).names().collect();
        let item = named.or_else(|| (kinds.len() == 1).then(|| kinds[0].to_owned()));
        format!("{} list", item.unwrap_or_default())
    }
}
