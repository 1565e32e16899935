//! The name that each tool has on the wire: its own wherever the provider takes that.

use std::collections::{HashMap, HashSet};

use super::Provider;

/// One distinct wire name for each of `names`, which are distinct.
pub(super) fn wire_names(provider: Provider, names: &[&str]) -> Vec<String> {
    let respelt: Vec<_> = names.iter().map(|name| respell(provider, name)).collect();
    let mut claims = HashMap::<&str, usize>::new();
    for spelling in &respelt {
        *claims.entry(spelling).or_default() += 1;
    }
    let longest = longest_name(provider);
    let mut taken: HashSet<_> = respelt.iter().cloned().collect();
    let choose = |(name, spelling): (&&str, &String)| {
        if spelling.len() <= longest && (spelling == name || claims[spelling.as_str()] == 1) {
            return spelling.clone();
        }
        let stem: String = spelling.chars().take(longest - "_00000000".len()).collect();
        let mut hash = fnv1a(name);
        while !taken.insert(format!("{stem}_{hash:08x}")) {
            hash = hash.wrapping_add(1);
        }
        format!("{stem}_{hash:08x}")
    };
    names.iter().zip(&respelt).map(choose).collect()
}

/// Where a provider's documents disagree, this is the lower figure.
fn longest_name(provider: Provider) -> usize {
    match provider {
        Provider::Ollama => usize::MAX,
        Provider::Mcp => 128,
        _ => 64,
    }
}

fn respell(provider: Provider, name: &str) -> String {
    let allowed = |character: char| match provider {
        _ if character.is_ascii_alphanumeric() || "_-".contains(character) => true,
        Provider::Ollama => true,
        Provider::Gemini => ".:".contains(character),
        Provider::Mcp => character == '.',
        _ => false,
    };
    let mut spelling = name.replace(|character| !allowed(character), "_");
    let starts_a_word = spelling.starts_with(|first: char| first.is_alphabetic() || first == '_');
    if spelling.is_empty() || (provider == Provider::Gemini && !starts_a_word) {
        spelling.insert(0, '_');
    }
    spelling
}

/// The standard library's hashers may change between releases, and an alias must not.
fn fnv1a(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
