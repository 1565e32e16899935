//! Unicode's properties and simple case folding, from `tables.txt`. A test writes that file from
//! `regex-syntax`, which is too slow to build for the two lookups that are needed here.
//!
//! A line has a kind, names, and the gaps between sorted code points. The data is Unicode, Inc.'s.

#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::LazyLock;

use super::set::Set;
use crate::schema::pattern::stored;

const TABLES: &str = include_str!("tables.txt");

/// The numbers for each kind and name.
static LINES: LazyLock<HashMap<(&str, &str), &str>> = LazyLock::new(|| {
    let mut lines = HashMap::new();
    for line in TABLES.lines() {
        let (kind, rest) = line.split_once(';').unwrap_or_default();
        let (names, numbers) = rest.split_once(';').unwrap_or_default();
        for name in names.split(' ') {
            lines.insert((kind, name), numbers);
        }
    }
    lines
});

/// Each character that has other cases, in order, with each of them.
static CASES: LazyLock<Vec<(char, char)>> = LazyLock::new(|| {
    let others = stored::read(LINES[&("case", "to")]).unwrap_or_default();
    let mut cases = Vec::new();
    for (from, to) in points(LINES[&("case", "from")]).into_iter().zip(others) {
        cases.push((character(from), character(to)));
    }
    cases
});

/// The set that `\p{name}` stands for. Case, underscores and a leading `is` do not count.
pub fn property(name: &str) -> Option<Set> {
    let loose = |name: &str| {
        let name = name.to_ascii_lowercase();
        name.strip_prefix("is").filter(|rest| *rest != "c").unwrap_or(&name).replace('_', "")
    };
    let (kind, name) =
        name.split_once('=').map_or((None, name), |(kind, name)| (Some(loose(kind)), name));
    let kinds: &[&str] = match kind.as_deref() {
        None => &["binary", "gc", "sc"],
        Some("gc" | "generalcategory") => &["gc"],
        Some("sc" | "script") => &["sc"],
        Some("scx" | "scriptextensions") => &["scx"],
        Some(_) => return None,
    };
    let (name, mut ranges) = (loose(name), Vec::new());
    let numbers = kinds.iter().find_map(|kind| LINES.get(&(kind, &name)).copied())?;
    for &[first, last] in points(numbers).as_chunks().0 {
        ranges.push((character(first), character(last)));
    }
    Some(Set::new(ranges))
}

/// Adds the characters that differ from a member only in case.
pub fn folded(set: &Set) -> Set {
    let mut ranges = set.ranges().to_vec();
    for &(first, last) in set.ranges() {
        let cases = &CASES[CASES.partition_point(|case| case.0 < first)..];
        for &(_, other) in &cases[..cases.partition_point(|case| case.0 <= last)] {
            if other < first || other > last {
                ranges.push((other, other));
            }
        }
    }
    Set::new(ranges)
}

fn points(gaps: &str) -> Vec<u32> {
    stored::sums(stored::read(gaps).unwrap_or_default())
}

fn character(point: u32) -> char {
    char::from_u32(point).unwrap_or_default()
}
