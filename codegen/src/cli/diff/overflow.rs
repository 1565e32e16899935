//! Finds a number in a valid value that its generated type does not hold.

use toolcast_codegen::ranges::{Primitive, Range, Ranges};
use toolcast_core::check::Checker;
use toolcast_core::json::{Json, Limits, push_key};
use toolcast_core::schema::{Graph, Steps};

use super::phrases::at_place;

pub struct Overflow<'p> {
    pub graph: &'p Graph,
    pub ranges: &'p Ranges,
    /// Whether to count the limit of a variant that is only attempted. The decoder meets it unless
    /// something else in the value ends the attempt first.
    pub counts_attempts: bool,
}

impl Overflow<'_> {
    /// The refusal, worded like a fault.
    pub fn find(&self, value: &Json) -> Option<String> {
        self.within(&self.ranges.root, value, "")
    }

    fn within(&self, range: &Range, value: &Json, pointer: &str) -> Option<String> {
        let child = |range: &Range, step: &str, value: &Json| {
            let mut pointer = pointer.to_owned();
            push_key(&mut pointer, step);
            self.within(range, value, &pointer)
        };
        match range {
            Range::Number(primitive) => {
                let numeral = value.as_number()?.numeral();
                let whole = numeral.to_integer();
                let (is_held, name) = match primitive {
                    Primitive::I64 => {
                        (whole.is_some_and(|it| i64::try_from(it).is_ok()), "an `i64`")
                    }
                    Primitive::U64 => (whole.is_some_and(|it| it >= 0), "a `u64`"),
                    Primitive::F64 => (numeral.held_as_f64().is_ok(), "an `f64`"),
                };
                let message = format!("the generated type is {name}, which cannot hold {value}.");
                (!is_held && numeral.is_integer()).then(|| at_place(pointer, &message))
            }
            Range::All(parts) => parts.iter().find_map(|part| self.within(part, value, pointer)),
            Range::Member(key, inner) => child(inner, key, value.get(key)?),
            Range::Others(keys, inner) => {
                let mut others =
                    value.as_object()?.iter().filter(|(key, _)| !keys.contains(&key.to_string()));
                others.find_map(|(key, member)| child(inner, key, member))
            }
            Range::Item(at, inner) => child(inner, &at.to_string(), value.as_array()?.get(*at)?),
            Range::Items(inner) => {
                let mut items = value.as_array()?.iter().enumerate();
                items.find_map(|(at, item)| child(inner, &at.to_string(), item))
            }
            Range::Tagged(key, tags, inner) => {
                let tag = value.get(key)?.as_str();
                let applies = tags.is_empty() || tags.iter().any(|word| Some(&**word) == tag);
                applies.then(|| self.within(inner, value, pointer))?
            }
            Range::First(variants) => {
                let text = value.to_string();
                let (mut checker, mut steps) = (Checker::new(&text, Limits::DEFAULT), Steps::new());
                for variant in variants {
                    let takes = checker.accepts(self.graph, &variant.nodes, 0, &mut steps).ok()?;
                    let counts = takes || variant.is_attempted && self.counts_attempts;
                    let found =
                        counts.then(|| self.within(&variant.range, value, pointer)).flatten();
                    if takes || found.is_some() {
                        return found;
                    }
                }
                None
            }
            Range::Named(id) => self.within(&self.ranges.named[*id], value, pointer),
        }
    }
}
