//! Text that grows by fragments.

/// Up to this size a buffer doubles.
const SMALL: usize = 16 << 10;

/// As `push_str`, but a large buffer grows by a sixteenth, so that it stays near its text's size.
#[inline]
pub fn append(buffer: &mut String, text: &str) {
    if text.len() > buffer.capacity() - buffer.len() {
        grow(buffer, text.len());
    }
    buffer.push_str(text);
}

#[inline(never)]
fn grow(buffer: &mut String, needed: usize) {
    let step = buffer.len().clamp(32, SMALL).max(buffer.len() / 16);
    buffer.reserve_exact(step.max(needed));
}
