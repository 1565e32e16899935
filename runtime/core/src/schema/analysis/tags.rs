//! Tells the branches of a union apart by type and by tag, in time that is linear in their number.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::hash::Hash;

use crate::json::{Identity, Instance, Json, Kinds, NumberKey, View};
use crate::schema::node_info::{ByValue, Union};
use crate::schema::{Budget, Graph, Node, NodeId};
use crate::slim::{Collect, PushAll};

/// The nodes and values that one branch is searched for its tag.
const VISITS: usize = 512;
/// How many of the first branch's keys are looked at, and how many of those are tried as the tag.
const KEYS: (usize, usize) = (64, 4);

/// Fewer branches than this are simply tried.
const INDEXED: usize = 6;

/// Fewer branches of one type than this are not told apart by value.
const MANY: usize = 32;
/// With more branches than this that list no values, neither are they.
const OPEN: usize = 8;

impl<K: Hash + Eq> ByValue<K> {
    fn get<Q: Hash + Eq + ?Sized>(&self, value: &Q) -> &[NodeId]
    where
        K: Borrow<Q>,
    {
        self.groups.get(value).unwrap_or(&self.open)
    }
}

fn indexed(node: &Node) -> &[NodeId] {
    if node.any_of.is_empty() { &node.one_of } else { &node.any_of }
}

impl Graph {
    /// The index of the one union of node `id`.
    pub fn union(&self, id: NodeId) -> &Union {
        self.info(id).cache().union.get_or_init(|| Box::new(self.index(indexed(&self[id]))))
    }

    /// A short list that holds the member `key` of every object that has it and matches node `id`.
    pub fn tag_values(&self, id: NodeId, key: &str) -> Option<Vec<&Json>> {
        self.listed_within(id, Some(key), &mut Budget::new(VISITS))
    }

    /// A key that each of `branches` limits to some strings, and the branches for each string.
    pub fn tag_of(&self, branches: &[NodeId]) -> Option<(String, HashMap<String, Vec<NodeId>>)> {
        let group = |key| Some((key, self.by_value(branches, Some(key), 0, string)?.groups));
        let largest_group = |groups: &HashMap<_, Vec<_>>| groups.values().map(Vec::len).max();
        let tags = self.likely_tags(branches).filter_map(group);
        let (key, groups) = tags.min_by_key(|(_, groups)| largest_group(groups))?;
        Some((key.to_owned(), groups))
    }

    /// Whether a member that all of `branches` require has other values in each.
    pub fn are_tagged_apart(&self, branches: &[NodeId]) -> bool {
        self.likely_tags(branches).any(|key| {
            let is_required = |&id: &NodeId| self.required_of(id).iter().any(|it| it == key);
            let by_value = self.by_value(branches, Some(key), 0, |it| Some(Identity::of(it)));
            by_value.is_some_and(|it| it.groups.values().all(|group| group.len() == 1))
                && branches.iter().all(is_required)
        })
    }

    /// The first few keys for which the first of several branches lists values.
    fn likely_tags(&self, branches: &[NodeId]) -> impl Iterator<Item = &str> {
        let mut keys = Vec::new();
        if let [first, _, ..] = *branches {
            self.gather_keys(first, &mut keys, &mut Budget::new(KEYS.0));
        }
        keys.into_iter().filter(|key| self.tag_values(branches[0], key).is_some()).take(KEYS.1)
    }

    /// Those of `branches`, a union of node `id`, that `value` could match by its type and its tag.
    pub fn candidates<'g>(
        &'g self,
        id: NodeId,
        branches: &'g [NodeId],
        value: Instance<'_>,
    ) -> &'g [NodeId] {
        if branches.len() < INDEXED || !std::ptr::eq(branches, indexed(&self[id])) {
            return branches;
        }
        let union = self.union(id);
        let tagged = || {
            let (key, groups) = union.by_tag.as_ref()?;
            match value.get(key)?.view() {
                View::String(tag) => Some(groups.get(tag).map_or(&[][..], Vec::as_slice)),
                View::Number(tag) => Some(union.by_numeric_tag.as_ref()?.get(&tag.hash_key())),
                _ => None,
            }
        };
        let found = match value.view() {
            View::String(text) => union.by_string.as_ref().map(|it| it.get(text)),
            View::Number(number) => union.by_number.as_ref().map(|it| it.get(&number.hash_key())),
            _ => tagged(),
        };
        found.unwrap_or_else(|| union.of_kind(value.kind()))
    }

    fn index(&self, branches: &[NodeId]) -> Union {
        let of = |kind: Kinds| -> Vec<NodeId> {
            branches.iter().copied().filter(|&id| self.kinds(&[id]).overlaps(kind)).collect_vec()
        };
        let many = |kind| Some(of(kind)).filter(|branches| branches.len() >= MANY);
        let by_number = |kind, key| self.by_value(&many(kind)?, key, OPEN, number);
        let by_tag = self.tag_of(&of(Kinds::OBJECT));
        Union {
            by_kind: Kinds::EACH.map(|kind| (kind, of(kind))),
            by_numeric_tag: by_tag
                .as_ref()
                .and_then(|(key, _)| by_number(Kinds::OBJECT, Some(key))),
            by_string: many(Kinds::STRING).and_then(|it| self.by_value(&it, None, OPEN, string)),
            by_number: by_number(Kinds::NUMBER, None),
            by_tag,
        }
    }

    /// Groups `branches` by what they list for the member `key`, or with none for the value itself.
    /// `None` if more than `max_open` list nothing.
    fn by_value<'g, K: Hash + Eq>(
        &'g self,
        branches: &[NodeId],
        key: Option<&str>,
        max_open: usize,
        identify: fn(&'g Json) -> Option<K>,
    ) -> Option<ByValue<K>> {
        let (mut groups, mut open) = (HashMap::<K, Vec<NodeId>>::new(), Vec::new());
        for &branch in branches {
            match self.listed_within(branch, key, &mut Budget::new(VISITS)) {
                Some(values) => {
                    for value in values.into_iter().filter_map(identify) {
                        let group = groups.entry(value).or_insert_with(|| open.clone());
                        if group.last() != Some(&branch) {
                            group.push(branch);
                        }
                    }
                }
                None if open.len() == max_open => return None,
                None => {
                    open.push(branch);
                    for group in groups.values_mut() {
                        group.push(branch);
                    }
                }
            }
        }
        Some(ByValue { groups, open })
    }

    fn gather_keys<'g>(&'g self, id: NodeId, keys: &mut Vec<&'g str>, room: &mut Budget) {
        let node = &self[id];
        let own = node.properties.iter().take(room.left()).map(|(key, _)| key.as_str());
        keys.push_all(own);
        room.charge(node.properties.len() + 1);
        for &part in node.all_of.iter().chain(node.any_of.first()).chain(node.one_of.first()) {
            if room.left() == 0 {
                return;
            }
            self.gather_keys(part, keys, room);
        }
    }

    /// The shortest list that the node puts on the member `key`, or with none on the value itself.
    fn listed_within(
        &self,
        id: NodeId,
        key: Option<&str>,
        visits: &mut Budget,
    ) -> Option<Vec<&Json>> {
        let node: &Node = &self[id];
        visits.try_spend(1 + node.all_of.len())?;
        let own = match key {
            Some(_) if !node.kinds.overlaps(Kinds::OBJECT) => return Some(Vec::new()),
            Some(key) => self.property(id, key).and_then(|id| self.listed_within(id, None, visits)),
            None => node.values.as_ref().and_then(|values| {
                let size = |value: &Json| 1 + value.as_str().map_or(0, |text| text.len() / 64);
                // A list that is too long leaves the steps for a shorter one beside it.
                visits.try_spend(values.iter().take(VISITS).map(size).sum())?;
                Some(values.iter().collect_vec())
            }),
        };
        let mut lists = own.into_iter().collect_vec();
        lists.push_all(node.all_of.iter().filter_map(|&id| self.listed_within(id, key, visits)));
        for branches in [&node.any_of, &node.one_of].into_iter().filter(|it| !it.is_empty()) {
            let each = branches.iter().map(|&id| self.listed_within(id, key, visits));
            lists.extend(each.try_collect_vec().map(|each| each.concat()));
        }
        lists.into_iter().min_by_key(Vec::len)
    }
}

fn string(value: &Json) -> Option<String> {
    value.as_str().map(str::to_owned)
}

fn number(value: &Json) -> Option<NumberKey> {
    Some(value.as_number()?.numeral().hash_key())
}
