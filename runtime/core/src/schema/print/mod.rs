//! Prints a lowered schema as JSON Schema: one self-contained document in draft 2020-12, whose
//! references are `#` or `#/$defs/NAME`.

pub mod closing;
pub mod keywords;
pub mod printer;

pub use self::closing::Closing;
pub use self::printer::Printer;
use crate::json::Json;
use crate::schema::{Graph, Mode, NodeId};

/// The schema in its author's shape, closed wherever one keyword can say so. It refuses nothing valid.
pub fn print_plain(graph: &Graph, root: NodeId) -> Json {
    let closing = Closing::new(graph, root);
    let mut printer = Printer::new(graph, root, Some(&closing));
    let schema = printer.body(root, Mode::Strict);
    printer.finish(schema, Vec::new())
}
