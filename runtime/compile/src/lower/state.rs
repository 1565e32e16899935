//! What lowering keeps as it goes: the nodes so far, those still to do, and its budget.

use std::cell::Cell;
use std::collections::{HashMap, VecDeque};

use super::index::{Index, Located, ResourceId};
use super::vocabulary::KeywordInfo;
use crate::json::Json;
use crate::schema::{
    Graph, IdMap, Location, Node, NodeId, Notes, Pattern, Problem, Reading, Severity,
};
use crate::slim::PushAll;

/// A keyword that applies to one type, and where it stands.
pub(super) type TypedKeyword = (&'static KeywordInfo, Location);

/// The most nodes for one root. It stops dynamic references and unions from multiplying without end.
pub const MAX_NODES: usize = 200_000;
/// A root may cost this much, in about bytes, beyond a multiple of the documents' size.
const ALLOWANCE: usize = 64 << 20;
const GROWTH: usize = 4;
/// Past this many errors under one root, the rest is not read.
const MAX_ERRORS: usize = 500;

/// An index into [`Lowerer::scopes`].
pub(super) type Scope = usize;

#[derive(Default)]
pub(super) struct Lowerer<'a> {
    pub index: Index<'a>,
    pub reading: Reading,
    pub graph: Graph,
    pub problems: Vec<Problem>,
    /// The nodes that have an error of their own.
    pub failed: Vec<NodeId>,
    /// The nodes with a `discriminator`, and its value.
    pub discriminators: Vec<(NodeId, Located<'a>)>,
    /// The nodes with no `type` of their own, and their keywords that apply to one type.
    pub untyped: HashMap<NodeId, Vec<TypedKeyword>>,
    /// The nodes that hold an `enum` which was written on their array.
    pub moved_enums: Vec<NodeId>,
    /// For each dynamic anchor, the outermost resource on the way here that has it.
    pub scopes: Vec<HashMap<&'a str, ResourceId>>,
    pub patterns: HashMap<String, Pattern>,
    entered: HashMap<(Scope, ResourceId), Scope>,
    ids: IdMap<(*const Json, Scope), NodeId>,
    pending: VecDeque<(NodeId, Located<'a>, Scope)>,
    /// How many nodes and errors there were before the current root.
    before: (usize, usize),
    spent: Cell<usize>,
}

pub fn too_large(location: &Location) -> Problem {
    Problem::error(location, format!("this schema expands to more than {MAX_NODES} subschemas"))
        .help("split the tool, or combine fewer unions and references under `allOf`")
}

impl<'a> Lowerer<'a> {
    pub fn new(index: Index<'a>, reading: Reading) -> Self {
        Self { index, reading, scopes: vec![HashMap::new()], ..Self::default() }
    }

    pub fn is_strict(&self) -> bool {
        self.reading == Reading::Strict
    }

    pub fn begin_root(&mut self, site: Located<'a>) -> NodeId {
        (self.before, self.spent) = ((self.graph.ids().len(), self.failed.len()), Cell::new(0));
        self.id(site, 0)
    }

    /// The next subschema to lower, unless `root` is done or past a limit.
    pub fn next_pending(&mut self, root: NodeId) -> Option<(NodeId, Located<'a>, Scope)> {
        let location = &self.graph.notes(root).location;
        if self.has_too_many_nodes() {
            self.report(root, too_large(location));
        } else if self.is_over_budget() {
            self.report(root, too_costly(location));
        } else if self.failed.len() - self.before.1 < MAX_ERRORS {
            return self.pending.pop_front();
        }
        self.failed.push_all(self.pending.drain(..).map(|(id, ..)| id));
        None
    }

    pub fn spend(&self, bytes: usize) {
        self.spent.set(self.spent.get().saturating_add(bytes));
    }

    pub fn is_over_budget(&self) -> bool {
        self.spent.get() > ALLOWANCE + GROWTH * self.index.size
    }

    fn has_too_many_nodes(&self) -> bool {
        self.graph.ids().len() - self.before.0 > MAX_NODES
    }

    pub fn report(&mut self, id: NodeId, problem: Problem) {
        self.failed.extend((problem.severity == Severity::Error).then_some(id));
        // What is said after the last error that counts would never be read.
        if self.failed.len().saturating_sub(self.before.1) <= MAX_ERRORS {
            self.spend(256 + problem.message.len());
            self.problems.push(problem);
        }
    }

    /// A keyword that has no effect: an error under the strict reading if a constraint `is_lost`, and else a warning.
    pub fn unenforced(&self, is_lost: bool, location: &Location, message: &str) -> Problem {
        let severity =
            if is_lost && self.is_strict() { Severity::Error } else { Severity::Warning };
        Problem::new(severity, location, message)
    }

    /// The id of a subschema, which is queued the first time that it is seen.
    pub fn id(&mut self, site: Located<'a>, outer: Scope) -> NodeId {
        // The root is refused anyway, and one long list must not pass the limit by far.
        if self.has_too_many_nodes() {
            return self.graph.ids().end - 1;
        }
        let scope = self.enter(outer, site.resource);
        *self.ids.entry((site.json, scope)).or_insert_with(|| {
            let id = self.graph.add(Node::default(), Notes::at(&site.location));
            self.pending.push_back((id, site, scope));
            id
        })
    }

    fn enter(&mut self, outer: Scope, resource: ResourceId) -> Scope {
        let anchors = &self.index.resources[resource].dynamic_anchors;
        if anchors.is_empty() || self.is_over_budget() {
            return outer;
        }
        if let Some(&known) = self.entered.get(&(outer, resource)) {
            return known;
        }
        self.spend(64 * (anchors.len() + self.scopes[outer].len()));
        let mut scope = outer;
        if anchors.keys().any(|name| !self.scopes[outer].contains_key(name)) {
            let mut inner = self.scopes[outer].clone();
            for name in anchors.keys() {
                inner.entry(name).or_insert(resource);
            }
            scope = self.scopes.len();
            self.scopes.push(inner);
        }
        self.entered.insert((outer, resource), scope);
        scope
    }
}

pub(super) fn too_costly(location: &Location) -> Problem {
    Problem::error(location, "this schema takes too much work to compile for its size")
        .help("use fewer large patterns and dynamic references, or refer only to definitions")
}
