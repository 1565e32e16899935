//! `Mcp-Param-*` headers on a server that hides tools, over HTTP on loopback.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::Arc;

use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::{Value, json};
use toolcast_runtime::mcp::Server;
use toolcast_runtime::{NoTools, Provider, Registry, Reply, ToolInfo, Turn};

/// Serves these tools, all with one schema, and hides `secret` if it is among them.
async fn serve(names: &[&str]) -> SocketAddr {
    let headed = |kind, name| json!({"type": kind, "x-mcp-header": name});
    let inner = json!({"type": "object", "properties": {"n": headed("integer", "N")}});
    let schema = json!({"type": "object", "properties":
        {"zone": headed("string", "Zone"), "dry": headed("boolean", "Dry"), "inner": inner}});
    let mut registry = Registry::new();
    for &name in names {
        let info = ToolInfo::new(name, "").with_json_schema(schema.clone());
        registry.register_with(info, |_: Value, _| Ok(Reply::text("ran"))).unwrap();
    }
    let turn = Turn::<NoTools>::new(&registry.definitions(Provider::Mcp).unwrap());
    let mut server = Server::blocking(turn.registry(&registry).unwrap(), ()).unwrap();
    if names.contains(&"secret") {
        server = server.offer(|_, tool| tool != "secret");
    }
    let config = StreamableHttpServerConfig::default().with_legacy_session_mode(false);
    let sessions = Arc::new(NeverSessionManager::default());
    let service = StreamableHttpService::new(move || Ok(server.clone()), sessions, config);
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(
        axum::serve(listener, axum::Router::new().nest_service("/mcp", service)).into_future(),
    );
    address
}

/// The status and the body.
fn call(address: SocketAddr, tool: &str, arguments: &Value, headers: &[&str]) -> (String, String) {
    let meta = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {}});
    let params = json!({"name": tool, "arguments": arguments, "_meta": meta});
    let body =
        json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}).to_string();
    let headers: String = headers.iter().map(|header| format!("Mcp-Param-{header}\r\n")).collect();
    let request = format!(
        "POST /mcp HTTP/1.0\r\nHost: {address}\r\nContent-Length: {}\r\nContent-Type: application/json\r\n\
         Accept: application/json, text/event-stream\r\nMCP-Protocol-Version: 2026-07-28\r\n\
         Mcp-Method: tools/call\r\nMcp-Name: {tool}\r\n{headers}\r\n{body}",
        body.len()
    );
    let (mut stream, mut response) = (TcpStream::connect(address).unwrap(), String::new());
    stream.write_all(request.as_bytes()).unwrap();
    stream.read_to_string(&mut response).unwrap();
    (response[9..12].into(), response.split_once("\r\n\r\n").unwrap().1.into())
}

#[tokio::test(flavor = "multi_thread")]
async fn a_hidden_tool_looks_absent_and_a_visible_one_is_checked_as_rmcp_would() {
    let (hiding, plain) = (serve(&["open", "secret"]).await, serve(&["open"]).await);
    let (zone, n) = (json!({"zone": "é"}), json!({"inner": {"n": 42}, "dry": true}));
    for (arguments, headers, status) in [
        (&json!({}), &[][..], "200"),
        (&zone, &["Zone: =?base64?w6k=?="], "200"),
        (&n, &["N: 42", "Dry: true"], "200"),
        (&n, &["N: 42.0", "Dry: true"], "200"),
        (&json!({}), &["Zone: eu"], "400"),
        (&zone, &[], "400"),
        (&zone, &["Zone: eu"], "400"),
        (&zone, &["Zone: =?base64?!?="], "400"),
        (&n, &["N: 42.5", "Dry: true"], "400"),
        (&n, &["N: 42", "Dry: false"], "400"),
        (&n, &["N: 42", "N: 42", "Dry: true"], "400"),
    ] {
        for server in [hiding, plain] {
            let (got, body) = call(server, "open", arguments, headers);
            let expected = if status == "200" { r#""text":"ran""# } else { "-32020" };
            assert!(got == status && body.contains(expected), "{headers:?}: {got} {body}");
        }
        let ask = |server| call(server, "secret", arguments, headers);
        assert_eq!(ask(hiding), ask(plain));
    }
}
