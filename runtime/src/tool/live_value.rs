//! A call that has no generated type, while it is being written.

use serde_json::Value;

use super::ToolSpec;
use super::call::{schema, with_repairs};
use crate::check::live::{Added, IncrementalChecker};
use crate::check::{CallError, Options, Repair, Schema};
use crate::decode::entry::decode_text;
use crate::decode::{Decode, Reader, Validator, require};

/// As [`Live`](crate::Live), for a schema that comes at run time. It has no typed view.
///
/// ```
/// use toolcast_runtime::{Options, Reading, Validator};
///
/// let schema = r#"{"properties": {"note": {"type": "string"}, "days": {"maximum": 7}}}"#;
/// let mut live = Validator::new(schema, Reading::Strict)?.live(&Options::new());
///
/// live.push(r#"{"note": "Back so"#)?;
/// assert_eq!(live.snapshot_json(), r#"{"note": "Back so"}"#);
/// let error = live.push(r#"on", "days": 30, "#).unwrap_err();
/// assert_eq!(error.faults()[0].pointer(), "/days");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct LiveValue {
    source: Source,
    checker: IncrementalChecker,
}

#[derive(Debug)]
enum Source {
    Validator(Validator),
    Spec(&'static ToolSpec),
}

impl Source {
    fn schema(&self) -> Schema<'_> {
        match self {
            Self::Validator(validator) => validator.described(),
            Self::Spec(spec) => schema(spec),
        }
    }

    fn parse(&self, text: &str, options: &Options) -> Result<(Value, Vec<Repair>), CallError> {
        let spec = match self {
            Self::Validator(validator) => return validator.parse_with(text, options),
            Self::Spec(spec) => spec,
        };
        let decode = |reader: &mut Reader<'_>| {
            require(reader.fits(spec.rules, spec.root())?)?;
            Value::decode(reader)
        };
        let limits = options.limits;
        with_repairs(spec, text, options, |text| {
            decode_text(text, limits, decode, |reader| reader.explain(schema(spec)))
        })
    }
}

impl Validator {
    /// Starts a call whose arguments come in fragments, with the limits and repairs of `options`.
    pub fn live(&self, options: &Options) -> LiveValue {
        LiveValue {
            source: Source::Validator(self.clone()),
            checker: IncrementalChecker::new(options),
        }
    }
}

impl LiveValue {
    /// For a generated tool whose types are not at hand. The limits of those types, such as the
    /// range of an `i64`, do not apply.
    pub(crate) fn of_spec(spec: &'static ToolSpec, options: &Options) -> Self {
        Self { source: Source::Spec(spec), checker: IncrementalChecker::new(options) }
    }

    /// Reads the next fragment, which may end anywhere, even inside an escape.
    ///
    /// # Errors
    /// No valid call starts with the text so far. Every later push gives the same error.
    pub fn push(&mut self, fragment: &str) -> Result<(), CallError> {
        self.checker.push(fragment, || self.source.schema(), &mut ())
    }

    /// The error that [`push`](Self::push) has given, if any.
    pub fn refusal(&self) -> Option<&CallError> {
        self.checker.refusal()
    }

    /// The arguments so far, as a JSON object. It has strings as far as they have come, and other
    /// scalars once they are whole. Nothing in it is ever taken back, and a refusal stops it.
    pub fn snapshot_json(&self) -> String {
        self.checker.snapshot_json()
    }

    /// The text that the last [`push`](Self::push) added to each string, in order.
    pub fn added(&self) -> impl Iterator<Item = Added<'_>> {
        self.checker.added()
    }

    /// Whether the value at the JSON pointer has come to its end. `""` is the whole call.
    pub fn is_finished(&self, pointer: &str) -> bool {
        self.checker.is_finished(self.source.schema().rules, pointer)
    }

    /// Checks and reads all that was pushed, exactly as [`Validator::parse_with`] does.
    ///
    /// # Errors
    /// The arguments break the schema or a limit, or stop before their end.
    pub fn finish(self) -> Result<Value, CallError> {
        self.finish_with_repairs().map(|(value, _)| value)
    }

    /// As [`finish`](Self::finish), with the repairs that were made.
    ///
    /// # Errors
    /// The arguments break the schema or a limit, or stop before their end.
    pub fn finish_with_repairs(self) -> Result<(Value, Vec<Repair>), CallError> {
        let Self { source, checker } = self;
        checker.finish(source.schema().tool, |text, options| source.parse(text, options))
    }
}
