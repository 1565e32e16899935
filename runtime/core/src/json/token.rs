//! The rules for single tokens, which the scanner and the cursor share.

use std::borrow::Cow;

use super::flaw::{Flaw, Syntax};
use super::simd::find_special_in_fresh;
use super::tape::Tag;

/// The literal that starts at `start`, and the offset after it.
#[inline]
pub(super) fn literal(bytes: &[u8], start: usize) -> Result<(Tag, usize), Flaw> {
    let rest = &bytes[start..];
    let (tag, word): (_, &[u8]) = match rest.first() {
        Some(b't') => (Tag::True, b"true"),
        Some(b'f') => (Tag::False, b"false"),
        _ => (Tag::Null, b"null"),
    };
    if rest.starts_with(word) {
        return Ok((tag, start + word.len()));
    }
    Err(if word.starts_with(rest) { Flaw::Truncated } else { Flaw::Syntax(Syntax::Value, start) })
}

/// The offset after the number that starts at `start`.
#[inline]
pub(super) fn number(bytes: &[u8], start: usize) -> Result<usize, Flaw> {
    let flaw = Flaw::Syntax(Syntax::Number, start);
    let digits = |mut at: usize| {
        if !byte(bytes, at)?.is_ascii_digit() {
            return Err(flaw);
        }
        while let Some(b'0'..=b'9') = bytes.get(at) {
            at += 1;
        }
        Ok(at)
    };
    let whole = start + usize::from(bytes.get(start) == Some(&b'-'));
    let mut at = digits(whole)?;
    if bytes[whole] == b'0' && at > whole + 1 {
        return Err(flaw);
    }
    if let Some(b'.') = bytes.get(at) {
        at = digits(at + 1)?;
    }
    if let Some(b'e' | b'E') = bytes.get(at) {
        at = digits(at + 1 + usize::from(matches!(bytes.get(at + 1), Some(b'+' | b'-'))))?;
    }
    Ok(at)
}

/// The character for the escape whose backslash is at `start`, and the offset after it.
#[inline]
pub(super) fn escape(bytes: &[u8], start: usize) -> Result<(char, usize), Flaw> {
    let character = match byte(bytes, start + 1)? {
        letter @ (b'"' | b'\\' | b'/') => char::from(letter),
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        b'u' => return code_point(bytes, start),
        _ => return Err(Flaw::Syntax(Syntax::Escape, start)),
    };
    Ok((character, start + 2))
}

fn code_point(bytes: &[u8], start: usize) -> Result<(char, usize), Flaw> {
    let lone = Flaw::Syntax(Syntax::LoneSurrogate, start);
    let (mut code, mut end) = (code_unit(bytes, start)?, start + 6);
    if (0xD800..0xDC00).contains(&code) {
        if byte(bytes, end)? != b'\\' || byte(bytes, end + 1)? != b'u' {
            return Err(lone);
        }
        let low = code_unit(bytes, end)?;
        if !(0xDC00..0xE000).contains(&low) {
            return Err(lone);
        }
        (code, end) = (0x1_0000 + ((code - 0xD800) << 10) + (low - 0xDC00), end + 6);
    }
    Ok((char::from_u32(code).ok_or(lone)?, end))
}

fn code_unit(bytes: &[u8], escape: usize) -> Result<u32, Flaw> {
    (escape + 2..escape + 6).try_fold(0, |unit, at| {
        let digit = char::from(byte(bytes, at)?).to_digit(16);
        Ok(unit * 16 + digit.ok_or(Flaw::Syntax(Syntax::Escape, escape))?)
    })
}

fn byte(bytes: &[u8], at: usize) -> Result<u8, Flaw> {
    bytes.get(at).copied().ok_or(Flaw::Truncated)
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
