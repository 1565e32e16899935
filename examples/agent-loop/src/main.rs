//! An agent for any provider. Writing a file needs the user's approval: the program saves its
//! conversation and exits, and goes on when it is run again.

mod desk;
mod show;
mod tools {
    toolcast_runtime::include_tools!();
}

use std::error::Error;
use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs};

use clap::{ArgGroup, Parser};
use toolcast_runtime::agent::{AgentErrorKind, AsyncAgent, Conversation, Model, Reqwest};
use toolcast_runtime::{AsyncTurn, Context, Decision, Definitions, Provider, ToolError};

use crate::desk::Desk;
use crate::tools::{Call, Tool, report};

/// Answers a question with a model, a calculator and files. A key, if needed, is read from AGENT_API_KEY.
#[derive(Parser)]
#[command(group = ArgGroup::new("start").required(true))]
struct Arguments {
    /// The API that the server speaks
    #[arg(long, default_value = "openai-chat")]
    provider: Provider,
    /// The server's address, such as `http://127.0.0.1:8080/v1`
    #[arg(long)]
    base_url: String,
    #[arg(long)]
    model: String,
    /// The system prompt
    #[arg(long, default_value = "")]
    system: String,
    /// The most tokens in one response
    #[arg(long)]
    max_tokens: Option<u64>,
    /// Ask for the answer as `{"total": NUMBER}`, and print that on the last line
    #[arg(long)]
    answer: bool,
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

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Arguments::parse();
    let (agent, mut conversation) = (agent(&arguments)?, conversation(&arguments)?);
    let (context, listener) = (Context::new(), show::listener(arguments.stream));
    let result = if arguments.answer {
        let agent = agent.answer::<report::Args>()?;
        let report = agent.run_with(&mut conversation, &Desk, &context, listener).await;
        report.map(|report| println!("{}", serde_json::json!(report)))
    } else {
        agent.run_with(&mut conversation, &Desk, &context, listener).await.map(drop)
    };
    let Err(error) = result else { return Ok(()) };

    // After an approval, even a failed run is kept: it records what has been written.
    let is_deferred = error.kind() == AgentErrorKind::Deferred;
    if is_deferred || arguments.question.is_none() {
        fs::write(&arguments.state, serde_json::to_string(&conversation)?)?;
    }
    for call in conversation.deferred() {
        let shown = show::printable(call.arguments());
        println!("{} {shown} waits for --approve or --decline", call.name());
    }
    if is_deferred { Ok(()) } else { Err(error.into()) }
}

fn agent(arguments: &Arguments) -> Result<AsyncAgent<Tool>, Box<dyn Error>> {
    if arguments.base_url.starts_with("https:") && !cfg!(feature = "https") {
        return Err("build with `--features https` to reach that address".into());
    }
    let model = Model::new(arguments.provider, &arguments.base_url, &arguments.model)
        .key(env::var("AGENT_API_KEY").unwrap_or_default())
        .stream(arguments.stream);
    let model = arguments.max_tokens.into_iter().fold(model, Model::max_tokens);
    let turn = AsyncTurn::<Tool>::new(&Definitions::of::<Tool>(arguments.provider)?)
        .timeout(Duration::from_secs(30))
        .decide(async |pending| match pending.call() {
            Some(Call::WriteFile(_)) => Decision::Defer,
            _ => Decision::Allow,
        });
    Ok(AsyncAgent::new(model, turn, Reqwest::new()?)?.system(&arguments.system).max_steps(10))
}

fn conversation(arguments: &Arguments) -> Result<Conversation, Box<dyn Error>> {
    let path = &arguments.state;
    if let Some(question) = &arguments.question {
        let waits =
            format!("a conversation waits in {}: pass --approve or --decline", path.display());
        return if path.exists() {
            Err(waits.into())
        } else {
            Ok(Conversation::new(arguments.provider, question))
        };
    }
    let mut conversation: Conversation = serde_json::from_str(&fs::read_to_string(path)?)?;
    // One answer must not be good for two runs.
    fs::rename(path, path.with_extension("resumed"))?;
    for call in conversation.deferred() {
        if arguments.approve {
            call.approve();
        } else {
            call.resolve(Err(ToolError::new("the user declined")));
        }
    }
    Ok(conversation)
}
