//! Reads a tape without knowing the types on it.

use super::reader::{Reader, damaged};
use super::tag;
use crate::format::fault::Fault;
use crate::format::text::number::{spell_f32, spell_f64};
use crate::format::tree::node::{Kind, Node};

/// Spells the entity that has these bits.
pub(crate) type Spell<'a> = &'a dyn Fn(u64) -> String;

impl Reader<'_> {
    /// Passes the next value.
    pub(crate) fn skip(&mut self) -> Result<(), Fault> {
        const SIZES: [usize; 12] = [1, 2, 4, 8, 16, 1, 2, 4, 8, 16, 4, 8];
        let tag = self.peek()?;
        match tag {
            tag::U8..=tag::F64 => self.advance(1 + SIZES[usize::from(tag - tag::U8)]),
            tag::ENTITY => self.advance(9),
            tag::UNIT_VARIANT => self.advance(4),
            tag::UNIT | tag::FALSE | tag::TRUE | tag::NONE => self.advance(1),
            tag::CHAR | tag::STR | tag::BYTES => self.counted(tag).map(drop),
            tag::SOME => self.advance(1).and_then(|()| self.nested(Self::skip)),
            tag::LIST | tag::TUPLE | tag::MAP => self.until_end(Self::skip).map(drop),
            tag::STRUCT | tag::VARIANT => {
                let shape = self.shape(tag).ok_or_else(damaged)?;
                self.nested(|reader| reader.names(shape)?.iter().try_for_each(|_| reader.skip()))
            }
            _ => Err(damaged()),
        }
    }

    fn until_end<T>(&mut self, read: impl Fn(&mut Self) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
        self.advance(1)?;
        self.nested(|reader| std::iter::from_fn(|| (!reader.passes(tag::END)).then(|| read(reader))).collect())
    }

    /// The next value of a tape that was written to be printed.
    pub(crate) fn node(&mut self, spell: Spell<'_>) -> Result<Node, Fault> {
        let tag = self.peek()?;
        let node = |reader: &mut Self| reader.node(spell);
        macro_rules! number {
            ($Number:ident) => {
                $Number::from_le_bytes(self.take(tag).ok_or_else(damaged)?)
            };
        }
        macro_rules! kinds {
            ($($TAG:ident $Whole:ident),*; $($others:tt)*) => {
                match tag { $(tag::$TAG => Kind::Number(number!($Whole).to_string().into()),)* $($others)* }
            };
        }
        Ok(Node::new(kinds! {
            U8 u8, U16 u16, U32 u32, U64 u64, U128 u128, I8 i8, I16 i16, I32 i32, I64 i64, I128 i128;
            tag::F32 => Kind::Number(spell_f32(number!(f32)).into()),
            tag::F64 => Kind::Number(spell_f64(number!(f64)).into()),
            tag::ENTITY => Kind::Str(spell(number!(u64)).into()),
            tag::UNIT => self.advance(1).map(|()| Kind::Unit)?,
            tag::NONE => self.advance(1).map(|()| Kind::Null)?,
            tag::FALSE | tag::TRUE => self.advance(1).map(|()| Kind::Bool(tag == tag::TRUE))?,
            tag::CHAR => Kind::Char(self.text(tag)?.into()),
            tag::STR => Kind::Str(self.text(tag)?.into()),
            tag::BYTES => Kind::List(self.counted(tag)?.iter().map(Node::number).collect()),
            tag::SOME => Kind::Some(Box::new(self.advance(1).and_then(|()| self.nested(node))?)),
            tag::NEWTYPE => Kind::Tuple(vec![self.advance(1).and_then(|()| self.nested(node))?]),
            tag::LIST => Kind::List(self.until_end(node)?),
            // In RON, a shorter tuple would look like a unit or a newtype.
            tag::TUPLE => self.until_end(node).map(|items| if items.len() < 2 { Kind::List(items) } else { Kind::Tuple(items) })?,
            tag::MAP => Kind::Map(self.until_end(|reader| Ok((node(reader)?, node(reader)?)))?),
            _ => {
                let shape = self.shape(tag).ok_or_else(damaged)?;
                match tag {
                    tag::UNIT_VARIANT => Kind::Name(self.split_shape(shape)?.0.into()),
                    tag::VARIANT => Kind::Named(self.split_shape(shape)?.0.into(), Box::new(self.nested(node)?)),
                    tag::STRUCT => Kind::Struct(self.nested(|reader| {
                        reader.names(shape)?.into_iter().rev().map(|name| Ok((Node::text(name), node(reader)?))).collect()
                    })?),
                    _ => return Err(damaged()),
                }
            }
        }))
    }
}
