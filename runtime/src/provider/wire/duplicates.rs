//! Calls that came with the same id. Those of one tool and equal arguments are one call, and one
//! with no arguments beside one that has some is only its start.

use std::collections::BTreeMap;

use super::{SentCall, WireFault};
use crate::json::{Json, MAX_DEPTH};

/// By the position of the first call with an id, the position of each by its name and arguments.
#[derive(Debug, Default)]
pub(super) struct DuplicateIds(BTreeMap<usize, BTreeMap<(String, String), usize>>);

impl DuplicateIds {
    /// Whether a call that has the id of `calls[first]` adds nothing. If not, it must be the next of `calls`.
    #[cold]
    pub fn is_repeat(
        &mut self,
        calls: &mut [SentCall],
        first: usize,
        name: &str,
        arguments: &str,
    ) -> bool {
        let key = |name: &str, arguments: &str| (name.to_owned(), normalized(arguments));
        let only_first = || [(key(calls[first].name(), &calls[first].arguments), first)].into();
        let (earlier, new) = (self.0.entry(first).or_insert_with(only_first), key(name, arguments));
        if earlier.contains_key(&new) || new.1 == "{}" && earlier.keys().any(|it| it.0 == name) {
            return true;
        }
        if let Some(&start) = earlier.get(&key(name, "{}")) {
            calls[start].fault = Some(WireFault::Superseded);
        }
        earlier.insert(new, calls.len());
        false
    }
}

/// The same text for arguments that differ only in spacing, escapes and the order of members.
fn normalized(arguments: &str) -> String {
    let Ok(mut json) = Json::parse_within(arguments, MAX_DEPTH) else { return arguments.into() };
    let mut pending = vec![&mut json];
    while let Some(value) = pending.pop() {
        match value {
            Json::Array(items) => pending.extend(items),
            Json::Object(members) => {
                members.sort_by(|a, b| a.0.cmp(&b.0));
                pending.extend(members.iter_mut().map(|(_, value)| value));
            }
            _ => {}
        }
    }
    json.to_string()
}
