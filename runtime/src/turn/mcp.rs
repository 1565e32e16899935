//! Serves a toolset as an MCP server, on [`rmcp`].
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

use std::error::Error;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::{fmt, io};

pub use rmcp;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, Implementation, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::sync::{oneshot, watch};

use super::drive::CancelOnDrop;
use super::plan::{self, Plan};
use super::wire::{self, Verdict, WireCall};
use super::{BoxFuture, CallOutcome};
use crate::{
    AsyncTurn, Cancellation, Context, Dispatch, DispatchAsync, Progress, Provider, Toolset, Turn,
};

/// Starts one call, given its name and its arguments as JSON.
type Run = dyn Fn(String, String, Context) -> Running + Send + Sync;

/// Gives `None` if the runtime is shutting down.
type Running = BoxFuture<Option<CallOutcome>>;

/// An MCP server for the tools of a turn, with that turn's hooks, limits and timeout.
///
/// It is an [`rmcp::ServerHandler`], so any of rmcp's transports serves it. It keeps no state for
/// a client, and clones share the handler. A handler finds rmcp's [`RequestContext`] in its
/// [`Context`], and through that the HTTP request.
#[derive(Clone)]
#[must_use]
pub struct Server {
    run: Arc<Run>,
    tools: Arc<[Tool]>,
    config: ServerConfig,
    context: Context,
    max_result_bytes: usize,
}

impl Server {
    /// A server for a generated `AsyncHandler`.
    ///
    /// # Errors
    /// The turn's definitions are not for [`Provider::Mcp`], or rmcp cannot read them.
    pub fn new<T, H>(turn: AsyncTurn<T>, handler: H) -> Result<Self, ServerError>
    where
        T: DispatchAsync<H>,
        H: Send + Sync + 'static,
    {
        let shared = Arc::new((turn, handler));
        Self::with_run(&Arc::clone(&shared).0.plan, move |name, arguments, context| {
            let shared = Arc::clone(&shared);
            Box::pin(async move {
                let call = WireCall::new(None, name.into(), Some(&arguments));
                Some(shared.0.call(&call, &shared.1, &context, &AtomicBool::new(false)).await)
            })
        })
    }

    /// A server for a generated `Handler`, whose calls run on tokio's blocking threads.
    ///
    /// # Errors
    /// The turn's definitions are not for [`Provider::Mcp`], or rmcp cannot read them.
    pub fn blocking<T, H>(turn: Turn<T>, handler: H) -> Result<Self, ServerError>
    where
        T: Dispatch<H>,
        H: Send + Sync + 'static,
    {
        let shared = Arc::new((turn, handler));
        Self::with_run(&Arc::clone(&shared).0.plan, move |name, arguments, context| {
            let shared = Arc::clone(&shared);
            let task = tokio::task::spawn_blocking(move || {
                let call = WireCall::new(None, name.into(), Some(&arguments));
                shared.0.call(&call, &shared.1, &context)
            });
            Box::pin(async { task.await.ok() })
        })
    }

    /// Sets the name and version that clients see.
    pub fn named(mut self, name: impl Into<String>, version: impl Into<String>) -> Self {
        self.config.server_info = Implementation::new(name, version);
        self
    }

    /// Sets advice for the model on how to use the server.
    pub fn instructions(mut self, instructions: impl Into<String>) -> Self {
        self.config.instructions = Some(instructions.into());
        self
    }

    /// Sets the context that each call's own is built on.
    pub fn context(mut self, context: Context) -> Self {
        self.context = context;
        self
    }

    /// Serves one client on standard input and output, until it leaves.
    ///
    /// # Errors
    /// The client does not speak MCP, or the streams fail.
    pub async fn serve_stdio(self) -> io::Result<()> {
        let service = self.serve(rmcp::transport::stdio()).await.map_err(io::Error::other)?;
        service.waiting().await.map(drop).map_err(io::Error::other)
    }

    fn with_run<T: Toolset>(
        plan: &Plan<T>,
        run: impl Fn(String, String, Context) -> Running + Send + Sync + 'static,
    ) -> Result<Self, ServerError> {
        let provider = plan.definitions.provider();
        if provider != Provider::Mcp {
            return Err(ServerError(format!("the definitions are for {provider}, not mcp")));
        }
        let tools: Vec<Tool> = serde_json::from_str(plan.definitions.as_json())
            .map_err(|error| ServerError(format!("rmcp cannot read the definitions: {error}")))?;
        let config = ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("toolcast", env!("CARGO_PKG_VERSION")));
        Ok(Self {
            run: Arc::new(run),
            tools: tools.into(),
            config,
            context: Context::new(),
            max_result_bytes: plan.max_result_bytes,
        })
    }

    /// Runs a call, passing the client's cancellation in and the handler's progress out.
    async fn attend(
        &self,
        name: String,
        arguments: String,
        request: RequestContext<RoleServer>,
    ) -> Option<CallOutcome> {
        let cancellation = Cancellation::new();
        let unfinished = CancelOnDrop::new(&cancellation);
        // Only the newest report waits, so a slow client costs a busy handler no memory.
        let (reporter, reports) = watch::channel(None);
        let context = (self.context.clone())
            .with_call_id(request.id.to_string())
            .with_cancellation(cancellation.clone())
            .with_progress(move |progress| drop(reporter.send_replace(Some(progress))))
            .with(request.clone());

        let (finish, finished) = oneshot::channel::<()>();
        let call = async {
            let _finish = finish;
            let mut call = (self.run)(name, arguments, context.clone());
            tokio::select! {
                outcome = &mut call => return outcome,
                () = request.ct.cancelled() => cancellation.cancel(),
            }
            call.await
        };
        let (outcome, ()) = tokio::join!(call, forward(reports, finished, &request));
        unfinished.disarm();
        outcome
    }
}

/// Sends progress until the call has finished. The last report goes out before the result does.
async fn forward(
    mut reports: watch::Receiver<Option<Progress>>,
    mut finished: oneshot::Receiver<()>,
    request: &RequestContext<RoleServer>,
) {
    let Some(token) = request.meta.get_progress_token() else { return };
    let mut running = true;
    while running {
        running = tokio::select! {
            biased;
            _ = &mut finished => false,
            Ok(()) = reports.changed() => true,
        };
        let is_new = running || reports.has_changed().unwrap_or(false);
        let progress = reports.borrow_and_update().clone().filter(|_| is_new);
        if let Some(Progress { done, total, message }) = progress {
            let mut notice = ProgressNotificationParam::new(token.clone(), done);
            (notice.total, notice.message) = (total, message);
            // A client that has gone needs no progress, and the call learns of it by cancellation.
            let _ = request.peer.notify_progress(notice).await;
        }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        self.config.clone()
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        self.tools.iter().find(|tool| tool.name == name).cloned()
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.to_vec()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        request: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let internal = |message: String| ErrorData::internal_error(message, None);
        let arguments = serde_json::Value::Object(call.arguments.unwrap_or_default()).to_string();
        let outcome = self.attend(call.name.into(), arguments, request).await;
        let outcome = outcome.ok_or_else(|| internal("the server is shutting down".into()))?;
        let answer = plan::answer(&outcome, self.max_result_bytes);
        match answer.verdict {
            Verdict::UnknownTool => Err(ErrorData::invalid_params(answer.reply.to_string(), None)),
            Verdict::Fatal => {
                // The client is not told why, so the log is the only place for it.
                tracing::error!(tool = outcome.name(), error = ?outcome.result().err(), "fatal");
                Err(internal(answer.reply.to_string()))
            }
            Verdict::Success | Verdict::Failure => {
                let result = serde_json::from_str::<CallToolResult>(&wire::mcp::result(&answer));
                result.map(Into::into).map_err(|error| internal(error.to_string()))
            }
        }
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Server").field("config", &self.config).finish_non_exhaustive()
    }
}

/// Why a [`Server`] could not be made.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ServerError(String);

impl fmt::Display for ServerError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl Error for ServerError {}
