//! Turns an object with unions or conditionals into one object that has the properties of all
//! their cases. Which properties go together is then said in words.

use std::collections::{HashMap, HashSet};

use super::merge::Merged;
use super::rewriter::Rewriter;
use super::schema::{both, is_anything, is_nothing, keyword, list, map, values};
use super::{Obstacle, words};
use crate::json::{Json, Kinds};

/// The properties that an object shows, by name.
type Shown = HashMap<String, Json>;

impl Rewriter<'_> {
    /// The root as one object.
    pub(super) fn root(&mut self) -> Result<Merged, Obstacle> {
        let mut root = self.merge(self.document.root.clone(), 0)?;
        root.kinds = root.kinds & Kinds::OBJECT;
        self.flatten(&mut root, 0)?;
        if root.kinds == Kinds::OBJECT { Ok(root) } else { Err(Obstacle::NoObject) }
    }

    /// Leaves `object` with no `rest` and no `unevaluatedProperties`.
    pub(super) fn flatten(&mut self, object: &mut Merged, depth: usize) -> Result<(), Obstacle> {
        let mut unevaluated = object.keywords.take("unevaluatedProperties");
        let closed = unevaluated.as_ref().is_some_and(is_nothing);
        let declared = object.keywords.get("additionalProperties").cloned();
        let own: HashMap<String, Json> =
            map(object.keywords.get("properties")).iter().cloned().collect();
        let mut lent = Lent::default();
        let mut groups = Vec::new();
        for rule in std::mem::take(&mut object.rest) {
            let mut cases = Vec::new();
            for branch in branches(&rule, closed) {
                let mut case = self.merge(branch.clone(), depth + 1)?;
                if case.kinds.overlaps(Kinds::OBJECT) {
                    case.kinds = Kinds::OBJECT;
                    self.flatten(&mut case, depth + 1)?;
                    cases.push(case);
                }
            }
            lent.gather(&cases, &own, union(&rule).is_some());
            groups.push((rule, cases));
        }
        self.spend(declared.as_ref().map_or(0, Json::size).saturating_mul(lent.names.len()))?;
        lent.give(object, declared.as_ref());
        let shown: Shown = map(object.keywords.get("properties")).iter().cloned().collect();

        for (rule, cases) in groups {
            if cases.iter().any(admits_other_members) && unevaluated.take().is_some() {
                object.phrases.push("have only the members that its case allows".to_owned());
            }
            match union(&rule) {
                Some(key) if object.kinds == Kinds::OBJECT => {
                    self.state_cases(object, &shown, key, cases, &mut unevaluated);
                }
                _ => {
                    let rule = without_shown(rule, &shown);
                    object.phrases.extend(self.words.phrases(&rule));
                }
            }
        }
        if let Some(others) = unevaluated.filter(|_| declared.is_none()) {
            if object.has_cases && is_nothing(&others) {
                object.phrases.push("leave out the members of cases that do not apply".to_owned());
            }
            object.keywords.set("additionalProperties", others);
        }
        Ok(())
    }

    /// Records what all the cases of a union agree on, and puts the rest into words.
    fn state_cases(
        &mut self,
        object: &mut Merged,
        shown: &Shown,
        key: &str,
        cases: Vec<Merged>,
        others: &mut Option<Json>,
    ) {
        let Some(first) = cases.first() else {
            object.kinds = object.kinds.without(Kinds::OBJECT);
            return;
        };
        let mut required = list(first.keywords.get("required")).to_vec();
        for case in &cases[1..] {
            let names: HashSet<&Json> = list(case.keywords.get("required")).iter().collect();
            required.retain(|name| names.contains(name));
        }
        if !required.is_empty() {
            object.add("required", Json::Array(required));
        }
        let is_closed = |case: &Merged| {
            case.keywords.get("additionalProperties").is_some_and(is_nothing)
                && !case.keywords.has("patternProperties")
        };
        if cases.iter().all(is_closed) {
            *others = Some(false.into());
        }
        let cases: Vec<_> = cases.into_iter().map(|case| self.state_case(shown, case)).collect();
        object.phrases.push(words::cases(key, &cases));
    }

    /// What one case wants beyond what is already shown.
    fn state_case(&mut self, shown: &Shown, mut case: Merged) -> String {
        let schema = without_shown(case.keywords.into(), shown);
        let label = schema.get("description").or(schema.get("title")).and_then(Json::as_str);
        let mut phrases = self.words.phrases(&schema);
        phrases.append(&mut case.phrases);
        words::case(label, &phrases, &schema)
    }
}

/// `schema`, with the properties that are shown in the same way reduced to their names.
/// The same goes for its `then` and `else`.
fn without_shown(mut schema: Json, shown: &Shown) -> Json {
    let Json::Object(keywords) = &mut schema else { return schema };
    for (key, value) in keywords {
        match (key.as_str(), value) {
            ("then" | "else", outcome) => *outcome = without_shown(std::mem::take(outcome), shown),
            ("properties", Json::Object(properties)) => {
                for (_, it) in
                    properties.iter_mut().filter(|(name, it)| shown.get(name) == Some(it))
                {
                    *it = true.into();
                }
            }
            _ => {}
        }
    }
    schema
}

pub(super) fn union(rule: &Json) -> Option<&'static str> {
    ["anyOf", "oneOf"].into_iter().find(|key| rule.get(key).is_some())
}

/// The subschemas of `rule` that may declare properties of the object.
fn branches(rule: &Json, closed: bool) -> Vec<&Json> {
    // An `if` only tests, but in a closed object it may be all that declares a member.
    let keys = if closed { &["then", "else", "if"][..] } else { &["then", "else"] };
    let conditional = keys.iter().filter_map(|key| rule.get(key));
    let dependent = map(rule.get("dependentSchemas")).iter().map(|(_, schema)| schema);
    let cases = list(union(rule).and_then(|key| rule.get(key)));
    cases.iter().chain(conditional).chain(dependent).collect()
}

fn admits_other_members(case: &Merged) -> bool {
    case.keywords.has("patternProperties")
        || case.keywords.get("additionalProperties").is_some_and(|others| !is_nothing(others))
}

/// The properties that cases declare, each with the different schemas that they give it.
#[derive(Default)]
struct Lent {
    names: Vec<String>,
    schemas: HashMap<String, Vec<Json>>,
    seen: HashSet<(String, Json)>,
}

impl Lent {
    /// `exhaustive` means that one of `cases` always applies.
    fn gather(&mut self, cases: &[Merged], own: &HashMap<String, Json>, exhaustive: bool) {
        let declared = || cases.iter().flat_map(|case| map(case.keywords.get("properties")));
        let mut counts: HashMap<&str, usize> = HashMap::new();
        declared().for_each(|(name, _)| *counts.entry(name).or_default() += 1);
        for property @ (name, schema) in declared() {
            let is_in_all = exhaustive && counts[name.as_str()] == cases.len();
            let is_wanted = own.get(name).is_none_or(|own| is_anything(own) && is_in_all);
            if is_wanted && !is_nothing(schema) && self.seen.insert(property.clone()) {
                let schemas = self.schemas.entry(name.clone()).or_default();
                self.names.extend(schemas.is_empty().then(|| name.clone()));
                schemas.push(schema.clone());
            }
        }
    }

    /// `others` is the object's `additionalProperties`, which does not see into its cases.
    fn give(mut self, object: &mut Merged, others: Option<&Json>) {
        if self.names.is_empty() {
            return;
        }
        let mut properties = object.keywords.take_map("properties");
        for (name, own) in &mut properties.0 {
            if let Some(schemas) = self.schemas.remove(name) {
                *own = either(schemas);
            }
        }
        for (name, schemas) in self.names.iter().filter_map(|name| self.schemas.remove_entry(name))
        {
            let schema = both(either(schemas), others.cloned().unwrap_or(true.into()));
            if !is_nothing(&schema) {
                object.has_cases = true;
                properties.0.push((name, schema));
            }
        }
        object.keywords.set("properties", properties.into());
    }
}

/// A schema that accepts what any of `schemas` does. Tags become one `enum`.
pub(super) fn either(mut schemas: Vec<Json>) -> Json {
    if schemas.len() == 1 {
        return schemas.remove(0);
    }
    if schemas.iter().any(is_anything) {
        return true.into();
    }
    let is_tag = |schema: &Json| {
        let plain = |key: &str| matches!(key, "type" | "const" | "enum" | "title" | "default");
        values(schema).is_some_and(|values| values.iter().all(|value| value.as_str().is_some()))
            && schema.get("type").is_none_or(|name| name.as_str() == Some("string"))
            && map(Some(schema)).iter().all(|(key, _)| plain(key))
    };
    if !schemas.iter().all(is_tag) {
        return keyword("anyOf", Json::Array(schemas));
    }
    let mut seen = HashSet::new();
    let tags = schemas.iter().filter_map(values).flatten().filter(|tag| seen.insert(*tag));
    Json::object([("type", "string".into()), ("enum", Json::Array(tags.cloned().collect()))])
}
