//! Finds the faults of a value in one pass from the top down. Like closing, it takes to each value
//! the set of all the nodes that apply, with the branch that was meant where none matches.

use std::ops::Range;

use super::unresolved::UnresolvedUnions;
use super::wanted::{ANY_VALUE, Described, Wanted};
use super::{Fault, advice, malformed};
use crate::check::breaks_bounds;
use crate::check::{Evaluator, FaultKind, Leftovers, contains_enough, unevaluated_node};
use crate::json::quote::{Count, Found};
use crate::json::{Instance, Kinds, Limit, Limits, View, suggest};
use crate::schema::{Child, Mode, NodeId, Phrase, Route, Steps};

const MAX_FAULTS: usize = 20;
/// Past this many bytes of faults, which only huge keys reach, no more are collected.
const MAX_SIZE: usize = 64 << 10;

pub(super) struct Walk<'e> {
    pub evaluator: Evaluator<'e>,
    pub faults: Vec<Fault>,
    /// Whether this looks for just the first fault of one branch of a union.
    pub is_trial: bool,

    limits: Limits,
    more: bool,
}

/// Why a walk ends early.
pub(super) enum WalkError {
    Enough,
    Limit(Limit),
}

impl From<Limit> for WalkError {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

pub(super) type Walked<T = ()> = Result<T, WalkError>;

/// What a value's parent knows about it.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Parent {
    /// It is a member that could be left out.
    pub optional: bool,
    /// A branch that was not chosen may declare more keys in it.
    pub unsure: bool,
    /// It is an item, and the sets of the lists that it lies in start here.
    pub lists: Option<usize>,
}

impl<'e> Walk<'e> {
    pub fn new(evaluator: Evaluator<'e>, limits: Limits) -> Self {
        Self { evaluator, faults: Vec::new(), is_trial: false, limits, more: false }
    }

    pub fn run(&mut self, nodes: &[NodeId], root: Instance<'_>) {
        nodes.iter().for_each(|&id| self.evaluator.apply(Some(id), 0));
        self.more |= self.visit(0, root, Parent::default()).is_err() && self.is_full();
    }

    /// Adds the fault for `limit` at `value`, unless that has one already.
    pub fn add_limit(&mut self, limit: Limit, value: Instance<'_>) {
        let fault = Fault::at(FaultKind::Limit, value);
        let covers = |other: &Fault| other.pointer() == fault.pointer() && !value.is_container();
        if !self.faults.iter().any(covers) {
            self.more |=
                self.add(malformed::past_limit(fault, limit, self.limits, Some(value))).is_err();
        }
    }

    /// The faults, and whether there are more.
    pub fn finish(self) -> (Vec<Fault>, bool) {
        (self.faults, self.more)
    }

    fn is_full(&self) -> bool {
        self.faults.len() >= MAX_FAULTS
            || self.faults.iter().map(Fault::size).sum::<usize>() > MAX_SIZE
    }

    pub fn add(&mut self, fault: Fault) -> Walked {
        // Several nodes can object to the same thing, and an unknown tag needs no second fault.
        let covers = |other: &Fault| {
            (other.kind() == fault.kind() || other.kind() == FaultKind::NotInEnum)
                && other.pointer() == fault.pointer()
                && (other.expected() == fault.expected() || fault.kind() != FaultKind::NoMatch)
        };
        if self.faults.iter().any(covers) {
            return Ok(());
        }
        if self.is_full() {
            return Err(WalkError::Enough);
        }
        self.faults.push(fault);
        if self.is_trial { Err(WalkError::Enough) } else { Ok(()) }
    }

    pub fn nodes(&self, set: Range<usize>) -> &[NodeId] {
        &self.evaluator.scratch.applied[set]
    }

    /// The end of the set on top.
    pub fn top(&self) -> usize {
        self.evaluator.scratch.applied.len()
    }

    pub fn wanted(&self, set: Range<usize>) -> Wanted<'_> {
        Wanted::new(self.evaluator.graph, self.nodes(set))
    }

    /// `wanted`, with the description of a pattern in `set`: the value's own, or else its list's.
    pub fn described<'w>(
        &self,
        wanted: Wanted<'w>,
        set: Range<usize>,
        parent: Parent,
    ) -> Described<'w> {
        let lists = parent.lists.unwrap_or(set.start)..set.start;
        let nodes = [self.nodes(set), self.nodes(lists)].concat();
        let descriptions = self.evaluator.graph.pattern_descriptions(&nodes);
        Described(wanted, nodes.iter().find_map(|id| descriptions.get(id)).cloned())
    }

    /// Reports the faults of `value` under the set that starts at `start`, and pops that set.
    pub fn visit(&mut self, start: usize, value: Instance<'_>, parent: Parent) -> Walked {
        let walked = if self.top() == start { Ok(()) } else { self.inspect(start, value, parent) };
        self.leave(start, value, walked)
    }

    /// Pops the set of `value`, and reports a limit that was met in it.
    fn leave(&mut self, start: usize, value: Instance<'_>, walked: Walked) -> Walked {
        self.evaluator.scratch.applied.truncate(start);
        match walked {
            Err(WalkError::Limit(limit)) if !self.is_trial => {
                self.add_limit(limit, value);
                Err(WalkError::Enough)
            }
            walked => walked,
        }
    }

    /// The one node of the whole `set` that has a say on members and items, if the others only refer to it.
    pub fn plain(&self, set: Range<usize>) -> Option<NodeId> {
        let route = |id| self.evaluator.graph.info(id).route;
        let (&last, others) = self.nodes(set).split_last()?;
        let is_alone = others.iter().all(|&id| matches!(route(id), Route::Forward(_)));
        (is_alone && route(last) == Route::Plain).then_some(last)
    }

    /// Visits `value`, to which its container gives only node `id`.
    #[inline]
    pub fn visit_under(&mut self, mut id: NodeId, value: Instance<'_>, parent: Parent) -> Walked {
        let (graph, start, mut last) = (self.evaluator.graph, self.top(), id);
        // A pattern is matched only once, since it takes steps.
        while let Route::Forward(next) = graph.info(last).route
            && graph.info(last).free.overlaps(value.kind())
            && graph[next].pattern.is_none()
        {
            last = next;
        }
        let is_plain = graph.info(last).route == Route::Plain;
        let broken = if is_plain {
            self.evaluator.keyword_fault(last, value, Mode::Strict)
        } else {
            Ok(None)
        };
        if is_plain && broken == Ok(None) && !value.is_container() {
            return Ok(());
        }
        self.evaluator.scratch.applied.push(id);
        let walked = match broken {
            Ok(None) if is_plain => {
                while let Route::Forward(next) = graph.info(id).route {
                    self.evaluator.scratch.applied.push(next);
                    id = next;
                }
                self.inspect_content(start..self.top(), value, &UnresolvedUnions::default(), parent)
            }
            // A scalar under one plain node can only break a keyword of that node.
            Ok(Some(broken)) if last == id && !value.is_container() => {
                self.report_keyword(broken, start..start + 1, start..start + 1, value, parent)
            }
            Ok(_) => self.inspect(start, value, parent),
            Err(limit) => Err(limit.into()),
        };
        self.leave(start, value, walked)
    }

    fn inspect(&mut self, start: usize, value: Instance<'_>, parent: Parent) -> Walked {
        let given = start..self.top();
        let mut unresolved = UnresolvedUnions::default();
        let is_plain = given.len() == 1 && self.plain(given.clone()).is_some();
        if !is_plain {
            self.gather(start, value, &mut unresolved)?;
        }
        let set = start..self.top();
        self.evaluator.spend(set.len() * (1 + value.len() / 32))?;
        let broken = match self.keyword_fault(set.clone(), value)? {
            _ if unresolved.wrong_type => Some(FaultKind::WrongType),
            broken => broken,
        };
        if let Some(broken) = broken {
            // Only a container shows which branch it was meant for. Otherwise all are named.
            let has_chosen = broken != FaultKind::WrongType && value.is_container();
            // A condition says nothing useful about a value of a type that is refused anyway.
            let could_be = |&id: &NodeId| self.evaluator.graph.could_be(id, value.kind());
            let is_conditional =
                unresolved.is_conditional && self.nodes(given.clone()).iter().all(could_be);
            let shown = if has_chosen || is_conditional { set.clone() } else { given };
            self.report_keyword(broken, set.clone(), shown, value, parent)?;
            if broken != FaultKind::WrongLength || !value.is_container() {
                return Ok(());
            }
        }
        if !is_plain {
            self.report_unions(set.clone(), value, &unresolved, parent)?;
            self.report_negations(set.clone(), value)?;
        }
        self.inspect_content(set, value, &unresolved, parent)
    }

    fn inspect_content(
        &mut self,
        set: Range<usize>,
        value: Instance<'_>,
        unresolved: &UnresolvedUnions<'_>,
        parent: Parent,
    ) -> Walked {
        match value.kind() {
            Kinds::ARRAY => self.inspect_items(set, value, unresolved, parent),
            Kinds::OBJECT => self.inspect_members(set, value, unresolved, parent),
            _ => Ok(()),
        }
    }

    /// A wrong type if there is one, or else the first broken keyword.
    fn keyword_fault(
        &mut self,
        set: Range<usize>,
        value: Instance<'_>,
    ) -> Walked<Option<FaultKind>> {
        let mut first = None;
        for position in set {
            let id = self.evaluator.scratch.applied[position];
            match self.evaluator.keyword_fault(id, value, Mode::Strict)? {
                Some(FaultKind::WrongType) => return Ok(Some(FaultKind::WrongType)),
                broken => first = first.or(broken),
            }
        }
        Ok(first)
    }

    /// `shown` is the part of `set` that says what is expected.
    fn report_keyword(
        &mut self,
        broken: FaultKind,
        set: Range<usize>,
        shown: Range<usize>,
        value: Instance<'_>,
        parent: Parent,
    ) -> Walked {
        let (graph, nodes) = (self.evaluator.graph, self.nodes(set.clone()));
        let could_be =
            |kinds| self.nodes(shown.clone()).iter().all(|&id| graph.could_be(id, kinds));
        let is_forbidden = broken == FaultKind::WrongType && !could_be(Kinds::ALL);
        let kind = if is_forbidden { FaultKind::Forbidden } else { broken };
        let wanted = self.wanted(shown.clone());
        let fault = match kind {
            FaultKind::Pattern => {
                Fault::at(kind, value).expecting(self.described(wanted, set, parent))
            }
            _ => Fault::at(kind, value).expecting(wanted),
        };
        let advice = || advice::for_type(graph, self.nodes(shown.clone()), value);
        let size = |noun| Count(value.len() as u64, noun);
        let fault = match (kind, value.view()) {
            (FaultKind::WrongLength, View::String(text)) => {
                fault.finding(Count(text.chars().count() as u64, "character"))
            }
            (FaultKind::WrongLength, View::Array) => fault.finding(size("item")),
            (FaultKind::WrongLength, _) => fault.finding(size("key")),
            (FaultKind::Forbidden, _) if value.index > 0 => {
                fault.finding(Found(value)).advising("Leave it out.")
            }
            (_, View::Null) if parent.optional => {
                fault.finding("null").advising("To give no value, leave the key out.")
            }
            (FaultKind::WrongType, View::String(_)) => {
                fault.finding(format_args!("the string {}", Found(value))).advising(advice())
            }
            (FaultKind::NotInEnum, View::String(text)) => {
                let mut listed = graph.listed_strings(nodes);
                let allowed = |name: &str| {
                    nodes.iter().all(|&id| graph[id].values.is_none() || graph.lists(id, name))
                        && !breaks_bounds(graph, nodes, &name.into(), &mut Steps::new())
                };
                let meant = suggest::nearest(text, &mut listed, &allowed);
                fault.finding(Found(value)).suggesting(meant).advising(advice())
            }
            (FaultKind::Format, View::String(text)) => {
                fault.finding(Found(value)).advising(advice::for_format(graph, nodes, text))
            }
            (FaultKind::WrongType | FaultKind::NotInEnum, _) => {
                fault.finding(Found(value)).advising(advice())
            }
            _ => fault.finding(Found(value)),
        };
        self.add(fault)
    }

    fn report_negations(&mut self, set: Range<usize>, value: Instance<'_>) -> Walked {
        for position in set {
            let node = self.evaluator.node(self.evaluator.scratch.applied[position]);
            if let Some(negated) = node.not
                && self.evaluator.matches(negated, value, Mode::Plain)?
            {
                let fault = Fault::at(FaultKind::Forbidden, value);
                let fault = match Wanted::new(self.evaluator.graph, &[negated]).to_string() {
                    any if any == ANY_VALUE => {
                        fault.expecting("a value that the schema's `not` does not match")
                    }
                    refused => fault.expecting(format_args!("anything but {refused}")),
                };
                let fault = if value.is_container() {
                    fault.finding("just that")
                } else {
                    fault.finding(Found(value))
                };
                self.add(fault)?;
            }
        }
        Ok(())
    }

    /// What is left to `unevaluated*`, if every branch that may have been meant had matched.
    pub fn leftovers<'t>(
        &mut self,
        set: Range<usize>,
        container: Instance<'t>,
        unresolved: &UnresolvedUnions<'_>,
    ) -> Walked<Leftovers<'t>> {
        let graph = self.evaluator.graph;
        if !graph
            .each(self.nodes(set.clone()))
            .any(|node| unevaluated_node(node, container).is_some())
        {
            return Ok(Vec::new());
        }
        let assumed = [self.nodes(set.clone()), &unresolved.possible].concat();
        Ok(self.evaluator.leftovers(set, container, &assumed)?)
    }

    fn inspect_items(
        &mut self,
        set: Range<usize>,
        array: Instance<'_>,
        unresolved: &UnresolvedUnions<'_>,
        parent: Parent,
    ) -> Walked {
        for position in set.clone() {
            self.report_collection(self.evaluator.scratch.applied[position], array)?;
        }
        let leftovers = self.leftovers(set.clone(), array, unresolved)?;
        let parent = Parent {
            optional: false,
            unsure: parent.unsure || !unresolved.possible.is_empty(),
            lists: parent.lists.or(Some(set.start)),
        };
        let plain = self.plain(set.clone());
        for (position, item) in array.items().enumerate() {
            if let Some(child) = plain.and_then(|id| self.evaluator.graph.item(id, position)) {
                self.visit_under(child, item, parent)?;
                continue;
            }
            self.evaluator.push_set(set.clone(), Child::Item(position), item, &leftovers)?;
            self.visit(set.end, item, parent)?;
        }
        Ok(())
    }

    /// The faults under `uniqueItems` and `contains`.
    fn report_collection(&mut self, id: NodeId, array: Instance<'_>) -> Walked {
        let node = self.evaluator.node(id);
        if node.unique_items
            && let Some((first, second)) = self.evaluator.repeated_item(array)?
        {
            let fault = Fault::at(FaultKind::DuplicateItem, array).expecting("distinct items");
            self.add(
                fault.finding(format_args!("the same item at index {first} and index {second}")),
            )?;
        }
        let Some(wanted) = node.contains else { return Ok(()) };
        let count = self.evaluator.count_matches(wanted, array)?;
        if contains_enough(node, count) {
            return Ok(());
        }
        let min = node.min_contains.or(Some(1)).filter(|&min| min > 0);
        let amount = Phrase::count(min, node.max_contains, "item").rest;
        let verb = if node.max_contains.or(min) == Some(1) { "is" } else { "are each" };
        let fault = Fault::at(FaultKind::Contains, array)
            .expecting(format_args!(
                "{amount} that {verb} {}",
                Wanted::new(self.evaluator.graph, &[wanted])
            ))
            .finding(count);
        self.add(fault)
    }
}
