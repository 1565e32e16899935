//! Prints a lowered schema as the JSON Schema that is enforced: one self-contained document in
//! draft 2020-12, whose references are `#` or `#/$defs/NAME`.

mod closing;

use std::collections::{HashMap, HashSet};

use toolcast_runtime::__private::{Json, Kinds, Node, NodeId, Number};

use self::closing::Closing;
use crate::analysis::Schemas;
use crate::lower::graph::subschemas;

struct Printer<'s> {
    schemas: &'s Schemas,
    closing: Closing<'s>,
    root: NodeId,
    definitions: HashMap<NodeId, String>,
    fills_defaults: bool,
}

type Members = Vec<(String, Json)>;

/// Without `fills_defaults`, null and absent differ everywhere, so no default of null is shown.
pub(crate) fn publish(schemas: &Schemas, root: NodeId, fills_defaults: bool) -> Json {
    let nodes = schemas.reach(&[root], subschemas);
    let referred: HashSet<NodeId> = nodes
        .iter()
        .flat_map(|&id| schemas[id].all_of.iter().take(schemas.notes(id).references))
        .copied()
        .collect();
    let tests =
        nodes.iter().flat_map(|&id| [schemas[id].not, schemas[id].condition, schemas[id].contains]);
    let tested: HashSet<NodeId> =
        schemas.reach(&tests.flatten().collect::<Vec<_>>(), subschemas).into_iter().collect();
    // Beneath a test the root means less than it does as the root, so there it needs a definition too.
    let is_target = |id: &NodeId| referred.contains(id) && (*id != root || tested.contains(id));
    let targets: Vec<NodeId> = nodes.iter().copied().filter(is_target).collect();
    let mut taken = HashSet::new();
    let definitions = targets
        .iter()
        .map(|&id| (id, definition_name(schemas.notes(id).name.as_deref(), &mut taken)))
        .collect();
    let printer = Printer {
        schemas,
        closing: Closing::new(schemas, &nodes),
        root,
        definitions,
        fills_defaults,
    };
    let mut schema = printer.body(root, true);
    if let (Json::Object(members), false) = (&mut schema, targets.is_empty()) {
        let definitions = targets
            .iter()
            .map(|id| (printer.definitions[id].as_str(), printer.body(*id, !tested.contains(id))));
        members.push(("$defs".to_owned(), Json::object(definitions)));
    }
    schema
}

/// A name that needs no escaping in a reference.
fn definition_name(name: Option<&str>, taken: &mut HashSet<String>) -> String {
    let safe = |letter: char| {
        if letter.is_ascii_alphanumeric() || "_-.".contains(letter) { letter } else { '_' }
    };
    let base: String =
        name.filter(|name| !name.is_empty()).unwrap_or("Shared").chars().map(safe).collect();
    let mut candidates =
        std::iter::once(base.clone()).chain((2..).map(|number| format!("{base}{number}")));
    candidates.find(|name| taken.insert(name.clone())).unwrap_or_default()
}

impl Printer<'_> {
    fn reference(&self, id: NodeId, applies: bool) -> Option<Json> {
        let pointer = if id == self.root && applies {
            "#".to_owned()
        } else {
            format!("#/$defs/{}", self.definitions.get(&id)?)
        };
        Some(Json::String(pointer))
    }

    /// `applies` is false beneath `if`, `not` and `contains`, where `properties` implies no type.
    fn schema(&self, id: NodeId, applies: bool) -> Json {
        self.reference(id, applies)
            .map_or_else(|| self.body(id, applies), |pointer| Json::object([("$ref", pointer)]))
    }

    fn body(&self, id: NodeId, applies: bool) -> Json {
        let (node, notes) = (&self.schemas[id], self.schemas.notes(id));
        let kinds = if node.implies_object && applies { Kinds::OBJECT } else { node.kinds };
        if kinds == Kinds::NONE {
            return Json::Bool(false);
        }
        let mut members = Members::new();
        let referred = node.all_of.first().filter(|_| notes.references > 0);
        put(&mut members, "$ref", referred.and_then(|&target| self.reference(target, applies)));
        put(
            &mut members,
            "type",
            (kinds != Kinds::ALL).then(|| one_or_list(kinds.names().map(Json::from).collect())),
        );
        let shown = |(name, value): &&(String, Json)| {
            self.fills_defaults || name != "default" || *value != Json::Null
        };
        members.extend(notes.annotations.iter().filter(shown).cloned());
        assertions(node, &mut members);
        self.contents(id, applies, &mut members);
        put(
            &mut members,
            "allOf",
            self.list(&node.all_of[usize::from(referred.is_some())..], applies),
        );
        put(&mut members, "anyOf", self.list(&node.any_of, applies));
        put(&mut members, "oneOf", self.list(&node.one_of, applies));
        let single = [
            ("not", node.not, false),
            ("if", node.condition, false),
            ("then", node.then, applies),
            ("else", node.otherwise, applies),
        ];
        for (keyword, inner, applies) in single {
            put(&mut members, keyword, inner.map(|inner| self.schema(inner, applies)));
        }
        Json::Object(members)
    }

    /// The keywords about items and members.
    fn contents(&self, id: NodeId, applies: bool, members: &mut Members) {
        let node = &self.schemas[id];
        let one = |inner: Option<NodeId>| inner.map(|inner| self.schema(inner, applies));
        let rest = |inner: Option<NodeId>| {
            one(inner).map(|schema| {
                if schema == Json::Object(Vec::new()) { Json::Bool(true) } else { schema }
            })
        };
        let map = |entries: Members| (!entries.is_empty()).then_some(Json::Object(entries));
        let named = |entries: &[(String, NodeId)]| -> Members {
            entries.iter().map(|(key, inner)| (key.clone(), self.schema(*inner, applies))).collect()
        };
        put(members, "prefixItems", self.list(&node.prefix_items, applies));
        put(members, "items", one(node.items));
        put(members, "contains", node.contains.map(|inner| self.schema(inner, false)));
        put(members, "unevaluatedItems", rest(node.unevaluated_items));
        let (closing, undeclared) = self.closing.keyword(id).unzip();
        let mut properties = named(&node.properties);
        properties
            .extend(undeclared.into_iter().flatten().map(|key| (key, Json::Object(Vec::new()))));
        let takes_nothing = closing == Some("additionalProperties");
        put(
            members,
            "properties",
            map(properties).or(takes_nothing.then(|| Json::Object(Vec::new()))),
        );
        put(members, "required", (!node.required.is_empty()).then(|| strings(&node.required)));
        let patterns = node
            .pattern_properties
            .iter()
            .map(|(pattern, inner)| (pattern.source().to_owned(), self.schema(*inner, applies)));
        put(members, "patternProperties", map(patterns.collect()));
        put(members, "additionalProperties", rest(node.additional_properties));
        put(members, "unevaluatedProperties", rest(node.unevaluated_properties));
        members.extend(closing.map(|keyword| (keyword.to_owned(), Json::Bool(false))));
        put(members, "propertyNames", one(node.property_names));
        put(
            members,
            "dependentRequired",
            map(node
                .dependent_required
                .iter()
                .map(|(key, keys)| (key.clone(), strings(keys)))
                .collect()),
        );
        put(members, "dependentSchemas", map(named(&node.dependent_schemas)));
    }

    fn list(&self, nodes: &[NodeId], applies: bool) -> Option<Json> {
        (!nodes.is_empty())
            .then(|| Json::Array(nodes.iter().map(|&id| self.schema(id, applies)).collect()))
    }
}

fn assertions(node: &Node, members: &mut Members) {
    match node.values.as_deref() {
        Some([only]) => put(members, "const", Some(only.clone())),
        values => put(members, "enum", values.map(|values| Json::Array(values.to_vec()))),
    }
    put(members, "format", node.format.map(|format| format.name().into()));
    put(members, "pattern", node.pattern.as_ref().map(|pattern| pattern.source().into()));
    let count = |count: Option<u64>| count.map(Number::from);
    let numbers = [
        ("minimum", node.minimum.clone()),
        ("exclusiveMinimum", node.exclusive_minimum.clone()),
        ("maximum", node.maximum.clone()),
        ("exclusiveMaximum", node.exclusive_maximum.clone()),
        ("multipleOf", node.multiple_of.clone()),
        ("minLength", count(node.min_length)),
        ("maxLength", count(node.max_length)),
        ("minItems", count(node.min_items)),
        ("maxItems", count(node.max_items)),
        ("minContains", count(node.min_contains)),
        ("maxContains", count(node.max_contains)),
        ("minProperties", count(node.min_properties)),
        ("maxProperties", count(node.max_properties)),
    ];
    numbers
        .into_iter()
        .for_each(|(keyword, number)| put(members, keyword, number.map(Json::Number)));
    put(members, "uniqueItems", node.unique_items.then_some(Json::Bool(true)));
}

fn put(members: &mut Members, keyword: &str, value: Option<Json>) {
    members.extend(value.map(|value| (keyword.to_owned(), value)));
}

fn strings(texts: &[String]) -> Json {
    Json::Array(texts.iter().cloned().map(Json::String).collect())
}

fn one_or_list(mut items: Vec<Json>) -> Json {
    if items.len() == 1 { items.remove(0) } else { Json::Array(items) }
}
