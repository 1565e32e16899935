//! Fills a tape from text, without recursion, or says exactly what is wrong with the text.

use std::collections::HashSet;

use super::flaw::{Flaw, Syntax};
use super::tape::{Instance, Tag, Tape, Token};
use super::{Limit, Limits, token};
use crate::json::find_special;

/// The slips that a scan lets pass, and the offsets of the values in which it met them.
#[derive(Debug, Default)]
pub struct Slips {
    pub trailing_commas: Option<Vec<usize>>,
    pub raw_whitespace: Option<Vec<usize>>,
}

/// The offset of the first byte from `at` on that is not JSON's white space.
pub fn skip_space(text: &str, mut at: usize) -> usize {
    while let Some(b' ' | b'\n' | b'\r' | b'\t') = text.as_bytes().get(at) {
        at += 1;
    }
    at
}

impl Tape<'_> {
    /// Replaces the tokens with those of the value at `offset`, and gives the offset after it.
    /// After a flaw the tape must not be walked.
    pub fn scan(
        &mut self,
        offset: usize,
        limits: Limits,
        slips: &mut Slips,
    ) -> Result<usize, Flaw> {
        self.tokens.clear();
        self.unescaped.clear();
        // Tokens hold 32-bit offsets.
        if self.text.len() > limits.bytes.min(u32::MAX as usize) {
            return Err(Flaw::Limit(Limit::Bytes));
        }
        self.tokens.reserve((self.text.len().saturating_sub(offset) / 6 + 4).min(256));
        Scanner { tape: self, at: offset, slips }.run(limits.values)
    }

    /// Scans the whole text as one value.
    pub fn scan_all(&mut self, limits: Limits, slips: &mut Slips) -> Result<(), Flaw> {
        let end = skip_space(self.text, self.scan(0, limits, slips)?);
        if end == self.text.len() { Ok(()) } else { Err(Flaw::Syntax(Syntax::TrailingText, end)) }
    }
}

struct Scanner<'s, 'a> {
    tape: &'s mut Tape<'a>,
    at: usize,
    slips: &'s mut Slips,
}

impl Scanner<'_, '_> {
    fn run(mut self, mut values_left: usize) -> Result<usize, Flaw> {
        // While a container is open, its `link` is the container around it.
        let (mut open, mut depth) = (0, 0);
        loop {
            let first = self.next_byte()?;
            values_left = values_left.checked_sub(1).ok_or(Flaw::Limit(Limit::Values))?;
            let mut just_opened = matches!(first, b'[' | b'{');
            if just_opened {
                if depth == self.tape.max_depth {
                    return Err(Flaw::Limit(Limit::Depth));
                }
                self.push(if first == b'[' { Tag::Array } else { Tag::Object }, self.at, 0, open);
                (open, depth) = (self.tape.tokens.len() - 1, depth + 1);
                self.at += 1;
            } else {
                self.scalar(first)?;
            }
            loop {
                if depth == 0 {
                    return Ok(self.at);
                }
                if self.enter_next(open, just_opened)? {
                    break;
                }
                (open, depth, just_opened) = (self.close(open)?, depth - 1, false);
            }
        }
    }

    /// Moves to the next value of the container `open`, or past its end.
    fn enter_next(&mut self, open: usize, just_opened: bool) -> Result<bool, Flaw> {
        let Token { tag, offset, .. } = self.tape.tokens[open];
        let (closer, unexpected) =
            if tag == Tag::Array { (b']', Syntax::AfterItem) } else { (b'}', Syntax::AfterMember) };
        let mut byte = self.next_byte()?;
        if byte != closer && !just_opened {
            let comma = self.at;
            self.expect(b',', unexpected)?;
            byte = self.next_byte()?;
            if byte == closer {
                let allowed = self.slips.trailing_commas.as_mut();
                allowed.ok_or(Flaw::Syntax(Syntax::TrailingComma, comma))?.push(offset as usize);
            }
        }
        if byte == closer {
            self.at += 1;
            return Ok(false);
        }
        if tag == Tag::Object {
            if byte != b'"' {
                return Err(Flaw::Syntax(Syntax::Key, self.at));
            }
            self.string()?;
            self.expect(b':', Syntax::Colon)?;
        }
        self.tape.tokens[open].len += 1;
        Ok(true)
    }

    /// Ends the container `open`, and gives the one around it.
    fn close(&mut self, open: usize) -> Result<usize, Flaw> {
        let end = self.tape.tokens.len() as u32;
        let outer = std::mem::replace(&mut self.tape.tokens[open].link, end);
        match repeated_key(Instance { tape: self.tape, index: open as u32 }) {
            Some(key) => Err(Flaw::DuplicateKey(key.offset())),
            None => Ok(outer as usize),
        }
    }

    fn push(&mut self, tag: Tag, offset: usize, len: usize, link: usize) {
        let token = Token { tag, offset: offset as u32, len: len as u32, link: link as u32 };
        self.tape.tokens.push(token);
    }

    fn byte(&self) -> Result<u8, Flaw> {
        self.tape.text.as_bytes().get(self.at).copied().ok_or(Flaw::Truncated)
    }

    fn next_byte(&mut self) -> Result<u8, Flaw> {
        self.at = skip_space(self.tape.text, self.at);
        self.byte()
    }

    fn expect(&mut self, byte: u8, otherwise: Syntax) -> Result<(), Flaw> {
        if self.next_byte()? != byte {
            return Err(Flaw::Syntax(otherwise, self.at));
        }
        self.at += 1;
        Ok(())
    }

    fn scalar(&mut self, first: u8) -> Result<(), Flaw> {
        let (bytes, start) = (self.tape.text.as_bytes(), self.at);
        let (tag, end) = match first {
            b'"' => return self.string(),
            b'-' | b'0'..=b'9' => (Tag::Number, token::number(bytes, start)?),
            _ => token::literal(bytes, start)?,
        };
        self.push(tag, start, end - start, start);
        self.at = end;
        Ok(())
    }

    #[inline]
    fn string(&mut self) -> Result<(), Flaw> {
        let start = self.at;
        self.at = find_special(self.tape.text.as_bytes(), start + 1);
        if self.byte()? == b'"' {
            self.push(Tag::Plain, start, self.at - start - 1, start + 1);
            self.at += 1;
            return Ok(());
        }
        self.escaped_string(start)
    }

    /// The rest of the string at `start`, from its first byte that does not stand for itself.
    #[inline(never)]
    fn escaped_string(&mut self, start: usize) -> Result<(), Flaw> {
        let (text, kept) = (self.tape.text, self.tape.unescaped.len());
        let mut run = start + 1;
        loop {
            self.tape.unescaped.push_str(&text[run..self.at]);
            let character = match (self.byte()?, &mut self.slips.raw_whitespace) {
                (b'"', _) => break,
                (b'\\', _) => self.escape()?,
                (raw @ (b'\n' | b'\r' | b'\t'), Some(strings)) => {
                    if strings.last() != Some(&start) {
                        strings.push(start);
                    }
                    self.at += 1;
                    char::from(raw)
                }
                _ => return Err(Flaw::Syntax(Syntax::ControlCharacter, self.at)),
            };
            self.tape.unescaped.push(character);
            run = self.at;
            self.at = find_special(text.as_bytes(), run);
        }
        self.push(Tag::Escaped, start, self.tape.unescaped.len() - kept, kept);
        self.at += 1;
        Ok(())
    }

    fn escape(&mut self) -> Result<char, Flaw> {
        let (character, end) = token::escape(self.tape.text.as_bytes(), self.at)?;
        self.at = end;
        Ok(character)
    }
}

fn repeated_key(container: Instance<'_>) -> Option<Instance<'_>> {
    let mut keys = container.members().map(|(key, _)| key);
    if container.is_object() && container.len() > 32 {
        let mut seen = HashSet::with_capacity(container.len());
        return keys.find(|key| !seen.insert(key.text()));
    }
    // A key is compared with the earlier ones only if one of them had the same bit.
    let mut bits = 0_u64;
    keys.clone().find(|key| {
        let text = key.bytes();
        let bit = 1 << ((text.len() * 7 + usize::from(text.last().copied().unwrap_or(0))) % 64);
        let suspect = bits & bit != 0;
        bits |= bit;
        let mut earlier = keys.clone().take_while(|other| other.index < key.index);
        suspect && earlier.any(|other| other.bytes() == text)
    })
}
