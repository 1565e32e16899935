//! The way from a value to some of those inside it, and the schema that reaches them.

use crate::json::Json;
use crate::schema::print::keywords::{array, object};
use crate::schema::{Graph, Node, NodeId, Pattern, Steps};
use crate::slim::Collect;

/// Entries or items that every schema on their container treats alike.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Step<'g> {
    Member(&'g str),
    Item(usize),
    /// The members with none of `keys`, whose keys match just the patterns that are marked.
    OtherMembers {
        keys: Vec<&'g str>,
        patterns: Vec<(&'g str, bool)>,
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

    /// The nodes that node `id` puts here, `unevaluated*` aside.
    pub fn nodes(&self, graph: &Graph, id: NodeId) -> Vec<NodeId> {
        let (named, finds): (_, &dyn Fn(&Pattern) -> bool) = match self {
            Self::Item(at) | Self::ItemsFrom(at) => return graph.item(id, *at).collect_vec(),
            Self::Member(key) => {
                (graph.property(id, key), &|it| it.is_match(key, &mut Steps::new()) == Ok(true))
            }
            Self::OtherMembers { patterns, .. } => {
                (None, &|it| patterns.contains(&(it.source(), true)))
            }
        };
        let matching = graph[id].pattern_properties.iter().filter(|(pattern, _)| finds(pattern));
        let found = matching.map(|(_, inner)| *inner).chain(named).collect_vec();
        if found.is_empty() { graph[id].additional_properties.collect_vec() } else { found }
    }

    /// The `unevaluated*` of `node` that could apply here.
    pub fn unevaluated(&self, node: &Node) -> Option<NodeId> {
        if self.is_item() { node.unevaluated_items } else { node.unevaluated_properties }
    }

    /// A schema for the container that puts `inner` here. `None` if no pattern can say where that is.
    pub fn wrap(&self, inner: Json) -> Option<Json> {
        let skipped = |count| vec![Json::Bool(true); count];
        let keywords = match self {
            Self::Member(key) => vec![("properties", Some(Json::object([(*key, inner)])))],
            Self::Item(at) => vec![("prefixItems", array([skipped(*at), vec![inner]].concat()))],
            Self::ItemsFrom(at) => {
                vec![("prefixItems", array(skipped(*at))), ("items", Some(inner))]
            }
            Self::OtherMembers { keys, patterns } if patterns.iter().any(|it| it.1) => {
                vec![(
                    "patternProperties",
                    Some(Json::object([(combined(keys, patterns)?, inner)])),
                )]
            }
            Self::OtherMembers { keys, patterns } => vec![
                ("properties", each(keys, true)),
                ("patternProperties", each(&patterns.iter().map(|it| it.0).collect_vec(), true)),
                ("additionalProperties", Some(inner)),
            ],
        };
        Some(Json::object(keywords.into_iter().filter_map(|(key, value)| Some((key, value?)))))
    }
}

/// An object that gives each of `keys` the schema `true` or `false`.
pub(super) fn each(keys: &[&str], schema: bool) -> Option<Json> {
    object(keys.iter().map(|&key| (key.to_owned(), schema.into())).collect_vec())
}

/// One pattern for the keys of a [`Step::OtherMembers`].
fn combined(keys: &[&str], patterns: &[(&str, bool)]) -> Option<String> {
    if let ([], [(only, _)]) = (keys, patterns) {
        return Some((*only).to_owned());
    }
    let mut combined = String::from("^");
    combined.extend(keys.iter().map(|key| format!("(?!{}$)", Pattern::escape(key))));
    let mut has_groups = false;
    for &(source, is_found) in patterns {
        // The numbers of its groups would shift.
        let refers = source.as_bytes().windows(2).any(|it| matches!(it, [b'\\', b'1'..=b'9']));
        if refers && has_groups {
            return None;
        }
        has_groups |= source.contains('(');
        // Flags count only at the very start, so they move onto the group.
        let leading = source.strip_prefix("(?").and_then(|rest| rest.split_once(')'));
        let flagged = leading.filter(|(flags, _)| flags.chars().all(|flag| "ims".contains(flag)));
        let (flags, source) = flagged.unwrap_or(("", source));
        combined += &format!(r"(?{}[\s\S]*?(?{flags}:{source}))", if is_found { '=' } else { '!' });
    }
    Some(combined)
}
