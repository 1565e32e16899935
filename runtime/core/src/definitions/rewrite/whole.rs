//! For providers that take all of JSON Schema below a plain root. The printer keeps the author's
//! shape, and each node is adjusted as it is printed.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::error::{Result, RewriteError};
use super::keywords::{Keywords, has_type, must};
use super::rewriter::Rewriter;
use super::subset::is_claude_key;
use super::value::Schemas;
use super::words::{self, EXACTLY_ONE};
use crate::json::{Json, Kinds};
use crate::schema::{Constraint, Mode, Node, NodeId, Pattern, Phrase, Printer};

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

pub(super) struct Adjuster<'r, 'g> {
    rewriter: &'r Rewriter<'g>,
    quirks: Quirks,
    /// The nodes that accept more once they are adjusted, since words replace a keyword in or beneath them.
    loosened: OnceCell<HashSet<NodeId>>,
    /// The nodes that then evaluate other members or items than before.
    evaluating_less: OnceCell<HashSet<NodeId>>,
    /// The nodes in or beneath a test, where to accept more can make the whole accept less.
    tested: OnceCell<HashSet<NodeId>>,
}

impl<'r, 'g> Adjuster<'r, 'g> {
    pub fn new(rewriter: &'r Rewriter<'g>, quirks: Quirks) -> Self {
        let (loosened, evaluating_less, tested) = Default::default();
        Self { rewriter, quirks, loosened, evaluating_less, tested }
    }

    /// The schema as its author shaped it.
    pub fn as_written(&self) -> Keywords {
        let print = |printer: &mut Printer<'_>| match printer.body(self.rewriter.root, Mode::Strict)
        {
            Json::Bool(false) => Ok(Keywords::one("not", Keywords::default().into())),
            root => Ok(root.into()),
        };
        self.with_definitions(print).unwrap_or_default()
    }

    /// The schema with no union or reference at its root. What that cannot say goes in `phrases`.
    pub fn arguments(&self, phrases: &mut Vec<String>) -> Result<Keywords> {
        let (graph, root) = (self.rewriter.graph, &self.rewriter.graph[self.rewriter.root]);
        let has_union =
            !(root.all_of.is_empty() && root.any_of.is_empty() && root.one_of.is_empty());
        if !graph.passing_kinds(&[self.rewriter.root]).overlaps(Kinds::OBJECT) {
            Err(RewriteError::NoObject)
        } else if has_union
            || root.not.is_some()
            || root.values.is_some()
            || self.is_loosened(root.condition)
        {
            self.with_definitions(|printer| self.flat_root(printer, phrases))
        } else {
            Ok(self.as_written())
        }
    }

    fn with_definitions(
        &self,
        root: impl FnOnce(&mut Printer<'_>) -> Result<Keywords>,
    ) -> Result<Keywords> {
        let adjust = |id, keywords| self.adjust(id, Keywords(keywords));
        let mut printer = self.rewriter.printer().adjusted_by(&adjust);
        let (mut schema, definitions) = (root(&mut printer)?, printer.definitions());
        if !definitions.is_empty() {
            schema.set("$defs", Json::Object(definitions));
        }
        Ok(schema)
    }

    fn flat_root(&self, printer: &mut Printer<'_>, phrases: &mut Vec<String>) -> Result<Keywords> {
        let rewriter = self.rewriter;
        let root = rewriter.merge(Schemas::of(vec![rewriter.root]))?;
        let mut object = rewriter.object(&root, false)?;
        *phrases = rewriter.rule_phrases(&root, Kinds::OBJECT, Some(&object.shown));
        phrases.append(&mut object.phrases);
        phrases.extend(root.summary.values().map(|values| Phrase::listed(&values).to_string()));
        let (mut schema, mut properties) =
            (rewriter.annotations(&root.summary.nodes), Keywords::default());
        let required: HashSet<&str> = object.required.iter().map(String::as_str).collect();
        for (key, schemas) in &object.members {
            if !rewriter.is_nothing(&schemas.all) || required.contains(key) {
                properties.0.push(((*key).to_owned(), self.member(printer, schemas)?));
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
        for constraint in
            root.summary.constraints().into_iter().filter(|it| it.kinds() == Kinds::OBJECT)
        {
            if schema.has(constraint.keyword()) {
                phrases.append(&mut words::constraint_phrases([constraint]));
            } else {
                schema.set(constraint.keyword(), constraint.value());
            }
        }
        self.apply_quirks(&mut schema);
        Ok(schema)
    }

    fn member(&self, printer: &mut Printer<'_>, schemas: &Schemas<'g>) -> Result<Json> {
        if let Some(tags) = schemas.tags(self.rewriter.graph) {
            return Ok(Json::object([("type", "string".into()), ("enum", Json::Array(tags))]));
        }
        let mut print = |nodes: &[NodeId]| {
            all_of(nodes.iter().map(|&id| printer.schema(id, Mode::Strict)).collect())
        };
        let any: Vec<Json> = schemas.any.iter().map(|choice| print(choice)).collect();
        let any = (!any.is_empty()).then(|| Json::object([("anyOf", Json::Array(any))]));
        let schema = all_of(any.into_iter().chain([print(&schemas.all)]).collect());
        self.rewriter.spend(schema.size() / 2).map(|()| schema)
    }

    /// Whether `constraint` has to go into words.
    fn refuses(&self, constraint: Constraint<'_>) -> bool {
        use Constraint::{MaxItems, MaxLength, MinItems, MinLength};
        match constraint {
            Constraint::Pattern(pattern) => Pattern::portable(pattern.source()).is_none(),
            MinLength(count) | MaxLength(count) | MinItems(count) | MaxItems(count) => {
                self.quirks.unrolls_counts && count >= UNROLLED
            }
            _ => false,
        }
    }

    fn refuses_patterns(&self, node: &Node) -> bool {
        every_member(node).is_none()
            && node
                .pattern_properties
                .iter()
                .any(|(pattern, _)| self.refuses(Constraint::Pattern(pattern)))
    }

    /// The `items` that is added to every array would leave nothing to this `unevaluatedItems`.
    fn refuses_unevaluated_items(&self, node: &Node) -> bool {
        self.quirks.needs_types
            && node.unevaluated_items.is_some()
            && (node.applies_in_place() || node.contains.is_some())
    }

    fn is_loosened(&self, nodes: impl IntoIterator<Item = NodeId>) -> bool {
        let graph = self.rewriter.graph;
        let loses = |id| {
            let node = &graph[id];
            node.constraints().any(|it| self.refuses(it))
                || self.refuses_patterns(node)
                || self.refuses_unevaluated_items(node)
        };
        let find = || graph.leading_to(&Vec::from_iter(graph.ids()), Node::subschemas, &loses);
        nodes.into_iter().any(|id| self.loosened.get_or_init(find).contains(&id))
    }

    fn evaluates_less(&self, id: NodeId) -> bool {
        let graph = self.rewriter.graph;
        let loses = |id| {
            self.refuses_patterns(&graph[id])
                || self.is_loosened(graph[id].condition.into_iter().chain(graph[id].contains))
        };
        let find = || graph.leading_to(&Vec::from_iter(graph.ids()), Node::evaluators, &loses);
        self.evaluating_less.get_or_init(find).contains(&id)
    }

    fn is_tested(&self, id: NodeId) -> bool {
        let graph = self.rewriter.graph;
        let tests = |id| {
            [
                &graph[id].one_of,
                graph[id].not.as_slice(),
                graph[id].condition.as_slice(),
                graph[id].contains.as_slice(),
            ]
            .concat()
        };
        let find = || {
            graph
                .reach(&Vec::from_iter(graph.ids().flat_map(tests)), Node::subschemas)
                .into_iter()
                .collect()
        };
        self.tested.get_or_init(find).contains(&id)
    }

    /// Node `id` as it is sent, given what the printer has made of it.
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
        let mut phrases = self.drop_impossible_properties(id, &mut schema);
        phrases.append(&mut rewriter.miscount_phrases(id));
        let refused = node.constraints().filter(|&constraint| match constraint {
            Constraint::Pattern(it) => Pattern::portable(it.source())
                .map(|it| schema.set("pattern", Json::String(it)))
                .is_none(),
            _ => self.refuses(constraint),
        });
        let refused: Vec<_> = refused.collect();
        refused.iter().for_each(|constraint| drop(schema.take(constraint.keyword())));
        phrases.append(&mut words::constraint_phrases(refused));
        if node.applies_in_place()
            || node.opens()
            || node.contains.or(node.unevaluated_items).is_some()
        {
            self.adjust_subschemas(id, &mut schema, &mut phrases);
        }
        schema.describe(&must(&phrases));
        if !drop_impossible_branches(&mut schema) {
            return false.into();
        }
        self.apply_quirks(&mut schema);
        schema.into()
    }

    fn adjust_subschemas(&self, id: NodeId, schema: &mut Keywords, phrases: &mut Vec<String>) {
        // `unsaid` gathers the keywords that go into words.
        let (node, mut unsaid) = (&self.rewriter.graph[id], Node::default());
        self.adjust_patterns(node, schema, &mut unsaid);
        self.adjust_tests(node, schema, &mut unsaid, phrases);
        if node.unevaluated_properties.is_some() && self.evaluates_less(id) {
            schema.take("unevaluatedProperties");
            unsaid.unevaluated_properties = node.unevaluated_properties;
        }
        if node.unevaluated_items.is_some()
            && (self.refuses_unevaluated_items(node) || self.evaluates_less(id))
        {
            schema.take("unevaluatedItems");
            unsaid.unevaluated_items = node.unevaluated_items;
        }
        phrases.append(&mut self.rewriter.say(&unsaid));
    }

    /// A closed object refuses an undeclared member anyway. An open one says so in the phrases given.
    fn drop_impossible_properties(&self, id: NodeId, schema: &mut Keywords) -> Vec<String> {
        let is_closed = !schema.has("patternProperties")
            && schema.get_mut("additionalProperties") == Some(&mut false.into());
        let Some(Json::Object(properties)) = schema.get_mut("properties") else {
            return Vec::new();
        };
        let is_idle = |(key, it): &mut (String, Json)| {
            *it == Json::Bool(false)
                && !self.rewriter.graph.requires(id, key)
                && (is_closed || !self.is_tested(id))
        };
        let dropped = properties.extract_if(.., is_idle).filter(|_| !is_closed);
        dropped.map(|(key, _)| format!("not have `{key}`")).collect()
    }

    /// One pattern for every key is a map, and other patterns get their portable form or go into words.
    fn adjust_patterns(&self, node: &Node, schema: &mut Keywords, unsaid: &mut Node) {
        let Some(Json::Object(patterns)) = schema.get_mut("patternProperties") else { return };
        if every_member(node).is_some() {
            let every = patterns.remove(0).1;
            schema.take("patternProperties");
            if let Some(Json::Object(properties)) = schema.get_mut("properties") {
                properties
                    .iter_mut()
                    .for_each(|(_, it)| *it = all_of(vec![std::mem::take(it), every.clone()]));
            }
            schema.set("additionalProperties", every);
        } else if self.refuses_patterns(node) {
            schema.take("patternProperties");
            schema.set("additionalProperties", true.into());
            unsaid.pattern_properties.clone_from(&node.pattern_properties);
            unsaid.additional_properties = node.additional_properties;
        } else {
            let mut taken: HashSet<String> =
                patterns.iter().map(|(source, _)| source.clone()).collect();
            for (source, _) in patterns {
                if let Some(portable) =
                    Pattern::portable(source).filter(|it| taken.insert(it.clone()))
                {
                    *source = portable;
                }
            }
        }
    }

    /// A test that lost a keyword would match more, and so refuse valid calls. It goes into words whole.
    fn adjust_tests(
        &self,
        node: &Node,
        schema: &mut Keywords,
        unsaid: &mut Node,
        phrases: &mut Vec<String>,
    ) {
        if self.is_loosened(node.not) {
            schema.take("not");
            unsaid.not = node.not;
        }
        if self.is_loosened(node.contains) {
            schema.take_all(&["contains", "minContains", "maxContains"]);
            (unsaid.contains, unsaid.min_contains, unsaid.max_contains) =
                (node.contains, node.min_contains, node.max_contains);
        }
        if self.is_loosened(node.condition) {
            schema.take("if");
            (unsaid.condition, unsaid.then, unsaid.otherwise) =
                (node.condition, node.then, node.otherwise);
            // What the outcomes declare stays declared.
            let outcomes = schema.take_all(&["then", "else"]).0.into_iter().map(|(_, it)| it);
            add_any_of(schema, Json::Array(outcomes.chain([Keywords::default().into()]).collect()));
        }
        if self.is_loosened(node.one_of.iter().copied())
            && let Some(branches) = schema.take("oneOf")
        {
            phrases.push(EXACTLY_ONE.to_owned());
            add_any_of(schema, branches);
        }
    }

    fn apply_quirks(&self, schema: &mut Keywords) {
        if self.quirks.needs_types {
            if let Some(rest) = schema.take("unevaluatedItems").filter(|_| !schema.has("items")) {
                schema.set("items", rest);
            }
            spell_out_types(&mut schema.0);
        }
        if self.quirks.restricts_keys {
            names_to_patterns(schema);
        }
        if self.quirks.is_mcp {
            schema.take(HEADER);
            drop_unknown_format(schema);
        }
    }
}

/// The schema that one pattern for every key gives to all members, where it can stand for a map.
fn every_member(node: &Node) -> Option<NodeId> {
    let [(pattern, every)] = &node.pattern_properties[..] else { return None };
    (Pattern::takes_every_line(pattern.source()) && node.properties.len() <= MAX_COPIES)
        .then_some(*every)
}

/// A schema that wants all of `parts`.
fn all_of(mut parts: Vec<Json>) -> Json {
    parts.retain(|part| *part != Json::Bool(true) && part.as_object() != Some(&[]));
    parts.dedup();
    match parts.len() {
        0 | 1 => parts.pop().unwrap_or(Keywords::default().into()),
        _ => Json::object([("allOf", Json::Array(parts))]),
    }
}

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
pub(super) fn object_root(mut root: Keywords) -> Json {
    root.take("type");
    root.0.insert(0, ("type".to_owned(), "object".into()));
    if !root.has("properties") {
        root.0.insert(1, ("properties".to_owned(), Keywords::default().into()));
    }
    if let Some(Json::Object(properties)) = root.get_mut("properties") {
        for (_, schema) in properties.iter_mut().filter(|(_, it)| *it == Json::Bool(false)) {
            *schema = Json::object([("not", Keywords::default().into())]);
        }
    }
    root.into()
}

/// Returns whether any branch is left. The only one left stands in place of a bare union.
fn drop_impossible_branches(schema: &mut Keywords) -> bool {
    const ANNOTATIONS: [&str; 5] = ["title", "description", "default", "examples", "deprecated"];
    for key in ["anyOf", "oneOf"] {
        let Some(Json::Array(branches)) = schema.get_mut(key) else { continue };
        let before = branches.len();
        branches.retain(|branch| *branch != Json::Bool(false));
        let only = match branches.as_slice() {
            [] => return false,
            [only] if before > 1 => Keywords::from(only.clone()),
            _ => continue,
        };
        if schema
            .0
            .iter()
            .all(|(name, _)| name == key || ANNOTATIONS.contains(&name.as_str()) && !only.has(name))
        {
            schema.take(key);
            schema.0.splice(0..0, only.0);
        }
    }
    true
}

/// Gives an array `items`, and a branch the type of its schema, which applies to the same value.
fn spell_out_types(schema: &mut Vec<(String, Json)>) {
    let Some(kind) = schema.iter().find(|(key, _)| key == "type").map(|it| it.1.clone()) else {
        return;
    };
    if has_type(schema, "array") && !schema.iter().any(|(key, _)| key == "items") {
        schema.push(("items".to_owned(), Keywords::default().into()));
    }
    for (key, branches) in schema {
        let ("anyOf" | "oneOf" | "allOf", Json::Array(branches)) = (key.as_str(), branches) else {
            continue;
        };
        for branch in branches {
            let is_typed =
                ["type", "$ref", "enum", "const"].iter().any(|it| branch.get(it).is_some());
            if let (Json::Object(keywords), false) = (branch, is_typed) {
                keywords.insert(0, ("type".to_owned(), kind.clone()));
                spell_out_types(keywords);
            }
        }
    }
}

/// Such a format is an annotation. That of a number only names a type of its author's language.
fn drop_unknown_format(schema: &mut Keywords) {
    let format = schema.get_mut("format").and_then(|it| it.as_str());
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
fn names_to_patterns(schema: &mut Keywords) {
    let Some(Json::Object(properties)) = schema.get_mut("properties") else { return };
    let refused: Vec<_> = properties.extract_if(.., |(name, _)| !is_claude_key(name)).collect();
    if refused.is_empty() {
        return;
    }
    let mut patterns = schema.take("patternProperties").map(Keywords::from).unwrap_or_default();
    let mut sentences = Vec::new();
    for (name, property) in refused {
        let pattern = format!("^{}$", Pattern::escape(&name));
        let known = patterns.take(&pattern);
        patterns.set(&pattern, all_of(known.into_iter().chain([property]).collect()));
        sentences.push(format!("Takes a member named `{name}`: see patternProperties."));
    }
    schema.set("patternProperties", patterns.into());
    schema.describe(&sentences);
}
