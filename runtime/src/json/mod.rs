//! JSON itself: the scanner and its tape, exact numbers, pointers, and a tree that keeps what
//! `serde_json::Value` loses, which is the order of members and the digits of numbers.

pub(crate) mod cursor;
mod equal;
mod flaw;
mod identity;
pub(crate) mod input;
mod kinds;
mod limits;
mod number;
mod parse;
pub(crate) mod quote;
mod scan;
#[allow(unsafe_code)]
pub(crate) mod simd;
pub(crate) mod suggest;
mod tape;
mod token;
mod tree;
pub(crate) mod write;

pub(crate) use equal::Hashes;
pub(crate) use flaw::{Flaw, Syntax};
pub use identity::Identity;
pub use kinds::Kinds;
pub use limits::{Limit, Limits, MAX_DEPTH, MAX_STACK};
pub(crate) use number::plain_digits;
pub use number::{Number, NumberKey, Numeral};
pub(crate) use scan::{Slips, skip_space};
pub(crate) use simd::{SmallString, find_special, is_special};
pub use tape::push_key;
pub(crate) use tape::{Instance, Tag, Tape, View, pointer_steps, push_position};
pub(crate) use token::{unescape_with, unescaped};
pub use tree::Json;
pub(crate) use tree::Portable;
