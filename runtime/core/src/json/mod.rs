//! JSON itself: the scanner and its tape, exact numbers, pointers, and a tree that keeps what
//! `serde_json::Value` loses, which is the order of members and the digits of numbers.

pub mod cursor;
mod equal;
mod flaw;
mod identity;
mod kinds;
mod limits;
mod number;
mod parse;
pub mod quote;
mod scan;
#[allow(unsafe_code)]
pub mod simd;
pub mod suggest;
mod tape;
mod token;
mod tree;
pub mod write;

pub use equal::Hashes;
pub use flaw::{Flaw, Syntax};
pub use identity::Identity;
pub use kinds::Kinds;
pub use limits::{Limit, Limits, MAX_DEPTH, MAX_STACK};
pub use number::plain_digits;
pub use number::{Number, NumberKey, Numeral};
pub use scan::{Slips, skip_space};
pub(crate) use simd::is_special;
pub use simd::{SmallString, find_special};
pub use tape::push_key;
pub use tape::{Instance, Tag, Tape, View};
pub(crate) use tape::{pointer_steps, push_position};
pub use token::{unescape_with, unescaped};
pub use tree::Json;
pub use tree::Portable;
