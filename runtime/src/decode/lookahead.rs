//! Looking into an object, without consuming it, for the member that selects a union's branch.
//! What is skipped is not validated, since decoding follows.

use super::word::find;
use super::{Decoded, Reader, Stop, Word};
use crate::json::{Limit, MAX_DEPTH, token};

/// The ends of containers this long are remembered, so that nested unions do not skip them again.
const LARGE: usize = 256;

impl Reader<'_> {
    /// At an object: the index in `words` of the value of its member `key`.
    pub fn tag(&mut self, key: &Word, words: &[Word]) -> Decoded<usize> {
        let is_tag = |reader: &mut Self| {
            if !reader.literal(&key.literal) {
                return reader.is_key(key.text);
            }
            reader.advance_to(reader.at);
            Ok(true)
        };
        self.look_ahead(|reader| is_tag(reader)?.then(|| reader.word(words)).transpose())?
            .ok_or(Stop)
    }

    /// At an object: the index in `keys` of the first of its keys that is listed there.
    pub fn first_key(&mut self, keys: &[Word]) -> Decoded<usize> {
        let found = self.look_ahead(|reader| {
            let index = reader.with_str(|key| find(keys, &key))?;
            reader.colon().map(|()| index)
        });
        found?.ok_or(Stop)
    }

    /// At an object: what `take` makes of its member `key`, if it has one that is a string.
    pub(super) fn peek_member<R>(
        &mut self,
        key: &str,
        take: impl Fn(&str) -> R,
    ) -> Decoded<Option<R>> {
        let value = |reader: &mut Self| reader.with_str(|text| take(&text)).ok();
        self.look_ahead(|reader| Ok(reader.is_key(key)?.then(|| value(reader))))
            .map(Option::flatten)
    }

    /// Moves past a key, and says whether it is `key`.
    fn is_key(&mut self, key: &str) -> Decoded<bool> {
        let is_key = self.with_str(|text| text == key)?;
        self.colon().map(|()| is_key)
    }

    /// Runs `look` at each key until it finds something. Where it does not, it must move to the value.
    fn look_ahead<R>(
        &mut self,
        look: impl Fn(&mut Self) -> Decoded<Option<R>>,
    ) -> Decoded<Option<R>> {
        let before = (self.at, self.depth);
        let mut search = || {
            let mut members = self.object()?;
            while members.advance(self)? {
                match look(self)? {
                    None => self.skip_value()?,
                    found => return Ok(found),
                }
            }
            Ok(None)
        };
        let found = search();
        (self.at, self.depth) = before;
        found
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
        if let Some(&end) = self.rare.get().and_then(|rare| rare.ends.get(&start)) {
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
                        self.rare.get_mut().ends.insert(at, end);
                    }
                    end
                }
                b']' | b'}' => return Ok(at + 1),
                _ => at + 1,
            };
        }
    }
}
