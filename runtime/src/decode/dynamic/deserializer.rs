//! Gives checked text to a `Deserialize` type: all of it and exactly, or not at all.

use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::ops::Range;

use serde::de::value::{StrDeserializer, StringDeserializer};
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, Error as _, Expected, Unexpected,
    Visitor,
};

use super::probe::{self, Buffered};
use crate::check::CallError;
use crate::decode::entry::Schema;
use crate::decode::objection::Objection;
use crate::decode::{Kind, Members, Reader, Stop};
use crate::json::{Limit, Limits, Numeral};

/// serde_json's types take an object with such a key for other JSON, which was never checked.
const PRIVATE: &str = "$serde_json::private::";

#[derive(Debug)]
pub(in crate::decode) struct Refusal(Box<(Objection, Option<usize>)>);

#[inline]
pub(in crate::decode) fn deserialize<A: DeserializeOwned>(
    text: &str,
    limits: Limits,
) -> Result<A, Refusal> {
    let read = |reader: &mut Reader<'_>| {
        reader.advance_to(0);
        A::deserialize(Source(reader))
    };
    let mut reader = Reader::new(text, limits);
    let value = read(&mut reader)?;
    let takes = |text: &str| read(&mut Reader::new(text, limits)).is_ok();
    match reader.memory.notes().and_then(|notes| probe::find_dropped(text, &notes.buffered, takes))
    {
        Some(key) => Err(dropped().at(key)),
        None => Ok(value),
    }
}

impl Refusal {
    #[cold]
    pub fn explain(self, schema: Schema<'_>, text: &str, limits: Limits) -> CallError {
        let (objection, at) = self.into_parts();
        objection.explain(schema, text, limits, at)
    }

    /// The cause, and the offset of the value.
    pub fn into_parts(self) -> (Objection, usize) {
        (self.0.0, self.0.1.unwrap_or(0))
    }

    fn objection(found: Unexpected<'_>, wording: de::value::Error) -> Self {
        if found == Unexpected::Bytes(probe::BYTES) {
            probe::note_objection();
        }
        Self::custom(wording)
    }

    fn at(mut self, offset: usize) -> Self {
        self.0.1.get_or_insert(offset);
        self
    }
}

impl From<Limit> for Refusal {
    fn from(limit: Limit) -> Self {
        Self(Box::new((Objection::Limit(limit), None)))
    }
}

/// The text has been checked, so the reader stops only where the type wants another shape.
impl From<Stop> for Refusal {
    fn from(_: Stop) -> Self {
        Self::custom("the tool's own type does not take a value of this shape")
    }
}

impl Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0.0 {
            Objection::Limit(_) => formatter.write_str("the value is past a limit"),
            Objection::Message(message) => formatter.write_str(message),
        }
    }
}

impl std::error::Error for Refusal {}

impl de::Error for Refusal {
    fn custom<T: Display>(message: T) -> Self {
        Self(Box::new((Objection::Message(message.to_string()), None)))
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::objection(found, de::value::Error::invalid_type(found, expected))
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::objection(found, de::value::Error::invalid_value(found, expected))
    }
}

type Visited<'de, V> = Result<<V as Visitor<'de>>::Value, Refusal>;

/// The reader's next value.
struct Source<'r, 'a>(&'r mut Reader<'a>);

impl<'a> Source<'_, 'a> {
    /// Gives the next value to `seed`, which is blamed for any refusal without a place.
    fn give<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Refusal> {
        let start = self.0.at;
        seed.deserialize(self).map_err(|refusal| refusal.at(start))
    }

    fn numeral(self) -> Result<Numeral<'a>, Refusal> {
        let numeral = self.0.numeral()?;
        self.0.at += numeral.0.len();
        Ok(numeral)
    }

    fn array<'de, V: Visitor<'de>>(self, visitor: V) -> Visited<'de, V> {
        self.0.open(b'[')?;
        let mut items = Items { has_more: !self.0.close(b']'), reader: self.0 };
        let value = visitor.visit_seq(&mut items)?;
        if items.has_more {
            Err(Refusal::custom("the tool's own type takes fewer items"))
        } else {
            Ok(value)
        }
    }

    fn object<'de, V: Visitor<'de>>(self, fields: Option<&[&str]>, visitor: V) -> Visited<'de, V> {
        let mut entries = Entries::new(self.0, fields)?;
        let value = visitor.visit_map(&mut entries)?;
        entries.finish().map(|()| value)
    }
}

impl<'de> Deserializer<'de> for Source<'_, '_> {
    type Error = Refusal;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Visited<'de, V> {
        if self.0.peek() == probe::MARK {
            self.0.at += 1;
            return visitor.visit_bytes(probe::BYTES);
        }
        match self.0.kind()? {
            Kind::Null => self.0.read().map(|()| visitor.visit_unit())?,
            Kind::Boolean => visitor.visit_bool(self.0.boolean()?),
            Kind::Number => {
                let numeral = self.numeral()?;
                // A negative zero keeps its sign only where it is spelt as a float.
                let is_signed_zero = |whole| whole == 0 && numeral.0.starts_with("-0.");
                let whole = numeral.to_integer().filter(|&whole| !is_signed_zero(whole));
                match whole.map(|whole| (u64::try_from(whole), i64::try_from(whole))) {
                    Some((Ok(unsigned), _)) => visitor.visit_u64(unsigned),
                    Some((_, Ok(signed))) => visitor.visit_i64(signed),
                    _ => visitor.visit_f64(numeral.held_as_f64()?),
                }
            }
            Kind::String => visitor.visit_string(self.0.string()?),
            Kind::Array => self.array(visitor),
            Kind::Object => self.object(None, visitor),
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Visited<'de, V> {
        if self.0.kind()? != Kind::Number {
            return self.deserialize_any(visitor);
        }
        visitor.visit_f64(self.numeral()?.held_as_f64()?)
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Visited<'de, V> {
        if let Ok(numeral) = self.0.numeral() {
            let narrow = numeral.to_f64() as f32;
            let whole = numeral.to_integer().filter(|_| !numeral.0.contains(['e', 'E']));
            let vanishes = narrow == 0.0 && numeral.to_f64() != 0.0;
            if narrow.is_infinite()
                || vanishes
                || whole.is_some_and(|whole| whole != narrow as i128)
            {
                return Err(Refusal::custom(
                    "the tool's own type is a 32-bit float, which would change this number",
                ));
            }
        }
        self.deserialize_f64(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Visited<'de, V> {
        if self.0.null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Visited<'de, V> {
        if !name.starts_with(PRIVATE) {
            return visitor.visit_newtype_struct(self);
        }
        let start = self.0.at;
        self.0.skip_value()?;
        let raw = self.0.text()[start..self.0.at].trim_end().to_owned();
        visitor.visit_map(de::value::MapDeserializer::new([(name, raw)].into_iter()))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Visited<'de, V> {
        if self.0.kind()? == Kind::Object {
            self.object(Some(fields), visitor)
        } else {
            self.deserialize_any(visitor)
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Visited<'de, V> {
        if self.0.kind()? == Kind::String {
            return visitor.visit_enum(StringDeserializer::new(self.0.string()?));
        }
        let mut entries = Entries::new(self.0, None)?;
        let value = visitor.visit_enum(&mut entries)?;
        entries.finish().map(|()| value)
    }

    #[inline]
    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Visited<'de, V> {
        // Nothing follows the whole call.
        if self.0.depth > 0 {
            self.0.skip_value()?;
        }
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 char str string bytes byte_buf unit unit_struct
        seq tuple tuple_struct map identifier
    }
}

struct Items<'r, 'a> {
    reader: &'r mut Reader<'a>,
    has_more: bool,
}

impl<'de> de::SeqAccess<'de> for Items<'_, '_> {
    type Error = Refusal;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Refusal> {
        if !self.has_more {
            return Ok(None);
        }
        self.reader.spend(size_of::<S::Value>()).map_err(|_| Limit::Heap)?;
        let item = Source(self.reader).give(seed)?;
        self.has_more = self.reader.more(b']')?;
        Ok(Some(item))
    }
}

struct Entries<'r, 'a, 'f> {
    reader: &'r mut Reader<'a>,
    members: Members,
    /// The keys that the type has a place for, if it says.
    fields: Option<&'f [&'f str]>,
    has_ended: bool,
    count: usize,
    /// The last key, with its colon.
    key: Range<usize>,
}

impl<'r, 'a, 'f> Entries<'r, 'a, 'f> {
    fn new(reader: &'r mut Reader<'a>, fields: Option<&'f [&'f str]>) -> Result<Self, Refusal> {
        Ok(Self {
            members: reader.object()?,
            reader,
            fields,
            has_ended: false,
            count: 0,
            key: 0..0,
        })
    }

    fn finish(mut self) -> Result<(), Refusal> {
        if !self.has_ended && self.members.advance(self.reader)? {
            return Err(dropped().at(self.reader.at));
        }
        Ok(())
    }
}

fn dropped() -> Refusal {
    Refusal::custom(
        "the tool cannot take this member, although its schema allows it, so the call was not run",
    )
}

impl<'de> de::MapAccess<'de> for Entries<'_, '_, '_> {
    type Error = Refusal;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Refusal> {
        self.has_ended = self.has_ended || !self.members.advance(self.reader)?;
        if self.has_ended {
            return Ok(None);
        }
        let (start, fields) = (self.reader.at, self.fields);
        let key = self.reader.with_str(|key| {
            if fields.map_or(key.starts_with(PRIVATE), |fields| !fields.contains(&&*key)) {
                return Err(dropped());
            }
            seed.deserialize(Key(&key))
        })?;
        self.reader.colon()?;
        self.key = start..self.reader.at;
        key.map(Some).map_err(|refusal| refusal.at(start))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Refusal> {
        if self.fields.is_none() {
            self.reader.spend_on_entry::<S::Value>(self.count).map_err(|_| Limit::Heap)?;
            self.count += 1;
        }
        let value = Source(self.reader).give(seed)?;
        if self.fields.is_none() && probe::is_buffer::<S::Value>() {
            let member = Buffered { key: self.key.clone(), value: self.key.end..self.reader.at };
            self.reader.memory.notes_mut().buffered.push(member);
        }
        Ok(value)
    }
}

/// An enum as an object of one member.
impl<'de, 'r, 'a> de::EnumAccess<'de> for &'r mut Entries<'_, 'a, '_> {
    type Error = Refusal;
    type Variant = Source<'r, 'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Source<'r, 'a>), Refusal> {
        let variant = de::MapAccess::next_key_seed(self, seed)?.ok_or(Stop)?;
        Ok((variant, Source(self.reader)))
    }
}

impl<'de> de::VariantAccess<'de> for Source<'_, '_> {
    type Error = Refusal;

    fn unit_variant(self) -> Result<(), Refusal> {
        self.give(PhantomData)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Refusal> {
        self.give(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Visited<'de, V> {
        let start = self.0.at;
        self.deserialize_any(visitor).map_err(|refusal| refusal.at(start))
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Visited<'de, V> {
        let start = self.0.at;
        self.deserialize_struct("", fields, visitor).map_err(|refusal| refusal.at(start))
    }
}

/// A key, which a map may want as a number.
struct Key<'k>(&'k str);

macro_rules! parsed_keys {
    ($($method:ident $visit:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Visited<'de, V> {
            // Two spellings of one number would be one key.
            match self.0.parse().ok().filter(|value| ToString::to_string(value) == self.0) {
                Some(value) => visitor.$visit(value),
                None => visitor.visit_str(self.0),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Key<'_> {
    type Error = Refusal;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Visited<'de, V> {
        visitor.visit_str(self.0)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Visited<'de, V> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Visited<'de, V> {
        visitor.visit_enum(StrDeserializer::new(self.0))
    }

    parsed_keys! {
        deserialize_bool visit_bool
        deserialize_i8 visit_i8 deserialize_i16 visit_i16 deserialize_i32 visit_i32 deserialize_i64 visit_i64
        deserialize_u8 visit_u8 deserialize_u16 visit_u16 deserialize_u32 visit_u32 deserialize_u64 visit_u64
    }

    serde::forward_to_deserialize_any! {
        i128 u128 f32 f64 char str string bytes byte_buf option unit unit_struct seq tuple
        tuple_struct map struct identifier ignored_any
    }
}
