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
