//! A tool's failure, and who is to see it.
//!
//! [`ToolError::for_model`] alone decides what leaves the program.

use std::error::Error;
use std::time::Duration;
use std::{fmt, iter, mem};

use serde::Serialize;

use super::panic::{Panic, UNEXPECTED, catch};
use super::reply::Reply;
use crate::check::CallError;

type Boxed = Box<dyn Error + Send + Sync>;

const FAILED: &str = "the tool failed";
const BROKEN_OUTPUT: &str = "the tool's result does not match its output schema";
const UNPRINTABLE: &str = "an error that panics when it is printed";

/// A tool's failure. The program gets all of it, and the model gets [`for_model`](Self::for_model).
///
/// | Made by | The model is told | The turn |
/// |---|---|---|
/// | `?`, or [`hidden`](Self::hidden) | `the tool failed` | goes on |
/// | [`new`](Self::new), or [`with_reply`](Self::with_reply) | what you gave | goes on |
/// | [`fatal`](Self::fatal) | `the tool failed` | ends |
///
/// `?` makes one from any error. For that reason it cannot implement [`Error`] itself, but `?`
/// also turns it into a `Box<dyn Error>`. Types that do not implement [`Error`] either, such as a
/// boxed error or `anyhow::Error`, take `.map_err(ToolError::hidden)`.
///
/// ```
/// use toolcast_runtime::{Reply, ToolError};
///
/// fn halve(text: &str) -> Result<Reply, ToolError> {
///     let number: u32 = text.parse()?;
///     if number % 2 == 1 {
///         return Err(ToolError::new(format!("{number} is odd")));
///     }
///     Reply::json(&(number / 2))
/// }
///
/// assert_eq!(halve("7").unwrap_err().for_model().to_text(), "7 is odd");
/// let error = halve("x").unwrap_err();
/// assert_eq!(error.for_model().to_text(), "the tool failed");
/// assert_eq!(error.to_string(), "invalid digit found in string");
/// ```
pub struct ToolError {
    error: Boxed,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// The faults of the call itself, which quote only what the model sent.
    Refused,
    Shown,
    TimedOut,
    Hidden,
    /// The faults of a result, which quote it.
    BrokenOutput,
    Fatal,
}

impl ToolError {
    /// A failure whose text the model is shown. It takes a message, an error or a boxed error.
    pub fn new(error: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self { error: error.into(), kind: Kind::Shown }
    }

    /// A failure that the model is shown as `reply`, which may hold JSON or a screenshot.
    pub fn with_reply(reply: impl Into<Reply>) -> Self {
        Self::new(ReplyError(reply.into()))
    }

    /// A failure whose text only the program sees, as `?` makes.
    pub fn hidden(error: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self { error: error.into(), kind: Kind::Hidden }
    }

    /// A failure that ends the turn and is not shown to the model, such as a lost database.
    pub fn fatal(error: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self { error: error.into(), kind: Kind::Fatal }
    }

    /// What the model or an MCP client is told, which is never blank. `Display` and `Debug` are
    /// for the program, and may hold secrets.
    ///
    /// A panic is told as `the tool failed unexpectedly`, unless built with `panic = "abort"`. An output that
    /// breaks its schema is told as `the tool's result does not match its output schema`.
    pub fn for_model(&self) -> Reply {
        match self.kind {
            Kind::Hidden | Kind::Fatal => Reply::text(FAILED),
            Kind::BrokenOutput => Reply::text(BROKEN_OUTPUT),
            Kind::Refused | Kind::Shown | Kind::TimedOut => {
                let shown = catch(|| match self.downcast_ref() {
                    Some(ReplyError(reply)) => reply.clone(),
                    None => Reply::text(self.error.to_string()),
                });
                match shown {
                    Ok(reply) if reply.to_text().trim().is_empty() => {
                        Reply::text(FAILED).and(Reply::from_parts(Vec::new(), reply.into_parts().1))
                    }
                    Ok(reply) => reply,
                    Err(_) => Reply::text(UNEXPECTED),
                }
            }
        }
    }

    /// Whether it ends the turn.
    pub fn is_fatal(&self) -> bool {
        self.kind == Kind::Fatal
    }

    /// Whether the program knows more than the model is told, and so has something to log.
    pub fn is_hidden(&self) -> bool {
        matches!(self.kind, Kind::Hidden | Kind::BrokenOutput | Kind::Fatal)
            || self.error.is::<Panic>()
    }

    /// Whether a turn stopped the handler for taking too long.
    pub fn is_timeout(&self) -> bool {
        self.kind == Kind::TimedOut
    }

    /// Why the call was refused, if it never reached its handler.
    pub fn call_error(&self) -> Option<&CallError> {
        self.downcast_ref().filter(|_| self.kind == Kind::Refused)
    }

    /// The faults of a result that broke its output schema.
    pub fn output_error(&self) -> Option<&CallError> {
        self.downcast_ref().filter(|_| self.kind == Kind::BrokenOutput)
    }

    /// The error that this was made from, if it is an `E`.
    pub fn downcast_ref<E: Error + 'static>(&self) -> Option<&E> {
        self.error.downcast_ref()
    }

    pub(crate) fn timed_out(limit: Duration) -> Self {
        let error = format!("timed out after {limit:?}; its work may be partly done").into();
        Self { error, kind: Kind::TimedOut }
    }

    #[cold]
    pub(crate) fn broken_output(faults: CallError) -> Self {
        Self { error: faults.into(), kind: Kind::BrokenOutput }
    }

    /// What is left in its place has no size, so this allocates nothing.
    fn take(&mut self) -> Boxed {
        mem::replace(&mut self.error, Box::new(fmt::Error))
    }
}

/// Every error that a handler, a closure or a hook returns passes through here. Its call was valid,
/// so any faults are those of some other value, which the model has not seen.
#[cold]
pub fn handler_error(mut error: ToolError) -> ToolError {
    if error.kind == Kind::Refused {
        error.kind = Kind::Hidden;
    }
    error
}

/// Runs the user's code. The model is told only that it failed, and the program why.
#[inline]
pub(crate) fn catch_panic<R>(work: impl FnOnce() -> R) -> Result<R, ToolError> {
    catch(work).map_err(ToolError::new)
}

/// Hides the error, unless it is a [`CallError`] that has not come out of a handler.
impl<E: Error + Send + Sync + 'static> From<E> for ToolError {
    fn from(error: E) -> Self {
        let error: Boxed = Box::new(error);
        Self { kind: if error.is::<CallError>() { Kind::Refused } else { Kind::Hidden }, error }
    }
}

impl From<ToolError> for Box<dyn Error + Send + Sync> {
    fn from(mut error: ToolError) -> Self {
        error.take()
    }
}

impl From<ToolError> for Box<dyn Error> {
    fn from(mut error: ToolError) -> Self {
        error.take()
    }
}

impl AsRef<dyn Error + Send + Sync> for ToolError {
    fn as_ref(&self) -> &(dyn Error + Send + Sync + 'static) {
        &*self.error
    }
}

/// An error's `Drop` is the user's code, and a server runs it before it has answered.
impl Drop for ToolError {
    fn drop(&mut self) {
        let error = self.take();
        drop(catch(|| drop(error)));
    }
}

/// The whole text, for the program.
impl fmt::Display for ToolError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.kind == Kind::BrokenOutput {
            write!(formatter, "{BROKEN_OUTPUT}. ")?;
        }
        catch(|| self.error.fmt(formatter)).unwrap_or_else(|_| formatter.write_str(UNPRINTABLE))
    }
}

/// The text and its causes, since this is what `main` and `unwrap` print.
impl fmt::Debug for ToolError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{self}", if self.is_fatal() { "fatal: " } else { "" })?;
        let causes = catch(|| {
            iter::successors(self.error.source(), |&cause| cause.source())
                .try_for_each(|cause| write!(formatter, "\ncaused by: {cause}"))
        });
        causes.unwrap_or_else(|_| formatter.write_str(UNPRINTABLE))
    }
}

/// A failure that is a whole reply.
#[derive(Debug)]
struct ReplyError(Reply);

impl fmt::Display for ReplyError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl Error for ReplyError {}

// Here, because it can fail and a failure can hold a reply.
impl Reply {
    /// Serialises `value`, once.
    ///
    /// # Errors
    /// `value` has no JSON form, such as a map whose keys are not strings.
    pub fn json<T: Serialize + ?Sized>(value: &T) -> Result<Self, ToolError> {
        Ok(Self::from_json_text(serde_json::to_string(value)?))
    }
}

#[cfg(test)]
mod tests {
    use std::io;
    use std::panic::panic_any;

    use super::*;

    fn told(error: &ToolError) -> String {
        error.for_model().to_string()
    }

    #[test]
    fn only_what_is_given_on_purpose_is_shown() {
        let secret = || io::Error::other("key 4471");
        assert_eq!(told(&ToolError::new(secret())), "key 4471");
        for error in [secret().into(), ToolError::hidden(secret()), ToolError::fatal(secret())] {
            assert_eq!((told(&error), error.to_string()), (FAILED.into(), "key 4471".into()));
            assert!(error.is_hidden() && error.downcast_ref::<io::Error>().is_some());
        }
        assert_eq!(told(&ToolError::new(" \n")), FAILED);
    }

    #[test]
    fn a_failure_can_have_parts() {
        let reply = Reply::text("no such button").and(Reply::image("image/png", [1]));
        assert_eq!(ToolError::with_reply(reply.clone()).for_model(), reply);
    }

    #[test]
    fn faults_are_shown_unless_a_handler_passed_them_on() {
        let refusal = CallError::unknown_tool("serach", &["search"]);
        let error = ToolError::from(refusal.clone());
        assert_eq!((told(&error), error.call_error()), (refusal.to_string(), Some(&refusal)));

        let error = handler_error(error);
        assert_eq!((told(&error), error.call_error()), (FAILED.into(), None));
        assert_eq!(error.downcast_ref(), Some(&refusal));
        assert_eq!(told(&handler_error(ToolError::new(refusal.clone()))), refusal.to_string());
    }

    #[test]
    fn the_faults_of_an_output_are_for_the_program() {
        let faults = CallError::other(None, "key 4471");
        let error = ToolError::broken_output(faults.clone());
        assert_eq!((told(&error), error.output_error()), (BROKEN_OUTPUT.into(), Some(&faults)));
        assert!(error.to_string().contains("4471") && error.call_error().is_none());
    }

    #[test]
    fn making_an_error_fatal_keeps_its_source() {
        let error = ToolError::fatal(ToolError::from(io::Error::other("disk gone")));
        assert!(error.is_fatal() && error.downcast_ref::<io::Error>().is_some());
        assert_eq!(format!("{error:?}"), "fatal: disk gone");
    }

    /// Panics with another of its kind, whatever is done to it.
    #[derive(Debug)]
    struct Touchy;

    impl fmt::Display for Touchy {
        fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
            panic_any(Self)
        }
    }

    impl Error for Touchy {
        fn source(&self) -> Option<&(dyn Error + 'static)> {
            panic_any(Self)
        }
    }

    impl Drop for Touchy {
        fn drop(&mut self) {
            panic_any(Self)
        }
    }

    #[test]
    fn no_panic_gets_out_of_an_error_or_a_payload() {
        let error = ToolError::new(Touchy);
        assert_eq!((told(&error), error.to_string()), (UNEXPECTED.into(), UNPRINTABLE.into()));
        assert!(format!("{error:?}").starts_with(UNPRINTABLE));
        drop(error);
        assert_eq!(told(&catch_panic::<()>(|| panic_any(Touchy)).unwrap_err()), UNEXPECTED);
    }

    #[test]
    fn a_value_with_no_json_form_is_an_error() {
        assert!(Reply::json(&std::collections::BTreeMap::from([((1, 2), 3)])).is_err());
    }
}
