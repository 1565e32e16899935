//! JSON's grammar for single tokens. Each function takes a token's offset, and gives the offset after it.
//! The quick ones only say no, and a cold function then says why.

use std::borrow::Cow;

use super::error::{JsonError, Syntax};
use super::simd::{chunk_at, escape, find_special_in_fresh, find_special_soon};

/// The offset of the first byte from `at` on that is not white space.
#[inline]
pub fn skip_space(text: &str, mut at: usize) -> usize {
    while let Some(b' ' | b'\n' | b'\r' | b'\t') = text.as_bytes().get(at) {
        at += 1;
        // Indentation goes eight spaces at a time.
        if let Some(eight) = chunk_at(text.as_bytes(), at).filter(|eight| eight[0] == b' ') {
            let others = u64::from_le_bytes(*eight) ^ u64::from_le_bytes([b' '; 8]);
            at += others.trailing_zeros() as usize / 8;
        }
    }
    at
}

/// A literal or a number, which starts with the byte `first`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn scalar(bytes: &[u8], start: usize, first: u8) -> Option<usize> {
    let spells = |at, word: &[u8; 4]| (chunk_at(bytes, at) == Some(word)).then_some(at + 4);
    match first {
        b'n' => spells(start, b"null"),
        b't' => spells(start, b"true"),
        b'f' => spells(start + 1, b"alse"),
        _ => number(bytes, start).ok(),
    }
}

#[cold]
pub(super) fn scalar_error(bytes: &[u8], start: usize) -> JsonError {
    let starts = |word: &str| word.as_bytes().starts_with(&bytes[start..]);
    match bytes[start] {
        b'-' | b'0'..=b'9' if number(bytes, start) == Err(bytes.len()) => JsonError::Truncated,
        b'-' | b'0'..=b'9' => JsonError::Syntax(Syntax::Number, start),
        _ if ["null", "true", "false"].into_iter().any(starts) => JsonError::Truncated,
        _ => JsonError::Syntax(Syntax::Value, start),
    }
}

/// A number. The error is the offset at which it goes wrong.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn number(bytes: &[u8], start: usize) -> Result<usize, usize> {
    let whole = start + usize::from(bytes.get(start) == Some(&b'-'));
    let mut at = digits(bytes, whole)?;
    if bytes[whole] == b'0' && at > whole + 1 {
        return Err(whole);
    }
    if let Some(b'.') = bytes.get(at) {
        at = digits(bytes, at + 1)?;
    }
    if let Some(b'e' | b'E') = bytes.get(at) {
        at = digits(bytes, at + 1 + usize::from(matches!(bytes.get(at + 1), Some(b'+' | b'-'))))?;
    }
    Ok(at)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn digits(bytes: &[u8], start: usize) -> Result<usize, usize> {
    let mut at = start;
    while let Some(b'0'..=b'9') = bytes.get(at) {
        at += 1;
    }
    if at > start { Ok(at) } else { Err(at) }
}

/// A string, without reading its escapes: it may have lone surrogates.
#[inline]
pub fn skip_string(bytes: &[u8], mut at: usize) -> Option<usize> {
    bytes.get(at).filter(|&&byte| byte == b'"')?;
    loop {
        at = find_special_soon(bytes, at + 1);
        at += match bytes.get(at..)? {
            [b'"', ..] => return Some(at + 1),
            [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 1,
            [b'\\', b'u', rest @ ..] if rest.get(..4)?.iter().all(u8::is_ascii_hexdigit) => 5,
            _ => return None,
        };
    }
}

/// The whole characters of a string from `at` on, and whether they have no escape. They end at the
/// closing quote, or else at an error.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn characters(bytes: &[u8], mut at: usize) -> (usize, bool) {
    let mut is_plain = true;
    loop {
        at = find_special_in_fresh(bytes, at);
        if bytes.get(at) != Some(&b'\\') {
            return (at, is_plain);
        }
        let Some((_, length)) = escape(bytes, at) else { return (at, is_plain) };
        (at, is_plain) = (at + length, false);
    }
}

/// Why the characters of a string end at `at`, where there is no quote.
#[cold]
pub(super) fn string_error(bytes: &[u8], at: usize) -> JsonError {
    let unit_error = |at: usize| match &bytes[at..] {
        [] | [b'\\'] => Some(JsonError::Truncated),
        [b'\\', b'u', digits @ ..] if digits.iter().take(4).all(u8::is_ascii_hexdigit) => {
            (digits.len() < 4).then_some(JsonError::Truncated)
        }
        [b'\\', ..] => Some(JsonError::Syntax(Syntax::Escape, at)),
        _ => Some(JsonError::Syntax(Syntax::ControlCharacter, at)),
    };
    // After the first half of a surrogate pair, the error may be in the second.
    let second_error = || match &bytes[at + 3..] {
        [b'8' | b'9' | b'a' | b'b' | b'A' | b'B', _, _, rest @ ..] => {
            matches!(rest, [] | [b'\\'] | [b'\\', b'u', ..]).then(|| unit_error(at + 6))?
        }
        _ => None,
    };
    unit_error(at).or_else(second_error).unwrap_or(JsonError::Syntax(Syntax::LoneSurrogate, at))
}

/// Gives `take`, piece by piece, what `raw` stands for. It is a well-formed part of a string.
pub fn unescape_with(raw: &str, mut take: impl FnMut(&str)) {
    let mut run = 0;
    loop {
        let special = find_special_in_fresh(raw.as_bytes(), run);
        take(&raw[run..special]);
        let Some((character, length)) = escape(raw.as_bytes(), special) else { return };
        take(character.encode_utf8(&mut [0; 4]));
        run = special + length;
    }
}

/// What `raw`, a well-formed part of a string, stands for.
pub fn unescaped(raw: &str) -> Cow<'_, str> {
    if !raw.contains('\\') {
        return raw.into();
    }
    let mut text = String::with_capacity(raw.len());
    unescape_with(raw, |piece| text.push_str(piece));
    text.into()
}
