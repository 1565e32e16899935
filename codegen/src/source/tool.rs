//! Reads one tool: its description, its parameters in whichever form, its output and the rest.

use toolcast_core::json::{Json, Text};
use toolcast_core::slim::{Collect, PushAll};

use super::keys::{OUTPUT_KEYS, is_name, is_schema, is_schema_key, unwrapped};
use super::value::{Member, Value, fold};
use super::{SchemaSource, ToolSource, arguments, foreign, misplaced, parameter_info};
use crate::diagnostic::{Place, Problem};

/// A tool that has been found, and not yet checked.
pub(super) struct Declared<'a> {
    pub name: &'a str,
    /// Where the name stands.
    pub place: Place,
    pub whole: Value<'a>,
    pub form: Form<'a>,
}

pub(super) enum Form<'a> {
    Members(Vec<Member<'a>>),
    /// The whole file is a JSON Schema.
    BareSchema,
    /// The whole file is a map of ParameterInfo.
    BareParams,
}

/// `None` if its parameters could not be read.
pub(super) fn read(declared: Declared<'_>, problems: &mut Vec<Problem>) -> Option<ToolSource> {
    let Declared { name, place, whole, form } = declared;
    let (description, input, output, extra) = match form {
        Form::BareSchema => {
            (whole.text("description").unwrap_or(""), whole.to_source(), None, vec![])
        }
        Form::BareParams => ("", parameter_info::convert(&whole, problems), None, Vec::new()),
        Form::Members(members) => {
            let mut reader = Reader { members, problems };
            reader.take(&is_name);
            let (description, output) = (reader.description(), reader.output());
            (description, reader.input(&place)?, output, reader.extra())
        }
    };
    let (name, description) = (name.to_owned(), description.to_owned());
    Some(ToolSource { name, description, place, input, output, extra })
}

struct Reader<'a, 'b> {
    /// The members that nothing has taken yet.
    members: Vec<Member<'a>>,
    problems: &'b mut Vec<Problem>,
}

impl<'a> Reader<'a, '_> {
    /// Removes the members with such keys, and gives those that are not null.
    fn take(&mut self, is_key: &dyn Fn(&str) -> bool) -> Vec<Member<'a>> {
        let taken = self.members.extract_if(.., |member| is_key(member.key));
        taken.filter(|member| !member.value.is_null()).collect_vec()
    }

    fn description(&mut self) -> &'a str {
        for key in ["description", "Description", "desc", "Desc"] {
            let Some(member) = self.take(&|other| other == key).pop() else { continue };
            // Dify has one text for the model and one for people, each perhaps by language.
            let pick = |json: &'a Json, keys: &[&str]| {
                keys.iter()
                    .filter_map(|key| json.get(key))
                    .find(|it| **it != Json::Null)
                    .unwrap_or(json)
            };
            match pick(pick(member.value.json, &["llm", "human"]), &["en_US"]).as_str() {
                Some("") => {}
                Some(text) => return text,
                None => {
                    self.problems.push(member.mismatch("a string").help("write it as one string"))
                }
            }
        }
        // A VS Code manifest has one description for the user and one for the model.
        let for_model = self.members.iter().find(|member| member.key == "modelDescription");
        for_model.and_then(|member| member.value.json.as_str()).unwrap_or_default()
    }

    fn output(&mut self) -> Option<SchemaSource> {
        let mut schemas = self.take(&|key| OUTPUT_KEYS.contains(&key));
        schemas.retain(|member| !member.value.is_empty());
        // Gemini's `response` and UTCP's `outputs` are schemas; elsewhere the words may mean an example or a note.
        let is_response = |member: &mut Member<'_>| {
            ["response", "outputs"].contains(&member.key) && is_schema(member.value.json)
        };
        if schemas.is_empty() {
            schemas = self.members.extract_if(.., is_response).collect_vec();
        }
        let member = self.only(schemas, "output")?;
        self.schema(&member)
    }

    fn input(&mut self, name: &Place) -> Option<SchemaSource> {
        self.take(&|key| fold(key) == "hasparamsoneof");
        if let Some(system) = foreign::System::of(&self.members) {
            let lists = self.take(&|key| system.lists.contains(&key));
            return system.convert(&lists, &self.members, name, self.problems);
        }
        let mut given = self.take(&|key| is_schema_key(key) || fold(key) == "params");
        // Some serialisers write an empty map as an empty list.
        given.retain(|member| *member.value.json != Json::Array(Vec::new()));
        if given.is_empty() {
            // UTCP's manuals have `inputs`.
            let is_utcp = |it: &Member<'_>| it.key == "inputs" && is_schema(it.value.json);
            if let Some(at) = self.members.iter().position(is_utcp) {
                let inputs = self.members.remove(at);
                return self.schema(&inputs);
            }
            given = self.take(&|key| key == "arguments");
            given.retain(|member| !member.value.is_empty());
        }
        if given.is_empty() {
            return self.no_parameters(name);
        }
        let member = self.only(given, "parameters")?;
        if is_schema_key(member.key) {
            let schema = self.schema(&member)?;
            let beside = |other| misplaced::keyword_beside(other, member.key, &schema.json);
            self.problems.push_all(self.members.iter().filter_map(beside));
            return Some(schema);
        }
        let Member { key, value } = &member;
        let problem = match (*key, value.json) {
            ("arguments", Json::Array(_)) => return Some(arguments::convert(value, self.problems)),
            (_, json) if is_schema(json) => member
                .error(format!("`{key}` holds a JSON Schema"))
                .help("a JSON Schema goes under `inputSchema`, `parameters` or `json_schema`"),
            ("arguments", _) => member
                .mismatch("an array")
                .help(r#"list them like `[{"name": "city", "type": "string"}]`"#),
            (_, Json::Object(_)) => return Some(parameter_info::convert(value, self.problems)),
            _ => member
                .mismatch("an object")
                .help(r#"give the parameters by name: `{"city": {"Type": "string"}}`"#),
        };
        self.problems.push(problem);
        None
    }

    /// The one member that gives `what`. A schema may be repeated under a second spelling.
    fn only(&mut self, members: Vec<Member<'a>>, what: &str) -> Option<Member<'a>> {
        let mut members = members.into_iter();
        let first = members.next()?;
        let Some(second) = members.find(|other| {
            other.value.json != first.value.json
                || is_schema_key(other.key) != is_schema_key(first.key)
        }) else {
            return Some(first);
        };
        let message = format!("both `{}` and `{}` give this tool's {what}", first.key, second.key);
        let problem = second.error(message).help("keep one of the two");
        self.problems.push(problem.also(&first.value.place, "the other is here"));
        None
    }

    fn schema(&mut self, member: &Member<'a>) -> Option<SchemaSource> {
        let inner = unwrapped(member.value.json).and_then(|(key, _)| member.value.get(key));
        let schema = inner.as_ref().unwrap_or(&member.value);
        let help = match schema.json {
            Json::Object(_) | Json::Bool(_) => return Some(schema.to_source()),
            Json::String(_) => "write the schema itself, without quotes around it",
            Json::Array(_) => "a list of named arguments goes under `arguments`",
            _ => r#"write it like `{"type": "object", "properties": {}}`"#,
        };
        let problem = schema.mismatch(&format!("`{}`", member.key), "a JSON Schema");
        self.problems.push(problem.help(help));
        None
    }

    /// A tool has no parameters only if nothing left in it looks meant for them.
    fn no_parameters(&mut self, name: &Place) -> Option<SchemaSource> {
        let stray = |member| {
            misplaced::stray_parameters(member)
                .or_else(|| misplaced::tool_under_unknown_key(member))
        };
        if let Some(problem) = self.members.iter().find_map(stray) {
            self.problems.push(problem);
            return None;
        }
        let json =
            Json::object([("type", "object".into()), ("properties", Json::Object(Vec::new()))]);
        Some(SchemaSource { json, place: name.clone() })
    }

    fn extra(mut self) -> Vec<(Text, Json)> {
        // OpenAI's `"type": "function"` belongs to the shape and not to the tool.
        self.members.retain(|m| m.key != "type" || m.value.json.as_str() != Some("function"));
        let lists =
            self.members.iter().filter(|member| member.key == "tools" || member.key == "functions");
        self.problems.push_all(lists.filter_map(misplaced::tool_under_unknown_key));
        let is_taken = |key: &str| self.members.iter().any(|member| member.key == key);
        let mut extra = Vec::new();
        for Member { key, value } in &self.members {
            match (*key, value.json) {
                ("extra" | "Extra", Json::Null) => {}
                // Eino's own map is opened, unless that would lose a member.
                ("extra" | "Extra", Json::Object(own)) if own.iter().all(|(k, _)| !is_taken(k)) => {
                    extra.extend_from_slice(own);
                }
                _ => extra.push((Text::new(key), value.json.clone())),
            }
        }
        extra
    }
}
