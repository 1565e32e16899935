//! Which vertices of a graph are alike however far one looks, cycles included.

use std::collections::HashMap;
use std::hash::Hash;

use crate::schema::Budget;
use crate::slim::Collect;

/// For each vertex, the first that is like it: their labels are equal, and what they link to is
/// alike, in order. Past `budget`, which a few rounds may exceed, no two count as alike.
pub fn classes<L: Hash + Eq>(labels: Vec<L>, links: &[Vec<usize>], budget: Budget) -> Vec<usize> {
    let round: usize = links.iter().map(|links| 1 + links.len()).sum();
    let mut classes = first_of_each(labels);
    for _ in 0..(budget.left() / round.max(1)).max(8) {
        let linked = |(own, links): (usize, &Vec<usize>)| {
            (classes[own], links.iter().map(|&at| classes[at]).collect_vec())
        };
        let finer = first_of_each(links.iter().enumerate().map(linked).collect_vec());
        if finer == classes {
            return classes;
        }
        classes = finer;
    }
    (0..links.len()).collect_vec()
}

/// For each key, the position of the first that equals it.
fn first_of_each<K: Hash + Eq>(keys: Vec<K>) -> Vec<usize> {
    let mut firsts = HashMap::new();
    keys.into_iter().enumerate().map(|(at, key)| *firsts.entry(key).or_insert(at)).collect_vec()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_counts_at_any_depth_and_a_cycle_is_none() {
        let labels = vec!["a", "a", "end", "a", "a", "other", "a", "a", "a"];
        let links = [vec![1], vec![2], vec![], vec![4], vec![5], vec![], vec![6], vec![8], vec![7]];
        assert_eq!(classes(labels, &links, Budget::new(0)), [0, 1, 2, 3, 4, 5, 6, 6, 6]);
    }
}
