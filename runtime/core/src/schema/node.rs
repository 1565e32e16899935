//! One subschema, in the terms of draft 2020-12 with the reading already applied.

use crate::json::{Json, Kinds, Number};
use crate::schema::Format;
use crate::schema::Pattern;
use crate::slim::{Collect, PushAll};

/// A node's index in its graph.
pub type NodeId = u32;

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

/// Whether strict rule 1 ([`Node::implies_object`]) is on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mode {
    Strict,
    Plain,
}

impl Node {
    /// The types that this node itself lets through.
    pub fn own_kinds(&self, mode: Mode) -> Kinds {
        if self.implies_object && mode == Mode::Strict {
            self.kinds & Kinds::OBJECT
        } else {
            self.kinds
        }
    }

    /// Whether it says itself what undeclared members may be, which turns closing off.
    pub fn opens(&self) -> bool {
        self.additional_properties.or(self.unevaluated_properties).is_some()
            || !self.pattern_properties.is_empty()
    }

    pub fn has_unevaluated(&self) -> bool {
        self.unevaluated_properties.or(self.unevaluated_items).is_some()
    }

    /// Whether some subschema is evaluated on the same value.
    pub fn applies_in_place(&self) -> bool {
        !(self.all_of.is_empty()
            && self.any_of.is_empty()
            && self.one_of.is_empty()
            && self.dependent_schemas.is_empty()
            && self.not.is_none()
            && self.condition.is_none())
    }

    /// The subschemas that describe members and items.
    pub fn children(&self) -> Vec<NodeId> {
        let mut all = self.properties.iter().map(|(_, id)| *id).collect_vec();
        all.push_all(self.pattern_properties.iter().map(|(_, id)| *id));
        all.extend_from_slice(&self.prefix_items);
        for rest in [
            self.additional_properties,
            self.unevaluated_properties,
            self.items,
            self.unevaluated_items,
        ] {
            all.extend(rest);
        }
        all
    }
}
