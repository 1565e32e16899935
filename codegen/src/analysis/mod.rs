//! What can be proved about lowered schemas, for choosing types.
//!
//! Most questions are about a conjunction: a list of nodes that all apply to one value. Every
//! answer errs on the side that keeps verdicts right, and "not proved" only ever costs speed or
//! precision of a type.

mod alternatives;
mod members;
mod overlap;
mod schemas;

pub(crate) use self::members::{Flat, Position, for_every_key};
pub(crate) use self::overlap::Tagged;
pub(crate) use self::schemas::{Alternative, Schemas, Split};
