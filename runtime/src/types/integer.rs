//! Bounded integers as Rust's other integer types.

use std::borrow::Borrow;
use std::num::TryFromIntError;

use super::{BoundedInt, BoundedUint};

/// One of Rust's integer types, as [`BoundedInt::to`] gives it.
pub trait Integer: sealed::Range {}

mod sealed {
    pub trait Range {
        const LEAST: i128;
        const MOST: u128;

        /// `value` is within the range.
        fn narrowed(value: i128) -> Self;
    }
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Integer for $type {}

        impl sealed::Range for $type {
            const LEAST: i128 = <$type>::MIN as i128;
            const MOST: u128 = <$type>::MAX as u128;

            #[inline]
            fn narrowed(value: i128) -> Self {
                value as Self
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

const fn holds<T: Integer>(min: i128, max: i128) -> bool {
    T::LEAST <= min && (max < 0 || max as u128 <= T::MOST)
}

macro_rules! conversions {
    ($(#[$example:meta])* $name:ident<$bound:ty>: $($wider:ty)*; $($other:ty)*) => {
        impl<const MIN: $bound, const MAX: $bound> $name<MIN, MAX> {
            /// The value as an integer type that holds all of the bounds. Any other does not
            /// compile, and has `try_from`.
            $(#[$example])*
            pub fn to<T: Integer>(self) -> T {
                const {
                    assert!(holds::<T>(MIN as i128, MAX as i128), "the bounds do not fit this integer type; use `try_from`");
                }
                T::narrowed(self.get().into())
            }
        }

        impl<const MIN: $bound, const MAX: $bound> Borrow<$bound> for $name<MIN, MAX> {
            fn borrow(&self) -> &$bound {
                self.as_ref()
            }
        }

        $(impl<const MIN: $bound, const MAX: $bound> From<$name<MIN, MAX>> for $wider {
            fn from(value: $name<MIN, MAX>) -> Self {
                value.get().into()
            }
        })*

        $(impl<const MIN: $bound, const MAX: $bound> TryFrom<$name<MIN, MAX>> for $other {
            type Error = TryFromIntError;

            fn try_from(value: $name<MIN, MAX>) -> Result<Self, TryFromIntError> {
                value.get().try_into()
            }
        })*
    };
}

conversions! {
    ///
    /// ```
    /// use toolcast_runtime::BoundedInt;
    ///
    /// let limit = BoundedInt::<1, 300>::new(2)?;
    /// assert_eq!("tide".chars().take(limit.to()).count(), 2);
    /// assert_eq!(u8::try_from(limit), Ok(2));
    /// assert!(u8::try_from(BoundedInt::<1, 300>::new(256)?).is_err());
    /// # Ok::<(), toolcast_runtime::ConstraintError>(())
    /// ```
    ///
    /// ```compile_fail,E0080
    /// toolcast_runtime::BoundedInt::<1, 300>::constant::<2>().to::<u8>();
    /// ```
    ///
    /// ```compile_fail,E0080
    /// toolcast_runtime::BoundedInt::<-1, 1>::constant::<1>().to::<usize>();
    /// ```
    BoundedInt<i64>: i128; i8 i16 i32 isize u8 u16 u32 u64 u128 usize
}

conversions!(BoundedUint<u64>: i128 u128; i8 i16 i32 i64 isize u8 u16 u32 usize);
