//! JSON's grammar between tokens: brackets, commas, colons and white space.
//!
//! The caller reads keys and scalars with `token`, and keeps the stack of open containers. The tape
//! does that for a whole text, and the cursor for one that is still growing.

use super::error::{JsonError, Syntax};
use super::simd::unlikely;
use super::token::skip_space;

/// Where a scan is in the grammar. After [`JsonError::Truncated`] it can go on with a longer text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Scanner {
    BeforeValue,
    AfterBracket,
    AfterComma,
    AfterKey,
    AfterValue,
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
    /// Moves `at` to the next token in the container that `closer` ends.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next(&mut self, text: &str, at: &mut usize, closer: u8) -> Result<Next, JsonError> {
        let mut byte = peek(text, at)?;
        match *self {
            Self::AfterValue if byte == b',' => {
                (*self, *at) = (Self::AfterComma, *at + 1);
                byte = peek(text, at)?;
            }
            Self::AfterValue | Self::AfterBracket if byte == closer => {
                *self = Self::AfterValue;
                return Ok(Next::Close);
            }
            Self::AfterValue if closer == b']' => return Syntax::AfterItem.at(*at),
            Self::AfterValue => return Syntax::AfterMember.at(*at),
            Self::AfterBracket | Self::AfterComma => {}
            Self::AfterKey | Self::BeforeValue => return self.value(text, at).map(Next::Value),
        }
        if closer == b'}' && byte == b'"' {
            *self = Self::AfterKey;
            Ok(Next::Key)
        } else if byte == closer {
            Syntax::TrailingComma.at(text[..*at].trim_ascii_end().len() - 1)
        } else if closer == b'}' {
            Syntax::Key.at(*at)
        } else {
            Ok(Next::Value(self.begin_value(byte)))
        }
    }

    /// Like [`Scanner::next`], at the start of a text or after a key, where only a value can come.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn value(&mut self, text: &str, at: &mut usize) -> Result<u8, JsonError> {
        if *self == Self::AfterKey {
            if text.as_bytes().get(*at) != Some(&b':') && peek(text, at)? != b':' {
                return Syntax::Colon.at(*at);
            }
            (*self, *at) = (Self::BeforeValue, *at + 1);
        }
        Ok(self.begin_value(peek(text, at)?))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin_value(&mut self, first: u8) -> u8 {
        *self = if let b'[' | b'{' = first { Self::AfterBracket } else { Self::AfterValue };
        first
    }
}

/// Moves `at` past white space, and gives the byte there.
#[cfg_attr(not(debug_assertions), inline(always))]
fn peek(text: &str, at: &mut usize) -> Result<u8, JsonError> {
    if let Some(&byte @ b'!'..) = text.as_bytes().get(*at) {
        return Ok(byte);
    }
    unlikely();
    *at = skip_space(text, *at);
    text.as_bytes().get(*at).copied().ok_or(JsonError::Truncated)
}
