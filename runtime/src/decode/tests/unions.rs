//! Choosing a branch: by tag, by key, by constant, by trial and by the checker.

use std::cell::Cell;
use toolcast_compile::pattern;

use serde_json::Value;

use super::{Outcome, read, run};
use crate::decode::{Decode, Decoded, Keys, Reader, Word, keys, words};
use crate::json::{Limit, Limits};
use crate::schema::Rules;

static TAG: Keys<1> = keys(["type"]);
static SHAPES: [Word; 2] = words(["dot", "group"]);

/// Runs `look`, and then reads the whole value to show that nothing was consumed.
fn peek<T>(text: &str, look: impl FnOnce(&mut Reader<'_>) -> Decoded<T>) -> Outcome<T> {
    run(text, Limits::DEFAULT, |reader| {
        let seen = look(reader)?;
        reader.read::<Value>().map(|_| seen)
    })
}

#[test]
fn a_tag_is_found_wherever_it_stands() {
    let tag = |text| peek(text, |reader| reader.tag(&TAG.words[0], &SHAPES));
    assert_eq!(tag(r#"{"type":"dot"}"#), Ok(0));
    assert_eq!(
        tag(r#"{"a":{"type":"dot"},"b":["]\"}\\"],"c":-1.5 , "t\u0079pe" : "gr\u006fup"}"#),
        Ok(1)
    );
    for text in
        ["{}", "[]", r#"{"a":{"type":"dot"}}"#, r#"{"type":"line"}"#, r#"{"type":0}"#, r#"{"a":[["#]
    {
        assert_eq!(tag(text), Err(None), "{text}");
    }
    let deep = format!("{{\"a\":{}", "[".repeat(100_000));
    assert_eq!(tag(&deep), Err(Some((Limit::Depth, 131))));
}

#[test]
fn looking_ahead_remembers_where_large_containers_end() {
    let text = format!(
        "{}\"{}\"{}",
        "{\"in\":".repeat(60),
        "x".repeat(300),
        r#","type":"group"}"#.repeat(60)
    );
    let remembered = peek(&text, |reader| {
        assert_eq!(reader.tag(&TAG.words[0], &SHAPES)?, 1);
        let remembered = reader.rare.get().map(|rare| rare.ends.len());
        assert_eq!(reader.tag(&TAG.words[0], &SHAPES)?, 1);
        Ok(remembered)
    });
    assert_eq!(remembered, Ok(Some(58)));
}

#[test]
fn the_first_listed_key_decides() {
    static KEYS: Keys<2> = keys(["id", "name"]);
    let first = |text| peek(text, |reader| reader.first_key(&KEYS.words));
    assert_eq!(first(r#"{"x":{"id":1},"name":"n","id":2}"#), Ok(1));
    assert_eq!(first(r#"{"x":1}"#), Err(None));
}

#[test]
fn only_member_wants_exactly_one() {
    for (text, is_valid) in [
        (r#"{ "a" : "\n" }"#, true),
        (r#"{"a":[1]}"#, true),
        ("{}", false),
        (r#"{"a":1,"a":1}"#, false),
    ] {
        assert_eq!(
            run(text, Limits::DEFAULT, |reader| reader.only_member()).is_ok(),
            is_valid,
            "{text}"
        );
    }
}

#[test]
fn constants_compare_by_value() {
    let constants =
        ["1", r#""a\n""#, "true", "null", r#"{"do":"halt","n":[1,{}]}"#, "[]", "9007199254740993"];
    let hits = [
        "1.0",
        r#""\u0061\u000a""#,
        "true",
        "null",
        r#"{"n":[1e0,{ }], "do":"halt"}"#,
        "[ ]",
        "9007199254740993.0",
    ];
    for (index, text) in hits.into_iter().enumerate() {
        assert_eq!(
            run(text, Limits::DEFAULT, |reader| reader.constant(&constants)),
            Ok(Some(index))
        );
    }
    for text in [
        "0",
        "\"1\"",
        "false",
        "{}",
        "[1]",
        r#"{"do":"halt","n":[1]}"#,
        r#"{"do":"halt"}"#,
        "9007199254740992",
    ] {
        assert_eq!(peek(text, |reader| reader.constant(&constants)), Ok(None), "{text}");
    }
    let twice =
        run(r#"{"a":1,"a":1}"#, Limits::DEFAULT, |reader| reader.constant(&[r#"{"a":1,"b":1}"#]));
    assert_eq!(twice, Err(None));
}

#[test]
fn a_failed_attempt_is_undone_but_a_limit_is_not() {
    let attempt = |text| peek(text, |reader| reader.attempt::<Vec<Vec<i64>>>());
    assert_eq!(attempt("[[1],[true]]"), Ok(None));
    assert_eq!(attempt("[[1e30]]"), Err(Some((Limit::SignedInteger, 2))));
}

#[test]
fn nested_attempts_do_not_multiply() {
    thread_local!(static CALLS: Cell<usize> = const { Cell::new(0) });

    /// `[inner, 0]`, `[inner, true]` or `null`: the branch is only known at the end.
    struct Chain;

    impl Decode for Chain {
        fn decode(reader: &mut Reader<'_>) -> Decoded<Self> {
            CALLS.set(CALLS.get() + 1);
            assert!(CALLS.get() < 10_000, "the work is not polynomial");
            if reader.attempt::<(Self, i64)>()?.is_none()
                && reader.attempt::<(Self, bool)>()?.is_none()
            {
                reader.read::<()>()?;
            }
            Ok(Self)
        }
    }

    for (core, is_valid) in [("null", true), ("0", false)] {
        CALLS.set(0);
        let text = format!("{}{core}{}", "[".repeat(60), ",true]".repeat(60));
        assert_eq!(read::<Chain>(&text).is_ok(), is_valid);
    }
}

#[test]
fn the_checker_sees_the_next_value_and_consumes_nothing() {
    let rules = Rules::new(r#"[{"type":"array"}]"#);
    assert_eq!(peek(" [1]", |reader| reader.fits(&rules, &[0])), Ok(true));
    assert_eq!(peek("{}", |reader| reader.fits(&rules, &[0])), Ok(false));
}

#[test]
fn a_pattern_out_of_steps_is_a_limit_at_its_string() {
    let pattern = pattern::lazy(r"^(a+)+\1(?=b)");
    let text = format!(" \"{}\\\"\"", "a".repeat(60));
    let outcome = run(&text, Limits::DEFAULT, |reader| {
        let text: String = reader.read()?;
        reader.matches(&pattern, &text)
    });
    assert_eq!(outcome, Err(Some((Limit::PatternSteps, 1))));
}
