//! A tape by itself, so that the benchmark can give another library the same encoding.

use super::reader::Reader;
use super::writer::{Purpose, Writer};

/// Values in the binary encoding, with no header and no checksum.
#[derive(Default)]
pub struct BareTape {
    bytes: Vec<u8>,
    shapes: Vec<(u32, &'static str)>,
}

impl BareTape {
    /// Replaces what it has with what `write` serialises, in the same buffer.
    pub fn write<R>(&mut self, write: impl FnOnce(&mut Writer) -> R) -> R {
        let mut writer = Writer::new(Purpose::Binary);
        self.bytes.clear();
        writer.bytes = std::mem::take(&mut self.bytes);
        let outcome = write(&mut writer);
        (self.shapes, self.bytes) = (writer.shapes().to_vec(), writer.bytes);
        outcome
    }

    /// A deserialiser of what it has.
    pub fn reader(&self) -> Reader<'_> {
        Reader::new(&self.bytes, &self.shapes)
    }
}
