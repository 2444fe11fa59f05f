//! The world's calls that save, load and merge.
//!
//! A save is complete before its first byte goes to a writer, or before it replaces a file. It is decoded and checked
//! completely before the world changes. So a refusal leaves both the file and the world as they were.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::rc::Rc;

use ecs_format::{Fault, Format};

use super::contents::SaveContents;
use super::decoded::{DecodedSave, MapEntities};
use super::disk::Replacement;
use super::events::unsaved_events;
use super::names::TypeLookup;
use super::read_back::{Coverage, check_in_binary, check_names};
use super::snapshot::ResourcesAndEvents;
use super::text::values::Speller;
use super::{binary, merge, text};
use crate::component::codec::Codec;
use crate::entity::id::Entity;
use crate::entity::mapping::{EntityMapping, Outsiders};
use crate::error::kinds::Error;
use crate::util::erased::ErasedSlice;
use crate::world::loading::LoadedTable;
use crate::world::state::World;
use crate::world::structure::gather;

/// How [`World::load_with`] reads a save.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct LoadOptions {
    skips_unknown: bool,
}

impl LoadOptions {
    /// The way that [`World::load`] reads.
    pub fn new() -> Self {
        Self::default()
    }

    /// Leaves out the components and resources that the program does not have, in place of refusing the save.
    pub fn skip_unknown(self) -> Self {
        Self { skips_unknown: true }
    }
}

/// What [`World::load_with`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadReport {
    /// The names of the types that were left out, in order: those that are unknown or have become `transient`, and
    /// events that could not be read.
    pub skipped: Vec<String>,
}

fn format_of(path: &Path) -> Result<Format, Error> {
    let message = "a save's name ends in `.json`, `.ron`, `.bin`, `.sav` or `.save`, which gives its format";
    Format::of_path(path).ok_or_else(|| Error::io(Some(path), &io::Error::new(ErrorKind::InvalidInput, message)))
}

fn read_all(mut reader: impl Read) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).map_err(|error| Error::io(None, &error))?;
    Ok(bytes)
}

/// `path` is for the places of mistakes in a text.
fn decode(
    bytes: &[u8],
    format: Format,
    path: Option<&Path>,
    lookup: &mut TypeLookup,
    map_entities: MapEntities<'_>,
) -> Result<DecodedSave, Error> {
    if format == Format::Binary {
        binary::read(bytes, lookup, map_entities)
    } else {
        text::read::read(bytes, format, path, lookup, map_entities)
    }
}

/// A whole save under its own ids, and what was left out of it.
fn decode_for_load(
    bytes: &[u8],
    format: Format,
    path: Option<&Path>,
    options: &LoadOptions,
) -> Result<(DecodedSave, LoadReport), Error> {
    let mut lookup = TypeLookup { skips_unknown: options.skips_unknown, ..TypeLookup::default() };
    let save = decode(bytes, format, path, &mut lookup, &mut |_| EntityMapping::Unchanged)?;
    Ok((save, LoadReport { skipped: lookup.skipped.into_iter().collect() }))
}

/// Writes one value, and refuses it unless it reads back.
fn round_trip(codec: Codec, value: ErasedSlice<'_>, format: Format) -> Result<(), Fault> {
    if format == Format::Binary {
        check_in_binary(codec, value, std::slice::from_ref(&(0..1)), Coverage::Every)
    } else {
        Speller::new(format).spell(codec, value).map(drop)
    }
}

/// Checks and writes a binary save. Its start has its length and its end its checksum, so it is made in memory.
fn encode_binary(contents: &SaveContents<'_>, coverage: Coverage) -> Result<Vec<u8>, Error> {
    for (column, runs) in contents.columns() {
        check_in_binary(column.codec, column.values, runs, coverage).map_err(|fault| column.cannot_write(fault))?;
    }
    binary::write(contents)
}

/// Gives the writer nothing until the save is complete.
fn write_whole(contents: &SaveContents<'_>, writer: &mut dyn Write, format: Format) -> Result<(), Error> {
    let mut bytes = Vec::new();
    if format == Format::Binary {
        bytes = encode_binary(contents, Coverage::AsNeeded)?;
    } else {
        text::write::write(contents, format, &mut |text| {
            bytes.write_all(text).map_err(|error| Error::io(None, &error))
        })?;
    }
    writer.write_all(&bytes).and_then(|()| writer.flush()).map_err(|error| Error::io(None, &error))
}

impl World {
    fn save_contents(&self, format: Format) -> Result<SaveContents<'_>, Error> {
        let contents = SaveContents::of(self, &|codec, value| round_trip(codec, value, format))?;
        check_names(&contents).map(|()| contents)
    }

    /// The names of the event types of which a save would drop some, in order. A save holds each event that an observer or
    /// a reader still waits for, unless its type lacks `Serialize` or `Deserialize` or is generic and not registered,
    /// or the event cannot be written and read back. That is tried in every format.
    ///
    /// So if this is empty, a save leaves out only what is `transient`, and systems' `Local`s.
    pub fn unsaved(&self) -> Vec<String> {
        let formats = [Format::Binary, Format::Json, Format::Ron];
        let mut names = unsaved_events(self, &|codec, value| {
            formats.iter().try_for_each(|&format| round_trip(codec, value, format))
        });
        names.sort();
        names
    }

    /// Writes all that a [`snapshot`](Self::snapshot) holds, but for the [`unsaved`](Self::unsaved) events. Types go
    /// by name.
    ///
    /// # Errors
    /// If the writer fails. Or, before anything is written, if a component or a resource that is not `transient`
    /// lacks `Serialize` or `Deserialize`, one of those fails, it would load as another value, or it is generic and not
    /// registered.
    pub fn save(&self, mut writer: impl Write, format: Format) -> Result<(), Error> {
        write_whole(&self.save_contents(format)?, &mut writer, format)
    }

    /// Writes some entities, for [`merge`](Self::merge) to spawn in this world or another: a level, or a chunk of a map.
    /// It costs time only for those, and only their components need serde's traits.
    ///
    /// Links among them hold. The merge treats one that leaves them as [`take`](Self::take) does.
    ///
    /// # Errors
    /// As [`save`](Self::save), or before anything is written, if one of them is dead.
    pub fn save_entities(
        &self,
        entities: impl IntoIterator<Item = Entity>,
        mut writer: impl Write,
        format: Format,
    ) -> Result<(), Error> {
        let contents = SaveContents::of_part(self, &gather(entities))?;
        check_names(&contents)?;
        write_whole(&contents, &mut writer, format)
    }

    /// [`save`](Self::save) in the [format of the path's extension](Format::of_path). It writes a temporary file
    /// beside the path, syncs it and renames it, so a failure or a crash leaves the old save or the new.
    ///
    /// # Errors
    /// As `save`, or if the file is read-only. It reads every value back, where a binary `save` may try only the first
    /// of a column.
    pub fn save_file(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let format = format_of(path)?;
        let contents = self.save_contents(format)?;
        let at_path = |error| Error::io(Some(path), &error);
        let mut replacement = Replacement::of(path).map_err(at_path)?;
        let mut write = |bytes: &[u8]| replacement.file.write_all(bytes).map_err(at_path);
        if format == Format::Binary {
            write(&encode_binary(&contents, Coverage::Every)?)?;
        } else {
            text::write::write(&contents, format, &mut write)?;
        }
        replacement.commit().map_err(at_path)
    }

    /// Replaces the entities and resources with those of a save, and goes on exactly as the saved world would
    /// have. Observers, families, schedules and `transient` resources stay. It fires only
    /// [`OnRestore`](crate::OnRestore).
    ///
    /// # Errors
    /// If the save is damaged, is from a newer program, breaks a rule, or has a type that the program lacks or
    /// has changed. The world stays as it was.
    pub fn load(&mut self, reader: impl Read, format: Format) -> Result<(), Error> {
        self.load_with(reader, format, LoadOptions::new()).map(drop)
    }

    /// [`load`](Self::load), with options.
    ///
    /// # Errors
    /// As `load`.
    pub fn load_with(&mut self, reader: impl Read, format: Format, options: LoadOptions) -> Result<LoadReport, Error> {
        let (save, report) = decode_for_load(&read_all(reader)?, format, None, &options)?;
        self.load_decoded(save).map(|()| report)
    }

    /// [`load`](Self::load) in the [format of the path's extension](Format::of_path).
    ///
    /// # Errors
    /// As `load`.
    pub fn load_file(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let format = format_of(path)?;
        let bytes = std::fs::read(path).map_err(|error| Error::io(Some(path), &error))?;
        let (save, _) = decode_for_load(&bytes, format, Some(path), &LoadOptions::new())?;
        self.load_decoded(save)
    }

    fn load_decoded(&mut self, mut save: DecodedSave) -> Result<(), Error> {
        let import = save.prepare_import()?;
        let mut resources = ResourcesAndEvents::new(save.resources, save.events.into_backlog(&save.header));
        let panics = self.commit_import(import, &save.header.bookkeeping(), |world, panics| {
            resources.import_into(world, panics);
            save.header.progress().import_into(world);
        });
        self.announce_restore(panics);
        Ok(())
    }

    /// Spawns the entities of a save under new ids, with the usual events, and gives the new id of each old one.
    /// Every entity in their components is translated, and one that is not in the save becomes [`Entity::DANGLING`].
    /// Its resources and events are left out. It also reads what [`save_entities`](Self::save_entities) writes.
    ///
    /// # Errors
    /// As [`load`](Self::load), or if a `unique` value is taken, or a map would lose a value because two of its keys
    /// become `DANGLING`. Nothing is spawned.
    pub fn merge(&mut self, reader: impl Read, format: Format) -> Result<BTreeMap<Entity, Entity>, Error> {
        let (mut ids, outsiders) = (Vec::new(), Rc::<Outsiders>::default());
        let mut assign_ids = |tables: &[LoadedTable]| {
            ids.extend(tables.iter().flat_map(|table| &table.entities).copied().zip(self.upcoming_entities()));
            EntityMapping::Renumbered(ids.iter().copied().collect(), outsiders.clone())
        };
        let mut lookup = TypeLookup { ignores_resources: true, ..TypeLookup::default() };
        let bytes = read_all(reader)?;
        let save = decode(&bytes, format, None, &mut lookup, &mut assign_ids)?;
        if outsiders.are_several() {
            merge::check_keys(decode(&bytes, format, None, &mut lookup, &mut |_| EntityMapping::Unchanged)?)?;
        }
        merge::spawn_save(self, save, &ids)?;
        Ok(ids.into_iter().collect())
    }
}
