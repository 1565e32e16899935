//! The schemas on one value, some of which apply only in some cases.

use std::borrow::Cow;
use std::collections::HashSet;

use super::error::Result;
use super::rewriter::Rewriter;
use super::words::{Scope, Shown, only};
use crate::json::{Json, Kinds};
use crate::schema::{Branches, Condition, Graph, Node, NodeId, NodeSet, Summary};
use crate::slim::{Collect, PushAll};

/// With more nodes than this in [`Schemas::maybe`], they are taken to declare anything.
const MAX_MAYBE: usize = 64;

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Schemas<'g> {
    /// All of these apply.
    pub all: Vec<NodeId>,
    /// So does at least one of these conjunctions, unless there are none.
    pub any: Vec<Vec<NodeId>>,
    /// These may apply, and are stated elsewhere. They matter because they can declare more keys.
    pub maybe: Vec<NodeId>,
    /// For a branch: what applies to the whole union, whose annotations have been written there.
    pub common: Vec<NodeId>,
    /// The unions in `common` whose branch has been chosen.
    pub chosen: Vec<&'g [NodeId]>,
}

impl<'g> Schemas<'g> {
    #[inline]
    pub fn of(all: Vec<NodeId>) -> Self {
        Self { all, ..Self::default() }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        let Self { all, any, maybe, common, chosen: _ } = self;
        all.is_empty() && any.is_empty() && maybe.is_empty() && common.is_empty()
    }

    /// The nodes that surely apply.
    #[inline]
    pub fn sure(&self) -> Cow<'_, [NodeId]> {
        match self.common[..] {
            [] => Cow::Borrowed(&self.all),
            _ => Cow::Owned([&self.common[..], &self.all].concat()),
        }
    }

    /// Adds to `maybe` those of `nodes` that could hold an object.
    pub fn add_maybe(&mut self, graph: &Graph, nodes: impl IntoIterator<Item = NodeId>) {
        let nests = |id: &NodeId| graph.kinds(&[*id]).overlaps(Kinds::OBJECT | Kinds::ARRAY);
        let room = (MAX_MAYBE + 1).saturating_sub(self.maybe.len());
        self.maybe.push_all(nodes.into_iter().filter(nests).take(room));
    }

    /// `maybe` if it is too long to look into. Every member and item then inherits it.
    #[inline]
    pub fn inherited(&self) -> &[NodeId] {
        if self.maybe.len() > MAX_MAYBE { &self.maybe } else { &[] }
    }

    /// `branches`, unless one of them has been chosen.
    #[inline]
    pub fn open(&self, branches: &'g [NodeId]) -> &'g [NodeId] {
        if self.chosen.iter().any(|it| std::ptr::eq(*it, branches)) { &[] } else { branches }
    }

    /// The strings that `any` lists, if each of its choices is a tag and nothing more.
    #[inline]
    pub fn tags(&self, graph: &Graph) -> Option<Vec<Json>> {
        if self.any.len() < 2 || !self.all.is_empty() {
            return None;
        }
        let (mut tags, mut seen) = (Vec::new(), HashSet::new());
        for choice in &self.any {
            let &[id] = choice.as_slice() else { return None };
            let node @ Node { kinds, values, .. } = &graph[id];
            let mut notes = graph.notes(id).annotations.iter();
            let is_tag = *node == only(node, &["type", "enum"])
                && values.iter().flatten().all(|value| value.as_str().is_some())
                && kinds.overlaps(Kinds::STRING)
                && notes.all(|(key, _)| key == "title" || key == "default");
            let values = values.as_ref().filter(|_| is_tag)?;
            tags.push_all(values.iter().filter(|tag| seen.insert(*tag)).cloned());
        }
        Some(tags)
    }
}

/// [`Schemas`] without `any`, with the keywords of those that surely apply merged.
pub(super) struct Merged<'v, 'g> {
    pub schemas: &'v Schemas<'g>,
    pub summary: &'v Summary<'g>,
}

impl<'g> Merged<'_, 'g> {
    /// The unions whose branch has not been chosen.
    #[inline]
    pub fn unions(&self) -> Vec<Branches<'g>> {
        let is_open = |union: &Branches<'g>| !self.schemas.open(union.branches).is_empty();
        self.summary.unions.iter().copied().filter(is_open).collect_vec()
    }
}

impl<'g> Rewriter<'g> {
    /// Each branch, outcome and dependent schema, at any depth, that could apply to a value of `kinds`.
    #[inline]
    pub fn cases(&self, value: &Merged<'_, 'g>, kinds: Kinds) -> Result<Vec<Summary<'g>>> {
        if !self.graph.each(&value.summary.nodes).any(Node::applies_in_place) {
            return Ok(Vec::new());
        }
        let (mut cases, mut seen) = (Vec::new(), NodeSet::default());
        let (mut nodes, mut next) = (value.summary.nodes.clone(), 0);
        let mut counts_tests = false;
        while let Some(node) = nodes.get(next).map(|&id| &self.graph[id]) {
            next += 1;
            counts_tests |= node.unevaluated_properties.is_some();
            let Merged { schemas, .. } = value;
            for edge in node.edges_among(schemas.open(&node.any_of), schemas.open(&node.one_of)) {
                let is_case = match edge.condition {
                    Condition::Always | Condition::Not => false,
                    // It only tests, but it may be all that evaluates a member.
                    Condition::If => counts_tests,
                    Condition::AnyOf | Condition::OneOf | Condition::Has(_) => true,
                    Condition::Then(_) | Condition::Else(_) => true,
                };
                if is_case
                    && self.graph.kinds(&[edge.target]).overlaps(kinds)
                    && seen.insert(edge.target)
                {
                    let case = self.summary(&[edge.target])?;
                    nodes.extend(&case.nodes);
                    cases.push(case);
                }
            }
        }
        Ok(cases)
    }

    /// What may apply to `value` through [`Schemas::maybe`], and does not apply anyway.
    #[inline]
    pub fn rivals(&self, value: &Merged<'_, 'g>) -> Result<Vec<NodeId>> {
        if value.schemas.maybe.is_empty() || !value.schemas.inherited().is_empty() {
            return Ok(Vec::new());
        }
        let mut nodes = self.graph.reach(&value.schemas.maybe, Node::evaluators);
        nodes.retain(|id| !value.summary.nodes.contains(id));
        self.spend(nodes.len()).map(|()| nodes)
    }

    /// Words for the keywords that are never merged: unions, conditionals and the like.
    #[inline]
    pub fn rule_phrases(
        &self,
        value: &Merged<'_, 'g>,
        kinds: Kinds,
        shown: Option<&Shown<'g>>,
    ) -> Vec<String> {
        let mut scope = Scope::TOP;
        (scope.kinds, scope.shown) = (kinds, shown.filter(|_| kinds == Kinds::OBJECT));
        let has_rules = |node: &&Node| {
            node.rare.get().is_some()
                && (node.applies_in_place() || node.contains.or(node.property_names).is_some())
                || !value.schemas.open(&node.any_of).is_empty()
        };
        let rules = |node: &Node| {
            let whole =
                ["minContains", "maxContains", "dependentSchemas", "not", "if", "then", "else"];
            let mut rules = only(node, &whole);
            rules.any_of = value.schemas.open(&node.any_of).to_vec();
            rules.one_of = value.schemas.open(&node.one_of).to_vec();
            rules.contains = node.contains.filter(|_| kinds.overlaps(Kinds::ARRAY));
            rules.property_names = node.property_names.filter(|_| kinds.overlaps(Kinds::OBJECT));
            rules
        };
        let mut phrases = Vec::new();
        for node in self.graph.each(&value.summary.nodes).filter(has_rules) {
            phrases.append(&mut self.keyword_phrases(&rules(node), scope));
        }
        phrases
    }
}
