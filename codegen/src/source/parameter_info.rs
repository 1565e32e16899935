//! Converts Eino's ParameterInfo to the JSON Schema that the runtime's `to_json_schema` gives.

use toolcast_core::json::Json;

use super::SchemaSource;
use super::value::{Converted, Member, Value, fold};
use crate::diagnostic::{Problem, misspelt};

const FIELDS: [&str; 6] = ["Type", "ElemInfo", "SubParams", "Desc", "Enum", "Required"];
const TYPES: [&str; 7] = ["object", "number", "integer", "string", "array", "null", "boolean"];

/// Whether `json` is evidently a ParameterInfo, and not a map of schemas with such names.
pub(super) fn resembles(json: &Json) -> bool {
    let mut members = json.as_object().unwrap_or_default().iter();
    members.any(|(key, value)| match field_index(key).map(|index| FIELDS[index]) {
        Some("Type" | "Desc") => value.as_str().is_some(),
        _ => false,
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
    let mut members: Vec<_> = map.members().collect();
    members.sort_by_key(|member| member.key);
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
    let fields = Fields::read(info, problems);
    let mut schema = Converted::default();
    fields.add_leaves(&mut schema);
    if let Some(element) = &fields.elem_info {
        schema.insert("items", parameter(element, problems).0);
    }
    if let Some(members) = &fields.sub_params {
        add_members(&mut schema, &members.value, problems);
    }
    let mut schema = schema.finish(&info.value.place);
    if schema.json.as_object().is_some_and(<[_]>::is_empty) {
        schema.json = Json::Bool(true);
    }
    (schema, fields.required)
}

/// The fields that are set and of the right JSON type.
struct Fields<'a> {
    data_type: Option<Member<'a>>,
    elem_info: Option<Member<'a>>,
    sub_params: Option<Member<'a>>,
    description: Option<Member<'a>>,
    values: Option<Member<'a>>,
    required: bool,
}

impl<'a> Fields<'a> {
    fn read(info: &Member<'a>, problems: &mut Vec<Problem>) -> Box<Self> {
        if info.value.json.as_object().is_none() {
            let help = r#"write it like `{"Type": "string", "Required": true}`"#;
            problems.push(info.mismatch("a ParameterInfo object").help(help));
        }
        let mut slots: [Option<Member<'a>>; FIELDS.len()] = Default::default();
        for member in info.value.members() {
            match field_index(member.key).map(|index| &mut slots[index]) {
                None => problems.push(unknown_field(&member)),
                Some(Some(first)) => problems.push(
                    member
                        .error(format!("`{}` and `{}` are the same field", first.key, member.key))
                        .help("keep one of the two"),
                ),
                Some(slot) => *slot = Some(member),
            }
        }
        let [data_type, elem_info, sub_params, description, values, required] = slots;
        let type_name = data_type.as_ref().and_then(|field| field.value.json.as_str());
        let type_name = type_name.unwrap_or_default().to_ascii_lowercase();
        let mut keep = |field: Option<Member<'a>>, check: fn(&Member<'a>) -> Option<Problem>| {
            let field = field.filter(|field| !field.value.is_null())?;
            let problem = check(&field);
            let is_valid = problem.is_none();
            problems.extend(problem);
            is_valid.then_some(field)
        };
        let is_set = |field: &Member<'a>| !field.value.is_empty();
        let mut fields = Self {
            data_type: keep(data_type, check_type).filter(is_set),
            elem_info: keep(elem_info, |_| None),
            sub_params: keep(sub_params, check_members).filter(is_set),
            description: keep(description, check_description).filter(is_set),
            values: keep(values, check_values).filter(is_set),
            required: keep(required, check_required)
                .is_some_and(|field| *field.value.json == Json::Bool(true)),
        };
        fields.remove_misplaced(&type_name, problems);
        Box::new(fields)
    }

    /// A field on the wrong type is reported here and then left out, so that it causes no second problem.
    fn remove_misplaced(&mut self, type_name: &str, problems: &mut Vec<Problem>) {
        let actual = match type_name {
            "" => "has no type".to_owned(),
            name if TYPES.contains(&name) => format!("has the type `{name}`"),
            _ => return,
        };
        let needs = [
            (&mut self.elem_info, "array"),
            (&mut self.sub_params, "object"),
            (&mut self.values, "string"),
        ];
        for (field, needed) in needs {
            let Some(field) = field.take_if(|_| type_name != needed) else { continue };
            let key = field.key;
            let help = match (needed, type_name) {
                ("object" | "string", "array") => {
                    format!("move `{key}` into the array's `ElemInfo`")
                }
                _ => format!("set the type to `{needed}`, or remove `{key}`"),
            };
            let message =
                format!("`{key}` is for the type `{needed}`, but this parameter {actual}");
            problems.push(field.error(message).help(help));
        }
    }

    fn add_leaves(&self, schema: &mut Converted) {
        if let Some(Member { value, .. }) = &self.data_type {
            let name = value.json.as_str().unwrap_or_default().to_ascii_lowercase();
            schema.insert("type", value.converted(Json::String(name)));
        }
        for (keyword, field) in [("description", &self.description), ("enum", &self.values)] {
            if let Some(field) = field {
                schema.insert(keyword, field.value.to_source());
            }
        }
    }
}

fn field_index(key: &str) -> Option<usize> {
    let key = if key.eq_ignore_ascii_case("description") { "desc".to_owned() } else { fold(key) };
    FIELDS.iter().position(|field| field.eq_ignore_ascii_case(&key))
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

fn check_type(field: &Member<'_>) -> Option<Problem> {
    let list = || format!("the types are `{}`", TYPES.join("`, `"));
    let Some(name) = field.value.json.as_str() else {
        return Some(field.mismatch("a string").help(list()));
    };
    if name.is_empty() || TYPES.iter().any(|known| known.eq_ignore_ascii_case(name)) {
        return None;
    }
    let meant = misspelt(name, TYPES).or(TYPES.into_iter().find(|known| known.starts_with(name)));
    let help = meant.map_or_else(list, |meant| format!("did you mean `{meant}`?"));
    Some(Problem::error(&field.value.place, format!("unknown type `{name}`")).help(help))
}

fn check_members(field: &Member<'_>) -> Option<Problem> {
    let help = r#"give the members by name: `{"city": {"Type": "string"}}`"#;
    field.value.json.as_object().is_none().then(|| field.mismatch("an object").help(help))
}

fn check_description(field: &Member<'_>) -> Option<Problem> {
    field.value.json.as_str().is_none().then(|| field.mismatch("a string").help("put it in quotes"))
}

fn check_values(field: &Member<'_>) -> Option<Problem> {
    if field.value.json.as_array().is_none() {
        return Some(field.mismatch("an array").help(r#"list the values: `["open", "closed"]`"#));
    }
    let other = field.value.items().find(|item| item.json.as_str().is_none())?;
    let help = "put it in quotes; for values of other types, give the tool a JSON Schema";
    Some(other.mismatch(&format!("a value of `{}`", field.key), "a string").help(help))
}

fn check_required(field: &Member<'_>) -> Option<Problem> {
    let help = "write `true` or `false`, on each parameter itself";
    field.value.json.as_bool().is_none().then(|| field.mismatch("a boolean").help(help))
}
