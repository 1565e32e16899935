//! rig's agent.

use std::convert::Infallible;
use std::hint::black_box;

use bytes::Bytes;
use futures::executor::{block_on, block_on_stream};
use futures::{FutureExt, future, stream};
use rig_agent::agent::{MultiTurnStreamItem, PromptResponse};
use rig_agent::tool::{DynamicTool, Tool, ToolContext};
use rig_agent::{AgentBuilder, AgentRunner};
use rig_core::http_client::{self as http, HttpClientExt, LazyBody, Request, Response};
use rig_core::message::ToolName;
use rig_core::providers::anthropic::wire::AnthropicConfig;
use rig_core::providers::openai::OpenAIConfig;
use serde::Deserialize;
use serde_json::Value;
use toolcast_runtime::Provider;

use crate::server::Server;
use crate::task::{KEY, MAX_TOKENS, MODEL, QUESTION, Run, SYSTEM, Task, URL, find_notes};
use crate::{Result, tools};

pub fn agent(task: &Task) -> Result<Run> {
    let (server, is_streamed) = (task.server.clone(), task.server.is_streamed);
    let builder = match task.provider {
        Provider::Anthropic => AgentBuilder::new(
            AnthropicConfig::new(KEY).with_base_url(URL).connect(server).completion(MODEL),
        ),
        _ => {
            AgentBuilder::new(OpenAIConfig::new(KEY).with_base_url(URL).connect(server).chat(MODEL))
        }
    };
    let builder = builder.preamble(SYSTEM).max_tokens(MAX_TOKENS).default_max_turns(task.max_steps);
    let others = task.tools.iter().filter(|tool| tool.name() != FindNotes::NAME);
    let others = others.map(never_called).collect::<Result<_>>()?;
    let schema = tools::Tool::FindNotes.schema().parse()?;
    let agent = builder.tool(FindNotes(schema)).dynamic_tools(others).build();

    let history = finish(agent.prompt(QUESTION), is_streamed)?.messages;
    Ok(Box::new(move || {
        Ok(finish(agent.prompt(QUESTION).history(history.iter().cloned()), is_streamed)?.output())
    }))
}

fn finish(runner: AgentRunner, is_streamed: bool) -> Result<PromptResponse> {
    if !is_streamed {
        return Ok(block_on(runner.run())?);
    }
    for item in block_on_stream(runner.stream()) {
        if let MultiTurnStreamItem::FinalResponse(response) = black_box(item?) {
            return Ok(response);
        }
    }
    Err("rig's stream has no final response".into())
}

/// A typed tool needs a type of its own, so only the one that is called is typed.
fn never_called(tool: &tools::Tool) -> Result<DynamicTool> {
    let (name, schema) = (ToolName::new(tool.name())?, tool.schema().parse()?);
    Ok(DynamicTool::new(name, tool.description(), schema, |_| unreachable!()))
}

/// Holds its schema.
struct FindNotes(Value);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Args {
    text: String,
    count: Option<u8>,
    order: Option<Order>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Order {
    Best,
    Newest,
    Oldest,
}

impl Tool for FindNotes {
    const NAME: &str = "find_notes";
    type Args = Args;
    type Output = String;
    type Error = Infallible;

    fn description(&self) -> String {
        tools::Tool::FindNotes.description().to_owned()
    }

    fn parameters(&self) -> Value {
        self.0.clone()
    }

    async fn call(&self, _: &mut ToolContext, args: Args) -> Result<String, Infallible> {
        Ok(find_notes(&args.text, args.count.unwrap_or(5), args.order))
    }
}

impl HttpClientExt for Server {
    fn send<T: Into<Bytes> + Send, U: From<Bytes> + Send + 'static>(
        &self,
        request: Request<T>,
    ) -> impl Future<Output = http::Result<Response<LazyBody<U>>>> + Send + 'static {
        let response = self.respond(request.into_body().into());
        future::ok(
            response.map(|mut body| future::ok(body.next().unwrap_or_default().into()).boxed()),
        )
    }

    fn send_multipart<U: From<Bytes> + Send + 'static>(
        &self,
        _: Request<http::MultipartForm>,
    ) -> impl Future<Output = http::Result<Response<LazyBody<U>>>> + Send + 'static {
        future::lazy(|_| unreachable!("an agent uploads nothing"))
    }

    fn send_streaming<T: Into<Bytes> + Send>(
        &self,
        request: Request<T>,
    ) -> impl Future<Output = http::Result<http::StreamingResponse>> + Send {
        let response = self.respond(request.into_body().into());
        future::ok(response.map(|chunks| Box::pin(stream::iter(chunks.map(Ok))) as _))
    }
}
