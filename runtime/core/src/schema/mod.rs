//! What a schema means. Lowering, in `toolcast-compile`, turns documents into a graph, in which every reference is a valid
//! id and no chain of subschemas on one value loops or runs deep. Everything else reads that graph.

mod analysis;
mod annotated;
mod budget;
mod constraint;
mod edges;
mod error;
mod fields;
mod format;
mod graph;
mod location;
mod node;
mod node_info;
mod node_set;
mod notes;
pub mod pattern;
pub mod print;
mod problem;
mod properties;
mod reading;
mod rules;
mod step;
mod stored;
mod walk;

pub use analysis::*;
pub use annotated::{Annotated, StoredSchema};
pub use budget::Budget;
pub use constraint::{Constraint, Phrase};
pub use edges::{Condition, Edge};
pub use error::{MAX_SCHEMA_BYTES, MAX_SCHEMA_DEPTH, SchemaError, parse};
pub use fields::Field;
pub use format::Format;
pub use graph::Graph;
pub use location::Location;
pub use node::{Mode, Node, NodeId, RareKeywords};
pub use node_info::{EnumSpellings, Route};
pub use node_set::{IdMap, NodeSet, positions};
pub use notes::Notes;
pub use pattern::{OutOfSteps, Pattern, Regex, Steps};
pub use print::{Closing, Printer, print_plain};
pub use problem::{Problem, Severity};
pub use properties::Property;
pub use reading::Reading;
pub use rules::Rules;
pub use step::Child;
pub use walk::reach;
