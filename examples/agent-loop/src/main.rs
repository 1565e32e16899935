//! An agent loop on `async-openai`, for any server that speaks Chat Completions. Writing a file
//! needs the user's approval: the program saves its state and exits, and goes on when it is run again.

mod desk;
mod model;
mod tools {
    toolcast_runtime::include_tools!();
}

use std::error::Error;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgGroup, Parser};
use serde::{Deserialize, Serialize};
use toolcast_runtime::{
    AsyncTurn, Context, Decision, Definitions, Message, Provider, Round, ToolError,
};

use crate::desk::Desk;
use crate::model::Request;
use crate::tools::{Call, Tool};

const PROVIDER: Provider = Provider::OpenAiChat;
const MAX_TURNS: usize = 10;

/// Answers a question with a model, a calculator and files. A key, if needed, is read from AGENT_API_KEY.
#[derive(Parser)]
#[command(group = ArgGroup::new("start").required(true))]
struct Arguments {
    /// The server's address, up to `/chat/completions`
    #[arg(long)]
    base_url: String,
    #[arg(long)]
    model: String,
    /// Show the answer and files as they come, and stop a bad call early
    #[arg(long)]
    stream: bool,
    /// Where the conversation waits for an approval
    #[arg(long, default_value = "paused.json")]
    state: PathBuf,
    /// Go on, and run the calls that wait
    #[arg(long, group = "start")]
    approve: bool,
    /// Go on without running them
    #[arg(long, group = "start")]
    decline: bool,
    #[arg(group = "start")]
    question: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct State {
    messages: Vec<Message>,
    round: Option<Round>,
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Arguments::parse();
    let client = model::connect(&arguments.base_url)?;
    let tools = Definitions::of::<Tool>(PROVIDER)?;
    let turn = AsyncTurn::<Tool>::new(&tools).timeout(Duration::from_secs(30));
    let turn = turn.decide(async |pending| match pending.call() {
        Some(Call::WriteFile(_)) => Decision::Defer,
        _ => Decision::Allow,
    });

    let State { mut messages, mut round } = start(&arguments)?;
    for _ in 0..MAX_TURNS {
        let request = Request {
            model: &arguments.model,
            messages: &messages,
            tools: &tools,
            stream: arguments.stream,
        };
        let round = match round.take() {
            Some(round) => round,
            None => {
                let round = model::ask(&client, &request, &turn).await?;
                print!("{}", if round.text().is_empty() { "" } else { "\n" });
                round
            }
        };
        match turn.resume(round, &Desk, &Context::new()).await {
            Ok(outcome) if outcome.is_done() => return Ok(()),
            Ok(outcome) => messages.extend(outcome.into_messages()),
            Err(error) => return pause(messages, error.into_round()?, &arguments),
        }
    }
    Err(format!("no answer after {MAX_TURNS} turns").into())
}

fn start(arguments: &Arguments) -> Result<State, Box<dyn Error>> {
    let path = &arguments.state;
    if let Some(question) = &arguments.question {
        if path.exists() {
            return Err(format!(
                "a conversation waits in {}: pass --approve or --decline",
                path.display()
            )
            .into());
        }
        return Ok(State { messages: vec![Message::user(PROVIDER, question)], round: None });
    }
    let mut state: State = serde_json::from_str(&fs::read_to_string(path)?)?;
    // One answer must not be good for two runs.
    fs::rename(path, path.with_extension("resumed"))?;
    for call in state.round.iter_mut().flat_map(Round::deferred) {
        if arguments.approve {
            call.approve();
        } else {
            call.resolve(Err(ToolError::new("the user declined")));
        }
    }
    Ok(state)
}

fn pause(
    messages: Vec<Message>,
    mut round: Round,
    arguments: &Arguments,
) -> Result<(), Box<dyn Error>> {
    for call in round.deferred() {
        println!(
            "{} {} waits for --approve or --decline",
            call.name(),
            model::printable(call.arguments())
        );
    }
    Ok(fs::write(
        &arguments.state,
        serde_json::to_string(&State { messages, round: Some(round) })?,
    )?)
}
