//! Pieces of a printed schema.

use std::borrow::Cow;

use crate::json::{Json, Kinds, Text};
use crate::schema::Notes;
use crate::slim::Collect;

pub type Entries = Vec<(Text, Json)>;

impl Notes {
    /// The annotations as they are printed.
    pub fn printable(&self) -> Cow<'_, [(Text, Json)]> {
        if self.annotations.iter().all(fits) {
            return Cow::Borrowed(&self.annotations);
        }
        let mut printed = Entries::new();
        for annotation @ (keyword, value) in &self.annotations {
            if fits(annotation) {
                printed.push(annotation.clone());
            } else if keyword == "examples" {
                printed.push((keyword.clone(), Json::Array(vec![value.clone()])));
            }
        }
        Cow::Owned(printed)
    }
}

/// A validator that checks schemas against the metaschema refuses an annotation of the wrong type.
fn fits((keyword, value): &(Text, Json)) -> bool {
    match keyword.as_str() {
        "title" | "description" | "contentEncoding" | "contentMediaType" => {
            value.as_str().is_some()
        }
        "deprecated" | "readOnly" | "writeOnly" => value.as_bool().is_some(),
        "examples" => value.as_array().is_some(),
        // Its references have not been followed, and would lead nowhere.
        "contentSchema" => !value.to_string().contains("\"$ref\""),
        _ => true,
    }
}

#[inline]
pub fn put(members: &mut Entries, keyword: &'static str, value: Option<Json>) {
    if let Some(value) = value {
        members.push((keyword.into(), value));
    }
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

/// The value of `type` for `kinds`.
pub fn type_of(kinds: Kinds) -> Json {
    match Kinds::NAMED.iter().find(|(_, named)| *named == kinds) {
        Some(&(name, _)) => Json::String(name.into()),
        None => type_names(&kinds.names().collect_vec()),
    }
}

/// The value of a `$ref` to the definition `name`.
pub fn definition(name: &str) -> Json {
    format!("#/$defs/{name}").into()
}

/// `schema`, but what it looks at is still left to `unevaluated*`.
pub fn evaluating_nothing(schema: Json) -> Json {
    Json::object([("not", Json::object([("not", schema)]))])
}
