//! A type's `Serialize` and `Deserialize` as plain functions, for code that does not know the type.
//!
//! Without the `serde` feature, [`Encoder`] and [`Decoder`] are empty, so that the macros write the same code
//! either way.

#[cfg(feature = "serde")]
use ecs_format::{BinaryReader, BinaryWriter, Fault, Node, Precision, Purpose, TreeReader, ValueType};
#[cfg(feature = "serde")]
use serde::Serialize;
#[cfg(feature = "serde")]
use serde::de::DeserializeOwned;

#[cfg(feature = "serde")]
use crate::entity::id::Entity;
use crate::util::erased::ErasedSlice;
#[cfg(feature = "serde")]
use crate::util::erased::ErasedVec;

/// Writes values of one type.
#[derive(Clone, Copy)]
pub struct Encoder {
    #[cfg(feature = "serde")]
    write: fn(ErasedSlice<'_>, &mut BinaryWriter) -> Result<(), Fault>,
    #[cfg(feature = "serde")]
    write_rows: WriteRows,
}

#[cfg(feature = "serde")]
type WriteRows = fn(ErasedSlice<'_>, usize, &[Entity], &mut BinaryWriter, &mut [usize]) -> Result<usize, Fault>;

/// [`Encoder::write_rows`] stops after this many bytes, so that they stay in the processor's cache.
#[cfg(feature = "serde")]
const BATCH_BYTES: usize = 1 << 13;

#[cfg(feature = "serde")]
fn write_rows<T: Serialize + 'static>(
    values: ErasedSlice<'_>,
    first_row: usize,
    entities: &[Entity],
    writer: &mut BinaryWriter,
    ends: &mut [usize],
) -> Result<usize, Fault> {
    let mut written = 0;
    for ((value, entity), end) in values.typed::<T>()[first_row..].iter().zip(&entities[first_row..]).zip(ends) {
        writer.bytes.extend_from_slice(&entity.to_bits().to_le_bytes());
        value.serialize(&mut *writer)?;
        *end = writer.bytes.len();
        written += 1;
        if *end >= BATCH_BYTES {
            break;
        }
    }
    Ok(written)
}

/// Reads values of one type.
#[derive(Clone, Copy)]
pub struct Decoder {
    #[cfg(feature = "serde")]
    from_binary: fn(&mut BinaryReader<'_>, usize, &mut ErasedVec) -> Result<(), Fault>,
    #[cfg(feature = "serde")]
    from_tree: fn(TreeReader<'_>, &mut ErasedVec) -> Result<(), Fault>,
}

/// Both, for a type that has both traits.
#[cfg(feature = "serde")]
#[derive(Clone, Copy)]
pub(crate) struct Codec {
    pub(crate) encoder: Encoder,
    pub(crate) decoder: Decoder,
    /// If the derive has seen that the type is an untagged enum.
    pub(crate) same_variant: Option<SameVariant>,
}

#[cfg(feature = "serde")]
impl Codec {
    /// Whether the value has been read back as `result`, another variant of an untagged enum.
    pub(crate) fn has_changed_variant(self, value: ErasedSlice<'_>, result: ErasedSlice<'_>) -> bool {
        self.same_variant.is_some_and(|is_same| !is_same(value, result))
    }
}

/// Whether two values of an enum are of one variant.
pub type SameVariant = fn(ErasedSlice<'_>, ErasedSlice<'_>) -> bool;

#[cfg(feature = "serde")]
impl Encoder {
    pub(crate) const fn of<T: Serialize + 'static>() -> Self {
        Self {
            write: |values, writer| values.typed::<T>().iter().try_for_each(|value| value.serialize(&mut *writer)),
            write_rows: write_rows::<T>,
        }
    }

    /// Writes a batch of rows from `first_row` on, each as its entity's bits and then its value, and gives how many.
    /// That is at least one if any is left. It notes in `ends` where each ends in the writer's bytes.
    #[inline]
    pub(crate) fn write_rows(
        self,
        values: ErasedSlice<'_>,
        first_row: usize,
        entities: &[Entity],
        writer: &mut BinaryWriter,
        ends: &mut [usize],
    ) -> Result<usize, Fault> {
        (self.write_rows)(values, first_row, entities, writer, ends)
    }

    /// Writes the values one after another.
    #[inline]
    pub(crate) fn write(self, values: ErasedSlice<'_>, writer: &mut BinaryWriter) -> Result<(), Fault> {
        (self.write)(values, writer)
    }

    /// The plain tree of one value. `spell` gives the text for an entity's bits.
    pub(crate) fn tree(self, value: ErasedSlice<'_>, spell: &dyn Fn(u64) -> String) -> Result<Node, Fault> {
        self.precise_tree(value, Precision::Plain, spell)
    }

    /// [`tree`](Self::tree) with any precision.
    pub(crate) fn precise_tree(
        self,
        value: ErasedSlice<'_>,
        precision: Precision,
        spell: &dyn Fn(u64) -> String,
    ) -> Result<Node, Fault> {
        let mut writer = BinaryWriter::new(Purpose::Text);
        self.write(value, &mut writer)?;
        BinaryReader::new(&writer.bytes, writer.shapes()).precise_node(precision, spell)
    }
}

impl Decoder {
    /// Reads an `Old`, and makes a `T` of it.
    #[cfg(feature = "serde")]
    pub const fn of<Old: DeserializeOwned + Into<T>, T: Send + Sync + 'static>() -> Self {
        Self {
            from_binary: |reader, count, values| {
                let values = values.typed::<T>();
                // The count comes from a file, so it may reserve no more memory than the bytes left could justify.
                values.reserve(count.min(reader.left() * 16 / size_of::<T>().max(1)));
                for _ in 0..count {
                    values.push(Old::deserialize(&mut *reader)?.into());
                }
                Ok(())
            },
            from_tree: |reader, values| Old::deserialize(reader).map(|value| values.typed::<T>().push(value.into())),
        }
    }

    /// Would read an `Old`, and make a `T` of it.
    #[cfg(not(feature = "serde"))]
    pub const fn of<Old: Into<T>, T>() -> Self {
        Self {}
    }

    /// Reads `count` values, in place of those that `values` has.
    #[cfg(feature = "serde")]
    pub(crate) fn read(self, reader: &mut BinaryReader<'_>, count: usize, values: &mut ErasedVec) -> Result<(), Fault> {
        reader.read_with(|reader| {
            values.clear();
            (self.from_binary)(reader, count, values)
        })
    }
}

#[cfg(feature = "serde")]
impl ValueType for Codec {
    type Values = ErasedVec;

    fn read(self, reader: TreeReader<'_>, values: &mut ErasedVec) -> Result<(), Fault> {
        (self.decoder.from_tree)(reader, values)
    }

    fn count(self, values: &ErasedVec) -> usize {
        values.slice().len()
    }

    fn last_as_tree(self, values: &ErasedVec) -> Option<Node> {
        let last = self.count(values).checked_sub(1)?;
        self.encoder.tree(values.slice().row(last), &|_| String::new()).ok()
    }

    fn entity_bits(text: &str) -> Option<u64> {
        Entity::bits_of_text(text)
    }
}
