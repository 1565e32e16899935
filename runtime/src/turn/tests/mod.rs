//! The turn on a small toolset, written as the generator would write it.

mod approvals;
mod calls;
mod concurrency;
mod endings;
mod formats;
mod history;
mod images;
mod mangled;
mod markup;
mod repeats;
mod restarts;
mod rounds;
mod saved;
mod streams;
mod watching;

use std::pin::pin;
use std::sync::{Arc, LazyLock, Mutex};
use std::task::{self, Poll, Waker};

use serde::Serialize;
use serde_json::{Value, json};

use crate::decode::{Decode, Decoded, Reader};
use crate::schema::Rules;
use crate::tool::ToolSpec;
use crate::*;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Tool {
    /// Does what `how` says. Most providers refuse its name.
    Act,
    Add,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub(super) enum Call {
    Act(Value),
    Add(Add),
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(transparent)]
pub(super) struct Add(pub Value);

fn spec(name: &'static str, schema: &'static str) -> ToolSpec {
    let graph = toolcast_compile::Compiled::output(
        &crate::json::Json::parse(schema).unwrap(),
        crate::Reading::Strict,
    )
    .unwrap()
    .graph;
    let notes = crate::schema::Annotated::part_of(&graph, 0, true).notes();
    let rules = Box::leak(Box::new(Rules::new(Rules::write(&graph).leak())));
    ToolSpec {
        name,
        description: "",
        schema: crate::schema::StoredSchema::new(notes.leak()),
        output_schema: None,
        extra: "{}",
        rules,
    }
}

static ACT: LazyLock<ToolSpec> = LazyLock::new(|| {
    spec("act now", r#"{"type":"object","properties":{"how":{"type":"string"}}}"#)
});
static ADD: LazyLock<ToolSpec> = LazyLock::new(|| {
    spec(
        "add",
        r#"{"type":"object","required":["a"],"additionalProperties":false,
            "properties":{"a":{"type":"integer","maximum":100},"b":{"type":"integer"}}}"#,
    )
});

impl Decode for Add {
    fn decode(reader: &mut Reader<'_>) -> Decoded<Self> {
        let fits = reader.fits(ADD.rules, ADD.root())?;
        crate::decode::require(fits)?;
        Value::decode(reader).map(Self)
    }
}

impl Arguments for Add {
    fn spec() -> &'static ToolSpec {
        &ADD
    }
}

impl Toolset for Tool {
    type Call = Call;
    type Partial = std::convert::Infallible;

    const ALL: &'static [Self] = &[Self::Act, Self::Add];

    fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|tool| tool.name() == name)
    }

    fn of(call: &Call) -> Self {
        if matches!(call, Call::Act(_)) { Self::Act } else { Self::Add }
    }

    fn spec(self) -> &'static ToolSpec {
        if self == Self::Act { &ACT } else { &ADD }
    }

    fn decode(self, reader: &mut Reader<'_>) -> Result<Call, CallError> {
        match self {
            Self::Act => crate::tool::call(reader, Call::Act, &ACT),
            Self::Add => crate::tool::call(reader, Call::Add, &ADD),
        }
    }
}

/// Records what it is asked to do.
#[derive(Default)]
pub(super) struct Recorder {
    log: Mutex<Vec<String>>,
    contexts: Mutex<Vec<Context>>,
}

impl Recorder {
    fn note(&self, event: &str, context: &Context) {
        self.log.lock().unwrap().push(format!("{event} {}", context.call_id().unwrap_or("-")));
    }

    pub fn log(&self) -> Vec<String> {
        self.log.lock().unwrap().clone()
    }
}

impl Dispatch<Recorder> for Tool {
    fn dispatch(handler: &Recorder, call: Call, context: &Context) -> Result<Reply, ToolError> {
        handler.note("run", context);
        let arguments = match call {
            Call::Add(Add(terms)) => {
                let sum: i64 = ["a", "b"].iter().filter_map(|key| terms[key].as_i64()).sum();
                return Ok(json!({ "sum": sum }).into());
            }
            Call::Act(arguments) => arguments,
        };
        match arguments["how"].as_str() {
            Some("fail") => Err(ToolError::new("no such file")),
            Some("fatal") => Err(ToolError::fatal("the secret database is gone")),
            Some("panic") => panic!("a secret assertion"),
            Some("image") => Ok(Reply::text("chart").and(Reply::image("image/png", *b"png"))),
            Some(text) => Ok(text.into()),
            None => Ok(Reply::empty()),
        }
    }
}

impl DispatchAsync<Recorder> for Tool {
    /// Yields once for each `z` in `how`, and for ever if that is `hang`.
    async fn dispatch_async(
        handler: &Recorder,
        call: Call,
        context: &Context,
    ) -> Result<Reply, ToolError> {
        handler.note("start", context);
        handler.contexts.lock().unwrap().push(context.clone());
        let how = if let Call::Act(act) = &call { act["how"].as_str().unwrap_or("") } else { "" };
        if how == "hang" {
            std::future::pending::<()>().await;
        }
        for _ in 0..how.matches('z').count() {
            yield_now().await;
        }
        Self::dispatch(handler, call, context)
    }
}

async fn yield_now() {
    let mut yielded = false;
    std::future::poll_fn(|task| {
        task.waker().wake_by_ref();
        if std::mem::replace(&mut yielded, true) { Poll::Ready(()) } else { Poll::Pending }
    })
    .await;
}

pub(super) fn block_on<F: Future + Send>(future: F) -> F::Output {
    pollster::block_on(future)
}

fn definitions(provider: Provider) -> Definitions {
    Definitions::of::<Tool>(provider).unwrap()
}

fn turn() -> Turn<Tool> {
    Turn::new(&definitions(Provider::OpenAiChat))
}

fn decision(arguments: &str) -> Decision {
    match arguments {
        r#"{"how":"ask"}"# => Decision::Defer,
        r#"{"how":"cached"}"# => Decision::Reply("from the cache".into()),
        r#"{"how":"never"}"# => Decision::Refuse(ToolError::new("never")),
        _ => Decision::Allow,
    }
}

fn asking() -> Turn<Tool> {
    turn().decide(|call| decision(&call.arguments_json()))
}

/// The round, saved and loaded from inside a type that serde buffers.
fn reloaded(round: &Round) -> Round {
    #[derive(serde::Deserialize)]
    #[serde(tag = "state")]
    enum Buffered {
        Paused { round: Round },
    }
    let saved = json!({ "state": "Paused", "round": round });
    let Buffered::Paused { round } = serde_json::from_value(saved).unwrap();
    round
}

/// Runs `response` with the defaults, and gives the handler's log too.
pub(super) fn run(provider: Provider, response: &str) -> (Outcome, Vec<String>) {
    let handler = Recorder::default();
    let turn = Turn::<Tool>::new(&definitions(provider));
    // Whatever is read must also load again.
    let round = reloaded(&turn.read(response).unwrap());
    (turn.resume(round, &handler, &Context::new()).unwrap(), handler.log())
}

/// What came of `response`, whether or not it was finished, and the handler's log.
fn outcome_of(provider: Provider, response: &Value) -> (Ending, bool, Vec<Value>, Vec<String>) {
    let (turn, handler) = (Turn::<Tool>::new(&definitions(provider)), Recorder::default());
    let round = reloaded(&turn.read(&response.to_string()).unwrap());
    let result = turn.resume(round, &handler, &Context::new());
    let outcome = result.as_ref().unwrap_or_else(|error| error.outcome().unwrap());
    let is_done = result.is_ok() && outcome.is_done();
    (outcome.ending(), is_done, parsed(outcome), handler.log())
}

fn parsed(outcome: &Outcome) -> Vec<Value> {
    outcome.messages().iter().map(|message| message.as_json().parse().unwrap()).collect()
}

/// A Chat Completions response whose calls have the ids `0`, `1` and so on.
fn chat(calls: &[(&str, &str)]) -> String {
    let call = |(id, (name, arguments)): (usize, &(&str, &str))| json!({"id": id.to_string(), "function": {"name": name, "arguments": arguments}});
    let calls: Vec<_> = calls.iter().enumerate().map(call).collect();
    json!({"choices": [{"message": {"role": "assistant", "tool_calls": calls}}]}).to_string()
}

/// A response that calls `act now` once for each of `hows`.
fn acts(hows: &[&str]) -> String {
    let definitions = definitions(Provider::OpenAiChat);
    let alias = definitions.get("act now").unwrap().alias().unwrap();
    let arguments: Vec<_> = hows.iter().map(|how| json!({ "how": how }).to_string()).collect();
    chat(&arguments.iter().map(|text| (alias, text.as_str())).collect::<Vec<_>>())
}

/// What the model is told of each call of a Chat Completions response.
fn contents(outcome: &Outcome) -> Vec<String> {
    let content = |message: &Message| {
        let message: Value = serde_json::from_str(message.as_json()).unwrap();
        message["content"].as_str().unwrap().to_owned()
    };
    outcome.messages()[1..].iter().map(content).collect()
}

#[test]
fn public_types_can_be_printed_and_shared_between_threads() {
    macro_rules! shareable {
        ($($name:ty),*) => {$( is_shareable::<$name>(); )*};
    }
    fn is_shareable<T: std::fmt::Debug + Send + Sync + Unpin + 'static>() {}

    shareable!(Turn<Tool>, AsyncTurn<Tool>, PendingCall<Tool>, Outcome, TurnError, Assembler);
    shareable!(Round, FinishedCall, Decision, Message, Watch<Tool>, Event);
    shareable!(Definitions, DefinitionsBuilder, DefinitionsError, Registry, RegistryError);
    shareable!(Context, Cancellation, Reply, ToolError, CallError, Repair, Options, ToolInfo);
}
