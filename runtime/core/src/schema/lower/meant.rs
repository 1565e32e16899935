//! Finds constraints that were evidently meant, and that the standard would pass over.

use std::collections::HashMap;

use super::assertions::kinds_named;
use super::draft;
use super::index::Site;
use super::keyword::{Constraints, Keyword};
use super::state::{Lowerer, Typed};
use crate::json::quote::Quoted;
use crate::json::{Json, Kinds};
use crate::schema::{Format, Node, NodeId, Notes, Problem};

/// What other libraries call a keyword, folded.
const SYNONYMS: [(&[&str], &str); 11] = [
    (&["min", "ge", "gte", "minvalue"], "minimum"),
    (&["max", "le", "lte", "maxvalue"], "maximum"),
    (&["gt", "exclusivemin"], "exclusiveMinimum"),
    (&["lt", "exclusivemax"], "exclusiveMaximum"),
    (&["minlen"], "minLength"),
    (&["maxlen"], "maxLength"),
    (&["regex", "regexp"], "pattern"),
    (&["choices", "allowedvalues"], "enum"),
    (&["minsize"], "minItems"),
    (&["maxsize"], "maxItems"),
    (&["unique"], "uniqueItems"),
];
/// Words of their own that happen to be a letter away from a keyword.
const NO_TYPOS: [&str; 7] = ["cost", "note", "nullability", "num", "requires", "typed", "when"];

/// Keywords that bound one type, with what to write for each of the others.
const BOUNDS: [(Kinds, &str, &[&str]); 4] = [
    (
        Kinds::NUMBER,
        "a number",
        &[
            "minimum",
            "maximum",
            "exclusiveMinimum",
            "exclusiveMaximum",
            "multipleOf",
            "ge",
            "le",
            "gt",
            "lt",
        ],
    ),
    (Kinds::STRING, "a string", &["minLength", "maxLength", "pattern"]),
    (Kinds::ARRAY, "an array", &["minItems", "maxItems", "uniqueItems"]),
    (Kinds::OBJECT, "an object", &["minProperties", "maxProperties"]),
];

/// Keywords that describe what is inside one type.
const SHAPES: [(Kinds, &str, &[&str]); 3] = [
    (
        Kinds::OBJECT,
        "an object",
        &[
            "properties",
            "patternProperties",
            "additionalProperties",
            "unevaluatedProperties",
            "propertyNames",
            "required",
            "dependencies",
            "dependentRequired",
            "dependentSchemas",
        ],
    ),
    (Kinds::ARRAY, "an array", &["items", "prefixItems", "unevaluatedItems", "contains"]),
    (Kinds::STRING, "a string", &["format"]),
];

/// Keywords through which a root can declare parameters.
const DECLARING: [&str; 12] = [
    "properties",
    "patternProperties",
    "$ref",
    "$dynamicRef",
    "$recursiveRef",
    "allOf",
    "anyOf",
    "oneOf",
    "then",
    "else",
    "dependencies",
    "dependentSchemas",
];

impl<'a> Lowerer<'a, '_> {
    /// `name` is no keyword.
    pub(super) fn report_near_miss(
        &mut self,
        schema: &Constraints<'a>,
        kinds: Kinds,
        name: &str,
        site: &Site<'a>,
    ) {
        let Some(meant) = near_miss(name) else { return };
        let meant = match (fold(name).as_str(), kinds.without(Kinds::NULL)) {
            // Elsewhere it speaks of a column in a database.
            ("unique", _) if !kinds.overlaps(Kinds::ARRAY) || *site.json == Json::Bool(false) => {
                return;
            }
            ("minsize", Kinds::STRING) => "minLength",
            ("maxsize", Kinds::STRING) => "maxLength",
            ("minsize", Kinds::OBJECT) => "minProperties",
            ("maxsize", Kinds::OBJECT) => "maxProperties",
            _ => meant,
        };
        let message = format!("{} is not a keyword, so it is not enforced", Quoted(name));
        // `choices: "a, b"` is no guess at a typo, but `regex: true` and `_type: "Text"` are notes.
        let is_named = (fold(name) == fold(meant) || synonym(name).is_some())
            && site.json.as_bool().is_none()
            && !["type", "$ref"].contains(&meant);
        let is_lost = match schema.get(meant) {
            // `dtype` and the like refine the type beside them.
            Some(real) if meant == "type" || real.same_value(site.json) => false,
            _ => is_named || could_hold(meant, site.json),
        };
        let problem = self.unenforced_if(is_lost, &site.location, message);
        let help = format!("did you mean `{meant}`? An annotation of your own can start with `x-`");
        self.report(schema.id, problem.at_key().help(help));
    }

    pub(super) fn lower_format(
        &mut self,
        keyword: Keyword<'a, '_>,
        node: &mut Node,
        notes: &mut Notes,
    ) -> Result<(), Problem> {
        let name = keyword.site.json.as_str().ok_or_else(|| keyword.must_be("a string"))?;
        node.format = Format::from_name(name).filter(|_| self.is_strict());
        if node.format.is_some() {
            return Ok(());
        }
        self.spend(name.len());
        notes.annotations.push(("format".to_owned(), name.into()));
        let is_respelt = |format: &Format| name.len() < 32 && fold(name) == fold(format.name());
        match Format::ALL.into_iter().find(is_respelt).filter(|_| self.is_strict()) {
            Some(meant) => {
                let message = format!("{} is not a format, so it is not enforced", Quoted(name));
                let help = format!("did you mean \"{}\"?", meant.name());
                Err(Problem::error(&keyword.site.location, message).help(help))
            }
            None => Ok(()),
        }
    }

    /// Reports keywords that belong to none of the schema's types, or notes them until those are known.
    pub(super) fn report_other_types(&mut self, schema: &Constraints<'a>, node: &Node) {
        let counts = |it: &Keyword<'_, '_>| match it.name {
            "format" => node.format.is_some(),
            // As a flag, it speaks of the property and not of its value.
            "required" if it.site.json.as_bool().is_some() => false,
            name => type_of(name).is_some() && !is_vacuous(*it),
        };
        let keywords: Vec<Typed> =
            schema.each().filter(counts).map(|it| (it.name, it.site.location.clone())).collect();
        if node.kinds != Kinds::ALL {
            self.report_misfits(schema.id, node.kinds, node.format, &keywords);
        } else if !keywords.is_empty() {
            self.untyped.insert(schema.id, keywords);
        }
    }

    /// For schemas that take their type from references and branches, or from the schema that they
    /// are written in. No chain may loop.
    pub(super) fn report_other_inherited_types(&mut self) {
        let mut around = HashMap::new();
        // A schema has a lower id than the parts that are written in it.
        for id in self.graph.ids() {
            let (node, outer) = (&self.graph[id], around.remove(&id));
            // A part that takes only objects loses nothing: no value of another type passes it.
            let outer = outer.filter(|_| !node.implies_object);
            if outer.is_none() && !node.applies_in_place() {
                continue;
            }
            let (kinds, format) =
                (self.graph.kinds(&[id]) & outer.unwrap_or(Kinds::ALL), node.format);
            let written = node.appliers().into_iter().skip(self.graph.notes(id).references);
            around.extend(written.filter(|_| kinds != Kinds::ALL).map(|part| (part, kinds)));
            let keywords = self.untyped.remove(&id).unwrap_or_default();
            self.report_misfits(id, kinds, format, &keywords);
        }
    }

    fn report_misfits(
        &mut self,
        id: NodeId,
        kinds: Kinds,
        format: Option<Format>,
        keywords: &[Typed],
    ) {
        let kinds = kinds.without(Kinds::NULL);
        let (own, instead) = match BOUNDS.iter().find(|(of, ..)| of.overlaps(kinds)) {
            Some((_, own, bounds)) => (*own, format!("write `{}` or `{}`", bounds[0], bounds[1])),
            None if kinds == Kinds::BOOLEAN => ("a boolean", "remove it".to_owned()),
            None => return,
        };
        let inside = if kinds == Kinds::ARRAY { ", or move it under `items`" } else { "" };
        // On a number, these say that it counts days or seconds.
        let is_unit = kinds.overlaps(Kinds::NUMBER)
            && !kinds.overlaps(Kinds::ARRAY)
            && matches!(
                format,
                Some(Format::Date | Format::Time | Format::DateTime | Format::Duration)
            );
        for (name, location) in keywords.iter().filter(|(name, _)| !(is_unit && *name == "format"))
        {
            let Some((_, other, _)) = type_of(name).filter(|(of, ..)| !of.overlaps(kinds)) else {
                continue;
            };
            let (claim, help) = match BOUNDS.iter().any(|(.., names)| names.contains(name)) {
                true => ("bounds", instead.as_str()),
                false => ("describes", "change the type"),
            };
            let message = format!("`{name}` {claim} {other}, so it is not enforced on {own}");
            // Widely used tools have this and must build, and it could be meant of either type.
            let is_let_be = *name == "items" && kinds.overlaps(Kinds::OBJECT);
            let problem = self.unenforced_if(!is_let_be, location, message);
            self.report(id, problem.at_key().help(format!("{help}{inside}")));
        }
    }

    /// Whether `value` says what only a schema would.
    fn is_like_a_schema(&self, value: &Json) -> bool {
        value.as_object().unwrap_or_default().iter().any(|(name, value)| {
            ["description", "$ref"].contains(&name.as_str()) && value.as_str().is_some()
                || self.constraint_named(name, value).is_some_and(|it| could_hold(it, value))
        })
    }

    /// Left alone, `{"city": {"type": "string"}}` is a schema of unknown keywords, and takes no arguments.
    pub(super) fn report_stray_parameters(&mut self, id: NodeId, root: &Site<'a>) {
        let members = root.json.as_object().unwrap_or_default();
        let keywords =
            || members.iter().filter_map(|(name, it)| Some((self.constraint_named(name, it)?, it)));
        let is_bare = keywords().all(|(name, _)| ["type", "required"].contains(&name));
        let names_a_type = |value: &Json| value.as_str().and_then(kinds_named).is_some();
        let is_stray = |(name, value): &&(String, Json)| match name.as_str() {
            _ if name.starts_with("x-")
                || draft::is_structural(name, self.reading)
                || self.constraint_named(name, value).is_some() =>
            {
                false
            }
            "default" | "example" | "examples" => {
                is_bare && value.get("type").is_some_and(names_a_type)
            }
            "title" | "description" => self.is_like_a_schema(value),
            _ => names_a_type(value) || self.is_like_a_schema(value),
        };
        if !keywords().any(|(name, value)| DECLARING.contains(&name) && !is_empty(value))
            && let Some((name, _)) = members.iter().find(is_stray)
        {
            let message =
                format!("{} looks like a parameter, but is not under `properties`", Quoted(name));
            let help = "write {\"type\": \"object\", \"properties\": {...}}; as it is, the tool declares no parameters";
            let problem = self.unenforced(&root.location.child(name), message);
            self.report(id, problem.at_key().help(help));
        }
    }
}

/// The one type that `keyword` applies to, with its name.
fn type_of(keyword: &str) -> Option<&'static (Kinds, &'static str, &'static [&'static str])> {
    BOUNDS.iter().chain(&SHAPES).find(|(.., names)| names.contains(&keyword))
}

/// Some generators write every keyword, with a value that allows all, or close every schema.
pub(super) fn is_vacuous(keyword: Keyword<'_, '_>) -> bool {
    match keyword.site.json {
        Json::Bool(_) if keyword.name.ends_with("Properties") => true,
        Json::Bool(flag) => {
            *flag
                == ["items", "additionalItems", "unevaluatedItems", "propertyNames"]
                    .contains(&keyword.name)
        }
        Json::String(text) => ["", ".*", "^.*$"].contains(&text.as_str()),
        Json::Number(number) => keyword.name.starts_with("min") && number.numeral().to_f64() == 0.0,
        other => is_empty(other),
    }
}

fn is_empty(value: &Json) -> bool {
    *value == Json::Null
        || value.as_array().is_some_and(<[_]>::is_empty)
        || value.as_object().is_some_and(<[_]>::is_empty)
}

fn fold(word: &str) -> String {
    word.to_lowercase().replace(['_', '-', ' ', '$'], "")
}

fn synonym(keyword: &str) -> Option<&'static str> {
    let written = fold(keyword);
    SYNONYMS.iter().find(|(words, _)| words.contains(&written.as_str())).map(|(_, name)| *name)
}

/// The constraint that an unknown keyword was probably meant to be.
fn near_miss(keyword: &str) -> Option<&'static str> {
    if keyword.len() > 32 || NO_TYPOS.contains(&keyword) || draft::ANNOTATIONS.contains(&keyword) {
        return None;
    }
    let written = fold(keyword);
    synonym(keyword).or_else(|| {
        let near = draft::constraints().filter_map(|name| {
            // The dollar counts only where it was written, so `href` is not near `$ref`.
            let length =
                name.len() - usize::from(name.starts_with('$') && !keyword.starts_with('$'));
            let typos = usize::from(length >= 4) + usize::from(length >= 12);
            let is_worth_comparing = name.len().abs_diff(written.len()) <= typos + 1;
            let distance =
                is_worth_comparing.then(|| strsim::osa_distance(&written, &fold(name)))?;
            (distance <= typos).then_some((distance, name))
        });
        near.min_by_key(|(distance, _)| *distance).map(|(_, name)| name)
    })
}

/// Whether `value` is of the kind that `keyword` takes.
fn could_hold(keyword: &str, value: &Json) -> bool {
    match keyword {
        "const" => true,
        "type" => {
            let names = value.as_array().unwrap_or(std::slice::from_ref(value));
            names.iter().all(|name| name.as_str().and_then(kinds_named).is_some())
        }
        "$ref" | "$dynamicRef" | "$recursiveRef" => {
            value.as_str().is_some_and(|it| it.starts_with('#'))
        }
        "pattern" | "format" => value.as_str().is_some(),
        "nullable" | "uniqueItems" => value.as_bool().is_some(),
        "required" => matches!(value, Json::Array(_) | Json::Bool(true)),
        "enum" | "allOf" | "anyOf" | "oneOf" | "prefixItems" => value.as_array().is_some(),
        _ if ["min", "max", "exclusive", "multiple"].iter().any(|it| keyword.starts_with(it)) => {
            value.as_number().is_some()
                || value.as_str().is_some_and(|it| it.parse::<f64>().is_ok())
        }
        _ => matches!(value, Json::Object(_) | Json::Bool(false)),
    }
}
