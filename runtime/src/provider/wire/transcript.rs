//! What a stream has said so far, in the terms that all providers share.

use super::fragments::Fragments;
use super::text::{Prose, Text};
use super::{MAX_CALLS, WireError};

#[derive(Debug, Default)]
pub(crate) struct Transcript {
    /// Text that has not been handed out yet.
    pub said: Prose,
    pub thought: Text,
    /// In the order in which they started.
    calls: Vec<StreamedCall>,
    /// The calls that have changed since this was last cleared.
    pub touched: Vec<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct StreamedCall {
    pub id: String,
    pub name: String,
    pub arguments: Fragments,
    /// The stream has said that it is over.
    pub has_ended: bool,
    /// Fragments that went to another call may have been its own.
    pub is_robbed: bool,
    /// It is not one of the program's tools, whatever its name.
    pub is_foreign: bool,
    /// The provider has said that it is no part of the message.
    pub is_withdrawn: bool,
    /// A reason to stop has come since it started.
    pub is_sealed: bool,
}

impl Transcript {
    /// Starts a call, and gives its number.
    pub fn open(&mut self, id: &str, name: &str) -> Result<usize, WireError> {
        if self.calls.len() == MAX_CALLS {
            return Err(WireError::malformed(format_args!(
                "it is past the limit of {MAX_CALLS} calls"
            )));
        }
        let (id, name, arguments) = (id.into(), name.into(), Fragments::roomy());
        self.calls.push(StreamedCall { id, name, arguments, ..Default::default() });
        self.touched.push(self.calls.len() - 1);
        Ok(self.calls.len() - 1)
    }

    pub fn calls(&self) -> &[StreamedCall] {
        &self.calls
    }

    #[inline]
    pub fn change(&mut self, call: usize) -> &mut StreamedCall {
        if self.touched.last() != Some(&call) {
            self.touched.push(call);
        }
        &mut self.calls[call]
    }

    /// The provider has said why it stops.
    pub fn seal(&mut self) {
        let unsealed = self.calls.iter_mut().enumerate().rev().take_while(|(_, it)| !it.is_sealed);
        let first = self.touched.len();
        for (number, call) in unsealed {
            (call.is_sealed, call.has_ended) = (true, true);
            self.touched.push(number);
        }
        self.touched[first..].reverse();
    }

    /// Whether some arguments belong to no named call, and so may be any call's.
    pub fn has_strays(&self) -> bool {
        self.calls.iter().any(|call| call.name.is_empty() && !call.arguments.is_blank())
    }

    /// Fails if a call might run with none of the arguments that were meant for it.
    pub fn check(&self) -> Result<(), WireError> {
        for call in &self.calls {
            let problem = match (call.name.is_empty(), call.arguments.is_blank()) {
                _ if call.is_foreign => continue,
                (true, false) => "the stream has arguments that belong to no named call",
                (false, true) if !call.is_sealed => {
                    "the stream ended before a call's arguments began"
                }
                (false, _) if call.is_robbed && call.arguments.is_void() => {
                    "a call has no arguments, and another may have got them"
                }
                _ => continue,
            };
            return Err(WireError::malformed(problem));
        }
        Ok(())
    }
}
