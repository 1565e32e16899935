//! The tests in a pattern that take no character.

/// A test of the characters on either side of a position.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Assertion {
    /// `^`
    After(CharKind),
    /// `$`
    Before(CharKind),
    /// `\b`
    Boundary(CharKind),
    /// `\B`
    NoBoundary(CharKind),
}

impl Assertion {
    pub fn kind(self) -> CharKind {
        let (Self::After(kind)
        | Self::Before(kind)
        | Self::Boundary(kind)
        | Self::NoBoundary(kind)) = self;
        kind
    }

    pub fn holds(self, previous: CharKind, next: CharKind) -> bool {
        match self {
            Self::After(kind) => previous.is(kind),
            Self::Before(kind) => next.is(kind),
            Self::Boundary(kind) => previous.is(kind) != next.is(kind),
            Self::NoBoundary(kind) => previous.is(kind) == next.is(kind),
        }
    }
}

/// What assertions can tell about a character, as bits.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct CharKind(pub u8);

impl CharKind {
    /// No character: the start or the end of the text.
    pub const EDGE: Self = Self(1);
    /// A line terminator, or an edge.
    pub const LINE: Self = Self(2);
    pub const WORD: Self = Self(4);
    /// A word character when case is ignored.
    pub const FOLDED_WORD: Self = Self(8);

    /// Every character whose kind differs from that of the one before it.
    pub const CHANGES: &str =
        "\0\n\x0B\r\x0E0:A[_`a{\u{17F}\u{180}\u{2028}\u{202A}\u{212A}\u{212B}";

    pub fn of(character: Option<char>) -> Self {
        match character {
            None => Self(Self::EDGE.0 | Self::LINE.0),
            Some('\n' | '\r' | '\u{2028}' | '\u{2029}') => Self::LINE,
            Some('0'..='9' | 'A'..='Z' | '_' | 'a'..='z') => {
                Self(Self::WORD.0 | Self::FOLDED_WORD.0)
            }
            Some('\u{17F}' | '\u{212A}') => Self::FOLDED_WORD,
            Some(_) => Self(0),
        }
    }

    fn is(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}
