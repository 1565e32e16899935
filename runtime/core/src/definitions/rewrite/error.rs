//! What stops a rewriting.

use std::fmt;

/// Why a schema has no form that a provider takes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum RewriteError {
    NoObject,
    TooLarge,
    Unsupported(String),
}

pub(super) type Result<T> = std::result::Result<T, RewriteError>;

impl fmt::Display for RewriteError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::NoObject => "no object satisfies its schema, and arguments are always an object",
            Self::TooLarge => "its schema grows too large when references are inlined",
            Self::Unsupported(reason) => reason,
        })
    }
}
