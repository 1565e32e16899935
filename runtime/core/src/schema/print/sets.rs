//! Says exactly which keys are allowed where several schemas describe one object between them.
//!
//! The schema is printed open, beside a second one that does nothing but close. That one has a
//! definition for each set of nodes that can meet on a value. It asks with `if` which branches
//! match, and then lists the keys, and the set for each member and item.

use std::collections::{HashMap, HashSet};

use super::keywords::{Members, put, strings};
use super::printer::{Printer, array, object};
use crate::json::{Json, Kinds};
use crate::schema::{Graph, Mode, Node, NodeId, Pattern, Steps};

/// The most keys and questions in all. Each question can double what follows it.
const MAX_STEPS: usize = 50_000;
/// The most questions in a row, and the most patterns whose combinations are spelt out.
const MAX_QUESTIONS: usize = 96;
const MAX_PATTERNS: usize = 4;

/// What the answers so far have shown about one value.
#[derive(Clone, Copy)]
struct Known<'k> {
    applied: &'k [NodeId],
    answers: &'k [(Question<'k>, bool)],
}

impl Known<'_> {
    fn answer<'g>(&self, question: Question<'g>) -> Result<bool, Question<'g>> {
        let answered = self.answers.iter().find(|(asked, _)| *asked == question);
        answered.map(|(_, answer)| *answer).ok_or(question)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Question<'g> {
    Matches(NodeId, Mode),
    Has(&'g str),
}

/// A node with `unevaluated*`, and the nodes whose keywords count as evaluating for it.
type Sources = Vec<(NodeId, Vec<NodeId>)>;

struct Closer<'g> {
    graph: &'g Graph,
    printer: Printer<'g>,
    /// The nodes that lead to one that closes, and those that lead to one with any say on closing.
    closing: HashSet<NodeId>,
    relevant: HashSet<NodeId>,
    names: HashMap<Vec<NodeId>, String>,
    queue: Vec<Vec<NodeId>>,
    steps: usize,
}

/// `None` past the limits.
pub(super) fn print(mut printer: Printer<'_>) -> Option<Json> {
    let (graph, root) = (printer.graph, printer.root);
    let nodes = graph.reach(&[root], Node::subschemas);
    let asked = |node: &Node| {
        node.any_of
            .iter()
            .chain(&node.one_of)
            .chain(&node.condition)
            .chain(&node.contains)
            .copied()
            .collect::<Vec<_>>()
    };
    printer.shared.extend(graph.each(&nodes).flat_map(asked));
    let described = |node: &Node| [node.appliers(), node.children()].concat();
    let has_a_say = |id: NodeId| {
        let node = &graph[id];
        node.closes
            || node.opens()
            || !node.required.is_empty()
            || !node.children().is_empty()
            || node.contains.is_some()
    };
    let mut closer = Closer {
        graph,
        printer,
        closing: graph.leading_to(&nodes, described, &|id| graph[id].closes),
        relevant: graph.leading_to(&nodes, Node::evaluators, &has_a_say),
        names: HashMap::new(),
        queue: Vec::new(),
        steps: 0,
    };
    let mut keys = closer.reference(vec![root]);
    // Under `not`, what it looks at does not count as evaluated.
    if graph[root].unevaluated_properties.or(graph[root].unevaluated_items).is_some() {
        keys = Json::object([("not", Json::object([("not", keys)]))]);
    }
    let mut definitions = Members::new();
    while let Some(set) = closer.queue.get(definitions.len()).cloned() {
        let known = Known { applied: &set, answers: &[] };
        definitions.push((closer.names[&set].clone(), closer.decide(known)?));
    }
    let Json::Object(mut members) = closer.printer.body(root, Mode::Strict) else { return None };
    match members.iter_mut().find(|(keyword, _)| keyword == "allOf") {
        Some((_, Json::Array(parts))) => parts.push(keys),
        _ => put(&mut members, "allOf", array(vec![keys])),
    }
    Some(closer.printer.finish(Json::Object(members), definitions))
}

impl<'g> Closer<'g> {
    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps += steps;
        (self.steps <= MAX_STEPS).then_some(())
    }

    /// The schema that closes a value which is given `set`.
    fn reference(&mut self, mut set: Vec<NodeId>) -> Json {
        if !set.iter().any(|id| self.closing.contains(id)) {
            return true.into();
        }
        set.retain(|id| self.relevant.contains(id));
        set.sort_unstable();
        set.dedup();
        if !self.names.contains_key(&set) {
            self.names.insert(set.clone(), self.printer.new_name(Some("Keys")));
            self.queue.push(set.clone());
        }
        Json::object([("$ref", Json::String(format!("#/$defs/{}", self.names[&set])))])
    }

    fn decide(&mut self, known: Known<'_>) -> Option<Json> {
        let matched = known.answers.iter().filter(|(it, _)| matches!(it, Question::Matches(..)));
        self.spend(1 + matched.count() / 8).filter(|()| known.answers.len() <= MAX_QUESTIONS)?;
        let question = match self.gather(known) {
            Ok((applied, sources)) => return self.close(&applied, &sources),
            Err(question) => question,
        };
        let test = match question {
            Question::Matches(id, mode) => self.printer.schema(id, mode),
            Question::Has(key) => {
                Json::object([("type", "object".into()), ("required", strings(&[key.to_owned()]))])
            }
        };
        let mut given = |answer: bool| {
            let answers = &[known.answers, &[(question, answer)]].concat();
            self.decide(Known { answers, ..known })
        };
        let (then, otherwise) = (given(true)?, given(false)?);
        Some(if then == otherwise {
            then
        } else {
            Json::object([("if", test), ("then", then), ("else", otherwise)])
        })
    }

    /// All that applies to the value, or the next thing to ask.
    fn gather(&self, known: Known<'_>) -> Result<(Vec<NodeId>, Sources), Question<'g>> {
        let given = known.applied.iter().map(|&id| (id, Mode::Strict)).collect();
        let applied = self.follow(given, known, false)?;
        let has_rest = |id: &&NodeId| {
            let rests =
                [self.graph[**id].unevaluated_properties, self.graph[**id].unevaluated_items];
            rests.into_iter().flatten().any(|rest| self.relevant.contains(&rest))
        };
        let sources = |&id: &NodeId| Ok((id, self.follow(vec![(id, Mode::Strict)], known, true)?));
        let sources = applied.iter().filter(has_rest).map(sources).collect::<Result<_, _>>()?;
        Ok((applied, sources))
    }

    /// `found` and what it applies in place; `with_tests` adds each `if` that holds.
    fn follow(
        &self,
        mut found: Vec<(NodeId, Mode)>,
        known: Known<'_>,
        with_tests: bool,
    ) -> Result<Vec<NodeId>, Question<'g>> {
        let (graph, mut next) = (self.graph, 0);
        let ask = |id, mode| known.answer(Question::Matches(id, mode));
        let counts = |id: &NodeId| self.relevant.contains(id);
        while let Some(&(id, mode)) = found.get(next) {
            let (node, mut parts) = (&graph[id], graph[id].all_of.clone());
            next += 1;
            for (key, part) in node.dependent_schemas.iter().filter(|(_, part)| counts(part)) {
                parts.extend(known.answer(Question::Has(key))?.then_some(*part));
            }
            for (branches, is_exclusive) in [(&node.any_of, false), (&node.one_of, true)] {
                let mut matched: Vec<NodeId> = Vec::new();
                for &branch in branches.iter().filter(|branch| counts(branch)) {
                    let excludes = |&other: &NodeId| {
                        is_exclusive || graph.disjoint(&[other], &[branch], Kinds::ALL)
                    };
                    if !matched.iter().any(excludes) && ask(branch, mode)? {
                        matched.push(branch);
                    }
                }
                parts.extend(matched);
            }
            let mut goals: Vec<_> = parts.into_iter().map(|part| (part, mode)).collect();
            if let Some(condition) = node.condition
                && node
                    .then
                    .iter()
                    .chain(&node.otherwise)
                    .chain(with_tests.then_some(&condition))
                    .any(counts)
            {
                let holds = ask(condition, Mode::Plain)?;
                goals.extend(if holds { node.then } else { node.otherwise }.map(|it| (it, mode)));
                goals.extend((holds && with_tests).then_some((condition, Mode::Plain)));
            }
            for goal in goals {
                if !found.contains(&goal) {
                    found.push(goal);
                }
            }
        }
        Ok(found.into_iter().map(|(id, _)| id).collect())
    }

    /// The keys, members and items of a value that exactly `applied` apply to.
    fn close(&mut self, applied: &[NodeId], sources: &Sources) -> Option<Json> {
        let graph = self.graph;
        let (is_closed, mut seen) = (graph.is_closed(applied), HashSet::new());
        let keys: Vec<&str> = graph.declared(applied).filter(|key| seen.insert(*key)).collect();
        self.spend((1 + keys.len()) * applied.len().div_ceil(4))?;
        let mut schema = Members::new();
        let mut properties = Members::new();
        for &key in &keys {
            let finds = |pattern: &Pattern| pattern.is_match(key, &mut Steps::new()) == Ok(true);
            let set = self.member_set(applied, sources, Some(key), &finds);
            properties.push((key.to_owned(), self.reference(set)));
        }
        put(&mut schema, "properties", object(properties));
        put(&mut schema, "patternProperties", object(self.by_pattern(applied, sources, &keys)?));
        let others = self.reference(self.member_set(applied, sources, None, &|_| false));
        let others = if is_closed { false.into() } else { others };
        put(&mut schema, "additionalProperties", Some(others).filter(|it| *it != true.into()));
        let listed = sources.iter().flat_map(|(_, sources)| sources).chain(applied);
        let count = listed.map(|&id| graph[id].prefix_items.len()).max().unwrap_or(0);
        let mut items: Vec<Json> =
            (0..=count).map(|at| self.item(applied, sources, at)).collect::<Option<_>>()?;
        let rest = items.pop().filter(|rest| *rest != true.into());
        put(&mut schema, "prefixItems", array(items));
        put(&mut schema, "items", rest);
        Some(Json::Object(schema))
    }

    /// The set for the member `key`, or for an undeclared one. `finds` says which patterns match it.
    fn member_set(
        &self,
        applied: &[NodeId],
        sources: &Sources,
        key: Option<&str>,
        finds: &dyn Fn(&Pattern) -> bool,
    ) -> Vec<NodeId> {
        let graph = self.graph;
        let given_by = |id: NodeId| -> Vec<NodeId> {
            let matching =
                graph[id].pattern_properties.iter().filter(|(pattern, _)| finds(pattern));
            let named = key.and_then(|key| graph.property(id, key));
            let found: Vec<NodeId> = matching.map(|(_, inner)| *inner).chain(named).collect();
            if found.is_empty() {
                graph[id].additional_properties.into_iter().collect()
            } else {
                found
            }
        };
        let is_left = |(owner, sources): &&(NodeId, Vec<NodeId>)| {
            sources.iter().all(|&id| {
                given_by(id).is_empty()
                    && (id == *owner || graph[id].unevaluated_properties.is_none())
            })
        };
        let rests =
            sources.iter().filter(is_left).filter_map(|(id, _)| graph[*id].unevaluated_properties);
        applied.iter().flat_map(|&id| given_by(id)).chain(rests).collect()
    }

    /// For each combination of the patterns, one pattern for the undeclared keys that match just those.
    fn by_pattern(
        &mut self,
        applied: &[NodeId],
        sources: &Sources,
        keys: &[&str],
    ) -> Option<Members> {
        let graph = self.graph;
        let owners = sources.iter().flat_map(|(_, sources)| sources).chain(applied);
        let patterns =
            owners.flat_map(|&id| &graph[id].pattern_properties).map(|(it, _)| it.source());
        let mut patterns: Vec<&str> = patterns.collect();
        patterns.sort_unstable();
        patterns.dedup();
        let mut entries = Members::new();
        // Flags count only at the very start, and the numbers of groups would shift.
        let cannot_nest = |source: &&str| {
            source.starts_with("(?")
                || source.as_bytes().windows(2).any(|pair| matches!(pair, [b'\\', b'1'..=b'9']))
        };
        if patterns.len() > MAX_PATTERNS || patterns.iter().any(cannot_nest) {
            return None;
        }
        for chosen in 1..1_usize << patterns.len() {
            let has = |at: usize| chosen >> at & 1 == 1;
            let finds = |pattern: &Pattern| {
                patterns.iter().position(|it| *it == pattern.source()).is_some_and(has)
            };
            let tests = patterns.iter().enumerate().map(|(at, source)| {
                format!(r"(?{}[\s\S]*?(?:{source}))", if has(at) { '=' } else { '!' })
            });
            let undeclared = keys.iter().map(|key| format!("(?!{}$)", Pattern::escape(key)));
            let source = ["^".to_owned()].into_iter().chain(undeclared).chain(tests).collect();
            self.spend(1 + keys.len())?;
            entries.push((source, self.reference(self.member_set(applied, sources, None, &finds))));
        }
        Some(entries)
    }

    fn item(&mut self, applied: &[NodeId], sources: &Sources, position: usize) -> Option<Json> {
        let graph = self.graph;
        let set: Vec<NodeId> = applied.iter().filter_map(|&id| graph.item(id, position)).collect();
        let mut rests = Vec::new();
        for (owner, sources) in sources {
            let evaluates = |&id: &NodeId| {
                graph.item(id, position).is_some()
                    || id != *owner && graph[id].unevaluated_items.is_some()
            };
            if let Some(rest) =
                graph[*owner].unevaluated_items.filter(|_| !sources.iter().any(evaluates))
            {
                rests.push((rest, graph.each(sources).filter_map(|node| node.contains).collect()));
            }
        }
        self.unless_contained(set, &rests)
    }

    /// Closes an item under `set`, and under each of `rests` unless one of its `contains` takes the item.
    fn unless_contained(
        &mut self,
        set: Vec<NodeId>,
        rests: &[(NodeId, Vec<NodeId>)],
    ) -> Option<Json> {
        self.spend(1).filter(|()| rests.len() <= MAX_QUESTIONS)?;
        let Some(((rest, wanted), later)) = rests.split_first() else {
            return Some(self.reference(set));
        };
        let left = self.unless_contained([&set[..], &[*rest]].concat(), later)?;
        if wanted.is_empty() {
            return Some(left);
        }
        let tests = wanted.iter().map(|&id| self.printer.schema(id, Mode::Plain)).collect();
        let test = Json::object([("anyOf", Json::Array(tests))]);
        Some(Json::object([
            ("if", test),
            ("then", self.unless_contained(set, later)?),
            ("else", left),
        ]))
    }
}
