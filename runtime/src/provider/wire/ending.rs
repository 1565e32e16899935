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
    /// The model waits for something that only the program can give, such as the result of a custom
    /// tool or an approval for the provider's MCP client. Add it to the messages.
    Waiting,
    /// The model only thought, or only commented on its work.
    NoAnswer,
    /// The server left a call in the text or the reasoning. It was not run, since text can be quoted.
    CallInText,
}

impl Ending {
    /// Of several reasons to stop, the most severe counts.
    pub(crate) fn severity(self) -> u8 {
        match self {
            Self::Complete => 0,
            Self::Paused | Self::Waiting => 1,
            Self::CutOff | Self::NoAnswer | Self::CallInText => 2,
            Self::Blocked => 3,
        }
    }

    /// Whether the model did not get to where it meant to stop, and will not go on from there.
    pub(crate) fn is_broken(self) -> bool {
        self.severity() >= Self::CutOff.severity()
    }
}
