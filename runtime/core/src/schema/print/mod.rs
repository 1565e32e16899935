//! Prints a lowered schema as JSON Schema: one self-contained document in draft 2020-12, whose
//! references are `#` or `#/$defs/NAME`.

mod closing;
mod keywords;
mod printer;
mod sets;

pub(crate) use self::closing::Closing;
pub(crate) use self::printer::Printer;
use crate::json::Json;
use crate::schema::{Graph, NodeId};

#[derive(Debug, Clone)]
pub struct Printed {
    /// In its author's shape, and closed wherever one keyword can say so. It refuses nothing valid.
    pub plain: Json,
    /// Where `plain` accepts more than is enforced, a longer form that does not.
    pub exact: Option<Json>,
}

/// Without `shows_null_defaults`, null and absent differ everywhere, so no default of null is shown.
pub fn print(graph: &Graph, root: NodeId, shows_null_defaults: bool) -> Printed {
    let closing = Closing::new(graph, root);
    let exact = (!closing.is_exact())
        .then(|| sets::print(Printer::new(graph, root, None, shows_null_defaults)));
    Printed {
        plain: Printer::new(graph, root, Some(&closing), shows_null_defaults).document(),
        exact: exact.flatten(),
    }
}

/// [`Printed::plain`] alone.
pub(crate) fn print_plain(graph: &Graph, root: NodeId) -> Json {
    Printer::new(graph, root, Some(&Closing::new(graph, root)), true).document()
}
