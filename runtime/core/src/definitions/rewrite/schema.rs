//! A schema's keywords in order, and where subschemas sit among them.

use crate::json::{Json, Kinds};

/// What every reference starts with once a document has been read.
pub(super) const DEFS: &str = "#/$defs/";

/// The annotations that mean something to a model.
pub(super) const ANNOTATIONS: [&str; 5] =
    ["title", "description", "default", "examples", "deprecated"];

/// An ordered JSON object: the keywords of a schema, or a map of subschemas.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Members(pub(super) Vec<(String, Json)>);

impl Members {
    pub(super) fn get(&self, key: &str) -> Option<&Json> {
        self.0.iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    pub(super) fn get_mut(&mut self, key: &str) -> Option<&mut Json> {
        self.0.iter_mut().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub(super) fn has_any(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.has(key))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Replaces a member where it stands, or adds it at the end.
    pub(super) fn set(&mut self, key: &str, value: Json) {
        match self.get_mut(key) {
            Some(slot) => *slot = value,
            None => self.0.push((key.to_owned(), value)),
        }
    }

    pub(super) fn take(&mut self, key: &str) -> Option<Json> {
        let index = self.0.iter().position(|(name, _)| name == key)?;
        Some(self.0.remove(index).1)
    }

    pub(super) fn take_all(&mut self, keys: &[&str]) -> Self {
        Self(self.0.extract_if(.., |(name, _)| keys.contains(&name.as_str())).collect())
    }

    /// Takes a keyword whose value is an object, such as `properties`.
    pub(super) fn take_map(&mut self, key: &str) -> Self {
        self.take(key).map(Self::from).unwrap_or_default()
    }

    /// Takes a keyword whose value is an array, such as `allOf`.
    pub(super) fn take_list(&mut self, key: &str) -> Vec<Json> {
        if let Some(Json::Array(items)) = self.take(key) { items } else { Vec::new() }
    }
}

/// Anything but an object gives no members.
impl From<Json> for Members {
    fn from(json: Json) -> Self {
        if let Json::Object(members) = json { Self(members) } else { Self::default() }
    }
}

impl From<Members> for Json {
    fn from(members: Members) -> Self {
        Self::Object(members.0)
    }
}

/// The items of an array, if `json` is one.
pub(super) fn list(json: Option<&Json>) -> &[Json] {
    json.and_then(Json::as_array).unwrap_or_default()
}

/// The members of an object, if `json` is one.
pub(super) fn map(json: Option<&Json>) -> &[(String, Json)] {
    json.and_then(Json::as_object).unwrap_or_default()
}

pub(super) fn keyword(key: &str, value: Json) -> Json {
    Json::object([(key, value)])
}

/// Whether a schema is `true` or `{}`.
pub(super) fn is_anything(schema: &Json) -> bool {
    *schema == Json::Bool(true) || schema.as_object().is_some_and(<[_]>::is_empty)
}

pub(super) fn is_nothing(schema: &Json) -> bool {
    *schema == Json::Bool(false)
}

/// A schema that wants both. A long run of them stays one flat list.
pub(super) fn both(first: Json, second: Json) -> Json {
    if is_nothing(&first) || is_anything(&second) || first == second {
        return first;
    }
    if is_nothing(&second) || is_anything(&first) {
        return second;
    }
    let mut all = match first {
        Json::Object(members) if members.len() == 1 && members[0].0 == "allOf" => {
            Members(members).take_list("allOf")
        }
        other => vec![other],
    };
    all.push(second);
    keyword("allOf", Json::Array(all))
}

/// What a `type` keyword allows.
pub(super) fn kinds_of_type(names: Option<&Json>) -> Kinds {
    let named = |name: &Json| {
        let found = Kinds::NAMED.iter().find(|(known, _)| Some(*known) == name.as_str());
        found.map_or(Kinds::NONE, |&(_, kinds)| kinds)
    };
    match names {
        None => Kinds::ALL,
        Some(Json::Array(names)) => names.iter().map(named).fold(Kinds::NONE, |a, b| a | b),
        Some(name) => named(name),
    }
}

/// The least that a `type` keyword can allow while allowing all of `values`.
pub(super) fn kinds_of_values(values: &[Json]) -> Kinds {
    let kinds = values.iter().map(Kinds::of).fold(Kinds::NONE, |a, b| a | b);
    if kinds.overlaps(Kinds::FRACTION) { kinds | Kinds::NUMBER } else { kinds }
}

pub(super) fn type_of_kinds(kinds: Kinds) -> Json {
    let mut names: Vec<_> = kinds.names().map(Json::from).collect();
    if names.len() == 1 { names.remove(0) } else { Json::Array(names) }
}

/// The values that a schema's own `const` or `enum` allows.
pub(super) fn values(schema: &Json) -> Option<&[Json]> {
    schema.get("const").map(std::slice::from_ref).or_else(|| schema.get("enum")?.as_array())
}

/// The JSON types that a constraint applies to, or `None` for any other keyword.
pub(super) fn applies_to(key: &str) -> Option<Kinds> {
    Some(match key {
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf" => {
            Kinds::NUMBER
        }
        "minLength" | "maxLength" | "pattern" | "format" => Kinds::STRING,
        "items" | "prefixItems" | "minItems" | "maxItems" | "uniqueItems" | "unevaluatedItems" => {
            Kinds::ARRAY
        }
        "properties" | "required" | "additionalProperties" | "patternProperties" => Kinds::OBJECT,
        "minProperties" | "maxProperties" | "propertyNames" | "dependentRequired" => Kinds::OBJECT,
        "unevaluatedProperties" => Kinds::OBJECT,
        "enum" => Kinds::ALL,
        _ => return None,
    })
}

/// How a keyword holds subschemas.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Holds {
    One,
    List,
    Map,
}

pub(super) fn holds(key: &str) -> Option<Holds> {
    Some(match key {
        "items" | "contains" | "unevaluatedItems" | "not" | "if" | "then" | "else" => Holds::One,
        "additionalProperties" | "unevaluatedProperties" | "propertyNames" => Holds::One,
        "allOf" | "anyOf" | "oneOf" | "prefixItems" => Holds::List,
        "properties" | "patternProperties" | "dependentSchemas" | "$defs" => Holds::Map,
        _ => return None,
    })
}

pub(in crate::definitions) fn subschemas(schema: &Json) -> Vec<&Json> {
    let mut found = Vec::new();
    for (key, value) in map(Some(schema)) {
        match (holds(key), value) {
            (Some(Holds::One), _) => found.push(value),
            (Some(Holds::List), Json::Array(items)) => found.extend(items),
            (Some(Holds::Map), Json::Object(map)) => found.extend(map.iter().map(|(_, at)| at)),
            _ => {}
        }
    }
    found
}

pub(in crate::definitions) fn subschemas_mut(schema: &mut Json) -> Vec<&mut Json> {
    let Json::Object(members) = schema else { return Vec::new() };
    let mut found = Vec::new();
    for (key, value) in members {
        match (holds(key), value) {
            (Some(Holds::One), value) => found.push(value),
            (Some(Holds::List), Json::Array(items)) => found.extend(items),
            (Some(Holds::Map), Json::Object(map)) => found.extend(map.iter_mut().map(|(_, at)| at)),
            _ => {}
        }
    }
    found
}

/// The definition that a schema's own `$ref` names.
pub(super) fn reference(schema: &Json) -> Option<&str> {
    schema.get("$ref")?.as_str()?.strip_prefix(DEFS)
}

/// The definitions that a schema names at any depth.
pub(super) fn references(schema: &Json) -> Vec<&str> {
    let (mut names, mut pending) = (Vec::new(), vec![schema]);
    while let Some(next) = pending.pop() {
        names.extend(reference(next));
        pending.extend(subschemas(next).into_iter().rev());
    }
    names
}
