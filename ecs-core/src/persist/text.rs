//! Saves in JSON and RON. `docs/save-format.md` has their layout.

use std::path::Path;

use ecs_format::{
    BinaryWriter, Entry, Fault, Format, Kind, Node, Place, Printer, Purpose, TextFile, advice, clipped, read_whole,
};
use foldhash::HashMap;

use super::draft::{Draft, check_format_version, empty_table, invalid};
use super::header::{FORMAT_VERSION, Header};
use super::names::Request;
use super::outline::{Column, Outline, unreadable};
use super::snapshot::CopiedResource;
use crate::component::codec::{Codec, Decoder, Encoder};
use crate::component::info::{ComponentId, ComponentInfo};
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::error::report::Report;
use crate::util::erased::{ErasedSlice, ErasedVec};
use crate::world::loading::LoadedTable;

const KEYS: [&str; 5] = ["ecs_core_save", "resources", "next_states", "entities", "ledger"];
const HEADER: Codec = Codec { encoder: Encoder::of::<Header>(), decoder: Decoder::of::<Header, Header>() };

/// A changed type is wrong on every entity that has it, so reading stops after this many mistakes.
const MAX_MISTAKES: usize = 20;

pub(super) fn write(outline: &Outline<'_>, format: Format) -> Result<Vec<u8>, Error> {
    outline.try_out(|codec, value| {
        let (mut printer, mut faults) = (Printer::new(format), Vec::new());
        printer.value(&codec.encoder.tree(value, &Entity::spell)?);
        let tree = TextFile::decode(printer.text.as_bytes(), format).parse(0, &mut faults);
        faults.extend(tree.iter().flat_map(|tree| ecs_format::read_written(codec, tree, &mut ErasedVec::default())));
        faults.into_iter().next().map(unreadable).map_or(Ok(()), Err)
    })?;
    let (mut printer, mut writer) = (Printer::new(format), BinaryWriter::new(Purpose::Text));
    let mut object = |columns: &[Column<'_>], row| {
        let entry = |column: &Column<'_>| {
            let value = column.codec.encoder.tree_by(&mut writer, column.values.row(row), &Entity::spell);
            Ok((Node::text(column.name), value.map_err(|fault| column.cannot_write(fault))?))
        };
        columns.iter().map(entry).collect::<Result<_, Error>>().map(|entries| Node::new(Kind::Map(entries)))
    };
    printer.open_object();
    printer.key(KEYS[0]);
    printer.value(&Node::number(FORMAT_VERSION));
    for (key, columns) in KEYS[1..].iter().zip(&outline.resources).filter(|(_, columns)| !columns.is_empty()) {
        printer.key(key);
        printer.value(&object(columns, 0)?);
    }
    printer.key(KEYS[3]);
    printer.open_object();
    for (entities, columns) in &outline.tables {
        for (row, entity) in entities.iter().enumerate() {
            printer.key(&entity.to_string());
            printer.value(&object(columns, row)?);
        }
    }
    printer.close();
    printer.key(KEYS[4]);
    printer.value(
        &HEADER
            .encoder
            .tree(ErasedSlice::one(&outline.header), &Entity::spell)
            .map_err(|fault| Error::cannot_write(KEYS[4], fault))?,
    );
    printer.close();
    match u32::try_from(printer.text.len()) {
        Ok(_) => Ok(printer.text.into_bytes()),
        Err(_) => Err(Error::cannot_write("the world", "a text save can have at most 4 GiB; use `Format::Binary`")),
    }
}

pub(super) fn read(
    bytes: &[u8],
    format: Format,
    path: Option<&Path>,
    request: &mut Request<'_>,
) -> Result<Draft, Error> {
    if bytes.starts_with(super::binary::MAGIC) {
        return Err(invalid("it is a binary save; use `Format::Binary`"));
    }
    let (file, mut faults) = (TextFile::decode(bytes, format), Vec::new());
    let root = file.parse(0, &mut faults);
    let mut reading = Reading { request, report: Report::default() };
    faults.iter().take(MAX_MISTAKES).for_each(|fault| reading.report.add(fault, Place::NOWHERE, None, None));
    let draft = root.as_ref().map(|root| reading.document(root)).transpose()?;
    reading.report.finish(|_| (path, &file))?;
    Ok(draft.expect("a text with no tree has a mistake"))
}

struct Reading<'r, 'q> {
    request: &'r mut Request<'q>,
    report: Report,
}

/// An entity's values that are to be read.
type Members<'a> = Vec<(&'static ComponentInfo, Codec, &'a Entry)>;

impl Reading<'_, '_> {
    fn mistake(&mut self, node: &Node, message: impl std::fmt::Display) {
        if self.report.len() < MAX_MISTAKES {
            self.report.add(&Fault::new(message), node.place, None, None);
        }
    }

    fn entries<'a>(&mut self, node: Option<&'a Node>, expected: &str) -> &'a [Entry] {
        node.map_or(&[], |node| {
            node.entries().unwrap_or_else(|| {
                self.mistake(node, format_args!("expected {expected}"));
                &[]
            })
        })
    }

    fn value(&mut self, codec: Codec, (name, node): &Entry, values: &mut ErasedVec) {
        if self.report.len() < MAX_MISTAKES {
            for fault in ecs_format::read_written(codec, node, values) {
                self.report.add(&fault, node.place, None, name.word().filter(|&name| name != KEYS[4]));
            }
        }
    }

    fn document(&mut self, root: &Node) -> Result<Draft, Error> {
        let entries = root.entries().unwrap_or_default();
        let [version, resources, next_states, entities, ledger] =
            KEYS.map(|key| entries.iter().find(|(its, _)| its.word() == Some(key)));
        let Some(version) = version.and_then(|(_, version)| read_whole(version.word()?)) else {
            return Err(invalid(if root.kind == Kind::Unit {
                "it is empty"
            } else {
                "it is no save, since it has no number under `ecs_core_save`"
            }));
        };
        check_format_version(version)?;
        for key in entries.iter().map(|(key, _)| key).filter(|key| !key.word().is_some_and(|word| KEYS.contains(&word)))
        {
            let word = key.word().unwrap_or("?");
            self.mistake(key, format_args!("unknown key `{}`{}", clipped(word), advice(word, KEYS)));
        }
        if entities.is_none() {
            self.mistake(root, "the key `entities` is missing");
        }
        let mut header = ErasedVec::default();
        ledger.into_iter().for_each(|ledger| self.value(HEADER, ledger, &mut header));
        let header: Header = header.typed().pop().filter(|_| self.report.len() == 0).unwrap_or_default();
        let mut draft = Draft { header, tables: Vec::new(), resources: Vec::new() };
        if self.report.len() > 0 {
            return Ok(draft);
        }

        let entities = self.entries(entities.map(|(_, entities)| entities), "entities by id, as in `{\"0v1\": {..}}`");
        let placed = self.place_entities(entities, &mut draft);
        (self.request.name_entities)(&draft.tables).apply(|| {
            for (table, members) in placed {
                for ((_, codec, entry), (_, values)) in members.into_iter().zip(&mut draft.tables[table].columns) {
                    self.value(codec, entry, values);
                }
            }
            for (section, is_next) in [(resources, false), (next_states, true)] {
                for entry in self.entries(section.map(|(_, section)| section), "resources by name") {
                    match self.request.resource(entry.0.word().unwrap_or("?"), &draft.header.resource_versions) {
                        Ok(Some((kind, codec))) => {
                            let mut value = ErasedVec::default();
                            self.value(codec, entry, &mut value);
                            draft.resources.push(CopiedResource { kind, is_next, value });
                        }
                        Ok(None) => {}
                        Err(reason) => self.mistake(&entry.0, reason),
                    }
                }
            }
        });
        Ok(draft)
    }

    /// Puts each entity in the table of its components, which is made if the ledger does not list it.
    fn place_entities<'a>(&mut self, entities: &'a [Entry], draft: &mut Draft) -> Vec<(usize, Members<'a>)> {
        let mut tables: HashMap<Vec<ComponentId>, usize> = HashMap::default();
        let mut table_of = |mut components: Vec<&'static ComponentInfo>, all: &mut Vec<LoadedTable>| {
            components.sort_by_key(|info| info.id());
            *tables.entry(components.iter().map(|info| info.id()).collect()).or_insert_with(|| {
                all.push(LoadedTable {
                    entities: Vec::new(),
                    columns: components.into_iter().map(|info| (info, ErasedVec::default())).collect(),
                });
                all.len() - 1
            })
        };
        for rows in draft.header.tables.iter().filter_map(|names| empty_table(names)) {
            table_of(rows.columns.iter().map(|(info, _)| *info).collect(), &mut draft.tables);
        }
        let (mut found, mut placed) = (HashMap::default(), Vec::with_capacity(entities.len()));
        for (key, body) in entities {
            let Some(entity) = key.word().and_then(Entity::parse) else {
                self.mistake(key, "expected an entity's id, such as \"3v1\"");
                continue;
            };
            let mut members = Members::new();
            for entry in self
                .entries(Some(body), "components by name")
                .iter()
                .take(if self.report.len() < MAX_MISTAKES { usize::MAX } else { 0 })
            {
                let name = entry.0.word().unwrap_or("?");
                let known = found.entry(name).or_insert_with(|| {
                    self.request
                        .component(name, &draft.header.versions)
                        .map_err(|reason| self.mistake(&entry.0, reason))
                        .ok()
                        .flatten()
                });
                members.extend(known.map(|(info, codec)| (info, codec, entry)));
            }
            members.sort_by_key(|(info, ..)| info.id());
            let table = table_of(members.iter().map(|(info, ..)| *info).collect(), &mut draft.tables);
            draft.tables[table].entities.push(entity);
            placed.push((table, members));
        }

        placed
    }
}
