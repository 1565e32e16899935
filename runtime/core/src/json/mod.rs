//! JSON itself. `scan` and `token` are its grammar, which fills a `tape` from a whole text and moves
//! a `cursor` through a growing one. [`Json`] is a tree that keeps what `serde_json::Value` loses,
//! which is the order of members and the digits of numbers.

pub mod cursor;
mod equal;
mod error;
mod escapes;
mod identity;
mod instance;
mod kinds;
mod limits;
mod number;
mod parse;
mod pointer;
pub mod quote;
mod scan;
#[allow(unsafe_code)]
pub mod simd;
pub mod suggest;
mod tape;
mod text;
pub mod token;
mod tree;
pub mod write;

pub use equal::Hashes;
pub use error::{JsonError, Syntax};
pub use escapes::Tolerated;
pub use identity::Identity;
pub use instance::{Instance, View};
pub use kinds::Kinds;
pub use limits::{Limit, Limits, MAX_DEPTH, MAX_STACK};
pub use number::{Number, NumberKey, Numeral, plain_digits};
pub use pointer::{pointer_steps, push_key, push_position};
pub use simd::{SmallString, is_special};
pub use tape::{Entry, Tape};
pub use text::Text;
pub use token::{skip_space, unescape_with, unescaped};
pub use tree::{Json, Portable};
