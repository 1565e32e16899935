//! Writes a schema in a [`Subset`]: references are inlined, `allOf` is merged, and a union is either
//! multiplied out or said in words. What is then left of one value is written by [`super::typed`].

use std::cell::RefCell;

use super::error::{Result, RewriteError, unsupported};
use super::keywords::{Keywords, Pending, whole_types};
use super::references::References;
use super::rewriter::Rewriter;
use super::subset::{Recursion, Subset};
use super::value::{Merged, Schemas};
use super::words::EXACTLY_ONE;
use crate::json::{Json, Kinds};
use crate::schema::print::keywords::definition;
use crate::schema::{Branches, Mode, Node, NodeId, NodeSet, Phrase, Summary};
use crate::slim::{Collect, SmallSet};

/// Far deeper than any strict mode goes. Other providers get the rest in words.
const MAX_DEPTH: usize = 40;

pub(super) struct Writer<'r, 'g> {
    pub rewriter: &'r Rewriter<'g>,
    pub subset: &'static Subset,
    /// Whether references are inlined and unions multiplied out, which can be too much.
    expands: bool,
    takes_titles: bool,
    references: References,
    /// The recursive schemas that go in `$defs`, by name.
    definitions: RefCell<Vec<(String, Schemas<'g>)>>,
}

/// The way from the root to a value.
#[derive(Clone, Copy)]
pub(super) struct Path {
    pub depth: usize,
    /// A recursive schema has been inlined on it.
    is_unrolled: bool,
}

impl Path {
    const ROOT: Self = Self { depth: 0, is_unrolled: false };

    #[inline]
    pub fn deeper(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }
}

impl<'r, 'g> Writer<'r, 'g> {
    #[inline]
    pub fn new(rewriter: &'r Rewriter<'g>, subset: &'static Subset, expands: bool) -> Self {
        let references = References::of(rewriter.graph);
        let takes_titles = subset.has("title");
        Self {
            rewriter,
            subset,
            expands,
            takes_titles,
            references,
            definitions: RefCell::default(),
        }
    }

    #[inline]
    pub fn root(&self, root: &Merged<'_, 'g>) -> Result<Pending> {
        let mut root = self.flat(root, Kinds::OBJECT, Path::ROOT)?.ok_or(RewriteError::NoObject)?;
        // No provider takes an `enum` there.
        if let Some(Json::Array(values)) = root.keywords.take("enum") {
            root.phrases.push(Phrase::listed(&values).to_string());
        }
        let mut definitions = Vec::new();
        let queued = |index: usize| self.definitions.borrow().get(index).cloned();
        while let Some((name, schemas)) = queued(definitions.len()) {
            let written = self.inline(schemas, Path::ROOT.deeper());
            let written =
                written.and_then(|it| it.map_or_else(|| unsupported("accepts no value"), Ok));
            let written = written.map_err(|error| error.under("#/$defs", &name))?;
            definitions.push((name.into(), written.into()));
        }
        root.keywords.define(definitions);
        Ok(root)
    }

    /// `None` if `schemas` accept nothing.
    #[inline]
    pub fn write(&self, schemas: Schemas<'g>, path: Path) -> Result<Option<Keywords>> {
        let (graph, is_strict) = (self.rewriter.graph, self.subset.is_strict);
        // Any value may be an array of any values, and so on without end.
        if !is_strict && schemas.is_empty() {
            return self.rewriter.spend(0).map(|()| Some(Keywords::default()));
        }
        if let Some(tags) = schemas.tags(graph) {
            let mut pending = Pending::from(Keywords::typed(Kinds::STRING));
            self.subset.list(tags, &mut pending);
            return Ok(Some(self.finish(pending, &[])));
        }
        if !schemas.any.is_empty() {
            let Schemas { all, any, maybe, .. } = schemas;
            let with = |choice| Schemas {
                maybe: maybe.clone(),
                ..Schemas::of([choice, all.clone()].concat())
            };
            return self.any_of(any.into_iter().map(with), path);
        }
        let targets = self.references.followed(graph, &schemas.all);
        let recursive = targets.iter().find(|id| self.references.recursive.contains(id));
        let stays = !targets.is_empty() && !self.expands;
        match (recursive, self.subset.recursion) {
            (Some(_), Recursion::Refused) => unsupported("is recursive"),
            _ if is_strict && stays => Err(RewriteError::TooLarge),
            (Some(&target), Recursion::Referenced) => self.refer(schemas, target).map(Some),
            _ if is_strict && path.depth > MAX_DEPTH => unsupported("is nested too deeply"),
            (Some(_), _) if path.is_unrolled => self.quote(&schemas),
            _ if stays || path.depth > MAX_DEPTH => self.quote(&schemas),
            (Some(_), _) => self.inline(schemas, Path { is_unrolled: true, ..path }),
            (None, _) => self.inline(schemas, path),
        }
    }

    /// `nodes` without the wrappers that only annotate a reference, and those wrappers.
    #[inline]
    fn unwrap(&self, nodes: &[NodeId]) -> (Vec<NodeId>, Vec<NodeId>) {
        let graph = self.rewriter.graph;
        let (inner, mut wrappers) = (graph.unwrapped(nodes), graph.conjuncts(nodes));
        let kept = NodeSet::of(&graph.conjuncts(&inner));
        wrappers.retain(|id| !kept.contains(id));
        (inner, wrappers)
    }

    /// A reference to `schemas` in the definition's own `$defs`, named after `target`.
    #[inline]
    fn refer(&self, schemas: Schemas<'g>, target: NodeId) -> Result<Keywords> {
        let (all, wrappers) = self.unwrap(&schemas.all);
        let (schemas, mut definitions) =
            (Schemas { all, ..schemas }, self.definitions.borrow_mut());
        self.rewriter.spend(definitions.len() / 8)?;
        let known = definitions.iter().position(|(_, known)| *known == schemas);
        let index = known.unwrap_or(definitions.len());
        if known.is_none() {
            let mut name = self.rewriter.scratch().name(target, Mode::Strict);
            if definitions.iter().any(|(known, _)| *known == name) {
                // No printed name has a hyphen.
                name = format!("{name}-{index}");
            }
            definitions.push((name, schemas));
        }
        let link = definition(&definitions[index].0);
        Ok(self.finish(Keywords::one("$ref", link).into(), &wrappers))
    }

    /// The JSON type of `schemas`, with all else in the description.
    #[inline]
    fn quote(&self, schemas: &Schemas<'g>) -> Result<Option<Keywords>> {
        let (all, wrappers) = self.unwrap(&schemas.all);
        let all = [&schemas.common[..], &all].concat();
        let kinds = whole_types(self.rewriter.graph.passing_kinds(&all));
        let mut keywords = Keywords::typed(kinds);
        if kinds != Kinds::ALL && kinds.overlaps(Kinds::ARRAY) {
            keywords.set("items", Keywords::default().into());
        }
        let phrases = all.iter().map(|&id| self.rewriter.quote(id, Mode::Strict)).collect_vec();
        self.rewriter.spend(phrases.iter().map(String::len).sum())?;
        Ok((kinds != Kinds::NONE).then(|| self.finish(Pending { keywords, phrases }, &wrappers)))
    }

    #[inline]
    fn inline(&self, schemas: Schemas<'g>, path: Path) -> Result<Option<Keywords>> {
        let summary = Summary::of(self.rewriter.graph, &schemas.sure());
        let value = Merged { schemas: &schemas, summary: &summary };
        self.rewriter.spend_on(&summary.nodes)?;
        let is_untyped_object =
            summary.kinds == Kinds::ALL && !summary.objects.properties.is_empty();
        let pending = match self.union_to_keep(&value)? {
            Some(union) => self.branches(&value, union, path)?,
            // A strict mode has no form for the other values that such a schema lets through.
            None if is_untyped_object && self.subset.is_strict => {
                self.flat(&value, Kinds::OBJECT, path)?
            }
            None => self.flat(&value, Kinds::ALL, path)?,
        };
        let Some(pending) = pending else { return Ok(None) };
        self.rewriter.spend(pending.phrases.iter().map(String::len).sum::<usize>() / 4)?;
        let own = (!schemas.common.is_empty()).then(|| summary.graph.conjuncts(&schemas.all));
        Ok(Some(self.finish(pending, own.as_ref().unwrap_or(&summary.nodes))))
    }

    /// The union that is better shown as `anyOf` than said in words.
    #[inline]
    fn union_to_keep(&self, value: &Merged<'_, 'g>) -> Result<Option<Branches<'g>>> {
        let (unions, summary) = (value.unions(), value.summary);
        let is_simple =
            summary.objects.properties.is_empty() && unions.len() + summary.conditionals.len() == 1;
        if unions.is_empty() || !self.expands && !is_simple {
            return Ok(None);
        }
        let own = SmallSet::of(summary.keys());
        for union in unions {
            for &branch in union.branches {
                let keys = self.rewriter.summary(&[branch])?.keys();
                if summary.objects.properties.is_empty()
                    || keys.iter().any(|key| !own.contains(key))
                {
                    return Ok(Some(union));
                }
            }
        }
        Ok(None)
    }

    /// `anyOf`, with the rest of `value` repeated in each branch of `union`.
    #[inline]
    fn branches(
        &self,
        value: &Merged<'_, 'g>,
        union: Branches<'g>,
        path: Path,
    ) -> Result<Option<Pending>> {
        let (graph, Branches { branches, exclusive }) = (self.rewriter.graph, union);
        let mut each = value.schemas.clone();
        each.common = graph.unwrapped(value.summary.roots());
        let mut alone = Node::default();
        *(if exclusive { &mut alone.one_of } else { &mut alone.any_of }) = branches.to_vec();
        match each.common.iter().position(|&id| graph[id] == alone) {
            Some(owner) => drop(each.common.remove(owner)),
            None => each.chosen.push(branches),
        }
        let overlap = |kinds| !self.rewriter.are_apart(branches, kinds & value.summary.kinds);
        let phrases = (exclusive && overlap(Kinds::ALL)).then(|| EXACTLY_ONE.into()).collect_vec();
        // Branches that match together pool their keys. A strict mode has to close each alone.
        if !exclusive && !self.subset.is_strict && overlap(Kinds::OBJECT | Kinds::ARRAY) {
            each.add_maybe(graph, branches.iter().copied());
        }
        let choices = branches.iter().map(|&id| Schemas { all: vec![id], ..each.clone() });
        Ok(self.any_of(choices, path)?.map(|keywords| Pending { keywords, phrases }))
    }

    #[inline]
    fn any_of(
        &self,
        choices: impl Iterator<Item = Schemas<'g>>,
        path: Path,
    ) -> Result<Option<Keywords>> {
        let mut written = Vec::new();
        for schemas in choices {
            written.extend(self.write(schemas, path.deeper())?);
        }
        Ok(Keywords::any_of(written))
    }

    /// `pending` with the annotations of `nodes`.
    #[inline]
    fn finish(&self, pending: Pending, nodes: &[NodeId]) -> Keywords {
        pending.finish(&self.rewriter.annotations(nodes), self.takes_titles)
    }
}
