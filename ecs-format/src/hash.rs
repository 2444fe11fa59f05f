//! Hashes a value straight from its `Serialize`, for checksums. The result is the same on every platform.
//!
//! A value is hashed as two streams. Its *form* is the kinds of its parts and the names of its fields and variants, and
//! its *data* is the numbers and text. The form says where each part of the data ends, so together they are unambiguous.
//! The optimiser folds each fixed stretch of a form into one step, which leaves about one multiplication for each number.
//!
//! It tells apart what the binary encoding does, except that all NaNs are alike and a map's entries have no order.
//! It guards against accidents, and not against somebody who looks for two values with one hash.

use serde::ser::{self, Serialize};

use crate::binary::{MAX_DEPTH, tag, too_deep};
use crate::entity::ENTITY;
use crate::fault::Fault;

/// Odd numbers with no pattern in their bits: the fractional parts of the golden ratio and of the roots of 3 and 5.
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
const FIRST_FORM: u64 = 0xbb67_ae85_84ca_a73b;
const FIRST_DATA: u64 = 0x3c6e_f372_fe94_f82b;

/// Adds a word to a stream. The high half of the product carries the word's high bits down again.
#[inline(always)]
fn mix(state: u64, word: u64) -> u64 {
    let product = u128::from(state ^ word) * u128::from(MULTIPLIER);
    product as u64 ^ (product >> 64) as u64
}

#[inline(always)]
fn mix_bytes(state: u64, bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks::<8>();
    let mut state = mix(state, bytes.len() as u64);
    for &word in words {
        state = mix(state, u64::from_le_bytes(word));
    }
    let mut last = [0; 8];
    last[..rest.len()].copy_from_slice(rest);
    mix(state, u64::from_le_bytes(last))
}

/// The hash of `value`. Another `seed` gives an unrelated hash.
///
/// # Errors
/// If its `Serialize` fails, or it is nested too deep to be saved.
#[inline(always)]
pub fn hash_value(seed: u64, value: &(impl Serialize + ?Sized)) -> Result<u64, Fault> {
    let mut hasher = Hasher { form: FIRST_FORM, data: mix(FIRST_DATA, seed), depth: 0 };
    value.serialize(&mut hasher)?;
    Ok(hasher.finish())
}

struct Hasher {
    form: u64,
    data: u64,
    depth: usize,
}

impl Hasher {
    /// The further round makes the hashes of similar values unrelated, so that they can be added up.
    #[inline(always)]
    fn finish(&self) -> u64 {
        mix(self.data, self.form)
    }

    /// This step is linear, which is what lets the optimiser fold several into one.
    #[inline(always)]
    fn add_to_form(&mut self, word: u64) {
        self.form = self.form.wrapping_mul(MULTIPLIER).wrapping_add(word);
    }

    #[inline(always)]
    fn add_tag(&mut self, tag: u8) {
        self.add_to_form(mix(FIRST_FORM, tag.into()));
    }

    #[inline(always)]
    fn add_name(&mut self, tag: u8, name: &'static str) {
        self.add_to_form(mix_bytes(mix(FIRST_FORM, tag.into()), name.as_bytes()));
    }

    #[inline(always)]
    fn add_word(&mut self, tag: u8, word: u64) -> Result<(), Fault> {
        self.add_tag(tag);
        self.data = mix(self.data, word);
        Ok(())
    }

    fn add_bytes(&mut self, tag: u8, bytes: &[u8]) -> Result<(), Fault> {
        self.add_tag(tag);
        self.data = mix_bytes(self.data, bytes);
        Ok(())
    }

    #[inline(always)]
    fn descend(&mut self, levels: usize) -> Result<(), Fault> {
        self.depth += levels;
        if self.depth > MAX_DEPTH { Err(too_deep()) } else { Ok(()) }
    }

    #[inline(always)]
    fn nested(&mut self, value: &(impl Serialize + ?Sized)) -> Result<(), Fault> {
        self.descend(1)?;
        value.serialize(&mut *self)?;
        self.depth -= 1;
        Ok(())
    }

    /// Starts a list, a tuple or a struct, `levels` deeper.
    #[inline(always)]
    fn open(&mut self, levels: usize, tag: u8) -> Result<Parts<'_>, Fault> {
        self.descend(levels)?;
        self.add_tag(tag);
        Ok(Parts { hasher: self, levels })
    }
}

/// Defines the methods for values that fit a word.
macro_rules! words {
    ($($method:ident $Type:ident $TAG:ident,)*) => {$(
        #[inline(always)]
        fn $method(self, value: $Type) -> Result<(), Fault> {
            self.add_word(tag::$TAG, value as u64)
        }
    )*};
}

impl<'a> ser::Serializer for &'a mut Hasher {
    type Ok = ();
    type Error = Fault;
    type SerializeSeq = Parts<'a>;
    type SerializeTuple = Parts<'a>;
    type SerializeTupleStruct = Parts<'a>;
    type SerializeTupleVariant = Parts<'a>;
    type SerializeMap = Entries<'a>;
    type SerializeStruct = Parts<'a>;
    type SerializeStructVariant = Parts<'a>;

    words! {
        serialize_bool bool TRUE, serialize_char char CHAR,
        serialize_u8 u8 U8, serialize_u16 u16 U16, serialize_u32 u32 U32, serialize_u64 u64 U64,
        serialize_i8 i8 I8, serialize_i16 i16 I16, serialize_i32 i32 I32, serialize_i64 i64 I64,
    }

    #[inline(always)]
    fn serialize_u128(self, value: u128) -> Result<(), Fault> {
        self.add_bytes(tag::U128, &value.to_le_bytes())
    }

    #[inline(always)]
    fn serialize_i128(self, value: i128) -> Result<(), Fault> {
        self.add_bytes(tag::I128, &value.to_le_bytes())
    }

    #[inline(always)]
    fn serialize_f32(self, value: f32) -> Result<(), Fault> {
        self.add_word(tag::F32, if value.is_nan() { u32::MAX } else { value.to_bits() }.into())
    }

    #[inline(always)]
    fn serialize_f64(self, value: f64) -> Result<(), Fault> {
        self.add_word(tag::F64, if value.is_nan() { u64::MAX } else { value.to_bits() })
    }

    fn serialize_str(self, value: &str) -> Result<(), Fault> {
        self.add_bytes(tag::STR, value.as_bytes())
    }

    fn serialize_bytes(self, value: &[u8]) -> Result<(), Fault> {
        self.add_bytes(tag::BYTES, value)
    }

    #[inline(always)]
    fn serialize_none(self) -> Result<(), Fault> {
        self.add_tag(tag::NONE);
        Ok(())
    }

    #[inline(always)]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Fault> {
        self.add_tag(tag::SOME);
        self.nested(value)
    }

    #[inline(always)]
    fn serialize_unit(self) -> Result<(), Fault> {
        self.add_tag(tag::UNIT);
        Ok(())
    }

    #[inline(always)]
    fn serialize_unit_struct(self, _: &'static str) -> Result<(), Fault> {
        self.serialize_unit()
    }

    #[inline(always)]
    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Result<(), Fault> {
        self.add_name(tag::UNIT_VARIANT, variant);
        Ok(())
    }

    #[inline(always)]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> Result<(), Fault> {
        if name == ENTITY {
            self.add_tag(tag::ENTITY);
            return value.serialize(self);
        }
        self.nested(value)
    }

    #[inline(always)]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<(), Fault> {
        self.add_name(tag::VARIANT, variant);
        self.nested(value)
    }

    #[inline(always)]
    fn serialize_seq(self, _: Option<usize>) -> Result<Parts<'a>, Fault> {
        self.open(1, tag::LIST)
    }

    #[inline(always)]
    fn serialize_tuple(self, _: usize) -> Result<Parts<'a>, Fault> {
        self.open(1, tag::TUPLE)
    }

    #[inline(always)]
    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Parts<'a>, Fault> {
        self.open(1, tag::TUPLE)
    }

    #[inline(always)]
    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Parts<'a>, Fault> {
        self.add_name(tag::VARIANT, variant);
        self.open(2, tag::TUPLE)
    }

    #[inline(always)]
    fn serialize_map(self, _: Option<usize>) -> Result<Entries<'a>, Fault> {
        let mut entry = Hasher { form: FIRST_FORM, data: FIRST_DATA, depth: self.depth };
        entry.descend(1)?;
        Ok(Entries { hasher: self, entry, sum: 0 })
    }

    #[inline(always)]
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Parts<'a>, Fault> {
        self.open(1, tag::STRUCT)
    }

    #[inline(always)]
    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Parts<'a>, Fault> {
        self.add_name(tag::VARIANT, variant);
        self.open(2, tag::STRUCT)
    }
}

/// A list, a tuple or a struct that is being hashed.
struct Parts<'a> {
    hasher: &'a mut Hasher,
    /// How many levels of nesting it counts as: 2 for the data of a variant, and otherwise 1.
    levels: usize,
}

/// Implements serde's traits for [`Parts`]. The methods of structs also take the field's name.
macro_rules! parts {
    ($($Trait:ident $method:ident $($name:ident)?,)*) => {$(
        impl ser::$Trait for Parts<'_> {
            type Ok = ();
            type Error = Fault;

            #[inline(always)]
            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Result<(), Fault> {
                $(self.hasher.add_name(tag::STRUCT, $name);)?
                value.serialize(&mut *self.hasher)$(.map_err(|fault| fault.within($name)))?
            }

            #[inline(always)]
            fn end(self) -> Result<(), Fault> {
                self.hasher.depth -= self.levels;
                self.hasher.add_tag(tag::END);
                Ok(())
            }
        }
    )*};
}

parts! {
    SerializeTuple serialize_element,
    SerializeTupleStruct serialize_field,
    SerializeTupleVariant serialize_field,
    SerializeStruct serialize_field name,
    SerializeStructVariant serialize_field name,
}

impl ser::SerializeSeq for Parts<'_> {
    type Ok = ();
    type Error = Fault;

    #[inline(always)]
    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Fault> {
        // Long lists in a regular pattern could cancel out in a form of linear steps alone.
        self.hasher.form = mix(self.hasher.form, 0);
        value.serialize(&mut *self.hasher)
    }

    #[inline(always)]
    fn end(self) -> Result<(), Fault> {
        ser::SerializeTuple::end(self)
    }
}

/// A map that is being hashed. Each entry is hashed alone and the hashes are added, so that their order does not count.
struct Entries<'a> {
    hasher: &'a mut Hasher,
    entry: Hasher,
    sum: u64,
}

impl ser::SerializeMap for Entries<'_> {
    type Ok = ();
    type Error = Fault;

    #[inline(always)]
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Fault> {
        (self.entry.form, self.entry.data) = (FIRST_FORM, FIRST_DATA);
        key.serialize(&mut self.entry)
    }

    #[inline(always)]
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Fault> {
        value.serialize(&mut self.entry)?;
        self.sum = self.sum.wrapping_add(self.entry.finish());
        Ok(())
    }

    #[inline(always)]
    fn end(self) -> Result<(), Fault> {
        self.hasher.add_word(tag::MAP, self.sum)
    }
}
