//! The contestants, what they read, and the race between them.

mod agreement;
#[cfg(feature = "parsers")]
mod by_hand;
mod clock;
mod log;
#[cfg(feature = "parsers")]
mod parsers;
mod race;
mod traffic;
#[cfg(feature = "parsers")]
mod validating;

#[cfg(feature = "parsers")]
pub use by_hand::{REPLY, by_hand};
pub use log::read_log;
#[cfg(feature = "parsers")]
pub use parsers::{Jiter, Parser, SerdeJson, SimdJson, Sonic, Structs};
pub use race::{Call, Contestant, Output, Row, mean_bytes, race};
pub use traffic::{Traffic, Wire};
#[cfg(feature = "parsers")]
pub use validating::{Repairing, Validating, ValidatingText, top_member};
