//! Words an offence as the decoder's refusal of the whole call would.

use super::scene::{Offence, Scene};
use crate::check::{CallError, Fault, FaultKind, repair};
use crate::json::cursor::pointer;

/// The faults at the offending place, in the shortest JSON that starts like the call. There are
/// none if a repair mends the offence, or if the fault of a value around it hides it.
#[cold]
pub(super) fn refusal(scene: &Scene<'_>, offence: Offence) -> Option<CallError> {
    let (schema, options, path) = (scene.schema, scene.options, scene.cursor.path());
    let text = completed(scene, offence);
    let explain = |text: &str| schema.explain(text, options.limits, None);
    let decode = |mended: &str| Err::<(), _>(explain(mended));
    let error = repair::retry(schema, &text, options, Err(explain(&text)), decode);
    let place = match offence {
        Offence::RepeatedKey => String::new(),
        Offence::ExtraKey | Offence::ExtraItem => pointer(path.split_last()?.1, scene.text),
        _ => pointer(path, scene.text),
    };
    let has_ended = offence == Offence::Value
        || offence == Offence::Text && scene.text[scene.cursor.at..].starts_with('"');
    error.err()?.narrowed(schema.tool, |fault| {
        is_for(&fault, offence, &place).then(|| if has_ended { fault } else { fault.unfinished() })
    })
}

fn completed(scene: &Scene<'_>, offence: Offence) -> String {
    let (start, at) = (scene.cursor.start, scene.cursor.at);
    let (end, filler) = match offence {
        Offence::Key | Offence::RepeatedKey | Offence::ExtraKey => (at, ":0"),
        Offence::ExtraItem => (start, "0"),
        Offence::Container if scene.text[start..].starts_with('{') => (start, "{}"),
        Offence::Container => (start, "[]"),
        Offence::Text => (at, "\""),
        Offence::Value => (at, ""),
    };
    let closers = scene.cursor.path().iter().rev().map(|it| if it.is_object { '}' } else { ']' });
    [&scene.text[..end], filler, &closers.collect::<String>()].concat()
}

/// Whether `fault` comes from the offence at `place`, and not from what completed the text.
fn is_for(fault: &Fault, offence: Offence, place: &str) -> bool {
    let Some(beneath) = fault.pointer().strip_prefix(place) else { return false };
    match (offence, fault.kind()) {
        (_, FaultKind::Other | FaultKind::Limit) => false,
        (Offence::Value, _) => beneath.is_empty() || beneath.starts_with('/'),
        (Offence::RepeatedKey, FaultKind::DuplicateKey)
        | (Offence::Key, FaultKind::UnknownKey | FaultKind::InvalidKey)
        | (Offence::ExtraKey | Offence::ExtraItem, FaultKind::WrongLength)
        | (Offence::Container | Offence::Text, _) => beneath.is_empty(),
        _ => false,
    }
}
