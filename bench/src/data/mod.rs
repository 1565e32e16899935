//! The calls that are timed, made from a seed.

mod arguments;
mod prose;
mod text;
mod traffic;

pub use arguments::*;
use fastrand::Rng;
use harness::Call;
pub use text::{Json, Style};
pub use traffic::Traffic;

/// Enough calls that the processor cannot learn them.
pub const POOL: usize = 300;

/// `count` calls to `tool`.
pub fn calls(
    tool: &str,
    count: usize,
    seed: u64,
    style: fn(&mut Rng) -> Style,
    arguments: impl Fn(&mut Rng) -> Json,
) -> Vec<Call> {
    let random = &mut Rng::with_seed(seed);
    let call = |id| {
        let text = arguments(random).write(style(random), random);
        Call { id, name: tool.to_owned(), text }
    };
    (0..count).map(call).collect()
}

/// The mean length of the calls' text.
pub fn mean_bytes(calls: &[Call]) -> usize {
    calls.iter().map(|call| call.text.len()).sum::<usize>() / calls.len()
}
