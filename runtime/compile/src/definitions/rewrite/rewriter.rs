//! What one pass over a schema shares: its budget, its printers, and small questions about the graph.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell, RefMut};

use super::error::{Result, RewriteError};
use super::keywords::{Keywords, extend};
use crate::check::breaks_bounds;
use crate::json::{Json, Kinds, Text};
use crate::schema::{Budget, Closing, Graph, Mode, Node, NodeId, Printer, Steps, Summary};
use crate::slim::Collect;

/// A pass may copy this many bytes of any schema, and [`GROWTH`] times its own size.
const ALLOWANCE: usize = 64 << 10;
const GROWTH: usize = 8;

/// The steps that a pass may take to prove branches disjoint.
const PROOF_STEPS: usize = 1 << 20;

pub(super) struct Rewriter<'g> {
    pub graph: &'g Graph,
    pub root: NodeId,
    closing: &'g OnceCell<Closing<'g>>,
    /// Prints the schemas that words quote. The tool's description spells out its definitions.
    quotes: RefCell<Option<Box<Printer<'g>>>>,
    /// Prints schemas only to compare or name them.
    scratch: RefCell<Option<Box<Printer<'g>>>>,
    /// The [`size`] of each node.
    sizes: Vec<usize>,
    budget: RefCell<Budget>,
    proofs: RefCell<Budget>,
}

impl<'g> Rewriter<'g> {
    /// `closing` is filled on first use, since most passes for a subset never need it.
    #[inline]
    pub fn new(graph: &'g Graph, root: NodeId, closing: &'g OnceCell<Closing<'g>>) -> Self {
        let sizes: Vec<usize> = graph.ids().map(|id| size(graph, id)).collect();
        let total: usize = sizes.iter().sum();
        let budget = RefCell::new(Budget::new(ALLOWANCE + GROWTH * total));
        let proofs = RefCell::new(Budget::new(PROOF_STEPS + total));
        let (quotes, scratch) = Default::default();
        Self { graph, root, closing, quotes, scratch, sizes, budget, proofs }
    }

    #[inline]
    pub fn spend(&self, bytes: usize) -> Result<()> {
        self.budget.borrow_mut().spend(bytes).ok_or(RewriteError::TooLarge)
    }

    #[inline]
    pub fn spend_on(&self, nodes: &[NodeId]) -> Result<()> {
        self.spend(nodes.iter().map(|&id| self.sizes[id as usize]).sum())
    }

    #[inline]
    pub fn summary(&self, nodes: &[NodeId]) -> Result<Summary<'g>> {
        let summary = Summary::of(self.graph, nodes);
        self.spend_on(&summary.nodes).map(|()| summary)
    }

    #[inline]
    pub fn closing(&self) -> &'g Closing<'g> {
        self.closing.get_or_init(|| Closing::new(self.graph, self.root))
    }

    #[inline]
    pub fn printer(&self) -> Printer<'g> {
        Printer::for_parts(self.graph, self.root, self.closing())
    }

    #[inline]
    pub fn quotes(&self) -> RefMut<'_, Printer<'g>> {
        RefMut::map(self.quotes.borrow_mut(), |it| {
            &mut **it.get_or_insert_with(|| Box::new(self.printer()))
        })
    }

    #[inline]
    pub fn scratch(&self) -> RefMut<'_, Printer<'g>> {
        RefMut::map(self.scratch.borrow_mut(), |it| {
            &mut **it.get_or_insert_with(|| Box::new(self.printer()))
        })
    }

    /// Equal for two conjunctions that are written alike.
    #[inline]
    pub fn spelling(&self, nodes: &[NodeId]) -> Result<Json> {
        let each = nodes.iter().map(|&id| self.scratch().schema(id, Mode::Strict));
        let spelling = Json::Array(each.collect_vec());
        self.spend(spelling.size()).map(|()| spelling)
    }

    #[inline]
    pub fn is_nothing(&self, nodes: &[NodeId]) -> bool {
        self.graph.kinds(nodes) == Kinds::NONE
    }

    #[inline]
    pub fn is_anything(&self, id: NodeId) -> bool {
        self.graph[id] == Node::default()
    }

    /// Whether it is proved that no value of `kinds` matches two of `branches`.
    #[inline]
    pub fn are_apart(&self, branches: &[NodeId], kinds: Kinds) -> bool {
        self.graph.all_disjoint_within(branches, kinds, &mut self.proofs.borrow_mut())
    }

    /// Drops the values that break a bound of `nodes`. Providers offer a listed value whatever stands beside it.
    #[inline]
    pub fn drop_refused(&self, values: &mut Vec<Json>, nodes: &[NodeId]) {
        let has_bounds = |&id: &NodeId| self.graph[id].constraints().next().is_some();
        let (nodes, mut steps) =
            (nodes.iter().copied().filter(has_bounds).collect_vec(), Steps::new());
        // `describe` reports a spent budget.
        if self.spend(values.len() * nodes.len() / 8).is_ok() && !nodes.is_empty() {
            values.retain(|value| !breaks_bounds(self.graph, &nodes, value, &mut steps));
        }
    }

    /// The annotations of `nodes` together. Descriptions add up, and of two others the first stands.
    #[inline]
    pub fn annotations(&self, nodes: &[NodeId]) -> Cow<'g, [(Text, Json)]> {
        if let [only] = *nodes {
            return self.graph.notes(only).printable();
        }
        let mut all = Keywords::default();
        for &id in nodes {
            for (key, value) in self.graph.notes(id).printable().iter() {
                match (all.get_mut(key), value) {
                    (None, value) => all.0.push((key.clone(), value.clone())),
                    (Some(Json::String(old)), Json::String(new))
                        if key == "description" && old != new =>
                    {
                        *old = format!("{old}\n{new}").into();
                    }
                    _ => {}
                }
            }
        }
        all.0.into()
    }

    /// `description`, with the root's `phrases` and every definition that words have named.
    #[inline]
    pub fn describe(&self, description: &Text, phrases: &[String]) -> Result<Text> {
        self.spend(0)?;
        let mut rules =
            phrases.iter().map(|phrase| format!("The arguments must {phrase}.")).collect_vec();
        if self.closing.get().is_some_and(|closing| !closing.closes_all()) {
            rules.push("Give an object only the members that are declared for it.".to_owned());
        }
        let definitions = self.quoted_definitions();
        if rules.is_empty() && definitions.is_empty() {
            return Ok(description.clone());
        }
        let lines = [extend(description, &rules)].into_iter().chain(definitions);
        Ok(lines.filter(|line| !line.is_empty()).collect_vec().join("\n").into())
    }

    /// A sentence for each definition that words have named.
    #[inline]
    pub fn quoted_definitions(&self) -> Vec<String> {
        let definitions = self.quotes.take().map(|mut it| it.definitions()).unwrap_or_default();
        let spell_out = |(name, schema)| format!("The schema #/$defs/{name} is {schema}");
        definitions.into_iter().map(spell_out).collect_vec()
    }
}

/// About how many bytes a node takes when it is written, its subschemas aside.
#[inline]
fn size(graph: &Graph, id: NodeId) -> usize {
    let (node, mut size) = (&graph[id], 24);
    let mut add_key = |key: &Text| size += key.len() + 3;
    node.properties.iter().for_each(|(key, _)| add_key(key));
    node.dependent_schemas.iter().for_each(|(key, _)| add_key(key));
    node.required.iter().for_each(&mut add_key);
    for (key, keys) in &node.dependent_required {
        add_key(key);
        keys.iter().for_each(&mut add_key);
    }
    graph.notes(id).annotations.iter().for_each(|(_, value)| size += value.size());
    node.values.as_deref().unwrap_or_default().iter().for_each(|value| size += value.size());
    node.pattern_properties.iter().for_each(|(pattern, _)| size += pattern.source().len());
    size + node.pattern.as_ref().map_or(0, |pattern| pattern.source().len())
}
