//! Prints a lowered schema as JSON Schema: one self-contained document in draft 2020-12, whose
//! references are `#` or `#/$defs/NAME`.

mod closing;
mod exact;
mod guards;
mod keywords;
mod path;
mod printer;
#[cfg(test)]
mod tests;

pub(crate) use self::closing::Closing;
pub(crate) use self::printer::Printer;
use crate::json::Json;
use crate::schema::{Graph, NodeId};

/// The `$comment` of a schema whose exact form is past the limits.
const LOOSER: &str = "This schema accepts some undeclared keys that the tool refuses. \
                      The exact conditions for them are too long to print.";

#[derive(Debug, Clone)]
pub struct Printed {
    /// In its author's shape, and closed wherever one keyword can say so. It refuses nothing valid.
    pub plain: Json,
    /// Where `plain` accepts more than is enforced, a longer form that does not. If that is past
    /// the limits, it is `plain` with a `$comment` that says so.
    pub exact: Option<Json>,
}

/// Without `shows_null_defaults`, null and absent differ everywhere, so no default of null is shown.
pub fn print(graph: &Graph, root: NodeId, shows_null_defaults: bool) -> Printed {
    let closing = Closing::new(graph, root);
    let plain = Printer::new(graph, root, Some(&closing), shows_null_defaults).document();
    let exact = (!closing.is_exact()).then(|| {
        exact::print(Printer::new(graph, root, None, shows_null_defaults), &closing)
            .unwrap_or_else(|| marked_as_looser(&plain))
    });
    Printed { plain, exact }
}

fn marked_as_looser(plain: &Json) -> Json {
    let others = plain.as_object().into_iter().flatten().filter(|(key, _)| key != "$comment");
    Json::object([("$comment".to_owned(), LOOSER.into())].into_iter().chain(others.cloned()))
}

/// [`Printed::plain`] alone.
pub(crate) fn print_plain(graph: &Graph, root: NodeId) -> Json {
    Printer::new(graph, root, Some(&Closing::new(graph, root)), true).document()
}
