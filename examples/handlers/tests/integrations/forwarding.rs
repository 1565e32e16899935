//! What a result and a number look like after a gateway, with and without the messages' text.

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream, duplex, split};
use toolcast_runtime::mcp::rmcp::ServiceExt;
use toolcast_runtime::mcp::{Server, Upstream, pipes};
use toolcast_runtime::{AsyncTurn, Context, NoTools, Provider, Registry, Reply};

const LONG: &str = "100000000000000000001";

/// Its tools `open` and `typed` give the text of their argument `result`, or else their request.
async fn upstream(pipe: DuplexStream) {
    let mut lines = BufReader::new(pipe).lines();
    while let Ok(Some(line)) = lines.next_line().await {
        let (request, any) = (line.parse::<Value>().unwrap(), json!({"type": "object"}));
        let result = match request["method"].as_str().unwrap() {
            "initialize" => json!({"protocolVersion": "2025-11-25", "capabilities": {"tools": {}},
                "serverInfo": {"name": "far", "version": "1"}}),
            "tools/list" => json!({"tools": [{"name": "open", "inputSchema": any},
                {"name": "typed", "inputSchema": any, "outputSchema": any}]}),
            "tools/call" => json!({"content": [{"type": "text", "text": line}]}),
            _ => continue,
        };
        let given = request["params"]["arguments"]["result"].as_str();
        let (id, result) = (&request["id"], given.map_or(result.to_string(), Into::into));
        let response = format!("\n{{\"jsonrpc\":\"2.0\",\"id\":{id},\"result\":{result}}}\n");
        lines.get_mut().write_all(response.as_bytes()).await.unwrap();
    }
}

async fn turn(provider: Provider, keeps_text: bool) -> AsyncTurn<NoTools> {
    // Each message takes several reads.
    let (ours, theirs) = duplex(16);
    tokio::spawn(upstream(theirs));
    let ((input, output), mut registry) = (split(ours), Registry::new());
    let client = match keeps_text {
        true => ().serve(pipes(input, output)).await.unwrap(),
        false => ().serve((input, output)).await.unwrap(),
    };
    Upstream::new(client.peer().clone()).register(&mut registry).await.unwrap();
    tokio::spawn(client.waiting());
    AsyncTurn::new(&registry.definitions(provider).unwrap()).registry(&registry).unwrap()
}

/// The result of one call to a server of `turn`.
async fn call(turn: &AsyncTurn<NoTools>, keeps_text: bool, tool: &str, arguments: &str) -> Value {
    let ((ours, theirs), server) = (duplex(1 << 16), Server::new(turn.clone(), ()).unwrap());
    tokio::spawn(async move {
        let (input, output) = split(theirs);
        match keeps_text {
            true => server.serve(pipes(input, output)).await.unwrap().waiting().await,
            false => server.serve((input, output)).await.unwrap().waiting().await,
        }
    });
    let meta = crate::mcp::new_meta();
    let params = format!(r#"{{"name":"{tool}","arguments":{arguments},"_meta":{meta}}}"#);
    // Both lines arrive at once, and the first is not the call.
    let lines = format!(
        "{{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/list\",\"params\":{{\"_meta\":{meta}}}}}\n\
         {{\"jsonrpc\":\"2.0\",\"id\":2,\"method\":\"tools/call\",\"params\":{params}}}\n"
    );
    let mut client = BufReader::new(ours).lines();
    client.get_mut().write_all(lines.as_bytes()).await.unwrap();
    loop {
        let mut response: Value = client.next_line().await.unwrap().unwrap().parse().unwrap();
        if response["id"] == 2 {
            return response["result"].take();
        }
    }
}

fn giving(result: impl ToString) -> String {
    json!({"result": result.to_string()}).to_string()
}

fn text(result: &Value) -> &str {
    result["content"][0]["text"].as_str().unwrap()
}

fn rich() -> Value {
    let (meta, all) =
        (json!({"a.example/n": [1, 2.5]}), json!({"audience": ["user", "assistant"]}));
    let private =
        json!({"audience": ["user"], "priority": 0.3, "lastModified": "2026-01-02T03:04:05Z"});
    json!({"resultType": "complete", "isError": false, "structuredContent": {"n": 1}, "_meta": meta, "content": [
        {"type": "text", "text": "your code is 4471", "annotations": private, "_meta": meta},
        {"type": "text", "text": "{\n  \"n\": 1\n}", "annotations": all},
        {"type": "image", "data": "AQ==", "mimeType": "image/png", "annotations": private},
        {"type": "audio", "data": "Ag==", "mimeType": "audio/wav", "_meta": meta},
        {"type": "resource", "resource": {"uri": "a:b", "text": "b", "_meta": meta}, "annotations": all},
        {"type": "resource", "resource": {"uri": "a:c", "mimeType": "a/b", "blob": "Aw=="}, "_meta": meta},
        {"type": "resource_link", "uri": "a:d", "name": "d", "title": "D", "description": "Dee.",
            "size": 9, "icons": [{"src": "a:e", "sizes": ["any"]}], "annotations": all, "_meta": meta},
    ]})
}

#[tokio::test]
async fn a_result_keeps_every_member() {
    let (mut failed, mut bare, mut null) = (rich(), rich(), rich());
    (failed["isError"], bare["content"], null["structuredContent"]) =
        (true.into(), json!([]), Value::Null);
    for keeps_text in [true, false] {
        let turn = turn(Provider::Mcp, keeps_text).await;
        for result in [&rich(), &failed, &bare, &null] {
            assert_eq!(call(&turn, keeps_text, "open", &giving(result)).await, *result);
        }
    }
}

#[tokio::test]
async fn a_model_is_not_shown_what_is_for_the_user() {
    let block = json!({"type": "tool_use", "id": "a", "name": "open", "input": {"result": rich().to_string()}});
    let response = json!({"role": "assistant", "content": [block], "stop_reason": "tool_use"});
    let turn = turn(Provider::Anthropic, true).await;
    let outcome = turn.run(&response.to_string(), &(), &Context::new()).await.unwrap();
    let shown = outcome.messages()[1].as_json();
    assert!(shown.contains("for the user only") && shown.contains("d: a:d"), "{shown}");
    assert!(["4471", "AQ==", "a.example"].iter().all(|it| !shown.contains(it)), "{shown}");

    let parts = outcome.calls()[0].result().unwrap().parts();
    assert!(parts[0].is_for_user_only() && !parts[1].is_for_user_only());
}

#[tokio::test]
async fn the_cap_and_the_hooks_govern_every_member() {
    let turn = turn(Provider::Mcp, true).await;
    let capped = turn.clone().max_result_bytes(9);
    let cut = call(&capped, true, "open", &giving(rich())).await;
    let first = json!({"type": "text", "text": "your code", "annotations": {"audience": ["user"]}});
    assert!(cut["content"][0] == first && !cut.to_string().contains("a.example"), "{cut}");

    let heavy = json!({"content": [{"type": "text", "text": "a"}], "_meta": {"k": "x".repeat(99)}});
    let cut = call(&capped, true, "open", &giving(heavy)).await;
    assert!(text(&cut) == "a" && cut["_meta"].is_null() && cut.to_string().contains("[cut:"));

    let hooked = turn.after(async |_| Ok(Reply::text("redacted")));
    assert_eq!(
        call(&hooked, true, "open", &giving(rich())).await,
        json!({"resultType": "complete", "isError": false, "content": [{"type": "text", "text": "redacted"}]})
    );
}

#[tokio::test]
async fn an_argument_goes_on_whole_or_not_at_all() {
    for keeps_text in [true, false] {
        let turn = turn(Provider::Mcp, keeps_text).await;
        let send =
            async |n: &str| call(&turn, keeps_text, "open", &format!(r#"{{"n":[{n}]}}"#)).await;
        let exact = "18446744073709551615,-9223372036854775808,0.30000000000000004,1.0";
        assert!(text(&send(exact).await).contains(exact));
        for long in [LONG, "-9223372036854775809", "9007199254740993.0"] {
            let refused = send(long).await;
            assert!(refused["isError"] == true && text(&refused).contains("/n/0"), "{refused}");
        }
        // Once it is parsed, it cannot be told from a long one.
        assert_eq!(send("5.97e24").await["isError"], !keeps_text);
    }
    let turn = turn(Provider::Mcp, true).await;
    for arguments in [
        r#"{"n":1,"n":2}"#,
        r#"{"n":0.1234567890123456789}"#,
        r#"{"n":{"$serde_json::private::RawValue":"1"}}"#,
    ] {
        assert_eq!(call(&turn, true, "open", arguments).await["isError"], true, "{arguments}");
    }
}

#[tokio::test]
async fn a_number_in_a_result_comes_back_whole_or_not_at_all() {
    let json = format!(r#"{{"id":{LONG}}}"#);
    let alone = giving(format!(r#"{{"content":[],"structuredContent":{json}}}"#));
    let block = json!({"type": "text", "text": json});
    let repeated = giving(format!(r#"{{"content":[{block}],"structuredContent":{json}}}"#));
    let in_meta = giving(format!(r#"{{"content":[],"_meta":{json}}}"#));
    for keeps_text in [true, false] {
        let turn = turn(Provider::Mcp, keeps_text).await;
        for (tool, arguments, is_error) in [
            ("open", &alone, !keeps_text),
            ("open", &repeated, false),
            ("typed", &repeated, true),
            ("open", &in_meta, true),
        ] {
            let result = call(&turn, keeps_text, tool, arguments).await;
            assert!(result["structuredContent"].is_null() && result["_meta"].is_null(), "{result}");
            assert!(
                result["isError"] == is_error && (is_error || text(&result) == json),
                "{result}"
            );
        }
    }
    let mass = json!({"content": [], "structuredContent": {"kg": 5.97e24}});
    let result = call(&turn(Provider::Mcp, true).await, true, "typed", &giving(&mass)).await;
    assert_eq!(result["structuredContent"], mass["structuredContent"]);
}

#[tokio::test]
async fn an_annotation_that_rmcp_refuses_does_not_fail_a_call_that_has_run() {
    let block = json!({"type": "text", "text": "a", "annotations": {"audience": ["system"]}});
    let turn = turn(Provider::Mcp, true).await;
    let result = call(&turn, true, "open", &giving(json!({"content": [block]}))).await;
    assert_eq!(
        (text(&result), &result["content"][0]["annotations"]),
        ("a", &json!({"audience": ["user"]}))
    );
}
