//! The reader's tests, and what they share.

mod limits;
mod numbers;
mod objects;
mod oracle;
mod unions;

use proptest::test_runner::{Config, RngSeed};

use super::{Decode, Decoded, Reader};
use crate::json::{Limit, Limits};

/// A value, or the limit that was hit, or neither for a plain rejection.
type Outcome<T> = Result<T, Option<(Limit, usize)>>;

fn run<T>(
    text: &str,
    limits: Limits,
    decode: impl FnOnce(&mut Reader<'_>) -> Decoded<T>,
) -> Outcome<T> {
    // An allocation of the exact size lets a memory checker see any read past the text.
    let text = Box::<str>::from(text);
    let mut reader = Reader::new(&text, limits);
    let value = reader.begin().and_then(|()| decode(&mut reader));
    value.ok().filter(|_| reader.is_finished()).ok_or(reader.limit())
}

fn read<T: Decode>(text: &str) -> Outcome<T> {
    run(text, Limits::DEFAULT, T::decode)
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Runs `test` on the smallest stack that the runtime promises to fit.
pub(super) fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}
