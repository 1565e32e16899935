//! OpenAPI's `discriminator`: each branch of a union gets the tag that selects it.

use std::collections::{HashMap, HashSet};

use super::chains::MAX_CHAIN;
use super::index::Located;
use super::state::{Lowerer, too_costly};
use crate::json::quote::Quoted;
use crate::json::{Json, Kinds, Text};
use crate::schema::{IdMap, Location, Node, NodeId, NodeSet, Notes, Problem};
use crate::slim::{Collect, PushAll};

/// What one look for a branch's own tag may cost.
const SEARCH_COST: usize = 256;

/// The tags that a mapping gives to each definition.
#[derive(Default)]
struct Mapping<'a> {
    by_location: HashMap<Location, Vec<&'a str>>,
    /// For entries that lead nowhere as references: a bare name, or a path in a larger document.
    by_name: HashMap<&'a str, Vec<&'a str>>,
}

impl Mapping<'_> {
    fn names(&self, notes: &Notes) -> bool {
        self.by_location.contains_key(&notes.location)
            || notes.name.as_deref().is_some_and(|name| self.by_name.contains_key(name))
    }
}

/// The member that holds the tag, for each node with a `discriminator`.
type Keys<'a> = HashMap<NodeId, Option<&'a str>>;

fn key_of<'a>(site: &Located<'a>) -> Option<&'a str> {
    site.json.get("propertyName").unwrap_or(site.json).as_str()
}

fn branches_of(node: &Node) -> &[NodeId] {
    if node.one_of.is_empty() { &node.any_of } else { &node.one_of }
}

impl<'a> Lowerer<'a> {
    /// Runs once every node is there, since a branch's own tag may lie behind references.
    /// Gives each node that it has copied, with its copy.
    pub(super) fn apply_discriminators(&mut self) -> Vec<(NodeId, NodeId)> {
        let all = std::mem::take(&mut self.discriminators);
        let keys: Keys<'a> = all.iter().map(|(id, site)| (*id, key_of(site))).collect_map();
        let mut copies = Vec::new();
        for (id, site) in all {
            match self.discriminate(id, &site, &keys) {
                Ok(made) => copies.extend(made),
                Err(problem) => self.report(id, problem),
            }
        }
        copies
    }

    fn discriminate(
        &mut self,
        id: NodeId,
        site: &Located<'a>,
        keys: &Keys<'a>,
    ) -> Result<Vec<(NodeId, NodeId)>, Problem> {
        let key = key_of(site).ok_or_else(|| {
            Problem::error(&site.location, "`discriminator` must have a `propertyName`")
        })?;
        if self.is_over_budget() {
            return Err(too_costly(&site.location));
        }
        let mut mapping = self.mapping(site);
        let within = self.graph.reach(&[id], Node::appliers);
        let (branches, between) = self.leaves(id, key, &mapping, keys);
        self.spend(
            16 * within.len() + (branches.len() + between.len()) * (SEARCH_COST + key.len()),
        );
        if self.is_over_budget() {
            return Err(too_costly(&site.location));
        }
        let own_tags = |&branch: &NodeId| self.graph.tag_values(branch, key);
        let own = branches.iter().map(own_tags).collect_vec();
        let mut holders: HashMap<&Json, usize> = HashMap::new();
        for tags in &own {
            for &tag in tags.as_deref().unwrap_or_default() {
                *holders.entry(tag).or_default() += 1;
            }
        }
        // Branches that inherit one list of tags from a base have none of their own.
        let is_own = |tags: &Vec<&Json>| tags.iter().all(|tag| holders[tag] == 1);
        let (mut given, mut kept) = (Vec::new(), HashSet::new());
        for (&branch, own) in branches.iter().zip(&own) {
            let keeps = own.as_ref().is_some_and(is_own);
            match (!keeps).then(|| self.tags_for(branch, key, &mut mapping)).flatten() {
                Some(tags) => given.push((branch, tags)),
                None => {
                    for tag in own.as_deref().unwrap_or_default() {
                        kept.extend(tag.as_str());
                    }
                }
            }
        }
        for notes in within.iter().map(|&id| self.graph.notes(id)) {
            mapping.by_location.remove(&notes.location);
            mapping.by_name.remove(notes.name.as_deref().unwrap_or_default());
        }
        // Where references were inlined, an entry leads nowhere but a branch still has its tag.
        let mut unused = Vec::new();
        for tags in mapping.by_location.values().chain(mapping.by_name.values()) {
            unused.extend_from_slice(tags);
        }
        unused.retain(|tag| !kept.contains(tag));
        if let Some(tag) = unused.iter().min() {
            let message = format!(
                "the mapping leads from {} to what is no branch of this union",
                Quoted(tag)
            );
            return Err(Problem::error(&site.location.child("mapping"), message)
                .help("refer to a branch's definition, or remove the entry"));
        }
        if given.is_empty() {
            return Ok(Vec::new());
        }
        let mut moved = IdMap::default();
        for (branch, tags) in given {
            moved.insert(branch, self.tagged(branch, key, tags));
        }
        // A nested union may also be used elsewhere, with no tags.
        let copy = |original: NodeId| {
            let notes = Notes { name: None, references: 0, ..self.graph.notes(original).clone() };
            (original, self.graph.add(self.graph[original].clone(), notes))
        };
        let copies = between.into_iter().map(copy).collect_vec();
        let mut holders = vec![id];
        for &(original, copy) in &copies {
            moved.insert(original, copy);
            holders.push(copy);
        }
        for holder in holders {
            self.graph.change(holder, |node| {
                let links = if !node.one_of.is_empty() {
                    &mut node.one_of
                } else if !node.any_of.is_empty() {
                    &mut node.any_of
                } else {
                    &mut node.all_of
                };
                for link in links {
                    *link = *moved.get(link).unwrap_or(link);
                }
            });
        }
        Ok(copies)
    }

    /// The branches to tag, with nested unions opened, and the nodes on the way to them.
    fn leaves(
        &self,
        id: NodeId,
        key: &str,
        mapping: &Mapping<'a>,
        keys: &Keys<'a>,
    ) -> (Vec<NodeId>, Vec<NodeId>) {
        let mut pending = branches_of(&self.graph[id]).to_vec();
        let is_alone = self.graph.each(&pending).filter(|it| it.kinds != Kinds::NULL).count() == 1;
        let (mut leaves, mut between, mut seen) = (Vec::new(), Vec::new(), NodeSet::of(&[id]));
        while let Some(branch) = pending.pop().filter(|_| !self.is_over_budget()) {
            let chain = self.chain(branch).collect_vec();
            let last = chain[chain.len() - 1];
            self.spend(16 * (chain.len() + branches_of(&self.graph[last]).len()));
            let (inner, notes) =
                (branches_of(&self.graph[last]), |&id: &NodeId| self.graph.notes(id));
            let is_mapped = chain.iter().map(notes).any(|it| mapping.names(it));
            if !seen.insert(branch) || !is_mapped && keys.get(&last) == Some(&Some(key)) {
                continue;
            }
            // A union with a name goes by that name, unless the tags are evidently its branches'.
            let opens = !is_mapped
                && !inner.is_empty()
                && !keys.contains_key(&last)
                && (chain.iter().map(notes).all(|it| it.name.is_none())
                    || inner
                        .iter()
                        .filter_map(|&it| self.target(it))
                        .any(|it| is_alone || mapping.names(it)));
            if opens {
                pending.extend(inner);
                between.push_all(chain.into_iter().filter(|&it| it == branch || seen.insert(it)));
            } else {
                leaves.push(branch);
            }
        }
        leaves.reverse();
        (leaves, between)
    }

    /// `branch`, and what it leads to through one reference or a lone `allOf`, as far as a union.
    fn chain(&self, branch: NodeId) -> impl Iterator<Item = NodeId> {
        let next = |&id: &NodeId| match self.graph[id].all_of[..] {
            [only] if branches_of(&self.graph[id]).is_empty() => Some(only),
            _ => None,
        };
        std::iter::successors(Some(branch), next).take(MAX_CHAIN)
    }

    fn mapping(&self, site: &Located<'a>) -> Mapping<'a> {
        let mut mapping = Mapping::default();
        let entries = site.json.get("mapping").and_then(Json::as_object).unwrap_or_default();
        for (tag, reference) in entries.iter().filter_map(|(tag, it)| Some((tag, it.as_str()?))) {
            match self.resolve(site, reference) {
                Ok(target) => mapping.by_location.entry(target.site.location).or_default(),
                Err(_) => mapping
                    .by_name
                    .entry(reference.rsplit('/').next().unwrap_or(reference))
                    .or_default(),
            }
            .push(tag);
        }
        mapping
    }

    /// The notes of the definition that a branch refers to.
    fn target(&self, branch: NodeId) -> Option<&Notes> {
        let holder = self.chain(branch).find(|&id| self.graph.notes(id).references > 0)?;
        self.graph[holder].all_of.first().map(|&id| self.graph.notes(id))
    }

    /// `None` for a branch that nothing names, or whose name its own list of tags lacks.
    fn tags_for(&self, branch: NodeId, key: &str, mapping: &mut Mapping<'a>) -> Option<Vec<Json>> {
        let target = self.target(branch).unwrap_or(self.graph.notes(branch));
        let name = target.name.as_deref();
        let mut tags = mapping.by_location.remove(&target.location).unwrap_or_default();
        tags.extend(name.and_then(|name| mapping.by_name.remove(name)).unwrap_or_default());
        if !tags.is_empty() {
            return Some(tags.into_iter().map(Json::from).collect_vec());
        }
        let name = Json::from(name?);
        let allowed = self.graph.tag_values(branch, key);
        allowed.is_none_or(|allowed| allowed.contains(&&name)).then(|| vec![name])
    }

    /// `branch`, with `key` required and limited to `tags`.
    fn tagged(&mut self, branch: NodeId, key: &str, tags: Vec<Json>) -> NodeId {
        let (node, notes) = (&self.graph[branch], self.graph.notes(branch));
        let is_bare = *node == Node { all_of: node.all_of.clone(), ..Node::default() };
        let (all_of, notes) = if is_bare {
            (node.all_of.clone(), Notes { name: None, ..notes.clone() })
        } else {
            (vec![branch], Notes { references: 1, ..Notes::at(&notes.location) })
        };
        let tag = Node { kinds: Kinds::STRING, values: Some(tags), ..Node::default() };
        let tag = self.graph.add(tag, Notes::at(&notes.location));
        let (properties, required) = (vec![(Text::new(key), tag)], vec![Text::new(key)]);
        self.graph.add(Node { all_of, properties, required, ..Node::default() }, notes)
    }
}
