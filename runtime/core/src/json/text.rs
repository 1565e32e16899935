//! The strings of a JSON tree, which are cloned far more often than they are made.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

/// An immutable string whose clones allocate nothing.
#[derive(Clone)]
pub enum Text {
    Static(&'static str),
    Shared(Arc<str>),
}

impl Text {
    /// A copy of `text`. The words that make up most of any schema need none.
    pub fn new(text: &str) -> Self {
        macro_rules! static_if_among {
            ($($word:literal)*) => {
                match text {
                    $($word => Self::Static($word),)*
                    _ => Self::Shared(text.into()),
                }
            };
        }
        static_if_among! {
            "type" "description" "title" "default" "properties" "required" "additionalProperties"
            "items" "enum" "anyOf" "string" "number" "integer" "boolean" "array" "object" "null"
        }
    }

    /// `text`, without a copy if it is a slice of `whole`.
    pub fn within(whole: &'static str, text: &str) -> Self {
        let start = text.as_ptr().addr().wrapping_sub(whole.as_ptr().addr());
        match whole.get(start..start.wrapping_add(text.len())) {
            Some(same) => Self::Static(same),
            None => Self::new(text),
        }
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        match self {
            Self::Static(text) => text,
            Self::Shared(text) => text,
        }
    }
}

impl From<&'static str> for Text {
    #[inline]
    fn from(text: &'static str) -> Self {
        Self::Static(text)
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self::Shared(text.into())
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl Borrow<str> for Text {
    #[inline]
    fn borrow(&self) -> &str {
        self
    }
}

impl AsRef<str> for Text {
    #[inline]
    fn as_ref(&self) -> &str {
        self
    }
}

impl<T: AsRef<str> + ?Sized> PartialEq<T> for Text {
    #[inline]
    fn eq(&self, other: &T) -> bool {
        self.as_str() == other.as_ref()
    }
}

impl PartialEq<Text> for str {
    #[inline]
    fn eq(&self, other: &Text) -> bool {
        other == self
    }
}

impl Eq for Text {}

impl PartialOrd for Text {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Text {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other)
    }
}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), formatter)
    }
}

impl fmt::Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_slice_of_the_whole_is_borrowed() {
        static WHOLE: &str = "high tide";
        assert!(matches!(Text::within(WHOLE, &WHOLE[5..]), Text::Static("tide")));
        for other in [String::from("tide").as_str(), WHOLE] {
            assert!(matches!(Text::within(&WHOLE[..6], other), Text::Shared(it) if *it == *other));
        }
    }
}
