//! Integers and floats within bounds.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, de};

use crate::check::ConstraintError;
use crate::decode::{AsSent, Decode, Decoded, Reader, deserialize_plain};

/// An `i64` from `MIN` to `MAX`.
///
/// ```
/// use toolcast_runtime::BoundedInt;
///
/// const DEFAULT: BoundedInt<1, 100> = BoundedInt::constant::<10>();
/// let limit = BoundedInt::new(25)?;
/// assert!(DEFAULT < limit && limit == 25);
/// # Ok::<(), toolcast_runtime::ConstraintError>(())
/// ```
///
/// A constant outside the bounds does not compile:
///
/// ```compile_fail,E0080
/// const NONE: toolcast_runtime::BoundedInt<1, 100> = toolcast_runtime::BoundedInt::constant::<0>();
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BoundedInt<const MIN: i64, const MAX: i64 = { i64::MAX }>(i64);

/// A `u64` from `MIN` to `MAX`.
///
/// ```
/// use toolcast_runtime::BoundedUint;
///
/// assert_eq!(BoundedUint::<1>::new(u64::MAX)?.get(), u64::MAX);
/// # Ok::<(), toolcast_runtime::ConstraintError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BoundedUint<const MIN: u64, const MAX: u64 = { u64::MAX }>(u64);

/// A finite `f64` from `MIN` to `MAX`. `i64::MIN` and `i64::MAX` stand for no bound; any other
/// bound is compared as its nearest `f64`, which is exact below 2<sup>53</sup> in size.
///
/// ```
/// use toolcast_runtime::BoundedNumber;
///
/// assert_eq!(BoundedNumber::<0, 1>::new(0.25)?, 0.25);
/// assert!(BoundedNumber::<0>::new(1e300).is_ok());
/// assert!(BoundedNumber::<0>::new(f64::INFINITY).is_err());
/// # Ok::<(), toolcast_runtime::ConstraintError>(())
/// ```
#[derive(Clone, Copy, PartialEq)]
pub struct BoundedNumber<const MIN: i64, const MAX: i64 = { i64::MAX }>(f64);

impl<const MIN: i64, const MAX: i64> BoundedInt<MIN, MAX> {
    const RANGE: (i64, i64) = (MIN, MAX);
}

impl<const MIN: u64, const MAX: u64> BoundedUint<MIN, MAX> {
    const RANGE: (u64, u64) = (MIN, MAX);
}

impl<const MIN: i64, const MAX: i64> BoundedNumber<MIN, MAX> {
    const RANGE: (f64, f64) = (
        if MIN == i64::MIN { f64::MIN } else { MIN as f64 },
        if MAX == i64::MAX { f64::MAX } else { MAX as f64 },
    );
}

macro_rules! bounded {
    ($name:ident<$bound:ident>($plain:ident), $read:ident, $what:literal) => {
        impl<const MIN: $bound, const MAX: $bound> $name<MIN, MAX> {
            /// Checks `value` against the bounds.
            ///
            /// # Errors
            /// It is not within them.
            pub fn new(value: $plain) -> Result<Self, ConstraintError> {
                if (Self::RANGE.0..=Self::RANGE.1).contains(&value) {
                    return Ok(Self(value));
                }
                Err(Self::refusal(format_args!("{value:?}")))
            }

            /// The value `N`, which is checked against the bounds at compile time.
            pub const fn constant<const N: $bound>() -> Self {
                const { assert!(MIN <= N && N <= MAX, "the constant is outside the type's bounds") };
                Self(N as $plain)
            }

            fn refusal(got: fmt::Arguments<'_>) -> ConstraintError {
                let least = (MIN != $bound::MIN).then_some(MIN);
                let most = (MAX != $bound::MAX).then_some(MAX);
                ConstraintError::outside($what, least, most, got)
            }
        }

        impl<const MIN: $bound, const MAX: $bound> Decode for $name<MIN, MAX> {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn decode(reader: &mut Reader<'_>) -> Decoded<Self> {
                match reader.$read(Self::RANGE.0, Self::RANGE.1) {
                    Ok(value) => Ok(Self(value)),
                    Err(stop) => Err(stop),
                }
            }
        }

        crate::__scalar_traits!([const MIN: $bound, const MAX: $bound] $name<MIN, MAX>, $plain, value => Self::new(value));
        crate::__print_as!([const MIN: $bound, const MAX: $bound] $name<MIN, MAX>, Debug, this => &this.0);

        impl<const MIN: $bound, const MAX: $bound> FromStr for $name<MIN, MAX> {
            type Err = ConstraintError;

            fn from_str(text: &str) -> Result<Self, ConstraintError> {
                Self::new(text.parse().map_err(|_| Self::refusal(format_args!("{:?}", excerpt(text))))?)
            }
        }

        impl<const MIN: $bound, const MAX: $bound> AsRef<$plain> for $name<MIN, MAX> {
            fn as_ref(&self) -> &$plain {
                &self.0
            }
        }

        impl<const MIN: $bound, const MAX: $bound> PartialOrd<$name<MIN, MAX>> for $plain {
            fn partial_cmp(&self, other: &$name<MIN, MAX>) -> Option<Ordering> {
                self.partial_cmp(&other.0)
            }
        }

        impl<const MIN: $bound, const MAX: $bound> AsSent for $name<MIN, MAX> {}

        impl<'de, const MIN: $bound, const MAX: $bound> Deserialize<'de> for $name<MIN, MAX> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let expected = concat!($what, " that fits ", stringify!($plain));
                Self::new(deserialize_plain(deserializer, expected)?).map_err(de::Error::custom)
            }
        }
    };
}

bounded!(BoundedInt<i64>(i64), signed, "an integer");
bounded!(BoundedUint<u64>(u64), unsigned, "an integer");
bounded!(BoundedNumber<i64>(f64), float, "a finite number");

fn excerpt(text: &str) -> &str {
    text.char_indices().nth(80).map_or(text, |(end, _)| &text[..end])
}

// It is never NaN, so its order is total. As for `f64`, the two zeros are equal.
impl<const MIN: i64, const MAX: i64> Eq for BoundedNumber<MIN, MAX> {}

impl<const MIN: i64, const MAX: i64> Ord for BoundedNumber<MIN, MAX> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.partial_cmp(&other.0).unwrap_or(Ordering::Equal)
    }
}

impl<const MIN: i64, const MAX: i64> PartialOrd for BoundedNumber<MIN, MAX> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<const MIN: i64, const MAX: i64> std::hash::Hash for BoundedNumber<MIN, MAX> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        // Adding zero turns a negative zero into a positive one.
        (self.0 + 0.0).to_bits().hash(state);
    }
}
