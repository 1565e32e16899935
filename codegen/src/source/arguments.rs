//! Converts the `arguments` list of Docker's MCP catalogue to JSON Schema.

use toolcast_core::json::Json;
use toolcast_core::slim::Collect;

use super::SchemaSource;
use super::value::{Converted, Member, Value};
use crate::diagnostic::{Problem, misspelt};

pub(super) fn convert(list: &Value<'_>, problems: &mut Vec<Problem>) -> SchemaSource {
    let (mut properties, mut required) = (Converted::default(), Vec::new());
    for argument in list.items() {
        let Some(name) = argument.text("name") else {
            let help = r#"write it like `{"name": "city", "type": "string"}`"#;
            problems.push(Problem::error(&argument.place, "this argument has no name").help(help));
            continue;
        };
        if let Some(first) = properties.origin(name) {
            let message = format!("two arguments are named `{name}`");
            let problem = Problem::error(&argument.place.child("name"), message)
                .help("rename one of them, or remove it")
                .also(&first.child("name"), "the first is here");
            problems.push(problem);
            continue;
        }
        properties.insert(name, property(&argument, problems));
        required.extend(is_required(&argument, problems).then(|| name.into()));
    }
    let mut schema = Converted::default();
    schema.insert("type", list.converted("object".into()));
    schema.insert_properties(properties, required, list);
    schema.finish(&list.place)
}

/// Members that Docker does not define, such as `enum` and `default`, stay as schema keywords.
fn property(argument: &Value<'_>, problems: &mut Vec<Problem>) -> SchemaSource {
    let mut schema = Converted::default();
    for member in argument.members() {
        let Member { key, value } = &member;
        match *key {
            "name" | "optional" => {}
            "required" if value.json.as_array().is_none() => {}
            // Go writes a field that is not set as an empty string or null.
            "type" | "items" | "desc" | "description" if value.is_empty() => {}
            _ if value.is_null() && !matches!(*key, "const" | "default") => {}
            "desc" | "description" => {
                if schema.origin("description").is_none() {
                    schema.insert("description", value.to_source());
                }
            }
            "type" => schema.insert(key, type_names(value)),
            "items" => schema.insert(key, items(value)),
            _ if misspelt(key, ["optional"]).is_some() && value.json.as_bool().is_some() => {
                let message = format!("unknown argument field `{key}`");
                problems.push(member.error(message).help("did you mean `optional`?"));
            }
            _ => schema.insert(key, value.to_source()),
        }
    }
    schema.finish(&argument.place)
}

fn items(items: &Value<'_>) -> SchemaSource {
    let mut schema = Converted::default();
    match items.json {
        Json::String(_) => schema.insert("type", type_names(items)),
        Json::Object(_) => {
            for Member { key, value } in items.members() {
                match key {
                    "type" if value.is_empty() => {}
                    "type" => schema.insert(key, type_names(&value)),
                    _ => schema.insert(key, value.to_source()),
                }
            }
        }
        _ => return items.to_source(),
    }
    schema.finish(&items.place)
}

/// The field holds one string, so a choice of types is written `string|null`.
fn type_names(value: &Value<'_>) -> SchemaSource {
    match value.json.as_str() {
        Some(names) if names.contains('|') => value
            .converted(Json::Array(names.split('|').map(|name| name.trim().into()).collect_vec())),
        _ => value.to_source(),
    }
}

fn is_required(argument: &Value<'_>, problems: &mut Vec<Problem>) -> bool {
    let mut flag = |key| {
        // A list under `required` is the keyword, for an object's own members.
        let value =
            argument.get(key).filter(|v| key == "optional" || v.json.as_array().is_none())?;
        if value.json.as_bool().is_none() {
            let problem = value.mismatch(&format!("`{key}`"), "a boolean");
            problems.push(problem.help("write `true` or `false`, without quotes"));
        }
        value.json.as_bool()
    };
    let (optional, required) = (flag("optional"), flag("required"));
    if optional.is_some() && optional == required {
        let message = "`optional` and `required` contradict each other";
        let problem = Problem::error(&argument.place.child("required"), message);
        problems.push(problem.at_key().help("keep one of the two"));
    }
    required.unwrap_or(optional != Some(true))
}
