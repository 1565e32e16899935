//! The ways in which a value that does not match yet could. An alternative is a set of nodes that must
//! all pass, with one branch of each union. A repair needs every alternative left to agree on it.

use std::borrow::Cow;

use super::spelling::{could_mean, is_respelling};
use crate::check::Evaluator;
use crate::check::mistakes::{is_scalar, only_scalar};
use crate::json::{Instance, Kinds, Limit};
use crate::schema::{Child, Condition, Edge, Graph, Mode, Node, NodeId};
use crate::slim::Collect;

pub(super) type Alternative = Vec<NodeId>;

/// Past this many, further choices are left out of the alternatives, which then allow more and so
/// repair less.
const MAX_READINGS: usize = 64;

#[derive(Clone)]
struct Pending {
    nodes: Alternative,
    /// How many of `nodes` have had their applicators looked at.
    seen: usize,
    /// The choices still to make. `None` is the option of applying nothing.
    choices: Vec<Vec<Option<NodeId>>>,
}

impl Pending {
    fn add(&mut self, id: Option<NodeId>) {
        if let Some(id) = id.filter(|id| !self.nodes.contains(id)) {
            self.nodes.push(id);
        }
    }
}

/// `given` with their in-place applicators followed, less the branches that `value` rules out.
pub(super) fn expand<'g>(
    evaluator: &mut Evaluator<'_>,
    given: &'g [Alternative],
    value: Instance<'_>,
) -> Result<Cow<'g, [Alternative]>, Limit> {
    let graph = evaluator.graph;
    let is_whole = |&id: &NodeId| !graph[id].applies_in_place() && graph.could_be(id, value.kind());
    if given.iter().flatten().all(is_whole) {
        return Ok(given.into());
    }
    let begin =
        |nodes: &Alternative| Pending { nodes: nodes.clone(), seen: 0, choices: Vec::new() };
    let mut open = given.iter().map(begin).collect_vec();
    let mut done = Vec::new();
    let mut room = MAX_READINGS.saturating_sub(open.len());
    while let Some(mut pending) = open.pop() {
        while let Some(&id) = pending.nodes.get(pending.seen) {
            pending.seen += 1;
            follow(evaluator, id, value, &mut pending)?;
        }
        match pending.choices.pop() {
            None => done.push(pending.nodes),
            Some(options) if options.len() > room + 1 => open.push(pending),
            Some(options) => {
                room -= options.len().saturating_sub(1);
                for option in options {
                    let mut chosen = pending.clone();
                    chosen.add(option);
                    open.push(chosen);
                }
            }
        }
    }
    done.retain(|alternative| alternative.iter().all(|&id| graph.could_be(id, value.kind())));
    Ok(done.into())
}

/// Every node that could apply under `given`, whatever the value.
pub(super) fn reach<'g>(graph: &Graph, given: &'g [Alternative]) -> Cow<'g, [NodeId]> {
    match given {
        [] => Cow::Borrowed(&[]),
        [only] if !graph.each(only).any(Node::applies_in_place) => only.into(),
        _ => graph.beneath(&given.concat()).into(),
    }
}

fn follow(
    evaluator: &mut Evaluator<'_>,
    id: NodeId,
    value: Instance<'_>,
    pending: &mut Pending,
) -> Result<(), Limit> {
    let (graph, node) = (evaluator.graph, evaluator.node(id));
    evaluator.spend(
        (1 + node.all_of.len()).saturating_mul(1 + (node.all_of.len() + pending.nodes.len()) / 32),
    )?;
    evaluator.spend_on_look_ups(node.dependent_schemas.len(), value)?;
    for Edge { target, condition } in node.edges_by_union() {
        match condition {
            Condition::Always => pending.add(Some(target)),
            Condition::AnyOf => pending.choices.push(branches(evaluator, id, &node.any_of, value)?),
            Condition::OneOf => pending.choices.push(branches(evaluator, id, &node.one_of, value)?),
            Condition::Has(key) => match value.get(key) {
                Some(trigger) if trigger.is_null() => {
                    pending.choices.push(vec![Some(target), None])
                }
                trigger => pending.add(trigger.map(|_| target)),
            },
            Condition::If if !could_hold(graph, target, value) => pending.add(node.otherwise),
            Condition::If
                if evaluator.matches(target, value, Mode::Plain)?
                    && !may_lose(graph, target, value) =>
            {
                pending.add(node.then);
            }
            Condition::If => pending.choices.push(vec![node.then, node.otherwise]),
            Condition::Then(_) | Condition::Else(_) | Condition::Not => {}
        }
    }
    Ok(())
}

/// The branches of `union`, which node `id` has, that `value` could be repaired to match.
fn branches(
    evaluator: &mut Evaluator<'_>,
    id: NodeId,
    union: &[NodeId],
    value: Instance<'_>,
) -> Result<Vec<Option<NodeId>>, Limit> {
    let graph = evaluator.graph;
    // A tag that is right as it stands needs no search for what it could be repaired to.
    let tagged = graph.candidates(id, union, value);
    let union = if tagged.len() == 1 && value.is_object() { tagged } else { union };
    evaluator.spend(union.len().saturating_mul(1 + value.len()))?;
    let typed = || union.iter().copied().filter(|&branch| graph.could_be(branch, value.kind()));
    let agreeing =
        typed().filter(|&branch| agrees_with_enums(graph, branch, value)).map(Some).collect_vec();
    // A call that cannot be saved is still repaired, so that its error lists only real faults.
    Ok(if agreeing.is_empty() { typed().map(Some).collect_vec() } else { agreeing })
}

/// Whether `condition` could hold once `value` is repaired.
fn could_hold(graph: &Graph, condition: NodeId, value: Instance<'_>) -> bool {
    let has_keys = |_, node: &Node| {
        !value.is_object() || node.required.iter().all(|key| has_some_spelling(value, key))
    };
    agrees_with_enums(graph, condition, value) && graph.could(condition, &has_keys)
}

/// Whether a member that `condition` looks at is null, and so may yet be dropped.
fn may_lose(graph: &Graph, condition: NodeId, object: Instance<'_>) -> bool {
    let reach = graph.beneath(&[condition]);
    graph.declared(&reach).any(|key| object.get(key).is_some_and(Instance::is_null))
}

fn has_some_spelling(object: Instance<'_>, name: &str) -> bool {
    object.has(name) || object.members().any(|(key, _)| is_respelling(key.text(), name))
}

/// Whether each scalar member of `object` is in the `enum` that `branch` gives it, or could be repaired to be.
fn agrees_with_enums(graph: &Graph, branch: NodeId, object: Instance<'_>) -> bool {
    object.members().all(|(key, value)| {
        let Some(scalar) = Some(value).filter(|&it| is_scalar(it)).or(only_scalar(value)) else {
            return true;
        };
        graph.member_could(branch, key.text(), &|id, _| {
            graph.enum_allows(id, value)
                || graph.enum_allows(id, scalar)
                || scalar.kind() == Kinds::STRING && could_mean(graph, id, scalar.text())
                || scalar.kind() == Kinds::INTEGER && graph.lists(id, scalar.text())
        })
    })
}

pub(super) fn passes_any(
    evaluator: &mut Evaluator<'_>,
    alternatives: &[Alternative],
    value: Instance<'_>,
) -> Result<bool, Limit> {
    alternatives.iter().try_fold(false, |passed, it| Ok(passed || evaluator.accepts(it, value)?))
}

/// The nodes that `alternative` gives to the member `key`, or `None` if it refuses the key.
pub(super) fn of_member(
    evaluator: &mut Evaluator<'_>,
    alternative: &Alternative,
    key: &str,
) -> Result<Option<Alternative>, Limit> {
    let graph = evaluator.graph;
    let mut evaluated = false;
    for &id in alternative {
        evaluated |= evaluator.step(id, Child::Member(key), 0)?;
    }
    let mut nodes = evaluator.scratch.applied.clone();
    if !evaluated {
        nodes.extend(graph.each(alternative).filter_map(|node| node.unevaluated_properties));
    }
    let is_refused = graph.each(&nodes).any(|node| node.kinds == Kinds::NONE)
        || graph.is_closed(alternative) && !graph.declares(alternative, key);
    Ok((!is_refused).then_some(nodes))
}

/// The nodes that `alternative` gives to the item at `position`.
pub(super) fn of_item(graph: &Graph, alternative: &Alternative, position: usize) -> Alternative {
    let nodes: Alternative =
        alternative.iter().filter_map(|&id| graph.item(id, position)).collect_vec();
    if nodes.is_empty() && graph.each(alternative).all(|node| node.contains.is_none()) {
        return graph.each(alternative).filter_map(|node| node.unevaluated_items).collect_vec();
    }
    nodes
}

/// Keeps the alternatives that the keys of `object` fit best: fewest refused keys that have a value,
/// then fewest missing, then fewest refused that are null.
pub(super) fn best_for_keys<'a>(
    evaluator: &mut Evaluator<'_>,
    alternatives: &'a [Alternative],
    object: Instance<'_>,
) -> Result<Cow<'a, [Alternative]>, Limit> {
    if alternatives.len() < 2 {
        return Ok(alternatives.into());
    }
    let graph = evaluator.graph;
    let mut mismatches = Vec::new();
    for alternative in alternatives {
        let (mut refused, mut refused_nulls) = (0, 0);
        evaluator.spend_on_look_ups(graph.declared(alternative).count(), object)?;
        for (key, value) in object.members() {
            if of_member(evaluator, alternative, key.text())?.is_none()
                && !graph.declared(alternative).any(|name| is_respelling(key.text(), name))
            {
                *if value.is_null() { &mut refused_nulls } else { &mut refused } += 1;
            }
        }
        let required = graph.each(alternative).flat_map(|node| &node.required);
        let missing = required.filter(|name| !has_some_spelling(object, name)).count();
        mismatches.push((refused, missing, refused_nulls));
    }
    let least = mismatches.iter().min();
    let best =
        alternatives.iter().zip(&mismatches).filter(|(_, mismatch)| Some(*mismatch) == least);
    Ok(best.map(|(alternative, _)| alternative.clone()).collect_vec().into())
}
