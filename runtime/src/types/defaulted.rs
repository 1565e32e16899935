//! An optional member that has a default.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use serde::{Serialize, Serializer};

use crate::decode::{AsSent, Decode};

/// An optional member that has a default. It reads, prints and compares with a plain value as the
/// value that was sent, or else as the default. Its struct writes it out only if it was sent, so
/// one that was sent never equals one that was not.
///
/// Of two equal values, the absent one is less.
///
/// A member is a plain `Option` instead if its default breaks its own schema, which gets a warning unless it
/// is `null`. So it is if the default would recur, or lead to over 1,000 other defaults or 16 levels of them.
///
/// ```
/// use toolcast_runtime::Defaulted;
///
/// let mut retries = Defaulted::<i64>::absent(|| &3);
/// assert!(retries == 3 && *retries + 1 == 4 && !retries.is_sent());
/// assert_ne!(retries, Defaulted::from(3));
/// retries.set(5);
/// assert_eq!(retries.sent(), Some(&5));
/// ```
#[derive(Clone, Copy)]
pub struct Defaulted<T: 'static>(Member<T>);

#[derive(Clone, Copy)]
enum Member<T: 'static> {
    Sent(T),
    /// All calls share one default, so a long one costs them nothing.
    Absent(fn() -> &'static T),
}

/// The member for a decoder's slot.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn defaulted<T>(slot: Option<T>, default: fn() -> &'static T) -> Defaulted<T> {
    Defaulted(match slot {
        Some(value) => Member::Sent(value),
        None => Member::Absent(default),
    })
}

/// The default `null`.
pub fn none<T>() -> &'static Option<T> {
    &None
}

impl<T> Defaulted<T> {
    /// A member that was not sent, and reads as `default()`.
    pub const fn absent(default: fn() -> &'static T) -> Self {
        Self(Member::Absent(default))
    }

    /// Whether the member was sent, or has been set since.
    pub const fn is_sent(&self) -> bool {
        self.sent().is_some()
    }

    /// Whether it reads as the default only because nothing was sent.
    pub const fn is_absent(&self) -> bool {
        !self.is_sent()
    }

    /// The value that was sent.
    pub const fn sent(&self) -> Option<&T> {
        match &self.0 {
            Member::Sent(value) => Some(value),
            Member::Absent(_) => None,
        }
    }

    /// The value that was sent.
    pub fn into_sent(self) -> Option<T> {
        match self.0 {
            Member::Sent(value) => Some(value),
            Member::Absent(_) => None,
        }
    }

    /// The value that was sent, or a copy of the default.
    pub fn into_value(self) -> T
    where
        T: Clone,
    {
        match self.0 {
            Member::Sent(value) => value,
            Member::Absent(default) => default().clone(),
        }
    }

    /// Gives the member a value, which is then written out.
    pub fn set(&mut self, value: T) {
        self.0 = Member::Sent(value);
    }

    /// What two members are compared by.
    fn key(&self) -> (&T, bool) {
        (self, self.is_sent())
    }
}

/// A member that counts as sent.
impl<T> From<T> for Defaulted<T> {
    fn from(value: T) -> Self {
        Self(Member::Sent(value))
    }
}

impl<T> Deref for Defaulted<T> {
    type Target = T;

    fn deref(&self) -> &T {
        match &self.0 {
            Member::Sent(value) => value,
            Member::Absent(default) => default(),
        }
    }
}

impl<T: AsRef<U>, U: ?Sized> AsRef<U> for Defaulted<T> {
    fn as_ref(&self) -> &U {
        T::as_ref(self)
    }
}

impl<'a, T: Deref<Target = [Item]>, Item: 'a> IntoIterator for &'a Defaulted<T> {
    type Item = &'a Item;
    type IntoIter = std::slice::Iter<'a, Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: fmt::Display> fmt::Display for Defaulted<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, formatter)
    }
}

/// `10` if it was sent, and `Defaulted(10)` if not.
impl<T: fmt::Debug> fmt::Debug for Defaulted<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.sent() {
            Some(value) => value.fmt(formatter),
            None => {
                formatter.write_str("Defaulted(")?;
                T::fmt(self, formatter)?;
                formatter.write_str(")")
            }
        }
    }
}

/// By value, and by whether it was sent.
impl<T: PartialEq> PartialEq for Defaulted<T> {
    fn eq(&self, other: &Self) -> bool {
        // Many rows may share one long default.
        (self.is_absent() && std::ptr::eq::<T>(&**self, &**other)) || self.key() == other.key()
    }
}

impl<T: Eq> Eq for Defaulted<T> {}

/// By value. Of two equal values, the one that was not sent comes first.
impl<T: PartialOrd> PartialOrd for Defaulted<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.key().partial_cmp(&other.key())
    }
}

impl<T: Ord> Ord for Defaulted<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl<T: Hash> Hash for Defaulted<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

// `Decode` stands for every type that a member can have, of which `Defaulted` is not one.
impl<T: PartialEq<U>, U: Decode> PartialEq<U> for Defaulted<T> {
    fn eq(&self, other: &U) -> bool {
        **self == *other
    }
}

impl<T: PartialOrd<U>, U: Decode> PartialOrd<U> for Defaulted<T> {
    fn partial_cmp(&self, other: &U) -> Option<Ordering> {
        T::partial_cmp(self, other)
    }
}

macro_rules! equal_to_literals {
    ($([$($generics:tt)*] $literal:ty),*) => {$(
        impl<$($generics)* T: PartialEq<$literal>> PartialEq<$literal> for Defaulted<T> {
            fn eq(&self, other: &$literal) -> bool {
                **self == *other
            }
        }
    )*};
}

equal_to_literals!([] str, ['a,] &'a str, [U, const N: usize,] [U; N]);

macro_rules! on_the_right_of {
    ($($plain:ty),*) => {$(
        impl<T> PartialEq<Defaulted<T>> for $plain
        where
            T: PartialEq<$plain>,
        {
            fn eq(&self, other: &Defaulted<T>) -> bool {
                **other == *self
            }
        }

        impl<T> PartialOrd<Defaulted<T>> for $plain
        where
            T: PartialOrd<$plain>,
        {
            fn partial_cmp(&self, other: &Defaulted<T>) -> Option<Ordering> {
                T::partial_cmp(other, self).map(Ordering::reverse)
            }
        }
    )*};
}

on_the_right_of!(i64, u64, f64, str, String);

/// On its own it is written as it reads, since only its struct can leave it out.
impl<T: Serialize> Serialize for Defaulted<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        T::serialize(self, serializer)
    }
}

impl<T: AsSent> AsSent for Defaulted<T> {
    fn write<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        T::write(self, serializer)
    }
}
