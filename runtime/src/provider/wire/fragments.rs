//! A call's arguments, as a stream sends them. Fragments are joined plainly wherever that parses.
//! Otherwise a later start counts only if all before it is a placeholder or the start of the same.

use std::borrow::Cow;

use super::nesting::Nesting;
use super::text::Text;
use super::{WireError, WireResult};
use crate::decode::{Envelope, Part};
use crate::json::write::quote;
use crate::json::{Json, MAX_DEPTH};

const PLACEHOLDER: &str = "{}";
const NULL: &str = "null";
/// How many of the last starts are tried, which keeps the search linear.
const TRIED: usize = 8;

#[derive(Debug, Default)]
pub(crate) struct Fragments {
    text: Text,
    /// Where each fragment that opens with `{` begins, but for the first.
    starts: Vec<usize>,
    nesting: Nesting,
    may_have_restarted: bool,
    /// More than space has come.
    has_content: bool,
}

impl Fragments {
    /// With room for most calls, which would otherwise grow through every small size.
    pub fn preallocated() -> Self {
        Self { text: Text::with_capacity(256), ..Self::default() }
    }

    /// All that has come, plainly joined.
    pub fn joined(&self) -> &str {
        &self.text.content
    }

    pub fn is_blank(&self) -> bool {
        !self.has_content && !self.text.is_ill_formed()
    }

    /// Whether nothing has come, or nothing but a placeholder or `null`.
    pub fn is_void(&self) -> bool {
        self.is_blank() || self.joined() == PLACEHOLDER || self.joined() == NULL
    }

    /// Whether an object has closed, and is more than a placeholder.
    pub fn is_whole(&mut self) -> bool {
        self.nesting.is_closed(&self.text.content) && self.joined() != PLACEHOLDER
    }

    /// The text that is sure to start the arguments, and only grows. `None` once they may have
    /// started again. A placeholder is no part of it.
    pub fn so_far(&self) -> Option<&str> {
        let text = match self.starts.first() {
            Some(&start) if &self.joined()[..start] == PLACEHOLDER => &self.joined()[start..],
            _ => self.joined(),
        };
        let may_be_void = PLACEHOLDER.starts_with(text) || NULL.starts_with(text);
        (!self.may_have_restarted).then_some(if may_be_void { "" } else { text })
    }

    /// Adds a fragment, or arguments that came as a value and not as text.
    pub fn push(&mut self, fragment: Part<'_>) {
        let start = self.joined().len();
        if fragment.is_string() {
            self.text.push(fragment);
        } else if fragment.is_present() {
            self.text.push_str(fragment.json());
        }
        self.note_fragment(start);
    }

    /// Adds a fragment that is a well-formed JSON string.
    #[inline]
    pub fn push_json(&mut self, json: &str) {
        let start = self.joined().len();
        self.text.push_json(json);
        self.note_fragment(start);
    }

    /// Adds text that is known to go on from what is here.
    pub fn extend(&mut self, text: &str) {
        self.text.push_str(text);
        self.has_content |= !text.trim_ascii().is_empty();
    }

    #[inline]
    fn note_fragment(&mut self, start: usize) {
        let (before, fragment) = self.text.content.as_bytes().split_at(start);
        self.has_content = self.has_content || !fragment.trim_ascii().is_empty();
        if start > 0 && fragment.first() == Some(&b'{') {
            let attempt = before.strip_prefix(PLACEHOLDER.as_bytes()).unwrap_or(before);
            let is_alike = attempt.iter().zip(fragment).all(|(old, new)| old == new);
            let is_closed = self.nesting.is_closed(&self.text.content[..start]);
            // Where a value is due, a lone brace is just that.
            let awaits_value =
                !self.nesting.is_in_string() && before.trim_ascii_end().ends_with(b":");
            let is_repeat = is_alike
                && (fragment.len() >= attempt.len().min(4) && !awaits_value
                    || fragment.len() >= attempt.len());
            self.may_have_restarted |= !attempt.is_empty() && (is_closed || is_repeat);
            self.starts.push(start);
        }
    }

    /// Takes what a closing event says the whole arguments are. It may add, and never erases.
    pub fn confirm(&mut self, whole: Part<'_>) -> WireResult {
        let mut other = Self::default();
        other.push(whole);
        if other.joined().is_empty() {
            return Ok(());
        }
        let (ours, theirs) = (self.settled(), other.joined());
        let adds_nothing =
            ours.starts_with(theirs.trim_ascii()) || other.is_void() && !self.is_blank();
        if adds_nothing {
            return Ok(());
        }
        if theirs.starts_with(self.joined()) && !other.text.is_ill_formed() {
            self.extend(&theirs[self.text.content.len()..]);
            return Ok(());
        }
        if ours != PLACEHOLDER && Envelope::is_object(ours) {
            let read = |text| Json::parse_within(text, MAX_DEPTH);
            return match (read(ours), read(theirs)) {
                (Ok(ours), Ok(theirs)) if ours.same_value(&theirs) => Ok(()),
                _ => Err(WireError::malformed("a call's fragments and its closing event disagree")),
            };
        }
        *self = Self { may_have_restarted: true, ..other };
        Ok(())
    }

    /// The arguments, now that no more will come.
    pub fn settled(&self) -> &str {
        let text = self.joined();
        if self.starts.is_empty() || Envelope::is_object(text) {
            return text;
        }
        let halves = [PLACEHOLDER.len(), text.len() / 2, (text.len() + PLACEHOLDER.len()) / 2];
        let likely = halves.into_iter().filter(|start| self.starts.binary_search(start).is_ok());
        let mut tried = self.starts.iter().rev().take(TRIED).copied().chain(likely);
        let start =
            tried.find(|&start| self.is_restart_at(start) && Envelope::is_object(&text[start..]));
        &text[start.unwrap_or(0)..]
    }

    /// Whether all before `start` is placeholders, and attempts at what follows it.
    fn is_restart_at(&self, start: usize) -> bool {
        let (before, whole) = self.joined().as_bytes().split_at(start);
        let mut at = 0;
        while at < start {
            let shared = before[at..].iter().zip(whole).take_while(|(old, new)| old == new).count();
            let is_placeholder = before[at..].starts_with(PLACEHOLDER.as_bytes());
            let reach = at + if is_placeholder { PLACEHOLDER.len() } else { shared };
            match self.starts[..self.starts.partition_point(|&next| next <= reach)].last() {
                Some(&next) if next > at => at = next,
                _ => return false,
            }
        }
        true
    }

    /// The arguments as a JSON string.
    pub fn as_string(&self) -> String {
        let mut json = quote(self.settled());
        if self.text.is_ill_formed() {
            // The call must be refused, as it would have been in a whole response.
            json.insert_str(json.len() - 1, "\\ud800");
        }
        json
    }

    /// The arguments as an object or, if they are none, as a string for the decoder to refuse.
    pub fn as_value(&self) -> Cow<'_, str> {
        let text = self.settled();
        let is_sound = !self.text.is_ill_formed() && Envelope::is_object(text);
        if is_sound { text.trim().into() } else { self.as_string().into() }
    }
}
