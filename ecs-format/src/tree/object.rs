//! Hands an object to a visitor as what that visitor turns out to want.
//!
//! A struct's fields are merged from all the layers. A map or a tagged enum comes from the nearest alone. Serde's
//! request does not tell these apart: a struct with a `flatten` asks for a map, and an adjacently tagged enum for a
//! struct. How the visitor asks for its first key does, so the choice waits until then.

use serde::de::{self, DeserializeSeed, Visitor};

use super::access::MapEntries;
use super::coercion::Coercion;
use super::fields::{FieldName, Fields};
use super::node::{Kind, Node};
use super::reader::{TreeReader, locate, without_any_name, without_name};
use super::serde_types::is_key_of_tagged_enum;
use crate::fault::Fault;

/// What serde has asked for.
#[derive(Clone, Copy)]
pub(super) enum Request {
    /// With its name and its fields.
    Struct(&'static str, &'static [&'static str]),
    /// With the name that it has if it is a struct.
    Map(&'static str),
    Any,
}

pub(super) enum Object<'a> {
    /// The node has entries, after any name that RON has put before them.
    Undecided(TreeReader<'a>, Request),
    Fields(Fields<'a>),
    Entries(MapEntries<'a>),
    /// The visitor has had a fault in place of its first key.
    Failed,
}

impl<'a> Object<'a> {
    /// `Name(..)` as a map of one entry, which is how serde buffers a variant.
    pub(super) fn variant(reader: &TreeReader<'a>, name: &'a str, data: &'a Node) -> Result<Self, Fault> {
        reader.context.state.note_assumed_variant(name, reader.node.place, data);
        Ok(Self::Entries(MapEntries::of_variant(name, data, reader.context.deeper()?)))
    }

    pub(super) fn visit<V: Visitor<'a>>(mut self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_map(&mut self).map_err(|fault| match &self {
            Self::Fields(fields) => fields.complete_fault(fault),
            _ => fault,
        })
    }

    /// The fields for a visitor that has asked for a struct or for any value, and may be that of a tagged enum.
    fn fields(mut reader: TreeReader<'a>, request: Request, is_tagged_enum: fn() -> bool) -> Result<Self, Fault> {
        if !reader.below.is_empty() && is_tagged_enum() {
            reader.below.clear();
        }
        if let Request::Struct(name, known) = request {
            reader.context.is_flattened = false;
            return reader.fields(&|node| without_name(node, name), Some(known)).map(Self::Fields);
        }
        reader.context.state.met_untyped_object.set(true);
        // Under a `flatten`, serde does not tell a struct from a map, so all that is no variant is merged.
        if !reader.context.is_flattened || reader.node.looks_like_variant() {
            reader.below.clear();
        }
        reader.node = without_any_name(reader.node, "");
        reader.fields(&|node| node, None).map(Self::Fields)
    }

    /// Reads the first key, and lets the way in which it is asked for decide what the object is.
    fn first_key<K: DeserializeSeed<'a>>(
        &mut self,
        reader: TreeReader<'a>,
        request: Request,
        seed: K,
    ) -> Result<Option<K::Value>, Fault> {
        let mut outcome = Outcome::Unread;
        let key = seed.deserialize(FirstKey { object: self, outcome: &mut outcome, reader, request });
        match outcome {
            Outcome::NoKey => Ok(None),
            Outcome::MapKey(node) => key.map(Some).map_err(|fault| locate(fault, node)),
            Outcome::Unread => key.map(Some),
        }
    }
}

impl<'de> de::MapAccess<'de> for Object<'de> {
    type Error = Fault;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Fault> {
        if matches!(self, Self::Undecided(..))
            && let Self::Undecided(reader, request) = std::mem::replace(self, Self::Failed)
        {
            let is_tagged_enum = is_key_of_tagged_enum::<K::Value>;
            let may_be_variant = matches!((request, &reader.node.kind), (Request::Any, Kind::Named(..)));
            if matches!(request, Request::Map(_)) || (may_be_variant && !is_tagged_enum()) {
                return self.first_key(reader, request, seed);
            }
            *self = Self::fields(reader, request, is_tagged_enum)?;
        }
        match self {
            Self::Fields(fields) => fields.next_key().map(|key| seed.deserialize(key)).transpose(),
            Self::Entries(entries) => entries.next_key_seed(seed),
            Self::Undecided(..) | Self::Failed => Ok(None),
        }
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Fault> {
        let (name, reader) = match self {
            Self::Fields(fields) => fields.value(),
            Self::Entries(entries) => Some(entries.value()),
            Self::Undecided(..) | Self::Failed => None,
        }
        .ok_or_else(|| Fault::new("a value has no key"))?;
        reader.read(seed).map_err(|fault| fault.within(name))
    }
}

/// What has become of a [`FirstKey`].
enum Outcome<'a> {
    /// No key of a map has been read. The name of a field may have been.
    Unread,
    MapKey(&'a Node),
    /// The object is empty, and the fault that has been returned is no mistake.
    NoKey,
}

/// Makes the object a struct if its first key is asked for as an identifier, and otherwise a map or a variant.
struct FirstKey<'o, 'a> {
    object: &'o mut Object<'a>,
    outcome: &'o mut Outcome<'a>,
    reader: TreeReader<'a>,
    request: Request,
}

enum MapKey<'a> {
    Node(TreeReader<'a>),
    Variant(FieldName<'a>),
}

impl<'a> FirstKey<'_, 'a> {
    fn of_map(self) -> Result<MapKey<'a>, Fault> {
        let Self { object, outcome, reader, request } = self;
        if let (Request::Any, Kind::Named(name, data)) = (request, &reader.node.kind) {
            *object = Object::variant(&reader, name, data)?;
            if let Object::Entries(entries) = object {
                entries.take_variant();
            }
            return Ok(MapKey::Variant(FieldName::Text(name)));
        }
        if reader.node.entries().is_none() {
            return Err(reader.mismatch(&"a map"));
        }
        let mut entries = MapEntries::new(reader.node, reader.context.deeper()?)?;
        let key = entries.next_key();
        *object = Object::Entries(entries);
        *outcome = key.as_ref().map_or(Outcome::NoKey, |key| Outcome::MapKey(key.node));
        key.map(MapKey::Node).ok_or_else(|| Fault::new(""))
    }
}

/// Defines methods of `Deserializer` that pass a request on to the key of a map.
macro_rules! map_key_methods {
    ($($method:ident($($argument:ident: $Type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $Type,)* visitor: V) -> Result<V::Value, Fault> {
            match self.of_map()? {
                MapKey::Node(key) => key.$method($($argument,)* visitor),
                MapKey::Variant(name) => name.$method($($argument,)* visitor),
            }
        }
    )*};
}

impl<'de> de::Deserializer<'de> for FirstKey<'_, 'de> {
    type Error = Fault;

    fn deserialize_identifier<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Fault> {
        self.reader.context.state.met_untyped_object.set(true);
        let name = match self.request {
            Request::Map(name) => {
                self.reader.context.is_flattened = true;
                name
            }
            _ if self.reader.context.coerces(Coercion::AsInJson) => return self.deserialize_any(visitor),
            _ => {
                if !self.reader.context.is_flattened {
                    self.reader.below.clear();
                }
                ""
            }
        };
        let mut fields = self.reader.fields(&|node| without_any_name(node, name), None)?;
        let key = fields.next_key();
        *self.object = Object::Fields(fields);
        if key.is_none() {
            *self.outcome = Outcome::NoKey;
        }
        key.ok_or_else(|| Fault::new(""))?.deserialize_any(visitor)
    }

    map_key_methods! {
        deserialize_any() deserialize_bool() deserialize_char() deserialize_str() deserialize_string()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128() deserialize_f32()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128() deserialize_f64()
        deserialize_bytes() deserialize_byte_buf() deserialize_option() deserialize_unit() deserialize_seq()
        deserialize_map() deserialize_ignored_any() deserialize_tuple(len: usize)
        deserialize_unit_struct(name: &'static str) deserialize_newtype_struct(name: &'static str)
        deserialize_tuple_struct(name: &'static str, len: usize)
        deserialize_struct(name: &'static str, fields: &'static [&'static str])
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
    }
}
