//! Serialises values onto a tape.

use foldhash::HashMap;
use serde::ser::{self, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{ENTITY, MOST_DEPTH, tag};
use crate::format::fault::Fault;

type Done = Result<(), Fault>;

/// What a tape is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Binary,
    Text,
    /// To be hashed: all NaNs are alike, and names do not depend on what was written before.
    Sum,
}

const CACHED: usize = 64;
const MOST_SHAPES: usize = 1 << 24;

/// A tape that is being written.
pub struct Writer {
    pub(crate) bytes: Vec<u8>,
    purpose: Purpose,
    depth: usize,
    /// From shape 1 on: the shape that it extends, and its last name.
    shapes: Vec<(u32, &'static str)>,
    /// From shape 0 on: a hash of its names.
    hashes: Vec<u64>,
    numbers: HashMap<(u32, &'static str), u32>,
    /// Recent answers of `numbers`, found by the name's address.
    recent: [(&'static str, u32, u32); CACHED],
}

impl Writer {
    pub(crate) fn new(purpose: Purpose) -> Self {
        Self {
            bytes: Vec::new(),
            purpose,
            depth: 0,
            shapes: Vec::new(),
            hashes: vec![0],
            numbers: HashMap::default(),
            recent: [("", u32::MAX, 0); CACHED],
        }
    }

    pub(crate) fn shapes(&self) -> &[(u32, &'static str)] {
        &self.shapes
    }

    #[inline(always)]
    fn extend_shape(&mut self, shape: u32, name: &'static str) -> Result<u32, Fault> {
        let index = (name.as_ptr().addr() ^ (shape as usize * 11)) % CACHED;
        match self.recent[index] {
            (known, extended, found) if std::ptr::eq(known, name) && extended == shape => Ok(found),
            _ => self.look_up(shape, name, index),
        }
    }

    #[cold]
    #[inline(never)]
    fn look_up(&mut self, shape: u32, name: &'static str, index: usize) -> Result<u32, Fault> {
        let found = *self.numbers.entry((shape, name)).or_insert_with(|| {
            self.hashes.push(xxh3_64_with_seed(name.as_bytes(), self.hashes[shape as usize]));
            self.shapes.push((shape, name));
            self.shapes.len() as u32
        });
        if found as usize >= MOST_SHAPES {
            return Err(Fault::new("it has too many combinations of fields"));
        }
        self.recent[index] = (name, shape, found);
        Ok(found)
    }

    #[inline(never)]
    fn add_hash(&mut self, shape: u32) {
        self.bytes.extend_from_slice(&self.hashes[shape as usize].to_le_bytes());
    }

    /// Fills in the four bytes at `start` with a tag and a shape.
    #[inline(always)]
    fn name_at(&mut self, start: usize, tag: u8, mut shape: u32) {
        if self.purpose == Purpose::Sum {
            self.add_hash(std::mem::take(&mut shape));
        }
        self.bytes[start..start + 4].copy_from_slice(&(shape << 8 | u32::from(tag)).to_le_bytes());
    }

    #[inline(always)]
    fn variant(&mut self, tag: u8, name: &'static str) -> Done {
        let (start, shape) = (self.bytes.len(), self.extend_shape(0, name)?);
        self.bytes.extend_from_slice(&[0; 4]);
        self.name_at(start, tag, shape);
        Ok(())
    }

    #[inline(always)]
    fn mark(&mut self, tag: u8) -> Done {
        self.bytes.push(tag);
        Ok(())
    }

    fn counted(&mut self, tag: u8, bytes: &[u8]) -> Done {
        let len = u32::try_from(bytes.len()).map_err(|_| Fault::new("it has a string of over 4 GiB"))?;
        self.bytes.push(tag);
        self.bytes.extend_from_slice(&len.to_le_bytes());
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    #[inline(always)]
    fn descend(&mut self, levels: usize) -> Done {
        self.depth += levels;
        if self.depth > MOST_DEPTH { Err(too_deep()) } else { Ok(()) }
    }

    #[inline(always)]
    fn nested(&mut self, value: &(impl Serialize + ?Sized)) -> Done {
        self.descend(1)?;
        value.serialize(&mut *self)?;
        self.depth -= 1;
        Ok(())
    }

    #[inline(always)]
    fn open<const N: usize>(&mut self, levels: usize, head: &[u8; N]) -> Result<Compound<'_>, Fault> {
        self.descend(levels)?;
        let start = self.bytes.len();
        self.bytes.extend_from_slice(head);
        Ok(Compound { writer: self, levels, start, shape: 0 })
    }
}

#[cold]
pub(crate) fn too_deep() -> Fault {
    Fault::new(format_args!("it is nested more than {MOST_DEPTH} deep"))
}

macro_rules! numbers {
    ($($method:ident $Number:ident $TAG:ident $($NAN:ident)?,)*) => {$(
        #[inline(always)]
        fn $method(self, value: $Number) -> Done {
            $(let value = if value.is_nan() && self.purpose == Purpose::Sum { $Number::$NAN } else { value };)?
            // One array, so that there is one check for room.
            let mut bytes = [tag::$TAG; 1 + size_of::<$Number>()];
            bytes[1..].copy_from_slice(&value.to_le_bytes());
            self.bytes.extend_from_slice(&bytes);
            Ok(())
        }
    )*};
}

impl<'a> ser::Serializer for &'a mut Writer {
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
    fn serialize_bool(self, value: bool) -> Done {
        self.mark(if value { tag::TRUE } else { tag::FALSE })
    }

    fn serialize_char(self, value: char) -> Done {
        self.counted(tag::CHAR, value.encode_utf8(&mut [0; 4]).as_bytes())
    }

    fn serialize_str(self, value: &str) -> Done {
        self.counted(tag::STR, value.as_bytes())
    }

    fn serialize_bytes(self, value: &[u8]) -> Done {
        self.counted(tag::BYTES, value)
    }

    #[inline(always)]
    fn serialize_none(self) -> Done {
        self.mark(tag::NONE)
    }

    #[inline(always)]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        self.mark(tag::SOME)?;
        self.nested(value)
    }

    #[inline(always)]
    fn serialize_unit(self) -> Done {
        self.mark(tag::UNIT)
    }

    #[inline(always)]
    fn serialize_unit_struct(self, _: &'static str) -> Done {
        self.mark(tag::UNIT)
    }

    #[inline(always)]
    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Done {
        self.variant(tag::UNIT_VARIANT, variant)
    }

    #[inline(always)]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> Done {
        if name == ENTITY {
            let start = self.bytes.len();
            value.serialize(&mut *self)?;
            self.bytes[start] = tag::ENTITY;
            return Ok(());
        }
        if self.purpose == Purpose::Text {
            self.mark(tag::NEWTYPE)?;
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
    ) -> Done {
        self.variant(tag::VARIANT, variant)?;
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
        self.variant(tag::VARIANT, variant)?;
        self.open(2, &[tag::TUPLE])
    }

    #[inline(always)]
    fn serialize_map(self, _: Option<usize>) -> Result<Compound<'a>, Fault> {
        self.open(1, &[tag::MAP])
    }

    #[inline(always)]
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Compound<'a>, Fault> {
        self.open(1, &[0; 4])
    }

    #[inline(always)]
    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Compound<'a>, Fault> {
        self.variant(tag::VARIANT, variant)?;
        self.open(2, &[0; 4])
    }
}

/// A list, a map or a struct that is being written.
pub struct Compound<'a> {
    writer: &'a mut Writer,
    levels: usize,
    start: usize,
    /// The fields so far.
    shape: u32,
}

macro_rules! ended_by_tag {
    ($($Trait:ident: $($method:ident)*;)*) => {$(
        impl ser::$Trait for Compound<'_> {
            type Ok = ();
            type Error = Fault;

            $(
                #[inline(always)]
                fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
                    value.serialize(&mut *self.writer)
                }
            )*

            #[inline(always)]
            fn end(self) -> Done {
                self.writer.depth -= self.levels;
                self.writer.mark(tag::END)
            }
        }
    )*};
}

ended_by_tag! {
    SerializeSeq: serialize_element;
    SerializeTuple: serialize_element;
    SerializeTupleStruct: serialize_field;
    SerializeTupleVariant: serialize_field;
    SerializeMap: serialize_key serialize_value;
}

macro_rules! with_named_fields {
    ($($Trait:ident)*) => {$(
        impl ser::$Trait for Compound<'_> {
            type Ok = ();
            type Error = Fault;

            #[inline(always)]
            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Done {
                self.shape = self.writer.extend_shape(self.shape, name)?;
                value.serialize(&mut *self.writer).map_err(|fault| fault.within(name))
            }

            #[inline(always)]
            fn end(self) -> Done {
                self.writer.depth -= self.levels;
                self.writer.name_at(self.start, tag::STRUCT, self.shape);
                Ok(())
            }
        }
    )*};
}

with_named_fields!(SerializeStruct SerializeStructVariant);
