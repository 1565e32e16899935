//! The gateway in front of `mcp-files`, each a process of its own, driven over HTTP on loopback.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

struct Gateway {
    process: Child,
    address: String,
}

impl Gateway {
    fn start(folder: &Path) -> Self {
        let users = json!({
            "editor": ["count_words", "files_read_file", "files_write_file", "files_list_directory"],
            "reader": ["add_days", "files_read_file"],
        });
        fs::write(folder.join("users.json"), users.to_string()).unwrap();
        let program = Path::new(env!("CARGO_BIN_EXE_gateway"));
        let files = program.with_file_name(format!("mcp-files{}", std::env::consts::EXE_SUFFIX));
        assert!(files.exists(), "run `cargo test` for the whole workspace, which builds {files:?}");
        let mut command = Command::new(program);
        command.current_dir(folder).args(["--users", "users.json", "--"]).arg(files).arg("served");
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let url = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { process, address: url.trim_start_matches("http://").trim_end_matches("/mcp").into() }
    }

    fn post(&self, token: &str, method: &str, params: Value) -> Value {
        let body =
            json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string();
        let head = [
            "POST /mcp HTTP/1.0".to_owned(),
            format!("Host: {}", self.address),
            format!("Authorization: Bearer {token}"),
            format!("Content-Length: {}", body.len()),
            "Content-Type: application/json".into(),
            "Accept: application/json, text/event-stream".into(),
            "MCP-Protocol-Version: 2025-11-25".into(),
        ];
        let (mut stream, mut response) =
            (TcpStream::connect(&self.address).unwrap(), String::new());
        stream.write_all(format!("{}\r\n\r\n{body}", head.join("\r\n")).as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        response.split_once("\r\n\r\n").unwrap().1.parse().expect(&response)
    }

    fn call(&self, token: &str, name: &str, arguments: Value) -> Value {
        self.post(token, "tools/call", json!({"name": name, "arguments": arguments}))
    }

    fn names(&self, token: &str) -> Vec<Value> {
        let list = self.post(token, "tools/list", json!({}));
        list["result"]["tools"]
            .as_array()
            .unwrap()
            .iter()
            .map(|tool| tool["name"].clone())
            .collect()
    }
}

impl Drop for Gateway {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

#[test]
fn each_user_has_a_subset_of_the_typed_and_the_forwarded_tools() {
    let folder = tempfile::tempdir().unwrap();
    let served = folder.path().join("served");
    fs::create_dir(&served).unwrap();
    fs::write(served.join("dot.png"), b"\x89PNG\r\n\x1a\n\xff").unwrap();
    let gateway = Gateway::start(folder.path());
    assert_eq!(gateway.names("reader"), ["add_days", "files_read_file"]);
    assert_eq!((gateway.names("editor").len(), gateway.names("stranger").len()), (4, 0));

    let note = json!({"path": "note.txt", "content": "low \"tide\" é"});
    let refused = gateway.call("reader", "files_write_file", note.clone());
    assert!(refused["error"]["code"] == -32602 && !refused.to_string().contains("list_directory"));
    assert!(!served.join("note.txt").exists());
    assert_eq!(
        gateway.call("editor", "files_write_file", note.clone())["result"]["isError"],
        false
    );

    let result = |token, name, arguments| gateway.call(token, name, arguments)["result"].take();
    let read = |path: &str| result("reader", "files_read_file", json!({"path": path}));
    assert_eq!(read("note.txt")["content"], json!([{"type": "text", "text": note["content"]}]));
    assert_eq!(read("dot.png")["content"][0]["data"], "iVBORw0KGgr/");
    assert!(
        read("../users.json")["isError"] == true
            && read("../users.json").to_string().contains("outside")
    );
    assert_eq!(result("reader", "files_read_file", json!({"path": 7}))["isError"], true);
    assert_eq!(
        result("reader", "add_days", json!({"day": 364, "days": 3}))["content"][0]["text"],
        "2"
    );

    // Only the request's own text shows that rmcp has not rounded this.
    let large = result("reader", "add_days", json!({"day": 1, "days": 1e30})).to_string();
    assert!(large.contains("/days") && !large.contains("rounded"), "{large}");

    let listed = result("editor", "files_list_directory", json!({}));
    assert_eq!(listed["structuredContent"]["entries"][1]["name"], "note.txt");
    assert_eq!(listed["content"].as_array().unwrap().len(), 1);
}
