//! Sets of bytes, for the grammars of formats.

/// A class of bytes from one of the grammars.
pub(super) struct ByteSet([bool; 256]);

impl ByteSet {
    pub const DIGITS: Self = Self::of(b"0123456789");
    pub const LETTERS: Self =
        Self::of(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ").and(b"abcdefghijklmnopqrstuvwxyz");
    pub const ALPHANUMERIC: Self = Self::LETTERS.and(b"0123456789");

    pub const fn of(members: &[u8]) -> Self {
        Self([false; 256]).and(members)
    }

    pub const fn and(mut self, mut members: &[u8]) -> Self {
        while let [first, rest @ ..] = members {
            self.0[*first as usize] = true;
            members = rest;
        }
        self
    }

    pub const fn contains(&self, byte: u8) -> bool {
        self.0[byte as usize]
    }

    /// The length of the longest prefix of `text` that is all members.
    pub fn span(&self, text: &[u8]) -> usize {
        text.iter().position(|&byte| !self.contains(byte)).unwrap_or(text.len())
    }
}
