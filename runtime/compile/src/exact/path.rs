//! The way from a value to some of those inside it, and the schema that reaches them.

use crate::json::{Json, Text};
use crate::pattern::combine;
use crate::schema::print::keywords::{array, object};
use crate::schema::{Budget, Node, NodeId, Pattern};
use crate::slim::{Collect, PushAll};

/// Some of the members or items of a container.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Step<'g> {
    Member(&'g str),
    Item(usize),
    /// The members with none of `keys`, whose names give each pattern the outcome beside it.
    OtherMembers {
        keys: Vec<&'g str>,
        patterns: Vec<(String, bool)>,
    },
    ItemsFrom(usize),
}

impl Step<'_> {
    /// Whether it leads to at most one value.
    pub fn is_single(&self) -> bool {
        matches!(self, Self::Member(_) | Self::Item(_))
    }

    pub fn is_item(&self) -> bool {
        matches!(self, Self::Item(_) | Self::ItemsFrom(_))
    }

    /// Keeps the members whose names give `pattern` this outcome, and tells whether there can be any.
    pub fn narrow(&mut self, pattern: &str, is_found: bool) -> bool {
        let Self::OtherMembers { patterns, .. } = self else { return false };
        let known = patterns.iter().find(|it| it.0 == pattern).map(|it| it.1);
        patterns.extend(known.is_none().then(|| (pattern.to_owned(), is_found)));
        known != Some(!is_found)
    }

    /// The `unevaluated*` of `node` that could apply here.
    pub fn unevaluated(&self, node: &Node) -> Option<NodeId> {
        if self.is_item() { node.unevaluated_items } else { node.unevaluated_properties }
    }

    /// A schema for the container that puts `inner` here. `None` past the budget.
    pub fn wrap(&self, inner: Json, budget: &mut Budget) -> Option<Json> {
        let skipped = |count| vec![Json::Bool(true); count];
        let keywords = match self {
            Self::Member(key) => {
                vec![("properties", Some(Json::object([(Text::new(key), inner)])))]
            }
            Self::Item(at) => vec![("prefixItems", array([skipped(*at), vec![inner]].concat()))],
            Self::ItemsFrom(at) => {
                vec![("prefixItems", array(skipped(*at))), ("items", Some(inner))]
            }
            Self::OtherMembers { keys, patterns } if patterns.iter().any(|it| it.1) => {
                let mut tests = patterns.clone();
                tests.push_all(keys.iter().map(|it| (format!("^{}$", Pattern::escape(it)), false)));
                let pattern = combine::all(&tests, budget)?;
                vec![("patternProperties", Some(Json::object([(pattern, inner)])))]
            }
            Self::OtherMembers { keys, patterns } => {
                let patterns = patterns.iter().map(|it| it.0.as_str()).collect_vec();
                vec![
                    ("properties", each(keys, true)),
                    ("patternProperties", each(&patterns, true)),
                    ("additionalProperties", Some(inner)),
                ]
            }
        };
        Some(Json::object(keywords.into_iter().filter_map(|(key, value)| Some((key, value?)))))
    }
}

/// An object that gives each of `keys` the schema `true` or `false`.
pub(super) fn each(keys: &[&str], schema: bool) -> Option<Json> {
    object(keys.iter().map(|&key| (Text::new(key), schema.into())).collect_vec())
}
