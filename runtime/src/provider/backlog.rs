//! What the events that fit the template have added to the response. The provider's stream is given
//! it all at once, before it is next used.

use super::wire::Stream;

/// Room for a few sentences.
const FIRST_BYTES: usize = 256;

#[derive(Debug, Default)]
pub(super) struct Backlog {
    /// The block and the member that `text` is for.
    member: Option<(usize, &'static str)>,
    /// The fragments as one JSON string, which lacks its closing quote.
    text: String,
    latest: String,
}

impl Backlog {
    /// `json` is a string, and all until the next [`flush`](Self::flush) are for the same member.
    #[inline]
    pub fn push_text(&mut self, place: usize, key: &'static str, json: &str) {
        let is_first = self.member.replace((place, key)).is_none();
        if is_first {
            self.text.reserve(FIRST_BYTES);
        }
        self.text.push_str(&json[usize::from(!is_first)..json.len() - 1]);
    }

    /// Unless it `has_changed`, `json` is the value that the stream has.
    #[inline]
    pub fn set_latest(&mut self, json: &str, has_changed: bool) {
        // Nothing empty replaces a value.
        if (has_changed || !self.latest.is_empty()) && json != "\"\"" {
            json.clone_into(&mut self.latest);
        }
    }

    #[inline]
    pub fn flush(&mut self, stream: &mut dyn Stream) {
        if let Some((place, key)) = self.member.take() {
            self.text.push('"');
            if let Some(block) = stream.block(place) {
                block.append(key, &self.text);
            }
            self.text.clear();
        }
        if !self.latest.is_empty() {
            stream.set_latest(&self.latest);
            self.latest.clear();
        }
    }
}
