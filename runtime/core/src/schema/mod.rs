//! What a schema means. Lowering turns documents into a graph, in which every reference is a valid
//! id and no chain of subschemas on one value loops or runs deep. Everything else reads that graph.

mod analysis;
mod annotated;
mod budget;
#[cfg(feature = "compile")]
mod compiled;
mod constraint;
mod edges;
mod error;
mod fields;
mod format;
mod graph;
#[cfg(feature = "compile")]
mod interner;
mod location;
#[cfg(feature = "compile")]
mod lower;
mod node;
mod node_info;
mod notes;
mod pattern;
mod print;
mod problem;
mod reading;
mod rules;
mod step;
mod stored;
#[cfg(feature = "compile")]
pub mod texts;
mod walk;

pub use analysis::*;
pub use annotated::{Annotated, StoredSchema};
pub use budget::Budget;
#[cfg(feature = "compile")]
pub use compiled::Compiled;
pub use constraint::{Constraint, Phrase};
pub use edges::{Condition, Edge};
pub use error::{MAX_SCHEMA_BYTES, MAX_SCHEMA_DEPTH, SchemaError, parse};
pub use format::Format;
pub use graph::Graph;
#[cfg(feature = "compile")]
pub use interner::Interner;
pub use location::Location;
#[cfg(feature = "compile")]
pub use lower::{Document, Lowered, MAX_NODES, Root, lower, too_large};
pub use node::{Mode, Node, NodeId};
pub use node_info::{EnumSpellings, Route};
pub use notes::Notes;
pub use pattern::{OutOfSteps, Pattern, Regex, Steps};
pub(crate) use print::{Closing, Printer, print_plain};
pub use problem::{Problem, Severity};
pub use reading::Reading;
pub use rules::Rules;
pub use step::Child;
pub use walk::reach;
