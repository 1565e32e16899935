//! Prints a schema exactly as it is enforced, where its author's shape cannot show every closed object.

mod applied;
mod closer;
mod guards;
mod path;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::hash::Hash;

use crate::json::Json;
use crate::schema::{Annotated, Closing, Graph, NodeId, Printer, print_plain};

/// The `$comment` of a schema whose exact form is past the limits.
const LOOSER: &str = "This schema accepts some undeclared keys that the tool refuses. \
                      The exact conditions for them are too long to print.";

/// The schema as it is enforced.
pub fn print(schema: &Annotated) -> Json {
    if_longer(&schema.graph, schema.root).unwrap_or_else(|| schema.plain())
}

/// Where [`print_plain`] accepts more than is enforced, a longer form that does not. If that is past
/// the limits, it is the plain form with a `$comment` that says so.
pub fn if_longer(graph: &Graph, root: NodeId) -> Option<Json> {
    let marked_as_looser = || {
        let plain = print_plain(graph, root);
        let mut members = plain.as_object().unwrap_or_default().to_vec();
        members.retain(|(key, _)| key != "$comment");
        members.insert(0, ("$comment".to_owned(), LOOSER.into()));
        Json::Object(members)
    };
    let closing = Closing::new(graph, root);
    (!closing.is_exact()).then(|| {
        closer::print(Printer::new(graph, root, None), &closing).unwrap_or_else(marked_as_looser)
    })
}

/// The values of each key, in the order in which the keys first come.
fn grouped<K: Copy + Eq + Hash, V>(entries: Vec<(K, V)>) -> Vec<(K, Vec<V>)> {
    let (mut groups, mut positions) = (Vec::new(), HashMap::new());
    for (key, value) in entries {
        let position = *positions.entry(key).or_insert_with(|| {
            groups.push((key, Vec::new()));
            groups.len() - 1
        });
        groups[position].1.push(value);
    }
    groups
}
