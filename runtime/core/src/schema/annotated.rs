//! One schema with its descriptions, defaults and definition names: all that printing it and
//! offering it to a provider need.
//!
//! Generated code seldom holds a printed schema. Beside its rules it holds only each node's notes, as text
//! that is read when a schema or a definition is first asked for. That is shorter than a printed
//! schema, so a program that only parses is smaller for it, and links no printer. The notes are not
//! in the rules themselves, which every first refusal has to read.

use std::sync::{Arc, OnceLock};

use super::{Graph, NodeId, Notes, Rules, print_plain};
use crate::json::{Instance, Json, Tape};
use crate::slim::Collect;

/// Clones share the graph, which has no other schema's nodes.
#[derive(Debug, Clone)]
pub struct Annotated {
    pub graph: Arc<Graph>,
    pub root: NodeId,
}

impl Annotated {
    /// What `root` needs of a larger graph. Without `keeps_null_defaults`, null and absent differ
    /// everywhere, so no default of null is kept.
    pub fn part_of(graph: &Graph, root: NodeId, keeps_null_defaults: bool) -> Self {
        let (mut graph, moved) = graph.extract(&[root]);
        for id in graph.ids().filter(|_| !keeps_null_defaults) {
            graph
                .notes_mut(id)
                .annotations
                .retain(|(key, value)| key != "default" || *value != Json::Null);
        }
        Self { graph: Arc::new(graph), root: moved[&root] }
    }

    /// The schema in its author's shape.
    pub fn plain(&self) -> Json {
        print_plain(&self.graph, self.root)
    }

    /// The text of a [`StoredSchema`], for one that [`Annotated::part_of`] made. Each node has its
    /// annotations, in an array with its references and its name if it has either.
    pub fn notes(&self) -> String {
        let entry = |id| {
            let Notes { annotations, references, name, location: _ } = self.graph.notes(id);
            let annotations = Json::Object(annotations.clone());
            if *references == 0 && name.is_none() {
                return annotations;
            }
            let parts = [annotations, Json::Number((*references as u64).into())];
            Json::Array(parts.into_iter().chain(name.as_deref().map(Json::from)).collect_vec())
        };
        Json::Array(self.graph.ids().map(entry).collect_vec()).to_string()
    }
}

impl PartialEq for Annotated {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.graph, &other.graph) && self.root == other.root
            || self.plain() == other.plain()
    }
}

/// A schema of generated code: its notes, and what has been made of them so far.
#[derive(Debug)]
pub struct StoredSchema {
    root: NodeId,
    notes: &'static str,
    exact: Option<&'static str>,
    loaded: OnceLock<Box<(Annotated, OnceLock<String>)>>,
}

impl StoredSchema {
    /// `notes` is what [`Annotated::notes`] gave.
    pub const fn new(notes: &'static str) -> Self {
        Self { root: 0, notes, exact: None, loaded: OnceLock::new() }
    }

    /// For the few schemas whose exact form is longer than the plain one. The generator works it out.
    pub const fn with_exact(notes: &'static str, exact: &'static str) -> Self {
        Self { root: 0, notes, exact: Some(exact), loaded: OnceLock::new() }
    }

    /// For a schema that does not start at the first node of its rules.
    pub const fn at(mut self, root: NodeId) -> Self {
        self.root = root;
        self
    }

    /// Its node in the rules.
    pub fn root(&self) -> &NodeId {
        &self.root
    }

    /// Its nodes in `rules`, with these notes.
    pub fn annotated(&self, rules: &Rules) -> &Annotated {
        &self.load(rules).0
    }

    /// The schema as JSON Schema.
    pub fn text(&self, rules: &Rules) -> &str {
        self.exact.unwrap_or_else(|| {
            let (schema, text) = self.load(rules);
            text.get_or_init(|| schema.plain().to_string())
        })
    }

    fn load(&self, rules: &Rules) -> &(Annotated, OnceLock<String>) {
        self.loaded.get_or_init(|| {
            let mut graph = rules.part(self.root);
            let notes = Tape::trusted(self.notes)
                .expect("the notes in the generated code are damaged; generate it again");
            for (id, entry) in graph.ids().zip(notes.root().items()) {
                *graph.notes_mut(id) = Notes::default();
                read(entry, self.notes, graph.notes_mut(id));
            }
            Box::new((Annotated { graph: Arc::new(graph), root: 0 }, OnceLock::new()))
        })
    }
}

/// Adds `entry`, which is in `text`, to `notes`.
fn read(entry: Instance<'_>, text: &'static str, notes: &mut Notes) {
    if entry.is_array() {
        return entry.items().for_each(|part| read(part, text, notes));
    }
    match entry.to_json_within(text) {
        Json::Object(annotations) => notes.annotations = annotations,
        Json::Number(count) => notes.references = count.as_str().parse().unwrap_or(0),
        Json::String(name) => notes.name = Some(name.to_string()),
        Json::Null | Json::Bool(_) | Json::Array(_) => {}
    }
}
