//! JSON pointers (RFC 6901).

use std::fmt::Write;

use super::quote::all_bytes;
use crate::slim::Collect;

/// The keys or positions that a JSON pointer names, if it is one.
pub fn pointer_steps(pointer: &str) -> Option<Vec<String>> {
    let steps = pointer.strip_prefix('/')?.split('/');
    Some(steps.map(|step| step.replace("~1", "/").replace("~0", "~")).collect_vec())
}

/// Extends a JSON pointer to a member.
pub fn push_key(pointer: &mut String, key: &str) {
    pointer.push('/');
    if !all_bytes(key, |byte| (byte != b'~') & (byte != b'/')) {
        pointer.push_str(&key.replace('~', "~0").replace('/', "~1"));
    } else {
        pointer.push_str(key);
    }
}

/// Extends a JSON pointer to an item.
pub fn push_position(pointer: &mut String, position: usize) {
    // Writing to a `String` cannot fail.
    let _ = write!(pointer, "/{position}");
}
