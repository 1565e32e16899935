//! What patterns mean, which are refused, and what a match may cost.

use super::{set, unicode};
use crate::pattern;
use crate::schema::pattern::{CharKind, backtrack};
use crate::schema::{OutOfSteps, Pattern, Regex, Steps};

fn outcome(source: &str, text: &str) -> Result<bool, OutOfSteps> {
    pattern::compile(source).0.expect(source).is_match(text, &mut Steps::new())
}

/// Each case is a pattern, a text that it matches, and one that it does not.
#[track_caller]
fn check(cases: &[(&str, &str, &str)]) {
    for &(source, matched, missed) in cases {
        assert_eq!(outcome(source, matched), Ok(true), "{source} on {matched:.80}");
        assert_eq!(outcome(source, missed), Ok(false), "{source} on {missed:.80}");
    }
}

#[test]
fn classes_and_anchors_are_ecma_262s() {
    check(&[
        (r"^\d\w$", "7_", "٧é"),
        (r"\bfin\b", "éfiné", "final"),
        (r"^\s+$", "\u{FEFF}\u{A0}\u{B}\u{2029}", "\u{85}"),
        ("^.$", "🌱", "\u{2028}"),
        ("^end$", "end", "end\n"),
        ("^[^]$|[]", "\n", "ab"),
        (r"^\cj\0[\b]\x41\u{1F331}\uD83C\uDF31$", "\n\0\u{8}A🌱🌱", "cj0bA🌱🌱"),
        (r"^[\uD83C\uDF30-\uD83C\uDF35]$", "🌱", "🌷"),
        (r"[\uD800-\uDFFF]|\p{Cs}|a", "a", "🌱\u{D7FF}\u{E000}"),
        (r"[^\0-\uD7FF\uE000-\uFFFF]", "🌱", "\u{D7FF}\u{E000}"),
        (r"^\p{Lu}\P{L}\p{Script=Greek}\p{Zl}$", "É1λ\u{2028}", "É1l\u{2028}"),
    ]);
}

#[test]
fn lookaround_and_backreferences_are_ecma_262s() {
    check(&[
        (r"^(?=.*\d)(?=.*[A-Z]).{8,}$", "harbour 7B", "harbour 77"),
        (r"(?<=^é+)x", "ééx", "aéx"),
        (r#"^(?<quote>['"]).*\k<quote>$"#, "'a'", "'a\""),
        (r"^(?:(?<x>a)|(?<x>b))\k<x>$", "bb", "ba"),
        // A group that took no part, or belongs to an earlier round, is empty.
        (r"^\1(a)$", "a", "aa"),
        (r"^(?:(a)|b)+\1$", "ab", "aba"),
        // A lookbehind runs from right to left, and a lookahead is not re-entered.
        (r"(?<=\1(.))!", "aa!", "ab!"),
        (r"^(?=(a+))\1a?b$|^(?=(c+))\2c$", "aab", "ccc"),
    ]);
}

#[test]
fn what_annex_b_allows_is_accepted() {
    check(&[
        (r"^\-\_\ \@\/$", "-_ @/", r"\-"),
        (r"^[\w-.]+$", "a-b.c", "a,b"),
        (r"^[+-\d]$", "-", ","),
        ("^{a}]x{1,$", "{a}]x{1,", "a]x"),
        (r"^[^\000-\037\177]$", "0", "\u{7F}"),
        ("^[[:]+$", "[:", "a"),
    ]);
}

#[test]
fn flags_apply_to_their_group_or_from_the_very_start() {
    check(&[
        ("(?i)^é[a-c]$|^x$", "ÉB", "ÉD"),
        ("(?i)^[^k]$", "j", "\u{212A}"),
        (r"(?i)^\W$", "-", "\u{17F}"),
        (r"(?i)^(é)\1$", "éÉ", "éE"),
        ("^(?i:a(?-i:b))c$", "Abc", "ABc"),
        ("^(?i:a)c$", "Ac", "AC"),
        ("(?ms)^a.b$", "x\na\nb\ny", "xa\nb"),
    ]);
}

#[test]
fn mistakes_and_foreign_syntax_get_advice() {
    for (source, advice) in [
        (r"ab\a", "for the bell (near character 4)"),
        (r"\h", r"`[ \t]`"),
        (r"\x{41}", r"`\u{...}`"),
        (r"\u{110000}", "10FFFF"),
        (r"\pL", "braces"),
        (r"\p{Letters}", "`Letters` is not"),
        ("(?>a)", "atomic"),
        (r"[\A]", "anchor"),
        ("(?P=year)", "group `year`"),
        ("(?P<1>a)", "name"),
        ("a(?i)b", "very start"),
        ("(?x)a b", "the flags are"),
        ("[[:alpha:]]", "POSIX"),
        ("[a-z&&[^q]]", "`&&`"),
        ("[^]]", r"`\]`"),
        ("a++", "possessive"),
        ("a{,5}", "`{0,5}`"),
        ("a{5,2}", "out of order"),
        ("[z-a]", "out of order"),
        ("*.txt", "nothing to repeat"),
        ("(a", "never closed"),
        ("[a", "never closed"),
        ("a)", "closes no group"),
        ("a\\", "ends in"),
        (r"(a)\2", "group `2`"),
        (r"\k<year>", "group `year`"),
        ("(?:(?:ab){1000}){1000}", "too large"),
        ("(?:){99999999999}", "too large"),
        (&"(".repeat(50_000), "64 deep"),
        (&r"\p{L}".repeat(10_000), "too many large classes"),
        (&"a".repeat(100_001), "100000 bytes"),
    ] {
        let message = pattern::compile(source).0.expect_err(source);
        assert!(message.contains(advice), "{source:.80}: {message}");
    }
}

#[test]
fn a_source_that_does_not_compile_gives_no_verdict() {
    assert_eq!(pattern::lazy("(").is_match("(", &mut Steps::new()), Err(OutOfSteps));
}

#[test]
fn large_counts_and_deep_groups_work() {
    let text = |count| "é".repeat(count);
    check(&[
        ("^.{1,10000}$", &text(10_000), &text(10_001)),
        ("^.{1,60000}$", &text(60_000), &text(60_001)),
        ("^.{300000,5000000}$", &text(300_000), &text(299_999)),
        (r"^\p{L}{1,255}$", &text(255), &text(256)),
        (&format!("{}a{}", "(?=b|".repeat(64), "){1}".repeat(64)), "a", ""),
    ]);
}

#[test]
fn ordinary_patterns_get_a_table() {
    for source in [r"^\d{4}-\d{2}$", "^.{1,9}$", "[a-z]{1,50}$", "^(a+)+$", r"\b\w+@\w+\b"] {
        assert!(has_a_table(source), "{source}");
    }
}

fn has_a_table(source: &'static str) -> bool {
    pattern::lazy(source).to_stored().unwrap().0 == "dfa"
}

#[test]
fn a_portable_form_has_only_what_all_engines_share() {
    for (source, portable) in [
        (r"^\d{3}\/(?<deck>[A-C]|x)\.\w+?$", Some(r"^[0-9]{3}/([A-C]|x)\.[0-9A-Z_a-z]+$")),
        (r"^[\w-]$|^(?:ab)*\\$", Some(r"^([0-9A-Z_a-z-]|(ab)*[\x5C])$")),
        (r"^[^\]\n]$", Some(r"^[^\x0A\x5D]$")),
        ("(?i)^ab$", Some("^[Aa][Bb]$")),
        (r"\d+", None),
        (r"^\p{L}$", None),
        ("^(?!a).$", None),
        ("^(a{50}){50}$", None),
    ] {
        assert_eq!(pattern::portable(source).as_deref(), portable);
    }
}

#[test]
fn without_lookaround_or_backreferences_a_near_miss_costs_no_steps() {
    let too_large_for_a_table = "^(?:a+|b)+a[ab]{20}$";
    assert!(!has_a_table(too_large_for_a_table));
    let run = "a".repeat(20_000);
    for source in ["^(a+)+$", "(a|aa)+$", too_large_for_a_table] {
        let (pattern, mut steps) = (pattern::lazy(source), Steps::new());
        assert_eq!(pattern.is_match(&format!("{run}!"), &mut steps), Ok(false), "{source}");
        assert_eq!(pattern.is_match(&run, &mut steps), Ok(true), "{source}");
        assert_eq!(steps.reserve.left(), steps.reserve.limit, "{source}");
    }
}

#[test]
fn long_benign_text_needs_no_reserve() {
    let text = "red_fox".repeat(30_000);
    for source in ["^(?!.*__)[a-z_]+$", "^(?:(?!__).)*$", r"^(?:([a-z_])(?!\1))+$"] {
        let (pattern, mut steps) = (pattern::lazy(source), Steps::new());
        assert_eq!(pattern.is_match(&text, &mut steps), Ok(true), "{source}");
        assert_eq!(pattern.is_match(&format!("{text}__"), &mut steps), Ok(false), "{source}");
        assert_eq!(steps.reserve.left(), steps.reserve.limit, "{source}");
    }
}

#[test]
fn costly_matches_share_one_reserve_and_cheap_ones_outlast_it() {
    let pattern = pattern::lazy("^(?=a)(a+)+$");
    let near_miss = format!("{}!", "a".repeat(14));
    let mut steps = Steps::new();
    let outcomes: Vec<_> = (0..1_000).map(|_| pattern.is_match(&near_miss, &mut steps)).collect();
    let answered = outcomes.iter().take_while(|&&outcome| outcome == Ok(false)).count();
    assert!((1..100).contains(&answered), "{answered}");
    assert!(outcomes[answered..].iter().all(Result::is_err));
    assert_eq!(pattern.is_match("aaaa", &mut steps), Ok(true));
    assert_eq!(pattern.is_match(&near_miss, &mut Steps::new()), Ok(false));
}

#[test]
fn choice_points_are_bounded() {
    let eight_for_each_character = "^(?=a)(?:b??b??b??b??b??b??b??a)*$";
    assert_eq!(outcome(eight_for_each_character, &"a".repeat(1_000)), Ok(true));
    assert_eq!(outcome(eight_for_each_character, &"a".repeat(600_000)), Err(OutOfSteps));
}

#[test]
fn equality_and_debug_go_by_the_source() {
    static REGEX: Regex = pattern::lazy("a+");
    let used = Pattern::Static(&REGEX);
    assert_eq!(used.is_match("a", &mut Steps::new()), Ok(true));
    assert_eq!(used.clone(), pattern::owned("a+".into()));
    assert_ne!(used, pattern::owned("aa*".into()));
    assert_eq!(format!("{used:?}"), r#"Pattern("a+")"#);
}

#[test]
fn a_count_adds_little_to_the_stored_text() {
    let (engine, text) = pattern::lazy("^[a-z]{1,255}$").to_stored().unwrap();
    assert_eq!((engine, text.as_str()), ("dfa", "0 97 26; 1 2 1; 0 1 0 1*255 0 1 0*257 1 3-257 0"));
    assert!(!has_a_table("^[^<>]{1,500}$"));
}

#[test]
fn kinds_change_only_where_listed() {
    let changes = ('\0'..'\u{3000}').zip('\u{1}'..='\u{3000}');
    let changes =
        changes.filter(|&(one, next)| CharKind::of(Some(one)) != CharKind::of(Some(next)));
    assert!(changes.map(|(_, next)| next).eq(CharKind::CHANGES.chars().skip(1)));
}

#[test]
fn backreferences_fold_case_as_classes_do() {
    let cased = unicode::property("Changes_When_Casemapped").unwrap();
    let mut classes = std::collections::HashMap::new();
    for character in cased.ranges().iter().flat_map(|range| range.0..=range.1) {
        let class = unicode::folded(&set::range(character.into(), character.into()));
        let fold = backtrack::folded(character);
        assert!(class.ranges().iter().all(|it| backtrack::folded(it.0) == fold), "{character}");
        assert_eq!(*classes.entry(fold).or_insert(class.clone()), class, "{character}");
    }
}
