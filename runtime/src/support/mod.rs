//! What generated code shares, so that it does not repeat it for every type.

mod macros;

use serde::Serialize;

use crate::read::{Decode, Decoded, Reader, Word, require};
use crate::{CallError, Reply, ToolError};

impl Reader<'_> {
    /// Decodes a `T` and wraps it. As a call of its own, it keeps the value out of the frame of a
    /// `match` with many arms, which a debug build would size for all of them at once.
    #[inline]
    pub fn variant<T: Decode, U>(&mut self, wrap: impl FnOnce(T) -> U) -> Decoded<U> {
        match T::decode(self) {
            Ok(value) => Ok(wrap(value)),
            Err(stop) => Err(stop),
        }
    }

    /// Reads a constant member that has no field. `seen` catches a duplicate key.
    #[inline]
    pub fn fill_tag(&mut self, value: &[Word; 1], seen: &mut bool) -> Decoded<()> {
        require(!std::mem::replace(seen, true))?;
        self.word(value).map(drop)
    }
}

/// The reply for an output whose public fields can break its schema.
pub fn checked_reply<T: Serialize>(
    output: &T,
    validate: fn(&T) -> Result<(), CallError>,
) -> Result<Reply, ToolError> {
    validate(output).map_err(broken_output)?;
    Reply::json(output)
}

// The model did nothing wrong, so it must not be told to mend its arguments.
#[cold]
fn broken_output(error: CallError) -> ToolError {
    ToolError::new(format!("The tool's result does not match its output schema. {error}"))
}

/// Fails to compile code from a generator that is newer than this runtime. Older code keeps working.
pub const fn require_runtime(generator: [u64; 3]) {
    const fn part(digits: &str) -> u64 {
        match u64::from_str_radix(digits, 10) {
            Ok(number) => number,
            Err(_) => 0,
        }
    }
    const fn rank([major, minor, patch]: [u64; 3]) -> u64 {
        (major << 40) + (minor << 20) + patch
    }
    let runtime = [
        part(env!("CARGO_PKG_VERSION_MAJOR")),
        part(env!("CARGO_PKG_VERSION_MINOR")),
        part(env!("CARGO_PKG_VERSION_PATCH")),
    ];
    assert!(
        rank(generator) <= rank(runtime),
        concat!(
            "this code is from a newer toolcast-codegen than toolcast-runtime ",
            env!("CARGO_PKG_VERSION"),
            "; update toolcast-runtime to the version named at the top of the generated file"
        )
    );
}
