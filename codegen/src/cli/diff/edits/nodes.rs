//! Compares the nodes at each place, starting with what they say of the value itself.

use std::collections::{HashSet, VecDeque};

use toolcast_core::json::quote::Name;
use toolcast_core::json::{Json, Kinds};
use toolcast_core::schema::{Mode, Node, NodeId};

use super::super::pair::{Pair, target};
use super::super::words::{each_shown, missing, went};
use super::edit::Edit;
use super::keywords::copier;
use super::meetings::Meetings;
use super::unions::around;
use super::walk::{Spot, Walk};

/// Two recursive schemas can meet in many more pairs than they have nodes.
const PAIRS_PER_NODE: usize = 4;

pub fn find(pair: &Pair) -> (Vec<Edit>, Meetings) {
    let (graph, old, new, place) = (&pair.graph, pair.old, pair.new, String::new());
    let root = Spot { old, new, meeting: None, place, within: None, compares_notes: true };
    let (pending, meetings) = (VecDeque::from([root]), Meetings::new());
    let mut walk =
        Walk { pair, graph, pending, edits: Vec::new(), meetings, noted: HashSet::new() };
    while let Some(spot) = walk.pending.pop_front() {
        let (old, new) = (target(graph, spot.old), target(graph, spot.new));
        let (meeting, is_first) = walk.meetings.meet(old, new);
        if let Some(parent) = spot.meeting {
            walk.meetings.link(parent, spot.old, meeting);
        }
        let is_new = is_first && meeting < PAIRS_PER_NODE * graph.ids().len();
        let met = Spot { meeting: Some(meeting), ..spot.beside(old, new) };
        let branches = if is_new { walk.nodes(&met) } else { None };
        if spot.compares_notes {
            walk.notes(&spot, meeting, branches);
        }
    }
    (walk.edits, walk.meetings)
}

impl Walk<'_> {
    /// Where only one is a union, gives the other and the branch that it was or has become.
    fn nodes(&mut self, spot: &Spot) -> Option<[NodeId; 2]> {
        let (old, new) = (&self.graph[spot.old], &self.graph[spot.new]);
        if let Some(branches) = around(self.graph, new, old) {
            return self.became_a_union(spot, branches);
        }
        if let Some(branches) = around(self.graph, old, new) {
            return self.left_a_union(spot, branches);
        }
        let have_common_types = old.own_kinds(Mode::Strict).overlaps(new.own_kinds(Mode::Strict));
        if !have_common_types || self.members_have_moved(spot) {
            self.replaced(spot);
            return None;
        }
        self.own_keywords(spot, old, new);
        self.members(spot, old, new);
        self.links(spot, old, new);
        self.keyed_links(spot, old, new);
        self.unions(spot, old, new);
        None
    }

    pub(super) fn replaced(&mut self, spot: &Spot) {
        if self.pair.are_twins(spot.old, spot.new) {
            return;
        }
        let words = match (self.form(spot.old), self.form(spot.new)) {
            _ if self.graph[spot.new].kinds == Kinds::NONE => "is no longer allowed".to_owned(),
            (_, new) if self.graph[spot.old].kinds == Kinds::NONE => {
                format!("is now allowed, as {new}")
            }
            (old, new) if old == new => "the schema was rewritten".to_owned(),
            (old, new) => format!("was {old}, and is now {new}"),
        };
        self.edit(spot, words, Node::clone_from);
    }

    /// Whether some property went into or out of an `allOf`, which is no removal or addition.
    fn members_have_moved(&self, spot: &Spot) -> bool {
        let graph = self.graph;
        [(spot.old, spot.new), (spot.new, spot.old)].into_iter().any(|(from, to)| {
            let parts = graph.atoms(&graph[to].all_of);
            let mut keys = graph[from].properties.iter().map(|(key, _)| key);
            keys.any(|key| graph.property(to, key).is_none() && graph.declares(&parts, key))
        })
    }

    fn own_keywords(&mut self, spot: &Spot, old: &Node, new: &Node) {
        let types = |node: &Node| match node.own_kinds(Mode::Strict) {
            Kinds::ALL => "any".to_owned(),
            kinds => kinds.names().collect::<Vec<_>>().join(" or "),
        };
        if old.own_kinds(Mode::Strict) != new.own_kinds(Mode::Strict) {
            let words = format!("the type went from {} to {}", types(old), types(new));
            self.edit(spot, words, |node, new| {
                (node.kinds, node.implies_object) = (new.kinds, new.implies_object);
            });
        }
        self.values(spot, old.values.as_deref(), new.values.as_deref());
        let mut seen = HashSet::new();
        for constraint in old.constraints().chain(new.constraints()) {
            let keyword = constraint.keyword();
            let Some(copy) = copier(constraint).filter(|_| seen.insert(keyword)) else { continue };
            let value =
                |node: &Node| Some(node.constraints().find(|it| it.keyword() == keyword)?.value());
            if let Some(words) = went(Name(keyword), value(old).as_ref(), value(new).as_ref()) {
                self.edit(spot, words, copy);
            }
        }
        if old.closes != new.closes && !old.opens() && !new.opens() {
            let words = if new.closes { "now refuses" } else { "no longer refuses" };
            let words = format!("{words} members that it does not declare");
            self.edit(spot, words, |node, new| node.closes = new.closes);
        }
    }

    fn values(&mut self, spot: &Spot, old: Option<&[Json]>, new: Option<&[Json]>) {
        let copy = |node: &mut Node, new: &Node| node.values.clone_from(&new.values);
        match (old, new) {
            (Some(old), Some(new)) => {
                let (gone, added) = (missing(old, new), missing(new, old));
                if let Some(values) = each_shown(&gone) {
                    self.edit(spot, format!("no longer lists {values}"), move |node, _| {
                        node.values = node.values.as_ref().map(|values| missing(values, &gone));
                    });
                }
                if let Some(values) = each_shown(&added) {
                    self.edit(spot, format!("now also lists {values}"), move |node, _| {
                        node.values.get_or_insert_default().extend_from_slice(&added);
                    });
                }
            }
            (None, Some(new)) => {
                let values = each_shown(new).unwrap_or_else(|| "no value".to_owned());
                self.edit(spot, format!("is now limited to {values}"), copy);
            }
            (Some(_), None) => self.edit(spot, "is no longer limited to a list".to_owned(), copy),
            (None, None) => {}
        }
    }
}
