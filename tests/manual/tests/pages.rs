//! Holds the manual's schemas, declarations and transcripts to what the product does.

use toolcast::{Call, Tool};
use toolcast_codegen::Builder;
use toolcast_runtime::{CallError, Live};

const README: &str = include_str!("../../../README.md");

/// The text of each fenced block in `language`.
fn blocks<'p>(page: &'p str, language: &str) -> Vec<&'p str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced
        .filter_map(|block| {
            block.strip_prefix(language)?.trim_start_matches('\r').strip_prefix('\n')
        })
        .collect()
}

/// The code for one file on one line, without docs, attributes or trailing commas.
fn generated(file: &str, text: &str) -> String {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join(file), text).unwrap();
    let generated = Builder::new(directory.path()).deny_warnings().generate().unwrap();
    flattened(generated.code())
}

fn flattened(code: &str) -> String {
    let lines = code
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with("///") && !line.starts_with("#["));
    lines.collect::<Vec<_>>().join(" ").replace(", }", " }")
}

#[test]
fn the_readmes_schema_gives_the_struct_that_it_shows() {
    let code = generated("web_search.json", blocks(README, "json")[0]);
    let shown = flattened(blocks(README, "rust,ignore")[0]);
    assert!(code.contains(&shown), "{shown}\n{code}");
}

#[test]
fn the_readmes_call_gets_the_error_that_it_shows() {
    let mut lines = blocks(README, "console")[0].lines();
    let arguments = lines.next().unwrap().split('\'').nth(1).unwrap();
    let error = Call::parse("web_search", arguments).unwrap_err();
    assert_eq!(error.to_string(), lines.collect::<Vec<_>>().join("\n"));
}

#[test]
fn each_schema_in_the_table_of_types_gives_its_type() {
    let page = include_str!("../../../docs/types.md");
    let rows: Vec<Vec<&str>> = page
        .lines()
        .filter(|line| line.starts_with("| `{"))
        .map(|row| row.split('`').collect())
        .collect();
    assert!(rows.len() > 20);
    for row in rows {
        let (schema, rust) = (row[1], row[3]);
        let code = generated(
            "tool.json",
            &format!(r#"{{"type":"object","properties":{{"p":{schema}}},"required":["p"]}}"#),
        );
        let is_declared = rust.starts_with("struct ") || rust.starts_with("enum ");
        let expected =
            if is_declared { format!("pub {rust}") } else { format!("pub p: {rust} }}") };
        assert!(code.contains(&expected), "{schema} does not give {rust}:\n{code}");
    }
}

#[test]
fn the_sample_union_gives_the_enum_that_is_shown() {
    let page = include_str!("../../../docs/types.md");
    let code = generated("draw.yaml", blocks(page, "yaml")[0]);
    let shown = flattened(blocks(page, "rust,ignore")[0]);
    assert!(code.contains(&shown), "{shown}\n{code}");
}

#[test]
fn the_sample_tool_files_build() {
    let page = include_str!("../../../docs/schema-files.md");
    for language in ["json", "yaml"] {
        let samples = blocks(page, language);
        assert!(!samples.is_empty());
        for sample in samples {
            assert!(
                generated(&format!("tool.{language}"), sample).contains("pub struct Args { pub ")
            );
        }
    }
}

#[test]
fn the_architectures_schema_passes_through_the_stages_that_it_shows() {
    let page = include_str!("../../../docs/architecture.md");
    let code = generated("get_tide.yaml", blocks(page, "yaml")[0]);
    let stages = [blocks(page, "json"), blocks(page, "rust,ignore")].concat();
    assert_eq!(stages.len(), 3);
    for shown in stages.into_iter().map(flattened) {
        assert!(code.contains(shown.trim()), "{shown}\n{code}");
    }
}

#[test]
fn the_readmes_live_call_does_what_it_shows() -> Result<(), CallError> {
    let mut live = Live::<Tool>::new("web_search")?;
    live.push(r#"{"query": "tide ta"#)?;
    assert_eq!(live.snapshot_json(), r#"{"query": "tide ta"}"#);
    assert!(live.push(r#"bles", "limit": 500, "#).is_err());

    assert_is_in_this_file(blocks(README, "rust,ignore")[2]);
    Ok(())
}

#[test]
fn the_readmes_match_does_what_it_shows() {
    let reply = match Call::parse("web_search", r#"{"query":"tide tables"}"#) {
        Ok(Call::WebSearch(args)) => format!("{} results for {}", args.limit, args.query),
        Err(error) => error.to_string(),
    };
    assert_eq!(reply, "10 results for tide tables");

    assert_is_in_this_file(blocks(README, "rust,ignore")[1]);
}

fn assert_is_in_this_file(snippet: &str) {
    assert!(flattened(include_str!("pages.rs")).contains(&flattened(snippet)), "{snippet}");
}
