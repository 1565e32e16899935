//! Prints a schema exactly as it is enforced, where its author's shape cannot show every closed object.

mod applied;
mod closer;
mod grouped;
mod guards;
mod outline;
mod path;
mod questions;
#[cfg(test)]
mod tests;

use crate::json::Json;
use crate::schema::{Annotated, Closing, Graph, NodeId, print_plain};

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
        members.insert(0, ("$comment".into(), LOOSER.into()));
        Json::Object(members)
    };
    let closing = Closing::new(graph, root);
    (!closing.is_exact())
        .then(|| closer::print(graph, root, &closing).unwrap_or_else(marked_as_looser))
}

/// Whether [`if_longer`] gave up on the schema that it `printed`.
pub fn is_looser(printed: &Json) -> bool {
    printed.get("$comment").and_then(Json::as_str) == Some(LOOSER)
}
