//! Divides a position by JSON type, and puts the types of the parts together.

use std::collections::HashMap;

use toolcast_core::json::{Identity, Json, Kinds};
use toolcast_core::schema::{Constraint, Node, NodeId, Span, Summary};
use toolcast_core::slim::Collect;

use super::shaper::Shaper;
use super::types::{Content, Origin, Type, Variant};
use crate::analysis::{Alternative, Position, Split, for_every_key};
use crate::fallback::Cause;

/// What a position allows of one JSON type.
#[derive(Debug, Default)]
pub(super) struct Part {
    pub kind: Kinds,
    /// Values that are listed one by one, and are known to pass.
    pub constants: Vec<Variant>,
    /// The alternatives that allow more than a list of values.
    pub unlisted: Vec<Alternative>,
    /// The alternative that lists all the constants, if only one does.
    pub listed_by: Option<Alternative>,
    /// Some other branch can match too, which would change the verdict on a value of `unlisted`.
    pub has_overlap: bool,
    /// Every value of this type passes.
    pub free: bool,
}

impl Part {
    pub fn values(&self) -> Vec<Json> {
        self.constants.iter().filter_map(Variant::constant).cloned().collect_vec()
    }

    pub fn is_container(&self) -> bool {
        self.kind == Kinds::OBJECT || self.kind == Kinds::ARRAY
    }

    /// The one alternative that the part's own type stands for. A number's type holds the constants too.
    pub fn only_alternative(&self) -> Option<&Alternative> {
        match self.unlisted.as_slice() {
            [] if !self.is_container() && self.kind != Kinds::NULL => self.listed_by.as_ref(),
            [only] if self.kind != Kinds::NUMBER || self.constants.is_empty() => Some(only),
            _ => None,
        }
    }

    /// Whether it takes just one variant of a union, or one type on its own.
    pub fn is_single(&self) -> bool {
        match self.kind {
            Kinds::STRING => self.constants.is_empty() || self.unlisted.is_empty(),
            Kinds::ARRAY | Kinds::OBJECT => self.constants.is_empty() && self.unlisted.len() == 1,
            _ => true,
        }
    }
}

impl Shaper<'_> {
    pub(super) fn assemble(&mut self, position: &Position, origin: &Origin) -> Option<Type> {
        let split = self.schemas.split(&position.must);
        let mut parts = Kinds::JSON_TYPES
            .into_iter()
            .filter_map(|kind| self.part(position, &split, kind))
            .collect_vec();
        // With no `type`, whatever the keywords do not speak of is allowed too.
        let untyped = self.schemas.passing_kinds(&position.must) == Kinds::ALL;
        if untyped && !parts.iter().any(|part| self.has_shape(part)) {
            return Some(self.shapeless(position, &parts, origin));
        }
        let nullable = !untyped && parts.pop_if(|part| part.kind == Kinds::NULL).is_some();
        let ty = match parts.as_slice() {
            [] => return nullable.then_some(Type::Null),
            [part] if part.is_single() => self.single(position, &split, part, origin),
            _ => self.once((position.clone(), Kinds::ALL), origin, |shaper, key| {
                shaper.union(key, &split, &parts, untyped, origin)
            }),
        };
        Some(if nullable { ty.or_null() } else { ty })
    }

    /// The type of a part that [`Part::is_single`].
    pub(super) fn single(
        &mut self,
        position: &Position,
        split: &Split,
        part: &Part,
        origin: &Origin,
    ) -> Type {
        let ty = match (part.kind, part.unlisted.as_slice()) {
            (Kinds::NULL, _) => Type::Null,
            (Kinds::ARRAY | Kinds::OBJECT, [one]) if one.nodes != position.must => {
                let mut origin = origin.clone();
                self.adopt_definition(&one.nodes, &mut origin);
                let position = Position { may: position.may.clone(), ..Position::of(&one.nodes) };
                self.container(position, part.kind, &origin)
            }
            (Kinds::ARRAY | Kinds::OBJECT, _) => {
                self.container(position.clone(), part.kind, origin)
            }
            _ => self.once((Position::of(&position.must), part.kind), origin, |shaper, _| {
                shaper.scalar(&position.must, split, part, origin)
            }),
        };
        self.mapped(&self.part_subjects(part), ty)
    }

    /// The type of the objects or arrays at a position, whose unions are all left to the checker.
    pub(super) fn container(&mut self, position: Position, kind: Kinds, origin: &Origin) -> Type {
        let build = if kind == Kinds::OBJECT { Self::object } else { Self::array };
        self.once((position, kind), origin, |shaper, key| build(shaper, key, origin))
    }

    fn part(&mut self, position: &Position, split: &Split, kind: Kinds) -> Option<Part> {
        let mut part = Part { kind, ..Part::default() };
        let (mut rivals, mut lists) = (0, Vec::new());
        for alternative in &split.alternatives {
            let nodes = &alternative.nodes;
            rivals += usize::from(self.schemas.kinds(nodes).overlaps(kind));
            if !self.schemas.passing_kinds(nodes).overlaps(kind)
                || self.schemas.contradiction_for(nodes, kind).is_some()
            {
                continue;
            }
            let listed = match kind {
                Kinds::NULL => Some(vec![Json::Null]),
                Kinds::BOOLEAN => Some(vec![Json::Bool(true), Json::Bool(false)]),
                _ => self.schemas.values(nodes),
            };
            match listed {
                Some(mut values) => {
                    values.retain(|value| Kinds::of(value).overlaps(kind));
                    lists.push((alternative, values));
                }
                None => part.unlisted.push(alternative.clone()),
            }
        }
        let has_rivals = split.exclusive && rivals > lists.len();
        part.constants = self.constants(&part, position, &lists, has_rivals);
        let mut listing = lists.iter().filter(|(_, values)| !values.is_empty());
        part.listed_by = listing.next().filter(|_| listing.next().is_none()).map(|it| it.0.clone());
        part.has_overlap = rivals > part.unlisted.len() && (split.exclusive || part.is_container());
        self.simplify(&mut part, position, split);
        (!part.constants.is_empty() || !part.unlisted.is_empty()).then_some(part)
    }

    /// The listed values that pass, once each. With `has_rivals`, an unlisted `oneOf` branch may match them too.
    fn constants(
        &self,
        part: &Part,
        position: &Position,
        lists: &[(&Alternative, Vec<Json>)],
        has_rivals: bool,
    ) -> Vec<Variant> {
        let mut mentions: HashMap<Identity<'_>, usize> = HashMap::new();
        for (_, values) in lists {
            values.iter().for_each(|it| *mentions.entry(Identity::of(it)).or_default() += 1);
        }
        let mut constants = Vec::new();
        for (alternative, values) in lists {
            // Asking the checker about each value of a long list would take quadratic time.
            let is_plain = !has_rivals
                && !part.is_container()
                && self.only_lists(&alternative.nodes, part.kind);
            // A branch for one value documents that value.
            let branch = alternative.branches.last().filter(|_| values.len() == 1);
            let text = |keyword| self.schemas.notes(*branch?).text(keyword);
            for value in values {
                let Some(mentions) = mentions.remove(&Identity::of(value)) else { continue };
                let passes = if is_plain && mentions == 1 {
                    self.schemas.passing_kinds(&alternative.nodes).overlaps(Kinds::of(value))
                } else {
                    // Closing is left to the value around a loose position, so its listed objects are taken on trust.
                    (part.is_container() && position.is_loose())
                        || self.schemas.accepts(&position.must, value)
                };
                let label = value.as_str().or(text("title")).unwrap_or("constant").to_owned();
                let description = text("description").or(text("title")).map(str::to_owned);
                let content = Content::Constant(value.clone());
                constants.extend(passes.then_some(Variant { label, description, content }));
            }
        }
        constants
    }

    /// Whether nothing but `type` and lists of values bears on strings or numbers.
    fn only_lists(&self, nodes: &[NodeId], kind: Kinds) -> bool {
        let is_list = |node: &Node| {
            let (kinds, values, all_of) = (node.kinds, node.values.clone(), node.all_of.clone());
            *node == Node { kinds, values, all_of, ..Node::default() }
        };
        kind.overlaps(Kinds::STRING | Kinds::NUMBER)
            && self.schemas.conjuncts(nodes).into_iter().all(|id| is_list(&self.schemas[id]))
    }

    /// Decides whether the part is free, and merges what would be better as one checked type.
    fn simplify(&self, part: &mut Part, position: &Position, split: &Split) {
        let is_free = |one: &Alternative| self.leaves_free(&one.nodes, part.kind);
        let stands_alone = !part.has_overlap && (!split.exclusive || part.unlisted.len() == 1);
        part.free = match part.kind {
            Kinds::NULL => true,
            Kinds::BOOLEAN => part.constants.len() == 2,
            Kinds::STRING | Kinds::NUMBER => stands_alone && part.unlisted.iter().any(is_free),
            _ => stands_alone && !part.unlisted.is_empty() && part.unlisted.iter().all(is_free),
        };
        if part.unlisted.is_empty() {
            return;
        }
        let merge = match part.kind {
            Kinds::OBJECT => {
                (part.has_overlap && part.unlisted.len() == 1)
                    || self.refine_one_struct(position, &part.unlisted)
            }
            Kinds::ARRAY => part.has_overlap && part.unlisted.len() == 1,
            _ => part.has_overlap,
        };
        // The one type for numbers is chosen to hold the constants too. A user's type may refuse them.
        let keeps_constants =
            part.kind == Kinds::NUMBER || (part.kind == Kinds::STRING && self.is_mapped(part));
        if merge && !keeps_constants {
            part.constants.clear();
        }
        if merge && part.is_container() {
            part.unlisted =
                vec![Alternative { nodes: position.must.clone(), branches: Vec::new() }];
        } else if part.free && part.is_container() {
            part.unlisted.truncate(1);
        }
    }

    /// Whether the alternatives only add rules to a struct that stands around them, without
    /// excluding one another.
    fn refine_one_struct(&self, position: &Position, unlisted: &[Alternative]) -> bool {
        unlisted.len() > 1
            && !Summary::of(self.schemas, &position.must).objects.properties.is_empty()
            && self.schemas.tag(unlisted, Kinds::STRING).is_none()
            && !self.schemas.all_disjoint(unlisted, Kinds::OBJECT)
    }

    /// Whether the nodes let every value of `kind` pass.
    pub(super) fn leaves_free(&self, nodes: &[NodeId], kind: Kinds) -> bool {
        let summary = Summary::of(self.schemas, nodes);
        let Summary { strings, numbers, arrays, objects, .. } = &summary;
        let anything = |ids: &[NodeId]| self.schemas.each(ids).all(|node| *node == Node::default());
        let is_silent = match kind {
            Kinds::STRING => *strings == Default::default(),
            Kinds::NUMBER => *numbers == Default::default(),
            Kinds::ARRAY => {
                arrays.count == Span::default()
                    && anything(&arrays.unevaluated)
                    && (0..=arrays.prefix).all(|position| anything(&summary.item(position)))
            }
            _ => {
                !(objects.closes && objects.additional.is_empty())
                    && objects.properties.len() + objects.patterns.len() + objects.required.len()
                        == 0
                    && anything(&objects.additional)
                    && anything(&objects.unevaluated)
            }
        };
        is_silent
            && summary.kinds & kind == kind
            && self.inexpressible(&summary.nodes, kind).is_none()
    }

    /// The first keyword of `nodes` that bears on values of `kind` and that no type expresses.
    pub(super) fn inexpressible(&self, nodes: &[NodeId], kind: Kinds) -> Option<&'static str> {
        self.schemas.each(nodes).find_map(|node| self.inexpressible_in(node, nodes, kind))
    }

    /// The same for one `node`, which applies together with `nodes`.
    pub(super) fn inexpressible_in(
        &self,
        node: &Node,
        nodes: &[NodeId],
        kind: Kinds,
    ) -> Option<&'static str> {
        let (array, object) = (kind == Kinds::ARRAY, kind == Kinds::OBJECT);
        let is_sealed =
            || self.schemas.each(nodes).any(|node| node.unevaluated_properties.is_some());
        let is_map = |node: &Node| {
            for_every_key(node).is_some() && node.additional_properties.is_none() && !is_sealed()
        };
        let first = [
            ("oneOf", !node.one_of.is_empty()),
            ("anyOf", !node.any_of.is_empty()),
            ("if", node.condition.is_some()),
            ("not", node.not.is_some_and(|not| self.schemas.kinds(&[not]).overlaps(kind))),
            ("enum", node.values.is_some()),
            ("patternProperties", object && !node.pattern_properties.is_empty() && !is_map(node)),
            ("propertyNames", object && self.schemas.restricts_names(node)),
        ];
        let last = [
            ("contains", array && node.contains.is_some()),
            // These never apply to an array, but the positions of its items count on a check.
            ("dependentSchemas", (object || array) && !node.dependent_schemas.is_empty()),
        ];
        let present = |list: &[(&'static str, bool)]| Some(list.iter().find(|it| it.1)?.0);
        let own = || node.constraints().find(|it| it.kinds().overlaps(kind) && !has_a_type(*it));
        present(&first).or_else(|| own().map(Constraint::keyword)).or(present(&last))
    }

    fn has_shape(&self, part: &Part) -> bool {
        let describes = |node: &Node| match part.kind {
            Kinds::OBJECT => !node.children().is_empty(),
            _ => node.items.is_some() || !node.prefix_items.is_empty(),
        };
        let described = |one: &Alternative| self.schemas.applying(&one.nodes).any(describes);
        part.is_container() && !part.free && part.unlisted.iter().any(described)
    }

    /// A position with no `type` and nothing that a struct or list could be made from.
    fn shapeless(&mut self, position: &Position, parts: &[Part], origin: &Origin) -> Type {
        let free = parts.len() == Kinds::JSON_TYPES.len() && parts.iter().all(|part| part.free);
        let cause = if free { Cause::AnyValue } else { Cause::NoType };
        self.fallbacks.push((origin.path.clone(), cause));
        if free {
            Type::Any
        } else {
            self.checked_value(position, origin, "constraints without a `type`")
        }
    }
}

/// Whether a generated type can enforce it, or has no need to.
fn has_a_type(constraint: Constraint<'_>) -> bool {
    use Constraint::*;
    match constraint {
        Format(_) | Pattern(_) | MinLength(_) | MaxLength(_) | MinItems(_) | MaxItems(_) => true,
        Minimum(_) | ExclusiveMinimum(_) | Maximum(_) | ExclusiveMaximum(_) | MultipleOf(_) => true,
        // The counts go with `contains`, which is checked.
        Required(_) | MinProperties(0) | MinContains(_) | MaxContains(_) => true,
        UniqueItems | MinProperties(_) | MaxProperties(_) | DependentRequired(_) => false,
    }
}
