//! A tool's parameters, as a tree of [`ParameterInfo`] or as a JSON Schema.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::slim::Collect;

/// The JSON type of a parameter. It serialises as JSON Schema names it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DataType {
    /// Named members.
    Object,
    /// Any number.
    Number,
    /// A whole number.
    Integer,
    /// Text.
    String,
    /// A list.
    Array,
    /// Only `null`.
    Null,
    /// `true` or `false`.
    Boolean,
}

impl DataType {
    /// The type's name in JSON Schema.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Object => "object",
            Self::Number => "number",
            Self::Integer => "integer",
            Self::String => "string",
            Self::Array => "array",
            Self::Null => "null",
            Self::Boolean => "boolean",
        }
    }
}

impl fmt::Display for DataType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

/// One parameter, with the items or members beneath it. The default has no type and takes any value.
///
/// It serialises as Go marshals it. Reading takes Go's case or snake case, and refuses an unknown field.
///
/// ```
/// use toolcast_runtime::{DataType, ParameterInfo};
///
/// let filters = ParameterInfo::object([
///     ("status", ParameterInfo::enumeration(["open", "closed"]).required()),
///     ("tags", ParameterInfo::array(ParameterInfo::string())),
/// ])
/// .with_description("Narrows the search.");
///
/// assert_eq!(filters.data_type(), Some(DataType::Object));
/// assert_eq!(filters.to_json_schema()["required"][0], "status");
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Hash, Default)]
pub struct ParameterInfo {
    pub(super) data_type: Option<DataType>,
    pub(super) elem_info: Option<Box<Self>>,
    pub(super) sub_params: BTreeMap<String, Self>,
    pub(super) description: String,
    pub(super) enum_values: Vec<String>,
    pub(super) required: bool,
}

impl ParameterInfo {
    /// An optional parameter that takes any value of one type.
    pub fn new(data_type: DataType) -> Self {
        Self { data_type: Some(data_type), ..Self::default() }
    }

    /// Any string.
    pub fn string() -> Self {
        Self::new(DataType::String)
    }

    /// Any whole number.
    pub fn integer() -> Self {
        Self::new(DataType::Integer)
    }

    /// Any number.
    pub fn number() -> Self {
        Self::new(DataType::Number)
    }

    /// `true` or `false`.
    pub fn boolean() -> Self {
        Self::new(DataType::Boolean)
    }

    /// A string that is one of `values`. As in Eino, no values at all means any string.
    pub fn enumeration(values: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { enum_values: values.into_iter().map(Into::into).collect_vec(), ..Self::string() }
    }

    /// An array whose items are each an `element`.
    pub fn array(element: Self) -> Self {
        Self { elem_info: Some(Box::new(element)), ..Self::new(DataType::Array) }
    }

    /// An object with these members. Of two with one name, the last counts.
    pub fn object(members: impl IntoIterator<Item = (impl Into<String>, Self)>) -> Self {
        Self { sub_params: by_name(members), ..Self::new(DataType::Object) }
    }

    /// Tells the model what the parameter is for.
    #[must_use]
    pub fn with_description(self, description: impl Into<String>) -> Self {
        Self { description: description.into(), ..self }
    }

    /// Makes the parameter required. It has no effect on an array's element.
    #[must_use]
    pub fn required(self) -> Self {
        Self { required: true, ..self }
    }

    /// The type; `None` if any value will do.
    pub fn data_type(&self) -> Option<DataType> {
        self.data_type
    }

    /// An array's element.
    pub fn elem_info(&self) -> Option<&Self> {
        self.elem_info.as_deref()
    }

    /// An object's members.
    pub fn sub_params(&self) -> &BTreeMap<String, Self> {
        &self.sub_params
    }

    /// What the parameter is for; it may be empty.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// The values allowed; empty if there is no such list.
    pub fn enum_values(&self) -> &[String] {
        &self.enum_values
    }

    /// Whether the object that holds this parameter must have it.
    pub fn is_required(&self) -> bool {
        self.required
    }

    /// The schema that Eino gives this parameter: `true` if it says nothing at all.
    pub fn to_json_schema(&self) -> Value {
        let mut schema = Map::new();
        if let Some(element) = &self.elem_info {
            schema.insert("items".into(), element.to_json_schema());
        }
        if !self.sub_params.is_empty() {
            describe_members(&self.sub_params, &mut schema);
        }
        if !self.enum_values.is_empty() {
            schema.insert("enum".into(), self.enum_values.as_slice().into());
        }
        if !self.description.is_empty() {
            schema.insert("description".into(), self.description.as_str().into());
        }
        if let Some(data_type) = self.data_type {
            schema.insert("type".into(), data_type.as_str().into());
        }
        if schema.is_empty() { Value::Bool(true) } else { Value::Object(schema) }
    }
}

/// A tool's parameters, in one form or the other.
///
/// ```
/// use toolcast_runtime::serde_json::json;
/// use toolcast_runtime::{ParameterInfo, ParamsOneOf};
///
/// let params = ParamsOneOf::from_params([("city", ParameterInfo::string().required())]);
/// assert_eq!(
///     params.to_json_schema(),
///     json!({"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}),
/// );
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ParamsOneOf {
    /// Parameters by name.
    Params(BTreeMap<String, ParameterInfo>),
    /// A JSON Schema for the whole of the arguments.
    JsonSchema(Value),
}

impl ParamsOneOf {
    /// Parameters by name. Of two with one name, the last counts.
    pub fn from_params(
        params: impl IntoIterator<Item = (impl Into<String>, ParameterInfo)>,
    ) -> Self {
        Self::Params(by_name(params))
    }

    /// Eino's schema, with `properties` and `required` sorted at every depth.
    /// A JSON Schema comes back as it is.
    pub fn to_json_schema(&self) -> Value {
        match self {
            Self::JsonSchema(schema) => schema.clone(),
            Self::Params(params) => {
                let mut schema = Map::new();
                describe_members(params, &mut schema);
                schema.insert("type".into(), DataType::Object.as_str().into());
                Value::Object(schema)
            }
        }
    }
}

fn by_name(
    members: impl IntoIterator<Item = (impl Into<String>, ParameterInfo)>,
) -> BTreeMap<String, ParameterInfo> {
    members.into_iter().map(|(name, info)| (name.into(), info)).collect()
}

fn describe_members(members: &BTreeMap<String, ParameterInfo>, schema: &mut Map<String, Value>) {
    let properties = members.iter().map(|(name, info)| (name.as_str(), info.to_json_schema()));
    schema.insert("properties".into(), properties.collect());
    let required = members
        .iter()
        .filter(|(_, info)| info.required)
        .map(|(name, _)| name.as_str())
        .collect_vec();
    if !required.is_empty() {
        schema.insert("required".into(), required.into());
    }
}
