//! The console's output and exit status.

use std::io::Write;
use std::process::{Command, Stdio};

/// The exit status, standard output and standard error.
fn console(arguments: &[&str], input: &[u8]) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fixture-console"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

const LOG: &str = r#"{"name":"web_search","arguments":"{\"query\":\"tides\"}","id":1}

{"name":"web_search","arguments":{"query":"tides","limit":"5"}}
{"name":"websearch","arguments":{}}
"#;

#[test]
fn call_prints_the_typed_value_or_the_models_error() {
    let (status, out, _) = console(&["call", "web_search", "-"], br#"{"query":"tides"}"#);
    assert_eq!((status, out.contains("limit: 10,")), (0, true), "{out}");
    let (status, out, _) = console(&["call", "web_search", r#"{"queries":"tides"}"#], b"");
    assert_eq!((status, out.contains("did you mean `query`")), (1, true), "{out}");
}

#[test]
fn lenient_reports_its_repairs() {
    let (status, out, notes) =
        console(&["call", "--lenient", "web_search", r#"{"query":"a","limit":"5"}"#], b"");
    assert_eq!(
        (status, out.contains("limit: 5,"), notes.contains("/limit")),
        (0, true, true),
        "{out}{notes}"
    );
}

#[test]
fn list_schema_and_definitions_describe_the_tools() {
    assert_eq!(console(&["list"], b""), (0, "web_search\n".to_owned(), String::new()));
    let json = |arguments: &[&str]| {
        serde_json::from_str::<serde_json::Value>(&console(arguments, b"").1).unwrap()
    };
    assert_eq!(json(&["schema", "web_search"])["additionalProperties"], false);
    assert_eq!(
        json(&["definitions", "--provider", "openai-chat", "--strict"])[0]["function"]["strict"],
        true
    );
    let (status, _, error) = console(&["schema", "web_serach"], b"");
    assert_eq!((status, error.contains("`web_search`")), (2, true), "{error}");
}

#[test]
fn replay_sums_up_by_tool() {
    let (status, out, _) = console(&["replay", "-"], LOG.as_bytes());
    assert_eq!(status, 1);
    insta::assert_snapshot!(out);
}

#[test]
fn replay_reads_a_log_as_windows_saves_it() {
    let saved: Vec<u8> = format!("\u{feff}{}", LOG.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(console(&["replay", "-"], &saved), console(&["replay", "-"], LOG.as_bytes()));
    let (status, _, error) = console(&["replay", "-"], &saved[2..]);
    assert_eq!((status, error.contains("encoding")), (2, true), "{error}");
}

#[test]
fn replay_says_when_a_file_is_no_log() {
    for (log, cause) in [("\n", "no calls"), ("[\n{}\n]", "JSON Lines")] {
        let (status, _, error) = console(&["replay", "-"], log.as_bytes());
        assert_eq!((status, error.contains(cause)), (2, true), "{error}");
    }
}

#[test]
fn replay_goes_on_past_a_line_that_it_cannot_read() {
    let (status, out, _) =
        console(&["replay", "-"], format!("{{\"name\":\"a\"}}\n{LOG}").as_bytes());
    assert_eq!(status, 2);
    assert!(out.starts_with("line 1: ") && out.contains("line 5: "), "{out}");
}
