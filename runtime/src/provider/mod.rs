//! The providers: one folder for each, behind the trait in `wire`.
//!
//! A definition never promises a call that the decoder refuses, except through a constraint that
//! the provider cannot take and that its description states instead.

mod anthropic;
mod assembly;
mod bedrock;
mod builder;
mod chat;
mod choice;
mod definitions;
mod error;
mod events;
mod exchange;
mod gemini;
mod interactions;
pub(crate) mod mcp;
mod message;
mod ollama;
mod plain;
mod responses;
mod rewrite;
mod roster;
mod template;
#[cfg(test)]
mod tests;
pub(crate) mod wire;

pub(crate) use assembly::Assembly;
pub use builder::DefinitionsBuilder;
pub(crate) use choice::{Restriction, Wish};
pub use definitions::{Definition, Definitions};
pub use error::{DefinitionProblem, DefinitionsError};
pub(crate) use exchange::{Exchange, MAX_RESPONSE};
pub use mcp::{ToolPage, ToolPageError};
pub use message::Message;
pub use roster::{ParseProviderError, Provider};
pub use wire::Ending;
