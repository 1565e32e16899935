//! A call that has no generated type, while it is being written.

use serde_json::Value;

use crate::check::{CallError, Options};
use crate::decode::Validator;
use crate::live::{Added, IncrementalChecker};
use crate::repair::Repair;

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
    validator: Validator,
    pub(crate) checker: IncrementalChecker,
}

impl Validator {
    /// Starts a call whose arguments come in fragments, with the limits and repairs of `options`.
    pub fn live(&self, options: &Options) -> LiveValue {
        LiveValue { validator: self.clone(), checker: IncrementalChecker::new(options) }
    }
}

impl LiveValue {
    /// Reads the next fragment, which may end anywhere, even inside an escape.
    ///
    /// # Errors
    /// No valid call starts with the text so far. Every later push gives the same error.
    pub fn push(&mut self, fragment: &str) -> Result<(), CallError> {
        self.checker.push(fragment, self.validator.described(), &mut ())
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
        self.checker.is_finished(self.validator.graph(), pointer)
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
        let Self { validator, checker } = self;
        checker
            .finish(validator.described().tool, |text, options| validator.parse_with(text, options))
    }
}
