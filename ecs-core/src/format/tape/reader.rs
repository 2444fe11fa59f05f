//! Deserialises values from a tape, which may be anything.
//!
//! A number must have the very type that is asked for, and fields and variants go by name, so a value
//! is read rightly or not at all. Every value takes at least a byte, so no length is believed.

use std::collections::BTreeSet;

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, DeserializeSeed, Expected, Visitor};

use super::writer::too_deep;
use super::{ENTITY, MOST_DEPTH, tag};
use crate::format::fault::Fault;

/// A tape that is being read.
pub struct Reader<'a> {
    rest: &'a [u8],
    shapes: &'a [(u32, &'a str)],
    depth: usize,
    /// By shape, a struct's fields that are known to be just its names.
    fitting: Vec<Option<&'static [&'static str]>>,
    /// The fields that were on the tape and that their type did not read.
    pub(crate) ignored: BTreeSet<&'a str>,
    field: &'a str,
}

#[cold]
pub(super) fn damaged() -> Fault {
    Fault::new("the bytes here are not a value")
}

impl<'a> Reader<'a> {
    pub(crate) fn new(bytes: &'a [u8], shapes: &'a [(u32, &'a str)]) -> Self {
        Self { rest: bytes, shapes, depth: 0, fitting: Vec::new(), ignored: BTreeSet::new(), field: "" }
    }

    pub(crate) fn left(&self) -> usize {
        self.rest.len()
    }

    #[inline]
    pub(super) fn peek(&self) -> Result<u8, Fault> {
        self.rest.first().copied().ok_or_else(damaged)
    }

    /// Passes the tag if it is next, and gives the bytes after it.
    #[inline]
    pub(super) fn take<const N: usize>(&mut self, tag: u8) -> Option<[u8; N]> {
        // One check of the length, where a tag and then its bytes would make two.
        let (taken, rest) = self.rest.split_at_checked(1 + N).filter(|(taken, _)| taken[0] == tag)?;
        self.rest = rest;
        taken[1..].try_into().ok()
    }

    #[inline]
    pub(super) fn passes(&mut self, tag: u8) -> bool {
        self.take::<0>(tag).is_some()
    }

    pub(super) fn advance(&mut self, count: usize) -> Result<(), Fault> {
        self.rest.split_off(..count).map(drop).ok_or_else(damaged)
    }

    pub(super) fn counted(&mut self, tag: u8) -> Result<&'a [u8], Fault> {
        let len = u32::from_le_bytes(self.take(tag).ok_or_else(damaged)?);
        self.rest.split_off(..len as usize).ok_or_else(damaged)
    }

    pub(super) fn text(&mut self, tag: u8) -> Result<&'a str, Fault> {
        str::from_utf8(self.counted(tag)?).map_err(|_| damaged())
    }

    #[inline]
    pub(super) fn shape(&mut self, tag: u8) -> Option<usize> {
        self.take(tag).map(|[low, middle, high]| u32::from_le_bytes([low, middle, high, 0]) as usize)
    }

    /// The shape's last name, and the shape that it extends.
    #[inline]
    pub(super) fn split_shape(&self, shape: usize) -> Result<(&'a str, usize), Fault> {
        let entry = self.shapes.get(shape.wrapping_sub(1)).filter(|(earlier, _)| (*earlier as usize) < shape);
        entry.map(|&(earlier, name)| (name, earlier as usize)).ok_or_else(damaged)
    }

    /// The shape's names, last first.
    pub(super) fn names(&self, mut shape: usize) -> Result<Vec<&'a str>, Fault> {
        let mut names = Vec::new();
        while shape != 0 {
            let (name, earlier) = self.split_shape(shape)?;
            names.push(name);
            shape = earlier;
        }
        Ok(names)
    }

    #[inline]
    fn fits(&mut self, shape: usize, fields: &'static [&'static str]) -> bool {
        matches!(self.fitting.get(shape), Some(&Some(known)) if std::ptr::eq(known, fields))
            || self.compare(shape, fields)
    }

    #[cold]
    fn compare(&mut self, shape: usize, fields: &'static [&'static str]) -> bool {
        let fits = self.names(shape).is_ok_and(|names| names.iter().rev().eq(fields));
        if fits {
            *crate::base::slot_map::entry(&mut self.fitting, shape) = Some(fields);
        }
        fits
    }

    #[inline]
    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        if self.depth == MOST_DEPTH {
            return Err(too_deep());
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    /// Reads a list or a map, all of which the visitor must take.
    #[inline]
    fn elements<T>(&mut self, visit: impl FnOnce(Elements<'_, 'a>) -> Result<T, Fault>) -> Result<T, Fault> {
        let value = self.nested(|reader| visit(Elements(reader)))?;
        if self.passes(tag::END) { Ok(value) } else { Err(too_long()) }
    }

    fn by_name<V: Visitor<'a>>(&mut self, shape: usize, visitor: V) -> Result<V::Value, Fault> {
        self.nested(|reader| {
            let mut fields = Fields { names: reader.names(shape)?, reader };
            visitor
                .visit_map(&mut fields)
                .and_then(|value| if fields.names.is_empty() { Ok(value) } else { Err(too_long()) })
        })
    }

    #[cold]
    fn mismatch(&self, expected: &dyn Expected) -> Fault {
        const KINDS: &str = "nothing more, a unit, a bool, a bool, a u8, a u16, a u32, a u64, a u128, an i8, an i16, an i32, \
            an i64, an i128, an f32, an f64, a char, a string, bytes, an option, an option, a list, a tuple, a map, \
            a struct, an enum, an enum, an entity";
        let found = self.peek().ok().and_then(|tag| KINDS.split(", ").nth(tag.into()));
        found.map_or_else(damaged, |found| Fault::new(format_args!("expected {expected}, found {found}")))
    }
}

#[cold]
fn too_long() -> Fault {
    Fault::new("it has more parts than its type takes")
}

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
            match self.peek()? {
                $(tag::$TAG => self.$method(visitor),)*
                tag::UNIT => self.deserialize_unit(visitor),
                tag::FALSE | tag::TRUE => self.deserialize_bool(visitor),
                tag::CHAR => self.deserialize_char(visitor),
                tag::STR | tag::BYTES => self.deserialize_str(visitor),
                tag::NONE | tag::SOME => self.deserialize_option(visitor),
                tag::LIST | tag::TUPLE => self.deserialize_seq(visitor),
                tag::MAP | tag::STRUCT => self.deserialize_map(visitor),
                tag::ENTITY => self.deserialize_newtype_struct(ENTITY, visitor),
                tag::UNIT_VARIANT => {
                    let shape = self.shape(tag::UNIT_VARIANT).ok_or_else(damaged)?;
                    visitor.visit_borrowed_str(self.split_shape(shape)?.0)
                }
                // As a map of one entry, which is how serde buffers a variant.
                _ => self.shape(tag::VARIANT).ok_or_else(damaged).and_then(|shape| self.by_name(shape, visitor)),
            }
        }
    };
}

/// Defines methods that do what another does.
macro_rules! alike {
    ($($target:ident: $($method:ident($($Unused:ty),*))*;)*) => {$($(
        #[inline]
        fn $method<V: Visitor<'de>>(self, $(_: $Unused,)* visitor: V) -> Result<V::Value, Fault> {
            self.$target(visitor)
        }
    )*)*};
}
pub(in crate::format) use alike;

impl<'de> de::Deserializer<'de> for &mut Reader<'de> {
    type Error = Fault;

    numbers! {
        deserialize_u8 visit_u8 u8 U8, deserialize_u16 visit_u16 u16 U16, deserialize_u32 visit_u32 u32 U32,
        deserialize_u64 visit_u64 u64 U64, deserialize_u128 visit_u128 u128 U128, deserialize_i8 visit_i8 i8 I8,
        deserialize_i16 visit_i16 i16 I16, deserialize_i32 visit_i32 i32 I32, deserialize_i64 visit_i64 i64 I64,
        deserialize_i128 visit_i128 i128 I128, deserialize_f32 visit_f32 f32 F32, deserialize_f64 visit_f64 f64 F64,
    }

    alike! {
        deserialize_str: deserialize_string();
        deserialize_any: deserialize_identifier() deserialize_bytes() deserialize_byte_buf();
        deserialize_unit: deserialize_unit_struct(&'static str);
        deserialize_seq: deserialize_tuple(usize) deserialize_tuple_struct(&'static str, usize);
    }

    #[inline]
    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let value = self.passes(tag::TRUE);
        if value || self.passes(tag::FALSE) { visitor.visit_bool(value) } else { Err(self.mismatch(&visitor)) }
    }

    fn deserialize_char<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.peek()? {
            tag::CHAR => visitor.visit_char(self.text(tag::CHAR)?.parse().map_err(|_| damaged())?),
            _ => Err(self.mismatch(&visitor)),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.peek()? {
            tag::STR => visitor.visit_borrowed_str(self.text(tag::STR)?),
            tag::BYTES => visitor.visit_borrowed_bytes(self.counted(tag::BYTES)?),
            _ => Err(self.mismatch(&visitor)),
        }
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.passes(tag::SOME) {
            self.nested(|reader| visitor.visit_some(reader))
        } else if self.passes(tag::NONE) {
            visitor.visit_none()
        } else {
            Err(self.mismatch(&visitor))
        }
    }

    #[inline]
    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.passes(tag::UNIT) { visitor.visit_unit() } else { Err(self.mismatch(&visitor)) }
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value, Fault> {
        if name != ENTITY {
            return self.nested(|reader| visitor.visit_newtype_struct(reader));
        }
        match self.take(tag::ENTITY) {
            Some(bits) => visitor.visit_u64(u64::from_le_bytes(bits)),
            None => Err(self.mismatch(&visitor)),
        }
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.passes(tag::TUPLE) || self.passes(tag::LIST) {
            self.elements(|elements| visitor.visit_seq(elements))
        } else {
            Err(self.mismatch(&visitor))
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.passes(tag::MAP) {
            self.elements(|elements| visitor.visit_map(elements))
        } else if let Some(shape) = self.shape(tag::STRUCT) {
            self.by_name(shape, visitor)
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
        match self.shape(tag::STRUCT) {
            Some(shape) if self.fits(shape, fields) => self.nested(|reader| {
                let mut in_order = InOrder(reader, fields);
                let value = visitor.visit_seq(&mut in_order)?;
                if in_order.1.is_empty() { Ok(value) } else { Err(too_long()) }
            }),
            Some(shape) => self.by_name(shape, visitor),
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
        if let Some(shape) = self.shape(tag::UNIT_VARIANT) {
            visitor.visit_enum(BorrowedStrDeserializer::new(self.split_shape(shape)?.0))
        } else if let Some(shape) = self.shape(tag::VARIANT) {
            self.nested(|reader| visitor.visit_enum(Variant(reader.split_shape(shape)?.0, reader)))
        } else {
            Err(self.mismatch(&visitor))
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.ignored.insert(self.field);
        self.skip().and_then(|()| visitor.visit_unit())
    }
}

struct Elements<'r, 'de>(&'r mut Reader<'de>);

impl<'de> de::SeqAccess<'de> for Elements<'_, 'de> {
    type Error = Fault;

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Fault> {
        if self.0.peek()? == tag::END { Ok(None) } else { seed.deserialize(&mut *self.0).map(Some) }
    }
}

impl<'de> de::MapAccess<'de> for Elements<'_, 'de> {
    type Error = Fault;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Fault> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Fault> {
        seed.deserialize(&mut *self.0)
    }
}

/// The fields that are left of a struct whose shape is its type's.
struct InOrder<'r, 'de>(&'r mut Reader<'de>, &'static [&'static str]);

impl<'de> de::SeqAccess<'de> for InOrder<'_, 'de> {
    type Error = Fault;

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Fault> {
        let Some(name) = self.1.split_off_first() else { return Ok(None) };
        seed.deserialize(&mut *self.0).map(Some).map_err(|fault| fault.within(name))
    }
}

struct Fields<'r, 'de> {
    reader: &'r mut Reader<'de>,
    /// Those that are left, last first.
    names: Vec<&'de str>,
}

impl<'de> de::MapAccess<'de> for Fields<'_, 'de> {
    type Error = Fault;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Fault> {
        self.names.last().map(|name| seed.deserialize(BorrowedStrDeserializer::new(name))).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Fault> {
        let name = self.names.pop().ok_or_else(damaged)?;
        self.reader.field = name;
        seed.deserialize(&mut *self.reader).map_err(|fault| fault.within(name))
    }
}

/// A variant that has data.
struct Variant<'r, 'de>(&'de str, &'r mut Reader<'de>);

impl<'de> de::EnumAccess<'de> for Variant<'_, 'de> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<V: DeserializeSeed<'de>>(self, seed: V) -> Result<(V::Value, Self), Fault> {
        Ok((seed.deserialize(BorrowedStrDeserializer::<Fault>::new(self.0))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_, 'de> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        Err(too_long().within(self.0))
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, Fault> {
        seed.deserialize(self.1).map_err(|fault| fault.within(self.0))
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Fault> {
        de::Deserializer::deserialize_seq(self.1, visitor).map_err(|fault| fault.within(self.0))
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &'static [&'static str], visitor: V) -> Result<V::Value, Fault> {
        de::Deserializer::deserialize_struct(self.1, "", fields, visitor).map_err(|fault| fault.within(self.0))
    }
}
