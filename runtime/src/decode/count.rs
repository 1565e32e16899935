//! Counts the values of a long text before it is decoded, so that decoding need not.

use crate::decode::input::Input;
use crate::json::{Limit, MAX_DEPTH};

/// Where the text holds more than `most` values, or nests too deep before that.
/// Containers count and keys do not. Nothing is validated.
pub(super) fn first_past_limit(input: Input<'_>, most: usize) -> Option<(Limit, usize)> {
    let bytes = input.bytes();
    if most == 0 {
        return Some((Limit::Values, input.token(0)));
    }
    if introducers(bytes) < most {
        return None;
    }
    let (mut at, mut depth, mut values) = (0, 0_usize, 1);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'"' => {
                at = input.skip_string(at)?;
                continue;
            }
            b'[' | b'{' if depth == MAX_DEPTH => return Some((Limit::Depth, at)),
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        at += 1;
        if is_introducer(byte) {
            at = input.token(at);
            values += usize::from(!matches!(bytes.get(at), None | Some(b']' | b'}')));
            if values > most {
                return Some((Limit::Values, member_value(input, at).unwrap_or(at)));
            }
        }
    }
    None
}

/// Every value but the first follows one of these bytes, with at most a key between.
fn is_introducer(byte: u8) -> bool {
    (byte == b',') | (byte == b'[') | (byte == b'{')
}

/// Includes those inside strings. Summing into a byte lets the compiler use vectors.
fn introducers(bytes: &[u8]) -> usize {
    let in_chunk =
        |chunk: &[u8]| chunk.iter().map(|&byte| u8::from(is_introducer(byte))).sum::<u8>();
    bytes.chunks(192).map(|chunk| usize::from(in_chunk(chunk))).sum()
}

/// The offset of the value, if a key is at `at`.
fn member_value(input: Input<'_>, at: usize) -> Option<usize> {
    if input.byte(at) != b'"' {
        return None;
    }
    let colon = input.token(input.skip_string(at)?);
    (input.byte(colon) == b':').then(|| input.token(colon + 1))
}
