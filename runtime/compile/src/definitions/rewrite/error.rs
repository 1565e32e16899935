//! What stops a rewriting.

use crate::json::push_key;

/// Why a schema has no form that a provider takes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum RewriteError {
    NoObject,
    TooLarge,
    /// The JSON pointer of a value in the arguments, with `*` for any item, and what is wrong there.
    Unsupported(String, &'static str),
}

pub(super) type Result<T> = std::result::Result<T, RewriteError>;

/// An error for the value that is being written.
pub(super) fn unsupported<T>(what: &'static str) -> Result<T> {
    Err(RewriteError::Unsupported(String::new(), what))
}

impl RewriteError {
    /// The same error for the value that is at `key` under `prefix`.
    #[inline]
    pub(super) fn under(self, prefix: &str, key: &str) -> Self {
        let Self::Unsupported(inner, what) = self else { return self };
        let mut pointer = prefix.to_owned();
        push_key(&mut pointer, key);
        Self::Unsupported(pointer + &inner, what)
    }
}

impl From<RewriteError> for String {
    #[inline]
    fn from(error: RewriteError) -> Self {
        use RewriteError::*;
        match error {
            NoObject => "no object satisfies its schema, and arguments are always an object".into(),
            TooLarge => "its schema grows too large when references are inlined".into(),
            Unsupported(pointer, what) if pointer.is_empty() => format!("the root {what}"),
            Unsupported(pointer, what) => format!("{pointer} {what}"),
        }
    }
}
