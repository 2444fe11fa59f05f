//! What stands between quotes: strings, characters and bytes, with their escapes.
//!
//! Either format may use the other's escapes.

use super::scan::Scanner;
use crate::fault::Fault;
use crate::format::Format;
use crate::message::clipped;

const UNCLOSED: &str = "this text has no closing quote";

/// What an escape stands for.
enum Escaped {
    Character(char),
    /// `\x` and two digits.
    Byte(u8),
    /// The end of a line, in a RON string that goes on in the next.
    Nothing,
}

impl<'a> Scanner<'a> {
    /// The text of `r"..."` or `r#"..."#`, if that is next, with `prefix` in place of the `r`.
    pub(super) fn raw_string(&mut self, prefix: &str) -> Result<Option<&'a str>, Fault> {
        let Some(fenced) = self.rest.strip_prefix(prefix) else { return Ok(None) };
        let fence = &fenced[..fenced.len() - fenced.trim_start_matches('#').len()];
        let Some(body) = fenced[fence.len()..].strip_prefix('"') else { return Ok(None) };
        let (text, rest) = body.split_once(&format!("\"{fence}")).ok_or_else(|| self.fault(UNCLOSED))?;
        self.rest = rest;
        Ok(Some(text))
    }

    /// Reads a string that the next character opens.
    pub(super) fn string(&mut self) -> Result<Box<str>, Fault> {
        // Most strings have no escape.
        if let Some(body) = self.rest.strip_prefix('"')
            && let Some(len) = body.bytes().position(|c| matches!(c, b'"' | b'\\' | b'\n' | b'\r'))
            && let Some(rest) = body[len..].strip_prefix('"')
        {
            self.rest = rest;
            return Ok(body[..len].into());
        }
        let bytes = self.quoted()?;
        Ok(String::from_utf8(bytes).map_or_else(|error| with_latin1(error.as_bytes()), String::from).into())
    }

    /// Reads what the quote that is next opens, as UTF-8 in which each `\x` escape is one byte.
    pub(super) fn quoted(&mut self) -> Result<Vec<u8>, Fault> {
        let (start, mut bytes, is_json) = (self.place(), Vec::new(), self.format == Format::Json);
        // Only a byte string has bytes in JSON, where `\x` is otherwise a character, as in JavaScript.
        let has_bytes = self.eat("b") || !is_json;
        // `ron` needs no backslash here.
        if self.eat("'''") {
            return Ok(b"'".into());
        }
        let quote = self.next_char().unwrap_or('"');
        loop {
            let text = self.take_while(|c| c != quote && c != '\\' && !(is_json && matches!(c, '\n' | '\r')));
            bytes.extend_from_slice(text.as_bytes());
            let (place, escape) = (self.place(), self.rest);
            let character = match self.next_char() {
                Some('\\') => match self.escaped().ok_or_else(|| unknown_escape(escape).at(place))? {
                    Escaped::Character(character) => character,
                    Escaped::Byte(byte) if !has_bytes => byte.into(),
                    Escaped::Byte(byte) => {
                        bytes.push(byte);
                        continue;
                    }
                    Escaped::Nothing => continue,
                },
                Some(end) if end == quote => return Ok(bytes),
                _ => return Err(Fault::new(UNCLOSED).at(start)),
            };
            bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        }
    }

    /// Reads what follows a backslash.
    fn escaped(&mut self) -> Option<Escaped> {
        Some(Escaped::Character(match self.next_char()? {
            '\n' if self.format == Format::Ron => {
                self.take_while(|c| matches!(c, ' ' | '\t' | '\n' | '\r'));
                return Some(Escaped::Nothing);
            }
            'x' => return Some(Escaped::Byte(self.hex(2)? as u8)),
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'b' => '\u{8}',
            'f' => '\u{c}',
            '0' => '\0',
            'u' if self.eat("{") => char::from_u32(self.hex(self.rest.bytes().take(7).position(|c| c == b'}')?)?)
                .filter(|_| self.eat("}"))?,
            'u' => {
                let first = self.hex(4)? as u16;
                let second = if (0xd800..0xdc00).contains(&first) && self.eat("\\u") { self.hex(4)? as u16 } else { 0 };
                char::decode_utf16([first, second]).next()?.ok()?
            }
            plain @ ('"' | '\'' | '\\' | '/') => plain,
            _ => return None,
        }))
    }

    fn hex(&mut self, count: usize) -> Option<u32> {
        let digits = self.rest.get(..count).filter(|digits| digits.bytes().all(|c| c.is_ascii_hexdigit()))?;
        self.rest = &self.rest[count..];
        u32::from_str_radix(digits, 16).ok()
    }
}

/// `text` starts with the escape.
fn unknown_escape(text: &str) -> Fault {
    let escape = clipped(&text.chars().take(2).collect::<String>());
    Fault::new(format_args!("this `{escape}` stands for no character; write `\\\\` for a backslash"))
}

/// The text of `bytes`, where a `\x` escape that is no part of a UTF-8 character is the character of its number.
fn with_latin1(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| char::from(byte)));
    }
    text
}
