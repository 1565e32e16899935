//! The limits on a schema's text, and the error for a schema that came at run time.

use std::fmt;

use super::Problem;
use crate::json::quote::{Escaped, Place};
use crate::json::{Json, JsonError, Limit};
use crate::slim::Collect;

/// The longest text of a schema, and its deepest nesting.
pub const MAX_SCHEMA_BYTES: usize = 16 << 20;
pub const MAX_SCHEMA_DEPTH: usize = 256;

/// How many problems an error lists.
const LISTED: usize = 10;

/// Why a schema cannot be enforced. It prints one problem a line, each with its JSON pointer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SchemaError {
    pointer: String,
    message: String,
}

impl SchemaError {
    /// The JSON pointer, into the schema, of the first problem.
    pub fn pointer(&self) -> &str {
        &self.pointer
    }

    fn whole(message: String) -> Self {
        Self { pointer: String::new(), message }
    }

    #[doc(hidden)]
    pub fn too_deep() -> Self {
        Self::whole(format!("the schema nests deeper than {MAX_SCHEMA_DEPTH} levels"))
    }

    #[doc(hidden)]
    pub fn of(errors: &[Problem]) -> Self {
        let mut lines = Problem::lines(errors);
        lines.extend(
            (errors.len() > LISTED).then(|| "There are more problems than these.".to_owned()),
        );
        let pointer = errors.first().map(|first| first.location.pointer()).unwrap_or_default();
        Self { pointer, message: lines.join("\n") }
    }
}

impl fmt::Display for SchemaError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for SchemaError {}

impl Problem {
    /// A line for each of the first few.
    pub fn lines(problems: &[Self]) -> Vec<String> {
        problems.iter().take(LISTED).map(line).collect_vec()
    }
}

fn line(problem: &Problem) -> String {
    let pointer = problem.location.pointer();
    let place = if pointer.is_empty() { String::new() } else { format!("{}: ", Place(&pointer)) };
    let help = problem.help.as_ref().map(|help| format!("; {}", Escaped(help, 400)));
    format!("{place}{}{}", Escaped(&problem.message, 400), help.unwrap_or_default())
}

/// Reads a schema's text, which may start with a byte-order mark.
pub fn parse(text: &str) -> Result<Json, SchemaError> {
    if text.len() > MAX_SCHEMA_BYTES {
        return Err(SchemaError::whole(format!(
            "the schema is larger than {} MiB",
            MAX_SCHEMA_BYTES >> 20
        )));
    }
    Json::parse_within(text.trim_start_matches('\u{feff}'), MAX_SCHEMA_DEPTH).map_err(|error| {
        match error {
            JsonError::Limit(Limit::Depth) => SchemaError::too_deep(),
            other => SchemaError::whole(format!("the schema cannot be read: {other}")),
        }
    })
}
