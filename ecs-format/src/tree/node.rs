//! A value whose type is not known yet, with its place in a file.
//!
//! A tree keeps what only the type can interpret: numbers stay text, entries stay in their order, and RON's names and
//! kinds of bracket stay apart. A node that was not parsed from a file is at [`Place::NOWHERE`].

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
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// Where it starts.
    pub place: Place,
    /// What it holds.
    pub kind: Kind,
}

/// A key and its value.
pub type Entry = (Node, Node);

/// What a [`Node`] holds, by how a file spells it.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// Stands in for a wrong or missing value, so that the rest can be checked. It reads as a dummy of the type
    /// that is asked for. No text parses to it.
    Blank,
    /// `()`.
    Unit,
    /// `null` or `None`.
    Null,
    /// `Some(a)`, or `{"$some": a}`.
    Some(Box<Node>),
    /// `true` or `false`.
    Bool(bool),
    /// A number as JSON spells it, or `inf`, `NaN`, or `NaN_` and its bits in hexadecimal.
    Number(Box<str>),
    /// `"text"`, with its escapes resolved.
    Str(Box<str>),
    /// `'c'`: one character.
    Char(Box<str>),
    /// `[a, b]`.
    List(Vec<Node>),
    /// `(a, b)`; with one item, a newtype.
    Tuple(Vec<Node>),
    /// `{a: b}`.
    Map(Vec<Entry>),
    /// `(a: b)`.
    Struct(Vec<Entry>),
    /// A word without quotes: a variant, a unit struct, or a key.
    Name(Box<str>),
    /// `Name(..)`: a variant, or a struct that gives its name.
    Named(Box<str>, Box<Node>),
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

    /// Its text, if it could be a key in JSON: a string, a character, a name, a number or a boolean.
    pub fn word(&self) -> Option<&str> {
        match &self.kind {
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
        match &self.kind {
            Kind::Map(entries) | Kind::Struct(entries) => Some(entries),
            Kind::Unit => Some(&[]),
            _ => None,
        }
    }

    /// Its items, if it is a list, a tuple, or the empty `()`.
    pub fn items(&self) -> Option<&[Node]> {
        match &self.kind {
            Kind::List(items) | Kind::Tuple(items) => Some(items),
            Kind::Unit => Some(&[]),
            _ => None,
        }
    }

    /// Whether it is `{}` or `()`.
    pub fn is_empty(&self) -> bool {
        self.entries().is_some_and(<[_]>::is_empty)
    }

    /// Roughly how many bytes a typed value of it takes.
    pub fn bulk(&self) -> usize {
        8 + match &self.kind {
            Kind::Map(entries) | Kind::Struct(entries) => {
                entries.iter().map(|(key, value)| key.bulk() + value.bulk()).sum()
            }
            Kind::List(items) | Kind::Tuple(items) => items.iter().map(Self::bulk).sum(),
            Kind::Some(inner) | Kind::Named(_, inner) => inner.bulk(),
            Kind::Str(text) => text.len(),
            _ => 0,
        }
    }

    /// The first key, or value without parts, that `is_wanted`. Adds the keys above it to `path`, innermost first.
    pub fn find(&self, is_wanted: &dyn Fn(&Self) -> bool, path: &mut Vec<String>) -> Option<&Self> {
        match &self.kind {
            Kind::Map(entries) | Kind::Struct(entries) => entries.iter().find_map(|(key, value)| {
                if is_wanted(key) {
                    return Some(key);
                }
                let found = value.find(is_wanted, path)?;
                if let Some(word) = key.word() {
                    path.push(word.to_owned());
                }
                Some(found)
            }),
            Kind::List(items) | Kind::Tuple(items) => items.iter().find_map(|item| item.find(is_wanted, path)),
            Kind::Some(inner) | Kind::Named(_, inner) => inner.find(is_wanted, path),
            _ => is_wanted(self).then_some(self),
        }
    }

    /// Calls `visit` with each entry in it whose key is a word, and the keys above that entry, outermost first.
    /// It does not look inside the other entries.
    pub(super) fn for_each_key<'a>(&'a self, above: &mut Vec<&'a str>, visit: &mut dyn FnMut(&'a Entry, &[&'a str])) {
        match &self.kind {
            Kind::Map(entries) | Kind::Struct(entries) => {
                for entry in entries {
                    let Some(word) = entry.0.word() else { continue };
                    visit(entry, above);
                    above.push(word);
                    entry.1.for_each_key(above, visit);
                    above.pop();
                }
            }
            Kind::List(items) | Kind::Tuple(items) => items.iter().for_each(|item| item.for_each_key(above, visit)),
            Kind::Some(inner) | Kind::Named(_, inner) => inner.for_each_key(above, visit),
            _ => {}
        }
    }
}
