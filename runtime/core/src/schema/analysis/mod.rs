//! What can be told of nodes without a value.
//!
//! Most questions are about a conjunction: a list of nodes that all apply to one value. Every
//! answer errs on the side that keeps verdicts right.

mod bounds;
mod conjunction;
mod descriptions;
mod inferred;
mod keys;
mod possible;
mod summary;
mod tags;

pub use bounds::{Bound, Span};
pub use keys::KeyIndex;
pub use summary::{ArrayRules, Branches, NumberRules, ObjectRules, StringRules, Summary};
