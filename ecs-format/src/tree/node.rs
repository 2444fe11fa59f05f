//! A value whose type is not known yet, with its place in a file.
//!
//! A tree keeps what only the type can interpret: numbers stay text, entries stay in their order, and RON's names and
//! kinds of bracket stay apart. A node that was not parsed from a file is at [`Place::NOWHERE`].

use super::exact::ExactType;

/// A byte of one of the files that are being read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// The number that was given to [`TextFile::parse`](crate::TextFile::parse).
    pub file: u32,
    /// How many bytes come before it in the decoded text. See [`TextFile::locator`](crate::TextFile::locator).
    pub offset: u32,
}

impl Place {
    /// The place of a node that the program has made itself, and that is in no file.
    pub const NOWHERE: Self = Self { file: u32::MAX, offset: 0 };
}

/// A value whose type is not known yet. Two nodes are equal only if their places are too.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    /// Where it starts.
    pub place: Place,
    /// What it holds.
    pub kind: Kind,
}

/// A key and its value.
pub type Entry = (Node, Node);

/// What a [`Node`] holds, by how a file spells it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Stands in for a wrong or missing value, so that the rest can be checked. It reads as a dummy of the type
    /// that is asked for. No text parses to it.
    Blank,
    /// `()`.
    Unit,
    /// `null`, which is JSON's unit and its `None`.
    Null,
    /// `None`.
    None,
    /// `Some(a)`. For `{"$some": a}` it is inside an [`Exact`](Self::Exact).
    Some(Box<Node>),
    /// `true` or `false`.
    Bool(bool),
    /// A number as JSON spells it, or `inf`, `Infinity`, `NaN`, or `NaN_` and its bits in hexadecimal.
    Number(Box<str>),
    /// `"text"`, with its escapes resolved.
    Str(Box<str>),
    /// `'c'`: one character.
    Char(Box<str>),
    /// `b"bytes"`, with its escapes resolved.
    Bytes(Box<[u8]>),
    /// `[a, b]`.
    List(Vec<Node>),
    /// `(a, b)`; with one item, a newtype.
    Tuple(Vec<Node>),
    /// A tuple of one item or none that a program has written, which is known to be no newtype and no unit.
    ShortTuple(Vec<Node>),
    /// `{a: b}`.
    Map(Vec<Entry>),
    /// `(a: b)`.
    Struct(Vec<Entry>),
    /// A word without quotes: a variant, a unit struct, or a key.
    Name(Box<str>),
    /// `Name(..)`: a variant, or a struct that gives its name.
    Named(Box<str>, Box<Node>),
    /// `a..b` or another of RON's ranges: the name of its type in `std::ops`, and its fields.
    Range(&'static str, Box<Node>),
    /// A value that states its type, as `{"$entity": "3v1"}` does. Only a visitor that names no type needs that.
    Exact(ExactType, Box<Node>),
}

impl Node {
    /// A node at [`Place::NOWHERE`].
    pub const fn new(kind: Kind) -> Self {
        Self { place: Place::NOWHERE, kind }
    }

    /// A [`Kind::Str`] at [`Place::NOWHERE`].
    pub fn text(text: &str) -> Self {
        Self::new(Kind::Str(text.into()))
    }

    /// A [`Kind::Number`] at [`Place::NOWHERE`], spelled as `number` prints.
    pub fn number(number: impl ToString) -> Self {
        Self::new(Kind::Number(number.to_string().into()))
    }

    /// The value without the type that it [states](Kind::Exact).
    #[inline]
    pub fn plain(&self) -> &Self {
        if let Kind::Exact(_, value) = &self.kind { value } else { self }
    }

    /// Whether it is `null` or `None`.
    pub fn is_null(&self) -> bool {
        matches!(self.plain().kind, Kind::Null | Kind::None)
    }

    /// Its text, if it could be a key in JSON: a string, a character, a name, a number or a boolean.
    pub fn word(&self) -> Option<&str> {
        match &self.plain().kind {
            Kind::Str(text) | Kind::Char(text) | Kind::Name(text) | Kind::Number(text) => Some(text),
            Kind::Bool(value) => Some(if *value { "true" } else { "false" }),
            _ => None,
        }
    }

    /// What is inside any newtypes.
    pub fn inner(&self) -> &Self {
        match &self.kind {
            Kind::Tuple(items) if items.len() == 1 => items[0].inner(),
            _ => self,
        }
    }

    /// Its entries, if it is an object: `{a: b}`, `(a: b)`, or the empty `()`.
    pub fn entries(&self) -> Option<&[Entry]> {
        match &self.plain().kind {
            Kind::Map(entries) | Kind::Struct(entries) => Some(entries),
            Kind::Unit => Some(&[]),
            _ => None,
        }
    }

    /// Its items, if it is a list, a tuple, or the empty `()`.
    pub fn items(&self) -> Option<&[Node]> {
        match &self.kind {
            Kind::List(items) | Kind::Tuple(items) | Kind::ShortTuple(items) => Some(items),
            Kind::Unit => Some(&[]),
            _ => None,
        }
    }

    /// Whether it is `{}` or `()`.
    pub fn is_empty(&self) -> bool {
        self.entries().is_some_and(<[_]>::is_empty)
    }

    /// Whether it is an object whose only key starts with a capital.
    pub fn looks_like_variant(&self) -> bool {
        let Some([(key, _)]) = self.entries() else { return false };
        key.word().is_some_and(|word| word.starts_with(char::is_uppercase))
    }

    /// The values directly inside it, unless it is an object.
    pub(super) fn unnamed_parts(&self) -> &[Self] {
        match &self.kind {
            Kind::List(items) | Kind::Tuple(items) | Kind::ShortTuple(items) => items,
            Kind::Some(inner) | Kind::Named(_, inner) | Kind::Range(_, inner) | Kind::Exact(_, inner) => {
                std::slice::from_ref(inner)
            }
            _ => &[],
        }
    }

    /// Roughly how many bytes a typed value of it takes.
    pub fn bulk(&self) -> usize {
        8 + match &self.kind {
            Kind::Map(entries) | Kind::Struct(entries) => {
                entries.iter().map(|(key, value)| key.bulk() + value.bulk()).sum()
            }
            Kind::Str(text) => text.len(),
            Kind::Bytes(bytes) => bytes.len(),
            _ => self.unnamed_parts().iter().map(Self::bulk).sum(),
        }
    }

    /// The first key, or value without parts, that `is_wanted`. Adds the keys above it to `path`, innermost first.
    pub fn find(&self, is_wanted: &dyn Fn(&Self) -> bool, path: &mut Vec<String>) -> Option<&Self> {
        match (&self.kind, self.unnamed_parts()) {
            (Kind::Map(entries) | Kind::Struct(entries), _) => entries.iter().find_map(|(key, value)| {
                if is_wanted(key) {
                    return Some(key);
                }
                let found = value.find(is_wanted, path)?;
                if let Some(word) = key.word() {
                    path.push(word.to_owned());
                }
                Some(found)
            }),
            (_, []) => is_wanted(self).then_some(self),
            (_, parts) => parts.iter().find_map(|part| part.find(is_wanted, path)),
        }
    }

    /// Whether it has a `Name(..)` of this name, at any depth.
    pub(super) fn has_variant(&self, name: &str) -> bool {
        match &self.kind {
            Kind::Named(its_name, _) if **its_name == *name => true,
            Kind::Map(entries) | Kind::Struct(entries) => entries.iter().any(|(_, value)| value.has_variant(name)),
            _ => self.unnamed_parts().iter().any(|part| part.has_variant(name)),
        }
    }

    /// Calls `visit` with each entry in it whose key is a word, and the keys above that entry, outermost first.
    /// It does not look inside the other entries.
    pub(super) fn for_each_key<'a>(&'a self, above: &mut Vec<&'a str>, visit: &mut dyn FnMut(&'a Entry, &[&'a str])) {
        let (Kind::Map(entries) | Kind::Struct(entries)) = &self.kind else {
            return self.unnamed_parts().iter().for_each(|part| part.for_each_key(above, visit));
        };
        for entry in entries {
            let Some(word) = entry.0.word() else { continue };
            visit(entry, above);
            above.push(word);
            entry.1.for_each_key(above, visit);
            above.pop();
        }
    }
}
