//! Saving and loading a tool, and a call with its tool's name.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Toolset;
use super::toolset::{find, parse};
use crate::decode::to_json;

/// A call that can be saved with serde and loaded again, as part of any type and in any format.
///
/// It is saved as `{"name": "search", "arguments": "{\"query\":\"rust\"}"}`. The arguments are JSON
/// text, so no format changes a digit of them. Loading validates them as `Call::parse` does.
#[derive(Debug, Clone, PartialEq)]
pub struct NamedCall<T: Toolset>(pub T::Call);

#[derive(Serialize, Deserialize)]
#[serde(rename = "NamedCall")]
struct Saved {
    name: String,
    arguments: String,
}

impl<T: Toolset> Serialize for NamedCall<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (name, arguments) = (T::of(&self.0).name(), to_json(&self.0));
        Saved { name: name.to_owned(), arguments }.serialize(serializer)
    }
}

impl<'de, T: Toolset> Deserialize<'de> for NamedCall<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Saved { name, arguments } = Saved::deserialize(deserializer)?;
        parse::<T>(&name, &arguments).map(Self).map_err(D::Error::custom)
    }
}

/// Loads a tool from its name.
pub fn deserialize_tool<'de, T: Toolset, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    find(&String::deserialize(deserializer)?).map_err(D::Error::custom)
}
