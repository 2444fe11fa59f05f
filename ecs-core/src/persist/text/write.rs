//! Writes a text save into memory.
//!
//! Each entity is made into a tree, printed and dropped in turn, and the header is printed without a tree of the whole.
//! So little memory is needed beside the text.

use ecs_format::{BinaryReader, BinaryWriter, Fault, Format, Kind, Node, Printer, Purpose};

use super::layout::{ENTITIES_KEY, EVENTS_KEY, HEADER_CODEC, HEADER_KEY, NEXT_STATES_KEY, RESOURCES_KEY, VERSION_KEY};
use super::verify::{Verifier, round_trip};
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::persist::contents::{SaveContents, SavedColumn, SavedTable};
use crate::persist::events::SavedEvents;
use crate::persist::header::{FORMAT_VERSION, Header};
use crate::util::erased::ErasedSlice;

/// The text of a save. A `verifier` is shown each piece of it.
pub(in crate::persist) fn write(
    contents: &SaveContents<'_>,
    format: Format,
    verifier: Option<&mut Verifier>,
) -> Result<Vec<u8>, Error> {
    contents.check_first_values(|codec, value| round_trip(codec, value, format))?;
    let mut writer = SaveWriter {
        header: &contents.header,
        printer: Printer::new(format),
        encoded: BinaryWriter::new(Purpose::Text),
        verifier,
    };
    writer.write_document(contents)?;
    let text = writer.printer.text;
    if u32::try_from(text.len()).is_err() {
        return Err(Error::cannot_write("the world", "a text save can have at most 4 GiB; use `Format::Binary`"));
    }
    Ok(text.into_bytes())
}

struct SaveWriter<'a> {
    header: &'a Header,
    printer: Printer,
    /// The value that is being printed, in the binary encoding.
    encoded: BinaryWriter,
    verifier: Option<&'a mut Verifier>,
}

impl SaveWriter<'_> {
    fn write_document(&mut self, contents: &SaveContents<'_>) -> Result<(), Error> {
        self.printer.open_object();
        self.printer.key(VERSION_KEY);
        self.printer.value(&Node::number(FORMAT_VERSION));
        self.write_resources(RESOURCES_KEY, &contents.resources)?;
        self.write_resources(NEXT_STATES_KEY, &contents.next_states)?;

        self.printer.key(ENTITIES_KEY);
        self.printer.open_object();
        for table in &contents.tables {
            self.write_table(table)?;
        }
        self.printer.close();

        self.write_events(&contents.events)?;
        self.write_header().map_err(|fault| Error::cannot_write(HEADER_KEY, fault))?;
        self.printer.close();
        Ok(())
    }

    fn write_resources(&mut self, key: &str, resources: &[SavedColumn<'_>]) -> Result<(), Error> {
        if resources.is_empty() {
            return Ok(());
        }
        if let Some(verifier) = &mut self.verifier {
            verifier.start_resources(resources, self.header);
        }
        self.write_object(key, resources, 0)
    }

    fn write_table(&mut self, table: &SavedTable<'_>) -> Result<(), Error> {
        if let Some(verifier) = &mut self.verifier {
            verifier.start_table(&table.columns, self.header);
        }
        for (row, entity) in table.entities.iter().enumerate() {
            self.write_object(&entity.to_string(), &table.columns, row)?;
        }
        Ok(())
    }

    /// Writes `key`, and an object with each column's value in `row`.
    fn write_object(&mut self, key: &str, columns: &[SavedColumn<'_>], row: usize) -> Result<(), Error> {
        let mut entries = Vec::with_capacity(columns.len());
        for column in columns {
            let value = column.codec.encoder.tree_by(&mut self.encoded, column.values.row(row), &Entity::spell);
            entries.push((Node::text(column.name), value.map_err(|fault| column.cannot_write(fault))?));
        }
        self.printer.key(key);
        let start = self.printer.text.len();
        self.printer.value(&Node::new(Kind::Map(entries)));
        if let Some(verifier) = &mut self.verifier {
            verifier.check_object(&self.printer.text[start..]);
        }
        Ok(())
    }

    /// Each event has been read back already.
    fn write_events(&mut self, by_type: &[SavedEvents<'_>]) -> Result<(), Error> {
        if by_type.is_empty() {
            return Ok(());
        }
        self.printer.key(EVENTS_KEY);
        self.printer.open_object();
        for SavedEvents { name, codec, events } in by_type {
            let trees = events.iter().map(|&event| codec.encoder.tree_by(&mut self.encoded, event, &Entity::spell));
            let trees = trees.collect::<Result<_, _>>().map_err(|fault| Error::cannot_write(name, fault))?;
            self.printer.key(name);
            self.printer.value(&Node::new(Kind::List(trees)));
        }
        self.printer.close();
        Ok(())
    }

    fn write_header(&mut self) -> Result<(), Fault> {
        if let Some(verifier) = &mut self.verifier {
            verifier.check_header(self.header);
        }
        self.encoded.bytes.clear();
        HEADER_CODEC.encoder.write(ErasedSlice::one(self.header), &mut self.encoded)?;
        self.printer.key(HEADER_KEY);
        BinaryReader::new(&self.encoded.bytes, self.encoded.shapes()).print(&mut self.printer, &Entity::spell)
    }
}
