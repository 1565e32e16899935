//! A tool's failure, and who is to see it.

use std::error::Error;
use std::fmt;

use crate::CallError;

type Boxed = Box<dyn Error + Send + Sync>;

/// A tool's failure. The model sees its text and can try again, unless it is [fatal](Self::fatal).
///
/// `?` makes one from any error. For that reason it cannot implement [`Error`] itself, but `?`
/// also turns it into a `Box<dyn Error>`. Types that do not implement [`Error`] either, such as a
/// boxed error or `anyhow::Error`, take `.map_err(ToolError::new)`.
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
/// assert_eq!(halve("7").unwrap_err().to_string(), "7 is odd");
/// assert_eq!(halve("8")?.to_string(), "4");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct ToolError {
    error: Boxed,
    fatal: bool,
}

impl ToolError {
    /// A failure that the model is shown. It takes a message, an error or a boxed error.
    pub fn new(error: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self { error: error.into(), fatal: false }
    }

    /// A failure that ends the turn and is not shown to the model, such as a lost database.
    pub fn fatal(error: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self { error: error.into(), fatal: true }
    }

    /// Whether it ends the turn.
    pub fn is_fatal(&self) -> bool {
        self.fatal
    }

    /// Why the call was refused, if it never reached its handler.
    pub fn call_error(&self) -> Option<&CallError> {
        self.downcast_ref()
    }

    /// The error that this was made from, if it is an `E`.
    pub fn downcast_ref<E: Error + 'static>(&self) -> Option<&E> {
        self.error.downcast_ref()
    }
}

impl<E: Error + Send + Sync + 'static> From<E> for ToolError {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

impl From<ToolError> for Box<dyn Error + Send + Sync> {
    fn from(error: ToolError) -> Self {
        error.error
    }
}

impl From<ToolError> for Box<dyn Error> {
    fn from(error: ToolError) -> Self {
        error.error
    }
}

impl AsRef<dyn Error + Send + Sync> for ToolError {
    fn as_ref(&self) -> &(dyn Error + Send + Sync + 'static) {
        &*self.error
    }
}

impl fmt::Display for ToolError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error.fmt(formatter)
    }
}

/// The text and its causes, since this is what `main` and `unwrap` print.
impl fmt::Debug for ToolError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", if self.fatal { "fatal: " } else { "" }, self.error)?;
        std::iter::successors(self.error.source(), |&cause| cause.source())
            .try_for_each(|cause| write!(formatter, "\ncaused by: {cause}"))
    }
}

#[cfg(test)]
mod tests {
    use std::io;

    use super::*;

    #[test]
    fn a_call_error_keeps_its_text_and_can_be_got_back() {
        let refusal = CallError::unknown_tool("serach", &["search"]);
        let error = ToolError::from(refusal.clone());
        assert_eq!(error.to_string(), refusal.to_string());
        assert!(error.call_error().is_some() && !error.is_fatal());
    }

    #[test]
    fn making_an_error_fatal_keeps_its_source() {
        let error = ToolError::fatal(ToolError::from(io::Error::other("disk gone")));
        assert!(error.is_fatal() && error.downcast_ref::<io::Error>().is_some());
        assert_eq!(format!("{error:?}"), "fatal: disk gone");
    }
}
