//! The keywords of a node that hold no subschema.

use crate::json::{Json, Number};
use crate::schema::{Node, Notes};

pub(super) type Members = Vec<(String, Json)>;

pub(super) fn assertions(node: &Node, members: &mut Members) {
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

impl Notes {
    /// The annotations as they are printed.
    pub(crate) fn printable(&self) -> impl Iterator<Item = (String, Json)> {
        self.annotations.iter().filter_map(annotation)
    }
}

/// A validator that checks schemas against the metaschema refuses an annotation of the wrong type.
pub(super) fn annotation((keyword, value): &(String, Json)) -> Option<(String, Json)> {
    let fits = match keyword.as_str() {
        "title" | "description" | "contentEncoding" | "contentMediaType" => {
            value.as_str().is_some()
        }
        "deprecated" | "readOnly" | "writeOnly" => value.as_bool().is_some(),
        "examples" if value.as_array().is_none() => {
            return Some((keyword.clone(), Json::Array(vec![value.clone()])));
        }
        // Its references have not been followed, and would lead nowhere.
        "contentSchema" => !value.to_string().contains("\"$ref\""),
        _ => true,
    };
    fits.then(|| (keyword.clone(), value.clone()))
}

pub(super) fn put(members: &mut Members, keyword: &str, value: Option<Json>) {
    members.extend(value.map(|value| (keyword.to_owned(), value)));
}

pub(super) fn strings(texts: &[String]) -> Json {
    Json::Array(texts.iter().cloned().map(Json::String).collect())
}

pub(super) fn one_or_list(mut items: Vec<Json>) -> Json {
    if items.len() == 1 { items.remove(0) } else { Json::Array(items) }
}
