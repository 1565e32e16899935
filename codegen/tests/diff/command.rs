//! What the command reads, prints and exits with.

use serde_json::{Value, json};

use crate::run::diff;

const MANUAL: &str = include_str!("../../../docs/diff.md");
const README: &str = include_str!("../../../README.md");

fn blocks(page: &str, language: &str) -> Vec<String> {
    let page = page.replace('\r', "");
    let fenced = page.split("```").skip(1).step_by(2);
    fenced
        .filter_map(|block| Some(block.strip_prefix(language)?.strip_prefix('\n')?.into()))
        .collect()
}

/// The kind, verdict and words of each change between two lists of tools.
fn listed(old: Value, new: Value) -> Vec<String> {
    let files = [("old", &*old.to_string()), ("new", &*json!({"tools": new}).to_string())];
    let changes: Vec<Value> = serde_json::from_str(&diff(&files, "old new --json").out).unwrap();
    let line = |change: &Value| {
        let parts =
            ["kind", "verdict", "change", "witness", "result"].map(|key| change[key].as_str());
        parts.into_iter().flatten().collect::<Vec<_>>().join(" | ")
    };
    changes.iter().filter(|change| change["kind"] != "size").map(line).collect()
}

#[test]
fn the_manuals_example_prints_what_it_shows() {
    let sides = blocks(MANUAL, "yaml");
    let files = [("old/search.yaml", &*sides[0]), ("schemas/search.yaml", &*sides[1])];
    let printed = diff(&files, "old schemas");
    let shown = blocks(MANUAL, "console").remove(0);
    assert_eq!((printed.status, &*printed.out), (1, shown.split_once('\n').unwrap().1));

    let printed: Value = serde_json::from_str(&diff(&files, "--json old schemas").out).unwrap();
    assert_eq!(printed[0], serde_json::from_str::<Value>(&blocks(MANUAL, "json")[0]).unwrap());
}

#[test]
fn the_readmes_example_prints_what_it_shows() {
    let new = blocks(README, "json").remove(0);
    let old = new.replace(r#""maximum": 100"#, r#""maximum": 200"#);
    let files = [("old/web_search.json", &*old), ("schemas/web_search.json", &*new)];
    let printed = diff(&files, "old schemas").out;
    let shown = blocks(README, "console").remove(1);
    assert!(printed.starts_with(shown.split_once('\n').unwrap().1), "{printed}");
}

#[test]
fn a_side_is_a_directory_or_a_file() {
    let files = [
        ("tools/_shared.yaml", "$defs: {port: {type: string}}"),
        ("tools/tide.yaml", "properties: {port: {$ref: '_shared.yaml#/$defs/port'}}"),
        (
            "list.json",
            r#"{"tools": [{"name": "tide", "inputSchema": {"properties": {"port": {"type": "string"}}}}]}"#,
        ),
        ("before.yaml", "properties: {days: {type: integer}}"),
        ("after.json", r#"{"properties": {"days": {"type": "number"}}}"#),
    ];
    let printed = diff(&files, "tools list.json");
    assert!(
        printed.status == 0 && printed.out.contains("0 breaking, 0 undecided"),
        "{}",
        printed.out
    );
    assert_eq!(diff(&files, "tools tools").out, "no changes\n");
    assert_eq!(diff(&files, "tools tools --json").out, "[]\n");
    let printed = diff(&files, "before.yaml after.json");
    assert!(
        printed.status == 1 && printed.out.contains("from integer to number"),
        "{}",
        printed.out
    );
}

#[test]
fn tools_come_and_go() {
    let schema =
        json!({"properties": {"on": {"type": "string", "format": "date"}}, "required": ["on"]});
    let (old, new) =
        (json!([{"name": "a", "inputSchema": schema}]), json!([{"name": "b", "inputSchema": {}}]));
    let found = listed(old.clone(), new.clone());
    assert_eq!(found[0], r#"removed | breaking | the tool was removed | {"on":"2025-01-31"}"#);
    assert!(found[1].starts_with("added | compatible | the tool was added"), "{found:?}");

    let files = [("old.json", &*old.to_string()), ("new.json", &*new.to_string())];
    let statuses = ["", "--exclude a", "--include b", "--include a"]
        .map(|flags| diff(&files, &format!("old.json new.json {flags}")).status);
    assert_eq!(statuses, [1, 0, 0, 1]);
}

#[test]
fn an_output_is_compared_the_other_way_round() {
    let tool = |states: Value| {
        let output = json!({"properties": {"state": {"enum": states}}});
        json!([{"name": "a", "inputSchema": {}, "outputSchema": output}])
    };
    let (less, more) = (tool(json!(["open"])), tool(json!(["open", "shut"])));
    let wider = r#"output | undecided | the output now allows more (/state: now also lists "shut") | {"state":"shut"}"#;
    assert_eq!(listed(less.clone(), more.clone()), [wider]);
    let narrower = r#"output | compatible | the output changed, and allows nothing new (/state: no longer lists "shut")"#;
    assert_eq!(listed(more, less.clone()), [narrower]);
    let gone = listed(less, json!([{"name": "a", "inputSchema": {}}]));
    assert!(gone[0].starts_with("output | undecided | the output no longer has a schema"));
}

#[test]
fn descriptions_hints_and_a_lost_strict_mode_are_reported() {
    let tool = |description: &str, is_safe: bool, labels: Value| {
        let (hints, input) =
            (json!({"readOnlyHint": is_safe}), json!({"properties": {"labels": labels}}));
        json!([{"name": "a", "description": description, "annotations": hints, "inputSchema": input}])
    };
    let closed = json!({"type": "object", "properties": {"team": {"type": "string"}}});
    let mut open = closed.clone();
    open["additionalProperties"] = json!({"type": "string"});
    let found = listed(tool("Reads.", true, closed), tool("Writes.", false, open));
    for expected in [
        r#"description | compatible | the description went from "Reads." to "Writes.""#,
        r#"annotation | compatible | `annotations` went from {"readOnlyHint":true} to"#,
        "strict | compatible | for openai-chat, openai-responses",
    ] {
        assert!(found.iter().any(|line| line.starts_with(expected)), "{expected}\n{found:#?}");
    }
}

/// The changes to annotations, between two tools that have these members and definitions.
fn noted(old: [Value; 2], new: [Value; 2]) -> Vec<String> {
    let tool = |[members, definitions]: [Value; 2]| json!([{"name": "a", "inputSchema": {"properties": members, "$defs": definitions}}]);
    let mut found = listed(tool(old), tool(new));
    found.retain(|line| line.starts_with("default") || line.starts_with("description"));
    found
}

#[test]
fn a_default_is_followed_through_references_and_into_a_branch() {
    let changed = ["default | compatible | the default went from 1 to 2"];
    let integer = |default: u32| json!({"type": "integer", "default": default, "description": "N"});
    let (n, m) = (json!({"$ref": "#/$defs/n"}), json!({"$ref": "#/$defs/m"}));
    let plain = |default| [json!({"v": n}), json!({"n": integer(default)})];
    let nullable =
        |default| [json!({"v": {"anyOf": [n, {"type": "null"}]}}), json!({"n": integer(default)})];
    assert_eq!(noted(plain(1), nullable(1)), [""; 0]);
    assert_eq!(noted(plain(1), nullable(2)), changed);
    assert_eq!(noted(nullable(1), plain(2)), changed);

    let own = |default: u32| json!({"$ref": "#/$defs/n", "default": default});
    let chain = |default| [json!({"v": m}), json!({"m": own(default), "n": integer(0)})];
    assert_eq!(noted(chain(1), chain(2)), changed);
    let shared = |default| [json!({"a": own(0), "b": n, "c": n}), json!({"n": integer(default)})];
    assert_eq!(noted(shared(1), shared(2)), changed);
    let second = |b: &Value| [json!({"a": n, "b": b}), json!({"n": integer(2)})];
    assert_eq!(noted(second(&own(1)), second(&n)), changed);
}

#[test]
fn a_long_description_is_shown_where_it_changed() {
    let described = |end: &str| {
        [json!({"v": {"description": "Lists the café's files. ".repeat(9) + end}}), json!({})]
    };
    let words = r#"from …s the café's files. Never deletes." to …s the café's files. May delete.""#;
    assert_eq!(
        noted(described("Never deletes."), described("May delete.")),
        [format!("description | compatible | the description went {words}")]
    );
}

#[test]
fn the_schemas_text_is_escaped_and_cut_short() {
    let odd = format!("\u{1b}[2J\u{9b}\u{202e}\n{}", "x".repeat(5000));
    let tool = |member: Value| {
        let input = json!({"properties": {&odd: member}, "required": [&odd]});
        json!([{"name": "a", "inputSchema": input}]).to_string()
    };
    let old = tool(json!({"enum": [odd, 1], "description": odd}));
    let new = tool(json!({"enum": [1], "default": 1, &odd: odd}));
    let files = [("old.json", &*old), ("new.json", &*new)];
    let [for_people, json] =
        ["", "--json"].map(|flag| diff(&files, &format!("old.json new.json {flag}")).out);
    assert!(for_people.lines().all(|line| line.len() < 600), "{for_people}");
    for text in [&for_people, &json] {
        assert!(text.contains("\\u202e") && !text.contains(['\u{1b}', '\u{9b}', '\u{202e}']));
    }
    let changes: Value = serde_json::from_str(&json).unwrap();
    assert_eq!(changes[0]["witness"], json!({&odd: odd}).to_string());
}

#[test]
fn trouble_is_not_mistaken_for_a_breaking_change() {
    let files = [("good.yaml", "name: ping"), ("bad.yaml", "properties: {a: {type: strng}}")];
    for (line, message) in [
        ("good.yaml", "takes two directories or files"),
        ("good.yaml good.yaml --jsno", "did you mean `--json`?"),
        ("good.yaml good.yaml --reading loose", "expected strict or standard"),
        ("good.yaml good.yaml --include pnig", "neither side has a tool `pnig`"),
        ("good.yaml missing", "cannot read `missing`"),
        ("bad.yaml good.yaml", "bad.yaml:1:24"),
    ] {
        let printed = diff(&files, line);
        assert_eq!((printed.status, &*printed.out), (2, ""), "{line}");
        assert!(printed.err.contains(message), "{line}: {}", printed.err);
    }
    assert!(diff(&files, "--help").out.contains("--json"));
}
