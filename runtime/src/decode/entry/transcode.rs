//! Writes what a serde `Deserializer` delivers as JSON text. Duplicate keys are kept, for the
//! decoder to refuse.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Unexpected, Visitor};

use super::buffer::Buffer;
use super::writer::{Mode, NUMBER_TOKEN, Writer};
use crate::json::Number;

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn transcode<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Buffer, D::Error> {
    let mut writer = Writer::new(Mode::Checking);
    AnyValue(&mut writer).deserialize(deserializer)?;
    Ok(writer.finish())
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
        self.0.open(b'[').map_err(A::Error::custom)?;
        while items.next_element_seed(AnyValue(self.0))?.is_some() {}
        self.0.close(b']').map_err(A::Error::custom)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        let start = self.0.text.len();
        self.0.open(b'{').map_err(A::Error::custom)?;
        while members.next_key_seed(Key(self.0))?.is_some() {
            if self.0.text.len() == start + NUMBER_TOKEN.len() + 4
                && self.0.text[start + 2..].starts_with(NUMBER_TOKEN)
                && has_arbitrary_precision()
            {
                let digits: String = members.next_value()?;
                let number =
                    Number::parse(&digits).ok_or_else(|| A::Error::custom("invalid number"))?;
                self.0.take_back(start);
                return self.0.raw(number.as_str()).map_err(A::Error::custom);
            }
            members.next_value_seed(AnyValue(self.0))?;
        }
        self.0.close(b'}').map_err(A::Error::custom)
    }
}

/// Takes what a `String` would, and allocates none.
struct Key<'w>(&'w mut Writer);

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_string(self)
    }
}

impl Visitor<'_> for Key<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a string")
    }

    scalars!(visit_str(&str) key);

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<(), E> {
        let invalid = |_| E::invalid_value(Unexpected::Bytes(bytes), &"a string");
        self.visit_str(str::from_utf8(bytes).map_err(invalid)?)
    }
}

/// Any crate in the build can turn the feature on. Without it, the token is a key like any other.
fn has_arbitrary_precision() -> bool {
    "1e999".parse::<serde_json::Number>().is_ok()
}
