//! One subschema, in the terms of draft 2020-12 with the reading already applied.

use std::ops::{Deref, DerefMut};

use crate::json::{Json, Kinds, Number, Text};
use crate::schema::Format;
use crate::schema::Pattern;
use crate::slim::PushAll;

/// A node's index in its graph.
pub type NodeId = u32;

/// The default node accepts anything. It dereferences to its [`RareKeywords`], so every keyword reads
/// as a field.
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
    pub items: Option<NodeId>,
    pub properties: Vec<(Text, NodeId)>,
    pub required: Vec<Text>,
    pub additional_properties: Option<NodeId>,
    /// `allOf`, and the target of `$ref`.
    pub all_of: Vec<NodeId>,
    pub any_of: Vec<NodeId>,
    pub rare: Rare,
}

/// The keywords that most nodes lack.
#[derive(Debug, Clone, PartialEq)]
pub struct RareKeywords {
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
    pub min_items: Option<u64>,
    pub max_items: Option<u64>,
    pub unique_items: bool,
    pub contains: Option<NodeId>,
    pub min_contains: Option<u64>,
    pub max_contains: Option<u64>,
    pub unevaluated_items: Option<NodeId>,

    pub pattern_properties: Vec<(Pattern, NodeId)>,
    pub property_names: Option<NodeId>,
    pub min_properties: Option<u64>,
    pub max_properties: Option<u64>,
    pub dependent_required: Vec<(Text, Vec<Text>)>,
    pub dependent_schemas: Vec<(Text, NodeId)>,
    pub unevaluated_properties: Option<NodeId>,

    pub one_of: Vec<NodeId>,
    pub not: Option<NodeId>,
    /// `if`.
    pub condition: Option<NodeId>,
    pub then: Option<NodeId>,
    /// `else`.
    pub otherwise: Option<NodeId>,
}

impl RareKeywords {
    pub const NONE: Self = Self {
        minimum: None,
        maximum: None,
        exclusive_minimum: None,
        exclusive_maximum: None,
        multiple_of: None,
        min_length: None,
        max_length: None,
        pattern: None,
        format: None,
        prefix_items: Vec::new(),
        min_items: None,
        max_items: None,
        unique_items: false,
        contains: None,
        min_contains: None,
        max_contains: None,
        unevaluated_items: None,
        pattern_properties: Vec::new(),
        property_names: None,
        min_properties: None,
        max_properties: None,
        dependent_required: Vec::new(),
        dependent_schemas: Vec::new(),
        unevaluated_properties: None,
        one_of: Vec::new(),
        not: None,
        condition: None,
        then: None,
        otherwise: None,
    };
}

/// [`RareKeywords`] that take no room until one of them is borrowed mutably.
#[derive(Debug, Clone, Default)]
pub struct Rare(Option<Box<RareKeywords>>);

impl Rare {
    /// `None` only if no keyword is set.
    #[inline]
    pub fn get(&self) -> Option<&RareKeywords> {
        self.0.as_deref()
    }

    #[inline]
    fn keywords(&self) -> &RareKeywords {
        static NONE: RareKeywords = RareKeywords::NONE;
        if let Some(keywords) = &self.0 { keywords } else { &NONE }
    }

    pub(super) fn keywords_mut(&mut self) -> &mut RareKeywords {
        self.0.get_or_insert_with(|| Box::new(RareKeywords::NONE))
    }

    /// Gives the room back if no keyword is set.
    pub(super) fn shrink(&mut self) {
        if *self == Self(None) {
            self.0 = None;
        }
    }
}

impl PartialEq for Rare {
    fn eq(&self, other: &Self) -> bool {
        self.0.is_none() && other.0.is_none() || self.keywords() == other.keywords()
    }
}

impl Deref for Node {
    type Target = RareKeywords;

    #[inline]
    fn deref(&self) -> &RareKeywords {
        self.rare.keywords()
    }
}

impl DerefMut for Node {
    fn deref_mut(&mut self) -> &mut RareKeywords {
        self.rare.keywords_mut()
    }
}

impl From<RareKeywords> for Node {
    fn from(keywords: RareKeywords) -> Self {
        Self { rare: Rare(Some(Box::new(keywords))), ..Self::default() }
    }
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

    /// Whether it says no more than `type` and `enum`, as most nodes do. `false` decides nothing.
    #[inline]
    pub fn is_bare(&self) -> bool {
        let Self {
            kinds: _,
            implies_object: _,
            values: _,
            closes,
            items,
            properties,
            required,
            additional_properties,
            all_of,
            any_of,
            rare,
        } = self;
        !closes
            && rare.get().is_none()
            && items.is_none()
            && additional_properties.is_none()
            && properties.is_empty()
            && required.is_empty()
            && all_of.is_empty()
            && any_of.is_empty()
    }

    /// The subschemas that describe members and items.
    pub fn children(&self) -> Vec<NodeId> {
        if self.is_bare() {
            return Vec::new();
        }
        let room = if self.properties.is_empty() { 0 } else { self.properties.len() + 1 };
        let mut all = Vec::with_capacity(room);
        all.push_all(self.properties.iter().map(|(_, id)| *id));
        all.push_all(self.pattern_properties.iter().map(|(_, id)| *id));
        all.extend_from_slice(&self.prefix_items);
        for rest in [
            self.additional_properties,
            self.unevaluated_properties,
            self.items,
            self.unevaluated_items,
        ] {
            all.push_all(rest);
        }
        all
    }
}
