//! Why a call was refused. All of this runs only after the decoder has said no.

#[cfg(test)]
mod agreement;
mod fault;
mod malformed;
mod members;
mod quote;
mod select;
mod suggest;
#[cfg(test)]
mod tests;
mod unions;
mod walk;
mod wanted;

use std::fmt::{self, Write};

use serde::ser::{Serialize, SerializeStruct, Serializer};

pub use fault::{Fault, FaultKind};
pub(crate) use quote::Place;
use quote::{Escaped, Name, Quoted, write_list};

use crate::check::{Evaluator, Flaw, Limit, Limits, Memory, Slips, Tape};
use crate::pattern::Steps;
use crate::rules::{NodeId, Rules};

const MAX_FAULTS: usize = 20;
const MAX_MESSAGE: usize = 4096;
const MORE: &str = "\nThere are more faults than these.";

/// A refused call, with its faults.
///
/// Its text is written for the model, and can be sent back as the tool's result as it is. The text
/// is at most 4 KiB, and quotes the call only in short, escaped pieces. For logs, the error
/// serialises as `{"message": …, "faults": […]}`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CallError(Box<Report>);

#[derive(Debug, Clone, PartialEq, Eq)]
struct Report {
    message: String,
    faults: Vec<Fault>,
    more: bool,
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

    /// Lists the faults of `text`, which the decoder refused. `limit` is the limit that it hit,
    /// if any, with the byte offset of the value. `tool` is `None` for a value that is not a call.
    #[cold]
    pub(crate) fn explain(
        tool: Option<&str>,
        rules: &Rules,
        nodes: &[NodeId],
        text: &str,
        limits: Limits,
        limit: Option<(Limit, usize)>,
    ) -> Self {
        let mut tape = Tape::new(text);
        if let Err(flaw) = tape.scan_all(limits, &mut Slips::default()) {
            return Self::new(tool, vec![malformed::fault(&tape, text, flaw, limits)], false);
        }
        let (mut memory, mut steps) = (Memory::default(), Steps::new());
        let mut walk = walk::Walk::new(Evaluator::new(rules, &mut memory, &mut steps), limits);
        // Patterns that have used up their steps once would only do so again.
        if !matches!(limit, Some((Limit::PatternSteps, _))) {
            walk.run(nodes, tape.root());
        }
        if let Some((limit, offset)) = limit {
            let value = tape.find(crate::check::skip_space(text, offset));
            walk.add_limit(limit, value.unwrap_or(tape.root()));
        }
        match walk.finish() {
            (faults, _) if faults.is_empty() => Self::other(tool, "this does not fit the schema"),
            (faults, more) => Self::new(tool, faults, more),
        }
    }

    #[cold]
    pub(crate) fn unknown_tool(name: &str, known: &[&str]) -> Self {
        let mut names = String::new();
        let _ = match known {
            [] => names.write_str("no call, since there are no tools"),
            [only] => write!(names, "{}", Name(only)),
            _ => names
                .write_str("one of ")
                .and_then(|()| write_list(&mut names, known.iter().map(|name| Name(name)), ", ")),
        };
        let fault = Fault::at_root(FaultKind::UnknownTool)
            .expecting(names)
            .finding(Quoted(name))
            .suggesting(suggest::nearest_tool(name, known));
        Self(Box::new(Report { message: fault.to_string(), faults: vec![fault], more: false }))
    }

    /// A call that its provider reported as cut off.
    pub(crate) fn truncated(tool: &str) -> Self {
        Self::new(Some(tool), vec![malformed::truncated()], false)
    }

    /// One fault at the root with free text, such as serde's message or a float that is not finite.
    pub(crate) fn other(tool: Option<&str>, message: &str) -> Self {
        let fault = Fault::at_root(FaultKind::Other).finding(Escaped(message, 400));
        Self::new(tool, vec![fault], false)
    }

    /// The same call's refusal for `flaw`, which a scan of `text` into `tape` met.
    pub(crate) fn with_flaw(self, tape: &Tape<'_>, text: &str, flaw: Flaw, limits: Limits) -> Self {
        let mut message = self.0.message;
        message.truncate(message.find('\n').unwrap_or(message.len()));
        Self::under(message, vec![malformed::fault(tape, text, flaw, limits)], false)
    }

    fn new(tool: Option<&str>, faults: Vec<Fault>, more: bool) -> Self {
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
        Self(Box::new(Report { message, faults, more }))
    }
}

impl fmt::Display for CallError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.message)
    }
}

impl std::error::Error for CallError {}

impl Serialize for CallError {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut error = serializer.serialize_struct("CallError", 2)?;
        error.serialize_field("message", &self.0.message)?;
        error.serialize_field("faults", self.faults())?;
        error.end()
    }
}
