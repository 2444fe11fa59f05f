//! How JSON and RON spell each kind of node.
//!
//! Wherever `serde_json` or `ron` has a spelling that means the same, it is theirs.

use std::fmt::Write;
use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::quality::FixedState;

use super::number::{is_finite, normalise};
use super::print::Printer;
use super::scan::{is_identifier, is_raw_name_character};
use super::{FLOAT_KEY, SOME_KEY};
use crate::tree::exact::ExactType;
use crate::tree::node::{Entry, Kind, Node};

/// The ways to print a map.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MapForm {
    Object,
    /// A list of pairs, for keys that JSON cannot have.
    Pairs,
    /// `{"$map": pairs}`, for keys with which an object would be refused, or taken for something else.
    Exact,
}

/// Chooses a map's form from its keys, which it is shown one at a time.
#[derive(Default)]
pub(crate) struct MapKeys {
    count: usize,
    /// Two keys that share a hash by chance only cost the map its plain form.
    hashes: HashSet<u64>,
    has_reserved: bool,
    has_compound: bool,
}

impl MapKeys {
    pub(crate) fn add(&mut self, key: &Node) {
        let word = key.inner().word();
        self.count += 1;
        self.hashes.insert(match word {
            Some(word) => FixedState::default().hash_one(word),
            None => FixedState::default().hash_one(key),
        });
        self.has_reserved |= word.is_some_and(is_reserved);
        self.has_compound |= word.is_none();
    }

    pub(crate) fn form(&self, is_ron: bool) -> MapForm {
        if self.hashes.len() < self.count || (self.count == 1 && self.has_reserved) {
            MapForm::Exact
        } else if self.has_compound && !is_ron {
            MapForm::Pairs
        } else {
            MapForm::Object
        }
    }
}

impl Printer {
    /// Prints the node as the format spells its kind.
    pub(super) fn spell(&mut self, node: &Node) {
        match (&node.kind, self.is_ron) {
            (Kind::Unit | Kind::Blank, true) => self.text.push_str("()"),
            (Kind::Null | Kind::None, true) => self.text.push_str("None"),
            (Kind::Unit | Kind::Blank | Kind::Null | Kind::None, false) => self.text.push_str("null"),
            (Kind::Bool(value), _) => _ = write!(self.text, "{value}"),
            (Kind::Number(number), is_ron) if is_finite(number) || (is_ron && !number.contains('_')) => {
                self.text.push_str(number);
            }
            (Kind::Number(number), _) => self.single_entry(FLOAT_KEY, &Node::text(number)),
            (Kind::Char(text), true) => self.quoted(text, '\''),
            (Kind::Name(name), true) if can_be_name(name) => self.name(name),
            (Kind::Str(text) | Kind::Char(text) | Kind::Name(text), _) => self.quoted(text, '"'),
            (Kind::Bytes(bytes), true) => _ = write!(self.text, "b\"{}\"", bytes.escape_ascii()),
            (Kind::Bytes(bytes), false) => self.parts("[]", bytes, |printer, byte| {
                printer.next_part();
                _ = write!(printer.text, "{byte}");
            }),
            (Kind::Some(inner), true) => self.between("Some(", inner, ")"),
            (Kind::Some(inner), false) if looks_like_none(inner) => self.single_entry(SOME_KEY, inner),
            (Kind::Some(inner), false) => self.spell(inner),
            (Kind::Tuple(items), true) if items.len() == 1 => self.between("(", &items[0], ")"),
            (Kind::Tuple(items), false) if items.len() == 1 => self.spell(&items[0]),
            (Kind::ShortTuple(items), true) if items.len() == 1 => self.between("(", &items[0], ",)"),
            (Kind::Tuple(items) | Kind::ShortTuple(items), true) => self.list("()", items),
            (Kind::Tuple(items) | Kind::ShortTuple(items) | Kind::List(items), _) => self.list("[]", items),
            (Kind::Named(name, data), true) if can_be_name(name) && is_parenthesised(data) => {
                self.name(name);
                self.spell(data);
            }
            (Kind::Named(name, data), _) if is_reserved(name) => {
                self.exact_map(&[(Node::text(name), (**data).clone())])
            }
            (Kind::Named(name, data), _) => self.single_entry(name, data),
            (Kind::Range(_, fields), _) => self.spell(fields),
            (Kind::Struct(fields), true) if is_parenthesised(node) => {
                self.parts("()", fields, |printer, (name, value)| {
                    printer.field(name.word().unwrap_or_default());
                    printer.value(value);
                })
            }
            (Kind::Struct(entries) | Kind::Map(entries), _) => self.map(entries),
            (Kind::Exact(exact_type, value), _) => self.exact(*exact_type, value),
        }
    }

    fn exact(&mut self, exact_type: ExactType, value: &Node) {
        match (exact_type, &value.kind) {
            (ExactType::Char | ExactType::Bytes | ExactType::None | ExactType::Some, _) if self.is_ron => {
                self.spell(value);
            }
            (_, Kind::Some(inner)) => self.single_entry(SOME_KEY, inner),
            (_, Kind::Map(entries)) => self.exact_map(entries),
            _ => {
                self.has_exact_spellings = true;
                self.single_entry(exact_type.key(), value);
            }
        }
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

    fn between(&mut self, before: &str, inner: &Node, after: &str) {
        self.enter(before);
        self.value(inner);
        self.leave(after);
    }

    fn map(&mut self, entries: &[Entry]) {
        match map_form(entries, self.is_ron) {
            MapForm::Object => self.object(entries),
            MapForm::Pairs => self.list("[]", &pairs(entries)),
            MapForm::Exact => self.exact_map(entries),
        }
    }

    fn exact_map(&mut self, entries: &[Entry]) {
        self.has_exact_spellings = true;
        self.single_entry(ExactType::Map.key(), &Node::new(Kind::List(pairs(entries))));
    }

    fn object(&mut self, entries: &[Entry]) {
        self.parts("{}", entries, |printer, (key, value)| {
            printer.map_key(key);
            printer.value(value);
        });
    }

    /// Starts the next entry of a map whose form is [`MapForm::Object`].
    pub(crate) fn map_key(&mut self, key: &Node) {
        if self.is_ron {
            self.next_part();
            self.value(key);
            self.text.push_str(": ");
        } else {
            self.key(key.inner().word().unwrap_or_default());
        }
    }

    /// Starts the next field of a RON struct. `name` must be one that [can be](can_be_name).
    pub(crate) fn field(&mut self, name: &str) {
        self.next_part();
        self.name(name);
        self.text.push_str(": ");
    }

    /// Prints a name that [RON can have](can_be_name), after `r#` if it would otherwise be something else.
    pub(crate) fn name(&mut self, name: &str) {
        let is_keyword = matches!(name, "true" | "false" | "null" | "None" | "Some") || normalise(name).is_some();
        if is_keyword || !is_identifier(name) {
            self.text.push_str("r#");
        }
        self.text.push_str(name);
    }

    pub(super) fn quoted(&mut self, text: &str, quote: char) {
        self.text.push(quote);
        // Most text needs no escape.
        let plain_len = text.bytes().position(|c| !matches!(c, b' '..=b'~') || matches!(c, b'"' | b'\'' | b'\\'));
        let (plain, rest) = text.split_at(plain_len.unwrap_or(text.len()));
        self.text.push_str(plain);
        for c in rest.chars() {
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

/// Whether there are few keys, each a word of its own that is not reserved. Most maps are so, and need no set of keys.
fn are_few_and_plain(entries: &[Entry]) -> bool {
    let is_plain = |(index, (key, _)): (usize, &Entry)| {
        let Kind::Str(word) = &key.kind else { return false };
        !word.starts_with('$') && entries[..index].iter().all(|(earlier, _)| earlier.kind != key.kind)
    };
    entries.len() <= 8 && entries.iter().enumerate().all(is_plain)
}

pub(crate) fn map_form(entries: &[Entry], is_ron: bool) -> MapForm {
    if are_few_and_plain(entries) {
        return MapForm::Object;
    }
    let mut keys = MapKeys::default();
    entries.iter().for_each(|(key, _)| keys.add(key));
    keys.form(is_ron)
}

pub(crate) fn pairs(entries: &[Entry]) -> Vec<Node> {
    entries.iter().map(|(key, value)| Node::new(Kind::List(vec![key.clone(), value.clone()]))).collect()
}

/// Whether an object with only this key would be read as something else.
pub(crate) fn is_reserved(key: &str) -> bool {
    key == FLOAT_KEY || ExactType::of_key(key).is_some()
}

/// Whether RON can write it without quotes.
pub(crate) fn can_be_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(is_raw_name_character)
}

/// Whether RON writes it between `(` and `)`.
fn is_parenthesised(node: &Node) -> bool {
    match &node.kind {
        Kind::Struct(fields) => fields.iter().all(|(name, _)| name.word().is_some_and(can_be_name)),
        kind => matches!(kind, Kind::Tuple(_) | Kind::ShortTuple(_) | Kind::Unit),
    }
}

/// Whether it is `null` in JSON, apart from any `Some`s around that. `Some` of it then needs [`SOME_KEY`].
pub(crate) fn looks_like_none(node: &Node) -> bool {
    match &node.inner().plain().kind {
        Kind::Some(inner) => looks_like_none(inner),
        kind => matches!(kind, Kind::Null | Kind::None | Kind::Unit),
    }
}
