//! An MCP gateway on HTTP: two typed tools, the tools of another server, and a subset for each user.

mod tools {
    toolcast_runtime::include_tools!();
}

use std::collections::{HashMap, HashSet};
use std::error::Error;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use axum::body::to_bytes;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::middleware::map_request;
use clap::Parser;
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{RoleServer, ServiceExt};
use toolcast_runtime::mcp::{RequestText, Server, Upstream, pipes};
use toolcast_runtime::{AsyncTurn, Context, Definitions, Provider, Registry, Reply, ToolError};

use crate::tools::{AsyncHandler, Tool, add_days, count_words};

/// rmcp's own limit.
const MAX_BODY: usize = 4 << 20;

/// Serves its own tools and those of another MCP server on 127.0.0.1.
#[derive(Parser)]
struct Arguments {
    /// A JSON object that lists, for each bearer token, the tools that it may use
    #[arg(long)]
    users: PathBuf,
    /// 0 picks a free one
    #[arg(long, default_value_t = 0)]
    port: u16,
    /// The other server, which is run on standard input and output
    #[arg(required = true, last = true)]
    command: Vec<String>,
}

struct Own;

impl AsyncHandler for Own {
    async fn add_days(&self, args: add_days::Args, _: &Context) -> Result<Reply, ToolError> {
        Reply::json(&((args.day.get() + args.days.get() - 1) % 365 + 1))
    }

    async fn count_words(&self, args: count_words::Args, _: &Context) -> Result<Reply, ToolError> {
        Reply::json(&args.text.split_whitespace().count())
    }
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let Arguments { users, port, command } = Arguments::parse();
    let users: HashMap<String, HashSet<String>> = serde_json::from_slice(&std::fs::read(users)?)?;

    let mut other = tokio::process::Command::new(&command[0]);
    other.args(&command[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
    let mut other = other.spawn()?;
    let (input, output) = other.stdout.take().zip(other.stdin.take()).ok_or("no pipes")?;
    let client = ().serve(pipes(input, output)).await?;
    let mut registry = Registry::new();
    for refused in
        Upstream::new(client.peer().clone()).prefix("files_").register(&mut registry).await?
    {
        eprintln!("left out: {refused}");
    }

    let tools = Definitions::builder(Provider::Mcp).tools(Tool::ALL).registry(&registry).build()?;
    let turn = AsyncTurn::<Tool>::new(&tools).registry(&registry)?.timeout(Duration::from_secs(60));
    let server = Server::new(turn, Own)?.named("gateway", "1.0.0").offer(move |context, tool| {
        token(context).and_then(|token| users.get(token)).is_some_and(|tools| tools.contains(tool))
    });

    let config = StreamableHttpServerConfig::default().with_legacy_session_mode(false);
    let config = config.with_json_response(true).enforce_origin_validation();
    let sessions = Arc::new(NeverSessionManager::default());
    let service = StreamableHttpService::new(move || Ok(server.clone()), sessions, config);
    let listener = tokio::net::TcpListener::bind(("127.0.0.1", port)).await?;
    println!("http://{}/mcp", listener.local_addr()?);
    let router = axum::Router::new().nest_service("/mcp", service).layer(map_request(keep_text));
    Ok(axum::serve(listener, router).await?)
}

/// Lets the server read a call's arguments as they were sent, before rmcp rounds any number.
async fn keep_text(request: Request) -> Result<Request, StatusCode> {
    let (mut parts, body) = request.into_parts();
    let body = to_bytes(body, MAX_BODY).await.map_err(|_| StatusCode::PAYLOAD_TOO_LARGE)?;
    parts.extensions.insert(RequestText::new(&body));
    Ok(Request::from_parts(parts, body.into()))
}

fn token(context: &Context) -> Option<&str> {
    let request = context.get::<RequestContext<RoleServer>>()?.extensions.get::<Parts>()?;
    request.headers.get("authorization")?.to_str().ok()?.strip_prefix("Bearer ")
}
