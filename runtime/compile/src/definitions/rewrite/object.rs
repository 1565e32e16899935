//! Lays out an object as one list of members, with those of all its cases. Words then say which
//! members go together.

use std::collections::{HashMap, HashSet};

use super::error::Result;
use super::rewriter::Rewriter;
use super::value::{Merged, Schemas};
use super::words::{Shown, only};
use crate::json::{Kinds, Text};
use crate::schema::{Node, NodeId, NodeSet, Pattern, RareKeywords, Summary, reach};
use crate::slim::{Collect, PushAll, SmallSet};

const OF_ITS_CASE: &str = "have only the members that its case allows";

#[derive(Default)]
pub(super) struct Object<'g> {
    pub members: Vec<(&'g Text, Schemas<'g>)>,
    pub required: Vec<Text>,
    /// The schemas on every member that is not listed.
    pub others: Schemas<'g>,
    /// No call has a member that is not listed.
    pub is_closed: bool,
    /// Some schema says that it takes such members.
    pub is_open: bool,
    /// Some members are declared only in some cases.
    pub has_cases: bool,
    /// A schema that is stated elsewhere may declare more members.
    pub has_rivals: bool,
    /// What is left to say about which members it may have.
    pub phrases: Vec<String>,
    pub shown: Shown<'g>,
}

/// An `unevaluatedProperties`, and what can evaluate members before it does.
struct Unevaluated<'g> {
    schema: NodeId,
    /// The nodes that always do.
    sure: Vec<NodeId>,
    /// The keys that some cases do, and whether some case may do so for any key.
    keys: HashSet<&'g str>,
    is_open: bool,
}

impl<'g> Rewriter<'g> {
    /// With `is_strict`, the provider closes the object whether or not the schema does.
    #[inline]
    pub fn object(&self, value: &Merged<'_, 'g>, is_strict: bool) -> Result<Object<'g>> {
        let (graph, own) = (self.graph, value.summary);
        let cases = self.cases(value, Kinds::OBJECT)?;
        let (rivals, inherited) = (self.rivals(value)?, value.schemas.inherited());
        let mut object = Object { required: own.required(), ..Object::default() };
        let is_unknown = !inherited.is_empty();
        object.has_rivals = is_unknown
            || rivals.iter().any(|&id| self.takes_others(id))
            || graph.declared(&rivals).any(|key| !graph.declares(&own.nodes, key));
        let optional =
            cases.iter().flat_map(|case| &case.nodes).chain(&rivals).copied().collect_vec();
        let unevaluated = self.unevaluated(own, &optional, is_unknown)?;
        self.other_members(value, &optional, &unevaluated, &mut object);

        // Those of `optional` that may put a schema on any member.
        let mut wide = rivals;
        wide.extend(cases.iter().flat_map(|case| &case.nodes).filter(|&&id| self.takes_others(id)));
        let inherited = inherited.iter().copied();
        object
            .others
            .add_maybe(graph, inherited.clone().chain(graph.each(&wide).flat_map(Node::children)));

        let mut keys = own.names();
        let own_count = if cases.is_empty() { 0 } else { keys.len() };
        let mut by_case = add_other_keys(&mut keys, own, &cases);
        let covered = self.covered(value, own)?;
        let own_keys = SmallSet::of(keys[..own_count].iter().map(|key| key.as_str()));
        // Only the keys of cases are looked up.
        let asked = if cases.is_empty() { &[][..] } else { &object.required };
        let required = SmallSet::of(asked.iter().map(Text::as_str));
        let are_exclusive = self.are_exclusive(value, &cases);
        let is_closed = object.is_closed || is_strict;
        object.members.reserve_exact(keys.len());
        for name in keys {
            let key = name.as_str();
            self.spend(wide.len() + unevaluated.iter().map(|it| it.sure.len()).sum::<usize>())?;
            let mut schemas = Schemas::of(own.member(key));
            if inherited.len() + wide.len() > 0 {
                schemas.add_maybe(graph, inherited.clone().chain(graph.member_nodes(&wide, key)));
            }
            for rest in unevaluated.iter().filter(|it| graph.member_nodes(&it.sure, key).is_empty())
            {
                if rest.is_open || rest.keys.contains(key) {
                    object.has_cases = true;
                    schemas.add_maybe(graph, [rest.schema]);
                } else {
                    schemas.all.push(rest.schema);
                }
            }
            if cases.is_empty() {
                object.members.push((name, schemas));
                continue;
            }
            let mut choices = by_case.remove(key).unwrap_or_default();
            let is_blank =
                |&id: &NodeId| self.is_anything(id) && graph.notes(id).annotations.is_empty();
            let is_own = own_keys.contains(&key);
            if is_own && !(covered.contains(key) && schemas.all.iter().all(is_blank)) {
                schemas.add_maybe(graph, choices.concat());
            } else if !choices.is_empty() {
                choices.retain(|choice| !self.is_nothing(choice));
                let is_declared = choices.iter().any(|choice| is_closed || !choice.is_empty());
                if !(is_own || is_declared || required.contains(&key)) {
                    continue;
                }
                if covered.contains(key) {
                    choices.retain(|choice| !choice.is_empty());
                } else if !is_closed || own.nodes_for(key).iter().any(|&id| graph.requires(id, key))
                {
                    // It can be sent where no case declares it, and then with any value.
                    choices.push(Vec::new());
                }
                schemas.all.retain(|id| !is_blank(id));
                object.has_cases |= !is_own && !self.is_nothing(&schemas.all);
                self.choose(&mut schemas, choices, are_exclusive)?;
            }
            object.shown.insert(key, schemas.all.clone());
            object.members.push((name, schemas));
        }
        if object.has_cases && object.is_closed {
            object.phrases.push("leave out the members of cases that do not apply".to_owned());
        }
        Ok(object)
    }

    /// Says in `schemas` that one of `choices` applies. Unless they `are_exclusive`, others may too.
    #[inline]
    pub fn choose(
        &self,
        schemas: &mut Schemas<'g>,
        mut choices: Vec<Vec<NodeId>>,
        are_exclusive: bool,
    ) -> Result<()> {
        // Cases that share a base give the very same nodes, which need not be printed to be compared.
        if choices.len() > 1 {
            let mut known = HashSet::new();
            choices.retain(|choice| known.insert(choice.clone()));
        }
        if let [only] = &mut choices[..] {
            schemas.all.append(only);
            return Ok(());
        }
        let mut seen = HashSet::new();
        for choice in choices {
            if seen.insert(self.spelling(&choice)?) {
                schemas.any.push(choice);
            }
        }
        if schemas.any.len() == 1 {
            schemas.all.append(&mut schemas.any.remove(0));
        } else if !are_exclusive {
            schemas.add_maybe(self.graph, schemas.any.concat());
        }
        Ok(())
    }

    /// The keys that are in the `properties` of some case of `summary` that applies, whichever do.
    #[inline]
    fn covered(&self, value: &Merged<'_, 'g>, summary: &Summary<'g>) -> Result<HashSet<&'g str>> {
        let mut keys = HashSet::new();
        if summary.unions.is_empty() && summary.conditionals.is_empty() {
            return Ok(keys);
        }
        let of_case = |&id: &NodeId| {
            let case = self.summary(&[id])?;
            Ok(self.covered(value, &case)?.into_iter().chain(case.keys()).collect_set())
        };
        let unions = summary.unions.iter().map(|union| value.schemas.open(union.branches).to_vec());
        let outcomes = self
            .graph
            .each(&summary.conditionals)
            .filter_map(|it| Some(vec![it.then?, it.otherwise?]));
        for mut branches in unions.chain(outcomes) {
            branches.retain(|&id| self.graph.kinds(&[id]).overlaps(Kinds::OBJECT));
            let each: Result<Vec<_>> = branches.iter().map(of_case).collect();
            keys.extend(each?.into_iter().reduce(|all, one| &all & &one).unwrap_or_default());
        }
        Ok(keys)
    }

    /// Whether no two of `cases` apply at once.
    #[inline]
    fn are_exclusive(&self, value: &Merged<'_, 'g>, cases: &[Summary<'g>]) -> bool {
        let [union] = value.unions()[..] else { return false };
        value.summary.conditionals.is_empty()
            && cases.iter().all(|case| case.unions.is_empty() && case.conditionals.is_empty())
            && (union.exclusive || self.are_apart(union.branches, Kinds::OBJECT))
    }

    /// Whether node `id` lets through some members that it does not name.
    #[inline]
    fn takes_others(&self, id: NodeId) -> bool {
        let node = &self.graph[id];
        let mut others = node.additional_properties.into_iter().chain(node.unevaluated_properties);
        !node.pattern_properties.is_empty() || others.any(|id| !self.is_nothing(&[id]))
    }

    /// Each `unevaluatedProperties` that some member may be left to. `optional` may apply too.
    #[inline]
    fn unevaluated(
        &self,
        own: &Summary<'g>,
        optional: &[NodeId],
        is_unknown: bool,
    ) -> Result<Vec<Unevaluated<'g>>> {
        let (graph, mut found) = (self.graph, Vec::new());
        for &owner in &own.nodes {
            let Some(schema) = graph[owner].unevaluated_properties else { continue };
            let applied = NodeSet::of(&own.nodes);
            let sure = reach(&[owner], &|id| {
                graph[id].evaluators().into_iter().filter(|it| applied.contains(it)).collect_vec()
            });
            let beneath = graph.reach(&[owner], Node::evaluators);
            self.spend(own.nodes.len() + beneath.len() + optional.len())?;
            let leaves_none = |&id: &NodeId| {
                graph[id].additional_properties.is_some()
                    || id != owner && graph[id].unevaluated_properties.is_some()
            };
            if !sure.iter().any(leaves_none) {
                let beneath = NodeSet::of(&beneath);
                let cases = || optional.iter().copied().filter(|id| beneath.contains(id));
                let keys =
                    cases().flat_map(|id| &graph[id].properties).map(|(key, _)| key.as_str());
                let is_open = is_unknown || cases().any(|id| self.takes_others(id));
                found.push(Unevaluated { schema, sure, keys: keys.collect_set(), is_open });
            }
        }
        Ok(found)
    }

    /// Decides what `object` says of the members that it does not list.
    #[inline]
    fn other_members(
        &self,
        value: &Merged<'_, 'g>,
        optional: &[NodeId],
        unevaluated: &[Unevaluated<'g>],
        object: &mut Object<'g>,
    ) {
        let (graph, own) = (self.graph, value.summary);
        let Object { others, phrases, has_rivals, .. } = object;
        let mut say = |node: Node| phrases.append(&mut self.say(&node));
        for node in graph.each(&own.nodes) {
            match &node.pattern_properties[..] {
                [] => others.all.extend(node.additional_properties),
                [(pattern, every)] if Pattern::takes_every_line(pattern.source()) => {
                    others.all.push(*every)
                }
                _ => say(only(node, &["patternProperties", "additionalProperties"])),
            }
        }
        let mut depends_on_case = false;
        for rest in unevaluated {
            // A schema that is stated elsewhere may evaluate a member that is not listed.
            let is_open = rest.is_open || *has_rivals;
            let is_plain =
                !is_open && graph.each(&rest.sure).all(|it| it.pattern_properties.is_empty());
            let is_nothing = self.is_nothing(&[rest.schema]);
            others.all.extend(is_plain.then_some(rest.schema));
            if is_nothing && is_open {
                depends_on_case = true;
            } else if !is_plain || !is_nothing && !rest.keys.is_empty() {
                let unevaluated_properties = Some(rest.schema);
                say(RareKeywords { unevaluated_properties, ..RareKeywords::NONE }.into());
            }
        }
        let some_case_opens = optional.iter().any(|&id| self.takes_others(id));
        object.is_closed = self.is_nothing(&object.others.all);
        if !graph.each(&own.nodes).any(Node::opens) {
            object.is_closed =
                graph.covers_keys(own.roots()) && !some_case_opens && !object.has_rivals;
            depends_on_case = own.objects.closes || graph.each(optional).any(|node| node.closes);
        }
        object.is_open = !object.is_closed
            && (some_case_opens || own.nodes.iter().any(|&id| self.takes_others(id)));
        if object.is_closed {
            object.phrases.clear();
        } else if depends_on_case {
            object.phrases.push(OF_ITS_CASE.to_owned());
        }
    }
}

/// Adds to `keys` those that are only required, or that only cases declare. Gives the conjunction that
/// each case which declares a key puts on it.
#[inline]
fn add_other_keys<'g>(
    keys: &mut Vec<&'g Text>,
    own: &Summary<'g>,
    cases: &[Summary<'g>],
) -> HashMap<&'g str, Vec<Vec<NodeId>>> {
    let mut by_case = HashMap::<_, Vec<_>>::new();
    for case in cases {
        let (mut names, mut seen) = (case.names(), SmallSet::default());
        names.extend_from_slice(&case.objects.required);
        for key in names {
            if seen.insert(key.as_str()) {
                keys.push(key);
                by_case.entry(key.as_str()).or_default().push(case.member(key));
            }
        }
    }
    if let ([], &[only]) = (cases, &own.nodes[..]) {
        // One node repeats no key.
        let required = own.objects.required.iter().copied();
        keys.push_all(required.filter(|key| own.graph.position(only, key).is_none()));
        return by_case;
    }
    keys.extend_from_slice(&own.objects.required);
    let mut seen = SmallSet::default();
    keys.retain(|&key| seen.insert(key.as_str()));
    by_case
}
