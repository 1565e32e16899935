//! Most events differ from the one before them only in their fragment and their padding. Comparing
//! the bytes around those is several times as fast as reading them.

use std::ops::Range;

use super::wire::{Repeat, Stream, Target};
use crate::decode::Part;
use crate::json::simd::chunk_at;
use crate::json::token;

/// Room for most events that repeat.
const FIRST_BYTES: usize = 384;

#[derive(Debug, Default)]
pub(super) struct Template {
    /// The line of the last event, or of one that is expected, with no space among its closing brackets.
    text: String,
    /// Where those brackets start.
    brackets: usize,
    /// In order.
    holes: Vec<Hole>,
    target: Option<Target>,
}

/// A value that may differ.
#[derive(Debug)]
struct Hole {
    span: Range<usize>,
    role: Role,
}

#[derive(Debug, Clone, Copy)]
enum Role {
    Fragment,
    Padding,
    /// All of [`Repeat::latest`], which may be just as it was. If not, the holes in it follow.
    AllLatest,
    /// In [`Repeat::latest`], which has so many bytes before it and after it.
    Latest {
        before: usize,
        after: usize,
    },
}

/// A line that fits the template. Its values are JSON.
pub(super) struct Match<'l> {
    pub length: usize,
    pub fragment: &'l str,
    pub latest: Option<&'l str>,
    /// That may not be the template's own.
    pub has_changed: bool,
    pub target: Target,
}

impl Template {
    /// Has the next event read in full.
    pub fn forget(&mut self) {
        self.target = None;
    }

    /// Takes a repeat, with the line that it was read from.
    pub fn remember(&mut self, line: &str, repeat: &Repeat<'_>) {
        let Repeat { fragment, padding, latest, target } = *repeat;
        if !fragment.is_string() {
            return self.forget();
        }
        let span = |part: Part<'_>| {
            let start = part.json().as_ptr().addr() - line.as_ptr().addr();
            start..start + part.span().len()
        };
        let (hole, whole) =
            (|part, role| Hole { span: span(part), role }, latest.map_or(0..0, span));
        let in_latest = |part| {
            let Range { start, end } = span(part);
            hole(part, Role::Latest { before: start - whole.start, after: whole.end - end })
        };
        self.target = Some(target);
        self.clear();
        self.holes.push(hole(fragment, Role::Fragment));
        for part in padding.into_iter().flatten().filter(|it| it.is_string() || it.is_number()) {
            self.holes.push(hole(part, Role::Padding));
        }
        match latest {
            Some(latest) if latest.is_string() => self.holes.push(in_latest(latest)),
            Some(latest) => {
                self.holes.push(hole(latest, Role::AllLatest));
                for part in latest.descendants() {
                    if part.is_number() {
                        self.holes.push(in_latest(part));
                    }
                }
            }
            None => {}
        }
        self.holes.sort_by_key(|hole| hole.span.start);

        // The value that is kept goes out with its spaces.
        self.brackets = closing_start(line).max(whole.end);
        line[..self.brackets].clone_into(&mut self.text);
        line[self.brackets..].chars().filter(|&it| it != ' ').for_each(|it| self.text.push(it));
    }

    /// Takes the event that `stream` expects, if any, on a line that starts with `field`.
    pub fn expect(&mut self, field: &str, stream: &dyn Stream) {
        self.clear();
        self.text.push_str(field);
        self.target = stream.write_expected(&mut self.text);
        if self.target.is_some() {
            self.brackets = closing_start(&self.text);
            self.holes.push(Hole { span: self.brackets - 2..self.brackets, role: Role::Fragment });
        }
    }

    fn clear(&mut self) {
        self.text.clear();
        self.text.reserve(FIRST_BYTES);
        self.holes.clear();
        self.holes.reserve(8);
    }

    /// Compares the first line of `text` with that event.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn matches<'l>(&self, text: &'l str) -> Option<Match<'l>> {
        let (target, bytes) = (self.target?, text.as_bytes());
        let (known, brackets) = self.text.as_bytes().split_at(self.brackets);
        let (mut from, mut at, mut fragment, mut latest) = (0, 0, 0..0, None);
        let mut has_changed = false;
        let skip =
            |same: &[u8], at: usize| bytes.get(at..)?.starts_with(same).then_some(at + same.len());
        for Hole { span, role } in &self.holes {
            if let Role::AllLatest = role {
                if let Some(end) = skip(&known[from..span.end], at) {
                    (latest, from, at) = (Some(end - span.len()..end), span.end, end);
                }
                continue;
            } else if span.start < from {
                continue;
            }
            let start = skip(&known[from..span.start], at)?;
            at = match known[span.start] {
                b'"' => token::skip_string(bytes, start),
                _ => token::number(bytes, start).ok(),
            }?;
            from = span.end;
            match *role {
                Role::Fragment => fragment = start..at,
                Role::Padding | Role::AllLatest => {}
                Role::Latest { before, after } => {
                    has_changed = true;
                    latest.get_or_insert_with(|| start - before..0).end = at + after;
                }
            }
        }
        if from < known.len() {
            at = skip(&known[from..], at)?;
        }
        for bracket in brackets {
            // Anthropic pads its events with spaces here.
            while bytes.get(at)? != bracket {
                at = skip_spaces(bytes, at)?;
            }
            at += 1;
        }
        while bytes.get(at) == Some(&b' ') {
            at += 1;
        }
        matches!(bytes.get(at), None | Some(b'\n' | b'\r')).then(|| Match {
            length: at,
            fragment: &text[fragment],
            latest: latest.map(|span| &text[span]),
            has_changed,
            target,
        })
    }
}

/// Where the brackets and spaces at the end of `line` start.
fn closing_start(line: &str) -> usize {
    line.bytes().rposition(|byte| !matches!(byte, b' ' | b']' | b'}')).map_or(0, |at| at + 1)
}

/// The offset after up to eight spaces at `at`, if there is one. A loop over single bytes would be
/// mispredicted, since their number is random.
#[inline]
fn skip_spaces(bytes: &[u8], at: usize) -> Option<usize> {
    let start = at.min(bytes.len().checked_sub(8)?);
    let others = u64::from_le_bytes(*chunk_at(bytes, start)?) ^ u64::from_le_bytes([b' '; 8]);
    let spaces = ((others >> (8 * (at - start))).trailing_zeros() as usize / 8).min(start + 8 - at);
    (spaces > 0).then_some(at + spaces)
}
