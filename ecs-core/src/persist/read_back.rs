//! Finds out, before a save is written, whether a load would find its types and get its values back.
//!
//! This has the names, and the values of a binary save. A text save checks each value as it spells it.

use std::ops::{ControlFlow, Range};

use ecs_format::{BinaryReader, BinaryWriter, Fault, LONG_VALUE, Purpose};
use xxhash_rust::xxh3::xxh3_128;

use super::binary::read_values;
use super::contents::{SaveContents, SavedColumn};
use super::names::TypeLookup;
use crate::component::codec::Codec;
use crate::component::round_trip::{EntitySpelling, RoundTrip, unreadable};
use crate::error::kinds::Error;
use crate::util::erased::ErasedSlice;

/// Refuses a name that a load in this program could not tell from that of another type.
pub(super) fn check_names(contents: &SaveContents<'_>) -> Result<(), Error> {
    let (header, mut lookup) = (&contents.header, TypeLookup::default());
    let refuse = |column: &SavedColumn<'_>, reason| Error::cannot_write(column.name, reason);
    for column in contents.tables.iter().flat_map(|table| &table.columns) {
        lookup.component(column.name, header.component_notes()).map_err(|reason| refuse(column, reason))?;
    }
    for column in contents.resources.iter().chain(&contents.next_states) {
        lookup.resource(column.name, header.resource_notes()).map_err(|reason| refuse(column, reason))?;
    }
    Ok(())
}

/// Which values of a column are read back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Coverage {
    Every,
    /// Only the first, if that shows the whole type and no part of it is untyped. The others can then be refused only
    /// for what they hold, as by a `try_from`, and cannot change.
    AsNeeded,
}

/// Reads the values in `runs` back from the binary encoding, a few at a time, and refuses one that fails or changes.
pub(super) fn check_in_binary(
    codec: Codec,
    values: ErasedSlice<'_>,
    runs: &[Range<usize>],
    mut coverage: Coverage,
) -> Result<(), Fault> {
    let mut writer = BinaryWriter::new(Purpose::Binary);
    for run in runs {
        if check_run(codec, values.rows(run.clone()), coverage, &mut writer)?.is_break() {
            break;
        }
        coverage = Coverage::Every;
    }
    Ok(())
}

/// It breaks if the first value has shown that no other needs to be read.
fn check_run(
    codec: Codec,
    values: ErasedSlice<'_>,
    coverage: Coverage,
    writer: &mut BinaryWriter,
) -> Result<ControlFlow<()>, Fault> {
    let mut batch = 0..1;
    while batch.start < values.len() {
        writer.bytes.clear();
        codec.encoder.write(values.rows(batch.clone()), writer)?;
        if writer.bytes.len() > 2 * LONG_VALUE {
            // The buffer has grown by doubling, and the values are about to be there once more. A comparison needs a
            // little more than this encoding does.
            writer.bytes.shrink_to(writer.bytes.len() + writer.bytes.len() / 8);
        }
        let mut reader = BinaryReader::new(&writer.bytes, writer.shapes());
        let results = read_values(codec, &mut reader, batch.len()).map_err(unreadable)?;
        if batch.start == 0 && coverage == Coverage::AsNeeded && reader.has_seen_whole_type(&writer.bytes) {
            return Ok(ControlFlow::Break(()));
        }
        let next = next_batch(&batch, writer.bytes.len(), values.len());
        if reader.met_untyped {
            check_unchanged(codec, values.rows(batch), results.slice(), std::mem::take(&mut writer.bytes))?;
        }
        batch = next;
    }
    Ok(ControlFlow::Continue(()))
}

/// The rows after `batch`, which took `len` bytes: about as many as fit the processor's cache.
fn next_batch(batch: &Range<usize>, len: usize, row_count: usize) -> Range<usize> {
    let count = (batch.len() * LONG_VALUE / len.max(1)).clamp(1, 2 * batch.len());
    batch.end..row_count.min(batch.end + count)
}

/// Compares each value with what it was read back as. `buffer` is memory to use again.
fn check_unchanged(
    codec: Codec,
    values: ErasedSlice<'_>,
    results: ErasedSlice<'_>,
    buffer: Vec<u8>,
) -> Result<(), Fault> {
    // Only this encoding shows newtypes.
    let mut writer = BinaryWriter::new(Purpose::Text);
    writer.bytes = buffer;
    let mut hash_of = |value| {
        writer.bytes.clear();
        codec.encoder.write(value, &mut writer).map(|()| xxh3_128(&writer.bytes))
    };
    let trip = RoundTrip { codec, format: None, entities: EntitySpelling::Ids };
    for (value, result) in (0..values.len()).map(|row| (values.row(row), results.row(row))) {
        if hash_of(value)? != hash_of(result)? || codec.has_changed_variant(value, result) {
            trip.check_unchanged(value, result)?;
        }
    }
    Ok(())
}
