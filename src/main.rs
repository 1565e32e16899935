//! The console: tries calls against the tools in `schemas/`.
#![forbid(unsafe_code)]

mod console;

fn main() -> std::process::ExitCode {
    console::run::<toolcast::Tool>()
}
