//! The JSON texts that the generator puts in its code: defaults and constants.

use std::sync::OnceLock;

use serde::ser::{Error as _, Serialize, Serializer};

use super::decode_text;
use crate::decode::Decode;
use crate::json::{Json, Limits, Portable};

/// A default, which is decoded when it is first read and then shared by all calls.
pub struct Lazy<T> {
    json: &'static str,
    value: OnceLock<T>,
}

impl<T: Decode> Lazy<T> {
    pub const fn new(json: &'static str) -> Self {
        Self { json, value: OnceLock::new() }
    }

    /// # Panics
    /// If the text is not a `T`. The generator has checked that it is.
    pub fn get(&self) -> &T {
        let (json, limits) = (self.json, Limits::NONE);
        self.value.get_or_init(|| match decode_text(json, limits, T::decode, |_| ()) {
            Ok(value) => value,
            Err(()) => panic!("the generator let through a default that its type refuses: {json}"),
        })
    }
}

/// Serialises the value of `json` through serde's data model, so any format can take it.
pub fn serialize_constant<S: Serializer>(
    serializer: S,
    json: &'static str,
) -> Result<S::Ok, S::Error> {
    // Most constants are the tags of unions.
    match json.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(text) if !text.contains('\\') => serializer.serialize_str(text),
        _ => Plain(&Json::parse(json).map_err(S::Error::custom)?).serialize(serializer),
    }
}

/// Serialises numbers by value, so that `1.0` is an integer.
struct Plain<'a>(&'a Json);

impl Serialize for Plain<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Json::Number(number) => {
                let numeral = number.numeral();
                match numeral.to_integer().map(|whole| (i64::try_from(whole), u64::try_from(whole)))
                {
                    Some((Ok(signed), _)) => serializer.serialize_i64(signed),
                    Some((_, Ok(unsigned))) => serializer.serialize_u64(unsigned),
                    _ => serializer.serialize_f64(numeral.to_f64()),
                }
            }
            Json::Array(items) => serializer.collect_seq(items.iter().map(Plain)),
            Json::Object(members) => serializer
                .collect_map(members.iter().map(|(key, value)| (key.as_str(), Plain(value)))),
            scalar => Portable(scalar).serialize(serializer),
        }
    }
}
