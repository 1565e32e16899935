//! For providers that take all of JSON Schema below a plain root. The printer keeps the author's
//! shape, and each node is adjusted as it is printed.

use std::collections::HashSet;

use super::error::Result;
use super::keywords::{Keywords, Pending, has_type};
use super::rewriter::Rewriter;
use super::subset::is_claude_key;
use super::value::{Merged, Schemas};
use super::words::{EXACTLY_ONE, Scope, constraint_phrases, only};
use crate::json::{Json, Kinds, Text};
use crate::pattern;
use crate::schema::{Constraint, Mode, Node, NodeId, NodeSet, Pattern, Phrase, Printer};
use crate::slim::{Collect, PushAll, SmallSet};

/// From this count on, llama.cpp's server gives up on the grammar of the whole request.
const UNROLLED: u64 = 2000;

/// A pattern applies to declared properties too, each of which then needs a copy of its schema.
const MAX_COPIES: usize = 2;

pub(crate) const HEADER: &str = "x-mcp-header";

/// The formats of JSON Schema that Ajv knows, and those that it takes from OpenAPI.
const AJV_FORMATS: &str = "binary byte date date-time double duration email float hostname int32 \
    int64 ipv4 ipv6 json-pointer password regex relative-json-pointer time uri uri-reference \
    uri-template url uuid";

/// What one provider refuses below the root. All refuse a pattern that has no portable form.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Quirks {
    /// An array without `items`, or a branch with no type, of which llama.cpp can make no grammar.
    pub needs_types: bool,
    /// A property whose name is not a short word.
    pub restricts_keys: bool,
    /// A large count, where the servers that imitate it unroll counts into a grammar.
    pub unrolls_counts: bool,
    /// A format that Ajv does not know, since MCP's clients compile schemas with it, or a misplaced
    /// [`HEADER`]. Each header is left out here, and put back where it belongs.
    pub is_mcp: bool,
}

impl Quirks {
    /// Whether `constraint` has to go into words.
    #[inline]
    fn refuses(&self, constraint: Constraint<'_>) -> bool {
        use Constraint::{MaxItems, MaxLength, MinItems, MinLength};
        match constraint {
            Constraint::Pattern(pattern) => pattern::portable(pattern.source()).is_none(),
            MinLength(count) | MaxLength(count) | MinItems(count) | MaxItems(count) => {
                self.unrolls_counts && count >= UNROLLED
            }
            _ => false,
        }
    }

    #[inline]
    fn refuses_patterns(&self, node: &Node) -> bool {
        let mut patterns = node.pattern_properties.iter().map(|(pattern, _)| pattern);
        !is_map(node) && patterns.any(|it| self.refuses(Constraint::Pattern(it)))
    }

    /// The `items` that is added to every array would leave nothing to this `unevaluatedItems`.
    #[inline]
    fn refuses_unevaluated_items(&self, node: &Node) -> bool {
        self.needs_types
            && node.unevaluated_items.is_some()
            && (node.applies_in_place() || node.contains.is_some())
    }

    #[inline]
    fn apply(&self, schema: &mut Keywords) {
        if self.needs_types {
            if let Some(rest) = schema.take("unevaluatedItems").filter(|_| !schema.has("items")) {
                schema.set("items", rest);
            }
            spell_out_types(&mut schema.0);
        }
        if self.restricts_keys {
            names_to_patterns(schema);
        }
        if self.is_mcp {
            schema.take(HEADER);
            drop_unknown_format(schema);
        }
    }
}

pub(super) struct Adjuster<'r, 'g> {
    rewriter: &'r Rewriter<'g>,
    quirks: Quirks,
    /// The nodes in or beneath a test, where to accept more can make the whole accept less.
    tested: NodeSet,
    /// Those that accept more once they are adjusted, since words replace a keyword in or beneath them.
    loosened: NodeSet,
    /// The nodes that then evaluate other members or items than before.
    evaluating_less: NodeSet,
    /// The nodes whose `oneOf` counts matches that the types which `properties` implies would hide.
    miscounted: NodeSet,
}

impl<'r, 'g> Adjuster<'r, 'g> {
    #[inline]
    pub fn new(rewriter: &'r Rewriter<'g>, quirks: Quirks) -> Self {
        let (graph, all) = (rewriter.graph, Vec::from_iter(rewriter.graph.ids()));
        let mut tests = Vec::new();
        for node in graph.each(&all).filter_map(|node| node.rare.get()) {
            tests.extend_from_slice(&node.one_of);
            tests.push_all([node.not, node.condition, node.contains].into_iter().flatten());
        }
        let tested = graph.reach(&tests, Node::subschemas);
        let loosened = graph.leading_to(&tested, Node::subschemas, &|id| {
            graph[id].constraints().any(|it| quirks.refuses(it))
                || quirks.refuses_patterns(&graph[id])
                || quirks.refuses_unevaluated_items(&graph[id])
        });
        let evaluating_less = graph.leading_to(&all, Node::evaluators, &|id| {
            let is_loosened = |test: Option<NodeId>| test.is_some_and(|it| loosened.contains(&it));
            let node = &graph[id];
            quirks.refuses_patterns(node)
                || is_loosened(node.condition)
                || is_loosened(node.contains)
        });
        let (tested, miscounted) = (NodeSet::of(&tested), rewriter.closing().miscounted());
        Self { rewriter, quirks, tested, loosened, evaluating_less, miscounted }
    }

    /// Whether the root has a keyword that no provider takes there, such as a union or a reference.
    #[inline]
    pub fn needs_flat_root(&self) -> bool {
        let root = &self.rewriter.graph[self.rewriter.root];
        !(root.all_of.is_empty() && root.any_of.is_empty() && root.one_of.is_empty())
            || root.not.is_some()
            || root.values.is_some()
            || self.is_loosened(root.condition.as_slice())
    }

    /// The schema as its author shaped it, unless it `has_flat_root`. What that cannot say goes in phrases.
    #[inline]
    pub fn write(&self, has_flat_root: bool) -> Result<Pending> {
        let adjust = |id, keywords| self.adjust(id, Keywords(keywords));
        let mut printer = self.rewriter.printer().adjusted_by(&adjust);
        let mut root = if has_flat_root {
            self.flat_root(&mut printer)?
        } else {
            Pending::from(Keywords::from(as_object(printer.body(self.rewriter.root, Mode::Strict))))
        };
        root.keywords.define(printer.definitions());
        Ok(root)
    }

    #[inline]
    fn flat_root(&self, printer: &mut Printer<'_>) -> Result<Pending> {
        let rewriter = self.rewriter;
        let (schemas, summary) =
            (Schemas::of(vec![rewriter.root]), rewriter.summary(&[rewriter.root])?);
        let root = Merged { schemas: &schemas, summary: &summary };
        let mut object = rewriter.object(&root, false)?;
        let mut phrases = rewriter.rule_phrases(&root, Kinds::OBJECT, Some(&object.shown));
        phrases.append(&mut object.phrases);
        phrases.extend(root.summary.values().map(|values| Phrase::listed(&values).to_string()));
        let (mut schema, mut properties) =
            (Keywords(rewriter.annotations(&root.summary.nodes).into()), Keywords::default());
        let required = SmallSet::of(object.required.iter().map(Text::as_str));
        for (key, schemas) in &object.members {
            if !rewriter.is_nothing(&schemas.all) || required.contains(&key.as_str()) {
                properties.0.push(((*key).clone(), self.member(printer, schemas)?));
            } else if !object.is_closed {
                phrases.push(format!("not have `{key}`"));
            }
        }
        schema.set("properties", properties.into());
        if !object.required.is_empty() {
            schema.set("required", Constraint::Required(&object.required).value());
        }
        if object.is_closed {
            schema.set("additionalProperties", false.into());
        } else if !object.others.all.is_empty() {
            schema.set("additionalProperties", self.member(printer, &object.others)?);
        }
        let constraints = root.summary.constraints().into_iter();
        for constraint in constraints.filter(|it| it.kinds() == Kinds::OBJECT) {
            if schema.has(constraint.keyword()) {
                phrases.append(&mut constraint_phrases([constraint]));
            } else {
                schema.set(constraint.keyword(), constraint.value());
            }
        }
        self.quirks.apply(&mut schema);
        Ok(Pending { keywords: schema, phrases })
    }

    #[inline]
    fn member(&self, printer: &mut Printer<'_>, schemas: &Schemas<'g>) -> Result<Json> {
        if let Some(tags) = schemas.tags(self.rewriter.graph) {
            return Ok(Json::object([("type", "string".into()), ("enum", Json::Array(tags))]));
        }
        let mut print = |nodes: &[NodeId]| {
            all_of(nodes.iter().map(|&id| printer.schema(id, Mode::Strict)).collect_vec())
        };
        let any = schemas.any.iter().map(|choice| print(choice)).collect_vec();
        let any = (!any.is_empty()).then(|| Json::object([("anyOf", Json::Array(any))]));
        let schema = all_of(any.into_iter().chain([print(&schemas.all)]).collect_vec());
        self.rewriter.spend(schema.size() / 2).map(|()| schema)
    }

    #[inline]
    fn is_loosened(&self, nodes: &[NodeId]) -> bool {
        nodes.iter().any(|id| self.loosened.contains(id))
    }

    /// Node `id` as it is sent, given what the printer has made of it.
    #[inline]
    fn adjust(&self, id: NodeId, mut schema: Keywords) -> Json {
        let (rewriter, node) = (self.rewriter, &self.rewriter.graph[id]);
        if let Some(Json::Array(values)) = schema.get_mut("enum")
            && !(node.implies_object || node.applies_in_place())
        {
            rewriter.drop_refused(values, &[id]);
            if values.is_empty() {
                return false.into();
            }
        }
        if rewriter.is_nothing(&[id]) {
            return false.into();
        }
        if node.is_bare() {
            self.quirks.apply(&mut schema);
            return schema.into();
        }
        let mut phrases = self.drop_impossible_properties(id, &mut schema);
        // Its branches, as they are sent, would not show how it counts.
        if self.miscounted.contains(&id) {
            phrases.append(&mut rewriter.keyword_phrases(&only(node, &["oneOf"]), Scope::PLAIN));
        }
        // No provider refuses `required`, which is all that a node without rare keywords can have.
        let constraints = node.rare.get().map(|_| node.constraints()).unwrap_or_default();
        let refused = constraints.filter(|&constraint| match constraint {
            Constraint::Pattern(it) => {
                pattern::portable(it.source()).map(|it| schema.set("pattern", it.into())).is_none()
            }
            _ => self.quirks.refuses(constraint),
        });
        let refused = refused.collect_vec();
        refused.iter().for_each(|constraint| drop(schema.take(constraint.keyword())));
        phrases.append(&mut constraint_phrases(refused));
        if node.applies_in_place()
            || node.opens()
            || node.contains.or(node.unevaluated_items).is_some()
        {
            self.adjust_subschemas(id, &mut schema, &mut phrases);
        }
        schema.demand(&phrases);
        if !drop_impossible_branches(&mut schema) {
            return false.into();
        }
        self.quirks.apply(&mut schema);
        schema.into()
    }

    #[inline]
    fn adjust_subschemas(&self, id: NodeId, schema: &mut Keywords, phrases: &mut Vec<String>) {
        let (node, evaluates_less) = (&self.rewriter.graph[id], self.evaluating_less.contains(&id));
        // The keywords that go into words.
        let mut unsaid = Vec::new();
        // A test that lost a keyword would match more, and so refuse valid calls. It goes into words whole.
        if self.is_loosened(node.not.as_slice()) {
            unsaid.push("not");
        }
        if self.is_loosened(node.contains.as_slice()) {
            unsaid.extend(["contains", "minContains", "maxContains"]);
        }
        if self.is_loosened(node.condition.as_slice()) {
            unsaid.extend(["if", "then", "else"]);
        }
        if evaluates_less && node.unevaluated_properties.is_some() {
            unsaid.push("unevaluatedProperties");
        }
        if evaluates_less || self.quirks.refuses_unevaluated_items(node) {
            unsaid.push("unevaluatedItems");
        }
        let mut taken = schema.take_all(&unsaid);
        if self.quirks.refuses_patterns(node) {
            unsaid.extend(["patternProperties", "additionalProperties"]);
            schema.take("patternProperties");
            schema.set("additionalProperties", true.into());
        }
        adjust_patterns(node, schema);
        if taken.has("if") {
            // What the outcomes declare stays declared.
            let outcomes = taken.take_all(&["then", "else"]).0.into_iter().map(|(_, it)| it);
            add_any_of(
                schema,
                Json::Array(outcomes.chain([Keywords::default().into()]).collect_vec()),
            );
        }
        if self.is_loosened(&node.one_of)
            && let Some(branches) = schema.take("oneOf")
        {
            phrases.push(EXACTLY_ONE.to_owned());
            add_any_of(schema, branches);
        }
        if !unsaid.is_empty() {
            phrases.append(&mut self.rewriter.say(&only(node, &unsaid)));
        }
    }

    /// A closed object refuses an undeclared member anyway. An open one says so in the phrases given.
    #[inline]
    fn drop_impossible_properties(&self, id: NodeId, schema: &mut Keywords) -> Vec<String> {
        let is_closed = !schema.has("patternProperties")
            && schema.get("additionalProperties") == Some(&false.into());
        let Some(Json::Object(properties)) = schema.get_mut("properties") else {
            return Vec::new();
        };
        let is_idle = |(key, it): &mut (Text, Json)| {
            *it == Json::Bool(false)
                && !self.rewriter.graph.requires(id, key)
                && (is_closed || !self.tested.contains(&id))
        };
        let dropped = properties.extract_if(.., is_idle).filter(|_| !is_closed);
        dropped.map(|(key, _)| format!("not have `{key}`")).collect_vec()
    }
}

/// One pattern for every key is a map, and other patterns get their portable form.
#[inline]
fn adjust_patterns(node: &Node, schema: &mut Keywords) {
    let Some(Json::Object(patterns)) = schema.get_mut("patternProperties") else { return };
    if is_map(node) {
        let every = patterns.remove(0).1;
        schema.take("patternProperties");
        if let Some(Json::Object(properties)) = schema.get_mut("properties") {
            for (_, property) in properties {
                *property = all_of(vec![std::mem::take(property), every.clone()]);
            }
        }
        return schema.set("additionalProperties", every);
    }
    let mut taken: HashSet<Text> = patterns.iter().map(|(source, _)| source.clone()).collect_set();
    for (source, _) in patterns {
        if let Some(portable) =
            pattern::portable(source).map(Text::from).filter(|it| taken.insert(it.clone()))
        {
            *source = portable;
        }
    }
}

/// Whether `node` has one pattern for every key, which can stand for a map.
#[inline]
fn is_map(node: &Node) -> bool {
    let [(pattern, _)] = &node.pattern_properties[..] else { return false };
    Pattern::takes_every_line(pattern.source()) && node.properties.len() <= MAX_COPIES
}

/// A schema that wants all of `parts`.
#[inline]
fn all_of(mut parts: Vec<Json>) -> Json {
    parts.retain(|part| *part != Json::Bool(true) && part.as_object() != Some(&[]));
    parts.dedup();
    match parts.len() {
        0 | 1 => parts.pop().unwrap_or(Keywords::default().into()),
        _ => Json::object([("allOf", Json::Array(parts))]),
    }
}

#[inline]
fn add_any_of(schema: &mut Keywords, branches: Json) {
    if !schema.has("anyOf") {
        return schema.set("anyOf", branches);
    }
    let union = Json::object([("anyOf", branches)]);
    match schema.get_mut("allOf") {
        Some(Json::Array(parts)) => parts.push(union),
        _ => schema.set("allOf", Json::Array(vec![union])),
    }
}

/// Gives the root the form that clients' types expect: `type`, and `properties` that are objects.
#[inline]
pub(super) fn object_root(mut root: Keywords) -> Json {
    root.take("type");
    root.0.insert(0, ("type".into(), "object".into()));
    if !root.has("properties") {
        root.0.insert(1, ("properties".into(), Keywords::default().into()));
    }
    if let Some(Json::Object(properties)) = root.get_mut("properties") {
        properties.iter_mut().for_each(|(_, schema)| *schema = as_object(std::mem::take(schema)));
    }
    root.into()
}

/// `schema`, with `false` spelt as an object.
#[inline]
fn as_object(schema: Json) -> Json {
    let nothing = || Json::object([("not", Keywords::default().into())]);
    if schema == false.into() { nothing() } else { schema }
}

/// Returns whether any branch is left. The only one left stands in place of a bare union.
#[inline]
fn drop_impossible_branches(schema: &mut Keywords) -> bool {
    const ANNOTATIONS: [&str; 5] = ["title", "description", "default", "examples", "deprecated"];
    for key in ["anyOf", "oneOf"] {
        let Some(Json::Array(branches)) = schema.get_mut(key) else { continue };
        let before = branches.len();
        branches.retain(|branch| *branch != Json::Bool(false));
        let last = match branches.as_slice() {
            [] => return false,
            [last] if before > 1 => Keywords::from(last.clone()),
            _ => continue,
        };
        let can_join = |name: &str| ANNOTATIONS.contains(&name) && !last.has(name);
        if schema.0.iter().all(|(name, _)| name == key || can_join(name)) {
            schema.take(key);
            schema.0.splice(0..0, last.0);
        }
    }
    true
}

/// Gives an array `items`, and a branch the type of its schema, which applies to the same value.
#[inline]
fn spell_out_types(schema: &mut Vec<(Text, Json)>) {
    let Some(kind) = schema.iter().find(|(key, _)| key == "type").map(|it| it.1.clone()) else {
        return;
    };
    if has_type(schema, "array") && !schema.iter().any(|(key, _)| key == "items") {
        schema.push(("items".into(), Keywords::default().into()));
    }
    for (key, branches) in schema {
        let ("anyOf" | "oneOf" | "allOf", Json::Array(branches)) = (key.as_str(), branches) else {
            continue;
        };
        for branch in branches {
            let is_typed =
                ["type", "$ref", "enum", "const"].iter().any(|it| branch.get(it).is_some());
            if let (Json::Object(keywords), false) = (branch, is_typed) {
                keywords.insert(0, ("type".into(), kind.clone()));
                spell_out_types(keywords);
            }
        }
    }
}

/// Such a format is an annotation. That of a number only names a type of its author's language.
#[inline]
fn drop_unknown_format(schema: &mut Keywords) {
    let format = schema.get("format").and_then(Json::as_str);
    let Some(format) = format.filter(|&it| !AJV_FORMATS.split(' ').any(|known| known == it)) else {
        return;
    };
    let sentence = format!("Format: {format}.");
    schema.take("format");
    if !schema.has("type") || has_type(&schema.0, "string") {
        schema.describe(&[sentence]);
    }
}

/// Claude restricts the keys of `properties`, but a pattern can match any one name.
#[inline]
fn names_to_patterns(schema: &mut Keywords) {
    let Some(Json::Object(properties)) = schema.get_mut("properties") else { return };
    let refused = properties.extract_if(.., |(name, _)| !is_claude_key(name)).collect_vec();
    if refused.is_empty() {
        return;
    }
    let mut patterns = schema.take("patternProperties").map(Keywords::from).unwrap_or_default();
    let mut sentences = Vec::new();
    for (name, property) in refused {
        let pattern = format!("^{}$", Pattern::escape(&name));
        let known = patterns.take(&pattern);
        patterns.set(pattern, all_of(known.into_iter().chain([property]).collect_vec()));
        sentences.push(format!("Takes a member named `{name}`: see patternProperties."));
    }
    schema.set("patternProperties", patterns.into());
    schema.describe(&sentences);
}
