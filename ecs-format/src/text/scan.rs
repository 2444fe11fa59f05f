//! The small parts of a text: whitespace, comments, words and strings.
//!
//! The scanner holds the unread end of the text, and only moves forward. Its place follows from how much is left.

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

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len()));
        taken
    }

    fn next_char(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let next = characters.next()?;
        self.rest = characters.as_str();
        Some(next)
    }

    /// Skips whitespace and comments, and gives the character after them.
    pub(super) fn peek(&mut self) -> Result<Option<char>, Fault> {
        loop {
            // A byte-order mark, a zero-width space and Ctrl-Z are invisible, and come with pasted or joined text.
            self.take_while(|c| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}'));
            let start = self.place();
            if self.eat("//") {
                self.take_while(|c| c != '\n');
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

    /// Skips RON's `#![enable(..)]` lines. What they allow is always allowed.
    pub(super) fn extensions(&mut self) -> Result<(), Fault> {
        while self.peek()?.is_some() && self.eat("#![") {
            self.take_while(|c| c != ']');
            self.eat("]");
        }
        Ok(())
    }

    /// A name or a number.
    pub(super) fn word(&mut self) -> &'a str {
        self.eat("r#");
        self.take_while(|c| c.is_alphanumeric() || matches!(c, '_' | '.' | '+' | '-'))
    }

    /// `r"..."` or `r#"..."#`, if that is next.
    pub(super) fn raw_string(&mut self) -> Result<Option<&'a str>, Fault> {
        let Some(fenced) = self.rest.strip_prefix('r') else { return Ok(None) };
        let fence = &fenced[..fenced.len() - fenced.trim_start_matches('#').len()];
        let Some(body) = fenced[fence.len()..].strip_prefix('"') else { return Ok(None) };
        let (text, rest) = body.split_once(&format!("\"{fence}")).ok_or_else(|| self.fault(UNCLOSED))?;
        self.rest = rest;
        Ok(Some(text))
    }

    /// Reads a string that the next character, `quote`, opens, and resolves its escapes.
    pub(super) fn quoted(&mut self, quote: char) -> Result<String, Fault> {
        let (start, mut text, in_one_line) = (self.place(), String::new(), self.format == Format::Json);
        self.next_char();
        loop {
            text.push_str(self.take_while(|c| c != quote && c != '\\' && !(in_one_line && c == '\n')));
            let (place, escape) = (self.place(), self.rest);
            match self.next_char() {
                Some('\\') => text.push(self.escaped().ok_or_else(|| {
                    let escape = clipped(&escape.chars().take(2).collect::<String>());
                    Fault::new(format_args!("this `{escape}` stands for no character; write `\\\\` for a backslash"))
                        .at(place)
                })?),
                Some(end) if end == quote => return Ok(text),
                _ => return Err(Fault::new(UNCLOSED).at(start)),
            }
        }
    }

    fn escaped(&mut self) -> Option<char> {
        Some(match self.next_char()? {
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'b' => '\u{8}',
            'f' => '\u{c}',
            '0' => '\0',
            'x' => char::from_u32(self.hex(2)?)?,
            'u' if self.eat("{") => char::from_u32(self.hex(self.rest.bytes().take(7).position(|c| c == b'}')?)?)
                .filter(|_| self.eat("}"))?,
            'u' => {
                let first = self.hex(4)? as u16;
                let second = if (0xd800..0xdc00).contains(&first) && self.eat("\\u") { self.hex(4)? as u16 } else { 0 };
                char::decode_utf16([first, second]).next()?.ok()?
            }
            plain @ ('"' | '\'' | '\\' | '/') => plain,
            _ => return None,
        })
    }

    fn hex(&mut self, count: usize) -> Option<u32> {
        let digits = self.rest.get(..count).filter(|digits| digits.bytes().all(|c| c.is_ascii_hexdigit()))?;
        self.rest = &self.rest[count..];
        u32::from_str_radix(digits, 16).ok()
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
            '#' => "; a comment starts with `//`",
            '=' => "; use `:`",
            ';' | '，' => "; use `,`",
            '@' => "; put the name in quotes",
            _ => "",
        };
        self.fault(format_args!("expected {expected}, found `{}`{hint}", clipped(&found.to_string())))
    }
}

const UNCLOSED: &str = "this text has no closing quote";
