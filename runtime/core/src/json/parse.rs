//! Reads text into the ordered tree, with the one scanner.

use super::error::JsonError;
use super::escapes::Tolerated;
use super::instance::{Instance, View};
use super::limits::Limits;
use super::tape::Tape;
use super::{Json, Number, Text};

/// A printed schema may wrap each level of the deepest that is allowed in a few more.
const TRUSTED_DEPTH: usize = 2048;

impl Json {
    /// Reads trusted text, such as a schema that the generator wrote.
    pub fn parse(text: &str) -> Result<Self, JsonError> {
        Self::parse_within(text, TRUSTED_DEPTH)
    }

    /// The same, with strings that borrow `text`.
    pub fn parse_static(text: &'static str) -> Result<Self, JsonError> {
        Ok(Tape::trusted(text)?.root().to_json_within(text))
    }

    /// Reads text that may nest `depth` levels.
    pub fn parse_within(text: &str, depth: usize) -> Result<Self, JsonError> {
        Ok(Tape::scanned(text, depth)?.root().to_json())
    }
}

impl<'a> Tape<'a> {
    /// Scans text that the generator wrote.
    pub(crate) fn trusted(text: &'a str) -> Result<Self, JsonError> {
        Self::scanned(text, TRUSTED_DEPTH)
    }

    fn scanned(text: &'a str, depth: usize) -> Result<Self, JsonError> {
        let mut tape = Self::with_depth(text, depth);
        tape.scan_all(Limits::NONE, &mut Tolerated::default())?;
        Ok(tape)
    }
}

impl Instance<'_> {
    pub fn to_json(self) -> Json {
        self.to_json_within("")
    }

    /// Strings that lie in `whole` borrow it.
    pub(crate) fn to_json_within(self, whole: &'static str) -> Json {
        match self.view() {
            View::Null => Json::Null,
            View::Bool(flag) => Json::Bool(flag),
            View::Number(number) => Number::parse(number.0).map_or(Json::Null, Json::Number),
            View::String(text) => Json::String(Text::within(whole, text)),
            View::Array => {
                let mut items = Vec::with_capacity(self.len());
                for item in self.items() {
                    items.push(item.to_json_within(whole));
                }
                Json::Array(items)
            }
            View::Object => {
                let mut members = Vec::with_capacity(self.len());
                for (key, value) in self.members() {
                    members.push((Text::within(whole, key.text()), value.to_json_within(whole)));
                }
                Json::Object(members)
            }
        }
    }
}
