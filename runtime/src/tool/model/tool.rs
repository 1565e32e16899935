//! A tool as the model is told of it, and whether the model may call one.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{ParameterInfo, ParamsOneOf};
use crate::decode::Validator;
use crate::json::Json;
use crate::schema::{self, MAX_SCHEMA_DEPTH, Reading, SchemaError};
use crate::slim::Collect;
use crate::tool::ToolSpec;
use toolcast_compile::Compiled;
use toolcast_compile::compile_arguments;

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
#[derive(Debug, Clone)]
pub struct ToolInfo {
    pub(super) name: String,
    pub(super) description: String,
    pub(super) extra: Map<String, Value>,
    pub(super) params: Option<ParamsOneOf>,
    /// The JSON Schema in its author's order and digits, which a `Value` does not keep.
    pub(super) written: Option<Arc<Json>>,
}

/// The order of members makes no difference.
impl PartialEq for ToolInfo {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.description, &self.extra, &self.params)
            == (&other.name, &other.description, &other.extra, &other.params)
    }
}

impl Eq for ToolInfo {}

impl ToolInfo {
    /// A tool with no parameters.
    pub fn new(name: impl Into<String>, description: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            description: description.into(),
            extra: Map::new(),
            params: None,
            written: None,
        }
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

    /// Gives the tool a JSON Schema as text. Unlike a `Value`, that keeps the order of properties,
    /// which is the order in which a model writes them.
    ///
    /// # Errors
    /// The text is not JSON, or is past the limits on a schema.
    pub fn with_schema_text(self, schema: &str) -> Result<Self, SchemaError> {
        Ok(self.with_written(schema::parse(schema)?))
    }

    pub(crate) fn with_written(self, schema: Json) -> Self {
        let params = Some(ParamsOneOf::JsonSchema(to_value(schema.clone())));
        Self { params, written: Some(Arc::new(schema)), ..self }
    }

    /// Gives the tool parameters in either form, in place of any that it had.
    #[must_use]
    pub fn with_params_one_of(self, params: ParamsOneOf) -> Self {
        Self { params: Some(params), written: None, ..self }
    }

    /// Sets one member of [`extra`](Self::extra).
    #[must_use]
    pub fn with_extra(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        self.extra.insert(key.into(), value.into());
        self
    }

    pub(crate) fn with_extra_json(self, key: &str, value: Json) -> Self {
        self.with_extra(key, to_value(value))
    }

    /// The same tool under another name.
    #[must_use]
    pub fn renamed(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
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

    /// Compiles the schema of the arguments.
    pub(crate) fn validator(&self, reading: Reading) -> Result<Validator, SchemaError> {
        let compile = |schema: &Json| compile_arguments(schema, reading);
        let compiled = match (&self.written, &self.params) {
            (Some(written), _) => compile(written),
            (None, Some(ParamsOneOf::JsonSchema(schema))) => compile(&from_value(schema)?),
            (None, Some(params)) => compile(&from_value(&params.to_json_schema())?),
            (None, None) => compile(&Json::object([("type", "object".into())])),
        };
        Ok(Validator::of(compiled?).named(&self.name))
    }

    /// Compiles the output schema in [`extra`](Self::extra), if there is one.
    pub(crate) fn output_validator(
        &self,
        reading: Reading,
    ) -> Result<Option<Validator>, SchemaError> {
        let schema = ["outputSchema", "output_schema"].iter().find_map(|&key| self.extra.get(key));
        let compile = |schema| Compiled::output(&from_value(schema)?, reading).map(Validator::of);
        schema.filter(|schema| !schema.is_null()).map(compile).transpose()
    }

    pub(crate) fn from_spec(spec: &ToolSpec) -> Self {
        Self::from_texts(
            spec.name,
            spec.description,
            &spec.annotated().plain().to_string(),
            spec.extra,
        )
    }

    /// `schema` and `extra` are JSON that the generator wrote.
    pub(super) fn from_texts(name: &str, description: &str, schema: &str, extra: &str) -> Self {
        // Through `Json`, since a schema may be deeper than serde_json will read a `Value`.
        let read = |text| Json::parse(text).unwrap_or_default();
        let extra =
            if let Value::Object(members) = to_value(read(extra)) { members } else { Map::new() };
        let info = Self { extra, ..Self::new(name, description) };
        let takes_nothing = [
            r#"{"type":"object","additionalProperties":false}"#,
            r#"{"type":"object","properties":{},"additionalProperties":false}"#,
        ];
        if takes_nothing.contains(&schema) { info } else { info.with_written(read(schema)) }
    }
}

fn from_value(schema: &Value) -> Result<Json, SchemaError> {
    // A value that was built in memory may be too deep to be written by recursion.
    let mut level = vec![schema];
    for _ in 0..=MAX_SCHEMA_DEPTH {
        let items = level.iter().filter_map(|value| value.as_array()).flatten();
        level = items
            .chain(level.iter().filter_map(|value| value.as_object()).flat_map(Map::values))
            .collect_vec();
    }
    if level.is_empty() { schema::parse(&schema.to_string()) } else { Err(SchemaError::too_deep()) }
}

/// A number too large for a `Value` becomes the nearest that is not.
fn to_value(json: Json) -> Value {
    match json {
        Json::Null => Value::Null,
        Json::Bool(value) => value.into(),
        Json::Number(number) => match number.as_str().parse() {
            Ok(number) => Value::Number(number),
            Err(_) => number.numeral().to_f64().clamp(f64::MIN, f64::MAX).into(),
        },
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => items.into_iter().map(to_value).collect(),
        Json::Object(members) => {
            members.into_iter().map(|(key, it)| (key.to_string(), to_value(it))).collect()
        }
    }
}
