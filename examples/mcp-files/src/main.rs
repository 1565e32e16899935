//! An MCP server for the files of one directory, over stdio or streamable HTTP.

mod files;
#[cfg(test)]
mod tests;
mod tools {
    toolcast_runtime::include_tools!();
}

use std::error::Error;
use std::io;
use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::Arc;

use clap::Parser;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use toolcast_runtime::mcp::Server;
use toolcast_runtime::{Definitions, Provider, Turn};

use crate::files::Files;
use crate::tools::Tool;

/// Serves the files of one directory to an MCP client.
#[derive(Parser)]
struct Arguments {
    /// The directory that the tools are confined to
    directory: PathBuf,
    /// Listen on this port of 127.0.0.1 instead of stdio; 0 picks a free one
    #[arg(long, value_name = "PORT")]
    http: Option<u16>,
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let Arguments { directory, http } = Arguments::parse();
    let files = Files::open(&directory)
        .map_err(|error| format!("cannot open {}: {error}", directory.display()))?;
    let turn = Turn::<Tool>::new(&Definitions::of::<Tool>(Provider::Mcp)?);
    let server = Server::blocking(turn, files)?.named("files", "1.0.0");
    match http {
        None => server.serve_stdio().await?,
        Some(port) => serve_http(server, port).await?,
    }
    Ok(())
}

/// With no sessions, any replica can answer any request. Requests from web pages are refused.
async fn serve_http(server: Server, port: u16) -> io::Result<()> {
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .enforce_origin_validation();
    let sessions = Arc::new(NeverSessionManager::default());
    let service = StreamableHttpService::new(move || Ok(server.clone()), sessions, config);
    let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
    println!("http://{}/mcp", listener.local_addr()?);
    axum::serve(listener, axum::Router::new().nest_service("/mcp", service)).await
}
