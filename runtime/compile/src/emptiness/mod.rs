//! Finds conjunctions that no value satisfies, and says why. What it says is proved. What is too
//! hard, or past its budget, counts as satisfiable, and the decoder then refuses each call.

use std::collections::HashMap;

use crate::Compiled;
use crate::check::{Evaluator, Workspace};
use crate::json::quote::{Escaped, Place, Quoted, clip};
use crate::json::suggest::misspelt;
use crate::json::{Json, Kinds, Limits, Tape, Tolerated};
use crate::schema::{
    ArrayRules, Budget, Child, Graph, Location, Mode, Node, NodeId, NodeSet, ObjectRules, Pattern,
    Problem, Reading, SchemaError, Span, Steps, Summary,
};
use crate::slim::Collect;
use crate::texts::{self, Approximation, Test};

/// How far to follow members, items and branches.
const MAX_DEPTH: usize = 64;
/// The steps for one tool, and for one string in it.
const STEPS: (usize, usize) = (1_000_000, 100_000);
/// The most steps that a key costs for the nodes that say nothing of it.
const INDEX_STEPS: usize = 64;
/// The bytes of a cause or a help that are kept.
const MAX_WORDS: usize = 400;

const SWAP: &str = "swap or widen the bounds";

/// Why no value passes, and what to do about it.
#[derive(Debug, Clone)]
#[allow(missing_docs)]
pub struct Contradiction {
    pub location: Location,
    pub cause: String,
    pub help: String,
}

/// The search within one tool, which always sees the same graph.
#[derive(Debug)]
pub struct Emptiness {
    known: HashMap<(Vec<NodeId>, Kinds), Option<Contradiction>>,
    depth: usize,
    budget: Budget,
    /// Those of the checker and its patterns.
    steps: Steps,
}

impl Default for Emptiness {
    fn default() -> Self {
        Self { known: HashMap::new(), depth: 0, budget: Budget::new(STEPS.0), steps: Steps::new() }
    }
}

/// Compiles the schema of a tool's arguments. Under the strict reading, some call must satisfy it.
pub fn compile_arguments(schema: &Json, reading: Reading) -> Result<Compiled, SchemaError> {
    let compiled = Compiled::arguments(schema, reading)?;
    let problem = (reading == Reading::Strict)
        .then(|| Emptiness::default().of_arguments(&compiled.graph, compiled.root));
    problem.flatten().map_or(Ok(compiled), |problem| Err(SchemaError::of(&[problem])))
}

fn because(location: Location, cause: String, help: &str) -> Option<Contradiction> {
    // Each schema on the way here keeps a copy.
    let (mut cause, mut help) = (cause, help.to_owned());
    clip(&mut cause, MAX_WORDS);
    clip(&mut help, MAX_WORDS);
    Some(Contradiction { location, cause, help })
}

impl Emptiness {
    /// The error for a strict root that no call passes.
    pub fn of_arguments(&mut self, graph: &Graph, root: NodeId) -> Option<Problem> {
        let why = if graph.passing_kinds(&[root]).overlaps(Kinds::OBJECT) {
            self.of(graph, &[root])
        } else {
            because(
                graph.notes(root).location.child("type"),
                "its arguments must be an object".to_owned(),
                r#"describe them as {"type": "object", "properties": {...}}, or use the standard reading"#,
            )
        }?;
        let message = format!("no call satisfies this tool: {}", why.cause);
        Some(Problem::error(&why.location, message).help(why.help))
    }

    /// Why no value at all passes, where that can be seen.
    pub fn of(&mut self, graph: &Graph, nodes: &[NodeId]) -> Option<Contradiction> {
        let location = graph.notes(*nodes.first()?).location.clone();
        let (kinds, conjuncts) = (graph.passing_kinds(nodes), graph.conjuncts(nodes));
        self.budget.charge(conjuncts.len());
        // There are at most 128 sets of types.
        let mut declared = Vec::new();
        for node in graph.each(&conjuncts) {
            if !declared.contains(&node.kinds) {
                declared.push(node.kinds);
            }
        }
        let typed = declared.iter().fold(Kinds::ALL, |all, &kinds| all & kinds);
        if let Some(values) = graph.values(nodes) {
            self.budget.charge(values.iter().map(Json::size).sum::<usize>() / 16);
            if !values.iter().any(|value| self.may_match(graph, nodes, value)) {
                let cause = "none of its `enum` or `const` values passes its other keywords";
                let listed = values.iter().fold(Kinds::NONE, |all, value| all | Kinds::of(value));
                let help = if values.is_empty() || typed == Kinds::NONE || typed.overlaps(listed) {
                    "compare the values with the keywords beside them".to_owned()
                } else if typed.overlaps(Kinds::ARRAY) {
                    "an `enum` for an array's items belongs under `items`".to_owned()
                } else {
                    format!("`type` is {}, but the list has {}", in_words(typed), values[0])
                };
                return because(location, cause.to_owned(), &help);
            }
        }
        if kinds == Kinds::NONE {
            declared.retain(|&kinds| kinds != Kinds::NONE);
            let apart = |&a: &Kinds| Some((a, *declared.iter().find(|b| !a.overlaps(**b))?));
            let cause = match declared.iter().find_map(apart) {
                Some((a, b)) => format!("it has to be both {} and {}", in_words(a), in_words(b)),
                None => "it allows no type of value".to_owned(),
            };
            let help =
                "check `type` and `not`, here and in each schema that this one is combined with";
            return because(location, cause, help);
        }
        let each = Kinds::JSON_TYPES.into_iter().filter(|kind| kinds.overlaps(*kind));
        each.map(|kind| self.of_kind(graph, nodes, kind)).try_collect_vec()?.into_iter().next()
    }

    /// Why no value of one JSON type passes, though `type` allows it.
    pub fn of_kind(
        &mut self,
        graph: &Graph,
        nodes: &[NodeId],
        kind: Kinds,
    ) -> Option<Contradiction> {
        let location = &graph.notes(*nodes.first()?).location;
        let key = (nodes.to_vec(), kind);
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        // A recursive schema meets itself here, and is given the benefit of the doubt.
        self.known.insert(key.clone(), None);
        let summary = Summary::of(graph, nodes);
        let mut found = crossed_bounds(&summary, kind, location);
        let ObjectRules { properties, required, patterns, dependent_required, .. } =
            &summary.objects;
        let keys = properties.len() + required.len() + patterns.len() + dependent_required.len();
        let steps = summary.nodes.len() + keys / 8;
        if found.is_none() && self.depth < MAX_DEPTH && self.budget.spend(steps).is_some() {
            self.depth += 1;
            found = match kind {
                Kinds::STRING => self.no_string(&summary),
                Kinds::ARRAY => self.impossible_item(&summary),
                Kinds::OBJECT => self.impossible_member(&summary),
                _ => None,
            };
            found = found.or_else(|| self.impossible_branches(&summary, kind));
            self.depth -= 1;
        }
        self.known.insert(key, found.clone());
        found
    }

    /// Closing is left aside, since a schema that is not among `nodes` could declare more keys.
    fn may_match(&mut self, graph: &Graph, nodes: &[NodeId], value: &Json) -> bool {
        let (text, mut scratch) = (value.to_string(), Workspace::default());
        let mut tape = Tape::new(&text);
        let mut evaluator = Evaluator::new(graph, &mut scratch, &mut self.steps, 0);
        tape.scan_all(Limits::DEFAULT, &mut Tolerated::default()).is_err()
            || nodes.iter().all(|&id| evaluator.matches(id, tape.root(), Mode::Strict) != Ok(false))
    }

    /// Tries each branch of the first union that has none chosen. The other unions follow within.
    fn impossible_branches(&mut self, summary: &Summary<'_>, kind: Kinds) -> Option<Contradiction> {
        let (Summary { graph, unions, .. }, roots) = (summary, summary.roots());
        unions.first()?;
        let chosen = NodeSet::of(&summary.nodes);
        let union = unions.iter().map(|union| union.branches).find(|union| {
            self.budget.charge(union.len());
            !union.iter().any(|branch| chosen.contains(branch))
        })?;
        let mut causes = Vec::new();
        for &branch in union {
            self.budget.spend(roots.len())?;
            let nodes = [roots, &[branch]].concat();
            if graph.passing_kinds(&nodes).overlaps(kind) {
                causes.push(self.of_kind(graph, &nodes, kind)?);
            }
        }
        let others = ", and no other branch fits either";
        let has_others = causes.len() > 1;
        let mut first = causes.into_iter().next()?;
        first.cause.extend((has_others && !first.cause.ends_with(others)).then_some(others));
        Some(first)
    }

    fn no_string(&mut self, summary: &Summary<'_>) -> Option<Contradiction> {
        let (graph, conjuncts, lengths) = (summary.graph, &summary.nodes, summary.strings.length);
        let (mut tests, mut parts, mut location) = (Vec::new(), Vec::new(), None);
        for &id in conjuncts {
            if let Some(format) = graph[id].format {
                tests.push((Test::Format(format), true));
                parts.push(format!("has the format `{}`", format.name()));
                location.get_or_insert(graph.notes(id).location.child("format"));
            }
            if let Some(pattern) = &graph[id].pattern {
                tests.push((Test::Pattern(pattern), true));
                parts.push(format!("matches the pattern `{}`", Escaped(pattern.source(), 100)));
                location = Some(graph.notes(id).location.child("pattern"));
            }
        }
        let Span { min, max } = lengths;
        parts.extend((min > 0).then(|| format!("has minLength {min}")));
        parts.extend(max.map(|max| format!("has maxLength {max}")));
        let location = location.filter(|_| parts.len() > 1)?;
        // A pattern mostly spells out the format beside it, which spares the search.
        let example = summary.strings.formats.first().map(|it| it.example());
        if example.is_some_and(|text| self.may_match(graph, conjuncts, &text.into())) {
            return None;
        }
        let allowed = STEPS.1.min(self.budget.left());
        let mut budget = Budget::new(allowed);
        let found = texts::find(&tests, lengths, Approximation::Over, 1, &mut budget);
        self.budget.charge(allowed - budget.left());
        found.filter(Vec::is_empty)?;
        let example = example.map(|text| format!("; the format is as in {}", Quoted(text)));
        let help = format!("correct or remove one of them{}", example.unwrap_or_default());
        because(location, format!("no string {}", parts.join(" and ")), &help)
    }

    fn impossible_item(&mut self, summary: &Summary<'_>) -> Option<Contradiction> {
        let ArrayRules { prefix, count, .. } = summary.arrays;
        (0..=prefix).take_while(|&position| (position as u64) < count.min).find_map(|position| {
            self.budget.spend(summary.nodes.len())?;
            self.of(summary.graph, &summary.item(position))
        })
    }

    fn impossible_member(&mut self, summary: &Summary<'_>) -> Option<Contradiction> {
        let graph = summary.graph;
        let required = summary.required();
        self.budget.charge(required.len());
        let count = required.len() as u64;
        let is_too_small = |&&id: &&NodeId| graph[id].max_properties.is_some_and(|it| it < count);
        if let Some(&id) = summary.nodes.iter().find(is_too_small) {
            let cause = format!("`required` has {count} keys, more than `maxProperties`");
            let location = graph.notes(id).location.child("maxProperties");
            return because(location, cause, "raise the bound, or require fewer");
        }
        for key in &required {
            let describing = summary.nodes_for(key);
            self.budget
                .charge(summary.nodes.len().min(INDEX_STEPS).saturating_sub(describing.len()));
            let member = self.member(graph, &describing, key)?;
            let forbids = member.iter().copied().find(|&id| graph[id].kinds == Kinds::NONE);
            let mut names = summary.objects.names.iter().copied();
            self.budget.spend(names.len())?;
            let misnamed = || names.find(|&id| !self.may_match(graph, &[id], &key.as_str().into()));
            if let Some(refuser) = forbids.or_else(misnamed) {
                return required_but_forbidden(summary, key, refuser);
            }
            if let Some(why) = self.of(graph, &member) {
                return Some(why);
            }
        }
        None
    }

    /// The nodes that surely apply to the member `key`, or `None` past a budget.
    fn member(&mut self, graph: &Graph, conjuncts: &[NodeId], key: &str) -> Option<Vec<NodeId>> {
        let mut step = |id: NodeId, out: &mut Vec<NodeId>| {
            self.budget.spend((1 + graph[id].pattern_properties.len()) * (1 + key.len() / 64))?;
            let finds = |pattern: &Pattern, key: &str| pattern.is_match(key, &mut self.steps);
            graph.step(id, Child::Member(key), finds, |inner| out.push(inner)).ok()
        };
        let mut found = Vec::new();
        for &id in conjuncts {
            step(id, &mut found)?;
            let Some(rest) = graph[id].unevaluated_properties else { continue };
            let mut is_evaluated = false;
            for part in graph.reach(&[id], Node::evaluators) {
                is_evaluated |= step(part, &mut Vec::new())?
                    || part != id && graph[part].unevaluated_properties.is_some();
            }
            found.extend((!is_evaluated).then_some(rest));
        }
        Some(found)
    }
}

fn crossed_bounds(
    summary: &Summary<'_>,
    kind: Kinds,
    location: &Location,
) -> Option<Contradiction> {
    let (noun, span) = match kind {
        Kinds::STRING => ("Length", summary.strings.length),
        Kinds::ARRAY => ("Items", summary.arrays.count),
        Kinds::OBJECT => ("Properties", summary.objects.count),
        Kinds::NUMBER => return crossed_numbers(summary, location),
        _ => return None,
    };
    let max = span.max.filter(|_| span.is_empty())?;
    let cause = format!("min{noun} {} exceeds max{noun} {max}", span.min);
    because(location.child(&format!("min{noun}")), cause, SWAP)
}

fn crossed_numbers(summary: &Summary<'_>, location: &Location) -> Option<Contradiction> {
    let numbers = &summary.numbers;
    let (low, high) = (numbers.minimum?, numbers.maximum?);
    let low_keyword = if low.exclusive { "exclusiveMinimum" } else { "minimum" };
    let high_keyword = if high.exclusive { "exclusiveMaximum" } else { "maximum" };
    let from = format!("{low_keyword} {}", low.value.as_str());
    let to = format!("{high_keyword} {}", high.value.as_str());
    let cause = if low.compare(high).is_gt() {
        format!("{from} exceeds {to}")
    } else if numbers.is_empty() {
        format!("no number lies between {from} and {to}")
    } else if !summary.kinds.overlaps(Kinds::FRACTION) && numbers.integers().is_empty() {
        format!("no integer lies between {from} and {to}")
    } else {
        return None;
    };
    because(location.child(low_keyword), cause, SWAP)
}

fn required_but_forbidden(
    summary: &Summary<'_>,
    key: &str,
    refuser: NodeId,
) -> Option<Contradiction> {
    let Summary { graph, nodes, objects, .. } = summary;
    let holder = nodes.iter().find(|&&id| graph.requires(id, key)).or(nodes.first())?;
    let declared = objects.properties.iter().map(|(name, _)| &**name).take(2000);
    let help = match misspelt(key, declared).filter(|meant| *meant != key) {
        Some(meant) => format!("did you mean {meant:?}?"),
        None => "declare it in the `properties` of each schema that closes the object, or take it out of `required`".to_owned(),
    };
    let refuser = graph.notes(refuser).location.pointer();
    let cause = format!("{} is required, but not allowed by {}", Quoted(key), Place(&refuser));
    because(graph.notes(*holder).location.child("required"), cause, &help)
}

fn in_words(kinds: Kinds) -> String {
    kinds.names().collect_vec().join(" or ")
}

#[cfg(test)]
mod tests;
