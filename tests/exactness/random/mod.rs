//! Random schemas, which the build script and the tests both derive from a seed.

mod schema;

pub use schema::{KEYS, any_value, schema};

/// SplitMix64, written out so that a seed means the same schema for good.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ (mixed >> 31)) % bound as u64) as usize
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    /// From 1 to `most` different options, in any order.
    pub fn some<T: Clone>(&mut self, options: &[T], most: usize) -> Vec<T> {
        let mut left = options.to_vec();
        let count = 1 + self.below(most);
        (0..count).map(|_| left.swap_remove(self.below(left.len()))).collect()
    }
}
