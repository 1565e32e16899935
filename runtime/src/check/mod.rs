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
pub(crate) mod live;
mod memory;
mod options;
pub(crate) mod repair;
mod shortcuts;
mod slips;
mod subject;
#[cfg(test)]
mod tests;
mod unevaluated;

pub use checker::Checker;
pub(crate) use close::Leftovers;
pub use constraint_error::ConstraintError;
pub(crate) use emptiness::compile_arguments;
pub use emptiness::{Contradiction, Emptiness};
pub(crate) use evaluate::Evaluator;
pub use explain::{CallError, Fault, FaultKind, in_words};
pub(crate) use keywords::{Broken, contains_enough, missing_keys, within};
pub(crate) use memory::Memory;
pub use options::Options;
pub use repair::{Repair, RepairKind};
pub(crate) use subject::Schema;
pub(crate) use unevaluated::{unconditional, unevaluated_node};
