//! The changes without which a provider would refuse its own message. All else keeps its bytes.

use std::ops::Range;

use crate::decode::Part;

/// Each change is a range of the response, and what stands there instead.
#[derive(Debug, Default)]
pub(crate) struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    /// Gives the member `key` of `object` the value `json`.
    #[cold]
    pub fn set(&mut self, object: Part<'_>, key: &str, json: &str) {
        let (member, inside) = (object.get(key), object.span().start + 1);
        if member.is_written() {
            self.0.push((member.span(), json.into()));
        } else if object.is_object() {
            let follows = self.0.iter().rev().take(4).any(|(range, _)| *range == (inside..inside));
            let (before, after) = match (object.is_empty(), follows) {
                (false, _) => ("", ","),
                (true, true) => (",", ""),
                (true, false) => ("", ""),
            };
            self.0.push((inside..inside, format!("{before}\"{key}\":{json}{after}")));
        }
    }

    /// Takes out an item or a member, with one comma. `kept` is where the one before it ends, if
    /// any before it stays.
    #[cold]
    pub fn remove(&mut self, child: Part<'_>, kept: Option<usize>, next: Option<Part<'_>>) {
        let range = match kept {
            Some(end) => end..child.span().end,
            None => child.outer_start()..next.map_or(child.span().end, Part::outer_start),
        };
        self.0.push((range, String::new()));
    }

    /// Takes out `range`, whatever changes were to be made within it.
    #[cold]
    pub fn cut(&mut self, range: Range<usize>) {
        self.forget(range.clone());
        self.0.push((range, String::new()));
    }

    #[cold]
    pub fn forget(&mut self, within: Range<usize>) {
        self.0.retain(|(range, _)| !within.contains(&range.start));
    }

    /// Appends `part` with the changes in it, which are then forgotten. Each of `offsets`, which
    /// ascend, is in the response and becomes the same place in `out`.
    #[inline]
    pub fn write<'o>(
        &mut self,
        part: Part<'_>,
        out: &mut String,
        offsets: impl Iterator<Item = &'o mut usize>,
    ) {
        let (json, origin) = (part.json(), part.span().start);
        let (mut at, mut offsets) = (origin, offsets.peekable());
        self.0.sort_by_key(|(range, _)| (range.start, range.end));
        for (range, new) in self.0.drain(..) {
            while let Some(offset) = offsets.next_if(|offset| **offset <= range.start) {
                *offset = out.len() + *offset - at;
            }
            out.push_str(&json[at - origin..range.start - origin]);
            out.push_str(&new);
            at = range.end;
        }
        offsets.for_each(|offset| *offset = out.len() + *offset - at);
        out.push_str(&json[at - origin..]);
    }
}
