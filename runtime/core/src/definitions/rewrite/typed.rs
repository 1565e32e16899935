//! Rewrites what a value of known types may hold into a [`Subset`]: bounds, items and members.

use std::collections::HashSet;

use super::flatten::either;
use super::merge::Merged;
use super::narrow::{Narrowed, Narrower, Place};
use super::schema::{
    Members, applies_to, is_anything, is_nothing, keyword, kinds_of_type, list, type_of_kinds,
};
use super::subset::{is_claude_key, is_openai_literal};
use super::tidy::drop_impossible_values;
use super::{Obstacle, Subset};
use crate::json::{Json, Kinds};

/// One schema's constraints, on their way to the definition or to its description.
struct Sorting {
    pending: Members,
    kept: Members,
    moved: Members,
}

impl Narrower<'_> {
    /// `is_conditional` says that rules already in words may depend on which members are present.
    pub(super) fn typed(
        &mut self,
        merged: &Merged,
        is_conditional: bool,
        place: &Place,
        phrases: &mut Vec<String>,
    ) -> Narrowed {
        let mut kinds = merged.kinds;
        let mut pending = merged.keywords.clone();
        pending.0.retain(|(key, _)| applies_to(key).is_some_and(|to| to.overlaps(kinds)));
        if let Some(Json::Array(values)) = pending.get_mut("enum") {
            values.retain(|value| kinds.overlaps(Kinds::of(value)));
        }
        if !drop_impossible_values(&mut pending) {
            return Ok(None);
        }
        if kinds == Kinds::NULL {
            pending.take("enum");
        }
        let mut sorting = Sorting { pending, kept: Members::default(), moved: Members::default() };
        let is_typed = kinds != Kinds::ALL;
        if is_typed && kinds.overlaps(Kinds::ARRAY) {
            self.items(&mut sorting, place)?;
        }
        if is_typed && kinds.overlaps(Kinds::OBJECT) {
            if merged.has_cases && self.subset == Subset::OpenAiStrict {
                return Err(place.obstacle("has members that belong to only some of its cases"));
            }
            if !self.members(&mut sorting, is_conditional, place)? {
                kinds = kinds.without(Kinds::OBJECT);
            }
        }
        let Sorting { pending, mut kept, mut moved } = sorting;
        for (key, value) in pending.0 {
            if self.subset.keeps(&key, &value) { &mut kept } else { &mut moved }.set(&key, value);
        }
        if is_typed {
            kept.0.insert(0, ("type".to_owned(), type_of_kinds(kinds)));
        }
        phrases.append(&mut self.rewriter.words.phrases(&moved.into()));
        Ok((kinds != Kinds::NONE).then_some(kept))
    }

    fn items(&mut self, sorting: &mut Sorting, place: &Place) -> Result<(), Obstacle> {
        let first = sorting.pending.take_list("prefixItems");
        let further = sorting.pending.take("items").unwrap_or(true.into());
        let most = sorting.pending.get("maxItems").and_then(Json::as_number);
        let has_no_more = is_nothing(&further)
            || most.is_some_and(|most| most.numeral().to_f64() <= first.len() as f64);
        let mut seen = HashSet::new();
        let choices = first.iter().chain(Some(&further).filter(|_| !has_no_more));
        let choices: Vec<Json> = choices.filter(|choice| seen.insert(*choice)).cloned().collect();
        if has_no_more && most.is_none_or(|most| most.numeral().to_f64() > first.len() as f64) {
            sorting.pending.set("maxItems", Json::Number((first.len() as u64).into()));
        }
        if choices.len() > 1 {
            sorting.moved.set("prefixItems", Json::Array(first));
            if !has_no_more {
                sorting.moved.set("items", further);
            }
        }
        let item = if choices.is_empty() { false.into() } else { either(choices) };
        let item = self.narrow(item, &place.child("*"))?.map(Json::from).unwrap_or_else(|| {
            sorting.pending.set("maxItems", Json::Number(0.into()));
            keyword("type", "null".into())
        });
        sorting.kept.set("items", item);
        Ok(())
    }

    /// Returns whether any object passes.
    fn members(
        &mut self,
        sorting: &mut Sorting,
        is_conditional: bool,
        place: &Place,
    ) -> Result<bool, Obstacle> {
        let pending = &mut sorting.pending;
        let mut declared = pending.take_map("properties");
        let mut required = pending.take_list("required");
        let others = pending.take("additionalProperties");
        let has_patterns = pending.has("patternProperties");
        let needed: HashSet<String> =
            required.iter().filter_map(Json::as_str).map(str::to_owned).collect();
        let mut known: HashSet<String> = declared.0.iter().map(|(name, _)| name.clone()).collect();
        for name in
            required.iter().filter_map(Json::as_str).filter(|&it| known.insert(it.to_owned()))
        {
            self.rewriter.spend(others.as_ref().map_or(0, Json::size))?;
            let schema = others.clone().filter(|_| !has_patterns).unwrap_or(true.into());
            declared.0.push((name.to_owned(), schema));
        }
        let is_map = others.is_none() && declared.is_empty() && !place.pointer.is_empty();
        let is_open = has_patterns || is_map || others.as_ref().is_some_and(|it| !is_nothing(it));
        if is_open && self.subset.is_strict() {
            return Err(place.obstacle("takes members that it does not name"));
        }
        let counts_members = is_conditional
            || pending.has_any(&["minProperties", "maxProperties", "dependentRequired"])
            || pending.has("propertyNames");
        let (mut properties, mut refused) = (Members::default(), Members::default());
        for (name, schema) in declared.0 {
            let is_required = needed.contains(&name);
            let is_forced = !is_required && self.subset == Subset::OpenAiStrict;
            let place = place.child(&name);
            let null_differs = is_forced
                && self.rewriter.document.kinds(&schema).overlaps(Kinds::NULL)
                && (counts_members || default(&schema) != Some(&Json::Null));
            match self.narrow(schema, &place)? {
                None if is_required => return Ok(false),
                None => refused.0.push((name, false.into())),
                Some(_) if null_differs => {
                    return Err(place.obstacle("may be null or absent, and the two differ"));
                }
                Some(_)
                    if self.subset == Subset::ClaudeStrict && !is_claude_key(&name)
                        || self.subset == Subset::OpenAiStrict && !is_openai_literal(&name) =>
                {
                    return Err(place.obstacle("has a name that the provider refuses"));
                }
                Some(schema) if is_forced => properties.0.push((name, or_null(schema).into())),
                Some(schema) => properties.0.push((name, schema.into())),
            }
        }
        if self.subset == Subset::OpenAiStrict {
            required = properties.0.iter().map(|(name, _)| name.as_str().into()).collect();
        }
        if !is_map {
            sorting.kept.set("properties", properties.into());
        }
        if !required.is_empty() || self.subset == Subset::OpenAiStrict {
            sorting.kept.set("required", Json::Array(required));
        }
        if !self.subset.is_strict() && (has_patterns || !others.as_ref().is_some_and(is_nothing)) {
            sorting.moved.set("properties", refused.into());
        }
        self.other_members(sorting, others, place)?;
        Ok(true)
    }

    fn other_members(
        &mut self,
        sorting: &mut Sorting,
        others: Option<Json>,
        place: &Place,
    ) -> Result<(), Obstacle> {
        const KEY: &str = "additionalProperties";
        match others {
            _ if self.subset.is_strict() => sorting.kept.set(KEY, false.into()),
            None => {}
            Some(others)
                if self.subset == Subset::Ollama || sorting.pending.has("patternProperties") =>
            {
                sorting.moved.set(KEY, others);
            }
            Some(others) if is_anything(&others) => sorting.kept.set(KEY, true.into()),
            Some(others) => {
                let narrowed = self.narrow(others, &place.child("*"))?;
                sorting.kept.set(KEY, narrowed.map_or(false.into(), Json::from));
            }
        }
        Ok(())
    }
}

fn default(schema: &Json) -> Option<&Json> {
    schema.get("default").or_else(|| list(schema.get("allOf")).iter().find_map(default))
}

/// A narrowed schema that also accepts `null`.
fn or_null(mut schema: Members) -> Members {
    let null = keyword("type", "null".into());
    let kinds = kinds_of_type(schema.get("type"));
    if let Some(Json::Array(branches)) = schema.get_mut("anyOf") {
        let takes_null = |branch: &Json| {
            branch.get("type").is_some_and(|it| kinds_of_type(Some(it)).overlaps(Kinds::NULL))
        };
        if !branches.iter().any(takes_null) {
            branches.push(null);
        }
    } else if kinds.overlaps(Kinds::OBJECT | Kinds::ARRAY) || schema.has("enum") {
        let mut outer = schema.take_all(&["title", "description"]);
        outer.set("anyOf", Json::Array(vec![schema.into(), null]));
        return outer;
    } else {
        schema.set("type", type_of_kinds(kinds | Kinds::NULL));
    }
    schema
}
