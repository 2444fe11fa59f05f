//! Hands the parts of a list, a map or a variant to a visitor.
//!
//! These are never merged, so their parts have no layers below. A fault inside an item, a map's value or a variant's
//! data gets the index, the key or the name added to its path.

use std::sync::LazyLock;
use std::{ptr, slice};

use foldhash::HashSet;
use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, Visitor};

use super::exact::is_pair;
use super::node::{Entry, Kind, Node};
use super::reader::{Context, TreeReader, locate, without_newtype};
use super::state::BLANK;
use crate::fault::Fault;
use crate::format::Format;
use crate::message::clipped;
use crate::text::print::Printer;

/// Deserialises the name of a field or a variant.
fn read_name<'a, S: DeserializeSeed<'a>>(name: &'a str, seed: S) -> Result<S::Value, Fault> {
    seed.deserialize(BorrowedStrDeserializer::new(name))
}

/// What is read as a list or a tuple.
#[derive(Clone, Copy)]
pub(super) enum Sequence<'a> {
    Nodes(&'a [Node]),
    Bytes(&'a [u8]),
    /// This many blank items, for a blank node.
    Blank(usize),
}

impl<'a> Sequence<'a> {
    fn len(self) -> usize {
        match self {
            Self::Nodes(nodes) => nodes.len(),
            Self::Bytes(bytes) => bytes.len(),
            Self::Blank(len) => len,
        }
    }

    fn get(self, index: usize) -> Option<&'a Node> {
        static BYTES: LazyLock<Vec<Node>> = LazyLock::new(|| (0..=u8::MAX).map(Node::number).collect());
        match self {
            Self::Nodes(nodes) => nodes.get(index),
            Self::Bytes(bytes) => bytes.get(index).map(|&byte| &BYTES[usize::from(byte)]),
            Self::Blank(len) => (index < len).then_some(&BLANK),
        }
    }

    /// Gives the visitor the items, all of which it must take.
    pub(super) fn visit<V: Visitor<'a>>(self, context: Context<'a>, visitor: V) -> Result<V::Value, Fault> {
        let mut items = Items { sequence: self, taken: 0, context: context.deeper()? };
        let value = visitor.visit_seq(&mut items)?;
        if items.taken < self.len() && !matches!(self, Self::Blank(_)) {
            return Err(Fault::new(format_args!("expected {} values, found {}", items.taken, self.len())));
        }
        Ok(value)
    }
}

struct Items<'a> {
    sequence: Sequence<'a>,
    taken: usize,
    context: Context<'a>,
}

impl<'de> de::SeqAccess<'de> for Items<'de> {
    type Error = Fault;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Fault> {
        let index = self.taken;
        let Some(item) = self.sequence.get(index) else { return Ok(None) };
        self.taken += 1;
        self.context.reader(item, Vec::new()).read(seed).map(Some).map_err(|fault| fault.within(index))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.sequence.len() - self.taken)
    }
}

/// The entries of a map, which is spelled as an object or as a list of pairs.
pub(super) struct MapEntries<'a> {
    /// What is left of an object.
    entries: slice::Iter<'a, Entry>,
    /// What is left of a list of pairs.
    pairs: slice::Iter<'a, Node>,
    /// If this is a variant that is read as a map of one entry, its name, until that has been read as the key.
    variant: Option<&'a str>,
    /// The key that was read last, and its value.
    current: (&'a str, &'a Node),
    context: Context<'a>,
}

impl<'a> MapEntries<'a> {
    /// Whether the node spells a map.
    pub(super) fn can_read(node: &Node) -> bool {
        match &node.kind {
            Kind::List(items) => items.iter().all(is_pair),
            kind => *kind == Kind::Blank || node.entries().is_some(),
        }
    }

    /// The entries of a node that it [can read](Self::can_read).
    pub(super) fn new(node: &'a Node, context: Context<'a>) -> Result<Self, Fault> {
        let entries = node.entries().unwrap_or_default().iter();
        let pairs = if let Kind::List(pairs) = &node.kind { pairs.iter() } else { [].iter() };
        let map = Self { entries, pairs, variant: None, current: ("", &BLANK), context };
        // A type such as a multimap may write a key twice, and that is printed with an exact spelling.
        if matches!(node.kind, Kind::Exact(..)) { Ok(map) } else { map.refuse_repeated_keys() }
    }

    /// A map of one entry, from a variant's name to its data. That is how serde buffers a variant.
    pub(super) fn of_variant(name: &'a str, data: &'a Node, context: Context<'a>) -> Self {
        let current = (name, without_newtype(data));
        Self { entries: [].iter(), pairs: [].iter(), variant: Some(name), current, context }
    }

    /// Refuses a key that comes twice. The parser has done so for those of an object that are words.
    fn refuse_repeated_keys(self) -> Result<Self, Fault> {
        let compound_keys = self.entries.clone().map(|(key, _)| key).filter(|key| key.word().is_none());
        let pair_keys = self.pairs.clone().filter_map(|pair| pair.items()?.first());
        let mut seen = HashSet::default();
        for key in compound_keys.chain(pair_keys) {
            // Keys are compared as text, since nodes at different places are never equal.
            let mut printer = Printer::new(Format::Ron);
            printer.value(key);
            if let Some(text) = seen.replace(printer.text) {
                return Err(Fault::new(format_args!("`{}` is given twice; remove one", clipped(&text))).at(key.place));
            }
        }
        Ok(self)
    }

    pub(super) fn next_key(&mut self) -> Option<TreeReader<'a>> {
        let (key, value) = match self.entries.next() {
            Some((key, value)) => (key, value),
            None => {
                let pair = self.pairs.next()?.items()?;
                (&pair[0], &pair[1])
            }
        };
        self.current = (key.word().unwrap_or("?"), value);
        Some(TreeReader { is_key: true, ..self.context.reader(key, Vec::new()) })
    }

    /// The name, if this is a variant whose key has not been read.
    pub(super) fn take_variant(&mut self) -> Option<&'a str> {
        self.variant.take()
    }

    pub(super) fn next_key_seed<K: DeserializeSeed<'a>>(&mut self, seed: K) -> Result<Option<K::Value>, Fault> {
        match self.take_variant() {
            Some(name) => read_name(name, seed).map(Some),
            None => self.next_key().map(|key| key.read(seed)).transpose(),
        }
    }

    /// The key that was read last, and a reader of its value.
    pub(super) fn value(&self) -> (&'a str, TreeReader<'a>) {
        let (name, value) = self.current;
        (name, self.context.reader(value, Vec::new()))
    }
}

/// A variant of an enum.
pub(super) struct Variant<'a> {
    pub(super) name: &'a str,
    /// `None` if the file gives only the name.
    pub(super) data: Option<&'a Node>,
    pub(super) context: Context<'a>,
}

impl<'a> Variant<'a> {
    /// Calls `read` with a reader of the node that `open` finds in the data.
    fn read<T>(
        self,
        open: fn(&Node) -> &Node,
        read: impl FnOnce(TreeReader<'a>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let data = self.data.ok_or_else(|| Fault::new(format_args!("the variant `{}` needs its values", self.name)))?;
        let content = open(data);
        let reader =
            TreeReader { is_in_parentheses: !ptr::eq(content, data), ..self.context.reader(content, Vec::new()) };
        let node = reader.node;
        read(reader).map_err(|fault| locate(fault, node).within(self.name))
    }
}

impl<'de> de::EnumAccess<'de> for Variant<'de> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<V: DeserializeSeed<'de>>(self, seed: V) -> Result<(V::Value, Self), Fault> {
        Ok((read_name(self.name, seed)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'de> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        if self.data.is_none() { Ok(()) } else { self.read(|data| data, de::Deserialize::deserialize) }
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, Fault> {
        self.read(without_newtype, |reader| seed.deserialize(reader))
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Fault> {
        self.read(|data| data, |reader| reader.deserialize_tuple(len, visitor))
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &'static [&'static str], visitor: V) -> Result<V::Value, Fault> {
        self.read(|data| data, |reader| reader.deserialize_struct("", fields, visitor))
    }
}
