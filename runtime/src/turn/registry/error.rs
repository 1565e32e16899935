//! Why a tool could not be registered.

use std::error::Error;
use std::fmt;

use crate::json::quote::Quoted;
use crate::schema::SchemaError;

/// A tool's name is taken, or its schema cannot be enforced.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RegistryError {
    tool: String,
    problem: Problem,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Problem {
    Duplicate,
    /// Which schema is wrong, and how.
    Schema(&'static str, SchemaError),
    #[cfg(feature = "rmcp-client")]
    Definition(crate::provider::DefinitionsError),
}

impl RegistryError {
    /// The tool's name.
    pub fn tool(&self) -> &str {
        &self.tool
    }

    /// Whether another tool has the name.
    pub fn is_duplicate(&self) -> bool {
        self.problem == Problem::Duplicate
    }

    /// What is wrong with the tool's schema or its output schema, if that is the cause.
    pub fn schema_error(&self) -> Option<&SchemaError> {
        if let Problem::Schema(_, error) = &self.problem { Some(error) } else { None }
    }

    pub(in crate::turn) fn duplicate(tool: &str) -> Self {
        Self { tool: tool.into(), problem: Problem::Duplicate }
    }

    #[cfg(feature = "rmcp-client")]
    pub(crate) fn definition(tool: &str, error: crate::provider::DefinitionsError) -> Self {
        Self { tool: tool.into(), problem: Problem::Definition(error) }
    }

    pub(super) fn schema(tool: &str, which: &'static str, error: SchemaError) -> Self {
        Self { tool: tool.into(), problem: Problem::Schema(which, error) }
    }
}

impl fmt::Display for RegistryError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.problem {
            #[cfg(feature = "rmcp-client")]
            Problem::Definition(error) => error.fmt(formatter),
            Problem::Duplicate => {
                write!(formatter, "there is already a tool named {}", Quoted(&self.tool))
            }
            Problem::Schema(which, error) => {
                write!(formatter, "cannot register {}: in its {which}, {error}", Quoted(&self.tool))
            }
        }
    }
}

impl Error for RegistryError {}
