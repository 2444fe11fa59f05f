//! Decides how each value of a text save is spelled, and makes sure that a load will read it back unchanged.
//!
//! Nearly every value is proved safe from its bytes alone. Only the others are printed, parsed and compared.

use ecs_format::{BinaryReader, BinaryWriter, Fault, Format, LONG_VALUE, Node, Purpose};

use crate::component::codec::Codec;
use crate::component::round_trip::{EntitySpelling, RoundTrip};
use crate::entity::id::Entity;
use crate::util::erased::{ErasedSlice, ErasedVec};

/// How to print a value.
pub(in crate::persist) enum Spelling {
    Tree(Node),
    /// Plainly and [from its bytes](Speller::encode), since its tree would take too much memory.
    Long,
}

impl Spelling {
    pub(super) fn is_tree(&self) -> bool {
        matches!(self, Self::Tree(_))
    }
}

pub(crate) struct Speller {
    format: Format,
    /// The value at hand, in the binary encoding. While it is compared, what it was read back as follows it.
    pub(crate) encoded: BinaryWriter,
}

impl Speller {
    pub(crate) fn new(format: Format) -> Self {
        Self { format, encoded: BinaryWriter::new(Purpose::Text) }
    }

    /// A reader of the value's bytes.
    pub(super) fn encode(&mut self, codec: Codec, value: ErasedSlice<'_>) -> Result<BinaryReader<'_>, Fault> {
        self.encoded.bytes.clear();
        codec.encoder.write(value, &mut self.encoded)?;
        Ok(BinaryReader::new(&self.encoded.bytes, self.encoded.shapes()))
    }

    /// After a fault, use a new speller.
    pub(in crate::persist) fn spell(&mut self, codec: Codec, value: ErasedSlice<'_>) -> Result<Spelling, Fault> {
        let len = self.encode(codec, value)?.left();
        if len >= LONG_VALUE {
            // The buffer has grown by doubling, and the value is about to be there once more.
            self.encoded.bytes.shrink_to_fit();
        }
        if !self.is_plain_text_safe(codec, value)? {
            let trip = RoundTrip { codec, format: Some(self.format), entities: EntitySpelling::Ids };
            return trip.faithful_tree(value).map(Spelling::Tree);
        }
        if len >= LONG_VALUE {
            return Ok(Spelling::Long);
        }
        BinaryReader::new(&self.encoded.bytes, self.encoded.shapes()).node(&Entity::spell).map(Spelling::Tree)
    }

    /// [`spell`](Self::spell) that gives a tree, however long the value is.
    pub(crate) fn tree(&mut self, codec: Codec, value: ErasedSlice<'_>) -> Result<Node, Fault> {
        match self.spell(codec, value)? {
            Spelling::Tree(tree) => Ok(tree),
            Spelling::Long => self.encode(codec, value)?.node(&Entity::spell),
        }
    }

    /// Whether the plain text of the value that has just been encoded is sure to read back the same.
    fn is_plain_text_safe(&mut self, codec: Codec, value: ErasedSlice<'_>) -> Result<bool, Fault> {
        let (bytes, mut result) = (&self.encoded.bytes, ErasedVec::default());
        let mut reader = BinaryReader::like_text(bytes, self.encoded.shapes(), self.format, Entity::spell);
        if codec.decoder.read(&mut reader, 1, &mut result).is_err() || !reader.ignored.is_empty() {
            return Ok(false);
        }
        if !reader.met_untyped {
            return Ok(true);
        }
        let len = bytes.len();
        self.encoded.bytes.reserve_exact(len);
        codec.encoder.write(result.slice(), &mut self.encoded)?;
        let (original, again) = self.encoded.bytes.split_at(len);
        Ok(original == again && !codec.has_changed_variant(value, result.slice()))
    }
}
