//! Another MCP server's tools, forwarded through an rmcp client.

use std::error::Error;
use std::fmt;

use rmcp::model::{
    CallToolRequest, CallToolRequestParams, CancelledNotificationParam, ClientRequest,
    GetExtensions, JsonObject,
};
use rmcp::service::PeerRequestOptions;
use rmcp::{Peer, RoleClient};
use serde_json::Value;
use serde_json::value::RawValue;

use super::pipes::ResponseText;
use crate::check::CallError;
use crate::decode::Decode;
use crate::decode::entry::decode_text;
use crate::decode::rounding::{first_long, first_rounded};
use crate::json::Limits;
use crate::json::quote::Escaped;
use crate::provider::{Provider, ToolPage};
use crate::schema::Reading;
use crate::tool::{OnDrop, Reply, ReplyPart, ToolError};
use crate::turn::{Registry, RegistryError};

/// A server that never stops giving cursors is refused after this many.
const MAX_PAGES: usize = 1000;

/// Another MCP server, whose tools a [`Registry`] checks and forwards.
///
/// Connect to it with [`pipes`](super::pipes) where you can. On any other transport rmcp has
/// rounded a result's long numbers, so one with a float of 2<sup>53</sup> or more is refused,
/// unless its text repeats that.
///
/// A result keeps its blocks and their members, its structured content, `isError` and `_meta`. Those that a
/// reply has no field for are in [`Reply::extra`](crate::Reply::extra) and its parts' `extra`, and count
/// towards `max_result_bytes`. A block that is cut keeps only its audience, and a result that is cut has no
/// `_meta`. An `after` hook that makes a new reply drops them.
#[derive(Debug, Clone)]
#[must_use]
pub struct Upstream {
    peer: Peer<RoleClient>,
    prefix: String,
    reading: Reading,
}

impl Upstream {
    /// The server at the other end of a running client's `peer()`.
    pub fn new(peer: Peer<RoleClient>) -> Self {
        Self { peer, prefix: String::new(), reading: Reading::Standard }
    }

    /// Puts `prefix` before the name of each tool, to keep several servers apart.
    pub fn prefix(self, prefix: impl Into<String>) -> Self {
        Self { prefix: prefix.into(), ..self }
    }

    /// Sets how its schemas are read. The default is the standard reading, which is the server's own.
    pub fn reading(self, reading: Reading) -> Self {
        Self { reading, ..self }
    }

    /// Adds the tools of every page of its list to `registry`. Returns why any was left out: its
    /// name is taken, its schema cannot be enforced, or it is not as MCP defines a tool.
    ///
    /// # Errors
    /// The list cannot be fetched or read, or has over 1,000 pages. Nothing is added.
    pub async fn register(
        &self,
        registry: &mut Registry,
    ) -> Result<Vec<RegistryError>, UpstreamError> {
        let failed =
            |error: &dyn Error| UpstreamError(Escaped(&error.to_string(), 1000).to_string());
        let listed = self
            .peer
            .list_all_tools_with_max_pages(MAX_PAGES)
            .await
            .map_err(|error| failed(&error))?;
        let json = serde_json::json!({ "tools": listed.items }).to_string();
        let mut refused = Vec::new();
        for info in ToolPage::parse(&json).map_err(|error| failed(&error))?.tools {
            let (peer, name, mut own) =
                (self.peer.clone(), info.name().to_owned(), Registry::new());
            own.set_reading(self.reading);
            let known_as = format!("{}{name}", self.prefix);
            let closure = move |arguments, _| forward(peer, name, arguments);
            let added = own.register_async_with(info.renamed(&known_as), closure).and_then(|()| {
                // One such tool would fail the definitions of them all.
                own.definitions(Provider::Mcp)
                    .map_err(|error| RegistryError::new(&known_as, error.to_string()))?;
                registry.merge(&own)
            });
            refused.extend(added.err());
        }
        Ok(refused)
    }
}

async fn forward(
    peer: Peer<RoleClient>,
    name: String,
    arguments: Box<RawValue>,
) -> Result<Reply, ToolError> {
    let params = CallToolRequestParams::new(name).with_arguments(parse(arguments.get())?);
    let (mut request, text) =
        (ClientRequest::CallToolRequest(CallToolRequest::new(params)), ResponseText::default());
    request.extensions_mut().insert(text.clone());
    let handle = peer.send_cancellable_request(request, PeerRequestOptions::no_options()).await?;
    // Tells the server when a timeout or a cancellation drops the call.
    let notice = CancelledNotificationParam::new(Some(handle.id.clone()), None);
    let unanswered = OnDrop::new(|| {
        if let Ok(runtime) = tokio::runtime::Handle::try_current() {
            runtime.spawn(async move { peer.notify_cancelled(notice).await });
        }
    });
    let result = handle.await_response().await;
    unanswered.disarm();
    let result = result?;
    if let Some(text) = text.0.get() {
        return Reply::from_mcp(text);
    }
    let read = Reply::from_mcp(&serde_json::to_string(&result)?);
    if read.as_ref().map_or_else(|error| may_be_rounded(&error.for_model()), may_be_rounded) {
        return Err(ToolError::new(
            "the tool ran, but its result has a number that may have been rounded on its way",
        ));
    }
    read
}

/// The arguments as rmcp takes them, unless that changes them.
fn parse(json: &str) -> Result<JsonObject, ToolError> {
    if let Some(at) = first_long(json) {
        let why = "this number has too many digits to be passed on, so the call was not run";
        return Err(ToolError::new(CallError::other_at(None, json, at, why)));
    }
    // A server on serde_json would take such a key's string for JSON, which was never checked.
    let is_plain = |value: &Value| !value.to_string().contains("\"$serde_json::private::");
    match decode_text(json, Limits::NONE, Value::decode, |_| ()).ok().filter(is_plain) {
        Some(Value::Object(arguments)) => Ok(arguments),
        _ => {
            Err(ToolError::new("the arguments must be an object, with no key of serde_json's own"))
        }
    }
}

/// JSON that came as text has not been through rmcp's parser.
fn may_be_rounded(reply: &Reply) -> bool {
    let parsed = reply.parts().iter().filter_map(|part| match part {
        ReplyPart::Json { json, is_structured_only: true, .. } => Some(json.as_str()),
        part => part.extra(),
    });
    parsed.chain(reply.extra()).any(|json| first_rounded(json).is_some())
}

/// Why another server's tools could not be listed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UpstreamError(String);

impl fmt::Display for UpstreamError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "cannot list the other server's tools: {}", self.0)
    }
}

impl Error for UpstreamError {}
