//! Gives a prefix's error the message that the whole call would get.

use super::context::{Context, PrefixError};
use crate::check::{CallError, Fault, FaultKind};
use crate::json::cursor::pointer;
use crate::repair;

/// The faults at the offending place, in the shortest JSON that starts like the call. There are
/// none if a repair fixes the cause, or if the fault of a value around it hides it.
#[cold]
pub(super) fn refusal(context: &Context<'_>, cause: PrefixError) -> Option<CallError> {
    let (schema, options, path) = (context.schema, context.options, context.cursor.path());
    let text = completed(context, cause);
    let explain = |text: &str| schema.explain(text, options.limits, None);
    let decode = |repaired: &str, _| Err::<(), _>(explain(repaired));
    let error = repair::retry(schema, &text, options, Err(explain(&text)), decode);
    let place = match cause {
        PrefixError::RepeatedKey => String::new(),
        PrefixError::ExtraKey | PrefixError::ExtraItem => {
            pointer(path.split_last()?.1, context.text)
        }
        _ => pointer(path, context.text),
    };
    let has_ended = cause == PrefixError::Value
        || cause == PrefixError::Text && context.text[context.cursor.at..].starts_with('"');
    error.err()?.narrowed(schema.tool, |fault| {
        is_for(&fault, cause, &place).then(|| if has_ended { fault } else { fault.unfinished() })
    })
}

fn completed(context: &Context<'_>, cause: PrefixError) -> String {
    let (start, at) = (context.cursor.start, context.cursor.at);
    let (end, filler) = match cause {
        PrefixError::Key | PrefixError::RepeatedKey | PrefixError::ExtraKey => (at, ":0"),
        PrefixError::ExtraItem => (start, "0"),
        PrefixError::Container if context.text[start..].starts_with('{') => (start, "{}"),
        PrefixError::Container => (start, "[]"),
        PrefixError::Text => (at, "\""),
        PrefixError::Value => (at, ""),
    };
    let closers = context.cursor.path().iter().rev().map(|it| if it.is_object { '}' } else { ']' });
    [&context.text[..end], filler, &closers.collect::<String>()].concat()
}

/// Whether `fault` comes from the cause at `place`, and not from what completed the text.
fn is_for(fault: &Fault, cause: PrefixError, place: &str) -> bool {
    let Some(beneath) = fault.pointer().strip_prefix(place) else { return false };
    match (cause, fault.kind()) {
        (_, FaultKind::Other | FaultKind::Limit) => false,
        (PrefixError::Value, _) => beneath.is_empty() || beneath.starts_with('/'),
        (PrefixError::RepeatedKey, FaultKind::DuplicateKey)
        | (PrefixError::Key, FaultKind::UnknownKey | FaultKind::InvalidKey)
        | (PrefixError::ExtraKey | PrefixError::ExtraItem, FaultKind::WrongLength)
        | (PrefixError::Container | PrefixError::Text, _) => beneath.is_empty(),
        _ => false,
    }
}
