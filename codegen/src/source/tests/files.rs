//! Files as people save them, and the limits.

use std::fs;

use tempfile::TempDir;

use super::Run;
use crate::source::load;
use toolcast_core::schema::{MAX_SCHEMA_BYTES, MAX_SCHEMA_DEPTH};

const JSON: &str =
    "{\n  \"name\": \"a\",\n  \"parameters\": {\"title\": \"é😀\\n\", \"maximum\": 1.50}\n}\n";
const YAML: &str = "name: a\nparameters:\n  title: |\n    é😀\n  maximum: 1.50\n";
const SCHEMA: &str = r#"{"title":"é😀\n","maximum":1.50}"#;

fn yaml_value(text: &str) -> String {
    Run::new(&[("_a.yaml", text)]).clean().loaded.files[0].json.to_string()
}

#[test]
fn every_encoding_means_the_same() {
    for (name, text) in [("a.JSON", JSON), ("a.jsonc", JSON), ("a.Yml", YAML)] {
        for text in [text.to_owned(), format!("\u{FEFF}{}", text.replace('\n', "\r\n"))] {
            let marked = format!("\u{FEFF}{text}");
            let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
            for bytes in
                [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
            {
                assert_eq!(Run::new(&[(name, bytes)]).clean().input(), SCHEMA, "{text:?}");
            }
        }
    }
}

#[test]
fn comments_and_trailing_commas_are_allowed() {
    let text = "// A tool.\n{\"name\": /* its name */ \"a\", \"parameters\": {\"enum\": [\"//\",],},} // End";
    assert_eq!(Run::new(&[("a.json", text)]).clean().input(), r#"{"enum":["//"]}"#);
}

#[test]
fn yaml_has_the_core_schema() {
    assert_eq!(
        yaml_value("[no, on, 2024-01-01, 1_000, 1.2.3, 1e, ., '1', !!str 2, ! 3, True, ~]"),
        r#"["no","on","2024-01-01","1_000","1.2.3","1e",".","1","2","3",true,null]"#
    );
    assert_eq!(
        yaml_value("[+1, 007, .5, -5., 1.10e+3, 0x1F, 0o17, !!int '4', 18446744073709551617]"),
        "[1,7,0.5,-5,1.10e+3,31,15,4,18446744073709551617]"
    );
    assert_eq!(yaml_value("200: a\nnull: b\nc:\n"), r#"{"200":"a","null":"b","c":null}"#);
    assert_eq!(yaml_value("---\na: 1\n---\nb: 2\n---\n"), r#"[{"a":1},{"b":2}]"#);
}

#[test]
fn yaml_aliases_and_merges_expand() {
    assert_eq!(
        yaml_value("a: &a {x: &k y, z: 1}\nb: *a\nc: {<<: [*a, {w: 3}], z: 2, *k : 0, '<<': 4}"),
        r#"{"a":{"x":"y","z":1},"b":{"x":"y","z":1},"c":{"z":2,"y":0,"<<":4,"x":"y","w":3}}"#
    );
}

#[test]
fn yaml_aliases_are_bounded() {
    let mut text = "a0: &a0 [x, x]\n".to_owned();
    for level in 1..60 {
        text += &format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1);
    }
    let report = Run::new(&[("a.yaml", text)]).report();
    assert!(report.starts_with("error: aliases expand past the limit of 16 MiB"), "{report}");
}

#[test]
fn depth_is_limited() {
    let objects = |depth| format!("{}1{}", "{\"a\":".repeat(depth), "}".repeat(depth));
    let lists = |depth| format!("{}1", "- ".repeat(depth));
    Run::new(&[("_a.json", objects(MAX_SCHEMA_DEPTH)), ("_b.yaml", lists(MAX_SCHEMA_DEPTH))])
        .clean();
    let parameters = "{\"Type\":\"array\",\"ElemInfo\":".repeat(MAX_SCHEMA_DEPTH - 2);
    Run::new(&[(
        "a.json",
        format!("{{\"a\":{parameters}{{}}{}", "}".repeat(MAX_SCHEMA_DEPTH - 1)),
    )])
    .clean();

    let aliased = format!("- &a\n  {}\n- - *a", lists(MAX_SCHEMA_DEPTH - 1));
    let too_deep = [
        ("a.json", objects(MAX_SCHEMA_DEPTH + 1)),
        ("a.json", "[".repeat(100_000)),
        ("a.yaml", lists(MAX_SCHEMA_DEPTH + 1)),
        ("a.yaml", lists(20_000)),
        ("a.yaml", "[".repeat(20_000)),
        ("a.yaml", aliased),
    ];
    for file in too_deep {
        let report = Run::new(&[file]).report();
        assert!(report.contains("deeper than the limit"), "{report}");
    }
}

#[test]
fn size_is_limited() {
    let report = Run::new(&[("a.json", vec![b' '; MAX_SCHEMA_BYTES + 1])]).report();
    assert!(report.starts_with("error: `schemas/a.json` is larger than the limit of 16 MiB"));
}

#[test]
fn no_truncation_of_a_file_panics() {
    for (name, text) in [("a.json", JSON), ("a.yaml", "é: &a [\"\\u00e9\", {b: !!str 😀}]\nc: *a")]
    {
        for end in 0..text.len() - 2 {
            let report = Run::new(&[(name, &text.as_bytes()[..end])]).report();
            assert!(report.contains(&format!("--> schemas/{name}:")), "{end}: {report}");
        }
    }
}

#[test]
fn stray_files_are_skipped() {
    let strays = [
        "README.md",
        ".DS_Store",
        ".git/a.json",
        "._a.json",
        "a.json~",
        "a.json.bak",
        "#a.json#",
        "~$a.json",
    ];
    let mut files = strays.map(|name| (name, "not a tool")).to_vec();
    files.push(("deep/er.json/a.json", JSON));
    assert_eq!(Run::new(&files).clean().names(), ["a"]);
}

#[test]
fn a_directory_may_be_empty_but_not_missing() {
    let run = Run::of(TempDir::new().unwrap()).clean();
    assert!(run.names().is_empty());

    let mut problems = Vec::new();
    load(&run.directory.path().join("gone"), &|_| true, &mut problems);
    let report = run.show(problems);
    assert!(report.starts_with("error: the schema directory `schemas/gone` does not exist"));
}

#[cfg(unix)]
#[test]
fn a_folder_with_several_links_is_read_under_the_first() {
    let (directory, outside) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    fs::write(outside.path().join("b.json"), r#"{"name":"b"}"#).unwrap();
    for name in ["z", "b/common", "a/common"] {
        let link = directory.path().join(name);
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(outside.path(), link).unwrap();
    }

    let run = Run::of(directory);
    assert!(run.loaded.files.iter().map(|it| &it.place.file.relative).eq(["a/common/b.json"]));
}

#[cfg(unix)]
#[test]
fn links_are_followed_once() {
    let (directory, outside) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let link = |target: &std::path::Path, name| {
        std::os::unix::fs::symlink(target, directory.path().join(name)).unwrap();
    };
    fs::create_dir(directory.path().join("real")).unwrap();
    fs::write(directory.path().join("real/a.json"), JSON).unwrap();
    fs::write(outside.path().join("b.json"), r#"{"name":"b"}"#).unwrap();
    link("real".as_ref(), "alias");
    link("..".as_ref(), "real/loop");
    link(outside.path(), "linked");
    link("self.json".as_ref(), "self.json");

    let run = Run::of(directory);
    assert!(
        run.loaded
            .files
            .iter()
            .map(|it| &it.place.file.relative)
            .eq(["linked/b.json", "real/a.json"])
    );
    assert_eq!(run.problems.len(), 1);
    assert!(run.report().contains("a symbolic link that leads nowhere"));
}
