//! Calls that came with the same id. Those of one tool and equal arguments are one call, and one
//! with no arguments beside one that has some is only its start.

use std::collections::HashMap;

use super::{Doubt, SentCall};
use crate::json::{Json, MAX_DEPTH};

/// For the first call of each shared id, all that came with it.
#[derive(Debug, Default)]
pub(super) struct Namesakes(Option<HashMap<usize, Vec<Namesake>>>);

#[derive(Debug)]
struct Namesake {
    place: usize,
    name: String,
    arguments: String,
}

impl Namesakes {
    /// Whether a call that has the id of `calls[first]` adds nothing. If not, it is to be the next of `calls`.
    #[cold]
    pub fn is_repeat(
        &mut self,
        calls: &mut [SentCall],
        first: usize,
        name: &str,
        arguments: &str,
    ) -> bool {
        let holder = || {
            let (name, arguments) = (calls[first].name().into(), normal(&calls[first].arguments));
            vec![Namesake { place: first, name, arguments }]
        };
        let (group, arguments) =
            (self.0.get_or_insert_default().entry(first).or_insert_with(holder), normal(arguments));
        for Namesake { place, arguments: earlier, .. } in group.iter().filter(|it| it.name == name)
        {
            if *earlier == arguments || arguments == "{}" {
                return true;
            }
            if earlier == "{}" {
                calls[*place].doubt = Some(Doubt::Superseded);
            }
        }
        group.push(Namesake { place: calls.len(), name: name.into(), arguments });
        false
    }
}

/// The same text for arguments that differ only in spacing, escapes and the order of members.
fn normal(arguments: &str) -> String {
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
