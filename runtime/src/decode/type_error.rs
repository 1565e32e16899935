//! Why a Rust type does not take a value that the schema allows.

use std::fmt::{self, Display};

use serde::de::Error;

use super::Stop;
use crate::check::{CallError, Schema};
use crate::json::{Limit, Limits};

/// The cause, and the offset of the value once that is known.
#[derive(Debug)]
pub(super) struct TypeError(Box<(Cause, Option<usize>)>);

#[derive(Debug)]
enum Cause {
    Limit(Limit),
    Message(String),
}

impl TypeError {
    pub fn offset(&self) -> usize {
        self.0.1.unwrap_or(0)
    }

    /// Gives it an offset, unless it has one.
    pub fn at(mut self, offset: usize) -> Self {
        self.0.1.get_or_insert(offset);
        self
    }

    /// The same error in another text.
    pub fn moved(mut self, to: impl FnOnce(usize) -> usize) -> Self {
        self.0.1 = Some(to(self.offset()));
        self
    }

    #[cold]
    pub fn explain(&self, schema: Schema<'_>, text: &str, limits: Limits) -> CallError {
        match &self.0.0 {
            Cause::Limit(limit) => schema.explain(text, limits, Some((*limit, self.offset()))),
            Cause::Message(message) => {
                CallError::other_at(schema.tool, text, self.offset(), message)
            }
        }
    }
}

impl From<Limit> for TypeError {
    fn from(limit: Limit) -> Self {
        Self(Box::new((Cause::Limit(limit), None)))
    }
}

/// The text has been checked, so the reader stops only where the type wants another shape.
impl From<Stop> for TypeError {
    fn from(_: Stop) -> Self {
        Self::custom("the tool's own type does not take a value of this shape")
    }
}

impl Display for TypeError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0.0 {
            Cause::Limit(_) => formatter.write_str("the value is past a limit"),
            Cause::Message(message) => formatter.write_str(message),
        }
    }
}

impl std::error::Error for TypeError {}

impl Error for TypeError {
    fn custom<T: Display>(message: T) -> Self {
        Self(Box::new((Cause::Message(message.to_string()), None)))
    }
}
