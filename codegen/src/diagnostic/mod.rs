//! Problems in schema files, and the places that they cite: kept as data, and rendered last.

mod excerpt;
mod place;
mod problem;
mod render;
mod report;

#[cfg(test)]
mod tests;

pub(crate) use place::{File, Place, Span, SpanTree};
pub(crate) use problem::Problem;
pub use report::Diagnostics;
pub(crate) use toolcast_core::json::suggest::misspelt;
pub(crate) use toolcast_core::schema::Severity;
