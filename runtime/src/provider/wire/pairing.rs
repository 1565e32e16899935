//! Finds what belongs with a call elsewhere in its response. Few responses need it, so each table
//! is built on first use.

use std::collections::HashMap;

use super::ResponseBuilder;
use crate::decode::Part;

/// The results of calls that the provider runs itself. A call with none is refused in the next request.
#[derive(Default)]
pub(crate) struct ServerResults<'e>(Option<HashMap<&'e str, usize>>);

impl<'e> ServerResults<'e> {
    /// Whether an item after `call` is for `id`. `answers` gives the id that an item is for.
    #[cold]
    pub fn exist_for(
        &mut self,
        call: Part<'e>,
        id: Part<'e>,
        items: Part<'e>,
        answers: impl Fn(Part<'e>) -> Option<Part<'e>>,
    ) -> bool {
        // Where ids are optional, any later result will do.
        let text = |id: Part<'e>| id.as_str().unwrap_or_default();
        let last = self.0.get_or_insert_with(|| {
            items.items().filter_map(|it| Some((text(answers(it)?), it.span().start))).collect()
        });
        last.get(text(id)).is_some_and(|&start| start > call.span().start)
    }
}

/// The first item with each call id. It stays when a copy of it is dropped.
#[derive(Default)]
pub(crate) struct FirstCalls<'e>(Option<HashMap<&'e str, Part<'e>>>);

impl<'e> FirstCalls<'e> {
    /// Gives the first call with the id of `copy` its signature, which has one of `keys`, if only `copy` has one.
    /// `id_of` gives the id of an item that is a call.
    #[cold]
    pub fn take_signature(
        &mut self,
        copy: Part<'e>,
        keys: &[&str],
        items: Part<'e>,
        id_of: impl Fn(Part<'e>) -> Option<&'e str>,
        into: &mut ResponseBuilder,
    ) {
        let signature = |item: Part<'e>| keys.iter().find_map(|key| item.get(key).non_empty());
        let (Some(id), Some(sent)) = (id_of(copy), signature(copy)) else { return };
        let first_calls = self.0.get_or_insert_with(|| {
            let mut first_calls = HashMap::new();
            for (id, item) in items.items().filter_map(|item| Some((id_of(item)?, item))) {
                first_calls.entry(id).or_insert(item);
            }
            first_calls
        });
        if let Some(original) = first_calls.remove(id).filter(|&it| signature(it).is_none()) {
            into.edits.set(original, &sent.key(), sent.json());
        }
    }
}
