//! The console's output and exit status.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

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
    assert_eq!((status, out.contains("limit: Defaulted(10),")), (0, true), "{out}");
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
    for log in ["", "\n", " [\n]"] {
        let (status, _, error) = console(&["replay", "-"], log.as_bytes());
        assert_eq!((status, error.contains("no calls")), (2, true), "{error}");
    }
}

#[test]
fn replay_takes_an_array() {
    let entries: Vec<_> = LOG.lines().filter(|line| !line.is_empty()).collect();
    let (status, out, _) = console(&["replay", "-"], entries.join("\n").as_bytes());
    let array = format!("[\n  {}\n]\n", entries.join(",\n  "));
    let expected = (status, out.replace("line ", "entry "), String::new());
    assert_eq!(console(&["replay", "-"], array.as_bytes()), expected);

    for (rest, why) in [(r#",{"name":"web"#, "it is cut off"), (";{}]", "the rest was not read")] {
        let (status, out, _) =
            console(&["replay", "-"], format!("[{}{rest}", entries[0]).as_bytes());
        let first = out.lines().next().unwrap();
        assert!(first.starts_with("entry 2: ") && first.ends_with(why), "{out}");
        assert_eq!((status, total(&out)), (2, vec!["1", "0", "0"]));
    }
}

/// The counts in the last row of the table of tools.
fn total(out: &str) -> Vec<&str> {
    out.lines().find_map(|line| line.strip_prefix("total")).unwrap().split_whitespace().collect()
}

#[test]
fn replay_reports_a_cut_last_line_and_keeps_the_rest() {
    let log = format!(r#"{LOG}{{"name":"web_search","arguments":{{"query":"é"#);
    for inside_a_character in [0, 1] {
        let cut = &log.as_bytes()[..log.len() - inside_a_character];
        let (status, out, _) = console(&["replay", "-"], cut);
        assert!(out.contains("line 5: it is cut off"), "{out}");
        assert_eq!((status, total(&out)), (2, vec!["1", "0", "2"]));
    }
}

#[test]
fn replay_counts_a_repair_once_for_each_call_that_it_saves() {
    let log = [
        r#"{"query":["a"],"search_type":["web"]}"#,
        r#"{"query":["a"],"limit":"5"}"#,
        r#"{"query":["a"],"limit":"500"}"#,
    ]
    .map(|arguments| format!("{{\"name\":\"web_search\",\"arguments\":{arguments}}}\n"))
    .concat();
    let table = "repair            calls\nListForScalar         2\nStringified           1\n";
    let (_, out, _) = console(&["replay", "-"], log.as_bytes());
    assert!(out.ends_with(&format!("2 of 3 refused would pass:\n{table}")), "{out}");
    let (_, out, _) = console(&["replay", "--lenient", "-"], log.as_bytes());
    assert!(out.ends_with(&format!("\n\n{table}")), "{out}");
    assert_eq!(total(&out), ["0", "2", "1"]);
}

#[test]
fn replay_reports_a_call_before_the_log_ends() {
    for start in ["", "["] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fixture-console"));
        command.args(["replay", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        let (sender, first_line) = mpsc::channel();
        thread::spawn(move || sender.send(BufReader::new(output).lines().next()));
        writeln!(input, r#"{start}{{"name":"other","arguments":{{}}}}"#).unwrap();
        let line = first_line.recv_timeout(Duration::from_secs(60));
        drop(input);
        child.wait().unwrap();
        assert!(line.unwrap().unwrap().unwrap().contains("1: Unknown tool"));
    }
}

#[test]
fn replay_keeps_few_rows_for_unknown_names() {
    let line = |number| format!("{{\"name\":\"tool{number}\",\"arguments\":{{}}}}\n");
    let log = (0..150).map(line).collect::<String>() + LOG;
    let (_, out, _) = console(&["replay", "-"], log.as_bytes());
    let row = |name: &str| out.lines().find_map(|line| line.strip_prefix(name));
    assert!(row("(other names)").unwrap().ends_with(" 51") && row("tool100").is_none(), "{out}");
    assert!(row("web_search ").is_some());
}

#[test]
fn usage_errors_are_escaped_and_short() {
    let hostile = format!("\u{9b}2J\u{202e}\nerror: {}", "x".repeat(5000));
    let option = format!("--{hostile}");
    for arguments in [&[&*hostile][..], &["list", &option], &["watch", "--provider", &hostile]] {
        let (status, _, error) = console(arguments, b"");
        assert_eq!((status, error.contains(r"\u009b2J\u202e\nerror")), (2, true), "{error:?}");
        assert!(!error.contains(['\u{9b}', '\u{202e}']) && error.len() < 2000, "{error:?}");
    }
}

#[test]
fn replay_goes_on_past_a_line_that_it_cannot_read() {
    let (status, out, _) =
        console(&["replay", "-"], format!("{{\"name\":\"a\"}}\n{LOG}").as_bytes());
    assert_eq!(status, 2);
    assert!(out.starts_with("line 1: ") && out.contains("line 5: "), "{out}");
}

#[test]
fn watch_shows_each_call_filling_in() {
    let stream = r#"data: {"choices":[{"delta":{"content":"On it.\u001b"}}]}
data: {"choices":[{"delta":{"tool_calls":[{"index":0,"id":"a","function":{"name":"web_search","arguments":"{\"query\":\"ti"}}]}}]}
data: {"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":"de\\ntables\"}"}}]}}]}
data: {"choices":[{"delta":{"tool_calls":[{"index":1,"id":"b","function":{"name":"web_search","arguments":"{\"limit\":0,"}}]}}]}
data: {"choices":[{"delta":{},"finish_reason":"tool_calls"}]}
"#;
    let (status, out, _) = console(&["watch", "--provider", "openai-chat"], stream.as_bytes());
    let expected = r#"says: On it.\u001b
[0] calls web_search
[0] /query: tide
    tables
[1] calls web_search
[1] refused: /limit: expected an integer from 1 to 100, got 0.
[0] ends as {"query":"tide\ntables"}
"#;
    assert_eq!((status, out.as_str()), (1, expected));
}
