//! Reports what JSON Schema would silently ignore: misspelt and misplaced keywords.

use super::assertions::kinds_named;
use super::index::Located;
use super::keyword::{Keyword, SchemaObject};
use super::state::{Lowerer, TypedKeyword};
use super::vocabulary::{self, KEYWORDS, KeywordInfo, PYDANTIC, Role, Takes};
use crate::json::quote::Quoted;
use crate::json::{Json, Kinds, Text};
use crate::schema::{Format, Node, NodeId, Notes, Problem};
use crate::slim::Collect;

/// Words of their own that happen to be a letter away from a keyword.
const NO_TYPOS: [&str; 7] = ["cost", "note", "nullability", "num", "requires", "typed", "when"];

impl<'a> Lowerer<'a> {
    /// `name` is no keyword.
    pub(super) fn report_near_miss(
        &mut self,
        schema: &SchemaObject<'a>,
        kinds: Kinds,
        name: &str,
        site: &Located<'a>,
    ) {
        let Some(meant) = near_miss(name) else { return };
        let own = kinds.without(Kinds::NULL);
        let sized =
            vocabulary::bounds_of(own).filter(|_| [Kinds::STRING, Kinds::OBJECT].contains(&own));
        let info = match (fold(name).as_str(), sized) {
            // Elsewhere it speaks of a column in a database.
            ("unique", _) if !kinds.overlaps(Kinds::ARRAY) || *site.json == Json::Bool(false) => {
                return;
            }
            ("minsize", Some([least, _])) => least,
            ("maxsize", Some([_, most])) => most,
            _ => meant,
        };
        let meant = info.name;
        let message = format!("{} is not a keyword, so it is not enforced", Quoted(name));
        // `choices: "a, b"` is no guess at a typo, but `regex: true` and `_type: "Text"` are notes.
        let is_named = (fold(name) == fold(meant) || synonym(name).is_some())
            && site.json.as_bool().is_none()
            && !["type", "$ref"].contains(&meant);
        let is_lost = match schema.get(meant) {
            // `dtype` and the like refine the type beside them.
            Some(real) if meant == "type" || real.same_value(site.json) => false,
            _ => is_named || could_hold(info, site.json),
        };
        let problem = self.unenforced(is_lost, &site.location, &message);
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
        notes.annotations.push(("format".into(), name.into()));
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
    pub(super) fn report_other_types(&mut self, schema: &SchemaObject<'a>, node: &Node) {
        let counts = |it: &Keyword<'_, '_>| match it.name {
            "format" => node.format.is_some(),
            // As a flag, it speaks of the property and not of its value.
            "required" if it.site.json.as_bool().is_some() => false,
            _ => it.info.kinds().is_some() && !is_vacuous(*it),
        };
        let keywords = schema
            .each()
            .filter(counts)
            .map(|it| (it.info, it.site.location.clone()))
            .collect_vec();
        if node.kinds != Kinds::ALL {
            self.report_wrong_types(schema.id, node.kinds, node.format, &keywords);
        } else if !keywords.is_empty() {
            self.untyped.insert(schema.id, keywords);
        }
    }

    /// For schemas that take their type from references and branches, or from the schema that they
    /// are written in. No chain may loop.
    pub(super) fn report_other_inherited_types(&mut self) {
        let mut around = vec![None; self.graph.ids().len()];
        // A schema has a lower id than the parts that are written in it.
        for id in self.graph.ids() {
            let (node, outer) = (&self.graph[id], around[id as usize]);
            // A part that takes only objects loses nothing: no value of another type passes it.
            let outer = outer.filter(|_| !node.implies_object);
            if outer.is_none() && !node.applies_in_place() {
                continue;
            }
            let (kinds, format) =
                (self.graph.kinds(&[id]) & outer.unwrap_or(Kinds::ALL), node.format);
            let written = node.appliers().into_iter().skip(self.graph.notes(id).references);
            for part in written.filter(|_| kinds != Kinds::ALL) {
                around[part as usize] = Some(kinds);
            }
            let keywords = self.untyped.remove(&id).unwrap_or_default();
            self.report_wrong_types(id, kinds, format, &keywords);
        }
    }

    fn report_wrong_types(
        &mut self,
        id: NodeId,
        kinds: Kinds,
        format: Option<Format>,
        keywords: &[TypedKeyword],
    ) {
        let kinds = kinds.without(Kinds::NULL);
        if keywords.iter().all(|(it, _)| it.kinds().is_none_or(|of| of.overlaps(kinds))) {
            return;
        }
        let (own, instead) = match vocabulary::bounds_of(kinds) {
            Some([least, most]) => {
                (subject(least), format!("write `{}` or `{}`", least.name, most.name))
            }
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
        for &(keyword @ &KeywordInfo { name, role, .. }, ref location) in keywords {
            let (claim, help) = match role {
                _ if is_unit && name == "format" => continue,
                Role::Bounds(of) if !of.overlaps(kinds) => ("bounds", instead.as_str()),
                Role::Describes(of) if !of.overlaps(kinds) => ("describes", "change the type"),
                _ => continue,
            };
            let other = subject(keyword);
            let message = format!("`{name}` {claim} {other}, so it is not enforced on {own}");
            // Widely used tools have this and must build, and it could be meant of either type.
            let is_tolerated = name == "items" && kinds.overlaps(Kinds::OBJECT);
            let problem = self.unenforced(!is_tolerated, location, &message);
            self.report(id, problem.at_key().help(format!("{help}{inside}")));
        }
    }

    /// Whether `value` says what only a schema would.
    fn is_like_a_schema(&self, value: &Json) -> bool {
        value.as_object().unwrap_or_default().iter().any(|(name, value)| {
            ["description", "$ref"].contains(&name.as_str()) && value.as_str().is_some()
                || self.keyword_named(name, value).is_some_and(|it| could_hold(it, value))
                    && PYDANTIC.iter().all(|bound| bound.name != name)
        })
    }

    /// Left alone, `{"city": {"type": "string"}}` is a schema of unknown keywords, and takes no arguments.
    pub(super) fn report_stray_parameters(&mut self, id: NodeId, root: &Located<'a>) {
        let members = root.json.as_object().unwrap_or_default();
        let keywords =
            || members.iter().filter_map(|(name, it)| Some((self.keyword_named(name, it)?, it)));
        let is_bare = keywords().all(|(it, _)| ["type", "required"].contains(&it.name));
        let names_a_type = |value: &Json| value.as_str().and_then(kinds_named).is_some();
        let is_stray = |(name, value): &&(Text, Json)| match name.as_str() {
            _ if name.starts_with("x-")
                || vocabulary::is_structural(name, self.reading)
                || self.keyword_named(name, value).is_some() =>
            {
                false
            }
            "default" | "example" | "examples" => {
                is_bare && value.get("type").is_some_and(names_a_type)
            }
            "title" | "description" => self.is_like_a_schema(value),
            _ => names_a_type(value) || self.is_like_a_schema(value),
        };
        let declares = |it: &KeywordInfo| it.role == Role::Applies || it.takes == Takes::SchemaMap;
        if !keywords().any(|(it, value)| declares(it) && !is_empty(value))
            && let Some((name, _)) = members.iter().find(is_stray)
        {
            let message =
                format!("{} looks like a parameter, but is not under `properties`", Quoted(name));
            let help = "write {\"type\": \"object\", \"properties\": {...}}; as it is, the tool declares no parameters";
            let problem = self.unenforced(true, &root.location.child(name), &message);
            self.report(id, problem.at_key().help(help));
        }
    }
}

/// The type that `keyword` applies to, in words.
fn subject(keyword: &KeywordInfo) -> &'static str {
    match keyword.kinds() {
        Some(Kinds::NUMBER) => "a number",
        Some(Kinds::STRING) => "a string",
        Some(Kinds::ARRAY) => "an array",
        _ => "an object",
    }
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

fn synonym(keyword: &str) -> Option<&'static KeywordInfo> {
    let written = fold(keyword);
    KEYWORDS.iter().find(|known| known.synonyms.contains(&written.as_str()))
}

/// The constraint that an unknown keyword was probably meant to be.
fn near_miss(keyword: &str) -> Option<&'static KeywordInfo> {
    if keyword.len() > 32
        || NO_TYPOS.contains(&keyword)
        || vocabulary::ANNOTATIONS.contains(&keyword)
    {
        return None;
    }
    let written = fold(keyword);
    let present = letters(&written);
    synonym(keyword).or_else(|| {
        let near = KEYWORDS.iter().filter_map(|known @ KeywordInfo { name, .. }| {
            // The dollar counts only where it was written, so `href` is not near `$ref`.
            let length =
                name.len() - usize::from(name.starts_with('$') && !keyword.starts_with('$'));
            let typos = usize::from(length >= 4) + usize::from(length >= 12);
            // A typo adds at most one letter, and loses at most one.
            let is_worth_comparing = name.len().abs_diff(written.len()) <= typos + 1
                && (present ^ letters(name)).count_ones() as usize <= 2 * typos;
            let distance =
                is_worth_comparing.then(|| strsim::osa_distance(&written, &fold(name)))?;
            (distance <= typos).then_some((distance, known))
        });
        near.min_by_key(|(distance, _)| *distance).map(|(_, known)| known)
    })
}

/// A bit for each ASCII letter in `word`, in either case.
fn letters(word: &str) -> u32 {
    word.bytes().filter(u8::is_ascii_alphabetic).fold(0, |bits, letter| bits | 1 << (letter % 32))
}

/// Whether `value` is of the kind that `keyword` takes.
fn could_hold(keyword: &KeywordInfo, value: &Json) -> bool {
    match keyword.takes {
        Takes::Value => true,
        Takes::Types => {
            let names = value.as_array().unwrap_or(std::slice::from_ref(value));
            names.iter().all(|name| name.as_str().and_then(kinds_named).is_some())
        }
        Takes::Reference => value.as_str().is_some_and(|it| it.starts_with('#')),
        Takes::Text => value.as_str().is_some(),
        Takes::Flag => value.as_bool().is_some(),
        Takes::Keys => matches!(value, Json::Array(_) | Json::Bool(true)),
        Takes::Values | Takes::Schemas => value.as_array().is_some(),
        Takes::Number => {
            value.as_number().is_some()
                || value.as_str().is_some_and(|it| it.parse::<f64>().is_ok())
        }
        Takes::Schema | Takes::SchemaMap | Takes::KeysByKey => {
            matches!(value, Json::Object(_) | Json::Bool(false))
        }
    }
}
