//! The assertions of a node that hold no subschema, and the words for them. `type` and `enum` are
//! not among them, since they decide which of the others matter.

use std::fmt::{self, Display, Formatter};

use super::{Bound, Format, Node, Pattern, RareKeywords, Span, Summary};
use crate::json::{Json, Kinds, Number, Text};
use crate::slim::{Collect, PushAll};

/// One keyword with its value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Constraint<'n> {
    Format(Format),
    Pattern(&'n Pattern),
    Minimum(&'n Number),
    ExclusiveMinimum(&'n Number),
    Maximum(&'n Number),
    ExclusiveMaximum(&'n Number),
    MultipleOf(&'n Number),
    MinLength(u64),
    MaxLength(u64),
    MinItems(u64),
    MaxItems(u64),
    MinContains(u64),
    MaxContains(u64),
    MinProperties(u64),
    MaxProperties(u64),
    UniqueItems,
    Required(&'n [Text]),
    DependentRequired(&'n [(Text, Vec<Text>)]),
}

impl Node {
    /// Its own constraints, in the order of [`Constraint`]'s variants.
    pub fn constraints(&self) -> std::vec::IntoIter<Constraint<'_>> {
        let Self {
            required,
            kinds: _,
            implies_object: _,
            closes: _,
            values: _,
            items: _,
            properties: _,
            additional_properties: _,
            all_of: _,
            any_of: _,
            rare,
        } = self;
        let RareKeywords {
            format,
            pattern,
            minimum,
            exclusive_minimum,
            maximum,
            exclusive_maximum,
            multiple_of,
            min_length,
            max_length,
            min_items,
            max_items,
            min_contains,
            max_contains,
            min_properties,
            max_properties,
            unique_items,
            dependent_required,
            prefix_items: _,
            contains: _,
            unevaluated_items: _,
            pattern_properties: _,
            property_names: _,
            dependent_schemas: _,
            unevaluated_properties: _,
            one_of: _,
            not: _,
            condition: _,
            then: _,
            otherwise: _,
        } = &**self;
        let required = (!required.is_empty()).then_some(Constraint::Required(required));
        if rare.get().is_none() {
            return required.collect_vec().into_iter();
        }
        let each = [
            format.map(Constraint::Format),
            pattern.as_ref().map(Constraint::Pattern),
            minimum.as_ref().map(Constraint::Minimum),
            exclusive_minimum.as_ref().map(Constraint::ExclusiveMinimum),
            maximum.as_ref().map(Constraint::Maximum),
            exclusive_maximum.as_ref().map(Constraint::ExclusiveMaximum),
            multiple_of.as_ref().map(Constraint::MultipleOf),
            min_length.map(Constraint::MinLength),
            max_length.map(Constraint::MaxLength),
            min_items.map(Constraint::MinItems),
            max_items.map(Constraint::MaxItems),
            min_contains.map(Constraint::MinContains),
            max_contains.map(Constraint::MaxContains),
            min_properties.map(Constraint::MinProperties),
            max_properties.map(Constraint::MaxProperties),
            unique_items.then_some(Constraint::UniqueItems),
            required,
            (!dependent_required.is_empty())
                .then_some(Constraint::DependentRequired(dependent_required)),
        ];
        let mut all = Vec::new();
        for constraint in &each {
            all.push_all(*constraint);
        }
        all.into_iter()
    }
}

impl<'g> Summary<'g> {
    /// Its tightest constraints, each lower bound before its upper. `required` and the counts of
    /// `contains` are left out, since they are said with the subschemas that they go with.
    pub fn constraints(&self) -> Vec<Constraint<'g>> {
        type Variant<'g, T> = fn(T) -> Constraint<'g>;
        let Self { numbers, strings, arrays, objects, .. } = self;
        let bound = |bound: Option<Bound<'g>>, closed: Variant<'g, _>, open: Variant<'g, _>| {
            bound.map(|it| if it.exclusive { open(it.value) } else { closed(it.value) })
        };
        let span = |all: &mut Vec<Constraint<'g>>,
                    span: Span,
                    min: Variant<'g, u64>,
                    max: Variant<'g, u64>| {
            all.push_all((span.min > 0).then(|| min(span.min)));
            all.push_all(span.max.map(max));
        };
        let mut all = Vec::new();
        all.push_all(bound(numbers.minimum, Constraint::Minimum, Constraint::ExclusiveMinimum));
        all.push_all(bound(numbers.maximum, Constraint::Maximum, Constraint::ExclusiveMaximum));
        all.push_all(numbers.multiples.iter().map(|it| Constraint::MultipleOf(it)));
        span(&mut all, strings.length, Constraint::MinLength, Constraint::MaxLength);
        all.push_all(strings.formats.iter().map(|&it| Constraint::Format(it)));
        all.push_all(strings.patterns.iter().map(|it| Constraint::Pattern(it)));
        span(&mut all, arrays.count, Constraint::MinItems, Constraint::MaxItems);
        all.push_all(arrays.unique.then_some(Constraint::UniqueItems));
        span(&mut all, objects.count, Constraint::MinProperties, Constraint::MaxProperties);
        let dependencies = self.nodes.iter().map(|&id| &self.graph[id].dependent_required[..]);
        all.push_all(dependencies.filter(|it| !it.is_empty()).map(Constraint::DependentRequired));
        all.dedup();
        all
    }
}

impl Constraint<'_> {
    pub fn keyword(self) -> &'static str {
        self.keyword_and_kinds().0
    }

    /// The types that it applies to. A value of any other type passes.
    pub fn kinds(self) -> Kinds {
        self.keyword_and_kinds().1
    }

    fn keyword_and_kinds(self) -> (&'static str, Kinds) {
        match self {
            Self::Format(_) => ("format", Kinds::STRING),
            Self::Pattern(_) => ("pattern", Kinds::STRING),
            Self::Minimum(_) => ("minimum", Kinds::NUMBER),
            Self::ExclusiveMinimum(_) => ("exclusiveMinimum", Kinds::NUMBER),
            Self::Maximum(_) => ("maximum", Kinds::NUMBER),
            Self::ExclusiveMaximum(_) => ("exclusiveMaximum", Kinds::NUMBER),
            Self::MultipleOf(_) => ("multipleOf", Kinds::NUMBER),
            Self::MinLength(_) => ("minLength", Kinds::STRING),
            Self::MaxLength(_) => ("maxLength", Kinds::STRING),
            Self::MinItems(_) => ("minItems", Kinds::ARRAY),
            Self::MaxItems(_) => ("maxItems", Kinds::ARRAY),
            Self::MinContains(_) => ("minContains", Kinds::ARRAY),
            Self::MaxContains(_) => ("maxContains", Kinds::ARRAY),
            Self::MinProperties(_) => ("minProperties", Kinds::OBJECT),
            Self::MaxProperties(_) => ("maxProperties", Kinds::OBJECT),
            Self::UniqueItems => ("uniqueItems", Kinds::ARRAY),
            Self::Required(_) => ("required", Kinds::OBJECT),
            Self::DependentRequired(_) => ("dependentRequired", Kinds::OBJECT),
        }
    }

    /// The keyword's value in JSON Schema.
    pub fn value(self) -> Json {
        let list =
            |keys: &[Text]| Json::Array(keys.iter().cloned().map(Json::String).collect_vec());
        match self {
            Self::Format(format) => Json::String(format.name().into()),
            Self::Pattern(pattern) => pattern.source().into(),
            Self::Minimum(number)
            | Self::ExclusiveMinimum(number)
            | Self::Maximum(number)
            | Self::ExclusiveMaximum(number)
            | Self::MultipleOf(number) => Json::Number(number.clone()),
            Self::MinLength(count)
            | Self::MaxLength(count)
            | Self::MinItems(count)
            | Self::MaxItems(count)
            | Self::MinContains(count)
            | Self::MaxContains(count)
            | Self::MinProperties(count)
            | Self::MaxProperties(count) => Json::Number(count.into()),
            Self::UniqueItems => true.into(),
            Self::Required(keys) => list(keys),
            Self::DependentRequired(rules) => {
                Json::object(rules.iter().map(|(key, keys)| (key.clone(), list(keys))))
            }
        }
    }

    /// The words for it alone. `quote` writes a pattern as its reader should see it.
    pub fn phrase(self, quote: fn(&str) -> String) -> Phrase {
        let bound = |link, relation: &str, number: &Number| Phrase {
            verb: "be",
            link,
            rest: [relation, " ", number.as_str()].concat(),
        };
        let have = |rest| Phrase { verb: "have", link: "with ", rest };
        match self {
            Self::Format(format) => Phrase::format(format.name()),
            Self::Pattern(pattern) => {
                Phrase { verb: "match", link: "that matches ", rest: quote(pattern.source()) }
            }
            Self::Minimum(number) => bound("of ", "at least", number),
            Self::ExclusiveMinimum(number) => bound("", "above", number),
            Self::Maximum(number) => bound("of ", "at most", number),
            Self::ExclusiveMaximum(number) => bound("", "below", number),
            Self::MultipleOf(number) => bound("that is ", "a multiple of", number),
            Self::MinLength(min) => Phrase::count(Some(min), None, "character"),
            Self::MaxLength(max) => Phrase::count(None, Some(max), "character"),
            Self::MinItems(min) => Phrase::count(Some(min), None, "item"),
            Self::MaxItems(max) => Phrase::count(None, Some(max), "item"),
            Self::MinContains(min) => Phrase::count(Some(min), None, "matching item"),
            Self::MaxContains(max) => Phrase::count(None, Some(max), "matching item"),
            Self::MinProperties(min) => Phrase::count(Some(min), None, "key"),
            Self::MaxProperties(max) => Phrase::count(None, Some(max), "key"),
            Self::UniqueItems => have("no repeated items".to_owned()),
            Self::Required(keys) => have(key_list(keys)),
            Self::DependentRequired(rules) => {
                let rule = |(key, keys): &(Text, Vec<Text>)| {
                    format!("{} whenever `{key}` is given", key_list(keys))
                };
                have(rules.iter().map(rule).collect_vec().join(", and "))
            }
        }
    }

    /// The words for it and `upper` together, if they are the two ends of one range.
    fn range_phrase(self, upper: Self, quote: fn(&str) -> String) -> Option<Phrase> {
        let count = |min, max, noun| Phrase::count(Some(min), Some(max), noun);
        Some(match (self, upper) {
            (Self::Minimum(low), Self::Maximum(high)) => {
                let rest = ["from ", low.as_str(), " to ", high.as_str()].concat();
                Phrase { verb: "be", link: "", rest }
            }
            (
                Self::Minimum(_) | Self::ExclusiveMinimum(_),
                Self::Maximum(_) | Self::ExclusiveMaximum(_),
            ) => {
                let (low, high) = (self.phrase(quote), upper.phrase(quote));
                Phrase { rest: format!("{} and {}", low.rest, high.rest), ..low }
            }
            (Self::MinLength(min), Self::MaxLength(max)) => count(min, max, "character"),
            (Self::MinItems(min), Self::MaxItems(max)) => count(min, max, "item"),
            (Self::MinProperties(min), Self::MaxProperties(max)) => count(min, max, "key"),
            _ => return None,
        })
    }
}

/// A constraint in words. It displays as it follows "must": "have 1 to 5 items".
#[derive(Debug, Clone)]
pub struct Phrase {
    verb: &'static str,
    /// What stands for the verb after a noun.
    link: &'static str,
    /// The words without either: "1 to 5 items".
    pub rest: String,
}

impl Phrase {
    /// A phrase for each constraint or dependency, and one for a lower bound with the upper after it.
    pub fn list<'n>(
        constraints: impl IntoIterator<Item = Constraint<'n>>,
        quote: fn(&str) -> String,
    ) -> Vec<Self> {
        let (mut phrases, mut left) = (Vec::new(), constraints.into_iter().peekable());
        while let Some(first) = left.next() {
            if let Constraint::DependentRequired(rules) = first {
                let each = rules.chunks(1).filter(|rule| !rule[0].1.is_empty());
                phrases
                    .push_all(each.map(|rule| Constraint::DependentRequired(rule).phrase(quote)));
                continue;
            }
            let range = left.peek().and_then(|&next| first.range_phrase(next, quote));
            left.next_if(|_| range.is_some());
            phrases.push(range.unwrap_or_else(|| first.phrase(quote)));
        }
        phrases
    }

    /// For any format, asserted or not.
    pub fn format(name: &str) -> Self {
        Self { verb: "be", link: "", rest: format!("in {name} format") }
    }

    /// For `enum` and `const`.
    pub fn listed(values: &[Json]) -> Self {
        let texts = values.iter().map(Json::to_string).collect_vec();
        let among = if texts.len() == 1 { "" } else { "one of " };
        Self { verb: "be", link: "that is ", rest: format!("{among}{}", texts.join(", ")) }
    }

    /// `noun` is singular.
    pub fn count(min: Option<u64>, max: Option<u64>, noun: &str) -> Self {
        let plural = if max.or(min) == Some(1) { "" } else { "s" };
        let rest = match (min, max) {
            (Some(min), Some(max)) if min == max => format!("exactly {min} {noun}{plural}"),
            (Some(min), Some(max)) => format!("{min} to {max} {noun}{plural}"),
            (None, Some(max)) => format!("at most {max} {noun}{plural}"),
            (min, None) => format!("at least {} {noun}{plural}", min.unwrap_or(0)),
        };
        Self { verb: "have", link: "of ", rest }
    }

    /// As it follows "must".
    pub fn after_must(&self) -> String {
        [self.verb, " ", &self.rest].concat()
    }

    /// As it follows a noun such as "an array": "of 1 to 5 items".
    pub fn after_noun(&self) -> String {
        [self.link, &self.rest].concat()
    }
}

impl Display for Phrase {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(&self.after_must())
    }
}

/// "`a`, `b` and `c`".
fn key_list(keys: &[Text]) -> String {
    let quoted = keys.iter().map(|key| format!("`{key}`")).collect_vec();
    match quoted.as_slice() {
        [] => "any keys".to_owned(),
        [only] => only.clone(),
        [first @ .., last] => format!("{} and {last}", first.join(", ")),
    }
}
