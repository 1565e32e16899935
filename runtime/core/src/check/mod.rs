//! The checker: one evaluator of the graph, over a tape of the text. It gives verdicts, and faults
//! and repairs are found with it.

mod checker;
mod close;
mod constraint_error;
mod evaluate;
mod explain;
mod fault_kind;
mod frame;
mod keywords;
pub mod mistakes;
mod options;
mod repair_kind;
#[cfg(test)]
mod tests;
mod unevaluated;
mod workspace;

pub use checker::Checker;
pub(crate) use close::{Leftovers, left_to};
pub use constraint_error::ConstraintError;
pub use evaluate::Evaluator;
pub use explain::{CallError, Fault, Schema, check, in_words};
pub use fault_kind::FaultKind;
pub use keywords::{bound_fault, breaks_bounds, size_bounds, takes, within};
pub(crate) use keywords::{contains_enough, missing_keys};
pub use options::Options;
pub use repair_kind::RepairKind;
pub use unevaluated::children;
pub(crate) use unevaluated::unevaluated_node;
pub use workspace::Workspace;
