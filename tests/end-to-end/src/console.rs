//! The console over a toolset that does not change with the root's `schemas/`.

#[path = "../../../src/console/mod.rs"]
mod console;

fn main() -> std::process::ExitCode {
    console::run::<toolcast_end_to_end::Tool>()
}
