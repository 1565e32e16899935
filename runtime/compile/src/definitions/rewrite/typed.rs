//! Writes one value in a subset once its unions have gone into words: its types, bounds, items
//! and members.

use super::error::{Result, unsupported};
use super::keywords::{Keywords, Pending, has_type, whole_types};
use super::object::Object;
use super::value::{Merged, Schemas};
use super::words::{NO_OTHERS, constraint_phrases};
use super::writer::{Path, Writer};
use crate::json::{Json, Kinds, Text};
use crate::schema::{Node, NodeId, Phrase, Summary};
use crate::slim::{Collect, PushAll, SmallSet};

const HAS_CASES: &str = "has members that belong to only some of its cases";

struct TypedWriter<'v, 'g> {
    writer: &'v Writer<'v, 'g>,
    value: &'v Merged<'v, 'g>,
    path: Path,
    kinds: Kinds,
    listed: Option<Vec<Json>>,
    object: Option<Box<Object<'g>>>,
    /// Its unions, conditionals and the like, in words.
    rules: Vec<String>,
}

impl<'g> Writer<'_, 'g> {
    /// The values of `value` that are of `kinds`, with its unions in words: one schema, or one for
    /// each type where the provider wants no list of types.
    #[inline]
    pub fn flat(
        &self,
        value: &Merged<'_, 'g>,
        kinds: Kinds,
        path: Path,
    ) -> Result<Option<Pending>> {
        let Self { rewriter, subset, .. } = self;
        let (mut kinds, mut listed) = (kinds & value.summary.kinds, value.summary.values());
        if let Some(values) = &mut listed {
            values.retain(|value| kinds.overlaps(Kinds::of(value)));
            rewriter.drop_refused(values, &value.summary.nodes);
            kinds = values.iter().fold(Kinds::NONE, |all, value| all | Kinds::of(value));
        }
        let kinds = whole_types(kinds);
        if kinds == Kinds::ALL && subset.is_strict {
            return unsupported("takes a value of any type");
        }
        let object = match kinds.overlaps(Kinds::OBJECT) {
            true => Some(Box::new(rewriter.object(value, subset.is_strict)?)),
            false => None,
        };
        let rules = rewriter.rule_phrases(value, kinds, object.as_ref().map(|it| &it.shown));
        let splits = listed.is_some() && !subset.lists_mixed_types
            || subset.is_strict && kinds.overlaps(Kinds::OBJECT | Kinds::ARRAY);
        let mut flat = TypedWriter { writer: self, value, path, kinds, listed, object, rules };
        let mut pending = if splits && kinds.names().count() > 1 {
            let (mut each, names) = (Vec::new(), kinds.names().collect_vec());
            for (_, kind) in Kinds::NAMED.into_iter().filter(|(name, _)| names.contains(name)) {
                each.extend(flat.typed(kind)?.map(|it| it.finish(&[], false)));
            }
            Keywords::any_of(each).map(Pending::from)
        } else {
            flat.typed(kinds)?
        };
        if let Some(pending) = pending.as_mut().filter(|_| !flat.rules.is_empty()) {
            pending.phrases.splice(0..0, flat.rules);
        }
        Ok(pending)
    }
}

impl<'g> TypedWriter<'_, 'g> {
    /// Writes the schemas on the member of that key, or on any item. `None` if they accept nothing.
    #[inline]
    fn child(&self, schemas: Schemas<'g>, key: &str) -> Result<Option<Keywords>> {
        self.writer.write(schemas, self.path.deeper()).map_err(|error| error.under("", key))
    }

    #[inline]
    fn typed(&mut self, mut kinds: Kinds) -> Result<Option<Pending>> {
        let (subset, summary, mut pending) = (
            self.writer.subset,
            self.value.summary,
            Pending::from(Keywords(Vec::with_capacity(4))),
        );
        let mut constraints = summary.constraints();
        if kinds.overlaps(Kinds::ARRAY)
            && let Some(most) = self.items(&mut pending)?
        {
            let mut summary = summary.clone();
            summary.arrays.count = summary.arrays.count.at_most(most);
            constraints = summary.constraints();
        }
        if let Some(object) = self.object.take_if(|_| kinds.overlaps(Kinds::OBJECT))
            && !self.members(*object, &mut pending)?
        {
            match kinds {
                Kinds::ALL => pending.phrases.push("not be an object".to_owned()),
                _ => kinds = kinds.without(Kinds::OBJECT),
            }
        }
        if let Some(values) = self.listed.as_ref().filter(|_| kinds != Kinds::NULL) {
            let mut values = values.clone();
            values.retain(|value| kinds.overlaps(Kinds::of(value)));
            subset.list(values, &mut pending);
        }
        let (Pending { keywords, phrases }, mut unsaid) = (&mut pending, Vec::new());
        for constraint in constraints.into_iter().filter(|it| it.kinds().overlaps(kinds)) {
            match subset.keeps(constraint).filter(|_| !keywords.has(constraint.keyword())) {
                Some(value) => keywords.set(constraint.keyword(), value),
                None => unsaid.push(constraint),
            }
        }
        // A format that is not asserted is only a hint, which a list of values makes needless.
        let hint = summary.nodes.iter().find_map(|&id| summary.graph.notes(id).text("format"));
        match hint.filter(|_| kinds.overlaps(Kinds::STRING) && self.listed.is_none()) {
            Some(name) if subset.formats.contains(&name) && !keywords.has("format") => {
                keywords.set("format", name.into());
            }
            hint => phrases.extend(hint.map(|name| Phrase::format(name).to_string())),
        }
        if !unsaid.is_empty() {
            phrases.splice(0..0, constraint_phrases(unsaid));
        }
        keywords.start_with_type(kinds);
        Ok((kinds != Kinds::NONE).then_some(pending))
    }

    /// Writes one schema for all items. Gives their number, if the schemas on them limit it.
    #[inline]
    fn items(&self, pending: &mut Pending) -> Result<Option<u64>> {
        let (rewriter, summary @ Summary { graph, .. }) =
            (self.writer.rewriter, self.value.summary);
        // Where no subschema evaluates items, `unevaluatedItems` is `items`.
        let is_sole = |node: &Node| !node.applies_in_place() && node.contains.is_none();
        let rest = |node: &Node| node.items.or(node.unevaluated_items.filter(|_| is_sole(node)));
        let item = |at: usize| -> Vec<NodeId> {
            let nodes = graph.each(&summary.nodes);
            nodes.filter_map(|node| node.prefix_items.get(at).copied().or(rest(node))).collect_vec()
        };
        rewriter.spend(summary.arrays.prefix * summary.nodes.len())?;
        let allowed = |at: &usize| summary.arrays.count.max.is_none_or(|max| (*at as u64) < max);
        let mut choices = (0..=summary.arrays.prefix).take_while(allowed).map(item).collect_vec();
        let end = choices.iter().position(|choice| rewriter.is_nothing(choice));
        choices.truncate(end.unwrap_or(usize::MAX));
        let (mut schemas, is_empty) = (Schemas::default(), choices.is_empty());
        rewriter.choose(&mut schemas, choices, true)?;

        let mut optional = rewriter.rivals(self.value)?;
        optional.push_all(
            rewriter.cases(self.value, Kinds::ARRAY)?.into_iter().flat_map(|it| it.nodes),
        );
        let of_items =
            |it: &'g Node| it.prefix_items.iter().chain(&it.items).chain(&it.unevaluated_items);
        let optional = optional.iter().flat_map(|&id| of_items(&graph[id]));
        schemas.add_maybe(graph, self.value.schemas.inherited().iter().chain(optional).copied());
        let is_tuple = !schemas.any.is_empty();
        for node in graph.each(&summary.nodes).filter(|node| is_tuple || !is_sole(node)) {
            let mut unsaid = Node::default();
            if is_tuple {
                unsaid.prefix_items.clone_from(&node.prefix_items);
                unsaid.items = rest(node).filter(|&id| !rewriter.is_nothing(&[id]));
            }
            unsaid.unevaluated_items = node.unevaluated_items.filter(|_| !is_sole(node));
            schemas.add_maybe(graph, unsaid.unevaluated_items);
            pending.phrases.append(&mut rewriter.say(&unsaid));
        }
        let Some(item) = (if is_empty { None } else { self.child(schemas, "*")? }) else {
            pending.keywords.set("items", Keywords::typed(Kinds::NULL).into());
            return Ok(Some(0));
        };
        if !item.0.is_empty() || self.kinds != Kinds::ALL {
            pending.keywords.set("items", item.into());
        }
        Ok(end.map(|end| end as u64))
    }

    /// Returns whether any object passes.
    #[inline]
    fn members(&self, object: Object<'g>, pending: &mut Pending) -> Result<bool> {
        let (subset, Pending { keywords, phrases }) = (self.writer.subset, pending);
        let is_map = object.members.is_empty() && !object.is_closed && self.path.depth > 0;
        if object.has_cases && subset.requires_all {
            return unsupported(HAS_CASES);
        } else if subset.is_strict && (object.is_open || is_map) {
            return unsupported("takes members that it does not name");
        } else if subset.is_strict && object.has_rivals && !object.is_closed {
            return unsupported(HAS_CASES);
        }
        phrases.extend(object.phrases);
        let is_closed = object.is_closed || subset.is_strict;
        let needed = SmallSet::of(object.required.iter().map(Text::as_str));
        let mut properties = Vec::with_capacity(object.members.len());
        for (key, schemas) in object.members {
            let is_forced = subset.requires_all && !needed.contains(&key.as_str());
            let refuse = |what| unsupported(what).map_err(|error| error.under("", key));
            let null_differs = is_forced && self.null_differs(&schemas);
            match self.child(schemas, key)? {
                None if needed.contains(&key.as_str()) => return Ok(false),
                None => phrases.extend((!is_closed).then(|| format!("not have `{key}`"))),
                Some(_) if null_differs => {
                    return refuse("may be null or absent, and the two differ");
                }
                Some(_) if !(subset.takes_key)(key) => {
                    return refuse("has a name that the provider refuses");
                }
                Some(schema) => {
                    let schema = if is_forced { or_null(schema) } else { schema };
                    properties.push((key.clone(), schema.into()));
                }
            }
        }
        let required: Vec<Json> = match subset.requires_all {
            true => properties.iter().map(|(key, _)| key.clone().into()).collect_vec(),
            false => object.required.iter().map(|key| key.clone().into()).collect_vec(),
        };
        if !is_map || !object.others.all.is_empty() && self.kinds != Kinds::ALL {
            keywords.set("properties", Json::Object(properties));
        }
        if !required.is_empty() || subset.requires_all {
            keywords.set("required", Json::Array(required));
        }
        match (subset.has("additionalProperties"), is_closed) {
            (true, true) => keywords.set("additionalProperties", false.into()),
            (false, true) => phrases.push(NO_OTHERS.to_owned()),
            (true, false) if object.others.all.is_empty() => {}
            (true, false) => match self.child(object.others, "*")? {
                Some(others) if !others.0.is_empty() => {
                    keywords.set("additionalProperties", others.into())
                }
                others => keywords.set("additionalProperties", others.is_some().into()),
            },
            (false, false) => {
                let others =
                    |&id: &NodeId| Node { additional_properties: Some(id), ..Node::default() };
                phrases.push_all(
                    object.others.all.iter().flat_map(|id| self.writer.rewriter.say(&others(id))),
                );
            }
        }
        Ok(true)
    }

    /// Whether an optional member can be null, and that means something else than its absence.
    #[inline]
    fn null_differs(&self, member: &Schemas<'g>) -> bool {
        let graph = self.writer.rewriter.graph;
        let takes_null = |nodes: &Vec<NodeId>| graph.passing_kinds(nodes).overlaps(Kinds::NULL);
        let default = || {
            graph.conjuncts(&member.all).into_iter().find_map(|id| graph.notes(id).get("default"))
        };
        let is_same = || self.writer.subset.null_is_absent || default() == Some(&Json::Null);
        // Another rule may depend on whether the member is present.
        let counts =
            || self.value.summary.constraints().iter().any(|it| it.kinds() == Kinds::OBJECT);
        takes_null(&member.all)
            && (member.any.is_empty() || member.any.iter().any(takes_null))
            && (!self.rules.is_empty() || counts() || !is_same())
    }
}

/// A written schema that also accepts `null`.
#[inline]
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
