//! The checker: one evaluator of the graph, over a tape of the text. It gives verdicts, and faults
//! and repairs are found with it.

mod checker;
mod close;
mod constraint_error;
mod emptiness;
mod evaluate;
mod explain;
#[cfg(test)]
pub(crate) mod fixture;
mod frame;
mod keywords;
pub mod live;
mod memory;
mod mistakes;
mod options;
pub mod repair;
mod schema;
mod shortcuts;
#[cfg(test)]
mod tests;
mod unevaluated;

pub use checker::Checker;
pub use close::Leftovers;
pub use constraint_error::ConstraintError;
pub use emptiness::compile_arguments;
pub use emptiness::{Contradiction, Emptiness};
pub use evaluate::Evaluator;
pub use explain::{CallError, Fault, FaultKind, in_words};
pub use keywords::{Broken, within};
pub(crate) use keywords::{contains_enough, missing_keys};
pub use memory::Memory;
pub use options::Options;
pub use repair::{Repair, RepairKind};
pub use schema::{Schema, check};
pub(crate) use unevaluated::{unconditional, unevaluated_node};
