//! A parsed pattern. Flags are already applied, and every backreference names a group that exists.

use std::ops::Range;

use super::set::Set;

pub struct Tree {
    pub root: Node,
    /// The count of capturing groups, which are numbered from zero.
    pub groups: usize,
    /// For each backreference, the groups it names: several, where they share a name.
    pub references: Vec<Vec<usize>>,
    /// About how many bytes parsing it went through.
    pub work: usize,
    /// The source, with ECMA-262's syntax in place of Python's.
    pub source: String,
}

pub enum Node {
    Char(Set),
    Assert(Assertion),
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    Repeat(Box<Repeat>),
    Capture { group: usize, body: Box<Node> },
    Look { behind: bool, negated: bool, body: Box<Node> },
    Backreference { reference: usize, ignore_case: bool },
}

pub struct Repeat {
    pub body: Node,
    pub min: u32,
    pub max: Option<u32>,
    pub lazy: bool,
    /// The groups in `body`, which each round forgets.
    pub groups: Range<usize>,
}

impl Node {
    /// Whether a match can begin only at the start of the text. May err towards `false`.
    pub fn is_anchored(&self) -> bool {
        match self {
            Self::Assert(assertion) => *assertion == Assertion::After(Kind::EDGE),
            Self::Sequence(nodes) => nodes.iter().any(Self::is_anchored),
            Self::Choice(nodes) => nodes.iter().all(Self::is_anchored),
            Self::Repeat(repeat) => repeat.min > 0 && repeat.body.is_anchored(),
            Self::Capture { body, .. } | Self::Look { behind: false, negated: false, body } => {
                body.is_anchored()
            }
            Self::Char(_) | Self::Look { .. } | Self::Backreference { .. } => false,
        }
    }

    /// How many ranges of characters it has, once its counts are multiplied out.
    pub fn ranges(&self) -> usize {
        match self {
            Self::Char(set) => set.ranges().len().max(1),
            Self::Sequence(nodes) | Self::Choice(nodes) => {
                nodes.iter().map(Self::ranges).fold(1, usize::saturating_add)
            }
            Self::Repeat(repeat) => {
                let rounds = repeat.max.unwrap_or(repeat.min.saturating_add(1)).max(1);
                repeat.body.ranges().saturating_mul(rounds as usize)
            }
            Self::Capture { body, .. } | Self::Look { body, .. } => body.ranges(),
            Self::Assert(_) | Self::Backreference { .. } => 1,
        }
    }

    pub fn can_be_empty(&self) -> bool {
        match self {
            Self::Char(_) => false,
            Self::Sequence(nodes) => nodes.iter().all(Self::can_be_empty),
            Self::Choice(nodes) => nodes.iter().any(Self::can_be_empty),
            Self::Repeat(repeat) => repeat.min == 0 || repeat.body.can_be_empty(),
            Self::Capture { body, .. } => body.can_be_empty(),
            Self::Assert(_) | Self::Look { .. } | Self::Backreference { .. } => true,
        }
    }
}

/// A test of the characters on either side of a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Assertion {
    /// `^`
    After(Kind),
    /// `$`
    Before(Kind),
    /// `\b`
    Boundary(Kind),
    /// `\B`
    NoBoundary(Kind),
}

impl Assertion {
    pub fn holds(self, previous: Kind, next: Kind) -> bool {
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
pub struct Kind(pub u8);

impl Kind {
    /// No character: the start or the end of the text.
    pub const EDGE: Self = Self(1);
    /// A line terminator, or an edge.
    pub const LINE: Self = Self(2);
    pub const WORD: Self = Self(4);
    /// A word character when case is ignored.
    pub const FOLDED_WORD: Self = Self(8);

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
