//! Repairs to the text of a call, and to what is around it.

use super::*;

#[test]
fn wrappings() {
    assert_mends(TOOL, " \n", "{}", &[("", EmptyCall)]);
    assert_mends(TOOL, "null", "{}", &[("", EmptyCall)]);
    assert_mends(TOOL, "None", "{}", &[("", PythonLiteral), ("", EmptyCall)]);
    assert_mends(TOOL, r#""{\"steps\":1}""#, r#"{"steps":1}"#, &[("", DoubleEncoded)]);
    assert_mends(TOOL, "```\n{\"text\":\"```\"}\n```\n", r#"{"text":"```"}"#, &[("", CodeFence)]);
    assert_mends(
        TOOL,
        r#"{"steps":1} {"steps":1}{"steps":1}"#,
        r#"{"steps":1}"#,
        &[("", RepeatedCall)],
    );
    assert_refuses(
        TOOL,
        &[
            "[]",
            "\"\"",
            r#""\"{}\"""#,
            "```\n{}\n```\n```\n{}\n```",
            "```json\n{}",
            r#"{"steps":1}{"steps":2}"#,
            "{}{",
        ],
    );
}

#[test]
fn slips() {
    assert_mends(
        TOOL,
        "{\"text\":\"a,]\n\tb\",}",
        r#"{"text":"a,]\n\tb"}"#,
        &[("", TrailingComma), ("/text", RawWhitespace)],
    );
    assert_refuses(
        TOOL,
        &[
            r#"{"text":"\p"}"#,
            r#"{"either":[1,,]}"#,
            "{,}",
            "{\"text\":\"\u{1}\"}",
            r#"{"steps":1,"steps":1,}"#,
        ],
    );
}

#[test]
fn closing_brackets_after_the_call() {
    for text in [r#"{"steps":1}}"#, "{\"steps\":1} }]\n"] {
        assert_mends(TOOL, text, r#"{"steps":1}"#, &[("", ExtraBracket)]);
    }
    assert_mends(TOOL, "{}}<|call|>", "{}", &[("", ExtraBracket), ("", ControlToken)]);
    assert_refuses(TOOL, &[r#"{"steps":1},"text":"a"}"#, r#"{"steps":1}},{"steps":2}"#, "{}}x"]);
}

#[test]
fn python_literals() {
    assert_mends(
        FERRY,
        r#"{'ref': 'o\'er "None" \\', "note": "it's True", 'pets': False, 'cabin': None}"#,
        r#"{"ref":"o'er \"None\" \\","note":"it's True","pets":false,"cabin":null}"#,
        &[("", PythonLiteral)],
    );
    assert_mends(
        FERRY,
        r"{'ref': '\xe9\u00e9é\U0001f6a2\n\x22', 'car': {'t': 1E2}}",
        r#"{"ref":"ééé🚢\n\"","car":{"t":1E2}}"#,
        &[("", PythonLiteral)],
    );
    assert_mends_members(
        r#""pets":"True","ports":"['Oban', 'Mull']","note":"['Oban']""#,
        r#""pets":true,"ports":["Oban","Mull"],"note":"['Oban']""#,
        &[
            ("/pets", Stringified),
            ("/pets", PythonLiteral),
            ("/ports", Stringified),
            ("/ports", PythonLiteral),
        ],
    );
    assert_refuses_members(&[
        "'seats':2*2",
        "'note':'a' 'b'",
        "'note':'''a'''",
        "'note':f'a'",
        "'note':'o'er'",
        "'ports':('a','b')",
        "'pets':not True",
        "'pets':Truely",
        "'ref':'b'",
        r"'note':'C:\apps'",
        r"'note':'a\/b'",
        r"'note':'\xé9'",
        r"'note':'\UFFFFFFFF'",
        r#""note":"o\'er""#,
        r#""seats":"True""#,
    ]);
    for cut in ["{'ref': 'a", "{'ref': 'a'", r"{'ref': 'a\"] {
        assert_eq!(faults(FERRY, cut), [(String::new(), FaultKind::Truncated)], "{cut}");
    }
    let error = parse(FERRY, "{'ref': 'a' + 'b'}", &Options::lenient()).unwrap_err();
    assert!(error.to_string().contains("`'ref': 'a' + 'b'}`"), "{error}");
}

#[test]
fn control_tokens() {
    let call = r#"{"ref":"<|call|>"}"#;
    for after in ["<|call|>", "\n</tool_call>\n<|im_end|> ", "<｜tool▁call▁end｜>"] {
        assert_mends(FERRY, &format!("{call}{after}"), call, &[("", ControlToken)]);
    }
    for after in ["</p>", "<|call", "<||>", "<|not one|>", "<|call|>x", &format!("</s>{call}")] {
        assert_refuses(FERRY, &[&format!("{call}{after}")]);
    }
    assert_refuses(TOOL, &["<|call|>", r#"{"steps":1<|call|>"#]);
}

#[test]
fn long_runs_of_slips_are_mended() {
    const COUNT: usize = 100_000;
    let schema = r#"{"required":["a"],"properties":{"a":{"items":{"type":"string"}}}}"#;
    let (before, after) = ("{}".repeat(COUNT), "</s>".repeat(COUNT));
    let sent = format!("{before}{{'a':[{}'x']}}{after}", "[7],".repeat(COUNT));
    let (text, repairs) = parse(schema, &sent, &Options::lenient()).unwrap();
    assert!(text == format!(r#"{{"a":[{}"x"]}}"#, r#""7","#.repeat(COUNT)));
    assert_eq!(repairs.len(), 2 * COUNT + 3);
}
