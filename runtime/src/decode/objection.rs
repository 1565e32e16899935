//! Why a Rust type does not take a value that the schema allows.

use crate::check::{CallError, Schema};
use crate::json::{Limit, Limits};

#[derive(Debug)]
pub(super) enum Objection {
    Limit(Limit),
    Message(String),
}

impl Objection {
    /// The fault, at the value that starts at byte `at` of `text`.
    #[cold]
    pub fn explain(&self, schema: Schema<'_>, text: &str, limits: Limits, at: usize) -> CallError {
        match self {
            Self::Limit(limit) => schema.explain(text, limits, Some((*limit, at))),
            Self::Message(message) => CallError::other_at(schema.tool, text, at, message),
        }
    }
}
