//! The `toolcast-codegen` binary: what it prints, writes and exits with.

use std::fs;
use std::process::Command;

use insta::assert_snapshot;
use toolcast_codegen::{Builder, Reading};

use crate::folder::{Folder, PING, TIDE};

const GENERATE: &str = "generate schemas --out src/tools.rs";
const COMPARE: &str = "generate schemas --out src/tools.rs --check";

struct Printed {
    out: String,
    err: String,
}

#[track_caller]
fn run(folder: &Folder, line: &str, status: i32) -> Printed {
    let output = Command::new(env!("CARGO_BIN_EXE_toolcast-codegen"))
        .args(line.split_whitespace())
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{line}\n{err}");
    Printed { out, err }
}

fn two_tools() -> Folder {
    Folder::new(&[("tide.json", TIDE), ("ping.yaml", PING)])
}

#[test]
fn check_counts_the_tools() {
    let printed = run(&two_tools(), "check schemas", 0);
    assert_eq!((&*printed.out, &*printed.err), ("", "checked 2 tools: no errors\n"));
}

#[test]
fn errors_fail_and_warnings_do_when_denied() {
    let folder = Folder::with_properties(r#""port": {"type": "strng"}"#);
    assert!(run(&folder, "check schemas", 1).err.contains("tool.json:2:18"));

    let folder = Folder::with_properties(r#""port": {"type": "string", "default": 4}"#);
    assert!(run(&folder, "check schemas", 0).err.starts_with("warning: "));
    assert!(run(&folder, "check schemas --deny-warnings", 1).err.starts_with("error: "));
}

#[test]
fn every_provider_is_checked() {
    let folder = Folder::new(&[("list.json", r#"{"type": "array"}"#)]);
    run(&folder, "check schemas --reading standard", 0);
    let line = "check schemas --reading standard --provider anthropic --provider=gemini";
    let err = run(&folder, line, 1).err;
    assert!(err.contains("anthropic") && err.contains("gemini"), "{err}");
}

#[test]
fn fallbacks_are_listed_on_request() {
    let folder = Folder::with_properties(
        r#""port": {"type": "string"}, "notes": {"type": "object"},
        "days": {"type": "array", "items": {"type": "integer"}, "contains": {"minimum": 1}}"#,
    );
    assert_eq!(run(&folder, "check schemas", 0).out, "");
    assert_snapshot!(run(&folder, "check schemas --fallbacks", 0).out);
}

#[test]
fn each_flag_does_what_its_builder_method_does() {
    type Method = fn(Builder) -> Builder;
    let cases: [(&str, Method); 10] = [
        ("--reading standard", |builder| builder.reading(Reading::Standard)),
        ("--include ping", |builder| builder.include("ping")),
        ("--exclude=ping", |builder| builder.exclude("ping")),
        ("--keep-optional", Builder::keep_optional),
        ("--keep-optional-for get_tide", |builder| builder.keep_optional_for("get_tide")),
        ("--rename-tool ping pong", |builder| builder.rename_tool("ping", "pong")),
        ("--rename-type get_tide Unit Scale", |builder| {
            builder.rename_type("get_tide", "Unit", "Scale")
        }),
        ("--derive my::Trait", |builder| builder.derive("my::Trait")),
        ("--attribute #[must_use]", |builder| builder.attribute("#[must_use]")),
        ("--type-attribute get_tide Args #[must_use]", |builder| {
            builder.type_attribute("get_tide", "Args", "#[must_use]")
        }),
    ];
    let folder = two_tools();
    let plain = folder.builder().generate().unwrap();
    for (flag, method) in cases {
        let code = run(&folder, &format!("generate {flag} --out - -- schemas"), 0).out;
        assert_eq!(code, method(folder.builder()).generate().unwrap().code(), "{flag}");
        assert_ne!(code, plain.code(), "{flag}");
    }
}

#[test]
fn committed_code_is_checked_and_renewed() {
    let folder = two_tools();
    assert!(run(&folder, COMPARE, 1).err.contains("does not exist"));
    assert!(!folder.path("src").exists());

    run(&folder, GENERATE, 0);
    let code = folder.read("src/tools.rs");
    assert_eq!(code, folder.builder().generate().unwrap().code());
    run(&folder, COMPARE, 0);

    folder.write("schemas/tide.json", &TIDE.replace("feet", "fathoms"));
    assert!(run(&folder, COMPARE, 1).err.contains("is stale from line"));
    assert_eq!(folder.read("src/tools.rs"), code);

    run(&folder, GENERATE, 0);
    assert!(folder.read("src/tools.rs").contains("Fathoms"));
    assert_eq!(fs::read_dir(folder.path("src")).unwrap().count(), 1);
}

#[test]
fn a_windows_checkout_is_current_and_is_left_alone() {
    let folder = two_tools();
    run(&folder, GENERATE, 0);
    let windows = format!("\u{feff}{}", folder.read("src/tools.rs").replace('\n', "\r\n"));
    folder.write("src/tools.rs", &windows);
    run(&folder, COMPARE, 0);
    run(&folder, GENERATE, 0);
    assert_eq!(folder.read("src/tools.rs"), windows);
}

#[test]
fn code_from_another_version_is_named_as_such() {
    let folder = two_tools();
    run(&folder, GENERATE, 0);
    let old = folder.read("src/tools.rs").replacen(env!("CARGO_PKG_VERSION"), "0.0.1", 1);
    folder.write("src/tools.rs", &old);
    assert!(run(&folder, COMPARE, 1).err.contains("from another version"));
}

#[test]
fn a_failure_leaves_the_file_as_it_was() {
    let folder = two_tools();
    run(&folder, GENERATE, 0);
    let code = folder.read("src/tools.rs");
    folder.write("src/main.rs", "fn main() {}\n");
    assert!(run(&folder, "generate schemas --out src/main.rs", 2).err.contains("left alone"));
    assert_eq!(folder.read("src/main.rs"), "fn main() {}\n");
    assert!(run(&folder, "generate schemas --out src", 2).err.contains("not a regular file"));

    folder.write("schemas/tide.json", "{");
    run(&folder, GENERATE, 1);
    assert_eq!(folder.read("src/tools.rs"), code);
}

#[test]
fn help_and_version_need_nothing_else() {
    let folder = Folder::new(&[]);
    for line in ["--help", "-h", "help", "generate --help"] {
        assert!(run(&folder, line, 0).out.contains("Usage:"));
    }
    let version = concat!("toolcast-codegen ", env!("CARGO_PKG_VERSION"), "\n");
    assert_eq!(run(&folder, "--version", 0).out, version);
}

#[test]
fn wrong_command_lines() {
    let folder = two_tools();
    let lines = [
        "",
        "chek schemas",
        "check",
        "check schemas more",
        "check schemas --provder mcp",
        "check schemas -x",
        "check schemas --provider openai",
        "check schemas --reading loose",
        "check schemas --deny-warnings=yes",
        "check schemas --rename-type get_tide Unit --deny-warnings",
        "check schemas --out tools.rs",
        "generate schemas",
        "generate schemas --out --check",
        "generate schemas --out a.rs --out b.rs",
        "generate schemas --out - --check",
    ];
    let first_line = |line| run(&folder, line, 2).err.lines().next().unwrap().to_owned();
    assert_snapshot!(lines.map(|line| format!("[{line}]\n{}\n", first_line(line))).join("\n"));
}
