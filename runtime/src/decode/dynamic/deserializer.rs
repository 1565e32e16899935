//! Gives checked text to a `Deserialize` type. It refuses what the type is seen to drop or change,
//! and notes each value whose fate it cannot see.

use std::any::type_name;
use std::marker::PhantomData;

use serde::de::value::{StrDeserializer, StringDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Error as _, Visitor};
use serde_json::{Map, Number, Value};

use crate::decode::type_error::TypeError;
use crate::decode::{Kind, OpenObject, Reader, Stop};
use crate::json::{Limit, Limits, Numeral};
use crate::slim;

/// serde_json's types take an object with such a key for other JSON, which was never checked.
const PRIVATE: &str = "$serde_json::private::";

/// The value, and the sorted offsets of all that it may have buffered, and so may have lost.
#[inline]
pub(super) fn read<A: DeserializeOwned>(
    text: &str,
    limits: Limits,
) -> Result<(A, Vec<usize>), TypeError> {
    let mut reader = Reader::new(text, limits);
    reader.advance_to(0);
    let value = NextValue::give(&mut reader, PhantomData, false)?;
    if !reader.is_finished() {
        return Err(dropped().at(reader.at));
    }
    let mut buffered = reader.rare.0.take().map(|rare| rare.buffered).unwrap_or_default();
    slim::sort(&mut buffered);
    Ok((value, buffered))
}

/// Whether an `f32` has `numeral` as nearly as a float can, and exactly if it is a whole number.
pub(super) fn fits_f32(numeral: Numeral<'_>) -> bool {
    let (wide, narrow) = (numeral.to_f64(), numeral.to_f64() as f32);
    let is_exact = || match numeral.to_integer() {
        Some(whole) => whole == narrow as i128,
        None => narrow.to_string().parse() == Ok(wide),
    };
    let is_whole = numeral.is_integer() && !numeral.0.contains(['e', 'E']);
    narrow.is_finite() && (narrow != 0.0 || wide == 0.0) && (!is_whole || is_exact())
}

/// Whether `T` holds whatever JSON it takes. A type that is missed here only costs time.
#[inline]
fn is_json<T>() -> bool {
    let name = type_name::<T>();
    macro_rules! any_of {
        ($($json:ty),*) => { $(name == type_name::<$json>() || name == type_name::<Option<$json>>())||* };
    }
    any_of!(Value, Number, Map<String, Value>)
}

type Visited<'de, V> = Result<<V as Visitor<'de>>::Value, TypeError>;

/// The reader's next value.
struct NextValue<'r, 'a> {
    reader: &'r mut Reader<'a>,
    /// It goes straight into one of serde_json's types, and stays there.
    is_kept: bool,
}

impl<'r, 'a> NextValue<'r, 'a> {
    /// Gives the next value to `seed`, which is blamed for any refusal without a place.
    fn give<'de, S: DeserializeSeed<'de>>(
        reader: &'r mut Reader<'a>,
        seed: S,
        is_buffered: bool,
    ) -> Result<S::Value, TypeError> {
        let (start, is_kept) = (reader.at, is_json::<S::Value>() && !is_buffered);
        seed.deserialize(Self { reader, is_kept }).map_err(|error| error.at(start))
    }

    /// Runs `read`, and notes the value if that fails: the type may carry on with a default.
    #[inline]
    fn attempt<T>(
        self,
        read: impl FnOnce(NextValue<'_, 'a>) -> Result<T, TypeError>,
    ) -> Result<T, TypeError> {
        let Self { reader, is_kept } = self;
        let start = reader.at;
        read(NextValue { reader, is_kept }).inspect_err(|_| note_buffered(reader, start))
    }

    fn numeral(self) -> Result<Numeral<'a>, TypeError> {
        let numeral = self.reader.numeral()?;
        self.reader.at += numeral.0.len();
        Ok(numeral)
    }

    /// The value as what it is.
    fn value<'de, V: Visitor<'de>>(self, visitor: V) -> Visited<'de, V> {
        self.attempt(|next| match next.reader.kind()? {
            Kind::Null => next.reader.read().map(|()| visitor.visit_unit())?,
            Kind::Boolean => visitor.visit_bool(next.reader.boolean()?),
            Kind::Number => {
                let numeral = next.numeral()?;
                // A negative zero keeps its sign only where it is spelt as a float.
                let is_signed_zero = |whole| whole == 0 && numeral.0.starts_with("-0.");
                let whole = numeral.to_integer().filter(|&whole| !is_signed_zero(whole));
                match whole.map(|whole| (u64::try_from(whole), i64::try_from(whole))) {
                    Some((Ok(unsigned), _)) => visitor.visit_u64(unsigned),
                    Some((_, Ok(signed))) => visitor.visit_i64(signed),
                    _ => visitor.visit_f64(numeral.held_as_f64()?),
                }
            }
            Kind::String => visitor.visit_string(next.reader.string()?),
            Kind::Array => next.array(visitor),
            Kind::Object => next.object(None, visitor),
        })
    }

    /// Whether a `T` is JSON that some other type reads for itself, to take apart later.
    fn is_buffer<T>(&self) -> bool {
        is_json::<T>() && !self.is_kept
    }

    fn array<'de, V: Visitor<'de>>(self, visitor: V) -> Visited<'de, V> {
        let is_buffered = self.is_buffer::<V::Value>();
        self.reader.open(b'[')?;
        let mut items =
            Items { has_more: !self.reader.close(b']'), reader: self.reader, is_buffered };
        let value = visitor.visit_seq(&mut items)?;
        if items.has_more {
            return Err(TypeError::custom("the tool's own type takes fewer items"));
        }
        Ok(value)
    }

    fn object<'de, V: Visitor<'de>>(self, fields: Option<&[&str]>, visitor: V) -> Visited<'de, V> {
        let mut entries = Entries::new::<V::Value>(self, fields)?;
        let value = visitor.visit_map(&mut entries)?;
        entries.finish().map(|()| value)
    }
}

fn note_buffered(reader: &mut Reader<'_>, offset: usize) {
    reader.rare.get_mut().buffered.push(offset);
}

macro_rules! plain_values {
    ($($method:ident($($unused:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $unused,)* visitor: V) -> Visited<'de, V> {
            self.value(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for NextValue<'_, '_> {
    type Error = TypeError;

    /// No buffer can be filled but through here, whatever serde calls it.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Visited<'de, V> {
        // This crate's types and generated ones hand the value to the decoder.
        if !self.is_kept && !type_name::<V>().starts_with("toolcast_runtime::decode::") {
            note_buffered(self.reader, self.reader.at);
        }
        self.value(visitor)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Visited<'de, V> {
        if self.reader.kind()? != Kind::Number {
            return self.value(visitor);
        }
        self.attempt(|next| visitor.visit_f64(next.numeral()?.held_as_f64()?))
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Visited<'de, V> {
        if self.reader.numeral().is_ok_and(|numeral| !fits_f32(numeral)) {
            return Err(TypeError::custom(
                "the tool's own type is a 32-bit float, which would change this number",
            ));
        }
        self.deserialize_f64(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Visited<'de, V> {
        if self.reader.null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Visited<'de, V> {
        if !name.starts_with(PRIVATE) {
            return visitor.visit_newtype_struct(self);
        }
        let start = self.reader.at;
        self.reader.skip_value()?;
        let raw = self.reader.text()[start..self.reader.at].trim_end().to_owned();
        visitor.visit_map(de::value::MapDeserializer::new([(name, raw)].into_iter()))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Visited<'de, V> {
        if self.reader.kind()? == Kind::Object {
            self.attempt(|next| next.object(Some(fields), visitor))
        } else {
            self.value(visitor)
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Visited<'de, V> {
        self.attempt(|next| {
            if next.reader.kind()? == Kind::String {
                let (start, name) = (next.reader.at, next.reader.string()?);
                // `#[serde(other)]` would take it, and forget it.
                if !variants.contains(&name.as_str()) {
                    note_buffered(next.reader, start);
                }
                return visitor.visit_enum(StringDeserializer::new(name));
            }
            let mut entries = Entries::new::<V::Value>(next, None)?;
            entries.variants = variants;
            let value = visitor.visit_enum(&mut entries)?;
            entries.finish().map(|()| value)
        })
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Visited<'de, V> {
        note_buffered(self.reader, self.reader.at);
        self.reader.skip_value()?;
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any!(identifier);

    plain_values! {
        deserialize_bool() deserialize_char() deserialize_str() deserialize_string()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_bytes() deserialize_byte_buf() deserialize_unit() deserialize_seq() deserialize_map()
        deserialize_unit_struct(&'static str) deserialize_tuple(usize)
        deserialize_tuple_struct(&'static str, usize)
    }
}

struct Items<'r, 'a> {
    reader: &'r mut Reader<'a>,
    has_more: bool,
    is_buffered: bool,
}

impl<'de> de::SeqAccess<'de> for Items<'_, '_> {
    type Error = TypeError;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, TypeError> {
        if !self.has_more {
            return Ok(None);
        }
        self.reader.spend(size_of::<S::Value>()).map_err(|_| Limit::Heap)?;
        let item = NextValue::give(self.reader, seed, self.is_buffered)?;
        self.has_more = self.reader.more(b']')?;
        Ok(Some(item))
    }
}

struct Entries<'r, 'a, 'f> {
    reader: &'r mut Reader<'a>,
    members: OpenObject,
    /// The keys that the type has a place for, if it says.
    fields: Option<&'f [&'f str]>,
    /// The names of an enum's variants, if this is one.
    variants: &'f [&'f str],
    has_ended: bool,
    count: usize,
    is_kept: bool,
    is_buffered: bool,
    /// The last key became something that another key may become too.
    is_key_converted: bool,
}

impl<'r, 'a, 'f> Entries<'r, 'a, 'f> {
    fn new<T>(next: NextValue<'r, 'a>, fields: Option<&'f [&'f str]>) -> Result<Self, TypeError> {
        Ok(Self {
            is_kept: next.is_kept,
            is_buffered: next.is_buffer::<T>(),
            members: next.reader.object()?,
            reader: next.reader,
            fields,
            variants: &[],
            has_ended: false,
            count: 0,
            is_key_converted: false,
        })
    }

    fn finish(mut self) -> Result<(), TypeError> {
        if !self.has_ended && self.members.advance(self.reader)? {
            return Err(dropped().at(self.reader.at));
        }
        Ok(())
    }
}

pub(super) fn dropped() -> TypeError {
    TypeError::custom(
        "the tool cannot take this member, although its schema allows it, so the call was not run",
    )
}

impl<'de> de::MapAccess<'de> for Entries<'_, '_, '_> {
    type Error = TypeError;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, TypeError> {
        self.has_ended = self.has_ended || !self.members.advance(self.reader)?;
        if self.has_ended {
            return Ok(None);
        }
        let (start, fields, variants) = (self.reader.at, self.fields, self.variants);
        let mut is_converted = false;
        let key = self.reader.with_str(|key| {
            if fields.map_or(key.starts_with(PRIVATE), |fields| !fields.contains(&&*key)) {
                return Err(dropped());
            }
            let read = seed.deserialize(Key(&key, &mut is_converted))?;
            // `#[serde(other)]` has taken it.
            if variants.is_empty() || variants.contains(&&*key) { Ok(read) } else { Err(dropped()) }
        })?;
        self.reader.colon()?;
        self.is_key_converted =
            is_converted && !self.is_kept && type_name::<S::Value>() != type_name::<String>();
        key.map(Some).map_err(|error| error.at(start))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, TypeError> {
        if self.fields.is_none() {
            self.reader.spend_on_entry::<S::Value>(self.count).map_err(|_| Limit::Heap)?;
            self.count += 1;
        }
        if self.is_key_converted {
            note_buffered(self.reader, self.reader.at);
        }
        NextValue::give(self.reader, seed, self.is_buffered)
    }
}

/// An enum as an object of one member.
impl<'de, 'r, 'a> de::EnumAccess<'de> for &'r mut Entries<'_, 'a, '_> {
    type Error = TypeError;
    type Variant = NextValue<'r, 'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, NextValue<'r, 'a>), TypeError> {
        let variant = de::MapAccess::next_key_seed(self, seed)?.ok_or(Stop)?;
        Ok((variant, NextValue { reader: self.reader, is_kept: false }))
    }
}

impl<'de> de::VariantAccess<'de> for NextValue<'_, '_> {
    type Error = TypeError;

    fn unit_variant(self) -> Result<(), TypeError> {
        Self::give(self.reader, PhantomData, false)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, TypeError> {
        Self::give(self.reader, seed, false)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Visited<'de, V> {
        let start = self.reader.at;
        self.value(visitor).map_err(|error| error.at(start))
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Visited<'de, V> {
        let start = self.reader.at;
        self.deserialize_struct("", fields, visitor).map_err(|error| error.at(start))
    }
}

/// A key, which a map may want as a number, and whether some type has made its own of the text.
struct Key<'k>(&'k str, &'k mut bool);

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
    type Error = TypeError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Visited<'de, V> {
        *self.1 = true;
        visitor.visit_str(self.0)
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Visited<'de, V> {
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
        *self.1 = true;
        visitor.visit_enum(StrDeserializer::new(self.0))
    }

    parsed_keys! {
        deserialize_bool visit_bool
        deserialize_i8 visit_i8 deserialize_i16 visit_i16 deserialize_i32 visit_i32 deserialize_i64 visit_i64
        deserialize_u8 visit_u8 deserialize_u16 visit_u16 deserialize_u32 visit_u32 deserialize_u64 visit_u64
    }

    serde::forward_to_deserialize_any! {
        i128 u128 f32 f64 char str string bytes byte_buf option unit unit_struct seq tuple
        tuple_struct map struct ignored_any
    }
}
