//! The writer as a serde `Serializer`. serde_json's own would turn NaN into `null` unnoticed, has
//! no limit on depth, and is generic, so it costs more to compile for each generated type.

use serde::ser::{self, Serialize, Serializer};

use super::writer::{Mode, NUMBER_TOKEN, RAW_VALUE_TOKEN, WriteError, Writer, Written};

/// An array or object that is being written.
pub(crate) struct Container<'w> {
    writer: &'w mut Writer,
    /// The brackets that end it. There are none around serde_json's wrappers for JSON text.
    closers: &'static [u8],
}

impl Writer {
    #[inline]
    fn container(
        &mut self,
        opener: u8,
        closers: &'static [u8],
    ) -> Result<Container<'_>, WriteError> {
        self.open(opener)?;
        Ok(Container { writer: self, closers })
    }

    fn variant(&mut self, name: &str) -> Written {
        self.open(b'{')?;
        self.key(name)
    }
}

impl Container<'_> {
    #[inline]
    fn begin_field(&mut self, key: &str) -> Written {
        if self.closers.is_empty() {
            self.writer.expects_raw = true;
            return Ok(());
        }
        self.writer.key(key)
    }

    #[inline]
    fn item<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
        value.serialize(&mut *self.writer)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn close(self) -> Written {
        match *self.closers {
            [only] => self.writer.close(only),
            _ => self.close_each(),
        }
    }

    #[cold]
    fn close_each(self) -> Written {
        self.closers.iter().try_for_each(|&closer| self.writer.close(closer))
    }
}

macro_rules! integers {
    ($($method:ident($type:ty))*) => {$(
        fn $method(self, value: $type) -> Written {
            self.integer(value)
        }
    )*};
}

impl<'w> Serializer for &'w mut Writer {
    type Ok = ();
    type Error = WriteError;
    type SerializeSeq = Container<'w>;
    type SerializeTuple = Container<'w>;
    type SerializeTupleStruct = Container<'w>;
    type SerializeTupleVariant = Container<'w>;
    type SerializeMap = Container<'w>;
    type SerializeStruct = Container<'w>;
    type SerializeStructVariant = Container<'w>;

    integers! {
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_i128(i128)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64) serialize_u128(u128)
    }

    #[inline]
    fn serialize_bool(self, value: bool) -> Written {
        self.boolean(value)
    }

    fn serialize_char(self, character: char) -> Written {
        self.string(character.encode_utf8(&mut [0; 4]))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Written {
        self.collect_seq(bytes)
    }

    fn serialize_f32(self, value: f32) -> Written {
        self.float(value)
    }

    fn serialize_f64(self, value: f64) -> Written {
        self.float(value)
    }

    #[inline]
    fn serialize_str(self, text: &str) -> Written {
        self.string(text)
    }

    fn serialize_none(self) -> Written {
        self.raw("null")
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Written {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Written {
        self.raw("null")
    }

    fn serialize_unit_struct(self, _: &'static str) -> Written {
        self.raw("null")
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Written {
        self.string(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        value: &T,
    ) -> Written {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Written {
        self.variant(variant)?;
        value.serialize(&mut *self)?;
        self.close(b'}')
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Container<'w>, WriteError> {
        self.container(b'[', b"]")
    }

    fn serialize_tuple(self, _: usize) -> Result<Container<'w>, WriteError> {
        self.serialize_seq(None)
    }

    fn serialize_tuple_struct(
        self,
        _: &'static str,
        _: usize,
    ) -> Result<Container<'w>, WriteError> {
        self.serialize_seq(None)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Container<'w>, WriteError> {
        self.variant(variant)?;
        self.container(b'[', b"]}")
    }

    #[inline]
    fn serialize_map(self, _: Option<usize>) -> Result<Container<'w>, WriteError> {
        self.container(b'{', b"}")
    }

    #[inline]
    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Container<'w>, WriteError> {
        if name == NUMBER_TOKEN || name == RAW_VALUE_TOKEN {
            return Ok(Container { writer: self, closers: &[] });
        }
        self.serialize_map(None)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Container<'w>, WriteError> {
        self.variant(variant)?;
        self.container(b'{', b"}}")
    }
}

macro_rules! containers {
    ($($trait:ident::$method:ident($($key:ident)?))*) => {$(
        impl ser::$trait for Container<'_> {
            type Ok = ();
            type Error = WriteError;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Written {
                $(self.begin_field($key)?;)?
                self.item(value)
            }

            $(fn skip_field(&mut self, $key: &'static str) -> Written {
                if self.writer.mode == Mode::Revealing { self.$method($key, &()) } else { Ok(()) }
            })?

            fn end(self) -> Written {
                self.close()
            }
        }
    )*};
}

containers! {
    SerializeSeq::serialize_element()
    SerializeTuple::serialize_element()
    SerializeTupleStruct::serialize_field()
    SerializeTupleVariant::serialize_field()
    SerializeStruct::serialize_field(key)
    SerializeStructVariant::serialize_field(key)
}

impl ser::SerializeMap for Container<'_> {
    type Ok = ();
    type Error = WriteError;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Written {
        let start = self.writer.text.len();
        key.serialize(&mut *self.writer)?;
        self.writer.end_key(start)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
        self.item(value)
    }

    fn end(self) -> Written {
        self.close()
    }
}
