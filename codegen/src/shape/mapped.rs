//! Puts users' own types where they are mapped. A place wins over a definition, and that over a format.

use std::collections::HashSet;

use toolcast_core::json::{Json, Kinds, push_key};
use toolcast_core::schema::{Format, Location, NodeId, Problem, Summary};
use toolcast_core::slim::{Collect, PushAll};

use super::parts::Part;
use super::shaper::Shaper;
use super::types::{Form, Named, Presence, Type, TypeId};
use crate::analysis::Alternative;
use crate::mapping::{EVERY_TOOL, Mapping, Outcomes, Subject, holds_integer};

impl Type {
    fn map_to(&mut self, own: &str) {
        match self {
            Self::Nullable(inner) => inner.map_to(own),
            Self::Mapped { path, .. } => own.clone_into(path),
            // An `i64` would refuse half of what a `u64` is there to hold.
            &mut Self::Int { min, is_natural: true, .. } => {
                *self = Self::Uint { min: min.unsigned_abs(), max: u64::MAX };
                self.map_to(own);
            }
            _ => {
                let guard = Box::new(std::mem::replace(self, Self::Null));
                *self = Self::Mapped { path: own.to_owned(), guard };
            }
        }
    }
}

/// Gives `ty` the type of the mapping `at`, unless that would refuse all values of these `kinds`.
fn apply((at, mapping): (usize, &Mapping), ty: &mut Type, kinds: Kinds, outcomes: &mut Outcomes) {
    let applies = mapping.reads().overlaps(kinds);
    *outcomes.entry(at).or_default() |= applies;
    if applies {
        ty.map_to(&mapping.path);
    }
}

impl Shaper<'_> {
    /// Whether a part gets a user's type.
    pub(super) fn is_mapped(&self, part: &Part) -> bool {
        let subjects = self.part_subjects(part);
        let applies =
            |it: &Mapping| subjects.contains(&it.subject) && it.reads().overlaps(part.kind);
        self.settings.mappings.iter().any(applies)
    }

    /// The definitions that `nodes` are, the nearest first.
    pub(super) fn definitions(&self, nodes: &[NodeId]) -> Vec<Subject> {
        let (mut nodes, mut names) = (nodes, Vec::new());
        while let ([only], false) = (nodes, self.settings.mappings.is_empty()) {
            names.extend(self.schemas.notes(*only).name.clone().map(Subject::Definition));
            let is_wrapper = self.schemas.unwrapped(nodes) != nodes;
            nodes = if is_wrapper { &self.schemas[*only].all_of } else { &[] };
        }
        names
    }

    /// The same for one branch of a union. None if the schema around it gives it more members,
    /// for which their types have no field.
    pub(super) fn branch_definitions(&self, branch: &Alternative) -> Vec<Subject> {
        let keys = |nodes| Summary::of(self.schemas, nodes).keys().collect_set();
        let names = self.definitions(branch.source());
        let is_wider = !names.is_empty() && !keys(&branch.nodes).is_subset(&keys(branch.source()));
        if is_wider { Vec::new() } else { names }
    }

    /// The same for what a position allows of one JSON type, which may also be mapped by its format.
    pub(super) fn part_subjects(&self, part: &Part) -> Vec<Subject> {
        let only = part.only_alternative().filter(|_| !self.settings.mappings.is_empty());
        let Some(only) = only else { return Vec::new() };
        let format = |id: NodeId| {
            let asserted = self.schemas[id].format.map(|format| format.name());
            let name = asserted.or(self.schemas.notes(id).text("format"))?;
            // The formats that JSON Schema can assert say nothing of a number.
            (part.kind == Kinds::STRING || Format::from_name(name).is_none())
                .then(|| Subject::Format(name.to_owned()))
        };
        let mut subjects = self.branch_definitions(only);
        if !part.is_container() && !part.unlisted.is_empty() {
            subjects.push_all(self.schemas.conjuncts(&only.nodes).into_iter().filter_map(format));
        }
        subjects
    }

    /// The user's type for the first of `subjects` that is mapped; else `ty`.
    pub(super) fn mapped(&mut self, subjects: &[Subject], mut ty: Type) -> Type {
        let mappings = self.settings.mappings;
        for subject in subjects.iter().rev() {
            for mapping in mappings.iter().enumerate().filter(|(_, it)| it.subject == *subject) {
                let kinds = ty.kinds(&|id| self.schemas.passing_kinds(&self.types[id].nodes));
                apply(mapping, &mut ty, kinds, &mut self.outcomes);
            }
        }
        ty
    }

    /// Maps what can be mapped only once the types are whole, and says whether all is well.
    pub(super) fn finish_mapping(
        &mut self,
        input: TypeId,
        output: Option<TypeId>,
        place: &Location,
    ) -> bool {
        self.map_places(input, output);
        self.drop_unchecked_defaults();
        // Floats are written through a trait of ours, which a user's type cannot have.
        let is_mixed = |ty: &&Type| ty.has_float() && ty.has_mapped_non_float();
        let mixed = self.types.iter().find(|named| named.members().iter().any(is_mixed));
        self.problems.extend(mixed.map(|named| {
            let message = format!(
                "a tuple under {:?} has a mapped type beside a `number`",
                named.origin.path
            );
            Problem::error(place, message)
                .help("map the number to `toolcast_runtime::Number`, or the whole tuple")
        }));
        mixed.is_none()
    }

    /// Applies the mappings by place, those for every tool first.
    fn map_places(&mut self, input: TypeId, output: Option<TypeId>) {
        if self.settings.mappings.is_empty() {
            return;
        }
        let kinds = self.types.iter().map(|named| self.schemas.passing_kinds(&named.nodes));
        let kinds = kinds.collect_vec();
        for wanted in [EVERY_TOOL, self.settings.tool] {
            for (at, mapping) in self.settings.mappings.iter().enumerate() {
                let Subject::Place { tool, pointer } = &mapping.subject else { continue };
                let (root, pointer) = match pointer.strip_prefix("output:") {
                    Some(pointer) => (output, pointer),
                    None => (Some(input), pointer.as_str()),
                };
                if let Some(root) = root.filter(|_| tool == wanted && pointer.starts_with('/')) {
                    let (outcomes, pending) = (&mut self.outcomes, vec![(root, pointer)]);
                    Search { mapping: (at, mapping), kinds: &kinds, outcomes, pending }
                        .run(&mut self.types);
                }
            }
        }
    }

    /// A field that is written with a user's type has no decoder for its default, so that must be a constant.
    fn drop_unchecked_defaults(&mut self) {
        for named in &mut self.types {
            let Form::Struct(record) = &mut named.form else { continue };
            for field in record.fields.iter_mut().filter(|field| field.ty.has_mapped()) {
                if matches!(&field.presence, Presence::Default(json) if !is_held(&field.ty, json)) {
                    field.presence = Presence::Optional;
                }
            }
        }
    }
}

/// Whether `ty` is a user's type that is known to take `default`.
pub(super) fn is_held(ty: &Type, default: &Json) -> bool {
    let whole = default.as_number().and_then(|number| number.numeral().to_integer());
    match ty {
        Type::Nullable(inner) => *default == Json::Null || is_held(inner, default),
        Type::Mapped { path, .. } => whole.is_some_and(|whole| holds_integer(path, whole)),
        _ => false,
    }
}

/// Maps the places that a pointer leads to, which under a union may be several.
struct Search<'s> {
    mapping: (usize, &'s Mapping),
    /// The JSON types of each named type.
    kinds: &'s [Kinds],
    outcomes: &'s mut Outcomes,
    /// Named types, each with what is left of the pointer.
    pending: Vec<(TypeId, &'s str)>,
}

impl<'s> Search<'s> {
    fn run(mut self, types: &mut [Named]) {
        let mut seen = HashSet::new();
        while let Some((id, rest)) = self.pending.pop() {
            match &mut types[id].form {
                _ if !seen.insert((id, rest)) => {}
                Form::Struct(record) => {
                    for field in &mut record.fields {
                        self.step(&mut field.ty, &field.key, rest);
                    }
                    record.extra.iter_mut().for_each(|extra| self.step(extra, "*", rest));
                }
                form => form.members_mut().into_iter().for_each(|ty| self.follow(ty, rest)),
            }
        }
    }

    /// Follows `pointer` into `ty`, the type of the member or item `key`, if it starts with that.
    fn step(&mut self, ty: &mut Type, key: &str, pointer: &'s str) {
        let mut first = String::new();
        push_key(&mut first, key);
        let rest = pointer.strip_prefix(&first).filter(|it| it.is_empty() || it.starts_with('/'));
        rest.into_iter().for_each(|rest| self.follow(ty, rest));
    }

    fn follow(&mut self, ty: &mut Type, pointer: &'s str) {
        match ty {
            _ if pointer.is_empty() => {
                let kinds = ty.kinds(&|id| self.kinds[id]);
                apply(self.mapping, ty, kinds, self.outcomes);
            }
            Type::Nullable(inner) => self.follow(inner, pointer),
            Type::List(inner, _) | Type::Map(inner) => self.step(inner, "*", pointer),
            Type::Tuple(items) => {
                for (at, item) in items.iter_mut().enumerate() {
                    self.step(item, &at.to_string(), pointer);
                }
            }
            Type::Named(id) => self.pending.push((*id, pointer)),
            _ => {}
        }
    }
}
