//! Another server's tools in a registry, through an rmcp client on a pipe.

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream};
use tokio::sync::mpsc;
use toolcast_runtime::mcp::Upstream;
use toolcast_runtime::mcp::rmcp::ServiceExt;
use toolcast_runtime::{Context, Registry};

/// Lists its tools on two pages. `echo` repeats its arguments, and `hang` never answers.
async fn serve(pipe: DuplexStream, notices: mpsc::UnboundedSender<Value>) {
    let tool = |name: &str, schema: Value| json!({"name": name, "inputSchema": schema});
    let mut lines = BufReader::new(pipe).lines();
    while let Ok(Some(line)) = lines.next_line().await {
        let request: Value = line.parse().unwrap();
        let params = &request["params"];
        let mut response = match request["method"].as_str().unwrap() {
            "initialize" => json!({"result": {"protocolVersion": "2025-11-25",
                "capabilities": {"tools": {}}, "serverInfo": {"name": "far", "version": "1"}}}),
            "tools/list" if params["cursor"] == "2" => json!({"result": {"tools": [
                tool("hang", json!({"type": "object"})),
                tool("headed", json!({"type": "object", "x-mcp-header": "Root"})),
                tool("remote", json!({"$ref": "other.json"})),
            ]}}),
            "tools/list" => {
                let schema = json!({"type": "object", "properties": {"n": {"maximum": 7}}});
                json!({"result": {"tools": [tool("echo", schema)], "nextCursor": "2"}})
            }
            "tools/call" if params["name"] == "echo" => {
                json!({"result": {"content": [], "structuredContent": params["arguments"]}})
            }
            "server/discover" => json!({"error": {"code": -32601, "message": "unknown"}}),
            _ => {
                notices.send(request["method"].clone()).unwrap();
                continue;
            }
        };
        (response["jsonrpc"], response["id"]) = ("2.0".into(), request["id"].clone());
        lines.get_mut().write_all(format!("{response}\n").as_bytes()).await.unwrap();
    }
}

#[tokio::test]
async fn every_page_is_loaded_and_calls_are_checked_forwarded_and_cancelled() {
    let ((ours, theirs), (sender, mut notices)) =
        (tokio::io::duplex(1 << 16), mpsc::unbounded_channel());
    tokio::spawn(serve(theirs, sender));
    let (client, mut registry, context) =
        (().serve(ours).await.unwrap(), Registry::new(), Context::new());
    let refused = Upstream::new(client.peer().clone()).prefix("far_").register(&mut registry).await;
    assert_eq!(
        refused.unwrap().iter().map(|it| it.tool()).collect::<Vec<_>>(),
        ["far_headed", "far_remote"]
    );

    let open = r#"{"id":18446744073709551615,"n":7}"#;
    assert_eq!(registry.invoke_async("far_echo", open, &context).await.unwrap().to_text(), open);
    assert!(registry.invoke_async("far_echo", r#"{"n":8}"#, &context).await.is_err());

    let mut wait_for = async |method: &str| while notices.recv().await.unwrap() != method {};
    tokio::select! {
        _ = registry.invoke_async("far_hang", "{}", &context) => panic!("it answered"),
        () = wait_for("tools/call") => {}
    }
    let patience = std::time::Duration::from_secs(60);
    tokio::time::timeout(patience, wait_for("notifications/cancelled")).await.unwrap();
}
