//! Serialises a whole `f64` as an integer, since `42` must not go back as `42.0`.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};
use serde_json::{Map, Number, Value};

use crate::json::plain_digits;

/// `Serialize`, but for the floats that the type holds outside any named type.
pub trait AsSent: Serialize {
    fn write<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.serialize(serializer)
    }
}

/// Serialises a value that holds such floats.
pub struct Sent<'v, T: ?Sized>(pub &'v T);

impl<T: AsSent + ?Sized> Serialize for Sent<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.write(serializer)
    }
}

impl AsSent for f64 {
    // Few formats take wider integers, and a `Value` does not, so those are left to our own writer.
    #[inline]
    fn write<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match plain_digits(*self).map(|whole| (u64::try_from(whole), i64::try_from(whole))) {
            Some((_, Ok(signed))) => serializer.serialize_i64(signed),
            Some((Ok(unsigned), _)) => serializer.serialize_u64(unsigned),
            _ => serializer.serialize_f64(*self),
        }
    }
}

impl AsSent for () {}
impl AsSent for bool {}
impl AsSent for i64 {}
impl AsSent for u64 {}
impl AsSent for Number {}
impl AsSent for str {}
impl AsSent for String {}
impl AsSent for Value {}
impl AsSent for Map<String, Value> {}

impl<T: AsSent> AsSent for Option<T> {
    fn write<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.as_ref().map(Sent).serialize(serializer)
    }
}

impl<T: AsSent> AsSent for Box<T> {
    fn write<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        T::write(self, serializer)
    }
}

impl<T: AsSent> AsSent for Vec<T> {
    fn write<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().map(Sent))
    }
}

impl<T: AsSent> AsSent for BTreeMap<String, T> {
    fn write<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(key, value)| (key, Sent(value))))
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: AsSent, $($rest: AsSent),*> AsSent for ($first, $($rest,)*) {
            #[allow(non_snake_case)]
            fn write<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let ($first, $($rest,)*) = self;
                (Sent($first), $(Sent($rest),)*).serialize(serializer)
            }
        }
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L);
