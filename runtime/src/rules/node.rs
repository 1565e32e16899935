//! One subschema, in the terms of draft 2020-12 with the reading already applied.

use std::ops::{BitAnd, BitOr};

use crate::format::Format;
use crate::json::{Json, Number};
use crate::pattern::Pattern;

/// A node's index in its table.
pub type NodeId = u32;

/// A set of JSON types, with numbers split into whole and fractional ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kinds(u8);

impl Kinds {
    pub const NONE: Self = Self(0);
    pub const NULL: Self = Self(1);
    pub const BOOLEAN: Self = Self(2);
    pub const INTEGER: Self = Self(4);
    pub const FRACTION: Self = Self(8);
    pub const NUMBER: Self = Self(4 | 8);
    pub const STRING: Self = Self(16);
    pub const ARRAY: Self = Self(32);
    pub const OBJECT: Self = Self(64);
    pub const ALL: Self = Self(127);

    /// The values of `type`.
    pub const NAMED: [(&'static str, Self); 7] = [
        ("string", Self::STRING),
        ("number", Self::NUMBER),
        ("integer", Self::INTEGER),
        ("boolean", Self::BOOLEAN),
        ("array", Self::ARRAY),
        ("object", Self::OBJECT),
        ("null", Self::NULL),
    ];

    pub fn of(value: &Json) -> Self {
        match value {
            Json::Null => Self::NULL,
            Json::Bool(_) => Self::BOOLEAN,
            Json::Number(number) if number.numeral().is_integer() => Self::INTEGER,
            Json::Number(_) => Self::FRACTION,
            Json::String(_) => Self::STRING,
            Json::Array(_) => Self::ARRAY,
            Json::Object(_) => Self::OBJECT,
        }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self & other != Self::NONE
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The shortest list for `type` that means this set.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let implied = move |kinds: Self| kinds == Self::INTEGER && self.overlaps(Self::FRACTION);
        Self::NAMED
            .into_iter()
            .filter(move |&(_, kinds)| self & kinds == kinds && !implied(kinds))
            .map(|(name, _)| name)
    }
}

impl Default for Kinds {
    fn default() -> Self {
        Self::ALL
    }
}

impl BitAnd for Kinds {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Kinds {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The default node accepts anything.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Node {
    /// `type`. The schema `false` has none.
    pub kinds: Kinds,
    /// Strict rule 1: only an object passes. This is off beneath `if`, `not` and `contains`, and
    /// while `oneOf` counts its matches; the one match must then also pass with it on.
    pub implies_object: bool,
    /// Strict rule 2: an object that this node applies to is closed, unless some node that applies
    /// to it has `additional_properties`, `pattern_properties` or `unevaluated_properties`.
    pub closes: bool,
    /// `enum` and `const`.
    pub values: Option<Vec<Json>>,

    pub minimum: Option<Number>,
    pub maximum: Option<Number>,
    pub exclusive_minimum: Option<Number>,
    pub exclusive_maximum: Option<Number>,
    pub multiple_of: Option<Number>,

    pub min_length: Option<u64>,
    pub max_length: Option<u64>,
    pub pattern: Option<Pattern>,
    /// Present only where it is asserted.
    pub format: Option<Format>,

    pub prefix_items: Vec<NodeId>,
    pub items: Option<NodeId>,
    pub min_items: Option<u64>,
    pub max_items: Option<u64>,
    pub unique_items: bool,
    pub contains: Option<NodeId>,
    pub min_contains: Option<u64>,
    pub max_contains: Option<u64>,
    pub unevaluated_items: Option<NodeId>,

    pub properties: Vec<(String, NodeId)>,
    pub required: Vec<String>,
    pub pattern_properties: Vec<(Pattern, NodeId)>,
    pub additional_properties: Option<NodeId>,
    pub property_names: Option<NodeId>,
    pub min_properties: Option<u64>,
    pub max_properties: Option<u64>,
    pub dependent_required: Vec<(String, Vec<String>)>,
    pub dependent_schemas: Vec<(String, NodeId)>,
    pub unevaluated_properties: Option<NodeId>,

    /// `allOf`, and the target of `$ref`.
    pub all_of: Vec<NodeId>,
    pub any_of: Vec<NodeId>,
    pub one_of: Vec<NodeId>,
    pub not: Option<NodeId>,
    /// `if`.
    pub condition: Option<NodeId>,
    pub then: Option<NodeId>,
    /// `else`.
    pub otherwise: Option<NodeId>,
}
