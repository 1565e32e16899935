//! Holds every engine to `regress`, an independent ECMA-262 engine, on seeded random patterns.

use super::tree::Expr;
use super::{dfa, parse, program};
use crate::pattern;
use crate::schema::Steps;
use crate::schema::pattern::{backtrack, nfa, stored};

const CHARACTERS: &[&str] = &["a", "a", "a", "b", "b", "A", "1", " ", "\n", "é", "É", "🌱"];
const CLASSES: &[&str] = &[
    ".",
    r"\d",
    r"\D",
    r"\w",
    r"\W",
    r"\s",
    r"\S",
    "[ab]",
    "[^a]",
    "[^]",
    "[]",
    r"[^\W1]",
    "[b-é]",
    r"\p{Lu}",
    r"\P{L}",
    r"\u{1F331}",
    r"\uD83C\uDF31",
    r"\x61",
    r"\cJ",
];
const COUNTS: &[&str] = &["*", "+", "?", "{2}", "{0,2}", "{1,3}", "{2,}", "{0}"];

/// A xorshift generator of patterns and texts.
struct Generator {
    state: u64,
    groups: usize,
}

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        self.state ^= self.state << 13;
        self.state ^= self.state >> 7;
        self.state ^= self.state << 17;
        (self.state >> 32) as usize % bound
    }

    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options[self.below(options.len())]
    }

    fn text(&mut self) -> String {
        (0..self.below(7)).map(|_| self.pick(CHARACTERS)).collect()
    }

    fn pattern(&mut self) -> String {
        self.groups = 0;
        let (start, end) = (self.pick(&["", "^"]), self.pick(&["", "$"]));
        format!("{start}{}{end}", self.choice(3))
    }

    fn choice(&mut self, depth: usize) -> String {
        let terms: String = (0..self.below(4)).map(|_| self.term(depth)).collect();
        if self.below(4) == 0 { format!("{terms}|{}", self.choice(depth)) } else { terms }
    }

    fn term(&mut self, depth: usize) -> String {
        let atom = match self.below(if depth == 0 { 7 } else { 12 }) {
            0 => return self.pick(&["^", "$", r"\b", r"\B"]).into(),
            1 if self.groups > 0 => format!(r"(?:\{})", 1 + self.below(self.groups)),
            1..=4 => self.pick(CHARACTERS).into(),
            5 | 6 => self.pick(CLASSES).into(),
            7 => {
                let opening = self.pick(&["(?=", "(?!", "(?<=", "(?<!"]);
                return format!("{opening}{})", self.choice(depth - 1));
            }
            8 | 9 => {
                let body = self.choice(depth - 1);
                self.groups += 1;
                format!("({body})")
            }
            _ => {
                let opening = self.pick(&["(?:", "(?:", "(?:", "(?m:", "(?s:", "(?i:"]);
                format!("{opening}{})", self.choice(depth - 1))
            }
        };
        match self.below(2) {
            0 => atom,
            _ => format!("{atom}{}{}", self.pick(COUNTS), self.pick(&["", "", "?"])),
        }
    }
}

/// Whether a loop holds another whose round can be empty. `regress` may never return from those,
/// so there our engines are held only to each other.
fn nests_empty_loops(node: &Expr, in_loop: bool) -> bool {
    match node {
        Expr::Repeat(repeat) => {
            in_loop && repeat.body.can_be_empty() || nests_empty_loops(&repeat.body, true)
        }
        Expr::Sequence(nodes) | Expr::Choice(nodes) => {
            nodes.iter().any(|node| nests_empty_loops(node, in_loop))
        }
        Expr::Capture { body, .. } | Expr::Look { body, .. } => nests_empty_loops(body, in_loop),
        Expr::Char(_) | Expr::Assert(_) | Expr::Backreference { .. } => false,
    }
}

#[test]
fn every_engine_agrees_with_regress() {
    let mut generator = Generator { state: 0x9E37_79B9_7F4A_7C15, groups: 0 };
    let (mut matches, mut misses, mut tables, mut portables) = (0, 0, 0, 0);
    for _ in 0..2_000 {
        let source = generator.pattern();
        let oracle = regress::Regex::with_flags(&source, "u").expect(&source);
        let tree = parse::parse(&source).expect(&source);
        let backtracker = program::compile(&tree).expect(&source);
        let table = dfa::build(&backtracker, 32 << 10);
        // The engines run as generated code has them.
        let table = table.map(|it| stored::read_dfa(&stored::write_dfa(&it)).expect(&source));
        let backtracker =
            stored::read_program(&stored::write_program(&backtracker)).expect(&source);
        let portable = pattern::portable(&source).map(|it| pattern::compile(&it).0.expect(&it));
        tables += usize::from(table.is_some());
        portables += usize::from(portable.is_some());
        for _ in 0..20 {
            let text = generator.text();
            let verdict =
                backtrack::is_match(&backtracker, &text, &mut Steps::new()).expect(&source);
            if !nests_empty_loops(&tree.root, false) {
                assert_eq!(verdict, oracle.find(&text).is_some(), "{source:?} on {text:?}");
            }
            if backtracker.is_regular {
                assert_eq!(nfa::is_match(&backtracker, &text), verdict, "{source:?} on {text:?}");
            }
            if let Some(portable) = &portable {
                let same = portable.is_match(&text, &mut Steps::new());
                assert_eq!(same, Ok(verdict), "{source:?} as {portable:?} on {text:?}");
            }
            if let Some(table) = &table {
                assert_eq!(table.is_match(&text), verdict, "{source:?} on {text:?}");
            }
            *(if verdict { &mut matches } else { &mut misses }) += 1;
        }
    }
    assert!(matches > 10_000 && misses > 10_000 && tables > 800, "{matches} {misses} {tables}");
    assert!(portables > 100, "{portables}");
}

#[test]
fn any_jumble_of_syntax_is_refused_or_means_what_annex_b_says() {
    let pieces: Vec<_> =
        r"a b 1 0 , - ^ $ . * + ? | ( ) (?: (?= (?<n> [ [^ ] { } {1} \ \\ \w \1 \b : é"
            .split(' ')
            .collect();
    let mut generator = Generator { state: 0x2545_F491_4F6C_DD1D, groups: 0 };
    let mut accepted = 0;
    for _ in 0..10_000 {
        let source: String = (0..generator.below(7)).map(|_| generator.pick(&pieces)).collect();
        let Ok(pattern) = pattern::compile(&source).0 else { continue };
        let oracle = regress::Regex::new(&source).expect(&source);
        for text in ["", "a", "ab", "-", "a{1", "]", "1,0}", "\\", "\u{1}", "\u{8}", "é:", &source]
        {
            let verdict = pattern.is_match(text, &mut Steps::new());
            assert_eq!(verdict, Ok(oracle.find(text).is_some()), "{source:?} on {text:?}");
        }
        accepted += 1;
    }
    assert!(accepted > 2_000, "{accepted}");
}
