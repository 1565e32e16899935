//! The call so far, and what can be wrong with it.

use crate::check::{Options, Schema};
use crate::json::cursor::Cursor;

/// A call, just after the cursor's last event.
pub(super) struct Context<'a> {
    pub schema: Schema<'a>,
    pub options: &'a Options,
    pub text: &'a str,
    pub cursor: &'a Cursor,
}

impl<'a> Context<'a> {
    /// The current value's text, as far as it has been read.
    pub fn value(&self) -> &'a str {
        &self.text[self.cursor.start..self.cursor.at]
    }

    /// What is between the quotes of the string that has ended.
    pub fn content(&self) -> &'a str {
        &self.text[self.cursor.start + 1..self.cursor.at - 1]
    }

    /// The current member's key.
    pub fn key(&self) -> &'a str {
        self.cursor.path().last().map_or("", |level| level.key(self.text))
    }
}

/// Why no valid call can follow.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum PrefixError {
    /// The object does not take the key.
    Key,
    RepeatedKey,
    /// The key is one too many.
    ExtraKey,
    /// The item that has begun is one too many.
    ExtraItem,
    /// No container of the type that has begun is allowed.
    Container,
    /// No string that starts like this one is allowed.
    Text,
    /// The value that has ended is wrong.
    Value,
}
