//! A repair, as it is reported.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::check::RepairKind;
use crate::json::quote::Place;

/// One change made to a call. It serialises as `{"pointer": …, "kind": …}`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Repair {
    pub(super) pointer: String,
    pub(super) kind: RepairKind,
}

impl Repair {
    /// The JSON pointer (RFC 6901) of what was changed, with any respelt keys in their right
    /// spelling. It is `""` for the whole call.
    pub fn pointer(&self) -> &str {
        &self.pointer
    }

    /// What sort of change it was.
    pub fn kind(&self) -> RepairKind {
        self.kind
    }
}

/// One short line, with the pointer escaped.
impl fmt::Display for Repair {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.pointer.is_empty() {
            write!(formatter, "{}: ", Place(&self.pointer))?;
        }
        formatter.write_str(self.kind.in_words())
    }
}
