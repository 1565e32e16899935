//! Users' own types. Generated code cannot implement [`Decode`] for them, so it decodes a wrapper
//! and then takes the value out: a `Vec<Uuid>` is decoded via `Vec<UserType<Uuid, formats::Uuid>>`.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::dynamic::lossless::deserialize;
use super::{Decode, Decoded, Reader};

/// What is decoded in place of a type that has a user's own type in it.
pub trait DecodeVia: Decode {
    type Output;

    fn into_output(self) -> Self::Output;
}

/// A `T` whose text has passed the decoder of `Guard`, the type that the schema would have given.
pub struct UserType<T, Guard>(T, PhantomData<fn() -> Guard>);

impl<T: Serialize + DeserializeOwned, Guard: Decode> Decode for UserType<T, Guard> {
    fn decode(reader: &mut Reader<'_>) -> Decoded<Self> {
        let start = reader.at;
        Guard::decode(reader)?;
        match deserialize(&reader.text()[start..reader.at], reader) {
            Ok(value) => Ok(Self(value, PhantomData)),
            Err(error) => Err(reader.refuse(error.moved(|at| start + at))),
        }
    }
}

impl<T: Serialize + DeserializeOwned, Guard: Decode> DecodeVia for UserType<T, Guard> {
    type Output = T;

    #[inline]
    fn into_output(self) -> T {
        self.0
    }
}

impl<C: DecodeVia> DecodeVia for Option<C> {
    type Output = Option<C::Output>;

    #[inline]
    fn into_output(self) -> Self::Output {
        self.map(C::into_output)
    }
}

impl<C: DecodeVia> DecodeVia for Vec<C> {
    type Output = Vec<C::Output>;

    fn into_output(self) -> Self::Output {
        self.into_iter().map(C::into_output).collect()
    }
}

impl<C: DecodeVia> DecodeVia for BTreeMap<String, C> {
    type Output = BTreeMap<String, C::Output>;

    fn into_output(self) -> Self::Output {
        self.into_iter().map(|(key, value)| (key, value.into_output())).collect()
    }
}

impl<C: DecodeVia> DecodeVia for Box<C> {
    type Output = Box<C::Output>;

    fn into_output(self) -> Self::Output {
        Box::new(C::into_output(*self))
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: DecodeVia, $($rest: DecodeVia),*> DecodeVia for ($first, $($rest,)*) {
            type Output = ($first::Output, $($rest::Output,)*);

            #[allow(non_snake_case)]
            fn into_output(self) -> Self::Output {
                let ($first, $($rest,)*) = self;
                ($first.into_output(), $($rest.into_output(),)*)
            }
        }
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L);

/// An item of a tuple that has no user's type in it.
pub struct Direct<T>(T);

impl<T: Decode> Decode for Direct<T> {
    fn decode(reader: &mut Reader<'_>) -> Decoded<Self> {
        reader.variant(Self)
    }
}

impl<T: Decode> DecodeVia for Direct<T> {
    type Output = T;

    fn into_output(self) -> T {
        self.0
    }
}

/// The `Guard` for a `number` from `MIN` to `MAX`. Unlike an `f64`, it lets every 64-bit integer through.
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
