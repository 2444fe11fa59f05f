//! A text file in memory, and the way from a place in it to a line and a column.
//!
//! The text is kept as UTF-8, with a plain line feed for each CR LF. Offsets count bytes of that text, and not of the
//! file on disk.

use super::parse::parse;
use super::scan::Scanner;
use crate::fault::Fault;
use crate::format::Format;
use crate::tree::node::{Node, Place};

/// How a file is written, as far as its tree does not show that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dialect {
    pub(crate) is_ron: bool,
    /// RON's `unwrap_newtypes`.
    pub(crate) unwraps_newtypes: bool,
    /// RON's `unwrap_variant_newtypes`.
    pub(crate) unwraps_variants: bool,
}

/// The decoded text of a JSON or RON file.
pub struct TextFile {
    text: String,
    format: Format,
    /// The offset of the first stray NUL, or of the first character that could not be decoded.
    first_invalid: Option<usize>,
}

impl TextFile {
    /// Decodes UTF-8, or UTF-16 that starts with a byte-order mark. [`parse`](Self::parse) reports any failure.
    pub fn decode(bytes: &[u8], format: Format) -> Self {
        let (text, _, failed) = encoding_rs::UTF_8.decode(bytes);
        let text = if text.contains('\r') { with_line_feeds(&text) } else { text.into_owned() };
        // A NUL is the mark of a binary file, or of UTF-16 without a byte-order mark.
        let nul = text.match_indices('\0').map(|(offset, _)| offset).find(|&offset| !is_character(&text, offset));
        let undecoded = if failed { text.find(char::REPLACEMENT_CHARACTER) } else { None };
        Self { first_invalid: nul.into_iter().chain(undecoded).min(), text, format }
    }

    /// What [`read_layers`](crate::read_layers) must know of the file.
    pub fn dialect(&self) -> Dialect {
        Scanner::new(&self.text, self.format, 0).attributes().unwrap_or_default()
    }

    /// Parses the text, and adds what is wrong with it to `faults`. Places name it as file `number`.
    ///
    /// A file with no value gives [`Kind::Unit`](crate::Kind::Unit). There is still a tree after a missing comma or a
    /// repeated key. Any other fault hides the rest of the file, and gives `None`.
    pub fn parse(&self, number: u32, faults: &mut Vec<Fault>) -> Option<Node> {
        let place = |offset: usize| Place { file: number, offset: offset as u32 };
        if u32::try_from(self.text.len()).is_err() {
            faults.push(Fault::new("a text file can have at most 4 GiB").at(place(0)));
            return None;
        }
        if let Some(offset) = self.first_invalid {
            let message = "this is not UTF-8 text, nor UTF-16 with a byte-order mark; save the file as UTF-8";
            faults.push(Fault::new(message).at(place(offset)));
            return None;
        }
        parse(&self.text, self.format, number, faults)
    }

    /// A function from the [offset](Place::offset) of a place to its line and column, which count from 1.
    ///
    /// It goes through the text only once, so the offsets that it is given must not decrease.
    pub fn locator(&self) -> impl FnMut(u32) -> (usize, usize) {
        let mut characters = self.text.char_indices().peekable();
        let (mut line, mut column) = (1, 1);
        move |offset| {
            while let Some((_, c)) = characters.next_if(|&(index, _)| index < offset as usize) {
                if c == '\n' || c == '\r' {
                    line += 1;
                    column = 1;
                } else {
                    column += 1;
                }
            }
            (line, column)
        }
    }
}

/// Whether the byte at `offset` stands between single quotes. `ron` writes every `char` as it is, even a NUL or a CR.
fn is_character(text: &str, offset: usize) -> bool {
    text[..offset].ends_with('\'') && text[offset + 1..].starts_with('\'')
}

/// Replaces each CR LF. A lone CR is replaced only if the text has no other kind of line ending, since otherwise one in
/// a RON string is part of that string.
fn with_line_feeds(text: &str) -> String {
    if text.contains('\n') {
        return text.replace("\r\n", "\n");
    }
    text.char_indices().map(|(offset, c)| if c == '\r' && !is_character(text, offset) { '\n' } else { c }).collect()
}
