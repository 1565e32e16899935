//! The MCP server with each kind of handler, driven as JSON-RPC over a pipe.

use std::collections::BTreeMap;

use handlers::tools::Tool;
use handlers::{Async, Blocking};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream};
use tokio::sync::mpsc;
use toolcast_runtime::mcp::Server;
use toolcast_runtime::mcp::rmcp::ServiceExt;
use toolcast_runtime::{
    AsyncTurn, Context, Definitions, NoTools, ParameterInfo, Progress, Provider, Registry, Reply,
    ToolError, ToolInfo, Turn,
};

fn definitions() -> Definitions {
    Definitions::of::<Tool>(Provider::Mcp).unwrap()
}

struct Client(BufReader<DuplexStream>);

impl Client {
    fn unopened(server: Server) -> Self {
        let (ours, theirs) = tokio::io::duplex(1 << 16);
        tokio::spawn(async { server.serve(theirs).await.unwrap().waiting().await });
        Self(BufReader::new(ours))
    }

    /// A client of 2025, which opens a session.
    async fn of(server: Server) -> Self {
        let mut client = Self::unopened(server);
        let params = json!({"protocolVersion": "2025-11-25", "capabilities": {},
            "clientInfo": {"name": "test", "version": "0"}});
        client.send(json!({"id": 0, "method": "initialize", "params": params})).await;
        client.receive().await;
        client.send(json!({"method": "notifications/initialized"})).await;
        client
    }

    async fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.0.write_all(format!("{message}\n").as_bytes()).await.unwrap();
    }

    async fn receive(&mut self) -> Value {
        let mut line = String::new();
        let patience = std::time::Duration::from_secs(60);
        tokio::time::timeout(patience, self.0.read_line(&mut line)).await.unwrap().unwrap();
        line.parse().unwrap()
    }

    /// Makes a call, and gives the first message that comes back.
    async fn call(&mut self, name: &str, arguments: Value) -> Value {
        let params = json!({"name": name, "arguments": arguments, "_meta": {"progressToken": "p"}});
        self.send(json!({"id": 1, "method": "tools/call", "params": params})).await;
        self.receive().await
    }
}

#[tokio::test]
async fn the_last_progress_comes_before_the_result() {
    for server in [
        Server::new(AsyncTurn::<Tool>::new(&definitions()), Async),
        Server::blocking(Turn::<Tool>::new(&definitions()), Blocking),
    ] {
        let mut client = Client::of(server.unwrap()).await;
        let notice = client.call("wait", json!({"tenths": 1})).await;
        assert_eq!(notice["params"], json!({"progressToken": "p", "progress": 1.0, "total": 1.0}));
        assert_eq!(client.receive().await["result"]["content"][0]["text"], "done");
    }
}

#[tokio::test]
async fn the_clients_cancellation_reaches_the_context() {
    let (sender, mut contexts) = mpsc::unbounded_channel();
    let also = sender.clone();
    let turn = Turn::<Tool>::new(&definitions())
        .before(move |call| Ok(sender.send(call.context().clone())?));
    let async_turn = AsyncTurn::<Tool>::new(&definitions()).before(move |call| {
        std::future::ready(also.send(call.context().clone()).map_err(Into::into))
    });
    for server in [Server::new(async_turn, Async), Server::blocking(turn, Blocking)] {
        let mut client = Client::of(server.unwrap()).await;
        client.call("wait", json!({"tenths": 6000})).await;
        let context = contexts.recv().await.unwrap();
        assert_eq!((context.call_id(), context.is_cancelled()), (Some("1"), false));
        client.send(json!({"method": "notifications/cancelled", "params": {"requestId": 1}})).await;
        let patience = std::time::Duration::from_secs(60);
        tokio::time::timeout(patience, context.cancelled()).await.unwrap();
    }
}

#[tokio::test]
async fn each_failure_has_its_own_form() {
    let turn =
        Turn::<Tool>::new(&definitions()).max_result_bytes(5).before(|call| match call.name() {
            "wait" => Err(ToolError::fatal("a secret")),
            _ => Ok(()),
        });
    let mut client = Client::of(Server::blocking(turn, Blocking).unwrap()).await;
    assert_eq!(client.call("nap", json!({})).await["error"]["code"], -32602);
    assert_eq!(client.call("wait", json!({"tenths": 0})).await["result"]["isError"], true);

    let fatal = client.call("wait", json!({})).await;
    assert!(fatal["error"]["code"] == -32603 && !fatal.to_string().contains("a sec"));

    let cut =
        client.call("convert_length", json!({"value": 1, "from": "foot", "to": "foot"})).await;
    assert!(cut["result"]["isError"] == true && cut["result"]["structuredContent"].is_null());
}

#[test]
fn definitions_for_another_provider_are_refused() {
    let turn = Turn::<Tool>::new(&Definitions::of::<Tool>(Provider::Gemini).unwrap());
    let error = Server::blocking(turn, Blocking).unwrap_err();
    assert_eq!(error.to_string(), "the definitions are for gemini, not mcp");
}

/// A server whose one tool reports progress that stalls and falls, and gives a list.
fn counting() -> Server {
    let mut registry = Registry::new();
    let info = ToolInfo::new("count", "").with_extra("outputSchema", json!({"type": "array"}));
    let count = async |_: Value, context: Context| {
        for done in [2.0, 2.0, 1.0, f64::NAN, 3.0] {
            context.report(Progress::new(done));
            tokio::task::yield_now().await;
        }
        Reply::json(&[1, 2])
    };
    registry.register_async_with(info, count).unwrap();
    let turn = AsyncTurn::<NoTools>::new(&registry.definitions(Provider::Mcp).unwrap());
    Server::new(turn.registry(&registry).unwrap(), ()).unwrap()
}

#[tokio::test]
async fn progress_only_increases() {
    let mut client = Client::of(counting()).await;
    let (mut message, mut seen) = (client.call("count", json!({})).await, Vec::new());
    while let Some(done) = message["params"]["progress"].as_f64() {
        seen.push(done);
        message = client.receive().await;
    }
    assert!(seen == [2.0, 3.0] || seen == [3.0], "{seen:?}");
    assert!(
        message["result"]["isError"] == false && message["result"]["structuredContent"].is_null()
    );
}

#[tokio::test]
async fn only_a_new_client_gets_an_output_that_is_no_object() {
    let mut old = Client::of(counting()).await;
    old.send(json!({"id": 1, "method": "tools/list"})).await;
    assert!(old.receive().await["result"]["tools"][0]["outputSchema"].is_null());

    let mut new = Client::unopened(counting());
    new.send(json!({"id": 1, "method": "tools/list", "params": {"_meta": new_meta()}})).await;
    assert_eq!(new.receive().await["result"]["tools"][0]["outputSchema"], json!({"type": "array"}));
    new.send(
        json!({"id": 2, "method": "tools/call", "params": {"name": "count", "_meta": new_meta()}}),
    )
    .await;
    assert_eq!(new.receive().await["result"]["structuredContent"], json!([1, 2]));
}

pub fn new_meta() -> Value {
    json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
        "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "0"}})
}

#[tokio::test]
async fn our_own_tools_get_and_give_no_rounded_number() {
    let mut registry = Registry::new();
    let info = ToolInfo::new("next", "").with_params([("n", ParameterInfo::integer())]);
    let next = |args: Value, _: &Context| {
        Reply::json(&BTreeMap::from([("n", u128::from(args["n"].as_u64().unwrap()) + 1)]))
    };
    registry.register_with(info, next).unwrap();
    let turn = Turn::<NoTools>::new(&registry.definitions(Provider::Mcp).unwrap());
    let mut client =
        Client::of(Server::blocking(turn.registry(&registry).unwrap(), ()).unwrap()).await;
    let mut next = async |n: Value| client.call("next", json!({"n": n})).await["result"].take();

    assert_eq!(next((u64::MAX - 1).into()).await["structuredContent"]["n"], u64::MAX);
    let long = next(u64::MAX.into()).await;
    assert_eq!(long["content"][0]["text"], r#"{"n":18446744073709551616}"#);
    assert!(long["structuredContent"].is_null() && long["isError"] == false);
    assert_eq!(next("9007199254740993.0".parse().unwrap()).await["isError"], true);
}

#[tokio::test]
async fn a_bad_cursor_is_invalid() {
    let mut client = Client::of(counting()).await;
    client.send(json!({"id": 1, "method": "tools/list", "params": {"cursor": "2"}})).await;
    assert_eq!(client.receive().await["error"]["code"], -32602);
}

#[tokio::test]
async fn clients_are_told_when_the_list_changes() {
    let server = Server::blocking(Turn::<Tool>::new(&definitions()), Blocking).unwrap();
    let (mut old, mut new) = (Client::of(server.clone()).await, Client::unopened(server.clone()));
    let params = json!({"notifications": {"toolsListChanged": true}, "_meta": new_meta()});
    new.send(json!({"id": 1, "method": "subscriptions/listen", "params": params})).await;
    new.receive().await;
    assert_eq!(old.call("count", json!({})).await["error"]["code"], -32602);

    server.replace(&counting());
    for client in [&mut old, &mut new] {
        assert_eq!(client.receive().await["method"], "notifications/tools/list_changed");
    }
    old.send(json!({"id": 2, "method": "tools/list"})).await;
    assert_eq!(old.receive().await["result"]["tools"][0]["name"], "count");
}
