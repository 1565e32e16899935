//! The byte reader under generated decoders. It accepts, rejects or hits a limit, and explains
//! nothing.
//!
//! Every decoder starts on the first byte of its value and ends just past the last. Whoever reads
//! a bracket, a comma or a colon skips the white space after it.

mod array;
mod choice;
mod constant;
mod count;
mod decode;
mod digits;
mod fingerprint;
mod input;
mod lookahead;
mod number;
mod object;
mod reader;
#[allow(unsafe_code)]
mod simd;
mod string;
#[cfg(test)]
mod tests;
mod word;

pub use decode::{Decode, Decoded, Stop, require};
pub(crate) use fingerprint::Fingerprint;
pub use object::{Extra, Members};
pub use reader::{Kind, Reader};
pub(crate) use simd::{SmallString, find_special};
pub use word::{Word, keys, words};
