//! The types of strings, numbers and booleans.

use toolcast_core::json::{Json, Kinds, Number};
use toolcast_core::schema::NodeId;

use super::parts::Part;
use super::shaper::Shaper;
use super::types::{Condition, Form, Newtype, Origin, Type};
use crate::analysis::{Alternative, Split};

/// Up to here every whole number is an `f64`, so comparing floats is comparing the text.
const EXACT_FLOATS: f64 = 9_007_199_254_740_992.0;

/// A scalar type, and what a newtype around it has to guard.
struct Guarded {
    inner: Type,
    conditions: Vec<Condition>,
    checked: Option<&'static str>,
}

impl Guarded {
    fn plain(inner: Type) -> Self {
        Self { inner, conditions: Vec::new(), checked: None }
    }
}

impl Shaper<'_> {
    pub(super) fn scalar(
        &mut self,
        nodes: &[NodeId],
        split: &Split,
        part: &Part,
        origin: &Origin,
    ) -> Type {
        let listed = part.holders.is_empty();
        let mut guarded = match (part.kind, part.holders.as_slice()) {
            (Kinds::STRING, []) => {
                return Type::Named(self.declare(
                    origin,
                    nodes,
                    None,
                    Form::Words(part.constants.clone()),
                ));
            }
            (Kinds::STRING, _) if part.free => return Type::STRING,
            (Kinds::NUMBER, _) if part.free => return self.widest(part),
            (Kinds::BOOLEAN, _) if part.free => return Type::Bool,
            _ if listed => one_of(part.values()),
            // Beside a string's holder, its constants are variants of their own.
            (Kinds::STRING, [holder]) if !part.contested => self.string(&holder.nodes),
            (Kinds::NUMBER, [holder]) if !part.contested && part.constants.is_empty() => {
                self.number(&holder.nodes)
            }
            _ => Guarded {
                checked: Some(if split.exclusive { "oneOf" } else { "anyOf" }),
                ..Guarded::plain(self.widest(part))
            },
        };
        if guarded.checked.is_some() {
            guarded.conditions.clear();
        } else if guarded.conditions.is_empty() {
            return guarded.inner;
        } else if let (&Type::STRING, &[Condition::Format(format)]) =
            (&guarded.inner, &guarded.conditions[..])
        {
            return Type::Formatted(format);
        }
        let Guarded { inner, conditions, checked } = guarded;
        Type::Named(self.declare(
            origin,
            nodes,
            checked,
            Form::Newtype(Newtype { inner, conditions }),
        ))
    }

    /// A type that holds the values of every alternative.
    fn widest(&self, part: &Part) -> Type {
        if part.kind == Kinds::STRING {
            return Type::STRING;
        }
        let constants = part.values().into_iter().filter_map(|value| value.as_number().cloned());
        let constants =
            constants.map(|number| number.numeral().to_integer().map(|value| value..=value));
        let is_whole = |holder: &Alternative| {
            !self.schemas.passing_kinds(&holder.nodes).overlaps(Kinds::FRACTION)
        };
        let holders = part.holders.iter().map(|holder| {
            is_whole(holder).then(|| self.schemas.whole_range(&self.schemas.atoms(&holder.nodes)))
        });
        match holders.chain(constants).collect::<Option<Vec<_>>>() {
            Some(ranges)
                if ranges.iter().all(|range| *range.start() >= 0)
                    && ranges.iter().any(needs_u64) =>
            {
                Type::U64
            }
            Some(_) => Type::I64,
            None if !part.holders.iter().any(is_whole)
                && part.values().iter().filter_map(Json::as_number).all(compares_as_float) =>
            {
                Type::F64
            }
            None => Type::IntOrFloat,
        }
    }

    fn string(&self, nodes: &[NodeId]) -> Guarded {
        let atoms = self.schemas.atoms(nodes);
        let each = || atoms.iter().map(|&id| &self.schemas[id]);
        let formats = each().filter_map(|node| node.format).map(Condition::Format);
        let patterns = each()
            .filter_map(|node| node.pattern.as_ref())
            .map(|pattern| Condition::Pattern(pattern.source().to_owned()));
        Guarded {
            inner: Type::String(
                self.schemas.span(&atoms, |node| (node.min_length, node.max_length)),
            ),
            conditions: formats.chain(patterns).collect(),
            checked: self.inexpressible(&atoms, Kinds::STRING),
        }
    }

    fn number(&self, nodes: &[NodeId]) -> Guarded {
        let atoms = self.schemas.atoms(nodes);
        let whole = self.schemas.passing_kinds(nodes) & Kinds::NUMBER == Kinds::INTEGER;
        // A float holds integers too, even where only fractions pass.
        let kinds = if whole { Kinds::INTEGER } else { Kinds::NUMBER };
        let steps = atoms.iter().filter_map(|&id| self.schemas[id].multiple_of.clone());
        let steps: Vec<Condition> = steps
            .filter(|step| !(whole && step.numeral().to_integer() == Some(1)))
            .map(Condition::MultipleOf)
            .collect();
        let inexpressible = self.inexpressible(&atoms, kinds);
        let wrapped = !steps.is_empty() || inexpressible.is_some();
        let mut guarded =
            if whole { self.integer(&atoms, wrapped) } else { self.float(&atoms, wrapped) };
        guarded.conditions.extend(steps);
        guarded.checked = inexpressible.or(guarded.checked);
        guarded
    }

    /// With `wrapped`, a newtype is needed anyway, and it holds the plain type.
    fn integer(&self, atoms: &[NodeId], wrapped: bool) -> Guarded {
        let range = self.schemas.whole_range(atoms);
        let (plain, floor, ceiling) = if *range.start() >= 0 && needs_u64(&range) {
            (Type::U64, 0, i128::from(u64::MAX))
        } else {
            (Type::I64, i128::from(i64::MIN), i128::from(i64::MAX))
        };
        let (min, max) = (floor.max(*range.start()), ceiling.min(*range.end()));
        if min > max {
            return Guarded { checked: Some("bounds beyond 64 bits"), ..Guarded::plain(plain) };
        }
        if wrapped {
            let bound = |value: i128, limit: i128| {
                Number::parse(&value.to_string()).filter(|_| value != limit)
            };
            let conditions = bound(min, floor)
                .map(Condition::AtLeast)
                .into_iter()
                .chain(bound(max, ceiling).map(Condition::AtMost));
            return Guarded { conditions: conditions.collect(), ..Guarded::plain(plain) };
        }
        // Both were clamped to the type's range above.
        Guarded::plain(if plain == Type::U64 {
            Type::Uint { min: min as u64, max: max as u64 }
        } else {
            let is_natural = min >= 0 && *range.end() == i128::MAX;
            Type::Int { min: min as i64, max: max as i64, is_natural }
        })
    }

    fn float(&self, atoms: &[NodeId], wrapped: bool) -> Guarded {
        let (low, high) = (self.schemas.lower_bound(atoms), self.schemas.upper_bound(atoms));
        let both = || low.iter().chain(&high);
        if both().any(|bound| !compares_as_float(bound.value)) {
            return Guarded { checked: Some("bounds beyond 2^53"), ..Guarded::plain(Type::F64) };
        }
        let whole = |value: &Number| {
            value.numeral().to_integer().and_then(|value| i64::try_from(value).ok())
        };
        let small = |value: &Number| value.numeral().to_f64().abs() < EXACT_FLOATS;
        if !wrapped
            && both()
                .all(|bound| !bound.exclusive && small(bound.value) && whole(bound.value).is_some())
        {
            let (min, max) = (
                low.and_then(|bound| whole(bound.value)),
                high.and_then(|bound| whole(bound.value)),
            );
            return Guarded::plain(Type::Number { min, max });
        }
        let low = low.map(|bound| if bound.exclusive { Condition::Above } else { Condition::AtLeast }(bound.value.clone()));
        let high = high.map(|bound| if bound.exclusive { Condition::Below } else { Condition::AtMost }(bound.value.clone()));
        Guarded { conditions: low.into_iter().chain(high).collect(), ..Guarded::plain(Type::F64) }
    }
}

fn one_of(values: Vec<Json>) -> Guarded {
    let numbers = || values.iter().filter_map(Json::as_number);
    let integers: Option<Vec<i128>> =
        numbers().map(|number| number.numeral().to_integer()).collect();
    let inner = match integers {
        _ if numbers().next().is_none() => Type::Bool,
        Some(all) if all.iter().all(|&value| i64::try_from(value).is_ok()) => Type::I64,
        Some(all) if all.iter().all(|&value| value >= 0) => Type::U64,
        _ => Type::F64,
    };
    if inner == Type::F64 && !numbers().all(compares_as_float) {
        // No primitive holds all of them without rounding one.
        return Guarded { checked: Some("enum"), ..Guarded::plain(Type::IntOrFloat) };
    }
    Guarded { conditions: vec![Condition::OneOf(values)], ..Guarded::plain(inner) }
}

/// Whether the bounds ask for more than `i64` holds. No bound at all does not.
fn needs_u64(range: &std::ops::RangeInclusive<i128>) -> bool {
    let beyond = |bound: i128| bound > i128::from(i64::MAX);
    beyond(*range.start()) || (beyond(*range.end()) && *range.end() != i128::MAX)
}

/// False where a 64-bit integer, which is compared exactly, could round onto the other side.
fn compares_as_float(number: &Number) -> bool {
    let size = number.numeral().to_f64().abs();
    size.is_finite() && !(EXACT_FLOATS..=2.0 * u64::MAX as f64).contains(&size)
}
