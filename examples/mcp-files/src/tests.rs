//! The tools on a temporary directory that has a private neighbour.

use std::fs;

use tempfile::TempDir;
use toolcast_runtime::serde_json::json;
use toolcast_runtime::{Cancellation, Context, Value};

use crate::files::Files;
use crate::tools::dispatch;

fn setup() -> (TempDir, Files) {
    let outer = TempDir::new().unwrap();
    fs::create_dir_all(outer.path().join("served")).unwrap();
    fs::create_dir_all(outer.path().join("private")).unwrap();
    fs::write(outer.path().join("private/diary"), "secret").unwrap();
    let files = Files::open(&outer.path().join("served")).unwrap();
    (outer, files)
}

fn call(files: &Files, tool: &str, arguments: Value) -> Result<String, String> {
    let result = dispatch(files, tool, &arguments.to_string(), &Context::new());
    result.map(|reply| reply.to_string()).map_err(|error| error.for_model().to_string())
}

#[test]
fn a_file_is_replaced_only_when_asked() {
    let (_outer, files) = setup();
    let write = |content, overwrite| {
        call(
            &files,
            "write_file",
            json!({"path": "a/b", "content": content, "overwrite": overwrite}),
        )
    };
    let read = || call(&files, "read_file", json!({"path": "a/b"})).unwrap();
    write("one", false).unwrap();
    assert!(write("two", false).unwrap_err().contains("already exists"));
    assert_eq!(read(), "one");
    write("two", true).unwrap();
    assert_eq!(read(), "two");
    let listed = call(&files, "list_directory", json!({"path": "a"})).unwrap();
    assert_eq!(listed, r#"{"entries":[{"name":"b","kind":"file"}]}"#);
}

#[test]
fn the_model_learns_that_a_file_is_missing_but_not_where_the_directory_is() {
    let (outer, files) = setup();
    let told = call(&files, "read_file", json!({"path": "tides.csv"})).unwrap_err();
    assert!(told.starts_with("tides.csv: ") && told.contains("(os error 2)"), "{told}");
    assert!(!told.contains(outer.path().to_str().unwrap()));
}

#[test]
fn a_search_says_what_it_left_out_and_can_be_cancelled() {
    let (outer, files) = setup();
    fs::write(outer.path().join("served/a"), [0xff]).unwrap();
    fs::write(outer.path().join("served/b"), "ebb\nlow tide\nhigh tide").unwrap();
    assert_eq!(
        call(&files, "search_files", json!({"text": "tide", "limit": 1})).unwrap(),
        r#"{"hits":[{"path":"b","line":2,"text":"low tide"}],"more":true,"skipped":1}"#
    );
    let stop = Cancellation::new();
    let context =
        Context::new().with_cancellation(stop.clone()).with_progress(move |_| stop.cancel());
    assert!(dispatch(&files, "search_files", r#"{"text":"tide"}"#, &context).is_err());
}

#[cfg(unix)]
#[test]
fn no_path_leaves_the_directory() {
    use std::os::unix::fs::symlink;

    let (outer, files) = setup();
    let (served, private) = (outer.path().join("served"), outer.path().join("private"));
    symlink("../private", served.join("relative")).unwrap();
    symlink(&private, served.join("absolute")).unwrap();
    symlink("../private/diary", served.join("diary")).unwrap();
    symlink("../private/new", served.join("dangling")).unwrap();

    let mut paths = vec!["diary".to_owned(), "dangling".to_owned()];
    for directory in ["../private", "relative", "absolute", private.to_str().unwrap()] {
        assert!(call(&files, "list_directory", json!({"path": directory})).is_err());
        assert!(call(&files, "search_files", json!({"path": directory, "text": "s"})).is_err());
        paths.extend(["diary", "new", "new/deeper"].map(|name| format!("{directory}/{name}")));
    }
    for path in paths {
        assert!(call(&files, "read_file", json!({"path": path})).is_err(), "{path}");
        let write = json!({"path": path, "content": "x", "overwrite": true});
        assert!(call(&files, "write_file", write).is_err(), "{path}");
    }
    assert!(!call(&files, "search_files", json!({"text": "s"})).unwrap().contains("secret"));
    assert_eq!(fs::read_to_string(private.join("diary")).unwrap(), "secret");
    assert_eq!(fs::read_dir(private).unwrap().count(), 1);

    fs::write(served.join("note"), "public").unwrap();
    symlink("note", served.join("inside")).unwrap();
    assert_eq!(call(&files, "read_file", json!({"path": "inside"})).unwrap(), "public");
}
