//! Prints a lowered schema as JSON Schema: one self-contained document in draft 2020-12, whose
//! references are `#` or `#/$defs/NAME`.

mod closing;
#[cfg(feature = "compile")]
mod exact;
#[cfg(feature = "compile")]
mod guards;
mod keywords;
#[cfg(feature = "compile")]
mod path;
mod printer;
#[cfg(test)]
mod tests;

pub(crate) use self::closing::Closing;
pub(crate) use self::printer::Printer;
use crate::json::Json;
use crate::schema::{Graph, Mode, NodeId};

/// The `$comment` of a schema whose exact form is past the limits.
const LOOSER: &str = "This schema accepts some undeclared keys that the tool refuses. \
                      The exact conditions for them are too long to print.";

/// The schema in its author's shape, closed wherever one keyword can say so. It refuses nothing valid.
pub(crate) fn print_plain(graph: &Graph, root: NodeId) -> Json {
    let closing = Closing::new(graph, root);
    let mut printer = Printer::new(graph, root, Some(&closing));
    let schema = printer.body(root, Mode::Strict);
    printer.finish(schema, Vec::new())
}

/// Where [`print_plain`] accepts more than is enforced, a longer form that does not. If that is past
/// the limits, it is the plain form with a `$comment` that says so.
#[cfg(feature = "compile")]
pub(crate) fn print_exact(graph: &Graph, root: NodeId) -> Option<Json> {
    let marked_as_looser = || {
        let plain = print_plain(graph, root);
        let others = plain.as_object().into_iter().flatten().filter(|(key, _)| key != "$comment");
        Json::object([("$comment".to_owned(), LOOSER.into())].into_iter().chain(others.cloned()))
    };
    let closing = Closing::new(graph, root);
    (!closing.is_exact()).then(|| {
        exact::print(Printer::new(graph, root, None), &closing).unwrap_or_else(marked_as_looser)
    })
}
