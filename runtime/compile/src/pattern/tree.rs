//! A parsed pattern. Flags are already applied, and every backreference names a group that exists.

use std::ops::Range;

use super::set::Set;
use crate::schema::pattern::assertion::{Assertion, CharKind};

pub struct Tree {
    pub root: Expr,
    /// The count of capturing groups, which are numbered from zero.
    pub groups: usize,
    /// For each backreference, the groups it names: several, where they share a name.
    pub references: Vec<Vec<usize>>,
    /// Where the parsed text has a group's name, or a backreference's name or number.
    pub labels: Vec<Range<usize>>,
    /// About how many bytes parsing it went through.
    pub work: usize,
    /// The source, with ECMA-262's syntax in place of Python's.
    pub source: String,
}

pub enum Expr {
    Char(Set),
    Assert(Assertion),
    Sequence(Vec<Expr>),
    Choice(Vec<Expr>),
    Repeat(Box<Repeat>),
    Capture { group: usize, body: Box<Expr> },
    Look { behind: bool, negated: bool, body: Box<Expr> },
    Backreference { reference: usize, ignore_case: bool },
}

pub struct Repeat {
    pub body: Expr,
    pub min: u32,
    pub max: Option<u32>,
    pub lazy: bool,
    /// The groups in `body`, which each round forgets.
    pub groups: Range<usize>,
}

impl Expr {
    /// Whether a match can begin only at the start of the text. May err towards `false`.
    pub fn is_anchored(&self) -> bool {
        match self {
            Self::Assert(assertion) => *assertion == Assertion::After(CharKind::EDGE),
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
