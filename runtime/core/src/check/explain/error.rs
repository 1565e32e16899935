//! A refused call, and its message.

use std::fmt::{self, Write};

use serde::Serialize;

use super::wanted::one_of;
use super::{Fault, malformed};
use crate::check::FaultKind;
use crate::json::quote::{Escaped, Name, Quoted};
use crate::json::{JsonError, Limit, Limits, Tape, Tolerated, suggest};
use crate::slim::Collect;

pub(super) const MAX_MESSAGE: usize = 4096;
pub(super) const MORE: &str = "\nThere are more faults than these.";

/// A refused call, with its faults.
///
/// Its text is written for the model, and can be sent back as the tool's result as it is. The text
/// is at most 4 KiB, and quotes the call only in short, escaped pieces. For logs, the error
/// serialises as `{"message": …, "faults": […]}`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct CallError(Box<Report>);

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename = "CallError")]
struct Report {
    message: String,
    faults: Vec<Fault>,
    #[serde(skip)]
    more: bool,
    /// It is set only on the way to the repairs, which clear it.
    #[serde(skip)]
    is_beyond_repair: bool,
}

impl CallError {
    /// What is wrong: at least one fault, and at most 20.
    pub fn faults(&self) -> &[Fault] {
        &self.0.faults
    }

    /// Whether the call has more faults than [`faults`](Self::faults) lists.
    pub fn has_more_faults(&self) -> bool {
        self.0.more
    }

    /// Whether the arguments were cut off, which a higher token limit may cure.
    pub fn is_truncated(&self) -> bool {
        self.faults().iter().any(|fault| fault.kind() == FaultKind::Truncated)
    }

    /// Stands for a refusal that is left unexplained, as [`Limits`] can ask. No caller sees one.
    #[doc(hidden)]
    pub fn unexplained() -> Self {
        Self::under(String::new(), Vec::new(), false)
    }

    #[doc(hidden)]
    pub fn is_unexplained(&self) -> bool {
        self.0.faults.is_empty()
    }

    pub(super) fn beyond_repair(mut self, is_beyond_repair: bool) -> Self {
        self.0.is_beyond_repair = is_beyond_repair;
        self
    }

    /// Whether it was found that no repair applies, apart from dropping a key.
    #[doc(hidden)]
    pub fn take_beyond_repair(&mut self) -> bool {
        std::mem::take(&mut self.0.is_beyond_repair)
    }

    #[cold]
    #[doc(hidden)]
    pub fn unknown_tool(name: &str, known: &[&str]) -> Self {
        let names = known.iter().map(|name| Name(name)).collect_vec();
        let fault = Fault::at_root(FaultKind::UnknownTool)
            .expecting(one_of(names, "no call, since there are no tools"))
            .finding(Quoted(name))
            .suggesting(suggest::nearest_tool(name, known));
        Self(Box::new(Report {
            message: fault.to_string(),
            faults: vec![fault],
            more: false,
            is_beyond_repair: false,
        }))
    }

    /// A call that its provider reported as cut off.
    #[doc(hidden)]
    pub fn truncated(tool: &str) -> Self {
        Self::new(Some(tool), vec![malformed::truncated()], false)
    }

    /// A call that is longer than `limits` allow.
    #[doc(hidden)]
    pub fn too_long(tool: Option<&str>, limits: Limits) -> Self {
        Self::new(tool, vec![malformed::past_limit(Limit::Bytes, limits, None)], false)
    }

    /// The refusal for only the faults that `keep` gives back, if there are any.
    #[doc(hidden)]
    pub fn narrowed(
        self,
        tool: Option<&str>,
        keep: impl FnMut(Fault) -> Option<Fault>,
    ) -> Option<Self> {
        let faults = self.0.faults.into_iter().filter_map(keep).collect_vec();
        (!faults.is_empty()).then(|| Self::new(tool, faults, false))
    }

    /// One fault at the root with free text, such as serde's message or a float that is not finite.
    #[doc(hidden)]
    pub fn other(tool: Option<&str>, message: &str) -> Self {
        let fault = Fault::at_root(FaultKind::Other).finding(Escaped(message, 400));
        Self::new(tool, vec![fault], false)
    }

    /// One fault with free text, at the value that starts at byte `offset` of the valid JSON `text`.
    #[doc(hidden)]
    pub fn other_at(tool: Option<&str>, text: &str, offset: usize, message: &str) -> Self {
        let mut tape = Tape::new(text);
        let scanned = tape.scan_all(Limits::NONE, &mut Tolerated::default());
        let Some(value) = scanned.ok().and_then(|()| tape.find(offset)) else {
            return Self::other(tool, message);
        };
        let fault = Fault::at(FaultKind::Other, value).finding(Escaped(message, 400));
        Self::new(tool, vec![fault], false)
    }

    /// The same call's refusal for `json_error`, which a scan of `text` into `tape` met.
    #[doc(hidden)]
    pub fn with_json_error(
        self,
        tape: &Tape<'_>,
        text: &str,
        json_error: JsonError,
        limits: Limits,
    ) -> Self {
        let mut message = self.0.message;
        message.truncate(message.find('\n').unwrap_or(message.len()));
        Self::under(message, vec![malformed::fault(tape, text, json_error, limits)], false)
    }

    pub(super) fn new(tool: Option<&str>, faults: Vec<Fault>, more: bool) -> Self {
        let size: usize = faults.iter().map(|fault| fault.size() + 64).sum();
        let mut heading = String::with_capacity(MAX_MESSAGE.min(size + 96));
        let _ = match tool {
            Some(tool) => {
                heading.push_str("Invalid arguments for ");
                Name(tool).write(&mut heading).and_then(|()| heading.write_char(':'))
            }
            None => heading.write_str("Invalid value:"),
        };
        Self::under(heading, faults, more)
    }

    /// Writes a line for each fault under the heading in `message`.
    fn under(mut message: String, faults: Vec<Fault>, more: bool) -> Self {
        let mut cut = more;
        for (position, fault) in faults.iter().enumerate() {
            let before = message.len();
            message.push_str("\n- ");
            let _ = fault.write_after(&faults[..position], &mut message);
            if message.len() + MORE.len() > MAX_MESSAGE {
                message.truncate(before);
                cut = true;
                break;
            }
        }
        if cut {
            message.push_str(MORE);
        }
        Self(Box::new(Report { message, faults, more, is_beyond_repair: false }))
    }
}

impl fmt::Display for CallError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.message)
    }
}

impl std::error::Error for CallError {}
