//! One problem, as data: what is wrong, where, and what to do about it.

use toolcast_core::schema::Severity;

use super::place::Place;

#[derive(Debug, Clone)]
pub(crate) struct Problem {
    pub severity: Severity,
    pub message: String,
    pub place: Option<Place>,
    pub help: Option<String>,
    pub(super) is_at_key: bool,
    /// Other places, each with its label.
    pub(super) related: Vec<(Place, String)>,
}

impl Problem {
    pub fn error(place: &Place, message: impl Into<String>) -> Self {
        Self { place: Some(place.clone()), ..Self::general(message) }
    }

    pub fn warning(place: &Place, message: impl Into<String>) -> Self {
        Self::error(place, message).into_warning()
    }

    /// An error about the build's options or the directory, which has no place in a file.
    pub fn general(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            message: message.into(),
            place: None,
            help: None,
            is_at_key: false,
            related: Vec::new(),
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Points at the member's key instead of its value.
    pub fn at_key(self) -> Self {
        Self { is_at_key: true, ..self }
    }

    /// Cites a second place.
    pub fn also(mut self, place: &Place, label: impl Into<String>) -> Self {
        self.related.push((place.clone(), label.into()));
        self
    }
}
