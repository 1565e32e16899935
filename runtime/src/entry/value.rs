//! Between generated types and serde. These functions are instantiated for every such type, so
//! they leave all that they can to functions that are not.

use serde::de::{Deserializer, Error as _};
use serde::ser::Serialize;

use super::transcode::transcode;
use super::writer::{Unwritable, Writer};
use super::{Schema, decode_text};
use crate::check::Limits;
use crate::read::{Decode, Decoded, Reader};
use crate::rules::{NodeId, Rules};
use crate::{CallError, ConstraintError};

/// The decoder's verdict on the value that `deserializer` delivers.
pub fn deserialize<'de, D: Deserializer<'de>, T: Decode>(
    deserializer: D,
    rules: &Rules,
    nodes: &[NodeId],
) -> Result<T, D::Error> {
    match transcode(deserializer) {
        Ok(text) => decode(&text, rules, nodes).map_err(D::Error::custom),
        Err(error) => Err(error),
    }
}

/// Like [`deserialize`], for a type that has no schema to explain a refusal.
pub(crate) fn deserialize_plain<'de, D: Deserializer<'de>, T: Decode>(
    deserializer: D,
    expected: &str,
) -> Result<T, D::Error> {
    let text = transcode(deserializer)?;
    decode_text(&text, Limits::DEFAULT, T::decode, |_| {
        let ellipsis = if text.chars().nth(80).is_some() { "..." } else { "" };
        D::Error::custom(format_args!("expected {expected}, got {text:.80}{ellipsis}"))
    })
}

/// Whether the decoder would accept `value`, whose public fields may have been changed.
pub fn validate<T: Serialize + Decode>(
    value: &T,
    rules: &Rules,
    nodes: &[NodeId],
) -> Result<(), CallError> {
    let text = write(value, rules, nodes)?;
    run(&text, rules, nodes, &mut |reader| T::decode(reader).map(drop))
}

/// Makes the constrained type `T` from the plain value `inner`.
pub fn constrain<Inner: Serialize + ?Sized, T: Decode>(
    inner: &Inner,
    rules: &Rules,
    nodes: &[NodeId],
) -> Result<T, ConstraintError> {
    match write(inner, rules, nodes) {
        Ok(text) => decode(&text, rules, nodes).map_err(ConstraintError::new),
        Err(error) => Err(ConstraintError::new(error)),
    }
}

/// Compact JSON, as serde_json writes it: a float that is not finite becomes `null`.
///
/// # Panics
/// If `T`'s own `Serialize` fails, which that of a generated type never does.
pub fn to_json<T: Serialize + ?Sized>(value: &T) -> String {
    let mut writer = Writer::unchecked();
    let outcome: Result<(), Unwritable> = value.serialize(&mut writer);
    outcome.expect("generated types always serialise");
    writer.into_text()
}

fn write<T: Serialize + ?Sized>(
    value: &T,
    rules: &Rules,
    nodes: &[NodeId],
) -> Result<String, CallError> {
    let mut writer = Writer::checking();
    let outcome = value.serialize(&mut writer);
    writer.finish(outcome, Schema { tool: None, rules, nodes })
}

fn decode<T: Decode>(text: &str, rules: &Rules, nodes: &[NodeId]) -> Result<T, CallError> {
    let mut slot = None;
    run(text, rules, nodes, &mut |reader| reader.fill(&mut slot))?;
    Ok(slot.expect("a decoder that succeeds fills its slot"))
}

fn run(
    text: &str,
    rules: &Rules,
    nodes: &[NodeId],
    decode: &mut dyn FnMut(&mut Reader<'_>) -> Decoded<()>,
) -> Result<(), CallError> {
    let (schema, limits) = (Schema { tool: None, rules, nodes }, Limits::DEFAULT);
    decode_text(text, limits, decode, |limit| schema.explain(text, limits, limit))
}
