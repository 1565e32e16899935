//! The few changes needed by providers that take all of JSON Schema below the root.

use super::document::Document;
use super::rewriter::Rewriter;
use super::schema::{
    Members, both, is_anything, is_nothing, keyword, kinds_of_type, map, reference, references,
    subschemas, subschemas_mut,
};
use super::subset::is_claude_key;
use super::words;
use crate::json::{Json, Kinds};
use crate::schema::Pattern;

/// From this count on, llama.cpp's server gives up on the grammar of the whole request.
const UNROLLED: f64 = 2000.0;

/// Keywords that can evaluate items of the array that they stand on, besides `prefixItems`.
const EVALUATORS: [&str; 6] = ["$ref", "allOf", "anyOf", "oneOf", "if", "contains"];

/// The formats of JSON Schema that Ajv knows, and those that it takes from OpenAPI.
const AJV_FORMATS: [&str; 23] = [
    "binary",
    "byte",
    "date",
    "date-time",
    "double",
    "duration",
    "email",
    "float",
    "hostname",
    "int32",
    "int64",
    "ipv4",
    "ipv6",
    "json-pointer",
    "password",
    "regex",
    "relative-json-pointer",
    "time",
    "uri",
    "uri-reference",
    "uri-template",
    "url",
    "uuid",
];

/// What one provider refuses below the root.
#[derive(Debug, Clone, Copy, Default)]
pub(in crate::definitions) struct Quirks {
    /// An array without `items`.
    pub needs_items: bool,
    /// A property whose name is not a short word.
    pub restricts_keys: bool,
    /// A large count, where the servers that imitate it unroll counts into a grammar.
    pub unrolls_counts: bool,
    /// A branch with no type, of which the same servers can make no grammar.
    pub needs_typed_branches: bool,
    /// A format that Ajv does not know, since MCP's clients compile schemas with it.
    pub restricts_formats: bool,
}

/// `root` with the definitions that it needs.
pub(super) fn with_definitions(root: Json, document: &Document) -> Json {
    let names = document.reachable(references(&root));
    if names.is_empty() {
        return root;
    }
    let definitions = Json::object(names.iter().map(|&it| (it, document.definition(it).clone())));
    let mut root = Members::from(root);
    root.set("$defs", definitions);
    root.into()
}

/// Gives the root the form that clients' types expect: `type`, and `properties` that are objects.
pub(super) fn object_root(mut root: Members) -> Json {
    root.take("type");
    root.0.insert(0, ("type".to_owned(), "object".into()));
    if !root.has("properties") {
        root.0.insert(1, ("properties".to_owned(), Members::default().into()));
    }
    if let Some(Json::Object(properties)) = root.get_mut("properties") {
        for (_, schema) in properties.iter_mut().filter(|(_, it)| it.as_bool().is_some()) {
            let anything = Members::default().into();
            *schema = if is_nothing(schema) { keyword("not", anything) } else { anything };
        }
    }
    root.into()
}

impl Quirks {
    pub fn mcp() -> Self {
        Self { restricts_formats: true, ..Self::default() }
    }

    pub fn openai() -> Self {
        Self { needs_items: true, needs_typed_branches: true, ..Self::default() }
    }

    /// Whether a keyword that holds no subschema has to go into words.
    fn refuses(self, key: &str, value: &Json) -> bool {
        match key {
            "pattern" => value.as_str().is_some_and(|source| Pattern::portable(source).is_none()),
            "patternProperties" => {
                map(Some(value)).iter().any(|(it, _)| Pattern::portable(it).is_none())
            }
            "minLength" | "maxLength" | "minItems" | "maxItems" => {
                self.unrolls_counts
                    && value.as_number().is_some_and(|it| it.numeral().to_f64() >= UNROLLED)
            }
            _ => false,
        }
    }

    /// Whether some keyword within `schema` does. `in_definitions` is the answer for a reference.
    fn refuses_within(self, schema: &Json, in_definitions: bool) -> bool {
        in_definitions && reference(schema).is_some()
            || map(Some(schema)).iter().any(|(key, value)| self.refuses(key, value))
            || subschemas(schema)
                .into_iter()
                .any(|inner| self.refuses_within(inner, in_definitions))
    }
}

impl Rewriter<'_> {
    /// Respells what a provider refuses, or puts it into words.
    pub(super) fn mend(&mut self, mut root: Json, quirks: Quirks) -> Json {
        let is_affected = quirks.refuses_within(&root, false);
        let in_definitions = is_affected
            && map(root.get("$defs")).iter().any(|(_, it)| quirks.refuses_within(it, false));
        let mut is_root = root.get("properties").is_some();
        let mut pending = vec![&mut root];
        while let Some(schema) = pending.pop() {
            if schema.as_object().is_none() {
                continue;
            }
            let mut members = Members::from(std::mem::take(schema));
            if is_affected {
                self.move_into_words(
                    &mut members,
                    quirks,
                    in_definitions,
                    std::mem::take(&mut is_root),
                );
            }
            if quirks.needs_typed_branches {
                give_branches_types(&mut members);
            }
            if quirks.restricts_formats {
                drop_unknown_format(&mut members);
            }
            if quirks.needs_items && !members.has("items") {
                self.add_items(&mut members);
            }
            if quirks.restricts_keys {
                names_to_patterns(&mut members);
            }
            *schema = members.into();
            pending.extend(subschemas_mut(schema));
        }
        root
    }

    /// An added `items`, here or in a branch, evaluates every item and leaves none to `unevaluatedItems`.
    fn add_items(&mut self, schema: &mut Members) {
        let is_array =
            schema.get("type").is_some_and(|it| kinds_of_type(Some(it)).overlaps(Kinds::ARRAY));
        let mut further = schema.get("unevaluatedItems").cloned();
        let is_shared = EVALUATORS.iter().any(|key| schema.has(key));
        if let Some(rest) = further.take_if(|it| is_shared && !is_anything(it)) {
            let phrases = if is_nothing(&rest) {
                vec!["have no item that no rule covers".to_owned()]
            } else {
                self.words.phrases(&keyword("unevaluatedItems", rest))
            };
            let sentences: Vec<_> = phrases.iter().map(|it| format!("Must {it}.")).collect();
            words::describe(schema, &sentences);
            if is_array {
                schema.take("unevaluatedItems");
            }
        }
        if is_array {
            schema.set("items", further.unwrap_or(Members::default().into()));
        }
    }

    fn move_into_words(
        &mut self,
        schema: &mut Members,
        quirks: Quirks,
        in_definitions: bool,
        is_root: bool,
    ) {
        let mut moved =
            Members(schema.0.extract_if(.., |(key, it)| quirks.refuses(key, it)).collect());
        if moved.has("patternProperties") {
            let names = map(schema.get("properties")).iter().map(|(name, _)| (name, true.into()));
            moved.set("properties", Json::object(names));
            moved.0.extend(schema.take_all(&["additionalProperties", "unevaluatedProperties"]).0);
            schema.set("additionalProperties", true.into());
        }
        // A test that lost a keyword would match more, and so refuse valid calls. It moves whole.
        let would_change = |it: &Json| quirks.refuses_within(it, in_definitions);
        let tests: [&[&str]; 3] =
            [&["not"], &["contains", "minContains", "maxContains"], &["if", "then", "else"]];
        for keys in tests {
            if schema.get(keys[0]).is_some_and(would_change) {
                moved.0.extend(schema.take_all(keys).0);
            }
        }
        // What the outcomes declare stays declared.
        let mut outcomes: Vec<Json> =
            ["then", "else"].iter().filter_map(|key| moved.get(key).cloned()).collect();
        let mut phrases = self.words.phrases(&moved.into());
        let mut unions = Vec::new();
        if is_root {
            // No provider takes a union there.
            let mut properties = schema.take_map("properties");
            for (name, _) in outcomes.iter().flat_map(|it| map(it.get("properties"))) {
                if !properties.has(name) {
                    properties.set(name, Members::default().into());
                }
            }
            schema.set("properties", properties.into());
        } else if !outcomes.is_empty() {
            outcomes.push(Members::default().into());
            unions.push(outcomes);
        }
        if super::schema::list(schema.get("oneOf")).iter().any(would_change) {
            phrases.push("match exactly one of the alternatives".to_owned());
            unions.push(schema.take_list("oneOf"));
        }
        for branches in unions.into_iter().map(Json::Array) {
            if schema.has("anyOf") {
                let mut parts = schema.take_list("allOf");
                parts.push(keyword("anyOf", branches));
                schema.set("allOf", Json::Array(parts));
            } else {
                schema.set("anyOf", branches);
            }
        }
        if !phrases.is_empty() {
            words::describe(
                schema,
                &phrases.iter().map(|it| format!("Must {it}.")).collect::<Vec<_>>(),
            );
        }
    }
}

/// A branch applies to the same value as its schema, so it may as well say that schema's type.
fn give_branches_types(schema: &mut Members) {
    let Some(kind) = schema.get("type").cloned() else { return };
    for key in ["anyOf", "oneOf", "allOf"] {
        let Some(Json::Array(branches)) = schema.get_mut(key) else { continue };
        for branch in branches {
            let is_typed =
                ["type", "$ref", "enum", "const"].iter().any(|it| branch.get(it).is_some());
            if let (Json::Object(members), false) = (branch, is_typed) {
                members.insert(0, ("type".into(), kind.clone()));
            }
        }
    }
}

/// Such a format is an annotation. That of a number only names a type of its author's language.
fn drop_unknown_format(schema: &mut Members) {
    let format = schema.get("format").and_then(Json::as_str);
    let Some(format) = format.filter(|it| !AJV_FORMATS.contains(it)) else { return };
    let sentence = format!("Format: {format}.");
    schema.take("format");
    if kinds_of_type(schema.get("type")).overlaps(Kinds::STRING) {
        words::describe(schema, &[sentence]);
    }
}

/// Claude restricts the keys of `properties`, but a pattern can match any one name.
fn names_to_patterns(schema: &mut Members) {
    let Some(Json::Object(properties)) = schema.get_mut("properties") else { return };
    let refused: Vec<_> = properties.extract_if(.., |(name, _)| !is_claude_key(name)).collect();
    if refused.is_empty() {
        return;
    }
    let mut patterns = schema.take_map("patternProperties");
    let mut sentences = Vec::new();
    for (name, property) in refused {
        let pattern = format!("^{}$", Pattern::escape(&name));
        let known = patterns.take(&pattern).unwrap_or(true.into());
        patterns.set(&pattern, both(known, property));
        sentences.push(format!("Takes a member named `{name}`: see patternProperties."));
    }
    schema.set("patternProperties", patterns.into());
    words::describe(schema, &sentences);
}
