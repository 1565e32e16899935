//! One provider, as the rest of the crate knows it.

use std::ops::RangeInclusive;

use serde_json::Value;

use super::{
    Answer, Choice, Form, Images, Members, Names, Offer, Reception, Refusal, Rejection, SentCall,
    Stream, Strict, WireError,
};
use crate::decode::Part;
use crate::json::Json;
use crate::json::write::object;
use crate::provider::rewrite::{Obstacle, Rewritten, Schema};

pub(crate) trait Api: Sync {
    /// The tool names that it takes.
    fn names(&self) -> Names {
        Names::COMMON
    }

    /// How many tools one request may have.
    fn tool_count(&self) -> RangeInclusive<usize> {
        0..=usize::MAX
    }

    /// A schema as it is sent without strict mode.
    fn rewrite(&self, schema: &Schema, description: &str) -> Result<Rewritten, Obstacle>;

    fn strict_mode(&self) -> Option<Strict> {
        None
    }

    /// The members of a tool that it takes beside the name, the description and the schema.
    fn optional_members(&self) -> &'static [&'static str] {
        &[]
    }

    /// Why a tool with these members cannot be strict, whatever its schema.
    fn why_not_strict(&self, _: &Members) -> Option<&'static str> {
        None
    }

    /// Whether a tool choice can name a tool with these members.
    fn can_be_named(&self, _: &Members) -> bool {
        true
    }

    /// One tool's entry in a request, or why it cannot have one.
    fn define(&self, tool: Offer<'_>) -> Result<Json, String>;

    /// The request's `tools`.
    fn list(&self, tools: Vec<Json>) -> Result<Json, String> {
        Ok(Json::Array(tools))
    }

    fn choose(&self, _: Choice<'_>) -> Result<Value, Refusal> {
        Err("tool choice")
    }

    /// The message in which the user says `text`.
    fn user_message(&self, text: &str) -> String {
        object().text("role", "user").text("content", text).end()
    }

    /// How its messages hold a call.
    fn form(&self) -> Form;

    /// Finds the calls, the text and the messages to send back.
    fn read(&self, response: Part<'_>, into: &mut Reception) -> Result<(), WireError>;

    /// A response that holds the assistant's `messages`, which are joined by commas. `None` if
    /// nothing goes back.
    fn response(&self, messages: &str) -> Option<String>;

    /// The message that would have held a call which the server sent back inside an error.
    fn rejected_call(&self, _: &Rejection) -> Option<String> {
        None
    }

    /// `None` if it does not stream calls.
    fn stream(&self) -> Option<Box<dyn Stream>>;

    /// The images that a result may hold.
    fn images(&self) -> Images {
        Images::NONE
    }

    /// One call's result.
    fn result(&self, call: &SentCall, answer: &Answer<'_>) -> String;

    /// The member of one user message that lists all results. Without one, each is a message.
    fn results_member(&self) -> Option<&'static str> {
        None
    }
}
