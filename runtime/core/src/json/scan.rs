//! JSON's grammar between tokens: brackets, commas, colons and white space.
//!
//! The caller reads keys and scalars with `token`, and keeps the stack of open containers. The tape
//! does that for a whole text, and the cursor for one that is still growing.

use super::error::{JsonError, Syntax};
use super::simd::unlikely;
use super::token::skip_space;

/// Where a scan is in the grammar. One that met the end of its text can go on with a longer text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Scanner {
    AfterValue,
    /// The caller sets this when it consumes an opening bracket.
    AfterBracket,
    AfterComma,
    AfterKey,
    BeforeValue,
}

/// The token that a scan has come to. It is not consumed.
#[derive(Debug, Clone, Copy)]
pub(super) enum Next {
    Key,
    /// With its first byte, which may start no value at all.
    Value(u8),
    /// The bracket that closes the innermost container.
    Close,
}

impl Scanner {
    /// Moves `at` to the next token in the container that `closer` ends. If there is none,
    /// [`Scanner::error`] says why.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next(&mut self, text: &str, at: &mut usize, closer: u8) -> Option<Next> {
        if *self == Self::AfterValue {
            if !is_next(text, at, b',') {
                return (text.as_bytes().get(*at) == Some(&closer)).then_some(Next::Close);
            }
            (*self, *at) = (Self::AfterComma, *at + 1);
        } else if let Self::AfterKey | Self::BeforeValue = self {
            return self.value(text, at).map(Next::Value);
        } else if *self == Self::AfterBracket && peek(text, at)? == closer {
            *self = Self::AfterValue;
            return Some(Next::Close);
        }
        if closer == b']' {
            let first = peek(text, at).filter(|&byte| byte != closer)?;
            *self = Self::AfterValue;
            Some(Next::Value(first))
        } else if is_next(text, at, b'"') {
            *self = Self::AfterKey;
            Some(Next::Key)
        } else {
            None
        }
    }

    /// Like [`Scanner::next`], at the start of a text or after a key, where only a value can come.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn value(&mut self, text: &str, at: &mut usize) -> Option<u8> {
        if *self == Self::AfterKey {
            is_next(text, at, b':').then_some(())?;
            (*self, *at) = (Self::BeforeValue, *at + 1);
        }
        let first = peek(text, at)?;
        *self = Self::AfterValue;
        Some(first)
    }

    /// Why the scan stopped at `at`.
    #[cold]
    pub fn error(self, text: &str, at: usize, closer: u8) -> JsonError {
        let Some(&byte) = text.as_bytes().get(at) else { return JsonError::Truncated };
        let (syntax, at) = match self {
            Self::AfterValue if closer == b']' => (Syntax::AfterItem, at),
            Self::AfterValue => (Syntax::AfterMember, at),
            Self::AfterComma if byte == closer => {
                (Syntax::TrailingComma, text[..at].trim_end().len() - 1)
            }
            Self::AfterComma | Self::AfterBracket => (Syntax::Key, at),
            Self::AfterKey => (Syntax::Colon, at),
            Self::BeforeValue => (Syntax::Value, at),
        };
        JsonError::Syntax(syntax, at)
    }
}

/// Moves `at` past white space, and says whether `byte` is there.
#[cfg_attr(not(debug_assertions), inline(always))]
fn is_next(text: &str, at: &mut usize, byte: u8) -> bool {
    text.as_bytes().get(*at) == Some(&byte) || peek(text, at) == Some(byte)
}

/// Moves `at` past white space, and gives the byte there.
#[cfg_attr(not(debug_assertions), inline(always))]
fn peek(text: &str, at: &mut usize) -> Option<u8> {
    let byte = *text.as_bytes().get(*at)?;
    if byte > b' ' {
        return Some(byte);
    }
    unlikely();
    match text.as_bytes().get(*at + 1) {
        Some(b'!'..) if byte == b' ' => *at += 1,
        _ => *at = skip_space(text, *at),
    }
    text.as_bytes().get(*at).copied()
}
