//! The world's calls that save, load and merge.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use ecs_format::Format;
use foldhash::HashMap;

use super::draft::{Draft, invalid};
use super::names::Request;
use super::outline::Outline;
use super::snapshot::Copied;
use super::{binary, disk, text};
use crate::entity::id::Entity;
use crate::entity::mapping::EntityMapping;
use crate::error::kinds::Error;
use crate::world::by_id::ErasedValue;
use crate::world::group::NewEntity;
use crate::world::loading::LoadedTable;
use crate::world::state::World;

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
    /// The names of the types that were left out, in order: those that are unknown, or have become `transient`.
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

/// A whole save under its own ids, and what was left out of it.
fn decode_whole(
    bytes: &[u8],
    format: Format,
    path: Option<&Path>,
    options: &LoadOptions,
) -> Result<(Draft, LoadReport), Error> {
    let name_entities = &mut |_: &[LoadedTable]| EntityMapping::Unchanged;
    let mut request = Request {
        skips_unknown: options.skips_unknown,
        wants_resources: true,
        name_entities,
        skipped: BTreeSet::new(),
    };
    let draft = decode(bytes, format, path, &mut request)?;
    Ok((draft, LoadReport { skipped: request.skipped.into_iter().collect() }))
}

fn decode(bytes: &[u8], format: Format, path: Option<&Path>, request: &mut Request<'_>) -> Result<Draft, Error> {
    if format == Format::Binary { binary::read(bytes, request) } else { text::read(bytes, format, path, request) }
}

impl World {
    fn encode(&self, format: Format) -> Result<Vec<u8>, Error> {
        let outline = Outline::of(self)?;
        if format == Format::Binary { binary::write(&outline) } else { text::write(&outline, format) }
    }

    /// Writes all that a [`snapshot`](Self::snapshot) holds but the unread events. Types go by name.
    ///
    /// # Errors
    /// If the writer fails. Or, before anything is written, if a component or a resource that is not `transient`
    /// lacks `Serialize` or `Deserialize`, one of those fails, or it is generic and not registered.
    pub fn save(&self, mut writer: impl Write, format: Format) -> Result<(), Error> {
        let bytes = self.encode(format)?;
        writer.write_all(&bytes).and_then(|()| writer.flush()).map_err(|error| Error::io(None, &error))
    }

    /// [`save`](Self::save) in the [format of the path's extension](Format::of_path). It writes a temporary file
    /// beside the path, syncs it and renames it, so a failure or a crash leaves the old save or the new.
    ///
    /// # Errors
    /// As `save`, or if any value cannot be read back. `save` tries only the first of each column.
    pub fn save_file(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let format = format_of(path)?;
        let bytes = self.encode(format)?;
        // It is about to replace a save that can be loaded.
        if let Err(error) = decode_whole(&bytes, format, None, &LoadOptions::new()) {
            let reason =
                format_args!("a `Deserialize` cannot read what its `Serialize` writes, so loading would say: {error}");
            return Err(Error::cannot_write("the world", reason));
        }
        disk::replace(path, &bytes).map_err(|error| Error::io(Some(path), &error))
    }

    /// Replaces the entities and resources with those of a save, and goes on exactly as the saved world would
    /// have. Observers, families, schedules and `transient` resources stay. It fires only [`OnRestore`](crate::OnRestore).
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
        let (draft, report) = decode_whole(&read_all(reader)?, format, None, &options)?;
        self.load_draft(draft).map(|()| report)
    }

    /// [`load`](Self::load) in the [format of the path's extension](Format::of_path).
    ///
    /// # Errors
    /// As `load`.
    pub fn load_file(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let (format, bytes) = (format_of(path)?, std::fs::read(path).map_err(|error| Error::io(Some(path), &error))?);
        self.load_draft(decode_whole(&bytes, format, Some(path), &LoadOptions::new())?.0)
    }

    fn load_draft(&mut self, mut draft: Draft) -> Result<(), Error> {
        let mut copied = Copied::default();
        let import = draft.prepare_import()?;
        copied.resources = draft.resources;
        let panics = self.commit_import(import, &draft.header.bookkeeping(), |world, panics| {
            draft.header.progress().import_into(world);
            copied.import_into(world, panics);
        });
        self.announce_restore(panics);
        Ok(())
    }

    /// Spawns the entities of a save under new ids, with the usual events, and gives the new id of each old one.
    /// Every entity in their components is translated, and one that is not in the save becomes [`Entity::DANGLING`].
    /// Its resources are left out.
    ///
    /// # Errors
    /// As [`load`](Self::load), or if a `unique` value is taken. Nothing is spawned.
    pub fn merge(&mut self, reader: impl Read, format: Format) -> Result<BTreeMap<Entity, Entity>, Error> {
        let mut ids = Vec::new();
        let name_entities = &mut |tables: &[LoadedTable]| {
            ids.extend(tables.iter().flat_map(|rows| &rows.entities).copied().zip(self.upcoming_entities()));
            EntityMapping::Renumbered(ids.iter().copied().collect())
        };
        let draft = decode(
            &read_all(reader)?,
            format,
            None,
            &mut Request { skips_unknown: false, wants_resources: false, name_entities, skipped: BTreeSet::new() },
        )?;
        self.merge_draft(draft, &ids)
    }

    /// `ids` has each entity of the draft in order, with the one that it becomes.
    fn merge_draft(&mut self, draft: Draft, ids: &[(Entity, Entity)]) -> Result<BTreeMap<Entity, Entity>, Error> {
        draft.check_tables()?;
        let mut places = HashMap::default();
        if let Some(((old, _), _)) = ids.iter().zip(0..).find(|((old, _), place)| places.insert(*old, *place).is_some())
        {
            return Err(invalid(format_args!("entity {old} repeats the id of another")));
        }
        let mut newcomers = Vec::with_capacity(ids.len());
        for mut rows in draft.tables {
            let first = newcomers.len();
            newcomers.resize_with(first + rows.entities.len(), NewEntity::default);
            rows.columns.sort_by(|a, b| a.0.stable_order(b.0));
            for (info, values) in rows.columns {
                newcomers[first..]
                    .iter_mut()
                    .zip(ErasedValue::each_of(info, values))
                    .for_each(|(newcomer, value)| newcomer.values.push(value));
            }
        }
        for (info, newcomer) in draft.header.disabled().filter_map(|(info, old)| Some((info, *places.get(&old)?))) {
            let NewEntity { values, disabled } = &mut newcomers[newcomer];
            disabled.extend(values.iter().any(|value| value.info() == info).then_some(info));
        }
        let renumbered = |old| places.get(&old).map(|&place: &usize| ids[place].1);
        let entities: Vec<_> = ids.iter().map(|(_, new)| *new).collect();
        // They arrive by table, which is not the order in which their links were made.
        let mut link_order = draft.header.bookkeeping().links;
        for (_, records) in &mut link_order {
            *records = records
                .iter()
                .filter_map(|&(source, field, target)| Some((renumbered(source)?, field, renumbered(target)?)))
                .collect();
        }
        self.spawn_group(&entities, newcomers, &link_order)?;
        Ok(ids.iter().copied().collect())
    }
}
