//! JSON pointers (RFC 6901).

use super::simd::is_plain_ascii;
use crate::slim::Collect;

/// The keys or positions that a JSON pointer names, if it is one.
pub fn pointer_steps(pointer: &str) -> Option<Vec<String>> {
    let steps = pointer.strip_prefix('/')?.split('/');
    Some(steps.map(|step| step.replace("~1", "/").replace("~0", "~")).collect_vec())
}

/// Extends a JSON pointer to a member.
pub fn push_key(pointer: &mut String, key: &str) {
    pointer.push('/');
    if !is_plain_ascii(key, *b"~/") && key.contains(['~', '/']) {
        pointer.push_str(&key.replace('~', "~0").replace('/', "~1"));
    } else {
        pointer.push_str(key);
    }
}

/// Extends a JSON pointer to an item.
pub fn push_position(pointer: &mut String, position: usize) {
    pointer.push('/');
    pointer.push_str(itoa::Buffer::new().format(position));
}
