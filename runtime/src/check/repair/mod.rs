//! Repairs to a refused call. Each has one possible meaning and is reported, and the mended text
//! must still pass the strict decoder.

mod document;
mod kind;
mod members;
mod mend;
mod python;
mod readings;
mod retype;
mod spelling;
#[cfg(test)]
mod tests;
mod wrapper;

use document::{Document, Extent};
pub use kind::{Repair, RepairKind};
use mend::Mender;

use crate::check::{CallError, Options, Schema};
use crate::json::Kinds;

/// Runs after `text` was refused with `error`: mends it, and hands the result to `decode`, the
/// strict decoder. If that does not help, the error lists only what could not be mended.
#[cold]
pub(crate) fn retry<T>(
    schema: Schema<'_>,
    text: &str,
    options: &Options,
    error: CallError,
    decode: impl FnOnce(&str) -> Result<T, CallError>,
) -> Result<(T, Vec<Repair>), CallError> {
    let (mended, repairs) = mend(schema, text, options, error)?;
    Ok((decode(&mended)?, repairs))
}

fn mend(
    schema: Schema<'_>,
    text: &str,
    options: &Options,
    error: CallError,
) -> Result<(String, Vec<Repair>), CallError> {
    if !options.allows_any() || text.len() > options.limits.bytes {
        return Err(error);
    }
    if let Some(kinds) = as_empty_call(schema, text)
        && kinds.iter().all(|&kind| options.allows(kind))
    {
        let repairs = kinds.iter().map(|&kind| Repair { pointer: String::new(), kind });
        return Ok(("{}".to_owned(), repairs.collect()));
    }
    let (mut document, mut respelt) = (Document::new(text, options), String::new());
    if let Err(flaw) = document.read(Extent::Call(schema), options, &mut respelt) {
        return Err(error.with_flaw(&document.tape, text, flaw, options.limits));
    }
    Mender::new(schema, options, text.len()).run(&document).ok_or(error)
}

/// The repairs by which `text` stands for `{}`, if it does.
fn as_empty_call(schema: Schema<'_>, text: &str) -> Option<&'static [RepairKind]> {
    let could_be = |kinds| schema.nodes.iter().all(|&id| schema.rules.could_be(id, kinds));
    let kinds: &[_] = match text.trim_matches([' ', '\t', '\r', '\n']) {
        "" | "null" => &[RepairKind::EmptyCall],
        "None" if !could_be(Kinds::NULL) => &[RepairKind::PythonLiteral, RepairKind::EmptyCall],
        _ => return None,
    };
    could_be(Kinds::OBJECT).then_some(kinds)
}
