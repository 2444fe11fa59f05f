//! Prints trees for people and for `diff`: on one line what fits there, and otherwise a part on each.

use std::fmt::Write;

use super::number::{is_finite, normalise};
use super::{FLOAT_KEY, SOME_KEY};
use crate::format::kind::Format;
use crate::format::tree::node::{Entry, Kind, Node};

const WIDTH: usize = 120;

pub(crate) struct Printer {
    pub(crate) text: String,
    is_ron: bool,
    /// For each open bracket: its closing one, whether it has a part yet, and whether parts get lines of their own.
    open: Vec<(char, bool, bool)>,
    /// While a value is being tried on one line, the length of `text` at which it no longer fits.
    limit: Option<usize>,
    line_start: usize,
}

impl Printer {
    pub(crate) fn new(format: Format) -> Self {
        Self { text: String::new(), is_ron: format == Format::Ron, open: Vec::new(), limit: None, line_start: 0 }
    }

    /// Starts an object whose entries come one at a time, each on a line.
    pub(crate) fn open_object(&mut self) {
        self.open_bracket("{}");
    }

    fn open_bracket(&mut self, pair: &str) {
        self.text.push_str(&pair[..1]);
        self.open.push((pair.as_bytes()[1].into(), false, self.limit.is_none()));
    }

    pub(crate) fn close(&mut self) {
        let (bracket, has_parts, in_lines) = self.open.pop().expect("a bracket is open");
        if has_parts && in_lines {
            self.text.extend(self.is_ron.then_some(','));
            self.new_line();
        }
        self.text.push(bracket);
        self.text.extend((self.open.is_empty() && in_lines).then_some('\n'));
    }

    fn new_line(&mut self) {
        self.text.push('\n');
        self.line_start = self.text.len();
        self.open.iter().for_each(|_| self.text.push_str("  "));
    }

    fn next_part(&mut self) {
        let (_, has_parts, in_lines) = self.open.last_mut().expect("a bracket is open");
        match (std::mem::replace(has_parts, true), *in_lines) {
            (follows, true) => {
                self.text.extend(follows.then_some(','));
                self.new_line();
            }
            (follows, false) => self.text.push_str(if follows { ", " } else { "" }),
        }
    }

    /// Starts the next entry of the open object.
    pub(crate) fn key(&mut self, key: &str) {
        self.next_part();
        self.quoted(key, '"');
        self.text.push_str(": ");
    }

    pub(crate) fn value(&mut self, node: &Node) {
        if self.limit.is_none() {
            let start = self.text.len();
            self.limit = Some(self.line_start + WIDTH);
            self.spell(node);
            if self.limit.take().is_some_and(|limit| self.text.len() < limit) {
                return;
            }
            self.text.truncate(start);
        }
        self.spell(node);
    }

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

    fn keyed(&mut self, key: &str, value: &Node) {
        self.parts("{}", &[value], |printer, value| {
            printer.key(key);
            printer.value(value);
        });
    }

    fn wrapped(&mut self, inner: &Node) {
        self.text.push('(');
        self.value(inner);
        self.text.push(')');
    }

    fn spell(&mut self, node: &Node) {
        match (&node.kind, self.is_ron) {
            (Kind::Unit | Kind::Blank, true) => self.text.push_str("()"),
            (Kind::Null, true) => self.text.push_str("None"),
            (Kind::Unit | Kind::Blank | Kind::Null, false) => self.text.push_str("null"),
            (Kind::Bool(value), _) => _ = write!(self.text, "{value}"),
            (Kind::Number(number), is_ron) if is_finite(number) || (is_ron && !number.contains('_')) => {
                self.text.push_str(number);
            }
            (Kind::Number(number), _) => self.keyed(FLOAT_KEY, &Node::text(number)),
            (Kind::Char(text), true) => self.quoted(text, '\''),
            (Kind::Name(name), true) if is_name(name) => self.text.push_str(name),
            (Kind::Str(text) | Kind::Char(text) | Kind::Name(text), _) => self.quoted(text, '"'),
            (Kind::Some(inner), true) => {
                self.text.push_str("Some");
                self.wrapped(inner);
            }
            (Kind::Some(inner), false) if looks_like_none(inner) => self.keyed(SOME_KEY, inner),
            (Kind::Some(inner), false) => self.spell(inner),
            (Kind::Tuple(items), true) if items.len() == 1 => self.wrapped(&items[0]),
            (Kind::Tuple(items), false) if items.len() == 1 => self.spell(&items[0]),
            (Kind::Tuple(items), true) => self.list("()", items),
            (Kind::Tuple(items) | Kind::List(items), _) => self.list("[]", items),
            (Kind::Named(name, data), true) if is_name(name) && is_parenthesised(data) => {
                self.text.push_str(name);
                self.spell(data);
            }
            (Kind::Named(name, data), _) => self.keyed(name, data),
            (Kind::Struct(fields), true) if is_parenthesised(node) => {
                self.parts("()", fields, |printer, (name, value)| {
                    printer.next_part();
                    _ = write!(printer.text, "{}: ", name.word().unwrap_or_default());
                    printer.value(value);
                })
            }
            (Kind::Struct(entries) | Kind::Map(entries), _) => self.map(entries),
        }
    }

    fn map(&mut self, entries: &[Entry]) {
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
fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
        && !["true", "false", "null", "None", "Some"].contains(&name)
        && normalise(name).is_none()
}

fn is_parenthesised(node: &Node) -> bool {
    match &node.kind {
        Kind::Struct(fields) => !fields.is_empty() && fields.iter().all(|(name, _)| name.word().is_some_and(is_name)),
        kind => matches!(kind, Kind::Tuple(_)),
    }
}

/// Whether JSON could not tell `Some` of it from it.
fn looks_like_none(node: &Node) -> bool {
    match &node.inner().kind {
        Kind::Some(inner) => looks_like_none(inner),
        kind => matches!(kind, Kind::Null | Kind::Unit),
    }
}
