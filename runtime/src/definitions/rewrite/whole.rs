//! The few changes needed by providers that take all of JSON Schema below the root.

use super::document::Document;
use super::schema::{
    Members, both, is_nothing, keyword, kinds_of_type, references, subschemas_mut,
};
use super::subset::is_claude_key;
use super::words;
use crate::definitions::Provider;
use crate::json::Json;
use crate::rules::Kinds;

/// `root` with the definitions that it needs.
pub(super) fn with_definitions(root: Json, document: &Document) -> Json {
    let names = document.reachable(references(&root));
    if names.is_empty() {
        return root;
    }
    let definitions = Json::object(names.iter().map(|&it| (it, document.definition(it).clone())));
    let mut root = Members::from(root);
    root.set("$defs", definitions);
    root.into()
}

/// Gives the root the form that clients' types expect: `type`, and `properties` that are objects.
pub(super) fn object_root(mut root: Members) -> Json {
    root.take("type");
    root.0.insert(0, ("type".to_owned(), "object".into()));
    if !root.has("properties") {
        root.0.insert(1, ("properties".to_owned(), Members::default().into()));
    }
    if let Some(Json::Object(properties)) = root.get_mut("properties") {
        for (_, schema) in properties.iter_mut().filter(|(_, it)| it.as_bool().is_some()) {
            let anything = Members::default().into();
            *schema = if is_nothing(schema) { keyword("not", anything) } else { anything };
        }
    }
    root.into()
}

/// Respells what `provider` refuses, with no change to what the schema accepts.
pub(super) fn mend(root: &mut Json, provider: Provider) {
    let mut pending = vec![root];
    while let Some(schema) = pending.pop() {
        if schema.as_object().is_none() {
            continue;
        }
        let mut members = Members::from(std::mem::take(schema));
        let is_array =
            members.get("type").is_some_and(|it| kinds_of_type(Some(it)).overlaps(Kinds::ARRAY));
        if provider.is_openai() && is_array && !members.has("items") {
            let further = members.get("unevaluatedItems").cloned();
            members.set("items", further.unwrap_or(Members::default().into()));
        }
        if provider.has_claude_rules() {
            names_to_patterns(&mut members);
        }
        *schema = members.into();
        pending.extend(subschemas_mut(schema));
    }
}

/// Claude restricts the keys of `properties`, but a pattern can match any one name.
fn names_to_patterns(schema: &mut Members) {
    let Some(Json::Object(properties)) = schema.get_mut("properties") else { return };
    let refused: Vec<_> = properties.extract_if(.., |(name, _)| !is_claude_key(name)).collect();
    if refused.is_empty() {
        return;
    }
    let mut patterns = schema.take_map("patternProperties");
    let mut sentences = Vec::new();
    for (name, property) in refused {
        let pattern = format!("^{}$", escape(&name));
        let known = patterns.take(&pattern).unwrap_or(true.into());
        patterns.set(&pattern, both(known, property));
        sentences.push(format!("Takes a member named `{name}`: see patternProperties."));
    }
    schema.set("patternProperties", patterns.into());
    let description = schema.get("description").and_then(Json::as_str).unwrap_or_default();
    schema.set("description", Json::String(words::extend(description, &sentences)));
}

fn escape(name: &str) -> String {
    let escaped =
        |it: char| r"\^$.*+?()[]{}|/".contains(it).then_some('\\').into_iter().chain([it]);
    name.chars().flat_map(escaped).collect()
}
