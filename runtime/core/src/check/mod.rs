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
pub mod live;
mod mistakes;
mod options;
pub mod repair;
mod schema;
#[cfg(test)]
mod tests;
mod unevaluated;
mod workspace;

pub use checker::Checker;
pub(crate) use close::{Leftovers, left_to};
pub use constraint_error::ConstraintError;
pub use evaluate::Evaluator;
pub use explain::{CallError, Fault, in_words};
pub use fault_kind::FaultKind;
pub(crate) use keywords::{
    bound_fault, contains_enough, missing_keys, position_near, size_bounds, takes,
};
pub use keywords::{breaks_bounds, within};
pub use options::Options;
pub use repair::{Repair, RepairKind};
pub use schema::{Schema, check};
pub(crate) use unevaluated::{children, unevaluated_node};
pub use workspace::Workspace;
