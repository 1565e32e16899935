//! Finds a member that a type has dropped after serde buffered it, as it does under `tag`, `untagged`
//! and `flatten`. The type is read again with that member as bytes, which no JSON field takes. If
//! nothing so much as objects to them, nothing looked at the member.

use std::cell::Cell;
use std::collections::HashSet;
use std::ops::Range;

/// Stands for the bytes in a probe's text. Checked text cannot have it outside a string.
pub(super) const MARK: u8 = 1;
/// Not UTF-8, since a `String` would take that.
pub(super) const BYTES: &[u8] = &[0xff];
/// The bytes that probes may read for any call, and for each of its own.
const BUDGET: (usize, usize) = (4 << 20, 16);

thread_local! {
    /// serde tells of an objection only by making an error, in a function with no receiver.
    static OBJECTED: Cell<bool> = const { Cell::new(false) };
}

/// A member that went into serde's buffer.
#[derive(Debug)]
pub(crate) struct Buffered {
    pub key: Range<usize>,
    pub value: Range<usize>,
}

/// Whether `T` is that buffer.
pub(super) fn is_buffer<T>() -> bool {
    let name = std::any::type_name::<T>();
    name.starts_with("serde") && name.contains("::content::Content")
}

pub(super) fn note_objection() {
    OBJECTED.set(true);
}

/// The offset of a key whose member is dropped. `takes` reads a text as the type. Each key's first
/// member is tried before any second one, for as long as the budget lasts.
#[cold]
pub(super) fn find_dropped(
    text: &str,
    members: &[Buffered],
    takes: impl Fn(&str) -> bool,
) -> Option<usize> {
    let mut seen = HashSet::new();
    let (first, later): (Vec<_>, Vec<_>) =
        members.iter().partition(|it| seen.insert(&text[it.key.clone()]));
    let is_dropped = |member: &&Buffered| {
        let (before, after) = (&text[..member.value.start], &text[member.value.end..]);
        OBJECTED.set(false);
        takes(&format!("{before}{}{after}", char::from(MARK))) && !OBJECTED.get()
    };
    let mut tried = first.into_iter().chain(later).take(BUDGET.0 / text.len() + BUDGET.1);
    tried.find(is_dropped).map(|member| member.key.start)
}
