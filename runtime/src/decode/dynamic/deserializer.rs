//! Gives checked text to a `Deserialize` type. It refuses what the type is seen to drop or change,
//! and notes each value whose fate it cannot see.

use std::any::type_name;
use std::fmt::{self, Display};
use std::marker::PhantomData;

use serde::de::value::{StrDeserializer, StringDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Error as _, Visitor};
use serde_json::{Map, Number, Value};

use crate::check::CallError;
use crate::decode::entry::Schema;
use crate::decode::objection::Objection;
use crate::decode::{Kind, Members, Reader, Stop};
use crate::json::{Limit, Limits, Numeral};

/// serde_json's types take an object with such a key for other JSON, which was never checked.
const PRIVATE: &str = "$serde_json::private::";

#[derive(Debug)]
pub(in crate::decode) struct Refusal(Box<(Objection, Option<usize>)>);

/// The value, and the sorted offsets of all that it may have buffered, and so may have lost.
#[inline]
pub(super) fn read<A: DeserializeOwned>(
    text: &str,
    limits: Limits,
) -> Result<(A, Vec<usize>), Refusal> {
    let mut reader = Reader::new(text, limits);
    reader.advance_to(0);
    let value = Source::give(&mut reader, PhantomData, false)?;
    if !reader.is_finished() {
        return Err(dropped().at(reader.at));
    }
    let notes = reader.memory.notes.as_mut();
    let mut buffered = notes.map(|notes| std::mem::take(&mut notes.buffered)).unwrap_or_default();
    buffered.sort();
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

    pub(super) fn at(mut self, offset: usize) -> Self {
        self.0.1.get_or_insert(offset);
        self
    }

    /// The same refusal of another text.
    pub(super) fn moved(mut self, to: impl FnOnce(usize) -> usize) -> Self {
        self.0.1 = Some(to(self.0.1.unwrap_or(0)));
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
}

type Visited<'de, V> = Result<<V as Visitor<'de>>::Value, Refusal>;

/// The reader's next value.
struct Source<'r, 'a> {
    reader: &'r mut Reader<'a>,
    /// It goes straight into one of serde_json's types, and stays there.
    is_kept: bool,
}

impl<'r, 'a> Source<'r, 'a> {
    /// Gives the next value to `seed`, which is blamed for any refusal without a place.
    fn give<'de, S: DeserializeSeed<'de>>(
        reader: &'r mut Reader<'a>,
        seed: S,
        is_buffered: bool,
    ) -> Result<S::Value, Refusal> {
        let (start, is_kept) = (reader.at, is_json::<S::Value>() && !is_buffered);
        seed.deserialize(Self { reader, is_kept }).map_err(|refusal| refusal.at(start))
    }

    /// Runs `read`, and notes the value if that fails: the type may carry on with a default.
    #[inline]
    fn attempt<T>(
        self,
        read: impl FnOnce(Source<'_, 'a>) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let Self { reader, is_kept } = self;
        let start = reader.at;
        read(Source { reader, is_kept }).inspect_err(|_| note_buffered(reader, start))
    }

    fn numeral(self) -> Result<Numeral<'a>, Refusal> {
        let numeral = self.reader.numeral()?;
        self.reader.at += numeral.0.len();
        Ok(numeral)
    }

    /// The value as what it is.
    fn value<'de, V: Visitor<'de>>(self, visitor: V) -> Visited<'de, V> {
        self.attempt(|source| match source.reader.kind()? {
            Kind::Null => source.reader.read().map(|()| visitor.visit_unit())?,
            Kind::Boolean => visitor.visit_bool(source.reader.boolean()?),
            Kind::Number => {
                let numeral = source.numeral()?;
                // A negative zero keeps its sign only where it is spelt as a float.
                let is_signed_zero = |whole| whole == 0 && numeral.0.starts_with("-0.");
                let whole = numeral.to_integer().filter(|&whole| !is_signed_zero(whole));
                match whole.map(|whole| (u64::try_from(whole), i64::try_from(whole))) {
                    Some((Ok(unsigned), _)) => visitor.visit_u64(unsigned),
                    Some((_, Ok(signed))) => visitor.visit_i64(signed),
                    _ => visitor.visit_f64(numeral.held_as_f64()?),
                }
            }
            Kind::String => visitor.visit_string(source.reader.string()?),
            Kind::Array => source.array(visitor),
            Kind::Object => source.object(None, visitor),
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
            Err(Refusal::custom("the tool's own type takes fewer items"))
        } else {
            Ok(value)
        }
    }

    fn object<'de, V: Visitor<'de>>(self, fields: Option<&[&str]>, visitor: V) -> Visited<'de, V> {
        let mut entries = Entries::new::<V::Value>(self, fields)?;
        let value = visitor.visit_map(&mut entries)?;
        entries.finish().map(|()| value)
    }
}

fn note_buffered(reader: &mut Reader<'_>, offset: usize) {
    reader.memory.notes_mut().buffered.push(offset);
}

macro_rules! plain_values {
    ($($method:ident($($unused:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $unused,)* visitor: V) -> Visited<'de, V> {
            self.value(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Source<'_, '_> {
    type Error = Refusal;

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
        self.attempt(|source| visitor.visit_f64(source.numeral()?.held_as_f64()?))
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Visited<'de, V> {
        if self.reader.numeral().is_ok_and(|numeral| !fits_f32(numeral)) {
            return Err(Refusal::custom(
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
            self.attempt(|source| source.object(Some(fields), visitor))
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
        self.attempt(|source| {
            if source.reader.kind()? == Kind::String {
                let (start, name) = (source.reader.at, source.reader.string()?);
                // `#[serde(other)]` would take it, and forget it.
                if !variants.contains(&name.as_str()) {
                    note_buffered(source.reader, start);
                }
                return visitor.visit_enum(StringDeserializer::new(name));
            }
            let mut entries = Entries::new::<V::Value>(source, None)?;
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
    type Error = Refusal;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Refusal> {
        if !self.has_more {
            return Ok(None);
        }
        self.reader.spend(size_of::<S::Value>()).map_err(|_| Limit::Heap)?;
        let item = Source::give(self.reader, seed, self.is_buffered)?;
        self.has_more = self.reader.more(b']')?;
        Ok(Some(item))
    }
}

struct Entries<'r, 'a, 'f> {
    reader: &'r mut Reader<'a>,
    members: Members,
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
    fn new<T>(source: Source<'r, 'a>, fields: Option<&'f [&'f str]>) -> Result<Self, Refusal> {
        Ok(Self {
            is_kept: source.is_kept,
            is_buffered: source.is_buffer::<T>(),
            members: source.reader.object()?,
            reader: source.reader,
            fields,
            variants: &[],
            has_ended: false,
            count: 0,
            is_key_converted: false,
        })
    }

    fn finish(mut self) -> Result<(), Refusal> {
        if !self.has_ended && self.members.advance(self.reader)? {
            return Err(dropped().at(self.reader.at));
        }
        Ok(())
    }
}

pub(super) fn dropped() -> Refusal {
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
        key.map(Some).map_err(|refusal| refusal.at(start))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Refusal> {
        if self.fields.is_none() {
            self.reader.spend_on_entry::<S::Value>(self.count).map_err(|_| Limit::Heap)?;
            self.count += 1;
        }
        if self.is_key_converted {
            note_buffered(self.reader, self.reader.at);
        }
        Source::give(self.reader, seed, self.is_buffered)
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
        Ok((variant, Source { reader: self.reader, is_kept: false }))
    }
}

impl<'de> de::VariantAccess<'de> for Source<'_, '_> {
    type Error = Refusal;

    fn unit_variant(self) -> Result<(), Refusal> {
        Self::give(self.reader, PhantomData, false)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Refusal> {
        Self::give(self.reader, seed, false)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Visited<'de, V> {
        let start = self.reader.at;
        self.value(visitor).map_err(|refusal| refusal.at(start))
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Visited<'de, V> {
        let start = self.reader.at;
        self.deserialize_struct("", fields, visitor).map_err(|refusal| refusal.at(start))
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
    type Error = Refusal;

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
