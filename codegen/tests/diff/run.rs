//! Runs the command on files in a temporary folder.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use toolcast_runtime::{Reading, Validator};

pub struct Printed {
    pub status: i32,
    pub out: String,
    pub err: String,
}

/// `line` is what follows `diff`.
pub fn diff(files: &[(&str, &str)], line: &str) -> Printed {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_toolcast-codegen"));
    let output =
        command.arg("diff").args(line.split_whitespace()).current_dir(&folder).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Printed { status: output.status.code().unwrap(), out, err }
}

/// The changes for each pair of schemas, with every witness checked.
pub fn changes(pairs: &[[Value; 2]], reading: Reading) -> Vec<Vec<Value>> {
    let [old, new] = [0, 1].map(|side| {
        let tool = |(at, pair): (usize, &[Value; 2])| json!({"name": format!("t{at}"), "inputSchema": pair[side]});
        Value::from_iter(pairs.iter().enumerate().map(tool)).to_string()
    });
    let reading_name = if reading == Reading::Strict { "strict" } else { "standard" };
    let line = format!("old.json new.json --json --reading {reading_name}");
    let printed = diff(&[("old.json", &old), ("new.json", &new)], &line);
    assert_eq!(printed.err, "");
    let mut found = vec![Vec::new(); pairs.len()];
    for change in serde_json::from_str::<Vec<Value>>(&printed.out).unwrap() {
        let at: usize = change["tool"].as_str().unwrap()[1..].parse().unwrap();
        assert_eq!(change["verdict"] == "breaking", change["witness"].is_string(), "{change}");
        if let Some(witness) = change["witness"].as_str() {
            let accepts = |schema: &Value| {
                Validator::new(&schema.to_string(), reading).unwrap().check(witness).is_ok()
            };
            // A `Validator` holds every number that some generated type does.
            assert_eq!(pairs[at].each_ref().map(accepts), [true, is_overflow(&change)], "{change}");
        }
        found[at].push(change);
    }
    assert_eq!(printed.status, i32::from(found.iter().any(|it| gravest(it) == "breaking")));
    found
}

/// Whether the new schema allows the witness, and only its generated type refuses it.
pub fn is_overflow(change: &Value) -> bool {
    change["refusal"].as_str().is_some_and(|it| it.contains("the generated type is"))
}

pub fn gravest(changes: &[Value]) -> &'static str {
    let is_given = |verdict: &&str| changes.iter().any(|change| change["verdict"] == *verdict);
    ["breaking", "undecided"].into_iter().find(is_given).unwrap_or("compatible")
}
