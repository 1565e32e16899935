//! Looking into an object, without consuming it, for the member that selects a union's branch.
//! What is skipped is not validated, since decoding follows.

use super::{Decoded, Reader, Stop, Word};
use crate::json::{Limit, MAX_DEPTH, token};

/// The ends of containers this long are remembered, so that nested unions do not skip them again.
const LARGE: usize = 256;

impl Reader<'_> {
    /// At an object: the index in `words` of the value of its member `key`.
    pub fn tag(&mut self, key: &Word, words: &[Word]) -> Decoded<usize> {
        self.peeking(|reader| {
            let mut members = reader.object()?;
            while members.advance(reader)? {
                if let Some(end) = reader.input.literal(reader.at, key) {
                    reader.advance_to(end);
                    return reader.word(words);
                }
                let is_tag = reader.with_str(|text| text == key.text)?;
                reader.colon()?;
                if is_tag {
                    return reader.word(words);
                }
                reader.skip_value()?;
            }
            Err(Stop)
        })
    }

    /// At an object: the index in `keys` of the first of its keys that is listed there.
    pub fn first_key(&mut self, keys: &[Word]) -> Decoded<usize> {
        self.peeking(|reader| {
            let mut members = reader.object()?;
            while members.advance(reader)? {
                let (index, value) = reader.input.key(reader.at, keys).ok_or(Stop)?;
                if let Some(index) = index {
                    return Ok(index);
                }
                reader.at = value;
                reader.skip_value()?;
            }
            Err(Stop)
        })
    }

    /// At an object: what `take` makes of its member `key`, if it has one that is a string.
    pub(super) fn peek_member<R>(
        &mut self,
        key: &str,
        take: impl FnOnce(&str) -> R,
    ) -> Decoded<Option<R>> {
        self.peeking(|reader| {
            let mut members = reader.object()?;
            while members.advance(reader)? {
                let is_wanted = reader.with_str(|text| text == key)?;
                reader.colon()?;
                if is_wanted {
                    return Ok(reader.with_str(|text| take(&text)).ok());
                }
                reader.skip_value()?;
            }
            Ok(None)
        })
    }

    fn peeking<R>(&mut self, look: impl FnOnce(&mut Self) -> R) -> R {
        let before = (self.at, self.depth);
        let seen = look(self);
        (self.at, self.depth) = before;
        seen
    }

    pub(super) fn skip_value(&mut self) -> Decoded<()> {
        match self.peek() {
            b'"' => self.at = token::skip_string(self.input.bytes(), self.at).ok_or(Stop)?,
            b'[' | b'{' => self.at = self.container_end(self.at, self.depth)?,
            _ => {
                while !matches!(self.peek(), b',' | b'}' | b']' | 0) {
                    self.at += 1;
                }
            }
        }
        Ok(())
    }

    /// The offset just past the container at `start`, which `depth` others surround.
    fn container_end(&mut self, start: usize, depth: usize) -> Decoded<usize> {
        if depth >= MAX_DEPTH {
            return Err(self.hit(Limit::Depth, start));
        }
        if let Some(&end) = self.memory.notes().and_then(|notes| notes.ends.get(&start)) {
            return Ok(end);
        }
        let bytes = self.input.bytes();
        let mut at = start + 1;
        loop {
            at = match bytes.get(at).ok_or(Stop)? {
                b'"' => token::skip_string(bytes, at).ok_or(Stop)?,
                b'[' | b'{' => {
                    let end = self.container_end(at, depth + 1)?;
                    if end - at >= LARGE {
                        self.memory.notes_mut().ends.insert(at, end);
                    }
                    end
                }
                b']' | b'}' => return Ok(at + 1),
                _ => at + 1,
            };
        }
    }
}
