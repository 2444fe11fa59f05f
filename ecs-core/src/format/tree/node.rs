//! A value whose type is not known yet, with its place in a file.

/// A byte of one of the files that are being read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Place {
    pub(crate) file: u32,
    pub(crate) offset: u32,
}

impl Place {
    /// For what the program has written itself.
    pub(crate) const NOWHERE: Self = Self { file: u32::MAX, offset: 0 };
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Node {
    pub(crate) place: Place,
    pub(crate) kind: Kind,
}

pub(crate) type Entry = (Node, Node);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    /// Stands in for a wrong or missing value, and reads as anything.
    Blank,
    /// `()`.
    Unit,
    /// `null` or `None`.
    Null,
    Some(Box<Node>),
    Bool(bool),
    /// As JSON spells it, or `inf`, `NaN`, or `NaN_` and its bits.
    Number(Box<str>),
    Str(Box<str>),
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
    pub(crate) const fn new(kind: Kind) -> Self {
        Self { place: Place::NOWHERE, kind }
    }

    pub(crate) fn text(text: &str) -> Self {
        Self::new(Kind::Str(text.into()))
    }

    pub(crate) fn number(number: impl ToString) -> Self {
        Self::new(Kind::Number(number.to_string().into()))
    }

    /// What it says, if it is simple enough to be a key in JSON.
    pub(crate) fn word(&self) -> Option<&str> {
        match &self.kind {
            Kind::Str(text) | Kind::Char(text) | Kind::Name(text) | Kind::Number(text) => Some(text),
            Kind::Bool(value) => Some(if *value { "true" } else { "false" }),
            _ => None,
        }
    }

    /// What is inside any newtypes.
    pub(crate) fn inner(&self) -> &Self {
        match &self.kind {
            Kind::Tuple(items) if items.len() == 1 => items[0].inner(),
            _ => self,
        }
    }

    /// Its entries, if it is an object in either spelling.
    pub(crate) fn entries(&self) -> Option<&[Entry]> {
        match &self.kind {
            Kind::Map(entries) | Kind::Struct(entries) => Some(entries),
            Kind::Unit => Some(&[]),
            _ => None,
        }
    }

    pub(crate) fn items(&self) -> Option<&[Node]> {
        match &self.kind {
            Kind::List(items) | Kind::Tuple(items) => Some(items),
            Kind::Unit => Some(&[]),
            _ => None,
        }
    }

    /// Whether it is `{}` or `()`.
    pub(crate) fn is_empty(&self) -> bool {
        self.entries().is_some_and(<[_]>::is_empty)
    }

    /// Roughly how many bytes a typed value of it takes.
    pub(crate) fn bulk(&self) -> usize {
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

    /// The first key or value in it that `is_it`. Adds the way there to `path`, innermost first.
    pub(crate) fn find(&self, is_it: &dyn Fn(&Self) -> bool, path: &mut Vec<String>) -> Option<&Self> {
        match &self.kind {
            Kind::Map(entries) | Kind::Struct(entries) => entries.iter().find_map(|(key, value)| {
                let under = || value.find(is_it, path).inspect(|_| path.extend(key.word().map(str::to_owned)));
                Some(key).filter(|key| is_it(key)).or_else(under)
            }),
            Kind::List(items) | Kind::Tuple(items) => items.iter().find_map(|item| item.find(is_it, path)),
            Kind::Some(inner) | Kind::Named(_, inner) => inner.find(is_it, path),
            _ => is_it(self).then_some(self),
        }
    }

    /// Calls `visit` with each key in it that is a word, the value under that, and the keys above.
    pub(crate) fn for_each_key<'a>(&'a self, above: &mut Vec<&'a str>, visit: &mut dyn FnMut(&'a Entry, &[&'a str])) {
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
