//! Deserialises typed values from a tree: for each of serde's requests, the spellings that will do.
//!
//! JSON's and RON's spellings are both accepted, since a tree does not know its format. For a blank node the visitor
//! is given a dummy, so that an attempt can get past a value that is known to be wrong.

use serde::de::{self, Expected, Visitor};

use super::access::MapEntries;
use super::node::{Kind, Node};
use super::reader::{TreeReader, is_expecting, without_name, without_newtype};
use crate::binary::ENTITY;
use crate::fault::Fault;
use crate::forward::forward_methods;
use crate::text::number::{is_f32_nan, read_f32, read_f64, read_whole};

impl<'de> TreeReader<'de> {
    /// Gives a number to a visitor that has not said its type: as a 64-bit integer if it is one, or else as a float.
    fn visit_untyped_number<V: Visitor<'de>>(self, text: &str, visitor: V) -> Result<V::Value, Fault> {
        match (self.integer::<u64>(text), self.integer::<i64>(text)) {
            // An integer would lose the sign of this zero.
            (_, Some(0)) if text.starts_with('-') => visitor.visit_f64(-0.0),
            (Some(unsigned), _) => visitor.visit_u64(unsigned),
            (_, Some(signed)) => visitor.visit_i64(signed),
            _ if is_f32_nan(text) => de::Deserializer::deserialize_f32(self, visitor),
            _ => de::Deserializer::deserialize_f64(self, visitor),
        }
    }
}

/// Defines the method for each type of number, given the function that parses its text.
macro_rules! numbers {
    ($($method:ident $visit:ident $read:ident,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            let number = self.number($read, &visitor)?;
            visitor.$visit(number)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for TreeReader<'de> {
    type Error = Fault;

    numbers! {
        deserialize_u8 visit_u8 read_whole,
        deserialize_u16 visit_u16 read_whole,
        deserialize_u32 visit_u32 read_whole,
        deserialize_u64 visit_u64 read_whole,
        deserialize_u128 visit_u128 read_whole,
        deserialize_i8 visit_i8 read_whole,
        deserialize_i16 visit_i16 read_whole,
        deserialize_i32 visit_i32 read_whole,
        deserialize_i64 visit_i64 read_whole,
        deserialize_i128 visit_i128 read_whole,
        deserialize_f32 visit_f32 read_f32,
        deserialize_f64 visit_f64 read_f64,
    }

    forward_methods! {
        deserialize_str: deserialize_string() deserialize_char();
        deserialize_any: deserialize_identifier() deserialize_bytes() deserialize_byte_buf();
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match &self.node.kind {
            Kind::Blank | Kind::Unit | Kind::Null => visitor.visit_unit(),
            Kind::Some(_) => self.deserialize_option(visitor),
            Kind::Bool(value) => visitor.visit_bool(*value),
            Kind::Str(text) | Kind::Char(text) | Kind::Name(text) => visitor.visit_borrowed_str(text),
            Kind::Number(text) => self.visit_untyped_number(text, visitor),
            Kind::Tuple(items) if items.len() == 1 => {
                self.unwrap_layers(&|node| Some(without_newtype(node)))?.deserialize_any(visitor)
            }
            Kind::List(_) | Kind::Tuple(_) => self.visit_items(0, visitor),
            // A struct that gives its own name.
            Kind::Named(name, data) if visitor_name(&visitor) == **name => {
                Self { node: data, ..self }.deserialize_any(visitor)
            }
            // As a map of one entry, which is how serde buffers a variant.
            Kind::Named(name, data) => {
                self.context.state.note_assumed_variant(name, self.node.place, data);
                visitor.visit_map(MapEntries::of_variant(name, data, self.context.deeper()?))
            }
            // It has a key that cannot be the name of a field.
            Kind::Map(entries) if entries.iter().any(|(key, _)| !matches!(key.kind, Kind::Str(_) | Kind::Name(_))) => {
                self.deserialize_map(visitor)
            }
            Kind::Map(_) | Kind::Struct(_) => {
                self.for_untyped_object(&visitor).fields("", None, &visitor)?.visit(visitor)
            }
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match &self.node.kind {
            Kind::Bool(value) => visitor.visit_bool(*value),
            Kind::Str(text) if self.is_key && text.parse::<bool>().is_ok() => visitor.visit_bool(&**text == "true"),
            Kind::Blank => visitor.visit_bool(false),
            _ => Err(self.mismatch(&visitor)),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match (&self.node.kind, self.node.word()) {
            (Kind::Str(text) | Kind::Char(text), _) => visitor.visit_borrowed_str(text),
            (_, Some(word)) if self.is_key => visitor.visit_borrowed_str(word),
            (Kind::Blank, _) => visitor.visit_borrowed_str("?"),
            _ => Err(self.mismatch(&visitor)),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let content = |node: &'de Node| match &node.kind {
            Kind::Null | Kind::Blank => None,
            Kind::Some(inner) => Some(&**inner),
            _ => Some(node),
        };
        if content(self.node).is_none() {
            visitor.visit_none()
        } else {
            visitor.visit_some(self.unwrap_layers(&content)?)
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_unit_struct("", visitor)
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value, Fault> {
        let node = without_name(self.node, name);
        if node.is_empty() || matches!(node.kind, Kind::Null | Kind::Blank) {
            visitor.visit_unit()
        } else {
            Err(self.mismatch(&"`{}`, since it has no fields"))
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value, Fault> {
        match &self.node.kind {
            Kind::Str(text) if name == ENTITY => visitor.visit_borrowed_str(text),
            Kind::Blank if name == ENTITY => visitor.visit_borrowed_str("DANGLING"),
            _ if name == ENTITY => Err(self.mismatch(&visitor)),
            _ => visitor
                .visit_newtype_struct(self.unwrap_layers(&|node| Some(without_newtype(without_name(node, name))))?),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.visit_items(0, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Fault> {
        self.visit_items(len, visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        Self { node: without_name(self.node, name), ..self }.visit_items(len, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Fault> {
        // A struct that asks for a map has a `flatten`.
        if is_expecting(&visitor, "struct ") {
            self.context.state.met_untyped_object.set(true);
            self.context.is_flattened = true;
            let name = visitor_name(&visitor);
            return self.fields(&name, None, &visitor)?.visit(visitor);
        }
        let entries = MapEntries::new(self.node, self.context.deeper()?).ok_or_else(|| self.mismatch(&visitor))?;
        visitor.visit_map(entries.refuse_repeated_keys()?)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        mut self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        if self.node.kind == Kind::Blank {
            return self.visit_items(fields.len(), visitor);
        }
        // Such an enum asks for a struct of its tag and its content, but replaces the layers below like any variant.
        if !self.below.is_empty() && is_expecting(&visitor, "adjacently tagged") {
            self.below.clear();
        }
        self.context.is_flattened = false;
        self.fields(name, Some(fields), &visitor)?.visit(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_enum(self.variant(variants)?)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_unit()
    }
}

/// `Stats` for a visitor that expects `struct Stats`, and `Go` for `struct variant Order::Go`.
fn visitor_name(visitor: &dyn Expected) -> String {
    visitor.to_string().rsplit([' ', ':']).next().unwrap_or_default().to_owned()
}
