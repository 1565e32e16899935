//! Respells one schema object from the older drafts and common dialects as draft 2020-12.
//! A schema that the generator wrote passes through unchanged.

use super::schema::{ANNOTATIONS, Members, keyword, list};
use crate::json::Json;

/// Rewrites the keywords of `schema` itself, leaving its subschemas to the caller.
pub(super) fn respell(schema: &mut Members) -> Result<(), String> {
    if let Some(key) = ["$dynamicRef", "$recursiveRef"].into_iter().find(|key| schema.has(key)) {
        return Err(format!("it uses `{key}`, which cannot be resolved here"));
    }
    if !schema.get("required").is_none_or(is_requirement) {
        return Err("its `required` is not an array of strings".to_owned());
    }
    if schema.get("dependencies").is_some_and(|it| it.as_object().is_none()) {
        return Err("its `dependencies` is not an object".to_owned());
    }
    schema.take_all(&["$schema", "$id", "$comment", "$defs", "definitions", "$vocabulary"]);
    schema.take_all(&["$anchor", "$dynamicAnchor", "$recursiveAnchor"]);
    type_names(schema)?;
    required_flags(schema);
    exclusive_flags(schema);
    item_list(schema);
    dependencies(schema);
    annotations(schema);
    nullable(schema);
    Ok(())
}

fn type_names(schema: &mut Members) -> Result<(), String> {
    let Some(written) = schema.get_mut("type") else { return Ok(()) };
    let mut names = Vec::new();
    for name in written.as_array().unwrap_or(std::slice::from_ref(written)) {
        let name = Json::from(match name.as_str().map(str::to_ascii_lowercase).as_deref() {
            Some("object" | "dict") => "object",
            Some("array" | "list" | "tuple") => "array",
            Some("string" | "str") => "string",
            Some("integer" | "int") => "integer",
            Some("number" | "float") => "number",
            Some("boolean" | "bool") => "boolean",
            Some("null") => "null",
            Some("any") => {
                schema.take("type");
                return Ok(());
            }
            _ => return Err(format!("{name} is not a type")),
        });
        if !names.contains(&name) {
            names.push(name);
        }
    }
    *written = if names.len() == 1 { names.remove(0) } else { Json::Array(names) };
    Ok(())
}

/// A list of names, a flag, or the `null` that Go writes for an empty list.
fn is_requirement(required: &Json) -> bool {
    match required {
        Json::Array(names) => names.iter().all(|name| name.as_str().is_some()),
        other => matches!(other, Json::Bool(_) | Json::Null),
    }
}

/// `required: true` on a property. The flag is dropped when the property's own turn comes.
fn required_flags(schema: &mut Members) {
    let mut required = list(schema.get("required")).to_vec();
    for (name, property) in super::schema::map(schema.get("properties")) {
        if property.get("required") == Some(&Json::Bool(true)) {
            required.push(name.as_str().into());
        }
    }
    let mut seen = std::collections::HashSet::new();
    required.retain(|name| name.as_str().is_some_and(|name| seen.insert(name.to_owned())));
    if required.is_empty() {
        schema.take("required");
    } else {
        schema.set("required", Json::Array(required));
    }
}

fn exclusive_flags(schema: &mut Members) {
    for (flag, bound) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
        let Some(exclusive) = schema.get(flag).and_then(Json::as_bool) else { continue };
        schema.take(flag);
        if exclusive && let Some(value) = schema.take(bound) {
            schema.set(flag, value);
        }
    }
}

fn item_list(schema: &mut Members) {
    let further = schema.take("additionalItems");
    if let Some(Json::Array(_)) = schema.get("items") {
        let first = schema.take_list("items");
        if !first.is_empty() {
            schema.set("prefixItems", Json::Array(first));
        }
        if let Some(further) = further {
            schema.set("items", further);
        }
    }
}

fn dependencies(schema: &mut Members) {
    for (name, wanted) in schema.take_map("dependencies").0 {
        let key =
            if wanted.as_array().is_some() { "dependentRequired" } else { "dependentSchemas" };
        let mut all = schema.take_map(key);
        all.set(&name, wanted);
        schema.set(key, all.into());
    }
}

/// A provider that checks schemas against the metaschema refuses an annotation of the wrong type.
fn annotations(schema: &mut Members) {
    schema.0.retain(|(key, value)| match key.as_str() {
        "title" | "description" | "format" | "contentEncoding" | "contentMediaType" => {
            value.as_str().is_some()
        }
        "deprecated" | "readOnly" | "writeOnly" => value.as_bool().is_some(),
        _ => true,
    });
    if let Some(examples) = schema.get_mut("examples").filter(|it| it.as_array().is_none()) {
        *examples = Json::Array(vec![std::mem::take(examples)]);
    }
}

fn nullable(schema: &mut Members) {
    if schema.take("nullable") != Some(Json::Bool(true)) {
        return;
    }
    if schema.has_any(&["$ref", "allOf", "anyOf", "oneOf", "not", "if", "const"]) {
        let mut outer = schema.take_all(&ANNOTATIONS);
        let branches = vec![std::mem::take(schema).into(), keyword("type", "null".into())];
        outer.set("anyOf", Json::Array(branches));
        *schema = outer;
        return;
    }
    for (key, null) in [("type", "null".into()), ("enum", Json::Null)] {
        let Some(written) = schema.get_mut(key) else { continue };
        let mut all = written.as_array().unwrap_or(std::slice::from_ref(written)).to_vec();
        if !all.contains(&null) {
            all.push(null);
            *written = Json::Array(all);
        }
    }
}
