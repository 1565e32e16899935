//! Most events differ from the one before them only in their fragment and their padding. Comparing
//! the bytes around those is several times as fast as reading them.

use std::ops::Range;

use super::wire::{Repeat, Target};
use crate::decode::Part;
use crate::json::token;

#[derive(Debug, Default)]
pub(super) struct Template {
    /// The whole line of the last event that was read.
    text: String,
    /// The strings and numbers in it that may differ, in order.
    holes: Vec<Range<usize>>,
    /// Where the hole that is the fragment starts.
    fragment: usize,
    target: Option<Target>,
}

impl Template {
    /// Takes a repeat, with the line that it was read from. Without one, the next event is read in full.
    pub fn remember(&mut self, last: Option<(&str, Repeat<'_>)>) {
        let last = last.filter(|(_, repeat)| repeat.fragment.is_string());
        self.target = last.map(|(_, repeat)| repeat.target);
        let Some((line, Repeat { fragment, padding, .. })) = last else { return };
        let start = |json: &str| json.as_ptr().addr() - line.as_ptr().addr();
        line.clone_into(&mut self.text);
        self.fragment = start(fragment.json());
        self.holes.clear();
        for json in [fragment, padding[0], padding[1]].map(Part::json) {
            if (json.starts_with('"') || token::number(json.as_bytes(), 0).is_ok())
                && let Err(place) = self.holes.binary_search_by_key(&start(json), |it| it.start)
            {
                self.holes.insert(place, start(json)..start(json) + json.len());
            }
        }
    }

    /// The fragment of `line` as a JSON string, and where it goes, if `line` is like the last event.
    #[inline]
    pub fn matches<'l>(&self, line: &'l str) -> Option<(&'l str, Target)> {
        let (target, known) = (self.target?, self.text.as_bytes());
        let (mut from, mut at, mut fragment) = (0, 0, 0..0);
        for hole in &self.holes {
            let start = at + hole.start - from;
            if line.as_bytes().get(at..start)? != &known[from..hole.start] {
                return None;
            }
            at = match known[hole.start] {
                b'"' => token::skip_string(line.as_bytes(), start),
                _ => token::number(line.as_bytes(), start).ok(),
            }?;
            from = hole.end;
            if hole.start == self.fragment {
                fragment = start..at;
            }
        }
        (line.as_bytes()[at..] == known[from..]).then(|| (&line[fragment], target))
    }
}
