//! Rewrites a schema into a [`Subset`]: references, unions and the choice of types.
//! What one type of value may hold is the job of [`super::typed`].

use std::collections::HashSet;

use super::flatten::union;
use super::merge::Merged;
use super::rewriter::Rewriter;
use super::schema::{
    ANNOTATIONS, DEFS, Members, applies_to, both, keyword, list, map, reference, references,
    type_of_kinds,
};
use super::{Obstacle, Subset, words};
use crate::json::{Identity, Json, Kinds, push_key};

/// Far deeper than any strict mode goes. Other providers get the rest in words.
const MAX_DEPTH: usize = 40;

/// More alternatives than this are not compared pair by pair.
const MAX_COMPARED: usize = 256;

pub(super) struct Narrower<'a> {
    pub(super) rewriter: Rewriter<'a>,
    pub(super) subset: Subset,
    /// Whether references are inlined and unions multiplied out, which can be too much.
    expands: bool,
    /// The recursive schemas that go in OpenAI's `$defs`, not yet narrowed.
    shared: Vec<(String, Json)>,
}

/// Where in the arguments a schema applies.
#[derive(Debug, Clone, Default)]
pub(super) struct Place {
    /// A JSON pointer, with `*` for any item.
    pub(super) pointer: String,
    depth: usize,
    /// A recursive definition has been inlined on the way here.
    unrolled: bool,
}

impl Place {
    pub(super) fn child(&self, name: &str) -> Self {
        let mut pointer = self.pointer.clone();
        push_key(&mut pointer, name);
        Self { pointer, depth: self.depth + 1, ..*self }
    }

    pub(super) fn obstacle(&self, what: &str) -> Obstacle {
        let place = if self.pointer.is_empty() { "the root" } else { &self.pointer };
        Obstacle::Shape(format!("{place} {what}"))
    }
}

/// A schema in the subset, or `None` for one that accepts nothing.
pub(super) type Narrowed = Result<Option<Members>, Obstacle>;

impl<'a> Narrower<'a> {
    pub(super) fn new(rewriter: Rewriter<'a>, subset: Subset, expands: bool) -> Self {
        Self { rewriter, subset, expands, shared: Vec::new() }
    }

    /// The root schema, and the phrases that belong in the tool's description.
    pub(super) fn root(&mut self, mut root: Merged) -> Result<(Members, Vec<String>), Obstacle> {
        let mut phrases = std::mem::take(&mut root.phrases);
        let is_conditional = !phrases.is_empty();
        let schema = self.typed(&root, is_conditional, &Place::default(), &mut phrases)?;
        let mut schema = schema.ok_or(Obstacle::NoObject)?;
        let mut definitions = Members::default();
        while let Some((name, source)) = self.shared.get(definitions.0.len()).cloned() {
            let place = Place { pointer: format!("{DEFS}{name}"), ..Place::default() };
            let narrowed = self.expand(source, &place)?;
            let narrowed = narrowed.ok_or_else(|| place.obstacle("accepts no value"))?;
            definitions.0.push((name, narrowed.into()));
        }
        if !definitions.is_empty() {
            schema.set("$defs", definitions.into());
        }
        Ok((schema, phrases))
    }

    pub(super) fn narrow(&mut self, schema: Json, place: &Place) -> Narrowed {
        let names = applied_references(&schema);
        let recursive = names.iter().any(|name| self.rewriter.document.is_recursive(name));
        let stays = !names.is_empty() && !self.expands;
        match self.subset {
            Subset::ClaudeStrict if recursive => Err(place.obstacle("is recursive")),
            subset if subset.is_strict() && stays => Err(Obstacle::TooLarge),
            Subset::OpenAiStrict if recursive => self.share(schema).map(Some),
            subset if subset.is_strict() && place.depth > MAX_DEPTH => {
                Err(place.obstacle("is nested too deeply"))
            }
            _ if stays || (recursive && place.unrolled) || place.depth > MAX_DEPTH => {
                Ok(self.in_words(schema))
            }
            _ => self
                .expand(schema, &Place { unrolled: place.unrolled || recursive, ..place.clone() }),
        }
    }

    /// A reference to `schema` in the definition's own `$defs`.
    fn share(&mut self, schema: Json) -> Result<Members, Obstacle> {
        let mut constraints = Members::from(schema);
        let annotations = constraints.take_all(&ANNOTATIONS);
        let source = Json::from(constraints);
        let index = self.shared.iter().position(|(_, known)| *known == source);
        let index = index.unwrap_or(self.shared.len());
        if index == self.shared.len() {
            self.rewriter.spend(source.size())?;
            let mut name = references(&source).first().copied().unwrap_or_default().to_owned();
            if self.shared.iter().any(|(known, _)| *known == name) {
                // No name from the document has a hyphen.
                name = format!("{name}-{index}");
            }
            self.shared.push((name, source));
        }
        let link = keyword("$ref", Json::String(format!("{DEFS}{}", self.shared[index].0))).into();
        Ok(self.annotate(link, annotations, &[]))
    }

    /// The JSON type of `schema`, with all else in the description.
    fn in_words(&mut self, schema: Json) -> Option<Members> {
        let kinds = Some(self.rewriter.document.kinds(&schema)).filter(|it| *it != Kinds::NONE)?;
        let mut constraints = Members::from(schema);
        let annotations = constraints.take_all(&ANNOTATIONS);
        let mut typed = Members::default();
        if kinds != Kinds::ALL {
            typed.set("type", type_of_kinds(kinds));
            if kinds.overlaps(Kinds::ARRAY) {
                typed.set("items", Members::default().into());
            }
        }
        let phrase = self.rewriter.words.verbatim(&constraints.into());
        Some(self.annotate(typed, annotations, &[phrase]))
    }

    fn expand(&mut self, schema: Json, place: &Place) -> Narrowed {
        let mut merged = self.rewriter.merge(schema, 0)?;
        if merged.kinds == Kinds::ALL && !map(merged.keywords.get("properties")).is_empty() {
            merged.kinds = Kinds::OBJECT;
        }
        let annotations = merged.keywords.take_all(&ANNOTATIONS);
        let mut phrases = std::mem::take(&mut merged.phrases);
        let narrowed = match self.union_to_keep(&merged)? {
            _ if merged.kinds == Kinds::NONE => None,
            Some(index) => {
                let rule = merged.rest.remove(index);
                self.alternatives(merged, &rule, place, &mut phrases)?
            }
            None => {
                self.rewriter.flatten(&mut merged, 0)?;
                phrases.append(&mut merged.phrases);
                self.by_type(merged, place, &mut phrases)?
            }
        };
        Ok(narrowed.map(|schema| self.annotate(schema, annotations, &phrases)))
    }

    /// The union in `merged.rest` that is better shown as `anyOf` than said in words.
    fn union_to_keep(&mut self, merged: &Merged) -> Result<Option<usize>, Obstacle> {
        let own = map(merged.keywords.get("properties"));
        let own: HashSet<&String> = own.iter().map(|(name, _)| name).collect();
        if !self.expands && (!own.is_empty() || merged.rest.len() > 1) {
            return Ok(None);
        }
        for (index, rule) in merged.rest.iter().enumerate() {
            for branch in list(union(rule).and_then(|key| rule.get(key))) {
                if own.is_empty() {
                    return Ok(Some(index));
                }
                let branch = self.rewriter.merge(branch.clone(), 0)?;
                let is_new = |name: &String| !own.contains(name);
                if map(branch.keywords.get("properties")).iter().any(|(name, _)| is_new(name)) {
                    return Ok(Some(index));
                }
            }
        }
        Ok(None)
    }

    /// `anyOf`, with what `common` wants repeated in each branch of the union `rule`.
    fn alternatives(
        &mut self,
        mut common: Merged,
        rule: &Json,
        place: &Place,
        phrases: &mut Vec<String>,
    ) -> Narrowed {
        let branches = list(union(rule).and_then(|key| rule.get(key)));
        if rule.get("oneOf").is_some() && !self.are_disjoint(branches, common.kinds)? {
            phrases.push("match exactly one of the alternatives".to_owned());
        }
        common.keywords.0.retain(|(key, _)| applies_to(key).is_some());
        let unevaluated = common.keywords.take_all(&["unevaluatedProperties", "unevaluatedItems"]);
        let common = Json::from(common.into_schema());
        let place = Place { depth: place.depth + 1, ..place.clone() };
        let mut kept = Vec::new();
        for branch in branches {
            self.rewriter.spend(common.size())?;
            let mut whole = both(common.clone(), branch.clone());
            if !unevaluated.is_empty() {
                let mut closed = unevaluated.clone();
                closed.set("allOf", Json::Array(vec![whole]));
                whole = closed.into();
            }
            match self.narrow(whole, &place)? {
                Some(mut inner) if inner.0.len() == 1 && inner.has("anyOf") => {
                    kept.append(&mut inner.take_list("anyOf"));
                }
                other => kept.extend(other.map(Json::from)),
            }
        }
        Ok(any_of(kept))
    }

    /// Whether types, listed values or a required tag keep any value from matching two branches.
    /// Closing is no proof, since the strict reading counts a `oneOf`'s matches without it.
    fn are_disjoint(&mut self, branches: &[Json], kinds: Kinds) -> Result<bool, Obstacle> {
        if branches.len() > MAX_COMPARED {
            return Ok(false);
        }
        let document = self.rewriter.document;
        let mut known = Vec::new();
        for branch in branches {
            let merged = self.rewriter.merge(branch.clone(), 0)?;
            known.push((document.kinds(branch) & kinds, Json::from(merged.keywords)));
        }
        let differ = |a: &Json, b: &Json| match (document.values(a), document.values(b)) {
            (Some(a), Some(b)) => {
                let (few, many) = if a.len() < b.len() { (a, b) } else { (b, a) };
                let few: HashSet<_> = few.iter().map(Identity::of).collect();
                !many.iter().any(|value| few.contains(&Identity::of(value)))
            }
            _ => !document.kinds(a).overlaps(document.kinds(b)),
        };
        let tags_differ = |a: &Json, b: &Json| {
            let required = list(a.get("required")).iter().chain(list(b.get("required")));
            required.filter_map(Json::as_str).any(|name| {
                let [a, b] = [a, b].map(|side| side.get("properties")?.get(name));
                a.zip(b).is_some_and(|(a, b)| differ(a, b))
            })
        };
        Ok(known.iter().enumerate().all(|(index, (our_kinds, ours))| {
            known[..index].iter().all(|(their_kinds, theirs)| match *our_kinds & *their_kinds {
                Kinds::NONE => true,
                Kinds::OBJECT => tags_differ(ours, theirs),
                _ => differ(ours, theirs),
            })
        }))
    }

    /// One schema, or one for each type where the provider wants no list of types.
    fn by_type(
        &mut self,
        mut merged: Merged,
        place: &Place,
        phrases: &mut Vec<String>,
    ) -> Narrowed {
        let (kinds, is_conditional) = (merged.kinds, !phrases.is_empty());
        if kinds == Kinds::ALL && self.subset.is_strict() {
            return Err(place.obstacle("takes a value of any type"));
        }
        let splits = match self.subset {
            Subset::Ollama => false,
            Subset::Gemini => merged.keywords.has("enum"),
            _ => merged.keywords.has("enum") || kinds.overlaps(Kinds::OBJECT | Kinds::ARRAY),
        };
        if !splits || kinds.names().count() == 1 {
            return self.typed(&merged, is_conditional, place, phrases);
        }
        let mut kept = Vec::new();
        for name in kinds.names() {
            merged.kinds = super::schema::kinds_of_type(Some(&name.into()));
            let mut phrases = Vec::new();
            let typed = self.typed(&merged, is_conditional, place, &mut phrases)?;
            kept.extend(typed.map(|it| self.annotate(it, Members::default(), &phrases).into()));
        }
        Ok(any_of(kept))
    }

    /// Adds `annotations` and `phrases` to a narrowed schema, mostly as its description.
    fn annotate(&self, mut schema: Members, annotations: Members, phrases: &[String]) -> Members {
        let annotations = Json::from(annotations);
        let text = |value: Option<&Json>| value.and_then(Json::as_str).map(str::to_owned);
        let inner = text(schema.take("description").as_ref());
        let mut sentences: Vec<_> = inner.into_iter().collect();
        sentences.extend(phrases.iter().map(|phrase| format!("Must {phrase}.")));
        sentences.extend(words::annotations(&annotations));
        let mut added = Members::default();
        if let Some(title) = annotations.get("title").filter(|_| self.subset != Subset::Ollama) {
            schema.take("title");
            added.set("title", title.clone());
        }
        let own = text(annotations.get("description")).unwrap_or_default();
        let description = words::extend(&own, &sentences);
        if !description.is_empty() {
            added.set("description", Json::String(description));
        }
        // OpenAI takes nothing beside a reference.
        if schema.has("$ref") && !added.is_empty() {
            schema = keyword("anyOf", Json::Array(vec![schema.into()])).into();
        }
        let after_type = usize::from(schema.has("type"));
        schema.0.splice(after_type..after_type, added.0);
        schema
    }
}

fn any_of(mut schemas: Vec<Json>) -> Option<Members> {
    let mut seen = HashSet::new();
    schemas.retain(|schema| seen.insert(schema.clone()));
    match schemas.len() {
        0 | 1 => schemas.pop().map(Members::from),
        _ => Some(keyword("anyOf", Json::Array(schemas)).into()),
    }
}

/// The definitions that `schema` applies to its own value, without going through one of them.
fn applied_references(schema: &Json) -> Vec<&str> {
    let parts = list(schema.get("allOf")).iter().flat_map(applied_references);
    reference(schema).into_iter().chain(parts).collect()
}
