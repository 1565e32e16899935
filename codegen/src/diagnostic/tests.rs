use insta::assert_snapshot;

use super::{Diagnostics, Place, Problem, misspelt};
use crate::source::tests::Run;

const TOOL: &str = "{
\t\"name\": \"search\",
\t\"inputSchema\": {
\t\t\"limit\": {\"title\": \"件数\", \"minimum\": 10, \"maximum\": 5}
\t}
}";

fn load(name: &str, text: &str) -> (Run, Place) {
    let run = Run::new(&[(name, text)]).clean();
    let schema = run.loaded.tools[0].input.place.clone();
    (run, schema)
}

#[test]
fn problems_are_sorted_and_said_once() {
    let (run, schema) = load("search.json", TOOL);
    let limit = schema.child("limit");
    let bounds = Problem::error(&limit.child("minimum"), "minimum 10 exceeds maximum 5")
        .help("swap the bounds")
        .also(&limit.child("maximum"), "the maximum is here");
    assert_snapshot!(run.show(vec![
        Problem::warning(&limit.child("minimum"), "minimum 10 exceeds maximum 5"),
        bounds.clone(),
        Problem::warning(&limit, "unknown keyword `limit`").at_key(),
        bounds,
        Problem::error(&schema.child("type"), "`type` is missing"),
        Problem::general("no tool is named `serach`").help("did you mean `search`?"),
    ]));
}

#[test]
fn a_long_line_is_trimmed_and_keeps_its_column() {
    let filler = "é".repeat(5000);
    let text = format!(r#"{{"name":"a","parameters":{{"a":"{filler}","b":1,"c":"{filler}"}}}}"#);
    let (run, schema) = load("a.json", &text);
    let problems = ["b", "c"].map(|key| Problem::error(&schema.child(key), "wrong"));
    assert_snapshot!(run.show(problems.to_vec()));
    assert!(run.show(vec![Problem::general(filler)]).chars().count() < 700);
}

#[test]
fn text_never_becomes_a_directive() {
    let key = "x\u{202E}\u{1B}[2J\ncargo::rustc-cfg=x";
    let text = format!("{{\"name\":\"a\",\"parameters\":{{{}:1}}}}", serde_json::json!(key));
    let (run, schema) = load("a.json", &text);
    let place = schema.child(key);
    let problems = vec![
        Problem::warning(&place, key).at_key().help(key),
        Problem::general(format!("\r{key}")),
    ];
    let directives = Diagnostics::new(problems).cargo_directives();
    assert_snapshot!(run.portable(&directives));
}

#[test]
fn a_flood_of_warnings_hides_no_error() {
    let (run, schema) = load("a.json", TOOL);
    let mut problems: Vec<_> = (0..600).map(|n| Problem::warning(&schema, n.to_string())).collect();
    problems.push(Problem::error(&schema.child("limit"), "the cause"));
    let text = run.show(problems);
    assert!(text.starts_with("error: the cause"));
    assert!(text.ends_with("warning: 101 more not shown"));
}

#[test]
fn diagnostics_are_an_error_that_reads_well_unwrapped() {
    assert!(Diagnostics::new(Vec::new()).is_empty());
    let error: Box<dyn std::error::Error + Send + Sync> =
        Diagnostics::new(vec![Problem::general("no")]).into();
    assert_eq!(format!("{error:?}"), "\nerror: no");
}

#[test]
fn only_a_close_word_is_suggested() {
    let known = ["maxLength", "minLength", "type", "if"];
    assert_eq!(misspelt("max_length", known), Some("maxLength"));
    assert_eq!(misspelt("minLenght", known), Some("minLength"));
    assert_eq!(misspelt("tpye", known), Some("type"));
    for far in ["id", "title", "length", ""] {
        assert_eq!(misspelt(far, known), None, "{far}");
    }
}
