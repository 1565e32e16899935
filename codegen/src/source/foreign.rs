//! Other systems' tool files. A list of named parameters is read, and anything more is refused by name.

use toolcast_core::json::{Json, Text};
use toolcast_core::slim::{Collect, PushAll};

use super::SchemaSource;
use super::value::{Converted, Member, Value, fold};
use crate::diagnostic::{Place, Problem};

/// How one system lists its parameters. Fields are folded.
pub(super) struct System {
    name: &'static str,
    /// The members of a tool that hold them.
    pub lists: &'static [&'static str],
    is_required_by_default: bool,
    /// The fields that are a JSON Schema keyword, beside `type` and `description`.
    keywords: &'static [(&'static str, &'static str)],
    /// The fields that make no difference to a call.
    ignored: &'static [&'static str],
}

const BEDROCK: System = System {
    name: "Bedrock Agents",
    lists: &["parameters"],
    is_required_by_default: false,
    keywords: &[],
    ignored: &[],
};
const COHERE: System = System {
    name: "Cohere v1",
    lists: &["parameter_definitions", "parameterDefinitions"],
    ..BEDROCK
};
const KERNEL_FUNCTION: System = System {
    name: "Semantic Kernel",
    keywords: &[("defaultvalue", "default")],
    ignored: &["typeobject", "parametertype"],
    ..BEDROCK
};
const KERNEL_PROMPT: System = System {
    lists: &["input_variables"],
    is_required_by_default: true,
    keywords: &[("default", "default")],
    ignored: &["allowdangerouslysetcontent"],
    ..KERNEL_FUNCTION
};
const TOOLBOX: System = System {
    name: "MCP Toolbox",
    lists: &["parameters", "templateParameters"],
    is_required_by_default: true,
    keywords: &[("default", "default"), ("minvalue", "minimum"), ("maxvalue", "maximum")],
    ignored: &["escape", "embeddedby"],
};
const DIFY: System = System {
    name: "Dify tool",
    keywords: &[
        ("default", "default"),
        ("min", "minimum"),
        ("max", "maximum"),
        ("llmdescription", "description"),
    ],
    ignored: &["label", "humandescription", "placeholder", "form", "precision", "help"],
    ..BEDROCK
};

/// The fields that hold a parameter's own JSON Schema, or its text.
const SCHEMA_FIELDS: [&str; 4] = ["schemadata", "jsonschema", "schema", "inputschema"];
const DIFY_FILES: [&str; 3] = ["file", "files", "system-files"];

pub(super) fn is_toolbox(tool: &Json) -> bool {
    let has = |key| tool.get(key).and_then(Json::as_str).is_some();
    has("kind") && has("source")
}

pub(super) fn is_dify(file: &Json) -> bool {
    file.get("identity").is_some_and(|identity| identity.get("name").is_some())
        && file.get("name").is_none()
}

/// MCP Toolbox keeps these in one stream with its tools.
pub(super) fn is_not_a_tool(entry: &Value<'_>) -> bool {
    let kind = entry.text("kind").unwrap_or_default();
    let is_other = ["source", "toolset", "authService", "embeddingModel", "prompt"]
        .contains(&kind.trim_end_matches('s'));
    is_other && !entry.members().any(|member| super::keys::is_schema_key(member.key))
}

/// The error for a whole file that describes tools in a way that is not read.
pub(super) fn refusal(file: &Value<'_>) -> Option<Problem> {
    let has = |key| file.json.get(key).is_some();
    let version = ["openapi", "swagger"].into_iter().find_map(|key| file.get(key));
    let what = if version.is_some_and(|it| it.json.as_object().is_none()) {
        "an OpenAPI document, whose operations are not read as tools"
    } else if is_dify(file.json) && has("tools") {
        "a Dify tool provider, which only points to its tools"
    } else if has("input_variables") && !has("name") {
        "a Semantic Kernel prompt with no name"
    } else {
        return None;
    };
    let help = "write each tool as `name` and `inputSchema`; to keep this file for `$ref`, start its name with `_`";
    Some(Problem::error(&file.place, format!("this is {what}")).help(help))
}

impl System {
    /// The system whose shape a tool has, unless that is none of these.
    pub fn of(tool: &[Member<'_>]) -> Option<&'static Self> {
        let get = |key: &str| tool.iter().find(|member| member.key == key).map(|it| it.value.json);
        let has_a_schema = tool
            .iter()
            .any(|it| super::keys::is_schema_key(it.key) && super::keys::is_schema(it.value.json));
        let listed = get("parameters").and_then(Json::as_array).unwrap_or_default();
        let any_has = |field: &str| {
            listed.iter().any(|it| {
                it.as_object().unwrap_or_default().iter().any(|(key, _)| fold(key) == field)
            })
        };
        Some(match () {
            () if has_a_schema => return None,
            () if COHERE.lists.iter().any(|key| get(key).is_some()) => &COHERE,
            () if get("input_variables").or(get("template_format")).is_some() => &KERNEL_PROMPT,
            () if get("kind").and(get("source")).is_some() => &TOOLBOX,
            () if any_has("form") => &DIFY,
            () if any_has("isrequired") || any_has("schemadata") => &KERNEL_FUNCTION,
            () if get("parameters").is_some_and(is_bedrocks) => &BEDROCK,
            () => return None,
        })
    }

    /// `lists` hold the parameters, and `rest` is the tool's other members.
    pub fn convert(
        &self,
        lists: &[Member<'_>],
        rest: &[Member<'_>],
        name: &Place,
        problems: &mut Vec<Problem>,
    ) -> Option<SchemaSource> {
        let get = |key: &str| rest.iter().find(|member| member.key == key).map(|it| it.value.json);
        let has_variables =
            get("template").and_then(Json::as_str).is_some_and(|it| it.contains("{{"));
        // Such tools take parameters that their file does not list.
        if self.name == TOOLBOX.name && get("statement").is_none()
            || lists.is_empty() && has_variables
        {
            problems.push(self.refuse(name, "does not list all that it takes"));
            return None;
        }
        let (mut properties, mut required) = (Converted::default(), Vec::new());
        let mut entries = Vec::new();
        for list in lists {
            entries.push_all(list.value.items().map(|item| (item.text("name"), item)));
            entries.push_all(list.value.members().map(|it| (Some(it.key), it.value)));
        }
        for (key, entry) in entries {
            let is_own = |key: &&str| properties.origin(key).is_none();
            let Some(key) = key.filter(is_own).filter(|_| entry.json.as_object().is_some()) else {
                problems
                    .push(self.refuse(&entry.place, "has a parameter without a name of its own"));
                continue;
            };
            if let Ok(Some((schema, is_required))) =
                self.parameter(&entry).map_err(|it| problems.push(it))
            {
                properties.insert(key, schema);
                required.extend(is_required.then(|| key.into()));
            }
        }
        let whole = lists
            .first()
            .map_or(Value { json: &Json::Null, place: name.clone() }, |it| it.value.clone());
        let mut schema = Converted::default();
        schema.insert("type", whole.converted("object".into()));
        schema.insert_properties(properties, required, &whole);
        Some(schema.finish(&whole.place))
    }

    /// Its schema and whether it is required, unless the model is not the one who gives it.
    fn parameter(&self, entry: &Value<'_>) -> Result<Option<(SchemaSource, bool)>, Problem> {
        let fields = entry
            .members()
            .filter(|it| !it.value.is_null())
            .map(|it| (fold(it.key), it))
            .collect_vec();
        let get = |name: &str| fields.iter().find(|(key, _)| key == name).map(|(_, it)| &it.value);
        let is_the_hosts = get("form").is_some_and(|form| form.json.as_str() != Some("llm"))
            || get("includeinfunctionchoices").is_some_and(|it| *it.json == Json::Bool(false))
            || get("authservices").or(get("valuefromparam")).is_some_and(|it| !it.is_empty());
        // Dify does not offer a file to the model, so a tool can do without an optional one.
        let is_optional_file = self.name == DIFY.name
            && get("type")
                .and_then(|it| it.json.as_str())
                .is_some_and(|it| DIFY_FILES.contains(&it))
            && get("required").is_none_or(|it| *it.json == Json::Bool(false));
        if is_the_hosts || is_optional_file {
            return Ok(None);
        }
        let mut schema = Converted::default();
        if let Some(own) = SCHEMA_FIELDS.into_iter().find_map(get).filter(|it| !it.is_empty()) {
            let parsed = own.json.as_str().and_then(|text| Json::parse(text).ok());
            let own = Value { json: parsed.as_ref().unwrap_or(own.json), place: own.place.clone() };
            own.json
                .as_object()
                .ok_or_else(|| own.mismatch("a parameter's schema", "a JSON Schema"))?;
            own.members().for_each(|it| schema.insert(it.key, it.value.to_source()));
        }
        let has_own_schema = schema.origin("type").or(schema.origin("anyOf")).is_some();
        let mut is_required = None;
        for (field, Member { key, value }) in &fields {
            let (keyword, source) = match field.as_str() {
                "name" | "includeinfunctionchoices" | "authservices" => continue,
                other if SCHEMA_FIELDS.contains(&other) || self.ignored.contains(&other) => {
                    continue;
                }
                "required" | "isrequired" => {
                    let mismatch = || value.mismatch(&format!("`{key}`"), "a boolean");
                    is_required = Some(value.json.as_bool().ok_or_else(mismatch)?);
                    continue;
                }
                "type" if has_own_schema => continue,
                "type" => {
                    self.add_type(value, &mut schema)?;
                    continue;
                }
                "description" => ("description", value.to_source()),
                "items" => (
                    "items",
                    self.parameter(value)?.map_or(value.converted(true.into()), |(it, _)| it),
                ),
                "options" if value.is_empty() => continue,
                "options" if self.name == DIFY.name => {
                    let values =
                        value.items().map(|it| it.json.get("value").unwrap_or(it.json).clone());
                    ("enum", value.converted(Json::Array(values.collect_vec())))
                }
                other => match self.keywords.iter().find(|(known, _)| *known == other) {
                    // Semantic Kernel writes no default as the empty string.
                    Some((_, "default"))
                        if *value.json == "".into() && self.name == KERNEL_PROMPT.name =>
                    {
                        continue;
                    }
                    Some((_, keyword)) => (*keyword, value.to_source()),
                    None => {
                        let why = format!("has `{key}`, which cannot be enforced here");
                        return Err(self.refuse(&value.place, &why).at_key());
                    }
                },
            };
            if schema.origin(keyword).is_none() {
                schema.insert(keyword, source);
            }
        }
        if self.lists == KERNEL_PROMPT.lists && !has_own_schema && schema.origin("type").is_none() {
            schema.insert("type", entry.converted("string".into()));
        }
        let is_required = is_required
            .unwrap_or(self.is_required_by_default && schema.origin("default").is_none());
        Ok(Some((schema.finish(&entry.place), is_required)))
    }

    fn add_type(&self, written: &Value<'_>, schema: &mut Converted) -> Result<(), Problem> {
        let unknown = || {
            self.refuse(
                &written.place,
                &format!("has the type {}, which is no JSON type", written.json),
            )
        };
        let name = written.json.as_str().ok_or_else(unknown)?.to_ascii_lowercase();
        let typed = |name: &str| Some(Json::object([("type", json_type(name)?.into())]));
        // Python's own spelling of a list.
        if let Some(item) = name.strip_prefix("list[").and_then(|it| it.strip_suffix(']')) {
            schema.insert("type", written.converted("array".into()));
            schema.insert("items", written.converted(typed(item).ok_or_else(unknown)?));
        } else {
            schema.insert("type", written.converted(json_type(&name).ok_or_else(unknown)?.into()));
        }
        Ok(())
    }

    fn refuse(&self, place: &Place, why: &str) -> Problem {
        Problem::error(place, format!("this is in the {} format, and {why}", self.name))
            .help("give the tool an `inputSchema` instead")
    }
}

fn json_type(name: &str) -> Option<&'static str> {
    Some(match name {
        "string" | "str" | "select" | "dynamic-select" | "secret-input" => "string",
        "integer" | "int" => "integer",
        "number" | "float" => "number",
        "boolean" | "bool" => "boolean",
        "array" | "list" => "array",
        "object" | "dict" | "map" => "object",
        _ => return None,
    })
}

/// Whether `parameters` is a map of parameters. One may be called `type` or `title`, so the values decide.
fn is_bedrocks(parameters: &Json) -> bool {
    let entries = parameters.as_object().unwrap_or_default();
    let is_parameter = |(_, entry): &(Text, Json)| {
        let mut fields = entry.as_object().unwrap_or_default().iter();
        entry.get("type").and_then(Json::as_str).is_some()
            && fields.all(|(key, _)| ["type", "description", "required"].contains(&key.as_str()))
    };
    let is_a_keyword = |(key, entry): &(Text, Json)| {
        ["additionalProperties", "items", "not", "propertyNames"].contains(&key.as_str())
            && entry.get("required").is_none()
    };
    entries.iter().all(is_parameter) && !entries.iter().all(is_a_keyword)
}
