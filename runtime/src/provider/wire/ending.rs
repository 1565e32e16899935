//! How a response ended.

use serde::{Deserialize, Serialize};

/// How a response ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ending {
    /// The model finished, with or without calls.
    #[default]
    Complete,
    /// A limit, or a stop sequence in a call, cut it off. A call that may be incomplete was
    /// answered with an error, and not run.
    CutOff,
    /// The provider paused a long turn. Send the messages back to resume it.
    Paused,
    /// A filter, a refusal, a fault at the provider or a reason that is not known stopped it.
    /// No call was run.
    Blocked,
}

impl Ending {
    pub(crate) fn gravity(self) -> u8 {
        match self {
            Self::Complete => 0,
            Self::Paused => 1,
            Self::CutOff => 2,
            Self::Blocked => 3,
        }
    }
}
