//! The binary format. `docs/save-format.md` has its layout.

use ecs_format::{BinaryReader, BinaryWriter, Fault, Purpose, clipped};
use serde::{Deserialize, Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_64;

use super::draft::{Draft, check_format_version, empty_table, invalid};
use super::header::{FORMAT_VERSION, Header};
use super::names::Request;
use super::outline::{Column, Outline, unreadable};
use super::snapshot::CopiedResource;
use crate::component::codec::Codec;
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::util::erased::ErasedVec;
use crate::world::loading::LoadedTable;

/// Its line endings and its high bit show whether a transfer has taken the file for text.
pub(super) const MAGIC: &[u8; 8] = b"\x89ECS\r\n\x1a\n";
/// The magic, the format version, the file's length, and where the shapes start.
const PREAMBLE: usize = 28;

pub(super) fn write(outline: &Outline<'_>) -> Result<Vec<u8>, Error> {
    outline.try_out(|codec, value| {
        let mut writer = BinaryWriter::new(Purpose::Binary);
        codec.encoder.write(value, &mut writer)?;
        read_values(codec, &mut BinaryReader::new(&writer.bytes, writer.shapes()), 1).map(drop).map_err(unreadable)
    })?;
    let own = |fault| Error::cannot_write("the save's own part", fault);
    let mut writer = BinaryWriter::new(Purpose::Binary);
    // About what plain data takes, so that the buffer need not move as it grows.
    let rows = |(entities, columns): &(&[Entity], Vec<Column<'_>>)| {
        entities.len() * (8 + columns.iter().map(|column| column.values.stride().min(256) * 3 / 2 + 4).sum::<usize>())
    };
    writer.bytes.reserve(outline.tables.iter().map(rows).sum::<usize>() + 4096);
    writer.bytes.resize(PREAMBLE, 0);
    let names =
        outline.resources.each_ref().map(|columns| columns.iter().map(|column| column.name).collect::<Vec<_>>());
    (&outline.header, names).serialize(&mut writer).map_err(own)?;
    for (entities, _) in &outline.tables {
        let bits: Vec<_> = entities.iter().map(|entity| entity.to_bits().to_le_bytes()).collect();
        writer.serialize_bytes(bits.as_flattened()).map_err(own)?;
    }
    for column in outline.tables.iter().flat_map(|(_, columns)| columns).chain(outline.resources.iter().flatten()) {
        column.codec.encoder.write(column.values, &mut writer).map_err(|fault| column.cannot_write(fault))?;
    }
    let shapes_start = writer.bytes.len() as u64;
    writer.shapes().to_vec().serialize(&mut writer).map_err(own)?;

    let mut bytes = writer.bytes;
    let preamble = [
        &MAGIC[..],
        &FORMAT_VERSION.to_le_bytes(),
        &(bytes.len() as u64 + 8).to_le_bytes(),
        &shapes_start.to_le_bytes(),
    ];
    let preamble = preamble.concat();
    bytes[..PREAMBLE].copy_from_slice(&preamble);
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    Ok(bytes)
}

/// The tape of values and that of shapes, once the file is known to be whole.
fn open(bytes: &[u8]) -> Result<(&[u8], &[u8]), Error> {
    if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
        return Err(invalid("it does not start as a binary save does; it is of another format, or damaged"));
    }
    let Some((body, sum)) = bytes.split_last_chunk::<8>().filter(|(body, _)| body.len() >= PREAMBLE) else {
        return Err(invalid(format_args!("it is cut short: it has only {} bytes", bytes.len())));
    };
    let number = |start: usize, len: usize| {
        body[start..start + len].iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
    };
    check_format_version(number(8, 4) as u32)?;
    let (expected, found) = (number(12, 8), bytes.len() as u64);
    if expected != found {
        let cause = if found < expected { "is cut short" } else { "has bytes after its end" };
        return Err(invalid(format_args!(
            "it {cause}, or is damaged: it has {found} bytes, and should have {expected}"
        )));
    }
    if xxh3_64(body) != u64::from_le_bytes(*sum) {
        return Err(invalid("it is damaged: its checksum does not match"));
    }
    let tape_len = usize::try_from(number(20, 8)).ok().and_then(|start| start.checked_sub(PREAMBLE));
    tape_len
        .and_then(|len| body[PREAMBLE..].split_at_checked(len))
        .ok_or_else(|| invalid("it is damaged: its parts overlap"))
}

fn read_values(codec: Codec, reader: &mut BinaryReader<'_>, count: usize) -> Result<ErasedVec, Fault> {
    let mut values = ErasedVec::default();
    codec.decoder.read(reader, count, &mut values)?;
    // A type may write a field that it does not read. Any other has been renamed or removed.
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
    invalid(format_args!("it is damaged: {fault}"))
}

/// Reads `count` values of a type that has been looked up, or passes them.
fn read_column<T>(
    name: &str,
    found: Result<Option<(T, Codec)>, String>,
    reader: &mut BinaryReader<'_>,
    count: usize,
) -> Result<Option<(T, ErasedVec)>, Error> {
    let Some((kind, codec)) = found.map_err(invalid)? else {
        return (0..count).try_for_each(|_| reader.skip()).map(|()| None).map_err(damaged);
    };
    let changed = |fault| {
        invalid(format_args!(
            "the shape of `{name}` has changed: {fault}; give the type a new `version`, and a `from` for the old"
        ))
    };
    Ok(Some((kind, read_values(codec, reader, count).map_err(changed)?)))
}

fn read_entities(reader: &mut BinaryReader<'_>) -> Result<Vec<Entity>, Fault> {
    let (bits, rest) = <&[u8]>::deserialize(reader)?.as_chunks::<8>();
    let entities = bits.iter().map(|bits| Entity::from_bits(u64::from_le_bytes(*bits)));
    if !rest.is_empty() || entities.clone().any(|entity| entity.is_none()) {
        return Err(Fault::new("it has an id that no entity can have"));
    }
    Ok(entities.map(|entity| entity.unwrap_or(Entity::DANGLING)).collect())
}

pub(super) fn read(bytes: &[u8], request: &mut Request<'_>) -> Result<Draft, Error> {
    let (tape, shapes) = open(bytes)?;
    let shapes = Vec::<(u32, &str)>::deserialize(&mut BinaryReader::new(shapes, &[])).map_err(damaged)?;
    let reader = &mut BinaryReader::new(tape, &shapes);
    let (header, names) = <(Header, [Vec<&str>; 2])>::deserialize(&mut *reader).map_err(damaged)?;
    let rows = |_| read_entities(reader).map(|entities| LoadedTable { entities, columns: Vec::new() });
    let listed: Vec<_> = header.tables.iter().map(rows).collect::<Result<_, _>>().map_err(damaged)?;

    let (mut tables, mut resources) = (Vec::new(), Vec::new());
    (request.name_entities)(&listed).apply(|| {
        for (mut rows, names) in listed.into_iter().zip(&header.tables) {
            for name in names.iter().filter(|_| !rows.entities.is_empty()) {
                rows.columns.extend(read_column(
                    name,
                    request.component(name, &header.versions),
                    reader,
                    rows.entities.len(),
                )?);
            }
            tables.extend(if rows.entities.is_empty() { empty_table(names) } else { Some(rows) });
        }
        for (name, is_next) in
            names.iter().zip([false, true]).flat_map(|(names, is_next)| names.iter().map(move |name| (name, is_next)))
        {
            let read = read_column(name, request.resource(name, &header.resource_versions), reader, 1)?;
            resources.extend(read.map(|(kind, value)| CopiedResource { kind, is_next, value }));
        }
        if reader.left() == 0 { Ok(()) } else { Err(invalid("it is damaged: it has values that belong to nothing")) }
    })?;
    Ok(Draft { header, tables, resources })
}
