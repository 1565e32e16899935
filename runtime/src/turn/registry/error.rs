//! Why a tool could not be registered.

use std::error::Error;
use std::fmt;

use crate::json::quote::Quoted;
use crate::schema::SchemaError;

/// A tool's name is taken, or its schema cannot be enforced.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RegistryError {
    tool: String,
    message: String,
    is_duplicate: bool,
    schema_error: Option<SchemaError>,
}

impl RegistryError {
    /// The tool's name.
    pub fn tool(&self) -> &str {
        &self.tool
    }

    /// Whether another tool has the name.
    pub fn is_duplicate(&self) -> bool {
        self.is_duplicate
    }

    /// What is wrong with the tool's schema or its output schema, if that is the cause.
    pub fn schema_error(&self) -> Option<&SchemaError> {
        self.schema_error.as_ref()
    }

    pub(crate) fn new(tool: &str, message: String) -> Self {
        Self { tool: tool.into(), message, is_duplicate: false, schema_error: None }
    }

    pub(in crate::turn) fn duplicate(tool: &str) -> Self {
        let message = format!("there is already a tool named {}", Quoted(tool));
        Self { is_duplicate: true, ..Self::new(tool, message) }
    }

    pub(super) fn schema(tool: &str, which: &str, error: SchemaError) -> Self {
        let message = format!("cannot register {}: in its {which}, {error}", Quoted(tool));
        Self { schema_error: Some(error), ..Self::new(tool, message) }
    }
}

impl fmt::Display for RegistryError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl Error for RegistryError {}
