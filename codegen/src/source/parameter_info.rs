//! Converts Eino's ParameterInfo to the JSON Schema that the runtime's `to_json_schema` gives.

use std::collections::HashMap;

use toolcast_core::json::Json;
use toolcast_core::slim::{self, Collect};

use super::SchemaSource;
use super::value::{Converted, Member, Value, fold};
use crate::diagnostic::{Problem, misspelt};

const FIELDS: [&str; 6] = ["Type", "ElemInfo", "SubParams", "Desc", "Enum", "Required"];
const TYPES: [&str; 7] = ["object", "number", "integer", "string", "array", "null", "boolean"];

/// Whether `json` is evidently a ParameterInfo, and not a map of schemas with such names.
pub(super) fn resembles(json: &Json) -> bool {
    let mut members = json.as_object().unwrap_or_default().iter();
    members.any(|(key, value)| {
        matches!(field_name(key), Some("Type" | "Desc")) && value.as_str().is_some()
    })
}

/// `map` is an object that holds parameters by name.
pub(super) fn convert(map: &Value<'_>, problems: &mut Vec<Problem>) -> SchemaSource {
    let mut schema = Converted::default();
    schema.insert("type", map.converted("object".into()));
    add_members(&mut schema, map, problems);
    schema.finish(&map.place)
}

fn add_members(schema: &mut Converted, map: &Value<'_>, problems: &mut Vec<Problem>) {
    let mut members = map.members().collect_vec();
    slim::sort_by_key(&mut members, |member| member.key);
    let (mut properties, mut required) = (Converted::default(), Vec::new());
    for member in members {
        let (property, is_required) = parameter(&member, problems);
        properties.insert(member.key, property);
        required.extend(is_required.then(|| member.key.into()));
    }
    schema.insert_properties(properties, required, map);
}

/// The parameter's schema, and whether it is required.
fn parameter(info: &Member<'_>, problems: &mut Vec<Problem>) -> (SchemaSource, bool) {
    let fields = fields(info, problems);
    let type_name = fields.get("Type").and_then(|field| field.value.json.as_str());
    let type_name = type_name.unwrap_or_default().to_ascii_lowercase();
    let (mut schema, mut is_required) = (Converted::default(), false);
    // In the order of the schema's keywords.
    for name in ["Type", "Desc", "Enum", "ElemInfo", "SubParams", "Required"] {
        let Some(field) = fields.get(name).filter(|it| !it.value.is_null()) else { continue };
        let (value, is_set) = (&field.value, name == "ElemInfo" || !field.value.is_empty());
        // A field that is reported is left out, so that it causes no second problem.
        match (malformed(name, field), name) {
            (Some(problem), _) => problems.push(problem),
            _ if !is_set => {}
            _ if is_misplaced(name, field, &type_name, problems) => {}
            (_, "Type") => schema.insert("type", value.converted(type_name.as_str().into())),
            (_, "Desc") => schema.insert("description", value.to_source()),
            (_, "Enum") => schema.insert("enum", value.to_source()),
            (_, "ElemInfo") => schema.insert("items", parameter(field, problems).0),
            (_, "SubParams") => add_members(&mut schema, value, problems),
            _ => is_required = *value.json == Json::Bool(true),
        }
    }
    let mut schema = schema.finish(&info.value.place);
    if schema.json.as_object().is_some_and(<[_]>::is_empty) {
        schema.json = Json::Bool(true);
    }
    (schema, is_required)
}

/// The members, by their names in [`FIELDS`].
fn fields<'a>(info: &Member<'a>, problems: &mut Vec<Problem>) -> HashMap<&'static str, Member<'a>> {
    if info.value.json.as_object().is_none() {
        let help = r#"write it like `{"Type": "string", "Required": true}`"#;
        problems.push(info.mismatch("a ParameterInfo object").help(help));
    }
    let mut fields = HashMap::new();
    for member in info.value.members() {
        match field_name(member.key).map(|name| fields.entry(name).or_insert(member.clone()).key) {
            None => problems.push(unknown_field(&member)),
            Some(first) if first == member.key => {}
            Some(first) => {
                let message = format!("`{first}` and `{}` are the same field", member.key);
                problems.push(member.error(message).help("keep one of the two"));
            }
        }
    }
    fields
}

/// Reports a field that is for another type than `type_name`.
fn is_misplaced(
    name: &str,
    field: &Member<'_>,
    type_name: &str,
    problems: &mut Vec<Problem>,
) -> bool {
    let needs = [("ElemInfo", "array"), ("SubParams", "object"), ("Enum", "string")];
    let Some((_, needed)) = needs.into_iter().find(|it| it.0 == name) else { return false };
    let actual = match type_name {
        "" => "has no type".to_owned(),
        other if other != needed && TYPES.contains(&other) => format!("has the type `{other}`"),
        _ => return false,
    };
    let key = field.key;
    let help = match type_name {
        "array" => format!("move `{key}` into the array's `ElemInfo`"),
        _ => format!("set the type to `{needed}`, or remove `{key}`"),
    };
    let message = format!("`{key}` is for the type `{needed}`, but this parameter {actual}");
    problems.push(field.error(message).help(help));
    true
}

fn field_name(key: &str) -> Option<&'static str> {
    let key = if key.eq_ignore_ascii_case("description") { "desc".to_owned() } else { fold(key) };
    FIELDS.into_iter().find(|field| field.eq_ignore_ascii_case(&key))
}

fn unknown_field(member: &Member<'_>) -> Problem {
    let meant = match fold(member.key).as_str() {
        "items" => Some("ElemInfo"),
        "properties" => Some("SubParams"),
        _ => misspelt(member.key, FIELDS),
    };
    let help = match meant {
        Some(field) => format!("did you mean `{field}`?"),
        None => format!(
            "the fields are `{}`; for anything more, give the tool a JSON Schema",
            FIELDS.join("`, `")
        ),
    };
    member.error(format!("unknown ParameterInfo field `{}`", member.key)).help(help)
}

/// The error for a value that the field `name` does not take.
fn malformed(name: &str, field: &Member<'_>) -> Option<Problem> {
    let types = format!("the types are `{}`", TYPES.join("`, `"));
    let (expected, help) = match (name, field.value.json) {
        ("Type", Json::String(text)) => {
            let is_known = text.is_empty() || TYPES.iter().any(|it| it.eq_ignore_ascii_case(text));
            let meant = misspelt(text, TYPES)
                .or(TYPES.into_iter().find(|it| it.starts_with(text.as_str())));
            let help = meant.map_or(types, |meant| format!("did you mean `{meant}`?"));
            let problem = Problem::error(&field.value.place, format!("unknown type `{text}`"));
            return (!is_known).then(|| problem.help(help));
        }
        ("Enum", Json::Array(_)) => {
            let other = field.value.items().find(|item| item.json.as_str().is_none())?;
            let help = "put it in quotes; for values of other types, give the tool a JSON Schema";
            return Some(
                other.mismatch(&format!("a value of `{}`", field.key), "a string").help(help),
            );
        }
        ("SubParams", Json::Object(_)) | ("Desc", Json::String(_)) => return None,
        ("ElemInfo", _) | ("Required", Json::Bool(_)) => return None,
        ("Type", _) => ("a string", types.as_str()),
        ("SubParams", _) => {
            ("an object", r#"give the members by name: `{"city": {"Type": "string"}}`"#)
        }
        ("Desc", _) => ("a string", "put it in quotes"),
        ("Enum", _) => ("an array", r#"list the values: `["open", "closed"]`"#),
        _ => ("a boolean", "write `true` or `false`, on each parameter itself"),
    };
    Some(field.mismatch(expected).help(help))
}
