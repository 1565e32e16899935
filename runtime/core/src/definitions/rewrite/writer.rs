//! Writes a schema in a [`Subset`]: references are inlined, `allOf` is merged, and a union is either
//! multiplied out or said in words.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::error::{Result, RewriteError};
use super::keywords::{Keywords, extend, has_type, must};
use super::object::Object;
use super::references;
use super::rewriter::Rewriter;
use super::subset::{Recursion, Subset};
use super::value::{Schemas, Value};
use super::words::{self, EXACTLY_ONE, NO_OTHERS, Scope};
use crate::json::{Json, Kinds, push_key};
use crate::schema::{Branches, Mode, Node, NodeId, Phrase};

/// Far deeper than any strict mode goes. Other providers get the rest in words.
const MAX_DEPTH: usize = 40;

const HAS_CASES: &str = "has members that belong to only some of its cases";

pub(super) struct Writer<'r, 'g> {
    rewriter: &'r Rewriter<'g>,
    subset: &'static Subset,
    /// Whether references are inlined and unions multiplied out, which can be too much.
    expands: bool,
    targets: HashSet<NodeId>,
    recursive: OnceCell<HashSet<NodeId>>,
    /// The recursive schemas that go in `$defs`, by name.
    definitions: Vec<(String, Schemas<'g>)>,
}

/// Where in the arguments a schema applies.
#[derive(Clone, Copy, Default)]
struct Place<'p> {
    /// The value that holds this one, and its key there, or `*`.
    parent: Option<(&'p Place<'p>, &'p str)>,
    /// The definition that the path starts in, if not at the root.
    definition: Option<&'p str>,
    depth: usize,
    /// A recursive schema has been inlined on the way here.
    is_unrolled: bool,
}

impl Place<'_> {
    fn child<'c>(&'c self, key: &'c str) -> Place<'c> {
        Place { parent: Some((self, key)), depth: self.depth + 1, ..*self }
    }

    fn is_root(&self) -> bool {
        self.parent.is_none() && self.definition.is_none()
    }

    fn pointer(&self) -> String {
        let Some((parent, key)) = self.parent else {
            return self.definition.map(|name| format!("#/$defs/{name}")).unwrap_or_default();
        };
        let mut pointer = parent.pointer();
        push_key(&mut pointer, key);
        pointer
    }

    fn error(&self, what: &str) -> RewriteError {
        let place = if self.is_root() { "the root".to_owned() } else { self.pointer() };
        RewriteError::Unsupported(format!("{place} {what}"))
    }
}

/// A schema in the subset, or `None` for one that accepts nothing.
type Written = Result<Option<Keywords>>;

impl<'r, 'g> Writer<'r, 'g> {
    pub fn new(rewriter: &'r Rewriter<'g>, subset: &'static Subset, expands: bool) -> Self {
        let targets = references::targets(rewriter.graph);
        Self {
            rewriter,
            subset,
            expands,
            targets,
            recursive: OnceCell::new(),
            definitions: Vec::new(),
        }
    }

    /// The root schema. What it cannot say goes in `phrases`.
    pub fn root(&mut self, root: &Value<'g>, phrases: &mut Vec<String>) -> Result<Keywords> {
        let schema =
            self.flattened(root, root.summary.kinds & Kinds::OBJECT, Place::default(), phrases)?;
        let mut schema = schema.ok_or(RewriteError::NoObject)?;
        let mut definitions = Keywords::default();
        while let Some((name, schemas)) = self.definitions.get(definitions.0.len()).cloned() {
            let place = Place { definition: Some(&name), ..Place::default() };
            let written =
                self.inline(schemas, place)?.ok_or_else(|| place.error("accepts no value"))?;
            definitions.0.push((name, written.into()));
        }
        if !definitions.0.is_empty() {
            schema.set("$defs", definitions.into());
        }
        Ok(schema)
    }

    fn write(&mut self, schemas: Schemas<'g>, place: Place<'_>) -> Written {
        let (graph, is_strict) = (self.rewriter.graph, self.subset.is_strict);
        if let Some(tags) = schemas.tags(graph) {
            let (mut schema, mut phrases) = (Keywords::typed(Kinds::STRING), Vec::new());
            self.list(tags, place, &mut schema, &mut phrases);
            return Ok(Some(self.annotate(schema, &[], &phrases)));
        }
        if !schemas.any.is_empty() {
            let (all, any, maybe) = (&schemas.all, &schemas.any, &schemas.maybe);
            let each = |it: &Vec<_>| Schemas {
                maybe: maybe.clone(),
                ..Schemas::of([&it[..], all].concat())
            };
            return self.any_of(any.iter().map(each), place);
        }
        let mut targets =
            if self.targets.is_empty() { Vec::new() } else { graph.conjuncts(&schemas.all) };
        targets.retain(|id| self.targets.contains(id));
        let is_recursive =
            |id: &&NodeId| self.recursive.get_or_init(|| references::recursive(graph)).contains(id);
        let recursive = targets.iter().find(is_recursive);
        let stays = !targets.is_empty() && !self.expands;
        match (recursive, self.subset.recursion) {
            (Some(_), Recursion::Refused) => Err(place.error("is recursive")),
            _ if is_strict && stays => Err(RewriteError::TooLarge),
            (Some(&target), Recursion::Referenced) => self.refer(schemas, target).map(Some),
            _ if is_strict && place.depth > MAX_DEPTH => Err(place.error("is nested too deeply")),
            _ if stays || recursive.is_some() && place.is_unrolled || place.depth > MAX_DEPTH => {
                Ok(self.quoted(&schemas))
            }
            _ => self.inline(
                schemas,
                Place { is_unrolled: place.is_unrolled || recursive.is_some(), ..place },
            ),
        }
    }

    /// `nodes` without the wrappers that only annotate a reference, and those wrappers.
    fn unwrap(&self, nodes: &[NodeId]) -> (Vec<NodeId>, Vec<NodeId>) {
        let graph = self.rewriter.graph;
        let (inner, mut wrappers) = (graph.unwrapped(nodes), graph.conjuncts(nodes));
        let kept: HashSet<NodeId> = graph.conjuncts(&inner).into_iter().collect();
        wrappers.retain(|id| !kept.contains(id));
        (inner, wrappers)
    }

    /// A reference to `schemas` in the definition's own `$defs`, named after `target`.
    fn refer(&mut self, schemas: Schemas<'g>, target: NodeId) -> Result<Keywords> {
        let (all, wrappers) = self.unwrap(&schemas.all);
        let schemas = Schemas { all, ..schemas };
        self.rewriter.spend(self.definitions.len() / 8)?;
        let known = self.definitions.iter().position(|(_, known)| *known == schemas);
        let index = known.unwrap_or(self.definitions.len());
        if known.is_none() {
            let mut name = self.rewriter.scratch().name(target, Mode::Strict);
            if self.definitions.iter().any(|(known, _)| *known == name) {
                // No printed name has a hyphen.
                name = format!("{name}-{index}");
            }
            self.definitions.push((name, schemas));
        }
        let link = Json::String(format!("#/$defs/{}", self.definitions[index].0));
        Ok(self.annotate(Keywords::one("$ref", link), &wrappers, &[]))
    }

    /// The JSON type of `schemas`, with all else in the description.
    fn quoted(&self, schemas: &Schemas<'g>) -> Option<Keywords> {
        let (all, wrappers) = self.unwrap(&schemas.all);
        let all = [&schemas.common[..], &all].concat();
        let kinds = Some(whole_types(self.rewriter.graph.passing_kinds(&all)))
            .filter(|it| *it != Kinds::NONE)?;
        let mut schema = Keywords::typed(kinds);
        if has_type(&schema.0, "array") {
            schema.set("items", Keywords::default().into());
        }
        let phrases: Vec<_> = all.iter().map(|&id| self.rewriter.quote(id, Mode::Strict)).collect();
        self.rewriter.spend(phrases.iter().map(String::len).sum()).ok();
        Some(self.annotate(schema, &wrappers, &phrases))
    }

    fn inline(&mut self, schemas: Schemas<'g>, place: Place<'_>) -> Written {
        let (value, mut phrases) = (self.rewriter.value(schemas)?, Vec::new());
        let mut kinds = value.summary.kinds;
        // A strict mode has no form for the other values that such a schema lets through.
        if self.subset.is_strict
            && kinds == Kinds::ALL
            && !value.summary.objects.properties.is_empty()
        {
            kinds = Kinds::OBJECT;
        }
        let schema = match self.union_to_keep(&value)? {
            Some(union) => self.branches(&value, union, place, &mut phrases)?,
            None => self.flattened(&value, kinds, place, &mut phrases)?,
        };
        self.rewriter.spend(phrases.iter().map(String::len).sum::<usize>() / 4)?;
        let Value { schemas, summary } = value;
        let own = if schemas.common.is_empty() {
            summary.nodes
        } else {
            summary.graph.conjuncts(&schemas.all)
        };
        Ok(schema.map(|schema| self.annotate(schema, &own, &phrases)))
    }

    /// The union that is better shown as `anyOf` than said in words.
    fn union_to_keep(&self, value: &Value<'g>) -> Result<Option<Branches<'g>>> {
        let Value { schemas, summary } = value;
        let unions: Vec<_> =
            summary.unions.iter().filter(|it| !schemas.open(it.branches).is_empty()).collect();
        if unions.is_empty() {
            return Ok(None);
        }
        let own: HashSet<&str> = summary.keys().into_iter().collect();
        if !self.expands && (!own.is_empty() || unions.len() + summary.conditionals.len() > 1) {
            return Ok(None);
        }
        for union in unions {
            for &branch in union.branches {
                if own.is_empty()
                    || self.rewriter.summary(&[branch])?.keys().iter().any(|key| !own.contains(key))
                {
                    return Ok(Some(*union));
                }
            }
        }
        Ok(None)
    }

    /// `anyOf`, with the rest of `value` repeated in each branch of `union`.
    fn branches(
        &mut self,
        value: &Value<'g>,
        union: Branches<'g>,
        place: Place<'_>,
        phrases: &mut Vec<String>,
    ) -> Written {
        let (rewriter, graph, Branches { branches, exclusive }) =
            (self.rewriter, self.rewriter.graph, union);
        let mut each =
            Schemas { common: graph.unwrapped(&value.summary.roots), ..value.schemas.clone() };
        let mut alone = Node::default();
        *(if exclusive { &mut alone.one_of } else { &mut alone.any_of }) = branches.to_vec();
        match each.common.iter().position(|&id| graph[id] == alone) {
            Some(owner) => drop(each.common.remove(owner)),
            None => each.chosen.push(branches),
        }
        let kinds = value.summary.kinds;
        if exclusive && !rewriter.are_apart(branches, kinds) {
            phrases.push(EXACTLY_ONE.to_owned());
        }
        // Branches that match together pool their keys. A strict mode has to close each alone.
        if !exclusive
            && !self.subset.is_strict
            && !rewriter.are_apart(branches, kinds & (Kinds::OBJECT | Kinds::ARRAY))
        {
            each.add_maybe(graph, branches.iter().copied());
        }
        self.any_of(branches.iter().map(|&id| Schemas { all: vec![id], ..each.clone() }), place)
    }

    fn any_of(&mut self, choices: impl Iterator<Item = Schemas<'g>>, place: Place<'_>) -> Written {
        let mut kept = Vec::new();
        for schemas in choices {
            let Some(mut schema) =
                self.write(schemas, Place { depth: place.depth + 1, ..place })?
            else {
                continue;
            };
            match &mut schema.0[..] {
                [(key, Json::Array(inner))] if key == "anyOf" => {
                    kept.extend(inner.drain(..).map(Keywords::from))
                }
                _ => kept.push(schema),
            }
        }
        Ok(Keywords::any_of(kept))
    }

    /// `value` with its unions in words: one schema, or one for each type where that is needed.
    fn flattened(
        &mut self,
        value: &Value<'g>,
        mut kinds: Kinds,
        place: Place<'_>,
        phrases: &mut Vec<String>,
    ) -> Written {
        let (rewriter, summary, subset) = (self.rewriter, &value.summary, self.subset);
        let mut values = summary.values();
        if let Some(values) = &mut values {
            values.retain(|value| kinds.overlaps(Kinds::of(value)));
            rewriter.drop_refused(values, &summary.nodes);
            kinds = values.iter().fold(Kinds::NONE, |all, value| all | Kinds::of(value));
        }
        let kinds = whole_types(kinds);
        match kinds {
            Kinds::NONE => return Ok(None),
            Kinds::ALL if subset.is_strict => return Err(place.error("takes a value of any type")),
            _ => {}
        }
        let object = kinds
            .overlaps(Kinds::OBJECT)
            .then(|| rewriter.object(value, subset.is_strict))
            .transpose()?;
        phrases.append(&mut rewriter.rule_phrases(
            value,
            kinds,
            object.as_ref().map(|it| &it.shown),
        ));
        let flat = Flat { value, values, object, is_conditional: !phrases.is_empty() };
        let splits = flat.values.is_some() && !subset.lists_mixed_types
            || subset.is_strict && kinds.overlaps(Kinds::OBJECT | Kinds::ARRAY);
        if !splits || kinds.names().count() == 1 {
            return self.typed(&flat, kinds, place, phrases);
        }
        let mut kept = Vec::new();
        for (_, kind) in
            Kinds::NAMED.into_iter().filter(|(name, _)| kinds.names().any(|it| it == *name))
        {
            let mut phrases = Vec::new();
            let typed = self.typed(&flat, kind, place, &mut phrases)?;
            kept.extend(typed.map(|schema| self.annotate(schema, &[], &phrases)));
        }
        Ok(Keywords::any_of(kept))
    }

    /// What a value of `kinds` may hold: its items, its members and its bounds.
    fn typed(
        &mut self,
        flat: &Flat<'_, 'g>,
        mut kinds: Kinds,
        place: Place<'_>,
        phrases: &mut Vec<String>,
    ) -> Written {
        let summary = &flat.value.summary;
        let (mut schema, mut nested, mut constraints) =
            (Keywords::default(), Vec::new(), summary.constraints());
        if kinds.overlaps(Kinds::ARRAY)
            && let Some(most) = self.items(flat.value, kinds, place, &mut schema, &mut nested)?
        {
            let mut summary = summary.clone();
            summary.arrays.count = summary.arrays.count.at_most(most);
            constraints = summary.constraints();
        }
        if let Some(object) = flat.object.as_ref().filter(|_| kinds.overlaps(Kinds::OBJECT)) {
            // Whether a member is present can matter to another rule.
            let counts_members =
                flat.is_conditional || constraints.iter().any(|it| it.kinds() == Kinds::OBJECT);
            match self.members(object, kinds, counts_members, place, &mut nested)? {
                Some(mut members) => schema.0.append(&mut members.0),
                None if kinds == Kinds::ALL => nested.push("not be an object".to_owned()),
                None => kinds = kinds.without(Kinds::OBJECT),
            }
        }
        if let Some(values) = flat.values.as_ref().filter(|_| kinds != Kinds::NULL) {
            let values = values.iter().filter(|value| kinds.overlaps(Kinds::of(value)));
            self.list(values.cloned().collect(), place, &mut schema, phrases);
        }
        constraints.retain(|&constraint| {
            if !constraint.kinds().overlaps(kinds) {
                return false;
            }
            let kept = self.subset.keeps(constraint).filter(|_| !schema.has(constraint.keyword()));
            kept.map(|value| schema.set(constraint.keyword(), value)).is_none()
        });
        phrases.append(&mut words::constraint_phrases(constraints));
        // A format that is not asserted is only a hint, which a list of values makes needless.
        let hint = summary.nodes.iter().find_map(|&id| summary.graph.notes(id).text("format"));
        match hint.filter(|_| kinds.overlaps(Kinds::STRING) && flat.values.is_none()) {
            Some(name) if self.subset.formats.contains(&name) && !schema.has("format") => {
                schema.set("format", name.into())
            }
            hint => phrases.extend(hint.map(|name| Phrase::format(name).to_string())),
        }
        phrases.append(&mut nested);
        schema.0.splice(0..0, Keywords::typed(kinds).0);
        Ok((kinds != Kinds::NONE).then_some(schema))
    }

    fn list(
        &self,
        values: Vec<Json>,
        place: Place<'_>,
        schema: &mut Keywords,
        phrases: &mut Vec<String>,
    ) {
        if !place.is_root() && values.iter().all(|value| self.subset.can_list(value)) {
            schema.set("enum", Json::Array(values));
        } else {
            phrases.push(Phrase::listed(&values).to_string());
        }
    }

    /// Writes one schema for all items. Gives their number, if the schemas on them limit it.
    fn items(
        &mut self,
        value: &Value<'g>,
        kinds: Kinds,
        place: Place<'_>,
        schema: &mut Keywords,
        phrases: &mut Vec<String>,
    ) -> Result<Option<u64>> {
        let (rewriter, graph, summary) = (self.rewriter, self.rewriter.graph, &value.summary);
        let is_sole = |node: &Node| !node.applies_in_place() && node.contains.is_none();
        let item = |at: usize| -> Vec<NodeId> {
            let of = |&id: &NodeId| {
                graph.item(id, at).or(graph[id].unevaluated_items.filter(|_| is_sole(&graph[id])))
            };
            summary.nodes.iter().filter_map(of).collect()
        };
        rewriter.spend(summary.arrays.prefix * summary.nodes.len())?;
        let positions = (0..=summary.arrays.prefix)
            .take_while(|&at| summary.arrays.count.max.is_none_or(|max| (at as u64) < max));
        let (mut choices, mut most): (Vec<_>, _) = (positions.map(item).collect(), None);
        if let Some(end) = choices.iter().position(|choice| rewriter.is_nothing(choice)) {
            choices.truncate(end);
            most = Some(end as u64);
        }
        let (mut schemas, is_empty) = (Schemas::default(), choices.is_empty());
        rewriter.choose(&mut schemas, choices, true)?;
        let mut optional = rewriter.rivals(value)?.unwrap_or_else(|| {
            schemas.maybe.clone_from(&value.schemas.maybe);
            Vec::new()
        });
        optional
            .extend(rewriter.cases(value, Kinds::ARRAY)?.into_iter().flat_map(|case| case.nodes));
        let of_items = |node: &'g Node| {
            node.prefix_items.iter().chain(&node.items).chain(&node.unevaluated_items)
        };
        schemas.add_maybe(graph, optional.iter().flat_map(|&id| of_items(&graph[id])).copied());
        for node in graph.each(&summary.nodes) {
            let mut unsaid = Node::default();
            if !is_sole(node) {
                unsaid.unevaluated_items = node.unevaluated_items;
                schemas.add_maybe(graph, node.unevaluated_items);
            }
            if !schemas.any.is_empty() {
                unsaid.prefix_items.clone_from(&node.prefix_items);
                let rest = node.items.or(node.unevaluated_items.filter(|_| is_sole(node)));
                unsaid.items = rest.filter(|&id| !rewriter.is_nothing(&[id]));
            }
            phrases.append(&mut rewriter.keyword_phrases(&unsaid, Scope::TOP));
        }
        match if is_empty { None } else { self.write(schemas, place.child("*"))? } {
            Some(item) if item.0.is_empty() && kinds == Kinds::ALL => {}
            Some(item) => schema.set("items", item.into()),
            None => {
                schema.set("items", Keywords::typed(Kinds::NULL).into());
                most = Some(0);
            }
        }
        Ok(most)
    }

    /// The keywords for the members of `object`, or `None` if no object passes.
    fn members(
        &mut self,
        object: &Object<'g>,
        kinds: Kinds,
        counts_members: bool,
        place: Place<'_>,
        phrases: &mut Vec<String>,
    ) -> Written {
        let (rewriter, subset) = (self.rewriter, self.subset);
        let is_map = object.members.is_empty() && !object.is_closed && !place.is_root();
        if object.has_cases && subset.requires_all {
            return Err(place.error(HAS_CASES));
        }
        if subset.is_strict && (object.is_open || is_map) {
            return Err(place.error("takes members that it does not name"));
        }
        if subset.is_strict && object.has_rivals && !object.is_closed {
            return Err(place.error(HAS_CASES));
        }
        phrases.extend_from_slice(&object.phrases);
        let is_closed = object.is_closed || subset.is_strict;
        let (needed, mut properties) = (
            object.required.iter().map(String::as_str).collect::<HashSet<_>>(),
            Keywords::default(),
        );
        for (key, schemas) in &object.members {
            let (place, is_required) = (place.child(key), needed.contains(key));
            match self.write(schemas.clone(), place)? {
                None if is_required => return Ok(None),
                None if is_closed => {}
                None => phrases.push(format!("not have `{key}`")),
                Some(mut schema) => {
                    if !is_required && subset.requires_all {
                        if self.null_differs(schemas, counts_members) {
                            return Err(place.error("may be null or absent, and the two differ"));
                        }
                        schema = or_null(schema);
                    }
                    if !(subset.takes_key)(key) {
                        return Err(place.error("has a name that the provider refuses"));
                    }
                    properties.0.push(((*key).to_owned(), schema.into()));
                }
            }
        }
        let names = properties.0.iter().map(|(key, _)| key);
        let required: Vec<&String> =
            if subset.requires_all { names.collect() } else { object.required.iter().collect() };
        let required: Vec<Json> = required.into_iter().map(|key| key.as_str().into()).collect();
        let mut schema = Keywords::default();
        if !is_map || !object.others.all.is_empty() && kinds != Kinds::ALL {
            schema.set("properties", properties.into());
        }
        if !required.is_empty() || subset.requires_all {
            schema.set("required", Json::Array(required));
        }
        match (subset.has("additionalProperties"), is_closed) {
            (true, true) => schema.set("additionalProperties", false.into()),
            (false, true) => phrases.push(NO_OTHERS.to_owned()),
            (true, false) if object.others.all.is_empty() => {}
            (true, false) => {
                let others = self.write(object.others.clone(), place.child("*"))?;
                let others = others.map_or(false.into(), |it| {
                    if it.0.is_empty() { true.into() } else { it.into() }
                });
                schema.set("additionalProperties", others);
            }
            (false, false) => {
                for &id in &object.others.all {
                    let others = Node { additional_properties: Some(id), ..Node::default() };
                    phrases.append(&mut rewriter.keyword_phrases(&others, Scope::TOP));
                }
            }
        }
        Ok(Some(schema))
    }

    /// Whether an optional member can be null, and that means something else than its absence.
    fn null_differs(&self, schemas: &Schemas<'g>, counts_members: bool) -> bool {
        let graph = self.rewriter.graph;
        let takes_null = |nodes: &Vec<NodeId>| graph.passing_kinds(nodes).overlaps(Kinds::NULL);
        let default = || {
            graph.conjuncts(&schemas.all).into_iter().find_map(|id| graph.notes(id).get("default"))
        };
        takes_null(&schemas.all)
            && (schemas.any.is_empty() || schemas.any.iter().any(takes_null))
            && (counts_members || default() != Some(&Json::Null))
    }

    /// Adds the annotations of `nodes`, and `phrases`, mostly as the description.
    fn annotate(&self, mut schema: Keywords, nodes: &[NodeId], phrases: &[String]) -> Keywords {
        let mut own = self.rewriter.annotations(nodes);
        let mut added = Keywords::default();
        if let Some(title) = own.take("title").filter(|_| self.subset.has("title")) {
            schema.take("title");
            added.set("title", title);
        }
        let text =
            |it: Option<Json>| if let Some(Json::String(text)) = it { Some(text) } else { None };
        let mut description = text(own.take("description")).unwrap_or_default();
        let mut sentences = Vec::from_iter(text(schema.take("description")));
        sentences.append(&mut must(phrases));
        sentences.append(&mut words::annotation_sentences(&own.into()));
        if !sentences.is_empty() {
            description = extend(&description, &sentences);
        }
        if !description.is_empty() {
            added.set("description", Json::String(description));
        }
        // OpenAI takes nothing beside a reference.
        if schema.has("$ref") && !added.0.is_empty() {
            schema = Keywords::one("anyOf", Json::Array(vec![schema.into()]));
        }
        let after_type = usize::from(schema.has("type"));
        schema.0.splice(after_type..after_type, added.0);
        schema
    }
}

/// A value whose unions and conditionals have gone into words.
struct Flat<'v, 'g> {
    value: &'v Value<'g>,
    values: Option<Vec<Json>>,
    object: Option<Object<'g>>,
    is_conditional: bool,
}

/// `type` has no name for fractions alone.
fn whole_types(kinds: Kinds) -> Kinds {
    if kinds.overlaps(Kinds::FRACTION) { kinds | Kinds::NUMBER } else { kinds }
}

/// A written schema that also accepts `null`.
fn or_null(mut schema: Keywords) -> Keywords {
    let null = Json::from(Keywords::typed(Kinds::NULL));
    let is_scalar = !["$ref", "enum", "properties", "items"].iter().any(|key| schema.has(key));
    if let Some(Json::Array(branches)) = schema.get_mut("anyOf") {
        if !branches.iter().filter_map(Json::as_object).any(|it| has_type(it, "null")) {
            branches.push(null);
        }
    } else if !is_scalar {
        let mut outer = schema.take_all(&["title", "description"]);
        outer.set("anyOf", Json::Array(vec![schema.into(), null]));
        return outer;
    } else if !has_type(&schema.0, "null") {
        match schema.get_mut("type") {
            Some(Json::Array(names)) => names.push("null".into()),
            Some(name) => *name = Json::Array(vec![std::mem::take(name), "null".into()]),
            None => {}
        }
    }
    schema
}
