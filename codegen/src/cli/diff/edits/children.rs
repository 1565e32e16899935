//! Changes to members, items and the other single subschemas.

use std::collections::HashSet;

use toolcast_core::json::quote::Name;
use toolcast_core::json::{Json, Kinds, Text};
use toolcast_core::schema::{Node, NodeId};

use super::super::phrases::{added_or_removed, describe_change};
use super::walk::{Site, Walk};

impl Walk<'_> {
    pub(super) fn members(&mut self, site: &Site, old: &Node, new: &Node) {
        let (graph, mut seen) = (self.graph, HashSet::new());
        let declared = old.properties.iter().chain(&new.properties).map(|(key, _)| key);
        for key in
            declared.chain(&old.required).chain(&new.required).filter(|key| seen.insert(*key))
        {
            let (member, name) = (site.child(key), key.clone());
            let (before, after) = (graph.property(site.old, key), graph.property(site.new, key));
            let is_required = graph.requires(site.new, key);
            self.pending.extend(before.zip(after).map(|(old, new)| member.with_nodes(old, new)));
            let need = if is_required { "required" } else { "optional" };
            let message = match (before, after) {
                (Some(_), None) => "was removed".to_owned(),
                (None, Some(id)) => format!("was added, and is {need}: {}", self.describe(id)),
                _ if is_required != graph.requires(site.old, key) => format!("is now {need}"),
                _ => continue,
            };
            self.edit(&member, message, move |node, _| {
                if before.is_some() != after.is_some() {
                    node.properties.retain(|(key, _)| *key != name);
                    node.properties.extend(after.map(|id| (name.clone(), id)));
                }
                node.required.retain(|key| *key != name);
                node.required.extend(is_required.then(|| name.clone()));
            });
        }
    }

    pub(super) fn links(&mut self, site: &Site, old: &Node, new: &Node) {
        let has_new_condition = old.condition.is_some() != new.condition.is_some();
        if has_new_condition {
            let message = format!("a condition was {}", added_or_removed(new.condition.is_some()));
            self.edit(site, message, |node, new| {
                (node.condition, node.then, node.otherwise) =
                    (new.condition, new.then, new.otherwise);
            });
        }
        for ((keyword, is_child, old), (_, _, new)) in links(old).into_iter().zip(links(new)) {
            let name = Name(keyword);
            let message = match (old, new) {
                _ if has_new_condition && ["if", "then", "else"].contains(&keyword) => continue,
                (None, None) => continue,
                (Some(old), Some(new)) => {
                    let inner =
                        if is_child { site.child("*") } else { site.inside(name.to_string()) };
                    self.pending.push_back(inner.with_nodes(old, new));
                    continue;
                }
                (None, Some(id)) if self.graph[id].kinds == Kinds::NONE => {
                    "is now false".to_owned()
                }
                (None, Some(id)) => format!("was added, and takes {}", self.describe(id)),
                (Some(_), None) => "was removed".to_owned(),
            };
            self.edit_keyword(site, format!("{name} {message}"), keyword);
        }
        for (position, (&old, &new)) in old.prefix_items.iter().zip(&new.prefix_items).enumerate() {
            self.pending.push_back(site.child(&position.to_string()).with_nodes(old, new));
        }
        let (before, after) = (old.prefix_items.len(), new.prefix_items.len());
        if before != after {
            let message = format!("the length of `prefixItems` went from {before} to {after}");
            self.edit(site, message, |node, new| {
                let items = &mut node.prefix_items;
                items.truncate(new.prefix_items.len());
                items.extend(new.prefix_items.iter().skip(items.len()));
            });
        }
    }

    pub(super) fn keyed_links(&mut self, site: &Site, old: &Node, new: &Node) {
        let patterns = |node: &Node| -> Vec<(Text, NodeId)> {
            node.pattern_properties
                .iter()
                .map(|(it, id)| (it.source().to_owned().into(), *id))
                .collect()
        };
        self.entries(site, "patternProperties", [&patterns(old), &patterns(new)]);
        self.entries(site, "dependentSchemas", [&old.dependent_schemas, &new.dependent_schemas]);
    }

    fn entries(&mut self, site: &Site, keyword: &'static str, sides: [&[(Text, NodeId)]; 2]) {
        let [old, new] = sides.map(|entries| {
            let mut entries = entries.to_vec();
            entries.sort();
            entries
        });
        let keys = |entries: &[(Text, NodeId)]| {
            let keys = entries.iter().map(|(key, _)| key.as_str().into());
            (!entries.is_empty()).then(|| Json::Array(keys.collect()))
        };
        let what = format!("the list of keys in `{keyword}`");
        match describe_change(what, keys(&old).as_ref(), keys(&new).as_ref()) {
            Some(message) => self.edit_keyword(site, message, keyword),
            None => self.pending.extend(old.iter().zip(&new).map(|((key, old), (_, new))| {
                site.inside(format!("`{keyword}` {}", Name(key))).with_nodes(*old, *new)
            })),
        }
    }
}

/// The keywords that hold one subschema, each with whether that describes some items or members.
fn links(node: &Node) -> [(&'static str, bool, Option<NodeId>); 10] {
    [
        ("items", true, node.items),
        ("unevaluatedItems", true, node.unevaluated_items),
        ("additionalProperties", true, node.additional_properties),
        ("unevaluatedProperties", true, node.unevaluated_properties),
        ("contains", false, node.contains),
        ("propertyNames", false, node.property_names),
        ("not", false, node.not),
        ("if", false, node.condition),
        ("then", false, node.then),
        ("else", false, node.otherwise),
    ]
}
