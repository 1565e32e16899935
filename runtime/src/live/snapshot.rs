//! How much of the text a snapshot shows. It only ever grows.

use crate::json::MAX_DEPTH;
use crate::json::cursor::{Cursor, Event};

const _: () = assert!(MAX_DEPTH <= u128::BITS as usize);

#[derive(Debug, Default)]
pub(super) struct Snapshot {
    pub end: usize,
    /// A string is open at `end`.
    pub is_in_string: bool,
    /// The containers open at `end`, with a bit set for each object and the innermost lowest.
    depth: usize,
    objects: u128,
}

impl Snapshot {
    /// Takes in an event that was not refused. A string that `is_hidden` shows only once it ends.
    #[inline]
    pub fn extend(&mut self, cursor: &Cursor, event: Event, is_hidden: bool) {
        match event {
            Event::Begin(first @ (b'{' | b'[')) => {
                (self.end, self.depth) = (cursor.start + 1, self.depth + 1);
                self.objects = self.objects << 1 | u128::from(first == b'{');
            }
            Event::Begin(b'"') | Event::Text { .. } if !is_hidden => {
                (self.end, self.is_in_string) = (cursor.at, true);
            }
            Event::End => {
                if self.depth > cursor.path().len() {
                    (self.depth, self.objects) = (self.depth - 1, self.objects >> 1);
                }
                (self.end, self.is_in_string) = (cursor.at, false);
            }
            _ => {}
        }
    }

    /// What is shown of `text`, closed. It is `{}` unless that is an object.
    pub fn json(&self, text: &str) -> String {
        let shown = text[..self.end].trim_start();
        if !shown.starts_with('{') {
            return "{}".to_owned();
        }
        let mut json = String::with_capacity(shown.len() + 1 + self.depth);
        json.push_str(shown);
        json.extend(self.is_in_string.then_some('"'));
        json.extend((0..self.depth).map(|at| if self.objects >> at & 1 == 1 { '}' } else { ']' }));
        json
    }
}
