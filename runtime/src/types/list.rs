//! A list of bounded length.

use std::borrow::Borrow;
use std::fmt::Debug;
use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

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

crate::__try_from! {
    [T, const MIN: usize, const MAX: usize] BoundedVec<T, MIN, MAX>, Vec<T>,
    items => Self::new(items)
}

crate::__try_from! {
    [T: Clone, const MIN: usize, const MAX: usize] BoundedVec<T, MIN, MAX>, &[T],
    items => Self::new(items.to_vec())
}

crate::__try_from! {
    [T, const MIN: usize, const MAX: usize, const N: usize] BoundedVec<T, MIN, MAX>, [T; N],
    items => Self::new(items.into())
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

crate::__print_as!([T: Debug, const MIN: usize, const MAX: usize] BoundedVec<T, MIN, MAX>, Debug, this => &this.0);

crate::__equal_to! {
    [T: PartialEq<U>, U, const MIN: usize, const MAX: usize] BoundedVec<T, MIN, MAX>, Vec<U>, [U], &[U];
    |this, other| this.0[..] == other[..]
}

crate::__equal_to! {
    [T: PartialEq<U>, U, const MIN: usize, const MAX: usize, const N: usize] BoundedVec<T, MIN, MAX>, [U; N];
    |this, other| this.0 == *other
}

crate::__serialize_as!([T: Serialize, const MIN: usize, const MAX: usize] BoundedVec<T, MIN, MAX>, this => &this.0);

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
