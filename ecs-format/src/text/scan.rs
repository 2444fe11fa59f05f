//! The small parts of a text: whitespace, comments, attributes and words.
//!
//! The scanner holds the unread end of the text, and only moves forward. Its place follows from how much is left.

use unicode_ident::{is_xid_continue, is_xid_start};

use super::file::Dialect;
use crate::fault::Fault;
use crate::format::Format;
use crate::message::clipped;
use crate::tree::node::Place;

pub(super) struct Scanner<'a> {
    pub(super) rest: &'a str,
    pub(super) format: Format,
    len: usize,
    file: u32,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(text: &'a str, format: Format, file: u32) -> Self {
        Self { rest: text, format, len: text.len(), file }
    }

    pub(super) fn place(&self) -> Place {
        Place { file: self.file, offset: (self.len - self.rest.len()) as u32 }
    }

    pub(super) fn fault(&self, message: impl std::fmt::Display) -> Fault {
        Fault::new(message).at(self.place())
    }

    /// Skips `text` if it is next, and tells whether it was.
    pub(super) fn eat(&mut self, text: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(text) else { return false };
        self.rest = rest;
        true
    }

    pub(super) fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len()));
        taken
    }

    pub(super) fn next_char(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let next = characters.next()?;
        self.rest = characters.as_str();
        Some(next)
    }

    /// Skips whitespace and comments, and gives the character after them.
    pub(super) fn peek(&mut self) -> Result<Option<char>, Fault> {
        loop {
            self.rest = self.rest.trim_ascii_start();
            // Nearly every token starts like this.
            if let Some(&next) = self.rest.as_bytes().first()
                && next.is_ascii_graphic()
                && next != b'/'
            {
                return Ok(Some(next.into()));
            }
            self.take_while(is_blank);
            let start = self.place();
            if self.eat("//") {
                self.take_while(|c| c != '\n' && c != '\r');
            } else if self.eat("/*") {
                self.block_comment().ok_or_else(|| Fault::new("this comment is never closed with `*/`").at(start))?;
            } else {
                return Ok(self.rest.chars().next());
            }
        }
    }

    fn block_comment(&mut self) -> Option<()> {
        let mut open = 1_usize;
        while open > 0 {
            if self.eat("*/") {
                open -= 1;
            } else if self.format == Format::Ron && self.eat("/*") {
                open += 1;
            } else {
                self.next_char()?;
            }
        }
        Some(())
    }

    /// Reads RON's `#![..]` lines. What they allow is allowed without them too, but two of them decide some values.
    pub(super) fn attributes(&mut self) -> Result<Dialect, Fault> {
        let mut dialect = Dialect { is_ron: self.format == Format::Ron, ..Dialect::default() };
        while self.peek()? == Some('#') {
            let (start, before) = (self.place(), self.rest);
            if !["#", "!", "["].into_iter().all(|token| self.peek().is_ok() && self.eat(token)) {
                self.rest = before;
                break;
            }
            loop {
                match self.peek()? {
                    None => return Err(Fault::new("this `#![` is never closed; is the file cut short?").at(start)),
                    Some(_) if self.eat("]") => break,
                    Some(_) if self.eat("=") => match self.peek()? {
                        Some('"') => _ = self.string()?,
                        _ => _ = self.raw_string("r")?,
                    },
                    Some(_) => match self.word() {
                        "unwrap_newtypes" => dialect.unwraps_newtypes = true,
                        "unwrap_variant_newtypes" => dialect.unwraps_variants = true,
                        "" => _ = self.next_char(),
                        _ => {}
                    },
                }
            }
        }
        Ok(dialect)
    }

    /// A name or a number, or the two ends of a range and the `..` between them.
    pub(super) fn word(&mut self) -> &'a str {
        self.take_while(|c| c.is_alphanumeric() || is_raw_name_character(c))
    }

    /// Says what is wrong with the next character, where `expected` should be.
    pub(super) fn unexpected(&self, expected: &str) -> Fault {
        let Some(found) = self.rest.chars().next() else {
            return self.fault(format_args!("expected {expected}, but the file ends here"));
        };
        let hint = match found {
            _ if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| self.rest.starts_with(marker)) => {
                "; this is what is left of a merge conflict"
            }
            '“' | '”' | '„' | '‘' | '’' | '«' | '»' => "; use straight double quotes",
            '−' | '–' | '—' => "; use a plain `-`",
            '`' if self.rest.starts_with("```") => "; remove the fence of a Markdown code block",
            '#' => "; a comment starts with `//`",
            '=' => "; use `:`",
            ';' | '，' => "; use `,`",
            '@' => "; put the name in quotes",
            '(' if self.format == Format::Json => LOOKS_LIKE_RON,
            _ => "",
        };
        self.fault(format_args!("expected {expected}, found `{}`{hint}", clipped(&found.to_string())))
    }
}

pub(super) const LOOKS_LIKE_RON: &str = "; this looks like RON, which is read from a `.ron` file or with `Format::Ron`";

/// Besides white space: a byte-order mark, a zero-width space, the two direction marks and Ctrl-Z. They are invisible,
/// and come with pasted or joined text.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{1a}')
}

/// Whether RON allows it in a name after `r#`.
pub(super) fn is_raw_name_character(c: char) -> bool {
    is_xid_continue(c) || matches!(c, '.' | '+' | '-')
}

/// Whether RON allows it as a name without `r#`, keywords aside.
pub(super) fn is_identifier(word: &str) -> bool {
    word.starts_with(|c| c == '_' || is_xid_start(c)) && word.chars().all(is_xid_continue)
}
