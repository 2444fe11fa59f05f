//! Tells from a value's bytes how its plain text would be read, which is much cheaper than printing and parsing it.
//!
//! A reader that is *like text* makes the calls that a `TreeReader` would make in its first attempt. It does not follow
//! the rare cases: for those it gives a fault, and the caller must try the text itself.

use serde::de::{DeserializeSeed, Deserializer, Visitor};

use super::reader::{BinaryReader, damaged};
use super::tag;
use crate::fault::Fault;
use crate::format::Format;
use crate::tree::serde_types::is_buffer;

/// How the text would be printed.
#[derive(Clone, Copy)]
pub(super) struct TextStyle {
    is_ron: bool,
    spell_entity: fn(u64) -> String,
}

/// What text gives a visitor that has not said its type.
enum Untyped {
    Unit,
    Unsigned(u64),
    Signed(i64),
    Float(f64),
    Text(String),
    /// The value inside, since the text shows no wrapper.
    Content,
    SameAsBytes,
}

#[cold]
pub(super) fn not_followed() -> Fault {
    Fault::new("only the text itself can tell how this is read")
}

impl<'a> BinaryReader<'a> {
    /// A reader of bytes that were written for [`Purpose::Text`](crate::Purpose::Text), which stands in for a reader of
    /// their plain text.
    ///
    /// If it gives a value, and has [ignored](Self::ignored) no field, then the text gives that value too. A fault
    /// tells nothing about the text.
    pub fn like_text(
        bytes: &'a [u8],
        shapes: &'a [(u32, &'a str)],
        format: Format,
        spell_entity: fn(u64) -> String,
    ) -> Self {
        let mut reader = Self::new(bytes, shapes);
        reader.text = Some(TextStyle { is_ron: format == Format::Ron, spell_entity });
        reader.reads_by_name = true;
        reader
    }

    /// Moves past the tag of a newtype, which only a reader that is like text has.
    #[inline]
    pub(super) fn take_newtype(&mut self) -> Result<(), Fault> {
        if self.text.is_none() || self.take_tag(tag::NEWTYPE) { Ok(()) } else { Err(not_followed()) }
    }

    /// Reads a key that is no string. JSON puts it in quotes, which only a type that says what it wants sees through.
    pub(super) fn read_quoted_key<K: DeserializeSeed<'a>>(&mut self, seed: K) -> Result<K::Value, Fault> {
        let had_met_untyped = std::mem::take(&mut self.met_untyped);
        let key = seed.deserialize(&mut *self)?;
        if std::mem::replace(&mut self.met_untyped, had_met_untyped) { Err(not_followed()) } else { Ok(key) }
    }

    /// Gives the visitor what the text would, or gives the visitor back if that is what the bytes give.
    pub(super) fn visit_as_text<V: Visitor<'a>>(
        &mut self,
        style: TextStyle,
        visitor: V,
    ) -> Result<Result<V::Value, V>, Fault> {
        Ok(Ok(match self.untyped(style, is_buffer::<V::Value>)? {
            Untyped::Unit => visitor.visit_unit::<Fault>()?,
            Untyped::Unsigned(number) => visitor.visit_u64::<Fault>(number)?,
            Untyped::Signed(number) => visitor.visit_i64::<Fault>(number)?,
            Untyped::Float(number) => visitor.visit_f64::<Fault>(number)?,
            Untyped::Text(text) => visitor.visit_str::<Fault>(&text)?,
            Untyped::Content => self.nested(|reader| reader.deserialize_any(visitor))?,
            Untyped::SameAsBytes => return Ok(Err(visitor)),
        }))
    }

    /// Moves past the next value, or for `Content` its tag, unless it is the `SameAsBytes`.
    fn untyped(&mut self, style: TextStyle, is_buffer: fn() -> bool) -> Result<Untyped, Fault> {
        let tag = self.peek()?;
        let mut inside = self.lookahead();
        inside.advance(1)?;
        Ok(match (tag, style.is_ron) {
            (tag::U128 | tag::I128 | tag::BYTES, _) => return Err(not_followed()),
            (tag::U8..=tag::F64, _) => {
                let text = self.spell_number(tag)?;
                let integer = text.parse().map(Untyped::Unsigned).or_else(|_| text.parse().map(Untyped::Signed));
                let float = || text.parse().ok().filter(|number: &f64| !number.is_nan()).map(Untyped::Float);
                integer.ok().or_else(float).ok_or_else(not_followed)?
            }
            (tag::ENTITY, _) => {
                Untyped::Text((style.spell_entity)(u64::from_le_bytes(self.take(tag).ok_or_else(damaged)?)))
            }
            (tag::CHAR, false) => Untyped::Text(self.take_str(tag)?.to_owned()),
            (tag::NONE, false) => self.advance(1).map(|()| Untyped::Unit)?,
            // It may need `$some`.
            (tag::SOME, false) if matches!(inside.peek()?, tag::UNIT | tag::NONE | tag::SOME | tag::NEWTYPE) => {
                return Err(not_followed());
            }
            (tag::SOME, false) | (tag::NEWTYPE, _) => self.advance(1).map(|()| Untyped::Content)?,
            // RON's `()` and `(a,)` look like a unit and a newtype.
            (tag::TUPLE, true) if inside.peek()? == tag::END || self.has_one_item()? => return Err(not_followed()),
            (tag::STRUCT, true) if self.lookahead().take_shape(tag) == Some(0) => return Err(not_followed()),
            // RON's `Name(..)` may look like a struct that gives its name.
            (tag::VARIANT, true) if !is_buffer() => return Err(not_followed()),
            _ => Untyped::SameAsBytes,
        })
    }
}
