//! From the lines of a stream to its events: server-sent events, or JSON on one line or several.

use super::wire::{Nesting, WireError, WireResult};
use crate::json::quote::Escaped;

/// Holds an event until its JSON is whole.
#[derive(Debug, Default)]
pub(super) struct Framing {
    /// The lines of an event that has not ended.
    pub pending: String,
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
    /// Whether the next line may be taken for a whole event without a look at its framing.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.pending.is_empty() && !self.is_error
    }

    pub fn line<'l>(&mut self, line: &'l str) -> WireResult<Framed<'l>> {
        let line = line.trim_start_matches('\u{feff}').trim_ascii();
        let is_pending = !self.pending.is_empty();
        if self.is_bare && is_pending {
            return self.hold(line, true);
        }
        if line.is_empty() {
            self.is_error = false;
            return if is_pending { Err(self.unfinished()) } else { Ok(Framed::Nothing) };
        }
        let is_field = |name: &str| {
            name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte))
        };
        let field = line.strip_prefix("data:").map(|data| ("data", data));
        let field = field.or_else(|| line.split_once(':').filter(|(name, _)| is_field(name)));
        match field.map(|(name, value)| (name, value.trim_ascii_start())) {
            None if line == "[DONE]" => Ok(Framed::Done),
            None if ["data", "event", "id", "retry"].contains(&line) => Ok(Framed::Nothing),
            None if is_pending => Err(self.unfinished()),
            None => Ok(Framed::Start { data: line, is_bare: true }),
            Some(("data", "")) => Ok(Framed::Nothing),
            Some(("data", data)) if is_pending => self.hold(data, false),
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
    pub fn hold<'l>(&mut self, data: &str, is_bare: bool) -> WireResult<Framed<'l>> {
        self.is_bare = is_bare;
        self.pending.extend([data, "\n"]);
        let is_closed = self.nesting.is_closed(&self.pending);
        if is_closed || self.nesting.is_in_string() || !self.pending.starts_with('{') {
            self.nesting = Nesting::default();
            return Ok(Framed::Joined(std::mem::take(&mut self.pending)));
        }
        Ok(Framed::Nothing)
    }

    pub fn unfinished(&self) -> WireError {
        WireError::malformed(format_args!("an event stops early: {}", Escaped(&self.pending, 200)))
    }
}
