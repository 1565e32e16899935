//! Why a tool could not be registered.

use std::error::Error;
use std::fmt;

/// A tool's name is taken, or its schema cannot be enforced.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RegistryError {
    tool: String,
    /// What is wrong with the schema; `None` for a name that is taken.
    problem: Option<String>,
}

impl RegistryError {
    /// The tool's name.
    pub fn tool(&self) -> &str {
        &self.tool
    }

    /// Whether another tool has the name.
    pub fn is_duplicate(&self) -> bool {
        self.problem.is_none()
    }

    pub(in crate::turn) fn duplicate(tool: &str) -> Self {
        Self { tool: tool.into(), problem: None }
    }

    pub(super) fn schema(tool: &str, problem: String) -> Self {
        Self { tool: tool.into(), problem: Some(problem) }
    }
}

impl fmt::Display for RegistryError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.problem {
            None => write!(formatter, "there is already a tool named {:?}", self.tool),
            Some(problem) => write!(formatter, "cannot register {:?}: {problem}", self.tool),
        }
    }
}

impl Error for RegistryError {}
