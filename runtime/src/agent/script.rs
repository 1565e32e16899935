//! A model that does as it is told, for tests.

use std::collections::VecDeque;
use std::fmt::{self, Display};
use std::future::ready;
use std::io::{self, Cursor};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use futures_util::future::BoxFuture;
use futures_util::{FutureExt, StreamExt, stream};
use http::header::{CONTENT_TYPE, RETRY_AFTER};
use serde_json::Value;

use super::settings::Offer;
use super::{AsyncResponse, AsyncSender, Request, Response, Sender};
use crate::provider::scripted_response;

/// A sender for either agent that needs no network. It gives its responses in order, in the format of the agent's
/// provider, and keeps the requests. Clones share both.
///
/// Responses are whole, even to a request for a stream. A request after the last one is an error.
///
/// ```
/// use toolcast_runtime::agent::{Agent, Model, Script};
/// use toolcast_runtime::{Context, NoTools, Provider, Registry, Reply, ToolInfo, Turn, Value};
///
/// let mut registry = Registry::new();
/// registry.register_with(ToolInfo::new("tide", ""), |_: Value, _| Ok(Reply::text("4.2 m")))?;
/// let turn = Turn::<NoTools>::new(&registry.definitions(Provider::OpenAiChat)?).registry(&registry)?;
///
/// let script = Script::new().call("tide", "{}").error(429, "Slow down.").text("It is high.");
/// let agent = Agent::new(Model::new(Provider::OpenAiChat, "http://model.test", "a-model"), turn, script.clone())?;
/// assert_eq!(agent.run(&mut agent.conversation("How is the tide?"), &(), &Context::new())?, "It is high.");
/// assert_eq!(script.bodies()[2]["messages"][2]["content"], "4.2 m");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Script(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    steps: VecDeque<Step>,
    requests: Vec<Request>,
}

enum Step {
    Text(String),
    /// Each is a tool's own name, and arguments.
    Calls(Vec<(String, String)>),
    Answer(String),
    Error(u16, String),
    Response(Box<http::Response<Vec<u8>>>),
}

impl Script {
    /// A script with no response yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The model says `text`, and makes no call.
    pub fn text(self, text: &str) -> Self {
        self.then(Step::Text(text.into()))
    }

    /// The model calls the tool `name`. The `arguments` are JSON, as a `Value` or as text, and need not be valid.
    pub fn call(self, name: &str, arguments: impl Display) -> Self {
        self.calls([(name, arguments)])
    }

    /// The model makes several calls in one response.
    pub fn calls<'a>(self, calls: impl IntoIterator<Item = (&'a str, impl Display)>) -> Self {
        let calls = calls.into_iter().map(|(name, arguments)| (name.into(), arguments.to_string()));
        self.then(Step::Calls(calls.collect()))
    }

    /// The model gives the typed answer `json`, in whichever form it was asked for.
    pub fn answer(self, json: impl Display) -> Self {
        self.then(Step::Answer(json.to_string()))
    }

    /// The provider fails with this HTTP status and body, and asks for no wait.
    pub fn error(self, status: u16, body: impl Display) -> Self {
        self.then(Step::Error(status, body.to_string()))
    }

    /// The server sends exactly this, such as a stream that was recorded.
    pub fn response(self, response: http::Response<impl Into<Vec<u8>>>) -> Self {
        self.then(Step::Response(Box::new(response.map(Into::into))))
    }

    /// The requests so far.
    pub fn requests(&self) -> Vec<Request> {
        self.state().requests.clone()
    }

    /// The body of each request so far. One that is not JSON is `null`.
    pub fn bodies(&self) -> Vec<Value> {
        let body = |request: &Request| serde_json::from_slice(request.body()).unwrap_or_default();
        self.state().requests.iter().map(body).collect()
    }

    fn then(self, step: Step) -> Self {
        self.state().steps.push_back(step);
        self
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn respond(&self, request: Request) -> io::Result<http::Response<Vec<u8>>> {
        let misuse = |message: String| io::Error::new(io::ErrorKind::InvalidInput, message);
        let (mut state, offer) = (self.state(), request.extensions().get::<Offer>().cloned());
        state.requests.push(request);
        let number = state.requests.len();
        let Offer { tools, answer_tool } =
            offer.ok_or_else(|| misuse("a script takes only an agent's own requests".into()))?;
        let json = |status: u16, body: String| {
            let head = http::Response::builder().status(status).header(RETRY_AFTER, 0);
            head.header(CONTENT_TYPE, "application/json")
                .body(body.into())
                .map_err(|error| misuse(error.to_string()))
        };
        let (text, calls) = match (state.steps.pop_front(), answer_tool) {
            (None, _) => {
                return Err(misuse(format!("the script has no response for request {number}")));
            }
            (Some(Step::Response(response)), _) => return Ok(*response),
            (Some(Step::Error(status, body)), _) => return json(status, body),
            (Some(Step::Calls(calls)), _) => (String::new(), calls),
            (Some(Step::Answer(answer)), Some(tool)) => (String::new(), vec![(tool, answer)]),
            (Some(Step::Answer(text) | Step::Text(text)), _) => (text, Vec::new()),
        };
        let sent = |(place, (name, arguments)): (usize, (String, String))| {
            let name = tools.get(&name).map_or(name, |tool| tool.wire_name().into());
            [format!("call_{number}_{place}"), name, arguments]
        };
        let calls: Vec<_> = calls.into_iter().enumerate().map(sent).collect();
        json(200, scripted_response(tools.provider(), &text, &calls))
    }
}

/// Leaves out the requests, whose URL may hold a key.
impl fmt::Debug for Script {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = self.state();
        write!(
            formatter,
            "Script({} requests, {} responses left)",
            state.requests.len(),
            state.steps.len()
        )
    }
}

impl Sender for Script {
    fn send(&self, request: Request) -> io::Result<Response> {
        Ok(self.respond(request)?.map(|body| Box::new(Cursor::new(body)) as _))
    }
}

impl AsyncSender for Script {
    fn send(&self, request: Request) -> BoxFuture<'static, io::Result<AsyncResponse>> {
        let chunks = |body: Vec<u8>| stream::iter([Ok(body.into())]).boxed();
        ready(self.respond(request).map(|response| response.map(chunks))).boxed()
    }
}
