//! Reads a text save, which a person may have edited.
//!
//! The whole text is parsed into a tree. Then the header is read, each entity is assigned to a table, and last the
//! values are deserialised. Reading goes on after most mistakes, so that one error can list several with their places.

use std::path::Path;

use ecs_format::{Dialect, Entry, Fault, Format, Kind, Node, Place, TextFile, advice, clipped, read_whole};
use foldhash::HashMap;

use super::layout::{
    ENTITIES_KEY, EVENTS_KEY, HEADER_CODEC, HEADER_KEY, KEYS, NEXT_STATES_KEY, RESOURCES_KEY, VERSION_KEY,
};
use crate::component::codec::Codec;
use crate::component::info::{ComponentId, ComponentInfo};
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::error::report::Report;
use crate::persist::binary::MAGIC;
use crate::persist::decoded::{DecodedSave, MapEntities, check_format_version, empty_table, invalid_save};
use crate::persist::events::LoadedEvents;
use crate::persist::header::Header;
use crate::persist::names::{TypeLookup, TypeNotes};
use crate::persist::snapshot::StoredResource;
use crate::util::erased::ErasedVec;
use crate::world::loading::LoadedTable;

/// A changed type is wrong on every entity that has it, so reading stops after this many mistakes.
const MAX_MISTAKES: usize = 20;

/// In an earlier format, an exact spelling such as `{"$entity": "3v1"}` is an ordinary object.
const FIRST_EXACT_VERSION: u32 = 2;

/// `path` is for the places of mistakes.
pub(in crate::persist) fn read(
    bytes: &[u8],
    format: Format,
    path: Option<&Path>,
    lookup: &mut TypeLookup,
    map_entities: MapEntities<'_>,
) -> Result<DecodedSave, Error> {
    if bytes.starts_with(MAGIC) {
        return Err(invalid_save("it is a binary save; use `Format::Binary`"));
    }
    let file = TextFile::decode(bytes, format);
    let mut faults = Vec::new();
    let mut root = file.parse(0, &mut faults);
    if let Some(root) = &mut root
        && format_version(root)? >= FIRST_EXACT_VERSION
    {
        root.resolve_exact_spellings();
    }
    let mut reader = SaveReader { lookup, dialects: [file.dialect()], report: Report::default() };
    for fault in faults.iter().take(MAX_MISTAKES) {
        reader.report.add(fault, Place::NOWHERE, None, None);
    }
    let save = root.as_ref().map(|root| reader.read_document(root, map_entities)).transpose()?;
    reader.report.finish(|_| (path, &file))?;
    Ok(save.expect("a text with no tree has a mistake"))
}

/// The entry of the top-level object that has this key.
fn section<'a>(root: &'a Node, key: &str) -> Option<&'a Entry> {
    root.entries()?.iter().find(|(its_key, _)| its_key.word() == Some(key))
}

fn format_version(root: &Node) -> Result<u32, Error> {
    match section(root, VERSION_KEY).and_then(|(_, version)| read_whole(version.word()?)) {
        Some(version) => Ok(version),
        None if root.kind == Kind::Unit => Err(invalid_save("it is empty")),
        None => Err(invalid_save("it is no save, since it has no number under `ecs_core_save`")),
    }
}

/// The tables of a save, one for each set of components, in the order in which they were first asked for.
#[derive(Default)]
struct Tables {
    all: Vec<LoadedTable>,
    by_components: HashMap<Vec<ComponentId>, usize>,
}

impl Tables {
    /// The index of the table with these components, which is added if it is new. Its columns are sorted by id.
    fn index_of(&mut self, mut components: Vec<&'static ComponentInfo>) -> usize {
        components.sort_by_key(|info| info.id());
        let ids = components.iter().map(|info| info.id()).collect();
        *self.by_components.entry(ids).or_insert_with(|| {
            let columns = components.into_iter().map(|info| (info, ErasedVec::default())).collect();
            self.all.push(LoadedTable { entities: Vec::new(), columns });
            self.all.len() - 1
        })
    }
}

/// A component whose type is known, and whose value has yet to be deserialised.
struct UnreadValue<'a> {
    info: &'static ComponentInfo,
    codec: Codec,
    entry: &'a Entry,
}

struct UnreadEntity<'a> {
    table: usize,
    /// In the order of the table's columns.
    values: Vec<UnreadValue<'a>>,
}

/// The result for each component name that has been looked up. `None` if its values are not to be read.
type KnownNames<'a> = HashMap<&'a str, Option<(&'static ComponentInfo, Codec)>>;

struct SaveReader<'r> {
    lookup: &'r mut TypeLookup,
    dialects: [Dialect; 1],
    report: Report,
}

impl SaveReader<'_> {
    fn has_given_up(&self) -> bool {
        self.report.len() >= MAX_MISTAKES
    }

    fn mistake(&mut self, node: &Node, message: impl std::fmt::Display) {
        if !self.has_given_up() {
            self.report.add(&Fault::new(message), node.place, None, None);
        }
    }

    /// The node's entries. If it is no object, that is a mistake, and it has none.
    fn entries<'a>(&mut self, node: &'a Node, expected: &str) -> &'a [Entry] {
        node.entries().unwrap_or_else(|| {
            self.mistake(node, format_args!("expected {expected}"));
            &[]
        })
    }

    /// Deserialises the entry's value, and adds it to `values`.
    fn read_value(&mut self, codec: Codec, (key, node): &Entry, values: &mut ErasedVec) {
        if self.has_given_up() {
            return;
        }
        for fault in ecs_format::read_written(codec, node, &self.dialects, values) {
            let type_name = key.word().filter(|&name| name != HEADER_KEY);
            self.report.add(&fault, node.place, None, type_name);
        }
    }

    /// The result is incomplete if a mistake has been reported.
    fn read_document(&mut self, root: &Node, map_entities: MapEntities<'_>) -> Result<DecodedSave, Error> {
        check_format_version(format_version(root)?)?;
        self.check_keys(root);
        let header = self.read_header(root);
        let mut save =
            DecodedSave { header, tables: Vec::new(), resources: Vec::new(), events: LoadedEvents::default() };
        if self.report.len() > 0 {
            return Ok(save);
        }

        let (_, entities) = section(root, ENTITIES_KEY).expect("its absence would have been a mistake");
        let unread = self.assign_tables(entities, &mut save);
        map_entities(&save.tables).apply(|| {
            for entity in unread {
                for (value, (_, column)) in entity.values.into_iter().zip(&mut save.tables[entity.table].columns) {
                    self.read_value(value.codec, value.entry, column);
                }
            }
            self.read_resources(root, RESOURCES_KEY, &mut save);
            self.read_resources(root, NEXT_STATES_KEY, &mut save);
            self.read_events(root, &mut save);
        });
        Ok(save)
    }

    fn check_keys(&mut self, root: &Node) {
        for (key, _) in root.entries().unwrap_or_default() {
            let word = key.word().unwrap_or("?");
            if !KEYS.contains(&word) {
                self.mistake(key, format_args!("unknown key `{}`{}", clipped(word), advice(word, KEYS)));
            }
        }
        if section(root, ENTITIES_KEY).is_none() {
            self.mistake(root, "the key `entities` is missing");
        }
    }

    /// A save that was written by hand need not have one.
    fn read_header(&mut self, root: &Node) -> Header {
        let mut values = ErasedVec::default();
        if let Some(entry) = section(root, HEADER_KEY) {
            self.read_value(HEADER_CODEC, entry, &mut values);
        }
        values.typed::<Header>().pop().unwrap_or_default()
    }

    /// Makes the tables that the header lists, and puts each entity in the table of its components, which is added if
    /// the header lacks it.
    fn assign_tables<'a>(&mut self, entities: &'a Node, save: &mut DecodedSave) -> Vec<UnreadEntity<'a>> {
        let entities = self.entries(entities, "entities by id, as in `{\"0v1\": {..}}`");
        let mut tables = Tables::default();
        for table in save.header.tables.iter().filter_map(|names| empty_table(names, &save.header)) {
            tables.index_of(table.columns.iter().map(|(info, _)| *info).collect());
        }
        let mut known = KnownNames::default();
        let mut unread = Vec::with_capacity(entities.len());
        for (key, body) in entities {
            let Some(entity) = key.word().and_then(Entity::parse) else {
                self.mistake(key, "expected an entity's id, such as \"3v1\"");
                continue;
            };
            let values = self.look_up_components(body, save.header.component_notes(), &mut known);
            let table = tables.index_of(values.iter().map(|value| value.info).collect());
            tables.all[table].entities.push(entity);
            unread.push(UnreadEntity { table, values });
        }
        save.tables = tables.all;
        unread
    }

    /// The components of one entity that are to be read, sorted by id. A wrong name is reported only where it is first.
    fn look_up_components<'a>(
        &mut self,
        body: &'a Node,
        notes: TypeNotes<'_>,
        known: &mut KnownNames<'a>,
    ) -> Vec<UnreadValue<'a>> {
        let entries = self.entries(body, "components by name");
        let mut values = Vec::new();
        if self.has_given_up() {
            return values;
        }
        for entry @ (key, _) in entries {
            let name = key.word().unwrap_or("?");
            let found = *known.entry(name).or_insert_with(|| {
                self.lookup.component(name, notes).unwrap_or_else(|reason| {
                    self.mistake(key, reason);
                    None
                })
            });
            if let Some((info, codec)) = found {
                values.push(UnreadValue { info, codec, entry });
            }
        }
        values.sort_by_key(|value| value.info.id());
        values
    }

    /// An event that cannot be read is dropped, and is no mistake.
    fn read_events(&mut self, root: &Node, save: &mut DecodedSave) {
        let Some((_, by_type)) = section(root, EVENTS_KEY) else { return };
        for (key, list) in self.entries(by_type, "lists of events by name") {
            let Kind::List(nodes) = &list.kind else {
                self.mistake(list, "expected a list of events");
                continue;
            };
            save.events.read(key.word().unwrap_or("?"), nodes, &mut save.header, self.lookup, |codec, node| {
                let mut event = ErasedVec::default();
                ecs_format::read_written(codec, node, &self.dialects, &mut event).is_empty().then_some(event)
            });
        }
    }

    /// Reads the resources or the next states, if the save has that section.
    fn read_resources(&mut self, root: &Node, section_key: &str, save: &mut DecodedSave) {
        let Some((_, resources)) = section(root, section_key) else { return };
        let is_next_state = section_key == NEXT_STATES_KEY;
        for entry @ (key, _) in self.entries(resources, "resources by name") {
            match self.lookup.resource(key.word().unwrap_or("?"), save.header.resource_notes()) {
                Ok(Some((registration, codec))) => {
                    let mut value = ErasedVec::default();
                    self.read_value(codec, entry, &mut value);
                    save.resources.push(StoredResource { registration, is_next_state, value });
                }
                Ok(None) => {}
                Err(reason) => self.mistake(key, reason),
            }
        }
    }
}
