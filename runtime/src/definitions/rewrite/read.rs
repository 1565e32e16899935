//! Reads a schema's text into a [`Document`], giving every reference's target a name in `$defs`.

use std::collections::{HashMap, HashSet, VecDeque};

use super::dialect;
use super::document::Document;
use super::schema::{DEFS, Holds, Members, holds, map, subschemas, subschemas_mut};
use crate::json::Json;

/// Twice what a schema file may have, since normalising it can wrap each level in another.
const MAX_NESTING: usize = 512;

/// Parses JSON that may come from a run-time tool, and so may be nested to any depth.
pub(in crate::definitions) fn parse(text: &str) -> Result<Json, String> {
    let (mut depth, mut in_string, mut escaped) = (0_usize, false, false);
    for byte in text.bytes() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = in_string,
            b'"' => in_string = !in_string,
            b'{' | b'[' if !in_string => depth += 1,
            b'}' | b']' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_NESTING {
            return Err(format!("it is nested more than {MAX_NESTING} levels deep"));
        }
    }
    Json::parse(text).map_err(|error| format!("it is not JSON: {error}"))
}

pub(super) fn document(text: &str) -> Result<Document, String> {
    let raw = parse(text)?;
    let mut targets = Targets {
        raw: &raw,
        names: HashMap::new(),
        taken: HashSet::new(),
        pending: VecDeque::new(),
    };
    let mut root = raw.clone();
    targets.normalise(&mut root)?;
    let mut definitions = Vec::new();
    while let Some((name, target)) = targets.pending.pop_front() {
        let mut schema = target.clone();
        targets.normalise(&mut schema)?;
        definitions.push((name, schema));
    }
    Ok(Document::new(root, definitions))
}

struct Targets<'a> {
    raw: &'a Json,
    /// The name given to each reference, as it is written.
    names: HashMap<String, String>,
    taken: HashSet<String>,
    pending: VecDeque<(String, &'a Json)>,
}

impl<'a> Targets<'a> {
    fn normalise(&mut self, schema: &mut Json) -> Result<(), String> {
        let mut pending = vec![schema];
        while let Some(schema) = pending.pop() {
            match schema {
                Json::Bool(_) => continue,
                Json::Object(_) => {}
                _ => return Err("a subschema is neither an object nor a boolean".to_owned()),
            }
            if self.moves_the_base(schema) {
                return Err("a subschema has both its own `$id` and references".to_owned());
            }
            let mut members = Members::from(std::mem::take(schema));
            dialect::respell(&mut members)?;
            if let Some(key) = misshapen(&members) {
                return Err(format!("its `{key}` has the wrong JSON type"));
            }
            if let Some(Json::String(reference)) = members.get_mut("$ref") {
                *reference = format!("{DEFS}{}", self.name(reference)?);
            }
            *schema = members.into();
            pending.extend(subschemas_mut(schema).into_iter().rev());
        }
        Ok(())
    }

    /// References are looked up from the root, which is wrong beneath another resource's `$id`.
    fn moves_the_base(&self, schema: &Json) -> bool {
        let id = schema.get("$id").filter(|&id| Some(id) != self.raw.get("$id"));
        id.and_then(Json::as_str).is_some_and(|id| !id.starts_with('#')) && has_reference(schema)
    }

    fn name(&mut self, reference: &str) -> Result<String, String> {
        if let Some(name) = self.names.get(reference) {
            return Ok(name.clone());
        }
        let missing = || format!("the reference {reference:?} leads nowhere in the schema");
        let (stem, target) = self.find(reference).ok_or_else(missing)?;
        let stem = stem.replace(|it: char| !it.is_ascii_alphanumeric(), "_");
        let (mut name, mut number) = (stem.clone(), self.taken.len());
        while name.is_empty() || !self.taken.insert(name.clone()) {
            number += 1;
            name = format!("{stem}_{number}");
        }
        self.names.insert(reference.to_owned(), name.clone());
        self.pending.push_back((name.clone(), target));
        Ok(name)
    }

    /// The target of a local reference, and a word to name it by.
    fn find(&self, reference: &str) -> Option<(String, &'a Json)> {
        let (base, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        if !base.is_empty() && self.raw.get("$id")?.as_str()?.trim_end_matches('#') != base {
            return None;
        }
        let fragment = percent_decode(fragment)?;
        if fragment.is_empty() {
            return Some(("Root".to_owned(), self.raw));
        }
        let Some(pointer) = fragment.strip_prefix('/') else {
            return anchored(self.raw, &fragment).map(|target| (fragment, target));
        };
        pointer.split('/').try_fold((String::new(), self.raw), |(_, parent), token| {
            let token = token.replace("~1", "/").replace("~0", "~");
            let child = match parent {
                Json::Array(items) => items.get(token.parse::<usize>().ok()?),
                _ => parent.get(&token),
            };
            Some((token, child?))
        })
    }
}

fn has_reference(schema: &Json) -> bool {
    schema.get("$ref").is_some() || subschemas(schema).into_iter().any(has_reference)
}

/// A keyword whose value no provider would take, and that the rewriter could only drop.
fn misshapen(schema: &Members) -> Option<&str> {
    let fits = |key: &str, value: &Json| match (key, holds(key)) {
        (_, Some(Holds::List)) | ("enum", _) => value.as_array().is_some(),
        (_, Some(Holds::Map)) | ("dependentRequired", _) => value.as_object().is_some(),
        ("$ref" | "pattern", _) => value.as_str().is_some(),
        ("minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf", _)
        | ("minLength" | "maxLength" | "minItems" | "maxItems", _)
        | ("minProperties" | "maxProperties", _) => value.as_number().is_some(),
        _ => true,
    };
    schema.0.iter().find(|(key, value)| !fits(key, value)).map(|(key, _)| key.as_str())
}

fn anchored<'a>(root: &'a Json, anchor: &str) -> Option<&'a Json> {
    let mut pending = vec![root];
    while let Some(next) = pending.pop() {
        let old_style = next.get("$id").and_then(Json::as_str).and_then(|id| id.strip_prefix('#'));
        if next.get("$anchor").and_then(Json::as_str).or(old_style) == Some(anchor) {
            return Some(next);
        }
        pending.extend(subschemas(next));
        pending.extend(map(next.get("definitions")).iter().map(|(_, schema)| schema));
    }
    None
}

fn percent_decode(text: &str) -> Option<String> {
    let mut pieces = text.split('%');
    let mut bytes = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        let (digits, rest) = piece.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    String::from_utf8(bytes).ok()
}
