//! The program against a scripted server on loopback.

use std::convert::Infallible;
use std::process::Command;
use std::sync::{Arc, Mutex};

use axum::body::Body;
use axum::http::HeaderMap;
use axum::routing::post;
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use tempfile::TempDir;

const ANSWER: &str = "It grows to 1102.50.";
const INTEREST: (&str, &str, &str) =
    ("sum", "compound_interest", r#"{"principal":1000,"rate":0.05,"years":2}"#);
const FILE: (&str, &str, &str) =
    ("file", "write_file", r#"{"name":"sum.txt","content":"1102.50"}"#);

/// An assistant's message with calls, each an id, a name and arguments.
fn calling(calls: &[(&str, &str, &str)]) -> Value {
    let call = |(id, name, arguments): &(&str, &str, &str)| json!({"id": id, "type": "function", "function": {"name": name, "arguments": arguments}});
    json!({"role": "assistant", "reasoning_content": "Hm.", "tool_calls": calls.iter().map(call).collect::<Vec<_>>()})
}

/// `message` as deltas, with its text and arguments one character at a time.
fn deltas(message: &Value) -> Vec<Value> {
    let mut deltas = vec![json!({"reasoning_content": message["reasoning_content"]})];
    deltas
        .extend(message["content"].as_str().unwrap_or("").chars().map(|it| json!({"content": it})));
    for (index, call) in message["tool_calls"].as_array().into_iter().flatten().enumerate() {
        let (name, arguments) = (&call["function"]["name"], call["function"]["arguments"].as_str());
        deltas.push(
            json!({"tool_calls": [{"index": index, "id": call["id"], "function": {"name": name}}]}),
        );
        let piece = |it| json!({"tool_calls": [{"index": index, "function": {"arguments": it}}]});
        deltas.extend(arguments.unwrap().chars().map(piece));
    }
    deltas
}

/// A streamed message that has `ENDLESS` in it never ends.
fn respond(message: &Value, is_streamed: bool) -> ([(&'static str, &'static str); 1], Body) {
    let reason = if message["tool_calls"].is_null() { "stop" } else { "tool_calls" };
    if !is_streamed {
        let response =
            json!({"choices": [{"index": 0, "message": message, "finish_reason": reason}]});
        return ([("content-type", "application/json")], response.to_string().into());
    }
    let event = |choice: Value| format!("data: {}\n\n", json!({"choices": [choice]}));
    let events: String =
        deltas(message).into_iter().map(|delta| event(json!({"delta": delta}))).collect();
    let body = if message.to_string().contains("ENDLESS") {
        Body::from_stream(stream::iter([Ok::<_, Infallible>(events)]).chain(stream::pending()))
    } else {
        (events + &event(json!({"delta": {}, "finish_reason": reason})) + "data: [DONE]\n\n").into()
    };
    ([("content-type", "text/event-stream")], body)
}

struct Stage {
    base_url: String,
    folder: TempDir,
    requests: Arc<Mutex<Vec<(HeaderMap, Value)>>>,
}

impl Stage {
    /// The server gives the messages of `script` in turn, and then the answer.
    async fn new(script: Vec<Value>) -> Self {
        let requests = Arc::new(Mutex::new(Vec::new()));
        let seen = Arc::clone(&requests);
        let route = post(async move |headers: HeaderMap, body: String| {
            let (request, mut seen): (Value, _) = (body.parse().unwrap(), seen.lock().unwrap());
            let answer = json!({"role": "assistant", "content": ANSWER});
            let response =
                respond(script.get(seen.len()).unwrap_or(&answer), request["stream"] == true);
            seen.push((headers, request));
            response
        });
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let base_url = format!("http://{}/v1", listener.local_addr().unwrap());
        let router = axum::Router::new().route("/v1/chat/completions", route);
        tokio::spawn(axum::serve(listener, router).into_future());
        Self { base_url, folder: TempDir::new().unwrap(), requests }
    }

    /// Runs the program to its end. Gives whether it succeeded, its output and its notes.
    async fn run(&self, arguments: &[&str]) -> (bool, String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_agent-loop"));
        command
            .env_clear()
            .env("AGENT_API_KEY", "ours")
            .env("OPENAI_API_KEY", "not for this server");
        command.args(["--base-url", &self.base_url, "--model", "scripted"]).args(arguments);
        command.current_dir(self.folder.path());
        let output = tokio::task::spawn_blocking(move || command.output()).await.unwrap().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.success(), text(output.stdout), text(output.stderr))
    }

    fn last_messages(&self) -> Value {
        self.requests.lock().unwrap().last().unwrap().1["messages"].clone()
    }

    fn file(&self) -> Option<String> {
        std::fs::read_to_string(self.folder.path().join("sum.txt")).ok()
    }
}

#[tokio::test]
async fn the_model_corrects_its_call() {
    let bad = ("bad", "compound_interest", r#"{"principal":1000,"rate":5,"years":2}"#);
    let script = vec![calling(&[bad]), calling(&[INTEREST])];
    let stage = Stage::new(script.clone()).await;
    assert_eq!(stage.run(&["1000 at 5%?"]).await.1, format!("{ANSWER}\n"));

    assert_eq!(stage.requests.lock().unwrap()[2].0["authorization"], "Bearer ours");
    let messages = stage.last_messages();
    assert_eq!([&messages[1], &messages[3]], [&script[0], &script[1]]);
    assert!(messages[2]["content"].as_str().unwrap().contains("/rate: expected"));
    assert_eq!(messages[4], json!({"role": "tool", "tool_call_id": "sum", "content": "1102.50"}));
}

#[tokio::test]
async fn an_approval_survives_a_restart_and_nothing_runs_twice() {
    let stage = Stage::new(vec![calling(&[INTEREST, FILE])]).await;
    let (_, out, notes) = stage.run(&["Save the sum."]).await;
    assert!(out.contains("waits for --approve") && notes == "calculating\n", "{out}{notes}");
    assert_eq!(stage.file(), None);

    assert_eq!(stage.run(&["--approve"]).await, (true, format!("{ANSWER}\n"), String::new()));
    assert_eq!(stage.file().as_deref(), Some("1102.50"));
    let messages = stage.last_messages();
    assert_eq!([&messages[2]["content"], &messages[3]["content"]], ["1102.50", "written"]);
    assert!(!stage.run(&["--approve"]).await.0);
}

#[tokio::test]
async fn a_declined_call_does_not_run() {
    let stage = Stage::new(vec![calling(&[FILE])]).await;
    stage.run(&["Save the sum."]).await;
    assert!(stage.run(&["--decline"]).await.0 && stage.file().is_none());
    assert_eq!(stage.last_messages()[2]["content"], "Error: the user declined");
}

#[tokio::test]
async fn a_bad_call_is_stopped_early_and_a_file_is_seen_growing() {
    let bad = ("bad", "write_file", r#"{"name":"../sum.txt","content":"ENDLESS"#);
    let stage = Stage::new(vec![calling(&[bad]), calling(&[FILE])]).await;
    let (_, _, notes) = stage.run(&["--stream", "Save the sum."]).await;
    assert!(notes.starts_with("stopped early: /name: expected"), "{notes}");
    assert!(notes.contains("\rsum.txt: 1 bytes\rsum.txt: 2 bytes"), "{notes}");

    let messages = stage.last_messages();
    let sent_back: Value =
        messages[1]["tool_calls"][0]["function"]["arguments"].as_str().unwrap().parse().unwrap();
    assert!(sent_back.is_object() && sent_back["content"].is_null());
    assert!(messages[2]["content"].as_str().unwrap().contains("/name: expected"));
    assert_eq!(stage.run(&["--stream", "--approve"]).await.1, format!("{ANSWER}\n"));
}
