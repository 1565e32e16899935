//! The providers: one folder for each, behind the trait in `wire`.

mod anthropic;
mod apis;
mod assembly;
mod bedrock;
mod builder;
mod chat;
mod choice;
mod definitions;
mod events;
mod exchange;
mod gemini;
mod interactions;
pub(crate) mod mcp;
mod message;
mod ollama;
mod plain;
mod responses;
mod template;
#[cfg(test)]
mod tests;
pub(crate) mod wire;

pub(crate) use apis::api;
pub(crate) use assembly::Assembly;
pub use builder::DefinitionsBuilder;
pub(crate) use choice::{Restriction, Wish};
pub use definitions::Definitions;
pub(crate) use exchange::{Exchange, MAX_RESPONSE};
pub use mcp::{ToolPage, ToolPageError};
pub use message::Message;
pub use wire::Ending;

pub use crate::definitions::{
    Definition, DefinitionProblem, DefinitionsError, ParseProviderError, Provider,
};
