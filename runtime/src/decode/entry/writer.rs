//! Writes serde's data model as JSON text. Writing can stop at the decoder's limits, so that neither
//! a deep value nor an endless one exhausts the stack or the heap.

use std::fmt;

use serde::Serialize;

use super::Schema;
use super::buffer::Buffer;
use crate::check::CallError;
use crate::json::simd::{push_other, try_push_quoted};
use crate::json::{Limit, Limits, MAX_DEPTH, plain_digits};

/// How serde_json names a number that it passes as text, if `arbitrary_precision` is on.
pub(crate) const NUMBER_TOKEN: &str = "$serde_json::private::Number";

/// How serde_json names JSON that it passes as text.
pub(crate) const RAW_VALUE_TOKEN: &str = "$serde_json::private::RawValue";

/// A comma follows every value, and is taken back where none belongs.
pub(crate) struct Writer {
    pub(super) text: String,
    depth: usize,
    /// The most bytes that may be written.
    room: usize,
    pub(super) mode: Mode,
    /// Whether the next string is JSON text, to be written as it is.
    pub(super) expects_raw: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    Plain,
    /// The limits apply, and a float that is not finite is an error.
    Checking,
    /// Shows what a value holds: a skipped field as `null`, and a float's exact value.
    Revealing,
}

/// It is boxed, so that every step's result fits a register.
#[derive(Debug)]
pub(crate) struct WriteError(Box<Cause>);

#[derive(Debug)]
enum Cause {
    TooDeep,
    TooLong,
    Other(Box<str>),
}

pub(crate) type Written = Result<(), WriteError>;

/// `value` as text for the decoder, or else its refusal.
pub(crate) fn write_checked<T: Serialize + ?Sized>(
    value: &T,
    schema: Schema<'_>,
) -> Result<Buffer, CallError> {
    let mut writer = Writer::new(Mode::Checking);
    match value.serialize(&mut writer) {
        Ok(()) => Ok(writer.finish()),
        Err(error) => Err(error.explain(&writer.text, schema)),
    }
}

impl Writer {
    #[inline]
    pub fn new(mode: Mode) -> Self {
        Self::after(Buffer::room(), mode)
    }

    #[inline]
    pub fn after(text: String, mode: Mode) -> Self {
        let room = if mode == Mode::Checking { Limits::DEFAULT.bytes } else { usize::MAX };
        Self { text, depth: 0, room, mode, expects_raw: false }
    }

    #[inline]
    pub fn finish(self) -> Buffer {
        Buffer(self.into_text())
    }

    #[inline]
    pub fn into_text(mut self) -> String {
        self.take_comma();
        self.text
    }

    #[inline]
    pub fn raw(&mut self, json: &str) -> Written {
        self.check_room(json.len())?;
        self.text.push_str(json);
        self.text.push(',');
        Ok(())
    }

    // This and `key` call nothing but as their last step, and so need no frame.
    #[inline(never)]
    pub fn string(&mut self, text: &str) -> Written {
        if self.expects_raw {
            self.expects_raw = false;
            return self.raw_apart(text);
        }
        if try_push_quoted(&mut self.text, text, ",") {
            return self.check_value();
        }
        self.other_string::<','>(text)
    }

    #[inline(never)]
    pub fn key(&mut self, key: &str) -> Written {
        if try_push_quoted(&mut self.text, key, ":") {
            Ok(())
        } else {
            self.other_string::<':'>(key)
        }
    }

    #[cold]
    #[inline(never)]
    fn raw_apart(&mut self, json: &str) -> Written {
        self.raw(json)
    }

    #[inline(never)]
    fn other_string<const MARK: char>(&mut self, text: &str) -> Written {
        self.check_room(text.len())?;
        push_other(&mut self.text, text);
        self.text.push(MARK);
        self.check_value()
    }

    /// Ends the key that was written from `start` on. It may need quotes, since a user's map may have integer keys.
    #[inline]
    pub fn end_key(&mut self, start: usize) -> Written {
        self.take_comma();
        if self.text.as_bytes().get(start) == Some(&b'"') {
            self.text.push(':');
            return Ok(());
        }
        self.quote_key(start)
    }

    #[cold]
    fn quote_key(&mut self, start: usize) -> Written {
        let key = self.text.split_off(start);
        self.key(&key)
    }

    #[inline]
    pub fn boolean(&mut self, value: bool) -> Written {
        self.raw(if value { "true" } else { "false" })
    }

    pub fn integer(&mut self, value: impl itoa::Integer) -> Written {
        self.raw(itoa::Buffer::new().format(value))
    }

    pub fn float(&mut self, value: impl Into<f64> + Serialize + Copy) -> Written {
        let wide: f64 = value.into();
        if self.mode == Mode::Checking && !wide.is_finite() {
            return Err(serde::ser::Error::custom(format_args!(
                "expected a finite number, got {wide}"
            )));
        }
        // Plain digits beyond 64 bits are held as a float, even in a `Value`.
        let is_long = !(i64::MIN as f64..u64::MAX as f64).contains(&wide);
        let is_revealing = self.mode == Mode::Revealing;
        match (is_long || is_revealing).then(|| plain_digits(wide)).flatten() {
            Some(digits) => self.integer(digits),
            // An `f32`'s shortest digits can be those that were sent, although it is another number.
            None if is_revealing => self.shortest(wide),
            None => self.shortest(value),
        }
    }

    /// Spells a float as serde_json does, in at most 24 bytes.
    fn shortest(&mut self, float: impl Serialize) -> Written {
        let mut buffer = [0; 32];
        let mut room = &mut buffer[..];
        serde_json::to_writer(&mut room, &float).map_err(serde::ser::Error::custom)?;
        let length = 32 - room.len();
        self.raw(str::from_utf8(&buffer[..length]).map_err(serde::ser::Error::custom)?)
    }

    #[inline]
    pub fn open(&mut self, bracket: u8) -> Written {
        self.text.push(char::from(bracket & 0x7f));
        self.depth += 1;
        let is_too_deep = self.mode == Mode::Checking && self.depth > MAX_DEPTH;
        if is_too_deep { Err(WriteError::new(Cause::TooDeep)) } else { Ok(()) }
    }

    /// Takes back the container that was opened at `start`.
    pub fn take_back(&mut self, start: usize) {
        self.text.truncate(start);
        self.depth -= 1;
    }

    /// Ends a container, in place of the comma after its last item.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn close(&mut self, bracket: u8) -> Written {
        self.take_comma();
        self.depth -= 1;
        self.text.push_str(if bracket == b']' { "]," } else { "}," });
        self.check_value()
    }

    #[inline]
    fn take_comma(&mut self) {
        if self.text.ends_with(',') {
            self.text.pop();
        }
    }

    /// Checks the room that was taken up to the last value's comma.
    #[inline]
    fn check_value(&self) -> Written {
        if self.text.len() - 1 > self.room { too_long() } else { Ok(()) }
    }

    #[inline]
    fn check_room(&self, bytes: usize) -> Written {
        if self.text.len() + bytes > self.room { too_long() } else { Ok(()) }
    }
}

#[cold]
#[inline(never)]
fn too_long() -> Written {
    Err(WriteError::new(Cause::TooLong))
}

impl WriteError {
    #[cold]
    fn new(cause: Cause) -> Self {
        Self(Box::new(cause))
    }

    /// The refusal of the value whose writing stopped after `text`.
    #[cold]
    fn explain(self, text: &str, schema: Schema<'_>) -> CallError {
        match *self.0 {
            Cause::TooDeep => {
                schema.explain(text, Limits::DEFAULT, Some((Limit::Depth, text.len() - 1)))
            }
            Cause::TooLong => CallError::too_long(schema.tool, Limits::DEFAULT),
            Cause::Other(message) => CallError::other(schema.tool, &message),
        }
    }
}

impl fmt::Display for WriteError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = Limits::DEFAULT.bytes;
        match &*self.0 {
            Cause::TooDeep => {
                write!(out, "the value is nested deeper than the limit of {MAX_DEPTH} levels")
            }
            Cause::TooLong => write!(out, "the value is larger than the limit of {bytes} bytes"),
            Cause::Other(message) => out.write_str(message),
        }
    }
}

impl std::error::Error for WriteError {}

impl serde::ser::Error for WriteError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(Cause::Other(message.to_string().into()))
    }
}
