//! One problem in a schema, as data: what is wrong, where, and what to do about it.

use super::Location;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    Warning,
    Error,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub severity: Severity,
    pub message: String,
    pub location: Location,
    pub help: Option<String>,
    /// It is about the member's key, and not its value.
    pub is_at_key: bool,
}

impl Problem {
    pub fn new(severity: Severity, location: &Location, message: impl Into<String>) -> Self {
        let (location, message) = (location.clone(), message.into());
        Self { severity, message, location, help: None, is_at_key: false }
    }

    pub fn error(location: &Location, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, location, message)
    }

    pub fn warning(location: &Location, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, location, message)
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn at_key(self) -> Self {
        Self { is_at_key: true, ..self }
    }
}
