//! From the lines of a stream to its events: server-sent events, or JSON on one line or several.

use super::wire::{Nesting, WireError};
use crate::json::quote::Escaped;

/// Holds an event until its JSON is whole.
#[derive(Debug, Default)]
pub(super) struct Framing {
    pending: String,
    nesting: Nesting,
    /// The pending text is bare JSON, so its lines have no field names.
    is_bare: bool,
    /// The event is named `error`.
    is_error: bool,
}

/// What one line comes to.
pub(super) enum Framed<'l> {
    Nothing,
    Done,
    /// The start of an event, which is most often all of it. If it is not, [`Framing::hold`] it.
    Start {
        data: &'l str,
        is_bare: bool,
    },
    Joined(String),
    /// The data of an event that is named `error`.
    Error(&'l str),
}

impl Framing {
    pub fn is_holding(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Whether the next line may be taken for a whole event without a look at its framing.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.pending.is_empty() && !self.is_error
    }

    pub fn line<'l>(&mut self, line: &'l str) -> Result<Framed<'l>, WireError> {
        let line = line.trim_start_matches('\u{feff}').trim_ascii();
        if self.is_bare && self.is_holding() {
            return self.hold(line, true);
        }
        if line.is_empty() {
            self.is_error = false;
            return if self.is_holding() { Err(self.broken_off()) } else { Ok(Framed::Nothing) };
        }
        let is_field = |name: &str| {
            name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte))
        };
        let field = line.strip_prefix("data:").map(|data| ("data", data));
        let field = field.or_else(|| line.split_once(':').filter(|(name, _)| is_field(name)));
        match field.map(|(name, value)| (name, value.trim_ascii_start())) {
            None if line == "[DONE]" => Ok(Framed::Done),
            None if ["data", "event", "id", "retry"].contains(&line) => Ok(Framed::Nothing),
            None if self.is_holding() => Err(self.broken_off()),
            None => Ok(Framed::Start { data: line, is_bare: true }),
            Some(("data", "")) => Ok(Framed::Nothing),
            Some(("data", data)) if self.is_holding() => self.hold(data, false),
            Some(("data", data)) if self.is_error => {
                self.is_error = false;
                Ok(Framed::Error(data))
            }
            Some(("data", "[DONE]")) => Ok(Framed::Done),
            Some(("data", data)) => Ok(Framed::Start { data, is_bare: false }),
            Some(("error", error)) => Err(WireError::provider(error)),
            Some(("event", name)) => {
                self.is_error = name == "error";
                Ok(Framed::Nothing)
            }
            // A comment, or a field that means nothing here.
            Some(_) => Ok(Framed::Nothing),
        }
    }

    /// Adds a line of an event whose JSON has not ended.
    pub fn hold<'l>(&mut self, data: &str, is_bare: bool) -> Result<Framed<'l>, WireError> {
        self.is_bare = is_bare;
        self.pending.extend([data, "\n"]);
        let is_closed = self.nesting.is_closed(&self.pending);
        if is_closed || self.nesting.is_in_string() || !self.pending.starts_with('{') {
            self.nesting = Nesting::default();
            return Ok(Framed::Joined(std::mem::take(&mut self.pending)));
        }
        Ok(Framed::Nothing)
    }

    pub fn held(&self) -> usize {
        self.pending.len()
    }

    pub fn broken_off(&self) -> WireError {
        WireError::malformed(format_args!("an event stops early: {}", Escaped(&self.pending, 200)))
    }
}
