//! Sets of characters, and ECMA-262's named classes.

use crate::slim;

/// Inclusive ranges, sorted, of which no two overlap or touch.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Set(Vec<(char, char)>);

impl Set {
    pub fn new(mut ranges: Vec<(char, char)>) -> Self {
        slim::sort(&mut ranges);
        ranges.dedup_by(|next, kept| {
            let touches = u32::from(next.0) <= u32::from(kept.1) + 1;
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        Self(ranges)
    }

    pub fn ranges(&self) -> &[(char, char)] {
        &self.0
    }
}

/// The code points `first..=last`, less the surrogates, which no text holds.
pub fn range(first: u32, last: u32) -> Set {
    let first = char::from_u32(first).unwrap_or('\u{E000}');
    let last = char::from_u32(last).unwrap_or('\u{D7FF}');
    if first <= last { Set(vec![(first, last)]) } else { Set::default() }
}

pub fn digits() -> Set {
    Set(vec![('0', '9')])
}

pub fn word() -> Set {
    Set(vec![('0', '9'), ('A', 'Z'), ('_', '_'), ('a', 'z')])
}

pub fn line_terminators() -> Set {
    Set(vec![('\n', '\n'), ('\r', '\r'), ('\u{2028}', '\u{2029}')])
}

pub fn spaces() -> Set {
    let mut ranges = vec![('\t', '\r'), ('\u{2000}', '\u{200A}'), ('\u{2028}', '\u{2029}')];
    for space in [' ', '\u{A0}', '\u{1680}', '\u{202F}', '\u{205F}', '\u{3000}', '\u{FEFF}'] {
        ranges.push((space, space));
    }
    Set::new(ranges)
}

pub fn complement(set: &Set) -> Set {
    let (mut gaps, mut next) = (Vec::new(), 0);
    for &(first, last) in set.ranges() {
        if first > '\0' {
            gaps.append(&mut range(next, u32::from(first) - 1).0);
        }
        next = u32::from(last) + 1;
    }
    if next <= char::MAX.into() {
        gaps.append(&mut range(next, char::MAX.into()).0);
    }
    Set(gaps)
}
