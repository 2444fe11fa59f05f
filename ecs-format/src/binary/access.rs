//! Hands the parts of an encoded list, map, struct or variant to a visitor.
//!
//! Each type here starts after the value's tag and shape, and moves the reader as the visitor takes parts. A fault
//! inside a field or a variant gets that name added to its path.

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, DeserializeSeed, Visitor};

use super::reader::{BinaryReader, damaged, too_many_parts};
use super::tag;
use crate::fault::Fault;

/// The values of a list or a tuple, or the keys and values of a map, up to the tag `END`.
pub(super) struct Elements<'r, 'de> {
    pub(super) reader: &'r mut BinaryReader<'de>,
}

impl<'de> de::SeqAccess<'de> for Elements<'_, 'de> {
    type Error = Fault;

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Fault> {
        if self.reader.peek()? == tag::END { Ok(None) } else { seed.deserialize(&mut *self.reader).map(Some) }
    }
}

impl<'de> de::MapAccess<'de> for Elements<'_, 'de> {
    type Error = Fault;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Fault> {
        if self.reader.text.is_some() && !matches!(self.reader.peek()?, tag::STR | tag::END) {
            return self.reader.read_quoted_key(seed).map(Some);
        }
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Fault> {
        seed.deserialize(&mut *self.reader)
    }
}

/// The fields of a struct whose shape is exactly its type's list of fields, as a sequence.
pub(super) struct FieldsInOrder<'r, 'de> {
    pub(super) reader: &'r mut BinaryReader<'de>,
    /// The fields that are left.
    pub(super) names: &'static [&'static str],
}

impl<'de> de::SeqAccess<'de> for FieldsInOrder<'_, 'de> {
    type Error = Fault;

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Fault> {
        let Some(name) = self.names.split_off_first() else { return Ok(None) };
        seed.deserialize(&mut *self.reader).map(Some).map_err(|fault| fault.within(name))
    }
}

/// The fields of a struct, as a map from their names.
pub(super) struct FieldsByName<'r, 'de> {
    pub(super) reader: &'r mut BinaryReader<'de>,
    /// The fields that are left, last first.
    pub(super) names: Vec<&'de str>,
}

impl<'de> de::MapAccess<'de> for FieldsByName<'_, 'de> {
    type Error = Fault;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Fault> {
        self.names.last().map(|name| seed.deserialize(BorrowedStrDeserializer::new(name))).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Fault> {
        let name = self.names.pop().ok_or_else(damaged)?;
        self.reader.last_field = name;
        seed.deserialize(&mut *self.reader).map_err(|fault| fault.within(name))
    }
}

/// A variant that has data.
pub(super) struct Variant<'r, 'de> {
    pub(super) name: &'de str,
    pub(super) reader: &'r mut BinaryReader<'de>,
}

impl<'de> de::EnumAccess<'de> for Variant<'_, 'de> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<V: DeserializeSeed<'de>>(self, seed: V) -> Result<(V::Value, Self), Fault> {
        Ok((seed.deserialize(BorrowedStrDeserializer::<Fault>::new(self.name))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_, 'de> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        Err(too_many_parts().within(self.name))
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, Fault> {
        self.reader.take_newtype()?;
        seed.deserialize(self.reader).map_err(|fault| fault.within(self.name))
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Fault> {
        de::Deserializer::deserialize_seq(self.reader, visitor).map_err(|fault| fault.within(self.name))
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &'static [&'static str], visitor: V) -> Result<V::Value, Fault> {
        de::Deserializer::deserialize_struct(self.reader, "", fields, visitor).map_err(|fault| fault.within(self.name))
    }
}
