//! A position in encoded bytes, and the steps by which it moves: tags, lengths, shapes and nesting.
//!
//! The bytes and the shapes may be anything. Every step checks them, and gives a fault where they are wrong. Nothing
//! is allocated for a length that the bytes state, and nesting stops at [`MAX_DEPTH`].

use std::collections::BTreeSet;

use serde::de::Expected;

use super::like_text::TextStyle;
use super::{MAX_DEPTH, tag, too_deep};
use crate::entity::{LiteralScope, note_literal_text};
use crate::fault::Fault;

/// Reads values from the binary encoding, one after another. `&mut BinaryReader` is a serde `Deserializer`.
///
/// After a fault, the reader may be anywhere within the value.
pub struct BinaryReader<'a> {
    /// The bytes that have not been read yet.
    rest: &'a [u8],
    /// From shape 1 on: the shape that it extends, and its last name.
    shapes: &'a [(u32, &'a str)],
    depth: usize,
    /// By shape, the last list of a struct's fields that was found to be exactly its names. Compared by address.
    matching_fields: Vec<Option<&'static [&'static str]>>,
    /// The names of the fields that were in the bytes, and that their type did not read.
    pub ignored: BTreeSet<&'a str>,
    /// The field that was last read by name, which goes into `ignored` if the type skips its value.
    pub(super) last_field: &'a str,
    /// Whether a visitor has taken a value without saying its type, as under `flatten` and in most tagged enums.
    pub met_untyped: bool,
    /// Whether a struct has lacked a field of its type, had another, or had them in another order.
    pub(super) met_other_fields: bool,
    /// Whether each struct goes to its visitor as a map, which is slower than as a sequence.
    pub(super) reads_by_name: bool,
    /// The text for whose reader it [stands in](Self::like_text), if it does.
    pub(super) text: Option<TextStyle>,
}

/// The fault for bytes that are cut short, or that no writer would have written.
#[cold]
pub(super) fn damaged() -> Fault {
    Fault::new("the bytes here are not a value")
}

/// The fault for a type that stops reading before the value ends.
#[cold]
pub(super) fn too_many_parts() -> Fault {
    Fault::new("it has more parts than its type takes")
}

impl<'a> BinaryReader<'a> {
    /// A reader at the start of `bytes`. `shapes` are the [shapes](crate::BinaryWriter::shapes) of their writer.
    pub fn new(bytes: &'a [u8], shapes: &'a [(u32, &'a str)]) -> Self {
        Self {
            rest: bytes,
            shapes,
            depth: 0,
            matching_fields: Vec::new(),
            ignored: BTreeSet::new(),
            last_field: "",
            met_untyped: false,
            met_other_fields: false,
            reads_by_name: false,
            text: None,
        }
    }

    /// Calls `read`, which deserialises values from here on, with two things that `Deserializer` cannot provide.
    ///
    /// No string is taken for an [entity](crate::is_literal_text). And if `read` fails, it is called once more from the
    /// same position, and each struct then goes to its visitor as a map: some take no sequence. So `read` must start
    /// afresh each time.
    pub fn read_with<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        let _scope = LiteralScope::enter();
        let start = self.rest;
        if self.text.is_none() {
            note_literal_text(start);
        }
        read(self).or_else(|fault| {
            if self.reads_by_name {
                return Err(fault);
            }
            (self.rest, self.reads_by_name) = (start, true);
            let outcome = read(self);
            self.reads_by_name = false;
            outcome
        })
    }

    /// Whether the values that have been deserialised show all of their type, so that any other value of it is read
    /// through the same calls. `bytes` are those values. An option, a list, a map or an enum may hide a part.
    pub fn has_seen_whole_type(&self, bytes: &[u8]) -> bool {
        !self.met_untyped && !self.met_other_fields && BinaryReader::new(bytes, self.shapes).has_fixed_form()
    }

    /// How many bytes have not been read yet.
    pub fn left(&self) -> usize {
        self.rest.len()
    }

    /// Another reader at the same position, which can move on without moving this one.
    pub(super) fn lookahead(&self) -> Self {
        Self { depth: self.depth, ..Self::new(self.rest, self.shapes) }
    }

    /// The next tag, which stays unread.
    #[inline]
    pub(super) fn peek(&self) -> Result<u8, Fault> {
        self.rest.first().copied().ok_or_else(damaged)
    }

    /// Reads `tag` and the `N` bytes after it. If they are not next, it reads nothing.
    #[inline]
    pub(super) fn take<const N: usize>(&mut self, tag: u8) -> Option<[u8; N]> {
        // One check of the length, where a tag and then its bytes would make two.
        let (taken, rest) = self.rest.split_at_checked(1 + N).filter(|(taken, _)| taken[0] == tag)?;
        self.rest = rest;
        taken[1..].try_into().ok()
    }

    /// Reads `tag` if it is next, and tells whether it was.
    #[inline]
    pub(super) fn take_tag(&mut self, tag: u8) -> bool {
        self.take::<0>(tag).is_some()
    }

    pub(super) fn advance(&mut self, count: usize) -> Result<(), Fault> {
        self.rest.split_off(..count).map(drop).ok_or_else(damaged)
    }

    /// Reads `tag`, a length, and that many bytes.
    pub(super) fn take_bytes(&mut self, tag: u8) -> Result<&'a [u8], Fault> {
        let len = u32::from_le_bytes(self.take(tag).ok_or_else(damaged)?);
        self.rest.split_off(..len as usize).ok_or_else(damaged)
    }

    /// Reads `tag`, a length, and that many bytes of UTF-8.
    pub(super) fn take_str(&mut self, tag: u8) -> Result<&'a str, Fault> {
        str::from_utf8(self.take_bytes(tag)?).map_err(|_| damaged())
    }

    /// Reads `tag` and the number of a shape. If they are not next, it reads nothing.
    #[inline]
    pub(super) fn take_shape(&mut self, tag: u8) -> Option<usize> {
        self.take(tag).map(|[low, middle, high]| u32::from_le_bytes([low, middle, high, 0]) as usize)
    }

    /// The shape's last name, and the shape that it extends.
    #[inline]
    pub(super) fn split_shape(&self, shape: usize) -> Result<(&'a str, usize), Fault> {
        // Shape 0 has no entry. A shape that extended itself or a later one could make `shape_names` loop for ever.
        match self.shapes.get(shape.wrapping_sub(1)) {
            Some(&(earlier, name)) if (earlier as usize) < shape => Ok((name, earlier as usize)),
            _ => Err(damaged()),
        }
    }

    /// The shape's names, last first.
    pub(super) fn shape_names(&self, mut shape: usize) -> Result<Vec<&'a str>, Fault> {
        let mut names = Vec::new();
        while shape != 0 {
            let (name, earlier) = self.split_shape(shape)?;
            names.push(name);
            shape = earlier;
        }
        Ok(names)
    }

    /// Whether the shape's names are exactly `fields`, in the same order.
    #[inline]
    pub(super) fn shape_matches(&mut self, shape: usize, fields: &'static [&'static str]) -> bool {
        matches!(self.matching_fields.get(shape), Some(&Some(known)) if std::ptr::eq(known, fields))
            || self.compare_shape(shape, fields)
    }

    /// Compares name by name, and caches a match.
    #[cold]
    fn compare_shape(&mut self, shape: usize, fields: &'static [&'static str]) -> bool {
        let is_match = self.shape_names(shape).is_ok_and(|names| names.iter().rev().eq(fields));
        if is_match {
            self.matching_fields.resize(self.matching_fields.len().max(shape + 1), None);
            self.matching_fields[shape] = Some(fields);
        }
        is_match
    }

    /// Calls `read` one level deeper, unless that passes the depth limit.
    #[inline]
    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        if self.depth == MAX_DEPTH {
            return Err(too_deep());
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    /// The fault for a next value that is not what the type expects.
    #[cold]
    pub(super) fn mismatch(&self, expected: &dyn Expected) -> Fault {
        match self.peek().ok().and_then(tag::describe) {
            Some(found) => Fault::new(format_args!("expected {expected}, found {found}")),
            None => damaged(),
        }
    }
}
