//! Paths to a part of a value, such as `.items.2.count` or `["iron.ore"]`.
//!
//! A step after a dot goes as Rust does, so the inside of a newtype is its field `0`. A step in brackets goes as JSON
//! does, where a newtype is not to be seen. Both pass through `Some`.

use std::borrow::Cow;
use std::fmt::Write;

use super::node::{Entry, Kind, Node, Place};
use crate::binary::{MAX_DEPTH, too_deep};
use crate::fault::Fault;
use crate::format::Format;
use crate::message::{advice, clipped};
use crate::text::file::TextFile;
use crate::text::spell::{MapForm, map_form, pairs};

/// One step of a path.
#[derive(Debug)]
pub enum Step<'a> {
    /// `.name`: a field, an index, a key or a variant.
    Name(&'a str),
    /// `[json]`: the same, and any key at all.
    Key(Node),
}

/// What [`Node::part`] does if an object has no such key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfAbsent {
    /// It gives a fault.
    Refuse,
    /// It adds the key. Reading the tree then shows whether the type has such a field.
    Add,
}

impl Step<'_> {
    /// The name or the key.
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Name(name) => Cow::Borrowed(name),
            Self::Key(key) => key_text(key),
        }
    }
}

/// A key as a path names it: its word, or else its JSON.
pub(crate) fn key_text(key: &Node) -> Cow<'_, str> {
    key.inner().word().map_or_else(|| Cow::Owned(key.plain_json()), Cow::Borrowed)
}

/// Adds to `path` the step that leads to the value of `key`.
pub(crate) fn push_key(path: &mut String, key: &Node) {
    let is_plain = |c: char| !c.is_whitespace() && !c.is_control() && !matches!(c, '.' | '[' | ']');
    _ = match key.inner().word() {
        Some(word) if !word.is_empty() && word.chars().all(is_plain) => write!(path, ".{word}"),
        _ => write!(path, "[{}]", key.plain_json()),
    };
}

/// The steps of `text`, each of which starts with `.` or `[`. Each comes with the offset at which it starts.
pub fn parse_steps(text: &str) -> Result<Vec<(usize, Step<'_>)>, Fault> {
    let (mut steps, mut rest) = (Vec::new(), text);
    while !rest.is_empty() {
        if steps.len() == MAX_DEPTH {
            return Err(too_deep());
        }
        let (step, len) = if let Some(after) = rest.strip_prefix('.') {
            let name = &after[..after.find(['.', '[']).unwrap_or(after.len())];
            if name.is_empty() {
                return Err(Fault::new("a name must follow each `.`"));
            }
            (Step::Name(name), 1 + name.len())
        } else if rest.starts_with('[') {
            let end = closing_bracket(rest).ok_or_else(|| Fault::new("a `[` is not closed"))?;
            (Step::Key(parse_key(&rest[1..end])?), end + 1)
        } else {
            return Err(Fault::new(format_args!("expected `.` or `[` before `{}`", clipped(rest))));
        };
        steps.push((text.len() - rest.len(), step));
        rest = &rest[len..];
    }
    Ok(steps)
}

/// The offset of the `]` that closes the `[` with which `text` starts.
fn closing_bracket(text: &str) -> Option<usize> {
    let (mut depth, mut is_quoted) = (0_usize, false);
    let mut bytes = text.bytes().enumerate();
    while let Some((offset, byte)) = bytes.next() {
        match byte {
            b'"' => is_quoted = !is_quoted,
            b'\\' if is_quoted => _ = bytes.next(),
            b'[' if !is_quoted => depth += 1,
            b']' if !is_quoted && depth == 1 => return Some(offset),
            b']' if !is_quoted => depth -= 1,
            _ => {}
        }
    }
    None
}

fn parse_key(json: &str) -> Result<Node, Fault> {
    let mut faults = Vec::new();
    let key = TextFile::decode(json.as_bytes(), Format::Json).parse(0, &mut faults);
    match (key, faults.first()) {
        (_, Some(fault)) => Err(Fault::new(format_args!("in `[{}]`, {fault}", clipped(json)))),
        (Some(key), None) if key.kind != Kind::Unit => Ok(key),
        _ => Err(Fault::new("an index or a key must stand between `[` and `]`")),
    }
}

impl Place {
    /// The place of each key that a path has led through. With a place, a key that the type lacks is a mistake.
    pub const ON_PATH: Self = Self { file: 0, offset: 0 };
}

impl Node {
    /// The field, the item or the variant's data that `step` names.
    ///
    /// The message of a fault is a predicate, such as "has 2 items", for the caller to put after the node's name.
    pub fn part(&mut self, step: &Step<'_>, if_absent: IfAbsent) -> Result<&mut Self, Fault> {
        let name = step.text();
        match &self.plain().kind {
            Kind::Bytes(bytes) => self.kind = Kind::List(bytes.iter().map(Node::number).collect()),
            // JSON shows a map with such keys as a list of pairs.
            Kind::Map(entries)
                if matches!(step, Step::Key(Node { kind: Kind::Number(_), .. }))
                    && map_form(entries, false) == MapForm::Pairs =>
            {
                self.kind = Kind::List(pairs(entries));
            }
            _ => {}
        }
        match &mut self.kind {
            Kind::Map(entries) | Kind::Struct(entries) => value_of_key(entries, step, if_absent),
            Kind::Tuple(items) => match (items.len(), step) {
                (1, Step::Name("0")) => Ok(&mut items[0]),
                (1, _) => items[0].part(step, if_absent),
                _ => item_at(items, &name),
            },
            Kind::List(items) | Kind::ShortTuple(items) => item_at(items, &name),
            Kind::Named(variant, data) => {
                if **variant != *name {
                    return Err(Fault::new(format_args!(
                        "is the variant `{variant}`, so the next step is `.{variant}`"
                    )));
                }
                Ok(data)
            }
            Kind::Some(inner) | Kind::Exact(_, inner) => inner.part(step, if_absent),
            Kind::Name(variant) => Err(Fault::new(format_args!("is the variant `{variant}`, which has no fields"))),
            Kind::None | Kind::Null => Err(Fault::new("is `None`, which has no fields")),
            _ => Err(Fault::new(format_args!("is a single value, and has no `{}`", clipped(&name)))),
        }
    }
}

fn value_of_key<'a>(entries: &'a mut Vec<Entry>, step: &Step<'_>, if_absent: IfAbsent) -> Result<&'a mut Node, Fault> {
    let name = step.text();
    let index = entries.iter().position(|(key, _)| key_text(key) == name).unwrap_or(entries.len());
    if index == entries.len() {
        if if_absent == IfAbsent::Refuse {
            let advice = advice(&name, entries.iter().filter_map(|(key, _)| key.inner().word()));
            return Err(Fault::new(format_args!("has no `{}`{advice}", clipped(&name))));
        }
        let key = match step {
            Step::Key(key) if key.word().is_none() => key.clone(),
            _ => Node::text(&name),
        };
        entries.push((Node { place: Place::ON_PATH, ..key }, Node::new(Kind::Unit)));
    }
    let (key, value) = &mut entries[index];
    key.place = Place::ON_PATH;
    Ok(value)
}

fn item_at<'a>(items: &'a mut [Node], index: &str) -> Result<&'a mut Node, Fault> {
    let len = items.len();
    index.parse().ok().and_then(|index: usize| items.get_mut(index)).ok_or_else(|| {
        let index = clipped(index);
        Fault::new(match len {
            0 => format!("is empty, so it has no item `{index}`"),
            1 => format!("has only the item 0, and no `{index}`"),
            _ => format!("has the items 0 to {}, and no `{index}`", len - 1),
        })
    })
}
