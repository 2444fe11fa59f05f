//! Reads the binary encoding without knowing the types in it: skips a value, or builds its tree.
//!
//! The tags and the shapes alone say where a value ends. The depth limit holds here as it does for typed values.

use super::reader::{BinaryReader, damaged};
use super::tag;
use crate::entity::may_spell_entity;
use crate::fault::Fault;
use crate::text::number::{spell_f32, spell_f64};
use crate::tree::exact::ExactType;
use crate::tree::node::{Entry, Kind, Node};

/// How many bytes follow each tag from `U8` to `F64`.
const NUMBER_SIZES: [usize; 12] = [1, 2, 4, 8, 16, 1, 2, 4, 8, 16, 4, 8];

/// The type of each number, in the same order.
const NUMBER_TYPES: [ExactType; 12] = {
    use ExactType::*;
    [U8, U16, U32, U64, U128, I8, I16, I32, I64, I128, F32, F64]
};

/// Which of the values in a tree [state their type](Kind::Exact).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// None does. That is enough for a type that says what it wants of each part.
    Plain,
    /// All that text could confuse with another kind of value.
    Kinds,
    /// Those, and every number.
    Numbers,
}

impl<'a> BinaryReader<'a> {
    /// Moves past the next value, which must have been written for [`Purpose::Binary`](crate::Purpose::Binary).
    pub fn skip(&mut self) -> Result<(), Fault> {
        self.skip_value::<false>()
    }

    /// [`skip`](Self::skip) for a value that may have been written for [`Purpose::Text`](crate::Purpose::Text).
    pub(super) fn skip_with_newtypes(&mut self) -> Result<(), Fault> {
        self.skip_value::<true>()
    }

    fn skip_value<const ALLOWS_NEWTYPES: bool>(&mut self) -> Result<(), Fault> {
        let tag = self.peek()?;
        let skip = Self::skip_value::<ALLOWS_NEWTYPES>;
        match tag {
            tag::U8..=tag::F64 => self.advance(1 + NUMBER_SIZES[usize::from(tag - tag::U8)]),
            tag::ENTITY => self.advance(1 + size_of::<u64>()),
            // The tag, and a shape in 3 bytes.
            tag::UNIT_VARIANT => self.advance(4),
            tag::UNIT | tag::FALSE | tag::TRUE | tag::NONE => self.advance(1),
            tag::CHAR | tag::STR | tag::BYTES => self.take_bytes(tag).map(drop),
            tag::SOME => self.read_wrapped(skip),
            tag::NEWTYPE if ALLOWS_NEWTYPES => self.read_wrapped(skip),
            tag::LIST | tag::TUPLE | tag::MAP => self.read_until_end(skip).map(drop),
            tag::STRUCT | tag::VARIANT => {
                let shape = self.take_shape(tag).ok_or_else(damaged)?;
                self.nested(|reader| reader.shape_names(shape)?.iter().try_for_each(|_| skip(reader)))
            }
            _ => Err(damaged()),
        }
    }

    /// Whether the bytes that are left have no `None`, no empty list or map, and no variant.
    pub(super) fn has_fixed_form(mut self) -> bool {
        let mut has_just_opened = false;
        while let Ok(tag) = self.peek() {
            let moved = match tag {
                tag::NONE | tag::UNIT_VARIANT | tag::VARIANT => return false,
                tag::END if has_just_opened => return false,
                tag::END | tag::SOME | tag::LIST | tag::TUPLE | tag::MAP => self.advance(1),
                tag::STRUCT => self.advance(4),
                _ => self.skip(),
            };
            if moved.is_err() {
                return false;
            }
            has_just_opened = matches!(tag, tag::LIST | tag::MAP);
        }
        true
    }

    /// Whether the next value, a tuple that is not empty, has only one item. It stays unread.
    pub(super) fn has_one_item(&self) -> Result<bool, Fault> {
        let mut reader = self.lookahead();
        reader.advance(1)?;
        reader.skip_with_newtypes()?;
        Ok(reader.peek()? == tag::END)
    }

    /// The name of the next value, a variant with data. It stays unread.
    pub(super) fn variant_name(&self) -> Result<&'a str, Fault> {
        Ok(self.split_shape(self.lookahead().take_shape(tag::VARIANT).ok_or_else(damaged)?)?.0)
    }

    /// Reads the next value as a plain tree. `spell_entity` gives the text for an [entity](crate::ENTITY)'s bits.
    ///
    /// The tree shows newtypes only if the value was written for [`Purpose::Text`](crate::Purpose::Text).
    pub fn node(&mut self, spell_entity: &dyn Fn(u64) -> String) -> Result<Node, Fault> {
        self.precise_node(Precision::Plain, spell_entity)
    }

    /// [`node`](Self::node) with any precision.
    pub fn precise_node(&mut self, precision: Precision, spell_entity: &dyn Fn(u64) -> String) -> Result<Node, Fault> {
        let tag = self.peek()?;
        let read_node = |reader: &mut Self| reader.precise_node(precision, spell_entity);
        let kind = match tag {
            tag::U8..=tag::F64 => Kind::Number(self.spell_number(tag)?.into()),
            tag::ENTITY => {
                let bits = u64::from_le_bytes(self.take(tag).ok_or_else(damaged)?);
                Kind::Str(spell_entity(bits).into())
            }
            tag::UNIT => self.advance(1).map(|()| Kind::Unit)?,
            tag::NONE => self.advance(1).map(|()| Kind::None)?,
            tag::FALSE | tag::TRUE => self.advance(1).map(|()| Kind::Bool(tag == tag::TRUE))?,
            tag::CHAR => Kind::Char(self.take_str(tag)?.into()),
            tag::STR => Kind::Str(self.take_str(tag)?.into()),
            tag::BYTES => Kind::Bytes(self.take_bytes(tag)?.into()),
            tag::SOME => Kind::Some(Box::new(self.read_wrapped(read_node)?)),
            tag::NEWTYPE => Kind::Tuple(vec![self.read_wrapped(read_node)?]),
            tag::LIST => Kind::List(self.read_until_end(read_node)?),
            tag::TUPLE => {
                let items = self.read_until_end(read_node)?;
                if items.len() < 2 { Kind::ShortTuple(items) } else { Kind::Tuple(items) }
            }
            tag::MAP => Kind::Map(self.read_until_end(|reader| Ok((read_node(reader)?, read_node(reader)?)))?),
            tag::STRUCT => Kind::Struct(self.read_fields(read_node)?),
            tag::UNIT_VARIANT => Kind::Name(self.read_variant_name(tag)?),
            tag::VARIANT => Kind::Named(self.read_variant_name(tag)?, Box::new(self.nested(read_node)?)),
            _ => return Err(damaged()),
        };
        Ok(if precision == Precision::Plain { Node::new(kind) } else { exact_node(tag, kind, precision) })
    }

    /// Reads the number that `tag` starts, and gives its text.
    pub(super) fn spell_number(&mut self, tag: u8) -> Result<String, Fault> {
        macro_rules! read {
            ($Number:ident) => {
                $Number::from_le_bytes(self.take(tag).ok_or_else(damaged)?)
            };
        }
        Ok(match tag {
            tag::U8 => read!(u8).to_string(),
            tag::U16 => read!(u16).to_string(),
            tag::U32 => read!(u32).to_string(),
            tag::U64 => read!(u64).to_string(),
            tag::U128 => read!(u128).to_string(),
            tag::I8 => read!(i8).to_string(),
            tag::I16 => read!(i16).to_string(),
            tag::I32 => read!(i32).to_string(),
            tag::I64 => read!(i64).to_string(),
            tag::I128 => read!(i128).to_string(),
            tag::F32 => spell_f32(read!(f32)),
            tag::F64 => spell_f64(read!(f64)),
            _ => return Err(damaged()),
        })
    }

    /// Moves past a tag, and calls `read` for the one value inside.
    fn read_wrapped<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        self.advance(1)?;
        self.nested(read)
    }

    /// Moves past a tag, and calls `read` until the tag `END`.
    fn read_until_end<T>(&mut self, read: impl Fn(&mut Self) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
        self.advance(1)?;
        self.nested(|reader| {
            let mut items = Vec::new();
            while !reader.take_tag(tag::END) {
                items.push(read(reader)?);
            }
            Ok(items)
        })
    }

    /// Reads a struct, and calls `read` for the value of each field.
    fn read_fields(&mut self, read: impl Fn(&mut Self) -> Result<Node, Fault>) -> Result<Vec<Entry>, Fault> {
        let shape = self.take_shape(tag::STRUCT).ok_or_else(damaged)?;
        self.nested(|reader| {
            let names = reader.shape_names(shape)?;
            names.into_iter().rev().map(|name| Ok((Node::text(name), read(reader)?))).collect()
        })
    }

    /// Reads `tag` and a shape, and gives the variant's name.
    fn read_variant_name(&mut self, tag: u8) -> Result<Box<str>, Fault> {
        let shape = self.take_shape(tag).ok_or_else(damaged)?;
        let (name, _) = self.split_shape(shape)?;
        Ok(name.into())
    }
}

/// The node for a value with this tag, in a form that no parser or visitor can take for another kind.
fn exact_node(tag: u8, kind: Kind, precision: Precision) -> Node {
    let is_text = |key: &Node| matches!(key.kind, Kind::Str(_) | Kind::Name(_));
    let exact_type = match kind {
        // In RON, these would look like a unit and a newtype.
        Kind::Struct(fields) if fields.is_empty() => return Node::new(Kind::Map(fields)),
        Kind::ShortTuple(items) => return Node::new(Kind::List(items)),

        Kind::Number(_) if precision == Precision::Numbers => NUMBER_TYPES[usize::from(tag - tag::U8)],
        Kind::Str(_) if tag == tag::ENTITY => ExactType::Entity,
        Kind::Str(ref text) if may_spell_entity(text) => ExactType::Text,
        Kind::Char(_) => ExactType::Char,
        Kind::Bytes(_) => ExactType::Bytes,
        Kind::None => ExactType::None,
        Kind::Some(_) => ExactType::Some,
        Kind::Map(ref entries) if !entries.iter().all(|(key, _)| is_text(key)) => ExactType::Map,
        _ => return Node::new(kind),
    };
    Node::new(kind).stating(exact_type)
}
