//! Serialises typed values into the binary encoding, in one pass.
//!
//! No count of parts is written: a list, a tuple or a map ends with a tag, and a struct has as many values as its
//! shape has names. That shape is known only after the last field, since a type may skip some, so a struct's header
//! is filled in at its end.

use serde::ser::{self, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::tag;
use super::writer::{BinaryWriter, Purpose};
use crate::entity::ENTITY;
use crate::fault::Fault;

/// Room for a struct's tag and shape.
const UNFILLED_HEADER: [u8; 4] = [0; 4];

/// In a checksum, a map is its tag and the sum of its entries' hashes, so that their order does not count.
const SUMMED_MAP_HEADER: [u8; 9] = [tag::MAP, 0, 0, 0, 0, 0, 0, 0, 0];

impl BinaryWriter {
    /// Starts a value that has parts: goes `levels` deeper, and writes its header.
    #[inline(always)]
    fn open<const N: usize>(&mut self, levels: usize, header: &[u8; N]) -> Result<Compound<'_>, Fault> {
        self.descend(levels)?;
        let start = self.bytes.len();
        self.bytes.extend_from_slice(header);
        Ok(Compound { writer: self, levels, start, shape: 0 })
    }
}

/// Defines the method for each type of number. A float also names its `NAN`, which stands for every NaN in a checksum.
macro_rules! numbers {
    ($($method:ident $Number:ident $TAG:ident $($NAN:ident)?,)*) => {$(
        #[inline(always)]
        fn $method(self, value: $Number) -> Result<(), Fault> {
            $(let value = if value.is_nan() && self.purpose == Purpose::Sum { $Number::$NAN } else { value };)?
            // One array, so that there is one check for room.
            let mut bytes = [tag::$TAG; 1 + size_of::<$Number>()];
            bytes[1..].copy_from_slice(&value.to_le_bytes());
            self.bytes.extend_from_slice(&bytes);
            Ok(())
        }
    )*};
}

impl<'a> ser::Serializer for &'a mut BinaryWriter {
    type Ok = ();
    type Error = Fault;
    type SerializeSeq = Compound<'a>;
    type SerializeTuple = Compound<'a>;
    type SerializeTupleStruct = Compound<'a>;
    type SerializeTupleVariant = Compound<'a>;
    type SerializeMap = Compound<'a>;
    type SerializeStruct = Compound<'a>;
    type SerializeStructVariant = Compound<'a>;

    numbers! {
        serialize_u8 u8 U8, serialize_u16 u16 U16, serialize_u32 u32 U32, serialize_u64 u64 U64,
        serialize_u128 u128 U128, serialize_i8 i8 I8, serialize_i16 i16 I16, serialize_i32 i32 I32,
        serialize_i64 i64 I64, serialize_i128 i128 I128, serialize_f32 f32 F32 NAN, serialize_f64 f64 F64 NAN,
    }

    #[inline(always)]
    fn serialize_bool(self, value: bool) -> Result<(), Fault> {
        self.write_tag(if value { tag::TRUE } else { tag::FALSE })
    }

    fn serialize_char(self, value: char) -> Result<(), Fault> {
        self.write_bytes(tag::CHAR, value.encode_utf8(&mut [0; 4]).as_bytes())
    }

    fn serialize_str(self, value: &str) -> Result<(), Fault> {
        self.write_bytes(tag::STR, value.as_bytes())
    }

    fn serialize_bytes(self, value: &[u8]) -> Result<(), Fault> {
        self.write_bytes(tag::BYTES, value)
    }

    #[inline(always)]
    fn serialize_none(self) -> Result<(), Fault> {
        self.write_tag(tag::NONE)
    }

    #[inline(always)]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Fault> {
        self.write_tag(tag::SOME)?;
        self.nested(value)
    }

    #[inline(always)]
    fn serialize_unit(self) -> Result<(), Fault> {
        self.write_tag(tag::UNIT)
    }

    #[inline(always)]
    fn serialize_unit_struct(self, _: &'static str) -> Result<(), Fault> {
        self.write_tag(tag::UNIT)
    }

    #[inline(always)]
    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Result<(), Fault> {
        self.write_variant(tag::UNIT_VARIANT, variant)
    }

    #[inline(always)]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> Result<(), Fault> {
        if name == ENTITY {
            // An entity is written as its `u64`, with another tag.
            let start = self.bytes.len();
            value.serialize(&mut *self)?;
            self.bytes[start] = tag::ENTITY;
            return Ok(());
        }
        if self.purpose == Purpose::Text {
            self.write_tag(tag::NEWTYPE)?;
        }
        self.nested(value)
    }

    #[inline(always)]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<(), Fault> {
        self.write_variant(tag::VARIANT, variant)?;
        self.descend(1)?;
        self.serialize_newtype_struct(name, value)?;
        self.depth -= 1;
        Ok(())
    }

    #[inline(always)]
    fn serialize_seq(self, _: Option<usize>) -> Result<Compound<'a>, Fault> {
        self.open(1, &[tag::LIST])
    }

    #[inline(always)]
    fn serialize_tuple(self, _: usize) -> Result<Compound<'a>, Fault> {
        self.open(1, &[tag::TUPLE])
    }

    #[inline(always)]
    fn serialize_tuple_struct(self, _: &'static str, len: usize) -> Result<Compound<'a>, Fault> {
        self.serialize_tuple(len)
    }

    #[inline(always)]
    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Compound<'a>, Fault> {
        self.write_variant(tag::VARIANT, variant)?;
        self.open(2, &[tag::TUPLE])
    }

    #[inline(always)]
    fn serialize_map(self, _: Option<usize>) -> Result<Compound<'a>, Fault> {
        if self.purpose == Purpose::Sum { self.open(1, &SUMMED_MAP_HEADER) } else { self.open(1, &[tag::MAP]) }
    }

    #[inline(always)]
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Compound<'a>, Fault> {
        self.open(1, &UNFILLED_HEADER)
    }

    #[inline(always)]
    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Compound<'a>, Fault> {
        self.write_variant(tag::VARIANT, variant)?;
        self.open(2, &UNFILLED_HEADER)
    }
}

/// A list, a map or a struct that is being written.
pub struct Compound<'a> {
    writer: &'a mut BinaryWriter,
    /// How many levels of nesting it counts as: 2 for the data of a variant, and otherwise 1.
    levels: usize,
    /// Where its header is in the bytes.
    start: usize,
    /// For a struct, the shape of the fields so far.
    shape: u32,
}

/// Implements the traits for lists and tuples, whose parts are followed by the tag `END`.
macro_rules! ended_by_tag {
    ($($Trait:ident: $($method:ident)*;)*) => {$(
        impl ser::$Trait for Compound<'_> {
            type Ok = ();
            type Error = Fault;

            $(
                #[inline(always)]
                fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Fault> {
                    value.serialize(&mut *self.writer)
                }
            )*

            #[inline(always)]
            fn end(self) -> Result<(), Fault> {
                self.writer.depth -= self.levels;
                self.writer.write_tag(tag::END)
            }
        }
    )*};
}

ended_by_tag! {
    SerializeSeq: serialize_element;
    SerializeTuple: serialize_element;
    SerializeTupleStruct: serialize_field;
    SerializeTupleVariant: serialize_field;
}

impl ser::SerializeMap for Compound<'_> {
    type Ok = ();
    type Error = Fault;

    #[inline(always)]
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Fault> {
        key.serialize(&mut *self.writer)
    }

    #[inline(always)]
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Fault> {
        value.serialize(&mut *self.writer)?;
        if self.writer.purpose == Purpose::Sum {
            self.add_entry_to_sum();
        }
        Ok(())
    }

    #[inline(always)]
    fn end(self) -> Result<(), Fault> {
        ser::SerializeSeq::end(self)
    }
}

impl Compound<'_> {
    /// Takes the entry that follows a [`SUMMED_MAP_HEADER`] off the bytes, and adds its hash to that header.
    fn add_entry_to_sum(&mut self) {
        let entry_start = self.start + SUMMED_MAP_HEADER.len();
        let (header, entry) = self.writer.bytes.split_at_mut(entry_start);
        let sum = header.last_chunk_mut().expect("the header ends with the sum");
        *sum = u64::from_le_bytes(*sum).wrapping_add(xxh3_64(entry)).to_le_bytes();
        self.writer.bytes.truncate(entry_start);
    }
}

/// Implements the traits for structs, whose header is filled in at the end.
macro_rules! with_named_fields {
    ($($Trait:ident)*) => {$(
        impl ser::$Trait for Compound<'_> {
            type Ok = ();
            type Error = Fault;

            #[inline(always)]
            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Result<(), Fault> {
                self.shape = self.writer.extend_shape(self.shape, name)?;
                value.serialize(&mut *self.writer).map_err(|fault| fault.within(name))
            }

            #[inline(always)]
            fn end(self) -> Result<(), Fault> {
                self.writer.depth -= self.levels;
                self.writer.fill_header(self.start, tag::STRUCT, self.shape);
                Ok(())
            }
        }
    )*};
}

with_named_fields!(SerializeStruct SerializeStructVariant);
