//! Holds the tables, and the lookups in them, to `regex-syntax`.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};

use super::{TABLES, folded, property};
use crate::pattern::set::{self, Set};
use crate::schema::pattern::stored;

fn ranges(class: &ClassUnicode) -> Vec<(char, char)> {
    class.iter().map(|range| (range.start(), range.end())).collect()
}

fn library_property(name: &str) -> Option<Vec<(char, char)>> {
    Some(match regex_syntax::parse(&format!(r"\p{{{name}}}")).ok()?.into_kind() {
        HirKind::Class(Class::Unicode(class)) => ranges(&class),
        HirKind::Literal(only) => {
            str::from_utf8(&only.0).ok()?.chars().map(|it| (it, it)).collect()
        }
        _ => return None,
    })
}

fn library_folded(first: char, last: char) -> ClassUnicode {
    let mut class = ClassUnicode::new([ClassUnicodeRange::new(first, last)]);
    class.case_fold_simple();
    class
}

/// Each line's kind and names. The library does not list them, so a new one is added to the file.
fn headings() -> impl Iterator<Item = (&'static str, &'static str)> {
    TABLES
        .lines()
        .map(|line| line.split(';'))
        .map(|mut it| (it.next().unwrap(), it.next().unwrap()))
}

fn qualified(kind: &str, name: &str) -> String {
    if kind == "binary" { name.to_owned() } else { format!("{kind}={name}") }
}

#[test]
fn the_tables_are_up_to_date() {
    let (mut from, mut to) = (Vec::new(), Vec::new());
    for letter in '\0'..='\u{1FFFF}' {
        let cases = ranges(&library_folded(letter, letter)).into_iter().flat_map(|it| it.0..=it.1);
        for other in cases.filter(|&other| other != letter) {
            from.push(u32::from(letter));
            to.push(u32::from(other));
        }
    }
    let line = |(kind, names): (&str, &str)| {
        let numbers = match (kind, names.split(' ').next().unwrap()) {
            ("case", "from") => stored::gaps(&from),
            ("case", _) => to.clone(),
            // No text holds a surrogate.
            ("gc", "cs") => Vec::new(),
            (_, name) => {
                let ranges = library_property(&qualified(kind, name)).expect(name).into_iter();
                stored::gaps(&Vec::from_iter(ranges.flat_map(|it| [it.0.into(), it.1.into()])))
            }
        };
        format!("{kind};{names};{}\n", stored::write(&numbers))
    };
    let text: String = headings().map(line).collect();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/pattern/unicode/tables.txt");
    if std::env::var("INSTA_UPDATE").is_ok_and(|it| it == "always") {
        std::fs::write(path, &text).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap().lines().eq(text.lines()),
        "run with INSTA_UPDATE=always"
    );
}

#[test]
fn names_are_read_as_the_library_reads_them() {
    let known =
        headings().filter(|(_, names)| !names.starts_with("cs ")).flat_map(|it| it.1.split(' '));
    for name in known.chain(["", "is", "isc", "Script", "Age", "L=L", "Gree k!"]) {
        for prefix in ["", "Is_", "General_Category=", "Script=", "scx=", "Alphabetic="] {
            let name = format!("{prefix}{}", name.to_uppercase());
            let found = property(&name).map(|set| set.ranges().to_vec());
            assert!(found == library_property(&name) || name == "Is_C", "{name}");
        }
    }
    assert_eq!(property("Surrogate"), Some(Set::default()));
}

#[test]
fn ranges_fold_as_in_the_library() {
    for (first, last) in [('a', 'z'), ('K', 'K'), ('Z', 'é'), ('ǅ', 'ς'), ('\0', '\u{1FFFF}')] {
        let set = set::range(first.into(), last.into());
        assert_eq!(folded(&set).ranges(), ranges(&library_folded(first, last)));
    }
}

#[test]
fn a_complement_has_no_surrogate_and_no_false_gap() {
    let (low, high) = (('\0', '\u{D7FF}'), ('\u{E000}', char::MAX));
    let complement = |ranges: &[_]| set::complement(&Set::new(ranges.into())).ranges().to_vec();
    assert_eq!(complement(&[low, high]), []);
    assert_eq!(complement(&[low]), [high]);
    assert_eq!(complement(&[high]), [low]);
    assert_eq!(complement(&[('c', 'd'), ('b', 'c')]), [('\0', 'a'), ('e', char::MAX)]);
}
