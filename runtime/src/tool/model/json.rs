//! Eino's JSON. Writing follows Go's `encoding/json`; reading refuses whatever Go would drop.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, IntoDeserializer, MapAccess, Visitor};
use serde::ser::{Serialize, SerializeMap, SerializeStruct, Serializer};

use super::{DataType, ParameterInfo, ParamsOneOf, ToolInfo};
use crate::decode::entry::transcode;
use crate::json::{Json, Portable};

const PARAMETER_FIELDS: &[&str] = &["Type", "ElemInfo", "SubParams", "Desc", "Enum", "Required"];
const TOOL_FIELDS: &[&str] =
    &["name", "desc", "extra", "has_params_one_of", "params", "json_schema"];

impl Serialize for ParameterInfo {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("ParameterInfo", PARAMETER_FIELDS.len())?;
        fields.serialize_field("Type", self.data_type.map_or("", DataType::as_str))?;
        fields.serialize_field("ElemInfo", &self.elem_info)?;
        fields.serialize_field("SubParams", &Some(&self.sub_params).filter(|m| !m.is_empty()))?;
        fields.serialize_field("Desc", &self.description)?;
        fields.serialize_field("Enum", &Some(&self.enum_values).filter(|v| !v.is_empty()))?;
        fields.serialize_field("Required", &self.required)?;
        fields.end()
    }
}

impl Serialize for ToolInfo {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        if !self.name.is_empty() {
            fields.serialize_entry("name", &self.name)?;
        }
        if !self.description.is_empty() {
            fields.serialize_entry("desc", &self.description)?;
        }
        if !self.extra.is_empty() {
            fields.serialize_entry("extra", &self.extra)?;
        }
        if let Some(params) = &self.params {
            fields.serialize_entry("has_params_one_of", &true)?;
            match params {
                ParamsOneOf::Params(params) if params.is_empty() => {}
                ParamsOneOf::Params(params) => fields.serialize_entry("params", params)?,
                ParamsOneOf::JsonSchema(schema) => match &self.written {
                    Some(written) => fields.serialize_entry("json_schema", &Portable(written))?,
                    None => fields.serialize_entry("json_schema", schema)?,
                },
            }
        }
        fields.end()
    }
}

impl<'de> Deserialize<'de> for ParameterInfo {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ParameterVisitor)
    }
}

impl<'de> Deserialize<'de> for ToolInfo {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ToolVisitor)
    }
}

struct ParameterVisitor;

impl<'de> Visitor<'de> for ParameterVisitor {
    type Value = ParameterInfo;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a ParameterInfo object")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<ParameterInfo, A::Error> {
        let mut fields = Fields::new(map, PARAMETER_FIELDS);
        let mut info = ParameterInfo::default();
        while let Some(field) = fields.next()? {
            match field {
                "Type" => {
                    let name = fields.value::<String>()?.to_ascii_lowercase();
                    if !name.is_empty() {
                        info.data_type = Some(DataType::deserialize(name.into_deserializer())?);
                    }
                }
                "ElemInfo" => info.elem_info = fields.value()?,
                "SubParams" => info.sub_params = fields.value::<Params>()?.0,
                "Desc" => info.description = fields.value()?,
                "Enum" => info.enum_values = fields.value()?,
                _ => info.required = fields.value()?,
            }
        }
        Ok(info)
    }
}

struct ToolVisitor;

impl<'de> Visitor<'de> for ToolVisitor {
    type Value = ToolInfo;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a ToolInfo object")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<ToolInfo, A::Error> {
        let mut fields = Fields::new(map, TOOL_FIELDS);
        let mut tool = ToolInfo::new("", "");
        let (mut has_params, mut params, mut schema) = (false, None, None);
        while let Some(field) = fields.next()? {
            match field {
                "name" => tool.name = fields.value()?,
                "desc" => tool.description = fields.value()?,
                "extra" => tool.extra = fields.value()?,
                "has_params_one_of" => has_params = fields.value()?,
                "params" => params = fields.value()?,
                _ => schema = fields.value()?,
            }
        }
        tool.params = match (params, schema) {
            (Some(_), Some(_)) => {
                return Err(Error::custom("a tool has either `params` or `json_schema`, not both"));
            }
            (Some(Params(params)), None) => Some(ParamsOneOf::Params(params)),
            (None, Some(Written(schema))) => return Ok(tool.with_written(schema)),
            (None, None) => has_params.then(|| ParamsOneOf::Params(BTreeMap::new())),
        };
        Ok(tool)
    }
}

/// A schema in the order in which it comes.
struct Written(Json);

impl<'de> Deserialize<'de> for Written {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Json::parse(&transcode(deserializer)?).map(Self).map_err(Error::custom)
    }
}

/// The fields of a Go struct: named in any case, each at most once, with `null` for the zero value.
struct Fields<A> {
    map: A,
    known: &'static [&'static str],
    seen: Vec<&'static str>,
}

impl<'de, A: MapAccess<'de>> Fields<A> {
    fn new(map: A, known: &'static [&'static str]) -> Self {
        Self { map, known, seen: Vec::new() }
    }

    /// The next field's name, as `known` spells it.
    fn next(&mut self) -> Result<Option<&'static str>, A::Error> {
        let Some(key) = self.map.next_key::<String>()? else { return Ok(None) };
        let fold = |name: &str| name.replace('_', "").to_ascii_lowercase();
        let folded =
            if key.eq_ignore_ascii_case("description") { "desc".into() } else { fold(&key) };
        let Some(&field) = self.known.iter().find(|field| fold(field) == folded) else {
            return Err(Error::unknown_field(&key, self.known));
        };
        if self.seen.contains(&field) {
            return Err(Error::duplicate_field(field));
        }
        self.seen.push(field);
        Ok(Some(field))
    }

    fn value<T: Deserialize<'de> + Default>(&mut self) -> Result<T, A::Error> {
        self.map.next_value::<Option<T>>().map(Option::unwrap_or_default)
    }
}

/// Parameters by name. A plain map would keep only the last of two with one name.
#[derive(Default)]
struct Params(BTreeMap<String, ParameterInfo>);

impl<'de> Deserialize<'de> for Params {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Params {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a map of ParameterInfo")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(name) = map.next_key::<String>()? {
            if self.0.contains_key(&name) {
                return Err(Error::custom(format_args!("duplicate parameter {name:?}")));
            }
            self.0.insert(name, map.next_value()?);
        }
        Ok(self)
    }
}
