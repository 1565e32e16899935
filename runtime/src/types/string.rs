//! A string of bounded length.

use std::borrow::{Borrow, Cow};
use std::cmp::Ordering;
use std::ffi::OsStr;
use std::hash::{Hash, Hasher};
use std::path::Path;

use serde::{Deserialize, Deserializer, de};

use crate::check::ConstraintError;
use crate::decode::{AsSent, Decode, Decoded, Reader};
use crate::json::SmallString;

/// A string of `MIN` to `MAX` Unicode code points. Up to 32 bytes are kept without allocating, unless they
/// were sent with an escape.
///
/// ```
/// use toolcast_runtime::BoundedString;
///
/// let city = BoundedString::<1, 6>::new("Zürich")?;
/// assert_eq!(city, "Zürich");
/// assert!(city.starts_with('Z'));
/// assert!(BoundedString::<1, 6>::new("").is_err());
/// # Ok::<(), toolcast_runtime::ConstraintError>(())
/// ```
#[derive(Clone)]
pub struct BoundedString<const MIN: usize, const MAX: usize = { usize::MAX }>(SmallString);

impl<const MIN: usize, const MAX: usize> BoundedString<MIN, MAX> {
    /// Checks the length of `text`, a `&str` or a `String`.
    ///
    /// # Errors
    /// It has too few or too many code points.
    pub fn new<'a>(text: impl Into<Cow<'a, str>>) -> Result<Self, ConstraintError> {
        let text = text.into();
        ConstraintError::check_length(text.chars().count(), MIN, MAX)?;
        Ok(Self(text.into()))
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    /// The text, without its bounds.
    pub fn into_string(self) -> String {
        self.0.into_string()
    }
}

impl<const MIN: usize, const MAX: usize> Decode for BoundedString<MIN, MAX> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode(reader: &mut Reader<'_>) -> Decoded<Self> {
        match reader.small_string(MIN, MAX) {
            Ok(text) => Ok(Self(text)),
            Err(stop) => Err(stop),
        }
    }
}

impl<const MAX: usize> Default for BoundedString<0, MAX> {
    fn default() -> Self {
        Self(SmallString::EMPTY)
    }
}

crate::__as_text!([const MIN: usize, const MAX: usize] BoundedString<MIN, MAX>, text => Self::new(text));
crate::__print_as!([const MIN: usize, const MAX: usize] BoundedString<MIN, MAX>, Debug, this => this.as_str());

impl<const MIN: usize, const MAX: usize> Borrow<str> for BoundedString<MIN, MAX> {
    fn borrow(&self) -> &str {
        self
    }
}

macro_rules! as_ref {
    ($($target:ty),*) => {$(
        impl<const MIN: usize, const MAX: usize> AsRef<$target> for BoundedString<MIN, MAX> {
            fn as_ref(&self) -> &$target {
                self.as_str().as_ref()
            }
        }
    )*};
}

as_ref!([u8], OsStr, Path);

impl<const MIN: usize, const MAX: usize> From<BoundedString<MIN, MAX>> for String {
    fn from(text: BoundedString<MIN, MAX>) -> Self {
        text.into_string()
    }
}

impl<const MIN: usize, const MAX: usize> PartialEq for BoundedString<MIN, MAX> {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl<const MIN: usize, const MAX: usize> Eq for BoundedString<MIN, MAX> {}

crate::__equal_to! {
    [const MIN: usize, const MAX: usize] BoundedString<MIN, MAX>, str, &str, String;
    |this, other| this.as_bytes() == other.as_bytes()
}

impl<const MIN: usize, const MAX: usize> PartialOrd for BoundedString<MIN, MAX> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<const MIN: usize, const MAX: usize> Ord for BoundedString<MIN, MAX> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl<const MIN: usize, const MAX: usize> Hash for BoundedString<MIN, MAX> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl<const MIN: usize, const MAX: usize> AsSent for BoundedString<MIN, MAX> {}

impl<'de, const MIN: usize, const MAX: usize> Deserialize<'de> for BoundedString<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
