//! Which nodes may apply to a value and to those within it, each with the guard under which it does.

use std::collections::HashSet;

use super::closer::{Closer, Guarded};
use super::grouped::grouped;
use super::guards::{ALWAYS, Choice, Guard, NEVER, Scope};
use super::path::Step;
use crate::json::{Identity, Json, Kinds, Text};
use crate::pattern::{self, combine};
use crate::schema::print::keywords::array;
use crate::schema::{Budget, Condition, Edge, Graph, Mode, Node, NodeId, NodeSet, Span};
use crate::slim::{Collect, PushAll};
use crate::texts::{self, Approximation, Test};

/// A test of a longer list is asked as a whole.
const MAX_TAGS: usize = 32;

impl<'g> Closer<'g> {
    /// The guard that a value at `path` matches `schema`.
    fn test(&mut self, path: &[Step<'g>], schema: Json, choice: Option<Choice>) -> Option<Guard> {
        let depth = path.iter().rposition(|step| !step.is_single()).map_or(0, |at| at + 1);
        let schema = self.wrap(&path[depth..], schema)?;
        Some(self.guards.test(Scope { depth, is_name: false }, schema, choice))
    }

    /// The guard that a value at `path` passes the `if` node `id`.
    fn condition(&mut self, path: &[Step<'g>], id: NodeId) -> Option<Guard> {
        let schema = self.printer.schema(id, Mode::Plain);
        let guard = self.test(path, schema, None)?;
        if self.guards.tags.contains_key(&guard) {
            return Some(guard);
        }
        let Some((node, key, values)) = only_tag(self.graph, id) else { return Some(guard) };
        let object = |member: Json, required: Vec<Json>| {
            let mut keywords = vec![("type", "object".into())];
            keywords.push(("properties", Json::object([(Text::new(key), member)])));
            keywords.extend(array(required).map(|keys| ("required", keys)));
            Json::object(keywords)
        };
        let mut options = Vec::new();
        for value in values {
            let value = self.spellings.entry(Identity::of(value)).or_insert(value);
            options.push(object(Json::object([("const", (*value).clone())]), vec![key.into()]));
        }
        if node.required.is_empty() {
            options.push(object(false.into(), Vec::new()));
        }
        if node.kinds.overlaps(Kinds::ARRAY) {
            options.push(Json::object([("type", "array".into())]));
        }
        let option = |it| self.test(path, it, Some(Choice::Tag(path.len(), key.to_owned())));
        let options = options.into_iter().map(option).try_collect_vec()?;
        self.guards.tags.insert(guard, options);
        Some(guard)
    }

    /// `start` and all that it may apply to the same value. `with_tests` adds each `if`. The parts of
    /// `start` that are `hoisted` are left out.
    pub fn follow(
        &mut self,
        start: Guarded,
        path: &[Step<'g>],
        with_tests: bool,
        hoisted: &NodeSet,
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
            // No rule is on a scalar, so the one branch that takes anything else needs no test.
            let takes_containers =
                |id: &&NodeId| graph.kinds(&[**id]).overlaps(Kinds::OBJECT | Kinds::ARRAY);
            let [sure_any, sure_one] = [&node.any_of, &node.one_of].map(|branches| {
                let mut found = branches.iter().filter(takes_containers);
                found.next().copied().filter(|_| found.next().is_none())
            });
            for Edge { target, condition } in node.edges() {
                let is_hoisted = id == start.1
                    && condition == Condition::Always
                    && !hoisted.contains(&id)
                    && graph.only_part(target).is_some_and(|part| hoisted.contains(&part));
                if is_hoisted || !self.outline.relevant.contains(&target) {
                    continue;
                }
                let mut branch = |union: Option<_>| {
                    let schema = self.printer.schema(target, mode);
                    self.test(path, schema, union.map(|it| Choice::Union(path.len(), id, it, mode)))
                };
                let holds = match condition {
                    Condition::Always => ALWAYS,
                    Condition::AnyOf if sure_any == Some(target) => ALWAYS,
                    Condition::OneOf if sure_one == Some(target) => ALWAYS,
                    Condition::AnyOf => branch(is_exclusive.then_some(Condition::AnyOf))?,
                    Condition::OneOf => branch(Some(Condition::OneOf))?,
                    Condition::Then(test) => self.condition(path, test)?,
                    Condition::Else(test) => {
                        self.condition(path, test).map(|it| self.guards.not(it))?
                    }
                    Condition::If if with_tests => self.condition(path, target)?,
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

    /// Adds to `nodes` the parts that several of them have, and tells which those are. Each is then
    /// followed once, under one guard.
    pub fn hoist(&mut self, nodes: &mut Vec<Guarded>) -> NodeSet {
        let (graph, mut uses, mut hoisted) = (self.graph, Vec::new(), NodeSet::default());
        for user in std::mem::take(nodes) {
            uses.push((user.1, user));
            let parts = graph[user.1].all_of.iter().filter_map(|&part| graph.only_part(part));
            uses.push_all(parts.map(|part| (part, user)));
        }
        for (id, users) in grouped(uses) {
            if users.len() > 1 {
                hoisted.insert(id);
            }
            if users.len() > 1 || users[0].1 == id {
                nodes.push((self.guards.any(users.iter().map(|it| it.0).collect_vec()), id));
            }
        }
        hoisted
    }

    /// The members and items that the nodes which `given` may bring in tell apart.
    pub fn steps(&mut self, given: &[Guarded]) -> Option<Vec<Step<'g>>> {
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

        let closes = |id: &NodeId| self.outline.closers.contains(id);
        if !rests.iter().any(closes) && !patterned.iter().any(|(_, id)| closes(id)) {
            return Some(steps);
        }
        // Any pattern keeps a member from the schema for the rest.
        let has_rest = rests.iter().any(|id| self.outline.relevant.contains(id));
        let mut seen = HashSet::new();
        patterned.retain(|(it, id)| {
            (has_rest || self.outline.relevant.contains(id)) && seen.insert(it.source())
        });
        let sources = patterned.iter().map(|(it, _)| it.source()).collect_vec();
        let mut unmatched = Vec::new();
        // Patterns that share no name need no lookahead to be told apart, and do not multiply.
        if are_apart(&sources, &mut self.proofs) {
            for (pattern, _) in patterned {
                self.guards.budget.spend(1 + keys.len())?;
                let mut matching = Vec::new();
                for &key in &keys {
                    matching.extend(pattern.is_match(key, &mut self.matches).ok()?.then_some(key));
                }
                let source = pattern.source().to_owned();
                let patterns = vec![(source.clone(), true)];
                steps.push(Step::OtherMembers { keys: matching, patterns });
                unmatched.push((source, false));
            }
        }
        steps.push(Step::OtherMembers { keys, patterns: unmatched });
        Some(steps)
    }

    /// The nodes that node `id` puts one `step` within the value at `depth`, `unevaluated*` aside,
    /// and the guard that it puts any.
    fn described(
        &mut self,
        id: NodeId,
        depth: usize,
        step: &Step<'g>,
    ) -> Option<(Vec<Guarded>, Guard)> {
        let (graph, node) = (self.graph, &self.graph[id]);
        let (own, patterns, rest) = match step {
            Step::Item(at) | Step::ItemsFrom(at) => (graph.item(id, *at), &[][..], None),
            Step::Member(key) => {
                (graph.property(id, key), &node.pattern_properties[..], node.additional_properties)
            }
            Step::OtherMembers { .. } => {
                (None, &node.pattern_properties[..], node.additional_properties)
            }
        };
        self.guards.budget.charge(patterns.len() / 16);
        let mut found = Vec::new();
        for (pattern, inner) in patterns {
            let is_found = match step {
                Step::Member(key) => pattern.is_match(key, &mut self.matches).ok()?,
                // Such a step is for the names of one pattern, or of none.
                Step::OtherMembers { patterns, .. } if !patterns.is_empty() => {
                    matches!(&patterns[..], [(only, true)] if only == pattern.source())
                }
                _ => {
                    let scope = Scope { depth, is_name: true };
                    found.push((self.guards.test(scope, pattern.source().into(), None), *inner));
                    continue;
                }
            };
            found.extend(is_found.then_some((ALWAYS, *inner)));
        }
        found.extend(own.map(|inner| (ALWAYS, inner)));
        let some = self.guards.any(found.iter().map(|(guard, _)| *guard).collect_vec());
        let Some(rest) = rest.filter(|_| some != ALWAYS) else { return Some((found, some)) };
        found.push((self.guards.not(some), rest));
        Some((found, ALWAYS))
    }

    /// The nodes that `holder`, which is on the values at `path`, puts one `step` within them.
    pub fn children(
        &mut self,
        (guard, id): Guarded,
        path: &[Step<'g>],
        step: &Step<'g>,
    ) -> Option<Vec<Guarded>> {
        let graph = self.graph;
        self.guards.budget.spend(1)?;
        let (mut nodes, is_described) = self.described(id, path.len(), step)?;
        let rest = step.unevaluated(&graph[id]).filter(|rest| self.outline.relevant.contains(rest));
        if let Some(rest) = rest.filter(|_| is_described != ALWAYS) {
            let mut evaluated = Vec::new();
            for (applies, source) in self.follow((guard, id), path, true, &NodeSet::default())? {
                let node = &graph[source];
                let mut evaluates = match step.unevaluated(node) {
                    Some(_) if source != id => ALWAYS,
                    _ => self.described(source, path.len(), step)?.1,
                };
                if let Some(wanted) = node.contains.filter(|_| evaluates == NEVER && step.is_item())
                {
                    let schema = self.printer.schema(wanted, Mode::Plain);
                    let inner = [path, std::slice::from_ref(step)].concat();
                    evaluates = self.test(&inner, schema, None)?;
                }
                let applies = if applies == guard { ALWAYS } else { applies };
                evaluated.push(self.guards.both(applies, evaluates));
            }
            let is_evaluated = self.guards.any(evaluated);
            nodes.push((self.guards.not(is_evaluated), rest));
        }
        let mut children = Vec::new();
        for (holds, child) in nodes {
            if holds != NEVER && self.outline.relevant.contains(&child) {
                let guard = if holds == ALWAYS { guard } else { self.guards.both(guard, holds) };
                children.push_all(graph.unwrapped(&[child]).into_iter().map(|id| (guard, id)));
            }
        }
        Some(children)
    }
}

/// Whether it is proved that no name matches two of `sources`.
fn are_apart(sources: &[&str], budget: &mut Budget) -> bool {
    // Any two differ in some bit of their positions.
    (0..sources.len().next_power_of_two().ilog2()).all(|bit| {
        let [one, other] = [0, 1].map(|side| {
            let half = sources.iter().enumerate().filter(|(at, _)| at >> bit & 1 == side);
            combine::any(&half.map(|(_, it)| *it).collect_vec(), budget).map(pattern::owned)
        });
        let (Some(one), Some(other)) = (one, other) else { return false };
        let tests = [(Test::Pattern(&one), true), (Test::Pattern(&other), true)];
        texts::find(&tests, Span::default(), Approximation::Over, 1, budget) == Some(Vec::new())
    })
}

/// If node `id` asks only that one member of an object be among some values: the node that says so,
/// the key and the values.
fn only_tag(graph: &Graph, id: NodeId) -> Option<(&Node, &str, Vec<&Json>)> {
    let node = Some(&graph[graph.only_part(id)?]).filter(|it| it.kinds.overlaps(Kinds::OBJECT))?;
    let [(key, tag)] = &node.properties[..] else { return None };
    let member = &graph[graph.only_part(*tag)?];
    graph.tag_values(id, key).filter(|it| it.len() <= MAX_TAGS && node.required.len() < 2)?;
    let values = member.values.iter().flatten().filter(|it| member.kinds.overlaps(Kinds::of(it)));
    let values = values.collect_vec();
    let bare = Node {
        kinds: node.kinds,
        implies_object: node.implies_object,
        closes: node.closes,
        properties: node.properties.clone(),
        required: node.required.iter().filter(|it| *it == key).cloned().collect_vec(),
        ..Node::default()
    };
    let listed = Node { kinds: member.kinds, values: member.values.clone(), ..Node::default() };
    (*node == bare && *member == listed && !values.is_empty()).then_some((node, key, values))
}
