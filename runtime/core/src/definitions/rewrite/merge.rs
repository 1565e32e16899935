//! Merges a schema with its `$ref` target and `allOf` members into one set of keywords.
//! Nothing is lost: what has no merged form is set aside in [`Merged::rest`].

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

use super::Obstacle;
use super::document::MAX_CHAIN;
use super::rewriter::Rewriter;
use super::schema::{
    Members, applies_to, both, is_anything, is_nothing, keyword, kinds_of_type, kinds_of_values,
    list, map, reference, type_of_kinds,
};
use crate::json::{Identity, Json, Kinds};

/// Keywords that never merge, each with those that belong to it.
const SET_ASIDE: [&[&str]; 6] = [
    &["anyOf"],
    &["oneOf"],
    &["not"],
    &["if", "then", "else"],
    &["dependentSchemas"],
    &["contains", "minContains", "maxContains"],
];

/// The keywords that decide which members an object has, and what they hold.
const MEMBERS: [&str; 3] = ["properties", "patternProperties", "additionalProperties"];

#[derive(Debug, Clone, Default)]
pub(super) struct Merged {
    pub(super) kinds: Kinds,
    /// Without `type`, `$ref`, `allOf` and what is in `rest`. A `const` is an `enum` here.
    pub(super) keywords: Members,
    /// Schemas that the value must also match.
    pub(super) rest: Vec<Json>,
    /// Constraints already put into words, each to follow "must".
    pub(super) phrases: Vec<String>,
    /// Some properties belong to only some of the cases that were flattened into this.
    pub(super) has_cases: bool,
}

impl Rewriter<'_> {
    pub(super) fn merge(&mut self, schema: Json, depth: usize) -> Result<Merged, Obstacle> {
        if depth > MAX_CHAIN {
            return Err(Obstacle::Endless);
        }
        if is_nothing(&schema) || schema.get("not").is_some_and(is_anything) {
            return Ok(Merged { kinds: Kinds::NONE, ..Merged::default() });
        }
        let target = reference(&schema).map(|name| self.document.definition(name));
        self.spend(target.map_or(0, Json::size))?;
        let mut keywords = Members::from(schema);
        keywords.take("$ref");
        let parts = target.cloned().into_iter().chain(keywords.take_list("allOf"));
        let unevaluated = keywords.take("unevaluatedProperties");
        let mut merged = Merged::new(keywords);
        for part in parts {
            let mut part = self.merge(part, depth + 1)?;
            // `unevaluatedProperties` sees only its own schema, so it must not meet the other's.
            if part.keywords.has("unevaluatedProperties") && merged.names_members() {
                self.flatten(&mut part, depth + 1)?;
            }
            if merged.keywords.has("unevaluatedProperties") && part.names_members() {
                self.flatten(&mut merged, depth + 1)?;
            }
            self.spend(merged.copies_for(&part) + part.copies_for(&merged))?;
            merged.absorb(part);
        }
        merged.settle(unevaluated);
        Ok(merged)
    }
}

impl Merged {
    fn new(mut keywords: Members) -> Self {
        let kinds = kinds_of_type(keywords.take("type").as_ref());
        let groups = SET_ASIDE.iter().map(|keys| (keys[0], keywords.take_all(keys)));
        let rest = groups.filter(|(key, group)| group.has(key)).map(|(_, it)| it.into()).collect();
        let constant = keywords.take("const");
        let mut merged = Self { kinds, keywords, rest, ..Self::default() };
        if let Some(value) = constant {
            merged.add("enum", Json::Array(vec![value]));
        }
        merged
    }

    /// The schema again, less its phrases.
    pub(super) fn into_schema(self) -> Members {
        let mut schema = self.keywords;
        if self.kinds != Kinds::ALL {
            schema.0.insert(0, ("type".to_owned(), type_of_kinds(self.kinds)));
        }
        if !self.rest.is_empty() {
            schema.set("allOf", Json::Array(self.rest));
        }
        schema
    }

    fn has_branches(&self) -> bool {
        let keys = ["anyOf", "oneOf", "if", "dependentSchemas"];
        self.rest.iter().any(|schema| keys.iter().any(|key| schema.get(key).is_some()))
    }

    fn names_members(&self) -> bool {
        self.keywords.has_any(&MEMBERS) || self.has_branches()
    }

    /// The bytes that it takes to apply this `additionalProperties` to each property of `other`.
    fn copies_for(&self, other: &Self) -> usize {
        let each = self.keywords.get("additionalProperties").map_or(0, Json::size);
        each.saturating_mul(map(other.keywords.get("properties")).len())
    }

    /// Gives the `unevaluated*` keywords their plain form where they have one.
    fn settle(&mut self, unevaluated: Option<Json>) {
        if let Some(others) = unevaluated
            && !self.keywords.has_any(&["additionalProperties", "unevaluatedProperties"])
        {
            let plain = !self.has_branches();
            let key = if plain { "additionalProperties" } else { "unevaluatedProperties" };
            self.keywords.set(key, others);
        }
        if self.rest.is_empty()
            && let Some(others) = self.keywords.take("unevaluatedItems")
            && !self.keywords.has("items")
        {
            self.keywords.set("items", others);
        }
        if let Some(Json::Array(values)) = self.keywords.get_mut("enum") {
            values.retain(|value| self.kinds.overlaps(Kinds::of(value)));
            self.kinds = self.kinds & kinds_of_values(values);
        }
    }

    fn absorb(&mut self, mut other: Self) {
        self.kinds = self.kinds & other.kinds;
        self.has_cases |= other.has_cases;
        self.rest.append(&mut other.rest);
        self.phrases.append(&mut other.phrases);
        if self.keywords.has_any(&MEMBERS) && other.keywords.has_any(&MEMBERS) {
            self.absorb_members(other.keywords.take_all(&MEMBERS));
        }
        let items = ["prefixItems", "items"];
        if (self.keywords.has("prefixItems") && other.keywords.has_any(&items))
            || (other.keywords.has("prefixItems") && self.keywords.has_any(&items))
        {
            self.rest.push(other.keywords.take_all(&items).into());
        }
        for (key, value) in other.keywords.0 {
            self.add(&key, value);
        }
    }

    fn absorb_members(&mut self, mut theirs: Members) {
        let mut ours = self.keywords.take_all(&MEMBERS);
        if ours.has("patternProperties") || theirs.has("patternProperties") {
            // Which of the other side's names a pattern matches is not worked out.
            for side in [&mut ours, &mut theirs] {
                if side.get("additionalProperties").is_some_and(|others| !is_anything(others)) {
                    self.rest.push(side.clone().into());
                    side.set("additionalProperties", true.into());
                }
            }
        }
        let others = [&mut ours, &mut theirs].map(|side| side.take("additionalProperties"));
        let [our_others, their_others] = others.clone().map(|it| it.unwrap_or(true.into()));
        let properties = join(
            (ours.take_map("properties"), &our_others),
            (theirs.take_map("properties"), &their_others),
        );
        let patterns = join(
            (ours.take_map("patternProperties"), &true.into()),
            (theirs.take_map("patternProperties"), &true.into()),
        );
        for (key, map) in [("properties", properties), ("patternProperties", patterns)] {
            if !map.is_empty() {
                self.keywords.set(key, map.into());
            }
        }
        if let Some(others) = others.into_iter().flatten().reduce(both) {
            self.keywords.set("additionalProperties", others);
        }
    }

    /// Adds one keyword, which must hold along with any of the same name.
    pub(super) fn add(&mut self, key: &str, new: Json) {
        let Some(old) = self.keywords.get_mut(key) else { return self.keywords.set(key, new) };
        match (key, old, new) {
            (_, old, new) if *old == new => {}
            ("enum", Json::Array(old), new) => {
                let allowed: HashSet<_> = list(Some(&new)).iter().map(Identity::of).collect();
                old.retain(|value| allowed.contains(&Identity::of(value)));
            }
            ("required", Json::Array(old), Json::Array(mut new)) => {
                let known: HashSet<&Json> = old.iter().collect();
                new.retain(|name| !known.contains(name));
                old.append(&mut new);
            }
            ("description", Json::String(old), Json::String(new)) => {
                *old = format!("{old}\n{new}");
            }
            ("items" | "propertyNames", old, new) => *old = both(std::mem::take(old), new),
            (_, Json::Number(old), Json::Number(new))
                if tighter(key) == Some(new.numeral().compare(old.numeral())) =>
            {
                *old = new
            }
            _ if tighter(key).is_some() => {}
            (_, _, new) if applies_to(key).is_some() => self.rest.push(keyword(key, new)),
            // Of two annotations the outer stands.
            _ => {}
        }
    }
}

/// Joins two maps of subschemas, each given with what it wants of a name that it lacks.
fn join(ours: (Members, &Json), theirs: (Members, &Json)) -> Members {
    let ((ours, our_others), (theirs, their_others)) = (ours, theirs);
    let order: Vec<String> = theirs.0.iter().map(|(name, _)| name.clone()).collect();
    let mut theirs: HashMap<String, Json> = theirs.0.into_iter().collect();
    let mut joined = Vec::new();
    for (name, schema) in ours.0 {
        let other = theirs.remove(&name).unwrap_or_else(|| their_others.clone());
        joined.push((name, both(schema, other)));
    }
    joined.extend(
        order
            .iter()
            .filter_map(|name| theirs.remove_entry(name))
            .map(|(name, it)| (name, both(it, our_others.clone()))),
    );
    Members(joined)
}

/// Which way a bound moves to allow less.
fn tighter(key: &str) -> Option<Ordering> {
    match key {
        "minimum" | "exclusiveMinimum" | "minLength" | "minItems" | "minProperties" => {
            Some(Ordering::Greater)
        }
        "maximum" | "exclusiveMaximum" | "maxLength" | "maxItems" | "maxProperties" => {
            Some(Ordering::Less)
        }
        _ => None,
    }
}
