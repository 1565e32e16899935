//! Most events differ from the one before them only in their fragment and their padding. Comparing
//! the bytes around those is several times as fast as reading them.

use std::ops::Range;

use super::wire::{Repeat, Target};
use crate::json::token;

#[derive(Debug, Default)]
pub(super) struct Template {
    /// The whole line of the last event that was read.
    text: String,
    /// In order.
    holes: Vec<Hole>,
    target: Option<Target>,
}

#[derive(Debug)]
struct Hole {
    span: Range<usize>,
    kind: Kind,
}

#[derive(Debug, Clone, Copy)]
enum Kind {
    Fragment,
    String,
    Number,
}

impl Template {
    /// `repeat` was read from the text that starts at byte `offset` of `line`. Without one, the next
    /// event is read in full.
    pub fn remember(&mut self, line: &str, offset: usize, repeat: Option<Repeat<'_>>) {
        let repeat = repeat.filter(|repeat| repeat.fragment.is_string());
        self.target = repeat.map(|repeat| repeat.target);
        let Some(Repeat { fragment, padding: [first, second], .. }) = repeat else { return };
        line.clone_into(&mut self.text);
        self.holes.clear();
        for part in [fragment, first, second] {
            let kind = match part.span() {
                span if span == fragment.span() => Kind::Fragment,
                _ if part.is_string() => Kind::String,
                _ if token::number(part.json().as_bytes(), 0).is_ok() => Kind::Number,
                _ => continue,
            };
            let span = offset + part.span().start..offset + part.span().end;
            if let Err(place) = self.holes.binary_search_by_key(&span.start, |it| it.span.start) {
                self.holes.insert(place, Hole { span, kind });
            }
        }
    }

    /// The fragment of `line` as a JSON string, and where it goes, if `line` is like the last event.
    #[inline]
    pub fn matches<'l>(&self, line: &'l str) -> Option<(&'l str, Target)> {
        let (target, known) = (self.target?, self.text.as_bytes());
        let (mut from, mut at, mut fragment) = (0, 0, 0..0);
        for Hole { span, kind } in &self.holes {
            let start = at + span.start - from;
            if line.as_bytes().get(at..start)? != &known[from..span.start] {
                return None;
            }
            at = match kind {
                Kind::Number => token::number(line.as_bytes(), start).ok(),
                Kind::Fragment | Kind::String => token::skip_string(line.as_bytes(), start),
            }?;
            from = span.end;
            if let Kind::Fragment = kind {
                fragment = start..at;
            }
        }
        (line.as_bytes()[at..] == known[from..]).then(|| (&line[fragment], target))
    }
}
