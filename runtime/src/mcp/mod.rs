//! Serves a toolset as an MCP server, and forwards to other servers, on [`rmcp`].
//!
//! ```no_run
//! use toolcast_runtime::{AsyncTurn, Definitions, DispatchAsync, Provider, mcp};
//!
//! async fn serve<Tool, H>(handler: H) -> Result<(), Box<dyn std::error::Error>>
//! where
//!     Tool: DispatchAsync<H>,
//!     H: Send + Sync + 'static,
//! {
//!     let turn = AsyncTurn::<Tool>::new(&Definitions::of::<Tool>(Provider::Mcp)?);
//!     mcp::Server::new(turn, handler)?.named("files", "1.0.0").serve_stdio().await?;
//!     Ok(())
//! }
//! ```

mod headers;
mod pipes;
mod progress;
mod result;
mod served;
mod server;
#[cfg(feature = "rmcp-client")]
mod upstream;

pub use pipes::{RequestText, pipes};
pub use rmcp;
pub use served::ServerError;
pub use server::Server;
#[cfg(feature = "rmcp-client")]
pub use upstream::{Upstream, UpstreamError};
