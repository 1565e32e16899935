//! Runs a saved response through a turn.

use std::error::Error;
use std::io;

use clap::Parser;
use handlers::Blocking;
use handlers::tools::Tool;
use toolcast_runtime::{Assembler, Context, Definitions, Provider, Turn};

/// Reads a provider's response on standard input, and prints the next messages, one a line.
#[derive(Parser)]
struct Arguments {
    /// openai-chat, openai-responses, anthropic, gemini, gemini-interactions, bedrock, ollama or mcp
    provider: Provider,
    /// The input is a stream, with one event a line
    #[arg(long)]
    stream: bool,
}

fn main() -> Result<(), Box<dyn Error>> {
    let Arguments { provider, stream } = Arguments::parse();
    let mut response = io::read_to_string(io::stdin())?;
    if stream {
        let mut assembler = Assembler::new(provider);
        for line in response.lines() {
            assembler.push(line)?;
        }
        response = assembler.finish()?;
    }
    let turn = Turn::<Tool>::new(&Definitions::of::<Tool>(provider)?);
    for message in turn.run(&response, &Blocking, &Context::new())?.messages() {
        println!("{message}");
    }
    Ok(())
}
