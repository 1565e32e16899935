//! The ways into the decoder. Whatever is not JSON text is first written as such, so there is one
//! decoder and one verdict.

mod as_sent;
mod buffer;
mod constant;
mod record;
mod serialize;
mod text;
mod transcode;
mod value;
pub(crate) mod writer;

pub(crate) use crate::check::Schema;
pub use as_sent::{AsSent, Sent};
pub use constant::{Lazy, serialize_constant};
pub use record::{Fields, Record, serialize_record};
pub(crate) use text::decode_text;
pub(crate) use transcode::transcode;
pub use value::{constrain, deserialize, to_json, validate};
pub(crate) use value::{decode_described, deserialize_plain};
