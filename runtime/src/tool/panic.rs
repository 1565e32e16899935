//! Keeps a panic in the user's code from unwinding any further.

use std::any::Any;
use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{fmt, mem};

/// What the model is told of a panic.
pub(super) const UNEXPECTED: &str = "the tool failed unexpectedly";

/// Runs the user's code. A handler that shares state across a panic guards it, as with threads.
#[inline]
pub(super) fn catch<R>(work: impl FnOnce() -> R) -> Result<R, Panic> {
    catch_unwind(AssertUnwindSafe(work)).map_err(Panic::new)
}

/// A panic, whose message is its source.
#[derive(Debug)]
pub(super) struct Panic(Box<dyn Error + Send + Sync>);

impl Panic {
    #[cold]
    fn new(payload: Box<dyn Any + Send>) -> Self {
        let owned = payload.downcast_ref::<String>().map(String::as_str);
        let message = owned.or(payload.downcast_ref().copied()).unwrap_or("a panic").into();
        // A payload's `Drop` is the user's code too, and may panic with another like it.
        if let Err(next) = catch_unwind(AssertUnwindSafe(|| drop(payload))) {
            mem::forget(next);
        }
        Self(message)
    }
}

impl fmt::Display for Panic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(UNEXPECTED)
    }
}

impl Error for Panic {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        Some(&*self.0)
    }
}
