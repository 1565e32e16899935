//! The trait that decoders implement, and its implementations for the plain types.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::{Kind, Reader};

/// The decoder stopped; the reader knows whether a limit did it.
#[derive(Debug)]
pub struct Stop;

pub type Decoded<T> = Result<T, Stop>;

/// A type that can be read from JSON text, checking it on the way.
pub trait Decode: Sized {
    fn decode(reader: &mut Reader<'_>) -> Decoded<Self>;
}

/// Stops unless `condition` holds.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn require(condition: bool) -> Decoded<()> {
    if condition { Ok(()) } else { Err(Stop) }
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
            Kind::Number => reader.any_number().map(Self::Number),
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
