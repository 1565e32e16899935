//! Problems in schema files, and the places that they cite: kept as data, and rendered last.

mod excerpt;
mod outline;
mod place;
mod problem;
mod render;
mod report;
mod sources;

#[cfg(test)]
mod tests;

pub(crate) use outline::{Outline, Span};
pub(crate) use place::{FileId, Place};
pub(crate) use problem::Problem;
pub use report::Diagnostics;
pub(crate) use sources::Sources;
pub(crate) use toolcast_core::json::suggest::misspelt;
pub(crate) use toolcast_core::schema::Severity;
