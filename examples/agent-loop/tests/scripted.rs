//! The loop against a scripted server on loopback: a bad call, our error, the corrected call, the
//! answer.

use std::process::Command;
use std::sync::{Arc, Mutex};

use axum::http::HeaderMap;
use axum::routing::post;
use serde_json::{Value, json};

const ANSWER: &str = "It grows to 1102.50.";

/// What the model says once the conversation has `length` messages.
fn script(length: usize) -> Value {
    let call = |id: &str, arguments: &str| {
        let function = json!({"name": "compound_interest", "arguments": arguments});
        let calls = json!([{"id": id, "type": "function", "function": function}]);
        json!({"role": "assistant", "reasoning_content": "Hm.", "tool_calls": calls})
    };
    match length {
        1 => call("first", r#"{"principal":1000,"rate":5,"years":2}"#),
        3 => call("second", r#"{"principal":1000,"rate":0.05,"years":2}"#),
        _ => json!({"role": "assistant", "content": ANSWER}),
    }
}

/// `message` as server-sent events, with its text or arguments one character at a time.
fn events(message: &Value, finish_reason: &str) -> String {
    let mut first = message.clone();
    let mut deltas = Vec::new();
    if let Some(call) = first.pointer_mut("/tool_calls/0") {
        call["index"] = 0.into();
        let arguments = call["function"]["arguments"].take();
        let delta = |piece| json!({"tool_calls": [{"index": 0, "function": {"arguments": piece}}]});
        deltas.extend(arguments.as_str().unwrap().chars().map(delta));
    } else {
        let content = first["content"].take();
        deltas.extend(content.as_str().unwrap().chars().map(|piece| json!({"content": piece})));
    }
    let choices =
        [first].into_iter().chain(deltas).map(|delta| json!({"index": 0, "delta": delta}));
    let choices = choices.chain([json!({"index": 0, "delta": {}, "finish_reason": finish_reason})]);
    let lines = choices.map(|choice| format!("data: {}\n\n", json!({"choices": [choice]})));
    lines.chain(["data: [DONE]\n\n".into()]).collect()
}

fn respond(request: &Value) -> ([(&'static str, &'static str); 1], String) {
    let message = script(request["messages"].as_array().unwrap().len());
    let reason = if message["tool_calls"].is_null() { "stop" } else { "tool_calls" };
    if request["stream"] == true {
        return ([("content-type", "text/event-stream")], events(&message, reason));
    }
    let response = json!({"choices": [{"index": 0, "message": message, "finish_reason": reason}]});
    ([("content-type", "application/json")], response.to_string())
}

async fn converse(stream: bool) {
    let requests = Arc::new(Mutex::new(Vec::new()));
    let seen = Arc::clone(&requests);
    let route = post(async move |headers: HeaderMap, body: String| {
        let request: Value = body.parse().unwrap();
        let response = respond(&request);
        seen.lock().unwrap().push((headers, request));
        response
    });
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let base_url = format!("http://{}/v1", listener.local_addr().unwrap());
    let router = axum::Router::new().route("/v1/chat/completions", route);
    tokio::spawn(axum::serve(listener, router).into_future());

    let mut command = Command::new(env!("CARGO_BIN_EXE_agent-loop"));
    command.env_clear().env("AGENT_API_KEY", "ours").env("OPENAI_API_KEY", "not for this server");
    command.args(["--base-url", &base_url, "--model", "scripted", "1000 at 5% for two years?"]);
    command.args(stream.then_some("--stream"));
    let output = tokio::task::spawn_blocking(move || command.output()).await.unwrap().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(String::from_utf8(output.stdout).unwrap(), format!("{ANSWER}\n"));

    let requests = requests.lock().unwrap();
    let [_, _, (headers, last)] = &requests[..] else { panic!("{requests:?}") };
    assert_eq!(headers["authorization"], "Bearer ours");
    assert_eq!(last["stream"], stream);
    assert_eq!(last["tools"][0]["function"]["name"], "compound_interest");
    let messages = &last["messages"];
    assert_eq!([&messages[1], &messages[3]], [&script(1), &script(3)]);
    let error = messages[2]["content"].as_str().unwrap();
    assert!(error.starts_with("Error: ") && error.contains("rate"), "{error}");
    assert_eq!(messages[2]["tool_call_id"], "first");
    assert_eq!(
        messages[4],
        json!({"role": "tool", "tool_call_id": "second", "content": "1102.50"})
    );
}

#[tokio::test]
async fn the_model_corrects_its_call() {
    converse(false).await;
}

#[tokio::test]
async fn the_model_corrects_its_streamed_call() {
    converse(true).await;
}
