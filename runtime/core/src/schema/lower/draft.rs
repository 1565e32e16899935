//! The drafts of JSON Schema, and which keywords each one has.

use crate::json::Json;
use crate::schema::Reading;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Draft {
    V4,
    V6,
    V7,
    V2019,
    V2020,
    /// No `$schema`: 2020-12, which also reads `dependencies` and a list under `items` as earlier drafts do.
    Unnamed,
}

/// Keywords that constrain a value, with the first and last draft that has them.
const CONSTRAINTS: [(&str, Draft, Draft); 44] = {
    use Draft::{Unnamed as Last, V4, V6, V7, V2019, V2020};
    [
        ("$ref", V4, Last),
        ("$recursiveRef", V2019, V2019),
        ("$dynamicRef", V2020, Last),
        ("type", V4, Last),
        ("nullable", V4, Last),
        ("enum", V4, Last),
        // Draft 4 lacks it, but a file that writes it there can mean only one thing.
        ("const", V4, Last),
        ("minimum", V4, Last),
        ("maximum", V4, Last),
        ("exclusiveMinimum", V4, Last),
        ("exclusiveMaximum", V4, Last),
        ("multipleOf", V4, Last),
        ("minLength", V4, Last),
        ("maxLength", V4, Last),
        ("pattern", V4, Last),
        ("format", V4, Last),
        ("prefixItems", V2020, Last),
        ("items", V4, Last),
        ("additionalItems", V4, Last),
        ("minItems", V4, Last),
        ("maxItems", V4, Last),
        ("uniqueItems", V4, Last),
        ("contains", V6, Last),
        ("minContains", V2019, Last),
        ("maxContains", V2019, Last),
        ("unevaluatedItems", V2019, Last),
        ("properties", V4, Last),
        ("required", V4, Last),
        ("patternProperties", V4, Last),
        ("additionalProperties", V4, Last),
        ("propertyNames", V6, Last),
        ("minProperties", V4, Last),
        ("maxProperties", V4, Last),
        ("dependencies", V4, V7),
        ("dependentRequired", V2019, Last),
        ("dependentSchemas", V2019, Last),
        ("unevaluatedProperties", V2019, Last),
        ("allOf", V4, Last),
        ("anyOf", V4, Last),
        ("oneOf", V4, Last),
        ("not", V4, Last),
        ("if", V7, Last),
        ("then", V7, Last),
        ("else", V7, Last),
    ]
};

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

impl Draft {
    /// The draft that `schema` names, if it names one that exists.
    pub fn named_by(schema: &Json) -> Option<Self> {
        let uri = schema.get("$schema")?.as_str()?;
        let marks = [
            ("draft-04", Self::V4),
            ("draft-06", Self::V6),
            ("draft-07", Self::V7),
            ("2019-09", Self::V2019),
            ("2020-12", Self::V2020),
        ];
        marks.into_iter().find(|(mark, _)| uri.contains(mark)).map(|(_, draft)| draft)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::V4 => "draft 4",
            Self::V6 => "draft 6",
            Self::V7 => "draft 7",
            Self::V2019 => "draft 2019-09",
            Self::V2020 | Self::Unnamed => "draft 2020-12",
        }
    }

    /// Whether this draft has the constraint `keyword`.
    pub fn has(self, keyword: &str) -> bool {
        let is_here = |&(name, first, last): &_| name == keyword && (first..=last).contains(&self);
        CONSTRAINTS.iter().any(is_here) || self == Self::Unnamed && keyword == "dependencies"
    }

    /// Up to draft 7, a schema with `$ref` is nothing but the reference.
    pub fn ignores_siblings_in(self, schema: &Json) -> bool {
        self <= Self::V7 && schema.get("$ref").is_some()
    }

    pub fn id_keyword(self) -> &'static str {
        if self == Self::V4 { "id" } else { "$id" }
    }
}

pub(super) const DEFINITIONS: [&str; 3] = ["$defs", "definitions", "defs"];

/// The usual annotations, which need no search for a keyword that they could be.
pub(super) const ANNOTATIONS: [&str; 5] =
    ["description", "title", "default", "examples", "example"];

pub(super) fn is_structural(name: &str, reading: Reading) -> bool {
    STRUCTURAL.contains(&name) || reading == Reading::Strict && name == "defs"
}

pub(super) fn constraints() -> impl Iterator<Item = &'static str> {
    CONSTRAINTS.iter().map(|(name, ..)| *name)
}

pub(super) fn constraint(name: &str) -> Option<&'static str> {
    constraints().find(|known| *known == name)
}

/// The constraint that `name` spells in snake case.
pub(super) fn in_snake_case(name: &str) -> Option<&'static str> {
    let spells = |known: &&str| {
        let letters = known.bytes().flat_map(|letter| {
            letter
                .is_ascii_uppercase()
                .then_some(b'_')
                .into_iter()
                .chain([letter.to_ascii_lowercase()])
        });
        letters.eq(name.bytes())
    };
    name.contains('_').then(|| constraints().find(spells))?
}

/// Whether the keyword holds a schema, or a list of them.
pub(super) fn holds_schemas(keyword: &str) -> bool {
    matches!(
        in_snake_case(keyword).unwrap_or(keyword),
        "additionalItems"
            | "additionalProperties"
            | "allOf"
            | "anyOf"
            | "contains"
            | "contentSchema"
            | "else"
            | "if"
            | "items"
            | "not"
            | "oneOf"
            | "prefixItems"
            | "propertyNames"
            | "then"
            | "unevaluatedItems"
            | "unevaluatedProperties"
    )
}

/// Whether the keyword holds schemas by name.
pub(super) fn holds_a_map(keyword: &str) -> bool {
    let keyword = in_snake_case(keyword).unwrap_or(keyword);
    DEFINITIONS.contains(&keyword)
        || matches!(
            keyword,
            "dependencies" | "dependentSchemas" | "patternProperties" | "properties"
        )
}
