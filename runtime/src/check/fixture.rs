//! Tables for tests, from schemas written inline.

use super::{Checker, Limit, Limits};
use crate::json::Json;
use crate::pattern::Steps;
use crate::rules::Rules;

/// The strict reading of a schema, or of an array of schemas, in which a number stands for the
/// schema at that position. The first is the root.
pub(crate) fn strict(text: &str) -> Rules {
    table(text, true)
}

pub(crate) fn standard(text: &str) -> Rules {
    table(text, false)
}

pub(crate) fn verdict(rules: &Rules, text: &str) -> Result<bool, Limit> {
    Checker::new(text, Limits::DEFAULT).accepts(rules, &[0], 0, &mut Steps::new())
}

/// Runs `test` on the smallest stack that the runtime promises to fit.
pub(crate) fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

fn table(text: &str, is_strict: bool) -> Rules {
    let json = Json::parse(text).unwrap();
    let schemas = json.as_array().unwrap_or(std::slice::from_ref(&json));
    let mut table = Table { nodes: vec![Json::Null; schemas.len()], is_strict };
    for (id, schema) in schemas.iter().enumerate() {
        table.nodes[id] = table.node(schema);
    }
    let rules = Rules::new(Json::Array(table.nodes).to_string().leak());
    assert!(!rules.nodes().is_empty(), "unreadable: {text}");
    rules
}

struct Table {
    nodes: Vec<Json>,
    is_strict: bool,
}

impl Table {
    fn id(&mut self, schema: &Json) -> Json {
        if schema.as_number().is_some() {
            return schema.clone();
        }
        let node = self.node(schema);
        self.nodes.push(node);
        Json::Number((self.nodes.len() as u64 - 1).into())
    }

    fn node(&mut self, schema: &Json) -> Json {
        let mut node = Vec::new();
        if schema.as_bool() == Some(false) {
            node.push(("type", Json::Array(Vec::new())));
        }
        if self.is_strict && schema.get("properties").is_some() {
            node.extend([
                ("closes", true.into()),
                ("impliesObject", schema.get("type").is_none().into()),
            ]);
        }
        for (keyword, value) in schema.as_object().unwrap_or_default() {
            node.push(match keyword.as_str() {
                "const" => ("enum", Json::Array(vec![value.clone()])),
                name @ ("allOf" | "anyOf" | "oneOf" | "prefixItems") => (
                    name,
                    Json::Array(
                        value.as_array().unwrap().iter().map(|part| self.id(part)).collect(),
                    ),
                ),
                name @ ("properties" | "patternProperties" | "dependentSchemas") => {
                    let members = value.as_object().unwrap().iter();
                    (name, Json::object(members.map(|(key, part)| (key, self.id(part)))))
                }
                name
                @ ("items" | "contains" | "not" | "if" | "then" | "else" | "propertyNames") => {
                    (name, self.id(value))
                }
                name @ ("additionalProperties" | "unevaluatedProperties" | "unevaluatedItems") => {
                    (name, self.id(value))
                }
                name => (name, value.clone()),
            });
        }
        Json::object(node)
    }
}
