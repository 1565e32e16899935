//! A quick hash of names, which gives the same result at compile time and at run time.

/// The ends of a name, and a digest of what lies between them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Fingerprint {
    first: u64,
    last: u64,
    length: usize,
}

impl Fingerprint {
    /// Names up to this long are equal if their fingerprints are.
    pub(crate) const EXACT: usize = 16;

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) const fn of(name: &str) -> Self {
        let bytes = name.as_bytes();
        let length = bytes.len();
        if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
            let mut first = u64::from_le_bytes(*first);
            let mut rest = bytes.split_at(8).1;
            while let Some((middle, after @ [_, ..])) = rest.split_first_chunk() {
                first = mix(first, MULTIPLIER) ^ u64::from_le_bytes(*middle);
                rest = after;
            }
            return Self { first, last: u64::from_le_bytes(*last), length };
        }
        let (first, last) = match (bytes.first_chunk(), bytes.last_chunk()) {
            (Some(first), Some(last)) => (u32::from_le_bytes(*first), u32::from_le_bytes(*last)),
            _ if length == 0 => (0, 0),
            _ => (u32::from_le_bytes([bytes[0], bytes[length / 2], bytes[length - 1], 0]), 0),
        };
        Self { first: first as u64, last: last as u64, length }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) const fn hash(self, seed: u64) -> usize {
        let ends = mix(self.first ^ FIRST_SALT, self.last ^ LAST_SALT);
        (ends.wrapping_add(self.length as u64).wrapping_mul(MULTIPLIER.wrapping_mul(2 * seed + 1))
            >> 32) as usize
    }
}

// The fractions of the golden ratio and of pi. Neither salt is UTF-8, so no name cancels one.
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
const FIRST_SALT: u64 = 0x243f_6a88_85a3_08d3;
const LAST_SALT: u64 = 0x1319_8a2e_0370_7344;

#[cfg_attr(not(debug_assertions), inline(always))]
const fn mix(a: u64, b: u64) -> u64 {
    let product = a as u128 * b as u128;
    product as u64 ^ (product >> 64) as u64
}
