//! The providers: one folder for each, which fills in the table `wire::Api`.

mod answer;
mod anthropic;
mod apis;
mod backlog;
mod bedrock;
mod builder;
mod chat;
mod choice;
mod definitions;
pub(crate) mod failure;
mod format;
mod gemini;
mod interactions;
pub(crate) mod mcp;
mod message;
mod ollama;
mod plain;
mod reader;
mod responses;
mod scripted;
mod template;
#[cfg(test)]
mod tests;
pub(crate) mod wire;

pub(crate) use apis::api;
pub(crate) use bedrock::frames::first_frame;
pub use builder::DefinitionsBuilder;
pub(crate) use choice::Restriction;
pub use definitions::Definitions;
pub(crate) use format::{MAX_RESPONSE, WireFormat};
pub use mcp::{ToolPage, ToolPageError};
pub use message::Message;
pub(crate) use reader::StreamReader;
pub(crate) use scripted::scripted_response;
pub use wire::Ending;

pub use crate::definitions::{
    Definition, DefinitionProblem, DefinitionsError, ParseProviderError, Provider,
};
