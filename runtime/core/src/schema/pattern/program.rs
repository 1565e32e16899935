//! A pattern as instructions. Every jump is in range, and every path ends in `Accept`.

use super::assertion::Assertion;

pub struct Program {
    pub instructions: Vec<Instruction>,
    pub sets: Vec<CharSet>,
    /// Whether a match can begin only at the start of the text.
    pub anchored: bool,
    /// Whether the NFA can run it: it is not huge, and has no lookaround or backreference.
    pub is_regular: bool,
    /// The count of positions to remember: two for each group, then one for each level of loop.
    pub slots: usize,
}

#[derive(Clone, Copy)]
pub enum Instruction {
    Accept,
    Char {
        set: usize,
    },
    Assert(Assertion),
    Jump(usize),
    /// Goes on, or else to `other`; the other way round if `lazy`.
    Fork {
        other: usize,
        lazy: bool,
    },
    /// A greedy repetition of one set, which needs one choice point however long it is.
    Run {
        set: usize,
        min: u32,
        max: u32,
    },
    /// The body follows, up to an `Accept`, and the pattern resumes at `after`.
    Look {
        behind: bool,
        negated: bool,
        after: usize,
    },
    Save {
        slot: usize,
    },
    Forget {
        slot: usize,
    },
    /// Fails at the position saved in `slot`, which ends a loop whose round matched nothing.
    Advanced {
        slot: usize,
    },
    Backreference {
        group: usize,
        ignore_case: bool,
    },
}

/// A set of characters, in the form that is quickest to ask.
pub struct CharSet {
    /// By byte; those past ASCII are never members.
    ascii: [bool; 256],
    /// The first and last code point of each range, in order.
    pub ranges: Vec<[u32; 2]>,
}

impl CharSet {
    pub fn new(ranges: Vec<[u32; 2]>) -> Self {
        let mut ascii = [false; 256];
        for &[first, last] in ranges.iter().take_while(|[first, _]| *first < 128) {
            ascii[first as usize..=last.min(127) as usize].fill(true);
        }
        Self { ascii, ranges }
    }

    #[inline]
    pub fn contains_ascii(&self, byte: u8) -> bool {
        self.ascii[usize::from(byte)]
    }

    #[inline]
    pub fn contains(&self, character: char) -> bool {
        if character.is_ascii() {
            return self.contains_ascii(character as u8);
        }
        let index = self.ranges.partition_point(|&[_, last]| last < character.into());
        self.ranges.get(index).is_some_and(|&[first, _]| first <= character.into())
    }
}
