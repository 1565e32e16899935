//! The name that each tool has on the wire: its own wherever the provider takes that.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use crate::slim::Collect;

/// The bytes that every provider takes in a name.
static IS_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 256 {
        table[byte] = matches!(byte as u8, b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'_' | b'-');
        byte += 1;
    }
    table
};

/// The tool names that a provider takes. Where its documents disagree, these are the narrower rule.
#[derive(Debug, Clone, Copy)]
pub struct Names {
    pub longest: usize,
    /// What it takes beside ASCII letters, digits, `_` and `-`. `None` is anything.
    pub more: Option<&'static str>,
    /// The first character is a letter or `_`.
    pub starts_a_word: bool,
}

impl Names {
    pub const COMMON: Self = Self { longest: 64, more: Some(""), starts_a_word: false };
    pub const ANY: Self = Self { longest: usize::MAX, more: None, starts_a_word: false };

    /// One distinct wire name for each of `names`, which are distinct.
    #[inline]
    pub fn aliases(self, names: &[&str]) -> Vec<String> {
        if names.iter().all(|name| self.made_legal(name).is_none()) {
            return names.iter().map(|&name| name.to_owned()).collect_vec();
        }
        let respelt = names.iter().map(|name| self.respell(name)).collect_vec();
        let mut claims = HashMap::<&str, usize>::with_capacity(names.len());
        for spelling in &respelt {
            *claims.entry(spelling).or_default() += 1;
        }
        let mut hashed = HashSet::new();
        let choose = |(name, spelling): (&&str, &String)| {
            let is_alone = spelling == name || claims[spelling.as_str()] == 1;
            if spelling.len() <= self.longest && is_alone {
                return spelling.clone();
            }
            let stem = self.stem(spelling);
            let mut hash = fnv1a(name);
            loop {
                let alias = format!("{stem}_{hash:08x}");
                if !claims.contains_key(alias.as_str()) && hashed.insert(alias.clone()) {
                    return alias;
                }
                hash = hash.wrapping_add(1);
            }
        };
        names.iter().zip(&respelt).map(choose).collect_vec()
    }

    /// Whether [`aliases`](Self::aliases) could give `alias` to `name`, among some other names.
    #[inline]
    pub fn may_alias(self, name: &str, alias: &str) -> bool {
        let spelling = self.respell(name);
        let hash = alias.strip_prefix(&self.stem(&spelling)).and_then(|it| it.strip_prefix('_'));
        alias == spelling || hash.is_some_and(|hash| hash.len() == 8)
    }

    /// What comes before the hash in an alias that has one.
    #[inline]
    fn stem(self, spelling: &str) -> String {
        spelling.chars().take(self.longest - "_00000000".len()).collect()
    }

    /// A name that a model wrote, as the provider takes it back.
    #[inline]
    pub fn legal(self, name: &str) -> Cow<'_, str> {
        self.made_legal(name).map_or(name.into(), Cow::Owned)
    }

    /// The same, or `None` if the provider takes it as it is.
    #[inline]
    pub fn made_legal(self, name: &str) -> Option<String> {
        if name.len() <= self.longest
            && name.as_bytes().first().is_some_and(u8::is_ascii_alphabetic)
            && name.bytes().all(|byte| IS_WORD[usize::from(byte)])
        {
            return None;
        }
        Some(self.respell(name).chars().take(self.longest).collect()).filter(|legal| legal != name)
    }

    #[inline]
    fn respell(self, name: &str) -> String {
        let allowed = |character: char| {
            character.is_ascii_alphanumeric()
                || "_-".contains(character)
                || self.more.is_none_or(|more| more.contains(character))
        };
        let mut spelling = String::with_capacity(name.len());
        name.chars().for_each(|it| spelling.push(if allowed(it) { it } else { '_' }));
        let starts_a_word = spelling.starts_with(|it: char| it.is_alphabetic() || it == '_');
        if spelling.is_empty() || (self.starts_a_word && !starts_a_word) {
            spelling.insert(0, '_');
        }
        spelling
    }
}

/// The standard library's hashers may change between releases, and an alias must not.
#[inline]
fn fnv1a(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
