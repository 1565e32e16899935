//! Problems in schema files: kept as data, and rendered last.

use crate::load::{Place, Sources};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Severity {
    Warning,
    Error,
}

#[derive(Debug, Clone)]
pub(crate) struct Problem {
    pub severity: Severity,
    pub message: String,
    pub place: Option<Place>,
    pub help: Option<String>,
}

impl Problem {
    pub fn error(place: &Place, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            message: message.into(),
            place: Some(place.clone()),
            help: None,
        }
    }
    pub fn warning(place: &Place, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(place, message) }
    }
    /// An error about the build's options or the directory, which has no place in a file.
    pub fn general(message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), place: None, help: None }
    }
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
    /// Points at the member's key instead of its value.
    pub fn at_key(self) -> Self {
        self
    }
    /// Cites a second place.
    pub fn also(self, _place: &Place, _label: impl Into<String>) -> Self {
        self
    }
}

/// Every problem of one run.
#[derive(Debug, Clone)]
pub struct Diagnostics {}

impl Diagnostics {
    /// Sorts by position, drops repeats and renders.
    pub(crate) fn new(_problems: Vec<Problem>, _sources: &Sources) -> Self {
        Self {}
    }
    /// `cargo::error=` and `cargo::warning=` lines, in which no text can become a directive.
    pub(crate) fn cargo_directives(&self) -> String {
        unimplemented!()
    }
    /// Whether there is nothing to report.
    pub fn is_empty(&self) -> bool {
        unimplemented!()
    }
}

/// The closest of `known` to a misspelt `word`, if one is close.
pub(crate) fn nearest<'a>(
    _word: &str,
    _known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    None
}
