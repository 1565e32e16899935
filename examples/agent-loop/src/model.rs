//! One request to the model, whole or streamed.

use std::error::Error;
use std::io::{self, Write};

use async_openai::Client;
use async_openai::config::OpenAIConfig;
use futures_util::StreamExt;
use serde::Serialize;
use serde_json::value::RawValue;
use toolcast_runtime::{AsyncTurn, Definitions, Event, Message, Round};

use crate::tools::{Partial, Tool};

/// Our own request type, so that the assistant's messages go back exactly as they came.
#[derive(Serialize)]
pub struct Request<'a> {
    pub model: &'a str,
    pub messages: &'a [Message],
    pub tools: &'a Definitions,
    pub stream: bool,
}

/// Sets each thing that the library would take from the environment, so that the user's OpenAI
/// key never goes to another server.
pub fn connect(base_url: &str) -> Result<Client<OpenAIConfig>, Box<dyn Error>> {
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

/// Prints the answer, and gives the calls.
pub async fn ask(
    client: &Client<OpenAIConfig>,
    request: &Request<'_>,
    turn: &AsyncTurn<Tool>,
) -> Result<Round, Box<dyn Error>> {
    if !request.stream {
        let response: Box<RawValue> = client.chat().create_byot(request).await?;
        let round = turn.read(response.get())?;
        print!("{}", printable(round.text()));
        return Ok(round);
    }
    let mut chunks = client.chat().create_stream_byot::<_, Box<RawValue>>(request).await?;
    let mut watch = turn.watch();
    while let Some(chunk) = chunks.next().await {
        for event in watch.push(chunk?.get())? {
            match event {
                Event::Text(text) => print!("{}", printable(&text)),
                Event::ArgumentsGrew { call } => {
                    if let Some(Partial::WriteFile(file)) = watch[call].partial()
                        && let (Some(name), Some(content)) = (&file.name, &file.content)
                    {
                        eprint!("\r{name}: {} bytes", content.len());
                    }
                }
                Event::CallEnded { call } if watch[call].partial().is_some() => eprintln!(),
                // Dropping the connection is what stops the server from writing the rest.
                Event::CallRefused { error, .. } => {
                    eprintln!("stopped early: {}", error.faults()[0]);
                    return Ok(watch.stop()?);
                }
                _ => {}
            }
        }
        io::stdout().flush()?;
    }
    Ok(turn.read(&watch.finish()?)?)
}

/// A model's text must not drive the terminal, nor hide from the user what is being approved.
pub fn printable(text: &str) -> String {
    let show = |letter: char| match letter {
        '\n' | '"' | '\'' | '\\' => letter.to_string(),
        _ => letter.escape_debug().to_string(),
    };
    text.chars().map(show).collect()
}
