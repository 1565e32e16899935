//! Why a value does not fit a constrained type.

use std::fmt::{self, Display};

/// A value broke the constraints of the type that it was to become.
///
/// ```
/// use toolcast_runtime::BoundedInt;
///
/// let error = BoundedInt::<1, 100>::new(0).unwrap_err();
/// assert_eq!(error.to_string(), "expected an integer from 1 to 100, got 0");
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ConstraintError {
    message: Box<str>,
}

impl ConstraintError {
    #[doc(hidden)]
    pub fn new(message: impl Display) -> Self {
        Self { message: message.to_string().into() }
    }

    /// `what` was to lie between the bounds that are given.
    #[cold]
    #[doc(hidden)]
    pub fn outside<B: Display>(
        what: &str,
        least: Option<B>,
        most: Option<B>,
        got: impl Display,
    ) -> Self {
        let range = match (least, most) {
            (Some(least), Some(most)) => format!(" from {least} to {most}"),
            (Some(least), None) => format!(" of at least {least}"),
            (None, Some(most)) => format!(" of at most {most}"),
            (None, None) => String::new(),
        };
        Self::new(format_args!("expected {what}{range}, got {got}"))
    }

    #[doc(hidden)]
    pub fn check_length(length: usize, least: usize, most: usize) -> Result<(), Self> {
        if (least..=most).contains(&length) {
            return Ok(());
        }
        Err(Self::outside(
            "a length",
            (least > 0).then_some(least),
            (most < usize::MAX).then_some(most),
            length,
        ))
    }
}

impl Display for ConstraintError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for ConstraintError {}
