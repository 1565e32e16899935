//! The trait that decoders implement, and its implementations for the plain types.

use std::collections::BTreeMap;

use serde_json::{Map, Number, Value};

use super::{Decoded, Kind, Reader, require};
use crate::schema::{NodeId, Rules};

/// A type that can be read from JSON text, checking it on the way.
pub trait Decode: Sized {
    fn decode(reader: &mut Reader<'_>) -> Decoded<Self>;
}

/// A type that stands for some nodes of a rules table, which say why a value is refused.
pub trait Described: Decode {
    fn nodes() -> (&'static Rules, &'static [NodeId]);
}

impl Reader<'_> {
    /// Reads the next value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read<T: Decode>(&mut self) -> Decoded<T> {
        T::decode(self)
    }

    /// Decodes a `T` and wraps it. As a call of its own, it keeps the value out of the frame of a
    /// `match` with many arms, which a debug build would size for all of them at once.
    #[inline]
    pub fn variant<T: Decode, U>(&mut self, wrap: impl FnOnce(T) -> U) -> Decoded<U> {
        match T::decode(self) {
            Ok(value) => Ok(wrap(value)),
            Err(stop) => Err(stop),
        }
    }
}

macro_rules! decode_by {
    ($($type:ty: |$reader:ident| $body:expr;)*) => {$(
        impl Decode for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn decode($reader: &mut Reader<'_>) -> Decoded<Self> {
                $body
            }
        }
    )*};
}

decode_by! {
    (): |reader| require(reader.null());
    bool: |reader| reader.boolean();
    i64: |reader| reader.signed(i64::MIN, i64::MAX);
    u64: |reader| reader.unsigned(0, u64::MAX);
    f64: |reader| reader.float(f64::MIN, f64::MAX);
    Number: |reader| reader.any_number();
    String: |reader| reader.string();
}

impl<T: Decode> Decode for Option<T> {
    #[inline]
    fn decode(reader: &mut Reader<'_>) -> Decoded<Self> {
        if reader.null() { Ok(None) } else { T::decode(reader).map(Some) }
    }
}

impl<T: Decode> Decode for Box<T> {
    fn decode(reader: &mut Reader<'_>) -> Decoded<Self> {
        reader.spend(size_of::<T>())?;
        T::decode(reader).map(Box::new)
    }
}

impl<T: Decode> Decode for Vec<T> {
    #[inline]
    fn decode(reader: &mut Reader<'_>) -> Decoded<Self> {
        reader.list(usize::MAX)
    }
}

impl<T: Decode> Decode for BTreeMap<String, T> {
    fn decode(reader: &mut Reader<'_>) -> Decoded<Self> {
        reader.map()
    }
}

impl Decode for Map<String, Value> {
    fn decode(reader: &mut Reader<'_>) -> Decoded<Self> {
        reader.map()
    }
}

impl Decode for Value {
    fn decode(reader: &mut Reader<'_>) -> Decoded<Self> {
        match reader.kind()? {
            Kind::Null => reader.read().map(|()| Self::Null),
            Kind::Boolean => reader.read().map(Self::Bool),
            Kind::Number => reader.read().map(Self::Number),
            Kind::String => reader.read().map(Self::String),
            Kind::Array => reader.read().map(Self::Array),
            Kind::Object => reader.read().map(Self::Object),
        }
    }
}

macro_rules! decode_tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Decode, $($rest: Decode),*> Decode for ($first, $($rest,)*) {
            fn decode(reader: &mut Reader<'_>) -> Decoded<Self> {
                reader.open(b'[')?;
                let tuple = ($first::decode(reader)?, $({
                    require(reader.more(b']')?)?;
                    $rest::decode(reader)?
                },)*);
                require(!reader.more(b']')?)?;
                Ok(tuple)
            }
        }
        decode_tuples!($($rest)*);
    };
}

decode_tuples!(A B C D E F G H I J K L);
