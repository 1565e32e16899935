//! JSON's grammar for single tokens. Each function takes a token's offset, and gives the offset after it.

use std::borrow::Cow;

use super::error::{JsonError, Syntax};
use super::simd::{chunk_at, find_special_in_fresh, find_special_soon};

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
pub(super) fn scalar(bytes: &[u8], start: usize, first: u8) -> Result<usize, JsonError> {
    let spells = |at, word: &[u8; 4]| (chunk_at(bytes, at) == Some(word)).then_some(at + 4);
    let end = match first {
        b'-' | b'0'..=b'9' => return number(bytes, start),
        b'n' => spells(start, b"null"),
        b't' => spells(start, b"true"),
        b'f' => spells(start + 1, b"alse"),
        _ => None,
    };
    end.ok_or_else(|| literal_error(&bytes[start..], start))
}

#[cold]
fn literal_error(rest: &[u8], start: usize) -> JsonError {
    let is_cut = ["null", "true", "false"].iter().any(|word| word.as_bytes().starts_with(rest));
    if is_cut { JsonError::Truncated } else { JsonError::Syntax(Syntax::Value, start) }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn number(bytes: &[u8], start: usize) -> Result<usize, JsonError> {
    let digits = |mut at: usize| {
        if !byte(bytes, at)?.is_ascii_digit() {
            return Syntax::Number.at(start);
        }
        at += 1;
        while let Some(b'0'..=b'9') = bytes.get(at) {
            at += 1;
        }
        Ok(at)
    };
    let whole = start + usize::from(bytes.get(start) == Some(&b'-'));
    let mut at = digits(whole)?;
    if bytes[whole] == b'0' && at > whole + 1 {
        return Syntax::Number.at(start);
    }
    if let Some(b'.') = bytes.get(at) {
        at = digits(at + 1)?;
    }
    if let Some(b'e' | b'E') = bytes.get(at) {
        at = digits(at + 1 + usize::from(matches!(bytes.get(at + 1), Some(b'+' | b'-'))))?;
    }
    Ok(at)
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

/// The rest of a string. It moves `at` over whole characters, up to the closing quote or an error,
/// and says whether they had no escape.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn rest_of_string(bytes: &[u8], at: &mut usize) -> (bool, Result<usize, JsonError>) {
    let mut is_plain = true;
    loop {
        *at = find_special_in_fresh(bytes, *at);
        let escape = match bytes.get(*at) {
            None => Err(JsonError::Truncated),
            Some(b'"') => return (is_plain, Ok(*at + 1)),
            Some(b'\\') => escape(bytes, *at),
            Some(_) => Syntax::ControlCharacter.at(*at),
        };
        match escape {
            Ok((_, end)) => (*at, is_plain) = (end, false),
            Err(error) => return (is_plain, Err(error)),
        }
    }
}

/// An escape, and the character that it stands for.
#[inline]
fn escape(bytes: &[u8], start: usize) -> Result<(char, usize), JsonError> {
    let character = match byte(bytes, start + 1)? {
        letter @ (b'"' | b'\\' | b'/') => char::from(letter),
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        b'u' => return code_point(bytes, start),
        _ => return Syntax::Escape.at(start),
    };
    Ok((character, start + 2))
}

fn code_point(bytes: &[u8], start: usize) -> Result<(char, usize), JsonError> {
    let lone = JsonError::Syntax(Syntax::LoneSurrogate, start);
    let (mut code, mut end) = (code_unit(bytes, start)?, start + 6);
    if (0xD800..0xDC00).contains(&code) {
        if byte(bytes, end)? != b'\\' || byte(bytes, end + 1)? != b'u' {
            return Err(lone);
        }
        let low @ 0xDC00..0xE000 = code_unit(bytes, end)? else { return Err(lone) };
        (code, end) = (0x1_0000 + ((code - 0xD800) << 10) + (low - 0xDC00), end + 6);
    }
    Ok((char::from_u32(code).ok_or(lone)?, end))
}

fn code_unit(bytes: &[u8], escape: usize) -> Result<u32, JsonError> {
    (escape + 2..escape + 6).try_fold(0, |unit, at| {
        let digit = char::from(byte(bytes, at)?).to_digit(16);
        digit.map_or(Syntax::Escape.at(escape), |digit| Ok(unit * 16 + digit))
    })
}

#[inline]
fn byte(bytes: &[u8], at: usize) -> Result<u8, JsonError> {
    bytes.get(at).copied().ok_or(JsonError::Truncated)
}

/// Gives `take`, piece by piece, what `raw` stands for. It is a well-formed part of a string.
pub fn unescape_with(raw: &str, mut take: impl FnMut(&str)) {
    let mut run = 0;
    loop {
        let special = find_special_in_fresh(raw.as_bytes(), run);
        take(&raw[run..special]);
        let Ok((character, end)) = escape(raw.as_bytes(), special) else { return };
        take(character.encode_utf8(&mut [0; 4]));
        run = end;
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
