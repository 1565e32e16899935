//! Says exactly which keys are allowed where several schemas describe one object between them.
//!
//! The schema is printed open, beside a second one that does nothing but close. For each object,
//! that one states the condition under which each key is allowed, so it is linear in the schema.
//!
//! A test cannot look outwards, so one on a list's parent is asked before going into the items. That
//! multiplies only for one key that depends on many tests both outside and inside, which JSON Schema
//! has no shorter way to say.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use super::guards::{ALWAYS, Branch, Guard, Guards, NEVER};
use super::path::{Step, each};
use crate::json::Json;
use crate::schema::print::closing::Closing;
use crate::schema::print::keywords::{Entries, array, definition, put};
use crate::schema::print::printer::Printer;
use crate::schema::{Budget, Condition, Edge, Graph, Mode, Node, NodeId};
use crate::slim::{self, Collect, PushAll};

/// The steps allowed for any schema, and for each of its nodes and required keys.
const STEPS: (usize, usize) = (400_000, 256);
/// The most questions in a row, and the longest path in one definition. Both take stack.
const MAX_DEPTH: usize = 24;
/// The most cases that are spelt out where they need not be: anywhere, and in a recursive schema,
/// where conditions that are carried along grow with each level.
const FEW_CASES: (usize, usize) = (4, 256);

/// A node, and when it applies.
type Guarded = (Guard, NodeId);

/// What one definition closes: a value that these nodes are put on, or only one step into it.
type Part<'g> = (Vec<NodeId>, Option<Step<'g>>);

/// Some values within the one that a definition closes.
#[derive(Clone, Default)]
struct Place<'g> {
    path: Vec<Step<'g>>,
    /// The nodes that may be put on each value along the path, which show a recursion.
    outer: Vec<Vec<NodeId>>,
}

struct Closer<'g> {
    graph: &'g Graph,
    closing: &'g Closing<'g>,
    printer: Printer<'g>,
    guards: Guards,
    /// The nodes that lead to one that closes, and those that lead to one with any say on closing.
    closers: HashSet<NodeId>,
    relevant: HashSet<NodeId>,
    recursive: HashSet<NodeId>,
    /// Each node's place in the schema. Its id depends on what else its graph holds.
    order: HashMap<NodeId, usize>,
    names: HashMap<Part<'g>, String>,
    queue: Vec<Part<'g>>,
}

/// `None` past the limits.
pub(super) fn print<'g>(mut printer: Printer<'g>, closing: &'g Closing<'g>) -> Option<Json> {
    let (graph, root) = (printer.graph, printer.root);
    let nodes = graph.reach(&[root], Node::subschemas);
    for node in graph.each(&nodes) {
        let is_asked = |it: &Edge<'_>| {
            matches!(it.condition, Condition::AnyOf | Condition::OneOf | Condition::If)
        };
        let mut asked = node.edges().filter(is_asked).map(|it| it.target).collect_vec();
        asked.extend(node.contains);
        printer.shared.extend(asked);
    }
    let described = |node: &Node| [node.appliers(), node.children()].concat();
    let has_a_say = |id: NodeId| {
        let node = &graph[id];
        node.closes
            || !node.required.is_empty()
            || !node.children().is_empty()
            || node.contains.is_some()
    };
    let size: usize = graph.each(&nodes).map(|node| 1 + node.required.len()).sum();
    let mut closer = Closer {
        graph,
        closing,
        printer,
        guards: Guards::new(Budget(STEPS.0 + STEPS.1 * size)),
        closers: graph.leading_to(&nodes, described, &|id| graph[id].closes),
        relevant: graph.leading_to(&nodes, Node::evaluators, &has_a_say),
        recursive: graph.leading_to_cycles(&nodes, described),
        order: nodes.iter().copied().zip(0..).collect_map(),
        names: HashMap::new(),
        queue: Vec::new(),
    };
    let mut keys = closer.reference((vec![root], None));
    // Under `not`, what it looks at does not count as evaluated.
    if graph[root].unevaluated_properties.or(graph[root].unevaluated_items).is_some() {
        keys = Json::object([("not", Json::object([("not", keys)]))]);
    }
    let mut definitions = Entries::new();
    while let Some(part) = closer.queue.get(definitions.len()).cloned() {
        let given = part.0.iter().map(|&id| (ALWAYS, id)).collect_vec();
        let rules = closer.close(&given, &Place::default(), part.1.as_ref())?;
        definitions.push((closer.names[&part].clone(), all_of(rules)));
    }
    definitions.append(&mut closer.guards.definitions);
    let mut members = match closer.printer.body(root, Mode::Strict) {
        Json::Object(members) => members,
        nothing => return Some(nothing),
    };
    match members.iter_mut().find(|(keyword, _)| keyword == "allOf") {
        Some((_, Json::Array(parts))) => parts.push(keys),
        _ => put(&mut members, "allOf", array(vec![keys])),
    }
    Some(closer.printer.finish(Json::Object(members), definitions))
}

impl<'g> Closer<'g> {
    fn reference(&mut self, mut part: Part<'g>) -> Json {
        if !part.0.iter().any(|id| self.closers.contains(id)) {
            return true.into();
        }
        slim::sort_by_key(&mut part.0, |id| self.order[id]);
        part.0.dedup();
        let name = self.names.entry(part).or_insert_with_key(|part| {
            self.queue.push(part.clone());
            self.printer.new_name(Some("Keys"))
        });
        Json::object([("$ref", definition(name))])
    }

    /// The rules that close the values at `place`, which `given` are put on, and all within them.
    fn close(
        &mut self,
        given: &[Guarded],
        place: &Place<'g>,
        only: Option<&Step<'g>>,
    ) -> Option<Vec<Json>> {
        let graph = self.graph;
        // Each node that may apply, with the one of `given` that brings it in.
        let mut applied: Vec<(Guarded, Guarded)> = Vec::new();
        for &origin in given {
            applied.push_all(
                self.follow(origin, &place.path, false)?.into_iter().map(|it| (it, origin)),
            );
        }
        let mut declared = Vec::new();
        for it in &applied {
            declared.push_all(graph.declared(&[it.0.1]).map(|key| (key, *it)));
        }
        let declared = grouped(declared);
        let openers = applied.iter().copied().filter(|it| graph[it.0.1].opens()).collect_vec();
        let mut rules = Vec::new();
        if only.is_none() {
            // A node that surely closes or opens spares asking which of its branches do.
            let closers = applied.iter().filter_map(|&((guard, id), origin)| {
                if graph.covers_keys(&[origin.1]) {
                    Some(origin.0)
                } else {
                    graph[id].closes.then_some(guard)
                }
            });
            let closes = self.guards.any(closers.collect_vec());
            let mut opens = openers.iter().map(|it| it.0.0).collect_vec();
            opens.push(self.guards.not(closes));
            let is_open = self.guards.any(opens);
            let keys = declared
                .iter()
                .map(|(key, by)| (*key, self.guards.any(by.iter().map(|it| it.0.0).collect_vec())));
            let keys = keys.collect_vec();
            rules = self.allow_keys(is_open, keys, &place.path)?;
        }
        let positions = declared.iter().enumerate().map(|(at, (key, _))| (*key, at)).collect_map();
        for step in only.map_or_else(|| self.steps(given), |step| Some(vec![step.clone()]))? {
            let holders = match step {
                Step::Member(key) => {
                    [positions.get(key).map_or(&[][..], |&at| &declared[at].1), &openers].concat()
                }
                Step::OtherMembers { .. } => openers.clone(),
                Step::Item(_) | Step::ItemsFrom(_) => applied.clone(),
            };
            rules.extend(self.close_within(&holders, place, step)?);
        }
        Some(rules)
    }

    /// Unless `is_open`, the object takes only `keys`, and each only under its guard.
    fn allow_keys(
        &mut self,
        is_open: Guard,
        keys: Vec<(&str, Guard)>,
        path: &[Step<'g>],
    ) -> Option<Vec<Json>> {
        let names = keys.iter().map(|(key, _)| *key).collect_vec();
        let others = Step::OtherMembers { keys: names, patterns: Vec::new() };
        let mut limits = vec![(is_open, others.wrap(false.into())?)];
        for (guard, keys) in
            grouped(keys.into_iter().map(|(key, guard)| (guard, key)).collect_vec())
        {
            let absent = Json::object([("properties", each(&keys, false)?)]);
            limits.push((self.guards.any(vec![is_open, guard]), absent));
        }
        let rules = limits.into_iter().map(|(unless, limit)| {
            let rule = |_: &mut Self, holds: &[Guard]| {
                if holds == [ALWAYS] { true.into() } else { limit.clone() }
            };
            self.cases(&[unless], path, 0, 0, &rule)
        });
        rules.try_collect_vec()
    }

    /// The rules for what lies one `step` within `place`, on which `holders` may have a say.
    fn close_within(
        &mut self,
        holders: &[(Guarded, Guarded)],
        place: &Place<'g>,
        step: Step<'g>,
    ) -> Option<Vec<Json>> {
        let mut inner = place.clone();
        inner.path.push(step.clone());
        let (mut children, mut origins) = (Vec::new(), Vec::new());
        for &(holder, origin) in holders {
            let found = self.children(holder, &place.path, &step)?;
            origins.extend((!found.is_empty()).then_some(origin));
            children.extend(found);
        }
        if !children.iter().any(|(_, id)| self.closers.contains(id)) {
            return Some(Vec::new());
        }
        // A definition for each case is how a shared or recursive schema is printed only once.
        if self.has_few_cases(&children)? {
            return self.refer(&children, &inner.path, None);
        }
        if !place.path.is_empty() && self.has_few_cases(&origins)? {
            return self.refer(&origins, &place.path, Some(step));
        }
        let merged = grouped(children.into_iter().map(|(guard, id)| (id, guard)).collect_vec());
        let mut children =
            merged.into_iter().map(|(id, guards)| (self.guards.any(guards), id)).collect_vec();
        slim::sort_by_key(&mut children, |(_, id)| self.order[id]);
        let nodes = children.iter().map(|(_, id)| *id).collect_vec();
        let is_endless = place.outer.contains(&nodes) || inner.path.len() == MAX_DEPTH;
        if is_endless || self.has_few_cases(&children)? {
            return self.refer(&children, &inner.path, None);
        }
        inner.outer.push(nodes);
        self.close(&children, &inner, None)
    }

    /// Whether there are few ways for some of `nodes` to apply and the others not.
    fn has_few_cases(&mut self, nodes: &[Guarded]) -> Option<bool> {
        let is_recursive = nodes.iter().any(|(_, id)| self.recursive.contains(id));
        let most = if is_recursive { FEW_CASES.1 } else { FEW_CASES.0 };
        let guards = nodes.iter().map(|(guard, _)| *guard).collect_vec();
        let (mut questions, mut cases) = (self.guards.questions(&guards)?, 1);
        while !questions.is_empty() && cases + questions.len() <= most {
            cases *= 1 + self.guards.take_exclusive(&mut questions).len();
        }
        Some(questions.is_empty() && cases <= most)
    }

    /// A rule that hands the values at `path` to the definition for those of `nodes` that apply.
    fn refer(
        &mut self,
        nodes: &[Guarded],
        path: &[Step<'g>],
        only: Option<Step<'g>>,
    ) -> Option<Vec<Json>> {
        let guards = nodes.iter().map(|(guard, _)| *guard).collect_vec();
        let rule = |closer: &mut Self, holds: &[Guard]| {
            let applying = nodes.iter().zip(holds).filter(|(_, holds)| **holds == ALWAYS);
            closer.reference((applying.map(|((_, id), _)| *id).collect_vec(), only.clone()))
        };
        Some(vec![self.cases(&guards, path, 0, 0, &rule)?])
    }

    /// A schema for the value at `path[..from]`. It asks until all of `guards` are decided, having
    /// `asked` so often already, and then puts what `rule` makes of them on the values at `path`.
    fn cases(
        &mut self,
        guards: &[Guard],
        path: &[Step<'g>],
        from: usize,
        asked: usize,
        rule: &dyn Fn(&mut Self, &[Guard]) -> Json,
    ) -> Option<Json> {
        let mut questions = self.guards.questions(guards).filter(|_| asked <= MAX_DEPTH)?;
        let options = self.guards.take_exclusive(&mut questions);
        let Some(scope) = options.first().and_then(|&first| self.guards.scope(first)) else {
            let schema = rule(self, guards);
            return self.wrap(&path[from..], schema);
        };
        let given = |closer: &mut Self, holding| {
            let left = guards.iter().map(|&guard| closer.guards.assume(guard, &options, holding));
            let left = left.try_collect_vec()?;
            closer.cases(&left, path, scope, asked + 1, rule)
        };
        let (mut rules, mut otherwise) = (Vec::new(), given(self, None)?);
        if options.len() > 1 {
            let some = self.guards.any(options.clone());
            rules.push(self.conditional(some, true.into(), otherwise));
            otherwise = true.into();
        }
        for &option in &options {
            let then = given(self, Some(option))?;
            rules.push(self.conditional(option, then, otherwise.clone()));
        }
        self.wrap(&path[from..scope], all_of(rules))
    }

    fn conditional(&mut self, guard: Guard, then: Json, otherwise: Json) -> Json {
        if then == otherwise {
            return then;
        }
        let (test, holds) = self.guards.print(guard, &mut self.printer);
        let (then, otherwise) = if holds { (then, otherwise) } else { (otherwise, then) };
        let mut keywords = vec![("if", test), ("then", then), ("else", otherwise)];
        keywords.retain(|(keyword, schema)| *keyword == "if" || *schema != true.into());
        Json::object(keywords)
    }

    /// A schema that puts `schema` on the values at `path`.
    fn wrap(&mut self, path: &[Step<'g>], schema: Json) -> Option<Json> {
        if schema == true.into() {
            return Some(schema);
        }
        let wrapped = path.iter().rev().try_fold(schema, |inner, step| step.wrap(inner))?;
        self.guards.budget.spend(1 + wrapped.size() / 32).map(|()| wrapped)
    }

    /// The guard that a value at `path` matches `schema`.
    fn test(&mut self, path: &[Step<'g>], schema: Json, branch: Option<Branch>) -> Option<Guard> {
        let scope = path.iter().rposition(|step| !step.is_single()).map_or(0, |at| at + 1);
        let schema = self.wrap(&path[scope..], schema)?;
        Some(self.guards.test(scope, schema, branch))
    }

    /// `start` and all that it may apply to the same value. `with_tests` adds each `if`.
    fn follow(
        &mut self,
        start: Guarded,
        path: &[Step<'g>],
        with_tests: bool,
    ) -> Option<Vec<Guarded>> {
        let (graph, mut seen) = (self.graph, HashSet::new());
        let (mut found, mut next) = (vec![(start, Mode::Strict)], 0);
        while let Some(&((guard, id), mode)) = found.get(next) {
            let node = &graph[id];
            next += 1;
            self.guards
                .budget
                .spend(1 + node.properties.len() + node.required.len() + node.edges().count())?;
            let is_exclusive = self.closing.are_apart(&node.any_of);
            for Edge { target, condition } in node.edges() {
                if !self.relevant.contains(&target) {
                    continue;
                }
                let branch = |keyword| Branch { union: (path.len(), id, keyword), id: target };
                let mut matches = |id, mode, branch| {
                    let schema = self.printer.schema(id, mode);
                    self.test(path, schema, branch)
                };
                let holds = match condition {
                    Condition::Always => ALWAYS,
                    Condition::AnyOf => {
                        matches(target, mode, is_exclusive.then(|| branch(Condition::AnyOf)))?
                    }
                    Condition::OneOf => matches(target, mode, Some(branch(Condition::OneOf)))?,
                    Condition::Then(test) => matches(test, Mode::Plain, None)?,
                    Condition::Else(test) => {
                        matches(test, Mode::Plain, None).map(|it| self.guards.not(it))?
                    }
                    Condition::If if with_tests => matches(target, Mode::Plain, None)?,
                    Condition::If | Condition::Not => continue,
                    Condition::Has(key) => {
                        let required = ("required", Json::Array(vec![key.into()]));
                        self.test(path, Json::object([("type", "object".into()), required]), None)?
                    }
                };
                let mode = if condition == Condition::If { Mode::Plain } else { mode };
                let entry = ((self.guards.both(guard, holds), target), mode);
                found.extend(seen.insert(entry).then_some(entry));
            }
        }
        Some(found.into_iter().map(|(guarded, _)| guarded).collect_vec())
    }

    /// The members and items that the nodes which `given` may bring in tell apart.
    fn steps(&mut self, given: &[Guarded]) -> Option<Vec<Step<'g>>> {
        let graph = self.graph;
        let given = given.iter().map(|(_, id)| *id).collect_vec();
        let (mut keys, mut rests, mut patterned) = (Vec::new(), Vec::new(), Vec::new());
        let mut listed = 0;
        for id in graph.reach(&given, Node::evaluators) {
            let node = &graph[id];
            keys.push_all(node.properties.iter().map(|(key, _)| key.as_str()));
            listed = listed.max(node.prefix_items.len());
            rests.extend(node.additional_properties);
            rests.extend(node.unevaluated_properties);
            patterned.push_all(&node.pattern_properties);
        }
        let mut seen = HashSet::new();
        keys.retain(|key| seen.insert(*key));
        let mut steps = keys.iter().map(|key| Step::Member(key)).collect_vec();
        steps.push_all((0..listed).map(Step::Item));
        steps.push(Step::ItemsFrom(listed));

        let closes = |id: &NodeId| self.closers.contains(id);
        if !rests.iter().any(closes) && !patterned.iter().any(|(_, id)| closes(id)) {
            return Some(steps);
        }
        // Any pattern keeps a member from the schema for the rest.
        let has_rest = rests.iter().any(|id| self.relevant.contains(id));
        let mut seen = HashSet::new();
        let patterns = patterned
            .iter()
            .filter(|(it, id)| (has_rest || self.relevant.contains(id)) && seen.insert(it.source()))
            .collect_vec();
        let combinations = 2_usize.saturating_pow(patterns.len() as u32);
        self.guards.budget.spend(combinations.saturating_mul(1 + keys.len() + patterns.len()))?;
        steps.push_all((0..combinations).map(|chosen| {
            let marked = patterns
                .iter()
                .enumerate()
                .map(|(at, (it, _))| (it.source(), chosen >> at & 1 == 1));
            Step::OtherMembers { keys: keys.clone(), patterns: marked.collect_vec() }
        }));
        Some(steps)
    }

    /// The nodes that `holder`, which is on the values at `path`, puts one `step` within them.
    fn children(
        &mut self,
        holder: Guarded,
        path: &[Step<'g>],
        step: &Step<'g>,
    ) -> Option<Vec<Guarded>> {
        let (graph, (mut guard, id)) = (self.graph, holder);
        self.guards.budget.spend(1 + graph[id].pattern_properties.len())?;
        let mut nodes = step.nodes(graph, id);
        let rest = step.unevaluated(&graph[id]).filter(|rest| self.relevant.contains(rest));
        if let Some(rest) = rest.filter(|_| nodes.is_empty()) {
            let mut evaluated = Vec::new();
            for (applies, source) in self.follow((guard, id), path, true)? {
                let node = &graph[source];
                if !step.nodes(graph, source).is_empty()
                    || source != id && step.unevaluated(node).is_some()
                {
                    evaluated.push(applies);
                } else if let Some(wanted) = node.contains.filter(|_| step.is_item()) {
                    let schema = self.printer.schema(wanted, Mode::Plain);
                    let is_wanted =
                        self.test(&[path, std::slice::from_ref(step)].concat(), schema, None)?;
                    evaluated.push(self.guards.both(applies, is_wanted));
                }
            }
            let is_evaluated =
                if evaluated.contains(&guard) { ALWAYS } else { self.guards.any(evaluated) };
            let is_left = self.guards.not(is_evaluated);
            guard = self.guards.both(guard, is_left);
            nodes.extend((guard != NEVER).then_some(rest));
        }
        nodes.retain(|id| self.relevant.contains(id));
        Some(graph.unwrapped(&nodes).into_iter().map(|id| (guard, id)).collect_vec())
    }
}

/// The values of each key, in the order in which the keys first come.
fn grouped<K: Copy + Eq + Hash, V>(entries: Vec<(K, V)>) -> Vec<(K, Vec<V>)> {
    let (mut groups, mut positions) = (Vec::new(), HashMap::new());
    for (key, value) in entries {
        let position = *positions.entry(key).or_insert_with(|| {
            groups.push((key, Vec::new()));
            groups.len() - 1
        });
        groups[position].1.push(value);
    }
    groups
}

fn all_of(mut rules: Vec<Json>) -> Json {
    rules.retain(|rule| *rule != true.into());
    match rules.len() {
        0 => true.into(),
        1 => rules.remove(0),
        _ => Json::object([("allOf", Json::Array(rules))]),
    }
}
