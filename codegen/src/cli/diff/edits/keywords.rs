//! The keywords that are compared one by one.

use toolcast_core::json::Json;
use toolcast_core::schema::{Node, NodeId};

/// A keyword that holds no subschema.
pub struct Plain {
    pub name: &'static str,
    pub read: fn(&Node) -> Option<Json>,
    /// Gives the first node the second's value.
    pub copy: fn(&mut Node, &Node),
}

macro_rules! plain {
    ($($name:literal: $field:ident => $read:expr,)*) => {
        [$(Plain {
            name: $name,
            read: |Node { $field, .. }| $read,
            copy: |node, from| node.$field = Clone::clone(&from.$field),
        }),*]
    };
}

pub const PLAIN: [Plain; 17] = plain! {
    "minimum": minimum => minimum.clone().map(Json::Number),
    "exclusiveMinimum": exclusive_minimum => exclusive_minimum.clone().map(Json::Number),
    "maximum": maximum => maximum.clone().map(Json::Number),
    "exclusiveMaximum": exclusive_maximum => exclusive_maximum.clone().map(Json::Number),
    "multipleOf": multiple_of => multiple_of.clone().map(Json::Number),
    "minLength": min_length => count(min_length),
    "maxLength": max_length => count(max_length),
    "pattern": pattern => pattern.as_ref().map(|it| it.source().into()),
    "format": format => format.map(|it| it.name().into()),
    "minItems": min_items => count(min_items),
    "maxItems": max_items => count(max_items),
    "uniqueItems": unique_items => unique_items.then_some(true.into()),
    "minContains": min_contains => count(min_contains),
    "maxContains": max_contains => count(max_contains),
    "minProperties": min_properties => count(min_properties),
    "maxProperties": max_properties => count(max_properties),
    "dependentRequired": dependent_required => dependencies(dependent_required),
};

fn count(count: &Option<u64>) -> Option<Json> {
    count.map(|count| Json::Number(count.into()))
}

fn dependencies(entries: &[(String, Vec<String>)]) -> Option<Json> {
    let keys = |keys: &[String]| Json::Array(keys.iter().cloned().map(Json::String).collect());
    (!entries.is_empty()).then(|| Json::object(entries.iter().map(|(key, it)| (key, keys(it)))))
}

/// A keyword that holds one subschema.
pub struct Link {
    pub name: &'static str,
    pub reach: Reach,
    pub read: fn(&Node) -> Option<NodeId>,
    pub copy: fn(&mut Node, &Node),
}

pub enum Reach {
    /// It describes some items or members.
    Children,
    /// It has a say in some other way.
    Aside,
}

macro_rules! links {
    ($($name:literal: $field:ident => $reach:ident,)*) => {
        [$(Link {
            name: $name,
            reach: Reach::$reach,
            read: |node| node.$field,
            copy: |node, from| node.$field = from.$field,
        }),*]
    };
}

pub const LINKS: [Link; 10] = links! {
    "items": items => Children,
    "unevaluatedItems": unevaluated_items => Children,
    "additionalProperties": additional_properties => Children,
    "unevaluatedProperties": unevaluated_properties => Children,
    "contains": contains => Aside,
    "propertyNames": property_names => Aside,
    "not": not => Aside,
    "if": condition => Aside,
    "then": then => Aside,
    "else": otherwise => Aside,
};
