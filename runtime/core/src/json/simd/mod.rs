//! All of the runtime's unsafe code, behind safe functions on slices: the vector back ends, and
//! the strings that are built without checking their UTF-8 a second time.
//!
//! Every load takes a reference to a whole block, so nothing reads past the input.

#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
#[path = "neon.rs"]
mod native;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[path = "x86.rs"]
mod native;
#[cfg(not(any(
    all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"),
    all(target_arch = "x86_64", target_feature = "sse2"),
)))]
use portable as native;

mod block;
mod padded;
#[allow(dead_code, reason = "where there is a vector back end, most of this is only its oracle")]
mod portable;
mod quote;
mod search;
mod small;
mod specials;
#[allow(dead_code, reason = "the portable back end has no shuffles")]
mod squeeze;
#[cfg(test)]
mod tests;
mod unescape;

pub use block::chunk_at;
pub use block::is_special;
pub use block::{unlikely, widened};
pub use native::{digit_values, non_digits};
pub use padded::{Padded, equal_bytes};
pub use portable::eight_digits;
pub use quote::{push_other, push_quoted, try_push_quoted};
pub(crate) use search::find_special_in_fresh;
pub use search::{find_special, find_special_soon, is_plain_ascii, positions_of};
pub use small::SmallString;
pub use specials::Specials;
pub use unescape::{Scratch, escape, unescape};
