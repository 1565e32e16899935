//! Sets of characters: ECMA-262's named classes, and Unicode's from the tables of `regex-syntax`.

use regex_syntax::hir::{Class, ClassUnicodeRange, HirKind};

pub type Set = regex_syntax::hir::ClassUnicode;

fn of(ranges: &[(char, char)]) -> Set {
    Set::new(ranges.iter().map(|&(first, last)| ClassUnicodeRange::new(first, last)))
}

/// The code points `first..=last`, less the surrogates, which no text holds.
pub fn range(first: u32, last: u32) -> Set {
    let first = char::from_u32(first).unwrap_or('\u{E000}');
    let last = char::from_u32(last).unwrap_or('\u{D7FF}');
    if first <= last { of(&[(first, last)]) } else { Set::empty() }
}

pub fn digits() -> Set {
    of(&[('0', '9')])
}

pub fn word() -> Set {
    of(&[('0', '9'), ('A', 'Z'), ('_', '_'), ('a', 'z')])
}

pub fn line_terminators() -> Set {
    of(&[('\n', '\n'), ('\r', '\r'), ('\u{2028}', '\u{2029}')])
}

pub fn spaces() -> Set {
    let mut set = of(&[('\t', '\r'), ('\u{2000}', '\u{200A}'), ('\u{2028}', '\u{2029}')]);
    for space in [' ', '\u{A0}', '\u{1680}', '\u{202F}', '\u{205F}', '\u{3000}', '\u{FEFF}'] {
        set.push(ClassUnicodeRange::new(space, space));
    }
    set
}

/// The set that `\p{name}` stands for.
pub fn property(name: &str) -> Option<Set> {
    if !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_=".contains(&byte)) {
        return None;
    }
    let category = name.strip_prefix("gc=").or(name.strip_prefix("General_Category="));
    if matches!(category.unwrap_or(name), "Cs" | "Surrogate") {
        return Some(Set::empty());
    }
    match regex_syntax::parse(&format!(r"\p{{{name}}}")).ok()?.into_kind() {
        HirKind::Class(Class::Unicode(set)) => Some(set),
        HirKind::Literal(literal) => {
            let only = str::from_utf8(&literal.0).ok()?.chars().next()?;
            Some(of(&[(only, only)]))
        }
        _ => None,
    }
}

/// Not `Set::negate`, which finds a gap between ranges that end and start at the surrogates.
pub fn complement(set: &Set) -> Set {
    let mut rest = of(&[('\0', char::MAX)]);
    rest.difference(set);
    rest
}

/// Adds the characters that differ from a member only in case.
pub fn folded(mut set: Set) -> Set {
    // Folding visits each member, and no character above the first two planes has a case.
    let mut cased = of(&[('\0', '\u{1FFFF}')]);
    cased.intersect(&set);
    cased.case_fold_simple();
    set.union(&cased);
    set
}

pub fn equal_but_for_case(left: char, right: char) -> bool {
    if left == right || left.is_ascii() && right.is_ascii() {
        return left.eq_ignore_ascii_case(&right);
    }
    let mut cases = of(&[(left, left)]);
    cases.case_fold_simple();
    cases.iter().any(|range| (range.start()..=range.end()).contains(&right))
}

/// A set in the form that is quickest to ask.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Members {
    /// By byte; those past ASCII are never members.
    ascii: [bool; 256],
    pub ranges: Box<[(char, char)]>,
}

impl Members {
    pub fn new(set: &Set) -> Self {
        let ranges: Box<[_]> = set.iter().map(|range| (range.start(), range.end())).collect();
        let mut ascii = [false; 256];
        for &(first, last) in ranges.iter().take_while(|(first, _)| first.is_ascii()) {
            ascii[first as usize..=(last as usize).min(127)].fill(true);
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
        let index = self.ranges.partition_point(|&(_, last)| last < character);
        self.ranges.get(index).is_some_and(|&(first, _)| first <= character)
    }
}
