//! Where the walk stands, and what it has found.

use std::collections::{HashSet, VecDeque};

use toolcast_core::check::in_words;
use toolcast_core::json::push_key;
use toolcast_core::json::quote::{Escaped, Name};
use toolcast_core::schema::{Graph, Node, NodeId};

use super::super::change::Subject;
use super::super::pair::Pair;
use super::super::words::shown;
use super::branches::tag;
use super::edit::{Apply, Edit, Patch};
use super::meetings::Meetings;

/// The bytes past which a place grows no longer.
const MAX_PLACE: usize = 1024;

/// Two nodes that stand at the same place.
#[derive(Clone)]
pub struct Spot {
    pub old: NodeId,
    pub new: NodeId,
    /// Their meeting, or while they are pending that of their parents.
    pub meeting: Option<usize>,
    pub place: String,
    /// The innermost keyword around them that the place does not show.
    pub within: Option<String>,
    /// Not so where a schema is compared with a branch that was made of it.
    pub compares_notes: bool,
}

impl Spot {
    pub fn beside(&self, old: NodeId, new: NodeId) -> Self {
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
    pub pending: VecDeque<Spot>,
    pub edits: Vec<Edit>,
    pub meetings: Meetings,
    /// The annotations that have been compared at each meeting.
    pub noted: HashSet<(usize, &'p str)>,
}

impl Walk<'_> {
    pub fn say(&mut self, spot: &Spot, subject: Subject, words: String, apply: Option<Apply>) {
        let words = match &spot.within {
            Some(keyword) => format!("under {keyword}, {words}"),
            None => words,
        };
        let rank = self.edits.len();
        let patch = spot.meeting.zip(apply).map(|(meeting, apply)| Patch { meeting, rank, apply });
        self.edits.push(Edit { subject, place: spot.place.clone(), words, patch });
    }

    pub fn edit(&mut self, spot: &Spot, words: String, apply: impl Fn(&mut Node, &Node) + 'static) {
        self.say(spot, Subject::Arguments, words, Some(Box::new(apply)));
    }

    /// What node `id` accepts, in words.
    pub fn form(&self, id: NodeId) -> String {
        match tag(self.graph, id) {
            Some((key, value)) => format!("an object whose {} is {}", Name(key), shown(value)),
            None => Escaped(&in_words(self.graph, id), 160).to_string(),
        }
    }
}
