//! The one table of keywords: which drafts have each, what it takes, and what it does.

use self::Role::{Applies, Bounds, Describes, Other};
use self::Takes::*;
use super::draft::Draft::{self, Unnamed, V4, V6, V7, V2019, V2020};
use crate::json::Kinds;
use crate::schema::Reading;

/// A keyword that constrains a value.
pub(super) struct KeywordInfo {
    pub name: &'static str,
    pub takes: Takes,
    pub role: Role,
    /// What other libraries call it, in lower case and without punctuation.
    pub synonyms: &'static [&'static str],
    first: Draft,
    last: Draft,
}

/// What a keyword's value is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Takes {
    Value,
    Values,
    Types,
    Flag,
    Number,
    Text,
    Keys,
    KeysByKey,
    Reference,
    Schema,
    Schemas,
    SchemaMap,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// It limits the values of one type.
    Bounds(Kinds),
    /// It says what is inside a value of one type.
    Describes(Kinds),
    /// It applies further schemas to the same value.
    Applies,
    Other,
}

/// The first two bounds of each type are its least and its most.
pub(super) static KEYWORDS: [KeywordInfo; 44] = [
    row("$ref", V4, Reference, Applies),
    row("$recursiveRef", V2019, Reference, Applies).until(V2019),
    row("$dynamicRef", V2020, Reference, Applies),
    row("type", V4, Types, Other),
    row("nullable", V4, Flag, Other),
    row("enum", V4, Values, Other).aka(&["choices", "allowedvalues"]),
    // Draft 4 lacks it, but a file that writes it there can mean only one thing.
    row("const", V4, Value, Other),
    row("minimum", V4, Number, Bounds(Kinds::NUMBER)).aka(&["min", "ge", "gte", "minvalue"]),
    row("maximum", V4, Number, Bounds(Kinds::NUMBER)).aka(&["max", "le", "lte", "maxvalue"]),
    row("exclusiveMinimum", V4, Number, Bounds(Kinds::NUMBER)).aka(&["gt", "exclusivemin"]),
    row("exclusiveMaximum", V4, Number, Bounds(Kinds::NUMBER)).aka(&["lt", "exclusivemax"]),
    row("multipleOf", V4, Number, Bounds(Kinds::NUMBER)),
    row("minLength", V4, Number, Bounds(Kinds::STRING)).aka(&["minlen"]),
    row("maxLength", V4, Number, Bounds(Kinds::STRING)).aka(&["maxlen"]),
    row("pattern", V4, Text, Bounds(Kinds::STRING)).aka(&["regex", "regexp"]),
    row("format", V4, Text, Describes(Kinds::STRING)),
    row("prefixItems", V2020, Schemas, Describes(Kinds::ARRAY)),
    row("items", V4, Schema, Describes(Kinds::ARRAY)),
    row("additionalItems", V4, Schema, Other),
    row("minItems", V4, Number, Bounds(Kinds::ARRAY)).aka(&["minsize"]),
    row("maxItems", V4, Number, Bounds(Kinds::ARRAY)).aka(&["maxsize"]),
    row("uniqueItems", V4, Flag, Bounds(Kinds::ARRAY)).aka(&["unique"]),
    row("contains", V6, Schema, Describes(Kinds::ARRAY)),
    row("minContains", V2019, Number, Other),
    row("maxContains", V2019, Number, Other),
    row("unevaluatedItems", V2019, Schema, Describes(Kinds::ARRAY)),
    row("properties", V4, SchemaMap, Describes(Kinds::OBJECT)),
    row("required", V4, Keys, Describes(Kinds::OBJECT)),
    row("patternProperties", V4, SchemaMap, Describes(Kinds::OBJECT)),
    row("additionalProperties", V4, Schema, Describes(Kinds::OBJECT)),
    row("propertyNames", V6, Schema, Describes(Kinds::OBJECT)),
    row("minProperties", V4, Number, Bounds(Kinds::OBJECT)),
    row("maxProperties", V4, Number, Bounds(Kinds::OBJECT)),
    row("dependencies", V4, SchemaMap, Describes(Kinds::OBJECT)).until(V7),
    row("dependentRequired", V2019, KeysByKey, Describes(Kinds::OBJECT)),
    row("dependentSchemas", V2019, SchemaMap, Describes(Kinds::OBJECT)),
    row("unevaluatedProperties", V2019, Schema, Describes(Kinds::OBJECT)),
    row("allOf", V4, Schemas, Applies),
    row("anyOf", V4, Schemas, Applies),
    row("oneOf", V4, Schemas, Applies),
    row("not", V4, Schema, Other),
    row("if", V7, Schema, Other),
    row("then", V7, Schema, Applies),
    row("else", V7, Schema, Applies),
];

/// Pydantic leaves a bound under its own name where a validator or a union is in the way.
pub(super) static PYDANTIC: [KeywordInfo; 4] = [
    row("ge", V4, Number, Bounds(Kinds::NUMBER)),
    row("le", V4, Number, Bounds(Kinds::NUMBER)),
    row("gt", V4, Number, Bounds(Kinds::NUMBER)),
    row("lt", V4, Number, Bounds(Kinds::NUMBER)),
];

/// Keywords that only serve references, and mean nothing once those are resolved.
const STRUCTURAL: [&str; 10] = [
    "$schema",
    "$id",
    "id",
    "$anchor",
    "$dynamicAnchor",
    "$recursiveAnchor",
    "$vocabulary",
    "$comment",
    "$defs",
    "definitions",
];

pub(super) const DEFINITIONS: [&str; 3] = ["$defs", "definitions", "defs"];

/// The usual annotations, which need no search for a keyword that they could be.
pub(super) const ANNOTATIONS: [&str; 5] =
    ["description", "title", "default", "examples", "example"];

pub(super) fn is_structural(name: &str, reading: Reading) -> bool {
    STRUCTURAL.contains(&name) || reading == Reading::Strict && name == "defs"
}

const fn row(name: &'static str, first: Draft, takes: Takes, role: Role) -> KeywordInfo {
    KeywordInfo { name, takes, role, synonyms: &[], first, last: Unnamed }
}

impl KeywordInfo {
    const fn until(self, last: Draft) -> Self {
        Self { last, ..self }
    }

    const fn aka(self, synonyms: &'static [&'static str]) -> Self {
        Self { synonyms, ..self }
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        KEYWORDS.iter().find(|known| known.name == name)
    }

    /// The keyword that `name` spells in snake case.
    pub fn in_snake_case(name: &str) -> Option<&'static Self> {
        let (first, rest) = name.split_once('_').filter(|_| !name.contains(char::is_uppercase))?;
        let mut camel = first.to_owned();
        for word in rest.split('_') {
            let (initial, rest) =
                word.split_at_checked(1).filter(|(it, _)| it.starts_with(char::is_lowercase))?;
            camel += &(initial.to_ascii_uppercase() + rest);
        }
        Self::named(&camel)
    }

    pub fn is_in(&self, draft: Draft) -> bool {
        (self.first..=self.last).contains(&draft) || draft == Unnamed && self.name == "dependencies"
    }

    /// The one type that it applies to.
    pub fn kinds(&self) -> Option<Kinds> {
        if let Bounds(kinds) | Describes(kinds) = self.role { Some(kinds) } else { None }
    }
}

/// What any member of a schema takes, if that is known.
pub(super) fn takes(name: &str) -> Option<Takes> {
    match name {
        "contentSchema" => Some(Schema),
        _ if DEFINITIONS.contains(&name) => Some(SchemaMap),
        _ => Some(KeywordInfo::named(name).or_else(|| KeywordInfo::in_snake_case(name))?.takes),
    }
}

/// The keywords for the least and the most of the first type among `kinds` that has bounds.
pub(super) fn bounds_of(kinds: Kinds) -> Option<[&'static KeywordInfo; 2]> {
    let mut bounds =
        KEYWORDS.iter().filter(|it| matches!(it.role, Bounds(of) if of.overlaps(kinds)));
    Some([bounds.next()?, bounds.next()?])
}
