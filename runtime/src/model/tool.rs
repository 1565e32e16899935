//! A tool as the model is told of it, and whether the model may call one.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{ParameterInfo, ParamsOneOf};
use crate::json::Json;
use crate::toolset::ToolSpec;

/// Whether the model may call a tool. It serialises as Eino names it, in lower case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ToolChoice {
    /// The model must answer without a tool.
    Forbidden,
    /// The model decides.
    #[default]
    Allowed,
    /// The model must call at least one tool.
    Forced,
}

/// A tool's name, description and parameters.
///
/// It serialises as Eino marshals it. Reading takes Go's case or snake case, and loses nothing:
/// parameters count even without `has_params_one_of`, and an unknown field, or both `params`
/// and `json_schema`, is an error.
///
/// ```
/// use toolcast_runtime::{ParameterInfo, ToolInfo, serde_json};
///
/// let tool = ToolInfo::new("get_tide", "Gives the next high tide.")
///     .with_params([("port", ParameterInfo::string().required())]);
///
/// let text = serde_json::to_string(&tool)?;
/// assert_eq!(serde_json::from_str::<ToolInfo>(&text)?, tool);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolInfo {
    pub(super) name: String,
    pub(super) description: String,
    pub(super) extra: Map<String, Value>,
    pub(super) params: Option<ParamsOneOf>,
}

impl ToolInfo {
    /// A tool with no parameters.
    pub fn new(name: impl Into<String>, description: impl Into<String>) -> Self {
        Self { name: name.into(), description: description.into(), extra: Map::new(), params: None }
    }

    /// Gives the tool these parameters, in place of any that it had.
    #[must_use]
    pub fn with_params(
        self,
        params: impl IntoIterator<Item = (impl Into<String>, ParameterInfo)>,
    ) -> Self {
        self.with_params_one_of(ParamsOneOf::from_params(params))
    }

    /// Gives the tool a JSON Schema, in place of any parameters that it had.
    #[must_use]
    pub fn with_json_schema(self, schema: Value) -> Self {
        self.with_params_one_of(ParamsOneOf::JsonSchema(schema))
    }

    /// Gives the tool parameters in either form, in place of any that it had.
    #[must_use]
    pub fn with_params_one_of(self, params: ParamsOneOf) -> Self {
        Self { params: Some(params), ..self }
    }

    /// Sets one member of [`extra`](Self::extra).
    #[must_use]
    pub fn with_extra(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        self.extra.insert(key.into(), value.into());
        self
    }

    /// The name that the model calls.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the tool does; it may be empty.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// Whatever else is known of the tool, such as MCP's `title` and `annotations`.
    pub fn extra(&self) -> &Map<String, Value> {
        &self.extra
    }

    /// The parameters; `None` if the tool takes none.
    pub fn params(&self) -> Option<&ParamsOneOf> {
        self.params.as_ref()
    }

    pub(crate) fn from_spec(spec: &ToolSpec) -> Self {
        Self::from_texts(spec.name, spec.description, spec.schema, spec.extra)
    }

    /// `schema` and `extra` are JSON that the generator wrote.
    pub(super) fn from_texts(name: &str, description: &str, schema: &str, extra: &str) -> Self {
        // Through `Json`, since a schema may be deeper than serde_json will read a `Value`.
        let read = |text| to_value(Json::parse(text).unwrap_or_default());
        let schema = read(schema);
        let takes_nothing = schema == json!({"type": "object", "additionalProperties": false})
            || schema == json!({"type": "object", "properties": {}, "additionalProperties": false});
        Self {
            extra: if let Value::Object(members) = read(extra) { members } else { Map::new() },
            params: (!takes_nothing).then_some(ParamsOneOf::JsonSchema(schema)),
            ..Self::new(name, description)
        }
    }
}

/// A number too large for a `Value` becomes the nearest that is not.
pub(crate) fn to_value(json: Json) -> Value {
    match json {
        Json::Null => Value::Null,
        Json::Bool(value) => value.into(),
        Json::Number(number) => match number.as_str().parse() {
            Ok(number) => Value::Number(number),
            Err(_) => number.numeral().to_f64().clamp(f64::MIN, f64::MAX).into(),
        },
        Json::String(text) => text.into(),
        Json::Array(items) => items.into_iter().map(to_value).collect(),
        Json::Object(members) => {
            members.into_iter().map(|(key, value)| (key, to_value(value))).collect()
        }
    }
}
