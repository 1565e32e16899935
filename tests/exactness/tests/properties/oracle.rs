//! The strict reading, written naively from its three rules. It shares no code with the product,
//! and knows only what the random schemas use.

use std::collections::{BTreeMap, BTreeSet};
use std::net::Ipv4Addr;

use serde_json::Value;

pub fn strict_accepts(root: &Value, value: &Value) -> bool {
    let Some(found) = Oracle { root, rule_1: true }.apply(root, value, "") else { return false };
    let mut objects = BTreeMap::<&str, Vec<&Value>>::from([("", Vec::new())]);
    for (pointer, schema) in &found.applied {
        objects.entry(pointer).or_default().push(schema);
    }
    value.is_object()
        && Oracle { root, rule_1: false }.apply(root, value, "").is_some()
        && objects.iter().all(|(pointer, schemas)| keeps_rule_2(value, pointer, schemas))
}

fn keeps_rule_2(whole: &Value, pointer: &str, schemas: &[&Value]) -> bool {
    let Some(Value::Object(object)) = whole.pointer(pointer) else { return true };
    let any = |test: &dyn Fn(&Value) -> bool| schemas.iter().any(|schema| test(schema));
    let openers = ["additionalProperties", "patternProperties", "unevaluatedProperties"];
    let closed = (pointer.is_empty() || any(&|schema| entries(&schema["properties"]).count() > 0))
        && !any(&|schema| openers.iter().any(|opener| schema.get(opener).is_some()));
    let declared = |key: &String| {
        any(&|schema| {
            schema["properties"].get(key).is_some()
                || list(&schema["required"]).iter().any(|name| name == key)
        })
    };
    !closed || object.keys().all(declared)
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

pub fn finds(pattern: &str, text: &str) -> bool {
    match pattern {
        "^a" => text.starts_with('a'),
        "b$" => text.ends_with('b'),
        "^x" => text.starts_with('x'),
        "^.$" => text.chars().count() == 1,
        other => panic!("the oracle does not know {other}"),
    }
}

/// What a successful match leaves behind.
#[derive(Default)]
struct Found<'s> {
    /// Each schema that applied, with the pointer of its value.
    applied: Vec<(String, &'s Value)>,
    /// The keys or indices that were evaluated.
    evaluated: BTreeSet<String>,
}

impl<'s> Found<'s> {
    fn add(&mut self, other: Self) {
        self.applied.extend(other.applied);
        self.evaluated.extend(other.evaluated);
    }
}

#[derive(Clone, Copy)]
struct Oracle<'s> {
    root: &'s Value,
    rule_1: bool,
}

fn require(holds: bool) -> Option<()> {
    holds.then_some(())
}

impl<'s> Oracle<'s> {
    fn plain(self) -> Self {
        Self { rule_1: false, ..self }
    }

    fn apply(self, schema: &'s Value, value: &Value, at: &str) -> Option<Found<'s>> {
        if schema["nullable"] == true && value.is_null() {
            return Some(Found::default());
        }
        let implies_object = schema.get("properties").is_some() && schema.get("type").is_none();
        require(*schema != false && !(self.rule_1 && implies_object && !value.is_object()))?;
        require(entries(schema).all(|(keyword, wanted)| asserts(keyword, wanted, value)))?;
        let mut found = self.in_place(schema, value, at)?;
        found.applied.push((at.to_owned(), schema));
        for (key, member) in entries(value) {
            if let Some(names) = schema.get("propertyNames") {
                self.apply(names, &key.as_str().into(), at)?;
            }
            let patterned =
                entries(&schema["patternProperties"]).filter(|(pattern, _)| finds(pattern, key));
            let mut inner: Vec<&Value> = patterned.map(|(_, inner)| inner).collect();
            inner.extend(schema["properties"].get(key));
            inner.extend(schema.get("additionalProperties").filter(|_| inner.is_empty()));
            let unevaluated = inner.is_empty() && !found.evaluated.contains(key);
            inner.extend(schema.get("unevaluatedProperties").filter(|_| unevaluated));
            for inner in inner {
                found.applied.extend(self.apply(inner, member, &format!("{at}/{key}"))?.applied);
                found.evaluated.insert(key.clone());
            }
        }
        if let Value::Array(items) = value {
            self.items(schema, items, at, &mut found)?;
        }
        Some(found)
    }

    fn in_place(self, schema: &'s Value, value: &Value, at: &str) -> Option<Found<'s>> {
        let mut found = Found::default();
        let target = schema["$ref"].as_str().and_then(|target| self.root.pointer(&target[1..]));
        let dependent =
            entries(&schema["dependentSchemas"]).filter(|(key, _)| value.get(key).is_some());
        for inner in
            list(&schema["allOf"]).iter().chain(target).chain(dependent.map(|(_, inner)| inner))
        {
            found.add(self.apply(inner, value, at)?);
        }
        let passes = |inner: &&'s Value| self.plain().apply(inner, value, at).is_some();
        require(list(&schema["oneOf"]).iter().filter(passes).count() <= 1)?;
        for branches in ["anyOf", "oneOf"].iter().filter_map(|keyword| schema.get(keyword)) {
            let matching: Vec<_> =
                list(branches).iter().filter_map(|inner| self.apply(inner, value, at)).collect();
            require(!matching.is_empty())?;
            matching.into_iter().for_each(|branch| found.add(branch));
        }
        require(schema.get("not").filter(passes).is_none())?;
        if let Some(condition) = schema.get("if") {
            let held = self.plain().apply(condition, value, at);
            if let Some(taken) = schema.get(if held.is_some() { "then" } else { "else" }) {
                found.add(self.apply(taken, value, at)?);
            }
            found.evaluated.extend(held.unwrap_or_default().evaluated);
        }
        Some(found)
    }

    fn items(
        self,
        schema: &'s Value,
        items: &[Value],
        at: &str,
        found: &mut Found<'s>,
    ) -> Option<()> {
        if let Some(wanted) = schema.get("contains") {
            let passes = |index: &usize| self.plain().apply(wanted, &items[*index], at).is_some();
            let hits: Vec<usize> = (0..items.len()).filter(passes).collect();
            let allowed = schema["minContains"].as_u64().unwrap_or(1)
                ..=schema["maxContains"].as_u64().unwrap_or(u64::MAX);
            require(allowed.contains(&(hits.len() as u64)))?;
            found.evaluated.extend(hits.iter().map(usize::to_string));
        }
        for (index, item) in items.iter().enumerate() {
            let rest = schema
                .get("unevaluatedItems")
                .filter(|_| !found.evaluated.contains(&index.to_string()));
            if let Some(inner) = schema["prefixItems"].get(index).or(schema.get("items")).or(rest) {
                found.applied.extend(self.apply(inner, item, &format!("{at}/{index}"))?.applied);
                found.evaluated.insert(index.to_string());
            }
        }
        Some(())
    }
}

/// Whether `value` passes a keyword that has no subschema.
fn asserts(keyword: &str, wanted: &Value, value: &Value) -> bool {
    let has_all = |names: &Value| {
        list(names).iter().all(|name| name.as_str().and_then(|name| value.get(name)).is_some())
    };
    let bound = wanted.as_f64().unwrap_or_default();
    let size = match value {
        Value::String(text) => text.chars().count() as f64,
        Value::Array(items) => items.len() as f64,
        Value::Object(members) => members.len() as f64,
        other => other.as_f64().unwrap_or_default(),
    };
    match (keyword, value) {
        ("type", _) => list(wanted).iter().chain([wanted]).any(|name| has_type(value, name)),
        ("enum", _) => list(wanted).iter().any(|listed| equal(listed, value)),
        ("const", _) => equal(wanted, value),
        ("minimum", Value::Number(_))
        | ("minLength", Value::String(_))
        | ("minItems", Value::Array(_))
        | ("minProperties", Value::Object(_)) => size >= bound,
        ("maximum", Value::Number(_))
        | ("maxLength", Value::String(_))
        | ("maxItems", Value::Array(_))
        | ("maxProperties", Value::Object(_)) => size <= bound,
        ("exclusiveMinimum", Value::Number(_)) => size > bound,
        ("exclusiveMaximum", Value::Number(_)) => size < bound,
        ("multipleOf", Value::Number(_)) => size % bound == 0.0,
        ("pattern", Value::String(text)) => {
            wanted.as_str().is_some_and(|pattern| finds(pattern, text))
        }
        ("format", Value::String(text)) if wanted == "ipv4" => text.parse::<Ipv4Addr>().is_ok(),
        // The alphabet has one date.
        ("format", Value::String(text)) if wanted == "date" => text == "2024-02-29",
        ("uniqueItems", Value::Array(items)) => {
            (0..items.len()).all(|at| !items[..at].iter().any(|earlier| equal(earlier, &items[at])))
        }
        ("required", Value::Object(_)) => has_all(wanted),
        ("dependentRequired", Value::Object(members)) => {
            entries(wanted).all(|(key, names)| !members.contains_key(key) || has_all(names))
        }
        _ => true,
    }
}

fn has_type(value: &Value, name: &Value) -> bool {
    match value {
        Value::Null => name == "null",
        Value::Bool(_) => name == "boolean",
        Value::Number(number) => {
            name == "number"
                || (name == "integer"
                    && number.as_f64().is_some_and(|number| number.fract() == 0.0))
        }
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
    }
}

pub fn equal(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| equal(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| equal(a, b)))
        }
        _ => a == b,
    }
}
