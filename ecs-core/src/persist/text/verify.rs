//! Finds out whether a load would read a text save, piece by piece as it is written.
//!
//! Each piece is parsed, its names are looked up, and its values are deserialised and dropped, by the same calls as in
//! a load. So only one entity's tree, or that of the resources, is in memory at a time.

use ecs_format::{Fault, Format, Node, Printer, TextFile};

use super::layout::HEADER_CODEC;
use crate::component::codec::Codec;
use crate::entity::id::Entity;
use crate::persist::contents::{SavedColumn, unreadable};
use crate::persist::header::Header;
use crate::persist::names::TypeLookup;
use crate::util::erased::{ErasedSlice, ErasedVec};

/// Prints one value, and reads it back.
pub(in crate::persist) fn round_trip(codec: Codec, value: ErasedSlice<'_>, format: Format) -> Result<(), Fault> {
    let mut printer = Printer::new(format);
    printer.value(&codec.encoder.tree(value, &Entity::spell)?);
    let tree = parse(&printer.text, format).map_err(unreadable)?;
    deserialize(codec, &tree).map_err(unreadable)
}

/// The text's tree, or its first fault.
fn parse(text: &str, format: Format) -> Result<Node, Fault> {
    let mut faults = Vec::new();
    let tree = TextFile::decode(text.as_bytes(), format).parse(0, &mut faults);
    match faults.into_iter().next() {
        Some(fault) => Err(fault),
        None => Ok(tree.expect("a text with no tree has a fault")),
    }
}

/// Reads a value and drops it, or gives its first fault.
fn deserialize(codec: Codec, tree: &Node) -> Result<(), Fault> {
    match ecs_format::read_written(codec, tree, &mut ErasedVec::default()).into_iter().next() {
        Some(fault) => Err(fault),
        None => Ok(()),
    }
}

/// Follows the writing of one save.
pub(in crate::persist) struct Verifier {
    format: Format,
    lookup: TypeLookup,
    /// How a load would read each entry of the objects that are being written. `None` where it would skip the entry.
    codecs: Vec<Option<Codec>>,
    has_failed: bool,
}

impl Verifier {
    pub(in crate::persist) fn new(format: Format) -> Self {
        Self { format, lookup: TypeLookup::default(), codecs: Vec::new(), has_failed: false }
    }

    /// Whether a load would refuse something that has been written.
    pub(in crate::persist) fn has_failed(&self) -> bool {
        self.has_failed
    }

    /// Checks the names of a table's components. The objects that follow are that table's entities.
    pub(super) fn start_table(&mut self, columns: &[SavedColumn<'_>], header: &Header) {
        self.codecs.clear();
        for column in columns {
            let found = self.lookup.component(column.name, header.component_notes());
            self.expect_entry(found);
        }
    }

    /// Checks the names of resources or next states. The object that follows has their values.
    pub(super) fn start_resources(&mut self, columns: &[SavedColumn<'_>], header: &Header) {
        self.codecs.clear();
        for column in columns {
            let found = self.lookup.resource(column.name, header.resource_notes());
            self.expect_entry(found);
        }
    }

    fn expect_entry<T>(&mut self, found: Result<Option<(T, Codec)>, String>) {
        match found {
            Ok(found) => self.codecs.push(found.map(|(_, codec)| codec)),
            Err(_) => self.has_failed = true,
        }
    }

    /// Checks the text of an object that has one value for each of the columns last started.
    pub(super) fn check_object(&mut self, text: &str) {
        if !self.has_failed {
            self.has_failed = !self.can_read_object(text);
        }
    }

    fn can_read_object(&self, text: &str) -> bool {
        let Ok(object) = parse(text, self.format) else { return false };
        let Some(entries) = object.entries() else { return false };
        let mut values = entries.iter().map(|(_, value)| value).zip(&self.codecs);
        entries.len() == self.codecs.len()
            && values.all(|(value, codec)| codec.is_none_or(|codec| deserialize(codec, value).is_ok()))
    }

    /// Checks a [sample](Header::sample) of the header, which is far smaller and is readable if the whole is.
    pub(super) fn check_header(&mut self, header: &Header) {
        if round_trip(HEADER_CODEC, ErasedSlice::one(&header.sample()), self.format).is_err() {
            self.has_failed = true;
        }
    }
}
