//! Agents on scripted models and senders, with no network.

mod answers;
mod failures;
mod pauses;
mod requests;
mod steps;
mod streams;

use std::sync::Mutex;

use serde_json::{Value, json};
use toolcast_end_to_end::harbour::{AsyncHandler, Handler, Tool, book_berth, tides_next};
use toolcast_runtime::agent::{
    Agent, AgentError, AgentEvent, Conversation, Model, Script, Sender, http,
};
use toolcast_runtime::{Context, Definitions, Provider, Reply, ToolError, Turn};

const CHAT: Provider = Provider::OpenAiChat;
const KEY: &str = "sk-harbour/0123456789abcdef";
const OBAN: &str = r#"{"port":"Oban"}"#;
const PLAN: &str = r#"{"reason":"high water","hour":12}"#;

fn providers() -> impl Iterator<Item = Provider> {
    Provider::ALL.iter().copied().filter(|&provider| provider != Provider::Mcp)
}

/// Notes each call. Berth 0 is fatal, and berth 1 never answers an async call.
#[derive(Default)]
struct Harbour(Mutex<Vec<String>>);

impl Harbour {
    fn log(&self) -> Vec<String> {
        self.0.lock().unwrap().clone()
    }
}

impl Handler for Harbour {
    fn tides_next(&self, args: tides_next::Args, _: &Context) -> Result<Reply, ToolError> {
        self.0.lock().unwrap().push(args.port.to_string());
        Ok("at noon".into())
    }

    fn book_berth(&self, args: book_berth::Args, _: &Context) -> Result<Reply, ToolError> {
        self.0.lock().unwrap().push(format!("berth {}", args.berth));
        if args.berth == 0 {
            Err(ToolError::fatal("the ledger is gone"))
        } else {
            Ok("booked".into())
        }
    }
}

impl AsyncHandler for Harbour {
    async fn tides_next(
        &self,
        args: tides_next::Args,
        context: &Context,
    ) -> Result<Reply, ToolError> {
        Handler::tides_next(self, args, context)
    }

    async fn book_berth(
        &self,
        args: book_berth::Args,
        context: &Context,
    ) -> Result<Reply, ToolError> {
        let (hangs, reply) = (args.berth == 1, Handler::book_berth(self, args, context));
        if hangs { std::future::pending().await } else { reply }
    }
}

fn model(provider: Provider) -> Model {
    Model::new(provider, "http://model.test/v1", "a-model").key(KEY)
}

fn tools(provider: Provider) -> Definitions {
    Definitions::of::<Tool>(provider).unwrap()
}

fn agent(model: Model, sender: &(impl Sender + Clone)) -> Agent<Tool> {
    let turn = Turn::new(&tools(model.provider()));
    Agent::new(model, turn, sender.clone()).unwrap()
}

/// All that came of one run.
struct Run<A> {
    result: Result<A, AgentError>,
    conversation: Conversation,
    events: Vec<String>,
    calls: Vec<String>,
}

fn run<A>(agent: &Agent<Tool, A>) -> Run<A> {
    resume(agent, agent.conversation("When do we sail?"))
}

fn resume<A>(agent: &Agent<Tool, A>, mut conversation: Conversation) -> Run<A> {
    let (harbour, mut events) = (Harbour::default(), Vec::new());
    let result = agent
        .run_with(&mut conversation, &harbour, &Context::new(), |it| events.push(describe(&it)));
    Run { result, conversation, events, calls: harbour.log() }
}

fn describe(event: &AgentEvent<'_, Tool>) -> String {
    match event {
        AgentEvent::Text(text) => format!("text {text}"),
        AgentEvent::Thinking(text) => format!("thinking {text}"),
        AgentEvent::CallStarted(number, call) => format!("started {number} {}", call.name()),
        AgentEvent::CallGrew(_, call) => format!("grew {}", call.snapshot_json()),
        AgentEvent::CallRefused(number, _) => format!("refused {number}"),
        AgentEvent::CallEnded(number, _) => format!("ended {number}"),
        AgentEvent::AnswerGrew(answer) => format!("answer {}", answer.snapshot_json()),
        AgentEvent::AnswerRefused(_) => "answer refused".into(),
        AgentEvent::Responded { .. } => "responded".into(),
        AgentEvent::Retrying { error, .. } => format!("retrying {:?}", error.kind()),
        AgentEvent::CallFinished(call) => {
            format!("finished {} {}", call.name(), call.result().is_ok())
        }
        AgentEvent::StepEnded(conversation) => format!("step {}", conversation.messages().len()),
        other => panic!("{other:?}"),
    }
}

/// The body of the request at `index`, as it was sent.
fn sent(script: &Script, index: usize) -> String {
    String::from_utf8(script.requests()[index].body().clone()).unwrap()
}

fn response<B>(kind: &str, body: B) -> http::Response<B> {
    http::Response::builder().header("content-type", kind).body(body).unwrap()
}

fn whole(body: &Value) -> http::Response<String> {
    response("application/json", body.to_string())
}

/// One event of a Chat Completions stream.
fn chunk(delta: Value, reason: Option<&str>) -> String {
    format!("data: {}\n\n", json!({"choices": [{"delta": delta, "finish_reason": reason}]}))
}

fn call_chunks(name: &str, fragments: &[&str]) -> String {
    let start = json!({"tool_calls": [{"index": 0, "id": "c1", "function": {"name": name}}]});
    let more =
        |it| chunk(json!({"tool_calls": [{"index": 0, "function": {"arguments": it}}]}), None);
    chunk(start, None) + &fragments.iter().map(more).collect::<String>()
}
