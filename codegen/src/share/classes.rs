//! Which vertices of a graph are alike however far one looks, cycles included.

use std::collections::HashMap;
use std::hash::Hash;

/// A number for each vertex. Two have the same if their labels are equal, and so are the numbers of
/// what they link to, in order.
pub(super) fn classes<L: Hash + Eq>(labels: Vec<L>, links: &[Vec<usize>]) -> Vec<usize> {
    let (mut classes, mut count) = numbered(labels);
    loop {
        let around = |(at, next): (usize, &Vec<usize>)| {
            (classes[at], next.iter().map(|&id| classes[id]).collect::<Vec<_>>())
        };
        let (finer, finer_count) = numbered(links.iter().enumerate().map(around));
        if finer_count == count {
            return classes;
        }
        (classes, count) = (finer, finer_count);
    }
}

/// A number for each key, and how many differ.
fn numbered<K: Hash + Eq>(keys: impl IntoIterator<Item = K>) -> (Vec<usize>, usize) {
    let mut known = HashMap::new();
    let number = |key| {
        let next = known.len();
        *known.entry(key).or_insert(next)
    };
    (keys.into_iter().map(number).collect(), known.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_counts_at_any_depth_and_a_cycle_is_none() {
        let labels = vec!["a", "a", "end", "a", "a", "other", "a", "a", "a"];
        let links = [vec![1], vec![2], vec![], vec![4], vec![5], vec![], vec![6], vec![8], vec![7]];
        assert_eq!(classes(labels, &links), [0, 1, 2, 3, 4, 5, 6, 6, 6]);
    }
}
