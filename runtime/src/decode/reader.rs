//! The reader's position and limits, and the punctuation between values.

use super::rare::Rare;
use super::type_error::TypeError;
use super::{Decoded, Stop, require};
use crate::check::{CallError, FaultKind, Schema};
use crate::decode::input::Input;
use crate::json::cursor::{Cursor, CursorError};
use crate::json::simd::{Padded, unlikely};
use crate::json::{Limit, Limits, MAX_DEPTH};
use crate::schema::Steps;

/// A position in one JSON text.
pub struct Reader<'a> {
    pub(super) input: Input<'a>,
    pub(super) padded: Padded<'a>,
    pub(super) at: usize,
    /// Only white space follows this offset.
    end: usize,
    pub(super) depth: usize,
    /// The bytes of heap that the decoded values take, and of stack that the open ones need.
    pub(super) heap: usize,
    pub(super) stack: usize,
    pub(crate) limits: Limits,
    /// The limit that ended the call, and the offset of the value that hit it.
    pub(super) limit: Option<(Limit, usize)>,
    pub(super) steps: Steps,
    /// How many trial parses have begun.
    pub(super) attempts: usize,
    pub(super) rare: Rare<'a>,
}

/// The type of a JSON value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Null,
    Boolean,
    Number,
    String,
    Array,
    Object,
}

impl<'a> Reader<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new(text: &'a str, limits: Limits) -> Self {
        Self {
            input: Input(text),
            padded: Padded::new(text),
            at: 0,
            end: Input(text).end(),
            depth: 0,
            heap: 0,
            stack: 0,
            limits,
            limit: None,
            steps: Steps::new(),
            attempts: 0,
            rare: Rare(None),
        }
    }

    /// Enforces the limits on the whole text, and moves to its value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn begin(&mut self) -> Decoded<()> {
        // Each value but the first takes two bytes or more, so short texts need no counting.
        if self.input.len() > self.limits.bytes || self.input.len() / 2 >= self.limits.values {
            self.measure()?;
        }
        self.advance_to(0);
        Ok(())
    }

    /// Counts the values of a long text before it is decoded, so that decoding need not.
    #[cold]
    fn measure(&mut self) -> Decoded<()> {
        if self.input.len() > self.limits.bytes {
            return Err(self.hit(Limit::Bytes, 0));
        }
        // Every value but the first follows one of these. Summing into a byte lets the compiler use vectors.
        let precedes_value =
            |&byte: &u8| u8::from((byte == b',') | (byte == b'[') | (byte == b'{'));
        let in_chunk = |chunk: &[u8]| usize::from(chunk.iter().map(precedes_value).sum::<u8>());
        if self.input.bytes().chunks(192).map(in_chunk).sum::<usize>() < self.limits.values {
            return Ok(());
        }
        // The decoder stops at a syntax error too, so what follows one need not be counted.
        let mut cursor = Cursor::new(self.limits.values);
        loop {
            match cursor.next(self.text()) {
                Ok(Some(_)) => {}
                Err(CursorError::Limit(limit)) => return Err(self.hit(limit, cursor.at)),
                Ok(None) | Err(CursorError::Syntax) => return Ok(()),
            }
        }
    }

    /// Whether only white space is left.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_finished(&self) -> bool {
        self.at >= self.end
    }

    pub(crate) fn text(&self) -> &'a str {
        self.input.0
    }

    /// The limit that stopped the decoder, if one did, with the offset of the value.
    pub(crate) fn limit(&self) -> Option<(Limit, usize)> {
        self.limit
    }

    /// Why the decoder stopped. The schema's own faults come before any type's error.
    #[cold]
    #[inline(never)]
    pub(crate) fn explain(&self, schema: Schema<'_>) -> CallError {
        // The commonest slip is JSON in a string, and the decoder stops right at it.
        if self.limits.defers_repairable
            && self.limit.is_none()
            && self.type_error().is_none()
            && self.peek() == b'"'
            && matches!(self.input.byte(self.at + 1), b'[' | b'{' | b'0'..=b'9')
        {
            return CallError::unexplained();
        }
        let error = schema.explain_stop(self.text(), self.limits, self.limit(), self.at);
        let passes = error.faults().iter().all(|fault| fault.kind() == FaultKind::Other);
        match self.type_error() {
            Some(why) if passes && !error.is_unexplained() => {
                why.explain(schema, self.text(), self.limits)
            }
            _ => error,
        }
    }

    pub(super) fn type_error(&self) -> Option<&TypeError> {
        self.rare.get()?.type_error.as_ref()
    }

    /// Stops at a value that the schema may well allow.
    #[cold]
    pub(super) fn refuse(&mut self, error: TypeError) -> Stop {
        self.rare.get_mut().type_error = Some(error);
        Stop
    }

    /// It is inlined, since a call that is lent the reader keeps all of its fields in memory.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn hit(&mut self, limit: Limit, offset: usize) -> Stop {
        unlikely();
        self.limit.get_or_insert((limit, offset));
        Stop
    }

    /// The type of the next value, going by its first byte. Consumes nothing.
    #[cfg_attr(not(debug_assertions), inline)]
    pub fn kind(&self) -> Decoded<Kind> {
        Ok(match self.peek() {
            b'n' => Kind::Null,
            b't' | b'f' => Kind::Boolean,
            b'-' | b'0'..=b'9' => Kind::Number,
            b'"' => Kind::String,
            b'[' => Kind::Array,
            b'{' => Kind::Object,
            _ => return Err(Stop),
        })
    }

    /// Consumes `null` if it is next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn null(&mut self) -> bool {
        let found = self.input.eight(self.at) as u32 == u32::from_le_bytes(*b"null");
        if found {
            self.at += 4;
        }
        found
    }

    #[inline]
    pub(super) fn boolean(&mut self) -> Decoded<bool> {
        // Which of the two comes cannot be predicted, so nothing branches on it.
        let window = self.input.eight(self.at);
        let is_false = window as u8 == b'f';
        let last_four = (window >> (8 * u32::from(is_false))) as u32;
        let expected = [*b"true", *b"alse"].map(u32::from_le_bytes)[usize::from(is_false)];
        // A refusal must not move past a short value, which would then count as accepted.
        require(last_four == expected)?;
        self.at += 4 + usize::from(is_false);
        Ok(!is_false)
    }

    /// Enters the array or object that `bracket` opens.
    #[inline]
    pub(super) fn open(&mut self, bracket: u8) -> Decoded<()> {
        require(self.peek() == bracket)?;
        if self.depth >= MAX_DEPTH {
            return Err(self.hit(Limit::Depth, self.at));
        }
        self.depth += 1;
        self.advance_to(self.at + 1);
        Ok(())
    }

    /// Leaves the container if its closing `bracket` is next.
    #[inline]
    pub(super) fn close(&mut self, bracket: u8) -> bool {
        let found = self.peek() == bracket;
        if found {
            self.at += 1;
            self.depth -= 1;
        }
        found
    }

    /// After an item or a member: moves to the next one, or leaves the container by `bracket`.
    #[inline]
    pub(super) fn more(&mut self, bracket: u8) -> Decoded<bool> {
        if self.peek() != b',' {
            if self.close(bracket) {
                return Ok(false);
            }
            unlikely();
            self.at = self.input.skip_space(self.at);
            if self.peek() != b',' {
                return require(self.close(bracket)).map(|()| false);
            }
        }
        self.advance_to(self.at + 1);
        Ok(true)
    }

    /// Moves to the first byte from `at` on that is not white space.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn advance_to(&mut self, at: usize) {
        self.at = self.input.token(at);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn peek(&self) -> u8 {
        self.input.byte(self.at)
    }
}
