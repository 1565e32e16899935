//! Reads text into the ordered tree, with the one scanner.

use super::error::JsonError;
use super::escapes::Tolerated;
use super::instance::{Instance, View};
use super::limits::Limits;
use super::tape::Tape;
use super::{Json, Number};
use crate::slim::Collect;

/// A printed schema may wrap each level of the deepest that is allowed in a few more.
const TRUSTED_DEPTH: usize = 2048;

impl Json {
    /// Reads trusted text, such as a schema that the generator wrote.
    pub fn parse(text: &str) -> Result<Self, JsonError> {
        Self::parse_within(text, TRUSTED_DEPTH)
    }

    /// Reads text that may nest `depth` levels.
    pub fn parse_within(text: &str, depth: usize) -> Result<Self, JsonError> {
        let mut tape = Tape::with_depth(text, depth);
        tape.scan_all(Limits::NONE, &mut Tolerated::default())?;
        Ok(tape.root().to_json())
    }
}

impl Instance<'_> {
    pub fn to_json(self) -> Json {
        match self.view() {
            View::Null => Json::Null,
            View::Bool(flag) => Json::Bool(flag),
            View::Number(number) => Number::parse(number.0).map_or(Json::Null, Json::Number),
            View::String(text) => text.into(),
            View::Array => Json::Array(self.items().map(Self::to_json).collect_vec()),
            View::Object => {
                Json::object(self.members().map(|(key, value)| (key.text(), value.to_json())))
            }
        }
    }
}
