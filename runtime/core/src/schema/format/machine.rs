//! A small automaton that proves the usual spelling of a format, with no branch on any byte.
//! Text that it does not accept is left to the format's whole grammar.

use super::bytes::ByteSet;

/// From 1 to 9. A byte that has no move leads to 0, which nothing leaves.
pub(super) type State = u32;

/// The bits that one state takes in a row.
const WIDTH: u32 = 6;

/// A row for each byte. A state is kept as the offset of its own field, so a step is one shift.
pub(super) struct Machine([u64; 256]);

impl Machine {
    pub const EMPTY: Self = Self([0; 256]);

    /// Adds a move from each of the states `from`, none of which has one on these `bytes` yet.
    pub const fn on(mut self, mut from: &[State], bytes: &ByteSet, to: State) -> Self {
        while let [state, rest @ ..] = from {
            let mut byte = 0;
            while byte < 256 {
                if bytes.contains(byte as u8) {
                    assert!((self.0[byte] >> (WIDTH * *state)).trailing_zeros() >= WIDTH);
                    self.0[byte] |= ((WIDTH * to) as u64) << (WIDTH * *state);
                }
                byte += 1;
            }
            from = rest;
        }
        self
    }

    /// Whether `text` leads from `start` to one of `ends`.
    #[inline]
    pub fn accepts(&self, text: &str, start: State, ends: &[State]) -> bool {
        let step = |offset, byte: u8| self.0[usize::from(byte)].wrapping_shr(offset) as u32;
        let offset = text.bytes().fold(WIDTH * start, step) % (1 << WIDTH);
        ends.iter().any(|end| WIDTH * end == offset)
    }
}
