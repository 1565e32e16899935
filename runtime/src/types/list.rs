//! A list of bounded length.

use std::borrow::Borrow;
use std::fmt;
use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::compare::compare_with;
use crate::check::ConstraintError;
use crate::decode::{AsSent, Decode, DecodeVia, Decoded, Reader, Stop};

/// A list of `MIN` to `MAX` items. It is used as a slice: the items can change, but not their number.
///
/// ```
/// use toolcast_runtime::BoundedVec;
///
/// let mut sizes = BoundedVec::<i64, 1, 3>::new(vec![8, 5])?;
/// sizes.sort();
/// assert_eq!(sizes, [5, 8]);
/// assert!(BoundedVec::<i64, 1, 3>::new(vec![]).is_err());
/// # Ok::<(), toolcast_runtime::ConstraintError>(())
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BoundedVec<T, const MIN: usize, const MAX: usize = { usize::MAX }>(Vec<T>);

impl<T, const MIN: usize, const MAX: usize> BoundedVec<T, MIN, MAX> {
    /// Checks the number of `items`.
    ///
    /// # Errors
    /// There are too few or too many.
    pub fn new(items: Vec<T>) -> Result<Self, ConstraintError> {
        ConstraintError::check_length(items.len(), MIN, MAX)?;
        Ok(Self(items))
    }

    /// The items.
    pub fn as_slice(&self) -> &[T] {
        &self.0
    }

    /// The items, without their bounds.
    pub fn into_vec(self) -> Vec<T> {
        self.0
    }
}

impl<T: Decode, const MIN: usize, const MAX: usize> Decode for BoundedVec<T, MIN, MAX> {
    #[inline]
    fn decode(reader: &mut Reader<'_>) -> Decoded<Self> {
        match reader.list(MAX) {
            Ok(items) if items.len() >= MIN => Ok(Self(items)),
            _ => Err(Stop),
        }
    }
}

impl<C: DecodeVia, const MIN: usize, const MAX: usize> DecodeVia for BoundedVec<C, MIN, MAX> {
    type Output = BoundedVec<C::Output, MIN, MAX>;

    fn into_output(self) -> Self::Output {
        BoundedVec(self.0.into_output())
    }
}

impl<T, const MAX: usize> Default for BoundedVec<T, 0, MAX> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T, const MIN: usize, const MAX: usize> Deref for BoundedVec<T, MIN, MAX> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T, const MIN: usize, const MAX: usize> DerefMut for BoundedVec<T, MIN, MAX> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T, const MIN: usize, const MAX: usize> AsRef<[T]> for BoundedVec<T, MIN, MAX> {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T, const MIN: usize, const MAX: usize> Borrow<[T]> for BoundedVec<T, MIN, MAX> {
    fn borrow(&self) -> &[T] {
        self
    }
}

impl<T, const MIN: usize, const MAX: usize> TryFrom<Vec<T>> for BoundedVec<T, MIN, MAX> {
    type Error = ConstraintError;

    fn try_from(items: Vec<T>) -> Result<Self, ConstraintError> {
        Self::new(items)
    }
}

impl<T: Clone, const MIN: usize, const MAX: usize> TryFrom<&[T]> for BoundedVec<T, MIN, MAX> {
    type Error = ConstraintError;

    fn try_from(items: &[T]) -> Result<Self, ConstraintError> {
        Self::new(items.to_vec())
    }
}

impl<T, const MIN: usize, const MAX: usize, const N: usize> TryFrom<[T; N]>
    for BoundedVec<T, MIN, MAX>
{
    type Error = ConstraintError;

    fn try_from(items: [T; N]) -> Result<Self, ConstraintError> {
        Self::new(items.into())
    }
}

impl<T, const MIN: usize, const MAX: usize> From<BoundedVec<T, MIN, MAX>> for Vec<T> {
    fn from(items: BoundedVec<T, MIN, MAX>) -> Self {
        items.0
    }
}

impl<T, const MIN: usize, const MAX: usize> IntoIterator for BoundedVec<T, MIN, MAX> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a, T, const MIN: usize, const MAX: usize> IntoIterator for &'a BoundedVec<T, MIN, MAX> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T, const MIN: usize, const MAX: usize> IntoIterator for &'a mut BoundedVec<T, MIN, MAX> {
    type Item = &'a mut T;
    type IntoIter = std::slice::IterMut<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<T: fmt::Debug, const MIN: usize, const MAX: usize> fmt::Debug for BoundedVec<T, MIN, MAX> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

compare_with! {
    [T: PartialEq<U>, U, const MIN: usize, const MAX: usize] BoundedVec<T, MIN, MAX>, |items| items.0[..];
    Vec<U>: |other| other[..];
    [U]: |other| *other;
    &[U]: |other| **other;
}

compare_with! {
    [T: PartialEq<U>, U, const MIN: usize, const MAX: usize, const N: usize] BoundedVec<T, MIN, MAX>, |items| items.0;
    [U; N]: |other| *other;
}

impl<T: Serialize, const MIN: usize, const MAX: usize> Serialize for BoundedVec<T, MIN, MAX> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<T: AsSent, const MIN: usize, const MAX: usize> AsSent for BoundedVec<T, MIN, MAX> {
    fn write<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.write(serializer)
    }
}

/// Reads the items as the decoder does, so `10.0` is an integer and a duplicate key is refused.
impl<'de, T: Decode, const MIN: usize, const MAX: usize> Deserialize<'de>
    for BoundedVec<T, MIN, MAX>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let items = crate::decode::deserialize_plain(deserializer, "an array of valid items")?;
        Self::new(items).map_err(de::Error::custom)
    }
}
