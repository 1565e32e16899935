//! Collecting and sorting for code that is not hot. The standard versions are compiled anew for
//! each iterator and each closure, which makes up over a tenth of the code in a first build.
//! [`SmallSet`] is for sets that are usually tiny.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;

/// As `collect`, with no guess at the length.
pub trait Collect: IntoIterator + Sized {
    #[inline]
    fn collect_vec(self) -> Vec<Self::Item> {
        let mut items = Vec::new();
        for item in self {
            items.push(item);
        }
        items
    }

    /// Stops with `None` at the first item that is `None`.
    fn try_collect_vec<T>(self) -> Option<Vec<T>>
    where
        Self: IntoIterator<Item = Option<T>>,
    {
        let mut items = Vec::new();
        for item in self {
            items.push(item?);
        }
        Some(items)
    }

    fn collect_set(self) -> HashSet<Self::Item>
    where
        Self::Item: Eq + Hash,
    {
        let mut set = HashSet::new();
        for item in self {
            set.insert(item);
        }
        set
    }

    fn collect_map<K: Eq + Hash, V>(self) -> HashMap<K, V>
    where
        Self: IntoIterator<Item = (K, V)>,
    {
        let mut map = HashMap::new();
        for (key, value) in self {
            map.insert(key, value);
        }
        map
    }
}

impl<I: IntoIterator> Collect for I {}

/// As `extend`.
pub trait PushAll<T> {
    fn push_all(&mut self, items: impl IntoIterator<Item = T>);
}

impl<T> PushAll<T> for Vec<T> {
    #[inline]
    fn push_all(&mut self, items: impl IntoIterator<Item = T>) {
        for item in items {
            self.push(item);
        }
    }
}

/// A set that hashes only once it is large. A few items are found sooner than they are hashed.
pub struct SmallSet<T> {
    first: Vec<T>,
    others: Option<HashSet<T>>,
}

impl<T: Eq + Hash> SmallSet<T> {
    const SCANNED: usize = 12;

    pub fn of(items: impl IntoIterator<Item = T>) -> Self {
        let mut set = Self::default();
        for item in items {
            set.insert(item);
        }
        set
    }

    /// Returns whether it is new.
    pub fn insert(&mut self, item: T) -> bool {
        if self.first.contains(&item) {
            return false;
        }
        if self.first.len() == Self::SCANNED {
            return self.others.get_or_insert_default().insert(item);
        }
        self.first.reserve_exact(Self::SCANNED - self.first.len());
        self.first.push(item);
        true
    }

    pub fn contains(&self, item: &T) -> bool {
        self.first.contains(item) || self.others.as_ref().is_some_and(|set| set.contains(item))
    }
}

impl<T> Default for SmallSet<T> {
    fn default() -> Self {
        Self { first: Vec::new(), others: None }
    }
}

pub fn sort<T: Ord>(items: &mut [T]) {
    sort_by(items, T::cmp);
}

pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |one, other| key(one).cmp(&key(other)));
}

/// A stable sort.
pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    for (one, other) in swaps(items.len(), &|one, other| compare(&items[one], &items[other])) {
        items.swap(one, other);
    }
}

/// The swaps that sort `count` items, which `compare` knows by their positions.
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    if (1..count).all(|at| compare(at - 1, at).is_le()) {
        return Vec::new();
    }
    let (mut sources, mut swaps) = (Vec::from_iter(0..count), Vec::new());
    sources.sort_by(|&one, &other| compare(one, other));
    for start in 0..count {
        let mut at = start;
        // Each swap fills one place of a cycle, and passes on the item that was at its start.
        while sources[at] != start {
            swaps.push((at, sources[at]));
            at = std::mem::replace(&mut sources[at], at);
        }
        sources[at] = at;
    }
    swaps
}

#[cfg(test)]
mod tests {
    proptest::proptest! {
        #[test]
        fn a_small_set_answers_as_a_hash_set_does(items: Vec<u8>) {
            let (mut small, mut hashed) = (super::SmallSet::default(), super::HashSet::new());
            for item in items.into_iter().map(|item| item % 32) {
                assert_eq!(small.contains(&item), hashed.contains(&item));
                assert_eq!(small.insert(item), hashed.insert(item));
            }
        }

        #[test]
        fn it_sorts_as_the_standard_stable_sort_does(mut items: Vec<(u8, u8)>) {
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0 % 8);
            super::sort_by_key(&mut items, |item| item.0 % 8);
            assert_eq!(items, expected);
        }
    }
}
