//! JSON text on its way to the decoder. Writing stops at a limit, so that neither a deep value nor
//! an endless one can exhaust the stack or the heap.

use std::fmt;

use serde::Serialize;

use super::Schema;
use crate::check::CallError;
use crate::json::{Limit, Limits, MAX_DEPTH, plain_digits};

/// How serde_json names a number that it passes as text, if `arbitrary_precision` is on.
pub(crate) const NUMBER_TOKEN: &str = "$serde_json::private::Number";

/// How serde_json names JSON that it passes as text.
pub(crate) const RAW_VALUE_TOKEN: &str = "$serde_json::private::RawValue";

pub(crate) struct Writer {
    text: Vec<u8>,
    depth: usize,
    /// Whether the limits apply, and a float that is not finite is an error.
    is_checking: bool,
    /// Whether it shows what a value holds: a skipped field as `null`, and a float's exact value.
    pub(super) is_revealing: bool,
    /// Whether the next string is JSON text, to be written as it is.
    pub(crate) expects_raw: bool,
}

/// Why a value has no JSON text.
#[derive(Debug)]
pub(crate) enum Unwritable {
    TooDeep,
    TooLong,
    Other(Box<str>),
}

pub(crate) type Written = Result<(), Unwritable>;

impl Writer {
    pub(crate) fn checking() -> Self {
        Self {
            text: Vec::with_capacity(128),
            depth: 0,
            is_checking: true,
            is_revealing: false,
            expects_raw: false,
        }
    }

    pub(crate) fn unchecked() -> Self {
        Self { is_checking: false, ..Self::checking() }
    }

    pub(crate) fn revealing() -> Self {
        Self { is_revealing: true, ..Self::unchecked() }
    }

    pub(crate) fn raw(&mut self, json: &str) -> Written {
        self.reserve(json.len())?;
        self.text.extend_from_slice(json.as_bytes());
        Ok(())
    }

    pub(crate) fn string(&mut self, text: &str) -> Written {
        if std::mem::take(&mut self.expects_raw) {
            return self.raw(text);
        }
        self.reserve(text.len())?;
        self.scalar(text)
    }

    /// Runs `write`, and quotes what it wrote unless that is a string. A user's map may have integer keys.
    pub(crate) fn as_string(&mut self, write: impl FnOnce(&mut Self) -> Written) -> Written {
        let start = self.text.len();
        write(self)?;
        if self.text.get(start) == Some(&b'"') {
            return Ok(());
        }
        let written = self.text.split_off(start);
        self.string(&String::from_utf8_lossy(&written))
    }

    pub(crate) fn float(&mut self, value: impl Into<f64> + Serialize + Copy) -> Written {
        let wide: f64 = value.into();
        if self.is_checking && !wide.is_finite() {
            return Err(Unwritable::Other(format!("expected a finite number, got {wide}").into()));
        }
        // Plain digits beyond 64 bits are held as a float, even in a `Value`.
        let is_long = !(i64::MIN as f64..u64::MAX as f64).contains(&wide);
        match (is_long || self.is_revealing).then(|| plain_digits(wide)).flatten() {
            Some(digits) => self.scalar(&digits),
            // An `f32`'s shortest digits can be those that were sent, although it is another number.
            None if self.is_revealing => self.scalar(&wide),
            None => self.scalar(&value),
        }
    }

    pub(crate) fn scalar(&mut self, value: &(impl Serialize + ?Sized)) -> Written {
        serde_json::to_writer(&mut self.text, value).map_err(serde::ser::Error::custom)?;
        self.reserve(0)
    }

    pub(crate) fn open(&mut self, bracket: &str) -> Written {
        self.raw(bracket)?;
        self.depth += 1;
        if self.is_checking && self.depth > MAX_DEPTH { Err(Unwritable::TooDeep) } else { Ok(()) }
    }

    /// Ends an item or a member.
    pub(crate) fn comma(&mut self) {
        self.text.push(b',');
    }

    /// Ends a container, in place of the comma after its last item.
    pub(crate) fn close(&mut self, bracket: &str) -> Written {
        self.text.pop_if(|last| *last == b',');
        self.depth -= 1;
        self.raw(bracket)
    }

    fn reserve(&mut self, bytes: usize) -> Written {
        if self.is_checking && self.text.len() + bytes > Limits::DEFAULT.bytes {
            return Err(Unwritable::TooLong);
        }
        self.text.reserve(bytes);
        Ok(())
    }

    pub(crate) fn into_text(self) -> String {
        String::from_utf8(self.text).expect("only whole strings are written")
    }

    /// The text if writing it went well, or else the refusal.
    pub(crate) fn finish(self, outcome: Written, schema: Schema<'_>) -> Result<String, CallError> {
        let text = self.into_text();
        let limit = match outcome {
            Ok(()) => return Ok(text),
            Err(Unwritable::TooDeep) => (Limit::Depth, text.len() - 1),
            Err(Unwritable::TooLong) => (Limit::Bytes, 0),
            Err(Unwritable::Other(message)) => return Err(CallError::other(schema.tool, &message)),
        };
        Err(schema.explain(&text, Limits::DEFAULT, Some(limit)))
    }
}

impl fmt::Display for Unwritable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooDeep => {
                write!(formatter, "the value is nested deeper than the limit of {MAX_DEPTH} levels")
            }
            Self::TooLong => write!(
                formatter,
                "the value is larger than the limit of {} bytes",
                Limits::DEFAULT.bytes
            ),
            Self::Other(message) => formatter.write_str(message),
        }
    }
}

impl std::error::Error for Unwritable {}

impl serde::ser::Error for Unwritable {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Other(message.to_string().into())
    }
}
