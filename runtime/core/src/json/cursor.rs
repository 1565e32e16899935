//! Runs the scanner over a text that is still growing, and resumes where it stopped.

use std::ops::Range;

use super::error::JsonError;
use super::pointer::{push_key, push_position};
use super::scan::{Next, Scanner};
use super::{Limit, MAX_DEPTH, token};

/// What the cursor has just read. Its [`Cursor::path`] then leads to the value concerned.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Event {
    /// A whole key.
    Key,
    /// The first byte of a value.
    Begin(u8),
    /// More of a string value, from [`Cursor::piece`] on. It never ends inside an escape.
    Text { is_plain: bool },
    /// The last byte of a value.
    End,
}

/// Why the cursor cannot go on. A scan into a tape says more.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CursorError {
    Syntax,
    Limit(Limit),
}

/// An open container, and its latest member or item.
#[derive(Debug, Clone)]
pub struct Level {
    pub is_object: bool,
    /// How many values have begun in it.
    pub count: usize,
    start: usize,
    key: Range<usize>,
    /// The key, if it has escapes.
    unescaped: Option<Box<str>>,
}

impl Level {
    #[inline]
    pub fn key<'a>(&'a self, text: &'a str) -> &'a str {
        self.unescaped.as_deref().unwrap_or_else(|| &text[self.key.clone()])
    }

    /// Whether a step of a JSON pointer names the latest member or item.
    pub fn is_at(&self, text: &str, step: &str) -> bool {
        if self.is_object {
            return self.key(text) == step;
        }
        self.count.checked_sub(1).is_some_and(|last| position(step) == Some(last))
    }
}

/// The position that a step of a JSON pointer names.
pub fn position(step: &str) -> Option<usize> {
    step.parse().ok().filter(|_| step == "0" || !step.starts_with(['0', '+']))
}

/// The JSON pointer that `path` spells.
pub fn pointer(path: &[Level], text: &str) -> String {
    let mut pointer = String::new();
    for level in path {
        if level.is_object {
            push_key(&mut pointer, level.key(text));
        } else {
            push_position(&mut pointer, level.count.saturating_sub(1));
        }
    }
    pointer
}

/// The token that has begun and not ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Token {
    None,
    Key,
    /// The bracket of a container that has begun.
    Bracket,
    String,
    Number,
    Literal,
}

#[derive(Debug, Clone)]
pub struct Cursor {
    /// The offset of the first byte that has not been read.
    pub at: usize,
    /// Where the value or key of the last event starts.
    pub start: usize,
    /// Where the last piece of a string starts.
    pub piece: usize,
    scanner: Scanner,
    token: Token,
    /// Whether the key being read has escapes.
    has_escapes: bool,
    levels: Vec<Level>,
    values_left: usize,
}

impl Cursor {
    /// At the start of a text that may hold so many `values`.
    #[inline]
    pub fn new(values: usize) -> Self {
        Self {
            at: 0,
            start: 0,
            piece: 0,
            scanner: Scanner::BeforeValue,
            token: Token::None,
            has_escapes: false,
            levels: Vec::new(),
            values_left: values,
        }
    }

    /// For reading again from the value at `start`, to which `path` leads.
    pub fn back_at(start: usize, mut path: Vec<Level>) -> Self {
        path.last_mut().into_iter().for_each(|level| level.count -= 1);
        Self { at: start, levels: path, ..Self::new(usize::MAX) }
    }

    #[inline]
    pub fn path(&self) -> &[Level] {
        &self.levels
    }

    #[inline]
    pub fn is_in_string(&self) -> bool {
        self.token == Token::String
    }

    #[inline]
    pub fn is_in_key(&self) -> bool {
        self.token == Token::Key
    }

    /// Whether the latest member or item of the innermost container, or else the root, has ended.
    pub fn is_between_values(&self) -> bool {
        let awaits_value = matches!(self.scanner, Scanner::AfterKey | Scanner::BeforeValue);
        self.is_in_key() || self.token == Token::None && !awaits_value
    }

    /// Reads on in `text`, which starts with the text of every earlier call. `None` asks for more.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next(&mut self, text: &str) -> Result<Option<Event>, CursorError> {
        let bytes = text.as_bytes();
        let Some(&byte) = bytes.get(self.at) else { return Ok(None) };
        match self.token {
            Token::String => return self.string(bytes),
            Token::Key => return self.key(text),
            Token::Number | Token::Literal => return self.scalar(bytes),
            Token::Bracket => self.open(byte == b'{'),
            Token::None => {}
        }
        let next = match self.levels.last() {
            None if self.scanner == Scanner::AfterValue => {
                self.at = token::skip_space(text, self.at);
                None
            }
            Some(level) if level.is_object => self.scanner.next(text, &mut self.at, b'}'),
            _ => self.scanner.next(text, &mut self.at, b']'),
        };
        match next {
            Some(Next::Value(first)) => self.begin(first).map(Some),
            Some(Next::Key) => {
                (self.start, self.at) = (self.at, self.at + 1);
                (self.token, self.has_escapes) = (Token::Key, false);
                self.key(text)
            }
            Some(Next::Close) => {
                self.start = self.levels.pop().map_or(0, |level| level.start);
                Ok(self.end(self.at + 1))
            }
            None => wait_if(self.at == text.len()),
        }
    }

    #[inline]
    fn begin(&mut self, first: u8) -> Result<Event, CursorError> {
        self.values_left =
            self.values_left.checked_sub(1).ok_or(CursorError::Limit(Limit::Values))?;
        self.start = self.at;
        (self.token, self.at) = match first {
            b'"' => (Token::String, self.at + 1),
            b'-' | b'0'..=b'9' => (Token::Number, self.at + 1),
            b't' | b'f' | b'n' => (Token::Literal, self.at + 1),
            b'{' | b'[' if self.levels.len() < MAX_DEPTH => (Token::Bracket, self.at),
            b'{' | b'[' => return Err(CursorError::Limit(Limit::Depth)),
            _ => return Err(CursorError::Syntax),
        };
        if let Some(level) = self.levels.last_mut() {
            level.count += 1;
        }
        Ok(Event::Begin(first))
    }

    #[inline]
    fn open(&mut self, is_object: bool) {
        self.levels.push(Level { is_object, count: 0, start: self.at, key: 0..0, unescaped: None });
        (self.at, self.token, self.scanner) = (self.at + 1, Token::None, Scanner::AfterBracket);
    }

    #[inline]
    fn end(&mut self, end: usize) -> Option<Event> {
        (self.at, self.token) = (end, Token::None);
        Some(Event::End)
    }

    #[inline]
    fn scalar(&mut self, bytes: &[u8]) -> Result<Option<Event>, CursorError> {
        // A number is checked once, when something follows, so a long one is not read again.
        while self.token == Token::Number {
            match bytes.get(self.at) {
                Some(b'0'..=b'9' | b'.' | b'e' | b'E' | b'+' | b'-') => self.at += 1,
                Some(_) => break,
                None => return Ok(None),
            }
        }
        match token::scalar(bytes, self.start, bytes[self.start]) {
            Some(end) => Ok(self.end(end)),
            None => wait_if(token::scalar_error(bytes, self.start) == JsonError::Truncated),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn string(&mut self, bytes: &[u8]) -> Result<Option<Event>, CursorError> {
        if bytes[self.at] == b'"' {
            return Ok(self.end(self.at + 1));
        }
        let (end, is_plain) = token::characters(bytes, self.at);
        (self.piece, self.at) = (self.at, end);
        if end > self.piece {
            Ok(Some(Event::Text { is_plain }))
        } else {
            self.wait_in_string(bytes)
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn key(&mut self, text: &str) -> Result<Option<Event>, CursorError> {
        let (end, is_plain) = token::characters(text.as_bytes(), self.at);
        (self.at, self.has_escapes) = (end, self.has_escapes || !is_plain);
        if text.as_bytes().get(end) != Some(&b'"') {
            return self.wait_in_string(text.as_bytes());
        }
        if let Some(level) = self.levels.last_mut() {
            level.key = self.start + 1..end;
            level.unescaped =
                self.has_escapes.then(|| token::unescaped(&text[level.key.clone()]).into());
        }
        Ok(self.end(end + 1).and(Some(Event::Key)))
    }

    #[inline]
    fn wait_in_string(&self, bytes: &[u8]) -> Result<Option<Event>, CursorError> {
        wait_if(
            self.at == bytes.len() || token::string_error(bytes, self.at) == JsonError::Truncated,
        )
    }
}

/// Where nothing can be read: asks for more if the text only stops early.
#[inline]
fn wait_if(is_truncated: bool) -> Result<Option<Event>, CursorError> {
    if is_truncated { Ok(None) } else { Err(CursorError::Syntax) }
}
