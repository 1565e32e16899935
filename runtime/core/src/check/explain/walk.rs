//! Finds the faults of a value in one pass from the top down. Like closing, it takes to each value
//! the set of all the nodes that apply, with the branch that was meant where none matches.

use std::fmt::Display;
use std::ops::Range;

use super::select::UnresolvedUnion;
use super::wanted::{ANY_VALUE, Wanted, in_words};
use super::{Fault, advice, malformed};
use crate::check::mistakes::{WRAPPERS, may_repair};
use crate::check::{
    Evaluator, FaultKind, Leftovers, breaks_bounds, contains_enough, unevaluated_node,
};
use crate::json::quote::{Count, Escaped, Found};
use crate::json::{Instance, Kinds, Limit, Limits, View, suggest};
use crate::schema::{Child, Graph, Mode, NodeId, Phrase, Route, Steps};

const MAX_FAULTS: usize = 20;
/// Past this many bytes of faults, which only huge keys reach, no more are collected.
const MAX_SIZE: usize = 64 << 10;

pub(super) struct Walk<'e> {
    pub graph: &'e Graph,
    pub evaluator: Evaluator<'e>,
    pub faults: Vec<Fault>,
    /// Whether this looks for just the first fault of one branch of a union.
    pub is_trial: bool,
    /// Whether there are more faults than these.
    pub more: bool,
    /// How many of the faults are known to be beyond any repair.
    pub beyond_repair: usize,
    /// Whether the walk has ended at a fault that is to be repaired first.
    pub is_deferred: bool,
    pub limits: Limits,
    /// The decoder has accepted each value that ends before this byte. It is 0 once the walk has
    /// left the plain nodes, since under others the decoder may have tried another branch.
    stop: usize,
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
    /// It is null, and a member that could be left out.
    pub optional: bool,
    /// A branch that was not chosen may declare more keys in it.
    pub unsure: bool,
    /// It is an item, and the sets of the lists that it lies in start here.
    pub lists: Option<usize>,
}

/// One value, with the nodes that apply to it and what collecting them left undecided.
pub(super) struct Visit<'e> {
    pub value: Instance<'e>,
    pub parent: Parent,
    pub set: Range<usize>,
    /// No branch of some union takes the value's type.
    pub wrong_type: bool,
    /// The nodes under the unions that chose no branch.
    pub possible: Vec<NodeId>,
    pub unions: Vec<UnresolvedUnion<'e>>,
}

impl<'e> Visit<'e> {
    fn new(value: Instance<'e>, parent: Parent, set: Range<usize>) -> Self {
        Self { value, parent, set, wrong_type: false, possible: Vec::new(), unions: Vec::new() }
    }
}

impl<'e> Walk<'e> {
    pub fn new(evaluator: Evaluator<'e>, limits: Limits) -> Self {
        let graph = evaluator.graph;
        Self {
            graph,
            evaluator,
            faults: Vec::new(),
            is_trial: false,
            limits,
            more: false,
            stop: 0,
            beyond_repair: 0,
            is_deferred: false,
        }
    }

    pub fn run(&mut self, nodes: &[NodeId], root: Instance<'e>, stop: usize) {
        let walked = if let [only] = *nodes {
            self.stop = stop;
            self.visit_under(only, root, Parent::default())
        } else {
            nodes.iter().for_each(|&id| self.evaluator.apply(Some(id), 0));
            self.visit(0, root, Parent::default())
        };
        self.more |= walked.is_err() && self.is_full();
        if self.beyond_repair > 0 && root.members().any(|(key, _)| WRAPPERS.contains(&key.text())) {
            self.beyond_repair = 0;
        }
    }

    /// Ends the walk at a fault that may be repaired, if repairs follow.
    pub fn defer(&mut self) -> Walked {
        self.is_deferred = self.limits.defers_repairable && !self.is_trial;
        if self.is_deferred { Err(WalkError::Enough) } else { Ok(()) }
    }

    #[inline]
    pub fn is_accepted(&self, value: Instance<'e>) -> bool {
        value.end_offset() < self.stop
    }

    /// Adds the fault for `limit` at `value`, unless that has one already.
    pub fn add_limit(&mut self, limit: Limit, value: Instance<'e>) {
        let fault = malformed::past_limit(limit, self.limits, Some(value));
        let covers = |other: &Fault| other.pointer() == fault.pointer() && !value.is_container();
        if !self.faults.iter().any(covers) {
            self.more |= self.add(fault).is_err();
        }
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
        if self.faults.is_empty() {
            self.faults = vec![fault];
        } else if self.faults.iter().any(covers) {
            return Ok(());
        } else if self.is_full() {
            return Err(WalkError::Enough);
        } else {
            self.faults.push(fault);
        }
        if self.is_trial { Err(WalkError::Enough) } else { Ok(()) }
    }

    pub fn nodes(&self, set: &Range<usize>) -> &[NodeId] {
        &self.evaluator.scratch.applied[set.clone()]
    }

    /// The end of the set on top.
    pub fn top(&self) -> usize {
        self.evaluator.scratch.applied.len()
    }

    pub fn wanted(&self, set: &Range<usize>) -> Wanted<'_> {
        Wanted::new(self.graph, self.nodes(set))
    }

    /// What `shown` wants, with the description of a pattern: the value's own, or else its list's.
    pub fn described(&self, Visit { set, parent, .. }: &Visit<'e>, shown: &Range<usize>) -> String {
        let lists = parent.lists.unwrap_or(set.start)..set.start;
        let nodes = [self.nodes(set), self.nodes(&lists)].concat();
        let (wanted, descriptions) = (self.wanted(shown), self.graph.pattern_descriptions(&nodes));
        match nodes.iter().find_map(|id| descriptions.get(id)) {
            Some(words) => format!("{wanted} (described as: {})", Escaped(words, 400)),
            None => wanted.to_string(),
        }
    }

    /// Reports the faults of `value` under the set that starts at `start`, and pops that set.
    pub fn visit(&mut self, start: usize, value: Instance<'e>, parent: Parent) -> Walked {
        let known = self.beyond_repair;
        let walked = if self.top() == start { Ok(()) } else { self.inspect(start, value, parent) };
        // Which repairs apply in there depends on more than the nodes that were visited.
        self.beyond_repair = known;
        self.leave(start, value, walked)
    }

    /// Pops the set of `value`, and reports a limit that was met in it.
    fn leave(&mut self, start: usize, value: Instance<'e>, walked: Walked) -> Walked {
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
    pub fn plain(&self, set: &Range<usize>) -> Option<NodeId> {
        let route = |id| self.graph.info(id).route;
        let (&last, others) = self.nodes(set).split_last()?;
        let is_alone = others.iter().all(|&id| matches!(route(id), Route::Forward(_)));
        (is_alone && route(last) == Route::Plain).then_some(last)
    }

    /// Visits `value`, to which its container gives only node `id`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn visit_under(&mut self, id: NodeId, value: Instance<'e>, parent: Parent) -> Walked {
        if self.graph.info(id).takes_freely(value) {
            Ok(())
        } else {
            self.check_under(id, value, parent)
        }
    }

    #[inline(never)]
    fn check_under(&mut self, mut id: NodeId, value: Instance<'e>, parent: Parent) -> Walked {
        let (graph, start, mut last) = (self.graph, self.top(), id);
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
                self.inspect_content(&Visit::new(value, parent, start..self.top()))
            }
            Ok(broken) => self.inspect_under(id, value, parent, broken.filter(|_| last == id)),
            Err(limit) => Err(limit.into()),
        };
        self.leave(start, value, walked)
    }

    /// Inspects `value` under node `id`, which is the set on top. If that is plain, `broken` is its fault.
    fn inspect_under(
        &mut self,
        id: NodeId,
        value: Instance<'e>,
        parent: Parent,
        broken: Option<FaultKind>,
    ) -> Walked {
        let (graph, start, before) =
            (self.graph, self.top() - 1, (self.beyond_repair, self.faults.len()));
        let may_repair = || may_repair(graph, id, value, parent.optional);
        let is_wrong = || broken == Some(FaultKind::NotInEnum) || !graph.could_be(id, value.kind());
        let known = (self.limits.defers_repairable && is_wrong()).then(may_repair);
        if known == Some(true) {
            self.defer()?;
        }
        let walked = match broken {
            // A scalar under one plain node can only break a keyword of that node.
            Some(broken) if !value.is_container() => {
                let visit = Visit::new(value, parent, start..start + 1);
                self.report_keyword(&visit, &visit.set, broken)
            }
            _ => self.inspect(start, value, parent),
        };
        let added = self.faults.len() - before.1;
        let is_beyond =
            self.limits.defers_repairable && added > 0 && !known.unwrap_or_else(may_repair);
        self.beyond_repair = before.0 + if is_beyond { added } else { 0 };
        walked
    }

    fn inspect(&mut self, start: usize, value: Instance<'e>, parent: Parent) -> Walked {
        self.stop = 0;
        let given = start..self.top();
        let mut visit = Visit::new(value, parent, given.clone());
        self.gather(&mut visit)?;
        let set = &visit.set;
        self.evaluator.spend(set.len() * (1 + value.len() / 32))?;
        // A wrong type if there is one, or else the first broken keyword.
        let mut broken = visit.wrong_type.then_some(FaultKind::WrongType);
        for position in set.clone() {
            let id = self.evaluator.scratch.applied[position];
            let own = self.evaluator.keyword_fault(id, value, Mode::Strict)?;
            if own == Some(FaultKind::WrongType) {
                broken = own;
                break;
            }
            broken = broken.or(own);
        }
        if let Some(broken) = broken {
            // Only a container shows which branch it was meant for. Otherwise all are named.
            let has_chosen = broken != FaultKind::WrongType && value.is_container();
            // A condition says nothing useful about a value of a type that is refused anyway.
            let could_be = |&id: &NodeId| self.graph.could_be(id, value.kind());
            let is_conditional = self.graph.each(self.nodes(set)).any(|it| it.condition.is_some())
                && self.nodes(&given).iter().all(could_be);
            self.report_keyword(
                &visit,
                if has_chosen || is_conditional { set } else { &given },
                broken,
            )?;
            if broken != FaultKind::WrongLength || !value.is_container() {
                return Ok(());
            }
        }
        visit.unions.iter().try_for_each(|union| self.report_union(&visit, union))?;
        for position in set.clone() {
            self.report_negation(self.evaluator.scratch.applied[position], value)?;
        }
        self.inspect_content(&visit)
    }

    fn inspect_content(&mut self, visit: &Visit<'e>) -> Walked {
        match visit.value.kind() {
            Kinds::ARRAY => self.inspect_items(visit),
            Kinds::OBJECT => self.inspect_members(visit),
            _ => Ok(()),
        }
    }

    /// `shown` is the part of the set that says what is expected.
    fn report_keyword(
        &mut self,
        visit: &Visit<'e>,
        shown: &Range<usize>,
        broken: FaultKind,
    ) -> Walked {
        let (graph, nodes, value) = (self.graph, self.nodes(&visit.set), visit.value);
        let could_be = |kinds| self.nodes(shown).iter().all(|&id| graph.could_be(id, kinds));
        let is_forbidden = broken == FaultKind::WrongType && !could_be(Kinds::ALL);
        let kind = if is_forbidden { FaultKind::Forbidden } else { broken };
        let fault = match kind {
            FaultKind::Pattern => Fault::at(kind, value).expecting(self.described(visit, shown)),
            _ => Fault::at(kind, value).expecting_text(&self.wanted(shown).text()),
        };
        let size = |noun| Count(value.len() as u64, noun);
        let fault = match (kind, value.view()) {
            (FaultKind::WrongLength, View::String(text)) => {
                fault.finding(Count(text.chars().count() as u64, "character"))
            }
            (FaultKind::WrongLength, View::Array) => fault.finding(size("item")),
            (FaultKind::WrongLength, _) => fault.finding(size("key")),
            (FaultKind::WrongType, View::String(_)) => fault.finding_value("the string ", value),
            (FaultKind::NotInEnum, View::String(text)) => {
                let allowed = |name: &str| {
                    nodes.iter().all(|&id| graph[id].values.is_none() || graph.lists(id, name))
                        && !breaks_bounds(graph, nodes, &name.into(), &mut Steps::new())
                };
                let meant = suggest::nearest(text, &mut graph.listed_strings(nodes), &allowed);
                fault.finding_value("", value).suggesting(meant)
            }
            _ => fault.finding_value("", value),
        };
        self.add(fault.advising(match kind {
            FaultKind::Forbidden if value.index > 0 => "Leave it out.",
            _ if visit.parent.optional => "To give no value, leave the key out.",
            FaultKind::WrongType | FaultKind::NotInEnum => {
                advice::for_type(graph, self.nodes(shown), value)
            }
            FaultKind::Format => advice::for_format(graph, nodes, value.text()),
            _ => "",
        }))
    }

    fn report_negation(&mut self, id: NodeId, value: Instance<'e>) -> Walked {
        let Some(negated) = self.graph[id].not else { return Ok(()) };
        if !self.evaluator.matches(negated, value, Mode::Plain)? {
            return Ok(());
        }
        let wanted = match in_words(self.graph, negated).as_str() {
            ANY_VALUE => "a value that the schema's `not` does not match".to_owned(),
            refused => format!("anything but {refused}"),
        };
        let found: &dyn Display = if value.is_container() { &"just that" } else { &Found(value) };
        self.add(Fault::at(FaultKind::Forbidden, value).expecting(wanted).finding(found))
    }

    /// What is left to `unevaluated*`, if every branch that may have been meant had matched.
    pub fn leftovers(&mut self, visit: &Visit<'e>) -> Walked<Leftovers<'e>> {
        let nodes = self.nodes(&visit.set);
        if self.graph.each(nodes).all(|node| unevaluated_node(node, visit.value).is_none()) {
            return Ok(Vec::new());
        }
        let assumed = [nodes, &visit.possible].concat();
        Ok(self.evaluator.leftovers(visit.set.clone(), visit.value, &assumed)?)
    }

    fn inspect_items(&mut self, visit: &Visit<'e>) -> Walked {
        let &Visit { value: array, parent, ref set, .. } = visit;
        for position in set.clone() {
            self.report_collection(self.evaluator.scratch.applied[position], array)?;
        }
        let leftovers = self.leftovers(visit)?;
        let parent = Parent {
            optional: false,
            unsure: parent.unsure || !visit.possible.is_empty(),
            lists: parent.lists.or(Some(set.start)),
        };
        let plain = self.plain(set);
        for (position, item) in array.items().enumerate() {
            if self.is_accepted(item) {
                continue;
            }
            if let Some(child) = plain.and_then(|id| self.graph.item(id, position)) {
                self.visit_under(child, item, parent)?;
                continue;
            }
            self.evaluator.push_set(set.clone(), Child::Item(position), item, &leftovers)?;
            self.visit(set.end, item, parent)?;
        }
        Ok(())
    }

    /// The faults under `uniqueItems` and `contains`.
    fn report_collection(&mut self, id: NodeId, array: Instance<'e>) -> Walked {
        let node = self.evaluator.node(id);
        if node.unique_items
            && let Some((first, second)) = self.evaluator.repeated_item(array)?
        {
            let fault = Fault::at(FaultKind::DuplicateItem, array).expecting("distinct items");
            self.add(fault.finding(format!("the same item at index {first} and index {second}")))?;
        }
        let Some(wanted) = node.contains else { return Ok(()) };
        let count = self.evaluator.count_matches(wanted, array)?;
        if contains_enough(node, count) {
            return Ok(());
        }
        let min = node.min_contains.or(Some(1)).filter(|&min| min > 0);
        let amount = Phrase::count(min, node.max_contains, "item").rest;
        let verb = if node.max_contains.or(min) == Some(1) { "is" } else { "are each" };
        let wanted = format!("{amount} that {verb} {}", in_words(self.graph, wanted));
        self.add(Fault::at(FaultKind::Contains, array).expecting(wanted).finding(count))
    }
}
