//! A buffer of encoded bytes, with the table of the shapes that they use.
//!
//! A shape gets its number when it is first written, and keeps it. The table only grows, so it serves for all the
//! bytes that the writer has ever held.

use foldhash::HashMap;
use serde::ser::Serialize;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{MAX_DEPTH, too_deep};
use crate::fault::Fault;

/// What the bytes of a [`BinaryWriter`] are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// To be stored, and deserialised by a [`BinaryReader`](crate::BinaryReader).
    Binary,
    /// To be [made into a tree](crate::BinaryReader::node) and printed. Newtypes get a tag, since RON shows them.
    Text,
    /// To be hashed, and not read: all NaNs are alike, a map has no order, and a value's bytes do not depend on what was written before.
    Sum,
}

/// How many entries the cache of shapes has.
const CACHE_SIZE: usize = 64;

/// The number of a shape must fit in 3 bytes.
const MAX_SHAPES: usize = 1 << 24;

/// Writes values in the binary encoding, one after another. `&mut BinaryWriter` is a serde `Serializer`.
///
/// After a fault, it holds part of a value and may still count that value's nesting, so use a new writer.
pub struct BinaryWriter {
    /// What has been written. Between values, the caller may add to it or clear it.
    pub bytes: Vec<u8>,
    pub(super) purpose: Purpose,
    pub(super) depth: usize,
    /// From shape 1 on: the shape that it extends, and its last name.
    shapes: Vec<(u32, &'static str)>,
    /// From shape 0 on: a hash of its names.
    shape_hashes: Vec<u64>,
    /// The shape that each entry of `shapes` defines.
    shape_numbers: HashMap<(u32, &'static str), u32>,
    /// Recent answers of `shape_numbers`. They are found by the name's address, which saves hashing its text.
    cache: [CachedShape; CACHE_SIZE],
}

/// Says that the shape `earlier` and one more `name` make the shape `extended`.
#[derive(Clone, Copy)]
struct CachedShape {
    name: &'static str,
    earlier: u32,
    extended: u32,
}

impl CachedShape {
    /// Matches nothing, since no shape has the number `u32::MAX`.
    const EMPTY: Self = Self { name: "", earlier: u32::MAX, extended: 0 };
}

impl BinaryWriter {
    /// A writer with no bytes and no shapes.
    pub fn new(purpose: Purpose) -> Self {
        Self {
            bytes: Vec::new(),
            purpose,
            depth: 0,
            shapes: Vec::new(),
            shape_hashes: vec![0],
            shape_numbers: HashMap::default(),
            cache: [CachedShape::EMPTY; CACHE_SIZE],
        }
    }

    /// The table of the names of fields and variants, which a [reader](crate::BinaryReader::new) of the bytes needs.
    ///
    /// A shape is a list of names, and shape 0 is empty. Each entry defines the next shape, from 1 on, as the number
    /// of an earlier shape and one more name.
    pub fn shapes(&self) -> &[(u32, &'static str)] {
        &self.shapes
    }

    /// The shape that has the names of `shape`, and then `name`.
    #[inline(always)]
    pub(super) fn extend_shape(&mut self, shape: u32, name: &'static str) -> Result<u32, Fault> {
        let cache_index = (name.as_ptr().addr() ^ (shape as usize * 11)) % CACHE_SIZE;
        let cached = &self.cache[cache_index];
        if std::ptr::eq(cached.name, name) && cached.earlier == shape {
            Ok(cached.extended)
        } else {
            self.look_up_shape(shape, name, cache_index)
        }
    }

    /// The slow path of `extend_shape`: finds the shape or adds it to the table, and caches it.
    #[cold]
    #[inline(never)]
    fn look_up_shape(&mut self, shape: u32, name: &'static str, cache_index: usize) -> Result<u32, Fault> {
        let extended = *self.shape_numbers.entry((shape, name)).or_insert_with(|| {
            self.shape_hashes.push(xxh3_64_with_seed(name.as_bytes(), self.shape_hashes[shape as usize]));
            self.shapes.push((shape, name));
            self.shapes.len() as u32
        });
        if extended as usize >= MAX_SHAPES {
            return Err(Fault::new("it has too many combinations of fields"));
        }
        self.cache[cache_index] = CachedShape { name, earlier: shape, extended };
        Ok(extended)
    }

    #[inline(never)]
    fn write_shape_hash(&mut self, shape: u32) {
        self.bytes.extend_from_slice(&self.shape_hashes[shape as usize].to_le_bytes());
    }

    /// Fills in the four bytes at `start` with a tag and a shape.
    ///
    /// A shape's number depends on what was written before. So for a checksum the number is 0, and the hash of the
    /// shape's names is added at the end of the bytes.
    #[inline(always)]
    pub(super) fn fill_header(&mut self, start: usize, tag: u8, mut shape: u32) {
        if self.purpose == Purpose::Sum {
            self.write_shape_hash(shape);
            shape = 0;
        }
        self.bytes[start..start + 4].copy_from_slice(&(shape << 8 | u32::from(tag)).to_le_bytes());
    }

    /// Writes `tag`, and the shape of the variant's name.
    #[inline(always)]
    pub(super) fn write_variant(&mut self, tag: u8, name: &'static str) -> Result<(), Fault> {
        let (start, shape) = (self.bytes.len(), self.extend_shape(0, name)?);
        self.bytes.extend_from_slice(&[0; 4]);
        self.fill_header(start, tag, shape);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn write_tag(&mut self, tag: u8) -> Result<(), Fault> {
        self.bytes.push(tag);
        Ok(())
    }

    /// Writes `tag`, a length, and the bytes.
    pub(super) fn write_bytes(&mut self, tag: u8, bytes: &[u8]) -> Result<(), Fault> {
        let len = u32::try_from(bytes.len()).map_err(|_| Fault::new("it has a string of over 4 GiB"))?;
        self.bytes.push(tag);
        self.bytes.extend_from_slice(&len.to_le_bytes());
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    /// Goes `levels` deeper, and refuses to pass the depth limit.
    #[inline(always)]
    pub(super) fn descend(&mut self, levels: usize) -> Result<(), Fault> {
        self.depth += levels;
        if self.depth > MAX_DEPTH { Err(too_deep()) } else { Ok(()) }
    }

    /// Writes `value` one level deeper.
    #[inline(always)]
    pub(super) fn nested(&mut self, value: &(impl Serialize + ?Sized)) -> Result<(), Fault> {
        self.descend(1)?;
        value.serialize(&mut *self)?;
        self.depth -= 1;
        Ok(())
    }
}
