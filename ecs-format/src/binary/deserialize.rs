//! Deserialises typed values from the binary encoding.
//!
//! A number must have exactly the type that is asked for, and fields and variants are matched by name. So a value of
//! a type that has changed is refused, and its bytes are never taken for something else. A visitor must take every
//! part of a list, a map or a struct.

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, Visitor};

use super::access::{Elements, FieldsByName, FieldsInOrder, Variant};
use super::like_text::not_followed;
use super::reader::{BinaryReader, damaged, too_many_parts};
use super::tag;
use crate::entity::ENTITY;
use crate::fault::Fault;
use crate::forward::forward_methods;

impl<'a> BinaryReader<'a> {
    /// Reads the rest of a list, a tuple or a map, whose tag has been read.
    #[inline]
    fn visit_elements<T>(&mut self, visit: impl FnOnce(Elements<'_, 'a>) -> Result<T, Fault>) -> Result<T, Fault> {
        let value = self.nested(|reader| visit(Elements { reader }))?;
        if self.take_tag(tag::END) { Ok(value) } else { Err(too_many_parts()) }
    }

    /// Gives the visitor a map from each name of `shape` to the next value.
    fn visit_by_name<V: Visitor<'a>>(&mut self, shape: usize, visitor: V) -> Result<V::Value, Fault> {
        self.met_other_fields = true;
        self.nested(|reader| {
            let mut fields = FieldsByName { names: reader.shape_names(shape)?, reader };
            let value = visitor.visit_map(&mut fields)?;
            if fields.names.is_empty() { Ok(value) } else { Err(too_many_parts()) }
        })
    }
}

/// Defines the method for each type of number, and `deserialize_any`, which needs the same list of tags.
macro_rules! numbers {
    ($($method:ident $visit:ident $Number:ident $TAG:ident,)*) => {
        $(
            #[inline]
            fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
                match self.take(tag::$TAG) {
                    Some(bytes) => visitor.$visit($Number::from_le_bytes(bytes)),
                    None => Err(self.mismatch(&visitor)),
                }
            }
        )*

        fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            self.met_untyped = true;
            let visitor = match self.text {
                Some(style) => match self.visit_as_text(style, visitor)? {
                    Ok(value) => return Ok(value),
                    Err(visitor) => visitor,
                },
                None => visitor,
            };
            match self.peek()? {
                $(tag::$TAG => self.$method(visitor),)*
                tag::UNIT => self.deserialize_unit(visitor),
                tag::FALSE | tag::TRUE => self.deserialize_bool(visitor),
                tag::CHAR => self.deserialize_char(visitor),
                tag::STR => self.deserialize_str(visitor),
                tag::BYTES => self.deserialize_bytes(visitor),
                tag::NONE | tag::SOME => self.deserialize_option(visitor),
                tag::LIST | tag::TUPLE => self.deserialize_seq(visitor),
                tag::MAP | tag::STRUCT => self.deserialize_map(visitor),
                tag::ENTITY => self.deserialize_newtype_struct(ENTITY, visitor),
                tag::UNIT_VARIANT => {
                    let shape = self.take_shape(tag::UNIT_VARIANT).ok_or_else(damaged)?;
                    visitor.visit_borrowed_str(self.split_shape(shape)?.0)
                }
                // As a map of one entry, which is how serde buffers a variant.
                tag::VARIANT => {
                    let shape = self.take_shape(tag::VARIANT).ok_or_else(damaged)?;
                    self.visit_by_name(shape, visitor)
                }
                _ => Err(damaged()),
            }
        }
    };
}

impl<'de> de::Deserializer<'de> for &mut BinaryReader<'de> {
    type Error = Fault;

    numbers! {
        deserialize_u8 visit_u8 u8 U8, deserialize_u16 visit_u16 u16 U16, deserialize_u32 visit_u32 u32 U32,
        deserialize_u64 visit_u64 u64 U64, deserialize_u128 visit_u128 u128 U128, deserialize_i8 visit_i8 i8 I8,
        deserialize_i16 visit_i16 i16 I16, deserialize_i32 visit_i32 i32 I32, deserialize_i64 visit_i64 i64 I64,
        deserialize_i128 visit_i128 i128 I128, deserialize_f32 visit_f32 f32 F32, deserialize_f64 visit_f64 f64 F64,
    }

    forward_methods! {
        deserialize_any: deserialize_identifier();
        deserialize_unit: deserialize_unit_struct(&'static str);
        deserialize_seq: deserialize_tuple(usize) deserialize_tuple_struct(&'static str, usize);
    }

    #[inline]
    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let value = self.take_tag(tag::TRUE);
        if value || self.take_tag(tag::FALSE) { visitor.visit_bool(value) } else { Err(self.mismatch(&visitor)) }
    }

    fn deserialize_char<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.peek()? {
            tag::CHAR => visitor.visit_char(self.take_str(tag::CHAR)?.parse().map_err(|_| damaged())?),
            _ => Err(self.mismatch(&visitor)),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.peek()? {
            tag::STR => visitor.visit_borrowed_str(self.take_str(tag::STR)?),
            tag::BYTES if self.text.is_none() => visitor.visit_borrowed_bytes(self.take_bytes(tag::BYTES)?),
            _ => Err(self.mismatch(&visitor)),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.peek()? {
            tag::STR => visitor.visit_string(self.take_str(tag::STR)?.to_owned()),
            _ => self.deserialize_str(visitor),
        }
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.peek()? {
            tag::BYTES => visitor.visit_borrowed_bytes(self.take_bytes(tag::BYTES)?),
            _ if self.text.is_some() => Err(not_followed()),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.peek()? {
            tag::BYTES => visitor.visit_byte_buf(self.take_bytes(tag::BYTES)?.to_vec()),
            _ if self.text.is_some() => Err(not_followed()),
            _ => self.deserialize_any(visitor),
        }
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.take_tag(tag::SOME) {
            self.nested(|reader| visitor.visit_some(reader))
        } else if self.take_tag(tag::NONE) {
            visitor.visit_none()
        } else {
            Err(self.mismatch(&visitor))
        }
    }

    #[inline]
    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.take_tag(tag::UNIT) { visitor.visit_unit() } else { Err(self.mismatch(&visitor)) }
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value, Fault> {
        if name != ENTITY {
            self.take_newtype()?;
            return self.nested(|reader| visitor.visit_newtype_struct(reader));
        }
        match self.take(tag::ENTITY) {
            Some(bits) => visitor.visit_u64(u64::from_le_bytes(bits)),
            None => Err(self.mismatch(&visitor)),
        }
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.take_tag(tag::TUPLE) || self.take_tag(tag::LIST) {
            self.visit_elements(|elements| visitor.visit_seq(elements))
        } else {
            Err(self.mismatch(&visitor))
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.take_tag(tag::MAP) {
            self.visit_elements(|elements| visitor.visit_map(elements))
        } else if let Some(shape) = self.take_shape(tag::STRUCT) {
            self.visit_by_name(shape, visitor)
        } else {
            Err(self.mismatch(&visitor))
        }
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.take_shape(tag::STRUCT) {
            // The fast path: the type has the fields that were written, so no name has to be looked up.
            Some(shape) if !self.reads_by_name && self.shape_matches(shape, fields) => self.nested(|reader| {
                let mut in_order = FieldsInOrder { reader, names: fields };
                let value = visitor.visit_seq(&mut in_order)?;
                if in_order.names.is_empty() { Ok(value) } else { Err(too_many_parts()) }
            }),
            Some(shape) => {
                // Text gives a visitor only the fields that it lists.
                if self.text.is_some() {
                    self.ignored.extend(self.shape_names(shape)?.into_iter().filter(|name| !fields.contains(name)));
                }
                self.visit_by_name(shape, visitor)
            }
            None if self.text.is_some() => Err(self.mismatch(&visitor)),
            None => self.deserialize_map(visitor),
        }
    }

    #[inline]
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        if let Some(shape) = self.take_shape(tag::UNIT_VARIANT) {
            visitor.visit_enum(BorrowedStrDeserializer::new(self.split_shape(shape)?.0))
        } else if let Some(shape) = self.take_shape(tag::VARIANT) {
            self.nested(|reader| visitor.visit_enum(Variant { name: reader.split_shape(shape)?.0, reader }))
        } else {
            Err(self.mismatch(&visitor))
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.ignored.insert(self.last_field);
        if self.text.is_some() {
            self.skip_with_newtypes()?
        } else {
            self.skip()?
        }
        visitor.visit_unit()
    }
}
