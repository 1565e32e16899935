//! What the last fragment added. It is worked out on demand, so those who do not ask pay nothing.

use std::borrow::Cow;

use crate::json::cursor::{Cursor, Event, Level, pointer};
use crate::json::unescaped;

/// Text that one fragment added to one string of a call.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Added<'a> {
    pointer: String,
    text: Cow<'a, str>,
}

impl Added<'_> {
    /// The JSON pointer (RFC 6901) of the string.
    pub fn pointer(&self) -> &str {
        &self.pointer
    }

    /// The new text, with its escapes read. It is never empty.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// Where the last fragment began.
#[derive(Debug, Default)]
pub(super) struct Fragment {
    /// How much of the text was shown before it.
    from: usize,
    /// The first of the outermost values that ended in it.
    ended: Option<Ended>,
}

#[derive(Debug)]
struct Ended {
    start: usize,
    depth: usize,
    /// The last step of its path. The cursor still has the others.
    level: Option<Level>,
}

impl Fragment {
    #[inline]
    pub fn reset(&mut self, from: usize) {
        (self.from, self.ended) = (from, None);
    }

    /// Notes the value that `cursor` has just left.
    #[inline]
    pub fn note_end(&mut self, cursor: &Cursor) {
        let (start, depth) = (cursor.start, cursor.path().len());
        if self.ended.as_ref().is_none_or(|ended| depth < ended.depth) {
            self.ended = Some(Ended { start, depth, level: cursor.path().last().cloned() });
        }
    }

    /// What is new in the strings of `shown`, the text that `cursor` has read and that is shown.
    pub fn added<'a>(
        &self,
        cursor: &Cursor,
        shown: &'a str,
    ) -> impl Iterator<Item = Added<'a>> + use<'a> {
        let from = self.from;
        let piece = move |cursor: &Cursor, start: usize| {
            let raw = shown.get(from.max(start)..cursor.at.min(shown.len()));
            raw.filter(|raw| !raw.is_empty())
                .map(|raw| Added { pointer: pointer(cursor.path(), shown), text: unescaped(raw) })
        };
        let is_open = self.ended.is_none() && cursor.is_in_string();
        let open = is_open.then(|| piece(cursor, cursor.start + 1)).flatten();
        // A value ends once, so each byte is read again at most once for each level around it.
        let mut again = self.ended.as_ref().map(|ended| {
            let outer = cursor.path().iter().take(ended.depth.saturating_sub(1));
            Cursor::back_at(ended.start, outer.chain(&ended.level).cloned().collect())
        });
        open.into_iter().chain(std::iter::from_fn(move || {
            let cursor = again.as_mut()?;
            loop {
                if let Event::Text { .. } = cursor.next(shown).ok()??
                    && let Some(added) = piece(cursor, cursor.piece)
                {
                    return Some(added);
                }
            }
        }))
    }
}
