//! Writes what a serde `Deserializer` delivers as JSON text. Duplicate keys are kept, for the
//! decoder to refuse.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::writer::{Mode, NUMBER_TOKEN, Writer};
use crate::json::Number;

pub(crate) fn transcode<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let mut writer = Writer::new(Mode::Checking);
    AnyValue(&mut writer).deserialize(deserializer)?;
    Ok(writer.text)
}

struct AnyValue<'w>(&'w mut Writer);

impl<'de> DeserializeSeed<'de> for AnyValue<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($method:ident($type:ty) $write:ident)*) => {$(
        fn $method<E: Error>(self, value: $type) -> Result<(), E> {
            self.0.$write(value).map_err(E::custom)
        }
    )*};
}

impl<'de> Visitor<'de> for AnyValue<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    scalars! {
        visit_bool(bool) boolean visit_f64(f64) float visit_str(&str) string
        visit_i64(i64) integer visit_i128(i128) integer visit_u64(u64) integer visit_u128(u128) integer
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        self.0.raw("null").map_err(E::custom)
    }

    fn visit_none<E: Error>(self) -> Result<(), E> {
        self.visit_unit()
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.0.open('[').map_err(A::Error::custom)?;
        while items.next_element_seed(AnyValue(self.0))?.is_some() {
            self.0.comma();
        }
        self.0.close(']').map_err(A::Error::custom)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        let mut next = members.next_key::<String>()?;
        if next.as_deref() == Some(NUMBER_TOKEN) && has_arbitrary_precision() {
            let digits: String = members.next_value()?;
            let number =
                Number::parse(&digits).ok_or_else(|| A::Error::custom("invalid number"))?;
            return self.0.raw(number.as_str()).map_err(A::Error::custom);
        }
        self.0.open('{').map_err(A::Error::custom)?;
        while let Some(key) = next {
            self.0.key(&key).map_err(A::Error::custom)?;
            members.next_value_seed(AnyValue(self.0))?;
            self.0.comma();
            next = members.next_key()?;
        }
        self.0.close('}').map_err(A::Error::custom)
    }
}

/// Any crate in the build can turn the feature on. Without it, the token is a key like any other.
fn has_arbitrary_precision() -> bool {
    "1e999".parse::<serde_json::Number>().is_ok()
}
