//! Says exactly which keys are allowed where several schemas describe one object between them.
//!
//! The schema is printed open, beside a second one that does nothing but close. For each object,
//! that one states the condition under which each key is allowed, and not the keys of each case.
//!
//! A test cannot look outwards, so one on a list's parent is asked before going into the items, and
//! a recursion needs a definition for each set of nodes that can meet. Cases multiply where one key
//! depends on many tests both outside and inside, unless those exclude each other, as tags do.

use std::collections::{HashMap, HashSet};

use super::grouped::grouped;
use super::guards::{ALWAYS, Guard, Guards};
use super::outline::Outline;
use super::path::{Step, each};
use crate::json::{Identity, Json};
use crate::schema::print::closing::Closing;
use crate::schema::print::keywords::{Entries, array, definition, evaluating_nothing, put};
use crate::schema::print::printer::Printer;
use crate::schema::{Budget, Graph, Mode, NodeId, NodeSet, Steps};
use crate::slim::{self, Collect, PushAll};

/// The steps allowed for an attempt at any schema, and for each of its nodes and required keys.
const STEPS: (usize, usize) = (400_000, 256);
/// The most questions in a row, and the longest path in one definition. Both take stack.
const MAX_DEPTH: usize = 24;
/// The most cases that are spelt out where their conditions could be carried inwards.
const FEW_CASES: usize = 4;
/// In a recursion, conditions that are carried along grow with each level. Which way is short depends
/// on the schema, so each is tried.
const WAYS: [MaxCases; 3] = [
    MaxCases { of_children: FEW_CASES, of_parents: FEW_CASES, without_recursion: FEW_CASES },
    MaxCases { of_children: FEW_CASES, of_parents: 256, without_recursion: FEW_CASES },
    MaxCases { of_children: 256, of_parents: 256, without_recursion: FEW_CASES },
];
/// Where cases multiply anyway, it is shorter to do so once for all the keys.
const LAST_WAY: MaxCases =
    MaxCases { of_children: 4096, of_parents: 4096, without_recursion: 4096 };

#[derive(Clone, Copy)]
struct MaxCases {
    /// For the nodes on a member or an item, in a recursion.
    of_children: usize,
    /// For the nodes on the container that put them there.
    of_parents: usize,
    without_recursion: usize,
}

/// A node, and when it applies.
pub(super) type Guarded = (Guard, NodeId);

/// What one definition closes: a value that these nodes are put on, or only one step into it.
type Part<'g> = (Vec<NodeId>, Option<Step<'g>>);

/// Some values within the one that a definition closes.
#[derive(Clone, Default)]
struct Place<'g> {
    path: Vec<Step<'g>>,
    /// The nodes that may be put on each value along the path, which show a recursion.
    outer: Vec<Vec<NodeId>>,
}

pub(super) struct Closer<'g> {
    pub graph: &'g Graph,
    pub closing: &'g Closing<'g>,
    pub outline: &'g Outline,
    pub printer: Printer<'g>,
    pub guards: Guards,
    /// For telling patterns apart. Without a proof the schema is longer, and still exact.
    pub proofs: Budget,
    /// For matching declared keys against patterns.
    pub matches: Steps,
    /// One spelling for each value of a tag.
    pub spellings: HashMap<Identity<'g>, &'g Json>,
    max_cases: MaxCases,
    names: HashMap<Part<'g>, String>,
    queue: Vec<Part<'g>>,
}

/// `None` past the limits.
pub(super) fn print<'g>(graph: &'g Graph, root: NodeId, closing: &'g Closing<'g>) -> Option<Json> {
    let outline = Outline::new(graph, root);
    let ways = if outline.recursive.is_empty() { &WAYS[..1] } else { &WAYS };
    let (mut steps, mut best) = (STEPS.0 + STEPS.1 * outline.size, None);
    let mut attempt = |way| attempt(graph, root, closing, &outline, way, &mut steps);
    for &way in ways {
        best = attempt(way).or(best);
    }
    best.or_else(|| attempt(LAST_WAY))
}

/// If it succeeds, it lowers `steps` to those that it took, so that only a cheaper one follows.
fn attempt<'g>(
    graph: &'g Graph,
    root: NodeId,
    closing: &'g Closing<'g>,
    outline: &'g Outline,
    max_cases: MaxCases,
    steps: &mut usize,
) -> Option<Json> {
    let mut printer = Printer::new(graph, root, None);
    printer.shared.add_all(&outline.asked);
    let mut closer = Closer {
        graph,
        closing,
        outline,
        printer,
        guards: Guards::new(Budget::new(*steps)),
        proofs: Budget::new(*steps),
        matches: Steps::new(),
        spellings: HashMap::new(),
        max_cases,
        names: HashMap::new(),
        queue: Vec::new(),
    };
    let mut keys = closer.reference((vec![root], None));
    if graph[root].has_unevaluated() {
        keys = evaluating_nothing(keys);
    }
    let mut definitions = Entries::new();
    while let Some(part) = closer.queue.get(definitions.len()).cloned() {
        let given = part.0.iter().map(|&id| (ALWAYS, id)).collect_vec();
        let rules =
            closer.close(&given, &NodeSet::default(), &Place::default(), part.1.as_ref())?;
        definitions.push((closer.names[&part].clone().into(), all_of(rules)));
    }
    *steps -= closer.guards.budget.left();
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
        if !part.0.iter().any(|id| self.outline.closers.contains(id)) {
            return true.into();
        }
        slim::sort_by_key(&mut part.0, |id| self.outline.order[id]);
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
        hoisted: &NodeSet,
        place: &Place<'g>,
        only: Option<&Step<'g>>,
    ) -> Option<Vec<Json>> {
        let graph = self.graph;
        // Each node that may apply, with the one of `given` that brings it in.
        let mut applied: Vec<(Guarded, Guarded)> = Vec::new();
        for &origin in given {
            applied.push_all(
                self.follow(origin, &place.path, false, hoisted)?
                    .into_iter()
                    .map(|it| (it, origin)),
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
            let mut closers = closers.collect_vec();
            let closes = self.guards.any(closers.clone());
            // Where asking whether any closes would multiply, each states the rules for itself.
            if self.guards.questions(&[closes])?.len() <= FEW_CASES {
                closers = vec![closes];
            }
            let keys = declared
                .iter()
                .map(|(key, by)| (*key, self.guards.any(by.iter().map(|it| it.0.0).collect_vec())));
            let keys = keys.collect_vec();
            let mut seen = HashSet::new();
            closers.retain(|&closes| seen.insert(closes));
            for closes in closers {
                let mut opens = openers.iter().map(|it| it.0.0).collect_vec();
                opens.push(self.guards.not(closes));
                let is_open = self.guards.any(opens);
                rules.extend(self.allow_keys(is_open, &keys, &place.path)?);
            }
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
        keys: &[(&str, Guard)],
        path: &[Step<'g>],
    ) -> Option<Vec<Json>> {
        let names = keys.iter().map(|(key, _)| *key).collect_vec();
        let others = Step::OtherMembers { keys: names, patterns: Vec::new() };
        let mut limits = vec![(is_open, others.wrap(false.into(), &mut self.guards.budget)?)];
        for (guard, keys) in grouped(keys.iter().map(|&(key, guard)| (guard, key)).collect_vec()) {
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
        if !children.iter().any(|(_, id)| self.outline.closers.contains(id)) {
            return Some(Vec::new());
        }
        // A definition for each case is how a shared or recursive schema is printed only once.
        if self.has_few_cases(&children, self.max_cases.of_children)? {
            return self.refer(&children, &inner.path, None);
        }
        if !place.path.is_empty() && self.has_few_cases(&origins, self.max_cases.of_parents)? {
            return self.refer(&origins, &place.path, Some(step));
        }
        let merged = grouped(children.into_iter().map(|(guard, id)| (id, guard)).collect_vec());
        let mut children =
            merged.into_iter().map(|(id, guards)| (self.guards.any(guards), id)).collect_vec();
        slim::sort_by_key(&mut children, |(_, id)| self.outline.order[id]);
        let nodes = children.iter().map(|(_, id)| *id).collect_vec();
        let is_endless = place.outer.contains(&nodes) || inner.path.len() == MAX_DEPTH;
        if is_endless || self.has_few_cases(&children, self.max_cases.of_children)? {
            return self.refer(&children, &inner.path, None);
        }
        inner.outer.push(nodes);
        let hoisted = self.hoist(&mut children);
        self.close(&children, &hoisted, &inner, None)
    }

    /// Whether there are few ways for some of `nodes` to apply and the others not. `most` is the
    /// limit in a recursion.
    fn has_few_cases(&mut self, nodes: &[Guarded], most: usize) -> Option<bool> {
        let is_recursive = nodes.iter().any(|(_, id)| self.outline.recursive.contains(id));
        let most = if is_recursive { most } else { self.max_cases.without_recursion };
        let guards = nodes.iter().map(|(guard, _)| *guard).collect_vec();
        let (mut questions, mut cases) = (self.guards.questions(&guards)?, 1);
        while !questions.is_empty() && cases + questions.len() <= most {
            cases *= 1 + self.guards.take_options(&mut questions).len();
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
        let options = self.guards.take_options(&mut questions);
        let Some(scope) = options.first().and_then(|&first| self.guards.scope(first)) else {
            let schema = rule(self, guards);
            return self.wrap(&path[from..], schema);
        };
        let given = |closer: &mut Self, holding, path: &[Step<'g>]| {
            let left = guards.iter().map(|&guard| closer.guards.assume(guard, &options, holding));
            let left = left.try_collect_vec()?;
            closer.cases(&left, path, scope.depth, asked + 1, rule)
        };
        let mut rules = Vec::new();
        if scope.is_name {
            let (pattern, holds) = self.guards.pattern(options[0])?;
            for is_found in [true, false] {
                let mut narrowed = path.to_vec();
                if narrowed[scope.depth].narrow(&pattern, is_found) {
                    rules.push(given(self, (is_found == holds).then_some(options[0]), &narrowed)?);
                }
            }
        } else {
            let mut otherwise = given(self, None, path)?;
            if options.len() > 1 {
                let some = self.guards.any(options.clone());
                rules.push(self.conditional(some, true.into(), otherwise));
                otherwise = true.into();
            }
            for &option in &options {
                let then = given(self, Some(option), path)?;
                rules.push(self.conditional(option, then, otherwise.clone()));
            }
        }
        self.wrap(&path[from..scope.depth], all_of(rules))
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
    pub fn wrap(&mut self, path: &[Step<'g>], schema: Json) -> Option<Json> {
        if schema == true.into() {
            return Some(schema);
        }
        let budget = &mut self.guards.budget;
        let wrapped = path.iter().rev().try_fold(schema, |inner, step| step.wrap(inner, budget))?;
        budget.spend(1 + wrapped.size() / 32).map(|()| wrapped)
    }
}

fn all_of(mut rules: Vec<Json>) -> Json {
    rules.retain(|rule| *rule != true.into());
    match rules.len() {
        0 => true.into(),
        1 => rules.remove(0),
        _ => Json::object([("allOf", Json::Array(rules))]),
    }
}
