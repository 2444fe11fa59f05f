//! Prints trees for people and for `diff`: on one line what fits there, and otherwise a part on each.
//!
//! Each value is first tried on one line. If that gets too long, it is taken back and printed over several lines,
//! and each of its parts is tried in turn. The text that was there before is never changed.

use std::fmt::Write;

use super::number::{is_finite, normalise};
use super::{FLOAT_KEY, SOME_KEY};
use crate::format::Format;
use crate::tree::node::{Entry, Kind, Node};

/// A value stays on one line if that line is then shorter than this, in bytes.
const WIDTH: usize = 120;

/// Prints trees as JSON or RON.
///
/// [`value`](Self::value) prints a whole tree. A large object can be printed without building its tree: call
/// [`open_object`](Self::open_object), then [`key`](Self::key) and a value for each entry, then [`close`](Self::close).
pub struct Printer {
    /// What has been printed.
    pub text: String,
    is_ron: bool,
    /// Outermost first.
    open_brackets: Vec<OpenBracket>,
    /// While a value is being tried on one line, the length of `text` at which it no longer fits.
    limit: Option<usize>,
    /// Where the last line starts in `text`.
    line_start: usize,
}

struct OpenBracket {
    closing: char,
    /// Whether a part has been started inside it.
    has_parts: bool,
    /// Whether each part gets a line of its own.
    is_multiline: bool,
}

impl Printer {
    /// A printer with no text. It prints RON for [`Format::Ron`], and otherwise JSON.
    pub fn new(format: Format) -> Self {
        let is_ron = format == Format::Ron;
        Self { text: String::new(), is_ron, open_brackets: Vec::new(), limit: None, line_start: 0 }
    }

    /// Starts an object whose entries come one at a time, each on a line.
    pub fn open_object(&mut self) {
        self.open_bracket("{}");
    }

    /// Starts a list whose items come one at a time, each on a line and after [`next_part`](Self::next_part).
    pub(crate) fn open_list(&mut self) {
        self.open_bracket("[]");
    }

    /// Starts a struct whose fields come one at a time, each on a line and after [`field`](Self::field).
    pub(crate) fn open_struct(&mut self) {
        self.open_bracket(if self.is_ron { "()" } else { "{}" });
    }

    /// Starts the next field of the open struct. RON must be able to write `name` without quotes.
    pub(crate) fn field(&mut self, name: &str) {
        if self.is_ron {
            self.next_part();
            _ = write!(self.text, "{name}: ");
        } else {
            self.key(name);
        }
    }

    /// `pair` is the opening and the closing bracket.
    fn open_bracket(&mut self, pair: &str) {
        self.text.push_str(&pair[..1]);
        let closing = pair.as_bytes()[1].into();
        self.open_brackets.push(OpenBracket { closing, has_parts: false, is_multiline: self.limit.is_none() });
    }

    /// Ends the innermost open object. The outermost is followed by a line feed.
    ///
    /// # Panics
    ///
    /// If no object is open.
    pub fn close(&mut self) {
        let bracket = self.open_brackets.pop().expect("a bracket is open");
        if bracket.has_parts && bracket.is_multiline {
            if self.is_ron {
                self.text.push(',');
            }
            self.new_line();
        }
        self.text.push(bracket.closing);
        if self.open_brackets.is_empty() && bracket.is_multiline {
            self.text.push('\n');
        }
    }

    fn new_line(&mut self) {
        self.text.push('\n');
        self.line_start = self.text.len();
        for _ in &self.open_brackets {
            self.text.push_str("  ");
        }
    }

    /// Grows a long text by a quarter before it is full. Left to itself it would double, and could stay half unused.
    fn reserve(&mut self) {
        const MARGIN: usize = 1 << 12;
        let len = self.text.len();
        if len >= 4 * MARGIN && self.text.capacity() - len < MARGIN {
            self.text.reserve_exact(len / 4);
        }
    }

    /// Prints what goes before a part of the innermost bracket: a comma, a space or a new line.
    pub(crate) fn next_part(&mut self) {
        self.reserve();
        let bracket = self.open_brackets.last_mut().expect("a bracket is open");
        let is_first = !bracket.has_parts;
        bracket.has_parts = true;
        if bracket.is_multiline {
            if !is_first {
                self.text.push(',');
            }
            self.new_line();
        } else if !is_first {
            self.text.push_str(", ");
        }
    }

    /// Starts the next entry of the open object. Its value, or another object, must follow.
    ///
    /// # Panics
    ///
    /// If no object is open.
    pub fn key(&mut self, key: &str) {
        self.next_part();
        self.quoted(key, '"');
        self.text.push_str(": ");
    }

    /// Prints a tree: on one line if it fits there, and otherwise with a line for each part.
    pub fn value(&mut self, node: &Node) {
        let is_within_one_line = self.limit.is_some();
        if is_within_one_line || !self.try_on_one_line(node) {
            self.spell(node);
        }
    }

    /// Prints `node` only if it fits on the current line, and tells whether it did.
    fn try_on_one_line(&mut self, node: &Node) -> bool {
        let start = self.text.len();
        let limit = self.line_start + WIDTH;
        self.limit = Some(limit);
        self.spell(node);
        self.limit = None;
        let fits = self.text.len() < limit;
        if !fits {
            self.text.truncate(start);
        }
        fits
    }

    /// Calls `print` for each part, between a pair of brackets. It gives up as soon as a try at one line has failed.
    fn parts<T>(&mut self, pair: &str, parts: &[T], print: impl Fn(&mut Self, &T)) {
        self.open_bracket(pair);
        for part in parts {
            if self.limit.is_some_and(|limit| self.text.len() >= limit) {
                break;
            }
            print(self, part);
        }
        self.close();
    }

    fn list(&mut self, pair: &str, items: &[Node]) {
        self.parts(pair, items, |printer, item| {
            printer.next_part();
            printer.value(item);
        });
    }

    /// Prints an object of one entry.
    fn single_entry(&mut self, key: &str, value: &Node) {
        self.parts("{}", &[value], |printer, value| {
            printer.key(key);
            printer.value(value);
        });
    }

    fn in_parentheses(&mut self, inner: &Node) {
        self.text.push('(');
        self.value(inner);
        self.text.push(')');
    }

    /// Prints the node as the format spells its kind.
    fn spell(&mut self, node: &Node) {
        match (&node.kind, self.is_ron) {
            (Kind::Unit | Kind::Blank, true) => self.text.push_str("()"),
            (Kind::Null, true) => self.text.push_str("None"),
            (Kind::Unit | Kind::Blank | Kind::Null, false) => self.text.push_str("null"),
            (Kind::Bool(value), _) => _ = write!(self.text, "{value}"),
            (Kind::Number(number), is_ron) if is_finite(number) || (is_ron && !number.contains('_')) => {
                self.text.push_str(number);
            }
            (Kind::Number(number), _) => self.single_entry(FLOAT_KEY, &Node::text(number)),
            (Kind::Char(text), true) => self.quoted(text, '\''),
            (Kind::Name(name), true) if is_name(name) => self.text.push_str(name),
            (Kind::Str(text) | Kind::Char(text) | Kind::Name(text), _) => self.quoted(text, '"'),
            (Kind::Some(inner), true) => {
                self.text.push_str("Some");
                self.in_parentheses(inner);
            }
            (Kind::Some(inner), false) if looks_like_none(inner) => self.single_entry(SOME_KEY, inner),
            (Kind::Some(inner), false) => self.spell(inner),
            (Kind::Tuple(items), true) if items.len() == 1 => self.in_parentheses(&items[0]),
            (Kind::Tuple(items), false) if items.len() == 1 => self.spell(&items[0]),
            (Kind::Tuple(items), true) => self.list("()", items),
            (Kind::Tuple(items) | Kind::List(items), _) => self.list("[]", items),
            (Kind::Named(name, data), true) if is_name(name) && is_parenthesised(data) => {
                self.text.push_str(name);
                self.spell(data);
            }
            (Kind::Named(name, data), _) => self.single_entry(name, data),
            (Kind::Struct(fields), true) if is_parenthesised(node) => {
                self.parts("()", fields, |printer, (name, value)| {
                    printer.field(name.word().unwrap_or_default());
                    printer.value(value);
                })
            }
            (Kind::Struct(entries) | Kind::Map(entries), _) => self.map(entries),
        }
    }

    /// Prints an object, or a list of pairs if the keys cannot be those of an object.
    fn map(&mut self, entries: &[Entry]) {
        // As an object, this would be read back as a float or as `Some`.
        let is_reserved = matches!(entries, [(key, _)] if matches!(key.word(), Some(FLOAT_KEY | SOME_KEY)));
        let has_words = || entries.iter().all(|(key, _)| key.inner().word().is_some());
        if is_reserved || !(self.is_ron || has_words()) {
            return self.parts("[]", entries, |printer, (key, value)| {
                printer.next_part();
                printer.value(&Node::new(Kind::List(vec![key.clone(), value.clone()])));
            });
        }
        self.parts("{}", entries, |printer, (key, value)| {
            if printer.is_ron {
                printer.next_part();
                printer.value(key);
                printer.text.push_str(": ");
            } else {
                printer.key(key.inner().word().unwrap_or_default());
            }
            printer.value(value);
        });
    }

    fn quoted(&mut self, text: &str, quote: char) {
        self.text.push(quote);
        for c in text.chars() {
            match c {
                '\n' => self.text.push_str("\\n"),
                '\t' => self.text.push_str("\\t"),
                _ if c == quote || c == '\\' => self.text.extend(['\\', c]),
                _ if c.is_control() && self.is_ron => self.text.extend(c.escape_unicode()),
                _ if c.is_control() => _ = write!(self.text, "\\u{:04x}", u32::from(c)),
                _ => self.text.push(c),
            }
        }
        self.text.push(quote);
    }
}

/// Whether RON can write it without quotes.
pub(crate) fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
        && !["true", "false", "null", "None", "Some"].contains(&name)
        && normalise(name).is_none()
}

/// Whether RON writes it between `(` and `)`.
fn is_parenthesised(node: &Node) -> bool {
    match &node.kind {
        Kind::Struct(fields) => !fields.is_empty() && fields.iter().all(|(name, _)| name.word().is_some_and(is_name)),
        kind => matches!(kind, Kind::Tuple(_)),
    }
}

/// Whether it is `null` in JSON, apart from any `Some`s around that. `Some` of it then needs [`SOME_KEY`].
fn looks_like_none(node: &Node) -> bool {
    match &node.inner().kind {
        Kind::Some(inner) => looks_like_none(inner),
        kind => matches!(kind, Kind::Null | Kind::Unit),
    }
}
