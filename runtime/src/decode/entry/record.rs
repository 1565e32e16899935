//! Serialises generated structs. serde's derive costs several times as much to compile, and cannot
//! write a member that has no field.

use serde::ser::{Serialize, SerializeMap, SerializeStruct, Serializer};

use super::serialize_constant;

/// A generated struct.
pub trait Record {
    /// Whether it has members that the schema does not name. Only a map can have such keys.
    const IS_OPEN: bool = false;

    /// Gives each member that is present, in the schema's order.
    fn write_members(&self, fields: &mut impl Fields);
}

/// Takes a struct's members: first to count them, as many formats need, and then to write them.
pub trait Fields {
    fn required(&mut self, key: &'static str, value: &impl Serialize);

    #[inline]
    fn optional(&mut self, key: &'static str, value: &Option<impl Serialize>) {
        if let Some(value) = value {
            self.required(key, value);
        }
    }

    /// A member that always has the value of the text `json`.
    #[inline]
    fn constant(&mut self, key: &'static str, json: &'static str) {
        self.required(key, &Constant(json));
    }

    /// The members that the schema does not name, which only an open struct has.
    fn extra<'m>(
        &mut self,
        _: impl IntoIterator<Item = (&'m String, impl Serialize), IntoIter: ExactSizeIterator>,
    ) {
    }
}

/// The `Serialize` of the struct called `name`.
#[inline]
pub fn serialize_record<R: Record, S: Serializer>(
    record: &R,
    name: &'static str,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut count = Count(0);
    record.write_members(&mut count);
    if R::IS_OPEN {
        let mut fields = Open(serializer.serialize_map(Some(count.0)));
        record.write_members(&mut fields);
        fields.end()
    } else {
        let mut fields = Closed(serializer.serialize_struct(name, count.0));
        record.write_members(&mut fields);
        fields.end()
    }
}

struct Count(usize);

impl Fields for Count {
    #[inline]
    fn required(&mut self, _: &'static str, _: &impl Serialize) {
        self.0 += 1;
    }

    #[inline]
    fn optional(&mut self, _: &'static str, value: &Option<impl Serialize>) {
        self.0 += usize::from(value.is_some());
    }

    fn extra<'m>(
        &mut self,
        members: impl IntoIterator<Item = (&'m String, impl Serialize), IntoIter: ExactSizeIterator>,
    ) {
        self.0 += members.into_iter().len();
    }
}

// These two keep the first error, so that the code for each struct and member need not handle one.

struct Closed<S: SerializeStruct>(Result<S, S::Error>);

impl<S: SerializeStruct> Closed<S> {
    #[inline]
    fn note(&mut self, written: Result<(), S::Error>) {
        if let Err(error) = written {
            self.0 = Err(error);
        }
    }

    #[inline]
    fn end(self) -> Result<S::Ok, S::Error> {
        self.0?.end()
    }
}

impl<S: SerializeStruct> Fields for Closed<S> {
    #[inline]
    fn required(&mut self, key: &'static str, value: &impl Serialize) {
        if let Ok(fields) = &mut self.0 {
            let written = fields.serialize_field(key, value);
            self.note(written);
        }
    }
}

struct Open<M: SerializeMap>(Result<M, M::Error>);

impl<M: SerializeMap> Open<M> {
    #[inline]
    fn entry(&mut self, key: &str, value: &impl Serialize) {
        if let Ok(entries) = &mut self.0
            && let Err(error) = entries.serialize_entry(key, value)
        {
            self.0 = Err(error);
        }
    }

    #[inline]
    fn end(self) -> Result<M::Ok, M::Error> {
        self.0?.end()
    }
}

impl<M: SerializeMap> Fields for Open<M> {
    #[inline]
    fn required(&mut self, key: &'static str, value: &impl Serialize) {
        self.entry(key, value);
    }

    fn extra<'m>(
        &mut self,
        members: impl IntoIterator<Item = (&'m String, impl Serialize), IntoIter: ExactSizeIterator>,
    ) {
        members.into_iter().for_each(|(key, value)| self.entry(key, &value));
    }
}

struct Constant(&'static str);

impl Serialize for Constant {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_constant(serializer, self.0)
    }
}
