//! What stops a rewriting.

use std::fmt;

/// Why a schema has no form that a provider takes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Obstacle {
    NoObject,
    Endless,
    TooLarge,
    Shape(String),
}

impl fmt::Display for Obstacle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::NoObject => "no object satisfies its schema, and arguments are always an object",
            Self::Endless => "its references and applicators loop, or nest too deeply",
            Self::TooLarge => "its schema grows too large when references are inlined",
            Self::Shape(reason) => reason,
        })
    }
}
