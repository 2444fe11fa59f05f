//! Writes a text save, a few lines at a time.
//!
//! Each entity is made into a tree, printed and dropped in turn. The header and any long value are printed without a
//! tree. So the memory that it needs depends on the largest value, and not on the size of the text.

use ecs_format::{Format, Kind, Node, Printer};

use super::layout::{ENTITIES_KEY, EVENTS_KEY, HEADER_CODEC, HEADER_KEY, NEXT_STATES_KEY, RESOURCES_KEY, VERSION_KEY};
use super::values::{Speller, Spelling};
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::persist::contents::{SaveContents, SavedColumn};
use crate::persist::events::SavedEvents;
use crate::persist::header::FORMAT_VERSION;
use crate::util::erased::ErasedSlice;

/// Takes the next part of a save's text.
pub(in crate::persist) type Sink<'a> = &'a mut dyn FnMut(&[u8]) -> Result<(), Error>;

/// Gives `sink` the text of a save. After an error, it may have had a part.
pub(in crate::persist) fn write(contents: &SaveContents<'_>, format: Format, sink: Sink<'_>) -> Result<(), Error> {
    let output = Output { sink, len: 0 };
    let mut writer = SaveWriter { printer: Printer::new(format), speller: Speller::new(format), output };
    writer.write_document(contents)?;
    writer.output.write(&writer.printer.text)
}

struct Output<'a> {
    sink: Sink<'a>,
    len: u64,
}

impl Output<'_> {
    fn write(&mut self, text: &str) -> Result<(), Error> {
        self.len += text.len() as u64;
        if u32::try_from(self.len).is_err() {
            return Err(Error::cannot_write("the world", "a text save can have at most 4 GiB; use `Format::Binary`"));
        }
        (self.sink)(text.as_bytes())
    }

    fn drain(&mut self, printer: &mut Printer) -> Result<(), Error> {
        printer.drain_lines(|lines| self.write(lines))
    }
}

struct SaveWriter<'a> {
    printer: Printer,
    speller: Speller,
    output: Output<'a>,
}

impl SaveWriter<'_> {
    fn write_document(&mut self, contents: &SaveContents<'_>) -> Result<(), Error> {
        self.printer.open_object();
        self.printer.key(VERSION_KEY);
        self.printer.value(&Node::number(FORMAT_VERSION));
        for (key, resources) in [(RESOURCES_KEY, &contents.resources), (NEXT_STATES_KEY, &contents.next_states)] {
            if !resources.is_empty() {
                self.write_object(key, resources, 0)?;
            }
        }

        self.printer.key(ENTITIES_KEY);
        self.printer.open_object();
        for table in &contents.tables {
            for row in table.rows() {
                self.write_object(&table.entities[row].to_string(), &table.columns, row)?;
            }
        }
        self.printer.close();

        self.write_events(&contents.events)?;
        self.printer.key(HEADER_KEY);
        let values = ErasedSlice::one(&contents.header);
        self.write_value(SavedColumn { name: HEADER_KEY, codec: HEADER_CODEC, values }, Spelling::Long)?;
        self.printer.close();
        Ok(())
    }

    fn spell(&mut self, value: SavedColumn<'_>) -> Result<Spelling, Error> {
        self.speller.spell(value.codec, value.values).map_err(|fault| value.cannot_write(fault))
    }

    fn spell_all<'v>(&mut self, values: impl Iterator<Item = SavedColumn<'v>>) -> Result<Vec<Spelling>, Error> {
        values.map(|value| self.spell(value)).collect()
    }

    /// Writes `key`, and an object with each column's value in `row`.
    fn write_object(&mut self, key: &str, columns: &[SavedColumn<'_>], row: usize) -> Result<(), Error> {
        let values = columns.iter().map(|column| SavedColumn { values: column.values.row(row), ..*column });
        let spellings = self.spell_all(values.clone())?;
        self.printer.key(key);
        if spellings.iter().all(Spelling::is_tree) {
            let names = columns.iter().map(|column| Node::text(column.name));
            self.printer.value(&Node::new(Kind::Map(names.zip(trees(spellings)).collect())));
            return self.finish_value("the world");
        }
        self.printer.open_object();
        for (value, spelling) in values.zip(spellings) {
            self.printer.key(value.name);
            self.write_value(value, spelling)?;
        }
        self.printer.close();
        Ok(())
    }

    /// `value` has one value.
    fn write_value(&mut self, value: SavedColumn<'_>, spelling: Spelling) -> Result<(), Error> {
        match spelling {
            Spelling::Tree(tree) => self.printer.value(&tree),
            Spelling::Long => {
                let mut written = Ok(());
                let mut drain = |printer: &mut Printer| {
                    if written.is_ok() {
                        written = self.output.drain(printer);
                    }
                };
                let reader = self.speller.encode(value.codec, value.values);
                let printed = reader.and_then(|mut reader| reader.print(&mut self.printer, &Entity::spell, &mut drain));
                written.and(printed.map_err(|fault| value.cannot_write(fault)))?;
            }
        }
        self.finish_value(value.name)
    }

    fn finish_value(&mut self, name: &'static str) -> Result<(), Error> {
        if self.printer.is_too_deep {
            return Err(Error::cannot_write(name, "a value is nested too deep for text; use `Format::Binary`"));
        }
        self.output.drain(&mut self.printer)
    }

    fn write_events(&mut self, by_type: &[SavedEvents<'_>]) -> Result<(), Error> {
        if by_type.is_empty() {
            return Ok(());
        }
        self.printer.key(EVENTS_KEY);
        self.printer.open_object();
        for saved in by_type {
            self.printer.key(saved.name);
            self.write_event_list(saved)?;
        }
        self.printer.close();
        Ok(())
    }

    fn write_event_list(&mut self, &SavedEvents { name, codec, ref events }: &SavedEvents<'_>) -> Result<(), Error> {
        /// No more than this many can share a line.
        const FEW: usize = 64;
        let values = events.iter().map(|&values| SavedColumn { name, codec, values });
        if events.len() <= FEW
            && let spellings = self.spell_all(values.clone())?
            && spellings.iter().all(Spelling::is_tree)
        {
            self.printer.value(&Node::new(Kind::List(trees(spellings).collect())));
            return self.finish_value(name);
        }
        self.printer.open_list();
        for value in values {
            let spelling = self.spell(value)?;
            self.printer.next_part();
            self.write_value(value, spelling)?;
        }
        self.printer.close();
        Ok(())
    }
}

fn trees(spellings: Vec<Spelling>) -> impl Iterator<Item = Node> {
    spellings.into_iter().filter_map(|spelling| if let Spelling::Tree(tree) = spelling { Some(tree) } else { None })
}
