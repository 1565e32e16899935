//! Types that cannot hold a value outside their schema's bounds, and members with a default.

mod defaulted;
pub mod formats;
mod integer;
mod list;
mod number;
mod string;
#[cfg(test)]
mod tests;

pub use defaulted::{Defaulted, defaulted, none};
pub use integer::Integer;
pub use list::BoundedVec;
pub use number::{BoundedInt, BoundedNumber, BoundedUint};
pub use string::BoundedString;
