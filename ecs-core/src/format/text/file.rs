//! A text file in memory, and the way from a place in it to a line and a column.

use std::borrow::Cow;

use super::parse::parse;
use crate::format::fault::Fault;
use crate::format::kind::Format;
use crate::format::tree::node::{Node, Place};

pub(crate) struct TextFile {
    /// With a plain line feed at the end of each line.
    text: String,
    format: Format,
    /// Where decoding first failed, if it did.
    undecoded: Option<usize>,
}

impl TextFile {
    /// UTF-8, or UTF-16 that starts with a byte-order mark.
    pub(crate) fn decode(bytes: &[u8], format: Format) -> Self {
        let (text, _, failed) = encoding_rs::UTF_8.decode(bytes);
        let text = if text.contains('\r') { Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n")) } else { text };
        let undecoded = text.find(|c| c == '\0' || (failed && c == char::REPLACEMENT_CHARACTER));
        Self { text: text.into_owned(), format, undecoded }
    }

    /// Its value, or [`Kind::Unit`](crate::format::tree::node::Kind::Unit) if it is empty. `None` after a fault that hides the rest.
    /// Places name it as file `number`.
    pub(crate) fn parse(&self, number: u32, faults: &mut Vec<Fault>) -> Option<Node> {
        let (offset, message) = match self.undecoded {
            _ if u32::try_from(self.text.len()).is_err() => (0, "a text file can have at most 4 GiB"),
            Some(offset) => {
                (offset, "this is not UTF-8 text, nor UTF-16 with a byte-order mark; save the file as UTF-8")
            }
            None => return parse(&self.text, self.format, number, faults),
        };
        faults.push(Fault::new(message).at(Place { file: number, offset: offset as u32 }));
        None
    }

    /// Gives the line and column, from 1, of offsets that do not decrease. So the text is read once.
    pub(crate) fn locator(&self) -> impl FnMut(u32) -> (usize, usize) {
        let (mut characters, mut position) = (self.text.char_indices().peekable(), (1, 1));
        move |offset| {
            while let Some((_, c)) = characters.next_if(|&(index, _)| index < offset as usize) {
                position = if c == '\n' { (position.0 + 1, 1) } else { (position.0, position.1 + 1) };
            }
            position
        }
    }
}
