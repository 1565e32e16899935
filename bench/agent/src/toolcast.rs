//! toolcast's two agents.

use std::hint::black_box;
use std::io::{self, Read};

use bytes::{Buf, Bytes};
use futures::executor::block_on;
use futures::{future, stream};
use toolcast_runtime::agent::{
    Agent, AgentError, AgentEvent, AsyncAgent, Conversation, Model, Request,
};
use toolcast_runtime::{AsyncTurn, Context, Definitions, Reply, ToolError, Turn};

use crate::Result;
use crate::server::Chunks;
use crate::task::{KEY, MAX_TOKENS, MODEL, QUESTION, Run, SYSTEM, Task, URL, find_notes};
use crate::tools::{self, Call, Tool};

pub fn blocking(task: &Task) -> Result<Run> {
    let (server, is_streamed) = (task.server.clone(), task.server.is_streamed);
    let sender = move |request: Request| {
        Ok(server.respond(request.into_body().into()).map(|rest| Body(Bytes::new(), rest)))
    };
    let agent = Agent::new(model(task), Turn::<Tool>::new(&definitions(task)?), sender)?;
    let agent = agent.system(SYSTEM).max_steps(task.max_steps);
    after_history(task, move |conversation, context| match is_streamed {
        true => agent.run_with(conversation, &Notes, context, listen),
        false => agent.run(conversation, &Notes, context),
    })
}

pub fn concurrent(task: &Task) -> Result<Run> {
    let (server, is_streamed) = (task.server.clone(), task.server.is_streamed);
    let sender = move |request: Request| {
        let response = server.respond(request.into_body().into());
        future::ok(response.map(|chunks| stream::iter(chunks.map(Ok))))
    };
    let agent = AsyncAgent::new(model(task), AsyncTurn::<Tool>::new(&definitions(task)?), sender)?;
    let agent = agent.system(SYSTEM).max_steps(task.max_steps);
    after_history(task, move |conversation, context| match is_streamed {
        true => block_on(agent.run_with(conversation, &Notes, context, listen)),
        false => block_on(agent.run(conversation, &Notes, context)),
    })
}

fn model(task: &Task) -> Model {
    Model::new(task.provider, URL, MODEL)
        .key(KEY)
        .max_tokens(MAX_TOKENS)
        .stream(task.server.is_streamed)
}

fn definitions(task: &Task) -> Result<Definitions> {
    Ok(Definitions::builder(task.provider).tools(task.tools).build()?)
}

fn after_history(
    task: &Task,
    run: impl Fn(&mut Conversation, &Context) -> Result<String, AgentError> + 'static,
) -> Result<Run> {
    let mut history = Conversation::new(task.provider, QUESTION);
    run(&mut history, &Context::new())?;
    Ok(Box::new(move || {
        let messages = history.messages().iter().cloned();
        let mut conversation = Conversation::from_messages(history.provider(), messages);
        conversation.say(QUESTION);
        Ok(run(&mut conversation, &Context::new())?)
    }))
}

fn listen(event: AgentEvent<'_, Tool>) {
    black_box(&event);
}

struct Notes;

impl tools::Handler for Notes {
    fn fallback(&self, call: Call, _: &Context) -> Result<Reply, ToolError> {
        let Call::FindNotes(args) = call else { unreachable!("no other tool is called") };
        Ok(Reply::text(find_notes(&args.text, args.count.get(), args.order)))
    }
}

impl tools::AsyncHandler for Notes {
    async fn fallback(&self, call: Call, context: &Context) -> Result<Reply, ToolError> {
        tools::Handler::fallback(self, call, context)
    }
}

/// The current chunk and the rest. A read gives at most one, as the async agents get them.
struct Body(Bytes, Chunks);

impl Read for Body {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.0.is_empty() {
            self.0 = self.1.next().unwrap_or_default();
        }
        (&mut self.0).reader().read(buffer)
    }
}
