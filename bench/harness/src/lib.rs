//! The contestants, what they read, and the race between them.

mod agreement;
mod by_hand;
mod clock;
mod log;
mod parsers;
mod race;
mod traffic;
mod validating;

pub use by_hand::{REPLY, by_hand};
pub use log::read_log;
pub use parsers::{Jiter, Parser, SerdeJson, SimdJson, Sonic, Structs};
pub use race::{Call, Contestant, Output, Row, mean_bytes, race};
pub use traffic::{Traffic, Wire};
pub use validating::{Repairing, Validating, ValidatingText, top_member};
