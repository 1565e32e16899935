//! Lowers the keywords that hold no subschema.

use std::cmp::Ordering::{Greater, Less};
use std::collections::HashSet;

use super::keyword::Keyword;
use super::state::{Lowerer, too_costly};
use crate::json::quote::Quoted;
use crate::json::suggest::misspelt;
use crate::json::{Identity, Json, Kinds, Number, Numeral, Text};
use crate::pattern;
use crate::schema::Field;
use crate::schema::{Location, Node, Notes, Pattern, Problem};
use crate::slim::{Collect, PushAll, SmallSet};

impl<'a> Lowerer<'a> {
    /// A keyword that is not one of them is passed on to the applicators.
    pub(super) fn lower_keyword(
        &mut self,
        keyword: Keyword<'a, '_>,
        node: &mut Node,
        notes: &mut Notes,
    ) -> Result<(), Problem> {
        let json = keyword.site.json;
        // Draft 4 and OpenAPI 3.0 make a bound exclusive with a flag beside it.
        let flagged = |flag: &str| keyword.schema.is_set(flag);
        // Pydantic can write one bound under two names, and both then hold.
        let tighten = |bound: &mut Option<Number>, tighter| {
            let new = number(keyword)?;
            bound.take_if(|old| new.numeral().compare(old.numeral()) == tighter);
            bound.get_or_insert(new);
            Ok::<_, Problem>(())
        };
        match keyword.name {
            "type" => node.kinds = kinds(keyword)?,
            "enum" => {
                restrict(node, json.as_array().ok_or_else(|| keyword.must_be("a list of values"))?)
            }
            "const" => restrict(node, std::slice::from_ref(json)),
            "minimum" if flagged("exclusiveMinimum") => {
                tighten(&mut node.exclusive_minimum, Greater)?
            }
            "maximum" if flagged("exclusiveMaximum") => tighten(&mut node.exclusive_maximum, Less)?,
            "minimum" | "ge" => tighten(&mut node.minimum, Greater)?,
            "maximum" | "le" => tighten(&mut node.maximum, Less)?,
            "exclusiveMinimum" | "exclusiveMaximum" if json.as_bool().is_some() => {
                flag_has_bound(keyword)?
            }
            "exclusiveMinimum" | "gt" => tighten(&mut node.exclusive_minimum, Greater)?,
            "exclusiveMaximum" | "lt" => tighten(&mut node.exclusive_maximum, Less)?,
            "multipleOf" => node.multiple_of = Some(step(keyword)?),
            "pattern" => {
                let source = json.as_str().ok_or_else(|| keyword.must_be("a string"))?;
                node.pattern = Some(self.pattern(source, &keyword.site.location)?);
            }
            "format" => return self.lower_format(keyword, node, notes),
            "uniqueItems" => node.unique_items = flag(keyword)?,
            "nullable" => drop(flag(keyword)?),
            // On a property, the flag is read by the object that has it.
            "required" if json.as_bool().is_some() => {}
            "required" => require(
                node,
                names(json).ok_or_else(|| keyword.must_be("a list of property names"))?,
            ),
            name => match node.field_mut(name) {
                Some(Field::Count(slot)) => *slot = Some(count(keyword)?),
                _ => return self.lower_applicator(keyword, node, notes),
            },
        }
        self.spend(json.size());
        Ok(())
    }

    /// Equal patterns are compiled, and paid for, once.
    pub(super) fn pattern(
        &mut self,
        source: &str,
        location: &Location,
    ) -> Result<Pattern, Problem> {
        if let Some(known) = self.patterns.get(source) {
            return Ok(known.clone());
        }
        if self.is_over_budget() {
            return Err(too_costly(location));
        }
        let (outcome, cost) = pattern::compile(source);
        self.spend(cost);
        let pattern = outcome.map_err(|why| {
            Problem::error(location, "this pattern is not a valid ECMA-262 regular expression")
                .help(why)
        })?;
        self.patterns.insert(source.to_owned(), pattern.clone());
        Ok(pattern)
    }
}

pub(super) fn names(json: &Json) -> Option<Vec<Text>> {
    let name = |name: &Json| if let Json::String(name) = name { Some(name.clone()) } else { None };
    json.as_array()?.iter().map(name).try_collect_vec()
}

pub(super) fn require(node: &mut Node, names: Vec<Text>) {
    let mut seen = SmallSet::of(node.required.iter().map(Text::as_str));
    let new = names.iter().filter(|name| seen.insert(name.as_str())).cloned().collect_vec();
    node.required.reserve_exact(new.len());
    node.required.push_all(new);
}

/// A type's name in any case, or as Python spells it.
pub(super) fn kinds_named(name: &str) -> Option<Kinds> {
    const PYTHON: [(&str, Kinds); 8] = [
        ("any", Kinds::ALL),
        ("dict", Kinds::OBJECT),
        ("list", Kinds::ARRAY),
        ("tuple", Kinds::ARRAY),
        ("str", Kinds::STRING),
        ("int", Kinds::INTEGER),
        ("float", Kinds::NUMBER),
        ("bool", Kinds::BOOLEAN),
    ];
    let is_it = |(known, _): &&(&str, Kinds)| known.eq_ignore_ascii_case(name);
    Kinds::NAMED.iter().find(is_it).or_else(|| PYTHON.iter().find(is_it)).map(|(_, kinds)| *kinds)
}

fn kinds(keyword: Keyword<'_, '_>) -> Result<Kinds, Problem> {
    let one = |json: &Json, location: &Location| {
        // YAML reads a bare `null` in a list of types as the value.
        let name = if *json == Json::Null { Some("null") } else { json.as_str() };
        let name = name.ok_or_else(|| keyword.must_be("a type's name, or a list of them"))?;
        kinds_named(name).ok_or_else(|| {
            let format =
                misspelt(name, ["date-time", "date", "time", "duration", "email", "uri", "uuid"]);
            let help = match (misspelt(name, Kinds::NAMED.map(|(name, _)| name)), format) {
                (Some(meant), _) => format!("did you mean \"{meant}\"?"),
                (_, Some(format)) => format!(r#"write {{"type": "string", "format": "{format}"}}"#),
                _ => {
                    "the types are string, number, integer, boolean, array, object and null".into()
                }
            };
            Problem::error(location, format!("{} is not a type", Quoted(name))).help(help)
        })
    };
    let site = &keyword.site;
    let Json::Array(names) = site.json else { return one(site.json, &site.location) };
    let mut each =
        names.iter().enumerate().map(|(at, name)| one(name, &site.location.child(&at.to_string())));
    each.try_fold(Kinds::NONE, |all, kinds| Ok(all | kinds?))
}

fn restrict(node: &mut Node, allowed: &[Json]) {
    if let Some(values) = &mut node.values {
        let allowed: HashSet<Identity<'_>> = allowed.iter().map(Identity::of).collect_set();
        values.retain(|value| allowed.contains(&Identity::of(value)));
    }
    node.values.get_or_insert_with(|| allowed.to_vec());
}

fn flag(keyword: Keyword<'_, '_>) -> Result<bool, Problem> {
    keyword.site.json.as_bool().ok_or_else(|| keyword.must_be("true or false"))
}

fn flag_has_bound(keyword: Keyword<'_, '_>) -> Result<(), Problem> {
    let bound = if keyword.name == "exclusiveMinimum" { "minimum" } else { "maximum" };
    if flag(keyword)? && keyword.schema.get(bound).is_none() {
        return Err(keyword
            .must_be("a number")
            .help(format!("as a flag, it needs a `{bound}` beside it")));
    }
    Ok(())
}

fn number(keyword: Keyword<'_, '_>) -> Result<Number, Problem> {
    let number = match keyword.site.json {
        Json::Number(number) => Some(number.clone()),
        // Gemini's JSON form quotes 64-bit numbers.
        Json::String(text) => Number::parse(text),
        _ => None,
    };
    let number = number.ok_or_else(|| keyword.must_be("a number"))?;
    if !number.numeral().to_f64().is_finite() {
        return Err(keyword
            .must_be("within the range of a 64-bit float")
            .help("leave it out for no bound"));
    }
    Ok(number)
}

fn step(keyword: Keyword<'_, '_>) -> Result<Number, Problem> {
    let step = number(keyword)?;
    if step.numeral().to_f64() <= 0.0 {
        return Err(keyword.must_be("greater than 0"));
    }
    if step.numeral().significant_digits() > Numeral::MAX_STEP_DIGITS {
        return Err(keyword.must_be(&format!(
            "written with at most {} significant digits",
            Numeral::MAX_STEP_DIGITS
        )));
    }
    Ok(step)
}

fn count(keyword: Keyword<'_, '_>) -> Result<u64, Problem> {
    let count = number(keyword)
        .ok()
        .filter(|count| count.numeral().is_integer() && count.numeral().to_f64() >= 0.0);
    let count = count.ok_or_else(|| keyword.must_be("a whole number, 0 or more"))?;
    Ok(count.numeral().to_integer().and_then(|count| u64::try_from(count).ok()).unwrap_or(u64::MAX))
}
