//! Between generated types and serde. These functions are instantiated for every such type, so
//! they leave all that they can to functions that are not.

use serde::de::{Deserializer, Error as _};
use serde::ser::Serialize;

use super::buffer::FIRST_BYTES;
use super::transcode::transcode;
use super::writer::{Mode, Writer, write_checked};
use super::{Schema, decode_text};
use crate::check::{CallError, ConstraintError};
use crate::decode::members::fill;
use crate::decode::{Decode, Decoded, Described, Reader};
use crate::json::Limits;
use crate::schema::{NodeId, Rules};

/// The decoder's verdict on the value that `deserializer` delivers.
pub fn deserialize<'de, D: Deserializer<'de>, T: Described>(
    deserializer: D,
) -> Result<T, D::Error> {
    let (rules, nodes) = T::nodes();
    filled(|decode| run_on(deserializer, rules, nodes, decode))
}

#[inline(never)]
fn run_on<'de, D: Deserializer<'de>>(
    deserializer: D,
    rules: &Rules,
    nodes: &[NodeId],
    decode: &mut AnyDecoder<'_>,
) -> Result<(), D::Error> {
    run(&transcode(deserializer)?, rules, nodes, decode).map_err(D::Error::custom)
}

/// Like [`deserialize`], for a type that has no schema to explain a refusal.
pub(crate) fn deserialize_plain<'de, D: Deserializer<'de>, T: Decode>(
    deserializer: D,
    expected: &str,
) -> Result<T, D::Error> {
    let text = &*transcode(deserializer)?;
    decode_text(text, Limits::DEFAULT, T::decode, |_| {
        let ellipsis = if text.chars().nth(80).is_some() { "..." } else { "" };
        D::Error::custom(format_args!("expected {expected}, got {text:.80}{ellipsis}"))
    })
}

/// Whether the decoder would accept `value`, whose public fields may have been changed.
pub fn validate<T: Serialize + Described>(value: &T) -> Result<(), CallError> {
    let (rules, nodes) = T::nodes();
    let text = write_checked(value, Schema { tool: None, rules, nodes })?;
    run(&text, rules, nodes, &mut |reader| T::decode(reader).map(drop))
}

/// Makes the constrained type `T` from the plain value `inner`.
pub fn constrain<Inner: Serialize + ?Sized, T: Described>(
    inner: &Inner,
) -> Result<T, ConstraintError> {
    let (rules, nodes) = T::nodes();
    match write_checked(inner, Schema { tool: None, rules, nodes }) {
        Ok(text) => decode_described(&text).map_err(ConstraintError::new),
        Err(error) => Err(ConstraintError::new(error)),
    }
}

/// Compact JSON. As in serde_json, a float that is not finite becomes `null`.
///
/// # Panics
/// If `T`'s own `Serialize` fails, which only that of a user's own type can.
pub fn to_json<T: Serialize + ?Sized>(value: &T) -> String {
    let mut writer = Writer::after(String::with_capacity(FIRST_BYTES), Mode::Plain);
    value.serialize(&mut writer).expect("a type that stands for JSON can be written as JSON");
    writer.into_text()
}

pub(crate) fn decode_described<T: Described>(text: &str) -> Result<T, CallError> {
    let (rules, nodes) = T::nodes();
    filled(|decode| run(text, rules, nodes, decode))
}

/// A decoder of any type, which keeps the value itself.
type AnyDecoder<'d> = dyn FnMut(&mut Reader<'_>) -> Decoded<()> + 'd;

/// The value that `run` has the decoder of `T` read.
#[cfg_attr(not(debug_assertions), inline(always))]
fn filled<T: Decode, E>(run: impl FnOnce(&mut AnyDecoder<'_>) -> Result<(), E>) -> Result<T, E> {
    let mut slot = None;
    run(&mut |reader| fill(&mut slot, reader))?;
    Ok(slot.expect("a decoder that succeeds fills its slot"))
}

fn run(
    text: &str,
    rules: &Rules,
    nodes: &[NodeId],
    decode: &mut AnyDecoder<'_>,
) -> Result<(), CallError> {
    let (schema, limits) = (Schema { tool: None, rules, nodes }, Limits::DEFAULT);
    decode_text(text, limits, decode, |reader| reader.explain(schema))
}
