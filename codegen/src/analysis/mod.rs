//! The generator's policy on top of the core's analysis: which unions to multiply out, which schemas
//! a type stands for, and when branches may be decoded apart.
//!
//! Every answer keeps verdicts right. "Not proved" only costs speed, or the precision of a type.

mod alternatives;
mod overlap;
mod position;
mod schemas;

pub(crate) use self::overlap::Tagged;
pub use self::position::for_every_key;
pub(crate) use self::position::{FlatPosition, Position};
pub(crate) use self::schemas::{Alternative, Schemas, Split};
