//! Users' own types. Generated code cannot implement [`Decode`] for them, so it decodes a carrier
//! and then takes the value out: `Vec<Own<Uuid, formats::Uuid>>` carries a `Vec<Uuid>`.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::dynamic::lossless::deserialize;
use super::{Decode, Decoded, Reader};

/// What is decoded in place of a type that has a user's own type in it.
pub trait Carrier: Decode {
    type Load;

    fn unload(self) -> Self::Load;
}

/// A `T` whose text has passed the decoder of `Guard`, the type that the schema would have given.
pub struct Own<T, Guard>(T, PhantomData<fn() -> Guard>);

impl<T: Serialize + DeserializeOwned, Guard: Decode> Decode for Own<T, Guard> {
    fn decode(reader: &mut Reader<'_>) -> Decoded<Self> {
        let start = reader.at;
        Guard::decode(reader)?;
        match deserialize(&reader.text()[start..reader.at], reader) {
            Ok(value) => Ok(Self(value, PhantomData)),
            Err(refusal) => {
                let (objection, at) = refusal.into_parts();
                Err(reader.object_to(objection, start + at))
            }
        }
    }
}

impl<T: Serialize + DeserializeOwned, Guard: Decode> Carrier for Own<T, Guard> {
    type Load = T;

    #[inline]
    fn unload(self) -> T {
        self.0
    }
}

impl<C: Carrier> Carrier for Option<C> {
    type Load = Option<C::Load>;

    #[inline]
    fn unload(self) -> Self::Load {
        self.map(C::unload)
    }
}

impl<C: Carrier> Carrier for Vec<C> {
    type Load = Vec<C::Load>;

    fn unload(self) -> Self::Load {
        self.into_iter().map(C::unload).collect()
    }
}

impl<C: Carrier> Carrier for BTreeMap<String, C> {
    type Load = BTreeMap<String, C::Load>;

    fn unload(self) -> Self::Load {
        self.into_iter().map(|(key, value)| (key, value.unload())).collect()
    }
}

impl<C: Carrier> Carrier for Box<C> {
    type Load = Box<C::Load>;

    fn unload(self) -> Self::Load {
        Box::new(C::unload(*self))
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Carrier, $($rest: Carrier),*> Carrier for ($first, $($rest,)*) {
            type Load = ($first::Load, $($rest::Load,)*);

            #[allow(non_snake_case)]
            fn unload(self) -> Self::Load {
                let ($first, $($rest,)*) = self;
                ($first.unload(), $($rest.unload(),)*)
            }
        }
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L);

/// An item of a tuple that carries nothing but itself.
pub struct Itself<T>(T);

impl<T: Decode> Decode for Itself<T> {
    fn decode(reader: &mut Reader<'_>) -> Decoded<Self> {
        reader.variant(Self)
    }
}

impl<T: Decode> Carrier for Itself<T> {
    type Load = T;

    fn unload(self) -> T {
        self.0
    }
}

/// The guard for a `number` from `MIN` to `MAX`. Unlike an `f64`, it lets every 64-bit integer through.
pub struct NumberWithin<const MIN: i64, const MAX: i64 = { i64::MAX }>;

impl<const MIN: i64, const MAX: i64> Decode for NumberWithin<MIN, MAX> {
    fn decode(reader: &mut Reader<'_>) -> Decoded<Self> {
        // The bounds are below 2^53, so rounding moves no number across one.
        let is_within = |value: f64| {
            (MIN == i64::MIN || value >= MIN as f64) && (MAX == i64::MAX || value <= MAX as f64)
        };
        super::require(reader.any_number()?.as_f64().is_some_and(is_within)).map(|()| Self)
    }
}
