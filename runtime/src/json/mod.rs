//! JSON that keeps what `serde_json::Value` loses: the order of members and the digits of numbers.
//! It holds schemas and definitions, never a call on its way to a handler.

mod number;
mod tree;

pub use number::{Number, NumberKey, Numeral};
pub use tree::Json;
