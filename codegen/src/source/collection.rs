//! Tells what a file holds, and finds its tools among arrays, envelopes and providers' built-ins.

use toolcast_core::json::{Json, Text};
use toolcast_core::slim::{Collect, PushAll};

use super::keys::{self, WRAPPERS, is_name};
use super::tool::{Declared, Form};
use super::value::{Member, Value};
use super::{built_in, foreign, misplaced, parameter_info};
use crate::diagnostic::{Problem, misspelt};

const ENVELOPES: [&str; 9] = [
    "tools",
    "functions",
    "result",
    "toolConfig",
    "tool_config",
    "functionDeclarations",
    "function_declarations",
    "contributes",
    "languageModelTools",
];

/// Keywords that show a file to be a schema.
const SCHEMA_KEYWORDS: [&str; 16] = [
    "$schema",
    "$ref",
    "$defs",
    "definitions",
    "type",
    "properties",
    "required",
    "additionalProperties",
    "patternProperties",
    "allOf",
    "anyOf",
    "oneOf",
    "not",
    "if",
    "enum",
    "const",
];

/// A file of shared definitions has no tools, and needs none.
pub(super) fn read<'a>(
    root: Value<'a>,
    stem: &'a str,
    wanted: &dyn Fn(&str) -> bool,
    problems: &mut Vec<Problem>,
) -> Vec<Declared<'a>> {
    if stem.starts_with('_') || holds_only_definitions(root.json) {
        return Vec::new();
    }
    if let Some(problem) = foreign::refusal(&root) {
        problems.push(problem);
        return Vec::new();
    }
    let before = problems.len();
    let mut search = Search { tools: Vec::new(), wanted, problems };
    if root.json.as_array().is_some() {
        search.entry(&root);
    } else if !search.recognise(&root) {
        if is_map_of_tools(&root) {
            search.map_at_the_top(&root);
        } else if declares_parameters(&root) {
            search.problems.push(nameless(&root));
        } else if let Some(problem) = tool_in_unknown_member(&root) {
            search.problems.push(problem);
        } else if let Some(form) = bare_form(root.json) {
            search.tools.push(Declared {
                name: stem,
                place: root.place.clone(),
                whole: root.clone(),
                form,
            });
        }
    }
    let Search { tools, problems, .. } = search;
    if tools.is_empty() && !problems[before..].iter().any(Problem::is_error) {
        problems.push(no_tool(&root));
    }
    tools
}

struct Search<'a, 'b> {
    tools: Vec<Declared<'a>>,
    wanted: &'b dyn Fn(&str) -> bool,
    problems: &'b mut Vec<Problem>,
}

impl<'a> Search<'a, '_> {
    /// Reads a value that must be a tool, a built-in or a collection.
    fn entry(&mut self, value: &Value<'a>) {
        match value.json {
            Json::Array(_) => value.items().for_each(|item| self.entry(&item)),
            Json::Object(_) if self.recognise(value) => {}
            Json::Object(_) => {
                let is_built_in = built_in::is_nameless(value);
                let mut unknown =
                    value.members().filter(|it| is_built_in || !WRAPPERS.contains(&it.key));
                let buried = unknown.find_map(|it| misplaced::tool_under_unknown_key(&it));
                self.problems.extend(buried.or_else(|| (!is_built_in).then(|| nameless(value))));
            }
            _ => self.problems.push(not_a_tool(value)),
        }
    }

    /// Reads an envelope or a named tool. `false` if the value is neither.
    fn recognise(&mut self, value: &Value<'a>) -> bool {
        let lists = enclosed(value);
        for list in &lists {
            if is_keyed_by_name(list.json) {
                list.members().for_each(|member| self.keyed(member));
            } else {
                self.entry(list);
            }
        }
        if lists.is_empty() {
            return self.tool(value);
        }
        let mut others = value
            .members()
            .filter(|it| lists.iter().all(|list| !std::ptr::eq(list.json, it.value.json)));
        self.problems.extend(others.find_map(|member| misplaced::second_list(&member)));
        self.problems.extend(misplaced::next_page(value));
        true
    }

    /// With no envelope around them, only members that say what they do or take are surely tools.
    fn map_at_the_top(&mut self, root: &Value<'a>) {
        let says_so = |it: &Member<'_>| it.key == "description" || keys::is_parameters_key(it.key);
        for member in root.members() {
            if tool_members(&member.value).iter().any(says_so) {
                self.keyed(member);
            } else {
                let message =
                    format!("`{}` stands among tools, but does not look like one", member.key);
                let help = "move the tools under `tools`, or give this one `\"inputSchema\": {}`";
                self.problems.push(member.error(message).help(help));
            }
        }
    }

    /// Reads a tool that is named after its key, unless it has a name of its own.
    fn keyed(&mut self, Member { key: name, value: whole }: Member<'a>) {
        if self.tool(&whole) {
            return;
        }
        let members = tool_members(&whole);
        if name.trim().is_empty() || members.iter().any(|member| is_name(member.key)) {
            self.problems.push(nameless(&whole));
        } else {
            let (place, form) = (whole.place.clone(), Form::Members(members));
            self.tools.push(Declared { name, place, whole, form });
        }
    }

    fn tool(&mut self, whole: &Value<'a>) -> bool {
        if foreign::is_not_a_tool(whole) {
            return true;
        }
        let members = tool_members(whole);
        let Some(name) = members.iter().find(|member| is_name(member.key)) else {
            return false;
        };
        let (Some(text), place) = (name.value.json.as_str(), name.value.place.clone()) else {
            return false;
        };
        let kind = whole.text("type").unwrap_or_default();
        let has_parameters = members.iter().any(|member| keys::is_parameters_key(member.key));
        // An unwanted tool is still declared, so that it counts as found.
        let may_skip = !has_parameters && (self.wanted)(text);
        if text.trim().is_empty() {
            let problem = Problem::error(&place, "a tool's name cannot be blank");
            self.problems.push(problem.help("give the name that the model is to call"));
        } else if may_skip && kind == "custom" {
            let message = format!("`{text}` takes free text instead of JSON, and is skipped");
            let skipped = Problem::warning(&place, message).help("give it a schema, or exclude it");
            self.problems
                .push(members.iter().find_map(misplaced::stray_parameters).unwrap_or(skipped));
        } else if may_skip && built_in::is_unknown(kind) {
            let message =
                format!("`{text}` has no parameters, and {kind:?} is not a known built-in tool");
            let help = r#"if it is a function, add `"inputSchema": {}`; or else exclude it"#;
            self.problems.push(Problem::error(&place, message).help(help));
        } else if !(may_skip && built_in::is_named(kind)) {
            let form = Form::Members(members);
            self.tools.push(Declared { name: text, place, whole: whole.clone(), form });
        }
        true
    }
}

/// The lists in an envelope. An envelope may have a `name`, as a server's manifest does.
fn enclosed<'a>(value: &Value<'a>) -> Vec<Value<'a>> {
    let is_named = keys::has_name(value.json);
    if is_named && value.members().any(|member| keys::is_parameters_key(member.key)) {
        return Vec::new();
    }
    let holds_tools = |key: &str, json: &Json| match json {
        Json::Array(_) if key == "result" => !is_named,
        Json::Array(items) => {
            !is_named || items.is_empty() || items.iter().any(|item| item.as_object().is_some())
        }
        _ if is_keyed_by_name(json) => true,
        _ => is_envelope(json) || !is_named && json.get("name").and_then(Json::as_str).is_some(),
    };
    let lists =
        value.members().filter(|m| ENVELOPES.contains(&m.key) && holds_tools(m.key, m.value.json));
    lists.map(|member| member.value).collect_vec()
}

fn is_envelope(json: &Json) -> bool {
    let mut inner = ENVELOPES.iter().filter_map(|key| json.get(key));
    inner.any(|inner| inner.as_array().is_some() || is_keyed_by_name(inner) || is_envelope(inner))
}

/// Whether `json` is a map from names to tools, at least one of which has a schema.
fn is_keyed_by_name(json: &Json) -> bool {
    let members = json.as_object().unwrap_or_default();
    let is_tool = |(key, value): &(Text, Json)| {
        !WRAPPERS.contains(&key.as_str()) && (keys::has_schema(value) || foreign::is_toolbox(value))
    };
    members.iter().all(|(_, value)| value.as_object().is_some()) && members.iter().any(is_tool)
}

/// Whether a whole file maps names to tools, and is no schema with a property such as `parameters`.
fn is_map_of_tools(root: &Value<'_>) -> bool {
    let is_keyword = |it: Member<'_>| SCHEMA_KEYWORDS.contains(&it.key);
    let has_other_name = |it: Member<'_>| it.value.text("name").is_some_and(|name| name != it.key);
    is_keyed_by_name(root.json)
        && !root.members().any(is_keyword)
        && !root.members().any(has_other_name)
}

/// A tool under an unknown key of a file that is not itself a schema.
fn tool_in_unknown_member(root: &Value<'_>) -> Option<Problem> {
    let is_schema = keys::is_schema(root.json) || root.get("properties").is_some();
    let mut unknown = root.members().filter(|it| !is_schema && !SCHEMA_KEYWORDS.contains(&it.key));
    unknown.find_map(|member| misplaced::tool_under_unknown_key(&member))
}

/// The members inside `function` or `toolSpec`, then those beside it.
fn tool_members<'a>(whole: &Value<'a>) -> Vec<Member<'a>> {
    let is_custom = whole.text("type") == Some("custom");
    let wrapper = whole.members().find(|Member { key, value }| {
        (WRAPPERS.contains(key)
            || *key == "identity" && foreign::is_dify(whole.json)
            || is_custom && *key == "custom")
            && value.json.as_object().is_some()
    });
    let Some(Member { key: wrapper, value: inner }) = wrapper else {
        return whole.members().collect_vec();
    };
    // Dify's `identity` has texts for people, and what is for the model stands beside it.
    let is_hidden = |key: &str| {
        wrapper == "identity" && whole.json.get(key).is_some_and(|it| *it != Json::Null)
    };
    let mut members = inner.members().filter(|m| !is_hidden(m.key)).collect_vec();
    let is_new = |key: &str| inner.json.get(key).is_none() || is_hidden(key);
    members.push_all(whole.members().filter(|m| m.key != wrapper && is_new(m.key)));
    members
}

/// Whether a nameless root is meant as a tool all the same.
fn declares_parameters(root: &Value<'_>) -> bool {
    // In a bare map, `params` may be the name of a parameter.
    let is_parameter = |Member { value, .. }: Member<'_>| {
        parameter_info::resembles(value.json) && value.get("properties").is_none()
    };
    let has_key = tool_members(root).iter().any(|member| keys::is_parameters_key(member.key));
    root.text("type") == Some("function") || has_key && !root.members().all(is_parameter)
}

fn holds_only_definitions(json: &Json) -> bool {
    let members = json.as_object().unwrap_or_default();
    let is_definitions = |(key, value): &(Text, Json)| {
        matches!(key.as_str(), "$defs" | "definitions") && !parameter_info::resembles(value)
    };
    let is_about_the_file = |(key, value): &(Text, Json)| {
        matches!(key.as_str(), "$schema" | "$id" | "id" | "$comment" | "title" | "description")
            && value.as_str().is_some()
    };
    members.iter().any(is_definitions)
        && members.iter().all(|member| is_definitions(member) || is_about_the_file(member))
}

/// A parameter may be named `type` or `properties`, so the values decide.
fn bare_form(json: &Json) -> Option<Form<'static>> {
    let members = json.as_object()?;
    let is_keyword = |(key, value): &(Text, Json)| {
        SCHEMA_KEYWORDS.contains(&key.as_str()) && !parameter_info::resembles(value)
    };
    if members.iter().any(is_keyword) {
        return Some(Form::BareSchema);
    }
    members.iter().any(|(_, value)| parameter_info::resembles(value)).then_some(Form::BareParams)
}

fn nameless(entry: &Value<'_>) -> Problem {
    let members = tool_members(entry);
    if let Some(name) = members.iter().find(|member| is_name(member.key)) {
        return name
            .mismatch("a string")
            .help("give the name that the model is to call, in quotes");
    }
    let kind = entry.text("type");
    let is_function = |kind: &&str| {
        misspelt(kind, ["function", "custom"]).is_some() || keys::is_schema(entry.json)
    };
    misspelt_key(&members, "this tool has no name").unwrap_or_else(|| {
        if let Some(kind) = kind.filter(|kind| !is_function(kind)) {
            let message =
                format!("this entry has no name, and {kind:?} is not a known built-in tool");
            return Problem::error(&entry.place, message)
                .help("give it a `name` if it is a function, or else remove it");
        }
        Problem::error(&entry.place, "this tool has no name")
            .help("add `name`; only a schema that is a whole file is named after the file")
    })
}

fn not_a_tool(value: &Value<'_>) -> Problem {
    value.mismatch("a tool", "an object").help(r#"write it like `{"name": "ping"}`"#)
}

fn no_tool(root: &Value<'_>) -> Problem {
    let message = "this file has no tool in it";
    let members = root.members().collect_vec();
    if members.iter().any(|member| is_name(member.key) && member.value.json.as_str().is_none()) {
        return nameless(root);
    }
    misspelt_key(&members, message).unwrap_or_else(|| {
        Problem::error(&root.place, message).help(
            "a tool has a `name`, or is a bare schema; \
             to keep a file that holds neither, start its name with `_`",
        )
    })
}

fn misspelt_key(members: &[Member<'_>], message: &str) -> Option<Problem> {
    let known = [&["name"][..], &ENVELOPES, &WRAPPERS].concat();
    let mut unknown = members.iter().filter(|member| !known.contains(&member.key));
    unknown.find_map(|member| {
        let meant = misspelt(member.key, known.clone())?;
        Some(member.error(message).help(format!("did you mean `{meant}`?")))
    })
}
