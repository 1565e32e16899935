//! The checker: one evaluator of the graph, over a tape of the text. It gives verdicts, and faults
//! and repairs are found with it.

mod checker;
mod close;
mod constraint_error;
#[cfg(feature = "compile")]
mod emptiness;
mod evaluate;
mod explain;
mod fault_kind;
#[cfg(test)]
pub(crate) mod fixture;
mod frame;
mod keywords;
pub mod live;
mod mistakes;
mod options;
pub mod repair;
mod schema;
mod workspace;

#[cfg(test)]
mod tests;
mod unevaluated;

pub use checker::Checker;
pub(crate) use close::{Leftovers, left_to};
pub use constraint_error::ConstraintError;
#[cfg(feature = "compile")]
pub use emptiness::{Contradiction, Emptiness, compile_arguments};
pub(crate) use evaluate::Evaluator;
pub use explain::{CallError, Fault, in_words};
pub use fault_kind::FaultKind;
pub use keywords::within;
pub(crate) use keywords::{
    bound_fault, breaks_bounds, contains_enough, missing_keys, position_near, size_bounds, takes,
};
pub use options::Options;
pub use repair::{Repair, RepairKind};
pub use schema::{Schema, check};
pub(crate) use unevaluated::{children, unevaluated_node};
pub(crate) use workspace::Workspace;
