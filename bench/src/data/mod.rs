//! Calls to the benchmark's own tools, made from a seed.

mod arguments;
mod prose;
mod text;

pub use arguments::{import_stock, source_of};
use fastrand::Rng;
use harness::Call;
pub use text::Json;

/// A name, a tool, and its arguments.
type Workload = (&'static str, &'static str, fn(&mut Rng) -> Json);

pub const WORKLOADS: [Workload; 4] = [
    ("a search", "find_notes", arguments::find_notes),
    ("an invoice", "send_invoice", arguments::send_invoice),
    ("a source file", "save_source", arguments::save_source),
    ("free-form members", "track_event", arguments::track_event),
];

/// `count` calls to `tool`.
pub fn calls(
    tool: &str,
    count: usize,
    seed: u64,
    arguments: impl Fn(&mut Rng) -> Json,
) -> Vec<Call> {
    let random = &mut Rng::with_seed(seed);
    let call = |id| Call { id, name: tool.to_owned(), text: arguments(random).write(random) };
    (0..count).map(call).collect()
}

/// A log with some calls of every workload, and some invalid ones.
pub fn log(seed: u64) -> String {
    let invalid: Workload = ("", "send_invoice", arguments::bad_invoice);
    let workloads = WORKLOADS.into_iter().chain([invalid]);
    let calls = workloads.flat_map(|(_, tool, arguments)| calls(tool, 10, seed, arguments));
    calls
        .map(|it| serde_json::json!({"name": it.name, "arguments": it.text}).to_string() + "\n")
        .collect()
}
