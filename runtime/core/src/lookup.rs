//! How generated code finds one name among many. The generator and the runtime hash alike.

use crate::json::simd::chunk_at;

/// The most slots that a decoder offers in turn. Each key that is out of order takes a pass over them.
pub const MAX_OFFERED: usize = 16;

/// A hash table of `N` names, built at compile time. `SLOTS` is a power of two above `N`.
///
/// The slots lie apart from the names, so the index is known before a name has come from memory.
#[derive(Debug)]
pub struct NameTable<const N: usize, const SLOTS: usize> {
    slots: [u32; SLOTS],
    names: [(Fingerprint, &'static str); N],
}

impl<const N: usize, const SLOTS: usize> NameTable<N, SLOTS> {
    pub const fn new(names: [&'static str; N]) -> Self {
        let (mut slots, mut index) = ([u32::MAX; SLOTS], 0);
        let mut entries = [(Fingerprint::of(""), ""); N];
        while index < N {
            entries[index] = (Fingerprint::of(names[index]), names[index]);
            let mut slot = entries[index].0.hash(0);
            while slots[slot % SLOTS] != u32::MAX {
                slot += 1;
            }
            slots[slot % SLOTS] = index as u32;
            index += 1;
        }
        Self { slots, names: entries }
    }

    #[inline]
    pub fn index_of(&self, name: &str) -> Option<usize> {
        let sent = Fingerprint::of(name);
        let mut slot = sent.hash(0) % SLOTS;
        loop {
            let index = self.slots[slot] as usize;
            let (fingerprint, known) = self.names.get(index)?;
            // Up to 32 bytes a fingerprint holds the whole name, whose text then need not be fetched.
            if fingerprint.equals(&sent) && (name.len() <= 32 || *known == name) {
                return Some(index);
            }
            slot = (slot + 1) % SLOTS;
        }
    }
}

/// A name's bytes as four words that may overlap. A long name's middle is folded into one.
#[derive(Debug, Clone, Copy)]
pub struct Fingerprint {
    words: [u64; 4],
    length: usize,
}

impl Fingerprint {
    // Lengths cannot be predicted, so all from 8 to 32 take one path.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn of(name: &str) -> Self {
        let bytes = name.as_bytes();
        let length = bytes.len();
        let words = if length >= 8 {
            let step = if length < 16 { length - 8 } else { 8 };
            let mut second = word(bytes, step);
            let mut at = 16;
            while at + 16 < length {
                second = mix(second ^ SALTS[0], MULTIPLIER) ^ word(bytes, at);
                at += 8;
            }
            [word(bytes, 0), second, word(bytes, length - 8 - step), word(bytes, length - 8)]
        } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
            [u32::from_le_bytes(*first) as u64, 0, 0, u32::from_le_bytes(*last) as u64]
        } else if let ([first, ..], [.., last]) = (bytes, bytes) {
            [*first as u64, bytes[length / 2] as u64, 0, *last as u64]
        } else {
            [0; 4]
        };
        Self { words, length }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn equals(&self, other: &Self) -> bool {
        let ([a, b, c, d], [e, f, g, h]) = (self.words, other.words);
        (a ^ e) | (b ^ f) | (c ^ g) | (d ^ h) | (self.length ^ other.length) as u64 == 0
    }

    /// 32 bits, which each seed spreads differently.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn hash(&self, seed: u64) -> usize {
        let [a, b, c, d] = self.words;
        // The salt is ready before the words are, so the seed and the length add no latency.
        let salt = MULTIPLIER.wrapping_mul(seed << 16 ^ self.length as u64);
        let mixed = mix(a ^ SALTS[0] ^ salt, d ^ SALTS[1]) ^ mix(b ^ SALTS[2], c ^ SALTS[3] ^ salt);
        mixed as u32 as usize
    }
}

// The fractions of the golden ratio and of pi.
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
const SALTS: [u64; 4] =
    [0x243f_6a88_85a3_08d3, 0x1319_8a2e_0370_7344, 0xa409_3822_299f_31d0, 0x082e_fa98_ec4e_6c89];

// The compiler interprets this for every name, and slicing would take it many more calls.
#[cfg_attr(not(debug_assertions), inline(always))]
const fn word(bytes: &[u8], at: usize) -> u64 {
    match chunk_at(bytes, at) {
        Some(chunk) => u64::from_le_bytes(*chunk),
        None => 0,
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
const fn mix(a: u64, b: u64) -> u64 {
    let product = a as u128 * b as u128;
    product as u64 ^ (product >> 64) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_differ_in_one_byte_are_spread_over_the_slots_and_found() {
        let differing = |length: usize| {
            (0..length).map(move |at| format!("{}b{}", "a".repeat(at), "a".repeat(length - at - 1)))
        };
        let names: Vec<&str> = (1..46).flat_map(differing).map(|name| &*name.leak()).collect();
        let table = NameTable::<1035, 4096>::new(names.clone().try_into().unwrap());
        let longest_run = table.slots.split(|&slot| slot == u32::MAX).map(<[_]>::len).max();
        assert!(longest_run < Some(20), "{longest_run:?}");
        for (index, name) in names.into_iter().enumerate() {
            assert_eq!(table.index_of(name), Some(index));
            assert_eq!(table.index_of(&name.replace('b', "c")), None);
        }
        assert_eq!(table.index_of(""), None);
    }
}
