//! Deserialises typed values from a tree: for each of serde's requests, the spellings that will do.
//!
//! JSON's and RON's spellings are both accepted, since a tree does not know its format. For a blank node the visitor
//! is given a dummy, so that an attempt can get past a value that is known to be wrong.

use serde::de::{self, Deserializer, Visitor};

use super::access::{MapEntries, Sequence};
use super::coercion::Coercion;
use super::exact::{ExactType, bytes_of};
use super::node::{Kind, Node, Place};
use super::object::{Object, Request};
use super::reader::{TreeReader, without_any_name, without_name, without_newtype};
use super::serde_types::{is_buffer, short_name};
use crate::entity::{DANGLING, ENTITY, note_literal_text};
use crate::fault::Fault;
use crate::forward::forward_methods;
use crate::text::number::{is_f32_nan, read_f32, read_f64, read_whole};

/// What a visitor that has not said its type is given for a number.
enum UntypedNumber {
    Unsigned(u64),
    Signed(i64),
    NegativeZero,
    /// The node, read as an `f32` or an `f64`.
    Float {
        is_f32: bool,
    },
}

impl<'de> TreeReader<'de> {
    /// A 64-bit integer if the number is one, or else a float.
    fn untyped_number(&self, text: &str) -> UntypedNumber {
        let mut integers = (text.parse().ok(), text.parse().ok());
        if let (None, None) = integers
            && let whole = (read_whole(text), read_whole(text))
            && whole != integers
            && self.context.coerces(Coercion::WholeFloats)
        {
            integers = whole;
        }
        match integers {
            // An integer would lose the sign of this zero.
            (_, Some(0)) if text.starts_with('-') => UntypedNumber::NegativeZero,
            (Some(unsigned), _) => UntypedNumber::Unsigned(unsigned),
            (_, Some(signed)) => UntypedNumber::Signed(signed),
            _ => UntypedNumber::Float { is_f32: is_f32_nan(text) },
        }
    }

    /// Whether a word of RON's that is a value here is to be read as a name, as `ron` reads it.
    fn takes_value_for_name(&self) -> bool {
        self.context.dialect(self.node).is_ron && self.context.coerces(Coercion::AsInOtherCrates)
    }

    /// Whether `(a)` is a tuple and no newtype, for a visitor that has not said which it wants.
    fn takes_newtype_for_tuple(&self) -> bool {
        let dialect = self.context.dialect(self.node);
        dialect.is_ron && dialect.unwraps_newtypes != self.context.coerces(Coercion::AsInOtherCrates)
    }

    /// Gives a visitor that has not said its type the same as the binary encoding would.
    fn visit_exact<V: Visitor<'de>>(self, exact_type: ExactType, visitor: V) -> Result<V::Value, Fault> {
        let text = self.node.word().unwrap_or_default();
        match exact_type {
            ExactType::Entity => match (self.context.state.entity_bits)(text) {
                Some(bits) => visitor.visit_u64(bits),
                None => Err(de::Error::invalid_value(de::Unexpected::Str(text), &"an entity")),
            },
            ExactType::Text => {
                note_literal_text(text.as_bytes());
                visitor.visit_borrowed_str(text)
            }
            ExactType::Char => self.deserialize_char(visitor),
            ExactType::Bytes => self.deserialize_bytes(visitor),
            ExactType::None | ExactType::Some => self.deserialize_option(visitor),
            ExactType::Map => self.deserialize_map(visitor),
            ExactType::U8 => self.deserialize_u8(visitor),
            ExactType::U16 => self.deserialize_u16(visitor),
            ExactType::U32 => self.deserialize_u32(visitor),
            ExactType::U64 => self.deserialize_u64(visitor),
            ExactType::U128 => self.deserialize_u128(visitor),
            ExactType::I8 => self.deserialize_i8(visitor),
            ExactType::I16 => self.deserialize_i16(visitor),
            ExactType::I32 => self.deserialize_i32(visitor),
            ExactType::I64 => self.deserialize_i64(visitor),
            ExactType::I128 => self.deserialize_i128(visitor),
            ExactType::F32 => self.deserialize_f32(visitor),
            ExactType::F64 => self.deserialize_f64(visitor),
        }
    }

    /// The bytes that the node spells as a list of numbers or as text, if a visitor of bytes is to get them as bytes.
    fn spelled_bytes(&self) -> Option<Vec<u8>> {
        match &self.node.kind {
            Kind::List(items) => bytes_of(items).filter(|_| !self.context.coerces(Coercion::AsInJson)),
            Kind::Str(text) if self.context.coerces(Coercion::AsInOtherCrates) => Some(text.as_bytes().to_vec()),
            _ => None,
        }
    }

    /// The text for a visitor of a string or a character.
    fn text(&self, expected: &dyn de::Expected) -> Result<&'de str, Fault> {
        match (&self.node.plain().kind, self.node.word()) {
            (Kind::Str(text) | Kind::Char(text), _) => Ok(text),
            (_, Some(word)) if self.is_key => Ok(word),
            (Kind::Blank, _) => Ok("?"),
            _ => Err(self.mismatch(expected)),
        }
    }

    /// What is inside the node if it is `Some`, which any value but `None` may stand for.
    fn some_content(&self, node: &'de Node) -> Option<&'de Node> {
        match &node.plain().kind {
            Kind::Null | Kind::None | Kind::Blank => None,
            Kind::Some(inner) => Some(inner),
            Kind::Named(_, data) if self.is_unwrapped_some(node) => Some(data),
            _ => Some(node),
        }
    }

    /// Whether it is `Some(a: b)`, `Some(a, b)` or `Some()`, as `unwrap_variant_newtypes` writes an option.
    fn is_unwrapped_some(&self, node: &Node) -> bool {
        let Kind::Named(name, data) = &node.kind else { return false };
        &**name == "Some"
            && self.context.dialect(node).is_ron
            && std::ptr::eq(without_newtype(data), &**data)
            && !self.context.coerces(Coercion::AsInJson)
    }
}

/// Defines the method for each type of number, given the function that parses its text, and the name of a float.
macro_rules! numbers {
    ($($method:ident $visit:ident $read:ident $float_name:expr,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            let number = self.number($read, $float_name, &visitor)?;
            visitor.$visit(number)
        }
    )*};
}

impl<'de> Deserializer<'de> for TreeReader<'de> {
    type Error = Fault;

    numbers! {
        deserialize_u8 visit_u8 read_whole None,
        deserialize_u16 visit_u16 read_whole None,
        deserialize_u32 visit_u32 read_whole None,
        deserialize_u64 visit_u64 read_whole None,
        deserialize_u128 visit_u128 read_whole None,
        deserialize_i8 visit_i8 read_whole None,
        deserialize_i16 visit_i16 read_whole None,
        deserialize_i32 visit_i32 read_whole None,
        deserialize_i64 visit_i64 read_whole None,
        deserialize_i128 visit_i128 read_whole None,
        deserialize_f32 visit_f32 read_f32 Some("f32"),
        deserialize_f64 visit_f64 read_f64 Some("f64"),
    }

    forward_methods! {
        deserialize_any: deserialize_identifier();
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        // A JSON file may borrow RON's spellings, but they mean no more there than JSON's own.
        let is_in_json_file = || self.node.place != Place::NOWHERE && !self.context.dialect(self.node).is_ron;
        let as_in_json = || is_in_json_file() || self.context.coerces(Coercion::AsInJson);
        match &self.node.kind {
            Kind::Exact(exact_type, _) => self.visit_exact(*exact_type, visitor),
            Kind::None if !as_in_json() => visitor.visit_none(),
            Kind::Null if self.takes_value_for_name() => visitor.visit_borrowed_str("null"),
            Kind::Blank | Kind::Unit | Kind::Null | Kind::None => visitor.visit_unit(),
            Kind::Some(_) => self.deserialize_option(visitor),
            Kind::Bool(value) => visitor.visit_bool(*value),
            Kind::Char(_) if !as_in_json() => self.deserialize_char(visitor),
            Kind::Str(text) | Kind::Char(text) | Kind::Name(text) => visitor.visit_borrowed_str(text),
            Kind::Number(text) if &**text == "Infinity" && self.takes_value_for_name() => {
                visitor.visit_borrowed_str(text)
            }
            Kind::Number(text) => match self.untyped_number(text) {
                UntypedNumber::Unsigned(number) => visitor.visit_u64(number),
                UntypedNumber::Signed(number) => visitor.visit_i64(number),
                UntypedNumber::NegativeZero => visitor.visit_f64(-0.0),
                UntypedNumber::Float { is_f32: true } => self.deserialize_f32(visitor),
                UntypedNumber::Float { is_f32: false } => self.deserialize_f64(visitor),
            },
            Kind::Bytes(bytes) if !as_in_json() => visitor.visit_borrowed_bytes(bytes),
            Kind::Tuple(items) if items.len() == 1 && !self.takes_newtype_for_tuple() => {
                self.unwrap_layers(&without_newtype)?.deserialize_any(visitor)
            }
            Kind::Bytes(_) | Kind::List(_) | Kind::Tuple(_) | Kind::ShortTuple(_) => self.deserialize_seq(visitor),
            Kind::Range(_, fields) if fields.is_empty() => visitor.visit_unit(),
            Kind::Range(_, fields) => Self { node: fields, ..self }.deserialize_any(visitor),
            Kind::Named(..) if self.is_unwrapped_some(self.node) => self.deserialize_option(visitor),
            Kind::Named(name, data) if is_buffer::<V::Value>() => Object::variant(&self, name, data)?.visit(visitor),
            // A type that gives its own name.
            Kind::Named(name, data) if **name == *short_name::<V::Value>() => {
                Self { node: data, ..self }.deserialize_any(visitor)
            }
            Kind::Named(name, data) if data.entries().is_none() => Object::variant(&self, name, data)?.visit(visitor),
            // It has a key that cannot be the name of a field.
            Kind::Map(entries) if entries.iter().any(|(key, _)| !matches!(key.kind, Kind::Str(_) | Kind::Name(_))) => {
                self.deserialize_map(visitor)
            }
            Kind::Named(..) | Kind::Map(_) | Kind::Struct(_) => Object::Undecided(self, Request::Any).visit(visitor),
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

    fn deserialize_char<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let text = self.text(&visitor)?;
        match text.parse() {
            Ok(character) => visitor.visit_char(character),
            Err(_) => visitor.visit_borrowed_str(text),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let text = self.text(&visitor)?;
        visitor.visit_borrowed_str(text)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let text = self.text(&visitor)?;
        visitor.visit_string(text.to_owned())
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match &self.node.plain().kind {
            Kind::Bytes(bytes) if !self.context.coerces(Coercion::AsInJson) => visitor.visit_borrowed_bytes(bytes),
            _ => self.deserialize_byte_buf(visitor),
        }
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match (&self.node.plain().kind, self.spelled_bytes()) {
            (_, Some(bytes)) => visitor.visit_byte_buf(bytes),
            (Kind::Bytes(bytes), _) if !self.context.coerces(Coercion::AsInJson) => {
                visitor.visit_byte_buf(bytes.to_vec())
            }
            (Kind::Bytes(_), _) => self.deserialize_seq(visitor),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let Some(content) = self.some_content(self.node) else { return visitor.visit_none() };
        let is_implicit = std::ptr::eq(content, self.node);
        visitor.visit_some(Self {
            node: content,
            below: self.below.iter().map_while(|layer| self.some_content(layer)).collect(),
            context: self.context.deeper()?,
            is_key: self.is_key,
            is_in_parentheses: if is_implicit {
                self.is_in_parentheses
            } else {
                matches!(self.node.kind, Kind::Some(_))
            },
        })
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_unit_struct("", visitor)
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value, Fault> {
        let node = without_name(self.node, name);
        if node.is_empty() || node.is_null() || node.kind == Kind::Blank {
            visitor.visit_unit()
        } else {
            Err(self.mismatch(&"`{}`, since it has no fields"))
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value, Fault> {
        if name == ENTITY {
            return match &self.node.plain().kind {
                Kind::Str(text) => visitor.visit_borrowed_str(text),
                Kind::Blank => visitor.visit_borrowed_str(DANGLING),
                _ => Err(self.mismatch(&visitor)),
            };
        }
        let (context, nearest) = (self.context, self.node);
        let is_bare = !std::ptr::eq(without_newtype(without_name(nearest, name)), nearest) && self.shares_parentheses();
        let content = self.unwrap_layers(&|node| context.newtype_content(node, name))?;
        let node = if is_bare { nearest } else { content.node };
        visitor.visit_newtype_struct(Self { node, ..content })
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.sequence(0, &visitor)?.visit(self.context, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_tuple_struct("", len, visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let context = self.context;
        self.tuple(name, len, &visitor)?.visit(context, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let name = short_name::<V::Value>();
        let may_name_field = |key: &Node| key.word().is_some() && !matches!(key.kind, Kind::Exact(..));
        let may_be_struct = match &without_any_name(self.node, name).kind {
            Kind::Map(entries) | Kind::Struct(entries) => entries.iter().all(|(key, _)| may_name_field(key)),
            kind => *kind == Kind::Unit,
        };
        let object = if may_be_struct {
            Object::Undecided(self, Request::Map(name))
        } else if MapEntries::can_read(self.node) {
            Object::Entries(MapEntries::new(self.node, self.context.deeper()?)?)
        } else if let (Kind::Exact(..), Kind::Some(value)) = (&self.node.kind, &self.node.plain().kind) {
            // No option is wanted here, so `{"$some": a}` is the map that it looks like.
            Object::Entries(MapEntries::of_variant(ExactType::Some.key(), value, self.context.deeper()?))
        } else {
            return Err(self.mismatch(&visitor));
        };
        object.visit(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        if self.node.kind == Kind::Blank {
            return Sequence::Blank(fields.len()).visit(self.context, visitor);
        }
        if without_name(self.node, name).entries().is_none() {
            return Err(match fields {
                [] => self.mismatch(&"`{}`"),
                _ => self.mismatch(&&*format!("an object of `{}`", fields.join("`, `"))),
            });
        }
        Object::Undecided(self, Request::Struct(name, fields)).visit(visitor)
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
