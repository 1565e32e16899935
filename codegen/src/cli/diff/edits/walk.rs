//! Where the walk stands, and what it has found.

use std::collections::{HashSet, VecDeque};

use toolcast_core::check::in_words;
use toolcast_core::json::push_key;
use toolcast_core::json::quote::{Escaped, Name};
use toolcast_core::schema::{Graph, Node, NodeId};

use super::super::change::{Change, Subject};
use super::super::pair::Pair;
use super::super::phrases::show;
use super::branches::tag;
use super::patch::NodePairs;

/// A place of this many bytes gets no further step.
const MAX_PLACE: usize = 1024;

/// Two nodes that stand at the same place.
#[derive(Clone)]
pub struct Site {
    pub old: NodeId,
    pub new: NodeId,
    /// Their index in [`NodePairs`], or while they are pending that of their parents.
    pub node_pair: usize,
    pub place: String,
    /// The innermost keyword around them that the place does not show.
    pub within: Option<String>,
    /// Not so where a schema is compared with a branch that was made of it.
    pub compares_notes: bool,
}

impl Site {
    pub fn with_nodes(&self, old: NodeId, new: NodeId) -> Self {
        Self { old, new, compares_notes: true, ..self.clone() }
    }

    pub fn child(&self, step: &str) -> Self {
        let mut child = self.clone();
        if child.place.len() < MAX_PLACE {
            push_key(&mut child.place, step);
        }
        child
    }

    pub fn inside(&self, keyword: String) -> Self {
        Self { within: Some(keyword), ..self.clone() }
    }
}

pub struct Walk<'p> {
    pub pair: &'p Pair,
    pub graph: &'p Graph,
    pub pending: VecDeque<Site>,
    pub edits: Vec<Change>,
    pub node_pairs: NodePairs,
    /// The annotations that have been compared for each pair of nodes.
    pub noted: HashSet<(usize, &'p str)>,
}

impl Walk<'_> {
    pub fn record(&mut self, site: &Site, mut change: Change) {
        if let Some(keyword) = &site.within {
            change.message = format!("under {keyword}, {}", change.message);
        }
        self.edits.push(Change { place: site.place.clone(), ..change });
    }

    pub fn edit(
        &mut self,
        site: &Site,
        message: String,
        apply: impl Fn(&mut Node, &Node) + 'static,
    ) {
        self.record(site, Change::harmless(Subject::Arguments, message));
        self.node_pairs.patches.push((site.node_pair, Box::new(apply)));
    }

    /// An edit that gives one keyword its new value.
    pub fn edit_keyword(&mut self, site: &Site, message: String, keyword: &'static str) {
        self.edit(site, message, move |node, new| node.copy_keyword(new, keyword));
    }

    /// What node `id` accepts, in words.
    pub fn describe(&self, id: NodeId) -> String {
        match tag(self.graph, id) {
            Some((key, value)) => format!("an object whose {} is {}", Name(key), show(value)),
            None => Escaped(&in_words(self.graph, id), 160).to_string(),
        }
    }
}
