//! Repairs to a refused call. Each has one possible meaning and is reported, and the repaired text
//! must still pass the strict decoder. Only forced nulls are taken out of a valid call.

mod alternatives;
mod document;
mod members;
mod nulls;
mod python;
mod repairer;
mod report;
mod retype;
mod spelling;
#[cfg(test)]
mod tests;
mod wrapper;

use std::borrow::Cow;

use document::Document;
use repairer::Repairer;
pub use report::Repair;

use crate::check::FaultKind::{DuplicateKey, Limit, Other, Syntax, Truncated};
use crate::check::{CallError, Options, RepairKind, Schema};
use crate::json::{Kinds, Limits};
use crate::slim::Collect;

/// Reads `text` with `decode`, the strict decoder, and with the repairs that `options` allows.
#[inline]
pub fn with_repairs<'s, T>(
    schema: impl FnOnce() -> Schema<'s>,
    text: &str,
    options: &Options,
    decode: impl Fn(&str, Limits) -> Result<T, CallError>,
) -> Result<(T, Vec<Repair>), CallError> {
    let defers_repairable = options.allows(RepairKind::Stringified);
    match decode(text, Limits { defers_repairable, ..options.limits }) {
        Ok(value) if !options.drops_valid_nulls() => Ok((value, Vec::new())),
        outcome => retry(schema(), text, options, outcome, decode),
    }
}

/// Repairs `text`, of which `decode` made `outcome`, and decodes it again. If that does not help, the
/// error lists only what could not be repaired.
#[cold]
pub fn retry<T>(
    schema: Schema<'_>,
    text: &str,
    options: &Options,
    outcome: Result<T, CallError>,
    decode: impl Fn(&str, Limits) -> Result<T, CallError>,
) -> Result<(T, Vec<Repair>), CallError> {
    let (value, text, mut repairs) = match outcome {
        Ok(value) => (value, Cow::Borrowed(text), Vec::new()),
        Err(error) => {
            let explain = |error: CallError| match error.is_unexplained() {
                true => decode(text, options.limits).err().unwrap_or(error),
                false => error,
            };
            let (repaired, repairs) = repair(schema, text, options, error, &explain)?;
            (decode(&repaired, options.limits)?, Cow::Owned(repaired), repairs)
        }
    };
    // Only a valid call shows which branches apply, and so which members are optional.
    match nulls::drop_forced(schema, &text, options) {
        Ok(None) => Ok((value, repairs)),
        Ok(Some((text, more))) => {
            drop(value);
            repairs.extend(more);
            Ok((decode(&text, options.limits)?, repairs))
        }
        Err(limit) => Err(schema.explain(&text, options.limits, Some((limit, 0)))),
    }
}

fn repair(
    schema: Schema<'_>,
    text: &str,
    options: &Options,
    mut error: CallError,
    explain: &dyn Fn(CallError) -> CallError,
) -> Result<(String, Vec<Repair>), CallError> {
    let is_beyond_repair = error.take_beyond_repair() && !options.drops_any();
    if is_beyond_repair || !options.allows_any() || text.len() > options.limits.bytes {
        return Err(explain(error));
    }
    if let Some(kinds) = as_empty_call(schema, text)
        && kinds.iter().all(|&kind| options.allows(kind))
    {
        let repairs = kinds.iter().map(|&kind| Repair { pointer: String::new(), kind });
        return Ok(("{}".to_owned(), repairs.collect_vec()));
    }
    let (mut document, mut respelt) = (Document::new(text, options), String::new());
    if let Err(json_error) = document.read(Some(schema), &mut respelt) {
        return Err(explain(error).with_json_error(
            &document.tape,
            text,
            json_error,
            options.limits,
        ));
    }
    // Any other fault is in a text that was read as it stands, and that the schema refuses.
    let is_of_text = |kind| matches!(kind, Syntax | Truncated | DuplicateKey | Limit | Other);
    let is_refused = document.is_clean()
        && document.wrappings.is_empty()
        && !error.faults().iter().any(|fault| is_of_text(fault.kind()));
    let repairer = Repairer::new(schema, options, text.len());
    let repaired = repairer.run(document, &[schema.nodes.to_vec()], is_refused);
    repaired.ok().flatten().ok_or_else(|| explain(error))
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
