//! How a provider takes a whole request.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::Summary;
use crate::decode::Part;
use crate::definitions::Definition;
use crate::json::{Json, Text};

pub(crate) struct RequestFormat {
    /// What follows the base URL.
    pub path: fn(&RequestSettings<'_>) -> String,
    /// `authorization` takes the key as a bearer token.
    pub key_header: &'static str,
    pub headers: &'static [(&'static str, &'static str)],
    /// Writes all of the body but the conversation.
    pub body: fn(&RequestSettings<'_>) -> Body,
    /// The list that the conversation is appended to.
    pub history: &'static str,
    /// What must be done for the program's message, which is the second, to follow the first.
    pub transition: fn(Part<'_>, Part<'_>) -> Transition,
    /// Whether a schema for the answer is known to work there.
    pub takes_answer_schema: fn(&Server<'_>) -> bool,
    /// A schema for the answer must keep to the rules of strict mode.
    pub answer_is_strict: bool,
    pub summary: fn(Part<'_>) -> Summary,
    /// The answer, where that is not all of a response's text, given whether it is typed.
    pub answer_text: fn(Part<'_>, bool) -> AnswerText,
}

/// An error is the model's refusal to answer.
pub(crate) type AnswerText = Result<Option<String>, String>;

pub(crate) enum Transition {
    Direct,
    /// This message of the assistant's goes between the two.
    Through(String),
    /// This message takes the place of both.
    Merged(String),
}

/// What the assistant is made to say between results and the user, where a provider demands that it speak.
pub(crate) const AFTER_RESULTS: &str = "Noted.";

/// What a request says, apart from its conversation.
pub(crate) struct RequestSettings<'a> {
    pub model: &'a str,
    pub system: Option<&'a str>,
    pub tools: Option<Json>,
    pub choice: Option<Json>,
    pub max_tokens: Option<u64>,
    pub is_streamed: bool,
    /// The answer, if it is asked for in the provider's own form.
    pub answer: Option<&'a Definition>,
    /// Where the provider runs the model's code, in a turn that goes on.
    pub container: Option<&'a str>,
}

/// Where a request goes, as far as that decides what it can ask for.
pub(crate) struct Server<'a> {
    pub host: &'a str,
    pub model: &'a str,
    pub has_tools: bool,
}

impl Server<'_> {
    /// Servers that copy an API often hold all of the output to the answer's schema. The model then
    /// cannot call a tool, and makes its answer up.
    pub fn takes_schema_if_it_is(&self, host: &str) -> bool {
        !self.has_tools || self.host.eq_ignore_ascii_case(host)
    }
}

impl RequestSettings<'_> {
    /// The system prompt as a list of one block.
    pub fn system_blocks(&self) -> Option<Json> {
        Some(Json::Array(vec![Json::object([("text", self.system?.into())])]))
    }

    pub fn token_limit(&self) -> Option<Json> {
        self.max_tokens.map(|limit| Json::Number(limit.into()))
    }

    /// The answer's schema with its description inside, for a format that has no other place for that.
    pub fn described_answer(&self) -> Option<Json> {
        let (description, schema) = self.answer?.declaration();
        let description = Some(description).filter(|it| !it.is_empty());
        Some(Body(schema.clone()).set("description", description).0)
    }

    /// The answer's name, description and schema, as OpenAI's APIs take them.
    pub fn named_answer(&self) -> Option<Body> {
        let (answer, (description, schema)) = (self.answer?, self.answer?.declaration());
        let format = Body::new()
            .set("name", Some(answer.wire_name()))
            .set("description", Some(description).filter(|it| !it.is_empty()))
            .set("schema", Some(schema.clone()))
            .set("strict", Some(answer.is_strict()));
        Some(format)
    }
}

/// The system prompt as the start of a list of messages.
pub(crate) fn system_message(prompt: &str) -> Json {
    Json::Array(vec![Json::object([("role", "system".into()), ("content", prompt.into())])])
}

/// A request's body, or an object in it. Members keep the order in which they were first set.
#[derive(Debug)]
#[must_use]
pub(crate) struct Body(pub Json);

impl Body {
    pub fn new() -> Self {
        Self(Json::Object(Vec::new()))
    }

    /// Sets the member at `path`, whose keys are parted by `.`, if there is a value.
    pub fn set(mut self, path: &'static str, value: Option<impl Into<Json>>) -> Self {
        if let Some(value) = value {
            let nest = |inner, key: &'static str| Json::object([(key, inner)]);
            merge(&mut self.0, path.rsplit('.').fold(value.into(), nest));
        }
        self
    }

    /// Adds one of the program's own members.
    pub fn merge(&mut self, key: &str, value: Json) {
        merge(&mut self.0, Json::object([(Text::new(key), value)]));
    }

    /// The text up to where the list `history`, which is moved to the end, goes on.
    pub fn open_at(self, history: &'static str) -> String {
        let Json::Object(mut members) = self.0 else { return String::new() };
        let place = members.iter().position(|(key, _)| key == history);
        let list = place.map_or(Json::Array(Vec::new()), |place| members.remove(place).1);
        members.push((history.into(), list));
        let mut text = Json::Object(members).to_string();
        text.truncate(text.len() - "]}".len());
        text
    }
}

impl From<Body> for Json {
    fn from(body: Body) -> Self {
        body.0
    }
}

/// Objects are merged and lists joined. A member that is `null` removes the one that is there.
fn merge(old: &mut Json, new: Json) {
    match (old, new) {
        (Json::Object(members), Json::Object(more)) => {
            for (key, value) in more {
                match (members.iter().position(|(own, _)| *own == key), value) {
                    (Some(place), Json::Null) => _ = members.remove(place),
                    (Some(place), value) => merge(&mut members[place].1, value),
                    (None, Json::Null) => {}
                    (None, value) => members.push((key, value)),
                }
            }
        }
        (Json::Array(items), Json::Array(more)) => items.extend(more),
        (old, new) => *old = new,
    }
}

/// `text` as one segment of a path.
pub(crate) fn path_segment(text: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
    utf8_percent_encode(text, RESERVED).to_string()
}
