//! Reads a text that is still growing, and resumes where it stopped. It only finds out that a text
//! is flawed: the scanner says how.

use std::ops::Range;

use super::flaw::{Flaw, Syntax};
use super::simd::find_special_in_fresh;
use super::tape::{push_key, push_position};
use super::{MAX_DEPTH, token};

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

/// Why the cursor cannot go on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Halt {
    Syntax,
    /// The text nests too deeply, or has too many values.
    Limit,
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

/// What comes next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum State {
    Value,
    /// The first member or item, or the end of the container.
    First,
    Key,
    InKey,
    Colon,
    /// The bracket of a container that has begun.
    Bracket,
    InString,
    InNumber,
    InLiteral,
    /// A comma, or the end of the container or of the text.
    After,
}

#[derive(Debug, Clone)]
pub struct Cursor {
    /// The offset of the first byte that has not been read.
    pub at: usize,
    /// Where the value or key of the last event starts.
    pub start: usize,
    /// Where the last piece of a string starts.
    pub piece: usize,
    state: State,
    /// Whether the key being read has escapes.
    has_escapes: bool,
    levels: Vec<Level>,
    values_left: usize,
}

impl Cursor {
    /// At the start of a text that may hold so many `values`.
    pub fn new(values: usize) -> Self {
        let (state, levels) = (State::Value, Vec::new());
        Self { at: 0, start: 0, piece: 0, state, has_escapes: false, levels, values_left: values }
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
        self.state == State::InString
    }

    #[inline]
    pub fn is_in_key(&self) -> bool {
        self.state == State::InKey
    }

    /// Whether the latest member or item of the innermost container, or else the root, has ended.
    pub fn is_between_values(&self) -> bool {
        match self.state {
            State::First | State::Key | State::InKey | State::After => true,
            State::Value => self.levels.last().is_some_and(|level| !level.is_object),
            _ => false,
        }
    }

    /// Reads on in `text`, which starts with the text of every earlier call. `None` asks for more.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next(&mut self, text: &str) -> Result<Option<Event>, Halt> {
        let bytes = text.as_bytes();
        while let Some(&byte) = bytes.get(self.at) {
            match (self.state, byte) {
                (State::InString, _) => return self.string(bytes),
                (State::InKey, _) => return self.key(text),
                (State::InNumber, _) => return self.number(bytes),
                (State::InLiteral, _) => {
                    return self.end(token::literal(bytes, self.start).map(|(_, end)| end));
                }
                (_, b' ' | b'\n' | b'\r' | b'\t') => self.at += 1,
                (State::Value, _) => return self.begin(byte).map(Some),
                (State::Bracket, _) => self.open(byte == b'{'),
                (State::First | State::After, b'}' | b']') => return self.close(byte == b'}'),
                (State::First, _) => self.state = self.before_entry()?,
                (State::After, b',') => self.pass(self.before_entry()?),
                (State::Key, b'"') => {
                    (self.start, self.has_escapes) = (self.at, false);
                    self.pass(State::InKey);
                }
                (State::Colon, b':') => self.pass(State::Value),
                (State::Key | State::Colon | State::After, _) => return Err(Halt::Syntax),
            }
        }
        Ok(None)
    }

    fn pass(&mut self, next: State) {
        (self.at, self.state) = (self.at + 1, next);
    }

    fn before_entry(&self) -> Result<State, Halt> {
        let level = self.levels.last().ok_or(Halt::Syntax)?;
        Ok(if level.is_object { State::Key } else { State::Value })
    }

    #[inline]
    fn begin(&mut self, first: u8) -> Result<Event, Halt> {
        self.values_left = self.values_left.checked_sub(1).ok_or(Halt::Limit)?;
        self.start = self.at;
        match first {
            b'"' => self.pass(State::InString),
            b'-' | b'0'..=b'9' => self.pass(State::InNumber),
            b't' | b'f' | b'n' => self.pass(State::InLiteral),
            b'{' | b'[' if self.levels.len() == MAX_DEPTH => return Err(Halt::Limit),
            b'{' | b'[' => self.state = State::Bracket,
            _ => return Err(Halt::Syntax),
        }
        if let Some(level) = self.levels.last_mut() {
            level.count += 1;
        }
        Ok(Event::Begin(first))
    }

    #[inline]
    fn open(&mut self, is_object: bool) {
        self.levels.push(Level { is_object, count: 0, start: self.at, key: 0..0, unescaped: None });
        self.pass(State::First);
    }

    #[inline]
    fn close(&mut self, is_object: bool) -> Result<Option<Event>, Halt> {
        let level = self.levels.pop_if(|level| level.is_object == is_object);
        self.start = level.ok_or(Halt::Syntax)?.start;
        self.end(Ok(self.at + 1))
    }

    #[inline]
    fn end(&mut self, end: Result<usize, Flaw>) -> Result<Option<Event>, Halt> {
        match end {
            Ok(end) => (self.at, self.state) = (end, State::After),
            Err(Flaw::Truncated) => return Ok(None),
            Err(_) => return Err(Halt::Syntax),
        }
        Ok(Some(Event::End))
    }

    #[inline]
    fn number(&mut self, bytes: &[u8]) -> Result<Option<Event>, Halt> {
        // The rules are applied once, when something follows, so a long number is not read again.
        while let Some(b'0'..=b'9' | b'.' | b'e' | b'E' | b'+' | b'-') = bytes.get(self.at) {
            self.at += 1;
        }
        if self.at == bytes.len() { Ok(None) } else { self.end(token::number(bytes, self.start)) }
    }

    #[inline]
    fn string(&mut self, bytes: &[u8]) -> Result<Option<Event>, Halt> {
        self.piece = self.at;
        let (is_plain, end) = self.content(bytes);
        if self.at > self.piece { Ok(Some(Event::Text { is_plain })) } else { self.end(end) }
    }

    #[inline]
    fn key(&mut self, text: &str) -> Result<Option<Event>, Halt> {
        let (is_plain, end) = self.content(text.as_bytes());
        self.has_escapes |= !is_plain;
        let key = self.start + 1..self.at;
        if self.end(end)?.is_none() {
            return Ok(None);
        }
        if let Some(level) = self.levels.last_mut() {
            let raw = &text[key.clone()];
            level.unescaped = self.has_escapes.then(|| token::unescaped(raw).into());
            level.key = key;
        }
        self.state = State::Colon;
        Ok(Some(Event::Key))
    }

    /// Passes whole characters of a string. Says whether they had no escape, and where it ends.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn content(&mut self, bytes: &[u8]) -> (bool, Result<usize, Flaw>) {
        let mut is_plain = true;
        loop {
            self.at = find_special_in_fresh(bytes, self.at);
            let escape = match bytes.get(self.at) {
                None => Err(Flaw::Truncated),
                Some(b'"') => return (is_plain, Ok(self.at + 1)),
                Some(b'\\') => token::escape(bytes, self.at),
                Some(_) => Err(Flaw::Syntax(Syntax::ControlCharacter, self.at)),
            };
            match escape {
                Ok((_, end)) => (self.at, is_plain) = (end, false),
                Err(flaw) => return (is_plain, Err(flaw)),
            }
        }
    }
}
