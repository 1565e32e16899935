//! The byte reader under generated decoders. It accepts, rejects or hits a limit, and explains
//! nothing.
//!
//! Every decoder starts on the first byte of its value and ends just past the last. Whoever reads
//! a bracket, a comma or a colon skips the white space after it.

mod array;
mod choice;
mod constant;
mod digits;
mod dynamic;
pub(crate) mod entry;
mod envelope;
mod input;
mod keys;
mod lookahead;
mod macros;
mod members;
mod number;
mod object;
#[cfg(feature = "live")]
pub mod partial;
mod plain;
mod rare;
mod reader;
#[cfg(feature = "agent")]
pub(crate) mod rounding;
mod size_limits;
mod stop;
mod string;
#[cfg(test)]
mod tests;
mod type_error;
mod unrolled;
mod user_type;
mod word;

#[cfg(feature = "validator")]
pub use dynamic::Validator;
pub(crate) use entry::deserialize_plain;
pub use entry::{
    AsSent, Fields, Lazy, Record, Sent, constrain, deserialize, serialize_constant,
    serialize_record, to_json, validate,
};
pub(crate) use envelope::{Envelope, Part};
pub use keys::{Keys, keys};
pub use members::{Constant, EnumSlot, Slot};
pub use object::Extra;
use object::OpenObject;
pub use plain::{Decode, Described};
pub use reader::{Kind, Reader};
pub use stop::{Decoded, Stop, require};
pub use user_type::{DecodeVia, Direct, NumberWithin, UserType};
pub use word::{Word, words};
