//! The console's commands, for any toolset.
//!
//! Exit status: 0 if all went well, 1 if a call was refused, 2 if the command itself could not run.

mod input;
mod log;
mod output;
mod replay;
mod watch;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use output::{Outcome, excerpt, printable, write_lines};
use toolcast_core::json::Json;
use toolcast_runtime::{Definitions, Options, Provider, Toolset};

/// Tries calls against the tools in schemas/.
#[derive(Parser)]
#[command(name = "toolcast", version)]
struct Console {
    #[command(subcommand)]
    command: Command,
    /// Repair mistakes that have one possible meaning, and report each
    #[arg(long, global = true)]
    lenient: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Name the tools
    List,
    /// Print a tool's JSON Schema, as it is enforced
    Schema {
        /// The tool's name
        name: String,
    },
    /// Print a call's typed value, or the error that the model would get
    Call {
        /// The tool's name
        name: String,
        /// JSON text, or - to read standard input
        #[arg(allow_hyphen_values = true)]
        arguments: String,
    },
    /// Check a log of `name` and `arguments`, and sum up by tool and by repair
    Replay {
        /// The log, as JSON Lines or a JSON array, or - to read standard input
        file: PathBuf,
    },
    /// Read a provider's stream, saved or piped, and show each call filling in
    Watch {
        /// The stream, or - to read standard input
        #[arg(default_value = "-")]
        file: PathBuf,
        /// The provider that sent it
        #[arg(long)]
        provider: Provider,
        /// The tools were offered in strict mode
        #[arg(long)]
        strict: bool,
    },
    /// Print the array that goes in a request's `tools`
    Definitions {
        /// openai-chat, openai-responses, anthropic, gemini, gemini-interactions, bedrock, ollama or mcp
        #[arg(long)]
        provider: Provider,
        /// Use the provider's strict mode for the tools that allow it
        #[arg(long)]
        strict: bool,
    },
}

pub fn run<T: Toolset>() -> ExitCode {
    let console = parse_arguments();
    let options = if console.lenient { Options::lenient() } else { Options::new() };
    let out = &mut io::stdout().lock();
    let outcome = match console.command {
        Command::List => list::<T>(out),
        Command::Schema { name } => schema::<T>(&name, out),
        Command::Call { name, arguments } => call::<T>(&name, arguments, &options, out),
        Command::Replay { file } => replay::replay::<T>(&file, &options, out),
        Command::Watch { file, provider, strict } => {
            watch::watch::<T>(&file, provider, strict, options, out)
        }
        Command::Definitions { provider, strict } => definitions::<T>(provider, strict, out),
    };
    match outcome {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            // A reader such as `head` has all that it wants.
            if error
                .downcast_ref::<io::Error>()
                .is_none_or(|error| error.kind() != io::ErrorKind::BrokenPipe)
            {
                let _ = write_lines(&mut io::stderr(), format_args!("error: {error}"));
            }
            ExitCode::from(2)
        }
    }
}

/// clap quotes arguments as they are, so its error is made again from printable ones.
fn parse_arguments() -> Console {
    Console::try_parse().unwrap_or_else(|error| {
        let shown = std::env::args_os().map(|it| excerpt(&it.to_string_lossy(), 400));
        Console::try_parse_from(shown).err().unwrap_or(error).exit()
    })
}

fn list<T: Toolset>(out: &mut impl Write) -> Outcome {
    for tool in T::ALL {
        writeln!(out, "{}", printable(tool.name()))?;
    }
    Ok(true)
}

fn schema<T: Toolset>(name: &str, out: &mut impl Write) -> Outcome {
    let Some(tool) = T::from_name(name) else {
        // Parsing a call gives the message for an unknown tool, with its suggestion.
        return T::parse_with(name, "{}", &Options::new()).map(|_| false).map_err(Into::into);
    };
    write_lines(out, format_args!("{:#}", Json::parse(tool.schema())?))?;
    Ok(true)
}

fn call<T: Toolset>(
    name: &str,
    arguments: String,
    options: &Options,
    out: &mut impl Write,
) -> Outcome {
    let arguments = if arguments == "-" { input::read("-".as_ref())? } else { arguments };
    match T::parse_with(name, &arguments, options) {
        Ok((call, repairs)) => {
            repairs.iter().for_each(|repair| eprintln!("repaired: {repair}"));
            writeln!(out, "{call:#?}")?;
            Ok(true)
        }
        Err(error) => {
            writeln!(out, "{error}")?;
            Ok(false)
        }
    }
}

fn definitions<T: Toolset>(provider: Provider, strict: bool, out: &mut impl Write) -> Outcome {
    let definitions = Definitions::builder(provider).strict(strict).tools(T::ALL).build()?;
    for tool in definitions.tools() {
        let name = printable(tool.name());
        if let Some(alias) = tool.alias() {
            eprintln!("note: {name} is sent as {alias}");
        }
        if let Some(reason) = tool.why_not_strict().filter(|_| strict) {
            eprintln!("note: {name} is not strict: {}", printable(reason));
        }
    }
    write_lines(out, format_args!("{definitions:#}"))?;
    Ok(true)
}
