//! Shows a run on the terminal.

use std::io::{self, Write};

use toolcast_runtime::agent::AgentEvent;

use crate::tools::{Partial, Tool};

/// Prints what the model says, with notes on standard error. Calls are shown only if they `are_live`.
pub fn listener(are_live: bool) -> impl FnMut(AgentEvent<'_, Tool>) {
    let mut is_in_line = false;
    move |event| match event {
        AgentEvent::Text(text) => {
            print!("{}", printable(text));
            is_in_line = !text.ends_with('\n');
            _ = io::stdout().flush();
        }
        AgentEvent::Responded { .. } if std::mem::take(&mut is_in_line) => println!(),
        AgentEvent::Retrying { error, wait, .. } => {
            print!("{}", if std::mem::take(&mut is_in_line) { "\n" } else { "" });
            eprintln!("{error}; trying again in {wait:.1?}");
        }
        AgentEvent::CallGrew(_, call) if are_live => {
            if let Some(Partial::WriteFile(file)) = call.partial()
                && let (Some(name), Some(content)) = (&file.name, &file.content)
            {
                eprint!("\r{name}: {} bytes", content.len());
            }
        }
        AgentEvent::CallEnded(_, call) if are_live && call.partial().is_some() => eprintln!(),
        AgentEvent::CallRefused(_, call) if are_live => {
            call.refusal().inspect(|error| eprintln!("stopped early: {}", error.faults()[0]));
        }
        _ => {}
    }
}

/// A model's text must not drive the terminal, nor hide from the user what is being approved.
pub fn printable(text: &str) -> String {
    let show = |letter: char| match letter {
        '\n' | '"' | '\'' | '\\' => letter.to_string(),
        _ => letter.escape_debug().to_string(),
    };
    text.chars().map(show).collect()
}
