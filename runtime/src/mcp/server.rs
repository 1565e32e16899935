//! The server: a turn behind rmcp's `ServerHandler`.

use std::sync::{Arc, Mutex, PoisonError};
use std::{fmt, io};

use http::request::Parts;
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, Implementation, ListToolsResult,
    PaginatedRequestParams, RequestId, ServerCapabilities, ServerConfig, SubscriptionFilter, Tool,
};
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{ErrorData, Peer, RoleServer, ServerHandler, ServiceExt};
use tokio::runtime::Handle;
use tokio::sync::watch;
use tokio::task::spawn_blocking;

use super::pipes::{RequestText, pipes};
use super::result::result_of;
use super::served::{ServedTools, ServerError};
use super::{headers, progress};
use crate::check::CallError;
use crate::decode::Envelope;
use crate::provider::Definition;
use crate::provider::mcp::takes_any_output;
use crate::provider::wire::Status;
use crate::tool::{Cancellation, Context, Dispatch, DispatchAsync, OnDrop, catch_panic};
use crate::turn::{AsyncTurn, Finished, SingleCall, Turn};

type Filter = dyn Fn(&Context, &str) -> bool + Send + Sync;
/// A client, and the runtime that serves it.
type Session = (Peer<RoleServer>, Handle);

/// An MCP server for the tools of a turn, with that turn's hooks, limits and timeout.
///
/// It is an [`rmcp::ServerHandler`], so any of rmcp's transports serves it. Clones share the tools
/// and the handler. A handler finds rmcp's [`RequestContext`] in its [`Context`], and through that
/// the HTTP request.
///
/// rmcp rounds long numbers as it parses a request. Without the [`RequestText`], a call is refused
/// if it has a float of 2<sup>53</sup> or more, which may have been one.
///
/// - A deferred call is an `isError` result. An unknown tool and a cursor are error -32602, since the list
///   has one page. A fatal error is -32603. A hidden error's text goes only to the `tracing` log.
/// - An output that is no object, and its schema, go only to clients of 2026-07-28 or later.
/// - A result that the size cap cuts is still a success, unless that leaves its output schema unmet.
/// - Progress that does not increase is not sent, and a slow client gets only the newest.
/// - `x-mcp-header` must be on a string, integer or boolean that only `properties` lead to, since clients
///   would drop the tool. A call's headers are checked once its tool is known to be offered.
/// - rmcp parses the request first, so arguments under any key but `arguments` are gone. Its types drop a
///   result's members that MCP does not define, and hold `priority` as an `f32`. If they refuse an
///   annotation, the result goes without its other members.
#[derive(Clone)]
#[must_use]
pub struct Server {
    served: watch::Sender<Arc<ServedTools>>,
    /// The clients from before 2026, which are told of changes without asking.
    sessions: Arc<Mutex<Vec<Session>>>,
    filters: Vec<Arc<Filter>>,
    config: ServerConfig,
    context: Context,
}

impl Server {
    /// A server for a generated `AsyncHandler`.
    ///
    /// # Errors
    /// The turn's definitions are not for [`Provider::Mcp`](crate::Provider::Mcp), or rmcp cannot read them.
    pub fn new<T, H>(turn: AsyncTurn<T>, handler: H) -> Result<Self, ServerError>
    where
        T: DispatchAsync<H>,
        H: Send + Sync + 'static,
    {
        let (definitions, shared) = (turn.definitions().clone(), Arc::new((turn, handler)));
        let served = ServedTools::new(definitions, move |call, context| {
            let shared = Arc::clone(&shared);
            Box::pin(async move { Some(shared.0.run_single(call, &shared.1, &context).await) })
        });
        served.map(Self::of)
    }

    /// A server for a generated `Handler`, whose calls run on tokio's blocking threads.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn blocking<T, H>(turn: Turn<T>, handler: H) -> Result<Self, ServerError>
    where
        T: Dispatch<H>,
        H: Send + Sync + 'static,
    {
        let (definitions, shared) = (turn.definitions().clone(), Arc::new((turn, handler)));
        let served = ServedTools::new(definitions, move |call, context| {
            let shared = Arc::clone(&shared);
            let task = spawn_blocking(move || shared.0.run_single(call, &shared.1, &context));
            Box::pin(async { task.await.ok() })
        });
        served.map(Self::of)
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

    /// Offers each request only the tools for which `filter` holds, given the request's context and
    /// the tool's own name. To that request the others do not exist. Several filters must all hold.
    pub fn offer(
        mut self,
        filter: impl Fn(&Context, &str) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.filters.push(Arc::new(filter));
        self
    }

    /// Makes this server and its clones serve the tools and the handler of `other`, and tells the
    /// clients. Calls that are running finish as they began. All other settings stay.
    pub fn replace(&self, other: &Self) {
        let served = Arc::clone(&other.served.borrow());
        self.served.send_replace(served);
        for (peer, runtime) in self.open_sessions().iter() {
            let peer = peer.clone();
            runtime.spawn(async move { peer.notify_tool_list_changed().await });
        }
    }

    /// Tells the clients to list the tools again, as when a [filter](Self::offer) now gives other answers.
    pub fn announce(&self) {
        self.replace(self);
    }

    /// Serves one client on standard input and output, until it leaves.
    ///
    /// # Errors
    /// The client does not speak MCP, or the streams fail.
    pub async fn serve_stdio(self) -> io::Result<()> {
        let (input, output) = rmcp::transport::stdio();
        let service = self.serve(pipes(input, output)).await.map_err(io::Error::other)?;
        service.waiting().await.map(drop).map_err(io::Error::other)
    }

    fn of(served: ServedTools) -> Self {
        let capabilities = ServerCapabilities::builder().enable_tools().enable_tool_list_changed();
        let config = ServerConfig::new(capabilities.build())
            .with_server_info(Implementation::new("toolcast", env!("CARGO_PKG_VERSION")));
        let served = watch::Sender::new(Arc::new(served));
        Self {
            served,
            sessions: Arc::default(),
            filters: Vec::new(),
            config,
            context: Context::new(),
        }
    }

    fn open_sessions(&self) -> std::sync::MutexGuard<'_, Vec<Session>> {
        let mut sessions = self.sessions.lock().unwrap_or_else(PoisonError::into_inner);
        sessions.retain(|(peer, _)| !peer.is_transport_closed());
        sessions
    }

    /// A filter that panics offers nothing.
    fn is_offered(&self, context: &Context, tool: &Definition) -> bool {
        self.filters
            .iter()
            .all(|filter| catch_panic(|| filter(context, tool.name())).unwrap_or(false))
    }

    fn context_of(&self, request: RequestContext<RoleServer>) -> Context {
        let id = match &request.id {
            RequestId::Number(number) => itoa::Buffer::new().format(*number).into(),
            RequestId::String(text) => (**text).into(),
        };
        self.context.clone().with_short_id(Some(id)).with(request)
    }

    /// Checks that the call's tool is offered, and its headers.
    fn admit(
        &self,
        call: CallToolRequestParams,
        context: &Context,
    ) -> Result<(Arc<ServedTools>, SingleCall), ErrorData> {
        let (served, request) = (Arc::clone(&self.served.borrow()), request_in(context));
        let is_offered = |tool: &&Definition| self.is_offered(context, tool);
        if served.definitions.resolve(&call.name).filter(is_offered).is_none() {
            let offered = served.definitions.tools().iter().filter(is_offered);
            let names: Vec<_> = offered.map(Definition::wire_name).collect();
            let error = CallError::unknown_tool(&call.name, &names);
            return Err(ErrorData::invalid_params(error.to_string(), None));
        }
        if !self.filters.is_empty()
            && let (Some(http), Some(tool)) =
                (request.extensions.get::<Parts>(), served.get(&call.name))
        {
            headers::check(&http.headers, &tool.input_schema, call.arguments.as_ref())
                .map_err(|mismatch| ErrorData::header_mismatch(mismatch, None))?;
        }
        Ok((served, single_call(call, request)))
    }
}

fn response_to(
    finished: Option<Finished>,
    request: &RequestContext<RoleServer>,
) -> Result<CallToolResponse, ErrorData> {
    let internal = |message: String| ErrorData::internal_error(message, None);
    let (outcome, result) =
        finished.as_deref().ok_or_else(|| internal("the server is shutting down".into()))?;
    // The client may not be told why, so the log is the only place for it.
    match outcome.result() {
        Err(error) if error.is_fatal() => {
            tracing::error!(tool = outcome.name(), ?error, "fatal")
        }
        Err(error) if error.is_hidden() => {
            tracing::warn!(tool = outcome.name(), ?error, "failed")
        }
        _ => {}
    }
    match result.status {
        Status::UnknownTool => Err(ErrorData::invalid_params(result.reply.to_string(), None)),
        Status::Fatal => Err(internal(result.reply.to_string())),
        Status::Success | Status::Failure => {
            let result = result_of(result, takes_any(request));
            result.map(Into::into).map_err(|error| internal(error.to_string()))
        }
    }
}

/// The request that a context was made of. It stays there, since a copy takes a dozen atomic steps.
fn request_in(context: &Context) -> &RequestContext<RoleServer> {
    context.get().expect("`context_of` has added it")
}

/// Runs a call, passing the client's cancellation in and the handler's progress out.
async fn run_call(
    served: &ServedTools,
    call: SingleCall,
    context: Context,
    request: &RequestContext<RoleServer>,
) -> Option<Finished> {
    let cancellation = Cancellation::new();
    let unfinished = OnDrop::new(|| cancellation.cancel());
    let context = context.with_cancellation(cancellation.clone());
    let run = |context| async {
        // A call that the client has given up on already does not start.
        if request.ct.is_cancelled() {
            cancellation.cancel();
        }
        let mut running = (served.run)(call, context);
        tokio::select! {
            biased;
            outcome = &mut running => return outcome,
            () = request.ct.cancelled() => cancellation.cancel(),
        }
        running.await
    };
    let outcome = match request.meta.get_progress_token() {
        Some(token) => Box::pin(progress::with_reports(context, token, &request.peer, run)).await,
        None => run(context.without_progress()).await,
    };
    unfinished.disarm();
    outcome
}

fn single_call(call: CallToolRequestParams, request: &RequestContext<RoleServer>) -> SingleCall {
    match arguments_as_sent(request) {
        Some(text) => SingleCall::as_sent(call.name.into(), text),
        None => SingleCall::parsed(call.name.into(), &call.arguments.unwrap_or_default().into()),
    }
}

fn arguments_as_sent(request: &RequestContext<RoleServer>) -> Option<String> {
    let of_http = || request.extensions.get::<Parts>()?.extensions.get();
    let RequestText(text) = request.extensions.get().or_else(of_http)?;
    let message = Envelope::scan(text).ok()?;
    let arguments = message.root().get("params").get("arguments");
    (arguments.is_object() && message.mismatch().is_none()).then(|| arguments.json().into())
}

fn takes_any(request: &RequestContext<RoleServer>) -> bool {
    request.protocol_version().is_some_and(|version| takes_any_output(version.as_str()))
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        self.config.clone()
    }

    /// rmcp checks a call's headers against this, and would tell anyone what a hidden tool's are.
    fn get_tool(&self, name: &str) -> Option<Tool> {
        self.served.borrow().get(name).filter(|_| self.filters.is_empty()).cloned()
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        self.open_sessions().push((context.peer, Handle::current()));
    }

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        Some(requested.clone())
    }

    fn listen(
        &self,
        subscription: SubscriptionContext,
    ) -> impl Future<Output = Result<(), ErrorData>> + Send + '_ {
        // rmcp copies each request's future several times, and that is as large as the largest of these.
        Box::pin(async move {
            let mut changes = self.served.subscribe();
            loop {
                tokio::select! {
                    () = subscription.cancelled() => return Ok(()),
                    // It fails for a client that did not ask for this notice.
                    Ok(()) = changes.changed() => drop(subscription.sink().notify_tool_list_changed().await),
                }
            }
        })
    }

    async fn list_tools(
        &self,
        page: Option<PaginatedRequestParams>,
        request: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        if page.is_some_and(|page| page.cursor.is_some()) {
            return Err(ErrorData::invalid_params("unknown cursor: this list has one page", None));
        }
        let (served, takes_any) = (Arc::clone(&self.served.borrow()), takes_any(&request));
        let context = self.context_of(request);
        let tools = served.list(takes_any, |tool| self.is_offered(&context, tool));
        let mut list = ListToolsResult::with_all_items(tools);
        if !self.filters.is_empty() && takes_any {
            list.cache_scope = Some(CacheScope::Private);
        }
        Ok(list)
    }

    fn call_tool(
        &self,
        call: CallToolRequestParams,
        request: RequestContext<RoleServer>,
    ) -> impl Future<Output = Result<CallToolResponse, ErrorData>> + Send + '_ {
        let context = self.context_of(request);
        let admitted = self.admit(call, &context);
        // Boxed for the same reason as `listen`.
        Box::pin(async move {
            let ((served, call), request) = (admitted?, request_in(&context));
            response_to(run_call(&served, call, context.clone(), request).await, request)
        })
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Server").field("config", &self.config).finish_non_exhaustive()
    }
}
