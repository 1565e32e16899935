//! The contestants, and the race between them.

mod agreement;
mod clock;
mod peers;
mod race;

pub use agreement::same_value;
pub use peers::{Parser, Recompiling, SerdeJson, Sonic, Structs, Validating, parsers};
pub use race::{Call, Contestant, Output, best_times, disagreement, race};
