//! An agent loop on `async-openai`, for any server that speaks Chat Completions.

mod tools {
    toolcast_runtime::include_tools!();
}

use std::error::Error;
use std::io::{self, Write};
use std::time::Duration;

use async_openai::Client;
use async_openai::config::OpenAIConfig;
use clap::Parser;
use futures_util::StreamExt;
use serde::Serialize;
use serde_json::value::RawValue;
use toolcast_runtime::{
    Assembler, AsyncTurn, Context, Definitions, Ending, Message, Provider, Reply, ToolError,
};

use crate::tools::{AsyncHandler, Tool, compound_interest};

const PROVIDER: Provider = Provider::OpenAiChat;
const MAX_TURNS: usize = 10;

/// Answers a question with a model and a calculator. A key, if needed, is read from AGENT_API_KEY.
#[derive(Parser)]
struct Arguments {
    /// The server's address, up to `/chat/completions`
    #[arg(long)]
    base_url: String,
    #[arg(long)]
    model: String,
    /// Print the answer as it comes
    #[arg(long)]
    stream: bool,
    question: String,
}

/// Our own request type, so that the assistant's messages go back exactly as they came.
#[derive(Serialize)]
struct Request<'a> {
    model: &'a str,
    messages: &'a [Message],
    tools: &'a Definitions,
    stream: bool,
}

struct Calculator;

impl AsyncHandler for Calculator {
    async fn compound_interest(
        &self,
        args: compound_interest::Args,
        _: &Context,
    ) -> Result<Reply, ToolError> {
        let growth = (1.0 + args.rate.get()).powi(args.years.get().try_into()?);
        Ok(format!("{:.2}", args.principal.get() * growth).into())
    }
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let Arguments { base_url, model, stream, question } = Arguments::parse();
    let client = connect(&base_url)?;
    let tools = Definitions::of::<Tool>(PROVIDER)?;
    let turn = AsyncTurn::<Tool>::new(&tools).concurrency(4).timeout(Duration::from_secs(30));

    let mut messages = vec![Message::user(PROVIDER, &question)];
    for _ in 0..MAX_TURNS {
        let request = Request { model: &model, messages: &messages, tools: &tools, stream };
        let response = send(&client, &request).await?;
        let outcome = turn.run(&response, &Calculator, &Context::new()).await?;
        if !outcome.text().is_empty() {
            println!("{}", if stream { "" } else { outcome.text() });
        }
        if outcome.is_done() {
            return match outcome.ending() {
                Ending::Complete => Ok(()),
                ending => Err(format!("the answer ended early: {ending:?}").into()),
            };
        }
        messages.extend(outcome.into_messages());
    }
    Err(format!("no answer after {MAX_TURNS} turns").into())
}

/// Sets each thing that the library would take from the environment, so that the user's OpenAI
/// key never goes to another server.
fn connect(base_url: &str) -> Result<Client<OpenAIConfig>, Box<dyn Error>> {
    if base_url.starts_with("https:") && !cfg!(feature = "https") {
        return Err("build with `--features https` to reach that address".into());
    }
    let config = OpenAIConfig::new()
        .with_api_base(base_url.trim_end_matches('/'))
        .with_api_key(std::env::var("AGENT_API_KEY").unwrap_or_default())
        .with_org_id("")
        .with_project_id("");
    Ok(Client::with_config(config))
}

/// The whole response, as JSON text.
async fn send(
    client: &Client<OpenAIConfig>,
    request: &Request<'_>,
) -> Result<String, Box<dyn Error>> {
    if !request.stream {
        let response: Box<RawValue> = client.chat().create_byot(request).await?;
        return Ok(response.get().into());
    }
    let mut chunks = client.chat().create_stream_byot::<_, Box<RawValue>>(request).await?;
    let mut assembler = Assembler::new(PROVIDER);
    while let Some(chunk) = chunks.next().await {
        print!("{}", assembler.push(chunk?.get())?);
        io::stdout().flush()?;
    }
    Ok(assembler.finish()?)
}
