//! Saves in the binary format. `docs/save-format.md` has its layout.
//!
//! A file is a preamble, the encoded values, the table of their shapes, and a checksum of all that. No value is read
//! until the length and the checksum have been found right.

use std::ops::Range;

use ecs_format::{BinaryReader, BinaryWriter, Fault, Purpose, clipped};
use serde::{Deserialize, Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_64;

use super::contents::{SaveContents, SavedColumn, SavedTable};
use super::decoded::{DecodedSave, MapEntities, check_format_version, empty_table, invalid_save};
use super::events::LoadedEvents;
use super::header::{FORMAT_VERSION, Header};
use super::names::{TypeLookup, TypeNotes};
use super::snapshot::StoredResource;
use crate::component::codec::Codec;
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::util::erased::ErasedVec;
use crate::world::loading::LoadedTable;

/// Its line endings and its high bit show whether a transfer has taken the file for text.
pub(super) const MAGIC: &[u8; 8] = b"\x89ECS\r\n\x1a\n";
/// Where the other fields of the preamble are. Each is a little-endian number.
const VERSION_FIELD: Range<usize> = 8..12;
const FILE_LEN_FIELD: Range<usize> = 12..20;
const SHAPES_START_FIELD: Range<usize> = 20..28;
const PREAMBLE_LEN: usize = SHAPES_START_FIELD.end;
const CHECKSUM_LEN: usize = 8;

pub(super) fn write(contents: &SaveContents<'_>) -> Result<Vec<u8>, Error> {
    let cannot_write = |fault| Error::cannot_write("the save's own part", fault);
    let mut writer = BinaryWriter::new(Purpose::Binary);
    writer.bytes.reserve(contents.tables.iter().map(estimated_len).sum::<usize>() + 4096);
    writer.bytes.resize(PREAMBLE_LEN, 0);

    let names = |columns: &[SavedColumn<'_>]| columns.iter().map(|column| column.name).collect::<Vec<_>>();
    let resource_names = [names(&contents.resources), names(&contents.next_states)];
    (&contents.header, resource_names).serialize(&mut writer).map_err(cannot_write)?;
    for table in &contents.tables {
        writer.serialize_bytes(table.entity_bits().as_flattened()).map_err(cannot_write)?;
    }
    for (column, runs) in contents.columns() {
        for values in runs.iter().map(|run| column.values.rows(run.clone())) {
            column.codec.encoder.write(values, &mut writer).map_err(|fault| column.cannot_write(fault))?;
        }
    }
    for saved in &contents.events {
        (saved.name, saved.events.len() as u64).serialize(&mut writer).map_err(cannot_write)?;
        for &event in &saved.events {
            saved.codec.encoder.write(event, &mut writer).map_err(|fault| Error::cannot_write(saved.name, fault))?;
        }
    }
    let shapes_start = writer.bytes.len();
    writer.shapes().to_vec().serialize(&mut writer).map_err(cannot_write)?;
    Ok(add_preamble_and_checksum(writer.bytes, shapes_start))
}

/// About how many bytes a table of plain data takes, so that the buffer need not move as it grows.
fn estimated_len(table: &SavedTable<'_>) -> usize {
    let value_lens = table.columns.iter().map(|column| column.values.stride().min(256) * 3 / 2 + 4);
    table.row_count() * (size_of::<u64>() + value_lens.sum::<usize>())
}

/// `bytes` starts with room for the preamble.
fn add_preamble_and_checksum(mut bytes: Vec<u8>, shapes_start: usize) -> Vec<u8> {
    let file_len = (bytes.len() + CHECKSUM_LEN) as u64;
    bytes[..MAGIC.len()].copy_from_slice(MAGIC);
    bytes[VERSION_FIELD].copy_from_slice(&FORMAT_VERSION.to_le_bytes());
    bytes[FILE_LEN_FIELD].copy_from_slice(&file_len.to_le_bytes());
    bytes[SHAPES_START_FIELD].copy_from_slice(&(shapes_start as u64).to_le_bytes());
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    bytes
}

/// Checks the preamble and the checksum, and gives the encoded values and the encoded table of shapes.
fn check_and_split(bytes: &[u8]) -> Result<(&[u8], &[u8]), Error> {
    if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
        return Err(invalid_save("it does not start as a binary save does; it is of another format, or damaged"));
    }
    let split = bytes.split_last_chunk::<CHECKSUM_LEN>();
    let Some((body, checksum)) = split.filter(|(body, _)| body.len() >= PREAMBLE_LEN) else {
        return Err(invalid_save(format_args!("it is cut short: it has only {} bytes", bytes.len())));
    };
    let number = |field: Range<usize>| body[field].iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte));
    check_format_version(number(VERSION_FIELD) as u32)?;
    let (expected, found) = (number(FILE_LEN_FIELD), bytes.len() as u64);
    if expected != found {
        let cause = if found < expected { "is cut short" } else { "has bytes after its end" };
        return Err(invalid_save(format_args!(
            "it {cause}, or is damaged: it has {found} bytes, and should have {expected}"
        )));
    }
    if xxh3_64(body) != u64::from_le_bytes(*checksum) {
        return Err(invalid_save("it is damaged: its checksum does not match"));
    }
    match usize::try_from(number(SHAPES_START_FIELD)) {
        Ok(start) if (PREAMBLE_LEN..=body.len()).contains(&start) => Ok((&body[PREAMBLE_LEN..start], &body[start..])),
        _ => Err(invalid_save("it is damaged: its parts overlap")),
    }
}

pub(super) fn read_values(codec: Codec, reader: &mut BinaryReader<'_>, count: usize) -> Result<ErasedVec, Fault> {
    let mut values = ErasedVec::default();
    codec.decoder.read(reader, count, &mut values)?;
    // A type may write a field that it does not read. Any other ignored field has been renamed or removed.
    if !reader.ignored.is_empty() {
        let mut writer = BinaryWriter::new(Purpose::Binary);
        codec.encoder.write(values.slice(), &mut writer)?;
        let is_gone = |name: &&str| writer.shapes().iter().all(|(_, written)| written != name);
        if let Some(name) = std::mem::take(&mut reader.ignored).into_iter().find(is_gone) {
            return Err(Fault::new(format_args!("the type has no field `{}`", clipped(name))));
        }
    }
    Ok(values)
}

fn damaged(fault: Fault) -> Error {
    invalid_save(format_args!("it is damaged: {fault}"))
}

/// Reads `count` values of a type that has been looked up, or skips them.
fn read_column<T>(
    name: &str,
    found: Result<Option<(T, Codec)>, String>,
    reader: &mut BinaryReader<'_>,
    count: usize,
) -> Result<Option<(T, ErasedVec)>, Error> {
    let Some((saved_type, codec)) = found.map_err(invalid_save)? else {
        for _ in 0..count {
            reader.skip().map_err(damaged)?;
        }
        return Ok(None);
    };
    let changed = |fault| {
        invalid_save(format_args!(
            "the shape of `{name}` has changed: {fault}; give the type a new `version`, and a `from` for the old"
        ))
    };
    Ok(Some((saved_type, read_values(codec, reader, count).map_err(changed)?)))
}

fn read_entities(reader: &mut BinaryReader<'_>) -> Result<Vec<Entity>, Fault> {
    let (bits, rest) = <&[u8]>::deserialize(reader)?.as_chunks::<8>();
    let entities = bits.iter().map(|bits| Entity::from_bits(u64::from_le_bytes(*bits)));
    if !rest.is_empty() || entities.clone().any(|entity| entity.is_none()) {
        return Err(Fault::new("it has an id that no entity can have"));
    }
    Ok(entities.map(|entity| entity.unwrap_or(Entity::DANGLING)).collect())
}

/// Reads the columns of a table that has its entities. `None` if it is empty, and the program can have no such table.
fn read_table(
    mut table: LoadedTable,
    names: &[String],
    header: &Header,
    lookup: &mut TypeLookup,
    reader: &mut BinaryReader<'_>,
) -> Result<Option<LoadedTable>, Error> {
    if table.entities.is_empty() {
        return Ok(empty_table(names, header));
    }
    for name in names {
        if let Some(column) =
            read_column(name, lookup.component(name, header.component_notes()), reader, table.entities.len())?
        {
            table.columns.push(column);
        }
    }
    Ok(Some(table))
}

fn read_resources(
    [resource_names, next_state_names]: [Vec<&str>; 2],
    notes: TypeNotes<'_>,
    lookup: &mut TypeLookup,
    reader: &mut BinaryReader<'_>,
) -> Result<Vec<StoredResource>, Error> {
    let mut resources = Vec::new();
    for (names, is_next_state) in [(resource_names, false), (next_state_names, true)] {
        for name in names {
            if let Some((registration, value)) = read_column(name, lookup.resource(name, notes), reader, 1)? {
                resources.push(StoredResource { registration, is_next_state, value });
            }
        }
    }
    Ok(resources)
}

/// Reads the events of one type after another, which are all of `bytes`.
fn read_events<'a>(
    bytes: &'a [u8],
    shapes: &'a [(u32, &'a str)],
    header: &mut Header,
    lookup: &mut TypeLookup,
) -> Result<LoadedEvents, Fault> {
    let (mut events, mut reader) = (LoadedEvents::default(), BinaryReader::new(bytes, shapes));
    while reader.left() > 0 {
        let (name, count) = <(&str, u64)>::deserialize(&mut reader)?;
        // Each is read apart from the rest, since one that fails leaves its reader anywhere.
        let mut encoded = Vec::new();
        for _ in 0..count {
            let start = bytes.len() - reader.left();
            reader.skip()?;
            encoded.push(&bytes[start..bytes.len() - reader.left()]);
        }
        events.read(name, &encoded, header, lookup, |codec, event| {
            read_values(codec, &mut BinaryReader::new(event, shapes), 1).ok()
        });
    }
    Ok(events)
}

pub(super) fn read(bytes: &[u8], lookup: &mut TypeLookup, map_entities: MapEntities<'_>) -> Result<DecodedSave, Error> {
    let (values, shapes) = check_and_split(bytes)?;
    let shapes = Vec::<(u32, &str)>::deserialize(&mut BinaryReader::new(shapes, &[])).map_err(damaged)?;
    let reader = &mut BinaryReader::new(values, &shapes);
    let (mut header, resource_names) = <(Header, [Vec<&str>; 2])>::deserialize(&mut *reader).map_err(damaged)?;
    let mut without_columns = Vec::new();
    for _ in &header.tables {
        without_columns.push(LoadedTable { entities: read_entities(reader).map_err(damaged)?, columns: Vec::new() });
    }

    map_entities(&without_columns).apply(|| {
        let mut tables = Vec::new();
        for (table, names) in without_columns.into_iter().zip(&header.tables) {
            if let Some(table) = read_table(table, names, &header, lookup, reader)? {
                tables.push(table);
            }
        }
        let resources = read_resources(resource_names, header.resource_notes(), lookup, reader)?;
        let events = read_events(&values[values.len() - reader.left()..], &shapes, &mut header, lookup)
            .map_err(|_| invalid_save("it is damaged: it has values that belong to nothing"))?;
        Ok(DecodedSave { header, tables, resources, events })
    })
}
