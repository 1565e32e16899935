//! Says in English what a provider cannot take as a keyword. Each phrase follows "must".

use std::collections::{BTreeSet, HashSet};

use super::schema::{
    DEFS, Members, is_anything, is_nothing, kinds_of_type, list, map, reference, references, values,
};
use crate::json::{Json, Kinds};

/// Below this, nested clauses are harder to read than the JSON that they stand for.
const MAX_NESTING: usize = 3;

const CLOSERS: [&str; 2] = ["additionalProperties", "unevaluatedProperties"];

#[derive(Debug, Default)]
pub(super) struct Words {
    /// The definitions that phrases have named, and that the tool's description must spell out.
    pub(super) named: BTreeSet<String>,
    nesting: usize,
}

impl Words {
    /// One phrase for each constraint of `schema`.
    pub(super) fn phrases(&mut self, schema: &Json) -> Vec<String> {
        if is_nothing(schema) {
            return vec!["not be given".to_owned()];
        }
        if self.nesting > MAX_NESTING && !is_anything(schema) {
            return vec![self.verbatim(schema)];
        }
        self.nesting += 1;
        let mut phrases = scalar(schema);
        self.array(schema, &mut phrases);
        self.object(schema, &mut phrases);
        self.dependencies(schema, &mut phrases);
        self.applicators(schema, &mut phrases);
        self.nesting -= 1;
        phrases
    }

    pub(super) fn verbatim(&mut self, schema: &Json) -> String {
        self.named.extend(references(schema).into_iter().map(str::to_owned));
        match reference(schema).filter(|_| map(Some(schema)).len() == 1) {
            Some(name) => format!("match the schema {DEFS}{name}"),
            None => format!("match the schema {schema}"),
        }
    }

    /// All of `schema` as one phrase, which can stand inside another.
    fn clause(&mut self, schema: &Json) -> String {
        match self.phrases(schema).as_slice() {
            [] => "be anything".to_owned(),
            [only] => only.clone(),
            several => format!("({})", several.join(" and ")),
        }
    }

    /// All of `schema`, to follow the name of what it applies to.
    fn aside(&mut self, schema: &Json) -> String {
        match self.phrases(schema).as_slice() {
            [] => "(of any value)".to_owned(),
            phrases => format!("(which must {})", phrases.join(" and ")),
        }
    }

    /// An `if`, to follow "when". Most test the values of members, and read best as just that.
    fn condition(&mut self, schema: &Json) -> String {
        let (properties, required) =
            (map(schema.get("properties")), strings(schema.get("required")));
        let test = |(name, property): &(String, Json)| {
            let listed = values(property).filter(|_| map(Some(property)).len() == 1)?;
            let among = if listed.len() == 1 { "" } else { "one of " };
            let absent = if required.contains(&name.as_str()) { "" } else { " or absent" };
            Some(format!("`{name}` is {among}{}{absent}", joined(listed)))
        };
        let untested = required.iter().filter(|name| properties.iter().all(|(it, _)| it != *name));
        let given = untested.map(|name| Some(format!("`{name}` is given")));
        let tests: Option<Vec<_>> = properties.iter().map(test).chain(given).collect();
        let is_plain =
            map(Some(schema)).iter().all(|(key, _)| key == "properties" || key == "required");
        match tests.filter(|tests| is_plain && !tests.is_empty()) {
            Some(tests) => tests.join(" and "),
            None => format!("the value would {}", self.clause(schema)),
        }
    }

    fn array(&mut self, schema: &Json, phrases: &mut Vec<String>) {
        let first = list(schema.get("prefixItems"));
        for (index, item) in first.iter().enumerate().filter(|(_, item)| !is_anything(item)) {
            phrases.push(format!("have item number {} {}", index + 1, self.clause(item)));
        }
        let after = if first.is_empty() { "" } else { " further" };
        match schema.get("items").filter(|items| !is_anything(items)) {
            Some(Json::Bool(false)) => phrases.push(format!("have no{after} items")),
            Some(items) => phrases.push(format!("have each{after} item {}", self.clause(items))),
            None => {}
        }
        if let Some(items) = schema.get("unevaluatedItems").filter(|items| !is_anything(items)) {
            phrases.push(format!("have any item that no rule covers {}", self.clause(items)));
        }
        if let Some(wanted) = schema.get("contains") {
            let one = Json::Number(1.into());
            let least = schema.get("minContains").unwrap_or(&one);
            let count = count(Some(least), schema.get("maxContains"), "item").unwrap_or_default();
            phrases.push(format!("{count} that would {}", self.clause(wanted)));
        }
    }

    fn object(&mut self, schema: &Json, phrases: &mut Vec<String>) {
        let properties = map(schema.get("properties"));
        let mut present = strings(schema.get("required"));
        let mut unsaid: HashSet<&str> = present.iter().copied().collect();
        for (name, property) in properties.iter().filter(|(_, it)| !is_anything(it)) {
            let required = unsaid.take(name.as_str());
            phrases.push(match (required, values(property)) {
                (None, _) if is_nothing(property) => format!("not have `{name}`"),
                (None, _) => format!("optionally have `{name}` {}", self.aside(property)),
                (Some(_), Some([only])) => format!("have `{name}` set to {only}"),
                (Some(_), _) => format!("have `{name}` {}", self.aside(property)),
            });
        }
        present.retain(|name| unsaid.contains(name));
        if !present.is_empty() {
            phrases.push(format!("have {}", names(&present)));
        }
        for (pattern, member) in map(schema.get("patternProperties")) {
            let clause = self.clause(member);
            phrases.push(format!("have any member whose name matches /{pattern}/ {clause}"));
        }
        for key in CLOSERS {
            match schema.get(key).filter(|others| !is_anything(others)) {
                Some(Json::Bool(false)) => {
                    phrases.push(match unmentioned(schema).as_slice() {
                        [] => "have no other members".to_owned(),
                        silent => format!("have no other members except {}", names(silent)),
                    });
                }
                Some(it) => phrases.push(format!("have any other member {}", self.clause(it))),
                None => {}
            }
        }
        if let Some(name) = schema.get("propertyNames").filter(|name| !is_anything(name)) {
            phrases.push(format!("have each member's name {}", self.clause(name)));
        }
    }

    fn dependencies(&mut self, schema: &Json, phrases: &mut Vec<String>) {
        for (name, needed) in map(schema.get("dependentRequired")) {
            let needed = strings(Some(needed));
            if !needed.is_empty() {
                phrases.push(format!("have {} whenever `{name}` is given", names(&needed)));
            }
        }
        for (name, needed) in map(schema.get("dependentSchemas")) {
            phrases.push(format!("{} whenever `{name}` is given", self.clause(needed)));
        }
    }

    fn applicators(&mut self, schema: &Json, phrases: &mut Vec<String>) {
        if let Some(name) = reference(schema) {
            self.named.insert(name.to_owned());
            phrases.push(format!("match the schema {DEFS}{name}"));
        }
        for part in list(schema.get("allOf")) {
            phrases.append(&mut self.phrases(part));
        }
        for key in ["anyOf", "oneOf"].into_iter().filter(|key| schema.get(key).is_some()) {
            let branches = list(schema.get(key)).iter();
            let branches: Vec<_> = branches.map(|it| case(None, &self.phrases(it), it)).collect();
            let phrase = cases(key, &branches);
            phrases.push(if self.nesting > 1 { format!("({phrase})") } else { phrase });
        }
        if let Some(refused) = schema.get("not") {
            phrases.push(format!("not {}", self.clause(refused)));
        }
        let Some(condition) = schema.get("if") else { return };
        for (key, link) in [("then", "when"), ("else", "unless")] {
            if let Some(outcome) = schema.get(key).filter(|outcome| !is_anything(outcome)) {
                let outcome = case(None, &self.phrases(outcome), outcome);
                phrases.push(format!("{outcome}, {link} {}", self.condition(condition)));
            }
        }
    }
}

/// The constraints that hold no subschema.
fn scalar(schema: &Json) -> Vec<String> {
    let text = |key| schema.get(key).and_then(Json::as_str);
    let counted = |least, most, noun| count(schema.get(least), schema.get(most), noun);
    let kinds = kinds_of_type(schema.get("type"));
    let identity = match values(schema) {
        Some([only]) => Some(format!("be {only}")),
        Some(values) => Some(format!("be one of {}", joined(values))),
        None if kinds == Kinds::ALL => None,
        None if kinds == Kinds::NONE => Some("not be given".to_owned()),
        None => Some(format!("be of type {}", kinds.names().collect::<Vec<_>>().join(" or "))),
    };
    let unique = schema.get("uniqueItems") == Some(&Json::Bool(true));
    let phrases = [
        identity,
        range(schema),
        schema.get("multipleOf").map(|step| format!("be a multiple of {step}")),
        counted("minLength", "maxLength", "character"),
        text("pattern").map(|pattern| format!("match the regular expression /{pattern}/")),
        text("format").map(|format| format!("be in the format \"{format}\"")),
        counted("minItems", "maxItems", "item"),
        unique.then(|| "have no repeated items".to_owned()),
        counted("minProperties", "maxProperties", "member"),
    ];
    phrases.into_iter().flatten().collect()
}

fn range(schema: &Json) -> Option<String> {
    const BOUNDS: [(&str, &str); 4] = [
        ("minimum", "at least"),
        ("exclusiveMinimum", "greater than"),
        ("maximum", "at most"),
        ("exclusiveMaximum", "less than"),
    ];
    let bound = |(key, relation): &(&str, &str)| Some(format!("{relation} {}", schema.get(key)?));
    let bounds: Vec<_> = BOUNDS.iter().filter_map(bound).collect();
    (!bounds.is_empty()).then(|| format!("be {}", bounds.join(" and ")))
}

fn count(least: Option<&Json>, most: Option<&Json>, noun: &str) -> Option<String> {
    let (amount, last) = match (least, most) {
        (Some(least), Some(most)) if least == most => (format!("exactly {most}"), most),
        (Some(least), Some(most)) => (format!("{least} to {most}"), most),
        (Some(least), None) => (format!("at least {least}"), least),
        (None, Some(most)) => (format!("at most {most}"), most),
        (None, None) => return None,
    };
    Some(format!("have {amount} {noun}{}", if last.to_string() == "1" { "" } else { "s" }))
}

fn strings(array: Option<&Json>) -> Vec<&str> {
    list(array).iter().filter_map(Json::as_str).collect()
}

fn joined(values: &[Json]) -> String {
    values.iter().map(Json::to_string).collect::<Vec<_>>().join(", ")
}

fn names(names: &[&str]) -> String {
    let quoted: Vec<_> = names.iter().map(|name| format!("`{name}`")).collect();
    match quoted.as_slice() {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => quoted.concat(),
    }
}

/// The properties of which a schema wants nothing, not even that they are present.
fn unmentioned(schema: &Json) -> Vec<&str> {
    let required: HashSet<&str> = strings(schema.get("required")).into_iter().collect();
    let free = map(schema.get("properties")).iter().filter(|(_, it)| is_anything(it));
    free.map(|(name, _)| name.as_str()).filter(|name| !required.contains(name)).collect()
}

/// One case of a union: the `phrases` of `schema`, and the members that it merely allows.
pub(super) fn case(label: Option<&str>, phrases: &[String], schema: &Json) -> String {
    let optional = unmentioned(schema);
    let mut parts = phrases.to_vec();
    let is_closed = CLOSERS.iter().any(|key| schema.get(key).is_some_and(is_nothing));
    if !optional.is_empty() && !is_closed {
        parts.push(format!("optionally have {}", names(&optional)));
    }
    let wanted = if parts.is_empty() { "be anything".to_owned() } else { parts.join(", and ") };
    label.map_or(wanted.clone(), |label| format!("[{}] {wanted}", label.trim()))
}

/// The union `key` of `cases`.
pub(super) fn cases(key: &str, cases: &[String]) -> String {
    let amount = if key == "oneOf" { "exactly" } else { "at least" };
    let numbered: Vec<_> = (1..).zip(cases).map(|(at, case)| format!("({at}) {case}")).collect();
    format!("fit {amount} one of these cases: {}", numbered.join("; "))
}

/// The sentences that stand for the annotations which narrow providers do not take.
pub(super) fn annotations(schema: &Json) -> Vec<String> {
    let default = schema.get("default").filter(|value| **value != Json::Null);
    let examples = Some(list(schema.get("examples"))).filter(|examples| !examples.is_empty());
    let sentences = [
        default.map(|value| format!("Default: {value}.")),
        examples.map(|examples| format!("For example: {}.", joined(examples))),
        (schema.get("deprecated") == Some(&Json::Bool(true))).then(|| "Deprecated.".to_owned()),
    ];
    sentences.into_iter().flatten().collect()
}

/// `text`, and then `sentences` on a line of their own.
pub(super) fn extend(text: &str, sentences: &[String]) -> String {
    match (text.trim_end(), sentences) {
        (_, []) => text.to_owned(),
        ("", _) => sentences.join(" "),
        (text, _) => format!("{text}\n{}", sentences.join(" ")),
    }
}

/// Adds `sentences` to a schema's description.
pub(super) fn describe(schema: &mut Members, sentences: &[String]) {
    let description = schema.get("description").and_then(Json::as_str).unwrap_or_default();
    schema.set("description", Json::String(extend(description, sentences)));
}
