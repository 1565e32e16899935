//! Why a request cannot be written for a provider.

use std::error::Error;
use std::fmt;

use crate::slim::Collect;

/// What a provider would refuse and no rewriting can fix. It prints one problem a line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DefinitionsError {
    pub(super) problems: Vec<DefinitionProblem>,
}

impl DefinitionsError {
    /// Every problem found; there is at least one.
    pub fn problems(&self) -> &[DefinitionProblem] {
        &self.problems
    }

    #[doc(hidden)]
    pub fn of(problem: DefinitionProblem) -> Self {
        Self { problems: vec![problem] }
    }
}

impl fmt::Display for DefinitionsError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.problems.iter().map(ToString::to_string).collect_vec();
        formatter.write_str(&lines.join("\n"))
    }
}

impl Error for DefinitionsError {}

/// One problem of a [`DefinitionsError`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DefinitionProblem {
    tool: Option<String>,
    message: String,
}

impl DefinitionProblem {
    #[doc(hidden)]
    pub fn of_tool(tool: &str, message: impl fmt::Display) -> Self {
        Self { tool: Some(tool.to_owned()), message: format!("tool {tool:?} {message}") }
    }

    #[doc(hidden)]
    pub fn of_request(message: String) -> Self {
        Self { tool: None, message }
    }

    /// The tool at fault, or `None` if the request as a whole is.
    pub fn tool(&self) -> Option<&str> {
        self.tool.as_deref()
    }
}

impl fmt::Display for DefinitionProblem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}
