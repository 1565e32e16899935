//! Pieces of a printed schema.

use crate::json::Json;
use crate::schema::Notes;
use crate::slim::Collect;

pub type Entries = Vec<(String, Json)>;

impl Notes {
    /// The annotations as they are printed.
    pub fn printable(&self) -> impl Iterator<Item = (String, Json)> {
        self.annotations.iter().filter_map(annotation)
    }
}

/// A validator that checks schemas against the metaschema refuses an annotation of the wrong type.
fn annotation((keyword, value): &(String, Json)) -> Option<(String, Json)> {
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

pub fn put(members: &mut Entries, keyword: &str, value: Option<Json>) {
    members.extend(value.map(|value| (keyword.to_owned(), value)));
}

pub fn array(items: Vec<Json>) -> Option<Json> {
    (!items.is_empty()).then_some(Json::Array(items))
}

pub fn object(members: Entries) -> Option<Json> {
    (!members.is_empty()).then_some(Json::Object(members))
}

/// The value of `type`: one name, or a list of any other number.
pub fn type_names(names: &[&str]) -> Json {
    match names {
        [only] => Json::from(*only),
        _ => Json::Array(names.iter().map(|&name| name.into()).collect_vec()),
    }
}

/// The value of a `$ref` to the definition `name`.
pub fn definition(name: &str) -> Json {
    Json::String(format!("#/$defs/{name}"))
}

/// `schema`, but what it looks at is still left to `unevaluated*`.
pub fn evaluating_nothing(schema: Json) -> Json {
    Json::object([("not", Json::object([("not", schema)]))])
}
