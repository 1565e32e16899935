//! One thing that is wrong with a call, and its line in the message.

use std::fmt::{self, Display, Write};
use std::ops::Range;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::wanted::ANY_VALUE;
use crate::check::FaultKind;
use crate::json::quote::{Found, Name, Place, Quoted, clip};
use crate::json::{Instance, push_key};

/// The most bytes in what was expected, or in what came.
const MAX_PART: usize = 1200;

/// One thing that is wrong with a call.
///
/// The pointer and the kind are for programs. The rest is prose, whose wording may change.
/// A fault serialises with the members `pointer`, `kind`, `expected`, `found` and `suggestion`.
/// The pointer is then cut at 1,024 characters.
///
/// A misspelt key and the missing key that it stands for are one fault, at the key that was sent. An open
/// object takes the misspelt key, so there the fault is at the missing one.
#[derive(Clone, PartialEq, Eq)]
pub struct Fault {
    kind: FaultKind,
    /// The pointer, then the other parts, in one allocation.
    text: String,
    pointer: usize,
    expected: Range<usize>,
    found: Range<usize>,
    suggestion: Option<Range<usize>>,
    advice: &'static str,
}

impl Fault {
    /// The JSON pointer (RFC 6901) of the offending value, or of the missing or unknown key.
    /// It is `""` for the whole call, and for malformed text.
    pub fn pointer(&self) -> &str {
        &self.text[..self.pointer]
    }

    /// What sort of thing is wrong.
    pub fn kind(&self) -> FaultKind {
        self.kind
    }

    /// What would have been right, such as `an integer from 1 to 100`. For a scalar it names every
    /// constraint.
    pub fn expected(&self) -> Option<&str> {
        Some(&self.text[self.expected.clone()]).filter(|text| !text.is_empty())
    }

    /// What came instead, shortened and escaped.
    pub fn found(&self) -> Option<&str> {
        Some(&self.text[self.found.clone()]).filter(|text| !text.is_empty())
    }

    /// The key, enum value or tool name that was probably meant.
    pub fn suggestion(&self) -> Option<&str> {
        self.suggestion.clone().map(|range| &self.text[range])
    }

    pub(super) fn at_root(kind: FaultKind) -> Self {
        let text = String::with_capacity(240);
        Self { kind, text, pointer: 0, expected: 0..0, found: 0..0, suggestion: None, advice: "" }
    }

    pub(super) fn at(kind: FaultKind, value: Instance<'_>) -> Self {
        let mut fault = Self::at_root(kind);
        value.write_pointer(&mut fault.text);
        fault.pointer = fault.text.len();
        fault
    }

    pub(super) fn missing(object: Instance<'_>, key: &str) -> Self {
        let mut fault = Self::at(FaultKind::MissingKey, object);
        push_key(&mut fault.text, key);
        fault.pointer = fault.text.len();
        fault
    }

    pub(super) fn expecting(mut self, expected: impl Display) -> Self {
        self.expected = self.append(|text| write!(text, "{expected}"));
        self
    }

    /// As [`Fault::expecting`], without the cost of a formatter.
    #[inline]
    pub(super) fn expecting_text(mut self, expected: &str) -> Self {
        self.expected = self.append(|text| text.write_str(expected));
        self
    }

    pub(super) fn finding(mut self, found: impl Display) -> Self {
        self.found = self.append(|text| write!(text, "{found}"));
        self
    }

    /// As [`Fault::finding`], without the cost of a formatter.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn finding_value(mut self, lead: &str, value: Instance<'_>) -> Self {
        self.found = self.append(|text| text.write_str(lead).and(Found(value).write(text)));
        self
    }

    /// The same fault for a value that has not ended, and so may be longer than was counted.
    #[doc(hidden)]
    pub fn unfinished(self) -> Self {
        match self.found().filter(|_| self.kind == FaultKind::WrongLength).map(str::to_owned) {
            Some(count) => self.finding(format_args!("at least {count}")),
            None => self,
        }
    }

    pub(super) fn suggesting(mut self, name: Option<&str>) -> Self {
        if let Some(name) = name {
            self.suggestion = Some(self.text.len()..self.text.len() + name.len());
            self.text.push_str(name);
        }
        self
    }

    /// Adds a sentence on how to put it right.
    pub(super) fn advising(mut self, advice: &'static str) -> Self {
        self.advice = advice;
        self
    }

    pub(super) fn size(&self) -> usize {
        self.text.len()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn append(&mut self, write: impl FnOnce(&mut String) -> fmt::Result) -> Range<usize> {
        let start = self.text.len();
        let _ = write(&mut self.text);
        clip(&mut self.text, start + MAX_PART);
        start..self.text.len()
    }

    /// Writes this fault's line, without repeating a long expectation of an `earlier` one.
    pub(super) fn write_after(&self, earlier: &[Self], out: &mut impl Write) -> fmt::Result {
        if !self.pointer().is_empty() {
            Place(self.pointer()).write(out)?;
            out.write_str(": ")?;
        }
        let earlier = if self.expected.len() > 80 { earlier } else { &[] };
        let same = earlier
            .iter()
            .find(|other| other.expected() == self.expected())
            .map(|other| format!("the same as for {}", Place(other.pointer())));
        let expected = same.as_deref().or(self.expected()).unwrap_or("");
        let found = self.found().unwrap_or("");
        // One call for each piece copies a constant in place, where a loop would call `memcpy`.
        macro_rules! put {
            ($($piece:expr),*) => {{
                $(out.write_str($piece)?;)*
                [$($piece),*].last().is_some_and(|last| last.ends_with('?'))
            }};
        }
        let is_question = match (self.kind, self.suggestion()) {
            (FaultKind::UnknownTool, Some(name)) => {
                return write!(out, "Unknown tool {found}; did you mean {}?", Name(name));
            }
            (FaultKind::UnknownTool, None) => put!("Unknown tool ", found, "; expected ", expected),
            (FaultKind::UnknownKey, Some(name)) => {
                let (name, advice) = (Name(name), self.advice);
                write!(out, "unknown key; did you mean {name}? It takes {expected}.")?;
                return if advice.is_empty() { Ok(()) } else { write!(out, " {advice}") };
            }
            (FaultKind::UnknownKey, None) => put!("unknown key; expected ", expected),
            (FaultKind::MissingKey, _) if found.is_empty() && expected == ANY_VALUE => {
                put!("missing")
            }
            (FaultKind::MissingKey, _) if found.is_empty() => put!("missing; expected ", expected),
            (FaultKind::MissingKey, _) => {
                put!("missing; expected ", expected, ". Is it ", found, ", misspelt?")
            }
            (FaultKind::Syntax, _) => put!("not valid JSON: expected ", expected, ", got ", found),
            (FaultKind::Truncated, _) => put!("the arguments were cut off before their end"),
            (FaultKind::Other, _) => put!(found),
            (FaultKind::NoMatch, _) => {
                put!("got ", found, ", which fits no allowed form; expected ", expected)
            }
            _ => put!("expected ", expected, ", got ", found),
        };
        match self.suggestion() {
            Some(value) => write!(out, "; did you mean {}?", Quoted(value)),
            None if is_question => Ok(()),
            None if self.advice.is_empty() => out.write_char('.'),
            None => out.write_str(". ").and_then(|()| out.write_str(self.advice)),
        }
    }
}

/// The fault's line in the message.
impl Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_after(&[], formatter)
    }
}

impl fmt::Debug for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Fault")
            .field("pointer", &Place(self.pointer()).for_log())
            .field("kind", &self.kind)
            .field("expected", &self.expected())
            .field("found", &self.found())
            .field("suggestion", &self.suggestion())
            .finish()
    }
}

impl Serialize for Fault {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fault = serializer.serialize_struct("Fault", 5)?;
        fault.serialize_field("pointer", &Place(self.pointer()).for_log())?;
        fault.serialize_field("kind", &self.kind)?;
        fault.serialize_field("expected", &self.expected())?;
        fault.serialize_field("found", &self.found())?;
        fault.serialize_field("suggestion", &self.suggestion())?;
        fault.end()
    }
}
