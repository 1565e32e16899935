//! Serialises generated structs. serde's derive costs several times as much to compile, and cannot
//! write a member that has no field.

use serde::ser::{Serialize, SerializeMap, SerializeStruct, Serializer};

use super::serialize_constant;

/// A generated struct.
pub trait Record {
    /// Gives each member that is present, in the schema's order.
    fn write_members<S: Serializer>(&self, fields: &mut Fields<S>);
}

/// Takes a struct's members twice: to count them, as many formats need, and then to write them.
pub struct Fields<S: Serializer>(State<S>);

enum State<S: Serializer> {
    Counting {
        count: usize,
        is_open: bool,
    },
    Closed(S::SerializeStruct),
    /// Only a map can have keys that are not known at compile time.
    Open(S::SerializeMap),
    Failed(S::Error),
}

/// The `Serialize` of the struct called `name`.
pub fn serialize_record<R: Record, S: Serializer>(
    record: &R,
    name: &'static str,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    write(serializer, name, &|fields| record.write_members(fields))
}

fn write<S: Serializer>(
    serializer: S,
    name: &'static str,
    members: &dyn Fn(&mut Fields<S>),
) -> Result<S::Ok, S::Error> {
    let mut fields = Fields(State::Counting { count: 0, is_open: false });
    members(&mut fields);
    if let State::Counting { count, is_open } = fields.0 {
        fields.0 = if is_open {
            State::Open(serializer.serialize_map(Some(count))?)
        } else {
            State::Closed(serializer.serialize_struct(name, count)?)
        };
    }
    members(&mut fields);
    match fields.0 {
        State::Closed(closed) => closed.end(),
        State::Open(open) => open.end(),
        State::Failed(error) => Err(error),
        State::Counting { .. } => unreachable!("only the first pass counts"),
    }
}

impl<S: Serializer> Fields<S> {
    pub fn required(&mut self, key: &'static str, value: &impl Serialize) {
        let written = match &mut self.0 {
            State::Counting { count, .. } => return *count += 1,
            State::Closed(closed) => closed.serialize_field(key, value),
            State::Open(open) => open.serialize_entry(key, value),
            State::Failed(_) => return,
        };
        self.keep_error(written);
    }

    pub fn optional(&mut self, key: &'static str, value: &Option<impl Serialize>) {
        if let Some(value) = value {
            self.required(key, value);
        }
    }

    /// A member that always has the value of the text `json`.
    pub fn constant(&mut self, key: &'static str, json: &'static str) {
        self.required(key, &Constant(json));
    }

    /// The members that the schema does not name.
    pub fn extra<'m>(&mut self, members: impl IntoIterator<Item = (&'m String, impl Serialize)>) {
        let mut members = members.into_iter();
        let written = match &mut self.0 {
            State::Counting { count, is_open } => {
                return (*count, *is_open) = (*count + members.count(), true);
            }
            State::Open(open) => members.try_for_each(|(key, it)| open.serialize_entry(key, &it)),
            State::Closed(_) | State::Failed(_) => return,
        };
        self.keep_error(written);
    }

    fn keep_error(&mut self, written: Result<(), S::Error>) {
        if let Err(error) = written {
            self.0 = State::Failed(error);
        }
    }
}

struct Constant(&'static str);

impl Serialize for Constant {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_constant(serializer, self.0)
    }
}
