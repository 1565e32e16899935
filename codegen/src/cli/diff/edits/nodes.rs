//! Compares the nodes at each place, starting with what they say of the value itself.

use std::collections::{HashSet, VecDeque};

use toolcast_core::json::quote::Name;
use toolcast_core::json::{Json, Kinds};
use toolcast_core::schema::{Constraint, Mode, Node, NodeId};

use super::super::change::Change;
use super::super::pair::{Pair, target};
use super::super::phrases::{describe_change, missing, show_each};
use super::patch::NodePairs;
use super::unions::wrapping_union;
use super::walk::{Site, Walk};

/// Two recursive schemas can meet in many more pairs than they have nodes.
const PAIRS_PER_NODE: usize = 4;

pub fn find(pair: &Pair) -> (Vec<Change>, NodePairs) {
    let (graph, old, new, place) = (&pair.graph, pair.old, pair.new, String::new());
    let root = Site { old, new, node_pair: 0, place, within: None, compares_notes: true };
    let (pending, node_pairs) = (VecDeque::from([root]), NodePairs::new());
    let mut walk =
        Walk { pair, graph, pending, edits: Vec::new(), node_pairs, noted: HashSet::new() };
    while let Some(site) = walk.pending.pop_front() {
        let (old, new) = (target(graph, site.old), target(graph, site.new));
        let (node_pair, is_first) = walk.node_pairs.insert(site.node_pair, site.old, [old, new]);
        let is_new = is_first && node_pair < PAIRS_PER_NODE * graph.ids().len();
        let inner = Site { node_pair, ..site.with_nodes(old, new) };
        let branches = if is_new { walk.nodes(&inner) } else { None };
        if site.compares_notes {
            walk.notes(&site, node_pair, branches);
        }
    }
    (walk.edits, walk.node_pairs)
}

impl Walk<'_> {
    /// Where only one is a union, gives the other and the branch that it was or has become.
    fn nodes(&mut self, site: &Site) -> Option<[NodeId; 2]> {
        let (old, new) = (&self.graph[site.old], &self.graph[site.new]);
        if let Some(branches) = wrapping_union(self.graph, new, old) {
            return self.became_a_union(site, branches);
        }
        if let Some(branches) = wrapping_union(self.graph, old, new) {
            return self.left_a_union(site, branches);
        }
        let have_common_types = old.own_kinds(Mode::Strict).overlaps(new.own_kinds(Mode::Strict));
        if !have_common_types || self.members_have_moved(site) {
            self.replaced(site);
            return None;
        }
        self.compare_keywords(site, old, new);
        self.members(site, old, new);
        self.links(site, old, new);
        self.keyed_links(site, old, new);
        self.unions(site, old, new);
        None
    }

    pub(super) fn replaced(&mut self, site: &Site) {
        if self.pair.are_equivalent(site.old, site.new) {
            return;
        }
        let message = match (self.describe(site.old), self.describe(site.new)) {
            _ if self.graph[site.new].kinds == Kinds::NONE => "is no longer allowed".to_owned(),
            (_, new) if self.graph[site.old].kinds == Kinds::NONE => {
                format!("is now allowed, as {new}")
            }
            (old, new) if old == new => "the schema was rewritten".to_owned(),
            (old, new) => format!("was {old}, and is now {new}"),
        };
        self.edit(site, message, Node::clone_from);
    }

    /// Whether some property went into or out of an `allOf`, which is no removal or addition.
    fn members_have_moved(&self, site: &Site) -> bool {
        let graph = self.graph;
        [(site.old, site.new), (site.new, site.old)].into_iter().any(|(from, to)| {
            let parts = graph.conjuncts(&graph[to].all_of);
            let mut keys = graph[from].properties.iter().map(|(key, _)| key);
            keys.any(|key| graph.property(to, key).is_none() && graph.declares(&parts, key))
        })
    }

    fn compare_keywords(&mut self, site: &Site, old: &Node, new: &Node) {
        let types = |node: &Node| match node.own_kinds(Mode::Strict) {
            Kinds::ALL => "any".to_owned(),
            kinds => kinds.names().collect::<Vec<_>>().join(" or "),
        };
        if old.own_kinds(Mode::Strict) != new.own_kinds(Mode::Strict) {
            let message = format!("the type went from {} to {}", types(old), types(new));
            self.edit(site, message, |node, new| {
                (node.kinds, node.implies_object) = (new.kinds, new.implies_object);
            });
        }
        self.values(site, old.values.as_deref(), new.values.as_deref());
        // `required` is compared key by key, with the members.
        let mut seen = HashSet::from(["required"]);
        let keywords = old.constraints().chain(new.constraints()).map(Constraint::keyword);
        for keyword in keywords.filter(|keyword| seen.insert(keyword)) {
            let value =
                |node: &Node| Some(node.constraints().find(|it| it.keyword() == keyword)?.value());
            if let Some(message) =
                describe_change(Name(keyword), value(old).as_ref(), value(new).as_ref())
            {
                self.edit_keyword(site, message, keyword);
            }
        }
        if old.closes != new.closes && !old.opens() && !new.opens() {
            let message = if new.closes { "now refuses" } else { "no longer refuses" };
            let message = format!("{message} members that it does not declare");
            self.edit_keyword(site, message, "closes");
        }
    }

    fn values(&mut self, site: &Site, old: Option<&[Json]>, new: Option<&[Json]>) {
        match (old, new) {
            (Some(old), Some(new)) => {
                let (gone, added) = (missing(old, new), missing(new, old));
                if let Some(values) = show_each(&gone) {
                    self.edit(site, format!("no longer lists {values}"), move |node, _| {
                        node.values = node.values.as_ref().map(|values| missing(values, &gone));
                    });
                }
                if let Some(values) = show_each(&added) {
                    self.edit(site, format!("now also lists {values}"), move |node, _| {
                        node.values.get_or_insert_default().extend_from_slice(&added);
                    });
                }
            }
            (None, Some(new)) => {
                let values = show_each(new).unwrap_or_else(|| "no value".to_owned());
                self.edit_keyword(site, format!("is now limited to {values}"), "enum");
            }
            (Some(_), None) => {
                self.edit_keyword(site, "is no longer limited to a list".into(), "enum")
            }
            (None, None) => {}
        }
    }
}
