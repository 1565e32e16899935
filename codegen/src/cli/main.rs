//! The command line: `check` and `generate`, on the library's public API, and `diff`.
//!
//! Problems and progress go to standard error; only what was asked for goes to standard output.
#![forbid(unsafe_code)]

mod arguments;
mod diff;
mod output;

use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use arguments::{Action, Command, HELP};
use toolcast_codegen::{Builder, Generated};

/// The exit status, and the message.
struct Failure(u8, String);

impl Failure {
    fn file(why: String) -> Self {
        Self(2, format!("error: {why}"))
    }
}

fn main() -> ExitCode {
    obey().unwrap_or_else(|Failure(status, message)| {
        say(&message);
        ExitCode::from(status)
    })
}

fn obey() -> Result<ExitCode, Failure> {
    let mut words = std::env::args_os().skip(1).peekable();
    if words.next_if(|word| word == "diff").is_some() {
        let report = diff::run(words).map_err(|message| Failure(2, message))?;
        return print(&report.text).map(|()| ExitCode::from(u8::from(report.is_breaking)));
    }
    let usage = |why| Failure(2, format!("error: {why}\n  = help: see `toolcast-codegen --help`"));
    match arguments::parse(words).map_err(usage)? {
        Command::Help => print(HELP)?,
        Command::Version => print(concat!("toolcast-codegen ", env!("CARGO_PKG_VERSION"), "\n"))?,
        Command::Run(builder, action) => run(&builder, action)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn run(builder: &Builder, action: Action) -> Result<(), Failure> {
    let generated = builder.generate().map_err(|problems| Failure(1, problems.to_string()))?;
    if !generated.warnings().is_empty() {
        say(&format!("{}\n", generated.warnings()));
    }
    match action {
        Action::Report { lists_fallbacks } => report(&generated, lists_fallbacks),
        Action::Print => print(generated.code()),
        Action::Write(path) => write(&generated, &path),
        Action::Compare(path) => compare(&generated, &path),
    }
}

fn compare(generated: &Generated, path: &Path) -> Result<(), Failure> {
    let help = "run this command again without `--check`";
    match output::staleness(path, generated.code()).map_err(Failure::file)? {
        Some(why) => Err(Failure(1, format!("error: {path:?} {why}\n  = help: {help}"))),
        None => Ok(()),
    }
}

fn report(generated: &Generated, lists_fallbacks: bool) -> Result<(), Failure> {
    if lists_fallbacks {
        let lines = generated.fallbacks().iter().map(|fallback| format!("{fallback}\n"));
        print(&lines.collect::<String>())?;
    }
    say(&format!("checked {}: no errors", count_tools(generated)));
    Ok(())
}

/// A current file is left alone, so that Cargo does not rebuild.
fn write(generated: &Generated, path: &Path) -> Result<(), Failure> {
    if output::staleness(path, generated.code()).map_err(Failure::file)?.is_none() {
        say(&format!("{path:?} is up to date"));
        return Ok(());
    }
    output::replace(path, generated.code())
        .map_err(|error| Failure::file(format!("cannot write {path:?}: {error}")))?;
    say(&format!("wrote {} to {path:?}", count_tools(generated)));
    Ok(())
}

fn count_tools(generated: &Generated) -> String {
    match generated.tools().len() {
        1 => "1 tool".to_owned(),
        count => format!("{count} tools"),
    }
}

fn print(text: &str) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        // A reader such as `head` has all that it wants.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::file(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Unlike `eprintln!`, it does not panic on a closed pipe.
fn say(message: &str) {
    _ = writeln!(io::stderr(), "{message}");
}
