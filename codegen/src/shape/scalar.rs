//! The types of strings, numbers and booleans.

use toolcast_core::json::{Json, Kinds, Number};
use toolcast_core::schema::{Bound, NodeId, NumberRules, Span, Summary};
use toolcast_core::slim::Collect;

use super::parts::Part;
use super::shaper::Shaper;
use super::types::{Form, Newtype, Origin, Requirement, Type};
use crate::analysis::Split;

/// Up to here every whole number is an `f64`, so comparing floats is comparing the text.
const EXACT_FLOATS: f64 = 9_007_199_254_740_992.0;

/// A scalar type, and what a newtype around it has to enforce.
struct Scalar {
    inner: Type,
    requirements: Vec<Requirement>,
    checked: Option<&'static str>,
}

impl Scalar {
    fn new(inner: Type, requirements: impl IntoIterator<Item = Requirement>) -> Self {
        Self { inner, requirements: requirements.into_iter().collect_vec(), checked: None }
    }

    fn checked(inner: Type, why: &'static str) -> Self {
        Self { inner, requirements: Vec::new(), checked: Some(why) }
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
        let mut scalar = match (part.kind, part.unlisted.as_slice()) {
            (Kinds::STRING, []) => {
                let form = Form::StringEnum(part.constants.clone());
                return Type::Named(self.declare(origin, nodes, None, form));
            }
            (Kinds::STRING, _) if part.free => return Type::STRING,
            (Kinds::NUMBER, _) if part.free => return self.widest(part),
            (Kinds::BOOLEAN, _) if part.free => return Type::Bool,
            (_, []) => one_of(part.values()),
            // Beside other strings, the constants are variants of their own.
            (Kinds::STRING, [one]) if !part.has_overlap => self.string(&one.nodes),
            (Kinds::NUMBER, [one]) if !part.has_overlap && part.constants.is_empty() => {
                self.number(&one.nodes)
            }
            _ => {
                Scalar::checked(self.widest(part), if split.exclusive { "oneOf" } else { "anyOf" })
            }
        };
        if scalar.checked.is_some() {
            scalar.requirements.clear();
        } else if scalar.requirements.is_empty() {
            return scalar.inner;
        } else if let (&Type::STRING, &[Requirement::Format(format)]) =
            (&scalar.inner, &scalar.requirements[..])
        {
            return Type::Formatted(format);
        }
        let Scalar { inner, requirements, checked } = scalar;
        let form = Form::Newtype(Newtype { inner, requirements });
        Type::Named(self.declare(origin, nodes, checked, form))
    }

    /// A type that holds the values of every alternative.
    fn widest(&self, part: &Part) -> Type {
        if part.kind == Kinds::STRING {
            return Type::STRING;
        }
        let unlisted = part.unlisted.iter().map(|one| Summary::of(self.schemas, &one.nodes));
        let mut ranges =
            unlisted.map(|it| is_whole(&it).then(|| it.numbers.integers())).collect_vec();
        let has_whole = ranges.iter().any(Option::is_some);
        for number in part.values().iter().filter_map(Json::as_number) {
            ranges.push(number.numeral().to_integer().map(|value| value..=value));
        }
        match ranges.try_collect_vec() {
            Some(ranges)
                if ranges.iter().all(|range| *range.start() >= 0)
                    && ranges.iter().any(needs_u64) =>
            {
                Type::U64
            }
            Some(_) => Type::I64,
            None if !has_whole
                && part.values().iter().filter_map(Json::as_number).all(compares_as_float) =>
            {
                Type::F64
            }
            None => Type::IntOrFloat,
        }
    }

    fn string(&self, nodes: &[NodeId]) -> Scalar {
        let summary = Summary::of(self.schemas, nodes);
        let (inner, requirements) = (Type::String(summary.strings.length), text_tests(&summary));
        let checked = self.inexpressible(&summary.nodes, Kinds::STRING);
        if checked == Some("anyOf")
            && requirements.is_empty()
            && let Some(tests) = self.choice_of_tests(&summary.nodes)
        {
            return Scalar::new(inner, [Requirement::AnyOf(tests)]);
        }
        Scalar { inner, requirements, checked }
    }

    /// The format or pattern of each branch, if one `anyOf` of those is all in `nodes` that needs the checker.
    fn choice_of_tests(&self, nodes: &[NodeId]) -> Option<Vec<Requirement>> {
        let mut branches = Vec::new();
        for mut node in self.schemas.each(nodes).cloned() {
            if branches.is_empty() {
                branches = std::mem::take(&mut node.any_of);
            }
            if self.inexpressible_in(&node, nodes, Kinds::STRING).is_some() {
                return None;
            }
        }
        let only_test = |&branch: &NodeId| {
            let summary = Summary::of(self.schemas, &[branch]);
            let mut tests = text_tests(&summary);
            let is_all = tests.len() == 1
                && self.schemas.passing_kinds(&[branch]).overlaps(Kinds::STRING)
                && summary.strings.length == Span::default()
                && self.inexpressible(&summary.nodes, Kinds::STRING).is_none();
            tests.pop().filter(|_| is_all)
        };
        branches.iter().map(only_test).try_collect_vec()
    }

    fn number(&self, nodes: &[NodeId]) -> Scalar {
        let summary = Summary::of(self.schemas, nodes);
        let (whole, numbers) = (is_whole(&summary), &summary.numbers);
        // A float holds integers too, even where only fractions pass.
        let kinds = if whole { Kinds::INTEGER } else { Kinds::NUMBER };
        let mut steps = numbers.multiples.clone();
        steps.retain(|step| !(whole && step.numeral().to_integer() == Some(1)));
        let inexpressible = self.inexpressible(&summary.nodes, kinds);
        let wrapped = !steps.is_empty() || inexpressible.is_some();
        let mut scalar = if whole { integer(numbers, wrapped) } else { float(numbers, wrapped) };
        scalar.requirements.extend(steps.into_iter().cloned().map(Requirement::MultipleOf));
        scalar.checked = inexpressible.or(scalar.checked);
        scalar
    }
}

/// The formats and patterns that a string must have.
fn text_tests(Summary { strings, .. }: &Summary<'_>) -> Vec<Requirement> {
    let formats = strings.formats.iter().copied().map(Requirement::Format);
    let patterns = strings.patterns.iter().map(|it| Requirement::Pattern(it.source().to_owned()));
    formats.chain(patterns).collect_vec()
}

fn is_whole(summary: &Summary<'_>) -> bool {
    !summary.kinds.overlaps(Kinds::FRACTION)
}

/// With `wrapped`, a newtype is needed anyway, and it holds the plain type.
fn integer(numbers: &NumberRules<'_>, wrapped: bool) -> Scalar {
    let range = numbers.integers();
    let (plain, floor, ceiling) = if *range.start() >= 0 && needs_u64(&range) {
        (Type::U64, 0, i128::from(u64::MAX))
    } else {
        (Type::I64, i128::from(i64::MIN), i128::from(i64::MAX))
    };
    let (min, max) = (floor.max(*range.start()), ceiling.min(*range.end()));
    if min > max {
        return Scalar::checked(plain, "bounds beyond 64 bits");
    }
    if wrapped {
        let ends = [(">=", min, floor), ("<=", max, ceiling)].into_iter();
        let bounds =
            ends.filter(|(_, value, end)| value != end).filter_map(|(operator, value, _)| {
                Some(Requirement::Bound(operator, Number::parse(&value.to_string())?))
            });
        return Scalar::new(plain, bounds);
    }
    // Both were clamped to the type's range above.
    let inner = if plain == Type::U64 {
        Type::Uint { min: min as u64, max: max as u64 }
    } else {
        let is_natural = min >= 0 && *range.end() == i128::MAX;
        Type::Int { min: min as i64, max: max as i64, is_natural }
    };
    Scalar::new(inner, [])
}

fn float(numbers: &NumberRules<'_>, wrapped: bool) -> Scalar {
    let (low, high) = (numbers.minimum, numbers.maximum);
    let both = || low.into_iter().chain(high);
    if both().any(|bound| !compares_as_float(bound.value)) {
        return Scalar::checked(Type::F64, "bounds beyond 2^53");
    }
    let whole = |Bound { value, exclusive }: Bound<'_>| {
        let is_plain = !exclusive && value.numeral().to_f64().abs() < EXACT_FLOATS;
        i64::try_from(value.numeral().to_integer().filter(|_| is_plain)?).ok()
    };
    if !wrapped && both().all(|bound| whole(bound).is_some()) {
        return Scalar::new(
            Type::Number { min: low.and_then(whole), max: high.and_then(whole) },
            [],
        );
    }
    let bound = |it: Bound<'_>, exclusive, inclusive| {
        Requirement::Bound(if it.exclusive { exclusive } else { inclusive }, it.value.clone())
    };
    let (low, high) = (low.map(|it| bound(it, ">", ">=")), high.map(|it| bound(it, "<", "<=")));
    Scalar::new(Type::F64, low.into_iter().chain(high))
}

fn one_of(values: Vec<Json>) -> Scalar {
    let numbers = || values.iter().filter_map(Json::as_number);
    let integers = numbers().map(|number| number.numeral().to_integer()).try_collect_vec();
    let inner = match integers {
        _ if numbers().next().is_none() => Type::Bool,
        Some(all) if all.iter().all(|&value| i64::try_from(value).is_ok()) => Type::I64,
        Some(all) if all.iter().all(|&value| value >= 0) => Type::U64,
        _ => Type::F64,
    };
    if inner == Type::F64 && !numbers().all(compares_as_float) {
        // No primitive holds all of them without rounding one.
        return Scalar::checked(Type::IntOrFloat, "enum");
    }
    Scalar::new(inner, [Requirement::OneOf(values)])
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
