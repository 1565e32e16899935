//! The text under the reader. Past its end every read gives zeros, which no token holds.
//!
//! Slow paths take an `Input` and an offset, and not the reader, so that calling them does not
//! force the fast paths to keep the position in memory.

use crate::json::simd::{chunk_at, unlikely, widened};
use crate::json::token;

#[derive(Clone, Copy)]
pub struct Input<'a>(pub(crate) &'a str);

impl<'a> Input<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn bytes(self) -> &'a [u8] {
        self.0.as_bytes()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn len(self) -> usize {
        self.0.len()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn byte(self, at: usize) -> u8 {
        if at < self.len() {
            return self.bytes()[at];
        }
        unlikely();
        0
    }

    /// Eight bytes, the first in the lowest place.
    #[inline]
    pub fn eight(self, at: usize) -> u64 {
        if let Some(chunk) = chunk_at(self.bytes(), at) {
            return u64::from_le_bytes(*chunk);
        }
        unlikely();
        match self.bytes().last_chunk() {
            Some(last) if at < self.len() => {
                u64::from_le_bytes(*last) >> (8 * (at + 8 - self.len()))
            }
            _ => self.padded(at),
        }
    }

    /// The few bytes from `at` on, of a text too short for a wide read.
    #[cold]
    fn padded(self, at: usize) -> u64 {
        widened(self.bytes().get(at..).unwrap_or_default()) as u64
    }

    /// The offset of the first byte from `at` on that is not white space.
    #[inline]
    pub fn token(self, at: usize) -> usize {
        if self.byte(at) > b' ' {
            at
        } else if self.byte(at) == b' ' && self.byte(at + 1) > b' ' {
            at + 1
        } else {
            unlikely();
            self.skip_space(at)
        }
    }

    /// The offset from which there is only white space.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn end(self) -> usize {
        if let [.., b'!'..=u8::MAX] = self.bytes() {
            return self.len();
        }
        unlikely();
        self.0.trim_end_matches([' ', '\t', '\r', '\n']).len()
    }

    /// Like [`Input::token`], for any amount of white space.
    #[inline(never)]
    pub fn skip_space(self, at: usize) -> usize {
        token::skip_space(self.0, at)
    }
}
