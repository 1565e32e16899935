//! Calls that came with the same id. Those of one tool and equal arguments are one call, and one
//! with no arguments beside one that has some is only its start.

use super::{SentCall, WireFault};
use crate::json::{Json, MAX_DEPTH};

#[derive(Debug, Default)]
pub(super) struct DuplicateIds(Vec<Entry>);

#[derive(Debug)]
struct Entry {
    /// The positions of the first call with the id, and of this one.
    first: usize,
    own: usize,
    name: String,
    arguments: String,
}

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
        let entry = |own, name: &str, arguments| Entry {
            first,
            own,
            name: name.into(),
            arguments: normalized(arguments),
        };
        if self.0.iter().all(|earlier| earlier.first != first) {
            self.0.push(entry(first, calls[first].name(), &calls[first].arguments));
        }
        let new = entry(calls.len(), name, arguments);
        for earlier in self.0.iter().filter(|it| it.first == first && it.name == name) {
            if earlier.arguments == new.arguments || new.arguments == "{}" {
                return true;
            }
            if earlier.arguments == "{}" {
                calls[earlier.own].fault = Some(WireFault::Superseded);
            }
        }
        self.0.push(new);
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
